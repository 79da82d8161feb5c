//! Sequences and steps that could run for ever.

use super::*;

#[test]
fn a_self_jump_fires_once_and_a_skip_takes_it_too() {
    let timeline = || marked(2.0, [signal("s", 1.0), jump("j", 1.0, 1.0)]);
    assert_eq!(direct(timeline()).step(9.0), "s j s finished");
    let mut d = direct(timeline());
    d.skip();
    assert_eq!(d.heard(), "s j s finished");
}

#[test]
fn jumps_to_each_other_do_not_spin() {
    let mut d = direct(marked(3.0, [jump("a", 1.0, 2.0), jump("b", 2.0, 1.0)]));
    assert_eq!(d.step(9.0), "a finished");
}

#[test]
fn a_jump_over_a_whole_loop_fires_once_an_instant() {
    let mut d = direct(marked(1.0, [jump("j", 0.0, 1.0)]).wrap(Wrap::Loop));
    assert_eq!((d.step(1.5).as_str(), d.seconds()), ("j looped looped j looped", 0.5));
}

#[test]
fn waits_of_no_length_that_lead_to_each_other_take_each_default_once_an_instant() {
    let leading = |name, time, to| {
        wait(name, time)
            .with_timeout(Time::ZERO)
            .with_choice("go", at(to))
            .with_default_choice("go")
    };
    let mut d = direct(marked(3.0, [leading("a", 1.0, 2.0), leading("b", 2.0, 1.0)]));
    assert_eq!((d.step(1.5).as_str(), d.seconds()), ("a a:go b b:go a", 1.5));

    let mut d = direct(marked(1.0, [leading("a", 0.0, 1.0)]).wrap(Wrap::Loop));
    assert_eq!((d.step(0.5).as_str(), d.seconds()), ("a a:go looped a", 0.5));
}

#[test]
fn an_hour_over_a_loop_of_a_millisecond_comes_in_steps_of_a_million_events() {
    let mut d = direct(marked(0.001, []).wrap(Wrap::Loop));
    let (mut left, mut counts) = (at(3600.0), Vec::new());
    while left > Time::ZERO {
        left = d.advance(left);
        counts.push(d.drain_events().len());
    }
    assert_eq!(counts, [1_000_000, 1_000_000, 1_000_000, 600_000]);
    assert_eq!((d.lap(), d.time(), d.clock()), (3_600_000, Time::ZERO, at(3600.0)));
}

#[test]
fn a_skip_that_the_limit_cuts_short_goes_on_in_the_next_step() {
    let mut d = direct(marked(3.0, [jump("j", 2.0, 1.0).with_times(1_000_001)]));
    d.skip();
    assert_eq!(d.drain_events().len(), Director::MAX_EVENTS);
    assert_eq!(d.time_to_next_event(), Some(Time::ZERO));
    assert_eq!(d.step(0.0), "j finished");
}

#[test]
fn extreme_speeds_steps_and_seeks_overflow_nothing() {
    let idle = || track("t", [clip("c", 0.0, 3e5).with_speed(1000)]).with_through_waits(true);
    for ratio in [(i64::MAX, 1), (1, i64::MAX), (i64::MAX, i64::MAX - 1), (-i64::MAX, 2)] {
        let mut d = direct(marked(3e8, [wait("w", 1.0).with_timeout(at(3e8))]).track(idle()));
        d.set_speed(Speed::try_from(ratio).unwrap());
        for to in [Time::MIN, Time::MAX, Time::ZERO] {
            d.seek(to);
            for step in [at(2.0), Time::MAX] {
                assert_eq!(d.advance(step), Time::ZERO);
                assert!((Time::ZERO..=at(3e8)).contains(&d.time()));
            }
        }
    }
}

#[test]
fn the_rest_of_a_stride_that_the_limit_cuts_short_outlasts_changes_of_speed() {
    let mut d = direct(marked(0.0, []).length(Time::FLICK * 2).wrap(Wrap::Loop));
    d.set_speed(3);
    // The millionth seam is 2,000,000 flicks on, and the stride that reaches it covers one more.
    d.advance(Time::SECOND);
    assert_eq!((d.drain_events().count(), d.clock()), (1_000_000, Time::FLICK * 666_667));
    d.set_speed(0);
    assert_eq!((d.step(0.0).as_str(), d.time()), ("", Time::ZERO));
    d.set_speed(1);
    assert_eq!(d.time_to_next_event(), Some(Time::FLICK));
    assert_eq!((d.step(0.0).as_str(), d.time()), ("", Time::FLICK));
}
