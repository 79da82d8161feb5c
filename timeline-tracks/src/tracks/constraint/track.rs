//! The assets and nodes of a constraint's track and clips.

use std::sync::Arc;

use glam::{Quat, Vec3};
use timeline_core::timeline::TimelineRoot;
use timeline_core::{
    Bindings, Blend, Clip, Clips, GraphError, OutputBinding, Playable, PlayableAsset,
    PlayableBehaviour, PlayableGraph, TrackAsset,
};

use super::OUTPUT;
use super::anchor::{Anchor, BoundAnchor};
use crate::scene::{Actor, Rig, Transform};
use crate::tracks::past::arcs::Winding;
use crate::tracks::per_rig::PerRig;

/// What a track does to its actor. It gives the solver for a rig, or `None` if that lacks the nodes.
pub type Constraint = Arc<dyn Fn(&Arc<Rig>) -> Option<Arc<dyn Solver>> + Send + Sync>;

/// A constraint, fitted to one rig. It must not allocate.
pub trait Solver: Send + Sync {
    /// The nodes that it turns, highest first. With none it moves the actor itself.
    fn joints(&self) -> &[usize];

    fn solve(&self, actor: &mut Actor, aim: &Aim);
}

/// A track's active clips, blended, in the world.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub target: Transform,
    /// A pole, and the share of the clips that have one.
    pub pole: Option<(Vec3, f32)>,
    /// The rotation for a limb's end, and the share of the clips that have one.
    pub turn: Option<(Quat, f32)>,
    pub weight: f32,
    /// For a constraint that moves the actor itself: the way round that it turns to the target.
    pub winding: Winding,
    /// The actor's scale as its animation leaves it, before it is attached or dropped.
    pub own_scale: Vec3,
}

#[derive(Clone)]
pub struct ConstraintTrack {
    pub actor: Arc<str>,
    pub constraint: Constraint,
    pub clips: Clips,
    /// Whether any of them has a condition.
    pub is_conditional: bool,
    /// Whether it moves the actor itself, and not its joints.
    pub moves_actor: bool,
    /// Whether ease-outs, gaps and the fade-out leave the actor where the track put it.
    pub holds: bool,
    /// Whether its result outlasts the sequence.
    pub keeps: bool,
    /// Whether an animator or the host is expected to pose the actor over whatever is kept.
    pub is_animated: bool,
}

impl ConstraintTrack {
    /// The clip that has this node, on this port. Its eases depend on which of its neighbours play under `root`.
    pub fn clip<'a>(
        &'a self,
        node: Playable,
        port: usize,
        root: Option<&'a TimelineRoot>,
    ) -> Option<&'a Clip> {
        let Some(root) = root.filter(|_| self.is_conditional) else { return self.clips.get(port) };
        let mut tracks = root.timeline().tracks().iter().enumerate();
        tracks.find(|(index, _)| root.clip(*index, port) == Some(node))?.1.clips().get(port)
    }
}

pub struct TrackNode {
    pub track: ConstraintTrack,
    pub solver: PerRig<Option<Arc<dyn Solver>>>,
}

#[derive(Clone, Debug)]
pub struct ConstraintClip {
    pub target: Anchor,
    pub pole: Option<Anchor>,
    /// Whether a limb's end takes the target's rotation.
    pub turns: bool,
}

pub struct ClipNode {
    pub target: BoundAnchor,
    pub pole: Option<BoundAnchor>,
    pub turns: bool,
}

impl PlayableAsset for ConstraintTrack {
    fn outputs(&self) -> Vec<OutputBinding> {
        vec![OutputBinding::new(OUTPUT).with_target(self.actor.clone())]
    }

    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        _: &Bindings,
    ) -> Result<Playable, GraphError> {
        self.create_mixer(graph, 0)
    }
}

impl TrackAsset for ConstraintTrack {
    fn create_mixer(
        &self,
        graph: &mut PlayableGraph,
        inputs: usize,
    ) -> Result<Playable, GraphError> {
        let track = TrackNode { track: self.clone(), solver: PerRig::default() };
        let mixer = graph.add_with_inputs(track, inputs)?;
        graph.node_mut(mixer)?.rest_when_empty();
        Ok(mixer)
    }
}

impl PlayableBehaviour for TrackNode {
    fn blend(&self) -> Blend {
        Blend::Mix
    }
}

impl PlayableAsset for ConstraintClip {
    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        bindings: &Bindings,
    ) -> Result<Playable, GraphError> {
        let pole = self.pole.as_ref().map(|pole| pole.bind(bindings));
        graph.add(ClipNode { target: self.target.bind(bindings), pole, turns: self.turns })
    }
}

impl PlayableBehaviour for ClipNode {}
