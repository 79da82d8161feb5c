//! The GLB being written: its tables and its one buffer.

use std::collections::{BTreeSet, HashMap};

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

#[derive(Default)]
pub(super) struct Output {
    tables: IndexMap<&'static str, Vec<Value>>,
    binary: Vec<u8>,
    samplers: Vec<Value>,
    channels: Vec<Value>,
    /// The accessor of each list of key times, by its bits.
    axes: HashMap<Vec<u32>, usize>,
    pub(super) extensions_used: BTreeSet<String>,
    pub(super) extensions_required: BTreeSet<String>,
    pub(super) copyrights: IndexSet<String>,
    pub(super) notes: IndexSet<String>,
}

impl Output {
    pub(super) fn note(&mut self, note: String) {
        self.notes.insert(note);
    }

    pub(super) fn count(&self, table: &str) -> usize {
        self.tables.get(table).map_or(0, Vec::len)
    }

    /// Adds an entry to a table, and returns its index.
    pub(super) fn add(&mut self, table: &'static str, entry: Value) -> usize {
        self.tables.entry(table).or_default().push(entry);
        self.count(table) - 1
    }

    /// Adds a buffer view of `bytes`, with the other keys of `view`.
    pub(super) fn add_view(&mut self, bytes: &[u8], mut view: Value) -> usize {
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        (view["buffer"], view["byteOffset"], view["byteLength"]) =
            (0.into(), self.binary.len().into(), bytes.len().into());
        self.binary.extend(bytes);
        self.add("bufferViews", view)
    }

    fn add_floats(&mut self, floats: &[f32], width: usize, mut accessor: Value) -> usize {
        let bytes: Vec<u8> = floats.iter().flat_map(|float| float.to_le_bytes()).collect();
        accessor["bufferView"] = self.add_view(&bytes, json!({})).into();
        accessor["type"] = if width == 1 { "SCALAR".into() } else { format!("VEC{width}").into() };
        (accessor["componentType"], accessor["count"]) =
            (5126.into(), (floats.len() / width).into());
        self.add("accessors", accessor)
    }

    pub(super) fn has_channels(&self) -> bool {
        !self.channels.is_empty()
    }

    /// Adds a channel on the node that will be added next.
    pub(super) fn add_channel(
        &mut self,
        path: &str,
        interpolation: &str,
        times: &[f32],
        values: &[f32],
    ) {
        let bits: Vec<u32> = times.iter().map(|time| time.to_bits()).collect();
        let input = self.axes.get(&bits).copied().unwrap_or_else(|| {
            self.add_floats(times, 1, json!({ "min": [times.first()], "max": [times.last()] }))
        });
        self.axes.insert(bits, input);
        let output = self.add_floats(
            values,
            if path == "weights" { 1 } else { values.len() / times.len() },
            json!({}),
        );
        self.channels.push(json!({ "sampler": self.samplers.len(), "target": { "node": self.count("nodes"), "path": path } }));
        self.samplers
            .push(json!({ "input": input, "output": output, "interpolation": interpolation }));
    }

    /// The whole file, unless it is too large.
    pub(super) fn finish(mut self, name: &str, roots: Vec<usize>) -> Option<Vec<u8>> {
        let scene = if roots.is_empty() {
            json!({ "name": name })
        } else {
            json!({ "name": name, "nodes": roots })
        };
        let mut top = json!({ "asset": { "version": "2.0", "generator": "timeline" }, "scene": 0, "scenes": [scene] });
        if !self.copyrights.is_empty() {
            top["asset"]["copyright"] = Vec::from_iter(self.copyrights).join("; ").into();
        }
        self.extensions_required.retain(|name| self.extensions_used.contains(name));
        for (key, names) in [
            ("extensionsUsed", self.extensions_used),
            ("extensionsRequired", self.extensions_required),
        ] {
            if !names.is_empty() {
                top[key] = names.into_iter().collect();
            }
        }
        self.tables.into_iter().for_each(|(table, entries)| top[table] = entries.into());
        if !self.channels.is_empty() {
            top["animations"] =
                json!([{ "name": name, "samplers": self.samplers, "channels": self.channels }]);
        }
        if !self.binary.is_empty() {
            top["buffers"] = json!([{ "byteLength": self.binary.len() }]);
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
