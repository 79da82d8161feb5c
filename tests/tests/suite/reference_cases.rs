//! Clip timing, weights and curves against numbers that were worked out elsewhere.

use std::sync::Arc;

use serde_json::Value;
use timeline_core::graph::Relay;
use timeline_core::timeline::TimelineRoot;
use timeline_core::{
    Bindings, Clip, Clips, Curve, Director, Extrapolation, GenericTrack, GraphError, Key, Playable,
    PlayableAsset, PlayableGraph, Speed, Time, Timeline, Track,
};

struct Source(Time);

impl PlayableAsset for Source {
    fn duration(&self) -> Option<Time> {
        Some(self.0)
    }

    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        _: &Bindings,
    ) -> Result<Playable, GraphError> {
        graph.add(Relay)
    }
}

fn cases(file: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(timeline_tests::shared().join("reference").join(file));
    let all: Value = serde_json::from_str(&text.unwrap()).unwrap();
    assert!(!list(&all["cases"]).is_empty());
    list(&all["cases"]).to_vec()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// JSON has no infinity, so that is written as text.
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| value.as_str().unwrap().parse().unwrap())
}

fn time(value: &Value) -> Time {
    Time::from_secs_f64(number(value))
}

fn extrapolation(value: &Value) -> Extrapolation {
    match value.as_str().unwrap() {
        "none" => Extrapolation::None,
        "hold" => Extrapolation::Hold,
        "loop" => Extrapolation::Loop,
        "ping_pong" => Extrapolation::PingPong,
        "continue" => Extrapolation::Continue,
        other => panic!("unknown extrapolation {other}"),
    }
}

fn director(case: &Value) -> Director {
    let clips = list(&case["clips"]).iter().map(|clip| {
        let source = Arc::new(Source(time(&clip["source_length"])));
        Clip::new("clip", source, time(&clip["start"]), time(&clip["duration"]))
            .with_clip_in(time(&clip["clip_in"]))
            .with_speed(Speed::from_f64(number(&clip["speed"])).unwrap())
            .with_ease_in(time(&clip["ease_in"]))
            .with_ease_out(time(&clip["ease_out"]))
            .with_extrapolation(extrapolation(&clip["pre"]), extrapolation(&clip["post"]))
            .with_looping(clip["source_loops"] == true)
    });
    let track = Track::new("track", Arc::new(GenericTrack::script()));
    let mut builder = Timeline::builder().track(track.with_clips(Clips::new(clips).unwrap()));
    if let Some(duration) = case.get("duration").filter(|duration| !duration.is_null()) {
        builder = builder.length(time(duration));
    }
    Director::new(&builder.build().unwrap(), &Bindings::new()).unwrap()
}

/// Reads the nodes and ports themselves, as an output would.
fn check(director: &Director, case: &Value, probe: &Value, route: &str) {
    let near = |what: &str, found: f64, expected: &Value, tolerance: f64| {
        let (name, at) = (&case["name"], &probe["t"]);
        assert!(
            (found - number(expected)).abs() <= tolerance,
            "{name} at {at}, {route}: {what} is {found}, not {expected}"
        );
    };
    let graph = director.graph();
    let root = graph.behaviour::<TimelineRoot>(director.root()).unwrap();
    let mixer = graph.node(root.mixers(0)[0]).unwrap();
    for (port, clip) in root.timeline().tracks()[0].clips().iter().enumerate() {
        let (input, expected) = (mixer.input(port).unwrap(), &probe["clips"][clip.index()]);
        let node = input.node();
        assert_eq!(expected["active"], node.was_prepared(), "{} {probe}, {route}", case["name"]);
        near("raw weight", input.weight().into(), &expected["raw_weight"], 1e-5);
        let share = mixer.normalised_weight(port).unwrap();
        near("normalised weight", share.into(), &expected["normalised_weight"], 1e-5);
        if node.was_prepared() {
            near("local time", node.unwrapped_time().as_secs_f64(), &expected["local_time"], 1e-6);
            near("source time", node.time().as_secs_f64(), &expected["source_time"], 1e-6);
        }
    }
    let weight = graph.outputs().next().unwrap().evaluated_weight().value();
    near("output weight", weight.into(), &probe["output_weight"], 1e-5);
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn every_timing_probe_holds_fresh_in_play_and_in_reverse() {
    for case in cases("timing-cases.json") {
        let mut probes = list(&case["probes"]).to_vec();
        probes.sort_by_key(|probe| time(&probe["t"]));
        let mut playing = director(&case);
        for probe in &probes {
            let mut fresh = director(&case);
            fresh.seek(time(&probe["t"]));
            fresh.advance(Time::ZERO);
            check(&fresh, &case, probe, "fresh");
            playing.advance(time(&probe["t"]) - playing.time());
            check(&playing, &case, probe, "in play");
        }
        playing.set_speed(-1);
        for probe in probes.iter().rev() {
            playing.advance(playing.time() - time(&probe["t"]));
            check(&playing, &case, probe, "in reverse");
        }
    }
}

fn key(fields: &Value) -> Key {
    let mut key = Key::new(time(&fields["time"]), number(&fields["value"]))
        .with_in_tangent(number(&fields["inSlope"]))
        .with_out_tangent(number(&fields["outSlope"]));
    let mode = fields["weightedMode"].as_u64().unwrap();
    if mode & 1 != 0 {
        key = key.with_in_weight(number(&fields["inWeight"]));
    }
    if mode & 2 != 0 {
        key = key.with_out_weight(number(&fields["outWeight"]));
    }
    key
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn every_curve_probe_holds() {
    for case in cases("curve-cases.json") {
        let curve = Curve::new(list(&case["keys"]).iter().map(key)).unwrap();
        for probe in list(&case["probes"]) {
            let value = curve.value_at(time(&probe["t"]));
            let error = (value - number(&probe["value"])).abs();
            assert!(error <= 1e-4, "{} gives {value} for {probe}", case["name"]);
        }
    }
}
