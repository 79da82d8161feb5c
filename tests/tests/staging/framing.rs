//! A camera that places and aims itself by its subject's own body.

use timeline_tracks::Sequence;
use timeline_tracks::glam::{Mat4, Vec3};
use timeline_tracks::stage::Run;

use crate::{assert_near, in_corpus, on_screen, placement, run_at, view, with_hero};

fn framing(actors: &str, frame: &str) -> String {
    format!(
        "actors: {{ {actors}, cam: {{ camera: {{ fov: 35, frame: {{ {frame} }} }} }} }}
tracks: [{{ type: camera, clips: [{{ actor: cam, duration: 2 }}] }}]"
    )
}

/// How far up the picture a height of an actor's own is.
fn height_on_screen(run: &Run, actor: &str, y: f32) -> f32 {
    on_screen(&view(run), placement(run, actor).transform_point(Vec3::Y * y)).y
}

#[test]
fn each_size_shows_its_part_of_the_body_at_any_scale_and_heading() {
    // The character's hips are at 0.98 m, its head joint at 1.57 m and its crown at 1.8 m.
    for (size, shown, cut) in
        [("close", 1.45, 1.25), ("medium", 1.05, 0.85), ("full", 0.0, -0.4), ("wide", -0.7, -1.5)]
    {
        for scale in [0.01, 1.0, 30.0] {
            let actor = format!(
                "a: {{ model: hero.glb, scale: {scale}, position: [3, 2, 1], rotation: [0, 90, 0] }}"
            );
            let run =
                run_at(&with_hero(&framing(&actor, &format!("actor: a, size: {size}")), &[]), 1.0);
            let [top, shown, cut] = [1.8, shown, cut].map(|y| height_on_screen(&run, "a", y));
            assert!(
                top < 0.9 && shown > -1.0 && cut < -1.0,
                "{size} at {scale}: {top}, {shown}, {cut}"
            );
            assert_near(view(&run).rotation() * Vec3::Z, Vec3::X, 0.05);
        }
    }
}

#[test]
fn angle_goes_round_to_the_subjects_left_and_height_looks_down() {
    let run = run_at(
        &with_hero(&framing("a: { model: hero.glb }", "actor: a, angle: 90, height: 0.5"), &[]),
        1.0,
    );
    let back = view(&run).rotation() * Vec3::Z;
    assert!(back.x > 0.9 && back.y > 0.2 && back.z.abs() < 1e-3, "{back}");
}

const PAIR: &str = "a: { model: hero.glb, position: [-0.7, 0, 0], rotation: [0, 90, 0] }, b: { model: hero.glb, position: [0.7, 0, 0], rotation: [0, -90, 0] }";

fn head(run: &Run, actor: &str, above: f32) -> Vec3 {
    let actor = run.stage().actor(actor).unwrap();
    actor.world_position(actor.rig().find_node_or_role("head").unwrap()) + Vec3::Y * above
}

/// Checks that a ball of `radius` round the head of `over` leaves the subject's own clear, and shows at the side.
#[track_caller]
fn assert_clear(sequence: &Sequence, [subject, over]: [(&str, f32); 2]) {
    let run = run_at(sequence, 1.0);
    let (view, [seen, near]) =
        (view(&run), [subject, over].map(|(actor, radius)| head(&run, actor, radius)));
    let radii = (subject.1 / seen.distance(view.position())).asin()
        + (over.1 / near.distance(view.position())).asin();
    assert!(
        (seen - view.position()).angle_between(near - view.position()) > radii,
        "{over:?} hides {subject:?}"
    );
    assert!(near.distance(view.position()) < seen.distance(view.position()));
    assert!(on_screen(&view, seen).abs().max_element() < 0.8);
    let edge = near + view.rotation() * Vec3::X * over.1 * on_screen(&view, seen).x.signum();
    assert!(on_screen(&view, edge).x.abs() < 1.0, "{over:?} is out of the picture");
}

#[test]
fn a_shot_over_a_shoulder_is_clear_and_its_reverse_keeps_to_the_same_side() {
    for size in ["close", "medium", "full"] {
        for (subject, over, more) in [("a", "b", ""), ("b", "a", ""), ("b", "a", ", angle: 1")] {
            let sequence = with_hero(
                &framing(PAIR, &format!("actor: {subject}, over: {over}, size: {size}{more}")),
                &[],
            );
            assert_clear(&sequence, [(subject, 0.12), (over, 0.12)]);
            assert!(view(&run_at(&sequence, 1.0)).position().z > 0.0);
        }
    }
}

#[test]
fn a_list_is_all_in_the_picture_with_the_first_on_the_left() {
    for size in ["close", "full"] {
        let run =
            run_at(&with_hero(&framing(PAIR, &format!("actor: [a, b], size: {size}")), &[]), 1.0);
        let [a, b] = ["a", "b"].map(|actor| on_screen(&view(&run), head(&run, actor, 0.12)));
        assert!(
            -0.9 < a.x && a.x < -0.2 && (a.x + b.x).abs() < 0.01 && a.y.abs() < 0.9,
            "{a}, {b}"
        );
    }
}

#[test]
fn a_close_shot_goes_with_a_bow() {
    let bow = "animations: { bow: { channels: [{ node: spine, property: rotation, keys: [{ time: 0, value: [70, 0, 0] }] }] } }\n";
    let run = run_at(
        &with_hero(
            &(bow.to_owned()
                + &framing("a: { model: hero.glb, animator: bow }", "actor: a, size: close")),
            &[],
        ),
        1.0,
    );
    assert!(on_screen(&view(&run), head(&run, "a", 0.0)).abs().max_element() < 0.6);
}

/// A glTF file with these nodes. Its mesh is the box from `[-1, 0, -1]` to `[1, 2, 1]`.
fn boxed(nodes: &str) -> String {
    format!(
        r#"{{ "asset": {{ "version": "2.0" }}, {nodes},
        "meshes": [{{ "primitives": [{{ "attributes": {{ "POSITION": 0 }} }}] }}],
        "accessors": [{{ "componentType": 5126, "count": 8, "type": "VEC3", "min": [-1, 0, -1], "max": [1, 2, 1] }}] }}"#
    )
}

/// How far toward the picture's edge the box of [`boxed`] reaches, if it stands at `place`.
fn reach_of_box(run: &Run, place: Vec3) -> f32 {
    let corner = |bits: u8| Vec3::from([1, 2, 4].map(|bit| f32::from(bits & bit != 0) * 2.0));
    let corners = (0..8).map(|bits| place + corner(bits) - Vec3::new(1.0, 0.0, 1.0));
    corners.map(|it| on_screen(&view(run), it).abs().max_element()).fold(0.0, f32::max)
}

fn moving(node: &str, to: Vec3) -> String {
    format!(
        "animations: {{ go: {{ channels: [{{ node: {node}, property: position, keys: [{{ time: 0, value: {to} }}] }}] }} }}\n"
    )
}

#[test]
fn a_full_shot_holds_all_of_a_box_through_any_lens() {
    let model = boxed(r#""nodes": [{ "mesh": 0 }]"#);
    for (fov, angle) in [(20, 45), (35, 30), (60, 0), (60, 45), (100, 45)] {
        let text =
            framing("a: { model: a.gltf }", &format!("actor: a, size: full, angle: {angle}"));
        let text = text.replace("fov: 35", &format!("fov: {fov}"));
        let reach =
            reach_of_box(&run_at(&with_hero(&text, &[("a.gltf", &model)]), 1.0), Vec3::ZERO);
        assert!((0.6..1.0).contains(&reach), "{reach} at {fov} and {angle} degrees");
    }
}

#[test]
fn a_full_shot_goes_with_an_animation_that_carries_the_body_away() {
    let ways =
        [[0.0, 0.0, 4.0], [-6.0, 0.0, 0.0], [0.0, -0.7, 0.0], [0.0, -5.0, -9.0], [1.0, 7.0, 0.0]];
    for away in ways.map(Vec3::from) {
        let shot = framing("a: { model: hero.glb, animator: go }", "actor: a, size: full");
        let run = run_at(&with_hero(&(moving("hips", away + 0.98 * Vec3::Y) + &shot), &[]), 1.0);
        let [foot, crown] = [0.0, 1.8].map(|y| on_screen(&view(&run), away + Vec3::Y * y));
        assert!(foot.abs().max(crown.abs()).max_element() < 1.0, "{away}: {foot} to {crown}");
        assert!(crown.y - foot.y > 1.2, "{away}: {foot} to {crown}");

        let model = boxed(
            r#""nodes": [{ "name": "drone", "children": [1, 2] }, { "mesh": 0 }, { "mesh": 0 }]"#,
        );
        let shot = framing("a: { model: a.gltf, animator: go }", "actor: a, size: full");
        let run = run_at(&with_hero(&(moving("drone", away) + &shot), &[("a.gltf", &model)]), 1.0);
        assert!((0.6..1.0).contains(&reach_of_box(&run, away)), "{away}");
    }
}

#[test]
fn a_full_shot_stays_put_while_one_part_moves() {
    let model =
        boxed(r#""nodes": [{ "children": [1, 2] }, { "name": "lid", "mesh": 0 }, { "mesh": 0 }]"#);
    let [shut, open] = [Vec3::ZERO, Vec3::Y * 3.0].map(|to| {
        let shot = framing("a: { model: a.gltf, animator: go }", "actor: a, size: full");
        view(&run_at(&with_hero(&(moving("lid", to) + &shot), &[("a.gltf", &model)]), 1.0))
    });
    assert_eq!(shut.position(), open.position());
}

#[test]
fn a_creature_with_no_head_is_framed_the_way_up_that_it_rests() {
    // Its legs lie level, and rise a little from its hips. Its skin is bound as it rests.
    let joints = [[0.0, 0.0], [0.1, 0.0], [0.5, 0.02], [-0.1, 0.0], [-0.5, 0.02]];
    let unbind = |[x, y]: [f32; 2]| Mat4::from_translation(-Vec3::new(x, y, 0.0)).to_cols_array();
    let bytes = joints.into_iter().flat_map(unbind).flat_map(f32::to_le_bytes);
    let uri = bytes.fold("data:,".to_owned(), |uri, byte| format!("{uri}%{byte:02X}"));
    let model = boxed(&format!(
        r#""nodes": [{{ "name": "root", "children": [1, 3] }},
        {{ "name": "hip_L", "translation": [0.1, 0, 0], "children": [2] }}, {{ "name": "leg_L", "translation": [0.4, 0.02, 0] }},
        {{ "name": "hip_R", "translation": [-0.1, 0, 0], "children": [4] }}, {{ "name": "leg_R", "translation": [-0.4, 0.02, 0] }},
        {{ "mesh": 0, "skin": 0 }}], "skins": [{{ "joints": [0, 1, 2, 3, 4], "inverseBindMatrices": 1 }}],
        "buffers": [{{ "byteLength": 320, "uri": "{uri}" }}], "bufferViews": [{{ "buffer": 0, "byteLength": 320 }}]"#
    ));
    let matrices = r#"{ "bufferView": 0, "componentType": 5126, "count": 5, "type": "MAT4" }"#;
    let model = model.replace("[1, 2, 1] }", &format!("[1, 2, 1] }}, {matrices}"));
    let text = framing("a: { model: a.gltf }", "actor: a, size: full");
    let run = run_at(&with_hero(&text, &[("a.gltf", &model)]), 1.0);
    assert!((0.6..1.0).contains(&reach_of_box(&run, Vec3::ZERO)));
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn motion_capture_is_framed_by_its_body_and_not_by_the_studios_cameras() {
    let text = framing("a: { model: ../fbx/walk.fbx, animator: walk }", "actor: a, size: full");
    let sequence = in_corpus(&text);
    for time in [0.0, 0.6, 1.3] {
        let run = run_at(&sequence, time);
        let crown = head(&run, "a", 0.2);
        let [foot, crown] = [crown.with_y(0.0), crown].map(|it| on_screen(&view(&run), it).y);
        assert!((-1.0..-0.6).contains(&foot) && (0.6..1.0).contains(&crown), "{foot} to {crown}");
    }
}

#[test]
fn two_who_stand_in_file_do_not_hide_each_other() {
    let pair = "a: { model: hero.glb, position: [0, 0, 1] }, b: { model: hero.glb }";
    let run = run_at(&with_hero(&framing(pair, "actor: [a, b], size: full"), &[]), 1.0);
    let [a, b] = ["a", "b"].map(|actor| on_screen(&view(&run), head(&run, actor, 0.0)).x);
    assert!(b - a > 0.3, "{a} and {b}");
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn a_close_shot_fits_a_huge_head_and_a_small_one_alike() {
    // The heights of each head's joint and of its crown, from the meshes.
    for (model, joint, crown) in [("Knight.glb", 1.24, 2.46), ("mannequiny-0.3.0.glb", 1.58, 1.79)]
    {
        let run = run_at(
            &in_corpus(&framing(&format!("a: {{ model: {model} }}"), "actor: a, size: close")),
            1.0,
        );
        let [joint, crown] =
            [joint, crown].map(|y| on_screen(&view(&run), head(&run, "a", 0.0).with_y(y)).y);
        assert!(
            joint > -0.9 && (0.55..0.95).contains(&crown) && crown - joint > 0.75,
            "{model}: {joint} to {crown}"
        );
    }
    let pair = "a: { model: Knight.glb, position: [-1, 0, 0], rotation: [0, 90, 0] }, b: { model: mannequiny-0.3.0.glb, position: [1, 0, 0], rotation: [0, -90, 0] }";
    assert_clear(
        &in_corpus(&framing(pair, "actor: b, over: a, size: close")),
        [("b", 0.12), ("a", 0.6)],
    );
    assert_clear(
        &in_corpus(&framing(pair, "actor: a, over: b, size: close")),
        [("a", 0.6), ("b", 0.12)],
    );
}
