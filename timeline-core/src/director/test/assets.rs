//! What the nodes under a director are told, and assets that are not timelines.

use std::sync::{Arc, Mutex};

use super::*;
use crate::graph::{Context, FrameData, PlayState, PlayableBehaviour, Relay};
use crate::timeline::test::Source;
use crate::{Clip, Template};

/// Logs its plays, its pauses and whatever is unusual in a frame.
#[derive(Clone, Default)]
struct Witness(Arc<Mutex<Vec<&'static str>>>);

impl PlayableBehaviour for Witness {
    fn on_play(&mut self, _: &mut Context, _: &FrameData) {
        self.0.lock().unwrap().push("play");
    }

    fn on_pause(&mut self, _: &mut Context, _: &FrameData) {
        self.0.lock().unwrap().push("pause");
    }

    fn prepare_frame(&mut self, _: &mut Context, frame: &FrameData) {
        let unreported = [
            ("sought", frame.seek_occurred()),
            ("looped", frame.time_looped()),
            ("held", frame.time_held()),
            ("paused", frame.effective_play_state() == PlayState::Paused),
        ];
        self.0.lock().unwrap().extend(
            unreported.iter().filter(|unreported| unreported.1).map(|unreported| unreported.0),
        );
    }
}

#[test]
fn a_clip_is_told_of_seeks_seams_pauses_and_the_hold() {
    let witness = Witness::default();
    let clip = Clip::new("c", Arc::new(Template::new(witness.clone())), at(1.0), at(3.0));
    let mut d = direct(marked(4.0, []).wrap(Wrap::Loop).track(track("t", [clip])));
    let told = |d: &mut Director, step: f64| {
        d.step(step);
        std::mem::take(&mut *witness.0.lock().unwrap()).join(" ")
    };
    assert_eq!([0.5, 1.0, 1.0].map(|step| told(&mut d, step)), ["pause", "play", ""]);
    assert_eq!([4.0, 2.0, 1.0].map(|step| told(&mut d, step)), ["looped", "pause", "play"]);
    d.pause();
    d.seek(at(3.0));
    assert_eq!([told(&mut d, 1.0), told(&mut d, 1.0)], ["pause sought paused", "paused"]);
    d.resume();
    d.set_wrap(Wrap::Hold).unwrap();
    assert_eq!(told(&mut d, 5.0), "play held");
    d.stop();
    assert_eq!([told(&mut d, 1.0), told(&mut d, 1.0)], ["pause", ""]);
}

#[test]
fn any_asset_finishes_or_loops_at_its_duration() {
    let mut d = Director::new(&Source(Some(at(2.0))), &Bindings::new()).unwrap();
    assert_eq!(d.step(3.0), "finished");
    d.set_wrap(Wrap::Loop).unwrap();
    d.restart();
    assert_eq!(d.step(2.5), "looped");
    assert_eq!(d.graph().node(d.root()).unwrap().time(), at(0.5));
}

#[test]
fn an_endless_asset_neither_finishes_nor_loops_nor_skips() {
    let mut d = Director::new(&Source(None), &Bindings::new()).unwrap();
    assert!(matches!(d.set_wrap(Wrap::Loop), Err(DirectorError::EmptyLoop)));
    d.skip();
    assert_eq!((d.step(1e6).as_str(), d.seconds(), d.time_to_next_event()), ("", 1e6, None));
}

#[test]
fn nodes_that_keep_their_own_time_follow_commands_given_inside_a_step() {
    let mut d = Director::new(&Source(None), &Bindings::new()).unwrap();
    let (root, child) = (d.root(), d.graph_mut().add(Relay).unwrap());
    d.graph_mut().add_input(root, child, 1.0).unwrap();
    for speed in [3, 0, 1, -2] {
        d.set_speed(speed);
        d.run_clock(at(1.0));
    }
    d.evaluate();
    assert_eq!((d.time(), d.graph().node(child).unwrap().time()), (at(2.0), at(2.0)));
}

#[test]
fn a_node_on_an_output_of_its_own_runs_except_in_waits_and_pauses() {
    let mut d = direct(marked(9.0, [wait("w", 2.0)]));
    let graph = d.graph_mut();
    let (node, output) = (graph.add(Relay).unwrap(), graph.add_output("own", OutputKind::SCRIPT));
    graph.output_mut(output).unwrap().set_source(node, 0).unwrap();
    let after = |d: &mut Director, step: f64| {
        d.step(step);
        assert_eq!(d.graph().last_delta(), at(step));
        d.graph().node(node).unwrap().time().as_secs_f64()
    };
    assert_eq!([1.0, 3.0, 1.0].map(|step| after(&mut d, step)), [1.0, 2.0, 2.0]);
    d.continue_wait(None).unwrap();
    assert_eq!(after(&mut d, 0.5), 2.5);
    d.pause();
    assert_eq!(after(&mut d, 0.5), 2.5);
}
