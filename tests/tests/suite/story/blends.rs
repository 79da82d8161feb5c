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

/// Plays to `end` in hundredths of a second, with the host's weight set to `host` at `from`, and
/// checks that `thing` never snaps, and that one long step and saves lead to the same bits.
fn turn_smoothly(sequence: &Sequence, (from, host): (f64, f32), end: f64) -> Quat {
    let turn = |run: &Run| run.stage().actor("thing").unwrap().placement().rotation;
    let begun = || {
        let mut run = Run::new(sequence, None).unwrap();
        run.advance(at(from)).unwrap();
        run.director_mut().set_host_weight(host, at(0.0)).unwrap();
        run.advance(at(0.0)).unwrap();
        run
    };
    let mut run = begun();
    let mut before = turn(&run);
    for step in 1..=((end - from) * 100.0).round() as u32 {
        run.advance(at(0.01)).unwrap();
        let (now, clock) = (turn(&run), run.clock());
        let jump = now.angle_between(std::mem::replace(&mut before, now)).to_degrees();
        assert!(jump < 12.0, "{jump}° at {clock}");
        if step % 45 == 0 {
            let mut leaping = begun();
            leaping.advance(clock - at(from)).unwrap();
            assert_eq!(turn(&leaping), now, "a long step to {clock}");
            if from == 0.0 && clock < sequence.duration() {
                assert_eq!(
                    turn(&Run::at(sequence, clock, host).unwrap()),
                    now,
                    "a seek to {clock}"
                );
            }
            let save = run.stage().save();
            run.stage_mut().restore(&save).unwrap();
        }
    }
    before
}

fn assert_heading(turn: Quat, degrees: f32, case: &str) {
    let off = turn.angle_between(Quat::from_rotation_y(degrees.to_radians())).to_degrees();
    assert!(off < 0.1, "{off}° from {degrees}° with {case}");
}

#[test]
fn a_weight_below_one_scales_the_whole_turn_and_never_flips_it() {
    let keyed = "  - { type: animation, actor: thing, clips: [{ animation: spin, end: 3 }]";
    let attached = "  - { type: attach, actor: thing, clips: [{ to: spinner, end: 4 }] }";
    let value = "\noutput_weight: { value: 0.5 }";
    let cases = [
        (format!("{keyed} }}"), 0.5, 4.5, 150.0),
        (format!("{keyed} }}{value}"), 1.0, 4.5, 150.0),
        (format!("{keyed}, weight: 0.5 }}"), 1.0, 4.5, 150.0),
        (format!("{keyed}, weight: 0.5 }}"), 0.5, 4.5, 75.0),
        (
            format!(
                "{keyed} }}\n  - {{ type: animation, actor: thing, weight: 0.5, clips: [{{ animation: still, end: 3 }}] }}"
            ),
            1.0,
            4.5,
            150.0,
        ),
        // The weight has already halved the turn of the holder.
        (attached.to_owned(), 0.5, 3.0, 75.0),
        (format!("{attached}{value}"), 1.0, 3.0, 75.0),
    ];
    for ((tracks, host, end, heading), times) in cases.iter().flat_map(|it| [(it, 1), (it, 4)]) {
        println!("{tracks} at {host}, {times} times as fast");
        let turn = turn_smoothly(&spinning(100 * times, tracks), (0.0, *host), *end);
        assert_heading(turn, heading * times as f32, tracks);
    }
}

#[test]
fn the_hosts_weight_scales_only_the_turns_made_since_it_was_whole() {
    // By 1.9 s the spin has made two turns and 40°, and by 3 s another 440°.
    for (tracks, heading) in [
        ("  - { type: animation, actor: thing, clips: [{ animation: spin }] }", 480.0 * 0.7),
        ("  - { type: attach, actor: thing, clips: [{ to: spinner, end: 4 }] }", 480.0 * 0.7 * 0.7),
    ] {
        assert_heading(turn_smoothly(&spinning(400, tracks), (1.9, 0.7), 3.0), heading, tracks);
    }
}

#[test]
fn a_scaled_turn_that_is_to_be_restored_eases_back_to_where_it_began() {
    let track = "  - { type: animation, actor: thing, placement: restore";
    let eased = "clips: [{ animation: spin, end: 3.5, ease_out: 1.4 }] }";
    let cases = [
        (format!("{track}, {eased}"), 0.5),
        (format!("{track}, weight: 0.5, {eased}"), 1.0),
        (
            format!(
                "{track}, clips: [{{ animation: spin }}] }}\noutput_weight: {{ fade_out: 1.9 }}"
            ),
            0.5,
        ),
    ];
    for (tracks, host) in cases {
        println!("{tracks} at {host}");
        assert_heading(turn_smoothly(&spinning(200, &tracks), (0.0, host), 4.5), 0.0, &tracks);
    }
}

#[test]
fn root_motion_round_a_circle_is_scaled_across_laps_and_a_cut_takes_the_shorter_arc() {
    let circling = "
wrap: loop
animations:
  round: { channels: [{ node: root, property: rotation, keys: [{ time: 0, value: [0, 0, 0] }, { time: 1, value: [0, 130, 0] }] }] }
actors: { thing: { nodes: [{ name: root }] } }
tracks: [{ type: animation, actor: thing, root_motion: root, clips: [{ animation: round }] }]";
    assert_heading(turn_smoothly(&load(circling, &[]), (0.0, 0.5), 5.0), 325.0, circling);

    let cut = "
actors: { thing: }
tracks:
  - type: property
    actor: thing
    property: rotation
    clips: [{ value: [0, 120, 0], end: 1 }, { value: [0, -120, 0], start: 1, end: 2 }]";
    let run = Run::at(&load(cut, &[]), at(1.5), 0.5).unwrap();
    assert_heading(run.stage().actor("thing").unwrap().placement().rotation, -60.0, cut);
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

#[test]
fn the_way_round_under_a_ramp_of_the_hosts_weight_does_not_depend_on_the_first_step() {
    let looping = "
wrap: loop
actors: { a: , b: { position: [1, 0, 1] } }
tracks: [{ type: move, actor: b, clips: [{ start: 1.75, duration: 1.5, to: [0, 0, 1], face: a }] }]";
    let holding = "
duration: 5
actors: { a: , b: }
tracks:
  - { type: attach, actor: b, clips: [{ duration: 1.75, to: a }] }
  - { type: move, actor: a, clips: [{ to: [-1, 0, -1], duration: 1.2 }, { start: 0.5, to: [2, 0, 0], duration: 2.6 }] }";
    for text in [looping, holding] {
        timeline_tracks::testing::Plan::new().check_promises(&load(text, &[])).unwrap();
    }
}
