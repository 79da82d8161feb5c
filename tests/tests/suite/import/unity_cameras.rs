//! Cinemachine's cameras, sequencers and paths. Expected places are Unity's with X mirrored.

use timeline_tracks::Time;
use timeline_tracks::glam::{Quat, Vec3};
use timeline_tracks::stage::Run;
use timeline_tracks::tracks::camera::CameraDriver;

use super::unity_files::*;

/// A camera of Cinemachine 2 with one of its stages on it.
fn camera(id: i64, name: &str, place: &[&str], fields: &[&str], stage: (&str, &[&str])) -> String {
    let owner = format!("m_GameObject: {{fileID: {id}}}");
    thing(id, name, 0, place)
        + &script(
            id + 2,
            "45e653bab7fb20e499bda25e1b646fea",
            &[&[&*owner, "m_Lens: {FieldOfView: 30}"], fields].concat(),
        )
        + &script(id + 3, stage.0, &[&[&*owner], stage.1].concat())
}

#[test]
fn cinemachines_cameras_have_their_place_lens_aim_follow_and_priority() {
    let shot = |id: i64| format!("VirtualCamera: {{exposedName: e{id}}}");
    let objects = [
        track(1, ANIMATION, &["m_InfiniteClip: {fileID: 9}"], &[]),
        track(2, CINEMACHINE, &["TrackPriority: 10"], &[(0.0, 1.0, &[&shot(22)])]),
        track(3, CINEMACHINE, &[], &[(0.0, 2.0, &[&shot(32)]), (3.0, 1.0, &[&shot(32)])]),
        recorded(9, "m_PositionCurves", [0.0; 3], [0.0, 0.0, 10.0]),
    ];
    let composer =
        ("f4044717213e31446939f7bd49c896ea", &["m_TrackedObjectOffset: {x: 0, y: 2, z: 0}"][..]);
    let transposer = (
        "fa7155796051b734daa718462081dc5f",
        &["m_BindingMode: 1", "m_FollowOffset: {x: 1, y: 2, z: -3}"][..],
    );
    let scene = [
        thing(10, "Car", 0, &[]),
        camera(20, "Aimed", &[&at(5.0, 2.0, 0.0)], &["m_LookAt: {fileID: 11}"], composer),
        camera(30, "Chase", &[], &["m_Follow: {fileID: 11}"], transposer),
        camera(40, "Idle", &[&at(0.0, 9.0, 0.0), QUARTER_TURN], &["m_Priority: 11"], ("none", &[])),
        director(&[(1, 10)], &[22, 32]),
    ];
    let found = Project::new().import(&[1, 2, 3], &objects, &scene);
    for (seconds, name, position, ahead) in [
        (0.5, "Aimed", [-5.0, 2.0, 0.0], Vec3::new(1.0, 0.0, 1.0).normalize()),
        (1.5, "Chase", [-1.0, 2.0, 7.0], Vec3::Z),
        (2.5, "Idle", [0.0, 9.0, 0.0], Vec3::NEG_X),
    ] {
        let run = Run::at(&found.sequence, Time::from_secs_f64(seconds), 1.0).unwrap();
        let view = run.stage().driver::<CameraDriver>().unwrap().view().unwrap();
        assert_eq!(view.lens().fov, 30.0, "{name}");
        assert!(view.position().distance(position.into()) < 1e-4, "{name}: {view:?}");
        assert!((view.rotation() * Vec3::NEG_Z).distance(ahead) < 1e-4, "{name}: {view:?}");
    }
    assert_eq!(found.notes, [""; 0]);
}

/// Where the view is, and which way it looks.
fn view(found: &Outcome, seconds: f64) -> (Vec3, Vec3) {
    let run = Run::at(&found.sequence, Time::from_secs_f64(seconds), 1.0).unwrap();
    let view = run.stage().driver::<CameraDriver>().unwrap().view().unwrap();
    (view.position(), view.rotation() * Vec3::NEG_Z)
}

/// A camera without a lens, over three that stand 0, 10 and 30 m up and aim at what it looks at.
fn managed(fields: &[&str]) -> Vec<String> {
    let own = ["m_GameObject: {fileID: 10}", "m_Priority: 10", "m_StandbyUpdate: 2"];
    let child = |id: i64, height: f32| {
        let priority = format!("m_Priority: {}", id % 20);
        camera(id, &format!("At {height}"), &[&at(0.0, height, 0.0)], &[&priority], (LOOK, &[]))
            .replace("m_Father: {fileID: 1}", "m_Father: {fileID: 11}")
    };
    vec![
        thing(10, "Manager", 0, &[]),
        script(12, "any", &[&own[..], &["m_LookAt: {fileID: 51}"], fields].concat()),
        child(20, 0.0),
        child(30, 10.0),
        child(40, 30.0),
        thing(50, "Target", 0, &[&at(-10.0, 0.0, 0.0)]),
        director(&[], &[12]),
    ]
}

const LOOK: &str = "1e8b78ac948f05a46a6d8339a503172b";
const SHOT: &str = "VirtualCamera: {exposedName: e12}";

#[test]
fn a_sequencer_holds_and_blends_its_cameras_in_a_shot_and_as_the_scenes_camera() {
    // Without a loop the first blend is not played. The second is linear, and the third is a cut.
    let steps = "m_Instructions: [
        {m_VirtualCamera: {fileID: 22}, m_Hold: 0, m_Blend: {m_Style: 1, m_Time: 9}},
        {m_VirtualCamera: {fileID: 32}, m_Hold: 1, m_Blend: {m_Style: 6, m_Time: 2}},
        {m_VirtualCamera: {fileID: 42}, m_Hold: 1, m_Blend: {m_Style: 0, m_Time: 2}}]";
    let shot = track(1, CINEMACHINE, &[], &[(5.0, 5.0, &[SHOT])]);
    let found = Project::new().import(&[1], &[shot], &managed(&[steps]));
    for (seconds, height) in [(0.0, 0.0), (0.5, 2.5), (2.5, 10.0), (3.0, 30.0), (4.9, 30.0)] {
        for start in [0.0, 5.0] {
            let (position, ahead) = view(&found, start + seconds);
            assert!(
                position.distance(Vec3::Y * height) < 0.1,
                "{seconds}: {position}\n{}",
                found.text
            );
            assert!(ahead.distance((Vec3::X * 10.0 - position).normalize()) < 1e-3, "{ahead}");
        }
    }
    assert_eq!(found.notes, [""; 0]);
}

#[test]
fn a_looping_sequencer_of_version_3_starts_over() {
    let steps = "Instructions: [
        {Camera: {fileID: 22}, Hold: 1, Blend: {Style: 0, Time: 0}},
        {Camera: {fileID: 42}, Hold: 2, Blend: {Style: 0, Time: 0}}]";
    let shot = track(1, CINEMACHINE, &[], &[(0.0, 7.0, &[SHOT])]);
    let found = Project::new().import(&[1], &[shot], &managed(&[steps, "Loop: 1"]));
    let heights = [0.5, 1.5, 3.5, 4.5, 6.5].map(|seconds| view(&found, seconds).0.y);
    assert_eq!(heights, [0.0, 30.0, 0.0, 30.0, 0.0]);
}

#[test]
fn any_other_manager_shows_its_camera_of_highest_priority() {
    let shot = track(1, CINEMACHINE, &[], &[(0.0, 1.0, &[SHOT])]);
    let found = Project::new().import(&[1], &[shot], &managed(&[]));
    assert_eq!(view(&found, 0.5).0, Vec3::Y * 10.0);
    assert_eq!(found.notes.len(), 1, "{:?}", found.notes);
}

/// Keys the script of object 10, or of the one at `path` below it, evenly from 0 to `end` over 1 s.
/// The object 30 is 5 m up, and has the fields of a path.
fn ride(rider: &[String], (path, attribute): (&str, &str), end: f32, fields: &[&str]) -> Outcome {
    let key =
        |time, value| format!("{{time: {time}, value: {value}, inSlope: {end}, outSlope: {end}}}");
    let keys = format!("{{m_Curve: [{}, {}]}}", key(0, 0.0), key(1, end));
    let curves =
        format!("m_FloatCurves: [{{path: '{path}', attribute: {attribute}, curve: {keys}}}]");
    let objects = [
        track(1, ANIMATION, &["m_InfiniteClip: {fileID: 9}"], &[]),
        object(74, 9, &[&curves, "m_AnimationClipSettings: {m_StopTime: 1}"]),
    ];
    let rest = [
        thing(30, "Path", 0, &[&at(0.0, 5.0, 0.0)]),
        script(32, "path", &[&["m_GameObject: {fileID: 30}"], fields].concat()),
        director(&[(1, 10)], &[]),
    ];
    let found = Project::new().import(&[1], &objects, &[rider, &rest].concat());
    assert_eq!(found.notes, [""; 0]);
    found
}

#[test]
fn a_keyed_dolly_rides_its_smooth_path_by_knots() {
    let rider = [
        camera(10, "Crane", &[], &["m_ComponentOwner: {fileID: 21}"], ("none", &[])),
        thing(20, "cm", 10, &[]),
        script(
            22,
            "418e42c7d0405cc48a7b83f63ea53bb3",
            &["m_GameObject: {fileID: 20}", "m_Path: {fileID: 32}", "m_PathPosition: 0"],
        ),
    ];
    let points = "m_Waypoints: [{position: {x: 0}}, {position: {x: 8, z: 8}}, {position: {z: 16}}]";
    let found = ride(&rider, ("cm", "m_PathPosition"), 2.0, &[points]);
    // The natural spline through 0, 8 and 0 is 12t − 4t³, which is 5.5 half way to the middle knot.
    for (seconds, x, z) in [(0.25, 5.5, 4.0), (0.5, 8.0, 8.0), (0.75, 5.5, 12.0), (1.0, 0.0, 16.0)]
    {
        let (position, _) = view(&found, seconds);
        assert!(position.distance(Vec3::new(-x, 5.0, z)) < 3e-3, "{seconds}: {position}");
    }
}

#[test]
fn a_keyed_cart_goes_round_a_closed_spline_at_an_even_pace_and_faces_along_it() {
    let settings = "m_SplineSettings: {Spline: {fileID: 32}, Units: 1}";
    let rider =
        [thing(10, "Cart", 0, &[]), script(12, "cart", &["m_GameObject: {fileID: 10}", settings])];
    // Four arcs with handles of 0.5523 of the radius are a circle, to 0.03% of it.
    let knot = |quarters: u8| {
        let (sin, cos) = (f32::from(quarters) * 45.0).to_radians().sin_cos();
        let at = Quat::from_xyzw(0.0, sin, 0.0, cos) * Vec3::new(-2.0, 0.0, 0.0);
        format!(
            "{{Position: {{x: {}, z: {}}}, TangentIn: {{z: -1.1046}}, TangentOut: {{z: 1.1046}}, \
             Rotation: {{value: {{y: {sin}, w: {cos}}}}}}}",
            at.x, at.z
        )
    };
    let spline =
        format!("m_Splines: [{{m_Closed: 1, m_Knots: [{}]}}]", [0, 1, 2, 3].map(knot).join(", "));
    let found = ride(&rider, ("", "m_SplineSettings.Position"), 1.5, &[&spline]);
    for step in 0..=54 {
        let turn = Quat::from_rotation_y((-10.0 * step as f32).to_radians());
        let cart = &found.frame(f64::from(step) / 54.0).actors["Cart"];
        let (position, ahead) =
            (Vec3::from(cart.position), Quat::from_array(cart.rotation) * Vec3::Z);
        assert!(position.distance(turn * Vec3::new(2.0, 5.0, 0.0)) < 5e-3, "{step}: {position}");
        assert!(ahead.distance(turn * Vec3::Z) < 5e-3, "{step}: {ahead}");
    }
}

#[test]
fn of_unitys_own_cameras_the_deepest_that_fills_the_screen_is_seen() {
    let own = |id: i64, fields: &[&str]| {
        let owner = format!("m_GameObject: {{fileID: {id}}}");
        thing(id, "Camera", 0, &[&at(0.0, id as f32, 0.0)])
            + &object(20, id + 2, &[&[&*owner], fields].concat())
    };
    let scene = [
        own(10, &["m_Depth: -1"]).replace("m_Name", "m_TagString: MainCamera\n  m_Name"),
        own(20, &["m_Depth: 0"]),
        own(30, &["m_Depth: 1", "m_ClearFlags: 3"]),
        own(40, &["m_Depth: 2", "m_NormalizedViewPortRect: {width: 0.2, height: 0.2}"]),
        director(&[(1, 20)], &[]),
    ];
    let found =
        Project::new().import(&[1], &[track(1, ACTIVATION, &[], &[(1.0, 1.0, &[])])], &scene);
    assert_eq!([0.5, 1.5].map(|seconds| view(&found, seconds).0.y), [10.0, 20.0]);
}
