//! One real cutscene through every layer: a glTF fox, its animator, sound and a signal.

use std::path::Path;

use timeline_tracks::files::gltf;
use timeline_tracks::scene::{Pose, Transform};
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::{Frame, Run, Selection};
use timeline_tracks::tracks::animation::Model;
use timeline_tracks::tracks::audio::{AudioDriver, AudioSink};
use timeline_tracks::{Sequence, Time};

fn fox(shared: &Path) -> Sequence {
    let text = include_str!("../../sequences/fox.yaml");
    Loader::new().load_contents(shared.join("corpus/fox.yaml"), text).unwrap()
}

fn frames(sequence: &Sequence, step: Time, until: Option<Time>) -> Vec<Frame> {
    Run::new(sequence, None)
        .unwrap()
        .frames(Some(step), until)
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

fn sample(model: &Model, name: &str, time: f64) -> Pose {
    let (clip, mut pose) = (model.animation(name).unwrap(), Pose::rest(model.rig()));
    clip.bind(model.rig())
        .unwrap()
        .sample(Time::from_secs_f64(time).wrapped(clip.duration()), &mut pose);
    pose
}

fn mix(a: Transform, b: Transform, share: f64) -> Transform {
    let share = share as f32;
    Transform {
        position: a.position.lerp(b.position, share),
        rotation: a.rotation.slerp(b.rotation, share),
        ..a
    }
}

fn smooth(u: f64) -> f64 {
    let u = u.clamp(0.0, 1.0);
    u * u * (3.0 - 2.0 * u)
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn the_fox_is_its_clips_cross_faded_over_its_animator() {
    let shared = timeline_tests::shared();
    let bytes = std::fs::read(shared.join("corpus/gltf/Fox.glb")).unwrap();
    let model = gltf::read(&bytes, |buffer| std::fs::read(buffer)).unwrap();
    let frames = frames(&fox(&shared), Time::from_millis(70), Some(Time::from_secs(6)));
    assert_eq!(frames.len(), 87);
    for frame in frames {
        let (clock, time) = (frame.clock, frame.clock.min(5.0));
        let gain = smooth(time / 0.5) * smooth((5.0 - time) / 0.5);
        assert!((f64::from(frame.tracks[0].output_weight) - gain).abs() < 1e-6, "at {clock}");
        let (idle, walk, run) = (
            sample(&model, "Survey", clock),
            sample(&model, "Walk", time),
            sample(&model, "Run", time - 2.0),
        );
        for (index, node) in frame.actors["fox"].nodes.iter().enumerate() {
            let expected = mix(
                idle.local(index),
                mix(walk.local(index), run.local(index), smooth(time - 2.0)),
                gain,
            );
            let rotation = timeline_tracks::glam::Quat::from_array(node.rotation);
            let is_turned_alike = rotation.abs_diff_eq(expected.rotation, 1e-4)
                || rotation.abs_diff_eq(-expected.rotation, 1e-4);
            assert!(
                is_turned_alike,
                "{} at {clock}: {rotation} is not {}",
                node.name, expected.rotation
            );
            assert!(
                expected.position.abs_diff_eq(node.position.into(), 1e-4),
                "{} at {clock}",
                node.name
            );
        }
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn the_foxs_last_frame_has_the_same_bits_for_any_step() {
    let shared = timeline_tests::shared();
    let sequence = fox(&shared);
    let outcome = |step| {
        let mut frames = frames(&sequence, step, Some(Time::from_millis(2345)));
        let events: Vec<_> =
            frames.iter_mut().flat_map(|frame| std::mem::take(&mut frame.events)).collect();
        (frames.pop().unwrap(), events)
    };
    let (frame, events) = outcome(Time::from_secs(10));
    assert_eq!(
        events.iter().map(|event| (event.name.as_deref(), event.time)).collect::<Vec<_>>(),
        [(Some("bolt"), 2.0)]
    );
    for step in [Time::from_flicks(7_654_321), Time::from_millis(500)] {
        assert_eq!(outcome(step), (frame.clone(), events.clone()));
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn the_foxs_sounds_are_heard_from_the_same_graph() {
    let shared = timeline_tests::shared();
    let mut run = Run::new(&fox(&shared), None).unwrap();
    let kinds: Vec<_> =
        run.director().graph().outputs().map(|output| output.kind().name()).collect();
    assert_eq!(kinds, ["animation", "audio"]);

    let (sink, mut recording) = AudioSink::offline(48_000).unwrap();
    run.stage_mut().driver_mut::<AudioDriver>().unwrap().attach(sink);
    run.advance(run.length().unwrap()).unwrap();
    let samples = recording.take();
    let peak = |from: usize, to: usize| {
        samples[2 * from..2 * to].iter().fold(0.0_f32, |peak, sample| peak.max(sample.abs()))
    };
    assert_eq!(samples.len(), 2 * 5 * 48_000);
    assert_eq!(peak(0, 24_048), 0.0);
    assert!((peak(24_048, 24_048 + 22_500) - 0.134_735).abs() < 1e-3);
    assert_eq!(peak(24_048 + 22_500, 96_000), 0.0);
    assert!((peak(96_000, 240_000) - 0.683_38 * 0.501).abs() < 0.02);
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn the_foxs_frames_are_pinned() {
    let shared = timeline_tests::shared();
    let mut selection = Selection::new([
        "state",
        "tracks",
        "fox.animator",
        "fox.b_Head_05",
        "fox.b_LeftFoot02_018",
        "events",
    ]);
    let (sequence, mut pinned) = (fox(&shared), Vec::new());
    let mut run = Run::new(&sequence, None).unwrap();
    for clock in [0, 250, 750, 2250, 4750, 5500].map(Time::from_millis) {
        run.advance(clock - run.clock()).unwrap();
        pinned.push(selection.pick(&run.frame().unwrap()).rounded().compact());
    }
    selection.check().unwrap();
    insta::assert_yaml_snapshot!(pinned);
}
