//! Root motion on tracks: over loops, blends, trims, speed, reverse, seeks and nesting.

use timeline_tests::puppet::{Puppet, assert_near, load, yaw};

/// `walk` goes 1.5 m in its 1 s, `stroll` 1 m/s and `run` 3 m/s for 4 s, and `turn` a quarter
/// turn on the spot. The root hangs under a node that is turned as a Z-up export's is.
fn with_clips(top: &str, clips: &str) -> String {
    let moving = |to: &str, seconds| {
        format!(
            "{{ channels: [{{ node: root, property: position, keys: [{{ time: 0, value: [0, 0, 0] }}, {{ time: {seconds}, value: {to} }}] }}] }}"
        )
    };
    let (walk, stroll, run) =
        (moving("[0, -1.5, 0]", 1), moving("[0, -4, 0]", 4), moving("[0, -12, 0]", 4));
    let hop = moving("[0, -1, 2]", 1);
    format!("
{top}
animations:
  walk: {walk}
  stroll: {stroll}
  run: {run}
  hop: {hop}
  turn: {{ channels: [{{ node: root, property: rotation, keys: [{{ time: 0, value: [0, 0, 0] }}, {{ time: 1, value: [0, 0, 90] }}] }}] }}
actors:
  hero: {{ nodes: [{{ name: armature, rotation: [-90, 0, 0] }}, {{ name: root, parent: armature }}] }}
tracks:
  - type: animation
    actor: hero
    root_motion: root
    clips: {clips}")
}

fn z_at(clips: &str, time: f64) -> f32 {
    Puppet::new(&with_clips("", clips)).seek(time).position().z
}

const WALK: &str = "[{ animation: walk, duration: 4, loop: true }]";

#[test]
fn the_laps_of_a_looping_clip_add_up_by_every_route() {
    let new = || Puppet::new(&with_clips("", WALK));
    let routes = [
        new().run_to(2.5, 1.0 / 60.0).position(),
        new().advance(2.5).position(),
        new().seek(2.5).position(),
    ];
    assert_near(routes[0], [0.0, 0.0, 3.75]);
    assert_eq!(routes, [routes[0]; 3]);

    let mut puppet = new();
    assert_near(puppet.advance(0.9).advance(0.2).hero().root_delta().translation, [0.0, 0.0, 0.3]);
    assert_near(puppet.hero().root_delta().velocity, [0.0, 0.0, 1.5]);
    assert_near(puppet.advance(5.0).position(), [0.0, 0.0, 6.0]);
    assert_near(puppet.advance(1.0).hero().root_delta().velocity, [0.0; 3]);
    puppet.director().set_speed(-1);
    assert_near(puppet.advance(4.0).position(), [0.0; 3]);
}

#[test]
fn velocities_are_blended_into_a_trimmed_clip() {
    let text = with_clips("", "[{ animation: stroll, duration: 2 },
      { animation: run, start: 1, duration: 2, clip_in: 0.5, ease_in: { duration: 1, curve: linear } }]");
    let times = [1.0, 1.5, 2.0, 3.0];
    let (mut fine, mut coarse, mut sought) =
        (Puppet::new(&text), Puppet::new(&text), Puppet::new(&text));
    let zs = times.map(|time| fine.run_to(time, 1.0 / 60.0).position().z);
    assert_near(zs, [1.0, 1.75, 3.0, 6.0]);
    assert_eq!(times.map(|time| coarse.run_to(time, 0.5).position().z), zs);
    assert_eq!(times.map(|time| sought.seek(time).position().z), zs);
    let course: Vec<f32> =
        (0..=600).map(|step| sought.seek(f64::from(step) / 200.0).position().z).collect();
    assert!(course.is_sorted());
}

#[test]
fn a_seek_is_no_part_of_the_root_delta() {
    let mut puppet = Puppet::new(&with_clips("", WALK));
    puppet.advance(0.1).director().seek(timeline_tests::puppet::seconds(3.0));
    assert_near(puppet.advance(0.1).hero().root_delta().translation, [0.0, 0.0, 0.15]);
}

#[test]
fn height_stays_in_the_pose() {
    let mut puppet = Puppet::new(&with_clips("", "[{ animation: hop }]"));
    assert_near(puppet.seek(0.5).position(), [0.0, 0.0, 0.5]);
    assert_near(puppet.hero().world_position(1), [0.0, 1.0, 0.5]);
}

#[test]
fn each_clip_continues_from_the_actors_heading() {
    let mut puppet = Puppet::new(&with_clips(
        "",
        "[{ animation: walk }, { animation: turn }, { animation: walk, start: 3 }]",
    ));
    assert_near(
        [yaw(puppet.seek(1.5).hero().placement()), yaw(puppet.hero().pose().model(1))],
        [45.0, 0.0],
    );
    assert_near(puppet.seek(4.0).position(), [1.5, 0.0, 1.5]);
}

#[test]
fn speed_reverse_and_extrapolation_reach_the_travel() {
    assert_near([z_at("[{ animation: walk, duration: 2, loop: true, speed: 1.5 }]", 2.0)], [4.5]);
    assert_near(
        [z_at("[{ animation: walk, duration: 3, loop: true, reverse: true }]", 2.5)],
        [-3.75],
    );
    let extrapolated = |mode| {
        z_at(
            &format!(
                "[{{ animation: stroll, duration: 1, post: {mode} }}, {{ animation: turn, start: 5 }}]"
            ),
            3.25,
        )
    };
    assert_near(
        ["none", "hold", "loop", "ping_pong", "continue"].map(extrapolated),
        [1.0, 1.0, 3.25, 0.75, 3.25],
    );
}

#[test]
fn an_ease_slows_the_travel_and_a_fade_does_not() {
    assert_near([z_at("[{ animation: stroll, ease_in: 2, ease_out: 0.1 }]", 4.0)], [2.95]);
    let mut faded = Puppet::new(&with_clips("output_weight: { fade_in: 1, fade_out: 1 }", WALK));
    assert_near([0.5, 3.5, 4.0].map(|time| faded.seek(time).position().z), [0.75, 5.25, 6.0]);
}

#[test]
fn a_layer_blends_its_velocity_over_its_tracks() {
    let layers = "[{ animation: stroll }]
    layers: [{ weight: 0.5, clips: [{ animation: run, start: 1, duration: 2 }] }]";
    assert_near([z_at(layers, 4.0)], [6.0]);
    assert_near([z_at(&layers.replace("weight: 0.5", "additive: true"), 4.0)], [10.0]);
    assert_near(Puppet::new(&with_clips("", layers)).seek(2.0).local("root").position, [0.0; 3]);
}

#[test]
fn a_clip_eases_to_where_its_from_has_taken_it() {
    let clips =
        "[{ animation: walk }, { animation: stroll, ease_in: { duration: 2, curve: linear },
      from: { position: [10, 0, 0], rotation: [0, 90, 0] } }]";
    let mut puppet = Puppet::new(&with_clips("origin: { position: [0, 1, 0] }", clips));
    assert_near(puppet.seek(1.0).position(), [0.0, 0.0, 1.5]);
    // Halfway between 1.75 along Z, where the eased travel has reached, and 1 m past `from`.
    assert_near(puppet.seek(2.0).position(), [5.5, 0.5, 0.875]);
    assert_near(puppet.seek(5.0).position(), [14.0, 1.0, 0.0]);
}

#[test]
fn the_laps_of_a_looping_sequence_add_up() {
    let mut puppet =
        Puppet::new(&with_clips("wrap: loop", "[{ animation: walk }, { animation: turn }]"));
    assert_near(puppet.advance(4.0).position(), [1.5, 0.0, 1.5]);
    assert_near(puppet.advance(4.0 * 20.0 + 2.0).position(), [1.5, 0.0, 0.0]);
    assert_near(puppet.advance(1.9).advance(0.2).hero().root_delta().translation, [0.0, 0.0, 0.15]);
}

#[test]
fn a_nested_sequence_travels_with_its_clips_trim_speed_laps_and_blends() {
    let child = with_clips("", WALK);
    let z = |clips: &str, time| {
        let parent = with_clips(
            "duration: 20",
            &format!(
                "[{{ animation: stroll, start: 16 }}]\n  - {{ type: control, clips: {clips} }}"
            ),
        );
        Puppet::play(&load(&parent, &child)).seek(time).position().z
    };
    assert_near([z("[{ sequence: child.yaml, start: 1, clip_in: 1, speed: 2 }]", 1.0)], [0.0]);
    assert_near(
        [z("[{ sequence: child.yaml, start: 1, clip_in: 1, speed: 2 }]", 20.0)],
        [4.5 + 4.0],
    );
    assert_near([z("[{ sequence: child.yaml, duration: 10, loop: true }]", 9.0)], [13.5]);
    assert_near([z("[{ sequence: child.yaml, reverse: true }]", 1.0)], [-1.5]);
    assert_near([z("[{ sequence: child.yaml }, { sequence: child.yaml, start: 3 }]", 8.0)], [10.5]);
}

#[test]
fn a_nested_from_and_the_travel_around_it_apply_in_time_order() {
    let child = with_clips("", "[{ animation: walk, from: { position: [7, 0, 0] } }]");
    let clips = "[{ animation: walk }, { animation: walk, start: 4 }]\n  - { type: control, clips: [{ sequence: child.yaml, start: 2 }] }";
    let mut puppet = Puppet::play(&load(&with_clips("", clips), &child));
    assert_near(puppet.seek(1.5).position(), [0.0, 0.0, 1.5]);
    assert_near(puppet.seek(5.0).position(), [7.0, 0.0, 3.0]);
}

#[test]
fn restored_root_motion_returns_the_actor_when_its_clips_end() {
    let mut puppet = Puppet::new(&with_clips(
        "duration: 3",
        "[{ animation: walk }, { animation: walk }]\n    placement: restore",
    ));
    assert_near([1.5, 2.5].map(|time| puppet.seek(time).position().z), [2.25, 0.0]);
}
