//! The step size never matters and seeking equals playing, with an animator, retargeting, IK and
//! attachments all at work.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use timeline_core::Speed;
use timeline_tracks::scene::Pose;

use super::*;

/// A hero picks up a cup, hands it to a one-armed robot that plays the hero's animations, takes
/// it back and drops it. With `covered`, the sequence hides both animators throughout.
fn scene(covered: bool) -> Sequence {
    let (hero, robot) = if covered { ("0", "0") } else { ("2.6", "5") };
    load(&format!(
        "
duration: 6
animations:
  stroll: {{ file: assets/character.glb, name: walk }}
  hello: {{ file: assets/character.glb, name: wave }}
actors:
  hero:
    model: assets/character.glb
    animator:
      parameters: {{ speed: 0.0, greet: trigger }}
      states:
        idle: idle
        move: {{ blend: {{ parameter: speed, points: [{{ at: 1, animation: walk }}, {{ at: 3, animation: run }}] }} }}
        wave: {{ animation: wave, loop: false }}
      transitions:
        - {{ from: any, to: wave, when: greet, duration: 0.3 }}
        - {{ from: wave, to: idle, exit_time: 0.4, duration: 0.3 }}
        - {{ from: idle, to: move, when: speed > 0.5, duration: 0.25 }}
        - {{ from: move, to: idle, when: speed < 0.5, duration: 0.25 }}
  robot:
    position: [0.3, 0, 0.9]
    retarget: true
    animator: stroll
    nodes:
      - {{ name: UpperArm_R, position: [0, 1.2, 0], rotation: [20, 0, 90] }}
      - {{ name: Forearm_R, parent: UpperArm_R, position: [0, 0.4, 0] }}
      - {{ name: Hand_R, parent: Forearm_R, position: [0, 0.4, 0] }}
  cup: {{ position: [-0.2, 1.1, 0.35] }}
tracks:
  - {{ type: animation, actor: hero, clips: [{{ animation: talk, start: {hero}, end: 6, loop: true }}] }}
  - {{ type: animation, actor: robot, clips: [{{ animation: hello, start: {robot}, end: 6, loop: true }}] }}
  - {{ type: ik, actor: hero, node: right_grip, clips: [{{ target: cup, start: 0.2, end: 1.3, ease_in: 0.4, ease_out: 0.5 }}] }}
  - {{ type: ik, actor: hero, node: head, solver: look_at, clips: [{{ target: cup, start: 0, end: 6, ease_in: 1 }}] }}
  - type: attach
    actor: cup
    clips:
      - {{ to: hero, node: right_grip, start: 0.7, end: 1.9 }}
      - {{ to: robot, node: right_hand, start: 2.2, end: 3.5, ease_in: 0.6 }}
      - {{ to: hero, node: left_hand, start: 3, end: 4.4, ease_out: 0.3 }}"
    ))
}

static OPEN: LazyLock<Sequence> = LazyLock::new(|| scene(false));
static COVERED: LazyLock<Sequence> = LazyLock::new(|| scene(true));

fn poses(stage: &Stage) -> Vec<Pose> {
    stage.scene().iter().map(|(_, actor)| actor.pose().clone()).collect()
}

fn advance_in_pieces(stage: &mut Stage, length: Time, mut cuts: Vec<f64>) {
    cuts.sort_by(f64::total_cmp);
    let mut done = Time::ZERO;
    for cut in
        cuts.iter().map(|cut| Time::from_secs_f64(cut * length.as_secs_f64())).chain([length])
    {
        stage.advance(cut - std::mem::replace(&mut done, cut));
    }
}

#[derive(Clone, Debug)]
enum Command {
    Walk(f32),
    Greet,
    Seek(i64),
    Speed(i64),
}

impl Command {
    fn give(&self, stage: &mut Stage, id: PlayerId) {
        match *self {
            Self::Walk(speed) => stage.animator_mut("hero").unwrap().set("speed", speed).unwrap(),
            Self::Greet => stage.animator_mut("hero").unwrap().trigger("greet").unwrap(),
            Self::Seek(to) => stage.director_mut(id).unwrap().seek(ms(to)),
            Self::Speed(tenths) => {
                stage.director_mut(id).unwrap().set_speed(Speed::new(tenths, 10).unwrap())
            }
        }
    }
}

fn command() -> impl Strategy<Value = Command> {
    prop_oneof![
        (0.0f32..3.0).prop_map(Command::Walk),
        Just(Command::Greet),
        (0i64..60).prop_map(|tenths| Command::Seek(tenths * 100)),
        prop::sample::select(vec![-13, 3, 7, 10, 23]).prop_map(Command::Speed),
    ]
}

fn cuts() -> impl Strategy<Value = Vec<f64>> {
    prop::collection::vec(0.0..1.0, 1..6)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..ProptestConfig::with_cases(48) })]

    #[test]
    fn neither_the_step_size_nor_a_restore_matters(script in prop::collection::vec((command(), 1i64..25, cuts()), 1..7)) {
        let ((mut whole, first), (mut pieces, mut second)) = (start(&OPEN), start(&OPEN));
        for (command, tenths, cuts) in script {
            command.give(&mut whole, first);
            command.give(&mut pieces, second);
            whole.advance(ms(tenths * 100));
            advance_in_pieces(&mut pieces, ms(tenths * 100), cuts);
            prop_assert!(poses(&whole) == poses(&pieces));

            let save = serde_json::to_string(&pieces.save()).unwrap();
            (pieces, second) = start(&OPEN);
            pieces.restore(&serde_json::from_str(&save).unwrap()).unwrap();
            prop_assert!(poses(&whole) == poses(&pieces));
        }
    }

    #[test]
    fn seeking_and_skipping_equal_playing(millis in 0i64..6000, detour in 0i64..6000, cuts in cuts()) {
        let (mut watched, _) = start(&COVERED);
        advance_in_pieces(&mut watched, ms(millis), cuts);
        let (mut sought, id) = start(&COVERED);
        for to in [detour, millis] {
            sought.director_mut(id).unwrap().seek(ms(to));
            sought.refresh();
        }
        prop_assert!(poses(&watched) == poses(&sought));
        let (mut skipped, id) = start(&COVERED);
        skipped.director_mut(id).unwrap().skip_to(ms(millis));
        skipped.refresh();
        prop_assert!(poses(&watched) == poses(&skipped));
    }

    #[test]
    fn a_prop_dropped_by_an_animator_lies_in_one_place_by_any_route(millis in 1900i64..2200) {
        let watched = played(&OPEN, millis);
        prop_assert!(poses(&watched) == poses(Run::at(&OPEN, ms(millis), 1.0).unwrap().stage()));
        let (mut sought, id) = start(&OPEN);
        sought.director_mut(id).unwrap().seek(ms(millis));
        sought.refresh();
        prop_assert_eq!(position(&watched, "cup"), position(&sought, "cup"));
    }
}
