//! Paths: where a move has its actor, and which way it is turned.

use fastrand::Rng;
use serde_json::json;
use timeline_tests::story::{Show, assert_like, assert_refused, at, load, sample};
use timeline_tracks::Sequence;
use timeline_tracks::builder::{Actor, Clip, Place, Track};
use timeline_tracks::explain::{Explanation, Part, Subject};
use timeline_tracks::glam::{Quat, Vec3};
use timeline_tracks::scene::Transform;
use timeline_tracks::testing::Plan;

use crate::{assert_near, front, placement, run_at, with_hero};

fn moving(clips: &str) -> Sequence {
    load(
        &format!(
            "
marks: {{ table: [2, 0, 2], door: {{ position: [-4, 0, 3], rotation: [0, 180, 0] }} }}
actors: {{ a: }}
tracks: [{{ type: move, actor: a, clips: [{clips}] }}]"
        ),
        &[],
    )
}

/// The placement in each of 200 equal steps through a sequence, and at its start.
fn trace(sequence: &Sequence) -> Vec<Transform> {
    let duration = sequence.duration().as_secs_f64();
    (0..=200)
        .map(|step| placement(&run_at(sequence, duration * f64::from(step) / 200.0), "a"))
        .collect()
}

#[test]
fn a_path_passes_through_each_place_at_a_level_pace_and_ends_exactly() {
    let sequence = moving("{ to: door, via: [table, table, [0, 0, 5]], pace: 2 }");
    let (places, step) = (trace(&sequence), 2.0 * sequence.duration().as_secs_f32() / 200.0);
    for pair in places.windows(2) {
        assert!((pair[0].position.distance(pair[1].position) / step - 1.0).abs() < 0.005);
        assert!(pair[0].rotation.angle_between(pair[1].rotation) < 0.16);
    }
    for via in [Vec3::new(2.0, 0.0, 2.0), Vec3::new(0.0, 0.0, 5.0)] {
        assert!(places.iter().any(|it| it.position.distance(via) <= step / 2.0 + 1e-3));
    }
    for index in 30..160 {
        let way = (places[index + 1].position - places[index - 1].position).normalize();
        assert_near(front(places[index].rotation), way, 0.02);
    }
    assert_eq!(places[200].position, Vec3::new(-4.0, 0.0, 3.0));
    assert_near(front(places[200].rotation), Vec3::NEG_Z, 1e-6);
}

#[test]
fn eases_lengthen_a_move_and_leave_its_pace_between_them() {
    let sequence = moving("{ to: [0, 0, 6], pace: 2, ease_in: 1, ease_out: 2 }");
    assert_eq!(sequence.duration(), at(4.5));
    // Half a second into an ease of one, the integral of the smooth step is 3/32.
    assert_like(
        &sample(&sequence, "/actors/a/position/2", &[0.5, 1.0, 2.0, 2.5, 4.5]),
        json!([0.1875, 1, 3, 4, 6]),
    );
}

#[test]
fn a_move_starts_from_wherever_the_host_or_the_move_before_left_the_actor() {
    let sequence = moving("{ to: [0, 0, 4], pace: 2 }, { to: [3, 0, 4], pace: 1, start: 3 }");
    assert_eq!(sequence.duration(), at(6.0));
    let mut show = Show::of(&sequence);
    show.0
        .stage_mut()
        .actor_mut("a")
        .unwrap()
        .set_placement(Transform::from_position(Vec3::new(8.0, 0.0, 4.0)));
    assert_like(&show.step(1.0)["actors"]["a"]["position"], json!([4, 0, 4]));
    assert_near(
        show.0.stage().actor("a").unwrap().root_delta().translation,
        [-4.0, 0.0, 0.0],
        1e-5,
    );
    assert_like(&show.step(3.0)["actors"]["a"]["position"], json!([1, 0, 4]));
}

#[test]
fn face_keeps_the_heading_or_follows_a_target_as_it_moves() {
    let text = "
actors: { a: , b: { position: [5, 0, 0] }, c: { rotation: [0, 90, 0] }, cam: { camera: {} } }
tracks:
  - { type: move, actor: a, clips: [{ to: [0, 0, 4], face: b, duration: 4 }] }
  - { type: move, actor: b, clips: [{ to: [5, 0, 14], face: a, duration: 4 }, { to: [-9, 0, 0], duration: 1 }] }
  - { type: move, actor: c, clips: [{ to: [0, 0, 4], face: keep, duration: 4 }] }
  - { type: move, actor: cam, clips: [{ to: [4, 0, 0], duration: 4 }] }";
    let sequence = load(text, &[]);
    let run = run_at(&sequence, 2.0);
    assert_near(front(placement(&run, "a").rotation), Vec3::new(1.0, 0.0, 1.0).normalize(), 1e-5);
    assert_near(front(placement(&run, "b").rotation), Vec3::new(-1.0, 0.0, -1.0).normalize(), 1e-5);
    assert_near(front(placement(&run, "c").rotation), Vec3::X, 1e-6);
    assert_eq!(placement(&run, "cam").rotation, Quat::IDENTITY);
    assert_near(
        front(placement(&run_at(&sequence, 5.0), "a").rotation),
        Vec3::new(1.0, 0.0, 2.0).normalize(),
        1e-5,
    );
}

#[test]
fn a_light_turns_its_beam_to_what_it_faces() {
    let text = "
actors: { hero: , spot: { position: [0, 0, 4], light: { type: spot } } }
tracks: [{ type: move, actor: spot, clips: [{ to: [4, 0, 0], face: hero, duration: 2 }] }]";
    assert_near(
        -front(placement(&run_at(&load(text, &[]), 2.0), "spot").rotation),
        Vec3::NEG_X,
        1e-5,
    );
}

#[test]
fn a_move_that_has_ended_does_not_turn_as_what_it_faced_fades_back() {
    let text = "
output_weight: { fade_out: 1 }
actors: { a: , b: { position: [0, 0, 5] } }
tracks:
  - { type: property, actor: b, property: position, placement: restore, clips: [{ value: [5, 0, 1], duration: 3 }] }
  - { type: move, actor: a, clips: [{ to: [0, 0, 1], face: b, duration: 1.5 }] }";
    assert_near(front(placement(&run_at(&load(text, &[]), 2.9), "a").rotation), Vec3::X, 1e-5);
}

#[test]
fn a_path_that_turns_straight_back_and_moves_that_overlap_have_no_pop() {
    for clips in [
        "{ to: [0, 0, 0], via: [[0, 0, 3]], duration: 4 }",
        "{ to: [0, 0, 3], duration: 2 }, { to: [3, 0, 3], start: 1.5, duration: 2.5 }",
        "{ to: { rotation: [0, 170, 0] } }",
    ] {
        for pair in trace(&moving(clips)).windows(2) {
            assert!(pair[0].position.distance(pair[1].position) < 0.05, "{clips}");
            assert!(pair[0].rotation.angle_between(pair[1].rotation) < 0.25, "{clips}");
        }
    }
}

#[test]
fn root_motion_that_leads_into_a_move_from_a_later_track_does_not_push_it_off_its_mark() {
    let text = "
actors: { a: { model: hero.glb } }
tracks:
  - { type: move, actor: a, clips: [{ to: [3, 0, 3], animation: walk, start: 1.8, end: 4 }] }
  - { type: animation, actor: a, root_motion: root, clips: [{ animation: walk_forward, loop: true, end: 2 }] }";
    let run = run_at(&with_hero(text, &[]), 4.0);
    assert_eq!(placement(&run, "a").position, Vec3::new(3.0, 0.0, 3.0));
    let position = &Subject::find(run.stage().scene(), "a.position").unwrap()[0];
    let explanation = Explanation::new(run.stage(), position).unwrap();
    assert_eq!(explanation.sources().iter().filter(|it| it.part() == Part::Move).count(), 2);
}

#[test]
fn a_move_that_is_leapt_over_or_out_of_goes_no_further() {
    let text = "
duration: 9
actors: { a: }
tracks:
  - type: move
    actor: a
    clips: [{ to: [4, 0, 0], duration: 4 }, { to: [9, 9, 9], duration: 1 }, { to: [2, 0, 2], start: 6, duration: 2 }]
    markers: [{ type: jump, time: 2, to: 5.5 }]";
    assert_like(
        &sample(&load(text, &[]), "/actors/a/position", &[5.75, 7.0]),
        json!([[2, 0, 0], [2, 0, 1]]),
    );
}

#[test]
fn wrong_moves_are_refused_with_a_way_out() {
    for (clip, part) in [
        ("to: [1, 0, 0]", "give the clip a `pace`"),
        ("to: [1, 0, 0], pace: 0", "a pace is above 0"),
        ("to: a, duration: 1", "that is an actor"),
        ("to: [1, 0, 0], via: [1, 0, 2], duration: 1", "`[[x, y, z]]`"),
        ("to: [1, 0, 0], reverse: true, duration: 1", "swap its `from`"),
        ("to: [1, 0, 0], face: a, duration: 1", "cannot face itself"),
        ("to: [1, 0, 0], pace: 1e-30", "out of range"),
    ] {
        assert_refused(
            &format!(
                "{{ actors: {{ a: }}, tracks: [{{ type: move, actor: a, clips: [{{ {clip} }}] }}] }}"
            ),
            &[],
            &[part],
        );
    }
}

#[test]
fn the_builder_writes_marks_and_moves() {
    let walk = Clip::move_to("door").via([0.0, 0.0, 2.0]).pace(2).face("keep");
    let sequence = Sequence::builder("a")
        .mark("start", [0.0, 0.0, 1.0])
        .mark("door", Place::turned([0.0, 0.0, 5.0], [0.0; 3]));
    let sequence = sequence
        .actor("a", Actor::new().on_mark("start"))
        .track(Track::moves("a").clip(walk))
        .build()
        .unwrap();
    assert!((sequence.duration().as_secs_f64() - 2.0).abs() < 1e-6);
}

/// Random moves of two actors, with gaits, targets and eases.
pub fn random_moves(rng: &mut Rng) -> String {
    let place = |rng: &mut Rng| format!("[{}, 0, {}]", rng.i8(-4..5), rng.i8(-4..5));
    let track = |(actor, other): (&str, &str)| {
        let clips = (0..rng.usize(1..4)).map(|_| {
            let to = format!("{{ position: {}, rotation: [0, {}, 0] }}", place(rng), rng.u8(..4) as u32 * 90);
            let via = (0..rng.usize(..3)).map(|_| place(rng)).collect::<Vec<_>>().join(", ");
            let (gait, face) = (["walk", "run_forward", "idle"][rng.usize(..3)], ["path", "keep", other][rng.usize(..3)]);
            let (start, ease) = (f32::from(rng.u8(..9)) / 2.0, f32::from(rng.u8(..3)) / 4.0);
            format!("{{ to: {to}, via: [{via}], animation: {gait}, face: {face}, start: {start}, duration: 1.5, ease_in: {ease} }}")
        });
        format!(
            "  - {{ type: move, actor: {actor}, clips: [{}] }}\n",
            clips.collect::<Vec<_>>().join(", ")
        )
    };
    [("a", "b"), ("b", "a")].map(track).concat()
}

#[test]
fn moves_keep_the_promises_nested_and_across_a_choice() {
    for seed in 0..6 {
        let mut rng = Rng::with_seed(seed);
        let head = "fps: 10\nactors: { a: { model: hero.glb, animator: idle }, b: { model: hero.glb, position: [2, 0, 0] } }\ntracks:\n";
        let shot = head.to_owned() + &random_moves(&mut rng);
        let text = format!("duration: 8\n{head}{}  - type: control
    clips: [{{ sequence: shot.yaml, start: 5, duration: 3, speed: 2, origin: {{ position: [1, 0, 0] }} }}]
    markers: [{{ type: wait, name: ask, time: 2, choices: {{ stay: 2, leave: 3.25 }}, default: stay }}]", random_moves(&mut rng));
        let checked = Plan::new().check_promises(&with_hero(&text, &[("shot.yaml", &shot)]));
        checked.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
    }
}

#[test]
fn root_deltas_count_from_where_the_actor_was_put_down() {
    let text = "
duration: 4
actors: { a: {}, cart: { position: [-9, 0, 4] } }
tracks:
  - { type: attach, actor: a, clips: [{ to: cart, end: 0.25 }] }
  - { type: move, actor: a, clips: [{ to: [1, 0, 0], start: 0.25, duration: 2.5 }] }
  - { type: signal, markers: [{ time: 1.05 }] }";
    let sequence = crate::with_hero(text, &[]);
    let dropped_at = Vec3::new(-9.0, 0.0, 4.0);
    for step in [0.02, 0.3, 3.0] {
        let mut run = timeline_tracks::stage::Run::new(&sequence, None).unwrap();
        let mut reached = dropped_at;
        while run.clock() < at(3.0) {
            run.advance(at(step)).unwrap();
            let actor = run.stage().actor("a").unwrap();
            reached += actor.root_delta().translation;
            assert!(reached.distance(actor.placement().position) < 1e-3, "{step}: {reached}");
        }
        assert!(reached.distance(Vec3::X) < 1e-3);
    }

    // A seek adds nothing, so the next step has only its own tenth of a second at (4, 0, -1.6) m/s.
    let mut run = timeline_tracks::stage::Run::new(&sequence, None).unwrap();
    run.director_mut().seek(at(1.5));
    run.advance(at(0.1)).unwrap();
    let delta = run.stage().actor("a").unwrap().root_delta().translation;
    assert!(delta.distance(Vec3::new(0.4, 0.0, -0.16)) < 1e-3, "{delta}");
}
