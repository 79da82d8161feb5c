use serde_json::{Value, json};
use timeline_render::{Backdrop, Cast, Shading, Style};
use timeline_tracks::files::gltf;
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::Run;

use super::*;

/// Each bone with its parent and its place in that, for a body that faces +Z.
const BONES: [(&str, usize, [f32; 3]); 13] = [
    ("hips", 0, [0.0, 1.0, 0.0]),
    ("spine", 0, [0.0, 0.2, 0.0]),
    ("head", 1, [0.0, 0.4, 0.0]),
    ("leftUpperLeg", 0, [0.1, 0.0, 0.0]),
    ("leftLowerLeg", 3, [0.0, -0.45, 0.0]),
    ("leftFoot", 4, [0.0, -0.45, 0.0]),
    ("rightUpperLeg", 0, [-0.1, 0.0, 0.0]),
    ("rightLowerLeg", 6, [0.0, -0.45, 0.0]),
    ("rightFoot", 7, [0.0, -0.45, 0.0]),
    ("leftUpperArm", 1, [0.2, 0.2, 0.0]),
    ("leftLowerArm", 9, [0.3, 0.0, 0.0]),
    ("leftHand", 10, [0.3, 0.0, 0.0]),
    ("leftThumbProximal", 11, [0.05, 0.0, 0.02]),
];
/// The index of the node after the bones.
const EXTRA: usize = BONES.len();

/// Bones that are all called `b`, then a node `face`, and accessors of `lists`. `facing` is 1 or −1.
fn document(facing: f32, lists: &[(&str, &[f32])]) -> Value {
    let node = |(index, &(_, _, [x, y, z])): (usize, &(&str, usize, [f32; 3]))| {
        let children: Vec<_> = (1..EXTRA).filter(|&child| BONES[child].1 == index).collect();
        json!({ "name": "b", "translation": [x * facing, y, z * facing], "children": children })
    };
    let nodes: Value =
        BONES.iter().enumerate().map(node).chain([json!({ "name": "face" })]).collect();
    let (mut accessors, mut data) = (Vec::new(), String::new());
    for (shape, numbers) in lists {
        let count = numbers.len() / shape[3..].parse().unwrap_or(1);
        accessors
            .push(json!({ "bufferView": 0, "byteOffset": data.len() / 3, "componentType": 5126,
            "type": shape, "count": count }));
        data.extend(numbers.iter().flat_map(|it| it.to_le_bytes()).map(|it| format!("%{it:02X}")));
    }
    json!({
        "asset": { "version": "2.0" }, "nodes": nodes, "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": data.len() / 3 }],
        "buffers": [{ "uri": format!("data:,{data}"), "byteLength": data.len() / 3 }],
    })
}

fn bone_map() -> Value {
    BONES.iter().enumerate().map(|(node, bone)| (bone.0, json!({ "node": node }))).collect()
}

/// Its face has two morph targets. `happy` is half of the second and turns it red, and `blink` is all of the first.
fn avatar(version: u8) -> String {
    let corners = [-9.0, -9.0, 0.0, 9.0, -9.0, 0.0, 0.0, 9.0, 0.0];
    let mut file = document(if version == 0 { -1.0 } else { 1.0 }, &[("VEC3", &corners)]);
    file["nodes"][EXTRA]["mesh"] = 0.into();
    file["materials"] = json!([{ "name": "skin", "doubleSided": true }]);
    let targets = json!([{ "POSITION": 0 }, { "POSITION": 0 }]);
    file["meshes"] = json!([{ "extras": { "targetNames": ["blink", "smile"] },
        "primitives": [{ "attributes": { "POSITION": 0 }, "targets": targets, "material": 0 }] }]);
    let listed =
        BONES.iter().enumerate().map(|(node, bone)| json!({ "bone": bone.0, "node": node }));
    let red = [1, 0, 0, 1];
    file["extensions"] = match version {
        0 => json!({ "VRM": {
            "humanoid": { "humanBones": listed.collect::<Value>() },
            "blendShapeMaster": { "blendShapeGroups": [
                { "name": "Joy", "presetName": "joy", "binds": [{ "mesh": 0, "index": 1, "weight": 50 }],
                  "materialValues": [{ "materialName": "skin", "propertyName": "_Color", "targetValue": red }] },
                { "name": "Blink", "presetName": "blink", "binds": [{ "mesh": 0, "index": 0, "weight": 100 }] },
                { "name": "Smug", "presetName": "unknown", "binds": [{ "mesh": 0, "index": -1, "weight": 100 }] },
            ] },
        } }),
        _ => json!({ "VRMC_vrm": {
            "humanoid": { "humanBones": bone_map() },
            "expressions": { "custom": { "Smug": { "isBinary": true, "overrideBlink": "block" } }, "preset": {
                "happy": { "morphTargetBinds": [{ "node": EXTRA, "index": 1, "weight": 0.5 }], "overrideBlink": "blend",
                    "materialColorBinds": [{ "material": 0, "type": "color", "targetValue": red }] },
                "blink": { "morphTargetBinds": [{ "node": EXTRA, "index": 0, "weight": 1 }] },
            } },
        } }),
    };
    file.to_string()
}

/// In 1 s the hips go 1 m forward, the left arm swings to the front, and `happy` rises to 1.
fn greeting() -> String {
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let mut file = document(
        1.0,
        &[
            ("SCALAR", &[0.0, 1.0]),
            ("VEC3", &[0.0, 1.0, 0.0, 0.0, 1.0, 1.0]),
            ("VEC4", &[0.0, 0.0, 0.0, 1.0, 0.0, -half, 0.0, half]),
            ("VEC3", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]),
        ],
    );
    let channels =
        [(0, "translation"), (9, "rotation"), (EXTRA, "translation")].into_iter().enumerate();
    let channels = channels.map(
        |(at, (node, path))| json!({ "sampler": at, "target": { "node": node, "path": path } }),
    );
    let samplers = [1, 2, 3].map(|output| json!({ "input": 0, "output": output }));
    file["animations"] = json!([{ "channels": channels.collect::<Value>(), "samplers": samplers }]);
    file["extensions"] = json!({ "VRMC_vrm_animation": {
        "humanoid": { "humanBones": bone_map() },
        "expressions": { "preset": { "happy": { "node": EXTRA } } },
    } });
    file.to_string()
}

fn greeted(avatar: impl Into<Vec<u8>>, greeting: impl Into<Vec<u8>>) -> timeline_tracks::Sequence {
    let source =
        MemorySource::new().with("a.vrm", avatar.into()).with("hello.vrma", greeting.into());
    let text = "
animations: { hello: { file: hello.vrma } }
actors: { a: { model: a.vrm }, eye: { camera: {}, position: [0, 0, 3] } }
tracks:
  - { type: animation, actor: a, clips: [{ animation: hello }] }
  - { type: camera, clips: [{ actor: eye, duration: 1 }] }";
    let sequence = Loader::new().with_source(source).load_contents("main.yaml", text).unwrap();
    assert!(sequence.warnings().is_empty(), "{}", sequence.warnings());
    sequence
}

#[test]
fn both_versions_face_forward_with_roles_from_their_tables_and_the_same_expressions() {
    for (version, thumb) in [(0, "left_thumb_1"), (1, "left_thumb_2")] {
        let model = read("a.vrm", avatar(version)).unwrap();
        let rest = Pose::rest(model.rig());
        assert_near(place(&rest, "left_hand"), [0.8, 1.4, 0.0], 1e-6);
        assert_near(place(&rest, thumb), [0.85, 1.4, 0.02], 1e-6);
        let holder = &model.rig().nodes()[model.expressions().unwrap().node()];
        assert_eq!(holder.morph_names(), ["happy", "blink", "Smug"]);
        assert_eq!(model.rig().nodes()[EXTRA].morph_names(), ["blink (target)", "smile"]);
    }
}

#[test]
fn an_animation_plays_alike_on_both_versions_and_its_expression_is_drawn_and_baked() {
    for version in [0, 1] {
        let sequence = greeted(avatar(version), greeting());
        let run = Run::at(&sequence, Time::SECOND, 1.0).unwrap();
        assert_near(
            place(run.stage().actor("a").unwrap().pose(), "left_hand"),
            [0.2, 1.4, 1.6],
            1e-3,
        );

        let style = Style { shading: Shading::Unlit, backdrop: Backdrop::None };
        let picture = Cast::new(&run, style).picture(run.stage(), 1.0).draw([4, 4]);
        assert_eq!(picture.pixels()[5], [255, 0, 0, 255]);

        let baked = gltf::bake(&mut Run::new(&sequence, None).unwrap(), Time::ZERO..Time::SECOND);
        let baked = read("out.glb", baked.unwrap().bytes()).unwrap();
        let end = pose(&baked, "main", 1.0);
        assert_eq!(end.morph(EXTRA), [0.0, 0.5]);
        let colour = baked.rig().find_property("materials/0/pbrMetallicRoughness/baseColorFactor");
        assert_eq!(end.numbers(colour.unwrap()), [1.0, 0.0, 0.0, 1.0]);
    }
}

#[test]
fn an_expression_holds_back_blinking_as_it_says() {
    let model = read("a.vrm", avatar(1)).unwrap();
    let expressions = model.expressions().unwrap();
    for (weights, shown) in [
        ([0.0, 0.8, 0.0], [0.8, 0.0]),
        ([0.5, 0.8, 0.0], [0.4, 0.25]),
        ([0.0, 0.8, 0.5], [0.8, 0.0]),
        ([0.0, 0.8, 0.6], [0.0, 0.0]),
    ] {
        let mut pose = Pose::rest(model.rig());
        pose.morph_mut(expressions.node()).copy_from_slice(&weights);
        assert_eq!(expressions.morph(&pose, EXTRA), shown, "{weights:?}");
    }
}

#[test]
fn a_bone_that_is_no_node_is_refused_with_its_place() {
    let error = read("a.vrm", avatar(1).replace(r#""head":{"node":2}"#, r#""head":{"node":99}"#));
    let place = "extensions.VRMC_vrm.humanoid.humanBones.head";
    assert_eq!(
        error.unwrap_err(),
        format!("`a.vrm`: {place}: refers to nodes[99], and there are 14")
    );
}

#[test]
fn mutated_avatars_are_drawn_or_warned_of() {
    crate::mutations::run(
        timeline_tests::untrusted::picture,
        &[avatar(0), avatar(1), greeting()],
        600,
    );
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn a_real_animation_raises_a_real_avatars_arm_and_cheers_it_up() {
    let file =
        |name| std::fs::read(timeline_tests::shared().join("corpus/vrm").join(name)).unwrap();
    let sequence = greeted(file("expressions.vrm"), file("test.vrma"));
    let source = read("test.vrma", file("test.vrma")).unwrap();
    let mut happiest = 0.0_f32;
    for quarter in 0..12 {
        let run = Run::at(&sequence, Time::from_millis(250 * quarter), 1.0).unwrap();
        let ours = run.stage().actor("a").unwrap().pose();
        let theirs = pose(&source, "", quarter as f64 / 4.0);
        let arm = |pose| (place(pose, "right_hand") - place(pose, "right_upper_arm")).normalize();
        assert_near(arm(ours), arm(&theirs), 0.01);
        happiest = happiest.max(ours.morph(ours.rig().find_node("expressions").unwrap())[0]);
    }
    assert_eq!(happiest, 1.0);
}
