//! What VRM 0, VRM 1 and VRM Animation add to glTF: a table of humanoid bones, and expressions.

mod expressions;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Quat, Vec3};
use serde_json::Value;
use timeline_pose::humanoid::Role;
use timeline_pose::{ChannelProperty, Rig, Transform};

use super::error::{GltfError, Result, entry};
use super::tables::{Tables, items};
use crate::Expressions;

/// The name of the node that is added to hold the expressions' weights.
const EXPRESSIONS_NODE: &str = "expressions";

#[derive(Clone, Copy, PartialEq)]
enum Version {
    Zero,
    One,
    Animation,
}

pub struct Vrm {
    version: Version,
    /// Each role with its node.
    bones: Vec<(Role, usize)>,
    pub expressions: Option<Expressions>,
    /// In an animation, the expression whose weight each node's X position stands for.
    stand_ins: HashMap<usize, usize>,
}

impl Vrm {
    /// `None` for plain glTF. `json` is the text of `tables`, and `plain` has their nodes.
    pub fn read(tables: &Tables, json: &[u8], plain: &Rig) -> Result<Option<Self>> {
        let versions = [
            ("VRMC_vrm", Version::One),
            ("VRM", Version::Zero),
            ("VRMC_vrm_animation", Version::Animation),
        ];
        let found = versions.into_iter().find(|(name, _)| tables.extensions[name].is_object());
        let Some((name, version)) = found else { return Ok(None) };
        let (vrm, place) = (&tables.extensions[name], format!("extensions.{name}"));
        let bones = bones(&vrm["humanoid"]["humanBones"], version, tables, &place)?;
        let (expressions, stand_ins) =
            expressions::read(vrm, version, tables, json, plain, &place)?;
        Ok(Some(Self { version, bones, expressions, stand_ins }))
    }

    /// Whether the model faces −Z in its file, and so has its topmost nodes turned about.
    fn is_turned(&self, parent: Option<usize>) -> bool {
        self.version == Version::Zero && parent.is_none()
    }

    /// `plain` with roles, facing +Z, and with the node for the expressions after the file's own.
    pub fn rig(&self, plain: &Rig) -> Result<Arc<Rig>> {
        let mut rig = Rig::builder();
        let names = self.expressions.iter().flat_map(|it| &it.list).map(|it| &*it.name);
        let roles: HashMap<usize, Role> = self.bones.iter().map(|it| (it.1, it.0)).collect();
        for role in Role::all().filter(|role| *role != Role::Root) {
            rig.role(role.to_string(), "");
        }
        for (index, node) in plain.nodes().iter().enumerate() {
            // Roles find their nodes by name, as another file's animation finds the expressions' node,
            // so those names must be unique.
            let name = match roles.get(&index) {
                Some(role) if plain.find_node(node.name()) != Some(index) => {
                    format!("{} {role}", node.name()).trim_start().to_owned()
                }
                _ if node.name() == EXPRESSIONS_NODE => format!("{EXPRESSIONS_NODE} (node)"),
                _ => node.name().to_owned(),
            };
            roles.get(&index).into_iter().for_each(|role| _ = rig.role(role.to_string(), &name));
            let Transform { position, rotation, scale, .. } = node.rest();
            let (mut position, mut rotation) = (position.to_array(), rotation.to_array());
            if self.is_turned(node.parent()) {
                turn_about(&mut position);
                turn_about(&mut rotation);
            }
            let rest = Transform::new(Vec3::from(position), Quat::from_array(rotation), scale);
            rig.node(name, node.parent(), rest);
            // A name must drive the expression alone, which then drives the target.
            let own =
                |target: &String| match names.clone().any(|it| it.eq_ignore_ascii_case(target)) {
                    true => format!("{target} (target)"),
                    false => target.clone(),
                };
            rig.morph(index, node.morph()).morph_names(index, node.morph_names().iter().map(own));
            // An animation has no skin, and the specification has it rest in a T-pose.
            if self.version == Version::Animation {
                rig.bind(index, rest);
            }
        }
        if let Some(expressions) = &self.expressions {
            let head = self.bones.iter().find(|bone| bone.0 == Role::Head).map(|bone| bone.1);
            let added = rig.node(EXPRESSIONS_NODE, head, Transform::IDENTITY);
            rig.morph(added, vec![0.0; expressions.list.len()]).morph_names(added, names);
        }
        rig.retarget(self.version != Version::Animation);
        rig.build().map_err(|cause| GltfError::invalid("nodes", cause))
    }

    /// Rewrites a channel for the rig. `values` are its keys, of `width` numbers each.
    pub fn adapt(
        &self,
        rig: &Rig,
        (node, property): (&mut usize, &mut ChannelProperty),
        (values, width): (&mut Vec<f32>, &mut usize),
    ) {
        let is_position = *property == ChannelProperty::Position && *width == 3;
        if let (Some(&index), Some(all), true) =
            (self.stand_ins.get(node), &self.expressions, is_position)
        {
            (*node, *property) = (all.node(), ChannelProperty::MorphWeight(index));
            (*values, *width) = (values.iter().step_by(3).copied().collect(), 1);
        } else if (is_position || *property == ChannelProperty::Rotation)
            && rig.nodes().get(*node).is_some_and(|node| self.is_turned(node.parent()))
        {
            values.chunks_mut(*width).for_each(turn_about);
        }
    }
}

/// Gives a position or a quaternion half a turn about Y.
fn turn_about(numbers: &mut [f32]) {
    match numbers {
        [x, _, z] => (*x, *z) = (0.0 - *x, 0.0 - *z),
        [x, y, z, w] => (*x, *y, *z, *w) = (*z, *w, 0.0 - *x, 0.0 - *y),
        _ => {}
    }
}

/// VRM 0 has a list of bones, and the others a map. A bone with no role here, such as an eye, is passed over.
fn bones(
    table: &Value,
    version: Version,
    tables: &Tables,
    place: &str,
) -> Result<Vec<(Role, usize)>> {
    let listed = items(table).map(|bone| (bone["bone"].as_str().unwrap_or_default(), bone));
    let mapped = table.as_object().into_iter().flatten().map(|(name, bone)| (&**name, bone));
    let mut bones: Vec<(Role, usize)> = Vec::new();
    for (name, bone) in listed.chain(mapped) {
        let Some((role, node)) = role(name, version).zip(index(&bone["node"])) else { continue };
        entry(&tables.nodes, "nodes", node, format_args!("{place}.humanoid.humanBones.{name}"))?;
        if !bones.iter().any(|known| known.0 == role || known.1 == node) {
            bones.push((role, node));
        }
    }
    Ok(bones)
}

fn role(bone: &str, version: Version) -> Option<Role> {
    // Some VRM Animation files have the thumb's older names, so `Intermediate` is always the second joint.
    let joints = match bone.contains("Thumb") && version != Version::Zero {
        true => [("Metacarpal", 1), ("Proximal", 2), ("Intermediate", 2), ("Distal", 3)],
        false => [("Metacarpal", 0), ("Proximal", 1), ("Intermediate", 2), ("Distal", 3)],
    };
    let numbered = joints
        .into_iter()
        .find_map(|(joint, number)| Some(format!("{}{number}", bone.strip_suffix(joint)?)));
    numbered.as_deref().unwrap_or(bone).parse().ok()
}

/// VRM 0 writes −1 for none.
fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}
