use super::*;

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
    let text = "
actors:
  crane: { position: [1, 0, 0], rotation: [0, 90, 0], scale: 2, nodes: [{ name: hook, position: [0, 0, 1] }] }
  crate: { scale: 0.25 }
tracks:
  - { type: attach, actor: crate, clips: [{ to: crane, node: hook, position: [0, 1, 1], rotation: [0, 90, 0], duration: 1 }] }";
    for (keys, scale) in [("duration", 0.25), ("inherit_scale: true, duration", 0.5)] {
        let placement =
            played(&load(&text.replace("duration", keys)), 0).actor("crate").unwrap().placement();
        assert_near(placement.position, [5.0, 2.0, 0.0]);
        assert_near(placement.rotation * Vec3::Z, Vec3::NEG_Z);
        assert_near(placement.scale, Vec3::splat(scale));
    }
}

#[test]
fn a_held_prop_has_the_size_that_its_own_track_gives_it() {
    let grows = "  - { type: property, actor: box, property: scale, keys: [{ time: 0, value: 1 }, { time: 4, value: 5 }] }";
    let tracks =
        format!("{grows}\n  - {{ type: attach, actor: box, clips: [{{ to: cart, end: 4 }}] }}");
    let stage = played(&load(&cart_and_box("", &tracks)), 2000);
    assert_near(stage.actor("box").unwrap().placement().scale, Vec3::splat(3.0));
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
            .load_contents(folder.path().join("film.yaml"), cart_and_box("", &control))
            .unwrap();
        assert_near(position(&played(&sequence, 9500), "box"), [x, 0.0, 0.0]);
        assert_near(
            position(Run::at(&sequence, ms(9500), 1.0).unwrap().stage(), "box"),
            [x, 0.0, 0.0],
        );
    }
}

#[test]
fn a_control_clips_ease_in_eases_what_its_sequence_holds() {
    let shot = [(
        "shot.yaml",
        "actors: { cart: , box: }\ntracks: [{ type: attach, actor: box, clips: [{ to: cart, end: 4 }] }]",
    )];
    let control = "  - { type: control, clips: [{ sequence: shot.yaml, start: 1, ease_in: 2, ease_out: 1 }] }";
    let sequence = timeline_tests::story::load(&cart_and_box("", control), &shot);
    assert_near(position(&played(&sequence, 2000), "box"), [1.0, 0.0, 4.0]);
    assert_near(position(&played(&sequence, 4500), "box"), [4.5, 0.0, 0.0]);
}

#[test]
fn later_moves_go_on_from_where_a_prop_was_dropped() {
    let ease = "start: 5, end: 7, ease_in: { duration: 2, curve: linear }";
    let keys = |property: &str, clip: &str| {
        format!("{{ type: property, actor: box, property: {property}, {clip} }}")
    };
    // It is let go at x = 4, at 4 s. These are its places at 6 s and from 7 s on.
    let cases = [
        (keys("position", &format!("clips: [{{ value: [4, 6, 0], {ease} }}]")), [[4.0, 3.0, 0.0], [4.0, 6.0, 0.0]]),
        (keys("position", &format!("clips: [{{ value: [0, 0, 8], {ease} }}]")), [[2.0, 0.0, 4.0], [0.0, 0.0, 8.0]]),
        (keys("scale", "keys: [{ time: 5, value: 1 }, { time: 7, value: 2 }]"), [[4.0, 0.0, 0.0]; 2]),
        (keys("rotation", "keys: [{ time: 0, value: [0, 0, 0] }, { time: 9, value: [0, 90, 0] }]"), [[4.0, 0.0, 0.0]; 2]),
        (
            "{ type: animation, actor: box, root_motion: root, clips: [{ animation: stride, start: 0 }, { animation: stride, start: 5 }] }".into(),
            [[4.0, 0.0, 1.0], [4.0, 0.0, 2.0]],
        ),
    ];
    for (track, [during, after]) in cases {
        let tracks = format!(
            "  - {{ type: attach, actor: box, clips: [{{ to: cart, start: 2, end: 4 }}] }}
  - {{ type: signal, markers: [{{ type: jump, time: 8, to: 8.5 }}] }}
  - {track}"
        );
        let stride = "animations:
  stride: { channels: [{ node: root, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 2, value: [0, 0, 2] }] }] }";
        let text = cart_and_box("wrap: none", &tracks).replace("animations:", stride);
        let sequence = load(&text.replace("box: {", "box: { nodes: [{ name: root }],"));
        for (millis, place) in
            [(4500, [4.0, 0.0, 0.0]), (6000, during), (9000, after), (20_000, after)]
        {
            let mut stage = played(&sequence, millis);
            assert_near(position(&stage, "box"), place);
            stage.restore(&stage.save()).unwrap();
            stage.advance(ms(0));
            assert_near(position(&stage, "box"), place);
        }
        let (mut stage, id) = start(&sequence);
        stage.director_mut(id).unwrap().seek(ms(6000));
        stage.refresh();
        assert_near(position(&stage, "box"), during);
    }
}
