//! Animators, IK and attachments, written in sequences and played on a stage.

mod promises;

use timeline_core::Time;
use timeline_tracks::glam::{Quat, Vec3};
use timeline_tracks::sequence::{Loader, Sequence};
use timeline_tracks::stage::{PlayerId, Run, Stage};

fn ms(millis: i64) -> Time {
    Time::from_millis(millis)
}

fn try_load(text: &str) -> Result<Sequence, String> {
    let loaded = Loader::new().load_contents(timeline_fixtures::path("test.yaml"), text);
    loaded.map_err(|errors| errors.to_string())
}

fn load(text: &str) -> Sequence {
    try_load(text).unwrap_or_else(|errors| panic!("{errors}"))
}

fn start(sequence: &Sequence) -> (Stage, PlayerId) {
    let mut stage = Stage::new();
    let id = stage.play(sequence).unwrap();
    (stage, id)
}

fn played(sequence: &Sequence, millis: i64) -> Stage {
    let (mut stage, _) = start(sequence);
    stage.advance(ms(millis));
    stage
}

fn position(stage: &Stage, actor: &str) -> Vec3 {
    stage.actor(actor).unwrap().placement().position
}

fn joint(stage: &Stage, actor: &str, node: &str) -> (Vec3, Quat) {
    let actor = stage.actor(actor).unwrap();
    let node = actor.rig().find_node_or_role(node).unwrap();
    (actor.world_position(node), actor.world_transform(node).rotation)
}

#[track_caller]
fn assert_near(found: Vec3, wanted: impl Into<Vec3>) {
    let wanted = wanted.into();
    assert!(found.distance(wanted) < 1e-4, "{found} is not {wanted}");
}

/// A cart whose x is the time, and a box that starts at z = 8.
fn cart_and_box(top: &str, tracks: &str) -> String {
    format!(
        "
{top}
animations:
  roll: {{ channels: [{{ property: position, keys: [{{ time: 0, value: [0, 0, 0] }}, {{ time: 10, value: [10, 0, 0] }}] }}] }}
actors: {{ cart: , box: {{ position: [0, 0, 8] }}, shelf: {{ position: [0, 6, 0] }} }}
tracks:
  - {{ type: animation, actor: cart, clips: [{{ animation: roll }}] }}
{tracks}"
    )
}

fn carried(top: &str, keys: &str, clips: &str) -> Sequence {
    load(&cart_and_box(
        top,
        &format!("  - {{ type: attach, actor: box, {keys} clips: [{clips}] }}"),
    ))
}

#[test]
fn an_animator_is_read_from_a_sequence() {
    let sequence = load(
        "
duration: 9
actors:
  hero:
    model: assets/character.glb
    animator:
      parameters: { speed: 0, side: 0.0, carrying: False, greet: TRIGGER }
      initial: idle
      states:
        move: { blend: { parameters: [side, speed], points: [{ at: [0, 1], animation: walk }, { at: [0, 3], animation: run }] } }
        idle: idle
        wave: { animation: wave, loop: false, speed: 2 }
      transitions:
        - { from: [idle, move], to: wave, when: [greet, not carrying] }
        - { from: wave, to: idle, exit_time: 1, duration: 500ms }
        - { from: any, to: move, when: speed > 0.1, duration: 1 }
      layers:
        - { mask: [right_shoulder], weight: side, states: { hold: hold } }",
    );
    let (mut stage, _) = start(&sequence);
    let states = |stage: &Stage| -> Vec<String> {
        let states = stage.animator("hero").unwrap().states();
        states.map(|state| format!("{} {}", state.name(), state.weight())).collect()
    };
    stage.animator_mut("hero").unwrap().trigger("greet").unwrap();
    stage.advance(ms(1500));
    assert_eq!(states(&stage), ["wave 0.5", "idle 0.5", "hold 1"]);
    stage.animator_mut("hero").unwrap().set("speed", 2.0).unwrap();
    stage.advance(ms(500));
    assert_eq!(states(&stage), ["wave 0.25", "idle 0.25", "move 0.5", "hold 1"]);
}

#[test]
fn every_mistake_in_an_animator_is_placed_and_has_a_hint() {
    let errors = try_load(
        "actors:
  hero:
    model: assets/character.glb
    node_map: { pelvis: hip }
    roles: { left_hnd: head }
    animator:
      parameters: { speed: 0, hit: trigerr }
      states: { idle: idel, move: { blend: { parameter: speed, points: [{ at: [1, 2], animation: walk }] } } }
      transitions:
        - { from: idle, to: mvoe }
        - { from: idle, to: move, when: sped > 1 }",
    )
    .unwrap_err();
    for expected in [
        "test.yaml:4:25",
        "did you mean `hips`",
        "test.yaml:5:14",
        "did you mean `left_hand`",
        "test.yaml:7:36",
        "or `trigger`",
        "test.yaml:8:23",
        "did you mean `idle`",
        "one number for each",
        "test.yaml:10:29",
        "did you mean `move`",
        "test.yaml:11:41",
        "did you mean `speed`",
    ] {
        assert!(errors.contains(expected), "no {expected:?} in\n{errors}");
    }
}

#[test]
fn a_node_map_lets_another_files_animation_drive_other_names() {
    let sequence = load(
        "
duration: 1
animations: { stroll: { file: assets/character.glb, name: walk_forward } }
actors: { puppet: { nodes: [{ name: base }], node_map: { root: base }, animator: stroll } }",
    );
    assert_near(joint(&played(&sequence, 500), "puppet", "base").0, [0.0, 0.0, 0.6]);
}

#[test]
fn a_walking_hand_stays_within_a_millimetre_of_its_target() {
    let sequence = load(
        "
actors: { hero: { model: assets/character.glb, animator: walk, position: [5, 0, 0], rotation: [0, 90, 0] } }
tracks:
  - { type: ik, actor: hero, node: right_grip, clips: [{ target: [5.3, 1.3, 0.1], pole: [4, 0, 1], duration: 2 }] }",
    );
    let (mut stage, _) = start(&sequence);
    for _ in 0..40 {
        stage.advance(ms(37));
        assert_near(joint(&stage, "hero", "right_grip").0, [5.3, 1.3, 0.1]);
        assert!(joint(&stage, "hero", "right_lower_arm").0.y < 1.3);
    }
}

#[test]
fn the_hands_of_the_corpus_characters_reach_by_role() {
    let Some(shared) = timeline_fixtures::shared() else { return };
    for (model, clip) in [("Knight", "Idle"), ("mannequiny-0.3.0", "idle"), ("CesiumMan", "0")] {
        let file = shared.join(format!("corpus/gltf/{model}.glb"));
        let entry = if clip == "0" { "index: 0".to_owned() } else { format!("name: {clip}") };
        let sequence = load(&format!(
            "
animations: {{ own: {{ file: {file:?}, {entry} }} }}
actors: {{ hero: {{ model: {file:?}, animator: own }} }}
tracks:
  - type: ik
    actor: hero
    node: left_hand
    clips: [{{ target: [0.15, 1.1, 0.3], duration: 1 }}, {{ target: [0, 900, 0], duration: 1 }}]"
        ));
        assert_near(joint(&played(&sequence, 500), "hero", "left_hand").0, [0.15, 1.1, 0.3]);
        let stretched = played(&sequence, 1500);
        let arm = joint(&stretched, "hero", "left_hand").0
            - joint(&stretched, "hero", "left_upper_arm").0;
        assert!(arm.normalize().y > 0.9999, "{model}: {arm}");
    }
}

#[test]
fn ik_eases_in_cross_fades_in_a_straight_line_and_lets_go() {
    let sequence = load(
        "
duration: 6
actors:
  arm: { nodes: [{ name: a }, { name: b, parent: a, position: [1, 0, 0] }, { name: c, parent: b, position: [1, 0, 0] }] }
tracks:
  - type: ik
    actor: arm
    node: c
    clips:
      - { target: [0, 2, 0], duration: 4, ease_in: 2 }
      - { target: [0, 0, 1], start: 3, duration: 2 }",
    );
    let hand = |millis| joint(&played(&sequence, millis), "arm", "c").0;
    assert_near(hand(1000), Vec3::new(1.0, 1.0, 0.0).normalize() * 2.0);
    assert_near(hand(3500), [0.0, 1.0, 0.5]);
    assert_near(hand(5000), [2.0, 0.0, 0.0]);
}

#[test]
fn constraints_run_in_the_order_of_need_whatever_the_order_written() {
    let sequence = load(
        "
duration: 1
actors:
  hero: { model: assets/character.glb, animator: idle }
  friend: { model: assets/character.glb, animator: idle, position: [2, 0, 2] }
  staff:
tracks:
  - { type: ik, actor: hero, node: left_grip, clips: [{ target: { actor: staff, position: [0, -0.1, 0] }, end: end }] }
  - { type: attach, actor: staff, clips: [{ to: hero, node: right_grip, end: end }] }
  - { type: ik, actor: hero, node: right_grip, clips: [{ target: [0, 1.3, 0.3], end: end }] }
  - { type: ik, actor: hero, node: head, solver: look_at, clips: [{ target: { actor: friend, node: head }, end: end }] }
  - { type: ik, actor: friend, node: head, solver: look_at, clips: [{ target: { actor: hero, node: head }, end: end }] }",
    );
    let stage = played(&sequence, 300);
    assert_near(position(&stage, "staff"), [0.0, 1.3, 0.3]);
    let lower = stage.actor("staff").unwrap().placement().transform_point(Vec3::NEG_Y * 0.1);
    assert_near(joint(&stage, "hero", "left_grip").0, lower);
    let (ours, theirs) = (joint(&stage, "hero", "head"), joint(&stage, "friend", "head"));
    assert_near(ours.1 * Vec3::Z, (theirs.0 - ours.0).normalize());
    assert_near(theirs.1 * Vec3::Z, (ours.0 - theirs.0).normalize());
}

#[test]
fn a_cycle_is_an_error_only_while_its_clips_overlap() {
    let ring = |start: u32| {
        try_load(&format!(
            "actors: {{ a: , b: }}
tracks:
  - {{ type: attach, actor: a, clips: [{{ to: b, duration: 2 }}] }}
  - {{ type: attach, actor: b, clips: [{{ to: a, start: {start}, duration: 2 }}] }}"
        ))
    };
    assert!(ring(2).is_ok());
    let error = ring(1).unwrap_err();
    assert!(error.contains("test.yaml:4:") && error.contains("cycle: `b` → `a` → `b`"), "{error}");
}

#[test]
fn an_attached_actor_is_at_the_nodes_transform_times_the_offset() {
    let sequence = load(
        "
actors:
  crane: { position: [1, 0, 0], rotation: [0, 90, 0], scale: 2, nodes: [{ name: hook, position: [0, 0, 1] }] }
  crate: { scale: 0.25 }
tracks:
  - { type: attach, actor: crate, clips: [{ to: crane, node: hook, position: [0, 1, 1], rotation: [0, 90, 0], duration: 1 }] }",
    );
    let placement = played(&sequence, 0).actor("crate").unwrap().placement();
    assert_near(placement.position, [5.0, 2.0, 0.0]);
    assert_near(placement.rotation * Vec3::Z, Vec3::NEG_Z);
    assert_near(placement.scale, Vec3::splat(0.5));
}

#[test]
fn a_prop_is_eased_from_where_it_lies_and_stays_where_it_is_dropped() {
    let clips = "{ to: cart, start: 1, end: 4, ease_in: 2, ease_out: 1 }, { to: shelf, start: 6, end: 9, ease_in: 2 }";
    let sequence = carried("output_weight: { fade_out: 3 }", "", clips);
    let expected = [
        (500, [0.0, 0.0, 8.0]),
        (2000, [1.0, 0.0, 4.0]),
        (3500, [3.5, 0.0, 0.0]),
        (5000, [4.0, 0.0, 0.0]),
        (7000, [2.0, 3.0, 0.0]),
        (20_000, [0.0, 6.0, 0.0]),
    ];
    for (millis, wanted) in expected {
        assert_near(position(&played(&sequence, millis), "box"), wanted);
        assert_near(position(Run::at(&sequence, ms(millis), 1.0).unwrap().stage(), "box"), wanted);
    }
}

#[test]
fn a_dropped_prop_is_picked_up_again_by_going_back() {
    let (mut stage, id) = start(&carried("", "", "{ to: cart, start: 1, end: 4 }"));
    stage.director_mut(id).unwrap().seek(ms(9000));
    stage.director_mut(id).unwrap().set_speed(-1);
    for wanted in [[4.0, 0.0, 0.0], [3.0, 0.0, 0.0], [0.0, 0.0, 8.0]] {
        stage.advance(ms(3000));
        assert_near(position(&stage, "box"), wanted);
    }
}

#[test]
fn restore_blends_a_prop_back_to_its_own_place() {
    let sequence =
        carried("", "placement: restore,", "{ to: cart, start: 1, end: 4, ease_out: 2 }");
    assert_near(position(&played(&sequence, 3000), "box"), [1.5, 0.0, 4.0]);
    assert_near(position(&played(&sequence, 5000), "box"), [0.0, 0.0, 8.0]);
}

#[test]
fn a_prop_stays_put_after_a_skip_a_stop_or_the_end() {
    let sequence = carried("wrap: none", "", "{ to: cart, start: 1, end: 4 }");
    assert_near(position(&played(&sequence, 20_000), "box"), [4.0, 0.0, 0.0]);
    for (skips, x) in [(true, 4.0), (false, 2.0)] {
        let (mut stage, id) = start(&sequence);
        stage.advance(ms(2000));
        match skips {
            true => stage.director_mut(id).unwrap().skip(),
            false => stage.director_mut(id).unwrap().stop(),
        }
        stage.advance(ms(1000));
        assert_near(position(&stage, "box"), [x, 0.0, 0.0]);
    }
}

#[test]
fn the_host_can_move_a_dropped_prop() {
    let mut stage = played(&carried("", "", "{ to: cart, start: 1, end: 4 }"), 5000);
    stage
        .actor_mut("box")
        .unwrap()
        .set_placement(timeline_tracks::scene::Transform::from_position(Vec3::ONE));
    stage.advance(ms(100));
    assert_near(position(&stage, "box"), Vec3::ONE);
}

#[test]
fn a_prop_held_through_a_wait_is_dropped_where_the_hand_has_got_to() {
    let sequence = load(
        "
duration: 3
actors: { hero: { model: assets/character.glb, animator: walk }, cup: }
tracks:
  - type: attach
    actor: cup
    clips: [{ to: hero, node: left_grip, end: 1 }]
    markers: [{ type: wait, name: think, time: 1, timeout: 0.4 }]",
    );
    let hand = joint(&played(&sequence, 1400), "hero", "left_grip").0;
    assert_near(position(&played(&sequence, 2500), "cup"), hand);
}

#[test]
fn a_constraint_whose_target_vanishes_does_nothing() {
    let mut stage = played(&carried("", "", "{ to: cart, start: 1, end: 4 }"), 2000);
    stage.remove_actor("cart").unwrap();
    stage.advance(ms(5000));
    assert_near(position(&stage, "box"), [0.0, 0.0, 8.0]);
}

#[test]
fn a_nested_sequences_drop_is_kept_and_so_is_what_it_holds_when_cut_short() {
    let folder = tempfile::tempdir().unwrap();
    let shot = "actors: { cart: , box: }\nduration: 8\ntracks: [{ type: attach, actor: box, clips: [{ to: cart, start: 2, end: 6 }] }]";
    std::fs::write(folder.path().join("shot.yaml"), shot).unwrap();
    for (timing, x) in [("speed: 2", 4.0), ("duration: 4", 5.0), ("reverse: true", 7.0)] {
        let control = format!(
            "  - {{ type: control, clips: [{{ sequence: shot.yaml, start: 1, {timing} }}] }}"
        );
        let sequence = Loader::new()
            .load_contents(folder.path().join("film.yaml"), &cart_and_box("", &control))
            .unwrap();
        assert_near(position(&played(&sequence, 9500), "box"), [x, 0.0, 0.0]);
        assert_near(
            position(Run::at(&sequence, ms(9500), 1.0).unwrap().stage(), "box"),
            [x, 0.0, 0.0],
        );
    }
}

#[test]
fn the_demos_hero_walks_without_sliding_and_is_left_where_it_arrives() {
    let (mut stage, _) = start(&Sequence::load(timeline_fixtures::path("demo.yaml")).unwrap());
    // The left foot lands at 1 s, and its ball is on the ground from 1.12 s to 1.6 s.
    stage.advance(ms(1150));
    let planted = joint(&stage, "hero", "left_toes").0;
    for _ in 0..40 {
        stage.advance(ms(11));
        assert!(joint(&stage, "hero", "left_toes").0.distance(planted) < 2e-3);
    }
    // 3 s at 1.2 m/s and 3 s at 3 m/s, and two cross-fades of 0.5 s at the mean of their speeds.
    stage.advance(ms(20_000));
    assert!(position(&stage, "hero").distance(Vec3::Z * (3.6 + 9.0 + 1.05 + 0.75)) < 1e-2);
}

#[test]
fn an_animators_footsteps_reach_the_host_with_their_actor() {
    let sequence = load(
        "
duration: 2
animations: { stroll: { file: assets/character.glb, name: walk, markers: [{ name: step, time: 0.5 }] } }
actors: { hero: { model: assets/character.glb, animator: stroll } }",
    );
    let mut stage = played(&sequence, 1900);
    let hero = stage.actor_id("hero").ok();
    let steps: Vec<_> = stage.drain_events().map(|event| (event.clock(), event.actor())).collect();
    assert_eq!(steps, [(ms(500), hero), (ms(1500), hero)]);
}
