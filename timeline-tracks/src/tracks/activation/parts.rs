//! Shows and hides parts of actors: an actor's `hide`, and the tracks that have a `node`.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::OutputKind;
use timeline_core::graph::OutputRef;
use timeline_core::timeline::TimelineRoot;

use super::PART_OUTPUT;
use super::driver::decide;
use super::kept::KeptFlag;
use crate::document::{KeyPath, NoKeys};
use crate::kind::{
    ActorAsset, Branch, Load, Outcome, OutputDriver, Phase, Player, PlayerId, Section, Step,
};
use crate::scene::{Actor, ActorId, Scene};
use crate::tracks::animation::check_node;
use crate::tracks::past::kept::KeptCache;

/// Reads an actor's `hide`.
#[derive(Clone, Copy, Debug, Default)]
pub struct PartsSection;

/// The parts that an actor does not show.
#[derive(Deserialize, JsonSchema)]
pub struct HideKeys {
    /// Nodes that are hidden, each with its descendants, unless an activation track shows them.
    hide: Option<Vec<String>>,
}

impl Section for PartsSection {
    type File = NoKeys;
    type Actor = HideKeys;

    fn read_actor(&self, load: &mut Load, actor: &ActorAsset, spec: HideKeys) -> Outcome {
        let (names, at) = (spec.hide.unwrap_or_default(), actor.path().key("hide"));
        let found: Vec<_> = names
            .iter()
            .enumerate()
            .map(|(index, name)| part_name(load, actor, name, &at.index(index)))
            .collect();
        let hidden = found.into_iter().collect::<Outcome<Vec<_>>>()?;
        if let Some(member) = load.cast.members.get_mut(actor.name()).filter(|_| !hidden.is_empty())
        {
            member.actor.edit().hidden = hidden;
        }
        Ok(())
    }
}

/// The name of the node that is written at `at`, as the actor spells it.
pub(super) fn part_name(
    load: &mut Load,
    actor: &ActorAsset,
    name: &str,
    at: &KeyPath,
) -> Outcome<String> {
    check_node(load, actor, name, at)?;
    Ok(actor.rig().find_node(name).map_or(name, |node| actor.rig().nodes()[node].name()).to_owned())
}

#[derive(Debug, Default)]
pub(super) struct PartDriver {
    /// The actors whose parts may differ from their base values.
    switched: Vec<ActorId>,
    kept: HashMap<PlayerId, KeptCache<KeptFlag<true>>>,
}

fn part_of<'a>(scene: &'a mut Scene, output: OutputRef) -> Option<(ActorId, &'a mut Actor, usize)> {
    let id = output.target()?.into();
    let actor = scene.get_mut(id)?;
    let node = actor.rig().find_node_or_role(output.name())?;
    Some((id, actor, node))
}

/// The nodes of an actor that a player's tracks now show or hide, each with which.
pub(crate) fn part_switches(
    player: &Player,
    (id, actor): (ActorId, &Actor),
) -> impl Iterator<Item = (usize, bool)> {
    let mut kept = KeptCache::<KeptFlag<true>>::default();
    let outputs = player.graph().outputs().filter(|output| output.kind() == PART_OUTPUT);
    outputs.filter(move |output| output.target() == Some(id.into())).filter_map(move |output| {
        let is_visible = Branch::of(output, |top| decide(top, None, &mut kept))??;
        Some((actor.rig().find_node_or_role(output.name())?, is_visible))
    })
}

impl OutputDriver for PartDriver {
    fn kind(&self) -> OutputKind {
        PART_OUTPUT
    }

    fn phase(&self) -> Phase {
        Phase::Scene
    }

    fn is_at_rest(&self) -> bool {
        true
    }

    fn drive(&mut self, scene: &mut Scene, step: &Step) {
        for id in self.switched.drain(..) {
            scene.get_mut(id).into_iter().for_each(Actor::reset_visible);
        }
        for (player, output) in step.outputs() {
            let kept = self.kept.entry(player.id()).or_default();
            if let Some(is_visible) = Branch::of(output, |top| decide(top, None, kept)).flatten()
                && let Some((id, actor, node)) = part_of(scene, output)
            {
                actor.set_current_visible(node, is_visible);
                self.switched.push(id);
            }
        }
    }

    fn reload(&mut self, _: &Scene, old: &Player, _: &Player) {
        self.kept.remove(&old.id());
    }

    fn release(&mut self, scene: &mut Scene, player: &Player) {
        let (mut kept, mut by_root) =
            (self.kept.remove(&player.id()).unwrap_or_default(), HashMap::new());
        for output in player.graph().outputs().filter(|output| output.kind() == PART_OUTPUT) {
            if let Some((source, port)) = output.source()
                && let Some(root) = source.behaviour::<TimelineRoot>()
                && let Some((_, actor, node)) = part_of(scene, output)
            {
                let flags = by_root.entry(source.playable());
                let flags =
                    flags.or_insert_with(|| kept.at_release(root.timeline(), root.moment()));
                flags.get(&port).into_iter().for_each(|flag| actor.set_visible(node, flag.0));
            }
        }
    }
}
