//! Sets actors' active flags, and shows and hides their parts, from activation outputs.

use std::collections::HashMap;

use timeline_core::graph::OutputRef;
use timeline_core::timeline::TimelineRoot;
use timeline_core::{Blend, OutputKind};

use super::kept::KeptFlag;
use super::track::{Present, Switch};
use crate::kind::{Branch, OutputDriver, Phase, Player, Step};
use crate::scene::{Actor, ActorId, Scene};
use crate::tracks::for_each_playing;
use crate::tracks::past::kept::{KeptCache, KeptValue};

/// Switches actors on and off or, with `IS_PART`, their nodes. Its cost follows the outputs, not the actors.
#[derive(Debug, Default)]
pub(crate) struct ActivationDriver<const IS_PART: bool> {
    /// The actors whose flags may differ from their base values.
    switched: Vec<ActorId>,
    /// By player index.
    kept: Vec<KeptCache<KeptFlag<IS_PART>>>,
}

impl<const IS_PART: bool> ActivationDriver<IS_PART> {
    fn kept_of(&mut self, player: &Player) -> &mut KeptCache<KeptFlag<IS_PART>> {
        let index = player.id().index();
        self.kept.resize_with(self.kept.len().max(index + 1), KeptCache::default);
        &mut self.kept[index]
    }

    /// Sets the flag that an output drives on an actor, until the next drive.
    fn switch(&mut self, scene: &mut Scene, (output, id): (OutputRef, ActorId), is_on: bool) {
        let Some(actor) = scene.get_mut(id) else { return };
        if !IS_PART {
            actor.set_current_active(is_on);
        } else if let Some(node) = part_of(actor, output) {
            actor.set_current_visible(node, is_on);
        }
        self.switched.push(id);
    }
}

impl<const IS_PART: bool> OutputDriver for ActivationDriver<IS_PART> {
    fn kind(&self) -> OutputKind {
        KeptFlag::<IS_PART>::OUTPUT
    }

    fn phase(&self) -> Phase {
        Phase::Scene
    }

    fn is_at_rest(&self) -> bool {
        true
    }

    fn drive(&mut self, scene: &mut Scene, step: &Step) {
        let reset = if IS_PART { Actor::reset_visible } else { Actor::reset_active };
        for id in self.switched.drain(..) {
            scene.get_mut(id).into_iter().for_each(reset);
        }
        // A nested sequence's private actors are switched on first, so that any track overrides that.
        for (_, output) in step.outputs().filter(|(_, output)| output.target().is_none()) {
            for_each_playing(output, |Present(actors), _, _| {
                actors.iter().for_each(|&id| self.switch(scene, (output, id), true));
            });
        }
        for (player, output) in step.outputs() {
            let Some(target) = output.target() else { continue };
            let kept = self.kept_of(player);
            if let Some(is_on) = Branch::of(output, |top| decide(top, None, kept)).flatten() {
                self.switch(scene, (output, target.into()), is_on);
            }
        }
    }

    fn reload(&mut self, _: &Scene, _: &Player, new: &Player) {
        *self.kept_of(new) = KeptCache::default();
    }

    fn release(&mut self, scene: &mut Scene, player: &Player) {
        // Taken, since the tables hold timelines that the host may be about to drop.
        let (mut kept, mut by_root) = (std::mem::take(self.kept_of(player)), HashMap::new());
        for output in player.graph().outputs().filter(|output| output.kind() == self.kind()) {
            if let Some((source, port)) = output.source()
                && let Some(root) = source.behaviour::<TimelineRoot>()
                && let Some(actor) = output.target().and_then(|id| scene.get_mut(id.into()))
                && let Some(&KeptFlag(is_on)) = by_root
                    .entry(source.playable())
                    .or_insert_with(|| kept.at_release(root.timeline(), root.moment()))
                    .get(&port)
            {
                if !IS_PART {
                    actor.set_active(is_on);
                } else if let Some(node) = part_of(actor, output) {
                    actor.set_visible(node, is_on);
                }
            }
        }
    }
}

/// The node that an output shows and hides, which it is named after.
fn part_of(actor: &Actor, output: OutputRef) -> Option<usize> {
    actor.rig().find_node_or_role(output.name())
}

/// The nodes of an actor that a player's tracks now show or hide, each with which.
pub(crate) fn part_switches(
    player: &Player,
    (id, actor): (ActorId, &Actor),
) -> impl Iterator<Item = (usize, bool)> {
    let mut kept = KeptCache::<KeptFlag<true>>::default();
    let outputs = player.graph().outputs().filter(|output| output.kind() == super::PART_OUTPUT);
    outputs.filter(move |output| output.target() == Some(id.into())).filter_map(move |output| {
        part_of(actor, output).zip(Branch::of(output, |top| decide(top, None, &mut kept))?)
    })
}

/// What the tracks under `branch` make of `beneath`, which is `None` while no track has spoken.
///
/// A gap switches the actor off only where nothing earlier in the same sequence has it on. A nested
/// sequence decides for itself, and so can hide an actor that its parent shows.
fn decide<const IS_PART: bool>(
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
