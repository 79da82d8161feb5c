//! Damages a good file at random. It must be refused, or load and give finite poses.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;

/// Uses every table that the reader knows.
fn rich_document() -> Value {
    let mut document = edited(&[
        sparse(),
        ("/meshes", json!([{ "primitives": [{ "targets": [{}] }], "weights": [0.5] }])),
        ("/cameras", json!([{ "perspective": { "yfov": 1, "znear": 1 } }])),
        ("/skins", json!([{ "joints": [0, 1], "inverseBindMatrices": 2 }])),
        ("/nodes/1", json!({ "mesh": 0, "camera": 0, "rotation": [0, 1, 0, 0] })),
        ("/nodes/0/matrix", json!((2.0 * Mat4::IDENTITY).to_cols_array())),
        (
            "/animations/0/samplers",
            json!([{ "input": 0, "output": 1 }, { "input": 0, "output": 0 }]),
        ),
        (
            "/bufferViews",
            json!([
                { "buffer": 0, "byteLength": 36 },
                { "buffer": 1, "byteLength": 128, "byteStride": 64 },
            ]),
        ),
        ("/buffers", json!([{ "byteLength": 36 }, { "uri": "matrices.bin", "byteLength": 128 }])),
    ]);
    document["animations"][0]["channels"].as_array_mut().unwrap().extend([
        json!({ "sampler": 1, "target": { "node": 1, "path": "weights" } }),
        json!({ "sampler": 1, "target": pointer("/cameras/0/perspective/yfov").1 }),
    ]);
    let matrices = json!({ "bufferView": 1, "componentType": 5126, "count": 2, "type": "MAT4" });
    document["accessors"].as_array_mut().unwrap().push(matrices);
    document
}

fn glb(document: &Value) -> Vec<u8> {
    let (text, binary) = (document.to_string().into_bytes(), buffer());
    let word = |number: usize| (number as u32).to_le_bytes();
    let header =
        [*b"glTF", word(2), word(28 + text.len() + binary.len()), word(text.len()), *b"JSON"];
    [header.as_flattened(), &text, &word(binary.len()), b"BIN\0", &binary].concat()
}

fn pointers(value: &Value, here: String, out: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, it)| pointers(it, format!("{here}/{at}"), out));
        }
        Value::Object(items) => {
            items.iter().for_each(|(key, it)| pointers(it, format!("{here}/{key}"), out));
        }
        _ => {}
    }
    out.push(here);
}

/// Whether the file loads.
fn survives(bytes: &[u8]) -> bool {
    let matrices = [Mat4::IDENTITY; 2].map(|matrix| matrix.to_cols_array().map(f32::to_le_bytes));
    let Ok(model) = read(bytes, |_| Ok(matrices.as_flattened().as_flattened().to_vec())) else {
        return false;
    };
    for clip in model.animations() {
        let mut pose = Pose::rest(model.rig());
        clip.bind(model.rig()).unwrap().sample(Time::SECOND, &mut pose);
        assert!((0..model.rig().nodes().len()).all(|node| pose.local(node).is_finite()));
        assert!(pose.floats().iter().all(|float| float.is_finite()));
    }
    true
}

fn odd_values() -> Vec<Value> {
    let numbers =
        [0, 1, 2, 3, 4, 7, 32, 5120, 5123, 5125, 1 << 31, 1 << 32, u64::MAX].map(Value::from);
    let words = ["", "VEC4", "SCALAR", "MAT3", "weights", "rotation", "/", "/nodes/1/weights/0"];
    let others = [json!(null), json!(-1), json!(1e300), json!([]), json!({}), json!([0, 0])];
    numbers.into_iter().chain(words.map(Value::from)).chain(others).collect()
}

#[test]
fn the_undamaged_file_loads() {
    assert!(survives(&glb(&rich_document())));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), ..ProptestConfig::with_cases(1500) })]

    #[test]
    fn odd_values_in_the_tables_never_panic(
        edits in prop::collection::vec((any::<Index>(), prop::sample::select(odd_values())), 1..3),
    ) {
        let mut document = rich_document();
        for (place, value) in edits {
            let mut places = Vec::new();
            pointers(&document, String::new(), &mut places);
            *document.pointer_mut(place.get::<String>(&places)).unwrap() = value;
        }
        survives(&glb(&document));
    }

    #[test]
    fn damaged_bytes_never_panic(edits in prop::collection::vec((any::<Index>(), 0..3, any::<u8>()), 1..4)) {
        let mut bytes = glb(&rich_document());
        for (place, region, byte) in edits {
            // The headers and the binary chunk are short, so each gets a third of the damage.
            let region = [0..20, 0..bytes.len(), bytes.len() - 44..bytes.len()][region as usize].clone();
            bytes[region.start + place.index(region.len())] = byte;
        }
        survives(&bytes);
    }
}
