//! The curves of Unity's animation clips, as channels on an actor.

use glam::Vec3;

use super::actors::Actor;
use super::asset::Data;
use super::cameras;
use super::curve::{self, Key};
use super::scene::Scene;
use crate::document::Value;
use crate::files::import::draft::{Fields, single, tidy};
use crate::files::import::grid::Grid;

/// A clip's lists of curves on transforms, with the numbers in each value.
pub(super) const LISTS: [(&str, usize); 4] =
    [("m_PositionCurves", 3), ("m_RotationCurves", 4), ("m_EulerCurves", 3), ("m_ScaleCurves", 3)];

/// Each with its list and its path. Unity sets the root's position and rotation together, so with
/// `completes_root` a clip that keys one of them gets the other, at zero.
pub(super) fn transform_curves(
    clip: &Value,
    completes_root: bool,
) -> Vec<(&'static str, &str, Vec<Key>)> {
    let mut curves = Vec::new();
    for (list, width) in LISTS {
        for entry in clip.list(list) {
            let mut keys = curve::read(entry.field("curve"), width);
            keys.retain(|key| width != 4 || key.value.iter().any(|part| part.abs() > 1e-6));
            curves.extend((!keys.is_empty()).then(|| (list, entry.text("path"), keys)));
        }
    }
    if completes_root
        && curves.iter().any(|(list, path, _)| path.is_empty() && *list != "m_ScaleCurves")
    {
        curves.push(("m_PositionCurves", "", vec![Key::flat(0.0, &[0.0; 3])]));
        curves.push(("m_RotationCurves", "", vec![Key::flat(0.0, &[0.0, 0.0, 0.0, 1.0])]));
    }
    curves
}

pub(super) fn transform_channel(
    actor: &mut Actor,
    path: &str,
    property: &str,
    mut keys: Vec<Key>,
    grid: Grid,
) -> Fields {
    let node = actor.node(path);
    // The actor's own keys are in its `origin`, which has no scale, and those of nodes are in its units.
    let (outer, unit) = (actor.parent_place.scale, actor.unit);
    let factors = match (property, node) {
        ("position", Some(_)) => Vec3::new(-1.0, 1.0, 1.0) / unit,
        ("position", None) => Vec3::new(-1.0, 1.0, 1.0) * outer,
        ("scale", Some(_)) => Vec3::ONE,
        ("scale", None) => outer * unit,
        _ => Vec3::new(1.0, -1.0, -1.0),
    };
    keys.iter_mut().for_each(|key| key.scale(&factors.as_dvec3().extend(1.0).to_array()));
    actor.is_keyed |= node.is_none() && property != "scale";
    channel(node.map(|node| &*actor.nodes[node].name), property, &keys, grid)
}

fn channel(node: Option<&str>, property: &str, keys: &[Key], grid: Grid) -> Fields {
    let channel = Fields::default().with_some("node", node).with("property", property);
    channel.with_list("keys", curve::write(keys, Some(grid)))
}

/// The channel for a curve on a component, and whether pictures show what it does.
pub(super) fn number_channel(
    actor: &mut Actor,
    path: &str,
    attribute: &str,
    keys: Vec<Key>,
    grid: Grid,
) -> (Fields, bool) {
    let node = actor.nodes.get_index_of(path);
    let lens = cameras::lens_property(attribute)
        .filter(|_| path.is_empty() && (actor.camera.is_some() || actor.object.is_none()));
    let mut declare = |property: &str, rest: Value| {
        if !actor.properties.has(property) {
            actor.properties.set(property, rest);
        }
    };
    match (lens, node.filter(|_| attribute == "m_IsActive" && actor.object.is_some())) {
        (Some(property), _) => {
            actor.camera.get_or_insert_default();
            (channel(None, property, &keys, grid), true)
        }
        (_, Some(node)) => {
            let property = timeline_model::visibility_property(node);
            let key = |key: &Key| {
                Fields::default()
                    .with("time", grid.spell_single(key.time))
                    .with("value", key.value[0] != 0.0)
            };
            declare(&property, (keys[0].value[0] != 0.0).into());
            actor.hides_nodes = true;
            let channel = Fields::default().with("property", &*property);
            (channel.with_list("keys", keys.iter().map(key).collect()), true)
        }
        _ => {
            let property = tidy(format!("{path}.{attribute}").trim_start_matches('.'), "value");
            let is_taken = ["position", "rotation", "scale", "morph"]
                .contains(&&*property.to_lowercase())
                || property.starts_with("morph.");
            let property = if is_taken { format!("_{property}") } else { property };
            declare(&property, single(keys[0].value[0]));
            (channel(None, &property, &keys, grid), false)
        }
    }
}

/// The node and the morph target that a curve on a blend shape drives, if the actor's model has it.
pub(super) fn morph_target<'a>(
    actor: &'a Actor,
    scene: &Scene,
    path: &str,
    attribute: &'a str,
) -> Option<(Option<&'a str>, &'a str)> {
    let (name, node) = (attribute.strip_prefix("blendShape.")?, actor.nodes.get(path));
    let object = node.map_or(actor.object.filter(|_| path.is_empty()), |node| node.object)?;
    let (file, Some(index)) = scene.objects[object].model.as_ref()? else { return None };
    let names = file.model.rig().nodes()[*index].morph_names();
    // Unity keeps the deformer's name before the target's.
    let own = name.split_once('.').map(|it| it.1);
    let name =
        [Some(name), own].into_iter().flatten().find(|name| names.iter().any(|it| it == name))?;
    scene
        .renderer(object)
        .filter(|_| cfg!(feature = "meshes"))
        .map(|_| (node.map(|it| &*it.name), name))
}

/// Unity's weights are in percent.
pub(super) fn morph_channel(
    (node, name): (Option<&str>, &str),
    mut keys: Vec<Key>,
    grid: Grid,
) -> Fields {
    keys.iter_mut().for_each(|key| key.scale(&[0.01]));
    channel(node, &format!("morph.{name}"), &keys, grid)
}
