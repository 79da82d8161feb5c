//! Sound that the host plays itself, and many short sounds that the stage plays.

use timeline_tests::story::{self, assert_refused};
use timeline_tracks::kira::backend::mock::{MockBackend, MockBackendSettings};
use timeline_tracks::kira::track::TrackBuilder;
use timeline_tracks::kira::{AudioManager, AudioManagerSettings};
use timeline_tracks::stage::{Play, PlayerId};
use timeline_tracks::timeline_core::Tick;
use timeline_tracks::tracks::audio::{
    AudioDriver, AudioSink, CueDriver, CueKind, SoundCue, SoundLength, SoundName,
};
use timeline_tracks::{Sequence, Stage, Time};

use crate::{FRAME, load, ms};
use CueKind::{Change, Start, Stop};

fn host(sequence: &Sequence) -> (Stage, PlayerId) {
    let mut stage = Stage::new();
    stage.add_driver(CueDriver::default());
    let id = stage.play(sequence).unwrap();
    (stage, id)
}

fn step(stage: &mut Stage, tick: impl Into<Tick>) -> Vec<SoundCue> {
    stage.advance(tick);
    stage.driver_mut::<CueDriver>().unwrap().drain().collect()
}

fn timing(cues: &[SoundCue]) -> Vec<(CueKind, Time, Time)> {
    cues.iter().map(|cue| (cue.kind(), cue.clock(), cue.offset())).collect()
}

#[test]
fn a_voice_starts_and_stops_at_its_exact_times_whatever_the_steps() {
    let sequence = load("
actors: { hero: }
buses: { sfx: { volume: 0.5 } }
tracks:
  - { type: audio, actor: hero, bus: sfx, pan: -0.25, volume: 0.5, clips: [{ file: assets/music.wav, start: 0.11, duration: 0.2, clip_in: 1, speed: 2, volume: 0.5 }] }");
    for steps in [1, 30] {
        let (mut stage, id) = host(&sequence);
        let cues: Vec<_> = (0..steps).flat_map(|_| step(&mut stage, ms(600 / steps))).collect();
        assert_eq!(timing(&cues), [(Start, ms(110), ms(1000)), (Stop, ms(310), ms(1400))]);
        let cue = &cues[0];
        assert_eq!(
            cue.sound(),
            &SoundName::File(timeline_fixtures::path("assets/music.wav").into())
        );
        assert_eq!(
            (cue.speed(), cue.gain(), cue.pan(), cue.bus()),
            (2.0, 0.125, -0.25, Some("sfx"))
        );
        assert_eq!(
            (cue.player(), cue.actor(), cue.voice()),
            (id, stage.actor_id("hero").ok(), cues[1].voice())
        );
        assert!(!cues[1].is_cut());
    }
}

#[test]
fn a_pause_a_seek_and_a_stop_cut_a_voice_and_slow_motion_changes_it() {
    let (mut stage, id) =
        host(&load("tracks: [{ type: audio, clips: [{ event: theme, duration: 9 }] }]"));
    assert_eq!(timing(&step(&mut stage, ms(1000))), [(Start, ms(0), ms(0))]);
    stage.director_mut(id).unwrap().pause();
    assert_eq!(timing(&step(&mut stage, ms(1000))), [(Stop, ms(1000), ms(1000))]);
    stage.director_mut(id).unwrap().resume();
    assert_eq!(timing(&step(&mut stage, ms(1000))), [(Start, ms(2000), ms(1000))]);
    stage.director_mut(id).unwrap().seek(ms(5000));
    assert_eq!(
        timing(&step(&mut stage, ms(1000))),
        [(Stop, ms(3000), ms(2000)), (Start, ms(3000), ms(5000))]
    );
    let slowed = step(&mut stage, Tick::new(ms(1000)).with_game(ms(250)));
    assert_eq!((timing(&slowed), slowed[0].speed()), (vec![(Change, ms(4000), ms(6000))], 0.25));
    stage.remove(id).unwrap();
    let last = step(&mut stage, ms(1000));
    assert_eq!((timing(&last), last[0].is_cut()), (vec![(Stop, ms(5000), ms(6250))], true));
}

#[test]
fn eases_and_ducking_reach_the_host_as_changes_of_gain() {
    let (mut stage, _) = host(&load("
buses: { voice: , music: { duck: { under: voice, volume: 0.25, attack: 0.5 } } }
tracks:
  - { type: audio, bus: music, clips: [{ event: theme, duration: 9, ease_in: { duration: 1, curve: linear } }] }
  - { type: audio, bus: voice, clips: [{ event: line, start: 2, duration: 3 }] }"));
    let cues =
        (0..12).flat_map(|_| step(&mut stage, ms(250))).filter(|cue| cue.bus() == Some("music"));
    let expected =
        [(0, 0.0), (250, 0.25), (500, 0.5), (750, 0.75), (1000, 1.0), (2250, 0.625), (2500, 0.25)];
    assert_eq!(
        Vec::from_iter(cues.map(|cue| (cue.clock(), cue.gain()))),
        expected.map(|(at, gain)| (ms(at), gain))
    );
}

#[test]
fn a_host_that_knows_the_lengths_has_no_file_read() {
    let text = "tracks: [{ type: audio, clips: [{ file: bank/hit.wem }, { file: bank/hit.wem, loop: true, duration: 2.5 }] }]";
    let loader = story::loader(&[]).with_decoder(|_| Ok(SoundLength(ms(1000))));
    let (mut stage, _) = host(&loader.load_contents("main.yaml", text).unwrap());
    let cues = step(&mut stage, ms(9000));
    assert_eq!(
        timing(&cues),
        [
            (Start, ms(0), ms(0)),
            (Stop, ms(1000), ms(1000)),
            (Start, ms(1000), ms(0)),
            (Stop, ms(3500), ms(500))
        ]
    );
    assert_eq!([&cues[0], &cues[2]].map(SoundCue::is_looping), [false, true]);

    assert_refused(
        "tracks: [{ type: audio, clips: [{ event: a }] }]",
        &[],
        &["no length of its own"],
    );
    assert_refused(
        "tracks: [{ type: audio, clips: [{ event: a, file: a.wav }] }]",
        &[],
        &["just one of"],
    );
}

/// Starts so many sounds a second, each with a bus of its own from `bus`, and checks that all is heard.
fn assert_heard_throughout(bus: impl Fn(usize) -> String, per_second: usize, seconds: usize) {
    let backend_settings = MockBackendSettings { sample_rate: 8000 };
    let settings =
        AudioManagerSettings { backend_settings, internal_buffer_size: 133, ..Default::default() };
    let mut manager = AudioManager::<MockBackend>::new(settings).unwrap();
    let mut track = manager.add_sub_track(TrackBuilder::new()).unwrap();
    let (sink, mut device) = AudioSink::live(&mut track, AudioSink::DEFAULT_LATENCY).unwrap();
    let (mut stage, loader) = (Stage::new(), timeline_tracks::sequence::Loader::new());
    stage.driver_mut::<AudioDriver>().unwrap().attach(sink);
    let mut sounds = std::collections::HashMap::new();
    for frame in 0..seconds * 60 {
        for count in frame * per_second / 60..(frame + 1) * per_second / 60 {
            let text = format!(
                "{{ buses: {{ sfx: {} }}, tracks: [{{ type: audio, bus: sfx, clips: [{{ file: assets/latch.wav, duration: 0.04 }}] }}] }}",
                bus(count)
            );
            let sound = sounds.entry(text).or_insert_with_key(|text| {
                loader.load_contents(timeline_fixtures::path("sound.yaml"), text).unwrap()
            });
            stage.play_with(sound, &Play::new().remove_when_done()).unwrap();
        }
        stage.advance(device.steer(FRAME));
        manager.backend_mut().on_start_processing();
        manager.backend_mut().process();
        assert_eq!(device.take_error(), None, "in frame {frame}");
        assert!(device.take_peaks()[0] > 1e-6 || frame < 30, "frame {frame} is silent");
    }
}

/// Each case starts more sounds than kira has room for, within the time that their buses ring.
#[test]
fn short_sounds_on_a_bus_never_run_out_of_tracks() {
    assert_heard_throughout(|_| "{ volume: -30dB, effects: [{ type: filter }] }".into(), 120, 5);
    assert_heard_throughout(|_| "{ volume: -30dB }".into(), 360, 2);
    assert_heard_throughout(
        |count| format!("{{ effects: [{{ type: filter, cutoff: {} }}] }}", 900 + count),
        600,
        1,
    );
}
