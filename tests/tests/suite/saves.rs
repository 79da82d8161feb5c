//! Saving and restoring a stage.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::{Adaptation, Command, Frame, Run, Save, Script, StageError};
use timeline_tracks::timeline_core::{DirectorError, Speed};
use timeline_tracks::{Sequence, Time};

const SCENE: &str = "
duration: 5
output_weight: { fade_in: 0.5, fade_out: 0.5 }
actors:
  hero:
    model: assets/character.glb
    properties: { mood: calm, glow: 0 }
    animator:
      parameters: { speed: 0.0 }
      states: { idle: { animation: idle }, move: { animation: walk } }
      transitions:
        - { from: idle, to: move, when: speed > 0.1, duration: 0.7 }
        - { from: move, to: idle, when: speed < 0.1, duration: 0.7 }
tracks:
  - type: animation
    actor: hero
    through_waits: true
    through_jumps: true
    on_finish: keep
    clips: [{ animation: wave, duration: 5, loop: true }]
  - { type: property, actor: hero, property: glow, on_finish: keep, keys: [{ time: 0, value: 0 }, { time: 5, value: 1 }] }
  - { type: property, actor: hero, property: mood, on_finish: keep, clips: [{ value: angry, start: 1, end: 5 }] }
  - type: signal
    markers:
      - { name: start, time: 0, once: true }
      - { name: key, time: 1, retroactive: true }
      - { name: ask, type: wait, time: 2, timeout: 0.8 }
      - { name: again, type: jump, time: 3, to: 0.5, times: 2 }
      - { name: out, type: jump, time: 3.5, to: 4.5, if: hurried }
      - { name: reward, time: 4, on_stop: fire }";

fn load(text: &str) -> Sequence {
    Loader::new().load_contents(timeline_fixtures::path("scene.yaml"), text).unwrap()
}

fn fresh(sequence: &Sequence) -> Run {
    Run::new(sequence, Some(Script::new())).unwrap()
}

fn command() -> impl Strategy<Value = Command> {
    let time = || (0..5000_i64).prop_map(Time::from_millis);
    prop_oneof![
        time().prop_map(Command::Seek),
        (-20..40_i64).prop_map(|speed| Command::Speed(Speed::new(speed, 13).unwrap())),
        (0.0..1.0_f32, time()).prop_map(|(value, over)| Command::Weight { value, over }),
        proptest::option::of(time()).prop_map(Command::Skip),
        proptest::option::of(time()).prop_map(Command::Stop),
        any::<bool>().prop_map(|value| Command::Flag { name: "hurried".into(), value }),
        any::<bool>().prop_map(|on| Command::Set {
            actor: "hero".into(),
            parameter: "speed".into(),
            value: f32::from(on).into()
        }),
        proptest::sample::select(vec![
            Command::Pause,
            Command::Resume,
            Command::Continue(None),
            Command::Play
        ]),
    ]
}

fn play(run: &mut Run, steps: &[(i64, Command)]) -> Vec<Frame> {
    let step = |(flicks, command): &(i64, Command)| {
        run.advance(Time::from_flicks(*flicks)).unwrap();
        let frame = run.frame().unwrap();
        run.give(command).unwrap();
        frame
    };
    steps.iter().map(step).collect()
}

#[test]
fn a_save_taken_at_any_time_goes_on_bit_for_bit_on_a_fresh_stage() {
    let sequences = ["hold", "loop", "none"].map(|wrap| load(&format!("wrap: {wrap}{SCENE}")));
    let steps = || proptest::collection::vec((0..2 * Time::FLICKS_PER_SECOND, command()), 1..8);
    let config = ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    proptest!(config, |(wrap in 0..3_usize, before in steps(), after in steps())| {
        let (mut original, mut restored) = (fresh(&sequences[wrap]), fresh(&sequences[wrap]));
        original.stage_mut().set_clock_rate("hero", Speed::new(11, 13).unwrap()).unwrap();
        play(&mut original, &before);
        original.stage_mut().drain_events();
        let text = serde_json::to_string(&original.stage().save()).unwrap();
        restored.stage_mut().restore(&serde_json::from_str(&text).unwrap()).unwrap();
        prop_assert_eq!(play(&mut original, &after), play(&mut restored, &after));
    });
}

#[test]
fn load_goes_back_to_the_save_while_the_scripts_clock_runs_on() {
    let script = Script::new()
        .with(Time::from_millis(500), Command::Save)
        .with(Time::from_secs(2), Command::Load);
    let sequence = load(
        "{ duration: 3, tracks: [{ type: signal, markers: [{ name: a, time: 0.5 }, { name: b, time: 1, once: true }] }] }",
    );
    let mut run = Run::new(&sequence, Some(script)).unwrap();
    let frames: Vec<Frame> =
        run.frames(Some(Time::SECOND), None).unwrap().map(Result::unwrap).collect();
    let times: Vec<_> = frames.iter().map(|frame| (frame.clock, frame.time)).collect();
    assert_eq!(times, [(0.0, 0.0), (1.0, 1.0), (2.0, 0.5), (3.0, 1.5), (4.0, 2.5), (4.5, 3.0)]);
    let names: Vec<_> = frames
        .iter()
        .flat_map(|frame| &frame.events)
        .filter_map(|event| event.name.as_deref())
        .collect();
    assert_eq!(names, ["a", "b", "b"]);
}

#[test]
fn a_save_of_a_changed_sequence_says_what_it_has_adapted() {
    let mut run = fresh(&load(SCENE));
    run.advance(Time::SECOND).unwrap();
    let save = run.stage().save();
    let restore = |from: &str, to: &str| {
        let mut other = fresh(&load(&SCENE.replace(from, to)));
        let restored = other.stage_mut().restore(&save).unwrap();
        assert_eq!(other.director().time(), Time::SECOND);
        restored.adaptations().to_vec()
    };
    assert!(matches!(restore("time: 3.5", "time: 3.6")[..], [Adaptation::Director { .. }]));
    assert!(matches!(restore("hero", "ogre")[..], [Adaptation::ActorGone { .. }]));
    assert!(matches!(
        restore("speed: 0.0", "speed: 0.0, hit: trigger")[..],
        [Adaptation::Animator { .. }]
    ));
    assert_eq!(restore("value: 1", "value: 2"), []);
}

#[test]
fn a_damaged_or_newer_save_is_refused() {
    let mut run = fresh(&load(SCENE));
    run.advance(Time::from_millis(2500)).unwrap();
    let text = serde_json::to_string(&run.stage().save()).unwrap();
    let mut restore = |from: &str, to: &str| {
        assert!(text.contains(from), "{from} in {text}");
        run.stage_mut().restore(&serde_json::from_str::<Save>(&text.replacen(from, to, 1)).unwrap())
    };
    assert!(matches!(restore(r#""version":2"#, r#""version":3"#), Err(StageError::SaveVersion(3))));
    for (from, to) in [
        (r#""passed":3"#, r#""passed":99"#),
        (r#""passed":3"#, r#""passed":2"#),
        (r#""forward":true"#, r#""forward":false"#),
    ] {
        assert!(
            matches!(
                restore(from, to),
                Err(StageError::OtherSequence { cause: DirectorError::DamagedSave, .. })
            ),
            "{to}"
        );
    }
}
