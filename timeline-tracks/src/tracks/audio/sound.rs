//! What a clip plays, as far as that can be told without its samples.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use timeline_core::graph::NodeRef;
use timeline_core::timeline::sweep::{ActiveSpan, TimeMap};
use timeline_core::{
    Bindings, Curve, GraphError, OutputBinding, Playable, PlayableAsset, PlayableBehaviour,
    PlayableGraph, Time, Wrap,
};

use super::{FASTEST, OUTPUT};

/// A voice that is within this many flicks of where it should be plays on. It is a fraction of a sample.
pub(super) const SEAM_FLICKS: f64 = 2000.0;

/// A playhead stops on a whole flick of the clock, which can be this far from the edge that it met.
pub(super) const EDGE_ROUNDING: Time = Time::from_flicks(2);

/// What a host knows a sound by. Clones share it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SoundName {
    /// A clip's `file`, by the path that the loader's source knows it by.
    File(Arc<Path>),
    /// A clip's `event`.
    Event(Arc<str>),
}

/// How long a sound file lasts. With a [decoder](crate::kind::Registry::with_decoder) of this, a
/// loader reads no sound itself, and the clips are heard only as [cues](super::CueDriver).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoundLength(pub Time);

/// A sound's name and level. As an asset, and as a behaviour, it is a sound that only a host can play.
#[derive(Clone, Debug)]
pub(super) struct Sound {
    pub name: SoundName,
    pub length: Option<Time>,
    /// Over the node's local time.
    pub volume: Option<Curve>,
}

/// A stretch of the clock over which a sound is read along one time map.
pub(super) struct Segment {
    pub time_map: TimeMap,
    /// Whether the time map runs on past the sound's length, to be wrapped.
    pub looping: bool,
    /// It is never empty, and lies inside the step.
    pub clock: Range<Time>,
    /// When it would begin and end if it were left to follow `time_map`.
    pub edges: Range<Time>,
}

impl Sound {
    /// The sound that a node plays, whether or not its samples are at hand.
    pub fn of<'a>(node: NodeRef<'a>) -> Option<&'a Self> {
        #[cfg(feature = "audio")]
        if let Some(clip) = node.behaviour::<super::AudioClip>() {
            return Some(&clip.sound);
        }
        node.behaviour()
    }

    /// The sound that a clip plays.
    pub fn of_clip(clip: &timeline_core::Clip) -> Option<&Self> {
        #[cfg(feature = "audio")]
        if let Some(clip) = clip.asset_as::<super::AudioClip>() {
            return Some(&clip.sound);
        }
        clip.asset_as()
    }

    /// Visits the segments in which it is heard, where a sweep has reached its node.
    pub fn for_each_segment(&self, span: &ActiveSpan, mut visit: impl FnMut(Segment)) {
        let (node, time_map, length) = (span.node(), span.line(), self.length.unwrap_or(Time::MAX));
        let mut add = |time_map, looping, edges: Range<Time>| {
            let edges = edges.start.max(span.edges().start)..edges.end.min(span.edges().end);
            let clock = edges.start.max(span.clock().start)..edges.end.min(span.clock().end);
            if !clock.is_empty() {
                visit(Segment { time_map, looping, clock, edges });
            }
        };
        let duration = node.duration().unwrap_or(length);
        match node.wrap() {
            _ if time_map.speed().abs() > FASTEST => {}
            Wrap::Loop if duration == length => {
                let mut edges = span.edges();
                // Time 0 is where a node built by hand begins.
                let zero = time_map.clock_range(Time::ZERO..Time::ZERO).start;
                if zero == span.clock().start {
                    edges.start = zero;
                }
                add(time_map, true, edges);
            }
            Wrap::Loop => time_map
                .laps(span.clock(), duration)
                .for_each(|(whole, time_map)| add(time_map, false, whole)),
            wrap => {
                let end = if wrap == Wrap::Hold { duration.min(length) } else { length };
                add(time_map, false, time_map.clock_range(Time::ZERO..end));
            }
        }
    }
}

impl PlayableBehaviour for Sound {}

impl PlayableAsset for Sound {
    fn duration(&self) -> Option<Time> {
        self.length
    }

    fn outputs(&self) -> Vec<OutputBinding> {
        vec![OutputBinding::new(OUTPUT)]
    }

    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        _: &Bindings,
    ) -> Result<Playable, GraphError> {
        graph.add(self.clone())
    }
}
