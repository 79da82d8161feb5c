use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};
use timeline_core::Time;

use super::Samples;
use crate::testing::Snapshot;

/// A frame each second.
fn run(tolerance: f64, frames: impl IntoIterator<Item = Value>) -> Snapshot {
    let mut snapshot = Samples::new(tolerance);
    (0..)
        .zip(frames)
        .for_each(|(second, frame)| snapshot.add_frame(Time::from_secs(second), frame));
    snapshot.into()
}

fn stored(snapshot: &Snapshot) -> Snapshot {
    let text = snapshot.to_string();
    Snapshot::parse("a.snap.yaml", text.as_bytes())
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn hinge(key: &str, value: Value) -> Value {
    json!({ "actors": { "door": { "nodes": [{ "name": "hinge.L", key: value }] } } })
}

fn slide(tolerance: f64, xs: &[f64]) -> Snapshot {
    run(tolerance, xs.iter().map(|x| hinge("position", json!([x, 0.0, 0.0]))))
}

fn signals(events: &[(&str, f64)]) -> Snapshot {
    let event =
        |&(name, clock): &(&str, f64)| json!({ "type": "signal", "name": name, "clock": clock });
    run(0.5, [json!({ "events": events.iter().map(event).collect::<Vec<_>>() })])
}

#[test]
fn numbers_are_compared_by_tolerance_wherever_rounding_falls() {
    for x in [0.0, 0.000_049, 0.000_051, 0.123_455, -7.999_996] {
        let old = stored(&slide(1e-4, &[x]));
        for change in [-0.9e-4, 0.0, 0.9e-4] {
            assert_eq!(slide(1e-4, &[x + change]).compare(&old), Ok(()));
        }
        for change in [-1.1e-4, 1.1e-4] {
            assert!(slide(1e-4, &[x + change]).compare(&old).is_err());
        }
    }
}

#[test]
fn a_quaternion_equals_its_negative_but_a_colour_does_not() {
    let differs = |key| {
        let [a, b] =
            [0.5, -0.5].map(|part| run(1e-4, [hinge(key, json!([part, part, part, part]))]));
        a.compare(&b).is_err()
    };
    assert_eq!((differs("rotation"), differs("morph")), (false, true));
}

#[test]
fn failure_names_the_first_time_and_place_with_both_values_and_counts_the_rest() {
    let difference =
        slide(1e-4, &[0.0, 1.01, 1.01, 2.01]).compare(&stored(&slide(1e-4, &[0.0, 1.0, 1.0, 2.0])));
    assert_eq!(
        difference.unwrap_err().to_string(),
        "at 1 s: actor `door`, node `hinge.L`, position\n  snapshot: [1, 0, 0]\n  now:      [1.01, 0, 0]\n  \
         off by 0.01, with a tolerance of 0.0001\nand 2 more differences"
    );
}

#[test]
fn a_channel_or_a_frame_that_only_one_side_has_is_a_difference() {
    let scaled = |x: f64| run(1e-4, [hinge("scale", json!([x, 1.0, 1.0]))]);
    let pairs = [
        (slide(1e-4, &[1.0]), run(1e-4, [json!({})])),
        (slide(1e-4, &[1.0]), slide(1e-4, &[1.0, 1.0])),
        (scaled(1.0), scaled(2.0)),
    ];
    for (a, b) in pairs {
        assert!(a.compare(&stored(&b)).is_err() && b.compare(&stored(&a)).is_err());
    }
    assert!(!scaled(1.0).to_string().contains("hinge"));
    assert_eq!(scaled(1.0).compare(&stored(&scaled(1.0))), Ok(()));
}

#[test]
fn one_changed_event_is_one_difference_whatever_the_tolerance() {
    let old = stored(&signals(&[("a", 1.0), ("b", 2.0), ("c", 2.0), ("d", 3.0)]));
    for (events, words) in [
        (&[("b", 2.0), ("c", 2.0), ("d", 3.0)][..], "signal `a`"),
        (&[("a", 1.0), ("x", 1.5), ("b", 2.0), ("c", 2.0), ("d", 3.0)], "snapshot: not fired"),
        (&[("a", 1.01), ("b", 2.0), ("c", 2.0), ("d", 3.0)], "0.01 s later"),
        (&[("a", 1.0), ("c", 2.0), ("b", 2.0), ("d", 3.0)], "another order"),
    ] {
        let difference = signals(events).compare(&old).unwrap_err();
        assert!(difference.count() == 1 && difference.to_string().contains(words), "{difference}");
    }
}

#[test]
fn update_changes_only_the_lines_that_are_out_of_tolerance() {
    let old = slide(1e-4, &[0.0, 1.0, 2.0, 3.0]);
    let new = slide(1e-4, &[0.000_05, 1.5, 2.000_05, 2.999_95]);
    assert_eq!(new.keeping(&stored(&old)).to_string(), old.to_string().replace("[1, ", "[1.5, "));
}

#[test]
fn damaged_or_newer_snapshot_is_refused_with_its_line() {
    for (text, words) in [
        ("", "expected a snapshot's `version`"),
        ("version: 3", "a.yaml:1:10"),
        ("version: 1", "expected times"),
        ("version: 1\nframes: [1, 0]", "a.yaml:2:13"),
        ("version: 1\nframes: [0]\nchanels: {}", "did you mean `channels`?"),
        ("version: 1\nframes: [0]\nchannels: { a: .nan }", "a finite number"),
        ("version: 1\nframes: [0]\nsound: { 0: 3 }", "two levels"),
    ] {
        let refusal = Snapshot::parse("a.yaml", text.as_bytes()).unwrap_err().to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
}

fn text() -> impl Strategy<Value = String> {
    let words = [
        "", "true", "No", "~", "null", "1e3", "0x1", "a: b", "a #b", "<<", "x-a", "- a", "a.b",
        "a\\",
    ];
    prop_oneof![
        8 => proptest::sample::select(words.to_vec()).prop_map(String::from),
        8 => proptest::collection::vec(any::<char>(), 0..6).prop_map(String::from_iter),
        1 => Just("long ".repeat(300)),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_run_matches_its_own_stored_snapshot(
        frames in proptest::collection::vec((text(), text(), -1e4..1e4_f64), 1..4),
        tolerance in proptest::sample::select(vec![0.0, 1e-12, 1e-4, 0.03, 50.0]),
    ) {
        let snapshot = run(tolerance, frames.iter().map(|(name, text, number)| json!({
            "actors": { name: { "nodes": [{ "name": text, "x": [number] }, { "name": text, "x": [1] }], "says": text } },
            "events": [{ "name": name, "payload": { text: [number, name, null, {}, []] } }],
        })));
        prop_assert_eq!(snapshot.compare(&stored(&snapshot)), Ok(()));
    }
}
