//! Reads evaluated outputs into a program, on whichever thread has their graphs.

use std::sync::Arc;

use timeline_core::PlayableOutput;
use timeline_core::graph::OutputRef;
use timeline_core::timeline::TimelineRoot;

use super::OUTPUT;
use super::leftovers::Leftovers;
use super::parting::Parting;
use super::port_cache::PortCache;
use super::program::Program;
use super::walk::{Purpose, Walk};
use crate::kind::{OutputReader, Player, PlayerId};
use crate::scene::{ActorId, Scene};
use crate::tracks::animation::placement::Plan;

/// One thread's part of a step. It has cache lines of its own, as the threads write all the time.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Reader {
    pub(super) program: Program,
    /// Lowest first.
    pub(super) readings: Vec<Reading>,
    extras: Vec<Extra>,
    pub(super) plans: PortCache<Plan>,
    pub(super) leftovers: PortCache<Leftovers>,
}

/// What one output asks for.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub(super) actor: ActorId,
    /// Its player's place among the players.
    pub(super) place: u32,
    pub(super) op: Option<u32>,
    pub(super) gain: f32,
    /// A place among the extras.
    pub(super) extra: Option<u32>,
}

/// The rest of a reading, for an output that moves its actor or is parting.
pub(super) struct Extra {
    pub(super) player: Option<PlayerId>,
    pub(super) output: PlayableOutput,
    pub(super) plan: Option<Arc<Plan>>,
    pub(super) parting: Option<Parting>,
    /// Whether a clip's root motion or a job may move the actor by a step of its own.
    pub(super) moves: bool,
}

impl Reader {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.program.clear();
        self.readings.clear();
        self.extras.clear();
        self.plans.begin_step();
        self.leftovers.begin_step();
    }

    /// Lets go of all that the graphs own too, but for the clips.
    #[inline]
    pub(super) fn release(&mut self) {
        self.program.release();
        self.extras.clear();
    }

    #[inline]
    pub(super) fn extra(&self, reading: &Reading) -> Option<&Extra> {
        self.extras.get(reading.extra? as usize)
    }

    #[inline]
    pub(super) fn add(
        &mut self,
        scene: &Scene,
        output: OutputRef,
        (player, place): (Option<PlayerId>, usize),
        purpose: Purpose,
    ) {
        let (Some(target), Some((source, port))) = (output.target(), output.source()) else {
            return;
        };
        let id = ActorId::from(target);
        let Some(actor) = scene.get(id) else { return };
        let (weight, root) = (output.evaluated_weight(), source.behaviour::<TimelineRoot>());
        let plan = root.and_then(|root| {
            self.plans.get(root.timeline(), port, actor.rig(), Plan::new).cloned()
        });
        let gain = match purpose {
            Purpose::Show => weight.gain(),
            Purpose::Keep => {
                weight.unfaded_gain() * root.map_or(1.0, |root| root.timeline().fades().value())
            }
        };
        let is_fading = purpose == Purpose::Show && gain < weight.unfaded_gain();
        let parting = root.filter(|_| is_fading).and_then(|root| {
            self.parting((scene, actor), (source, root, port), weight, plan.is_some())
        });
        let op = self.program.ops.len();
        let (program, leftovers) = (&mut self.program, &mut self.leftovers);
        let mut walk = Walk::new(program, leftovers, actor.rig(), scene, purpose, plan.is_some());
        match root {
            _ if gain <= 0.0 && parting.is_none() => {}
            Some(root) => walk.timeline(source, root, port, 1.0),
            None => walk.node(source, port, 1.0),
        }
        let (moves, op) = (walk.moves, (self.program.ops.len() > op).then_some(op as u32));
        if op.is_none() && plan.is_none() {
            return;
        }
        let extra = (moves || plan.is_some() || parting.is_some()).then(|| {
            self.extras.push(Extra { player, output: output.handle(), plan, parting, moves });
            self.extras.len() as u32 - 1
        });
        self.readings.push(Reading {
            actor: id,
            place: place as u32,
            op,
            gain: gain.min(1.0),
            extra,
        });
    }
}

impl OutputReader for Reader {
    fn read(&mut self, scene: &Scene, player: &Player, place: usize) {
        for output in player.graph().outputs().filter(|output| output.kind() == OUTPUT) {
            self.add(scene, output, (Some(player.id()), place), Purpose::Show);
        }
    }
}
