//! The `ik` track.

use std::sync::Arc;

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::Track;

use super::limb::TurningLimb;
use super::{Goal, LookAt, TwoBone};
use crate::document::{KeyPath, ListOr, MapOr, Problem, Rotation, quote};
use crate::kind::{
    ActorAsset, ClipDraft, ClipSource, KindInfo, Load, Media, Outcome, ResolvedClip, Subject,
    TrackDraft, TrackKind,
};
use crate::scene::{Actor, Rig, Transform};
use crate::tracks::animation::find_node;
use crate::tracks::constraint::{self, Aim, Anchor, Constraint, ConstraintClip, Solver};

/// The kind of `ik` tracks.
pub struct IkKind;

/// Makes a limb reach for a target, or a head look at one.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct IkTrack {
    /// Whose limb or head.
    actor: String,
    /// The end of the limb, or the node that looks. A humanoid role will do.
    node: String,
    /// Default: `two_bone`.
    #[serde(default)]
    solver: SolverName,
    /// For `two_bone`: the upper and the middle joint. Default: those of the node's arm or leg, else
    /// its grandparent and parent.
    joints: Option<[String; 2]>,
    /// For `look_at`: the node's own axis that looks. Default: the one that faces forward at rest.
    forward: Option<[f32; 3]>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum SolverName {
    /// Bends two joints so that the node is on the target.
    #[default]
    TwoBone,
    /// Turns the node to face the target.
    LookAt,
}

#[derive(Deserialize, JsonSchema)]
pub struct IkClip {
    /// A position in the world, a mark, an actor, or `{ actor, node }`.
    target: PointSpec,
    /// What the elbow or knee points at, or the top of the head leans toward; written like `target`.
    pole: Option<PointSpec>,
    /// For `two_bone`: turns the node to the target's rotation times this. Default: it is left as animated.
    rotation: Option<Rotation>,
}

type PointSpec = MapOr<ListOr<String, [f32; 3]>, IkPoint>;

#[derive(Deserialize, JsonSchema)]
struct IkPoint {
    /// The actor to follow. Default: none, so `position` is in the world.
    actor: Option<String>,
    /// One of its nodes or humanoid roles. Default: the actor itself.
    node: Option<String>,
    /// An offset in that frame. Default: `[0, 0, 0]`.
    position: Option<[f32; 3]>,
}

impl TrackKind for IkKind {
    type Track = IkTrack;
    type Clip = IkClip;
    type Source = ConstraintClip;
    const NAME: &'static str = "ik";
    const INFO: KindInfo = KindInfo::new()
        .with_colour([0x86, 0x88, 0xe8])
        .with_subject(Subject::Node)
        .playing("target", Media::Target)
        .naming(&[("pole", Media::Target)]);
    const TIMELESS: bool = true;

    fn prepare(&self, load: &mut Load, track: &TrackDraft<IkTrack>) -> Outcome {
        let (spec, actor) = (&track.spec, load.actor(&track.spec.actor, &track.at("actor"))?);
        find_node(load, &actor, &spec.node, &track.at("node"))?;
        for (index, joint) in spec.joints.iter().flatten().enumerate() {
            find_node(load, &actor, joint, &track.at("joints").index(index))?;
        }
        spec.fault(&actor).map_or(Ok(()), |(key, problem)| Err(load.error(&track.at(key), problem)))
    }

    fn clip_source(
        &self,
        load: &mut Load,
        track: &TrackDraft<IkTrack>,
        clip: ClipDraft<IkClip>,
    ) -> Outcome<ClipSource<ConstraintClip>> {
        let (target_at, pole_at) = (clip.at("target"), clip.at("pole"));
        let turn = clip.spec.rotation.map(Rotation::quat);
        if turn.is_some() && track.spec.solver == SolverName::LookAt {
            return Err(load.error_in_key(&clip.at("rotation"), "only `two_bone` takes `rotation`"));
        }
        let target = point(load, clip.spec.target, &target_at).map(|mut target| {
            if let Some(turn) = turn {
                target.offset = target.offset.compose(&Transform::from_rotation(turn));
            }
            target
        });
        let pole = clip.spec.pole.map(|pole| point(load, pole, &pole_at)).transpose();
        let clip = ConstraintClip { target: target?, pole: pole?, turns: turn.is_some() };
        let name = clip.target.node.as_deref().or(clip.target.actor.as_deref()).unwrap_or("target");
        Ok(ClipSource::new(name.to_owned(), clip))
    }

    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<IkTrack>,
        clips: Vec<ResolvedClip<ConstraintClip>>,
    ) -> Outcome<Track> {
        let actor = load.actor(&track.spec.actor, &track.at("actor"))?;
        let (spec, turns) = (track.spec.clone(), clips.iter().any(|clip| clip.source().turns));
        let constraint: Constraint = Arc::new(move |rig| spec.bind(rig, turns));
        constraint::build(load, &track, &actor, (constraint, false), &clips)
    }

    fn finish(&self, load: &mut Load) -> Outcome {
        constraint::check_cycles(load)
    }
}

fn point(load: &mut Load, spec: PointSpec, at: &KeyPath) -> Outcome<Anchor> {
    let (IkPoint { actor, node, position }, actor_at) = match spec {
        MapOr::Short(ListOr::Short(actor)) => {
            (IkPoint { actor: Some(actor), node: None, position: None }, at.clone())
        }
        MapOr::Short(ListOr::List(position)) => {
            (IkPoint { actor: None, node: None, position: Some(position) }, at.clone())
        }
        MapOr::Map(point) => (point, at.key("actor")),
    };
    let offset = Transform::from_position(position.unwrap_or_default().into());
    match actor {
        Some(actor) => {
            constraint::anchor(load, (actor, &actor_at), (node, &at.key("node")), offset)
        }
        None if node.is_none() && position.is_some() => Ok(Anchor { offset, ..Anchor::default() }),
        None => Err(load.error(at, "this needs an `actor`, or only a `position`")),
    }
}

impl IkTrack {
    /// What is wrong with it, if its names are right, and in which key.
    fn fault(&self, actor: &ActorAsset) -> Option<(&'static str, Problem)> {
        Some(match (self.solver, &self.joints, self.forward, self.bind(actor.rig(), false)) {
            (SolverName::LookAt, Some(_), ..) => {
                ("joints", "only `two_bone` takes `joints`".into())
            }
            (SolverName::TwoBone, _, Some(_), _) => {
                ("forward", "only `look_at` takes `forward`".into())
            }
            (.., Some(_)) => return None,
            (SolverName::LookAt, ..) => ("forward", "`forward` cannot be zero".into()),
            (_, Some(_), ..) => {
                ("joints", "each joint must lie above the next, and both above `node`".into())
            }
            _ => {
                let problem = format!("{} has no two joints above it to bend", quote(&self.node));
                let hint = "name the end of the limb, such as a hand, or use `solver: look_at`";
                ("node", Problem::new(problem).with_hint(hint))
            }
        })
    }

    fn two_bone(&self, rig: &Arc<Rig>, node: usize) -> Option<TwoBone> {
        let Some([upper, middle]) = &self.joints else { return TwoBone::ending_at(rig, node) };
        TwoBone::new(rig, [rig.find_node_or_role(upper)?, rig.find_node_or_role(middle)?, node])
    }

    /// The solver for a rig, unless that lacks the nodes. `turns` is whether any clip has a `rotation`.
    fn bind(&self, rig: &Arc<Rig>, turns: bool) -> Option<Arc<dyn Solver>> {
        let node = rig.find_node_or_role(&self.node)?;
        Some(match (self.solver, self.forward) {
            (SolverName::TwoBone, _) if turns => {
                Arc::new(TurningLimb::new(rig, self.two_bone(rig, node)?, node)?)
            }
            (SolverName::TwoBone, _) => Arc::new(self.two_bone(rig, node)?),
            (SolverName::LookAt, None) => Arc::new(LookAt::new(rig, node)?),
            (SolverName::LookAt, Some(axis)) => {
                Arc::new(LookAt::new(rig, node)?.with_forward(Vec3::from(axis))?)
            }
        })
    }
}

impl Solver for TwoBone {
    fn joints(&self) -> &[usize] {
        &self.joints
    }

    fn solve(&self, actor: &mut Actor, aim: &Aim) {
        actor.edit_pose(|pose| self.solve(pose, &aim.goal()));
    }
}

impl Solver for LookAt {
    fn joints(&self) -> &[usize] {
        std::slice::from_ref(&self.node)
    }

    fn solve(&self, actor: &mut Actor, aim: &Aim) {
        actor.edit_pose(|pose| self.solve(pose, &aim.goal()));
    }
}

impl Aim {
    pub(super) fn goal(&self) -> Goal {
        Goal { target: self.target.position, pole: self.pole, weight: self.weight }
    }
}
