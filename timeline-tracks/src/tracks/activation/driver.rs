//! Sets actors' active flags from activation outputs.

use std::collections::HashMap;

use timeline_core::timeline::TimelineRoot;
use timeline_core::{Blend, OutputKind};

use super::OUTPUT;
use super::kept::KeptFlag;
use super::track::{Present, Switch};
use crate::kind::{Branch, OutputDriver, Phase, Player, Step};
use crate::scene::{ActorId, Scene};
use crate::tracks::past::kept::KeptCache;

type Kept = KeptCache<KeptFlag<false>>;

/// Switches actors on and off. Every stage has one. Its cost follows the outputs, not the actors.
#[derive(Debug, Default)]
pub struct ActivationDriver {
    /// The actors whose flags may differ from their base values.
    switched: Vec<ActorId>,
    /// By player index.
    kept: Vec<Kept>,
}

impl ActivationDriver {
    fn kept_of(&mut self, player: &Player) -> &mut Kept {
        let index = player.id().index();
        self.kept.resize_with(self.kept.len().max(index + 1), Kept::default);
        &mut self.kept[index]
    }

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

    fn is_at_rest(&self) -> bool {
        true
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
        for (player, output) in step.outputs() {
            let Some(target) = output.target() else { continue };
            let kept = self.kept_of(player);
            if let Some(active) = Branch::of(output, |top| decide(top, None, kept)).flatten() {
                self.switch(scene, target.into(), active);
            }
        }
    }

    fn reload(&mut self, _: &Scene, _: &Player, new: &Player) {
        *self.kept_of(new) = Kept::default();
    }

    fn release(&mut self, scene: &mut Scene, player: &Player) {
        // Taken, since the tables hold timelines that the host may be about to drop.
        let (mut kept, mut by_root) = (std::mem::take(self.kept_of(player)), HashMap::new());
        for output in player.graph().outputs().filter(|output| output.kind() == OUTPUT) {
            if let Some((node, port)) = output.source()
                && let Some(root) = node.behaviour::<TimelineRoot>()
                && let Some(actor) = output.target().and_then(|id| scene.get_mut(id.into()))
            {
                let flags = by_root.entry(node.playable());
                let flags =
                    flags.or_insert_with(|| kept.at_release(root.timeline(), root.moment()));
                flags.get(&port).into_iter().for_each(|flag| actor.set_active(flag.0));
            }
        }
    }
}

/// What the tracks under `branch` make of `beneath`, which is `None` while no track has spoken.
///
/// A gap switches the actor off only where nothing earlier in the same sequence has it on. A nested
/// sequence decides for itself, and so can hide an actor that its parent shows.
pub(super) fn decide<const IS_PART: bool>(
    branch: Branch,
    beneath: Option<bool>,
    kept: &mut KeptCache<KeptFlag<IS_PART>>,
) -> Option<bool> {
    let node = branch.node();
    if node.behaviour::<Switch>().is_some() {
        Some(branch.inputs().next().is_some() || beneath == Some(true))
    } else if node.blend() == Blend::Mix {
        // Of two shots that cross-fade, either can have the actor on.
        branch.inputs().filter_map(|input| decide(input, None, kept)).max().or(beneath)
    } else if let Some(root) = node.behaviour::<TimelineRoot>() {
        let left =
            kept.get(root.timeline()).and_then(|it| Some(it.last(branch.port(), root.moment())?.0));
        branch.inputs().find_map(|input| decide(input, None, kept)).or(left).or(beneath)
    } else {
        branch.inputs().fold(beneath, |so_far, input| decide(input, so_far, kept))
    }
}
