use std::cell::RefCell;
use std::sync::Arc;

use timeline_core::{GraphError, Playable, PlayableBehaviour, PlayableGraph, Wrap};

use crate::scene::Rig;
use crate::tracks::animation::{AnimationClip, BoundClip};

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
        graph.node_mut(playable)?.set_label(clip.label());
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
        graph.node_mut(playable)?.set_label(clip.label());
        fit(graph, playable, clip)
    }

    /// The clip that it samples.
    pub fn clip(&self) -> &AnimationClip {
        &self.clip
    }

    #[inline]
    pub(crate) fn with_binding<R>(
        &self,
        rig: &Arc<Rig>,
        read: impl FnOnce(&Arc<BoundClip>) -> R,
    ) -> R {
        match &mut *self.bound.borrow_mut() {
            Some(bound) if bound.rig_id() == rig.id() => read(bound),
            other => read(other.insert(self.clip.bind_leniently(rig))),
        }
    }
}

impl PlayableBehaviour for ClipPlayable {}

fn fit(
    graph: &mut PlayableGraph,
    playable: Playable,
    clip: &AnimationClip,
) -> Result<(), GraphError> {
    let wrap = if clip.is_looping() { Wrap::Loop } else { Wrap::Hold };
    graph.node_mut(playable)?.set_duration(clip.duration()).set_wrap(wrap);
    Ok(())
}
