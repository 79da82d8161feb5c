//! The poses of all actors at an instant, and how far they are from those at another.

use std::fmt;

use timeline_core::Time;

use crate::{
    scene::{Actor, Transform},
    stage::{Run, RunError},
    testing::{sampling::advance_to, shots::is_faded_out},
    tracks::camera::{Camera, CameraDriver},
};

/// The smallest move that counts as a jump, in metres.
const MOVE: f32 = 0.05;
/// The same for a turn: the distance between two unit quaternions that are 10° apart.
const TURN: f32 = 0.087_239;

#[derive(Default)]
pub(super) struct Poses {
    /// In the order of the scene, which a run does not change.
    actors: Vec<ActorPose>,
    /// The camera's shot and its weight.
    shot: Option<(u64, f32)>,
    is_faded_out: bool,
}

#[derive(Default)]
struct ActorPose {
    is_active: bool,
    placement: Transform,
    nodes: Vec<Transform>,
}

/// The jump of an actor, or of the node of it that jumps most.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Jump {
    pub node: Option<String>,
    distance: Distance,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Distance {
    metres: f32,
    chord: f32,
}

impl Poses {
    pub fn read_at(&mut self, run: &mut Run, clock: Time) -> Result<(), RunError> {
        advance_to(run, clock)?;
        self.read(run);
        Ok(())
    }

    pub fn read(&mut self, run: &Run) {
        let stage = run.stage();
        self.actors.resize_with(stage.scene().len(), ActorPose::default);
        for (posed, (_, actor)) in self.actors.iter_mut().zip(stage.scene().iter()) {
            (posed.is_active, posed.placement) = (actor.is_active(), actor.placement());
            let pose = actor.pose();
            posed.nodes.clear();
            posed.nodes.extend((0..actor.rig().nodes().len()).map(|node| pose.local(node)));
        }
        let view = stage.driver::<CameraDriver>().and_then(CameraDriver::view);
        self.shot = view.map(|view| (view.shot(), view.weight()));
        self.is_faded_out = is_faded_out(run);
    }

    pub fn len(&self) -> usize {
        self.actors.len()
    }

    /// Whether the sequence's camera has all of the view.
    pub fn is_cut_from_game(&self) -> bool {
        self.shot.is_some_and(|(_, weight)| weight >= 0.99)
    }

    /// For each actor, its largest change, where 1 is the least that counts.
    pub fn sizes_since<'a>(&'a self, before: &'a Self, run: &'a Run) -> impl Iterator<Item = f32> {
        self.pairs(before, run).map(|(actor, before, after)| {
            if !before.is_active && !after.is_active {
                return 0.0;
            }
            let placement = Distance::between(&before.placement, &after.placement).size();
            after.node_distances(before, actor).map(Distance::size).fold(placement, f32::max)
        })
    }

    /// The changes that count and are in view, with their actors' names.
    pub fn visible_jumps_since<'a>(
        &'a self,
        before: &'a Self,
        run: &'a Run,
    ) -> impl Iterator<Item = (&'a str, Jump)> {
        let shot = |poses: &Self| poses.shot.map(|(shot, _)| shot);
        let is_cut =
            shot(self) != shot(before) && (self.is_cut_from_game() || before.is_cut_from_game());
        let is_hidden = is_cut || self.is_faded_out || before.is_faded_out;
        let in_view = self.pairs(before, run).filter(move |(actor, before, after)| {
            let declared = run.sequence().actor(actor.name());
            let is_camera = declared.is_some_and(|actor| actor.attachment::<Camera>().is_some());
            !is_hidden && before.is_active && after.is_active && !is_camera
        });
        in_view.flat_map(|(actor, before, after)| {
            let whole = Jump {
                node: None,
                distance: Distance::between(&before.placement, &after.placement),
            };
            let nodes = after.node_distances(before, actor).zip(0..);
            let node = nodes.max_by(|(a, _), (b, _)| a.size().total_cmp(&b.size()));
            let name = |node: usize| match actor.rig().nodes()[node].name() {
                "" => node.to_string(),
                name => name.into(),
            };
            let node = node.map(|(distance, node)| Jump { node: Some(name(node)), distance });
            let jumps = [Some(whole), node].into_iter().flatten();
            jumps.filter(|jump| jump.distance.size() >= 1.0).map(|jump| (actor.name(), jump))
        })
    }

    fn pairs<'a>(
        &'a self,
        before: &'a Self,
        run: &'a Run,
    ) -> impl Iterator<Item = (&'a Actor, &'a ActorPose, &'a ActorPose)> {
        let actors = before.actors.iter().zip(&self.actors);
        run.stage().scene().iter().zip(actors).map(|((_, actor), (a, b))| (actor, a, b))
    }
}

impl ActorPose {
    fn node_distances<'a>(
        &'a self,
        before: &'a Self,
        actor: &'a Actor,
    ) -> impl Iterator<Item = Distance> {
        before.nodes.iter().zip(&self.nodes).enumerate().map(|(node, (before, after))| {
            let mut distance = Distance::between(before, after);
            // Many rigs are in centimetres, under a node that scales them to metres.
            if distance.metres > 0.0 {
                let above = actor.rig().ancestors(node).filter(|&above| above != node);
                let scales = above.map(|above| &self.nodes[above]).chain([&self.placement]);
                distance.metres *=
                    scales.map(|above| above.scale.abs().max_element()).product::<f32>();
            }
            distance
        })
    }
}

impl Distance {
    fn between(a: &Transform, b: &Transform) -> Self {
        let (apart, opposed) = (a.rotation - b.rotation, a.rotation + b.rotation);
        let chord = apart.length_squared().min(opposed.length_squared()).sqrt();
        Self { metres: a.position.distance(b.position), chord }
    }

    fn size(self) -> f32 {
        (self.metres / MOVE).max(self.chord / TURN)
    }
}

impl fmt::Display for Jump {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Distance { metres, chord } = self.distance;
        let degrees = (4.0 * libm::asinf(chord / 2.0)).to_degrees();
        match (metres >= MOVE, chord >= TURN) {
            (true, true) => write!(f, "moves {metres:.2} m and turns {degrees:.0}°"),
            (true, false) => write!(f, "moves {metres:.2} m"),
            (false, _) => write!(f, "turns {degrees:.0}°"),
        }
    }
}
