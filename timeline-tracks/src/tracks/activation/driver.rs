//! Sets actors' active flags from activation outputs.

use timeline_core::timeline::TimelineRoot;
use timeline_core::{Blend, OutputKind};

use super::OUTPUT;
use super::track::{Present, Switch};
use crate::kind::{ActorAsset, Branch, Keeping, OnFinish, OutputDriver, Phase, Player, Step};
use crate::scene::{ActorId, Scene};

/// Switches actors on and off. Every stage has one. Its cost follows the outputs, not the actors.
#[derive(Debug, Default)]
pub struct ActivationDriver {
    /// The actors whose flags may differ from their base values.
    switched: Vec<ActorId>,
}

impl ActivationDriver {
    fn switch(&mut self, scene: &mut Scene, id: ActorId, active: bool) {
        if let Some(actor) = scene.get_mut(id) {
            actor.set_current_active(active);
            self.switched.push(id);
        }
    }
}

impl OutputDriver for ActivationDriver {
    fn kind(&self) -> OutputKind {
        OUTPUT
    }

    fn phase(&self) -> Phase {
        Phase::Scene
    }

    fn drive(&mut self, scene: &mut Scene, step: &Step) {
        for id in self.switched.drain(..) {
            if let Some(actor) = scene.get_mut(id) {
                actor.reset_active();
            }
        }
        // Presence lies beneath every track.
        for (_, output) in step.outputs().filter(|(_, output)| output.target().is_none()) {
            Branch::of(output, |top| {
                top.for_each(&mut |branch, _| {
                    if let Some(Present(actors)) = branch.node().behaviour() {
                        actors.iter().for_each(|&id| self.switch(scene, id, true));
                    }
                });
            });
        }
        for (_, output) in step.outputs() {
            if let Some(target) = output.target()
                && let Some(active) = Branch::of(output, |top| decide(top, None, false)).flatten()
            {
                self.switch(scene, target.into(), active);
            }
        }
    }

    fn release(&mut self, scene: &mut Scene, player: &Player) {
        for output in player.graph().outputs().filter(|output| output.kind() == OUTPUT) {
            let declared = player.sequence().and_then(|sequence| sequence.actor(output.name()));
            if !declared.is_some_and(ActorAsset::is_private)
                && let Some(actor) = output.target().and_then(|id| scene.get_mut(id.into()))
                && let Some(active) = Branch::of(output, |top| decide(top, None, true)).flatten()
            {
                actor.set_active(active);
            }
        }
    }
}

/// What the tracks under `branch` make of `beneath`, which is `None` while no track has spoken.
///
/// A gap switches the actor off only where nothing earlier in the same sequence has it on. A nested
/// sequence decides for itself, and so can hide an actor that its parent shows.
fn decide(branch: Branch, beneath: Option<bool>, only_kept: bool) -> Option<bool> {
    let node = branch.node();
    if let Some(Switch(on_finish)) = node.behaviour() {
        if only_kept && *on_finish != OnFinish::Keep {
            return beneath;
        }
        return Some(branch.inputs().next().is_some() || beneath == Some(true));
    }
    let only_kept = only_kept && node.behaviour::<Keeping>().is_none();
    let over =
        |beneath| branch.inputs().fold(beneath, |so_far, next| decide(next, so_far, only_kept));
    if node.blend() == Blend::Mix {
        // Of two shots that cross-fade, either can have the actor on.
        branch.inputs().filter_map(|input| decide(input, None, only_kept)).max().or(beneath)
    } else if node.behaviour::<TimelineRoot>().is_some() {
        over(None).or(beneath)
    } else {
        over(beneath)
    }
}
