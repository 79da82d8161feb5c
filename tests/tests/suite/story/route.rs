//! Travel, placement, drops and kept values follow the jumps and choices that a run has taken.

use serde_json::{Value, json};
use timeline_tests::story::{Files, Show, assert_like, assert_same, at, driven, load};
use timeline_tracks::Sequence;
use timeline_tracks::document::TimeExpr;
use timeline_tracks::stage::{Command, Run, Script};

const SHOT: Files = &[(
    "light.yaml",
    "
duration: 1
actors: { lamp: { properties: { glow: 0 } } }
tracks:
  - { type: property, actor: lamp, property: glow, on_finish: keep, keys: [{ time: 0, value: 0 }, { time: 1, value: 8 }] }
  - { type: activation, actor: lamp, on_finish: keep, clips: [{ end: 1 }] }",
)];

/// From 2 to 4 the hero walks 3 m. Meanwhile he carries the key until 3, a shot lights the lamp
/// until 3, and the crate is slid away.
fn story_text(head: &str, markers: &str) -> String {
    format!(
        "
{head}
duration: 8
labels: {{ go: 2, stay: 5 }}
animations:
  stride: {{ loop: true, channels: [{{ node: root, property: position, keys: [{{ time: 0, value: [0, 0, 0] }}, {{ time: 1, value: [0, 0, 1.5] }}] }}] }}
  slide: {{ channels: [{{ property: position, keys: [{{ time: 0, value: [0, 0, 0] }}, {{ time: 2, value: [4, 0, 0] }}] }}] }}
actors:
  hero: {{ nodes: [{{ name: root }}] }}
  key: {{ position: [9, 0, 0] }}
  crate: {{ position: [-1, 0, 0] }}
  lamp: {{ active: false, properties: {{ glow: 0 }} }}
tracks:
  - {{ type: signal, markers: [{markers}] }}
  - {{ type: animation, actor: hero, root_motion: root, clips: [{{ animation: stride, start: go, duration: 2 }}] }}
  - {{ type: attach, actor: key, clips: [{{ to: hero, start: go, duration: 1 }}] }}
  - {{ type: animation, actor: crate, clips: [{{ animation: slide, start: go }}] }}
  - {{ type: control, clips: [{{ sequence: light.yaml, start: go }}] }}"
    )
}

fn story(head: &str, markers: &str) -> Sequence {
    load(&story_text(head, markers), SHOT)
}

const FORK: &str = "{ type: wait, name: ask, time: 1, choices: { go: go, stay: stay }, default: stay }, { type: jump, time: 4.5, to: 7 }";

/// The hero's and the key's z, the crate's x and the lamp's glow.
#[track_caller]
fn assert_left(frame: &Value, hero: f64, key: Option<f64>, slid: f64, glow: f64) {
    let expected = json!({
        "hero": { "position": [0, 0, hero] },
        "key": { "position": key.map_or(json!([9, 0, 0]), |z| json!([0, 0, z])) },
        "crate": { "position": [slid, 0, 0] },
        "lamp": { "active": glow > 0.0, "properties": { "glow": glow } },
    });
    assert_like(&frame["actors"], expected);
}

#[track_caller]
fn assert_stayed(frame: &Value) {
    assert_left(frame, 0.0, None, -1.0, 0.0);
}

#[track_caller]
fn assert_went(frame: &Value) {
    assert_left(frame, 3.0, Some(1.5), 4.0, 8.0);
}

fn having_chosen(sequence: &Sequence, choice: &str) -> Show {
    let mut show = Show::of(sequence);
    show.step(1.5);
    show.director().continue_wait(Some(choice)).unwrap();
    show
}

fn watched(sequence: &Sequence, seconds: f64) -> Value {
    Show(Run::new(sequence, None).unwrap()).step(seconds)
}

#[test]
fn only_the_branch_that_was_played_leaves_anything_in_play_a_skip_a_save_or_a_release() {
    for wrap in ["wrap: hold", "wrap: none"] {
        let sequence = story(wrap, FORK);
        for (choice, assert_left) in [("stay", assert_stayed as fn(&Value)), ("go", assert_went)] {
            assert_left(&having_chosen(&sequence, choice).step(2.75));
            assert_left(&having_chosen(&sequence, choice).step(20.0));
            let mut skipped = having_chosen(&sequence, choice);
            skipped.director().skip();
            assert_left(&skipped.step(0.0));

            let (mut saved, mut restored) = (having_chosen(&sequence, choice), Show::of(&sequence));
            saved.step(2.75);
            let save = serde_json::to_string(&saved.0.stage().save()).unwrap();
            restored.0.stage_mut().restore(&serde_json::from_str(&save).unwrap()).unwrap();
            assert_left(&restored.frame());
        }
    }
}

#[test]
fn a_seek_keeps_the_route_and_then_goes_by_defaults_or_by_the_first_choice_that_gets_there() {
    let sequence = story("", FORK);
    assert_stayed(&Show::frame_at(&sequence, at(7.5)));
    assert_went(&Show::frame_at(&sequence, at(4.25)));
    // No choice leads between the jump and the next branch.
    assert_went(&Show::frame_at(&sequence, at(4.75)));

    let mut show = having_chosen(&sequence, "go");
    assert_went(&show.seek(7.5));
    assert_left(&show.seek(2.5), 0.75, Some(0.75), 1.0, 4.0);
    assert_went(&show.seek(8.0));
    assert_stayed(&show.seek(6.0));
    assert_stayed(&show.seek(7.5));
    assert_went(&show.seek(4.25));
    show.seek(0.5);
    assert_stayed(&show.seek(7.5));
}

#[test]
fn a_save_without_a_route_has_it_inferred_from_the_markers_that_were_met() {
    let sequence = story("", FORK);
    for (choice, assert_left) in [("stay", assert_stayed as fn(&Value)), ("go", assert_went)] {
        let (mut saved, mut restored) = (having_chosen(&sequence, choice), Show::of(&sequence));
        saved.step(2.75);
        let mut save = serde_json::to_value(saved.0.stage().save()).unwrap();
        save["directors"][0]["director"]["playhead"]
            .as_object_mut()
            .unwrap()
            .remove("route")
            .unwrap();
        restored.0.stage_mut().restore(&serde_json::from_value(save).unwrap()).unwrap();
        assert_left(&restored.frame());
    }
}

#[test]
fn a_leap_out_of_a_clip_leaves_things_as_they_were_then_and_one_into_it_goes_on_from_there() {
    for (jump, hero, key, slid, glow) in [
        ("time: 2.5, to: 6", 0.75, Some(0.75), 1.0, 4.0),
        ("time: 1, to: 2.5", 2.25, Some(0.75), 4.0, 8.0),
        ("time: 1, to: 3", 1.5, None, 4.0, 0.0),
        ("time: 2.25, to: 2.75", 2.25, Some(0.75), 4.0, 8.0),
    ] {
        let sequence = story("", &format!("{{ type: jump, {jump} }}"));
        assert_left(&watched(&sequence, 20.0), hero, key, slid, glow);
        assert_left(&Show::frame_at(&sequence, at(7.0)), hero, key, slid, glow);
    }
}

#[test]
fn a_branch_that_lasts_to_the_end_leaves_nothing_when_a_jump_lands_there() {
    // A last frame that is held shows the clips that end there, and the shot has the lamp on.
    for (wrap, is_on) in [("wrap: hold", true), ("wrap: none", false)] {
        let text = story_text(wrap, "{ type: jump, time: 1, to: end }")
            .replace("duration: 8", "duration: 3");
        let text = text
            .replace("duration: 2 }", "duration: 1 }")
            .replace("slide, start: go", "slide, start: go, duration: 1");
        let mut frame = watched(&load(&text, SHOT), 5.0);
        assert_eq!(std::mem::replace(&mut frame["actors"]["lamp"]["active"], json!(false)), is_on);
        assert_stayed(&frame);
    }
}

#[test]
fn travel_adds_up_over_a_part_that_is_played_again_and_over_laps() {
    let thrice = story("", "{ type: jump, time: 4.5, to: 1.5, times: 2 }");
    assert_left(&watched(&thrice, 20.0), 9.0, Some(7.5), 4.0, 8.0);
    assert_left(&Show::frame_at(&thrice, at(7.0)), 9.0, Some(7.5), 4.0, 8.0);
    assert_left(&watched(&thrice, 4.75), 3.0, Some(1.5), 4.0, 8.0);

    let mut endless = Run::new(&story("", "{ type: jump, time: 4, to: 3.5 }"), None).unwrap();
    endless.advance(at(1004.25)).unwrap();
    let hero = endless.stage().actor("hero").unwrap();
    assert!((hero.placement().position.z - 1503.375).abs() < 1e-2);
    assert!((hero.root_delta().translation.z - 1503.375).abs() < 1e-2);

    let sequence = story("wrap: loop", FORK);
    let mut show = Show::of(&sequence);
    for (choice, hero) in [("go", 3.0), ("stay", 3.0), ("go", 6.0), ("go", 9.0)] {
        show.step(10.0);
        show.director().continue_wait(Some(choice)).unwrap();
        assert_like(&show.step(2.75)["actors"]["hero"]["position"], json!([0, 0, hero]));
    }
    assert_like(
        &Show::frame_at(&sequence, at(87.0))["actors"]["hero"]["position"],
        json!([0, 0, 0]),
    );
}

#[test]
fn playing_in_reverse_takes_the_leaps_back() {
    let mut show = having_chosen(&story("", FORK), "go");
    show.step(3.0);
    show.director().set_speed(-1);
    assert_went(&show.step(3.25));
    assert_stayed(&show.step(10.0));
}

#[test]
fn an_edit_keeps_the_choice_that_was_made_and_follows_a_new_jump() {
    let mut show = having_chosen(&story("", FORK), "go");
    show.step(3.0);
    let moved = story_text("", FORK)
        .replace("time: 1, choices", "time: 0.5, choices")
        .replace("time: 4.5", "time: 4.25");
    show.0.reload(&load(&moved, SHOT), Some(Script::new())).unwrap();
    assert_went(&show.frame());

    let mut show = Show::of(&story("", ""));
    assert_went(&show.step(7.0));
    show.0.reload(&story("", "{ type: jump, time: 1, to: 5 }"), Some(Script::new())).unwrap();
    assert_stayed(&show.frame());
}

#[test]
fn a_choice_within_a_nested_sequence_is_followed_there_and_after_it() {
    let inner = story_text(
        "",
        "{ type: wait, name: ask, time: 1, choices: { go: go, stay: stay }, default: stay }",
    );
    let outer = "
duration: 12
actors: { hero: { nodes: [{ name: root }] }, key: { position: [9, 0, 0] }, crate: { position: [-1, 0, 0] }, lamp: { active: false, properties: { glow: 0 } } }
tracks: [{ type: control, clips: [{ sequence: inner.yaml, start: 0.25 }] }]";
    let sequence = load(outer, &[("inner.yaml", &inner), SHOT[0]]);
    for seconds in [2.75, 20.0] {
        assert_stayed(&having_chosen(&sequence, "stay").step(seconds));
        assert_went(&having_chosen(&sequence, "go").step(seconds));
    }
}

#[test]
fn a_drop_that_a_seek_or_a_skip_passes_has_the_weight_that_watching_would_have_had() {
    let text = "
duration: 4
actors: { cart: , key: }
tracks:
  - { type: property, actor: cart, property: position, placement: restore, clips: [{ value: [10, 0, 0], duration: 4 }] }
  - { type: attach, actor: key, clips: [{ to: cart, start: 1, duration: 1 }] }";
    for command in [Command::Seek(at(3.0)), Command::Skip(Some(at(3.0))), Command::Resume] {
        let script = Script::new()
            .with(at(0.5), Command::Weight { value: 0.25, over: at(2.25) })
            .with(at(0.5), command);
        let frames = [1, 3, 30].map(|steps| {
            let mut show = Show(Run::new(&load(text, &[]), Some(script.clone())).unwrap());
            (0..steps).map(|_| driven(&show.step(3.0 / f64::from(steps)))).last().unwrap()
        });
        assert_like(&frames[0]["actors"]["key"]["position"], json!([2.5, 0, 0]));
        frames.iter().for_each(|frame| assert_same(frame, &frames[0], String::new));
    }
}

#[test]
fn a_label_on_the_clock_is_when_the_run_first_reaches_it() {
    let sequence = story("", FORK);
    let clock = |script: Option<Script>, text| {
        Run::new(&sequence, script).unwrap().clock_time(&TimeExpr::new(text))
    };
    let going = Script::new().with(at(3.0), Command::Continue(Some("go".into())));
    assert_eq!(clock(None, "stay + 0.5").unwrap(), at(1.5));
    assert_eq!(clock(None, "end").unwrap(), at(4.0));
    assert_eq!(clock(None, "6").unwrap(), at(6.0));
    assert_eq!(clock(Some(going.clone()), "go - 1").unwrap(), at(2.0));
    assert_eq!(clock(Some(going.clone()), "end").unwrap(), at(6.5));
    for (script, text) in [(None, "go"), (Some(going), "stay"), (Some(Script::new()), "end")] {
        assert!(
            clock(script, text)
                .unwrap_err()
                .to_string()
                .contains(&format!("never reaches `{text}`"))
        );
    }
}
