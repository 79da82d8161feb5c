use timeline_core::Time;
use timeline_tests::audio::{Studio, sine};
use timeline_tests::device::Live;
use timeline_tracks::tracks::audio::{AudioDriver, AudioSink};
use timeline_tracks::{Sequence, Stage};

use crate::counter::allocator_calls;

const RATE: u32 = 8000;
const FRAME: Time = Time::from_millis(20);

fn sequence(long_seconds: usize) -> Sequence {
    Studio::new().with("tone.wav", 7000, [sine(350.0, 7000, 700)]).with_count("long.wav", RATE, long_seconds).load("
wrap: loop
duration: 1
actors: { bell: }
buses:
  music: { duck: { under: voice }, effects: [{ type: filter }, { type: eq }, { type: compressor }] }
  voice: { effects: [{ type: delay }, { type: reverb }] }
tracks:
  - { type: audio, bus: music, through_waits: true, clips: [{ file: long.wav, ease_in: 0.2 }] }
  - type: audio
    actor: bell
    bus: voice
    clips: [{ file: tone.wav, start: 0.2, duration: 0.3, loop: true }, { file: tone.wav, start: 0.45 }]
    markers: [{ type: wait, time: 0.3, timeout: 0.1 }]")
}

#[test]
fn the_audio_thread_never_allocates_or_frees() {
    // The long sound is streamed, and the stage holds the only references to it.
    let mut live = Live::new(&sequence(300), RATE);
    let mut calls = 0;
    for frame in 0..300 {
        let length = if frame % 40 == 39 { FRAME * 10 } else { FRAME };
        calls += allocator_calls(|| live.wait(length));
        live.step(length);
        match frame {
            50 => live.stage.director_mut(live.player).unwrap().seek(Time::from_millis(250)),
            100 => drop(live.stage.advance(Time::from_secs(3))),
            150 => calls += allocator_calls(|| live.wait(Time::SECOND)),
            200 => live.stage.remove(live.player).unwrap(),
            220 => drop(live.stage.advance(Time::from_secs(40))),
            280 => live.stage.driver_mut::<AudioDriver>().unwrap().detach(),
            _ => {}
        }
    }
    assert!(live.heard().iter().any(|frame| frame[0].abs() > 0.1));
    assert_eq!(calls, 0);
}

#[test]
fn after_warming_up_a_step_with_sound_allocates_nothing() {
    let (sink, mut recording) = AudioSink::offline(RATE).unwrap();
    let mut stage = Stage::new();
    stage.driver_mut::<AudioDriver>().unwrap().attach(sink);
    stage.play(&sequence(1)).unwrap();
    let mut samples = Vec::new();
    let mut lap = || {
        for _ in 0..55 {
            stage.advance(FRAME);
            stage.drain_events();
            samples.clear();
            recording.take_into(&mut samples);
        }
    };
    // The second lap has the first one's wait behind it.
    (0..2).for_each(|_| lap());
    assert_eq!(allocator_calls(lap), 0);
}
