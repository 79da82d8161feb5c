//! Activation tracks.

use serde_json::json;
use timeline_tests::story::{Show, assert_refused, at, load, sample};
use timeline_tracks::Stage;
use timeline_tracks::stage::Play;

fn torch(head: &str, tracks: &[&str]) -> String {
    let tracks: Vec<_> = tracks
        .iter()
        .map(|track| format!("{{ type: activation, actor: torch, {track} }}"))
        .collect();
    format!("{head}\nactors: {{ torch: {{ active: false }} }}\ntracks: [{}]", tracks.join(", "))
}

const ACTIVE: &str = "/actors/torch/active";

#[test]
fn an_actor_is_active_from_a_clips_first_instant_whatever_its_weight() {
    let text = torch(
        "output_weight: 0",
        &["clips: [{ start: 1, end: 2, ease_in: 1 }, { start: 3, end: 4 }]"],
    );
    let found = sample(&load(&text, &[]), ACTIVE, &[0.0, 1.0, 1.999, 2.0, 3.0, 4.0]);
    assert_eq!(found, json!([false, true, true, false, true, true]));
}

#[test]
fn a_track_with_no_clips_hides_its_actor_unless_it_is_muted() {
    let text = |muted| {
        format!(
            "actors: {{ torch: }}\ntracks: [{{ type: activation, actor: torch, muted: {muted} }}]"
        )
    };
    assert_eq!(sample(&load(&text(false), &[]), ACTIVE, &[0.0]), json!([false]));
    assert_eq!(sample(&load(&text(true), &[]), ACTIVE, &[0.0]), json!([true]));
}

#[test]
fn a_clip_on_any_track_of_a_sequence_makes_the_actor_active() {
    let text =
        torch("duration: 5", &["clips: [{ start: 1, end: 2 }]", "clips: [{ start: 3, end: 4 }]"]);
    assert_eq!(sample(&load(&text, &[]), ACTIVE, &[1.5, 2.5, 3.5]), json!([true, false, true]));
}

#[test]
fn the_highest_director_decides_and_gives_the_actor_back_when_it_ends() {
    let shows = load(&torch("", &["clips: [{ end: 9 }]"]), &[]);
    let hides = load(&torch("duration: 2\nwrap: none", &["clips: []"]), &[]);
    for (priority, expected) in [(1, false), (-1, true)] {
        let mut stage = Stage::new();
        let hiding = Play::new().priority(priority);
        stage.play_with(&hides, &hiding).unwrap();
        let showing = stage.play(&shows).unwrap();
        stage.advance(at(1.0));
        assert_eq!(stage.actor("torch").unwrap().is_active(), expected);
        stage.advance(at(2.0));
        assert!(stage.actor("torch").unwrap().is_active());
        stage.remove(showing).unwrap();
        assert!(!stage.actor("torch").unwrap().is_active());
    }
}

#[test]
fn on_finish_says_what_is_left_after_the_end_or_a_stop() {
    for (on_finish, kept) in [("restore", false), ("keep", true)] {
        let text = torch(
            "wrap: none",
            &[&format!("on_finish: {on_finish}, clips: [{{ start: 1, end: 3 }}]")],
        );
        assert_eq!(Show::new(&text).step(9.0).pointer(ACTIVE).unwrap(), kept);
        for (time, expected) in [(0.5, false), (2.0, kept)] {
            let mut show = Show::new(&text);
            show.step(time);
            show.director().stop();
            assert_eq!(show.step(1.0).pointer(ACTIVE).unwrap(), expected, "{on_finish} at {time}");
        }
    }
}

#[test]
fn what_the_host_sets_during_a_sequence_shows_after_it() {
    let mut show = Show::new(&torch("duration: 2\nwrap: none", &["clips: []"]));
    show.step(0.5);
    show.0.stage_mut().actor_mut("torch").unwrap().set_active(true);
    assert_eq!(show.step(0.5).pointer(ACTIVE).unwrap(), false);
    assert_eq!(show.step(5.0).pointer(ACTIVE).unwrap(), true);
}

#[test]
fn a_nested_sequence_can_hide_what_its_parent_shows() {
    let child = torch("duration: 2", &["clips: [{ start: 1, end: 2 }]"]);
    let parent = "
actors: { torch: { active: false } }
tracks:
  - { type: activation, actor: torch, clips: [{ end: 6 }] }
  - { type: control, clips: [{ sequence: child.yaml, start: 2 }] }";
    let found = sample(&load(parent, &[("child.yaml", &child)]), ACTIVE, &[1.0, 2.5, 3.5, 5.0]);
    assert_eq!(found, json!([true, false, true, true]));
}

#[test]
fn what_a_nested_track_keeps_stays_after_its_clip_and_can_be_sought() {
    let lights = torch("", &["on_finish: keep, clips: [{ start: 1, end: 2 }]"]);
    let scene = "duration: 3\nactors: { lamp: { active: false } }
tracks: [{ type: control, clips: [{ sequence: lights.yaml, bind: { torch: lamp } }] }]";
    let act = "
duration: 9
wrap: none
actors: { torch: { active: false } }
tracks:
  - type: control
    clips:
      - { sequence: scene.yaml, bind: { lamp: torch } }
      - { sequence: lights.yaml, start: 4, end: 4.5 }
      - { sequence: lights.yaml, start: 6 }
  - { type: control, clips: [{ sequence: scene.yaml, name: aside }] }";
    let sequence = load(act, &[("lights.yaml", &lights), ("scene.yaml", scene)]);
    let found = sample(&sequence, ACTIVE, &[0.5, 1.5, 2.5, 3.5, 5.0, 8.5]);
    assert_eq!(found, json!([false, true, true, true, false, true]));
    assert_eq!(Show::of(&sequence).step(20.0).pointer(ACTIVE).unwrap(), true);
    // A private actor is kept within its own clip and no further.
    let found = sample(&sequence, "/actors/aside~1lamp/active", &[0.5, 2.5, 3.0]);
    assert_eq!(found, json!([false, true, false]));
}

#[test]
fn a_track_needs_a_known_actor() {
    assert_refused("tracks: [{ type: activation }]", &[], &["`actor`"]);
    assert_refused(
        "actors: { torch: }\ntracks: [{ type: activation, actor: troch }]",
        &[],
        &["`torch`"],
    );
}
