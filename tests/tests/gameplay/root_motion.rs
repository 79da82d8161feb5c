//! Root motion under a character controller, and one dash over another.

use std::f32::consts::FRAC_PI_2;

use timeline_tracks::glam::{Quat, Vec3};
use timeline_tracks::scene::{ActorId, Transform};
use timeline_tracks::stage::Play;
use timeline_tracks::{Sequence, Stage, Time};

use crate::{FRAME, at, load, ms, stored};

/// A second's travel to `to`, with a turn of so many degrees.
fn dash(to: [f32; 3], turn: f32, fade: f32) -> Sequence {
    load(&format!("
wrap: none
output_weight: {{ fade_in: {fade}, fade_out: {fade}, curve: linear }}
animations:
  go:
    channels:
      - {{ node: root, property: position, keys: [{{ time: 0, value: [0, 0, 0] }}, {{ time: 1, value: {to:?} }}] }}
      - {{ node: root, property: rotation, keys: [{{ time: 0, value: [0, 0, 0] }}, {{ time: 1, value: [0, {turn}, 0] }}] }}
actors: {{ p: {{ nodes: [{{ name: root }}] }} }}
tracks: [{{ type: animation, actor: p, root_motion: root, clips: [{{ animation: go }}] }}]"))
}

const AHEAD: [f32; 3] = [0.0, 0.0, 6.0];

fn dashing(sequence: &Sequence) -> (Stage, ActorId) {
    let mut stage = Stage::new();
    stage.play(sequence).unwrap();
    let actor = stage.actor_id("p").unwrap();
    (stage, actor)
}

fn position(stage: &Stage) -> Vec3 {
    stage.actor("p").unwrap().placement().position
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f32; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-4), "{found} is not {expected:?}");
}

#[test]
fn a_wall_stops_a_dash_that_is_left_to_the_host() {
    let (mut stage, p) = dashing(&dash(AHEAD, 0.0, 0.0));
    stage.actor_mut(p).unwrap().set_applies_root_motion(false);
    let (mut z, mut wanted) = (0.0_f32, 0.0);
    for _ in 0..70 {
        stage.advance(FRAME);
        assert_eq!(position(&stage).z, z, "the stage does not move it");
        let actor = stage.actor_mut(p).unwrap();
        wanted += actor.root_delta().translation.z;
        z = (z + actor.root_delta().translation.z).min(1.0);
        actor.set_placement(at(0.0, 0.0, z));
    }
    assert_eq!(position(&stage).z, 1.0);
    assert!((wanted - 6.0).abs() < 1e-4, "{wanted}");
}

#[test]
fn a_host_that_applies_every_delta_follows_the_path_that_the_stage_would() {
    let curve = dash([2.0, 0.0, 5.0], 120.0, 0.1);
    let [(mut own, _), (mut hosted, p)] = [dashing(&curve), dashing(&curve)];
    hosted.actor_mut(p).unwrap().set_applies_root_motion(false);
    for _ in 0..12 {
        own.advance(ms(100));
        hosted.advance(ms(100));
        let actor = hosted.actor_mut(p).unwrap();
        let (delta, was) = (actor.root_delta(), actor.placement());
        actor.set_placement(Transform::new(
            was.position + delta.translation,
            delta.rotation * was.rotation,
            Vec3::ONE,
        ));
        assert_near(position(&hosted), position(&own).into());
    }
}

#[test]
fn a_wall_also_holds_an_actor_that_the_stage_moves() {
    let (mut stage, p) = dashing(&dash(AHEAD, 0.0, 0.0));
    for _ in 0..70 {
        stage.advance(FRAME);
        let z = position(&stage).z;
        assert!(z < 1.1001, "{z}");
        stage.actor_mut(p).unwrap().set_placement(at(0.0, 0.0, z.min(1.0)));
    }
    assert_eq!(position(&stage).z, 1.0);
}

#[test]
fn turning_or_moving_an_actor_in_mid_dash_bends_the_path_from_there() {
    type Edit = fn(Transform) -> Transform;
    let edits: [(Edit, _, _); 3] = [
        (
            |it| Transform { rotation: Quat::from_rotation_y(FRAC_PI_2), ..it },
            [0.1, 0.0, 3.0],
            [3.0, 0.0, 3.0],
        ),
        (|it| it, [0.0, 0.0, 3.1], [0.0, 0.0, 6.0]),
        (|_| at(9.0, 0.0, 0.0), [9.0, 0.0, 0.1], [9.0, 0.0, 3.0]),
    ];
    for (edit, next, end) in edits {
        let (mut stage, p) = dashing(&dash(AHEAD, 0.0, 0.0));
        stage.advance(ms(500));
        let actor = stage.actor_mut(p).unwrap();
        assert_eq!(actor.base_placement(), actor.placement());
        actor.set_placement(edit(actor.base_placement()));
        stage.advance(FRAME);
        assert_near(position(&stage), next);
        stage.advance(Time::SECOND);
        assert_near(position(&stage), end);
    }
}

#[test]
fn a_seek_and_a_placement_count_in_the_order_that_they_are_given() {
    for (seeks_first, expected) in [(true, 10.0), (false, 7.0)] {
        let (mut stage, p) = dashing(&dash(AHEAD, 0.0, 0.0));
        let id = stage.players().next().unwrap().id();
        stage.advance(ms(500));
        for is_seek in [seeks_first, !seeks_first] {
            match is_seek {
                true => stage.director_mut(id).unwrap().seek(Time::ZERO),
                false => stage.actor_mut(p).unwrap().set_placement(at(0.0, 0.0, 10.0)),
            }
        }
        stage.refresh();
        assert_near(position(&stage), [0.0, 0.0, expected]);
    }
}

#[test]
fn a_dash_over_another_takes_over_and_does_not_add_up() {
    for (stops_first, applies) in [(true, true), (false, true), (false, false)] {
        let (mut stage, p) = dashing(&dash(AHEAD, 0.0, 0.2));
        stage.actor_mut(p).unwrap().set_applies_root_motion(applies);
        let (first, mut sum) = (stage.players().next().unwrap().id(), 0.0);
        for frame in 0..120 {
            if frame == 30 {
                stops_first.then(|| stage.director_mut(first).unwrap().stop());
                stage.play_with(&dash(AHEAD, 0.0, 0.2), &Play::new().priority(1)).unwrap();
            }
            stage.advance(FRAME);
            let delta = stage.actor(p).unwrap().root_delta().translation;
            assert_near(delta, [0.0, 0.0, if frame < 90 { 0.1 } else { 0.0 }]);
            sum += delta.z;
            assert_near(position(&stage), [0.0, 0.0, if applies { sum } else { 0.0 }]);
        }
    }
}

/// A dash ahead with a dodge to the side over it from 0.3 s, in steps of some length, until 2 s.
fn dodged(turn: f32, weight: f32, step: Time, between: fn(&mut Stage)) -> Transform {
    let (mut stage, p) = dashing(&dash(AHEAD, turn, 0.2));
    let run_to = |stage: &mut Stage, end: Time| {
        while stage.clock() < end {
            between(stage);
            stage.advance(step.min(end - stage.clock()));
        }
    };
    run_to(&mut stage, ms(300));
    let dodge =
        stage.play_with(&dash([4.0, 0.0, 0.0], -turn, 0.2), &Play::new().priority(1)).unwrap();
    stage.director_mut(dodge).unwrap().set_host_weight(weight, Time::ZERO).unwrap();
    run_to(&mut stage, ms(2000));
    stage.actor(p).unwrap().placement()
}

#[test]
fn the_higher_travel_overrides_by_its_weight() {
    // Its fade-in shares 0.2 s evenly. The lower dash then has what the weight leaves, for 0.5 s.
    assert_near(dodged(0.0, 1.0, FRAME, |_| ()).position, [4.0 * 0.9, 0.0, 6.0 * 0.4]);
    assert_near(
        dodged(0.0, 0.5, FRAME, |_| ()).position,
        [2.0 * 0.9, 0.0, 6.0 * (0.3 + 0.15 + 0.25)],
    );
}

#[test]
fn blended_travel_has_the_same_bits_for_any_steps_and_through_saves() {
    let whole = dodged(70.0, 0.8, ms(5000), |_| ());
    assert_eq!(dodged(70.0, 0.8, ms(7), |_| ()), whole);
    assert_eq!(dodged(70.0, 0.8, ms(45), Stage::refresh), whole);
    assert_eq!(
        dodged(70.0, 0.8, ms(45), |stage| drop(stage.restore(&stored(&stage.save())).unwrap())),
        whole
    );
}

#[test]
fn an_origin_is_where_a_dash_has_taken_its_actor() {
    let (mut stage, _) = dashing(&dash(AHEAD, 0.0, 0.0));
    stage.advance(ms(500));
    let throw = "
origin: p
actors: { p: , ball: }
tracks: [{ type: property, actor: ball, property: position, clips: [{ value: [1, 0, 0], duration: 9 }] }]";
    stage.play(&load(throw)).unwrap();
    (0..3).for_each(|_| _ = stage.advance(ms(100)));
    assert_near(stage.actor("ball").unwrap().placement().position, [1.0, 0.0, 3.0]);
}

#[test]
fn a_dash_that_starts_in_the_frame_of_a_skip_goes_on_from_its_end() {
    let (mut stage, sequence) = (Stage::new(), dash(AHEAD, 0.0, 0.0));
    let first = stage.play(&sequence).unwrap();
    stage
        .director_mut(first)
        .unwrap()
        .set_wrap(timeline_tracks::timeline_core::Wrap::Hold)
        .unwrap();
    stage.advance(ms(250));
    stage.director_mut(first).unwrap().skip();
    stage.play(&sequence).unwrap();
    stage.advance(ms(500));
    assert_near(position(&stage), [0.0, 0.0, 9.0]);
}

#[test]
fn a_blend_that_begins_with_a_ramp_of_the_hosts_weight_is_the_same_for_any_step() {
    let end = |step: i64| {
        let mut stage = Stage::new();
        let first = stage.play(&dash(AHEAD, 0.0, 0.0)).unwrap();
        stage.advance(ms(400));
        stage.director_mut(first).unwrap().set_host_weight(0.0, ms(500)).unwrap();
        stage.play(&dash([2.0, 0.0, 0.0], 0.0, 0.5)).unwrap();
        (0..500 / step).for_each(|_| _ = stage.advance(ms(step)));
        position(&stage)
    };
    assert_eq!([end(1), end(20)], [end(500); 2]);
}
