//! The times that a dragged item is drawn to.

use std::{collections::HashSet, sync::Arc};

use timeline_core::Time;

use super::View;
use crate::edit::{ClipId, Edge, Item, KeyId, MarkerId};

/// A time at which something begins, ends or happens.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnapPoint {
    /// The time, in the sequence's.
    pub time: Time,
    /// What is there.
    pub target: SnapTarget,
}

/// What is at a [`SnapPoint`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapTarget {
    /// An end of the sequence.
    Sequence(Edge),
    /// An end of a clip.
    Clip(ClipId, Edge),
    /// A marker.
    Marker(MarkerId),
    /// A key of a track or of a clip.
    Key(KeyId),
    /// The label of this name.
    Label(Arc<str>),
}

impl View {
    /// Every snapping point in time order, but those of the items that are `moving` and of what
    /// they hold. At one time, labels come first.
    pub fn snap_points(&self, moving: &[Item]) -> Vec<SnapPoint> {
        let mut points = self.unsorted_points(moving);
        points.sort_by_key(|point| point.time);
        points
    }

    /// The nearest of the [`snap_points`](Self::snap_points), if one is within `reach` of `time`.
    pub fn snap(&self, time: Time, reach: Time, moving: &[Item]) -> Option<SnapPoint> {
        let distance = |point: &SnapPoint| (point.time - time).abs();
        let nearest = self.unsorted_points(moving).into_iter().min_by_key(distance);
        nearest.filter(|it| distance(it) <= reach)
    }

    fn unsorted_points(&self, moving: &[Item]) -> Vec<SnapPoint> {
        let mut moving: HashSet<Item> = moving.iter().copied().collect();
        let mut points = Vec::new();
        let mut add = |time, target| points.push(SnapPoint { time, target });
        for (name, time) in self.sequence().times().labels() {
            add(time, SnapTarget::Label(name.into()));
        }
        add(Time::ZERO, SnapTarget::Sequence(Edge::Start));
        add(self.sequence().duration(), SnapTarget::Sequence(Edge::End));
        for track in self.tracks() {
            if track.parent().into_iter().chain([track.id()]).any(|it| moving.contains(&it.into()))
            {
                moving.extend(track.clips().iter().map(|clip| Item::Clip(clip.id())));
                moving.insert(track.id().into());
                continue;
            }
            for clip in track.clips().iter().filter(|it| !moving.contains(&it.id().into())) {
                add(clip.start(), SnapTarget::Clip(clip.id(), Edge::Start));
                add(clip.end(), SnapTarget::Clip(clip.id(), Edge::End));
            }
            for marker in track.markers().iter().filter(|it| !moving.contains(&it.id().into())) {
                add(marker.time(), SnapTarget::Marker(marker.id()));
            }
        }
        moving.insert(Item::Sequence);
        for curve in self.curves().iter().filter(|curve| !moving.contains(&curve.owner())) {
            for key in curve.keys().iter().filter(|key| !moving.contains(&key.id().into())) {
                if let Some(time) = curve.to_sequence_time(key.time()) {
                    add(time, SnapTarget::Key(key.id()));
                }
            }
        }
        points
    }
}
