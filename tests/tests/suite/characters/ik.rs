use super::*;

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
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn the_hands_of_the_corpus_characters_reach_by_role() {
    let shared = timeline_tests::shared();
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
fn a_limb_outlasts_the_sequence_only_when_told_to() {
    for (on_finish, hand) in [("keep", [0.0, 1.0, 1.0]), ("restore", [2.0, 0.0, 0.0])] {
        let sequence = load(&format!(
            "
wrap: none
actors:
  arm: {{ nodes: [{{ name: a }}, {{ name: b, parent: a, position: [1, 0, 0] }}, {{ name: c, parent: b, position: [1, 0, 0] }}] }}
tracks:
  - {{ type: ik, actor: arm, node: c, on_finish: {on_finish}, clips: [{{ target: [0, 1, 1], duration: 1 }}] }}"
        ));
        assert_near(joint(&played(&sequence, 2000), "arm", "c").0, hand);
    }
}

#[test]
fn each_mistake_in_an_ik_track_is_named() {
    for (keys, target, message) in [
        ("node: left_hnad", "[0, 1, 0]", "did you mean `left_hand`"),
        ("node: hips", "[0, 1, 0]", "no two joints above it"),
        ("node: head, joints: [neck, spine]", "[0, 1, 0]", "must lie above the next"),
        ("node: head, solver: look_at, forward: [0, 0, 0]", "[0, 1, 0]", "cannot be zero"),
        ("node: head, forward: [0, 0, 1]", "[0, 1, 0]", "only `look_at`"),
        ("node: left_hand", "{ node: head }", "needs an `actor`"),
        ("node: left_hand", "herp", "did you mean `hero`"),
    ] {
        let error = try_load(&format!(
            "actors: {{ hero: {{ model: assets/character.glb }} }}
tracks: [{{ type: ik, actor: hero, {keys}, clips: [{{ target: {target}, duration: 1 }}] }}]"
        ));
        assert!(error.as_ref().is_err_and(|error| error.contains(message)), "{keys}: {error:?}");
    }
}
