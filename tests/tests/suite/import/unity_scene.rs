//! Unity scenes, prefabs and model files. Expected places are Unity's with X mirrored.

use timeline_tracks::Time;
use timeline_tracks::glam::{Quat, Vec3};
use timeline_tracks::tracks::animation::Model;

use super::unity_files::*;

#[test]
fn offsets_and_the_scene_place_a_recorded_clip_as_unity_does() {
    let forward = recorded(9, "m_PositionCurves", [0.0, 0.0, 7.0], [0.0, 0.0, 12.0]);
    let tipping = recorded(8, "m_EulerCurves", [0.0; 3], [90.0, 0.0, 0.0]);
    let objects = [
        track(
            1,
            ANIMATION,
            &["m_InfiniteClip: {fileID: 8}", "m_InfiniteClipOffsetPosition: {x: 0, y: 3, z: 2}"],
            &[],
        ),
        track(
            2,
            ANIMATION,
            &["m_InfiniteClip: {fileID: 9}", "m_EulerAngles: {x: 0, y: 90, z: 0}"],
            &[],
        ),
        track(
            3,
            ANIMATION,
            &["m_TrackOffset: 1"],
            &[(0.0, 1.0, &["m_Clip: {fileID: 9}", "m_RemoveStartOffset: 1"])],
        ),
        forward,
        tipping,
    ];
    let scene = [
        thing(10, "Lid", 0, &[]),
        thing(
            20,
            "Road",
            0,
            &[&at(1.0, 0.0, 0.0), QUARTER_TURN, "m_LocalScale: {x: 2, y: 2, z: 2}"],
        ),
        thing(30, "Cart", 20, &[]),
        thing(40, "Car", 0, &[&at(0.0, 2.0, 100.0)]),
        director(&[(1, 10), (2, 30), (3, 40)], &[]),
    ];
    let found = Project::new().import(&[1, 2, 3], &objects, &scene);
    found.assert_at(1.0, "Lid", None, [0.0, 3.0, 2.0]);
    // 12 m forward, turned a quarter by the track and another by the road, which doubles it.
    found.assert_at(1.0, "Cart", None, [-1.0, 0.0, -24.0]);
    let facing = Quat::from_array(found.frame(1.0).actors["Cart"].rotation) * Vec3::Z;
    assert!(facing.distance(Vec3::NEG_Z) < 1e-5, "{facing}");
    found.assert_at(1.0, "Car", None, [0.0, 2.0, 105.0]);
}

#[test]
fn prefabs_give_their_parts_with_the_overrides_of_every_level() {
    let sword = thing(10, "Sword", 0, &[]) + &cube(10, "red");
    // The knight holds an instance of the sword, and overrides its place and its size.
    let held =
        instance(50, "sword", &[(11, "m_LocalPosition.x", "1"), (11, "m_LocalScale.y", "3")])
            .replace("{m_Modifications", "{m_TransformParent: {fileID: 21}, m_Modifications");
    let knight =
        thing(20, "Knight", 0, &[]) + &cube(20, "red") + &thing(30, "Shield", 20, &[]) + &held;
    let red = object(
        21,
        2100000,
        &["m_SavedProperties: {m_Colors: [_Color: {r: 1, g: 0.5, b: 0, a: 1}]}"],
    );
    let project = Project::new()
        .with("sword.prefab", sword, "")
        .with("knight.prefab", knight, "")
        .with("red.mat", red, "");
    let scene = [
        instance(
            1,
            "knight",
            &[(21, "m_LocalPosition.z", "10"), (50 ^ 11, "m_LocalPosition.y", "2")],
        ),
        stub(1, 2, 1, 50 ^ 10),
        stub(1, 3, 1, 30),
        director(&[(1, 2), (2, 3)], &[]),
    ];
    let tracks = [
        track(1, ACTIVATION, &[], &[(0.0, 1.0, &[])]),
        track(2, ACTIVATION, &[], &[(1.0, 1.0, &[])]),
    ];
    let found = project.import(&[1, 2], &tracks, &scene);
    let active =
        |seconds| ["Sword", "Shield", "set"].map(|name| found.frame(seconds).actors[name].active);
    assert_eq!([active(0.5), active(1.5)], [[true, false, true], [false, true, true]]);
    assert_eq!(found.bounds("Sword"), [[-1.5, 0.5, 9.5], [-0.5, 3.5, 10.5]]);
    assert_eq!(found.bounds("set"), [[-0.5, -0.5, 9.5], [0.5, 0.5, 10.5]]);
    let look =
        found.sequence.actor("set").unwrap().attachment::<Model>().unwrap().appearance().unwrap();
    assert!(look.materials[0].base_colour.truncate().distance(Vec3::new(1.0, 0.21404, 0.0)) < 1e-4);
}

#[test]
fn a_director_in_a_prefab_takes_the_scenes_bindings_and_not_another_timelines() {
    let stale = "{key: {fileID: 1, guid: other}, value: {fileID: 10}}, {key";
    let prefab =
        thing(10, "OldDoor", 0, &[]) + &director(&[(1, 0)], &[]).replacen("{key", stale, 1);
    let scene = [
        thing(20, "Door", 0, &[]),
        instance(1, "cutscene", &[(999, "m_SceneBindings.Array.data[1].value", "&20")]),
    ];
    let found = Project::new().with("cutscene.prefab", prefab, "").import(
        &[1],
        &[track(1, ACTIVATION, &[], &[(0.0, 1.0, &[])])],
        &scene,
    );
    assert_eq!(found.frame(0.0).actors.keys().collect::<Vec<_>>(), ["Door"]);
}

#[test]
fn what_an_animated_object_holds_goes_with_it_and_is_hidden_with_it() {
    let objects = [
        track(1, ANIMATION, &["m_InfiniteClip: {fileID: 9}"], &[]),
        track(2, ANIMATION, &["m_InfiniteClip: {fileID: 8}"], &[]),
        track(3, ACTIVATION, &[], &[(0.0, 0.75, &[])]),
        track(4, ACTIVATION, &[], &[(0.25, 0.75, &[])]),
        recorded(9, "m_PositionCurves", [0.0; 3], [0.0, 0.0, 10.0]),
        recorded(8, "m_PositionCurves", [1.0, 0.0, 0.0], [1.0, 4.0, 0.0]),
    ];
    let scene = [
        thing(10, "Ship", 0, &[]),
        thing(20, "Deck", 10, &[&at(0.0, 1.0, 0.0), QUARTER_TURN]),
        thing(30, "Flag", 20, &[]) + &cube(30, "none"),
        thing(40, "Lamp", 20, &[&at(0.0, 0.0, 2.0)]),
        director(&[(1, 10), (2, 30), (3, 10), (4, 40)], &[]),
    ];
    let found = Project::new().import(&[1, 2, 3, 4], &objects, &scene);
    found.assert_at(0.5, "Flag", Some("Flag"), [0.0, 3.0, 4.0]);
    found.assert_at(0.5, "Lamp", None, [-2.0, 1.0, 5.0]);
    let active = |seconds| ["Flag", "Lamp"].map(|name| found.frame(seconds).actors[name].active);
    assert_eq!([0.1, 0.5, 0.9].map(active), [[true, false], [true, true], [false, false]]);
}

#[test]
fn a_clip_in_a_model_file_plays_its_own_frames_at_the_models_scale() {
    let settings = "ModelImporter:
  internalIDToNameTable: [{first: {74: 7400002}, second: Late}]
  meshes: {globalScale: 2, useFileScale: 1}
  animations: {clipAnimations: [{name: Early}, {name: Late, takeName: Rig|kick, firstFrame: 45, lastFrame: 60}]}";
    let import = |more: &[String]| {
        let project = Project::new().with(
            "leg.fbx",
            include_str!("../../../../fuzz/seeds/every_part.fbx"),
            settings,
        );
        let scene = [
            instance(1, "leg", &[(MODEL_ROOT[1], "m_LocalPosition.x", "5")]),
            stub(95, 2, 1, MODEL_ROOT[2]),
            director(&[(1, 2)], &[]),
        ];
        let clip =
            track(1, ANIMATION, &[], &[(0.0, 0.5, &["m_Clip: {fileID: 7400002, guid: leg}"])]);
        let found = project.import(&[1], &[clip], &[&scene, more].concat());
        // Frame 45 is half way through the take, where the hip has turned 45°.
        let half = std::f32::consts::FRAC_1_SQRT_2;
        found.assert_at(0.0, "leg", Some("Knee"), [-5.0 + half, 2.0 - half, 0.0]);
        found.assert_at(0.5, "leg", Some("Knee"), [-4.0, 2.0, 0.0]);
        found
    };
    assert!(import(&[]).text.contains("model: leg.fbx"));

    let dressed = import(&[
        stub(4, 4, 1, MODEL_ROOT[1]),
        thing(10, "Hat", 3, &[&at(0.0, 3.0, 0.0)]) + &cube(10, "none"),
    ]);
    assert!(dressed.text.contains("model: out.models/leg.glb"));
    assert_eq!(dressed.bounds("leg"), [[-5.5, 0.4, -0.5], [-2.8, 3.5, 0.5]]);
}

#[test]
fn a_control_clip_shows_its_prefab_under_its_object_for_as_long_as_it_lasts() {
    let project = Project::new().with(
        "box.prefab",
        thing(10, "Box", 0, &[&at(0.0, 1.0, 0.0)]) + &cube(10, "none"),
        "",
    );
    let fields =
        ["prefabGameObject: {fileID: 10, guid: box}", "sourceGameObject: {exposedName: e20}"];
    let scene = [thing(20, "Spot", 0, &[&at(3.0, 0.0, 0.0)]), director(&[], &[20])];
    let found = project.import(&[1], &[track(1, CONTROL, &[], &[(1.0, 1.0, &fields)])], &scene);
    found.assert_at(1.5, "Box", None, [-3.0, 1.0, 0.0]);
    assert_eq!([0.5, 1.5].map(|seconds| found.frame(seconds).actors["Box"].active), [false, true]);
}

#[test]
fn a_muted_group_adds_no_length_and_a_text_may_end_in_a_line_break() {
    let objects = [
        track(1, "dialogue", &[], &[(0.0, 2.0, &["text: 'Hello there.\n\n'"])]),
        track(2, GROUP, &["m_Muted: 1", "m_Children: [{fileID: 3}]"], &[]),
        track(3, ACTIVATION, &[], &[(0.0, 30.0, &[])]),
    ];
    let found = Project::new().import(&[1, 2], &objects, &[]);
    assert_eq!(found.sequence.duration(), Time::from_secs(2));
    assert!(found.text.contains(r#"text: "Hello there.\n""#), "{}", found.text);
}

#[test]
fn a_prefab_that_holds_itself_and_parents_in_a_ring_are_survived() {
    let prefab = thing(10, "Mirror", 0, &[]) + &instance(1, "mirror", &[]);
    let scene = [
        instance(1, "mirror", &[]),
        thing(20, "A", 30, &[]),
        thing(30, "B", 20, &[]),
        director(&[(1, 20)], &[]),
    ];
    let found = Project::new().with("mirror.prefab", prefab, "").import(
        &[1],
        &[track(1, ACTIVATION, &[], &[(0.0, 1.0, &[])])],
        &scene,
    );
    assert_eq!(found.notes, ["prefab `mirror`: it is left empty: it holds itself"]);
}

#[test]
fn curves_on_a_models_blend_shapes_and_parts_are_shown_through_a_mask() {
    let curve = |path: &str, attribute: &str, value: u8| {
        format!(
            "{{path: {path}, attribute: {attribute}, curve: {{m_Curve: [{{time: 0, value: {value}}}]}}}}"
        )
    };
    let curves = format!(
        "m_FloatCurves: [{}, {}]",
        curve("Leg", "blendShape.shapes.bulge", 40),
        curve("Plate", "m_IsActive", 0)
    );
    let objects = [
        track(1, ANIMATION, &["m_InfiniteClip: {fileID: 9}"], &[]),
        object(74, 9, &[&curves, "m_AnimationClipSettings: {m_StopTime: 1}"]),
        track(
            2,
            ANIMATION,
            &["m_AvatarMask: {fileID: 1, guid: knee}"],
            &[(0.0, 1.0, &["m_Clip: {fileID: 7, guid: leg}"])],
        ),
    ];
    let project = Project::new()
        .with("leg.fbx", include_str!("../../../../fuzz/seeds/every_part.fbx"), "")
        .with(
            "knee.mask",
            object(
                319,
                1,
                &["m_Elements: [{m_Path: Hip, m_Weight: 0}, {m_Path: Leg, m_Weight: 0}]"],
            ),
            "",
        );
    // These are the ids that Unity 2019.1 gives a model's root.
    let scene = [
        instance(1, "leg", &[(-927199367670048503, "m_Name", "Left")]),
        stub(1, 2, 1, -927199367670048503),
        director(&[(1, 2), (2, 2)], &[]),
    ];
    let found = project.import(&[1, 2], &objects, &scene);
    found.assert_at(1.0, "Left", Some("Knee"), [0.0, 0.5, 0.0]);
    let left = &found.frame(1.0).actors["Left"];
    assert_eq!(left.nodes.iter().find(|node| node.name == "Leg").unwrap().morph, [0.4]);
    let plate = left.nodes.iter().position(|node| node.name == "Plate").unwrap();
    let visible = format!("nodes/{plate}/extensions/KHR_node_visibility/visible");
    assert_eq!(serde_json::json!(left.properties[&*visible]), false);
}

#[test]
fn angles_under_a_tilted_offset_turn_evenly_through_more_than_a_whole_turn() {
    let tilted = ["m_InfiniteClip: {fileID: 9}", "m_EulerAngles: {x: 90, y: 0, z: 0}"];
    let objects = [
        track(1, ANIMATION, &tilted, &[]),
        recorded(9, "m_EulerCurves", [0.0; 3], [0.0, 500.0, 0.0]),
    ];
    let scene = [thing(10, "Fan", 0, &[]), director(&[(1, 10)], &[])];
    let found = Project::new().import(&[1], &objects, &scene);
    for step in 0..=50 {
        let turn = Quat::from_rotation_x(90_f32.to_radians())
            * Quat::from_rotation_y((-10.0 * step as f32).to_radians());
        let shown = Quat::from_array(found.frame(f64::from(step) / 50.0).actors["Fan"].rotation);
        assert!((shown * Vec3::Z).distance(turn * Vec3::Z) < 2e-3, "at {step}: {shown}");
    }
    assert_eq!(found.notes, [""; 0]);
}

#[test]
fn an_object_that_unity_does_not_draw_is_hidden_unless_its_prefab_is_missing() {
    let scene = [
        thing(10, "Empty", 0, &[]),
        thing(20, "Holder", 0, &[]),
        thing(30, "Lamp", 20, &[]) + &cube(30, "none"),
        instance(1, "gone", &[(7, "m_Name", "Lost")]),
        stub(1, 2, 1, 7),
        director(&[(1, 10), (2, 20), (3, 30), (4, 2)], &[]),
    ];
    let tracks = [1, 2, 3, 4].map(|id| track(id, ACTIVATION, &[], &[(0.0, 1.0, &[])]));
    let frame = Project::new().import(&[1, 2, 3, 4], &tracks, &scene).frame(0.5);
    let is_hidden = |name: &str| {
        let nodes = &frame.actors[name].nodes;
        !nodes.is_empty() && nodes.iter().all(|node| !node.visible)
    };
    assert_eq!(["Empty", "Holder", "Lamp", "Lost"].map(is_hidden), [true, true, false, false]);
}

#[test]
fn a_sprites_empty_parts_are_hidden_and_a_lost_meshs_bones_are_not() {
    let sprite = |id: i64| object(212, id + 2, &[&format!("m_GameObject: {{fileID: {id}}}")]);
    let scene = [
        thing(10, "Player", 0, &[]) + &sprite(10),
        thing(20, "Eye", 10, &[]),
        thing(30, "Bride", 0, &[]),
        thing(40, "Veil", 30, &[]) + &sprite(40),
        thing(50, "Pivot", 30, &[]),
        thing(60, "Lost", 0, &[])
            + &object(137, 62, &["m_GameObject: {fileID: 60}", "m_Mesh: {fileID: 1, guid: gone}"]),
        thing(70, "Bone", 60, &[]),
        director(&[(1, 10), (2, 30), (3, 60)], &[]),
    ];
    let tracks = [1, 2, 3].map(|id| track(id, ACTIVATION, &[], &[(0.0, 1.0, &[])]));
    let frame = Project::new().import(&[1, 2, 3], &tracks, &scene).frame(0.5);
    let shown = |name: &str| {
        Vec::from_iter(frame.actors[name].nodes.iter().filter(|it| it.visible).map(|it| &*it.name))
    };
    assert_eq!(["Player", "Bride", "Lost"].map(shown), [["Player"], ["Veil"], ["Bone"]]);
}
