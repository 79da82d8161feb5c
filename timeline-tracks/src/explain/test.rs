use glam::{Quat, Vec3};
use timeline_core::Time;

use super::{Explanation, Part, Subject};
use crate::scene::PropertyValue;
use crate::sequence::Sequence;
use crate::stage::Run;

const CAST: &str = "
animations:
  one: { duration: 9, channels: [{ node: a, property: position, keys: [{ time: 0, value: [1, 0, 0] }] }] }
  two: { duration: 9, channels: [{ node: a, property: position, keys: [{ time: 0, value: [0, 2, 0] }] }] }
  other: { duration: 9, channels: [{ node: b, property: position, keys: [{ time: 0, value: [7, 7, 7] }] }] }
  slide: { channels: [{ property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 1, value: [5, 0, 0] }] }] }
  rise:
    channels:
      - { node: a, property: position, keys: [{ time: 0, value: [0, 0, 5] }, { time: 4, value: [0, 0, 9] }] }
      - { node: a, property: rotation, keys: [{ time: 0, value: [10, 0, 0] }, { time: 4, value: [10, 80, 0] }] }
      - { property: glow, keys: [{ time: 0, value: 1 }, { time: 4, value: 3 }] }
      - { property: lit, keys: [{ time: 0, value: true }] }
  turn:
    channels:
      - { node: a, property: rotation, keys: [{ time: 0, value: [0, 0, 40] }, { time: 4, value: [60, 0, 0] }] }
      - { node: b, property: scale, keys: [{ time: 0, value: [1, 1, 1] }, { time: 4, value: [2, 3, 4] }] }
      - { property: glow, keys: [{ time: 0, value: 8 }, { time: 4, value: 0 }] }
      - { property: lit, keys: [{ time: 0, value: false }] }
x-doll: &doll
  nodes: [{ name: a, position: [0, 0, 3] }, { name: b }]
  properties: { glow: 0.5, lit: false }
";

fn run_at(rest: &str, millis: i64, weight: f32) -> Run {
    let sequence = Sequence::from_yaml(&format!("{CAST}{rest}")).unwrap();
    Run::at(&sequence, Time::from_millis(millis), weight).unwrap()
}

fn explain(run: &Run, name: &str) -> Explanation {
    Explanation::new(run.stage(), &Subject::find(run.stage().scene(), name).unwrap()[0]).unwrap()
}

/// Each source's path, part and share.
fn table(explanation: &Explanation) -> Vec<(String, Part, f32)> {
    let rows = explanation.sources().iter().map(|source| {
        let names: Vec<_> = source.path().iter().map(|step| step.name()).collect();
        (names.join(">"), source.part(), (source.share() * 1e5).round() / 1e5)
    });
    rows.collect()
}

#[test]
fn shares_are_the_products_of_cross_fade_layer_and_host_weights() {
    let rest = "
name: cut
actors: { doll: { <<: *doll, animator: two } }
tracks:
  - type: animation
    name: body
    actor: doll
    clips: [{ animation: one, start: 0, end: 3 }, { animation: two, start: 1, end: 4 }]
    layers:
      - { name: over, weight: 0.2, clips: [{ animation: one }] }
      - { name: hidden, mask: [b], clips: [{ animation: one }] }
      - { name: apart, clips: [{ animation: other }] }
      - { name: added, additive: true, weight: 0.5, clips: [{ animation: rise }] }";
    let explanation = explain(&run_at(rest, 2000, 0.5), "doll/a.position");
    let expected = [
        ("", Part::Base, 0.0),
        ("animator>two", Part::Blend, 0.5),
        ("cut>body>one", Part::Blend, 0.2),
        ("cut>body>two", Part::Blend, 0.2),
        ("cut>over>one", Part::Blend, 0.1),
        ("cut>hidden>one", Part::Masked, 0.0),
        ("cut>apart>other", Part::Unkeyed, 0.0),
        ("cut>added>rise", Part::Additive, 0.25),
    ];
    assert_eq!(table(&explanation), expected.map(|(path, part, share)| (path.into(), part, share)));
    let factors: Vec<_> =
        explanation.sources()[2].path().iter().map(|step| step.factors()).collect();
    assert_eq!(factors, [&[("host", 0.5)][..], &[], &[("cross-fade", 0.5)]]);
    assert!(
        Vec3::from_slice(explanation.value().numbers()).abs_diff_eq(Vec3::new(0.3, 1.4, 0.5), 1e-6)
    );
}

#[test]
fn shares_account_for_every_evaluated_value_at_every_time() {
    let rest = "
output_weight: { value: 0.9, fade_in: 1, fade_out: 1 }
actors:
  doll:
    <<: *doll
    animator:
      parameters: { pace: 0.3 }
      states:
        idle: { animation: one }
        move: { blend: { parameter: pace, points: [{ at: 0, animation: turn }, { at: 1, animation: rise }] } }
      transitions: [{ from: idle, to: move, exit_time: 0.1, duration: 1.5 }]
tracks:
  - type: animation
    actor: doll
    clips: [{ animation: rise, end: 3, ease_in: 0.7 }, { animation: turn, start: 1.3, end: 4.4, ease_out: 1 }]
    layers:
      - { additive: true, weight: 0.6, clips: [{ animation: turn, start: 0.5, ease_in: 1 }] }
      - weight: { keys: [{ time: 1, value: 0 }, { time: 4, value: 0.9 }] }
        mask: [a]
        clips: [{ animation: two, end: 3 }, { animation: rise, start: 2, end: 5 }]";
    for millis in (0..5200).step_by(130) {
        let run = run_at(rest, millis, 0.8);
        let names = ["doll", "doll/a", "doll/b"];
        for subject in
            names.iter().flat_map(|name| Subject::find(run.stage().scene(), name).unwrap())
        {
            let explanation = Explanation::new(run.stage(), &subject).unwrap();
            let (sources, at) =
                (explanation.sources(), format!("{} at {millis} ms", subject.name()));
            assert_eq!(explanation.before_correction(), None, "{at}");
            let blended = sources.iter().filter(|source| source.part() != Part::Additive);
            assert!((blended.map(|source| source.share()).sum::<f32>() - 1.0).abs() < 1e-5, "{at}");
            if let PropertyValue::Bool(_) = explanation.value() {
                let winner = sources.iter().find(|source| source.share() == 1.0).unwrap();
                assert_eq!(winner.value(), Some(explanation.value()), "{at}");
            }
            for (part, value) in
                explanation.value().numbers().iter().enumerate().filter(|_| !subject.is_rotation())
            {
                let terms = sources
                    .iter()
                    .filter_map(|source| Some(source.value()?.numbers()[part] * source.share()));
                assert!((terms.sum::<f32>() - value).abs() < 1e-5, "{at}");
            }
        }
    }
}

#[test]
fn share_of_a_rotation_is_its_part_of_the_arc() {
    let rest = "
actors: { doll: *doll }
tracks: [{ type: animation, actor: doll, weight: 0.25, clips: [{ animation: turn }] }]";
    let explanation = explain(&run_at(rest, 0, 1.0), "a.rotation");
    assert_eq!(explanation.sources()[1].share(), 0.25);
    assert!(
        Quat::from_slice(explanation.value().numbers())
            .abs_diff_eq(Quat::from_rotation_z(10_f32.to_radians()), 1e-4)
    );
}

#[test]
fn placement_lists_the_clips_that_have_moved_the_actor_so_far() {
    let rest = "
name: cut
actors: { doll: *doll }
tracks:
  - { type: animation, name: way, actor: doll, clips: [{ animation: slide }, { animation: one, end: 5 }, { animation: slide }] }";
    let explanation = explain(&run_at(rest, 3000, 1.0), "doll.position");
    assert_eq!(explanation.value().numbers(), [5.0, 0.0, 0.0]);
    assert_eq!(table(&explanation)[1..], [("cut>way>slide".into(), Part::Move, 0.0)]);
}

#[test]
fn names_may_hold_separators_and_faults_suggest_the_nearest() {
    let actors =
        "actors: { doll: *doll, doll/twin: { nodes: [{ name: 'rig:Bone.001' }, { name: b }] } }";
    let run = run_at(actors, 0, 1.0);
    let find = |name| Subject::find(run.stage().scene(), name);
    let names =
        |name| find(name).unwrap().iter().map(|it| it.name().to_owned()).collect::<Vec<_>>();
    assert_eq!(names("doll/twin/rig:Bone.001.scale"), ["doll/twin/rig:Bone.001.scale"]);
    assert_eq!(names("doll.1"), ["doll/b.position", "doll/b.rotation", "doll/b.scale"]);
    assert_eq!(names("glow"), ["doll.glow"]);
    for (name, words) in [
        ("b", "several actors"),
        ("doll.glwo", "`glow`"),
        ("dol/a", "`doll`"),
        ("doll/a.rotaton", "`rotation`"),
        ("", "unknown"),
    ] {
        let problem = find(name).unwrap_err().to_string();
        assert!(problem.contains(words), "{name}: {problem}");
    }
}
