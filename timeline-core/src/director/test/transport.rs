//! The end, stops, and the weights that scale the outputs.

use super::*;
use crate::{Ease, Fade, Fades};

fn linear(seconds: f64) -> Fade {
    Fade::new(at(seconds)).with_curve(Ease::Linear)
}

fn fading(markers: impl IntoIterator<Item = Marker>) -> TimelineBuilder {
    let fades = Fades::default().with_fade_in(linear(2.0)).with_fade_out(linear(4.0));
    marked(10.0, markers).fades(fades).track(track("t", [clip("c", 0.0, 10.0)]))
}

#[test]
fn hold_keeps_the_last_frame_until_a_seek_or_a_reversal_revives_it() {
    let mut d = direct(fading([]));
    assert_eq!([d.step(11.0), d.step(1.0)], ["finished", ""]);
    assert_eq!((d.local("c"), d.is_released(), d.output_weight()), (Some(10.0), false, 0.0));
    d.seek(at(9.0));
    assert_eq!(d.step(2.0), "finished");
    d.set_speed(-1);
    assert_eq!((d.step(1.0).as_str(), d.seconds(), d.state()), ("", 9.0, DirectorState::Playing));
}

#[test]
fn wrap_none_releases_at_the_end_and_only_a_restart_plays_again() {
    let mut d = direct(fading([]).wrap(Wrap::None));
    assert_eq!(d.step(11.0), "finished");
    assert!(d.is_released() && !d.graph().is_started());
    d.seek(at(1.0));
    d.stop();
    assert_eq!((d.step(1.0).as_str(), d.seconds()), ("", 10.0));
    d.restart();
    d.step(1.0);
    assert_eq!((d.local("c"), d.output_weight()), (Some(1.0), 0.5));
}

#[test]
fn a_loop_fades_in_on_its_first_lap_and_never_out() {
    let mut d = direct(fading([]).wrap(Wrap::Loop));
    for (step, weight) in [(1.0, 0.5), (8.0, 1.0), (2.0, 1.0)] {
        d.step(step);
        assert_eq!(d.output_weight(), weight);
    }
}

#[test]
fn the_roots_time_is_the_playhead_on_either_side_of_a_seam() {
    let mut d = direct(fading([]).wrap(Wrap::Loop));
    d.set_speed(-1);
    assert_eq!((d.step(0.0).as_str(), d.seconds()), ("looped", 10.0));
    assert_eq!(d.graph().node(d.root()).unwrap().time(), at(10.0));
}

#[test]
fn speed_zero_stands_still_and_a_negative_step_is_none() {
    let mut d = direct(fading([]));
    d.step(1.0);
    d.step(-1.0);
    d.set_speed(0);
    d.step(5.0);
    assert_eq!((d.seconds(), d.clock(), d.time_to_next_event()), (1.0, at(6.0), None));
}

#[test]
fn a_stop_freezes_the_playhead_and_fades_from_the_current_weight() {
    let mut d = direct(fading([signal("never", 2.0)]));
    d.step(1.0);
    d.stop();
    assert_eq!((d.step(2.0).as_str(), d.seconds(), d.output_weight()), ("", 1.0, 0.25));
    assert_eq!(
        (d.state(), d.is_stopping(), d.is_released()),
        (DirectorState::Playing, true, false)
    );
    d.advance(at(9.0));
    assert_eq!((d.events[0].kind(), d.events[0].clock()), (EventKind::Stopped, at(5.0)));
    assert_eq!((d.state(), d.is_released(), d.gain()), (DirectorState::Stopped, true, 0.0));
    assert_eq!(d.output_weight(), 0.0);
}

#[test]
fn a_second_stop_fades_from_what_the_first_had_left() {
    let mut d = direct(fading([]));
    d.step(3.0);
    d.stop();
    d.step(2.0);
    d.stop_over(at(1.0));
    assert_eq!((d.step(0.5).as_str(), d.output_weight()), ("", 0.25));
    d.stop_over(Time::ZERO);
    assert_eq!(d.heard(), "stopped");
}

#[test]
fn a_stop_fires_the_signals_ahead_that_ask_for_it_once() {
    let owed = |name, time| signal(name, time).with_fire_on_stop(true);
    let mut d = direct(fading([owed("seen", 1.0), signal("plain", 5.0), owed("owed", 6.0)]));
    assert_eq!(d.step(2.0), "seen");
    d.seek(at(0.0));
    d.stop();
    d.stop();
    assert_eq!([d.heard(), d.step(9.0)], ["owed", "stopped"]);
}

#[test]
fn a_stop_on_a_wait_keeps_its_clips_through_the_fade() {
    let question = track("t", [clip("question", 0.0, 2.0)]);
    let mut d = direct(marked(4.0, [wait("w", 2.0)]).track(question));
    d.step(3.0);
    d.stop_over(at(1.0));
    d.step(0.5);
    assert_eq!(d.local("question"), Some(2.0));
}

#[test]
fn the_hosts_weight_follows_the_clock_and_multiplies_the_fades() {
    let mut d = direct(fading([]));
    d.step(1.0);
    d.pause();
    d.set_host_weight(0.0, at(2.0)).unwrap();
    d.step(1.0);
    assert_eq!((d.host_weight(), d.output_weight()), (0.5, 0.25));
    d.set_host_weight(1.0, at(2.0)).unwrap();
    d.step(1.0);
    assert!(d.set_host_weight(f32::NAN, Time::ZERO).is_err());
    assert_eq!(d.host_weight(), 0.75);
}

#[test]
fn putting_the_playhead_fires_nothing_and_counts_laps() {
    let markers = [wait("w", 1.0), signal("r", 2.0).with_retroactive(true)];
    let mut d = direct(fading(markers).wrap(Wrap::Loop));
    d.put_at(at(23.0));
    assert_eq!((d.step(0.0).as_str(), d.seconds(), d.lap(), d.clock()), ("", 3.0, 2, at(23.0)));
}

#[test]
fn putting_the_playhead_finishes_only_at_the_end() {
    for (time, state) in [(9.0, DirectorState::Playing), (11.0, DirectorState::Finished)] {
        let mut d = direct(fading([]));
        d.put_at(at(time));
        assert_eq!((d.state(), d.step(0.0).as_str()), (state, ""));
    }
}

#[test]
fn changing_the_wrap_after_the_finish_releases_or_shows_again() {
    let mut d = direct(fading([]));
    d.step(11.0);
    for (wrap, is_shown) in [(Wrap::None, false), (Wrap::Hold, true)] {
        d.set_wrap(wrap).unwrap();
        d.step(1.0);
        assert_eq!(d.graph().is_started(), is_shown, "{wrap:?}");
    }
}
