//! Scenes whose right pixels follow from arithmetic.

mod lights;
mod materials;
mod shapes;
mod text;

use serde_json::{Value, json};
use timeline_tracks::{Sequence, Time, kind::MemorySource, sequence::Loader, stage::Run};

use crate::*;

const SIDE: usize = 40;
const FLAT: Style = Style { shading: Shading::Unlit, backdrop: Backdrop::None };
const LIT: Style = Style { shading: Shading::Lit, backdrop: Backdrop::None };

/// A `data:` URI.
fn uri(bytes: &[u8]) -> String {
    bytes.iter().fold("data:,".into(), |uri, byte| format!("{uri}%{byte:02X}"))
}

/// A square of side 2 around the origin, facing +Z, with its texture upright. Its morph target moves it 1 to the right.
fn square(material: Value) -> Value {
    let corners = [-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, -1.0, 1.0, 0.0, 1.0, 1.0, 0.0];
    let floats =
        [&corners[..], &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0], &[1.0, 0.0, 0.0].repeat(4)]
            .concat();
    let bytes: Vec<u8> = floats.into_iter().flat_map(f32::to_le_bytes).collect();
    let accessor = |offset: u8, shape: &str| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 4, "type": shape });
    json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "name": "square", "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "mode": 5, "material": 0, "targets": [{ "POSITION": 2 }] }] }],
        "materials": [material],
        "accessors": [accessor(0, "VEC3"), accessor(48, "VEC2"), accessor(80, "VEC3")],
        "bufferViews": [{ "buffer": 0, "byteLength": 128 }],
        "buffers": [{ "byteLength": 128, "uri": uri(&bytes) }],
    })
}

fn matt(colour: [f32; 4]) -> Value {
    json!({ "pbrMetallicRoughness": { "baseColorFactor": colour, "metallicFactor": 0 } })
}

/// The actors, whose models are `0.gltf` and on, before a camera that sees 4 m each way at the origin: 10 pixels a metre.
fn scene(models: &[Value], actors: &str) -> Sequence {
    let source = (models.iter().enumerate()).fold(MemorySource::new(), |source, (index, it)| {
        source.with(format!("{index}.gltf"), it.to_string())
    });
    let yaml = format!(
        "{{ actors: {{ eye: {{ position: [0, 0, 4], camera: {{ fov: 53.130102 }} }}, {actors} }},
           tracks: [{{ type: camera, clips: [{{ actor: eye, end: 1 }}] }}] }}"
    );
    Loader::new().with_source(source).load_contents("s.yaml", yaml).unwrap()
}

fn picture(sequence: &Sequence, style: Style) -> (Run, Picture) {
    let run = Run::at(sequence, Time::ZERO, 1.0).unwrap();
    let cast = Cast::new(&run, style);
    assert_eq!(cast.warnings(), [""; 0]);
    let picture = cast.picture(run.stage(), 1.0);
    (run, picture)
}

fn drawn(models: &[Value], actors: &str, style: Style) -> Image {
    picture(&scene(models, actors), style).1.draw([SIDE; 2])
}

fn at(image: &Image, x: usize, y: usize) -> [u8; 4] {
    image.pixels()[y * image.size()[0] + x]
}

/// The left, top, right and bottom edges of what is at all opaque.
fn extent(image: &Image) -> Option<[usize; 4]> {
    let width = image.size()[0];
    let seen = image.pixels().iter().enumerate().filter(|(_, pixel)| pixel[3] > 0);
    seen.map(|(at, _)| [at % width, at / width, at % width + 1, at / width + 1])
        .reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]])
}

fn gate(millis: i64) -> Picture {
    let sequence = Sequence::load(timeline_fixtures::path("gate.yaml")).unwrap();
    let run = Run::at(&sequence, Time::from_millis(millis), 1.0).unwrap();
    Cast::new(&run, Style::default()).picture(run.stage(), 1.5)
}

#[test]
fn pixels_are_the_same_on_any_instructions_and_any_number_of_threads() {
    let seed = std::fs::read(timeline_fixtures::path("../fuzz/seeds/every_look.gltf")).unwrap();
    let every_look = scene(
        &[serde_json::from_slice(&seed).unwrap()],
        "it: { model: 0.gltf, scale: 0.1, position: [-1, 0, 0] }",
    );
    let mut every_look = picture(&every_look, Style::default()).1;
    every_look.viewpoint.position.y = 0.7;
    // The sum was taken on x86-64. Where it differs on another platform, that platform draws other pixels.
    let bytes = every_look.draw([203, 131]).pixels().concat();
    assert_eq!(
        bytes.iter().fold(0_u32, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into())),
        955_546_685
    );
    for picture in [gate(3000), every_look] {
        let usual = picture.draw([203, 131]);
        assert!(usual == draw::draw::<4>(fearless_simd::Level::fallback(), &picture, [203, 131]));
        assert!(usual == draw::draw::<4>(fearless_simd::Level::baseline(), &picture, [203, 131]));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
        assert!(usual == pool.install(|| picture.draw([203, 131])));
    }
}

#[test]
fn a_gif_stores_only_changes_and_its_palette_holds_real_colours() {
    let (mut image, mut bytes) = (Image::filled([8, 8], [10, 20, 30, 255]), Vec::new());
    let mut writer = GifWriter::new(&mut bytes, [8, 8]).unwrap();
    writer.add(&image, 4).unwrap();
    writer.add(&image, 5).unwrap();
    image.pixels_mut()[3 * 8 + 2] = [201, 99, 0, 255];
    writer.add(&image, 6).unwrap();
    writer.finish().unwrap();
    let mut decoder = ::gif::DecodeOptions::new().read_info(&bytes[..]).unwrap();
    let frames = [(); 2].map(|()| decoder.read_next_frame().unwrap().unwrap().clone());
    assert_eq!(
        frames.each_ref().map(|it| (it.delay, it.left, it.top, it.width)),
        [(9, 0, 0, 8), (6, 2, 3, 1)]
    );
    assert_eq!(frames[1].palette.as_ref().unwrap()[3..6], [201, 99, 0]);
}

#[test]
fn a_palette_keeps_a_real_picture_close() {
    let image = gate(3000).draw([300, 200]);
    let (colours, indices) = Palette::new().reduce(image.pixels());
    let gaps = image.pixels().iter().zip(indices).flat_map(|(pixel, index)| {
        colours[usize::from(index)].into_iter().zip(*pixel).map(|(a, b)| usize::from(a.abs_diff(b)))
    });
    assert!(gaps.sum::<usize>() < 3 * 3 * 300 * 200, "a channel is off by under 3 on average");
}
