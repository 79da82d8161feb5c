mod clips;
mod cues;
mod limits;
mod nodes;
mod ramp;

use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::graph::Relay;
use crate::{Curve, Ease, GenericTrack, Key, Speed};

/// The same cases on every run. `PROPTEST_CASES` asks for more of them.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) fn at(seconds: f64) -> Time {
    Time::from_secs_f64(seconds)
}

pub(crate) fn speed(text: &str) -> Speed {
    text.parse().unwrap()
}

/// An asset of some length, or none, that does nothing.
pub(crate) struct Source(pub(crate) Option<Time>);

impl PlayableAsset for Source {
    fn duration(&self) -> Option<Time> {
        self.0
    }

    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        _: &Bindings,
    ) -> Result<Playable, GraphError> {
        graph.add(Relay)
    }
}

pub(crate) fn clip(name: &str, start: f64, duration: f64) -> Clip {
    Clip::new(name, Arc::new(Source(None)), at(start), at(duration))
}

pub(crate) fn nest(name: &str, child: &Timeline, start: f64, duration: f64) -> Clip {
    Clip::new(name, Arc::new(child.clone()), at(start), at(duration))
}

pub(crate) fn track(name: &str, clips: impl IntoIterator<Item = Clip>) -> Track {
    Track::new(name, Arc::new(GenericTrack::script())).with_clips(Clips::new(clips).unwrap())
}

pub(crate) fn control(clips: impl IntoIterator<Item = Clip>) -> Track {
    let track = Track::new("control", Arc::new(GenericTrack::forwarding()));
    track.with_clips(Clips::new(clips).unwrap())
}

/// A timeline of this length with nothing but markers so far.
pub(crate) fn marked(length: f64, markers: impl IntoIterator<Item = Marker>) -> TimelineBuilder {
    Timeline::builder().length(at(length)).track(control([]).with_markers(markers))
}

pub(crate) fn signal(name: &str, time: f64) -> Marker {
    Marker::signal(name, at(time))
}

#[test]
fn a_fade_is_a_smoothstep_unless_it_has_a_curve() {
    let fade = Fade::new(at(2.0));
    assert_eq!([-1.0, 0.0, 0.5, 2.0, 3.0].map(|t| fade.rising(at(t))), [0., 0., 0.15625, 1., 1.]);
    assert_eq!([3.0, 1.5, 0.0, -1.0].map(|t| fade.falling(at(t))), [1.0, 0.84375, 0.0, 0.0]);
    assert_eq!(fade.with_curve(Ease::Linear).rising(at(0.5)), 0.25);
}

#[test]
fn a_fade_of_no_length_is_always_one() {
    let fade = Fade::default();
    assert_eq!([fade.rising(at(-1.0)), fade.rising(at(0.0)), fade.falling(at(0.0))], [1.0; 3]);
}

#[test]
fn outside_a_fade_the_weight_is_one_wherever_its_curve_ends() {
    let keys = [Key::new(at(0.0), 0.25), Key::new(at(1.0), 0.5)];
    let fade = Fade::new(at(9.0)).with_curve(Ease::Keyed(Curve::new(keys).unwrap()));
    let fade = fade.with_duration(at(2.0));
    assert_eq!([0.0, 2.0].map(|t| fade.rising(at(t))), [0.25, 1.0]);
    assert_eq!([2.0, 0.0].map(|t| fade.falling(at(t))), [1.0, 0.5]);
}

#[test]
fn fades_give_back_what_they_were_made_of() {
    let fades = Fades::new(0.5).with_fade_in(at(1.0)).with_fade_out(at(2.0));
    let durations = [fades.fade_in(), fades.fade_out()].map(Fade::duration);
    assert_eq!((fades.value(), durations), (0.5, [at(1.0), at(2.0)]));
}

#[test]
fn a_curve_that_overshoots_is_clamped() {
    let ease = Ease::bezier([0.3, -2.0, 0.7, 3.0]).unwrap();
    assert!(ease.apply(0.1) < 0.0 && ease.apply(0.9) > 1.0);
    let fade = Fade::new(at(1.0)).with_curve(ease);
    assert_eq!([fade.rising(at(0.1)), fade.rising(at(0.9))], [0.0, 1.0]);
    assert_eq!([fade.falling(at(0.9)), fade.falling(at(0.1))], [1.0, 0.0]);
}

#[test]
fn fades_that_overlap_multiply_and_a_loop_only_fades_in_once() {
    let linear = Fade::new(at(4.0)).with_curve(Ease::Linear);
    let fades = Fades::new(0.5).with_fade_in(linear.clone()).with_fade_out(linear);
    let weight = |lap| fades.weight_at(at(1.0), at(4.0), lap);
    assert_eq!([None, Some(0), Some(1), Some(-1)].map(weight), [0.09375, 0.125, 0.5, 0.5]);
}

#[test]
fn the_length_is_the_last_clip_or_marker_of_the_tracks_that_play() {
    let held = clip("a", 1.0, 2.0).with_extrapolation(Extrapolation::None, Extrapolation::Hold);
    let length = |other: Track| {
        Timeline::builder().tracks([track("a", [held.clone()]), other]).build().unwrap().length()
    };
    assert_eq!(length(control([])), at(3.0));
    assert_eq!(length(control([]).with_markers([signal("m", 5.0)])), at(5.0));
    assert_eq!(length(control([]).with_markers([signal("m", 5.0).implicit()])), at(3.0));
    assert_eq!(length(track("b", [clip("b", 0.0, 9.0)]).with_muted(true)), at(3.0));
}

#[test]
fn a_clip_is_half_open_but_active_at_the_very_end() {
    let clips = [clip("a", 0.0, 1.0), clip("b", 1.0, 1.0), clip("never", 1.0, 0.0)];
    let timeline = Timeline::builder().track(track("t", clips)).build().unwrap();
    let active = |time| -> Vec<(String, Time)> {
        let moment = timeline.moment_at(at(time));
        let clips = timeline.tracks()[0].clips_at(&moment);
        clips.map(|active| (active.clip().name().to_string(), active.local_time())).collect()
    };
    assert_eq!(active(1.0), [("b".to_owned(), at(0.0))]);
    assert_eq!(active(2.0), [("b".to_owned(), at(1.0))]);
}
