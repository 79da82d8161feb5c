use super::*;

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

#[test]
fn only_a_track_that_overrides_the_legs_silences_an_animators_footsteps() {
    let run = "type: animation, clips: [{ animation: run, duration: 2, loop: true }]";
    for (track, count) in [
        (run.to_owned(), 0),
        (format!("{run}, mask: [left_upper_leg, right_upper_leg]"), 0),
        (format!("{run}, mask: [spine]"), 2),
        (format!("{run}, additive: true"), 2),
        (format!("{run}, weight: 0.25"), 2),
        ("type: property, property: glow, keys: [{ time: 0, value: 1 }]".into(), 2),
        ("type: move, clips: [{ to: [0, 0, 2], duration: 2 }]".into(), 2),
    ] {
        let sequence = load(&format!(
            "
duration: 2
animations: {{ stroll: {{ file: assets/character.glb, name: walk, markers: [{{ name: step, time: 0.5 }}] }} }}
actors: {{ hero: {{ model: assets/character.glb, animator: stroll, properties: {{ glow: 0 }} }} }}
tracks: [{{ actor: hero, {track} }}]"
        ));
        assert_eq!(played(&sequence, 1900).drain_events().count(), count, "{track}");
    }
}

#[test]
fn a_cut_at_the_end_of_a_lap_fires_one_footstep() {
    for (fade, expected) in [(0.0, ["walk", "run"]), (0.2, ["walk", "walk"])] {
        let sequence = load(&format!(
            "
duration: 2
animations:
  slow: {{ file: assets/character.glb, name: walk, markers: [{{ time: 0, name: walk }}] }}
  fast: {{ file: assets/character.glb, name: run, markers: [{{ time: 0, name: run }}] }}
actors:
  hero:
    model: assets/character.glb
    animator: {{ states: {{ a: slow, b: fast }}, transitions: [{{ from: a, to: b, exit_time: 1, duration: {fade} }}] }}"
        ));
        let mut stage = played(&sequence, 1200);
        let steps: Vec<_> = stage.drain_events().map(|it| it.name().unwrap().to_owned()).collect();
        assert_eq!(steps, expected);
    }
}
