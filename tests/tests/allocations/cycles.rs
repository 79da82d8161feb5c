//! Playing and stopping, however often, leaves memory flat.

use timeline_tests::story::{at, load};
use timeline_tracks::sequence::Loader;
use timeline_tracks::tracks::audio::{AudioDriver, AudioSink};
use timeline_tracks::{Stage, Time};

use crate::counter::bytes_held;

/// Checks that after `warm` cycles, `more` never leave more memory held than the warm ones did.
#[track_caller]
fn assert_flat(warm: usize, more: usize, mut cycle: impl FnMut()) {
    let mut most_held = |cycles| {
        let held = (0..cycles).map(|_| {
            cycle();
            bytes_held()
        });
        held.max().unwrap()
    };
    let (first, then) = (most_held(warm), most_held(more));
    assert!(then <= first, "grew by {} bytes", then - first);
}

#[test]
fn a_hundred_thousand_plays_and_stops() {
    let sequence = load(
        "{ properties: { fade: 0 }, tracks: [
            { type: property, property: fade, clips: [{ value: 1, duration: 2 }] },
            { type: signal, markers: [{ name: go, time: 0, once: true }] }] }",
        &[],
    );
    let mut stage = Stage::new();
    assert_flat(100, 100_000, || {
        let id = stage.play(&sequence).unwrap();
        stage.advance(Time::SECOND);
        stage.remove(id).unwrap();
        assert_eq!(stage.drain_events().count(), 2);
    });
}

const EVERY_KIND: &str = "
origin: door
buses: { room: { effects: [{ type: filter, cutoff: 900 }] } }
actors: { hero: { model: assets/character.glb, animator: idle }, door: {}, key: {}, lens: { camera: {} } }
tracks:
  - { type: animation, actor: hero, root_motion: hips, clips: [{ animation: walk }] }
  - { type: attach, actor: key, clips: [{ to: hero, duration: 0.005 }] }
  - { type: activation, actor: door, on_finish: keep, clips: [{ duration: 1 }] }
  - { type: camera, clips: [{ actor: lens, duration: 1 }] }
  - { type: subtitle, clips: [{ text: Hello, duration: 1 }] }
  - { type: custom, clips: [{ duration: 1 }] }
  - { type: audio, actor: hero, bus: room, clips: [{ file: assets/latch.wav }] }";

#[test]
fn loads_plays_and_reloads_of_every_kind_with_sound() {
    let (loader, mut stage) = (Loader::new(), Stage::new());
    let load = || loader.load_contents(timeline_fixtures::path("scene.yaml"), EVERY_KIND).unwrap();
    let ((sink, mut recording), _held) = (AudioSink::offline(8000).unwrap(), load());
    stage.driver_mut::<AudioDriver>().unwrap().attach(sink);
    // The buses of a director that has gone ring out for some seconds.
    assert_flat(40, 120, || {
        let id = stage.play(&load()).unwrap();
        stage.advance(at(0.01));
        stage.reload(id, &load()).unwrap();
        stage.advance(at(0.01));
        stage.remove(id).unwrap();
        stage.advance(at(0.98));
        stage.drain_events();
        assert_eq!((recording.take().len(), recording.take_error()), (16_000, None));
    });
}
