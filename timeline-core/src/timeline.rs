//! Tracks of clips and markers, compiled to a mixer for each track.
//!
//! ```
//! use std::sync::Arc;
//! use timeline_core::graph::Relay;
//! use timeline_core::timeline::Moment;
//! use timeline_core::{Clip, Clips, GenericTrack, Template, Time, Timeline, Track};
//!
//! let seconds = Time::from_secs;
//! let clip = |name, start| Clip::new(name, Arc::new(Template::new(Relay)), seconds(start), seconds(4));
//! let clips = Clips::new([clip("walk", 0), clip("run", 2)])?;
//! let track = Track::new("body", Arc::new(GenericTrack::script())).with_clips(clips);
//! let timeline = Timeline::builder().track(track).build()?;
//!
//! assert_eq!(timeline.length(), seconds(6));
//! let moment = Moment::at(seconds(3));
//! let weights: Vec<f32> = timeline.tracks()[0].clips_at(&moment).map(|clip| clip.weight()).collect();
//! assert_eq!(weights, [0.5, 0.5]);
//! # Ok::<(), timeline_core::TimelineError>(())
//! ```

mod builder;
mod clip;
mod clips;
mod condition;
mod cues;
mod edges;
mod error;
mod fade;
mod fingerprint;
mod instance;
mod interval_index;
mod marker;
mod moment;
mod outline;
mod ramp;
mod root;
mod route;
mod segment;
pub mod sweep;
#[cfg(test)]
pub(crate) mod test;
mod track;
mod variant;
mod windows;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use builder::TimelineBuilder;
pub use clip::{Clip, Extrapolation};
pub use clips::Clips;
pub use condition::{Comparison, Condition, Operand, ParameterValue};
pub(crate) use cues::{Branch, Cue, CueSheet, CueSource};
pub use error::{Fault, TimelineError};
pub use fade::{Fade, Fades, Fading};
pub(crate) use marker::Action;
pub use marker::{Marker, MarkerKind};
pub use moment::Moment;
pub(crate) use moment::{Cause, RunThroughOffset};
pub(crate) use outline::Outline;
pub use ramp::SpeedRamp;
pub use root::TimelineRoot;
pub use route::{Leap, Leg, Route};
pub(crate) use segment::{Anchor, PlayheadSegment};
pub use track::{ActiveClip, Track};
pub(crate) use windows::Window;

use crate::asset::{Bindings, OutputBinding, PlayableAsset, Renames};
use crate::graph::{GraphError, Playable, PlayableGraph, Wrap};
use crate::time::Time;

/// A validated, immutable sequence of tracks. Clones share it.
#[derive(Clone)]
pub struct Timeline {
    shared: Arc<Shared>,
    renames: Renames,
}

struct Shared {
    name: Arc<str>,
    length: Time,
    wrap: Wrap,
    fades: Fades,
    tracks: Vec<Track>,
    ports: Vec<OutputBinding>,
    /// The tracks that make nodes.
    lanes: Vec<LanePlan>,
    /// For each port: the lanes that feed it, each with the port's place among that lane's.
    lanes_by_port: Vec<Vec<(usize, usize)>>,
    edges: edges::Edges,
    cues: Arc<CueSheet>,
    totals: Totals,
    variants: variant::Variants,
    family: u64,
    /// What saves hold of it, once one has been made: its fingerprint and its outline.
    saved: OnceLock<(Arc<str>, Arc<Outline>)>,
}

/// Which ports one track feeds. A lane is a track that makes nodes.
#[derive(Clone)]
struct LanePlan {
    track: usize,
    /// The root's ports. The track has a mixer for each.
    ports: Vec<usize>,
    /// For a track that forwards its clips' outputs: for each clip and each of its outputs, a place in `ports`.
    forwarded: Option<Vec<Vec<usize>>>,
}

impl LanePlan {
    /// For each output port of a clip's node, the place of the lane's mixer that it leads to.
    fn mixers_of(&self, clip: usize) -> &[usize] {
        self.forwarded.as_ref().map_or(&[0][..], |forwarded| &forwarded[clip])
    }
}

/// A timeline's totals, with all that is nested in it.
#[derive(Clone, Copy)]
struct Totals {
    playables: usize,
    nesting: usize,
    nested_speed: f64,
    /// Whether any track runs through waits or jumps.
    runs_through: bool,
    has_jump: bool,
}

impl Timeline {
    /// The most levels of timelines inside a timeline.
    pub const MAX_NESTING: usize = 64;
    /// The most that the speeds of nested timelines may multiply to.
    pub const MAX_NESTED_SPEED: f64 = 1e6;
    /// The most markers, counting those of nested timelines once for each lap of each clip.
    pub const MAX_MARKERS: usize = 4_000_000;

    /// Starts an empty timeline that holds at its end.
    pub fn builder() -> TimelineBuilder {
        TimelineBuilder::default()
    }

    /// The same timeline with its targets under other names, for nesting: pairs of its own name and its parent's.
    #[must_use]
    pub fn with_targets<A: Into<Arc<str>>, B: Into<Arc<str>>>(
        &self,
        names: impl IntoIterator<Item = (A, B)>,
    ) -> Self {
        let names = names.into_iter().map(|(own, outer)| (own.into(), outer.into()));
        Self { shared: Arc::clone(&self.shared), renames: Renames::new(names.collect()) }
    }

    /// What its parent calls one of its targets, as [`with_targets`](Self::with_targets) set it.
    pub fn outer_name(&self, own: &Arc<str>) -> Arc<str> {
        Arc::clone(self.renames.apply(own))
    }

    /// What its ports drive, by the names that its own tracks use.
    #[doc(hidden)]
    pub fn own_outputs(&self) -> &[OutputBinding] {
        &self.shared.ports
    }

    /// The timeline's name.
    pub fn name(&self) -> &str {
        &self.shared.name
    }

    /// Where it ends: as set, or else with its last clip, key or marker.
    #[inline]
    pub fn length(&self) -> Time {
        self.shared.length
    }

    /// What a director does at the end.
    pub fn wrap(&self) -> Wrap {
        self.shared.wrap
    }

    /// The weight of its outputs over time.
    #[inline]
    pub fn fades(&self) -> &Fades {
        &self.shared.fades
    }

    /// Every track, muted ones too, from the lowest to the highest.
    #[inline]
    pub fn tracks(&self) -> &[Track] {
        &self.shared.tracks
    }

    /// Every marker that play can reach, nested ones too, with its time in this timeline, in the order of firing.
    pub fn all_markers(&self) -> impl Iterator<Item = (Time, &Marker)> {
        let cues = self.cues();
        let markers = cues.in_order(true).iter().filter(|cue| !cues.is_edge(**cue));
        markers.map(|cue| (cue.time, cues.marker(*cue)))
    }

    /// How many nodes one playing of it takes, if each clip's asset makes one.
    pub fn playable_count(&self) -> usize {
        self.shared.totals.playables
    }

    #[inline]
    pub(crate) fn cues(&self) -> &Arc<CueSheet> {
        &self.shared.cues
    }

    pub(crate) fn runs_through(&self) -> bool {
        self.shared.totals.runs_through
    }
}

impl PlayableAsset for Timeline {
    fn duration(&self) -> Option<Time> {
        Some(self.length())
    }

    fn outputs(&self) -> Vec<OutputBinding> {
        self.shared.ports.iter().map(|port| port.renamed(&self.renames)).collect()
    }

    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        bindings: &Bindings,
    ) -> Result<Playable, GraphError> {
        instance::create(self, graph, &bindings.inside(&self.renames))
    }

    fn as_timeline(&self) -> Option<&Timeline> {
        Some(self)
    }
}

impl fmt::Debug for Timeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timeline")
            .field("name", &self.name())
            .field("length", &self.length())
            .field("tracks", &self.tracks().len())
            .finish_non_exhaustive()
    }
}
