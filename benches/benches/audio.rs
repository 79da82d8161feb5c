//! Mixes 64 voices offline, beside the same voices on kira's static sounds.

use std::convert::Infallible;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use timeline_core::{Bindings, Clip, Clips, Time, Timeline, Track};
use timeline_tracks::kira::backend::{Backend, Renderer};
use timeline_tracks::kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};
use timeline_tracks::kira::{AudioManager, AudioManagerSettings, Decibels, Frame};
use timeline_tracks::stage::Stage;
use timeline_tracks::tracks::audio::{AudioClip, AudioDriver, AudioMixer, AudioSink, AudioSource};

const VOICES: usize = 64;
const RATE: u32 = 48_000;
const SECONDS: i64 = 3;
const STEPS_PER_SECOND: i64 = 60;
const ROUNDS: usize = 7;

struct Case {
    name: &'static str,
    source_rate: u32,
    is_fading: bool,
    /// Times real time.
    target: Option<f64>,
}

const CASES: [Case; 4] = [
    Case { name: "at their own rate", source_rate: 48_000, is_fading: false, target: Some(100.0) },
    Case {
        name: "resampled from 44.1 kHz",
        source_rate: 44_100,
        is_fading: false,
        target: Some(20.0),
    },
    Case { name: "resampled from 96 kHz", source_rate: 96_000, is_fading: false, target: None },
    Case { name: "own rate, all easing", source_rate: 48_000, is_fading: true, target: None },
];

/// A second of a different chord for each voice, left and right.
fn voice(index: usize, rate: u32) -> Vec<Vec<f32>> {
    let tone = |hertz: usize| {
        (0..rate).map(move |n| {
            (std::f32::consts::TAU * hertz as f32 * n as f32 / rate as f32).sin() / 128.0
        })
    };
    vec![tone(110 + 7 * index).collect(), tone(220 + 11 * index).collect()]
}

fn timeline(case: &Case) -> Timeline {
    let length = Time::from_secs(SECONDS);
    let tracks = (0..VOICES).map(|index| {
        let source =
            AudioSource::from_samples("voice", case.source_rate, voice(index, case.source_rate))
                .unwrap();
        let clip = Clip::new("voice", Arc::new(AudioClip::new(source)), Time::ZERO, length)
            .with_looping(true);
        let clip = clip.with_ease_in(if case.is_fading { length } else { Time::ZERO });
        let mixer = AudioMixer::new().with_volume(timeline_core::Curve::constant(0.5).unwrap());
        Track::new("voice", Arc::new(mixer)).with_clips(Clips::new([clip]).unwrap())
    });
    tracks.fold(Timeline::builder(), |builder, track| builder.track(track)).build().unwrap()
}

/// The seconds that it takes through `Stage::advance`.
fn ours(timeline: &Timeline) -> f64 {
    let (sink, mut recording) = AudioSink::offline(RATE).unwrap();
    let mut stage = Stage::new();
    stage.driver_mut::<AudioDriver>().unwrap().attach(sink);
    stage.play_asset(timeline, Bindings::new(), 0).unwrap();
    let (mut samples, start) = (Vec::new(), Instant::now());
    for _ in 0..SECONDS * STEPS_PER_SECOND {
        stage.advance(Time::from_flicks(Time::FLICKS_PER_SECOND / STEPS_PER_SECOND));
        samples.clear();
        recording.take_into(&mut samples);
    }
    let seconds = start.elapsed().as_secs_f64();
    assert!(samples.iter().any(|&sample| sample != 0.0));
    seconds
}

struct Offline(Option<Renderer>);

impl Backend for Offline {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

fn static_sounds(case: &Case) -> Vec<StaticSoundData> {
    let fade = timeline_tracks::kira::Tween {
        duration: std::time::Duration::from_secs(SECONDS as u64),
        ..Default::default()
    };
    let sound = |index| {
        let planes = voice(index, case.source_rate);
        let frames = planes[0]
            .iter()
            .zip(&planes[1])
            .map(|(&left, &right)| Frame::new(left, right))
            .collect();
        let settings = StaticSoundSettings::new().loop_region(..).volume(Decibels(-6.0));
        let settings = settings.fade_in_tween(case.is_fading.then_some(fade));
        StaticSoundData { sample_rate: case.source_rate, frames, settings, slice: None }
    };
    (0..VOICES).map(sound).collect()
}

fn kira(sounds: &[StaticSoundData]) -> f64 {
    let settings = AudioManagerSettings { internal_buffer_size: 1024, ..Default::default() };
    let Ok(mut manager) = AudioManager::<Offline>::new(settings);
    let _handles: Vec<_> =
        sounds.iter().map(|sound| manager.play(sound.clone()).unwrap()).collect();
    let renderer = manager.backend_mut().0.as_mut().unwrap();
    let (mut samples, start) =
        (vec![0.0; 2 * RATE as usize / STEPS_PER_SECOND as usize], Instant::now());
    for _ in 0..SECONDS * STEPS_PER_SECOND {
        renderer.on_start_processing();
        renderer.process(black_box(&mut samples), 2);
    }
    let seconds = start.elapsed().as_secs_f64();
    assert!(samples.iter().any(|&sample| sample != 0.0));
    seconds
}

fn main() {
    println!(
        "{VOICES} stereo voices at 48 kHz, in times real time; the best of {ROUNDS} interleaved rounds\n"
    );
    println!("{:<26}{:>10}{:>14}{:>8}", "", "timeline", "kira static", "target");
    for case in &CASES {
        let (timeline, sounds) = (timeline(case), static_sounds(case));
        let rounds = (0..ROUNDS).map(|_| [ours(&timeline), kira(&sounds)]);
        let best = rounds
            .fold([f64::MAX; 2], |best, round| [best[0].min(round[0]), best[1].min(round[1])]);
        let [ours, kira] = best.map(|seconds| SECONDS as f64 / seconds);
        let target = case.target.map_or(String::new(), |target| target.to_string());
        println!("{:<26}{ours:>10.0}{kira:>14.0}{target:>8}", case.name);
    }
}
