//! Immutable recipes for playables, and the names that bind them to targets.
//!
//! ```
//! use timeline_core::graph::Relay;
//! use timeline_core::{Bindings, GraphError, Playable, PlayableAsset, PlayableGraph, Time};
//!
//! struct Beat;
//!
//! impl PlayableAsset for Beat {
//!     fn duration(&self) -> Option<Time> {
//!         Some(Time::SECOND)
//!     }
//!
//!     fn create_playable(&self, graph: &mut PlayableGraph, _: &Bindings) -> Result<Playable, GraphError> {
//!         graph.add(Relay)
//!     }
//! }
//!
//! let mut graph = PlayableGraph::new();
//! let beat = Beat.create_playable(&mut graph, &Bindings::new())?;
//! assert!(graph.contains(beat));
//! # Ok::<(), GraphError>(())
//! ```

mod bindings;

use std::any::Any;
use std::sync::Arc;

pub use bindings::Bindings;
pub(crate) use bindings::Renames;

use crate::graph::{GraphError, Mixer, OutputKind, Playable, PlayableBehaviour, PlayableGraph};
use crate::time::Time;
use crate::timeline::Timeline;

/// Something that can be played: a clip's source, a track or a whole timeline.
///
/// An asset is shared by any number of graphs, so all state that changes belongs in its playables.
pub trait PlayableAsset: Any + Send + Sync {
    /// The asset's length, if it has one. A clip holds or loops its source at this length.
    fn duration(&self) -> Option<Time> {
        None
    }

    /// What the asset drives. Its playable's output port `k` carries the `k`th of these.
    ///
    /// A clip on a track that has an output needs none of its own.
    fn outputs(&self) -> Vec<OutputBinding> {
        Vec::new()
    }

    /// Adds the asset's nodes to a graph and returns the top one.
    ///
    /// # Errors
    /// The graph refused an edit, or the asset has an error of its own: see [`GraphError::asset`].
    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        bindings: &Bindings,
    ) -> Result<Playable, GraphError>;

    /// The timeline that this asset plays, if it is one or wraps one. Directors and parents take its markers.
    fn as_timeline(&self) -> Option<&Timeline> {
        None
    }

    /// The same asset around another version of [that timeline](Self::as_timeline).
    #[doc(hidden)]
    fn around(&self, timeline: Timeline) -> Arc<dyn PlayableAsset> {
        Arc::new(timeline)
    }
}

/// The part of a track that its kind decides: its output and its mixer.
///
/// [`outputs`](PlayableAsset::outputs) names one output, or none to forward those of its clips.
/// [`duration`](PlayableAsset::duration) is the end of the track's own keys, if it has any.
/// [`create_playable`](PlayableAsset::create_playable) is usually `self.create_mixer(graph, 0)`.
pub trait TrackAsset: PlayableAsset {
    /// Adds the node that the track's clips are connected to, in start order. Its time is the timeline's.
    /// One that has nothing to do in a gap should [rest](crate::graph::NodeMut::rest_when_empty) there.
    ///
    /// # Errors
    /// The graph refused an edit.
    fn create_mixer(
        &self,
        graph: &mut PlayableGraph,
        inputs: usize,
    ) -> Result<Playable, GraphError> {
        let mixer = graph.add_with_inputs(Mixer, inputs)?;
        graph.node_mut(mixer)?.rest_when_empty();
        Ok(mixer)
    }
}

/// An output that an asset needs. Tracks with equal bindings share one output, later over earlier.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OutputBinding {
    kind: OutputKind,
    target: Option<Arc<str>>,
    name: Option<Arc<str>>,
}

impl OutputBinding {
    /// An output with no target.
    pub fn new(kind: OutputKind) -> Self {
        Self { kind, target: None, name: None }
    }

    /// Names the target, for [`Bindings`] to look up.
    #[must_use]
    pub fn with_target(self, target: impl Into<Arc<str>>) -> Self {
        Self { target: Some(target.into()), ..self }
    }

    /// Names the output, which sets it apart from others on the same target. A script output takes its track's name.
    #[must_use]
    pub fn with_name(self, name: impl Into<Arc<str>>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// What the output carries.
    pub fn kind(&self) -> OutputKind {
        self.kind
    }

    /// The name of what it drives.
    pub fn target(&self) -> Option<&str> {
        self.target.as_deref()
    }

    /// The output's name: its own, or else its target's, or else its kind's.
    pub fn name(&self) -> &str {
        self.name.as_deref().or(self.target()).unwrap_or(self.kind.name())
    }

    /// The same without a copy, where it has a name or a target.
    pub(crate) fn shared_name(&self) -> Arc<str> {
        self.name.as_ref().or(self.target.as_ref()).map_or_else(|| self.name().into(), Arc::clone)
    }

    pub(crate) fn or_named(self, name: &Arc<str>) -> Self {
        Self { name: self.name.or_else(|| Some(Arc::clone(name))), ..self }
    }

    pub(crate) fn renamed(&self, renames: &Renames) -> Self {
        Self {
            target: self.target.as_ref().map(|target| Arc::clone(renames.apply(target))),
            ..self.clone()
        }
    }
}

/// An asset that gives each graph a clone of one behaviour.
#[derive(Clone, Debug, Default)]
pub struct Template<B>(B);

impl<B> Template<B> {
    /// An asset whose playables start as clones of `behaviour`.
    pub fn new(behaviour: B) -> Self {
        Self(behaviour)
    }

    /// The behaviour that is cloned.
    pub fn behaviour(&self) -> &B {
        &self.0
    }
}

impl<B: PlayableBehaviour + Clone + Sync> PlayableAsset for Template<B> {
    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        _: &Bindings,
    ) -> Result<Playable, GraphError> {
        graph.add(self.0.clone())
    }
}

/// A track with the plain [`Mixer`], for clips that need no track type of their own.
#[derive(Clone, Debug)]
pub struct GenericTrack {
    output: Option<OutputBinding>,
}

impl GenericTrack {
    /// A track with a script output, named after the track.
    pub fn script() -> Self {
        Self::with_output(OutputBinding::new(OutputKind::SCRIPT))
    }

    /// A track with this output.
    pub fn with_output(output: OutputBinding) -> Self {
        Self { output: Some(output) }
    }

    /// A track with no output of its own: for nested timelines, whose outputs it forwards, or for markers alone.
    pub fn forwarding() -> Self {
        Self { output: None }
    }
}

impl PlayableAsset for GenericTrack {
    fn outputs(&self) -> Vec<OutputBinding> {
        self.output.iter().cloned().collect()
    }

    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        _: &Bindings,
    ) -> Result<Playable, GraphError> {
        self.create_mixer(graph, 0)
    }
}

impl TrackAsset for GenericTrack {}
