//! Blends between cameras stay level, keep their subject, and never snap.

use timeline_tests::story::Show;
use timeline_tracks::glam::Vec3;
use timeline_tracks::scene::Transform;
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
        show.0.advance(timeline_tests::story::at(0.005)).unwrap();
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
