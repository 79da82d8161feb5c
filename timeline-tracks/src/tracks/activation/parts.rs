//! Reads the names of an actor's parts: in its `hide`, and in the tracks that have a `node`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::document::{KeyPath, NoKeys};
use crate::kind::{ActorAsset, Load, Outcome, Section, try_all};
use crate::tracks::animation::check_node;

/// Reads an actor's `hide`.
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
        let find = |(index, name): (usize, &String)| part_name(load, actor, name, &at.index(index));
        let hidden = try_all(names.iter().enumerate().map(find))?;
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
