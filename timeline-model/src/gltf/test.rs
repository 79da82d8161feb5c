mod meshopt;
mod mutation;

use base64::Engine;
use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};
use timeline_core::Time;

use super::*;
use timeline_pose::{Pose, PropertyValue};

/// Two times, two positions, then the sparse index 1 as an integer.
fn buffer() -> Vec<u8> {
    let floats = [0.0f32, 2.0, 0.0, 0.0, 0.0, 4.0, 0.0, 8.0];
    floats.iter().flat_map(|float| float.to_le_bytes()).chain(1u32.to_le_bytes()).collect()
}

/// One node that moves from the origin to (4, 0, 8) in 2 s.
fn document() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "name": "a", "children": [1] }, {}],
        "animations": [{
            "samplers": [{ "input": 0, "output": 1 }],
            "channels": [{ "sampler": 0, "target": { "node": 1, "path": "translation" } }],
        }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR" },
            { "bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": "my%20keys.bin", "byteLength": 36 }],
    })
}

fn edited(edits: &[(&str, Value)]) -> Value {
    with_edits(document(), edits)
}

/// A document with a value put at each pointer, whose parent must exist.
pub(super) fn with_edits(mut document: Value, edits: &[(&str, Value)]) -> Value {
    for (pointer, value) in edits {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match document.pointer_mut(parent).unwrap() {
            Value::Array(items) => items[key.parse::<usize>().unwrap()] = value.clone(),
            object => object[key] = value.clone(),
        }
    }
    document
}

fn read_bytes(bytes: &[u8]) -> Result<Model, GltfError> {
    read(bytes, |path| match path {
        "my keys.bin" => Ok(buffer()),
        "lfs.bin" => Ok(b"version https://git-lfs.github.com/spec/v1\n".to_vec()),
        _ => Err(io::ErrorKind::NotFound.into()),
    })
}

fn load(edits: &[(&str, Value)]) -> Result<Model, GltfError> {
    read_bytes(edited(edits).to_string().as_bytes())
}

fn at_one_second(model: &Model) -> Pose {
    let mut pose = Pose::rest(model.rig());
    model.animations()[0].bind(model.rig()).unwrap().sample(Time::SECOND, &mut pose);
    pose
}

fn pointer(pointer: &str) -> (&'static str, Value) {
    let extensions = json!({ "KHR_animation_pointer": { "pointer": pointer } });
    ("/animations/0/channels/0/target", json!({ "path": "pointer", "extensions": extensions }))
}

fn sparse() -> (&'static str, Value) {
    let sparse = json!({
        "count": 1,
        "indices": { "bufferView": 0, "byteOffset": 32, "componentType": 5125 },
        "values": { "bufferView": 0, "byteOffset": 20 },
    });
    ("/accessors/1", json!({ "componentType": 5126, "count": 2, "type": "VEC3", "sparse": sparse }))
}

#[test]
fn keys_read_alike_however_they_are_stored() {
    let base64 = base64::engine::general_purpose::STANDARD.encode(buffer());
    for edits in [
        vec![],
        vec![("/buffers/0/uri", json!(format!("data:application/octet-stream;base64,{base64}")))],
        vec![("/buffers/0/uri", json!("my keys.bin"))],
        vec![sparse()],
        vec![pointer("/nodes/1/translation")],
        vec![("/extensionsRequired", json!(["KHR_draco_mesh_compression", "X_unheard_of"]))],
    ] {
        let pose = at_one_second(&load(&edits).unwrap());
        assert_eq!(pose.local(1).position, Vec3::new(2.0, 0.0, 4.0), "{edits:?}");
    }
}

#[test]
fn a_stride_steps_over_interleaved_data() {
    let views = json!([
        { "buffer": 0, "byteLength": 36 },
        { "buffer": 0, "byteLength": 32, "byteStride": 20 },
    ]);
    let output = json!({ "bufferView": 1, "componentType": 5126, "count": 2, "type": "VEC3" });
    let model = load(&[("/bufferViews", views), ("/accessors/1", output)]).unwrap();
    assert_eq!(at_one_second(&model).local(1).position, Vec3::new(2.0, 1.0, 4.0));
}

#[test]
fn a_byte_order_mark_is_skipped() {
    assert!(read_bytes(format!("\u{feff}\r\n{}", document()).as_bytes()).is_ok());
}

#[test]
fn a_matrix_is_split_even_when_mirrored_or_flat() {
    let turn = Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), 2.0);
    for scale in [[1.0, 2.0, 3.0], [1.0, -2.0, 3.0], [0.0, 2.0, 3.0], [0.0, 0.0, 3.0], [0.0; 3]] {
        let matrix = Mat4::from_scale_rotation_translation(scale.into(), turn, Vec3::Y);
        let model = load(&[("/nodes/0/matrix", json!(matrix.to_cols_array()))]).unwrap();
        assert!(model.rig().nodes()[0].rest().to_matrix().abs_diff_eq(matrix, 1e-5), "{scale:?}");
    }
}

#[test]
fn other_pointers_become_properties_that_rest_at_the_files_value() {
    let materials = ("/materials", json!([{ "emissiveFactor": [1, 0, 0.5] }]));
    let model = load(&[pointer("/materials/0/emissiveFactor"), materials]).unwrap();
    let index = model.rig().find_property("materials/0/emissiveFactor").unwrap();
    assert_eq!(Pose::rest(model.rig()).numbers(index), [1.0, 0.0, 0.5]);
    assert_eq!(at_one_second(&model).numbers(index), [2.0, 0.0, 4.0]);
}

#[test]
fn a_pointer_to_visibility_switches_instead_of_blending() {
    let visible = pointer("/nodes/0/extensions/KHR_node_visibility/visible");
    let model = load(&[visible, ("/animations/0/samplers/0/output", json!(0))]).unwrap();
    assert_eq!(Pose::rest(model.rig()).property(0), PropertyValue::Bool(true));
    assert_eq!(at_one_second(&model).property(0), PropertyValue::Bool(false));
}

#[test]
fn a_cameras_field_of_view_is_given_in_degrees() {
    let cameras = json!([{ "perspective": { "yfov": std::f64::consts::FRAC_PI_4, "znear": 0.5 } }]);
    let model = load(&[("/cameras", cameras), ("/nodes/1/camera", json!(0))]).unwrap();
    let camera = &model.cameras()[0];
    assert_eq!((camera.node, camera.fov, camera.near, camera.far), (1, Some(45.0), 0.5, None));
}

#[test]
fn each_inconsistency_is_named_with_its_place() {
    let huge = json!({ "componentType": 5126, "count": 1u64 << 40, "type": "VEC3" });
    let packed = |count: u64| {
        let packing = json!({ "buffer": 0, "byteLength": 36, "byteStride": 4, "count": count, "mode": "ATTRIBUTES" });
        vec![("/bufferViews/0/extensions", json!({ "EXT_meshopt_compression": packing }))]
    };
    for (edits, message) in [
        (vec![("/asset/version", json!("1.0")), ("/nodes", json!({}))], "version \"1.0\""),
        (
            vec![("/nodes/0/children", json!([7]))],
            "nodes[0].children: refers to nodes[7], and there are 2",
        ),
        (vec![("/nodes/1/children", json!([0]))], "its own ancestor"),
        (vec![("/nodes/1/children", json!([1]))], "a child of both"),
        (vec![("/nodes/1/rotation", json!([0, 0, 0, 0]))], "zero quaternion"),
        (vec![("/nodes/1/scale", json!([1e99, 0, 0]))], "number out of range"),
        (vec![("/nodes/1/mesh", json!(0))], "refers to meshes[0]"),
        (vec![("/nodes/1/scale", json!("big"))], "bad glTF JSON at line 1"),
        (
            vec![("/accessors/1/count", json!(u64::MAX))],
            "accessors[1]: 18446744073709551615 elements",
        ),
        (vec![("/accessors/1", huge)], "over the limit"),
        (vec![("/accessors/1/count", json!(1))], "has 1 values for 2 keys"),
        (vec![("/accessors/0/count", json!(0))], "one or more scalars"),
        (vec![("/accessors/0/byteOffset", json!(4))], "animations[0]: animation"),
        (vec![("/accessors/1/componentType", json!(1))], "not a `componentType`"),
        (vec![sparse(), ("/accessors/1/sparse/indices/byteOffset", json!(4))], "replaces element"),
        (vec![("/bufferViews/0/byteLength", json!(40))], "ends at byte 40 of a buffer of 36"),
        (vec![("/bufferViews/0/byteStride", json!(4))], "overlap"),
        (packed(9), "version of meshopt"),
        (packed(1 << 60), "limit of 128 MiB"),
        (vec![("/buffers/0/byteLength", json!(99))], "\"my keys.bin\" is truncated"),
        (vec![("/buffers/0/uri", json!("gone.bin"))], "cannot read the buffer \"gone.bin\""),
        (vec![("/buffers/0/uri", json!("lfs.bin"))], "\"lfs.bin\" is a Git LFS pointer"),
        (vec![("/buffers/0/uri", json!("data:;base64,@"))], "not base64"),
        (vec![("/animations/0/channels/0/target/path", json!("rotation"))], "list of 4 numbers"),
        (vec![("/animations/0/samplers/0/interpolation", json!("EASE"))], "\"EASE\" is not LINEAR"),
        (vec![pointer("/nodes/9/scale")], "channels[0]: refers to nodes[9]"),
    ] {
        let error = load(&edits).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_url_never_reaches_the_callback() {
    for url in
        ["https://host.invalid/a.bin", "file:///a.bin", "//host.invalid/a", "%2F%2Fhost.invalid/a"]
    {
        let text = edited(&[("/buffers/0/uri", json!(url))]).to_string();
        let error = read(text.as_bytes(), |path| panic!("asked for {path}")).unwrap_err();
        assert!(error.to_string().contains("is a URL"), "{error}");
    }
}

#[test]
fn a_file_cut_short_anywhere_is_called_truncated() {
    let glb = std::fs::read(timeline_fixtures::path("assets/character.glb")).unwrap();
    let text = document().to_string().into_bytes();
    let cuts = (1..40).chain([1000, glb.len() - 1]).map(|length| &glb[..length]);
    for bytes in cuts.chain((1..text.len()).map(|length| &text[..length])) {
        let error = read_bytes(bytes).unwrap_err().to_string();
        assert!(error.contains("truncated"), "{}: {error}", bytes.len());
    }
}

#[test]
fn other_files_are_named_for_what_they_are() {
    let error = |bytes: &[u8]| read_bytes(bytes).unwrap_err().to_string();
    assert!(error(b"").contains("empty"));
    assert!(error(b"version https://git-lfs.github.com/spec/v1\n").contains("git lfs pull"));
    assert!(error(b"Kaydara FBX Binary").contains("looks like FBX"));
    assert!(error(b"{}").contains("not a glTF"));
}

#[test]
fn morph_targets_are_named_on_the_mesh_or_on_its_first_primitive() {
    let (names, targets) = (json!({ "targetNames": ["blink", 7, "spare"] }), json!([{}, {}]));
    for mesh in [
        json!({ "extras": names, "primitives": [{ "targets": targets, "extras": 5 }] }),
        json!({ "extras": "notes", "primitives": [{ "targets": targets, "extras": names }] }),
    ] {
        let model = load(&[("/meshes", json!([mesh])), ("/nodes/1/mesh", json!(0))]).unwrap();
        assert_eq!(model.rig().nodes()[1].morph_names(), ["blink", ""]);
    }
}

#[test]
fn a_pointer_to_an_absent_field_rests_at_the_specifications_default() {
    for (field, default) in
        [("KHR_materials_ior/ior", 1.5), ("KHR_materials_transmission/transmissionFactor", 0.0)]
    {
        let edits = [
            pointer(&format!("/materials/0/extensions/{field}")),
            ("/accessors/1/type", json!("SCALAR")),
            ("/accessors/1/byteOffset", json!(20)),
        ];
        assert_eq!(
            load(&edits).unwrap().rig().properties()[0].default(),
            &PropertyValue::Number(default)
        );
    }
}

#[test]
fn skinning_matrices_are_each_joints_matrix_times_its_inverse_bind() {
    let path = timeline_fixtures::path("assets/character.glb");
    let model = read_bytes(&std::fs::read(path).unwrap()).unwrap();
    let (skin, mut pose) = (&model.skins()[0], Pose::rest(model.rig()));
    assert_eq!(skin.nodes(), [model.rig().find_node("body").unwrap()]);
    let mut nodes = vec![Mat4::IDENTITY; model.rig().nodes().len()];
    pose.write_matrices(&mut nodes);
    assert!(skin.matrices(&nodes).all(|matrix| matrix.abs_diff_eq(Mat4::IDENTITY, 1e-5)));

    model.animation("wave").unwrap().bind(model.rig()).unwrap().sample(Time::SECOND, &mut pose);
    pose.write_matrices(&mut nodes);
    for ((matrix, &joint), inverse) in
        skin.matrices(&nodes).zip(skin.joints()).zip(skin.inverse_binds())
    {
        assert!(matrix.abs_diff_eq(nodes[joint] * *inverse, 1e-5));
    }
}
