use std::ops::Range;

use timeline_core::Time;
use timeline_fixtures::path;
use timeline_tests::puppet::{Puppet, seconds};
use timeline_tracks::Sequence;
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::{Command, Run, Script};
use timeline_tracks::tracks::audio::{AudioDriver, AudioSink};
use timeline_tracks::tracks::subtitle::SubtitleDriver;

use super::{camera, events};

const LOCALES: [&str; 2] = ["en", "fr"];
/// Each choice, its two lines and the pause between them.
const BRANCHES: [(&str, [&str; 2], f64); 2] =
    [("pay", ["pay", "welcome"], 0.7), ("refuse", ["refuse", "warn"], 0.4)];
/// How long the player thinks, in seconds.
const THOUGHT: f64 = 3.0;
const RATE: u32 = 8000;

/// The scene, with pieces of its text replaced.
fn load(locale: &str, changes: &[(&str, &str)]) -> Sequence {
    let mut text = std::fs::read_to_string(path("dialogue.yaml")).unwrap();
    for (old, new) in changes {
        assert_eq!(text.matches(old).count(), 1, "{old}");
        text = text.replace(old, new);
    }
    Loader::new().with_locale(locale).load_contents(path("dialogue.yaml"), text).unwrap()
}

/// When a run's four lines are spoken on the clock, from the lengths of the recordings.
fn spans(locale: &str, [third, fourth]: [&str; 2], pause: f64) -> [Range<f64>; 4] {
    let mut clock = 0.0;
    let lines = [("hail", 1.2), ("offer", 0.4), (third, 0.6 + THOUGHT + 0.3), (fourth, pause)];
    lines.map(|(line, gap)| {
        let sound = hound::WavReader::open(path(&format!("assets/voice/{line}.{locale}.wav")));
        let (start, sound) = (clock + gap, sound.unwrap());
        clock = start + f64::from(sound.duration()) / f64::from(sound.spec().sample_rate);
        start..clock
    })
}

fn subtitle(puppet: &Puppet) -> Option<&str> {
    let lines = puppet.stage.driver::<SubtitleDriver>().unwrap().subtitles();
    assert!(lines.len() <= 1);
    lines.first().map(|line| line.text())
}

#[test]
fn cuts_and_subtitles_follow_the_lines_of_each_language_and_choice() {
    let openings = [
        [["Is the", "For a", "A fair", "Welcome"], ["Is the", "For a", "I would", "Mind"]],
        [["Est-ce", "Pour une", "Soit", "Bienvenue"], ["Est-ce", "Pour une", "Je préf", "Alors,"]],
    ];
    for (locale, openings) in LOCALES.into_iter().zip(openings) {
        for ((choice, lines, pause), openings) in BRANCHES.into_iter().zip(openings) {
            let (mut puppet, spans) =
                (Puppet::play(&load(locale, &[])), spans(locale, lines, pause));
            let mut shot = "both";
            for (line, (span, opening)) in spans.iter().zip(openings).enumerate() {
                let cut = span.start - if line == 2 { 0.3 } else { 4.0 / 30.0 };
                assert_eq!(camera(&puppet.run_to(cut - 0.001, 1.0).stage), shot);
                if line == 2 {
                    assert!(subtitle(puppet.run_to(cut, 1.0)).unwrap().starts_with(openings[1]));
                    puppet.director().continue_wait(Some(choice)).unwrap();
                }
                shot = ["on traveller", "on keeper"][line % 2];
                assert_eq!(camera(&puppet.run_to(cut + 0.001, 1.0).stage), shot);
                assert_eq!(subtitle(puppet.run_to(span.start - 0.001, 1.0)), None);
                for clock in [span.start + 0.001, span.end - 0.001] {
                    assert!(subtitle(puppet.run_to(clock, 1.0)).unwrap().starts_with(opening));
                    assert_eq!(camera(&puppet.stage), shot);
                }
                // Only the question outlasts its line.
                assert_eq!(subtitle(puppet.run_to(span.end + 0.001, 1.0)).is_some(), line == 1);
            }
            assert_eq!(camera(&puppet.advance(1.0).stage), "both");
            let expected: &[&str] = match choice {
                "pay" => &["fare", "fare", "spend", "jump", "finished"],
                _ => &["fare", "fare", "swim", "finished"],
            };
            assert_eq!(events(&puppet.advance(2.0).stage), expected);
        }
    }
}

#[test]
fn every_line_differs_in_length_between_the_languages() {
    for (_, lines, pause) in BRANCHES {
        let [english, french] = LOCALES.map(|locale| spans(locale, lines, pause));
        for (a, b) in english.into_iter().zip(french) {
            assert!(((a.end - a.start) - (b.end - b.start)).abs() > 0.15, "{a:?} and {b:?}");
        }
    }
}

#[test]
fn both_characters_idle_for_as_long_as_the_player_thinks() {
    for locale in LOCALES {
        let sequence = load(locale, &[]);
        let mut puppet = Puppet::play(&sequence);
        let chests = |puppet: &Puppet| {
            ["traveller", "keeper"].map(|name| {
                let actor = puppet.stage.actor(name).unwrap();
                actor.pose().local(actor.rig().find_node("chest").unwrap()).rotation
            })
        };
        for wait in [10.0, 600.0] {
            let (before, after) = (chests(puppet.advance(wait)), chests(puppet.advance(0.7)));
            assert!(before[0] != after[0] && before[1] != after[1]);
            assert_eq!(puppet.director().time(), sequence.time("ask").unwrap());
            assert_eq!(events(&puppet.stage), ["fare"]);
        }
    }
}

/// The left channel of a run.
fn record(sequence: &Sequence, script: Script, until: f64) -> Vec<f32> {
    let (sink, mut recording) = AudioSink::offline(RATE).unwrap();
    let mut run = Run::new(sequence, Some(script)).unwrap();
    run.stage_mut().driver_mut::<AudioDriver>().unwrap().attach(sink);
    while run.clock() < seconds(until) {
        run.advance(Time::from_millis(250)).unwrap();
    }
    recording.take().into_iter().step_by(2).collect()
}

#[test]
fn the_music_runs_on_unbroken_and_ducks_under_each_line() {
    let music =
        "tracks: [{ type: audio, clips: [{ file: assets/music.wav, duration: 20, loop: true }] }]";
    let music = Loader::new().load_contents(path("music.yaml"), music).unwrap();
    let music = record(&music, Script::new(), 20.0);
    for locale in LOCALES {
        let hushed = load(locale, &[("  voice:\n", "  voice: { volume: 0 }\n")]);
        for (choice, lines, pause) in BRANCHES {
            let spans = spans(locale, lines, pause);
            let (asked, end) = (spans[1].end + 0.6, spans[3].end);
            let answer = Command::Continue(Some(choice.into()));
            let script = Script::new().with(seconds(asked + THOUGHT), answer);
            let heard = record(&hushed, script, end + 1.0);
            // The release takes 0.4 s.
            let open = [0.6..1.0, asked..asked + THOUGHT + 0.15, end + 0.45..end + 0.9];
            let ducked = spans.map(|span| (span.start + 0.15..span.end, 10f32.powf(-12.0 / 20.0)));
            for (span, gain) in open.map(|span| (span, 1.0)).into_iter().chain(ducked) {
                let [from, to] = [span.start, span.end].map(|at| (at * f64::from(RATE)) as usize);
                assert!(music[from..to].iter().any(|sample| sample.abs() > 0.05));
                let off =
                    (from..to).map(|n| (heard[n] - gain * music[n]).abs()).fold(0.0, f32::max);
                assert!(off < 1e-3, "{locale}, {choice}: off by {off} in {span:?}");
            }
        }
    }
}
