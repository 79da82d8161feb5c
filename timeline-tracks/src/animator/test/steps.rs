//! The step size never matters.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Two layers that use every feature, with lengths that share no factor.
fn busy() -> Puppet {
    let gait = |millis, x| marked(ramp(millis, x, x + 1.0), &[(0, "left"), (millis / 2, "right")]);
    let plane =
        [([0.0, 0.0], gait(530, 7.0)), ([2.0, 0.0], gait(410, 8.0)), ([1.0, 2.0], gait(670, 9.0))];
    let base = Layer::new("base")
        .state("idle", State::clip(gait(1300, 0.0)))
        .state(
            "move",
            State::blend("speed", [(0.5, gait(1010, 2.0)), (2.0, gait(710, 4.0))]).speed(1.1),
        )
        .state("strafe", State::blend_2d(["speed", "turn"], plane))
        .state("flinch", State::clip(gait(370, 6.0)).looping(false))
        .transition(Transition::from_any("flinch").when("hit").duration(ms(90)))
        .transition(Transition::new("flinch", "idle").exit_time(0.9).duration(ms(330)))
        .transition(Transition::new("idle", "move").when("speed > 0.3").duration(ms(250)))
        .transition(
            Transition::new("move", "idle").when("speed < 0.7").exit_time(0.3).duration(ms(410)),
        )
        .transition(Transition::new("move", "strafe").when("armed").duration(ms(200)))
        .transition(Transition::new("strafe", "move").when("turn > 1.5 or not armed"));
    let arms = Layer::new("arms")
        .mask(["arm"])
        .weight_from("turn")
        .state("none", State::empty())
        .state("swat", State::clip(gait(290, 3.0)))
        .transition(Transition::new("none", "swat").when("hit or armed").duration(ms(110)))
        .transition(Transition::new("swat", "none").exit_time(1.7).duration(ms(170)));
    let mut puppet = Puppet::new([base, arms]);
    puppet.graph.node_mut(puppet.node).unwrap().set_speed(Speed::new(7, 5).unwrap());
    puppet
}

/// All that can be read of an animator and its nodes.
fn shown(Puppet { graph, node, .. }: &Puppet) -> String {
    let nodes = graph.playables().map(|it| graph.node(it).unwrap()).map(|it| {
        let times = [it.unwrapped_time(), it.previous_unwrapped_time(), it.local_delta()];
        (times, it.was_prepared(), Vec::from_iter(it.inputs().map(|input| input.weight())))
    });
    let animator = graph.behaviour::<Animator>(*node).unwrap();
    let markers = Vec::from_iter(animator.markers().map(|it| it.time()));
    format!("{:?}", (Vec::from_iter(nodes), animator.save(), markers))
}

fn command() -> impl Strategy<Value = (&'static str, Parameter)> {
    prop_oneof![
        (0.0f32..2.5).prop_map(|it| ("speed", it.into())),
        (0.0f32..2.0).prop_map(|it| ("turn", it.into())),
        any::<bool>().prop_map(|it| ("armed", it.into())),
        Just(("hit", true.into())),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(128) })]

    #[test]
    fn any_cut_of_time_and_a_restore_give_the_same_bits(
        script in prop::collection::vec((command(), 1i64..150, prop::collection::vec(0.0..1.0, 0..6)), 1..14),
    ) {
        let (mut whole, mut pieces) = (busy(), busy());
        for ((name, value), centis, mut cuts) in script {
            let length = ms(10 * centis);
            whole.set(name, value).step(length);
            pieces.set(name, value);
            cuts.sort_by(f64::total_cmp);
            let mut done = Time::ZERO;
            for cut in cuts.iter().map(|cut| Time::from_secs_f64(cut * length.as_secs_f64())).chain([length]) {
                pieces.step(cut - std::mem::replace(&mut done, cut));
            }
            prop_assert_eq!(whole.xs().map(f32::to_bits), pieces.xs().map(f32::to_bits));
            prop_assert_eq!(whole.animator().save(), pieces.animator().save());
            prop_assert_eq!(&whole.heard, &pieces.heard);

            let text = serde_json::to_string(&pieces.animator().save()).unwrap();
            pieces = Puppet { heard: pieces.heard, ..busy() };
            Animator::restore(&mut pieces.graph, pieces.node, &serde_json::from_str(&text).unwrap()).unwrap();
        }
    }

    /// `evaluate` always prepares the animator, and `update` spares that while its clips run straight.
    #[test]
    fn updating_leaves_all_as_evaluating_does(
        script in prop::collection::vec((command(), 1i64..90, 0usize..30), 1..8),
    ) {
        let (mut evaluated, mut updated) = (busy(), busy());
        for ((name, value), millis, steps) in script {
            evaluated.set(name, value);
            updated.set(name, value);
            for _ in 0..steps {
                evaluated.graph.evaluate(ms(millis)).unwrap();
                updated.graph.update(ms(millis)).unwrap();
                prop_assert_eq!(shown(&updated), shown(&evaluated));
            }
        }
    }
}

#[test]
fn a_save_of_another_controller_is_refused() {
    let save = busy().run(100).animator().save();
    let mut other = Puppet::new([Layer::new("base").state("a", held(0.0))]);
    assert_eq!(
        Animator::restore(&mut other.graph, other.node, &save),
        Err(AnimatorError::OtherController)
    );
}
