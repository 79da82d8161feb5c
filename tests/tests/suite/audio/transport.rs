//! Sound follows the playhead through commands, waits, jumps, loops and nesting.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use timeline_core::Time;
use timeline_tests::audio::{RAMP, RATE, Studio, count, largest_step, left, sine};

use super::{assert_near, ms};

const SECOND: usize = RATE as usize;

/// Asserts that `heard` is the counting sound, untouched, from frame `first` on.
#[track_caller]
fn assert_counts(heard: &[f32], first: usize) {
    let wrong = heard.iter().zip(first..).position(|(&sample, n)| sample != count(n));
    assert_eq!(
        wrong,
        None,
        "{:?} is not frame {first} on",
        wrong.map(|at| heard[at] / count(0) - 1.0)
    );
}

#[track_caller]
fn assert_silent(heard: &[f32]) {
    assert_eq!(heard.iter().position(|&sample| sample != 0.0), None);
}

#[test]
fn a_pause_is_silent_and_the_sound_resumes_where_it_stopped() {
    let text = "{ duration: 20, tracks: [{ type: audio, clips: [{ file: long.wav, start: 1 }] }] }";
    let script = "[{ at: 5, do: pause }, { at: 8, do: resume }]";
    let heard = left(&Studio::new().with_count("long.wav", RATE, 8).record(
        text,
        script,
        ms(13_000),
        &[ms(70)],
    ));
    assert_counts(&heard[SECOND..5 * SECOND], 0);
    assert_silent(&heard[5 * SECOND + RAMP..8 * SECOND]);
    assert_counts(&heard[8 * SECOND + RAMP..12 * SECOND], 192_000 + RAMP);
    assert_silent(&heard[12 * SECOND..]);
}

#[test]
fn a_seek_and_a_change_of_speed_are_heard_at_their_source_times() {
    let text = "{ duration: 80, tracks: [{ type: audio, clips: [{ file: long.wav, start: 10, end: 70, clip_in: 2 }] }] }";
    let script =
        "[{ at: 1, do: seek, to: 40 }, { at: 1, do: speed, value: 2 }, { at: 6, do: seek, to: 5 }]";
    let heard = left(&Studio::new().with_count("long.wav", RATE, 62).record(
        text,
        script,
        ms(6500),
        &[ms(250)],
    ));
    for n in [RAMP, SECOND, 5 * SECOND - 1] {
        assert_near(heard[SECOND + n], count(1_536_000 + 2 * n), 1e-7);
    }
    assert_silent(&heard[6 * SECOND + RAMP..]);
}

#[test]
fn no_change_of_transport_clicks() {
    let studio = Studio::new().with("tone.wav", RATE, [sine(100.0, RATE, SECOND)]);
    let text = "
tracks:
  - type: audio
    clips: [{ file: tone.wav }]
    markers: [{ type: wait, time: 0.8025, timeout: 0.05 }, { type: jump, time: 0.8525, to: 0.1075, times: 1 }]";
    let script = "
- { at: 0.0525, do: pause }
- { at: 0.1, do: resume }
- { at: 0.102, do: pause }
- { at: 0.103, do: resume }
- { at: 0.15, do: seek, to: 0.3075 }
- { at: 0.2, do: speed, value: -1 }
- { at: 0.25, do: speed, value: 0 }
- { at: 0.3, do: speed, value: 20 }
- { at: 0.301, do: speed, value: 1 }
- { at: 0.35, do: skip, to: 0.7575 }
- { at: 0.555, do: stop }";
    let heard = left(&studio.record(text, script, ms(600), &[ms(16)]));
    // The tone moves by 0.0066 a sample, a ramp adds at most 1/240 of 1, and a cut would be near 0.5.
    assert!(largest_step(&heard) < 0.011, "{}", largest_step(&heard));
    assert!(heard[26_400..26_640].iter().any(|sample| sample.abs() > 0.1));
    assert_silent(&heard[26_640 + RAMP..]);
}

#[test]
fn a_skipped_sound_is_never_heard() {
    let text = "{ duration: 1, tracks: [{ type: audio, clips: [{ file: half.wav, start: 0.5, end: 0.9 }] }] }";
    assert_silent(&left(&Studio::new().record(
        text,
        "[{ at: 0.3, do: skip }]",
        ms(1000),
        &[ms(100)],
    )));
}

#[test]
fn a_stop_ends_the_sound_with_the_playhead_whatever_its_fade() {
    let text = "tracks: [{ type: audio, clips: [{ file: half.wav }] }]";
    let heard =
        left(&Studio::new().record(text, "[{ at: 0.1, do: stop, over: 0.2 }]", ms(400), &[ms(33)]));
    assert_eq!(heard[4800], 0.5);
    assert_near(heard[4800 + RAMP / 2], 0.25, 1e-6);
    assert_silent(&heard[4800 + RAMP..]);
}

#[test]
fn a_loop_seam_is_exact_also_when_a_step_spans_several_laps() {
    let text =
        "{ wrap: loop, tracks: [{ type: audio, clips: [{ file: count.wav, duration: 0.1 }] }] }";
    let heard = left(&Studio::new().record(text, "", ms(700), &[ms(350)]));
    heard.chunks(4800).for_each(|lap| assert_counts(lap, 0));
}

#[test]
fn sound_stops_while_the_sequence_holds_at_its_end() {
    let text = "{ duration: 0.1, tracks: [{ type: audio, clips: [{ file: count.wav }] }] }";
    let heard = left(&Studio::new().record(text, "", ms(300), &[ms(70)]));
    assert_counts(&heard[..4800], 0);
    assert_silent(&heard[4800..]);
}

#[test]
fn a_wait_stops_sound_unless_its_track_runs_through() {
    let text = |through| {
        format!(
            "
tracks:
  - type: audio
    through_waits: {through}
    clips: [{{ file: count.wav, duration: 0.3 }}]
    markers: [{{ type: wait, time: 0.1 }}]"
        )
    };
    let record = |through| {
        left(&Studio::new().record(
            &text(through),
            "[{ at: 0.3, do: continue }]",
            ms(500),
            &[ms(70)],
        ))
    };
    assert_counts(&record(true), 0);
    let heard = record(false);
    assert_silent(&heard[4800 + RAMP..14_400]);
    assert_counts(&heard[14_400 + RAMP..], 4800 + RAMP);
}

#[test]
fn a_jump_moves_sound_unless_its_track_runs_through() {
    let text = |through| {
        format!(
            "
tracks:
  - type: audio
    through_jumps: {through}
    clips: [{{ file: count.wav, duration: 0.3 }}]
    markers: [{{ type: jump, time: 0.2, to: 0.1, times: 2 }}]"
        )
    };
    let record = |through| left(&Studio::new().record(&text(through), "[]", ms(500), &[ms(170)]));
    assert_counts(&record(true), 0);
    let heard = record(false);
    assert_counts(&heard[9600 + RAMP..14_400], 4800 + RAMP);
    assert_counts(&heard[14_400 + RAMP..], 4800 + RAMP);
}

fn with_child(child: &str) -> Studio {
    Studio::new().with_bytes("child.yaml", child.into())
}

const CHILD: &str = "{ duration: 0.2, tracks: [{ type: audio, clips: [{ file: count.wav, start: 0.1, duration: 0.1 }] }] }";

#[test]
fn a_nested_sequence_is_heard_through_its_clips_trim_loop_and_reverse() {
    let nest = |keys| {
        left(&with_child(CHILD).render(&format!(
            "tracks: [{{ type: control, clips: [{{ sequence: child.yaml, {keys} }}] }}]"
        )))
    };
    let looped = nest("start: 0.05, clip_in: 0.15, duration: 0.25, loop: true");
    assert_counts(&looped[2400..4800], 2400);
    assert_silent(&looped[4800..9600]);
    assert_counts(&looped[9600..], 0);
    let mut reversed = nest("reverse: true");
    reversed.reverse();
    assert_counts(&reversed[4800..], 0);
}

#[test]
fn nested_speeds_multiply_and_a_nested_fade_reaches_the_sound() {
    let text = "tracks: [{ type: control, clips: [{ sequence: child.yaml, speed: 0.5, ease_out: { duration: 0.1, curve: linear } }] }]";
    let heard = left(&with_child(CHILD).record(
        text,
        "[{ at: 0, do: speed, value: 2 }]",
        ms(200),
        &[ms(30)],
    ));
    assert_counts(&heard[4800..7200], 0);
    assert_near(heard[8400] / count(3600), 0.5, 1e-6);
}

#[test]
fn a_keyed_speed_glides_along_its_integral() {
    let studio = with_child("tracks: [{ type: audio, clips: [{ file: count.wav }] }]");
    let heard = left(&studio.render("
tracks:
  - type: control
    clips: [{ sequence: child.yaml, duration: 0.2, speed: { keys: [{ time: 0, value: 0.5 }, { time: 0.2, value: 1.5 }] } }]"));
    for (n, sample) in heard.into_iter().enumerate().skip(200) {
        let seconds = n as f32 / 48_000.0;
        assert_near(
            sample / count(0) - 1.0,
            (0.5 * seconds + 2.5 * seconds * seconds) * 48_000.0,
            0.5,
        );
    }
}

#[test]
fn a_nested_track_runs_through_the_roots_wait() {
    let studio = with_child(
        "tracks: [{ type: audio, through_waits: true, clips: [{ file: count.wav, duration: 0.3 }] }]",
    );
    let text = "tracks: [{ type: control, clips: [{ sequence: child.yaml }], markers: [{ type: wait, time: 0.1, timeout: 0.2 }] }]";
    assert_counts(&left(&studio.record(text, "[]", ms(500), &[ms(70)])), 0);
}

/// Everything at once, at 8 kHz to keep the test quick.
const BUSY: &str = "
wrap: loop
duration: 0.6
actors:
  bee: {}
  cam: { camera: {}, position: [0, 0, 2] }
buses:
  all: { effects: [{ type: compressor }], volume: { keys: [{ time: 0, value: 1 }, { time: 0.6, value: 0.5 }] } }
  music: { parent: all, duck: { under: voice, attack: 20ms, release: 50ms }, effects: [{ type: filter, cutoff: 900 }] }
  voice: { parent: all, effects: [{ type: delay, time: 7ms }, { type: eq, gain: 3dB }] }
animations:
  fly: { channels: [{ property: position, keys: [{ time: 0, value: [-3, 0, 0] }, { time: 0.6, value: [3, 0, 0] }] }] }
tracks:
  - { type: camera, clips: [{ actor: cam, duration: 0.6 }] }
  - { type: animation, actor: bee, clips: [{ animation: fly }] }
  - { type: audio, actor: bee, clips: [{ file: tone.wav, duration: 0.6, loop: true }] }
  - type: audio
    bus: music
    mix: equal_power
    through_waits: true
    through_jumps: true
    pan: { keys: [{ time: 0.1, value: -1, ease: smooth }, { time: 0.5, value: 1 }] }
    clips: [{ file: tone.wav, duration: 0.4, loop: true, speed: 0.7 }, { file: other.wav, start: 0.3, duration: 0.3, loop: true }]
  - { type: audio, bus: voice, clips: [{ file: other.wav, start: 0.1234, duration: 0.05, reverse: true, ease_in: 0.01 }] }
  - type: control
    clips: [{ sequence: child.yaml, start: 0.05, duration: 0.5, loop: true, ease_out: 0.1, speed: { keys: [{ time: 0.1, value: 1 }, { time: 0.2, value: 1.3 }] } }]
    markers: [{ type: wait, time: 0.21, timeout: 0.033 }, { type: jump, time: 0.37, to: 0.31, times: 1 }]";

const COMMANDS: &str = "
- { at: 0.5, do: pause }
- { at: 0.5301, do: resume }
- { at: 0.8, do: speed, value: -0.9 }
- { at: 0.95, do: seek, to: 0.2 }
- { at: 1.05, do: speed, value: 1 }
- { at: 1.15, do: stop, over: 0.05 }";

fn busy(steps: &[Time], block_frames: usize) -> Vec<[u32; 2]> {
    let studio = with_child("
duration: 0.13
buses: { voice: {}, own: { volume: 0.5 } }
tracks:
  - { type: audio, bus: voice, clips: [{ file: tone.wav, start: 0.1, duration: 0.02 }] }
  - { type: audio, bus: own, through_waits: true, clips: [{ file: other.wav, duration: 0.1, loop: true }] }")
        .with("tone.wav", 8000, [sine(400.0, 8000, 800)])
        .with("other.wav", 7350, [sine(300.0, 7350, 735), sine(700.0, 7350, 735)])
        .at(8000, block_frames);
    studio
        .record(BUSY, COMMANDS, ms(1250), steps)
        .into_iter()
        .map(|frame| frame.map(f32::to_bits))
        .collect()
}

proptest! {
    #![proptest_config(Config { cases: 8, rng_seed: RngSeed::Fixed(5), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn the_samples_have_the_same_bits_for_any_step_and_block_size(
        steps in prop::collection::vec(prop_oneof![0..20_000_i64, 0..30_000_000_i64, 0..500_000_000_i64], 0..12),
        block_frames in prop_oneof![1..8_usize, 8..3000_usize],
    ) {
        static WHOLE: std::sync::LazyLock<Vec<[u32; 2]>> = std::sync::LazyLock::new(|| busy(&[ms(1250)], 1024));
        prop_assert!(WHOLE.iter().filter(|frame| frame[0] != 0).count() > 9000);
        let steps: Vec<_> = steps.into_iter().map(Time::from_flicks).chain([ms(7)]).collect();
        let heard = busy(&steps, block_frames);
        prop_assert_eq!(heard.len(), WHOLE.len());
        prop_assert_eq!(heard.iter().zip(&*WHOLE).position(|(ours, theirs)| ours != theirs), None);
    }
}
