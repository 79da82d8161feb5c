//! Reads VRM 1's expressions, and VRM 0's blend shape groups under VRM 1's names.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde_json::Value;
use timeline_pose::Rig;

use super::{Version, index};
use crate::Expressions;
use crate::expressions::{Expression, Override};
use crate::gltf::error::{Result, bail};
use crate::gltf::pointer;
use crate::gltf::tables::{self, Tables, items, number};

const MAX_EXPRESSIONS: usize = 4096;
/// Of all the expressions together.
const MAX_BINDS: usize = 1_000_000;

/// VRM 0's presets whose names have changed.
const RENAMED: [(&str, &str); 14] = [
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("joy", "happy"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
];

/// The key by which an expression holds back each group, and the group's members.
const GROUPS: [(&str, &[&str]); 3] = [
    ("overrideBlink", &["blink", "blinkLeft", "blinkRight"]),
    ("overrideLookAt", &["lookUp", "lookDown", "lookLeft", "lookRight"]),
    ("overrideMouth", &["aa", "ih", "ou", "ee", "oh"]),
];

const BASE_COLOUR: &str = "pbrMetallicRoughness/baseColorFactor";
const EMISSION: &str = "emissiveFactor";
const TEXTURES: [&str; 3] =
    ["pbrMetallicRoughness/baseColorTexture", "emissiveTexture", "normalTexture"];

/// The expressions, and for an animation the one that each node stands for.
pub(super) fn read(
    vrm: &Value,
    version: Version,
    tables: &Tables,
    json: &[u8],
    rig: &Rig,
    place: &str,
) -> Result<(Option<Expressions>, HashMap<usize, usize>)> {
    let mut written = IndexMap::<&str, &Value>::new();
    for set in ["preset", "custom"] {
        for (name, expression) in vrm["expressions"][set].as_object().into_iter().flatten() {
            written.entry(name).or_insert(expression);
        }
    }
    for group in items(&vrm["blendShapeMaster"]["blendShapeGroups"]) {
        let preset = group["presetName"].as_str().filter(|it| !["", "unknown"].contains(it));
        let renamed = |old| RENAMED.iter().find(|it| it.0 == old).map_or(old, |it| it.1);
        written
            .entry(preset.map(renamed).or(group["name"].as_str()).unwrap_or(""))
            .or_insert(group);
    }
    if written.is_empty() {
        return Ok(Default::default());
    } else if written.len() > MAX_EXPRESSIONS {
        bail!(place, "has more than {MAX_EXPRESSIONS} expressions");
    }

    let mut nodes_of_mesh = HashMap::<_, Vec<_>>::new();
    for (index, node) in tables.nodes.iter().enumerate() {
        if let Some(mesh) = node.mesh {
            nodes_of_mesh.entry(mesh).or_default().push(index);
        }
    }
    let document = tables::parse(json)?;
    let mut reader = BindReader { document, rig, nodes_of_mesh, rests: IndexMap::new() };
    let (mut list, mut stand_ins, mut binds) = (Vec::new(), HashMap::new(), 0);
    for (name, written) in written {
        let mut expression = Expression {
            name: name.to_owned(),
            is_binary: written["isBinary"] == true,
            group: GROUPS.iter().position(|(_, members)| members.contains(&name)),
            overrides: GROUPS.map(|(key, _)| match written[key].as_str() {
                Some("block") => Override::Block,
                Some("blend") => Override::Blend,
                _ => Override::None,
            }),
            ..Expression::default()
        };
        match version {
            Version::Zero => reader.vrm0_binds(written, &mut expression),
            Version::One => reader.binds(written, &mut expression),
            Version::Animation => {
                stand_ins.extend(index(&written["node"]).map(|it| (it, list.len())))
            }
        }
        binds += expression.morphs.len();
        if binds > MAX_BINDS {
            bail!(place, "has more than {MAX_BINDS} morph targets in its expressions");
        }
        list.push(expression);
    }
    let (node, rests) = (tables.nodes.len(), reader.rests.into_iter().collect());
    Ok((Some(Expressions { node, list, rests }), stand_ins))
}

fn numbers<const N: usize>(list: &Value) -> Option<[f32; N]> {
    items(list).take(N).map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// A bind to something that is gone is passed over, as VRM's own loaders do: optimisers leave them.
struct BindReader<'a> {
    document: Value,
    rig: &'a Rig,
    nodes_of_mesh: HashMap<usize, Vec<usize>>,
    rests: IndexMap<String, Vec<f32>>,
}

impl BindReader<'_> {
    fn binds(&mut self, written: &Value, to: &mut Expression) {
        for bind in items(&written["morphTargetBinds"]) {
            to.morphs.extend(index(&bind["node"]).and_then(|node| self.morph(node, bind, 1.0)));
        }
        for bind in items(&written["materialColorBinds"]) {
            let (material, value) = (index(&bind["material"]), numbers::<4>(&bind["targetValue"]));
            match (material.zip(value), bind["type"].as_str()) {
                (Some((at, rgba)), Some("color")) => self.value(at, BASE_COLOUR, &rgba, to),
                (Some((at, rgba)), Some("emissionColor")) => {
                    self.value(at, EMISSION, &rgba[..3], to)
                }
                _ => {}
            }
        }
        for bind in items(&written["textureTransformBinds"]) {
            let scale = numbers(&bind["scale"]).unwrap_or([1.0; 2]);
            let offset = numbers(&bind["offset"]).unwrap_or([0.0; 2]);
            if let Some(material) = index(&bind["material"]) {
                self.texture_transform(material, scale, offset, to);
            }
        }
    }

    /// VRM 0 binds meshes, in percent, and materials by their names and Unity's properties.
    fn vrm0_binds(&mut self, written: &Value, to: &mut Expression) {
        for bind in items(&written["binds"]) {
            let nodes = index(&bind["mesh"]).and_then(|mesh| self.nodes_of_mesh.get(&mesh));
            let room = (MAX_BINDS + 1).saturating_sub(to.morphs.len());
            let nodes = nodes.into_iter().flatten().take(room);
            to.morphs.extend(nodes.filter_map(|&node| self.morph(node, bind, 100.0)));
        }
        for bind in items(&written["materialValues"]) {
            let material = items(&self.document["materials"])
                .position(|it| it["name"] == bind["materialName"]);
            let Some((at, value)) = material.zip(numbers(&bind["targetValue"])) else { continue };
            let [a, b, c, d] = value;
            match bind["propertyName"].as_str() {
                Some("_Color") => self.value(at, BASE_COLOUR, &value, to),
                Some("_EmissionColor") => self.value(at, EMISSION, &[a, b, c], to),
                // Unity's coordinates run up the image.
                Some("_MainTex_ST") => self.texture_transform(at, [a, b], [c, 1.0 - d - b], to),
                _ => {}
            }
        }
    }

    fn morph(&self, node: usize, bind: &Value, whole: f32) -> Option<(usize, usize, f32)> {
        let count = self.rig.nodes().get(node)?.morph().len();
        let target = index(&bind["index"]).filter(|target| *target < count)?;
        Some((node, target, number(&bind["weight"])? / whole))
    }

    fn texture_transform(
        &mut self,
        material: usize,
        scale: [f32; 2],
        offset: [f32; 2],
        to: &mut Expression,
    ) {
        for texture in TEXTURES {
            if self.document.pointer(&format!("/materials/{material}/{texture}")).is_some() {
                let transform = format!("{texture}/extensions/KHR_texture_transform");
                self.value(material, &format!("{transform}/scale"), &scale, to);
                self.value(material, &format!("{transform}/offset"), &offset, to);
            }
        }
    }

    fn value(&mut self, material: usize, path: &str, target: &[f32], to: &mut Expression) {
        let name = format!("materials/{material}/{path}");
        let rest = pointer::rest_value(&self.document, &format!("/{name}"), target);
        let (index, _) = self.rests.insert_full(name, rest.numbers().to_vec());
        to.values.push((index, target.to_vec()));
    }
}
