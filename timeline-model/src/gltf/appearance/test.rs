use base64::{Engine, engine::general_purpose::STANDARD};
use glam::{Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use crate::appearance::*;
use crate::gltf::test::with_edits;

/// Three by two pixels of (200, 100, 50), as Pillow wrote them.
const JPEG: &str = "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAIBAQEBAQIBAQECAgICAgQDAgICAgUEBAMEBgUGBgYFBgYGBwkIBgcJBwYGCAsICQoK\
    CgoKBggLDAsKDAkKCgr/2wBDAQICAgICAgUDAwUKBwYHCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgr/wAAR\
    CAACAAMDAREAAhEBAxEB/8QAFAABAAAAAAAAAAAAAAAAAAAABf/EABQQAQAAAAAAAAAAAAAAAAAAAAD/xAAUAQEAAAAAAAAAAAAAAAAAAAAI/8QAFBEB\
    AAAAAAAAAAAAAAAAAAAAAP/aAAwDAQACEQMRAD8APFc2H//Z";
const LOSSLESS_WEBP: &str = "UklGRh4AAABXRUJQVlA4TBEAAAAvAkAAAAdQsiJXpv+BiOh/AAA=";
const LOSSY_WEBP: &str = "UklGRj4AAABXRUJQVlA4IDIAAAAQAgCdASoDAAIAAIAIJaACdLoB+AH6AAPIAP7kAX/6rEPkYIf9ZRf/e6V6Q1Rf97JAAA==";
const INDEXED_PNG: &str = "iVBORw0KGgoAAAANSUhEUgAAAAMAAAACAQMAAACnuvRZAAAAA1BMVEXIZDLxgAUBAAAADElEQVR4nGNgYGAAAAAEAAH2FzhV\
    AAAAAElFTkSuQmCC";

/// A unit square of quantised corners, with one morph target that sparsely lifts the last.
fn document() -> Value {
    let bytes =
        [&[0, 0, 0, 255, 0, 0, 0, 255, 0, 255, 255, 0][..], &[0, 1, 2, 2, 1, 3], &[0, 0, 9]]
            .concat();
    let accessor = |offset: u8, count: u8, shape: &str| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5121, "count": count, "type": shape });
    let mut corners = accessor(0, 4, "VEC3");
    (corners["normalized"], corners["min"], corners["max"]) =
        (true.into(), json!([0, 0, 0]), json!([255, 255, 0]));
    let sparse = json!({
        "count": 1,
        "indices": { "bufferView": 0, "byteOffset": 17, "componentType": 5121 },
        "values": { "bufferView": 0, "byteOffset": 18 },
    });
    json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{
            "attributes": { "POSITION": 0, "COLOR_0": 0, "TEXCOORD_0": 0 },
            "indices": 1,
            "material": 0,
            "targets": [{ "POSITION": 2 }],
        }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": format!("data:image/png;base64,{INDEXED_PNG}") }],
        "accessors": [corners, accessor(12, 6, "SCALAR"), { "componentType": 5121, "count": 4, "type": "VEC3", "sparse": sparse }],
        "bufferViews": [{ "buffer": 0, "byteLength": 21 }],
        "buffers": [{ "byteLength": 21, "uri": format!("data:;base64,{}", STANDARD.encode(bytes)) }],
    })
}

fn decoded(edits: &[(&str, Value)]) -> Appearance {
    let bytes = with_edits(document(), edits).to_string().into_bytes();
    let mut missing = |_: &str| Err(std::io::ErrorKind::NotFound.into());
    super::read(&bytes, &mut missing.clone(), &crate::gltf::read(&bytes, &mut missing).unwrap())
        .unwrap()
}

fn image(bytes: &[u8]) -> (&'static str, Value) {
    ("/images/0/uri", format!("data:;base64,{}", STANDARD.encode(bytes)).into())
}

#[test]
fn quantised_and_sparse_attributes_become_plain_numbers() {
    let appearance = decoded(&[]);
    let primitive = &appearance.meshes[0].primitives[0];
    assert_eq!(primitive.positions, [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y]);
    assert_eq!((primitive.colours[1], primitive.coordinates[0][2]), (Vec4::X + Vec4::W, Vec2::Y));
    assert_eq!(primitive.triangles, [[0, 1, 2], [2, 1, 3]]);
    assert_eq!(
        primitive.morph_targets,
        [[Displacement { vertex: 3, position: Vec3::Z * 9.0, normal: Vec3::ZERO }]]
    );
    assert_eq!(appearance.warnings, [""; 0]);
}

#[test]
fn every_mode_becomes_triangles_that_keep_their_winding() {
    let triangles = |mode: u8| {
        let edits = [
            ("/meshes/0/primitives/0/mode", mode.into()),
            ("/meshes/0/primitives/0/indices", Value::Null),
        ];
        decoded(&edits).meshes.remove(0).primitives.remove(0).triangles
    };
    assert_eq!(triangles(5), [[0, 1, 2], [1, 3, 2]]);
    assert_eq!(triangles(6), [[1, 2, 0], [2, 3, 0]]);
    // Four points, two lines, a loop of four and a strip of three, each a rod of eight triangles.
    assert_eq!([0, 1, 2, 3].map(|mode| triangles(mode).len()), [32, 16, 32, 24]);
}

#[test]
fn png_jpeg_and_webp_give_their_pixels_and_are_refused_when_cut() {
    for encoded in [INDEXED_PNG, JPEG, LOSSLESS_WEBP, LOSSY_WEBP] {
        let bytes = STANDARD.decode(encoded).unwrap();
        let Bitmap { width, height, pixels } = decoded(&[image(&bytes)]).bitmaps.remove(0);
        assert_eq!((width, height, pixels.len()), (3, 2, 6));
        let is_near = |pixel: &[u8; 4]| {
            pixel.iter().zip([200, 100, 50, 255]).all(|(a, b)| a.abs_diff(b) <= 3)
        };
        assert!(pixels.iter().all(is_near), "{pixels:?}");

        let cut = decoded(&[image(&bytes[..bytes.len() * 2 / 3])]);
        assert!(cut.warnings[0].starts_with("images[0]: it is damaged"), "{:?}", cut.warnings);
        assert_eq!(cut.materials[0].maps[0], None);
    }
}

#[test]
fn what_cannot_be_decoded_is_named_with_its_limit_and_what_stands_in() {
    let mut huge = Vec::new();
    png::Encoder::new(&mut huge, 70_000, 9)
        .write_header()
        .unwrap()
        .write_chunk(png::chunk::IDAT, &[])
        .unwrap();
    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": 1 } } });
    for (edit, warning) in [
        (
            image(&huge),
            "images[0]: it is 70000×9, over the limit of 16384 a side, so it is drawn without that texture",
        ),
        (
            image(b"\xABKTX 20"),
            "images[0]: it is KTX2, and only PNG, JPEG, WebP and TGA are decoded, so",
        ),
        (
            ("/images/0/uri", "https://example.com/a.png".into()),
            "is a URL, and none is ever fetched",
        ),
        (
            ("/images/0/uri", "gone.png".into()),
            "images[0]: entity not found, so it is drawn without",
        ),
        (
            ("/accessors/0/count", 16_000_001.into()),
            "has 16000001 vertices, over the limit of 16000000, so it is drawn as a box",
        ),
        (
            ("/accessors/0/count", 3.into()),
            "meshes[0].primitives[0]: refers to vertex 3, and there are 3, so it is drawn as a box",
        ),
        (
            ("/meshes/0/primitives/0/material", 4.into()),
            "refers to materials[4], and there are 1, so it is drawn white",
        ),
        (
            (
                "/meshes/0/primitives/0/extensions",
                json!({ "KHR_draco_mesh_compression": { "bufferView": 0 } }),
            ),
            "its Draco data cannot be decoded",
        ),
        (("/nodes/0/skin", 0.into()), "skins[0] cannot be read, so its mesh does not bend"),
        (
            ("/nodes/0/extensions", instancing),
            "its SCALE does not have 3 numbers for each copy, so its mesh is drawn once",
        ),
        (
            ("/extensionsRequired", json!(["KHR_texture_transform", "ACME_voxels"])),
            "it requires the extension \"ACME_voxels\"",
        ),
    ] {
        let appearance = decoded(&[edit]);
        assert!(
            matches!(&appearance.warnings[..], [one] if one.contains(warning)),
            "{:?}",
            appearance.warnings
        );
        let positions = &appearance.meshes[appearance.instances[0].mesh].primitives[0].positions;
        assert_eq!(positions.last(), Some(&Vec3::new(1.0, 1.0, 0.0)), "{warning}");
    }
}

#[test]
fn a_hint_comes_after_the_whole_warning() {
    let edits = [("/images/0/uri", "skin.png".into())];
    let bytes = with_edits(document(), &edits).to_string().into_bytes();
    let mut missing = |_: &str| Err(std::io::Error::other("it is gone\nhint: look again"));
    let model = crate::gltf::read(&bytes, &mut missing).unwrap();
    assert_eq!(
        super::read(&bytes, &mut missing, &model).unwrap().warnings,
        ["images[0]: it is gone, so it is drawn without that texture\nhint: look again"]
    );
}

#[test]
fn copies_count_toward_the_limit_on_triangles() {
    let instancing = json!({ "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 2 } } } });
    let many = json!({ "componentType": 5121, "count": 6_000, "type": "SCALAR" });
    let appearance = decoded(&[
        ("/nodes/0", instancing),
        ("/meshes/0/primitives/0/targets", json!([])),
        ("/accessors/1", many),
        ("/accessors/2/count", 25_001.into()),
    ]);
    assert!(appearance.instances.is_empty());
    assert!(appearance.warnings[0].contains("50002000 triangles, over the limit of 50000000"));
}

#[test]
fn only_the_default_scene_is_decoded() {
    let nodes = json!([{ "mesh": 0 }, { "children": [2] }, { "mesh": 0 }]);
    let scenes = json!([{ "nodes": [0] }, { "nodes": [1] }]);
    let appearance = decoded(&[("/nodes", nodes), ("/scenes", scenes), ("/scene", 1.into())]);
    assert_eq!(appearance.instances, [MeshInstance { node: Some(2), ..Default::default() }]);
}
