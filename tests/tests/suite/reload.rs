//! Swapping the sequence under a running director.

use fastrand::Rng;
use timeline_tests::audio::{RAMP, Studio, count, largest_step, left};
use timeline_tests::story::random::{Author, Extras, LENGTH};
use timeline_tests::story::{Show, assert_like, assert_same, at, driven, events, load};
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::{Run, StageError};
use timeline_tracks::timeline_core::DirectorState;
use timeline_tracks::tracks::audio::{AudioDriver, AudioSink};
use timeline_tracks::{Sequence, Stage, Time};

fn marked(head: &str, markers: &str) -> String {
    format!("{{ {head}, tracks: [{{ type: signal, markers: [{markers}] }}] }}")
}

fn reload(show: &mut Show, text: &str) {
    show.0.reload(&load(text, &[]), Some(Default::default())).unwrap();
}

#[test]
fn each_signal_fires_once_a_lap_however_edits_move_it() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let edit = |rng: &mut Rng| {
            let markers = (0..6).map(|n| format!("{{ name: m{n}, time: {} }}", rng.u8(..=8)));
            marked("duration: 8, wrap: loop", &markers.collect::<Vec<_>>().join(", "))
        };
        let mut show = Show::new(&edit(&mut rng));
        let mut fired = Vec::new();
        while show.0.director().lap() < 2 {
            fired.extend(events(&show.step(rng.u8(..3).into())).into_iter().map(String::from));
            for _ in 0..rng.u8(..3) {
                let time = show.0.director().time();
                reload(&mut show, &edit(&mut rng));
                assert_eq!((show.0.director().time(), show.0.stage().events().len()), (time, 0));
            }
        }
        for lap in fired.split_mut(|name| name == "looped").take(2) {
            lap.sort();
            assert_eq!(lap, ["m0", "m1", "m2", "m3", "m4", "m5"], "seed {seed}");
        }
    }
}

#[test]
fn marker_behind_the_playhead_that_is_new_or_was_sought_over_fires_only_if_retroactive() {
    let mut show = Show::new(&marked("duration: 9", "{ name: leapt, time: 1 }"));
    show.seek(2.0);
    let markers = "{ name: leapt, time: 1.5 }, { name: new, time: 1 }, { name: ahead, time: 3 },
        { name: state, time: 1, retroactive: true }";
    reload(&mut show, &marked("duration: 9", markers));
    assert_eq!(events(&show.step(2.0)), ["state", "ahead"]);
}

#[test]
fn counts_outlast_an_edit() {
    let text = |time| {
        let jump = format!("{{ name: back, type: jump, time: {time}, to: 0, times: 2 }}");
        marked("duration: 3", &format!("{{ name: hello, time: 0.5, once: true }}, {jump}"))
    };
    let mut show = Show::new(&text(1));
    assert_eq!(events(&show.step(1.25)), ["hello", "back"]);
    reload(&mut show, &text(2));
    assert_eq!(events(&show.step(60.0)), ["back", "finished"]);
}

#[test]
fn playhead_moves_with_its_wait_and_plays_on_when_that_goes() {
    let text = |time| marked("duration: 9", &format!("{{ name: ask, type: wait, time: {time} }}"));
    let mut show = Show::new(&text(1));
    assert_eq!(events(&show.step(2.0)), ["ask"]);
    reload(&mut show, &text(4));
    assert_like(&show.step(1.0), serde_json::json!({ "state": "waiting", "time": 4 }));
    reload(&mut show, "duration: 9");
    assert_like(&show.step(1.0), serde_json::json!({ "state": "playing", "time": 5 }));
}

#[test]
fn finished_hold_plays_on_when_it_grows_and_a_playhead_past_the_end_finishes_there() {
    let mut show = Show::new("duration: 1");
    show.step(5.0);
    reload(&mut show, "duration: 1");
    assert_eq!(events(&show.step(1.0)), [""; 0]);
    reload(&mut show, "duration: 9");
    assert_eq!(show.step(3.0)["time"], 4.0);
    reload(&mut show, "duration: 2");
    let frame = show.step(0.0);
    assert_eq!((events(&frame), frame["time"].as_f64()), (vec!["finished"], Some(2.0)));
}

#[test]
fn edit_shows_at_once_while_paused_and_leaves_what_the_host_has_set() {
    let text = |glow, more| {
        format!(
            "actors: {{ lamp: {{ properties: {{ glow: 0, hue: 0 }} }}, {more} }}
tracks: [{{ type: property, actor: lamp, property: glow, clips: [{{ value: {glow}, duration: 9 }}] }}]"
        )
    };
    let mut stage = Stage::new();
    let id = stage.play(&load(&text(1, "moth: {}, rug: {}"), &[])).unwrap();
    stage.advance(Time::SECOND);
    stage.director_mut(id).unwrap().pause();
    stage.actor_mut("lamp").unwrap().set_property("hue", 3.0).unwrap();

    stage.reload(id, &load(&text(2, "rug: { position: [4, 0, 0] }, cat: {}"), &[])).unwrap();
    let lamp = stage.actor("lamp").unwrap();
    assert_eq!((lamp.number("glow"), lamp.number("hue")), (Some(2.0), Some(3.0)));
    assert_eq!(stage.actor("rug").unwrap().placement().position.x, 4.0);
    assert!(stage.actor("cat").is_ok() && stage.actor("moth").is_err());
    assert_eq!(stage.director(id).unwrap().state(), DirectorState::Paused);

    let before = stage.save();
    let refused = stage.reload(id, &load(&text(5, "dog: {}, you: { external: true }"), &[]));
    assert!(matches!(refused, Err(StageError::Unbound(name)) if name == "you"));
    assert!(stage.save() == before);
}

#[test]
fn animator_and_root_motion_go_on_bit_for_bit_through_an_edit_of_something_else() {
    let loader = Loader::new();
    let scene = |label: u8| -> Sequence {
        let text = format!(
            "labels: {{ unused: {label} }}
output_weight: 0.5
actors:
  hero:
    model: assets/character.glb
    animator:
      parameters: {{ speed: 0.0 }}
      states: {{ idle: {{ animation: idle }}, move: {{ animation: walk }} }}
      transitions: [{{ from: idle, to: move, when: speed > 0.1, duration: 2 }}]
tracks:
  - {{ type: animation, actor: hero, root_motion: hips, clips: [{{ animation: walk, loop: true, duration: 9 }}] }}"
        );
        loader.load_contents(timeline_fixtures::path("scene.yaml"), text).unwrap()
    };
    let mut shows = [(); 2].map(|()| Show::of(&scene(0)));
    for show in &mut shows {
        show.0.stage_mut().animator_mut("hero").unwrap().set("speed", 1.0).unwrap();
    }
    for edit in 1..6 {
        assert_eq!(shows[0].step(0.7), shows[1].step(0.7), "edit {edit}");
        shows[1].0.reload(&scene(edit), None).unwrap();
    }
}

#[test]
fn scenes_play_the_same_through_reloads_and_restores() {
    let (loader, mut rng) = (Loader::new(), Rng::with_seed(9));
    for scene in ["dialogue.yaml", "door.yaml", "film.yaml", "demo.yaml"] {
        let load = || loader.load(timeline_fixtures::path(scene)).unwrap();
        let [mut plain, mut upset] = [(); 2].map(|()| Show(Run::new(&load(), None).unwrap()));
        while plain.0.clock() <= plain.0.sequence().duration() {
            let step = rng.f64();
            let (expected, found) = (plain.step(step), upset.step(step));
            assert_same(&expected, &found, || format!("{scene} at {}", plain.0.clock()));
            let save = upset.0.stage().save();
            upset.0.reload(&load(), None).unwrap();
            if rng.bool() {
                upset.0.stage_mut().advance(at(2.0));
                upset.0.stage_mut().drain_events();
                upset.0.stage_mut().restore(&save).unwrap();
            }
        }
    }
}

#[test]
fn any_sequence_in_place_of_another_shows_what_a_seek_in_it_would() {
    let author = |seed| Author::new(seed, Extras { wraps: &["hold"], waits: false, jumps: false });
    let mut show = Show::of(&author(0).sequence());
    for seed in 1..64 {
        let mut author = author(seed);
        let (sequence, time) = (author.sequence(), author.time(LENGTH));
        show.director().seek(time);
        show.step(0.0);
        show.0.reload(&sequence, None).unwrap();
        let expected = driven(&Show::frame_at(&sequence, time));
        assert_same(&expected, &driven(&show.frame()), || author.listing());
        let mut fresh = Stage::new();
        fresh.play(&sequence).unwrap();
        assert_eq!(show.0.stage().scene().len(), fresh.scene().len(), "seed {seed}");
    }
}

#[test]
fn actor_takes_a_model_that_was_read_again() {
    let (loader, path) = (Loader::new(), timeline_fixtures::path("door.yaml"));
    let [mut plain, mut edited] = [(); 2].map(|()| Show::of(&loader.load(&path).unwrap()));
    assert_eq!(plain.step(1.0), edited.step(1.0));
    loader.forget_all();
    let again = loader.load(&path).unwrap();
    edited.0.reload(&again, None).unwrap();
    let rig = edited.0.stage().actor("player").unwrap().rig();
    assert!(rig.shares_nodes_with(again.actor("player").unwrap().rig()));
    assert_same(&plain.step(3.0), &edited.step(3.0), String::new);
}

/// The left channel of half a second, with `between` called in the middle.
fn record(sequence: &Sequence, between: impl FnOnce(&mut Show)) -> Vec<f32> {
    let ((sink, mut recording), mut show) =
        (AudioSink::offline(48_000).unwrap(), Show::of(sequence));
    show.0.stage_mut().driver_mut::<AudioDriver>().unwrap().attach(sink);
    show.0.advance(at(0.25)).unwrap();
    between(&mut show);
    show.0.advance(at(0.25)).unwrap();
    left(recording.take().as_chunks().0)
}

#[test]
fn sound_goes_on_through_a_reload_and_ramps_to_an_edit() {
    let studio = Studio::new();
    let sound = |file, volume| {
        studio.load(&format!(
            "buses: {{ room: {{ effects: [{{ type: filter, cutoff: 9000 }}] }} }}
tracks: [{{ type: audio, bus: room, clips: [{{ file: {file}, volume: {volume} }}] }}]"
        ))
    };
    let swap = |to: Sequence| move |show: &mut Show| show.0.reload(&to, None).unwrap();
    let plain = record(&sound("count.wav", 1.0), |_| {});
    let same = record(&sound("count.wav", 1.0), swap(sound("count.wav", 1.0)));
    assert!((plain[20_000] - count(20_000)).abs() < 1e-6);
    assert!(plain.iter().zip(&same).all(|(a, b)| (a - b).abs() < 1e-7));

    let edited = record(&sound("half.wav", 1.0), swap(sound("half.wav", 0.5)));
    assert!((edited[11_999] - 0.5).abs() < 1e-5 && (edited[13_000] - 0.25).abs() < 1e-5);
    assert!(largest_step(&edited[1000..]) < 2.0 * 0.25 / RAMP as f32);
}

#[test]
fn sound_goes_on_from_a_restored_save_on_the_same_stage_and_on_a_fresh_one() {
    let sequence = Studio::new().load("tracks: [{ type: audio, clips: [{ file: count.wav }] }]");
    for saved_at in [0.1, 0.7] {
        let mut other = Show::of(&sequence);
        other.step(saved_at);
        let save = other.0.stage().save();
        let heard = record(&sequence, |show| drop(show.0.stage_mut().restore(&save).unwrap()));
        let from = (saved_at * 48_000.0).round() as usize;
        assert_eq!(heard.len(), 24_000);
        assert!((RAMP..12_000).all(|n| heard[12_000 + n] == count(from + n)), "{saved_at}");
        assert!(largest_step(&heard) < 2.0 * count(48_000) / RAMP as f32);

        let ((sink, mut recording), mut fresh) =
            (AudioSink::offline(48_000).unwrap(), Show::of(&sequence));
        fresh.0.stage_mut().driver_mut::<AudioDriver>().unwrap().attach(sink);
        fresh.0.stage_mut().restore(&save).unwrap();
        fresh.0.advance(at(0.25)).unwrap();
        assert_eq!(left(recording.take().as_chunks().0)[RAMP..], heard[12_000 + RAMP..]);
    }
}
