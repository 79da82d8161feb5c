//! Reads an actor's `node_map`, `retarget` and `roles`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::document::{NoKeys, Problem};
use crate::kind::{ActorAsset, Load, Outcome, Section};
use crate::scene::humanoid::{Humanoid, Role};

/// Owns the `node_map`, `retarget` and `roles` keys of actors, and writes them into their rigs. It
/// must be registered before any section that binds animations.
#[derive(Clone, Copy, Debug, Default)]
pub struct RetargetSection;

#[derive(Deserialize, JsonSchema)]
pub struct AdaptationSpec {
    /// From a node's name in animations to its name in this actor.
    #[serde(default)]
    node_map: IndexMap<String, String>,
    /// Whether other models' animations are adapted to this one's rest pose and proportions. Default: false, but true for a VRM.
    retarget: Option<bool>,
    /// From a humanoid role, such as `left_hand`, to the node that has it, where the guess is wrong.
    #[serde(default)]
    roles: IndexMap<String, Option<String>>,
}

impl Section for RetargetSection {
    type File = NoKeys;
    type Actor = AdaptationSpec;

    fn read_actor(&self, load: &mut Load, actor: &ActorAsset, spec: AdaptationSpec) -> Outcome {
        if spec.node_map.is_empty() && spec.roles.is_empty() && spec.retarget.is_none() {
            return Ok(());
        }
        let at = |key| actor.path().key(key);
        let mut has_node =
            |name: &str, at| actor.node(name).map_err(|it| load.error(&at, it)).is_ok();
        let mapped: Vec<_> = spec
            .node_map
            .iter()
            .filter(|(from, to)| has_node(to, at("node_map").key(from)))
            .collect();
        let mut roles: Vec<_> =
            spec.roles.iter().map(|(role, node)| (role, node.as_deref().unwrap_or(""))).collect();
        roles.retain(|(role, node)| node.is_empty() || has_node(node, at("roles").key(role)));
        roles.retain(|(role, _)| {
            let unknown =
                || Problem::unknown("role", role, Role::all().map(|role| role.to_string()));
            role.parse::<Role>()
                .map_err(|_| load.error_in_key(&at("roles").key(role), unknown()))
                .is_ok()
        });
        let adapted = load.edit_rig(actor, actor.path(), |rig| {
            if let Some(retarget) = spec.retarget {
                rig.retarget(retarget);
            }
            for (from, to) in mapped {
                rig.map_node(from, to);
            }
            for (role, node) in roles {
                rig.role(role, node);
            }
        })?;
        load.check(&at("roles"), Humanoid::of(adapted.rig())).map(drop)
    }
}
