//! A mark serves wherever a place in the world does, in the frame of the origin.

use timeline_tests::story::{assert_refused, load, loader};
use timeline_tracks::stage::{Run, Script};
use timeline_tracks::tracks::camera::CameraDriver;

use crate::{assert_near, front, placement, run_at, with_hero};

/// In a frame at (10, 0, 0) that is turned a quarter, the mark `spot` is at (12, 1, 0), facing +X.
const SHOT: &str = "
marks: { spot: { position: [0, 1, 2], rotation: [0, 0, 0] }, near: [0.3, 1.2, 0.3] }
actors: { keyed: , held: , cam: { position: [12, 1, 5], camera: { look_at: spot } }, hero: { model: hero.glb } }
tracks:
  - { type: property, actor: keyed, property: position, clips: [{ value: spot, duration: 1 }] }
  - { type: attach, actor: held, clips: [{ to: spot, position: [0, 0, 1], duration: 1 }] }
  - { type: camera, clips: [{ actor: cam, duration: 1 }] }
  - { type: move, actor: hero, clips: [{ to: { position: [0, 0, 0], rotation: [0, 0, 0] }, duration: 0.1 }] }
  - { type: ik, actor: hero, node: left_hand, clips: [{ target: near, duration: 1 }] }";

#[test]
fn marks_lie_in_the_origin_of_the_sequence_and_of_the_clip_that_nests_it() {
    const FRAME: &str = "{ position: [10, 0, 0], rotation: [0, 90, 0] }";
    let nesting = |origin: &str| {
        format!(
            "
marks: {{ there: {FRAME} }}
actors: {{ keyed: , held: , hero: {{ model: hero.glb }}, gate: {FRAME} }}
tracks: [{{ type: control, clips: [{{ sequence: shot.yaml, origin: {origin} }}] }}]"
        )
    };
    for text in [format!("origin: {FRAME}{SHOT}"), nesting("there"), nesting("gate")] {
        let run = run_at(&with_hero(&text, &[("shot.yaml", SHOT)]), 0.5);
        assert_near(placement(&run, "keyed").position, [12.0, 1.0, 0.0], 1e-5);
        assert_near(placement(&run, "held").position, [13.0, 1.0, 0.0], 1e-5);
        let view = run.stage().driver::<CameraDriver>().unwrap().view().unwrap();
        assert_near(front(view.rotation()), [0.0, 0.0, 1.0], 1e-5);
        let hero = run.stage().actor("hero").unwrap();
        assert_near(
            hero.world_position(hero.rig().find_node("left_hand").unwrap()),
            [10.3, 1.2, -0.3],
            1e-4,
        );
    }
}

#[test]
fn an_actor_on_a_mark_stands_in_every_origin_around_it() {
    let nest = |file, origin| {
        format!("tracks: [{{ type: control, clips: [{{ sequence: {file}, origin: {origin} }}] }}]")
    };
    let shot = "{ duration: 1, marks: { spot: [0, 0, 2] }, actors: { a: { position: spot }, b: { position: spot, origin: { position: [0, 1, 0] } }, c: { position: [0, 0, 2] } } }";
    let scene = nest("shot.yaml", "{ position: [0, 0, 1] }");
    let film = nest("scene.yaml", "{ position: [10, 0, 0], rotation: [0, 90, 0] }");
    let run = run_at(&load(&film, &[("shot.yaml", shot), ("scene.yaml", &scene)]), 0.5);
    assert_near(placement(&run, "scene/shot/a").position, [13.0, 0.0, 0.0], 1e-5);
    assert_near(placement(&run, "scene/shot/b").position, [13.0, 1.0, 0.0], 1e-5);
    assert_near(placement(&run, "scene/shot/c").position, [0.0, 0.0, 2.0], 0.0);
}

#[test]
fn an_actor_on_a_mark_is_placed_after_the_actor_that_is_its_origin() {
    let text = "
duration: 1
origin: { position: [10, 0, 0] }
marks: { near: [0, 0, 1], far: [0, 0, 5] }
actors: { a: { position: near, origin: b }, b: { position: far }, c: { position: near, origin: c } }";
    let run = run_at(&load(text, &[]), 0.0);
    assert_near(placement(&run, "a").position, [10.0, 0.0, 6.0], 1e-5);
    assert_near(placement(&run, "c").position, [10.0, 0.0, 1.0], 1e-5);
}

#[test]
fn an_actor_stands_on_a_mark_and_a_script_puts_one_there() {
    let text = "{ include: set.yaml, origin: { position: [1, 0, 0] }, duration: 1, actors: { a: { position: door }, b: } }";
    let sequence = load(
        text,
        &[("set.yaml", "marks: { door: { position: [0, 0, 2], rotation: [0, 90, 0] } }")],
    );
    let script = loader(&[("s.yaml", "[{ at: 0, do: place, actor: b, position: door }]")])
        .document("s.yaml")
        .unwrap();
    let mut run = Run::new(&sequence, Some(Script::read(&script, &sequence).unwrap())).unwrap();
    run.advance(timeline_tracks::Time::FLICK).unwrap();
    for actor in ["a", "b"] {
        assert_near(placement(&run, actor).position, [1.0, 0.0, 2.0], 0.0);
        assert_near(front(placement(&run, actor).rotation), [1.0, 0.0, 0.0], 1e-6);
    }
    assert_eq!(run.frame().unwrap().actors.len(), 2);
}

#[test]
fn a_mistyped_mark_is_an_error_with_a_suggestion() {
    for rest in [
        "actors: { a: { position: dor } }",
        "actors: { a: { camera: { look_at: dor } } }",
        "actors: { a: }\ntracks: [{ type: move, actor: a, clips: [{ to: [0, 0, 0], via: [dor], duration: 1 }] }]",
    ] {
        assert_refused(
            &format!("marks: {{ door: [1, 0, 0] }}\n{rest}"),
            &[],
            &["did you mean `door`?"],
        );
    }
    assert_refused("{ marks: { door: [1, 0, 0] }, origin: door }", &[], &["cannot be one of them"]);
}
