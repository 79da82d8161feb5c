//! `events: true`, and what a stop does to a hit window.

use serde_json::json;
use timeline_tests::story::{self, Show, assert_like};
use timeline_tracks::stage::{DirectorMut, Play, PlayerId};
use timeline_tracks::timeline_core::Speed;
use timeline_tracks::tracks::custom::CustomDriver;
use timeline_tracks::{Sequence, Stage, Time};

use crate::{FRAME, NONE, events, load, ms, stored};

struct Swing(Stage, PlayerId);

impl Swing {
    /// A window `hit` from 1 to 2, in 4 s.
    fn with(top: &str, clip: &str, markers: &str) -> Self {
        Self::of(&load(&format!(
            "
duration: 4
{top}
tracks:
  - {{ type: custom, kind: hit, events: true, clips: [{{ start: 1, end: 2, {clip} }}] }}
  - {{ type: signal, markers: [{markers}] }}"
        )))
    }

    fn of(sequence: &Sequence) -> Self {
        let mut stage = Stage::new();
        let id = stage.play_with(sequence, &Play::new().stand_ins()).unwrap();
        Self(stage, id)
    }

    fn step(&mut self, millis: i64) -> Vec<String> {
        self.0.advance(ms(millis));
        events(&mut self.0)
    }

    fn tell(&mut self, command: impl FnOnce(&mut DirectorMut)) -> Vec<String> {
        command(&mut self.0.director_mut(self.1).unwrap());
        events(&mut self.0)
    }
}

#[test]
fn a_hitch_over_a_whole_window_gives_both_events_on_every_lap() {
    let mut swing = Swing::with("wrap: loop", "", "");
    assert_eq!(swing.step(999), NONE);
    assert_eq!(swing.step(5000), ["+hit", "-hit:end", "looped", "+hit"]);
    assert_eq!(swing.step(1), ["-hit:end"]);
}

#[test]
fn events_say_which_clip_on_whom_and_with_what_data() {
    let text = "
parameters: { damage: 10 }
actors: { me: }
tracks:
  - type: custom
    name: blade
    actor: me
    clips: [{ name: cut, duration: 1, events: true, data: { amount: $damage } }, { name: quiet, duration: 1 }]";
    let cut =
        json!({ "name": "cut", "track": "blade", "actor": "me", "payload": { "amount": 10 } });
    let frame = Show::new(text).step(1.5);
    assert_like(&frame["events"], json!([cut, cut]));
    assert_like(
        &frame["events"],
        json!([{ "type": "enter", "time": 0 }, { "type": "exit", "time": 1, "reason": "end" }]),
    );
}

#[test]
fn a_group_gives_events_to_all_in_it_but_those_that_decline() {
    let mut swing = Swing::of(&load("
actors: { door: }
tracks:
  - type: group
    events: true
    tracks:
      - { type: activation, actor: door, clips: [{ name: shown, duration: 1 }] }
      - { type: subtitle, clips: [{ text: Hi, duration: 1, events: false }, { text: Bye, duration: 1 }] }"));
    assert_eq!(swing.step(3000), ["+shown", "-shown:end", "+Bye", "-Bye:end", "finished"]);
}

#[test]
fn seeks_leave_and_enter_but_pass_over_in_silence() {
    let mut swing = Swing::with("", "", "");
    assert_eq!(swing.tell(|it| it.seek(ms(3000))), NONE);
    assert_eq!(swing.tell(|it| it.seek(ms(1500))), ["+hit"]);
    assert_eq!(swing.tell(|it| it.seek(ms(1000))), NONE);
    assert_eq!(swing.step(100), NONE);
    assert_eq!(swing.tell(|it| it.seek(ms(2000))), ["-hit:seek"]);
    assert_eq!(swing.tell(|it| it.seek(ms(1000))), NONE);
    assert_eq!(swing.step(0), ["+hit"]);
    assert_eq!(swing.tell(|it| it.restart()), ["-hit:seek"]);
    assert_eq!(swing.tell(|it| it.skip()), ["+hit", "-hit:end", "finished"]);
}

#[test]
fn reverse_enters_at_the_end_and_leaves_at_the_start() {
    let mut swing = Swing::with("", "", "");
    assert_eq!(swing.step(2000), ["+hit", "-hit:end"]);
    assert_eq!(swing.tell(|it| it.set_speed(-1)), ["+hit"]);
    assert_eq!(swing.step(999), NONE);
    assert_eq!(swing.step(1), ["-hit:end"]);
}

#[test]
fn a_wait_holds_the_clip_that_ends_on_it_and_holds_back_the_one_that_starts() {
    let mut swing =
        Swing::with("", "", "{ type: wait, name: a, time: 1 }, { type: wait, name: b, time: 2 }");
    assert_eq!(swing.step(5000), ["a"]);
    swing.tell(|it| it.continue_wait(None).unwrap());
    assert_eq!(swing.step(5000), ["+hit", "b"]);
    assert_eq!(swing.tell(|it| it.set_flag("other", true)), NONE);
    swing.tell(|it| it.continue_wait(None).unwrap());
    assert_eq!(swing.step(0), ["-hit:end"]);
}

#[test]
fn jumps_leave_with_their_reason_and_do_not_enter_what_they_leave_before() {
    let jump = |time, to| {
        Swing::with(
            "",
            "",
            &format!("{{ type: jump, name: go, time: {time}, to: {to}, times: 1 }}"),
        )
        .step(3900)
    };
    assert_eq!(jump(1.5, 3.0), ["+hit", "go", "-hit:jump", "finished"]);
    assert_eq!(jump(1.0, 3.0), ["go", "finished"]);
    assert_eq!(jump(1.8, 1.2), ["+hit", "go", "-hit:end"]);
    assert_eq!(jump(2.0, 1.0), ["+hit", "-hit:end", "go", "+hit", "-hit:end"]);
}

#[test]
fn a_condition_opens_and_closes_a_window() {
    let mut swing = Swing::with("parameters: { armed: false }", "if: armed", "");
    assert_eq!(swing.step(1200), NONE);
    assert_eq!(swing.tell(|it| it.set_flag("armed", true)), ["+hit"]);
    assert_eq!(swing.tell(|it| it.set_flag("armed", false)), ["-hit:condition"]);
    assert_eq!(swing.step(1000), NONE);
}

#[test]
fn a_stop_closes_a_hit_window_at_once() {
    let mut swing = Swing::with("output_weight: { fade_out: 0.5 }", "", "");
    assert_eq!(swing.step(1500), ["+hit"]);
    let open = |swing: &Swing| swing.0.driver::<CustomDriver>().unwrap().clips().len();
    assert_eq!(open(&swing), 1);
    assert_eq!((swing.tell(|it| it.stop()), open(&swing)), (vec!["-hit:stop".to_owned()], 0));
    swing.0.advance(FRAME);
    assert_eq!(open(&swing), 0);
    assert_eq!(swing.step(1000), ["stopped"]);

    let mut swing = Swing::with("", "", "");
    swing.step(1500);
    swing.0.remove(swing.1).unwrap();
    assert_eq!(events(&mut swing.0), ["-hit:stop", "stopped"]);
}

const SHOT: (&str, &str) = (
    "shot.yaml",
    "
duration: 2
actors: { me: }
tracks: [{ type: custom, kind: hit, actor: me, events: true, clips: [{ start: 0.5, end: 1.5 }] }]",
);

#[test]
fn nested_windows_are_cut_to_their_clip_on_each_lap() {
    let text = "
actors: { hero: }
tracks: [{ type: control, clips: [{ sequence: shot.yaml, bind: { me: hero }, start: 1, clip_in: 1, speed: 2, loop: true, duration: 1 }] }]";
    let event = |kind, time| json!({ "type": kind, "time": time, "path": "shot", "actor": "hero" });
    let expected = json!([event("enter", 1.0), event("exit", 1.25), event("enter", 1.75), event("exit", 2.0), { "type": "finished" }]);
    assert_like(&Show::of(&story::load(text, &[SHOT])).step(3.0)["events"], expected);
}

#[test]
fn an_edit_and_a_patched_save_keep_enters_and_exits_paired() {
    let window = |start, end| {
        load(&format!(
            "{{ duration: 4, tracks: [{{ type: custom, kind: hit, events: true, clips: [{{ start: {start}, end: {end} }}] }}] }}"
        ))
    };
    for (edited, at_once, later) in [
        (window(0.5, 3.0), &NONE[..], &["-hit:end"][..]),
        (window(2.0, 3.0), &["-hit:seek"], &["+hit", "-hit:end"]),
    ] {
        let (mut reloaded, mut restored) = (Swing::of(&window(1.0, 2.0)), Swing::of(&edited));
        reloaded.step(1500);
        restored.0.restore(&stored(&reloaded.0.save())).unwrap();
        reloaded.0.reload(reloaded.1, &edited).unwrap();
        for mut swing in [reloaded, restored] {
            assert_eq!(events(&mut swing.0), at_once);
            assert_eq!(swing.step(2000), later);
        }
    }
}

/// Whatever the host does, each clip's events alternate, and say what the frame shows.
#[test]
fn enters_and_exits_alternate_and_agree_with_the_active_clips() {
    let text = "
wrap: loop
duration: 4
parameters: { armed: true }
tracks:
  - { type: custom, kind: hit, events: true, clips: [{ name: a, end: 1 }, { name: b, end: 2.5, if: armed }, { name: c, start: 2, end: 4 }] }
  - { type: control, clips: [{ sequence: shot.yaml, start: 0.5, loop: true, reverse: true, duration: 3 }] }
  - type: signal
    markers:
      - { type: wait, name: ask, time: 1, timeout: 0.3, choices: { on: 1, far: 3 }, default: on }
      - { type: jump, name: back, time: 2.5, to: 0.5, times: 2 }";
    let sequence = story::load(text, &[SHOT]);
    for seed in 0..60 {
        let (mut random, mut swing, mut open) =
            (fastrand::Rng::with_seed(seed), Swing::of(&sequence), Vec::new());
        for _ in 0..40 {
            let (time, mut told) = (ms(250 * random.i64(0..17)), Vec::new());
            match random.u8(0..9) {
                0 => told = swing.tell(|it| it.seek(time)),
                1 => told = swing.tell(|it| it.skip_to(time)),
                2 => {
                    told =
                        swing.tell(|it| it.set_speed(Speed::whole([-2, 1, 3][random.usize(0..3)])))
                }
                3 => told = swing.tell(|it| it.set_flag("armed", random.bool())),
                4 => told = swing.tell(|it| drop(it.continue_wait(Some("far")))),
                5 => told = swing.tell(|it| it.restart()),
                6 => drop(swing.0.restore(&stored(&swing.0.save())).unwrap()),
                _ => {}
            }
            swing.0.advance(time + Time::from_flicks(random.i64(0..2) * 1001));
            for event in told.into_iter().chain(events(&mut swing.0)) {
                if let Some(name) = event.strip_prefix('+') {
                    assert!(!open.contains(&name.to_owned()), "{event} with seed {seed}");
                    open.push(name.to_owned());
                } else if let Some((name, _)) =
                    event.strip_prefix('-').and_then(|it| it.split_once(':'))
                {
                    open.remove(open.iter().position(|it| it == name).expect("it was entered"));
                }
            }
            // On an edge itself, a frame does not tell which way the playhead is going.
            let director = swing.0.director(swing.1).unwrap();
            if director.time().wrapped(ms(250)) != Time::ZERO || director.wait().is_some() {
                let mut active = Vec::from_iter(
                    swing.0.driver::<CustomDriver>().unwrap().clips().iter().map(|it| it.name()),
                );
                active.sort_unstable();
                open.sort();
                assert_eq!(open, active, "at {} with seed {seed}", director.time());
            }
        }
    }
}
