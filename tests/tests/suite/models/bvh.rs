use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::Run;

use super::*;

const STEP: &str = include_str!("../../../../fuzz/seeds/step.bvh");

fn assert_is_the_step(text: impl AsRef<[u8]>) {
    let model = read("step.bvh", text).unwrap();
    assert_eq!(model.animations()[0].duration(), Time::from_flicks(Time::FLICKS_PER_SECOND / 15));
    let foot = |frame: f64| place(&pose(&model, "step", frame / 30.0), "Left Leg_end");
    assert_near(foot(0.0), [10.0, 50.0, 0.0], 1e-4);
    // About X first, which takes (10, -40, 0) to (10, 0, -40), and then about Z.
    assert_near(foot(1.0), [0.0, 100.0, -35.0], 1e-3);
    // About Z first, which takes (0, -40, 0) to (40, 0, 0), where X leaves it.
    assert_near(foot(2.0), [50.0, 90.0, 10.0], 1e-3);
}

#[test]
fn angles_apply_in_each_joints_own_order_and_positions_replace_offsets() {
    assert_is_the_step(STEP);
}

#[test]
fn files_as_other_programs_write_them_give_the_same_motion() {
    assert_is_the_step(STEP.replace('\n', "\r\n") + "\r\n\u{1a}");
    assert_is_the_step(STEP.replace('\n', "\r"));
    assert_is_the_step(format!("\u{feff}\n{}", STEP.replace("\n\t{", "{").replace("Site", "site")));
    assert_is_the_step(STEP.replace("0.033333", "0,033333").replace("Frames: 3", "Frames:\t2"));
    let wide = format!("\u{feff}{STEP}");
    assert_is_the_step(wide.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
}

#[test]
fn a_damaged_file_is_refused_with_the_line_and_the_cause() {
    let cases = [
        ("Frames: 3", "Frames: 4", "it is truncated: it should have 4 frames, and has 3"),
        ("0 90 5 90", "0 90 5", "line 20 has 8 numbers, and there are 9 channels"),
        ("0 90 5", "0 nan 5", "line 20: expected a number, found \"nan\""),
        ("Xposition", "Wposition", "line 5: expected a channel such as Xposition or Zrotation"),
        ("}\nMOTION", "MOTION", "the braces of joint \"Hips\" are never closed"),
        ("0.033333", "0", "line 18: expected a frame time above 0"),
        ("Frames: 3", "Frames: 999999999", "past the limit of 100000000 numbers"),
        ("HIERARCHY", "<html>", "it is not a BVH file"),
    ];
    for (good, bad, cause) in cases {
        let error = read("step.bvh", STEP.replace(good, bad)).unwrap_err();
        assert!(error.starts_with("`step.bvh`: ") && error.contains(cause), "{error}");
    }
    for length in 0..STEP.trim_end().rfind(' ').unwrap() {
        assert!(read("step.bvh", &STEP[..length]).is_err(), "{length}");
    }
}

/// A body in centimetres whose legs are 90 long. In 1 s it goes 180 forward and lifts its left thigh level.
fn march() -> String {
    let joint = |name: &str, offset: &str, inside: &str| {
        format!("JOINT {name}\n{{ OFFSET {offset} CHANNELS 1 Xrotation\n{inside}}}\n")
    };
    let chain = |joints: [(String, String); 3]| {
        joints
            .iter()
            .rev()
            .fold(String::new(), |inside, (name, offset)| joint(name, offset, &inside))
    };
    let sides = |parts: [(&str, f32, f32); 3]| {
        let side = |(side, sign): (&str, f32)| {
            chain(
                parts.map(|(name, x, y)| (format!("{side}{name}"), format!("{} {y} 0", x * sign))),
            )
        };
        [("Left", 1.0), ("Right", -1.0)].map(side).concat()
    };
    let legs = sides([("UpLeg", 10.0, 0.0), ("Leg", 0.0, -45.0), ("Foot", 0.0, -45.0)]);
    let arms = sides([("Arm", 20.0, 30.0), ("ForeArm", 30.0, 0.0), ("Hand", 25.0, 0.0)]);
    let spine = joint("Spine", "0 15 0", &(arms + &joint("Head", "0 45 0", "")));
    let still = "0 ".repeat(13);
    format!(
        "HIERARCHY\nROOT Hips\n{{ OFFSET 0 0 0 CHANNELS 3 Xposition Yposition Zposition\n{legs}{spine}}}
MOTION\nFrames: 2\nFrame Time: 1\n0 98 0 0 {still}\n0 98 180 -90 {still}\n"
    )
}

#[test]
fn motion_capture_is_retargeted_whatever_its_units() {
    let source = MemorySource::new()
        .with("march.bvh", march())
        .with("hero.glb", std::fs::read(timeline_fixtures::path("assets/character.glb")).unwrap());
    let text = "
animations: { march: { file: march.bvh } }
actors: { hero: { model: hero.glb, retarget: true } }
tracks: [{ type: animation, actor: hero, root_motion: root, clips: [{ animation: march }] }]";
    let sequence = Loader::new().with_source(source).load_contents("main.yaml", text).unwrap();
    let run = Run::at(&sequence, Time::SECOND, 1.0).unwrap();
    let hero = run.stage().actor("hero").unwrap();
    let (pose, rest) = (hero.pose(), Pose::rest(hero.rig()));
    let span = |pose: &Pose, from, to| place(pose, to) - place(pose, from);
    let leg = span(&rest, "left_upper_leg", "left_foot").length();
    assert_near(hero.placement().position, [0.0, 0.0, 2.0 * leg], 0.03);
    assert_near(span(pose, "left_upper_leg", "left_lower_leg").normalize(), Vec3::Z, 0.02);
    let standing = |pose: &Pose| place(pose, "right_foot").y;
    assert!((standing(pose) - standing(&rest)).abs() < 0.02, "{}", standing(pose));
}
