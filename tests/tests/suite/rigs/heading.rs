//! The heading that root motion gives an actor that tumbles, and the `range` of an animation.

use timeline_tests::story::assert_refused;
use timeline_tracks::scene::rotation;

use super::*;

/// The actor's yaw in degrees, and its nose in the world, at each fiftieth of a second.
fn tumble(keys: &str, root_motion: &str) -> Vec<(f64, Vec3)> {
    let text = format!(
        "
animations: {{ tumble: {{ channels: [{{ node: hips, property: rotation, keys: [{keys}] }}] }} }}
actors: {{ a: {{ nodes: [{{ name: hips }}, {{ name: nose, parent: hips, position: [0, 1, 1] }}] }} }}
tracks: [{{ type: animation, actor: a, {root_motion} clips: [{{ animation: tumble, post: hold }}] }}]"
    );
    let sequence = load(&text, MemorySource::new());
    let frame = |step| {
        let run = run_at(&sequence, f64::from(step) / 50.0);
        let yaw = rotation::yaw(run.stage().actor("a").unwrap().placement().rotation);
        (yaw.to_degrees(), joint(run.stage(), "a", "nose"))
    };
    (0..=50).map(frame).collect()
}

#[test]
fn a_roll_or_a_cartwheel_leaves_the_heading_alone_and_a_turn_within_it_is_gradual() {
    let cases = [
        ("[0, 0, 3]", "[360, 0, 3]", 0.0),
        ("[3, 0, 0]", "[3, 0, 360]", 0.0),
        ("[0, 0, 3]", "[180, 0, 3]", 0.0),
        ("[180, 0, 3]", "[360, 0, 3]", 0.0),
        ("[0, 0, 3]", "[360, 90, 3]", 90.0),
        ("[90, 0, 0]", "[90, 120, 0]", 120.0),
    ];
    for (from, to, turn) in cases {
        let keys = format!("{{ time: 0, value: {from} }}, {{ time: 1, value: {to} }}");
        let (moving, still) = (tumble(&keys, "root_motion: hips,"), tumble(&keys, ""));
        for (step, (&(yaw, nose), &(_, wanted))) in moving.iter().zip(&still).enumerate() {
            assert!(
                (yaw - turn * step as f64 / 50.0).abs() < 4.0,
                "{from} to {to}: {yaw} at step {step}"
            );
            assert!(
                (nose.y - wanted.y).abs() < 1e-4 && nose.distance(wanted) < 0.05,
                "{from} to {to}"
            );
        }
    }
}

#[test]
fn travel_on_a_node_above_the_named_one_moves_the_actor_too() {
    let text = "
animations:
  stride:
    channels:
      - { node: root, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 1, value: [0, 0, 2] }] }
      - { node: hips, property: position, keys: [{ time: 0, value: [0, 1, 0] }, { time: 1, value: [1, 0.5, 0] }] }
actors: { a: { nodes: [{ name: root }, { name: hips, parent: root, position: [0, 1, 0] }] } }
tracks: [{ type: animation, actor: a, root_motion: hips, clips: [{ animation: stride, loop: true, end: 2 }] }]";
    let run = run_at(&load(text, MemorySource::new()), 1.5);
    assert_near(run.stage().actor("a").unwrap().placement().position, [1.5, 0.0, 3.0]);
    assert_near(joint(run.stage(), "a", "hips"), [1.5, 0.75, 3.0]);
}

fn late_cycle(keys: &str, track: &str) -> String {
    format!(
        "
animations:
  stride: {{ {keys}, channels: [{{ node: hips, property: position, keys: [{{ time: 0.5, value: [0, 0, 0] }}, {{ time: 2.5, value: [0, 2, 4] }}] }}] }}
actors: {{ a: {{ nodes: [{{ name: hips }}] }} }}
tracks: [{{ type: animation, actor: a, {track} clips: [{{ animation: stride, end: 9 }}] }}]"
    )
}

#[test]
fn a_range_is_what_plays_loops_and_travels() {
    let hips = |keys, track, time| {
        joint(
            run_at(&load(&late_cycle(keys, track), MemorySource::new()), time).stage(),
            "a",
            "hips",
        )
    };
    assert_near(hips("range: [0.5, 1.5], loop: true", "", 2.25), [0.0, 0.25, 0.5]);
    assert_near(
        hips("range: [0.5, 1.5], loop: true", "root_motion: hips,", 2.25),
        [0.0, 0.25, 4.5],
    );
    assert_near(hips("range: [1, 2], duration: 3", "", 2.25), [0.0, 1.5, 3.0]);
    assert_near(hips("range: [1, 2.5004]", "", 8.0), [0.0, 2.0, 4.0]);
}

#[test]
fn a_range_must_run_forward_within_the_source() {
    for range in ["[1, 1]", "[2, 1]", "[1, 3]"] {
        assert_refused(
            &late_cycle(&format!("range: {range}"), ""),
            &[],
            &["main.yaml:3:", "within 0 to 2.5 s"],
        );
    }
}
