//! An item whose `if` is false is as if muted, and a choice is remembered along the route.

use fastrand::Rng;
use serde_json::{Value, json};
use timeline_tests::audio::{RATE, Studio, left};
use timeline_tests::story::{Show, assert_same, at, driven, events, load, sample};
use timeline_tracks::stage::Run;
use timeline_tracks::testing::Plan;
use timeline_tracks::{Sequence, Time};

const OFFER: &str = "
duration: 9
tracks:
  - type: subtitle
    clips:
      - { text: undecided, start: 0, duration: 5, if: offer != take and offer != refuse }
      - { text: took, start: 0, duration: 9, if: offer == take }
      - { text: refused, start: 0, duration: 9, if: offer == refuse }
    markers:
      - { type: wait, name: offer, time: 2, timeout: 1, choices: { take: 2, refuse: 2 }, default: take }
      - { name: sulk, time: 3, if: offer == refuse }
      - { type: jump, time: 6, to: 8, if: offer == take }";

fn line(frame: &Value) -> &Value {
    assert!(frame["subtitles"][1].is_null(), "{}", frame["subtitles"]);
    &frame["subtitles"][0]["text"]
}

fn refusing(sequence: &Sequence) -> Show {
    let mut show = Show::of(sequence);
    assert_eq!(line(&show.step(2.5)), "undecided");
    show.director().continue_wait(Some("refuse")).unwrap();
    show
}

#[test]
fn a_choice_is_remembered_until_the_playhead_goes_back_before_it() {
    let mut show = refusing(&load(OFFER, &[]));
    let frame = show.step(5.0);
    assert_eq!((line(&frame), events(&frame)), (&json!("refused"), vec!["offer", "sulk"]));
    assert_eq!(frame["parameters"], json!({ "offer": "refuse" }));
    assert_eq!(line(&show.seek(2.5)), "refused");
    assert_eq!(line(&show.seek(8.5)), "refused");
    assert_eq!(line(&show.seek(2.0)), "undecided");
    assert_eq!(line(&show.seek(4.0)), "took");

    show.director().set_speed(-1);
    assert_eq!(line(&show.step(1.5)), "took");
    assert_eq!(line(&show.step(1.0)), "undecided");
}

#[test]
fn a_seek_makes_the_choice_that_gets_there() {
    let lines = sample(&load(OFFER, &[]), "/subtitles/0/text", &[1.0, 4.0, 7.0, 8.5]);
    assert_eq!(lines, json!(["undecided", "took", "refused", "took"]));
}

#[test]
fn a_choice_outlasts_a_save_and_a_reload_but_not_a_restart() {
    let sequence = load(OFFER, &[]);
    let mut show = refusing(&sequence);
    show.step(2.0);
    let save = serde_json::to_string(&show.0.stage().save()).unwrap();
    let mut other = Show::of(&sequence);
    other.0.stage_mut().restore(&serde_json::from_str(&save).unwrap()).unwrap();
    assert_eq!(line(&other.frame()), "refused");

    let more =
        format!("{OFFER}\n      - {{ type: wait, name: more, time: 1, choices: {{ a: 1 }} }}");
    show.0.reload(&load(&more, &[]), None).unwrap();
    assert_eq!(line(&show.frame()), "refused");
    show.director().restart();
    assert_eq!(line(&show.step(0.5)), "undecided");
}

#[test]
fn a_parent_reads_a_nested_choice_and_silences_nested_markers() {
    let ask = "{ duration: 2, tracks: [{ type: signal, markers: [{ type: wait, name: ask, time: 1, choices: { 'yes': 1, 'no': 1 }, default: 'no' }] }] }";
    let film = "
tracks:
  - { type: control, clips: [{ sequence: ask.yaml }, { sequence: ask.yaml, if: ask == yes }] }
  - { type: subtitle, if: ask == no, clips: [{ text: fine, start: 3, duration: 2 }] }";
    let mut show = Show(Run::new(&load(film, &[("ask.yaml", ask)]), None).unwrap());
    let frame = show.step(4.0);
    assert_eq!((line(&frame), events(&frame)), (&json!("fine"), vec!["ask", "ask"]));
}

#[test]
fn sound_changes_at_the_very_sample_of_a_timeout_whatever_the_steps() {
    let text = "
tracks:
  - type: audio
    through_waits: true
    clips: [{ file: half.wav, loop: true, duration: 2, if: ask != hush }]
    markers: [{ type: wait, name: ask, time: 0.25, timeout: 0.25, choices: { hush: 0.25 }, default: hush }]";
    let record = |step| left(&Studio::new().record(text, "[]", at(1.0), &[step]));
    let sound = record(Time::SECOND);
    assert_eq!(sound, record(Time::from_millis(17)));
    let half = RATE as usize / 2;
    assert!(sound[1000..half].iter().all(|&sample| sample == sound[1000] && sample > 0.3));
    assert!(sound[half + 480..].iter().all(|&sample| sample == 0.0));
}

#[test]
fn of_two_walks_with_opposite_conditions_each_footstep_fires_once() {
    let text = "
animations:
  a: { duration: 1, loop: true, markers: [{ time: 0.5, name: a }] }
  b: { duration: 1, loop: true, markers: [{ time: 0.5, name: b }] }
actors: { hero: }
tracks:
  - type: animation
    actor: hero
    clips: [{ animation: a, start: 0, end: 4, if: hurt }, { animation: b, start: 0, end: 4, if: not hurt }]";
    for (is_hurt, name) in [(true, "a"), (false, "b")] {
        let mut show = Show::new(text);
        show.director().set_flag("hurt", is_hurt);
        assert_eq!(events(&show.step(3.9)), [name; 4]);
    }
}

/// A random file with conditions on the flags `a` and `b`. Given their values, it is the same file
/// with no conditions, and without the items whose conditions those fail.
fn random(seed: u64, nests: bool, values: Option<[bool; 2]>) -> String {
    let mut rng = Rng::with_seed(seed);
    // The `if` key, or `None` for an item that is left out.
    let condition = |rng: &mut Rng| {
        let [a, b] = values.unwrap_or_default();
        let all = [("a", a), ("not a", !a), ("b", b), ("a or not b", a || !b)];
        match all.get(rng.usize(..7)) {
            Some((text, _)) if values.is_none() => Some(format!("if: {text}, ")),
            Some((_, false)) => None,
            _ => Some(String::new()),
        }
    };
    let mut text = String::from("duration: 8
actors: { box: { properties: { glow: 0 } }, prop: , one: { position: [0, 1, 5] }, two: { position: [3, 1, 0], camera: { look_at: box } } }
tracks:\n");
    for number in 0..8 {
        let kind = rng.usize(..if nests { 8 } else { 6 });
        let head = [
            "property, actor: box, property: glow, on_finish: keep",
            "property, actor: box, property: position",
            "activation, actor: prop",
            "subtitle",
            "camera",
            "attach, actor: prop",
            "control",
        ][kind.min(6)];
        let own = condition(&mut rng).unwrap_or("muted: true, ".into());
        text += &format!("  - {{ {own}name: t{number}, type: {head}, clips: [");
        for clip in 0..rng.usize(1..5) {
            let value = rng.u8(..9);
            let source = match kind {
                0 => format!("value: {value}"),
                1 => format!("value: [{value}, 0, 1]"),
                2 => "speed: 1".into(),
                3 => format!("text: line {value}"),
                4 => format!("actor: {}", ["one", "two"][usize::from(value % 2)]),
                5 => format!("to: box, position: [0, {value}, 0]"),
                _ => "sequence: shot.yaml".into(),
            };
            let [start, length, ease] =
                [rng.u8(..12), rng.u8(1..6), rng.u8(..2)].map(|it| f32::from(it) / 2.0);
            let post = ["none", "none", "hold"][rng.usize(..3)];
            if let Some(own) = condition(&mut rng) {
                text += &format!(
                    "{{ {own}name: c{clip}, {source}, start: {start}, duration: {length}, ease_in: {ease}, post: {post} }}, "
                );
            }
        }
        text += "] }\n";
    }
    text
}

fn random_sequence(seed: u64, values: Option<[bool; 2]>) -> Sequence {
    load(&random(seed, true, values), &[("shot.yaml", &random(seed + 1000, false, values))])
}

#[test]
fn an_item_whose_condition_fails_is_as_if_it_were_not_there() {
    // A camera that no clip names has no lens, so only the view tells of the cameras.
    let seen = |frame: Value| {
        let mut frame = driven(&frame);
        frame["actors"]["one"].take();
        frame
    };
    for seed in 0..60 {
        let (mut rng, mut show) = (Rng::with_seed(seed), Show::of(&random_sequence(seed, None)));
        for _ in 0..8 {
            let values = [rng.bool(), rng.bool()];
            show.director().set_flag("a", values[0]);
            show.director().set_flag("b", values[1]);
            let found = seen(show.step(f64::from(rng.u8(..7)) / 7.0));
            let time = show.0.director().time();
            let expected = seen(Show::frame_at(&random_sequence(seed, Some(values)), time));
            assert_same(&found, &expected, || {
                format!("seed {seed}, {values:?} at {time}\n{}", random(seed, true, None))
            });
        }
    }
}

#[test]
fn conditions_keep_the_promises() {
    Plan::new().check_promises(&load(OFFER, &[])).unwrap();
    for seed in 0..12 {
        let checked = Plan::new().check_promises(&random_sequence(seed, None));
        checked
            .unwrap_or_else(|error| panic!("seed {seed}: {error}\n{}", random(seed, true, None)));
    }
}
