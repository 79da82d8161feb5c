//! Signals: at the ends, in reverse, over seams, under seeks and skips, and nested.

use super::*;

fn signals(length: f64, signals: &[(&str, f64)]) -> TimelineBuilder {
    marked(length, signals.iter().map(|&(name, time)| signal(name, time)))
}

#[test]
fn a_marker_at_zero_fires_once_whatever_the_pauses() {
    let mut d = direct(signals(2.0, &[("A", 0.0), ("B", 1.0)]));
    d.pause();
    assert_eq!(d.step(1.0), "");
    d.resume();
    assert_eq!(d.step(0.0), "A");
    d.pause();
    d.resume();
    assert_eq!([(); 5].map(|()| d.step(0.25)), ["", "", "", "B", ""]);
}

#[test]
fn a_marker_at_the_very_end_fires_before_the_finish() {
    for (step, expected) in [
        (0.25, ["", "M", "", "E finished", ""]),
        (0.3, ["", "M", "", "E finished", ""]),
        (5.0, ["M E finished", "", "", "", ""]),
    ] {
        let mut d = direct(signals(1.0, &[("M", 0.5), ("E", 1.0)]));
        assert_eq!([(); 5].map(|()| d.step(step)), expected);
        assert_eq!((d.seconds(), d.state()), (1.0, DirectorState::Finished));
    }
}

#[test]
fn a_sequence_of_no_length_fires_and_finishes_in_its_first_step() {
    let mut d = direct(signals(0.0, &[("A", 0.0)]));
    assert_eq!([d.step(0.1), d.step(0.1)], ["A finished", ""]);
}

#[test]
fn reverse_fires_the_marker_that_a_seek_landed_on_and_ends_on_zero() {
    let mut d = direct(signals(2.0, &[("A", 0.0), ("B", 0.5), ("C", 1.0), ("D", 2.0)]));
    d.seek(at(2.0));
    d.set_speed(-1);
    assert_eq!([(); 4].map(|()| d.step(0.5)), ["D", "C", "B", "A finished"]);
}

#[test]
fn turning_round_on_a_marker_does_not_fire_it_again() {
    let mut d = direct(signals(2.0, &[("M", 1.0)]));
    assert_eq!(d.step(1.0), "M");
    d.set_speed(-1);
    assert_eq!(d.step(0.5), "");
    d.set_speed(1);
    assert_eq!(d.step(0.5), "M");
}

#[test]
fn markers_at_one_instant_fire_in_the_order_given_with_jumps_last() {
    let later = control([]).with_markers([signal("c", 1.0)]);
    let mut d =
        direct(marked(3.0, [jump("j", 1.0, 2.0), signal("b", 1.0), signal("a", 1.0)]).track(later));
    assert_eq!(d.step(1.0), "b a c j");
    d.set_speed(-1);
    assert_eq!(d.step(1.5), "b a c");
}

#[test]
fn a_seam_fires_the_ends_markers_then_looped_then_the_starts() {
    let timeline = || signals(1.0, &[("A", 0.0), ("B", 0.25), ("Z", 1.0)]).wrap(Wrap::Loop);
    let mut d = direct(timeline());
    assert_eq!(d.step(3.5), "A B Z looped A B Z looped A B Z looped A B");
    assert_eq!((d.seconds(), d.lap()), (0.5, 3));
    let mut d = direct(timeline());
    assert_eq!([(); 3].map(|()| d.step(0.5)), ["A B", "Z looped A", "B"]);
}

#[test]
fn looped_carries_the_time_and_the_lap_of_the_far_side() {
    for (speed, expected) in
        [(1, [(1.0, 0.0, 1), (2.0, 0.0, 2)]), (-1, [(0.0, 1.0, -1), (1.0, 1.0, -2)])]
    {
        let mut d = direct(signals(1.0, &[]).wrap(Wrap::Loop));
        d.set_speed(speed);
        d.advance(at(2.0));
        let found =
            d.drain_events().take(2).map(|event| (event.clock(), event.time(), event.lap()));
        assert!(found.eq(expected.map(|(clock, time, lap)| (at(clock), at(time), lap))));
    }
}

#[test]
fn once_is_reset_only_by_a_restart() {
    let mut d = direct(marked(1.0, [signal("o", 0.5).with_once(true)]).wrap(Wrap::Loop));
    assert_eq!(d.step(1.75), "o looped");
    d.seek(at(0.0));
    assert_eq!(d.step(0.75), "");
    d.restart();
    assert_eq!((d.step(0.75).as_str(), d.lap()), ("o", 0));
}

#[test]
fn a_seek_fires_only_retroactive_signals_and_leaves_those_where_it_lands() {
    let retroactive = |name, time| signal(name, time).with_retroactive(true);
    let markers =
        [signal("P", 1.0), retroactive("R", 2.0), signal("Q", 4.0), retroactive("T", 4.5)];
    let mut d = direct(marked(5.0, markers));
    for expected in ["R", ""] {
        d.seek(at(4.0));
        assert_eq!(d.heard(), expected);
    }
    assert_eq!([d.step(0.25), d.step(0.5)], ["Q", "T"]);
}

#[test]
fn a_seek_fires_a_retroactive_signal_once_a_lap() {
    let mut d = direct(marked(2.0, [signal("R", 1.0).with_retroactive(true)]).wrap(Wrap::Loop));
    assert_eq!(d.step(1.5), "R");
    d.seek(at(0.0));
    d.seek(at(1.5));
    assert_eq!(d.step(0.5), "looped");
    d.seek(at(1.5));
    assert_eq!(d.heard(), "R");
}

#[test]
fn a_skip_fires_what_is_left_as_skipped_and_takes_no_time() {
    let mut d = direct(signals(10.0, &[("K", 2.0), ("D", 6.0), ("E", 10.0)]));
    assert_eq!(d.step(3.0), "K");
    d.skip();
    assert!(d.events.iter().all(|event| event.is_skipped() && event.clock() == at(3.0)));
    assert_eq!((d.heard().as_str(), d.seconds()), ("D E finished", 10.0));
}

#[test]
fn a_skip_to_a_time_fires_the_signals_there_and_leaves_a_wait_for_play() {
    let mut d = direct(marked(9.0, [signal("a", 1.0), signal("b", 2.0), wait("w", 2.0)]));
    d.skip_to(at(2.0));
    assert_eq!([d.heard(), d.step(0.0)], ["a b", "w"]);
    d.skip_to(at(1.0));
    assert_eq!((d.heard().as_str(), d.state()), ("", DirectorState::Waiting));
}

#[test]
fn a_skip_in_a_loop_ends_at_the_seam() {
    let mut d = direct(signals(2.0, &[("A", 0.0), ("Z", 2.0)]).wrap(Wrap::Loop));
    d.skip();
    assert_eq!((d.heard().as_str(), d.seconds(), d.lap()), ("A Z looped", 0.0, 1));
    assert_eq!(d.step(0.0), "A");
}

#[test]
fn nested_speeds_multiply_and_a_nested_marker_fires_each_way_at_any_weight() {
    let child = signals(2.0, &[("K", 1.0)]).track(track("t", [clip("x", 0.0, 2.0)]));
    let shot = nest("shot", &child.fades(crate::Fades::new(0.0)).build().unwrap(), 2.0, 4.0);
    let mut d = direct(marked(8.0, []).track(control([shot.with_speed(speed("0.5"))])));
    d.set_speed(2);
    assert_eq!((d.step(1.5).as_str(), d.local("x")), ("", Some(0.5)));
    d.advance(at(0.5));
    assert_eq!((d.events[0].time(), d.events[0].path()), (at(4.0), Some("shot")));
    assert_eq!((d.step(0.5).as_str(), d.local("x")), ("K", Some(1.5)));
    d.set_speed(-2);
    assert_eq!((d.step(1.0).as_str(), d.local("x")), ("K", Some(0.5)));
}

#[test]
fn odd_steps_and_speeds_never_drift() {
    let mut d = direct(signals(4000.0, &[("M", 1.0)]));
    assert_eq!((0..11).position(|_| d.step(0.1) == "M"), Some(9));
    d.restart();
    d.set_speed(speed("1/11"));
    let frame = "29.97".parse::<crate::FrameRate>().unwrap().time_of(1);
    (0..30_000).for_each(|_| _ = d.advance(frame));
    assert_eq!(d.time(), Time::from_secs(91));
}
