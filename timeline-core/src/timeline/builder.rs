//! Validates tracks and plans their ports, once for all who play them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexSet;

use super::edges::Edges;
use super::variant::Variants;
use super::{
    CueSheet, Fades, Fault, LanePlan, MarkerKind, Shared, Timeline, TimelineError, Totals, Track,
};
use crate::asset::{OutputBinding, Renames};
use crate::graph::{PlayableGraph, Wrap};
use crate::time::Time;

/// Gathers a [`Timeline`]'s tracks and settings.
#[derive(Debug, Default)]
#[must_use]
pub struct TimelineBuilder {
    name: Arc<str>,
    length: Option<Time>,
    wrap: Wrap,
    fades: Fades,
    tracks: Vec<Track>,
}

impl TimelineBuilder {
    /// Names the timeline.
    pub fn name(self, name: impl Into<Arc<str>>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Fixes the length. Otherwise the timeline ends with its last clip, key or marker.
    pub fn length(self, length: Time) -> Self {
        Self { length: Some(length), ..self }
    }

    /// Sets what a director does at the end.
    pub fn wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// Sets the weight of the outputs over time.
    pub fn fades(self, fades: Fades) -> Self {
        Self { fades, ..self }
    }

    /// Adds a track, over those added before.
    pub fn track(self, track: Track) -> Self {
        self.tracks([track])
    }

    /// Adds tracks, each over those before it.
    pub fn tracks(mut self, tracks: impl IntoIterator<Item = Track>) -> Self {
        self.tracks.extend(tracks);
        self
    }

    /// Makes the timeline.
    ///
    /// # Errors
    /// A time, a marker or a nested timeline is not valid, or the whole is past one of the limits.
    pub fn build(self) -> Result<Timeline, TimelineError> {
        let Self { name, length, wrap, fades, tracks } = self;
        fades.validate()?;
        let mut totals = Totals {
            playables: 1,
            nesting: 0,
            nested_speed: 1.0,
            runs_through: false,
            has_jump: false,
        };
        let (mut ports, mut lanes) = (IndexSet::new(), Vec::new());
        for (place, track) in played(&tracks) {
            totals.add(track).map_err(|error| error.in_track(place))?;
            lanes.extend(plan_lane(place, track, &mut ports));
        }
        totals.playables += lanes.iter().map(|lane| lane.ports.len()).sum::<usize>() + ports.len();
        if totals.playables > PlayableGraph::MAX_PLAYABLES {
            return Err(Fault::TooManyPlayables.into());
        }

        let length = length.unwrap_or_else(|| {
            played(&tracks).map(|(_, track)| content_end(track)).max().unwrap_or_default()
        });
        Fault::check_time(length, "a sequence's duration")?;
        if wrap == Wrap::Loop && length == Time::ZERO {
            return Err(Fault::EmptyLoop.into());
        }
        let cues = CueSheet::new(&tracks, length)?.into();
        let mut lanes_by_port = vec![Vec::new(); ports.len()];
        for (lane, plan) in lanes.iter().enumerate() {
            let mixers = plan.ports.iter().enumerate();
            mixers.for_each(|(mixer, &port)| lanes_by_port[port].push((lane, mixer)));
        }
        static FAMILIES: AtomicU64 = AtomicU64::new(0);
        let shared = Shared {
            variants: Variants::new(&tracks),
            family: FAMILIES.fetch_add(1, Ordering::Relaxed),
            edges: Edges::new(&tracks, &lanes),
            saved: std::sync::OnceLock::new(),
            lanes_by_port,
            name,
            length,
            wrap,
            fades,
            tracks,
            ports: ports.into_iter().collect(),
            lanes,
            cues,
            totals,
        };
        Ok(Timeline { shared: Arc::new(shared), renames: Renames::default() })
    }
}

fn played(tracks: &[Track]) -> impl Iterator<Item = (usize, &Track)> {
    tracks.iter().enumerate().filter(|(_, track)| !track.is_muted())
}

fn content_end(track: &Track) -> Time {
    let markers =
        track.markers().iter().filter(|marker| !marker.is_implicit()).map(|marker| marker.time());
    markers.chain(track.clips().end()).chain(track.asset().duration()).fold(Time::ZERO, Time::max)
}

fn plan_lane(place: usize, track: &Track, ports: &mut IndexSet<OutputBinding>) -> Option<LanePlan> {
    if let Some(output) = track.output() {
        return Some(LanePlan {
            track: place,
            ports: vec![ports.insert_full(output.clone()).0],
            forwarded: None,
        });
    }
    let mut own = IndexSet::new();
    let mut mixer_for = |output| own.insert_full(ports.insert_full(output).0).0;
    let forwarded = track
        .clips()
        .iter()
        .map(|clip| clip.asset.outputs().into_iter().map(&mut mixer_for).collect())
        .collect();
    (!own.is_empty()).then(|| LanePlan {
        track: place,
        ports: own.into_iter().collect(),
        forwarded: Some(forwarded),
    })
}

impl Totals {
    /// Validates a track, and counts it in.
    fn add(&mut self, track: &Track) -> Result<(), TimelineError> {
        if track.outputs.len() > 1 {
            return Err(Fault::ManyOutputs.into());
        }
        for (place, marker) in track.markers().iter().enumerate() {
            marker.validate().map_err(|fault| fault.in_marker(place))?;
            self.has_jump |= marker.kind() == MarkerKind::Jump;
        }
        self.runs_through |= track.runs_through_waits() || track.runs_through_jumps();
        track
            .clips()
            .iter()
            .try_for_each(|clip| self.add_clip(clip).map_err(|fault| fault.in_clip(clip.index)))
    }

    fn add_clip(&mut self, clip: &super::Clip) -> Result<(), Fault> {
        let child = clip.asset.as_timeline();
        self.playables += child.map_or(1, Timeline::playable_count);
        if self.playables > PlayableGraph::MAX_PLAYABLES {
            return Err(Fault::TooManyPlayables);
        }
        let Some(child) = child else { return Ok(()) };
        let inner = child.shared.totals;
        let speed = clip.speed_ramp().map_or(clip.speed().as_f64(), super::SpeedRamp::fastest);
        self.nesting = self.nesting.max(inner.nesting + 1);
        self.nested_speed = self.nested_speed.max(inner.nested_speed * speed);
        self.runs_through |= inner.runs_through;
        if inner.has_jump {
            let mut markers = played(child.tracks()).flat_map(|(_, track)| track.markers());
            let jump = markers.find(|marker| marker.kind() == MarkerKind::Jump);
            Err(Fault::NestedJump(jump.map(|jump| jump.name().to_string()).unwrap_or_default()))
        } else if clip.is_looping() && child.length() == Time::ZERO {
            Err(Fault::EmptyLoop)
        } else if self.nesting > Timeline::MAX_NESTING {
            Err(Fault::TooDeep)
        } else if self.nested_speed > Timeline::MAX_NESTED_SPEED {
            Err(Fault::TooFast)
        } else {
            Ok(())
        }
    }
}
