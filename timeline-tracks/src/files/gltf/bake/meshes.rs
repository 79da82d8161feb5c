//! Copies a model's meshes, skins, materials and lights, and nothing that they do not refer to.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::output::{Glb, LIGHTS};
use crate::kind::AssetFile;
use timeline_model::Model;
use timeline_model::gltf::{GltfError, buffers, buffers::Located, container};

type Result<T> = std::result::Result<T, String>;

/// The kinds of image that glTF knows, by their first bytes.
const IMAGES: [(&[u8], &str); 4] = [
    (b"\x89PNG", "image/png"),
    (b"\xff\xd8\xff", "image/jpeg"),
    (b"RIFF", "image/webp"),
    (b"\xabKTX", "image/ktx2"),
];

/// A model's file. Whatever is copied from it is copied once, however many actors share it.
pub(super) struct SourceFile {
    file: AssetFile,
    json: Value,
    buffers: HashMap<usize, Vec<u8>>,
    copied: HashMap<(&'static str, usize), Result<usize>>,
}

fn index(value: &Value) -> Result<usize> {
    value
        .as_u64()
        .and_then(|index| index.try_into().ok())
        .ok_or_else(|| format!("{value} is no index"))
}

/// A GLB of a model that is in another format, and what could not be put in it.
#[cfg(feature = "meshes")]
fn convert(model: &Model) -> Result<(Vec<u8>, Vec<String>)> {
    let appearance = model.appearance().map_err(|problem| problem.to_string())?;
    let bytes = crate::files::gltf::write::glb(model.rig(), model.skins(), &appearance);
    Ok((bytes.ok_or("they are past the 4 GiB that a GLB can hold")?, appearance.warnings))
}

#[cfg(not(feature = "meshes"))]
fn convert(_: &Model) -> Result<(Vec<u8>, Vec<String>)> {
    Err("it is not glTF, and converting it needs the `meshes` feature".into())
}

impl SourceFile {
    pub(super) fn open(model: &Model, file: &AssetFile, output: &mut Glb) -> Result<Self> {
        let mut bytes = file.read().map_err(|problem| problem.to_string())?;
        if let Err(GltfError::NotGltf { .. }) = container::split(&bytes) {
            let warnings;
            (bytes, warnings) = convert(model)?;
            warnings
                .iter()
                .for_each(|it| output.note(format!("`{}`: {it}", file.path().display())));
        }
        let container = container::split(&bytes).map_err(|error| error.to_string())?;
        let json = serde_json::from_slice(container.json).map_err(|error| error.to_string())?;
        let buffers = container.binary.map(|binary| (0, binary.to_vec())).into_iter().collect();
        Ok(Self { file: file.clone(), json, buffers, copied: HashMap::new() })
    }

    /// Whether a node with no parent is in the scene that the model shows.
    pub(super) fn shows(&self, top: usize) -> bool {
        let scene = &self.json["scenes"][index(&self.json["scene"]).unwrap_or(0)];
        scene["nodes"].as_array().is_none_or(|roots| roots.contains(&top.into()))
    }

    /// Gives a written node its mesh and its skin. The actor's nodes begin at `first`, and `skins` are those that it has.
    pub(super) fn copy_mesh(
        &mut self,
        node: usize,
        written: &mut Value,
        first: usize,
        skins: &mut HashMap<usize, usize>,
        output: &mut Glb,
    ) {
        let Ok(mesh) = index(&self.json["nodes"][node]["mesh"]) else { return };
        let skin = index(&self.json["nodes"][node]["skin"]).ok();
        let copied = self.copy("meshes", mesh, output).and_then(|mesh| {
            if let Some(skin) = skin {
                let copy =
                    skins.get(&skin).copied().map_or_else(|| self.skin(skin, first, output), Ok)?;
                written["skin"] = (*skins.entry(skin).or_insert(copy)).into();
            }
            written["mesh"] = mesh.into();
            Ok(())
        });
        if let Err(cause) = copied {
            self.note_left_out("mesh", &cause, output);
        }
        let names = |key: &'static str| {
            let listed = self.json[key].as_array().into_iter().flatten();
            listed.filter_map(Value::as_str).map(str::to_owned)
        };
        output.extensions_required.extend(names("extensionsRequired"));
        // Quantization changes what accessors may hold, and is named on no object.
        let quantization = names("extensionsUsed").filter(|name| name == "KHR_mesh_quantization");
        output.extensions_used.extend(quantization);
        output.copyrights.extend(self.json["asset"]["copyright"].as_str().map(str::to_owned));
    }

    /// Gives a written node its visibility, its copies and its light, and returns whether it has a light.
    pub(super) fn copy_extensions(
        &mut self,
        node: usize,
        written: &mut Value,
        output: &mut Glb,
    ) -> bool {
        for name in ["KHR_node_visibility", "EXT_mesh_gpu_instancing", "KHR_lights_punctual"] {
            let mut extension = self.json["nodes"][node]["extensions"][name].clone();
            if !extension.is_object()
                || (name == "EXT_mesh_gpu_instancing" && written.get("mesh").is_none())
            {
                continue;
            }
            let lists = extension.get_mut("attributes").and_then(Value::as_object_mut).into_iter();
            let relinked = lists
                .flatten()
                .try_for_each(|(_, list)| self.relink(Some(list), "accessors", output));
            match relinked.and_then(|()| self.relink(extension.get_mut("light"), LIGHTS, output)) {
                Ok(()) => {
                    written["extensions"][name] = extension;
                    output.extensions_used.insert(name.to_owned());
                }
                Err(cause) => self.note_left_out(name, &cause, output),
            }
        }
        written.pointer("/extensions/KHR_lights_punctual").is_some()
    }

    /// Makes the next actor get its own materials and lights, and so its own meshes. Vertices and images are still shared.
    pub(super) fn stop_sharing(&mut self) {
        self.copied.retain(|(table, _), _| !["meshes", "materials", LIGHTS].contains(table));
    }

    /// The index in the output of an entry that has been copied.
    pub(super) fn copy_of(&self, table: &'static str, index: usize) -> Option<usize> {
        self.copied.get(&(table, index))?.clone().ok()
    }

    fn note_left_out(&self, what: &str, cause: &str, output: &mut Glb) {
        output.note(format!("a {what} of `{}` is left out: {cause}", self.file.path().display()));
    }

    fn entry(&self, table: &str, index: usize) -> Result<Value> {
        (self.json.pointer(&format!("/{table}/{index}")).cloned())
            .filter(Value::is_object)
            .ok_or_else(|| format!("{table}[{index}] is missing"))
    }

    fn skin(&mut self, skin: usize, first: usize, output: &mut Glb) -> Result<usize> {
        let mut skin = self.entry("skins", skin)?;
        self.relink(skin.get_mut("inverseBindMatrices"), "accessors", output)?;
        for (key, value) in skin.as_object_mut().into_iter().flatten() {
            match (key.as_str(), value) {
                ("joints", Value::Array(joints)) => joints.iter_mut().try_for_each(|joint| {
                    index(joint).map(|node| *joint = first.saturating_add(node).into())
                })?,
                ("skeleton", node) => *node = first.saturating_add(index(node)?).into(),
                _ => {}
            }
        }
        Ok(output.add("skins", skin))
    }

    /// Copies what an index refers to, and makes the index that of the copy.
    fn relink(
        &mut self,
        link: Option<&mut Value>,
        table: &'static str,
        output: &mut Glb,
    ) -> Result<()> {
        if let Some(link) = link {
            *link = self.copy(table, index(link)?, output)?.into();
        }
        Ok(())
    }

    fn copy(&mut self, table: &'static str, index: usize, output: &mut Glb) -> Result<usize> {
        if let Some(copied) = self.copied.get(&(table, index)) {
            return copied.clone();
        }
        let copied =
            self.entry(table, index).and_then(|entry| self.copy_entry(table, entry, output));
        self.copied.insert((table, index), copied.clone());
        copied
    }

    fn copy_entry(
        &mut self,
        table: &'static str,
        mut entry: Value,
        output: &mut Glb,
    ) -> Result<usize> {
        match table {
            "bufferViews" => return self.view(entry, output),
            "meshes" => {
                let primitives = entry
                    .get_mut("primitives")
                    .and_then(Value::as_array_mut)
                    .ok_or("it has no primitives")?;
                primitives
                    .iter_mut()
                    .try_for_each(|primitive| self.primitive(primitive, output))?;
            }
            "accessors" => {
                for view in
                    ["/bufferView", "/sparse/indices/bufferView", "/sparse/values/bufferView"]
                {
                    self.relink(entry.pointer_mut(view), "bufferViews", output)?;
                }
            }
            "materials" => self.textures_in(&mut entry, output),
            "textures" => {
                self.relink(entry.get_mut("sampler"), "samplers", output)?;
                self.relink(entry.get_mut("source"), "images", output)?;
                for extension in
                    entry.get_mut("extensions").and_then(Value::as_object_mut).into_iter().flatten()
                {
                    self.relink(extension.1.get_mut("source"), "images", output)?;
                }
            }
            "images" => match entry.as_object_mut().and_then(|image| image.remove("uri")) {
                Some(uri) => {
                    let bytes = self.read(&uri)?;
                    let (_, kind) = IMAGES
                        .into_iter()
                        .find(|(start, _)| bytes.starts_with(start))
                        .ok_or("it is no image")?;
                    (entry["mimeType"], entry["bufferView"]) =
                        (kind.into(), output.add_view(&bytes, json!({})).into());
                }
                None => self.relink(entry.get_mut("bufferView"), "bufferViews", output)?,
            },
            _ => {}
        }
        name_extensions(&entry, output);
        Ok(output.add(table, entry))
    }

    fn primitive(&mut self, primitive: &mut Value, output: &mut Glb) -> Result<()> {
        self.relink(primitive.get_mut("indices"), "accessors", output)?;
        self.relink(primitive.get_mut("material"), "materials", output)?;
        self.relink(
            primitive.pointer_mut("/extensions/KHR_draco_mesh_compression/bufferView"),
            "bufferViews",
            output,
        )?;
        for (key, value) in primitive.as_object_mut().into_iter().flatten() {
            let sets = match (key.as_str(), value) {
                ("attributes", attributes) => std::slice::from_mut(attributes),
                ("targets", Value::Array(targets)) => targets,
                ("extensions", Value::Object(extensions)) => {
                    // The others refer to tables that are not copied.
                    extensions.retain(|name, _| name == "KHR_draco_mesh_compression");
                    continue;
                }
                _ => continue,
            };
            for (_, accessor) in sets.iter_mut().filter_map(Value::as_object_mut).flatten() {
                self.relink(Some(accessor), "accessors", output)?;
            }
        }
        Ok(())
    }

    /// Relinks every texture of a material, in its extensions too. One that cannot be copied is taken off.
    fn textures_in(&mut self, value: &mut Value, output: &mut Glb) {
        let Some(map) = value.as_object_mut() else { return };
        map.retain(|key, value| {
            if !key.ends_with("Texture") {
                self.textures_in(value, output);
                return true;
            }
            let relinked = self.relink(value.get_mut("index"), "textures", output);
            relinked.inspect_err(|cause| self.note_left_out("texture", cause, output)).is_ok()
        });
    }

    fn view(&mut self, view: Value, output: &mut Glb) -> Result<usize> {
        let packings = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
        let packing = packings.into_iter().find(|name| view["extensions"][name].is_object());
        let stored = packing.map_or(&view, |name| &view["extensions"][name]);
        let buffer = index(&stored["buffer"])?;
        let start = index(&stored["byteOffset"]).unwrap_or(0);
        let length = index(&stored["byteLength"])?;
        if !self.buffers.contains_key(&buffer) {
            self.buffers.insert(buffer, self.read(&self.json["buffers"][buffer]["uri"])?);
        }
        let bytes = self.buffers[&buffer]
            .get(start..start.saturating_add(length))
            .ok_or("a buffer view runs past its buffer")?;
        Ok(match packing {
            Some(extension) => output.add_packed_view(bytes, view, extension),
            None => output.add_view(bytes, view),
        })
    }

    fn read(&self, uri: &Value) -> Result<Vec<u8>> {
        let uri = uri.as_str().ok_or("a buffer has no `uri`")?;
        match buffers::locate(uri, "a `uri`").map_err(|error| error.to_string())? {
            Located::Embedded(bytes) => Ok(bytes),
            Located::File(path) => (self.file.sibling(&path).and_then(|file| file.read()))
                .map_err(|problem| problem.message().to_owned()),
        }
    }
}

/// Lists as used every extension that is named anywhere in `value`.
fn name_extensions(value: &Value, output: &mut Glb) {
    let names = value.get("extensions").and_then(Value::as_object).into_iter().flatten();
    output.extensions_used.extend(names.map(|(name, _)| name.clone()));
    match value {
        Value::Array(items) => items.iter().for_each(|item| name_extensions(item, output)),
        Value::Object(map) => map
            .iter()
            .filter(|(key, _)| *key != "extras")
            .for_each(|(_, value)| name_extensions(value, output)),
        _ => {}
    }
}
