//! Live play, on a simulated device that the test clocks.

use timeline_core::{Tick, Time};
use timeline_tests::audio::{RAMP, RATE, Studio, count, largest_step, left, sine};
use timeline_tests::device::Live;

use super::{assert_near, ms};

const FRAME: Time = Time::from_flicks(Time::FLICKS_PER_SECOND / 60);
const LOW_RATE: u32 = 8000;

fn music(seconds: usize) -> Live {
    let studio = Studio::new().with_count("music.wav", LOW_RATE, seconds);
    Live::new(&studio.load("tracks: [{ type: audio, clips: [{ file: music.wav }] }]"), LOW_RATE)
}

/// By how many seconds the music that is being heard lags the playhead, beyond the latency.
fn error(live: &Live, since_step: Time) -> f64 {
    let heard = f64::from(live.sounding() / count(0) - 1.0) / f64::from(LOW_RATE);
    (live.stage.clock() + since_step - live.clock.latency()).as_secs_f64() - heard
}

#[test]
fn live_play_gives_the_same_samples_as_a_render() {
    let studio = Studio::new().with("tone.wav", 44_100, [sine(440.0, 44_100, 8000)]);
    let text = "
buses: { fx: { volume: { keys: [{ time: 0, value: 1 }, { time: 0.4, value: 0.2 }] }, effects: [{ type: filter }] } }
tracks:
  - { type: audio, clips: [{ file: half.wav, duration: 0.4, ease_out: 0.2, volume: 0.5 }] }
  - { type: audio, bus: fx, clips: [{ file: tone.wav, start: 0.101 }] }";
    let mut live = Live::new(&studio.load(text), RATE);
    (0..30).for_each(|_| live.frame(FRAME));
    let (heard, wanted) = (left(live.heard()), left(&studio.render(text)));
    let start = heard.iter().position(|&sample| sample != 0.0).unwrap();
    assert!(heard[start..][..wanted.len()] == wanted);
}

#[test]
fn after_a_slow_first_frame_the_music_is_where_the_playhead_is_and_does_not_drift() {
    let mut live = music(60).running_fast(0.001);
    live.stage.advance(ms(750));
    live.wait(ms(20));
    assert!(error(&live, ms(20)).abs() < 0.02, "{}", error(&live, ms(20)));
    live.step(ms(20));
    while live.stage.clock() < ms(50_000) {
        live.frame(FRAME);
        assert!(error(&live, Time::ZERO).abs() < 0.02, "at {}", live.stage.clock());
    }
}

#[test]
fn with_a_fast_device_and_hitches_sound_keeps_its_latency_for_ten_minutes() {
    let mut live = music(610).running_fast(0.001);
    (0..10).for_each(|_| live.frame(FRAME));
    let (mut frames, mut worst) = (0, 0.0_f64);
    while live.stage.clock() < ms(600_000) {
        frames += 1;
        let (waits, each) = if frames % 173 == 0 { (10, ms(20)) } else { (1, FRAME) };
        for waited in 1..=waits {
            live.wait(each);
            worst = worst.max(error(&live, each * waited).abs());
        }
        live.step(each * waits);
    }
    println!("the largest error was {:.1} ms", worst * 1000.0);
    assert!(worst < 0.02, "{worst}");
    // Steering alone did it: no sample was dropped, repeated or faded.
    let heard = left(live.heard());
    assert!(
        heard
            .into_iter()
            .skip_while(|&sample| sample == 0.0)
            .enumerate()
            .all(|(n, sample)| sample == count(n))
    );
}

#[test]
fn a_long_step_makes_the_sound_drop_ahead() {
    let mut live = music(60);
    (0..10).for_each(|_| live.frame(FRAME));
    live.stage.advance(ms(40_000));
    (0..3).for_each(|_| live.frame(FRAME));
    assert!(error(&live, Time::ZERO).abs() < 0.02);
}

#[test]
fn a_host_that_drops_the_time_of_a_hitch_gets_its_sound_back() {
    for hitch in [200, 3000] {
        let mut live = music(10);
        (0..10).for_each(|_| live.frame(FRAME));
        live.wait(ms(hitch));
        assert_eq!(live.sounding() == 0.0, hitch > 600, "a guess is played for half a second");
        (0..6).for_each(|_| live.frame(FRAME));
        assert!(error(&live, Time::ZERO).abs() < 0.02, "{hitch}");
    }
}

#[test]
fn wrong_guesses_and_corrections_do_not_click() {
    let studio = Studio::new().with("tone.wav", RATE, [sine(100.0, RATE, 4800)]);
    let text = "{ buses: { a: }, tracks: [{ type: audio, bus: a, clips: [{ file: tone.wav, duration: 9, loop: true }] }] }";
    let mut live = Live::new(&studio.load(text), RATE);
    let frames = |live: &mut Live| (0..8).for_each(|_| live.frame(FRAME));
    frames(&mut live);
    live.stage.director_mut(live.player).unwrap().seek(ms(2004));
    live.frame(ms(203));
    frames(&mut live);
    live.stage.advance(ms(1003));
    frames(&mut live);
    live.wait(ms(707));
    frames(&mut live);
    let heard = left(live.heard());
    assert!(largest_step(&heard) < 0.011, "{}", largest_step(&heard));
    assert!(heard[heard.len() - 2 * RAMP..].iter().any(|sample| sample.abs() > 0.49));
}

#[test]
fn a_device_that_stops_neither_stops_nor_slows_the_sequence() {
    let mut live = music(60);
    (0..10).for_each(|_| live.frame(FRAME));
    (0..30).for_each(|_| live.step(FRAME));
    let clock = live.stage.clock();
    (0..1800).for_each(|_| live.step(FRAME));
    assert_eq!(live.stage.clock() - clock, ms(30_000));
    (0..10).for_each(|_| live.frame(FRAME));
    assert!(error(&live, Time::ZERO).abs() < 0.02);
}

#[test]
fn slow_motion_lowers_the_pitch() {
    let mut live = music(1);
    for _ in 0..12 {
        live.stage.advance(Tick::new(FRAME * 2).with_game(FRAME));
        live.wait(FRAME * 2);
    }
    let heard = left(live.heard());
    assert_near((heard[2500] - heard[1500]) / count(0), 500.0, 0.1);
}

#[test]
fn the_hosts_own_track_carries_all_the_sound() {
    let mut live = Live::new(
        &Studio::new().load("tracks: [{ type: audio, clips: [{ file: half.wav }] }]"),
        RATE,
    );
    live.track.set_volume(-20.0, timeline_tracks::kira::Tween::default());
    (0..10).for_each(|_| live.frame(FRAME));
    assert_near(live.sounding(), 0.05, 1e-6);
    assert_eq!(live.clock.take_peaks(), [0.5, 0.5]);
}
