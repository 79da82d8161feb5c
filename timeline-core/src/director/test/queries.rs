//! What a host can ask a director.

use std::sync::{Arc, Mutex};

use super::*;
use crate::graph::{Context, FrameData, PlayableBehaviour};
use crate::{Clip, Ease, Fade, Fades, Template};

#[test]
fn each_state_has_its_name() {
    let mut d = direct(marked(2.0, [wait("w", 1.0)]));
    let commands: [fn(&mut Director); 5] = [
        |_| {},
        Director::pause,
        |d| {
            d.resume();
            d.step(5.0);
        },
        |d| {
            d.continue_wait(None).unwrap();
            d.step(5.0);
        },
        Director::stop,
    ];
    let names = commands.map(|command| {
        command(&mut d);
        d.state().name()
    });
    assert_eq!(names, ["playing", "paused", "waiting", "finished", "stopped"]);
}

#[test]
fn only_a_time_ahead_of_a_moving_playhead_is_reached() {
    let mut d = direct(marked(10.0, [wait("w", 8.0)]));
    let reach = |d: &Director| [1.0, 4.0, 5.0].map(|t| d.time_to_reach(at(t)));
    d.step(4.0);
    d.set_speed(2);
    assert_eq!(reach(&d), [None, Some(at(0.0)), Some(at(0.5))]);
    d.set_speed(-2);
    assert_eq!((d.speed(), reach(&d)), (speed("-2"), [Some(at(1.5)), Some(at(0.0)), None]));
    d.pause();
    assert_eq!(reach(&d), [None; 3]);
    d.resume();
    d.set_speed(1);
    assert_eq!((d.step(5.0).as_str(), d.time_to_reach(at(9.0))), ("w", None));
}

#[test]
fn it_counts_restarts_and_remembers_flags() {
    let mut d = direct(marked(1.0, []));
    assert_eq!((d.restarts(), d.flag("armed")), (0, false));
    d.restart();
    d.restart();
    d.set_flag("armed", true);
    assert_eq!((d.restarts(), d.flag("armed"), d.flag("other")), (2, true, false));
}

#[test]
fn the_gain_is_the_fades_times_the_hosts_weight_until_a_release() {
    let fades = Fades::default().with_fade_in(Fade::new(at(4.0)).with_curve(Ease::Linear));
    let mut d = direct(marked(10.0, []).fades(fades).wrap(Wrap::None));
    d.set_host_weight(0.5, Time::ZERO).unwrap();
    d.step(1.0);
    assert_eq!(d.gain(), 0.125);
    d.step(10.0);
    assert_eq!(d.gain(), 0.0);
}

#[test]
fn an_output_is_found_by_its_name() {
    let tracks = ["first", "second"].map(|name| track(name, [clip("c", 0.0, 1.0)]));
    let d = direct(tracks.into_iter().fold(Timeline::builder(), TimelineBuilder::track));
    let second = d.graph().outputs().nth(1).unwrap().handle();
    assert_eq!([d.output_named("second"), d.output_named("third")], [Some(second), None]);
}

#[derive(Clone, Default)]
struct Kinds(Arc<Mutex<Vec<EvaluationKind>>>);

impl PlayableBehaviour for Kinds {
    fn prepare_frame(&mut self, _: &mut Context, frame: &FrameData) {
        self.0.lock().unwrap().push(frame.evaluation_kind());
    }
}

#[test]
fn a_manual_director_evaluates_and_any_other_plays_back() {
    let kinds = Kinds::default();
    let clip = Clip::new("c", Arc::new(Template::new(kinds.clone())), at(0.0), at(3.0));
    let mut d = direct(Timeline::builder().track(track("t", [clip])));
    d.step(1.0);
    d.graph_mut().set_update_mode(UpdateMode::Manual);
    d.step(1.0);
    assert_eq!(*kinds.0.lock().unwrap(), [EvaluationKind::Playback, EvaluationKind::Evaluate]);
}

#[test]
fn a_pause_puts_off_a_timeout_but_not_the_end_of_a_stop() {
    let mut d = direct(marked(9.0, [wait("w", 1.0).with_timeout(at(5.0))]));
    d.step(2.0);
    d.pause();
    assert_eq!(d.time_to_next_event(), None);
    d.stop_over(at(3.0));
    d.step(1.0);
    assert_eq!(d.time_to_next_event(), Some(at(2.0)));
}
