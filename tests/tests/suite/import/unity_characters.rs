//! Humanoid clips, and the states that animator controllers start in.

use timeline_tracks::Time;
use timeline_tracks::glam::Vec3;
use timeline_tracks::stage::Run;

use super::unity_files::*;

/// The values of the muscles that hold a T-pose: each joint's neutral bend over its limit.
const T_POSE: [(&str, f32); 5] = [
    ("Upper Leg Front-Back", 30.0 / 50.0),
    ("Lower Leg Stretch", 1.0),
    ("Arm Down-Up", 40.0 / 100.0),
    ("Arm Front-Back", 30.0 / 100.0),
    ("Forearm Stretch", 1.0),
];

/// A clip of 1 s. It holds a T-pose, but for `curves`, which go straight between two values.
fn humanoid(curves: &[(&str, f32, f32)], more: &[&str]) -> String {
    let sides = ["Left", "Right"].into_iter();
    let held = sides.flat_map(|side| T_POSE.map(|(name, it)| (format!("{side} {name}"), it, it)));
    let all = held.chain(curves.iter().map(|&(name, from, to)| (name.to_owned(), from, to)));
    let written = all.map(|(name, from, to)| {
        let key = |time, value| {
            format!("{{time: {time}, value: {value}, inSlope: {0}, outSlope: {0}}}", to - from)
        };
        format!(
            "{{attribute: {name}, classID: 95, curve: {{m_Curve: [{}, {}]}}}}",
            key(0, from),
            key(1, to)
        )
    });
    let curves = format!("m_FloatCurves: [{}]", written.collect::<Vec<_>>().join(", "));
    let settings = "m_AnimationClipSettings: {m_StopTime: 1, m_LoopTime: 1}";
    object(74, 7400000, &[&["m_Name: Move", &curves, settings], more].concat())
}

/// Plays a humanoid clip for 2 s on an actor that no scene describes.
fn play(clip: String) -> Outcome {
    let clips = track(1, ANIMATION, &[], &[(0.0, 2.0, &["m_Clip: {fileID: 7400000, guid: move}"])]);
    let found = Project::new().with("move.anim", clip, "").import(&[1], &[clips], &[]);
    assert_eq!(found.notes, [""; 0]);
    found
}

/// Where a joint is in the world.
fn joint(found: &Outcome, seconds: f64, actor: &str, name: &str) -> Vec3 {
    let run = Run::at(&found.sequence, Time::from_secs_f64(seconds), 1.0).unwrap();
    let actor = run.stage().actor(actor).unwrap();
    actor.world_position(actor.rig().find_node_or_role(name).unwrap())
}

/// The direction from one joint to another, in the world.
fn bone(found: &Outcome, seconds: f64, actor: &str, ends: [&str; 2]) -> Vec3 {
    let [from, to] = ends.map(|it| joint(found, seconds, actor, it));
    (to - from).normalize()
}

#[test]
fn muscles_turn_joints_from_their_neutral_bends_toward_their_limits() {
    let found = play(humanoid(
        &[
            ("Left Forearm Stretch", 1.0, -1.25),
            ("Right Lower Leg Stretch", 1.0, -1.25),
            ("Right Hand Down-Up", 0.0, 0.75),
            ("Left Upper Leg Front-Back", 0.6, -0.6 - 4.0 / 3.0),
        ],
        &[],
    ));
    let limbs = [
        (["left_upper_arm", "left_lower_arm"], Vec3::X, Vec3::X),
        (["left_lower_arm", "left_hand"], Vec3::X, Vec3::Z),
        (["right_lower_arm", "right_hand"], Vec3::NEG_X, Vec3::NEG_X),
        (["right_hand", "right_middle_1"], Vec3::NEG_X, Vec3::new(-0.866, 0.5, 0.0)),
        (["right_upper_leg", "right_lower_leg"], Vec3::NEG_Y, Vec3::NEG_Y),
        (["right_lower_leg", "right_foot"], Vec3::NEG_Y, Vec3::NEG_Z),
        (["left_upper_leg", "left_lower_leg"], Vec3::NEG_Y, Vec3::Z),
    ];
    for (ends, at_first, half_way) in limbs {
        for (seconds, expected) in [(0.0, at_first), (0.5, half_way), (1.5, half_way)] {
            // The body's legs lean back by up to 3°.
            let shown = bone(&found, seconds, "t1", ends);
            assert!(shown.distance(expected) < 0.06, "{ends:?} at {seconds}: {shown}");
        }
    }
}

#[test]
fn a_humanoid_clip_travels_by_its_centre_of_mass_and_keeps_its_events() {
    let events = "m_Events: [{time: 0.25, functionName: Step}]";
    let found = play(humanoid(&[("RootT.x", 3.0, 4.0), ("RootT.z", 0.0, 2.0)], &[events]));
    // The unit is the height of the standard body's centre of mass.
    found.assert_at(1.5, "t1", None, [-1.5 * 1.066, 0.0, 3.0 * 1.066]);
    let steps = found.sequence.timeline().all_markers().map(|(time, _)| time.as_secs_f64());
    assert_eq!(steps.collect::<Vec<_>>(), [0.25, 1.25]);
}

/// Two of the fixtures' characters under a controller, whose default state is a blend tree. The
/// timeline only shows the first.
fn characters(idle: String) -> Outcome {
    let child =
        |guid, at| format!("{{m_Motion: {{fileID: 7400000, guid: {guid}}}, m_Threshold: {at}}}");
    let children = format!("m_Childs: [{}, {}]", child("run", 0), child("idle", 2));
    let controller = [
        object(
            91,
            1,
            &[
                "m_AnimatorParameters: [{m_Name: calm, m_DefaultFloat: 1.5}]",
                "m_AnimatorLayers: [{m_StateMachine: {fileID: 2}}]",
            ],
        ),
        object(1107, 2, &["m_DefaultState: {fileID: 3}"]),
        object(1102, 3, &["m_Motion: {fileID: 4}"]),
        object(206, 4, &[&children, "m_BlendParameter: calm"]),
    ];
    let project = Project::new()
        .with("body.glb", include_bytes!("../../../../fixtures/assets/character.glb"), "")
        .with("brain.controller", controller.concat(), "")
        .with("idle.anim", idle, "");
    let character = |id: i64, name| {
        let owner = format!("m_GameObject: {{fileID: {}}}", id + 1);
        instance(id, "body", &[(MODEL_ROOT[0], "m_Name", name)])
            + &stub(1, id + 1, id, MODEL_ROOT[0])
            + &object(95, id + 2, &[&owner, "m_Controller: {fileID: 1, guid: brain}"])
    };
    let scene = [character(10, "Hero"), character(20, "Extra"), director(&[(1, 11)], &[])];
    project.import(&[1], &[track(1, ACTIVATION, &[], &[(0.0, 2.0, &[])])], &scene)
}

#[test]
fn characters_play_the_state_that_their_controller_starts_in() {
    let found = characters(humanoid(&[("Left Forearm Stretch", 1.0, -1.25)], &[]));
    for actor in ["Hero", "Extra"] {
        for (seconds, expected) in [(0.0, Vec3::X), (0.5, Vec3::Z), (1.5, Vec3::Z)] {
            let shown = bone(&found, seconds, actor, ["left_lower_arm", "left_hand"]);
            assert!(
                shown.distance(expected) < 0.05,
                "{actor} at {seconds}: {shown}\n{}",
                found.text
            );
        }
    }
}

#[test]
fn a_first_state_that_travels_holds_its_first_pose() {
    for start in [0.0, 2.0] {
        let curves = [("Left Forearm Stretch", -0.125, 1.0), ("RootT.z", start, start + 3.0)];
        let found = characters(humanoid(&curves, &[]));
        let drift = joint(&found, 1.9, "Hero", "hips").with_y(0.0);
        assert!(drift.length() < 0.1, "{drift}\n{}", found.text);
        let shown = bone(&found, 0.9, "Hero", ["left_lower_arm", "left_hand"]);
        assert!(shown.distance(Vec3::Z) < 0.05, "{shown}");
        let note =
            "character `Hero`: its animator's first state travels, so it holds its first pose";
        assert!(found.notes.iter().any(|it| it == note), "{:?}", found.notes);
    }
}

#[test]
fn a_first_state_recorded_away_from_the_origin_plays_where_unity_has_the_character() {
    let curves = [("Left Forearm Stretch", 1.0, -1.25), ("RootT.z", 3.0, 3.0)];
    let centred = humanoid(&curves, &[]);
    let baked = "m_LoopTime: 1, m_LoopBlendPositionXZ: 1, m_KeepOriginalPositionXZ: 1";
    // The unit is the height of the standard body's centre of mass.
    for (clip, z) in [(centred.replace("m_LoopTime: 1", baked), 3.0 * 1.066), (centred, 0.0)] {
        let found = characters(clip);
        assert_eq!(found.sequence.duration(), Time::from_secs(2));
        for actor in ["Hero", "Extra"] {
            let shown = bone(&found, 1.5, actor, ["left_lower_arm", "left_hand"]);
            assert!(shown.distance(Vec3::Z) < 0.05, "{actor}: {shown}\n{}", found.text);
            let hips = joint(&found, 1.5, actor, "hips");
            assert!(hips.with_y(0.0).distance(Vec3::Z * z) < 0.1, "{hips}\n{}", found.text);
        }
    }
}

#[test]
fn a_character_whose_first_state_cannot_be_read_stays_in_the_set() {
    let found = characters("damaged".into());
    assert_eq!(found.frame(0.0).actors.keys().collect::<Vec<_>>(), ["Hero", "set"]);
    let note = "character `Extra`: its animator's first state is left out";
    assert!(found.notes.iter().any(|it| it.starts_with(note)), "{:?}", found.notes);
}
