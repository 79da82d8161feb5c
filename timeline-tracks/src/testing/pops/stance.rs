//! How every actor stands at an instant, and how much that differs from another.

use std::fmt;

use timeline_core::Time;

use crate::{
    scene::{Actor, Transform},
    stage::{Run, RunError},
    tracks::camera::{Camera, CameraDriver},
};

/// The smallest move that counts as a jump, in metres.
const MOVE: f32 = 0.05;
/// The same for a turn: the distance between two unit quaternions that are 10° apart.
const TURN: f32 = 0.087_239;

#[derive(Default)]
pub(super) struct Stance {
    /// In the order of the scene, which a run does not change.
    figures: Vec<Figure>,
    /// The camera's shot and its weight.
    shot: Option<(u64, f32)>,
    is_faded_out: bool,
}

#[derive(Default)]
struct Figure {
    is_active: bool,
    placement: Transform,
    nodes: Vec<Transform>,
}

/// The jump of an actor, or of the node of it that jumps most.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Change {
    pub node: Option<String>,
    gap: Gap,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Gap {
    metres: f32,
    chord: f32,
}

impl Stance {
    pub fn read_at(&mut self, run: &mut Run, clock: Time) -> Result<(), RunError> {
        run.advance(clock - run.clock())?;
        run.stage_mut().drain_events();
        self.read(run);
        Ok(())
    }

    pub fn read(&mut self, run: &Run) {
        let stage = run.stage();
        self.figures.resize_with(stage.scene().len(), Figure::default);
        for (figure, (_, actor)) in self.figures.iter_mut().zip(stage.scene().iter()) {
            (figure.is_active, figure.placement) = (actor.is_active(), actor.placement());
            let pose = actor.pose();
            figure.nodes.clear();
            figure.nodes.extend((0..actor.rig().nodes().len()).map(|node| pose.local(node)));
        }
        let view = stage.driver::<CameraDriver>().and_then(CameraDriver::view);
        self.shot = view.map(|view| (view.shot(), view.weight()));
        let fade = stage.property(run.id(), "fade");
        self.is_faded_out =
            fade.is_some_and(|fade| matches!(fade.numbers(), [fade] if *fade >= 0.99));
    }

    pub fn len(&self) -> usize {
        self.figures.len()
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
            let placement = Gap::between(&before.placement, &after.placement).size();
            after.node_gaps(before, actor).map(Gap::size).fold(placement, f32::max)
        })
    }

    /// The changes that count and are in view, with their actors' names.
    pub fn visible_changes_since<'a>(
        &'a self,
        before: &'a Self,
        run: &'a Run,
    ) -> impl Iterator<Item = (&'a str, Change)> {
        let shot = |stance: &Self| stance.shot.map(|(shot, _)| shot);
        let is_cut =
            shot(self) != shot(before) && (self.is_cut_from_game() || before.is_cut_from_game());
        let is_hidden = is_cut || self.is_faded_out || before.is_faded_out;
        let in_view = self.pairs(before, run).filter(move |(actor, before, after)| {
            let declared = run.sequence().actor(actor.name());
            let is_camera = declared.is_some_and(|actor| actor.attachment::<Camera>().is_some());
            !is_hidden && before.is_active && after.is_active && !is_camera
        });
        in_view.flat_map(|(actor, before, after)| {
            let whole =
                Change { node: None, gap: Gap::between(&before.placement, &after.placement) };
            let nodes = after.node_gaps(before, actor).zip(actor.rig().nodes());
            let node = nodes.max_by(|(a, _), (b, _)| a.size().total_cmp(&b.size()));
            let node = node.map(|(gap, node)| Change { node: Some(node.name().into()), gap });
            let changes = [Some(whole), node].into_iter().flatten();
            changes.filter(|change| change.gap.size() >= 1.0).map(|change| (actor.name(), change))
        })
    }

    fn pairs<'a>(
        &'a self,
        before: &'a Self,
        run: &'a Run,
    ) -> impl Iterator<Item = (&'a Actor, &'a Figure, &'a Figure)> {
        let figures = before.figures.iter().zip(&self.figures);
        run.stage().scene().iter().zip(figures).map(|((_, actor), (a, b))| (actor, a, b))
    }
}

impl Figure {
    fn node_gaps<'a>(&'a self, before: &'a Self, actor: &'a Actor) -> impl Iterator<Item = Gap> {
        before.nodes.iter().zip(&self.nodes).enumerate().map(|(node, (before, after))| {
            let mut gap = Gap::between(before, after);
            // Many rigs are in centimetres, under a node that scales them to metres.
            if gap.metres > 0.0 {
                let above = actor.rig().ancestors(node).filter(|&above| above != node);
                let scales = above.map(|above| &self.nodes[above]).chain([&self.placement]);
                gap.metres *= scales.map(|above| above.scale.abs().max_element()).product::<f32>();
            }
            gap
        })
    }
}

impl Gap {
    fn between(a: &Transform, b: &Transform) -> Self {
        let (apart, opposed) = (a.rotation - b.rotation, a.rotation + b.rotation);
        let chord = apart.length_squared().min(opposed.length_squared()).sqrt();
        Self { metres: a.position.distance(b.position), chord }
    }

    fn size(self) -> f32 {
        (self.metres / MOVE).max(self.chord / TURN)
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Gap { metres, chord } = self.gap;
        let degrees = (4.0 * libm::asinf(chord / 2.0)).to_degrees();
        match (metres >= MOVE, chord >= TURN) {
            (true, true) => write!(f, "moves {metres:.2} m and turns {degrees:.0}°"),
            (true, false) => write!(f, "moves {metres:.2} m"),
            (false, _) => write!(f, "turns {degrees:.0}°"),
        }
    }
}
