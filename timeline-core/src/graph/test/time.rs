//! Nodes' clocks, and what a frame says of them.

use proptest::prelude::*;

use super::*;
use crate::Speed;
use crate::timeline::test::seeded;

fn flags(frame: FrameData) -> [bool; 3] {
    [frame.seek_occurred(), frame.time_looped(), frame.time_held()]
}

#[test]
fn a_frame_carries_the_products_along_the_path() {
    let mut f = Family::new();
    f.graph.output_mut(f.output).unwrap().set_weight(0.5).unwrap();
    f.graph.set_input_weight(f.p, 0, 0.25).unwrap();
    f.edit(|f| f.p).set_speed(2);
    f.edit(|f| f.a).set_speed(speed("-1.5"));
    f.run(0.0);
    f.run(1.0);
    for callback in ["prepare", "process"] {
        let frame = f.log.frame("a", callback);
        assert_eq!((frame.frame_id(), frame.delta(), frame.local_delta()), (2, at(1.0), at(-3.0)));
        assert_eq!((frame.weight(), frame.effective_weight()), (0.25, 0.125));
        assert_eq!((frame.effective_speed(), frame.effective_parent_speed()), (-3.0, 2.0));
        assert_eq!(frame.effective_play_state(), PlayState::Playing);
        assert_eq!(frame.evaluation_kind(), EvaluationKind::Evaluate);
        assert_eq!((frame.output(), flags(frame)), (Some(f.output), [false; 3]));
        let top = f.log.frame("p", callback);
        assert_eq!((top.weight(), top.effective_parent_speed()), (0.5, 1.0));
    }
    assert_eq!(f.times(), [2.0, -3.0, 2.0]);
}

#[test]
fn each_update_mode_follows_its_own_clock_and_only_while_playing() {
    let tick = Tick::new(at(1.0)).with_game(at(0.5)).with_audio(at(2.0));
    for (mode, time) in [
        (UpdateMode::GameTime, 0.5),
        (UpdateMode::UnscaledTime, 1.0),
        (UpdateMode::AudioClock, 2.0),
        (UpdateMode::Manual, 0.0),
    ] {
        let mut f = Family::new();
        f.graph.set_update_mode(mode);
        f.graph.update(tick).unwrap();
        f.graph.play().unwrap();
        f.graph.update(tick).unwrap();
        f.graph.stop().unwrap();
        f.graph.update(tick).unwrap();
        assert_eq!((f.times(), f.graph.frame_id()), ([time; 3], u64::from(time > 0.0)));
        if mode != UpdateMode::Manual {
            assert_eq!(f.log.frame("a", "prepare").evaluation_kind(), EvaluationKind::Playback);
        }
    }
}

#[test]
fn a_seek_is_reported_once_to_the_node_and_all_below_it() {
    let mut f = Family::new();
    f.run(1.0);
    f.edit(|f| f.p).set_time(at(5.0));
    f.run(1.0);
    assert_eq!((f.times(), f.node(f.p).previous_time()), ([6.0, 2.0, 2.0], at(1.0)));
    assert_eq!(flags(f.log.frame("a", "prepare")), [true, false, false]);
    f.run(1.0);
    assert_eq!(flags(f.log.frame("a", "prepare")), [false; 3]);
}

#[test]
fn a_set_time_reaches_every_node_below_only_when_it_propagates() {
    let mut f = Family::new();
    let grandchild = below(&mut f.graph, f.a, Relay);
    f.edit(|f| f.p).set_propagate_set_time(true).set_time(at(5.0));
    assert_eq!((f.times(), f.node(grandchild).time()), ([5.0; 3], at(5.0)));
    f.edit(|f| f.a).set_time(at(1.0));
    assert_eq!(f.node(grandchild).time(), at(5.0));
}

#[test]
fn a_parent_that_sets_its_inputs_time_does_not_double_its_speed() {
    let mut f = Family::acting("prepare", |cx| {
        let (time, a, b) = (cx.this().time(), cx.input(0).unwrap(), cx.input(1).unwrap());
        cx.node_mut(a).unwrap().set_time(time);
        cx.node_mut(b).unwrap().drive_time(time);
    });
    f.run(1.0);
    f.run(1.0);
    assert_eq!(f.times(), [2.0; 3]);
    assert_eq!(["a", "b"].map(|name| f.log.frame(name, "prepare").seek_occurred()), [true, false]);
}

#[test]
fn at_its_duration_a_node_holds_loops_or_runs_on() {
    for (wrap, time, done, expected) in [
        (Wrap::Hold, 2.0, true, [false, false, true]),
        (Wrap::Loop, 1.0, false, [false, true, false]),
        (Wrap::None, 5.0, true, [false; 3]),
    ] {
        let mut f = Family::new();
        f.edit(|f| f.p).set_duration(at(2.0)).set_wrap(wrap);
        f.run(1.0);
        assert_eq!((flags(f.log.frame("p", "prepare")), f.graph.is_done()), ([false; 3], false));
        f.run(4.0);
        assert_eq!((f.times()[0], f.graph.is_done()), (time, done), "{wrap:?}");
        assert_eq!(flags(f.log.frame("a", "prepare")), expected, "{wrap:?}");
    }
}

#[test]
fn a_held_node_leaves_its_end_as_soon_as_it_is_reversed() {
    let mut f = Family::new();
    f.edit(|f| f.p).set_duration(at(2.0)).set_wrap(Wrap::Hold);
    f.run(9.0);
    f.edit(|f| f.p).set_speed(-1);
    f.run(0.5);
    assert_eq!((f.times()[0], f.node(f.p).is_done()), (1.5, false));
    f.run(9.0);
    assert_eq!((f.times()[0], f.log.frame("p", "prepare").time_held()), (0.0, true));
}

#[test]
fn done_by_hand_lasts_until_the_time_is_set() {
    let mut f = Family::new();
    f.edit(|f| f.p).set_done(true);
    f.run(1.0);
    assert!(f.node(f.p).is_done());
    f.edit(|f| f.p).set_time(at(0.0));
    assert!(!f.node(f.p).is_done());
}

#[test]
fn a_longer_duration_or_a_loop_undoes_done() {
    let mut f = Family::new();
    f.edit(|f| f.a).set_duration(at(1.0));
    f.edit(|f| f.b).set_duration(at(1.0));
    f.run(2.0);
    f.edit(|f| f.a).set_duration(at(5.0));
    f.edit(|f| f.b).set_wrap(Wrap::Loop);
    f.run(1.0);
    assert_eq!([f.a, f.b].map(|node| f.node(node).is_done()), [false; 2]);
}

#[test]
fn a_delay_warns_once_within_its_lead_time_and_loses_none_of_the_step_that_ends_it() {
    let mut f = Family::new();
    f.graph.disconnect(f.p, 1).unwrap();
    f.edit(|f| f.a).set_delay(at(3.0)).set_lead_time(at(1.5)).set_speed(2);
    f.run(0.0);
    assert_eq!(f.step(1.0), "p.prepare p.process");
    f.run(0.5);
    assert_eq!(f.log.frame("a", "data").effective_play_state(), PlayState::Delayed);
    assert_eq!(f.step(1.0), "p.prepare p.process");
    assert_eq!((f.node(f.a).play_state(), f.node(f.a).delay()), (PlayState::Delayed, at(0.5)));
    assert_eq!(f.step(1.0), "p.prepare a.play a.prepare a.process p.process");
    assert_eq!(f.times()[1], 1.0);
}

#[test]
fn a_step_over_the_whole_delay_still_prepares_the_data_first() {
    let mut f = Family::new();
    f.run(1.0);
    f.edit(|f| f.a).set_delay(at(2.0)).set_lead_time(at(0.5));
    assert!(f.step(5.0).starts_with("a.pause p.prepare a.data a.play a.prepare b.prepare"));
    assert_eq!(f.times(), [6.0, 4.0, 6.0]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn node_times_do_not_depend_on_the_steps(
        ratios in [(1..50_i64, 1..50_i64), (-50..50_i64, 1..50_i64)],
        delay in 0..5000_i64,
        steps in prop::collection::vec(0..1000_i64, 1..30),
    ) {
        let times = |steps: &[i64]| {
            let mut f = Family::new();
            let [outer, inner] = ratios.map(|ratio| Speed::try_from(ratio).unwrap());
            f.edit(|f| f.p).set_speed(outer);
            f.edit(|f| f.a).set_speed(inner).set_duration(Time::from_flicks(777)).set_wrap(Wrap::Loop);
            f.edit(|f| f.b).set_speed(inner).set_delay(Time::from_flicks(delay));
            steps.iter().for_each(|&step| f.graph.evaluate(Time::from_flicks(step)).unwrap());
            [f.p, f.a, f.b].map(|node| f.node(node).unwrapped_time())
        };
        prop_assert_eq!(times(&steps), times(&[steps.iter().sum()]));
    }
}
