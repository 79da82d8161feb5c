//! Blends between cameras stay level, keep their subject, and never snap.

use timeline_tests::story::{Show, at, load};
use timeline_tracks::Sequence;
use timeline_tracks::glam::{Quat, Vec3};
use timeline_tracks::scene::Transform;
use timeline_tracks::stage::Run;
use timeline_tracks::tracks::camera::CameraDriver;

/// The view and the hero, every 5 ms of a blend from `a` to `b` that lasts from 1 s to 3 s.
fn blend(a: &str, b: &str, tracks: &str) -> Vec<(Transform, Vec3)> {
    let mut show = Show::new(&format!(
        "
actors: {{ hero: , a: {a}, b: {b} }}
tracks:
  - {{ type: camera, clips: [{{ actor: a, end: 3 }}, {{ actor: b, start: 1, end: 4 }}] }}
{tracks}"
    ));
    let step = |_| {
        show.0.advance(at(0.005)).unwrap();
        let stage = show.0.stage();
        let view = stage.driver::<CameraDriver>().unwrap().view().unwrap().transform();
        (view, stage.actor("hero").unwrap().placement().position)
    };
    (0..700).map(step).collect()
}

fn largest_turn(views: &[(Transform, Vec3)]) -> f32 {
    views
        .windows(2)
        .map(|it| it[0].0.rotation.angle_between(it[1].0.rotation).to_degrees())
        .fold(0.0, f32::max)
}

#[test]
fn a_blend_of_level_cameras_is_level() {
    for (view, _) in blend("{ rotation: [-30, 80, 0] }", "{ rotation: [-90, -20, 0] }", "") {
        assert!((view.rotation * Vec3::X).y.abs() < 1e-5);
    }
}

#[test]
fn a_blend_keeps_a_shared_subject_in_the_centre_without_a_snap() {
    let crosses = "  - { type: property, actor: hero, property: position, keys: [{ time: 0, value: [-1, 0, 0] }, { time: 4, value: [1.5, 0, 0] }] }";
    let cases = [
        ("[10, 6, 0]", "[0, 0, 2]", "[0, 0, 0]", ""),
        ("[0, 1, 5]", "[0, 1, -5]", "hero", crosses),
        ("[0, 1, 5]", "[0, 1, -5]", "hero", ""),
        ("[0, 0, 5]", "[0, 0, -5]", "hero", ""),
    ];
    for (a, b, subject, tracks) in cases {
        let [a, b] = [(a, "hero"), (b, subject)]
            .map(|(at, subject)| format!("{{ position: {at}, camera: {{ look_at: {subject} }} }}"));
        let views = blend(&a, &b, tracks);
        for &(view, hero) in &views {
            assert!(
                (view.rotation * Vec3::NEG_Z).distance((hero - view.position).normalize()) < 1e-4,
                "{a} {b}"
            );
            assert!((view.rotation * Vec3::X).y.abs() < 1e-5);
        }
        assert!(largest_turn(&views) < 10.0, "{a} {b}: {}", largest_turn(&views));
    }
}

#[test]
fn a_blend_between_two_subjects_pans_evenly() {
    let views = blend(
        "{ position: [0.1, 1, 2], camera: { look_at: [0, 1, -1] } }",
        "{ position: [0, 1, -2], camera: { look_at: [0, 1, 1] } }",
        "",
    );
    assert!(largest_turn(&views) < 1.0);
}

/// A sequence in which `spinner` turns about Y, past the opposite of `post`, which stands still.
fn spinning(degrees_a_second: u32, tracks: &str) -> Sequence {
    let text = format!(
        "
duration: 4
animations:
  still: {{ channels: [{{ property: rotation, keys: [{{ time: 0, value: [0, 0, 0] }}] }}] }}
  spin: {{ channels: [{{ property: rotation, keys: [{{ time: 0, value: [0, 0, 0] }}, {{ time: 4, value: [0, {}, 0] }}] }}] }}
actors: {{ post: , spinner: , thing: }}
tracks:
  - {{ type: animation, actor: spinner, clips: [{{ animation: spin }}] }}
{tracks}",
        4 * degrees_a_second
    );
    load(&text, &[])
}

#[test]
fn no_blend_snaps_when_the_shorter_arc_changes_sides_and_a_seek_finds_the_same_side() {
    let spin = "{ animation: spin, start: 1, clip_in: 1, end: 4";
    let cases = [
        "  - { type: camera, clips: [{ actor: post, end: 3 }, { actor: spinner, start: 1, end: 4 }] }".to_owned(),
        "  - { type: camera, clips: [{ actor: post, end: 4 }] }\n  - { type: camera, clips: [{ actor: spinner, start: 1, end: 4, ease_in: 2 }] }".to_owned(),
        "  - { type: attach, actor: thing, clips: [{ to: post, end: 3 }, { to: spinner, start: 1, end: 4 }] }".to_owned(),
        "  - { type: attach, actor: thing, clips: [{ to: spinner, start: 1, end: 4, ease_in: 2 }] }".to_owned(),
        format!("  - {{ type: animation, actor: thing, clips: [{{ animation: still, end: 3 }}, {spin} }}] }}"),
        format!("  - {{ type: animation, actor: thing, clips: [{spin}, ease_in: 2 }}] }}"),
        "  - { type: animation, actor: thing, clips: [{ animation: spin }], layers: [{ clips: [{ animation: still, start: 1, end: 4, ease_in: 2 }] }] }".to_owned(),
    ];
    for (tracks, speed) in cases.iter().flat_map(|tracks| [(tracks, 100), (tracks, 400)]) {
        let sequence = spinning(speed, tracks);
        let turn = |run: &Run| match run.stage().driver::<CameraDriver>().unwrap().view() {
            Some(view) => view.rotation(),
            None => run.stage().actor("thing").unwrap().placement().rotation,
        };
        let (mut run, mut before) = (Run::new(&sequence, None).unwrap(), Quat::IDENTITY);
        for step in 1..=350 {
            run.advance(at(0.01)).unwrap();
            let now = turn(&run);
            assert!(
                now.angle_between(std::mem::replace(&mut before, now)).to_degrees() < 12.0,
                "step {step} of {tracks}"
            );
            if step % 70 == 0 {
                let mut leaping = Run::new(&sequence, None).unwrap();
                leaping.advance(run.clock()).unwrap();
                assert_eq!(turn(&leaping), now, "{tracks}");
                assert_eq!(turn(&Run::at(&sequence, run.clock(), 1.0).unwrap()), now, "{tracks}");
                let save = run.stage().save();
                run.stage_mut().restore(&save).unwrap();
            }
        }
    }
}

#[test]
fn a_keyed_camera_with_no_position_does_not_fly_in_from_the_origin() {
    let shot = "
actors: { cam: { camera: {} } }
tracks:
  - { type: camera, clips: [{ actor: cam, end: 4 }] }
  - { type: property, actor: cam, property: position, clips: [{ value: [50, 2, 0], end: 4 }] }";
    let faded = format!("output_weight: {{ fade_in: 2 }}{shot}");
    let nested = "tracks: [{ type: control, clips: [{ sequence: shot.yaml, ease_in: 2 }] }]";
    for (text, host) in [(faded.as_str(), 1.0), (nested, 1.0), (shot, 0.5)] {
        let run = Run::at(&load(text, &[("shot.yaml", shot)]), at(1.0), host).unwrap();
        let view = run.stage().driver::<CameraDriver>().unwrap().view().unwrap();
        assert_eq!((view.position(), view.weight()), (Vec3::new(50.0, 2.0, 0.0), 0.5), "{text}");
    }
}
