use super::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];

/// The square, with an image `width` wide as its base colour.
fn textured(width: usize, pixels: &[[u8; 4]], sampler: Value, transform: Value) -> Value {
    let (mut image, mut png) = (Image::filled([width, pixels.len() / width], CLEAR), Vec::new());
    image.pixels_mut().copy_from_slice(pixels);
    image.write_png(&mut png).unwrap();
    let map = json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    let mut model =
        square(json!({ "pbrMetallicRoughness": { "baseColorTexture": map, "metallicFactor": 0 } }));
    (model["images"], model["samplers"]) = (json!([{ "uri": uri(&png) }]), json!([sampler]));
    model["textures"] = json!([{ "source": 0, "sampler": 0 }]);
    model
}

fn flat(model: Value) -> Image {
    drawn(&[model], "it: { model: 0.gltf }", FLAT)
}

#[test]
fn unlit_is_the_base_colour_in_srgb_to_the_last_step() {
    assert_eq!(at(&flat(square(matt([0.5, 0.002, 1.0, 1.0]))), 20, 20), [188, 7, 255, 255]);
    let greys: Vec<_> = (0..=255).map(|grey| [grey, grey, grey, 255]).collect();
    let model = textured(16, &greys, json!({ "magFilter": 9728 }), json!({}));
    let image = drawn(&[model], "it: { model: 0.gltf, scale: 1.6 }", FLAT);
    assert!(
        (0..256).all(|place| at(&image, 4 + place % 16 * 2, 4 + place / 16 * 2) == greys[place])
    );
}

#[test]
fn a_texture_is_transformed_and_wrapped() {
    let quarters = |wrap: u32, transform: Value| {
        let sampler = json!({ "magFilter": 9728, "wrapS": wrap });
        let image = flat(textured(2, &[RED, GREEN, BLUE, [255; 4]], sampler, transform));
        [12, 17, 22, 27].map(|x| at(&image, x, 12))
    };
    assert_eq!(quarters(10497, json!({})), [RED, RED, GREEN, GREEN]);
    assert_eq!(quarters(10497, json!({ "scale": [2, 1] })), [RED, GREEN, RED, GREEN]);
    assert_eq!(quarters(33648, json!({ "scale": [2, 1] })), [RED, GREEN, GREEN, RED]);
    assert_eq!(quarters(33071, json!({ "scale": [2, 1] })), [RED, GREEN, GREEN, GREEN]);
    // A quarter turn takes (u, v) to (v, −u), and the offset then to (v, 1 − u).
    let turned = json!({ "rotation": std::f32::consts::FRAC_PI_2, "offset": [0, 1] });
    assert_eq!(quarters(10497, turned), [BLUE, BLUE, RED, RED]);
}

#[test]
fn fine_detail_is_averaged_as_light() {
    let checks: Vec<_> = (0..256 * 256)
        .map(|at| if (at + at / 256) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] })
        .collect();
    let image = flat(textured(256, &checks, json!({}), json!({})));
    assert!((10..30).all(|x| at(&image, x, 17)[0].abs_diff(188) <= 1));
}

#[test]
fn texture_is_in_perspective() {
    // Turned by 60°, the middle of the square is still at the middle of the picture.
    let model = textured(2, &[RED, GREEN], json!({ "magFilter": 9728 }), json!({}));
    let image = drawn(&[model], "it: { model: 0.gltf, rotation: [0, 60, 0], scale: 2 }", FLAT);
    assert_eq!([19, 20].map(|x| at(&image, x, 15)), [RED, GREEN]);
}

#[test]
fn a_mask_has_holes_and_blended_layers_go_from_back_to_front() {
    let mut leaf = textured(2, &[RED, [255, 0, 0, 100]], json!({ "magFilter": 9728 }), json!({}));
    assert_eq!(at(&flat(leaf.clone()), 25, 20), RED, "an opaque material ignores alpha");
    leaf["materials"][0]["alphaMode"] = "MASK".into();
    assert_eq!([15, 25].map(|x| at(&flat(leaf.clone()), x, 20)), [RED, CLEAR]);

    let glass = |colour| {
        let mut glass = square(matt(colour));
        glass["materials"][0]["alphaMode"] = "BLEND".into();
        glass
    };
    let models = [
        glass([1.0, 0.0, 0.0, 0.5]),
        glass([0.0, 1.0, 0.0, 0.5]),
        square(matt([0.0, 0.0, 1.0, 1.0])),
    ];
    let actors = "near: { model: 0.gltf, position: [0, 0, 1] }, middle: { model: 1.gltf }, \
        wall: { model: 2.gltf, position: [0, 0, -1] }, behind: { model: 0.gltf, position: [0, 0, -2] }";
    // A half, a quarter and a quarter.
    assert_eq!(at(&drawn(&models, actors, FLAT), 20, 20), [188, 137, 137, 255]);
}

#[test]
fn glass_is_seen_through_only_when_it_is_lit() {
    let mut glass = square(matt([1.0; 4]));
    glass["materials"][0]["extensions"] =
        json!({ "KHR_materials_transmission": { "transmissionFactor": 1 } });
    let opacity = |style| at(&drawn(&[glass.clone()], "it: { model: 0.gltf }", style), 20, 20)[3];
    assert_eq!([LIT, FLAT].map(opacity), [64, 255]);
}

#[test]
fn a_property_drives_one_actors_material_and_not_anothers() {
    let actors = "own: { model: 0.gltf, position: [-1, 0, 0], properties: { materials/0/pbrMetallicRoughness/baseColorFactor: [0, 1, 0] } }, \
        plain: { model: 0.gltf, position: [1, 0, 0] }";
    let image = drawn(&[square(matt([1.0, 0.0, 0.0, 1.0]))], actors, FLAT);
    assert_eq!([10, 30].map(|x| at(&image, x, 20)), [GREEN, RED]);
}

#[test]
fn a_normal_map_tilts_a_surface_toward_the_light() {
    let brightness = |normal: [u8; 4]| {
        let mut model = textured(1, &[normal], json!({}), json!({}));
        model["materials"][0] = matt([0.5, 0.5, 0.5, 1.0]);
        model["materials"][0]["normalTexture"] = json!({ "index": 0 });
        at(&drawn(&[model], "it: { model: 0.gltf }", LIT), 20, 20)[0]
    };
    // The default sun is above and to the right.
    let [level, up, down, right, left] = [[128, 128], [128, 200], [128, 56], [200, 128], [56, 128]]
        .map(|[red, green]| brightness([red, green, 230, 255]));
    assert!(down < level && level < up && left + 20 < right, "{level} {up} {down} {right} {left}");
}

#[test]
fn the_fade_turns_what_is_clear_black_too() {
    let mut picture = picture(&scene(&[square(matt([1.0; 4]))], "it: { model: 0.gltf }"), FLAT).1;
    picture.fade = 0.6;
    let image = picture.draw([SIDE; 2]);
    assert_eq!([2, 20].map(|x| at(&image, x, 20)), [[0, 0, 0, 153], [102, 102, 102, 255]]);
}
