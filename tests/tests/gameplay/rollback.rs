//! Going back a few steps and simulating them again.

use timeline_tracks::stage::{Play, Save};
use timeline_tracks::tracks::audio::{AudioDriver, AudioSink, CueDriver, CueKind};
use timeline_tracks::{Stage, Time};

use crate::{FRAME, NONE, add, events, load, ms, x_of};

const THROW: &str = "
wrap: none
actors: { me: { external: true }, ball: { private: true } }
tracks: [{ type: property, actor: ball, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 1, value: [8, 0, 0] }] }]";

#[test]
fn what_has_ended_since_comes_back_under_its_ids_and_what_has_begun_goes() {
    let (throw, mut stage) = (load(THROW), Stage::new());
    let thrower = add(&mut stage, "me", 0.0);
    let first = stage.play_with(&throw, &Play::new().remove_when_done()).unwrap();
    let ball = stage.player(first).unwrap().actor("ball").unwrap();
    stage.advance(ms(250));
    let save = stage.save();

    stage.advance(ms(1000));
    assert!(stage.director(first).is_err() && stage.actor(ball).is_err());
    stage.remove_actor(thrower).unwrap();
    let newcomer = add(&mut stage, "me", 5.0);
    let second = stage.play(&throw).unwrap();
    let (identity, later) = (stage.player(second).unwrap().identity(), stage.save());

    stage.roll_back(&save).unwrap();
    assert_eq!((stage.director(first).unwrap().time(), x_of(&stage, ball)), (ms(250), 2.0));
    assert!(
        stage.actor(thrower).is_ok()
            && stage.actor(newcomer).is_err()
            && stage.director(second).is_err()
    );
    assert_eq!((stage.scene().len(), stage.save()), (2, save));
    let again = stage.play(&throw).unwrap();
    assert!(again != second && stage.player(again).unwrap().identity() == identity);

    stage.roll_back(&later).unwrap();
    assert_eq!((x_of(&stage, newcomer), stage.save()), (5.0, later));
}

#[test]
fn an_animator_that_the_host_has_replaced_comes_back() {
    let (cast, mut stage) =
        (load("actors: { hero: { model: assets/character.glb, animator: walk } }"), Stage::new());
    let hero = stage.spawn(cast.actor("hero").unwrap()).unwrap();
    stage.advance(ms(300));
    let (save, pose) = (stage.save(), stage.actor(hero).unwrap().matrices().to_vec());
    stage.set_animator(hero, None).unwrap();
    stage.advance(ms(100));
    assert!(stage.roll_back(&save).unwrap().adaptations().is_empty());
    assert_eq!(stage.actor(hero).unwrap().matrices(), pose);
}

#[test]
fn events_of_the_steps_that_are_taken_back_are_dropped() {
    let mut stage = Stage::new();
    let markers = "[{ name: early, time: 0.5 }, { name: late, time: 1.5 }]";
    let id = stage
        .play(&load(&format!(
            "{{ duration: 9, tracks: [{{ type: signal, markers: {markers} }}] }}"
        )))
        .unwrap();
    stage.advance(Time::SECOND);
    let save = stage.save();
    stage.director_mut(id).unwrap().stop();
    stage.restore(&save).unwrap();
    stage.advance(Time::SECOND);
    stage.restore(&save).unwrap();
    stage.advance(Time::SECOND);
    assert_eq!(events(&mut stage), ["early", "late"]);
    stage.restore(&save).unwrap();
    assert_eq!(events(&mut stage), NONE);
}

/// A second of music, with a latch every sixth frame. `back` is how many frames each frame goes back.
fn heard(back: Option<usize>, restore: fn(&mut Stage, &Save)) -> (Vec<f32>, Vec<(CueKind, Time)>) {
    let music = load(
        "tracks: [{ type: audio, clips: [{ file: assets/music.wav, duration: 2, loop: true }] }]",
    );
    let latch = load(
        "{ buses: { sfx: { volume: 0.5 } }, tracks: [{ type: audio, bus: sfx, clips: [{ file: assets/latch.wav, duration: 0.15 }] }] }",
    );
    let (mut stage, (sink, mut recording)) = (Stage::new(), AudioSink::offline(12_000).unwrap());
    stage.driver_mut::<AudioDriver>().unwrap().attach(sink);
    stage.add_driver(CueDriver::default());
    stage.play(&music).unwrap();
    let step = |stage: &mut Stage, frame: usize| {
        if frame.is_multiple_of(6) {
            stage.play_with(&latch, &Play::new().remove_when_done()).unwrap();
        }
        stage.advance(FRAME);
    };
    let mut saves = Vec::new();
    for frame in 0..60_usize {
        saves.push(stage.save());
        if let Some(from) = back.and_then(|back| frame.checked_sub(back)) {
            restore(&mut stage, &saves[from]);
            for again in from..frame {
                step(&mut stage, again);
                stage.save_into(&mut saves[again + 1]);
            }
        }
        step(&mut stage, frame);
    }
    let cues =
        stage.driver_mut::<CueDriver>().unwrap().drain().map(|cue| (cue.kind(), cue.clock()));
    (recording.take(), cues.collect())
}

#[test]
fn steps_that_are_simulated_again_make_no_sound_twice() {
    let (sound, cues) = heard(None, |_, _| ());
    assert_eq!((sound.len(), cues.len()), (24_000, 1 + 10 + 9));
    let restores: [fn(&mut Stage, &Save); 2] = [
        |stage, save| drop(stage.restore(save).unwrap()),
        |stage, save| drop(stage.roll_back(save).unwrap()),
    ];
    for (restore, back) in restores.into_iter().flat_map(|it| [(it, 0), (it, 3)]) {
        let (again, cues_again) = heard(Some(back), restore);
        assert_eq!((again.len(), &cues_again), (sound.len(), &cues));
        let worst = again.iter().zip(&sound).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        assert!(worst < 1e-6, "{worst} going back {back}");
    }
}

#[test]
fn a_load_from_long_ago_is_heard_at_once_and_a_long_step_only_from_where_it_is_new() {
    let (mut stage, (sink, mut recording)) = (Stage::new(), AudioSink::offline(8000).unwrap());
    stage.driver_mut::<AudioDriver>().unwrap().attach(sink);
    let save = stage.save();
    let mut seconds_heard = |stage: &mut Stage, millis| {
        stage.advance(ms(millis));
        recording.take().len() as f32 / 16_000.0
    };
    assert_eq!(seconds_heard(&mut stage, 3000), 3.0);
    stage.restore(&save).unwrap();
    assert_eq!(seconds_heard(&mut stage, 2000), 2.0);
    stage.roll_back(&save).unwrap();
    assert_eq!(seconds_heard(&mut stage, 2500), 0.5);
}
