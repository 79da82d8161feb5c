//! The shared calls, held against the engine's own and against arithmetic.

use std::io;

use timeline_host::timeline_tracks::stage::Run;
use timeline_host::timeline_tracks::tracks::audio::{AudioDriver, AudioSink};
use timeline_host::{
    ErrorKind, FlatTransform, Host, Library, LoadOptions, PlayOptions, Sequence, SkeletonNode,
    Time, Transport, skeleton,
};

const IDENTITY: FlatTransform = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0];

/// Loads a fixture as a page would, and gives the files that each round wanted.
fn fetch(library: &Library, path: &str) -> (Sequence, Vec<Vec<String>>) {
    let mut rounds = Vec::new();
    loop {
        let loaded = library.load(path, &LoadOptions::default());
        if loaded.wanted.is_empty() {
            return (loaded.sequence.unwrap(), rounds);
        }
        for path in &loaded.wanted {
            library.supply(path, std::fs::read(timeline_fixtures::path(path))).unwrap();
        }
        rounds.push(loaded.wanted);
    }
}

fn written(yaml: &str) -> Sequence {
    let library = Library::new();
    library.supply("scene.yaml", Ok(yaml.into())).unwrap();
    library.load("scene.yaml", &LoadOptions::default()).sequence.unwrap()
}

fn passing_waits() -> PlayOptions {
    PlayOptions { passes_waits: true, ..PlayOptions::default() }
}

#[test]
fn a_round_wants_all_that_the_files_so_far_name() {
    let (_, rounds) = fetch(&Library::new(), "dialogue.yaml");
    // The sequence; then two models, the music and six lines in one language.
    assert_eq!(rounds.iter().map(Vec::len).collect::<Vec<_>>(), [1, 9], "{rounds:?}");
    let wanted = fetch(&Library::new(), "film.yaml").1.concat();
    assert!(wanted.iter().any(|path| path == "film/cast.yaml"), "{wanted:?}");
    assert!(wanted.iter().all(|path| !path.contains("..")), "{wanted:?}");
}

#[test]
fn a_file_that_cannot_be_had_is_an_error_where_it_is_named() {
    let library = Library::new();
    library.supply("a.yaml", Ok("actors:\n  hero: { model: hero.glb }".into())).unwrap();
    library.supply("hero.glb", Err(io::Error::other("the server said 403"))).unwrap();
    let loaded = library.load("a.yaml", &LoadOptions::default());
    assert!(loaded.wanted.is_empty());
    let finding = &loaded.findings()[0];
    assert_eq!((finding.line, finding.column, finding.length), (Some(2), Some(18), Some(8)));
    assert_eq!(finding.message, "cannot read `hero.glb`: the server said 403");
}

#[test]
fn a_replaced_file_is_decoded_again_and_a_forgotten_one_is_wanted() {
    let library = Library::new();
    library
        .supply("a.yaml", Ok("tracks: [{ type: audio, clips: [{ file: a.wav }] }]".into()))
        .unwrap();
    let with = |sound| {
        library.supply("a.wav", std::fs::read(timeline_fixtures::path(sound))).unwrap();
        library.load("a.yaml", &LoadOptions::default()).sequence.unwrap()
    };
    let (chime, latch) = (with("assets/chime.wav"), with("assets/latch.wav"));
    assert_ne!(chime.duration(), latch.duration());
    library.forget(Some("a.wav"));
    assert_eq!(library.load("a.yaml", &LoadOptions::default()).wanted, ["a.wav"]);
}

#[test]
fn frames_and_samples_are_those_of_a_run() {
    let (sequence, _) = fetch(&Library::new(), "dialogue.yaml");
    let mut run = Run::new(&sequence, None).unwrap();
    let (sink, mut recording) = AudioSink::offline(8000).unwrap();
    run.stage_mut().driver_mut::<AudioDriver>().unwrap().attach(sink);
    let mut host = Host::new();
    host.render_sound(8000).unwrap();
    let play = host.play(&sequence, &passing_waits()).unwrap();
    let (mut heard, mut buffer, mut events) = (Vec::new(), [0.0; 2 * 777], 0);
    for _ in 0..14 {
        run.advance(Time::SECOND).unwrap();
        host.advance(Time::SECOND).unwrap();
        let frame = run.frame().unwrap();
        assert_eq!(host.frame(play).unwrap(), frame);
        let taken: Vec<_> = host.take_events().into_iter().map(|event| event.details).collect();
        assert_eq!(taken, frame.events);
        events += taken.len();
        while let frames @ 1.. = host.take_samples(&mut buffer).unwrap() {
            heard.extend_from_slice(&buffer[..2 * frames]);
        }
    }
    assert!(events >= 2);
    assert_eq!(heard.len(), 14 * 2 * 8000);
    assert!(heard == recording.take());
}

#[test]
fn samples_that_are_never_taken_stop_the_steps_and_not_the_machine() {
    let mut host = Host::new();
    host.render_sound(48_000).unwrap();
    assert_eq!(host.advance(Time::from_secs(3600)).unwrap_err().kind, ErrorKind::Refused);
    assert_eq!(host.stage().clock(), Time::ZERO);
}

#[test]
fn a_speaker_plays_the_rendered_samples_one_latency_late() {
    let library = Library::new();
    let yaml = "tracks: [{ type: audio, clips: [{ file: assets/chime.wav, start: 0.1 }] }]";
    library.supply("a.yaml", Ok(yaml.into())).unwrap();
    let (sequence, _) = fetch(&library, "a.yaml");
    let (mut rendering, mut live) = (Host::new(), Host::new());
    rendering.render_sound(48_000).unwrap();
    let mut speaker = live.play_sound(48_000, Time::from_millis(50)).unwrap();
    let [mut rendered, mut pulled] = [(); 2].map(|()| vec![0.0; 48_000]);
    rendering.play(&sequence, &passing_waits()).unwrap();
    rendering.advance(Time::from_millis(500)).unwrap();
    rendering.take_samples(&mut rendered).unwrap();
    live.play(&sequence, &passing_waits()).unwrap();
    for buffer in pulled.chunks_mut(2 * 480) {
        live.advance(Time::from_millis(10)).unwrap();
        speaker.pull(buffer, 2).unwrap();
    }
    let onset = |samples: &[f32]| samples.iter().position(|sample| *sample != 0.0).unwrap();
    let (early, late) = (onset(&rendered), onset(&pulled));
    assert!((2 * 1920..=2 * 2400).contains(&(late - early)), "{early} {late}");
    assert!(pulled[late..] == rendered[early..][..pulled.len() - late]);
}

#[test]
fn a_sequence_blends_over_the_hosts_pose_by_its_weight() {
    let sequence = written(
        "
actors: { arm: { external: true, nodes: [{ name: hand }] } }
tracks:
  - type: animation
    actor: arm
    clips: [{ animation: reach, duration: 2 }]
animations:
  reach: { duration: 2, channels: [{ node: hand, property: position, keys: [{ time: 0, value: [8, 0, 0] }] }] }",
    );
    let node = |name: &str, parent, morphs: &[&str]| SkeletonNode {
        name: name.into(),
        parent,
        rest: IDENTITY,
        morphs: morphs.iter().map(|name| name.to_string()).collect(),
        role: None,
    };
    let rig = skeleton(&[node("hand", Some(1), &["fist"]), node("elbow", None, &[])], false);
    let mut host = Host::new();
    let mine = host.add_actor("mine", &rig.unwrap());
    let options = PlayOptions { bind: vec![("arm".into(), mine)], ..PlayOptions::default() };
    let play = host.play(&sequence, &options).unwrap();
    let mut pose = [IDENTITY; 2];
    (pose[0][0], pose[1][1]) = (4.0, 3.0);
    host.supply_pose(mine, &pose, &[0.5]).unwrap();
    host.command(play, Transport::Weight(0.25, Time::ZERO)).unwrap();
    host.advance(Time::SECOND).unwrap();

    let mut morphs = [0.0];
    host.write_pose(mine, &mut pose).unwrap();
    host.write_morphs(mine, &mut morphs).unwrap();
    assert_eq!((pose[0][0], pose[1][1], morphs), (5.0, 3.0, [0.5]));
    assert_eq!(host.matrices(mine).unwrap()[0].w_axis.to_array(), [5.0, 3.0, 0.0, 1.0]);

    pose[1][4] = f32::NAN;
    assert_eq!(host.supply_pose(mine, &pose, &[]).unwrap_err().kind, ErrorKind::Value);
    assert_eq!(host.supply_pose(mine, &pose[..1], &[]).unwrap_err().kind, ErrorKind::Index);
}

#[test]
fn a_handle_names_nothing_on_another_stage_or_once_its_object_has_gone() {
    let sequence = written("{ duration: 1, actors: { door: {} } }");
    let (mut ours, mut theirs) = (Host::new(), Host::new());
    let play = ours.play(&sequence, &PlayOptions::default()).unwrap();
    theirs.play(&sequence, &PlayOptions::default()).unwrap();
    let door = ours.part(play, "door").unwrap();
    assert_eq!(theirs.status(play).unwrap_err().kind, ErrorKind::Handle);
    assert_eq!(theirs.actor(door).unwrap_err().kind, ErrorKind::Handle);
    assert_eq!(ours.actor(play).unwrap_err().kind, ErrorKind::Handle);

    ours.remove_play(play).unwrap();
    // Enough to reuse its place and to sweep the table, while its last event waits.
    for _ in 0..1100 {
        let other = ours.play(&sequence, &PlayOptions::default()).unwrap();
        assert_eq!(ours.status(play).unwrap_err().kind, ErrorKind::Handle);
        ours.remove_play(other).unwrap();
    }
    let stopped = &ours.take_events()[0];
    assert_eq!((stopped.details.kind, stopped.play), ("stopped", Some(play)));
    assert_eq!(ours.find_actor("door"), Ok(door));
}

#[test]
fn a_speed_is_any_finite_float_that_a_game_would_work_out() {
    let mut host = Host::new();
    let play = host.play(&written("duration: 1"), &PlayOptions::default()).unwrap();
    for speed in [1.0 / 3.0, f64::from(0.1_f32), -0.7 * 0.3, 1e-7, 1e-30, 123.456_789_012_345] {
        host.command(play, Transport::Speed(speed)).unwrap();
        assert!((host.status(play).unwrap().speed - speed).abs() < 1e-6, "{speed}");
    }
    assert_eq!(host.command(play, Transport::Speed(f64::NAN)).unwrap_err().kind, ErrorKind::Value);
}

#[test]
fn a_rollback_brings_back_a_handle_however_many_have_come_and_gone() {
    let sequence = written("{ duration: 1, actors: { spark: {} } }");
    let options = PlayOptions { private_actors: true, ..PlayOptions::default() };
    let mut host = Host::new();
    let play = host.play(&sequence, &options).unwrap();
    let spark = host.part(play, "spark").unwrap();
    let snapshot = host.snapshot(None).unwrap();
    host.remove_play(play).unwrap();
    for _ in 0..1100 {
        host.take_events();
        let other = host.play(&sequence, &options).unwrap();
        host.part(other, "spark").unwrap();
        host.remove_play(other).unwrap();
    }
    host.roll_back(snapshot).unwrap();
    assert_eq!((host.plays(), host.part(play, "spark")), (vec![play], Ok(spark)));
}
