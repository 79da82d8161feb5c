//! Takes a node's travel out of a clip's poses.

mod heading;

use std::sync::Arc;

use glam::{Quat, Vec3};
use heading::Headings;
use timeline_core::Time;

use super::{BoundClip, Part, bind};
use crate::planar::Planar;
use crate::{Pose, Rig, Transform, rotation};

/// The longest gap between the times at which a clip's root is examined, in a clip of usual length.
const SURVEY_STEP: Time = Time::from_flicks(Time::FLICKS_PER_SECOND / 120);
const MOST_SURVEY_STEPS: i64 = 1 << 17;

/// The node that carries a clip's root motion, on one rig.
///
/// The *ground frame* is the frame in which that node stands over its rest position and faces as
/// it does at rest. Poses are given in that frame, and the frame's own motion is the travel.
#[derive(Debug)]
pub(super) struct Root {
    pub(super) node: usize,
    /// The clip's channels for the node and its ancestors alone.
    channels: BoundClip,
    /// The node, after any of its ancestors that carry it over the ground, highest first.
    chain: Box<[ChainNode]>,
    /// In the actor's frame, as the clip begins: the parent of the chain, and that of the node.
    above: Transform,
    parent: Transform,
    /// The node at rest, in the actor's frame.
    rest: Transform,
    headings: Headings,
    /// The ground frame at the clip's start and end.
    ends: [Planar; 2],
    duration: Time,
}

#[derive(Clone, Copy, Debug)]
struct ChainNode {
    node: usize,
    /// Whether the clip keys its position and its rotation.
    keyed: [bool; 2],
    /// Its local transform as the clip begins.
    first: Transform,
}

impl ChainNode {
    /// `base`, with the position and rotation of `new` where `parts` say so.
    fn overlay(base: Transform, new: Transform, parts: [bool; 2]) -> Transform {
        let position = if parts[0] { new.position } else { base.position };
        Transform::new(position, if parts[1] { new.rotation } else { base.rotation }, base.scale)
    }

    /// Its local transform in a pose that was just sampled.
    fn local(&self, pose: &Pose) -> Transform {
        Self::overlay(self.first, pose.local(self.node), self.keyed)
    }
}

impl BoundClip {
    /// Has the travel of a node, over the clip's first `duration`, taken out of its poses.
    pub(super) fn take_root_motion(&mut self, rig: &Arc<Rig>, node: usize, duration: Time) {
        let root = Root::new(self, rig, node, duration);
        if root.is_carried() {
            self.coverage.add_part(rig.slot(node), Part::Position);
            self.coverage.add_part(rig.slot(node), Part::Rotation);
        }
        self.root = Some(Box::new(root));
    }
}

impl Root {
    fn new(clip: &BoundClip, rig: &Arc<Rig>, node: usize, duration: Time) -> Self {
        let mut lineage: Vec<usize> = std::iter::once(node).chain(rig.ancestors(node)).collect();
        lineage.reverse();
        let mut wanted = vec![false; rig.nodes().len()];
        lineage.iter().for_each(|&node| wanted[node] = true);
        let mut channels = bind::bind(&clip.compiled, clip.range.clone(), rig, |it| wanted[it]);
        channels.unmatched = Box::default();

        let mut pose = Pose::rest(rig);
        let rest = pose.model(node);
        channels.sample(Time::ZERO, &mut pose);
        let link = |&node: &usize| {
            let [position, rotation, _] = clip.drives(rig, node);
            ChainNode { node, keyed: [position, rotation], first: pose.local(node) }
        };
        let mut chain: Vec<ChainNode> = lineage.iter().map(link).collect();
        let parent_of = |node: usize| {
            rig.nodes()[node].parent().map_or(Transform::IDENTITY, |parent| pose.model(parent))
        };
        let highest = chain.iter().position(|link| link.keyed.contains(&true));
        chain.drain(..highest.unwrap_or(chain.len() - 1));
        let (above, parent) = (parent_of(chain[0].node), parent_of(node));
        let (chain, headings, ends) = (chain.into(), Headings::default(), Default::default());
        let mut root =
            Self { node, channels, chain, above, parent, rest, headings, ends, duration };

        let times = root.survey_times();
        if root.is_carried() && !times.iter().any(|&time| root.has_parent_moved(time, &mut pose)) {
            (root.chain, root.above) = ([root.chain[root.chain.len() - 1]].into(), parent);
        }
        if root.turns() {
            let turn_at = |time| {
                root.channels.sample(time, &mut pose);
                (time, root.turn(&root.model(&pose)))
            };
            root.headings = Headings::new(&times.into_iter().map(turn_at).collect::<Vec<_>>());
        }
        root.ends = [Time::ZERO, duration].map(|time| root.ground_at(time, &mut pose));
        root
    }

    /// Whether the clip keys the node's position or rotation, or moves it through an ancestor.
    pub(super) fn is_keyed(&self) -> bool {
        self.chain.iter().any(|link| link.keyed.contains(&true))
    }

    fn is_carried(&self) -> bool {
        self.chain.len() > 1
    }

    fn turns(&self) -> bool {
        self.chain.iter().any(|link| link.keyed[1])
    }

    /// Evenly spaced times from the clip's start to its end.
    fn survey_times(&self) -> Vec<Time> {
        let steps = (self.duration.laps(SURVEY_STEP) + 1).min(MOST_SURVEY_STEPS);
        let flicks =
            |step| i128::from(self.duration.flicks()) * i128::from(step) / i128::from(steps);
        (0..=steps).map(|step| Time::from_flicks(flicks(step) as i64)).collect()
    }

    /// Whether the node's parent has moved over the ground or turned about Y since the start.
    fn has_parent_moved(&self, time: Time, pose: &mut Pose) -> bool {
        self.channels.sample(time, pose);
        let now = self.compose(&self.chain[..self.chain.len() - 1], pose);
        let turn = rotation::multiply(now.rotation, self.parent.rotation.conjugate());
        (now.position - self.parent.position).with_y(0.0).length() > 1e-4 || turn.y.abs() > 1e-4
    }

    fn compose(&self, links: &[ChainNode], pose: &Pose) -> Transform {
        links.iter().fold(self.above, |parent, link| parent.compose(&link.local(pose)))
    }

    /// The node in the actor's frame. Parts that the clip does not key count as at rest.
    fn model(&self, pose: &Pose) -> Transform {
        self.compose(&self.chain, pose)
    }

    /// How far the node is turned from rest, in the actor's frame.
    fn turn(&self, model: &Transform) -> Quat {
        rotation::multiply(model.rotation, self.rest.rotation.conjugate())
    }

    /// The ground frame under the node, which is at `model` at that time of the clip.
    fn ground(&self, time: Time, model: &Transform) -> Planar {
        let yaw = if self.turns() { self.headings.at(time, self.turn(model)) } else { 0.0 };
        let over = |position: Vec3, yaw| Planar { x: position.x.into(), z: position.z.into(), yaw };
        over(model.position, yaw).then(over(-self.rest.position, 0.0))
    }

    fn ground_at(&self, time: Time, spare: &mut Pose) -> Planar {
        self.channels.sample(time, spare);
        self.ground(time, &self.model(spare))
    }

    /// Brings a pose that was just sampled at a time into its ground frame. Ancestors that carry
    /// the node stay as the clip begins, and the node takes over what is left of their motion.
    pub(super) fn pin(&self, time: Time, pose: &mut Pose) {
        let model = self.model(pose);
        let pinned = self.ground(time, &model).inverse().to_transform().compose(&model);
        let position = Vec3::new(self.rest.position.x, pinned.position.y, self.rest.position.z);
        let mut pinned = self.parent.localize(&Transform { position, ..pinned });
        pinned.rotation = rotation::normalize(pinned.rotation);
        for link in &self.chain {
            let (new, parts) = match link.node == self.node {
                true => (pinned, link.keyed.map(|keyed| keyed || self.is_carried())),
                false => (link.first, link.keyed),
            };
            pose.set_local(link.node, ChainNode::overlay(pose.local(link.node), new, parts));
        }
    }

    /// The step between the ground frames at two local times. `spare` is overwritten.
    pub(super) fn travel(&self, from: Time, to: Time, looping: bool, spare: &mut Pose) -> Planar {
        let [(first_lap, from), (last_lap, to)] = [from, to].map(|local_time| {
            let (lap, time) = if looping && self.duration > Time::ZERO {
                (local_time.laps(self.duration), local_time.wrapped(self.duration))
            } else {
                (0, local_time.clamp(Time::ZERO, self.duration))
            };
            (lap, self.ground_at(time, spare))
        });
        if first_lap == last_lap {
            return from.to(to);
        }
        let [start, end] = self.ends;
        from.to(start).then(start.to(end).repeated(last_lap - first_lap)).then(start.to(to))
    }

    pub(super) fn memory(&self) -> usize {
        self.channels.memory() + size_of_val(&*self.chain) + self.headings.memory()
    }
}
