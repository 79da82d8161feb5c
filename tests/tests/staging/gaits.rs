//! A gait is timed by the distance covered, so that a planted foot stays put.

use timeline_tests::story::at;
use timeline_tracks::glam::Vec3;
use timeline_tracks::scene::Transform;
use timeline_tracks::stage::Run;
use timeline_tracks::{Sequence, Time};

use crate::{in_corpus, with_hero};

/// How fast the toes of actor `a` move while they are down, as a share of the actor's own speed: the
/// median, between the fades.
fn slide(mut run: Run, duration: Time) -> f32 {
    run.advance(at(0.7)).unwrap();
    let mut frames = Vec::new();
    while run.clock() < duration - at(0.7) {
        let actor = run.stage().actor("a").unwrap();
        let toe = ["left_toes", "left_foot"]
            .iter()
            .find_map(|it| actor.rig().find_node_or_role(it))
            .unwrap();
        frames.push((actor.world_position(toe), actor.placement().position));
        run.advance(at(1.0 / 120.0)).unwrap();
    }
    let heights = || frames.iter().map(|it| it.0.y);
    let (lowest, highest) =
        (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
    let down = frames
        .windows(2)
        .filter(|it| it[0].0.y.max(it[1].0.y) < lowest + 0.06 * (highest - lowest));
    let mut slides: Vec<f32> = down
        .map(|it| (it[1].0 - it[0].0).with_y(0.0).length() / it[1].1.distance(it[0].1))
        .collect();
    slides.sort_by(f32::total_cmp);
    slides[slides.len() / 2]
}

fn slide_in(sequence: &Sequence) -> f32 {
    slide(Run::new(sequence, None).unwrap(), sequence.duration())
}

fn walking(actor: &str, clips: &str) -> String {
    format!(
        "actors: {{ a: {{ {actor} }} }}\ntracks: [{{ type: move, actor: a, clips: [{clips}] }}]"
    )
}

#[test]
fn a_gait_gives_its_own_pace_whether_it_travels_or_not() {
    // The walk covers 1.2 m in 1 s, and the run 2.1 m in 0.7 s.
    for (gait, scale, pace) in
        [("walk", 1, 1.2), ("walk_forward", 1, 1.2), ("run", 1, 3.0), ("run_forward", 2, 6.0)]
    {
        let text = walking(
            &format!("model: hero.glb, scale: {scale}"),
            &format!("{{ to: [12, 0, 0], animation: {gait} }}"),
        );
        let found = 12.0 / with_hero(&text, &[]).duration().as_secs_f64();
        assert!((found / pace - 1.0).abs() < 0.02, "{gait}: {found}");
    }
}

#[test]
fn feet_stay_put_at_any_pace_and_size_and_through_eases() {
    for gait in ["walk", "walk_forward", "run", "run_forward"] {
        for (scale, keys) in [
            (1.0, "pace: 0.8"),
            (0.5, "duration: 9"),
            (1.0, "duration: 6, ease_in: 3, ease_out: 3"),
        ] {
            let text = walking(
                &format!("model: hero.glb, scale: {scale}"),
                &format!("{{ to: [6, 0, 2], animation: {gait}, {keys} }}"),
            );
            let slide = slide_in(&with_hero(&text, &[]));
            assert!(slide < 0.03, "{gait}, {keys}: {slide}");
        }
    }
}

#[test]
fn feet_stay_put_from_wherever_the_host_or_another_sequence_left_the_actor() {
    let sequence =
        with_hero(&walking("model: hero.glb", "{ to: [0, 0, 4], animation: walk }"), &[]);
    let mut run = Run::new(&sequence, None).unwrap();
    run.stage_mut()
        .actor_mut("a")
        .unwrap()
        .set_placement(Transform::from_position(Vec3::new(7.0, 0.0, 0.0)));
    assert!(slide(run, sequence.duration()) < 0.03);

    let first = with_hero(&walking("model: hero.glb", "{ to: [7, 0, 0], duration: 0.01 }"), &[]);
    let mut run = Run::new(&first, None).unwrap();
    run.stage_mut().play(&sequence).unwrap();
    assert!(slide(run, sequence.duration()) < 0.03);
}

#[test]
fn moves_that_follow_on_with_one_gait_stay_in_step() {
    let clips =
        [1.7, 3.1, 6.0].map(|z| format!("{{ to: [0, 0, {z}], animation: walk }}")).join(", ");
    let sequence = with_hero(&walking("model: hero.glb", &clips), &[]);
    assert_eq!(timeline_tracks::testing::Plan::new().find_pops(&sequence).unwrap().len(), 0);
    assert!(slide_in(&sequence) < 0.03);
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn third_party_gaits_keep_their_feet_retargeted_too() {
    let mut slides = Vec::new();
    for (model, file, gait, far) in [
        ("Knight.glb", "Knight.glb", "name: Walking_A", 8),
        ("Knight.glb", "Knight.glb", "name: Walking_Backwards", 8),
        ("Knight.glb", "Knight.glb", "name: Running_A", 20),
        ("mannequiny-0.3.0.glb", "mannequiny-0.3.0.glb", "name: run", 20),
        ("mannequiny-0.3.0.glb", "Knight.glb", "name: Walking_A", 8),
        ("mannequiny-0.3.0.glb", "CesiumMan.glb", "index: 0", 8),
        ("CesiumMan.glb", "CesiumMan.glb", "index: 0", 8),
        ("Fox.glb", "Fox.glb", "name: Walk", 600),
    ] {
        let walk = walking(
            &format!("model: {model}, retarget: true"),
            &format!("{{ to: [{far}, 0, 0], animation: gait }}"),
        );
        let sequence =
            in_corpus(&format!("animations: {{ gait: {{ file: {file}, {gait} }} }}\n{walk}"));
        slides.push((model, gait, sequence.duration().as_secs_f32(), slide_in(&sequence)));
    }
    println!("{slides:#?}");
    assert!(slides.iter().all(|it| it.3 < 0.2), "{slides:#?}");
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn a_studios_distant_cameras_do_not_make_a_walk_count_as_standing_still() {
    let sequence =
        in_corpus(&walking("model: ../fbx/walk.fbx", "{ to: [0, 0, 6], animation: walk }"));
    assert!(slide_in(&sequence) < 0.2, "{}", slide_in(&sequence));
}

#[test]
fn feet_stay_put_on_the_way_from_where_the_actor_was_put_down() {
    let text = "
actors: { a: { model: hero.glb }, cart: { position: [-9, 0, 0] } }
tracks:
  - { type: attach, actor: a, clips: [{ to: cart, end: 0.2 }] }
  - { type: move, actor: a, clips: [{ to: [1, 0, 0], animation: walk, start: 0.3, duration: 7 }] }";
    let sequence = with_hero(text, &[]);
    assert!(slide_in(&sequence) < 0.1, "{}", slide_in(&sequence));
    let mut played = Run::new(&sequence, None).unwrap();
    (0..30).for_each(|_| played.advance(at(0.1)).unwrap());
    let pose = |run: &Run| run.stage().actor("a").unwrap().pose().clone();
    assert!(pose(&played) == pose(&crate::run_at(&sequence, 3.0)));
}

#[test]
fn a_gaits_markers_fire_as_its_cycle_passes_them() {
    let text = "
animations: { stride: { file: hero.glb, name: walk, markers: [{ time: 0.25, name: step }] } }
actors: { a: { model: hero.glb, scale: 0.8 } }
tracks:
  - type: move
    actor: a
    clips:
      - { to: [2, 0, 3], animation: stride, start: 1, duration: 5, ease_in: 2 }
      - { to: [2, 0, 7], animation: stride, pace: 2, ease_out: 1 }";
    let sequence = with_hero(text, &[]);
    let mut run = Run::new(&sequence, None).unwrap();
    run.advance(sequence.duration()).unwrap();
    let events: Vec<_> = run.stage_mut().drain_events().collect();
    let steps: Vec<Time> =
        events.iter().filter(|it| it.name() == Some("step")).map(|it| it.time()).collect();
    // 7.6 m, in strides of 0.96 m.
    assert_eq!(steps.len(), 8);

    let cycle = with_hero(
        "actors: { a: { model: hero.glb } }\ntracks: [{ type: animation, actor: a, clips: [{ animation: walk }] }]",
        &[],
    );
    let knee = |sequence: &Sequence, time: Time| {
        let run = Run::at(sequence, time, 1.0).unwrap();
        let actor = run.stage().actor("a").unwrap();
        actor.pose().local(actor.rig().find_node_or_role("left_upper_leg").unwrap()).rotation
    };
    for &time in steps.iter().filter(|&&it| at(1.25) < it && it < sequence.duration() - at(0.25)) {
        assert!(knee(&sequence, time).abs_diff_eq(knee(&cycle, at(0.25)), 1e-3), "at {time}");
    }
}
