use glam::Vec3;
use timeline_core::{OutputKind, Time};

use crate::{
    document::NoKeys,
    kind::{Load, Outcome, OutputDriver, Phase, Registry, Section, Step},
    scene::{Scene, Transform},
    sequence::{Loader, Sequence},
    stage::{Command, Script},
    testing::{Plan, Promise, TestError},
};

const CAST: &str = "
animations:
  slide: { channels: [{ property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 2, value: [4, 0, 0] }] }] }
  step: { file: assets/character.glb, name: walk_forward, markers: [{ name: foot, time: 0.25 }] }
actors:
  hero: { model: assets/character.glb, animator: step }
  crate: { position: [1, 0, 0], properties: { glow: 0 } }
  near: { camera: { fov: 30 } }
  far: { camera: { fov: 50, look_at: hero }, position: [0, 2, 9] }
";

const STORY: &str = "
fps: 10
duration: 4
output_weight: { fade_in: 0.3, fade_out: 0.3 }
tracks:
  - { type: animation, actor: hero, root_motion: root, through_waits: true, clips: [{ animation: step, start: 0.5, duration: 2.5, loop: true, ease_in: 0.2 }] }
  - { type: animation, actor: crate, through_jumps: THROUGH, clips: [{ animation: slide, start: 1 }] }
  - { type: property, actor: crate, property: glow, on_finish: keep, keys: [{ time: 1, value: 0 }, { time: 3, value: 1 }] }
  - { type: activation, actor: crate, clips: [{ start: 0.5, end: 3.5 }] }
  - { type: camera, clips: [{ actor: near, end: 2 }, { actor: far, end: 4 }] }
  - { type: subtitle, clips: [{ text: Halt, start: 1, end: 2 }] }
  - { type: signal, markers: [{ name: first, time: 0 }, { name: last, time: 4 }, { name: saved, time: 1.5, retroactive: true }, MARKERS] }
";

#[test]
fn legitimate_sequences_raise_no_alarm() {
    let markers = [
        "{ name: plain, time: 2, once: true }",
        "{ type: wait, name: ask, time: 2, timeout: 1 }",
        "{ type: wait, name: ask, time: 1, choices: { stay: 1, leave: 3 }, default: leave }",
        "{ type: jump, name: ahead, time: 1.2, to: 2.7 }",
        "{ type: jump, name: again, time: 2.5, to: 0.7, times: 2 }",
        "{ type: jump, name: forever, time: 2.5, to: 0.7 }",
        "{ type: jump, time: 0.5, to: 3 }, { type: jump, time: 3.2, to: 1 }, { type: jump, time: 2, to: 3.5 }",
    ];
    for (index, markers) in markers.into_iter().enumerate() {
        for (wrap, through) in [("hold", false), ("loop", true), ("none", index % 2 == 0)] {
            let story = STORY.replace("MARKERS", markers).replace("THROUGH", &through.to_string());
            let text = format!("wrap: {wrap}{CAST}{story}");
            let sequence =
                Loader::new().load_contents(timeline_fixtures::path("a.yaml"), text).unwrap();
            let script = Script::new()
                .with(Time::from_millis(2300), Command::Continue(None))
                .with(Time::from_millis(3100), Command::Speed((-2).into()));
            let scripted = (wrap == "loop").then(|| Plan::new().with_script(script));
            for plan in scripted.into_iter().chain([Plan::new()]) {
                plan.check_promises(&sequence)
                    .unwrap_or_else(|error| panic!("{wrap}, {markers}: {error}"));
            }
        }
    }
}

#[test]
fn prop_dropped_from_an_animator_raises_no_alarm_with_or_without_a_jump() {
    for marker in ["{ name: plain, time: 0.5 }", "{ type: jump, time: 0.5, to: 1.2 }"] {
        let clip = "{ to: hero, node: left_hand, start: 1.5, end: 2 }";
        let text = format!(
            "fps: 10\nduration: 3{CAST}tracks: [{{ type: attach, actor: crate, clips: [{clip}], markers: [{marker}] }}]"
        );
        let sequence =
            Loader::new().load_contents(timeline_fixtures::path("a.yaml"), text).unwrap();
        Plan::new().check_promises(&sequence).unwrap_or_else(|error| panic!("{marker}: {error}"));
    }
}

#[test]
fn sequence_of_no_length_keeps_the_promises() {
    let sequence =
        Sequence::from_yaml("tracks: [{ type: signal, markers: [{ name: a, time: 0 }] }]");
    Plan::new().check_promises(&sequence.unwrap()).unwrap();
}

const COUNTS_STEPS: u8 = 0;
const SUMS_PLAYING_TIME: u8 = 1;
const NOTES_A_SUDDEN_END: u8 = 2;
const COUNTS_STEPS_AFTER_A_LEAP: u8 = 3;
const READS_THE_WEIGHT_LATE: u8 = 4;

/// Moves the actor `box` by something that depends on the way there.
#[derive(Default)]
struct Faulty<const FAULT: u8>(Time);

impl<const FAULT: u8> Section for Faulty<FAULT> {
    type File = NoKeys;
    type Actor = NoKeys;

    fn finish(&self, load: &mut Load) -> Outcome {
        load.require_driver::<Self>();
        Ok(())
    }
}

impl<const FAULT: u8> OutputDriver for Faulty<FAULT> {
    fn kind(&self) -> OutputKind {
        crate::tracks::custom::OUTPUT
    }

    fn phase(&self) -> Phase {
        Phase::Constraint
    }

    fn drive(&mut self, scene: &mut Scene, step: &Step) {
        let Some(director) = step.outputs().find_map(|(player, _)| player.director()) else {
            return;
        };
        let has_ended = director.state().name() == "finished";
        match FAULT {
            COUNTS_STEPS if step.delta() > Time::ZERO => self.0 += Time::SECOND,
            SUMS_PLAYING_TIME if director.state().name() != "paused" => self.0 += step.delta(),
            COUNTS_STEPS_AFTER_A_LEAP
                if !director.route().is_empty() && step.delta() > Time::ZERO =>
            {
                self.0 += Time::SECOND
            }
            READS_THE_WEIGHT_LATE
                if self.0 == Time::ZERO && director.time() > Time::from_secs(3) =>
            {
                self.0 = Time::from_secs_f64(director.host_weight().into()) - Time::SECOND;
            }
            NOTES_A_SUDDEN_END => {
                let is_sudden = has_ended && step.delta() == Time::ZERO && self.0 == Time::ZERO;
                self.0 = if is_sudden || self.0 == Time::SECOND {
                    Time::SECOND
                } else {
                    Time::from_flicks(has_ended.into())
                };
            }
            _ => {}
        }
        let position = Vec3::X * self.0.as_secs_f32();
        let actor = scene.find("box").and_then(|id| scene.get_mut(id)).unwrap();
        actor.set_current_placement(Transform::from_position(position));
    }
}

fn broken_by<const FAULT: u8>() -> Promise {
    let loader =
        Loader::new().with_registry(Registry::builtin().with_section(Faulty::<FAULT>::default()));
    let text = "{ actors: { box: {} }, tracks: [{ type: custom, kind: drift, clips: [{ duration: 2 }] }] }";
    let error =
        Plan::new().check_promises(&loader.load_contents("a.yaml", text).unwrap()).unwrap_err();
    assert!(error.to_string().contains("actor `box`, position"), "{error}");
    match error {
        TestError::Broken { promise, .. } => promise,
        other => panic!("{other}"),
    }
}

#[test]
fn driver_with_a_memory_breaks_the_promise_that_it_should() {
    assert_eq!(broken_by::<COUNTS_STEPS>(), Promise::StepSize);
    assert_eq!(broken_by::<SUMS_PLAYING_TIME>(), Promise::Seek);
    assert_eq!(broken_by::<NOTES_A_SUDDEN_END>(), Promise::Skip);
}

#[test]
fn a_fault_is_found_on_a_branch_that_is_not_the_default_and_under_a_host_that_interferes() {
    let fork = "markers: [{ type: wait, name: ask, time: 1, choices: { stay: 1, leave: 2 }, default: stay }]";
    let text = format!(
        "{{ actors: {{ box: {{}} }}, tracks: [{{ type: custom, kind: drift, clips: [{{ duration: 4 }}], {fork} }}] }}"
    );
    let registries = [
        (
            Registry::builtin().with_section(Faulty::<COUNTS_STEPS_AFTER_A_LEAP>::default()),
            "with choice `leave` at `ask`",
        ),
        (
            Registry::builtin().with_section(Faulty::<READS_THE_WEIGHT_LATE>::default()),
            "ramps its weight",
        ),
    ];
    for (registry, run) in registries {
        let sequence =
            Loader::new().with_registry(registry).load_contents("a.yaml", &text).unwrap();
        let error = Plan::new().check_promises(&sequence).unwrap_err().to_string();
        assert!(error.contains(run) && error.contains("the step size never matters"), "{error}");
    }
}

#[test]
fn jump_back_to_the_very_start_raises_no_alarm() {
    let text = "
duration: 4
actors: { a: }
tracks:
  - { type: move, actor: a, clips: [{ duration: 2, to: [0, 0, 1] }] }
  - { type: signal, markers: [{ type: jump, time: 3, to: 0, times: 1 }] }";
    Plan::new().check_promises(&Sequence::from_yaml(text).unwrap()).unwrap();
}
