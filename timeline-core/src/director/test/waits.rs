//! Waits, their choices, and the clips that run through them.

use super::*;
use crate::timeline::SpeedRamp;
use crate::{Curve, Ease, Key};

fn menu() -> Marker {
    wait("w", 2.0)
        .with_choice("back", at(1.0))
        .with_choice("on", at(2.0))
        .with_choice("out", at(4.0))
}

/// A wait at 3, and a clip `idle` on `[0, end)` that runs through it.
fn idling(end: f64, more: impl IntoIterator<Item = Marker>) -> TimelineBuilder {
    let idle = track("t", [clip("idle", 0.0, end)]).with_through_waits(true);
    marked(6.0, [wait("w", 3.0).with_once(true)]).tracks([idle.with_markers(more)])
}

fn after_waiting_a_second(timeline: TimelineBuilder) -> Director {
    let mut d = direct(timeline);
    assert_eq!(d.step(4.0), "w");
    d.continue_wait(None).unwrap();
    d
}

#[test]
fn a_wait_stops_exactly_on_its_time_and_the_time_waited_is_not_made_up() {
    let mut d = direct(marked(6.0, [wait("w", 2.0), signal("M", 2.05)]));
    assert_eq!([(); 10].map(|()| d.step(0.3)), ["", "", "", "", "", "", "w", "", "", ""]);
    assert_eq!((d.seconds(), d.state()), (2.0, DirectorState::Waiting));
    d.continue_wait(None).unwrap();
    assert_eq!((d.step(0.3).as_str(), d.time()), ("M", at(2.3)));
}

#[test]
fn a_wait_defers_the_markers_after_it_and_the_finish() {
    let mut d = direct(marked(2.0, [signal("a", 2.0), wait("w", 2.0), signal("b", 2.0)]));
    assert_eq!(d.step(9.0), "a w");
    d.continue_wait(None).unwrap();
    assert_eq!([d.heard(), d.step(0.0)], ["", "b finished"]);
}

#[test]
fn on_a_wait_the_clips_that_end_there_stay_and_those_that_start_there_do_not() {
    let lines = || track("t", [clip("question", 0.0, 2.0), clip("answer", 2.0, 2.0)]);
    let child = marked(4.0, [wait("w", 2.0)]).track(lines()).build().unwrap();
    let nested = control([nest("n", &child, 1.0, 9.0).with_speed(speed("0.5"))]);
    for timeline in [marked(4.0, [wait("w", 2.0)]).track(lines()), marked(9.0, []).track(nested)] {
        let mut d = direct(timeline);
        assert_eq!(d.step(8.0), "w");
        assert_eq!([d.local("question"), d.local("answer")], [Some(2.0), None]);
        d.continue_wait(None).unwrap();
        d.step(0.0);
        assert_eq!([d.local("question"), d.local("answer")], [None, Some(0.0)]);
    }
}

#[test]
fn a_timeout_counts_unpaused_clock_time_and_the_rest_of_its_step_plays() {
    let mut d = direct(marked(9.0, [menu().with_timeout(at(1.0)).with_default_choice("out")]));
    d.set_speed(2);
    assert_eq!(d.step(1.5), "w");
    d.pause();
    assert_eq!((d.step(9.0).as_str(), d.state()), ("", DirectorState::Paused));
    d.resume();
    assert_eq!(d.time_to_next_event(), Some(at(0.5)));
    assert_eq!((d.step(1.0).as_str(), d.seconds()), ("w:out", 5.0));
}

#[test]
fn a_choice_is_a_jump_that_drops_deferred_markers_unless_it_leads_to_the_wait_itself() {
    for (choice, heard, time) in
        [("back", "w:back", 1.0), ("on", "w:on deferred", 2.0), ("out", "w:out there", 4.0)]
    {
        let there = [signal("there", 4.0), jump("never", 4.0, 0.0)];
        let mut d = direct(marked(9.0, [menu(), signal("deferred", 2.0)].into_iter().chain(there)));
        d.step(3.0);
        d.continue_wait(Some(choice)).unwrap();
        let event = &d.events[0];
        assert_eq!((event.kind(), event.destination()), (EventKind::Jump, Some(at(time))));
        assert_eq!((d.step(0.0).as_str(), d.seconds()), (heard, time));
    }
}

#[test]
fn a_refused_continue_changes_nothing() {
    let mut d = direct(marked(9.0, [menu()]));
    assert!(matches!(d.continue_wait(None), Err(DirectorError::NotWaiting)));
    d.step(3.0);
    assert_eq!(
        d.continue_wait(Some("up")).unwrap_err().to_string(),
        "the wait `w` has no choice `up`; it has `back`, `on`, `out`"
    );
    assert_eq!((d.step(1.0).as_str(), d.state()), ("", DirectorState::Waiting));
}

#[test]
fn a_nested_choice_leads_to_its_time_in_the_lap_that_asked() {
    let child = marked(5.0, [menu()]).build().unwrap();
    let looped = |duration| nest("n", &child, 1.0, duration).with_looping(true);
    let keys = [(0.0, 2.0), (2.5, 1.0)];
    let keys = keys.map(|(time, speed)| Key::new(at(time), speed).with_ease(Ease::Step));
    let slowing = SpeedRamp::new(&Curve::new(keys).unwrap()).unwrap();
    for (clip, second_lap) in [
        (looped(5.0).with_speed(2), (4.5, 5.5)),
        (looped(7.5).with_speed_ramp(slowing), (5.5, 7.5)),
    ] {
        let mut d = direct(marked(9.0, []).track(control([clip])));
        for (asked, led_to) in [(2.0, 3.0), second_lap] {
            assert_eq!((d.step(9.0).as_str(), d.seconds()), ("w", asked));
            d.continue_wait(Some("out")).unwrap();
            assert_eq!((d.heard().as_str(), d.seconds()), ("w:out", led_to));
        }
    }
}

#[test]
fn a_seek_or_a_reversal_leaves_a_wait_and_reverse_ignores_it() {
    let mut d = direct(marked(9.0, [menu()]));
    d.step(3.0);
    d.seek(at(3.0));
    d.set_speed(-1);
    assert_eq!((d.step(2.0).as_str(), d.seconds()), ("", 1.0));
    d.set_speed(1);
    assert_eq!(d.step(5.0), "w");
    d.set_speed(-1);
    assert_eq!((d.step(0.5).as_str(), d.seconds()), ("", 1.5));
}

#[test]
fn a_skip_takes_a_backward_default_once() {
    let mut d = direct(marked(5.0, [signal("s", 1.5), menu().with_default_choice("back")]));
    d.skip();
    assert_eq!(d.heard(), "s w w:back s w finished");
}

#[test]
fn without_holding_each_wait_is_left_at_once_by_its_default() {
    let mut d = direct(marked(9.0, [wait("v", 1.0), menu().with_default_choice("out")]));
    d.set_holds_at_waits(false);
    assert_eq!((d.step(3.0).as_str(), d.seconds()), ("v w w:out", 5.0));
}

#[test]
fn a_clip_that_runs_through_a_wait_keeps_its_phase_afterwards() {
    let mut d = direct(idling(6.0, []).track(track("c", [clip("camera", 0.0, 6.0)])));
    for (step, idle) in [(3.0, 3.0), (0.5, 3.5), (0.5, 4.0)] {
        d.step(step);
        assert_eq!([d.local("idle"), d.local("camera")], [Some(idle), Some(3.0)]);
    }
    d.continue_wait(None).unwrap();
    d.step(0.25);
    assert_eq!([d.local("idle"), d.local("camera")], [Some(4.25), Some(3.25)]);
}

#[test]
fn a_nested_clip_runs_through_a_wait_at_its_own_speed() {
    let child = idling(6.0, []).build().unwrap();
    let mut d = direct(marked(3.0, []).track(control([nest("n", &child, 0.0, 3.0).with_speed(2)])));
    assert_eq!((d.step(2.5).as_str(), d.seconds(), d.local("idle")), ("w", 1.5, Some(5.0)));
}

#[test]
fn time_waited_outlasts_a_seek_within_the_clip() {
    let mut d = after_waiting_a_second(idling(4.0, []));
    d.seek(at(1.0));
    d.step(0.0);
    assert_eq!(d.local("idle"), Some(2.0));
}

#[test]
fn a_clip_starts_afresh_once_the_playhead_has_left_it() {
    let routes: [fn(&mut Director); 4] = [
        |d| _ = d.step(2.0),
        |d| [5.5, 1.0].into_iter().for_each(|to| d.seek(at(to))),
        |d| {
            d.step(1.5);
            d.seek(at(1.0));
        },
        |d| {
            d.step(1.5);
            d.set_speed(-1);
            d.step(3.5);
        },
    ];
    for route in routes {
        let mut d = after_waiting_a_second(idling(4.0, [jump("j", 5.0, 1.0)]));
        route(&mut d);
        d.step(0.0);
        assert_eq!((d.seconds(), d.local("idle")), (1.0, Some(1.0)));
    }
}

#[test]
fn only_a_looping_source_keeps_its_phase_over_a_seam() {
    let looping = track("l", [clip("looping", 0.0, 6.0).with_looping(true)]);
    let timeline = idling(6.0, []).track(looping.with_through_waits(true)).wrap(Wrap::Loop);
    let mut d = after_waiting_a_second(timeline);
    assert_eq!(d.step(3.5), "looped");
    assert_eq!([d.local("idle"), d.local("looping")], [Some(0.5), Some(1.5)]);
}
