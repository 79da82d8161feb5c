//! The GLB being written: its tables and its one buffer.

use std::collections::{BTreeSet, HashMap};

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use crate::scene::Rig;

/// The table of lights, by its path from the top of the file.
pub const LIGHTS: &str = "extensions/KHR_lights_punctual/lights";
/// The path from a node to whether it is shown.
pub const VISIBLE: &str = "extensions/KHR_node_visibility/visible";

pub const UNSIGNED_BYTE: u32 = 5121;
pub const UNSIGNED_SHORT: u32 = 5123;
pub const FLOAT: u32 = 5126;

/// The children of each of a rig's nodes, and last its topmost nodes, all numbered from `first`.
pub fn children(rig: &Rig, first: usize) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); rig.nodes().len() + 1];
    for (index, node) in rig.nodes().iter().enumerate() {
        children[node.parent().unwrap_or(rig.nodes().len())].push(first + index);
    }
    children
}

/// A node with a name and children, either of which may be empty.
pub fn named(name: &str, children: &[usize]) -> Value {
    let mut node = json!({});
    if !name.is_empty() {
        node["name"] = name.into();
    }
    if !children.is_empty() {
        node["children"] = children.into();
    }
    node
}

#[derive(Default)]
pub struct Glb {
    tables: IndexMap<&'static str, Vec<Value>>,
    binary: Vec<u8>,
    /// The length of the second buffer, which has no bytes: it is where packed views would unpack to.
    unpacked_length: u64,
    samplers: Vec<Value>,
    channels: Vec<Value>,
    /// The accessor of each list of key times, by its bits.
    axes: HashMap<Vec<u32>, usize>,
    pub extensions_used: BTreeSet<String>,
    pub extensions_required: BTreeSet<String>,
    pub copyrights: IndexSet<String>,
    pub notes: IndexSet<String>,
}

impl Glb {
    pub fn note(&mut self, note: String) {
        self.notes.insert(note);
    }

    pub fn count(&self, table: &str) -> usize {
        self.tables.get(table).map_or(0, Vec::len)
    }

    /// Adds an entry to a table, and returns its index.
    pub fn add(&mut self, table: &'static str, entry: Value) -> usize {
        self.tables.entry(table).or_default().push(entry);
        self.count(table) - 1
    }

    /// Sets the field at a path from an entry, and names the extensions on the way. It does nothing,
    /// and returns false, if the path leads through a texture that the entry lacks, or through no object.
    pub fn set_field(&mut self, table: &str, index: usize, path: &str, value: Value) -> bool {
        let (mut field, mut parent) = (&mut self.tables[table][index], "");
        for key in path.split('/') {
            if !(field.is_object() || field.is_null())
                || (key.ends_with("Texture") && field.get(key).is_none())
            {
                return false;
            } else if std::mem::replace(&mut parent, key) == "extensions" {
                self.extensions_used.insert(key.to_owned());
            }
            field = &mut field[key];
        }
        *field = value;
        true
    }

    /// Appends `bytes` to the buffer, and makes `range` refer to them.
    fn append(&mut self, bytes: &[u8], range: &mut Value) {
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        (range["buffer"], range["byteOffset"], range["byteLength"]) =
            (0.into(), self.binary.len().into(), bytes.len().into());
        self.binary.extend(bytes);
    }

    /// Adds a buffer view of `bytes`, with the other keys of `view`.
    pub fn add_view(&mut self, bytes: &[u8], mut view: Value) -> usize {
        self.append(bytes, &mut view);
        self.add("bufferViews", view)
    }

    /// The same for `bytes` that stay packed, as the view's meshopt `extension` says.
    pub fn add_packed_view(&mut self, bytes: &[u8], mut view: Value, extension: &str) -> usize {
        self.append(bytes, &mut view["extensions"][extension]);
        (view["buffer"], view["byteOffset"]) = (1.into(), self.unpacked_length.into());
        let length = view["byteLength"].as_u64().unwrap_or(0).min(u32::MAX.into());
        self.unpacked_length += length.next_multiple_of(4);
        self.extensions_used.insert(extension.to_owned());
        self.extensions_required.insert(extension.to_owned());
        self.add("bufferViews", view)
    }

    /// Adds an accessor of elements of `width` numbers, in a view of its own with this `target`.
    /// `bytes` are in the processor's order, which on every supported one is glTF's.
    pub fn add_accessor(
        &mut self,
        bytes: &[u8],
        component: u32,
        width: usize,
        target: Option<u32>,
    ) -> usize {
        let shape = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        let size = match component {
            UNSIGNED_BYTE => 1,
            UNSIGNED_SHORT => 2,
            _ => 4,
        };
        let view = self.add_view(bytes, target.map_or(json!({}), |it| json!({ "target": it })));
        let count = bytes.len() / size / width;
        let accessor = json!({ "bufferView": view, "type": shape, "componentType": component, "count": count });
        self.add("accessors", accessor)
    }

    /// The same for floats that are not a mesh's.
    pub fn add_floats(&mut self, floats: &[f32], width: usize) -> usize {
        self.add_accessor(bytemuck::cast_slice(floats), FLOAT, width, None)
    }

    pub fn has_channels(&self) -> bool {
        !self.channels.is_empty()
    }

    /// Adds a channel whose values are in the accessor `values`.
    pub fn add_channel(
        &mut self,
        target: Value,
        interpolation: &str,
        times: &[f32],
        values: usize,
    ) {
        let bits: Vec<u32> = times.iter().map(|time| time.to_bits()).collect();
        let input = self.axes.get(&bits).copied().unwrap_or_else(|| {
            let input = self.add_floats(times, 1);
            self.set_field("accessors", input, "min", json!([times.first()]));
            self.set_field("accessors", input, "max", json!([times.last()]));
            input
        });
        self.axes.insert(bits, input);
        self.channels.push(json!({ "sampler": self.samplers.len(), "target": target }));
        self.samplers
            .push(json!({ "input": input, "output": values, "interpolation": interpolation }));
    }

    /// The whole file, unless it is too large.
    pub fn finish(mut self, name: &str, roots: Vec<usize>) -> Option<Vec<u8>> {
        let mut scene = json!({ "name": name });
        if !roots.is_empty() {
            scene["nodes"] = roots.into();
        }
        let mut top = json!({ "asset": { "version": "2.0", "generator": "timeline" }, "scene": 0, "scenes": [scene] });
        if !self.copyrights.is_empty() {
            top["asset"]["copyright"] = Vec::from_iter(self.copyrights).join("; ").into();
        }
        let packings =
            self.extensions_used.iter().filter(|name| name.ends_with("meshopt_compression"));
        let packings: Value =
            packings.map(|name| (name.clone(), json!({ "fallback": true }))).collect();
        let unpacked = (self.unpacked_length > 0)
            .then(|| json!({ "byteLength": self.unpacked_length, "extensions": packings }));
        self.extensions_required.retain(|name| self.extensions_used.contains(name));
        for (key, names) in [
            ("extensionsUsed", self.extensions_used),
            ("extensionsRequired", self.extensions_required),
        ] {
            if !names.is_empty() {
                top[key] = names.into_iter().collect();
            }
        }
        for (table, entries) in self.tables {
            *table.split('/').fold(&mut top, |parent, key| &mut parent[key]) = entries.into();
        }
        if !self.channels.is_empty() {
            top["animations"] =
                json!([{ "name": name, "samplers": self.samplers, "channels": self.channels }]);
        }
        if !self.binary.is_empty() {
            top["buffers"] =
                [json!({ "byteLength": self.binary.len() })].into_iter().chain(unpacked).collect();
        }

        let mut file = b"glTF\x02\0\0\0\0\0\0\0".to_vec();
        for (tag, mut chunk, padding) in
            [(b"JSON", top.to_string().into_bytes(), b' '), (b"BIN\0", self.binary, 0)]
        {
            chunk.resize(chunk.len().next_multiple_of(4), padding);
            if !chunk.is_empty() {
                file.extend(
                    u32::try_from(chunk.len()).ok()?.to_le_bytes().iter().chain(tag).chain(&chunk),
                );
            }
        }
        let length = u32::try_from(file.len()).ok()?;
        file[8..12].copy_from_slice(&length.to_le_bytes());
        Some(file)
    }
}
