//! The step size never matters, seeking equals playing, and hand-off is smooth: with layers and
//! root motion on.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use timeline_core::Time;
use timeline_tests::puppet::{Puppet, seconds};
use timeline_tracks::Sequence;

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    })
}

fn clips() -> impl Strategy<Value = String> {
    let animation = prop::sample::select(vec!["walk", "run", "wave", "veer", "shift"]);
    let gap = prop::sample::select(vec!["none", "none", "hold", "loop", "ping_pong", "continue"]);
    let clip = (animation, [0..40u32, 1..25, 0..8, 0..8, 0..5, 5..20], any::<[bool; 2]>(), gap, 0..6u32).prop_map(
        |(animation, tenths, [looping, reverse], post, from)| {
            let [start, duration, ease_in, ease_out, clip_in, speed] = tenths.map(|tenths| f64::from(tenths) / 10.0);
            let from = if from == 0 { ", from: { position: [3, 0, 1] }" } else { "" };
            format!(
                "{{ animation: {animation}, start: {start}, duration: {duration}, ease_in: {ease_in}, ease_out: {ease_out}, \
                 clip_in: {clip_in}, speed: {speed}, loop: {looping}, reverse: {reverse}, post: {post}{from} }}"
            )
        },
    );
    prop::collection::vec(clip, 1..4).prop_map(|clips| format!("[{}]", clips.join(", ")))
}

fn layered(top: &str, actor: &str, [base, over, added]: &[String; 3]) -> Sequence {
    let model = timeline_fixtures::path("assets/character.glb");
    let text = format!("
duration: 5
output_weight: {{ fade_in: 0.4, fade_out: 0.4 }}
{top}
animations:
  veer:
    channels:
      - {{ node: root, property: position, keys: [{{ time: 0, value: [0, 0, 0] }}, {{ time: 1, value: [0.4, 0.1, 1] }}] }}
      - {{ node: root, property: rotation, keys: [{{ time: 0, value: [0, 0, 0] }}, {{ time: 1, value: [5, 50, 0] }}] }}
  shift: {{ channels: [{{ property: position, keys: [{{ time: 0, value: [1, 0, 0] }}, {{ time: 1, value: [2, 0, 2] }}] }}] }}
actors: {{ hero: {{ model: {model:?}, rotation: [0, 30, 0], {actor} }} }}
tracks:
  - type: animation
    actor: hero
    root_motion: root
    clips: {base}
    layers:
      - {{ weight: {{ keys: [{{ time: 1, value: 0.2 }}, {{ time: 3, value: 1 }}] }}, clips: {over} }}
      - {{ additive: true, mask: [spine], weight: 0.6, clips: {added} }}");
    Sequence::from_yaml(&text).unwrap_or_else(|errors| panic!("{errors}"))
}

fn bits(puppet: &Puppet) -> Vec<u32> {
    let matrices =
        puppet.hero().matrices().iter().copied().chain([puppet.hero().placement().to_matrix()]);
    let numbers: Vec<f32> = matrices.flat_map(|matrix| matrix.to_cols_array()).collect();
    assert!(numbers.iter().all(|number| number.is_finite()));
    numbers.into_iter().map(f32::to_bits).collect()
}

#[test]
fn one_step_and_many_uneven_ones_give_the_same_bits() {
    let steps = prop::collection::vec(0..Time::FLICKS_PER_SECOND, 1..24);
    let wrap = prop::sample::select(vec!["wrap: hold", "wrap: loop", "wrap: none"]);
    let outcome =
        runner(48).run(&([clips(), clips(), clips()], wrap, steps), |(clips, wrap, steps)| {
            let sequence = layered(wrap, "animator: idle", &clips);
            let (mut once, mut often) = (Puppet::play(&sequence), Puppet::play(&sequence));
            once.stage.advance(Time::from_flicks(steps.iter().sum()));
            steps.iter().for_each(|&step| _ = often.stage.advance(Time::from_flicks(step)));
            prop_assert!(bits(&once) == bits(&often));
            Ok(())
        });
    outcome.unwrap();
}

#[test]
fn seeking_gives_the_bits_that_playing_does() {
    let outcome = runner(48).run(
        &([clips(), clips(), clips()], 0..=50u32, 0.0..5.0),
        |(clips, tenths, detour)| {
            let (sequence, time) = (layered("", "", &clips), f64::from(tenths) / 10.0);
            let (mut played, mut sought) = (Puppet::play(&sequence), Puppet::play(&sequence));
            prop_assert!(bits(played.run_to(time, 0.37)) == bits(sought.seek(detour).seek(time)));
            Ok(())
        },
    );
    outcome.unwrap();
}

/// The furthest that any node moves in one step, around the fade-in and around the release.
fn largest_changes(sequence: &Sequence, start: f64, fade: f64, step: f64) -> [f32; 2] {
    let mut stage = timeline_tracks::Stage::new();
    let hero = stage.spawn(sequence.actor("hero").unwrap()).unwrap();
    stage.advance(seconds(start));
    let positions = |stage: &timeline_tracks::Stage| -> Vec<_> {
        let actor = stage.actor(hero).unwrap();
        (0..actor.matrices().len()).map(|node| actor.world_position(node)).collect()
    };
    let mut before = positions(&stage);
    stage.play(sequence).unwrap();
    let mut largest = [0.0f32; 2];
    for count in 0..((2.0 * fade + 0.1) / step) as usize {
        stage.advance(seconds(step));
        let now = positions(&stage);
        let side = usize::from(count as f64 * step >= fade);
        largest[side] =
            now.iter().zip(&before).map(|(a, b)| a.distance(*b)).fold(largest[side], f32::max);
        before = now;
    }
    largest
}

fn hand_off_is_smooth(model: &Path, [idle, moving]: [&str; 2], root: &str) {
    let outcome = runner(3).run(&(0.0..0.2, 15..25u32, 0.0..0.1), |(start, hundredths, clip_in)| {
        let fade = f64::from(hundredths) / 100.0;
        let sequence = Sequence::from_yaml(&format!("
wrap: none
output_weight: {{ fade_in: {fade}, fade_out: {fade} }}
actors: {{ hero: {{ model: {model:?}, animator: {idle}, position: [4, 0, 2] }} }}
tracks:
  - type: animation
    actor: hero
    root_motion: {root}
    clips: [{{ animation: {moving}, duration: {}, clip_in: {clip_in:.3}, ease_in: {fade}, from: {{ position: [5, 0, 2] }} }}]", 2.0 * fade));
        let sequence = sequence.unwrap_or_else(|errors| panic!("{errors}"));
        let [coarse, fine] = [1.0 / 200.0, 1.0 / 400.0].map(|step| largest_changes(&sequence, start, fade, step));
        for (coarse, fine) in coarse.into_iter().zip(fine) {
            prop_assert!((0.4..0.6).contains(&(fine / coarse)), "{fine} against {coarse}");
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn halving_the_step_halves_the_largest_change_through_both_fades() {
    hand_off_is_smooth(&timeline_fixtures::path("assets/character.glb"), ["idle", "walk"], "root");
    let shared = timeline_tests::shared();
    let corpus = |name: &str| shared.join("corpus/gltf").join(name);
    hand_off_is_smooth(&corpus("Fox.glb"), ["Survey", "Run"], "b_Hip_01");
    hand_off_is_smooth(&corpus("Knight.glb"), ["Idle", "Running_A"], "hips");
    hand_off_is_smooth(&corpus("mannequiny-0.3.0.glb"), ["idle", "run"], "pelvis");
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn the_knights_clips_take_less_memory_than_their_keys_in_the_file() {
    /// The bytes of the accessors that the file's 76 animations read.
    const IN_THE_FILE: usize = 1_331_056;
    let shared = timeline_tests::shared();
    let bytes = std::fs::read(shared.join("corpus/gltf/Knight.glb")).unwrap();
    let model = timeline_tracks::files::gltf::read(&bytes, |_| Ok(Vec::new())).unwrap();
    let memory = || model.animations().iter().map(|clip| clip.memory()).sum::<usize>();
    let loaded = memory();
    model.animations().iter().for_each(|clip| drop(clip.bind(model.rig()).unwrap()));
    println!("{loaded} bytes as loaded, {} with every clip bound", memory());
    assert_eq!(model.animations().len(), 76);
    assert!(loaded <= IN_THE_FILE);
}
