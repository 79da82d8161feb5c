//! A clip as a playable asset. It is the only part of this crate that names the graph: Rust lets
//! `PlayableAsset` be implemented for a clip only beside the clip.

use std::cell::RefCell;
use std::sync::Arc;

use timeline_core::{
    Bindings, GraphError, Playable, PlayableAsset, PlayableBehaviour, PlayableGraph, Time, Wrap,
};

use crate::{AnimationClip, BoundClip, Rig};

/// A node that samples a clip at its own time.
#[derive(Clone, Debug)]
pub struct ClipPlayable {
    clip: AnimationClip,
    /// The binding for the rig that it last drove.
    bound: RefCell<Option<Arc<BoundClip>>>,
}

impl ClipPlayable {
    /// The behaviour alone. [`add`](Self::add) also sets the node's duration and wrap mode.
    pub fn new(clip: &AnimationClip) -> Self {
        Self { clip: clip.clone(), bound: RefCell::new(None) }
    }

    /// Adds a node that lasts as long as the clip, and then loops or holds as the clip says.
    ///
    /// # Errors
    /// The graph is full.
    pub fn add(graph: &mut PlayableGraph, clip: &AnimationClip) -> Result<Playable, GraphError> {
        let playable = graph.add(Self::new(clip))?;
        fit(graph, playable, clip).map(|()| playable)
    }

    /// Makes a clip node play another clip, with that clip's duration and wrap mode. Its time stays.
    ///
    /// # Errors
    /// The handle is stale, or the node is not a clip node.
    pub fn swap(
        graph: &mut PlayableGraph,
        playable: Playable,
        clip: &AnimationClip,
    ) -> Result<(), GraphError> {
        *graph.behaviour_mut::<Self>(playable)? = Self::new(clip);
        fit(graph, playable, clip)
    }

    /// The clip that it samples.
    pub fn clip(&self) -> &AnimationClip {
        &self.clip
    }

    /// The clip on a rig.
    #[doc(hidden)]
    pub fn binding(&self, rig: &Arc<Rig>) -> Arc<BoundClip> {
        let mut bound = self.bound.borrow_mut();
        bound.take_if(|bound| bound.rig_id() != rig.id());
        bound.get_or_insert_with(|| self.clip.bind_leniently(rig)).clone()
    }
}

impl PlayableBehaviour for ClipPlayable {}

impl PlayableAsset for AnimationClip {
    fn duration(&self) -> Option<Time> {
        Some(self.duration())
    }

    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        _: &Bindings,
    ) -> Result<Playable, GraphError> {
        ClipPlayable::add(graph, self)
    }
}

/// Gives a node its clip's name, duration and wrap mode.
fn fit(
    graph: &mut PlayableGraph,
    playable: Playable,
    clip: &AnimationClip,
) -> Result<(), GraphError> {
    let wrap = if clip.is_looping() { Wrap::Loop } else { Wrap::Hold };
    graph.node_mut(playable)?.set_label(clip.label()).set_duration(clip.duration()).set_wrap(wrap);
    Ok(())
}
