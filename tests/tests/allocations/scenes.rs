//! After a warm lap, the steps of the scenes in `fixtures/` allocate nothing, with their sound on.

use timeline_core::Time;
use timeline_tracks::Stage;
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::Play;
use timeline_tracks::tracks::audio::{AudioDriver, AudioSink};

use crate::counter::allocator_calls;

/// Plays a scene twice to its end, and answers its question with `choice` after a second.
#[track_caller]
fn assert_second_lap_is_free(file: &str, locale: &str, choice: Option<&str>) {
    let sequence = Loader::new().with_locale(locale).load(timeline_fixtures::path(file)).unwrap();
    let (sink, mut recording) = AudioSink::offline(8000).unwrap();
    let (mut stage, mut samples) = (Stage::new(), Vec::new());
    stage.driver_mut::<AudioDriver>().unwrap().attach(sink);
    let player = stage.play_with(&sequence, &Play::new().stand_ins()).unwrap();
    let mut lap = || {
        let (mut waited, mut is_over, mut allocating) = (0, false, Vec::new());
        stage.director_mut(player).unwrap().restart();
        while !is_over {
            waited += usize::from(stage.director(player).unwrap().wait().is_some());
            if waited == 25 {
                stage.director_mut(player).unwrap().continue_wait(choice).unwrap();
                waited = 0;
            }
            let calls = allocator_calls(|| {
                stage.advance(Time::from_millis(40));
                is_over = stage.drain_events().any(|event| event.kind().name() == "finished");
                samples.clear();
                recording.take_into(&mut samples);
            });
            if calls > 0 {
                allocating.push((stage.director(player).unwrap().time().as_secs_f64(), calls));
            }
        }
        allocating
    };
    lap();
    assert_eq!(lap(), [], "the playhead and the calls, of each step that allocated");
}

#[test]
fn the_dialogue_allocates_nothing_once_warm() {
    assert_second_lap_is_free("dialogue.yaml", "en", Some("pay"));
    assert_second_lap_is_free("dialogue.yaml", "fr", Some("refuse"));
}

#[test]
fn the_door_allocates_nothing_once_warm() {
    assert_second_lap_is_free("door.yaml", "en", None);
}

#[test]
fn the_film_allocates_nothing_once_warm() {
    assert_second_lap_is_free("film.yaml", "en", None);
}

#[test]
fn a_long_loop_of_many_shots_allocates_nothing_once_warm() {
    let folder = tempfile::tempdir().unwrap();
    let shot = "
animations: { dolly: { channels: [{ property: position, keys: [{ time: 0, value: [0, 1, 4] }, { time: 0.1, value: [1, 1, 3] }] }] } }
actors: { prop: {} }
tracks: [{ type: animation, actor: prop, clips: [{ animation: dolly }] }]";
    std::fs::write(folder.path().join("shot.yaml"), shot).unwrap();
    let clips = "{ sequence: shot.yaml },".repeat(100);
    let film = format!("{{ wrap: loop, tracks: [{{ type: control, clips: [{clips}] }}] }}");
    let mut stage = Stage::new();
    stage
        .play(&Loader::new().load_contents(folder.path().join("film.yaml"), film).unwrap())
        .unwrap();
    let mut run = |steps: usize| {
        for _ in 0..steps {
            stage.advance(Time::from_millis(1));
            stage.drain_events().for_each(drop);
        }
    };
    run(10_500);
    assert_eq!(allocator_calls(|| run(10_000)), 0);
}
