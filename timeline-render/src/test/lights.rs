use std::f32::consts::PI;

use super::*;
use crate::simd::linear;

/// A model that is only a light, at its origin.
fn lamp(light: Value) -> Value {
    json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "extensions": { "KHR_lights_punctual": { "light": 0 } } }],
        "extensions": { "KHR_lights_punctual": { "lights": [light] } },
    })
}

/// The linear red that a light adds across the middle of a white wall, in tenths of a metre from its left.
fn added<const N: usize>(
    light: Value,
    placement: &str,
    others: &str,
    columns: [usize; N],
) -> [f32; N] {
    let models = [square(matt([1.0; 4])), lamp(light)];
    let [on, off] = [true, false].map(|is_on| {
        let lamp = format!("lamp: {{ model: 1.gltf, active: {is_on}, {placement} }}");
        let actors = format!("wall: {{ model: 0.gltf, scale: 3 }}, {lamp}, {others}");
        picture(&scene(&models, &actors), LIT).1.draw([5 * SIDE; 2])
    });
    let red = |image: &Image, x| linear(f32::from(at(image, 5 * x + 2, 5 * 20)[0]) / 255.0);
    columns.map(|x| red(&on, x) - red(&off, x))
}

fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N]) {
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.02),
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn lights_are_in_lux_and_candela_and_follow_the_cosine_and_the_inverse_square() {
    let sun = json!({ "type": "directional", "intensity": 0.4 * PI });
    assert_near(added(sun.clone(), "", "", [20]), [0.4]);
    assert_near(added(sun, "rotation: [0, 60, 0]", "", [20]), [0.2]);
    // 1.5 m aside from under a bulb 2 m away, the distance is 2.5 m and the cosine 0.8.
    let bulb = json!({ "type": "point", "intensity": 2.0 * PI });
    assert_near(added(bulb, "position: [0.05, 0, 2]", "", [20, 35]), [0.5, 2.0 * 0.8 / 6.25]);
}

#[test]
fn a_spot_ends_at_its_cone_and_any_light_at_its_range() {
    let spot = json!({ "type": "spot", "intensity": 2.0 * PI, "spot": { "innerConeAngle": 0.3, "outerConeAngle": 0.5 } });
    assert_near(added(spot, "position: [0, 0, 2]", "", [20, 35]), [0.5, 0.0]);
    let short = json!({ "type": "point", "intensity": 2.0 * PI, "range": 1.9 });
    assert_near(added(short, "position: [0, 0, 2]", "", [20]), [0.0]);
}

#[test]
fn a_shadow_falls_where_the_light_is_blocked() {
    // The post, 1.6 m wide, is 1.5 m to the right and 1.5 m before the wall. The rays come from 45° to the right,
    // so the shadow reaches from 12 to 28.
    let post = "post: { model: 0.gltf, position: [1.5, 0, 1.5], scale: [0.8, 2, 1] }";
    let sun = json!({ "type": "directional", "intensity": 0.5 * PI });
    let lit = 0.5 * 0.5_f32.sqrt();
    assert_near(added(sun, "rotation: [0, 45, 0]", post, [10, 13, 26, 29]), [lit, 0.0, 0.0, lit]);
    let bulb = json!({ "type": "point", "intensity": 9.0 * PI });
    let [beside, behind] = added(bulb, "position: [3, 0, 3]", post, [2, 18]);
    assert!(beside > 0.1 && behind.abs() < 0.01, "{beside} {behind}");
}

#[test]
fn a_bulb_shines_through_its_own_lamp() {
    let bulb = json!({ "type": "point", "intensity": 2.0 * PI });
    let shade = "shade: { position: [1, 0, 2], scale: 0.1 }";
    assert_near(added(bulb, "position: [1, 0, 2]", shade, [30]), [0.5]);
}

#[test]
fn a_sun_in_physical_units_is_exposed_for_and_can_still_be_dimmed() {
    let mut grey = square(matt([0.2, 0.2, 0.2, 1.0]));
    grey["nodes"][0]["extensions"] = json!({ "KHR_lights_punctual": { "light": 0 } });
    grey["extensions"] =
        lamp(json!({ "type": "directional", "intensity": 100_000 }))["extensions"].clone();
    let red = |properties: &str| {
        at(
            &drawn(
                &[grey.clone()],
                &format!("it: {{ model: 0.gltf, properties: {{ {properties} }} }}"),
                LIT,
            ),
            20,
            20,
        )[0]
    };
    let (full, dimmed) = (red(""), red("extensions/KHR_lights_punctual/lights/0/intensity: 20000"));
    assert!((140..200).contains(&full) && (80..full - 30).contains(&dimmed), "{full} {dimmed}");
}

#[test]
fn emission_and_unlit_materials_need_no_light() {
    let mut glowing = matt([0.0, 0.0, 0.0, 1.0]);
    glowing["emissiveFactor"] = json!([0.0, 0.25, 0.0]);
    glowing["extensions"] = json!({ "KHR_materials_emissive_strength": { "emissiveStrength": 2 } });
    let mut unlit = matt([0.0, 0.5, 0.0, 1.0]);
    unlit["extensions"] = json!({ "KHR_materials_unlit": {} });
    for material in [glowing, unlit] {
        let models = [square(material), lamp(json!({ "type": "point", "intensity": 0 }))];
        let green =
            at(&drawn(&models, "it: { model: 0.gltf }, lamp: { model: 1.gltf }", LIT), 20, 20)[1];
        assert!(green.abs_diff(188) <= 1, "{green}");
    }
}

#[test]
fn an_actors_own_light_shines_like_a_models_and_is_not_drawn() {
    let wall = "wall: { model: 0.gltf, scale: 3 }, lamp: { position: [0.5, 0, 2]";
    let spot =
        json!({ "innerConeAngle": 22.5_f32.to_radians(), "outerConeAngle": 30_f32.to_radians() });
    let models = [
        square(matt([1.0; 4])),
        lamp(
            json!({ "type": "spot", "color": [1, 0.5, 0], "intensity": 6, "range": 9, "spot": spot }),
        ),
    ];
    let light = "light: { type: spot, color: [1, 0.5, 0], intensity: 6, range: 9, angle: 30 }";
    let [theirs, ours, off] = ["model: 1.gltf", light, &format!("{light}, active: false")]
        .map(|keys| drawn(&models, &format!("{wall}, {keys} }}"), LIT));
    assert_eq!(ours.pixels(), theirs.pixels());
    assert!(at(&ours, 25, 20)[0] > at(&off, 25, 20)[0] + 40);
}

#[test]
fn a_hidden_part_is_not_drawn() {
    let seen = |keys: &str| {
        extent(&drawn(&[square(matt([1.0; 4]))], &format!("it: {{ model: 0.gltf, {keys} }}"), FLAT))
    };
    assert!(seen("hide: []").is_some());
    assert_eq!(seen("hide: [square]"), None);
}
