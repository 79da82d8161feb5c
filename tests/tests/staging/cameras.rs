//! `screen`, `roll`, `follow` and shake, and the keys that an aim overrides.

use fastrand::Rng;
use timeline_tests::story::{assert_refused, load};
use timeline_tracks::Sequence;
use timeline_tracks::builder::{Actor, Camera, Clip, Track};
use timeline_tracks::glam::{Quat, Vec2, Vec3};
use timeline_tracks::testing::Plan;

use crate::moves::random_moves;
use crate::{assert_near, on_screen, run_at, view, with_hero};

/// The angle of the picture's right-hand side above the level, in degrees.
fn lean(rotation: Quat) -> f32 {
    (rotation * Vec3::X).y.atan2((rotation * Vec3::Y).y).to_degrees()
}

#[test]
fn a_subject_falls_where_screen_says_through_a_blend_and_under_a_roll() {
    let text = "
actors:
  hero: { position: [1, 0, -2] }
  a: { position: [0, 4, 5], camera: { fov: 70, look_at: hero, screen: [-0.5, 0.3] } }
  b: { position: [6, 1, 0], camera: { fov: 20, look_at: hero, screen: [0.3, -0.7], roll: 20 } }
tracks: [{ type: camera, clips: [{ actor: a, duration: 3 }, { actor: b, start: 1, duration: 3 }] }]";
    let sequence = load(text, &[]);
    for (time, screen, roll) in
        [(0.5, [-0.5, 0.3], 0.0), (2.0, [-0.1, -0.2], 10.0), (3.5, [0.3, -0.7], 20.0)]
    {
        let view = view(&run_at(&sequence, time));
        assert!(
            on_screen(&view, Vec3::new(1.0, 0.0, -2.0)).abs_diff_eq(screen.into(), 1e-4),
            "at {time}"
        );
        assert!((lean(view.rotation()) - roll).abs() < 1e-3, "at {time}");
    }
    let square = view(&run_at(&load(&format!("aspect: 4/3{text}"), &[]), 0.5));
    assert!(
        on_screen(&square, Vec3::new(1.0, 0.0, -2.0)).abs_diff_eq(Vec2::new(-0.375, 0.3), 1e-4)
    );
}

#[test]
fn roll_can_be_keyed_on_any_camera() {
    let text = "
actors: { cam: }
tracks:
  - { type: property, actor: cam, property: roll, keys: [{ time: 0, value: 0 }, { time: 2, value: 30 }] }
  - { type: camera, clips: [{ actor: cam, duration: 2 }] }";
    assert!((lean(view(&run_at(&load(text, &[]), 1.0)).rotation()) - 15.0).abs() < 1e-4);
}

#[test]
fn a_followers_offset_is_in_metres_whatever_the_actors_scale() {
    let text = "
actors: { fox: { scale: 0.01 }, cam: { camera: { follow: fox } } }
tracks: [{ type: camera, clips: [{ actor: cam, duration: 1 }] }]";
    let run = crate::run_at(&load(text, &[]), 0.5);
    let view = run
        .stage()
        .driver::<timeline_tracks::tracks::camera::CameraDriver>()
        .unwrap()
        .view()
        .unwrap();
    assert_near(view.position(), [0.0, 2.0, -4.0], 0.0);
}

#[test]
fn a_follower_lags_by_its_damping_and_then_catches_up() {
    let text = "
actors: { hero: { rotation: [0, 90, 0] }, cam: { camera: { follow: { actor: hero, offset: [0, 2, -3], damping: 0.5 } } } }
tracks:
  - { type: move, actor: hero, clips: [{ to: [8, 0, 0], duration: 4 }] }
  - { type: camera, clips: [{ actor: cam, duration: 6 }] }";
    let sequence = load(text, &[]);
    for (time, x) in [(0.0, -3.0), (3.0, 2.0), (5.6, 5.0)] {
        assert_near(view(&run_at(&sequence, time)).position(), [x, 2.0, 0.0], 1e-4);
    }
}

#[test]
fn a_shake_adds_to_the_aim_of_its_own_camera_by_its_weight() {
    let shaking = |track: &str| {
        load(
            &format!(
                "
actors: {{ a: {{ position: [0, 0, 5], camera: {{ look_at: [0, 0, 0] }} }}, b: }}
tracks:
  - {{ type: camera, clips: [{{ actor: a, duration: 4 }}, {{ actor: b, duration: 4 }}] }}
  - {{ type: shake, {track} }}"
            ),
            &[],
        )
    };
    let turn = |sequence: &Sequence, time: f64| {
        view(&run_at(sequence, time)).rotation().to_scaled_axis().length().to_degrees()
    };
    let most = |sequence: &Sequence, from: f64| {
        (0..200).map(|it| turn(sequence, from + f64::from(it) / 100.0)).fold(0.0, f32::max)
    };
    let (live, own) = (
        shaking("clips: [{ duration: 8, strength: 3 }]"),
        shaking("actor: a, clips: [{ duration: 8, strength: 3, ease_in: 2.06 }]"),
    );
    assert!([0.0, 5.0].iter().all(|&from| (2.0..=3.0).contains(&most(&live, from))));
    assert!((turn(&own, 1.03) / turn(&live, 1.03) - 0.5).abs() < 0.01);
    assert_eq!(most(&own, 5.0), 0.0);
}

#[test]
fn keys_that_an_aim_overrides_are_warned_of() {
    for (camera, track, parts) in [
        (
            "look_at: [0, 1, 0]",
            "type: property, property: rotation, keys: [{ time: 1, value: [3, 3, 20] }]",
            ["`roll`", "`shake`"],
        ),
        (
            "frame: hero",
            "type: animation, clips: [{ animation: nod }]",
            ["`frame` overrides the rotation", "`shake`"],
        ),
        (
            "follow: hero",
            "type: move, clips: [{ to: [1, 0, 0], duration: 1 }]",
            ["`follow` overrides the position", "`look_at`"],
        ),
    ] {
        let text = format!("
animations: {{ nod: {{ channels: [{{ property: rotation, keys: [{{ time: 1, value: [9, 0, 0] }}] }}] }} }}
actors: {{ hero: , cam: {{ camera: {{ {camera} }} }} }}
tracks: [{{ actor: cam, {track} }}]");
        let warnings = load(&text, &[]).warnings().to_string();
        assert!(parts.iter().all(|part| warnings.contains(part)), "{warnings}");
    }
}

#[test]
fn wrong_cameras_are_refused() {
    for (camera, part) in [
        ("frame: hreo", "did you mean `hero`?"),
        ("frame: { actor: hero, size: clsoe }", "did you mean `close`?"),
        ("frame: { actor: hero, over: hero }", "is the subject"),
        ("frame: []", "needs someone"),
        ("frame: hero, look_at: hero", "takes no `look_at`"),
        ("follow: cam", "by itself"),
        ("follow: { actor: hero, damping: -1 }", "cannot be negative"),
        ("follow: { actor: hero, damping: 60.1234567 }", "at most 60 s, not 60.123 s"),
        ("look_at: hero, screen: [640, 360]", "from -1 to 1"),
    ] {
        assert_refused(
            &format!("actors: {{ hero: , cam: {{ camera: {{ {camera} }} }} }}"),
            &[],
            &[part],
        );
    }
    assert_refused("aspect: 16/0", &[], &["`aspect` is a width over a height"]);
}

#[test]
fn the_builder_writes_a_follower_and_a_shake() {
    let camera = Camera::new(40).follow("hero").follow_offset([1.0, 2.0, 3.0]).roll(5);
    let sequence = Sequence::builder("a")
        .actor("hero", Actor::new())
        .actor("cam", Actor::new().camera(camera));
    let sequence = sequence.track(Track::camera().clip(Clip::shot("cam").duration(1)));
    let sequence = sequence
        .track(Track::shake().clip(Clip::shake(2).frequency(5).duration(1)))
        .build()
        .unwrap();
    let [first, later] = [0.0, 0.05].map(|time| view(&run_at(&sequence, time)));
    assert_eq!(first.position(), Vec3::new(1.0, 2.0, 3.0));
    assert!(
        (lean(first.rotation()) - 5.0).abs() < 1e-4
            && later.rotation().angle_between(first.rotation()) > 0.01
    );
}

#[test]
fn composing_cameras_keep_the_promises_when_nested() {
    for seed in 0..2 {
        let head = "fps: 10\nactors:\n  a: { model: hero.glb }\n  b: { model: hero.glb, position: [2, 0, 0] }\n";
        let shot = format!("{head}  chase: {{ camera: {{ follow: {{ actor: a, damping: 0.4 }}, look_at: b, screen: [0.3, 0] }} }}
  over: {{ camera: {{ frame: {{ actor: a, over: b, size: close, damping: 0.2 }} }} }}
  both: {{ camera: {{ frame: [a, b], roll: 4 }} }}
tracks:
  - {{ type: camera, clips: [{{ actor: chase, duration: 3 }}, {{ actor: over, start: 2, duration: 2 }}, {{ actor: both, duration: 2 }}] }}
  - {{ type: shake, clips: [{{ start: 1, duration: 4, ease_out: 2 }}] }}");
        let moves = random_moves(&mut Rng::with_seed(seed));
        let text = format!(
            "{head}tracks:\n{moves}  - {{ type: control, clips: [{{ sequence: shot.yaml }}] }}"
        );
        let checked = Plan::new().check_promises(&with_hero(&text, &[("shot.yaml", &shot)]));
        checked.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
    }
}

#[test]
fn a_keyed_lens_stays_in_its_range() {
    let text = "
actors: { cam: { camera: } }
tracks:
  - { type: camera, clips: [{ actor: cam, duration: 3 }] }
  - { type: property, actor: cam, property: fov, keys: [{ time: 0, value: -5 }, { time: 2, value: 205 }] }";
    let fovs = [0.0, 1.0, 2.0].map(|time| view(&run_at(&load(text, &[]), time)).lens().fov);
    assert_eq!(fovs, [0.01, 100.0, 179.0]);
}

#[test]
fn keys_with_tangents_may_mix_angles_and_quaternions() {
    let turned = |first: &str| {
        let keys = format!(
            "[{{ time: 0, value: {first}, out_tangent: 0 }}, {{ time: 1, value: [0, 1, 0, 0] }}]"
        );
        let text = format!(
            "{{ actors: {{ a: }}, tracks: [{{ type: property, actor: a, property: rotation, keys: {keys} }}] }}"
        );
        crate::placement(&run_at(&load(&text, &[]), 0.5), "a").rotation
    };
    assert!(turned("[0, 90, 0]").abs_diff_eq(turned("[0, 0.707107, 0, 0.707107]"), 1e-5));
}
