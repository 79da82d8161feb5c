//! The buses that a sequence declares.

use std::sync::Arc;

use timeline_core::graph::NodeRef;
use timeline_core::timeline::TimelineRoot;
use timeline_core::timeline::sweep::{ActiveSpan, TimeMap};
use timeline_core::{Curve, Playable, Timeline};

use super::AudioMixer;
use super::duck::Duck;
#[cfg(feature = "audio")]
use super::effect::BusEffect;

/// Each comes after its parent.
pub(super) type Buses = [Bus];

#[derive(Debug)]
pub(super) struct Bus {
    pub name: Arc<str>,
    pub parent: Option<Arc<str>>,
    /// Over the sequence's time. It applies after the effects.
    pub volume: Option<Curve>,
    #[cfg(feature = "audio")]
    pub effects: Vec<BusEffect>,
    pub duck: Option<Duck>,
}

/// The buses of the timeline that a node plays, if it plays one that has any.
pub(super) fn declared_at<'a>(root: NodeRef<'a>) -> Option<&'a Arc<Buses>> {
    let tracks = root.behaviour::<TimelineRoot>()?.timeline().tracks();
    tracks.iter().find_map(|track| track.data())
}

/// The bus of the nearest track above a sound.
pub(super) fn bus_of<'a>(span: &ActiveSpan<'a>) -> Option<&'a Arc<str>> {
    span.above().find_map(|above| above.node().behaviour::<AudioMixer>()?.bus.as_ref())
}

/// The timelines that a sweep has come through, from the innermost. Each has the number of nodes
/// that its root lies above the span, that root, and its time.
pub(super) fn timelines_around<'a>(
    span: &ActiveSpan<'a>,
) -> impl Iterator<Item = (usize, Playable, &'a Timeline, TimeMap)> + use<'a> {
    way_up(span).enumerate().filter_map(|(depth, (node, time_map))| {
        Some((depth, node.playable(), node.behaviour::<TimelineRoot>()?.timeline(), time_map))
    })
}

fn way_up<'a>(span: &ActiveSpan<'a>) -> impl Iterator<Item = (NodeRef<'a>, TimeMap)> + use<'a> {
    [(span.node(), span.line())].into_iter().chain(span.above().map(|it| (it.node(), it.line())))
}

/// A bus in one playing of a timeline.
pub(super) struct PlayingBus<'a> {
    pub bus: &'a Bus,
    pub root: Playable,
    pub time_map: TimeMap,
    /// How many nodes that root lies above the span that it was found from.
    pub depth: usize,
    place: usize,
}

impl<'a> PlayingBus<'a> {
    /// That of the outermost timeline which has one of this name, if it is at least `depth` nodes above `span`.
    pub fn find(span: &ActiveSpan<'a>, name: &str, depth: usize) -> Option<Self> {
        let having =
            way_up(span).enumerate().skip(depth).filter_map(|(depth, (node, time_map))| {
                let buses = declared_at(node)?;
                let place = buses.iter().position(|bus| *bus.name == *name)?;
                Some(Self { bus: &buses[place], root: node.playable(), time_map, depth, place })
            });
        having.last()
    }

    /// Itself, and then each bus that it feeds.
    pub fn onward(self, span: &ActiveSpan<'a>) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |it| Self::find(span, it.bus.parent.as_ref()?, it.depth))
    }

    /// Its timeline's root, and its place among that timeline's buses.
    pub fn id(&self) -> (Playable, usize) {
        (self.root, self.place)
    }
}

/// The bus of a sound, and then each one that that feeds.
pub(super) fn buses_of<'a>(span: &ActiveSpan<'a>) -> impl Iterator<Item = PlayingBus<'a>> {
    let own = bus_of(span).and_then(|name| PlayingBus::find(span, name, 0));
    own.into_iter().flat_map(|it| it.onward(span))
}
