//! A director going on with an edited timeline.

use super::random::Dice;
use super::*;

impl Director {
    fn edit(&mut self, timeline: TimelineBuilder) {
        *self = self.reloaded(&timeline.build().unwrap(), &Bindings::new()).unwrap();
    }
}

/// Signals that are all called `s`.
fn namesakes(times: &[f64]) -> TimelineBuilder {
    marked(20.0, times.iter().map(|&time| signal("s", time)))
}

/// The places of the signals that fire from here to the end.
fn still_to_fire(mut director: Director) -> Vec<f64> {
    director.advance(at(99.0));
    let signals = director.drain_events().filter(|event| event.kind() == EventKind::Signal);
    signals.map(|event| event.time().as_secs_f64()).collect()
}

#[test]
fn each_signal_fires_once_however_edits_move_it_in_either_direction() {
    let names = ["a", "b", "c", "d"];
    for seed in 0..400 {
        let mut dice = Dice(seed);
        let shuffled =
            |dice: &mut Dice| marked(9.0, names.map(|it| signal(it, dice.below(10) as f64)));
        let mut d = direct(shuffled(&mut dice));
        if seed % 2 == 1 {
            d.set_speed(-1);
            d.restart();
        }
        for _ in 0..4 {
            d.advance(at(dice.below(3) as f64));
            for _ in 0..dice.below(3) {
                d.edit(shuffled(&mut dice));
            }
        }
        let heard = d.step(9.0);
        let mut heard: Vec<&str> = heard.split(' ').collect();
        heard.sort_unstable();
        assert_eq!(heard, ["a", "b", "c", "d", "finished"], "seed {seed}");
    }
}

#[test]
fn namesakes_are_told_apart_by_their_order_or_else_by_what_is_nearest() {
    let cases: [(&[f64], &[f64], &[f64]); 13] = [
        // The playhead is at 10.
        (&[4.0, 14.0], &[15.0, 5.0], &[5.0]),
        (&[4.0, 14.0], &[14.0, 4.0], &[14.0]),
        (&[4.0, 14.0], &[2.0, 4.0, 14.0, 16.0], &[14.0, 16.0]),
        (&[2.0, 4.0, 14.0], &[14.0], &[14.0]),
        (&[9.0], &[3.0, 11.0, 18.0], &[18.0]),
        (&[9.0], &[7.0, 11.0], &[11.0]),
        (&[8.0, 9.0], &[1.0, 11.0, 12.0], &[]),
        (&[6.0, 9.0], &[1.0, 5.0, 11.0, 19.0], &[19.0]),
        (&[3.0, 11.0, 18.0], &[9.0], &[9.0]),
        (&[3.0, 9.0, 18.0], &[11.0], &[]),
        (&[2.0, 9.0, 13.0], &[11.0, 13.0], &[13.0]),
        (&[2.0, 12.0], &[12.0, 13.0, 14.0], &[12.0, 14.0]),
        (&[1.0, 9.0], &[1.5, 3.0, 11.0], &[]),
    ];
    for (before, after, expected) in cases {
        let mut d = direct(namesakes(before));
        d.step(10.0);
        d.edit(namesakes(after));
        assert_eq!(still_to_fire(d), expected, "{before:?} to {after:?}");
    }
}

#[test]
fn a_footstep_that_has_moved_is_another() {
    let steps = |times: &[f64]| marked(20.0, times.iter().map(|&it| signal("s", it).implicit()));
    for (before, after, expected) in [(9.0, 11.0, &[11.0][..]), (11.0, 9.0, &[]), (10.0, 10.0, &[])]
    {
        let mut d = direct(steps(&[before]));
        d.step(10.0);
        d.edit(steps(&[after]));
        assert_eq!(still_to_fire(d), expected, "{before} to {after}");
    }
}

#[test]
fn a_new_signal_behind_fires_only_if_it_is_retroactive_and_play_is_forward() {
    let more = |time| marked(9.0, [signal("a", time), signal("r", time).with_retroactive(true)]);
    let mut d = direct(marked(9.0, []));
    d.step(5.0);
    d.edit(more(2.0));
    assert_eq!(d.step(0.0), "r");

    d.edit(marked(9.0, []));
    d.set_speed(-1);
    d.edit(more(7.0));
    assert_eq!(d.step(1.0), "");
}

#[test]
fn a_signal_that_was_sought_over_fires_if_it_is_moved_ahead() {
    let sheet = |[a, b, c, d]: [f64; 4]| {
        let b = signal("b", b).with_retroactive(true);
        marked(9.0, [signal("a", a), b, signal("c", c), signal("d", d)])
    };
    for edits_behind in [false, true] {
        let mut d = direct(sheet([1.0, 2.0, 3.0, 4.0]));
        assert_eq!(d.step(1.5), "a");
        d.seek(at(3.5));
        assert_eq!(d.step(1.5), "b d");
        if edits_behind {
            d.edit(sheet([4.0, 3.0, 2.0, 1.0]));
            assert_eq!(d.step(0.0), "");
        }
        d.edit(sheet([6.0; 4]));
        assert_eq!(d.step(2.0), "c");
    }
}

fn abc([a, b, c]: [f64; 3]) -> TimelineBuilder {
    marked(9.0, [signal("a", a), signal("b", b), signal("c", c)])
}

#[test]
fn what_a_seek_back_or_a_reversal_meets_again_is_told_from_what_it_has_not_met() {
    let mut d = direct(abc([1.0, 2.0, 3.0]));
    d.seek(at(4.0));
    d.seek(at(1.5));
    assert_eq!(d.step(1.0), "b");
    d.edit(abc([6.0; 3]));
    assert_eq!(d.step(4.0), "a c");

    let mut d = direct(abc([1.0, 2.0, 8.0]));
    assert_eq!(d.step(3.0), "a b");
    d.set_speed(-1);
    assert_eq!(d.step(1.5), "b");
    d.edit(abc([1.0, 0.5, 0.25]));
    assert_eq!(d.step(1.4), "a c");
}

#[test]
fn what_was_met_between_two_seeks_is_told_from_what_they_passed() {
    let mut d = direct(abc([1.0, 2.0, 3.0]));
    d.seek(at(1.5));
    assert_eq!(d.step(1.0), "b");
    d.seek(at(4.0));
    d.edit(abc([6.0; 3]));
    assert_eq!(d.step(4.0), "a c");

    let mut d = direct(abc([1.0, 2.0, 3.0]));
    assert_eq!(d.step(2.5), "a b");
    [0.0, 4.0].into_iter().for_each(|to| d.seek(at(to)));
    d.edit(abc([6.0; 3]));
    assert_eq!(d.step(4.0), "a b c");
}

#[test]
fn a_wait_that_is_moved_behind_takes_the_playhead_with_it() {
    let sheet = |time| marked(9.0, [wait("w", time), jump("j", time, 0.0)]);
    let mut d = direct(sheet(7.0));
    d.step(5.0);
    d.edit(sheet(3.0));
    assert_eq!((d.step(9.0).as_str(), d.seconds()), ("w", 3.0));
}

#[test]
fn a_new_jump_at_the_playhead_fires_unless_a_jump_has_just_landed_there() {
    for (played_on, expected) in [(0.0, ""), (1.0, "new")] {
        let mut d = direct(marked(9.0, [jump("j", 1.0, 3.0)]));
        assert_eq!([d.step(1.0), d.step(played_on)], ["j", ""]);
        d.edit(marked(9.0, [jump("j", 1.0, 3.0), jump("new", 3.0 + played_on, 8.0)]));
        assert_eq!(d.step(0.0), expected);
    }
}

/// At 5, with three signals that an edit has just moved behind it.
fn in_debt() -> Director {
    let sheet = |time| {
        let r = signal("r", time).with_retroactive(true);
        marked(9.0, [signal("a", time), r, signal("s", time).with_fire_on_stop(true)])
    };
    let mut d = direct(sheet(7.0));
    d.step(5.0);
    d.edit(sheet(3.0));
    d
}

#[test]
fn signals_that_were_moved_behind_fire_at_the_next_step_that_is_not_paused() {
    let mut d = in_debt();
    assert_eq!(d.time_to_next_event(), Some(Time::ZERO));
    d.pause();
    assert_eq!((d.time_to_next_event(), d.step(1.0).as_str()), (None, ""));
    d.resume();
    assert_eq!([d.step(0.1), d.step(0.1)], ["a r s", ""]);
}

#[test]
fn a_command_fires_those_of_them_that_it_would_have_fired_ahead() {
    let after = |command: fn(&mut Director)| {
        let mut d = in_debt();
        command(&mut d);
        d.step(0.5)
    };
    assert_eq!(after(|d| d.seek(at(6.0))), "r");
    assert_eq!(after(|d| d.seek(at(4.0))), "");
    assert_eq!(after(|d| d.skip_to(at(6.0))), "a r s");
    assert_eq!(after(Director::stop), "s stopped");
    assert_eq!(after(Director::restart), "");
}

#[test]
fn nothing_is_owed_after_a_stop() {
    let mut d = direct(marked(9.0, [signal("a", 7.0)]));
    d.step(5.0);
    d.stop_over(at(2.0));
    d.edit(marked(9.0, [signal("a", 3.0)]));
    assert_eq!(d.step(3.0), "stopped");
}

#[test]
fn a_signal_that_has_fired_is_not_fired_by_a_stop_or_a_seek_when_an_edit_makes_it_such() {
    let plain = || signal("a", 6.0);
    for marker in [plain().with_fire_on_stop(true), plain().with_retroactive(true)] {
        let mut d = direct(marked(9.0, [signal("a", 1.0)]));
        assert_eq!(d.step(2.0), "a");
        d.edit(marked(9.0, [marker]));
        d.seek(at(7.0));
        d.seek(at(3.0));
        d.stop();
        assert_eq!(d.heard(), "stopped");
    }
}

#[test]
fn a_signal_that_was_moved_ahead_fires_again_after_a_jump_back_but_not_a_jump_on() {
    for (to, expected) in [(0.0, "j a finished"), (3.0, "j finished"), (4.0, "j finished")] {
        let sheet = |time| marked(9.0, [signal("a", time), jump("j", 3.0, to).with_times(1)]);
        let mut d = direct(sheet(1.0));
        assert_eq!(d.step(2.0), "a");
        d.edit(sheet(6.0));
        assert_eq!(d.step(20.0), expected);
    }
}

#[test]
fn counts_outlast_an_edit() {
    let sheet =
        |time| marked(9.0, [signal("a", 1.0).with_once(true), jump("j", time, 0.0).with_times(2)]);
    let mut d = direct(sheet(2.0));
    assert_eq!(d.step(2.5), "a j");
    d.edit(sheet(3.0));
    assert_eq!(d.step(20.0), "j finished");
}

#[test]
fn the_playhead_moves_with_its_wait_and_keeps_what_it_has_waited() {
    let sheet = |time| {
        let idle = track("t", [clip("idle", 0.0, time + 1.0)]).with_through_waits(true);
        marked(9.0, [signal("a", 1.0), wait("w", time).with_timeout(at(3.0))]).track(idle)
    };
    let mut d = direct(sheet(5.0));
    assert_eq!(d.step(6.0), "a w");
    d.edit(sheet(2.0));
    assert_eq!((d.step(0.0).as_str(), d.seconds(), d.local("idle")), ("", 2.0, Some(3.0)));
    assert_eq!((d.state(), d.time_to_next_event()), (DirectorState::Waiting, Some(at(2.0))));
}

#[test]
fn a_new_wait_in_the_place_of_the_old_holds_and_nothing_else_does() {
    let state_with = |markers: Vec<Marker>| {
        let mut d = direct(marked(9.0, [wait("w", 2.0), wait("later", 5.0)]));
        d.step(3.0);
        d.edit(marked(9.0, markers));
        d.state()
    };
    assert_eq!(state_with(vec![wait("renamed", 2.0)]), DirectorState::Waiting);
    for others in [vec![], vec![signal("w", 2.0)], vec![wait("later", 2.0)], vec![wait("x", 3.0)]] {
        assert_eq!(state_with(others), DirectorState::Playing);
    }
}

#[test]
fn only_a_finished_hold_plays_on_and_only_if_there_is_more_to_play() {
    use DirectorState::{Finished, Playing};
    use Wrap::{Hold, Loop, None};
    for (before, (length, after), expected) in [
        (Hold, (3.0, Hold), Playing),
        (Hold, (2.0, Loop), Playing),
        (Hold, (2.0, Hold), Finished),
        (Hold, (1.0, Hold), Finished),
        (Hold, (3.0, None), Finished),
        (None, (3.0, Hold), Finished),
    ] {
        let mut d = direct(marked(2.0, []).wrap(before));
        assert_eq!(d.step(5.0), "finished");
        d.edit(marked(length, []).wrap(after));
        assert_eq!((d.state(), d.seconds()), (expected, length.min(2.0)), "{before:?} {after:?}");
    }
}

#[test]
fn the_hosts_wrap_is_kept_unless_it_cannot_be() {
    let wrap_after = |host, length| {
        let mut d = direct(marked(2.0, []));
        d.set_wrap(host).unwrap();
        d.edit(marked(length, []).wrap(if host == Wrap::Hold { Wrap::None } else { Wrap::Hold }));
        d.wrap()
    };
    assert_eq!(
        [wrap_after(Wrap::Loop, 3.0), wrap_after(Wrap::Loop, 0.0)],
        [Wrap::Loop, Wrap::Hold]
    );
    assert_eq!([wrap_after(Wrap::None, 0.0), wrap_after(Wrap::Hold, 3.0)], [Wrap::None; 2]);
}

#[test]
fn a_released_director_shows_again_only_if_the_edit_holds() {
    let sheet = |wrap| marked(2.0, []).track(track("t", [clip("c", 0.0, 2.0)])).wrap(wrap);
    for (wrap, expected) in [(Wrap::Hold, Some(2.0)), (Wrap::None, None)] {
        let mut d = direct(sheet(Wrap::None));
        d.step(5.0);
        d.edit(sheet(wrap));
        d.step(0.0);
        assert_eq!((d.local("c"), d.graph().nodes_visited() > 0), (expected, expected.is_some()));
    }
}

#[test]
fn a_vanished_target_is_reported_where_the_playhead_stands() {
    let mut d = direct(marked(2.0, []).wrap(Wrap::Loop));
    d.step(5.0);
    d.report_vanished("hero");
    let event = d.drain_events().next().unwrap();
    assert_eq!((event.kind().name(), event.subject(), event.lap()), ("vanished", Some("hero"), 2));
    assert_eq!((event.clock(), event.time()), (at(5.0), at(1.0)));
}

#[test]
fn an_edit_of_the_timing_keeps_the_playhead_in_its_branch() {
    let story = |shift: f64| {
        let fare = wait("fare", 3.0 + shift).with_choice("pay", at(4.0 + shift));
        let fare = fare.with_choice("refuse", at(6.0 + shift));
        let (spend, swim) = (signal("spend", 4.5 + shift), signal("swim", 6.5 + shift));
        marked(12.0, [fare, spend, jump("on", 6.0 + shift, 11.0), swim])
    };
    for (shift, halves) in
        [-2.5, -1.0, 1.0, 2.5].into_iter().flat_map(|it| (0..11).map(move |n| (it, n)))
    {
        let (mut d, mut heard) = (direct(story(0.0)), Vec::new());
        for half in 0..40 {
            if half == halves {
                d.edit(story(shift));
            }
            if d.wait().is_some() {
                d.continue_wait(Some("pay")).unwrap();
            }
            heard.extend(d.step(0.5).split_whitespace().map(str::to_owned));
        }
        assert_eq!(heard, ["fare", "fare:pay", "spend", "on", "finished"], "{shift} {halves}");
    }
}

#[test]
fn an_edit_that_changes_the_order_of_things_leaves_the_playhead_where_it_is() {
    let cut = |to| marked(20.0, [jump("j", 1.0, to), signal("s", 5.0)]);
    let mut d = direct(cut(2.0));
    d.step(2.0);
    d.edit(cut(8.0));
    assert_eq!((d.step(0.0).as_str(), d.seconds()), ("", 3.0));

    let waits = |times: [f64; 2]| marked(20.0, times.map(|it| wait("w", it).with_timeout(at(0.0))));
    let mut d = direct(waits([18.0, 2.0]));
    d.step(15.0);
    d.edit(waits([2.0, 18.5]));
    assert_eq!(d.seconds(), 15.0);
}

#[test]
fn a_hold_that_has_jumped_to_its_end_stays_finished_when_another_branch_grows() {
    let story = |end| marked(end, [jump("j", 1.0, end), signal("other", end - 1.0)]);
    let mut d = direct(story(5.0));
    d.step(2.0);
    d.edit(story(9.0));
    assert_eq!((d.step(9.0).as_str(), d.seconds()), ("", 9.0));
}
