use crate::{
    Sequence,
    testing::{Plan, Snapshot},
};

fn record(text: &str) -> Snapshot {
    Plan::new().record(&Sequence::from_yaml(text).unwrap()).unwrap()
}

fn stored(snapshot: &Snapshot) -> Snapshot {
    let text = snapshot.to_string();
    Snapshot::parse("a.snap.yaml", text.as_bytes())
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// An actor with two moving nodes, one of which is off by `spike` in the one frame at `frame`.
fn arm(frame: u32, spike: f64) -> String {
    let keys = [(frame - 1, 0.0), (frame, spike), (frame + 1, 0.0)];
    let keys = keys.map(|(at, y)| format!("{{ time: {at}f, value: [1, {y}, 0] }}")).join(", ");
    format!(
        "
fps: 10
actors: {{ arm: {{ nodes: [{{ name: elbow }}, {{ name: hand }}] }} }}
animations:
  wave:
    duration: 9
    channels:
      - {{ node: elbow, property: rotation, keys: [{{ time: 0, value: [0, 0, 0] }}, {{ time: 9, value: [0, 720, 0] }}] }}
      - {{ node: hand, property: position, keys: [{keys}] }}
tracks: [{{ type: animation, actor: arm, clips: [{{ animation: wave }}] }}]"
    )
}

#[test]
fn sums_alone_see_one_number_past_the_tolerance_in_any_frame_and_name_its_channel() {
    for frame in (1..89).step_by(3) {
        let old = stored(&record(&arm(frame, 0.0)));
        assert_eq!(record(&arm(frame, 0.000_01)).compare(&old), Ok(()), "{frame}");
        let difference = record(&arm(frame, 0.000_12)).compare(&old).unwrap_err().to_string();
        assert!(difference.contains("actor `arm`, node `hand`, position, until"), "{difference}");
    }
}

#[test]
fn quaternion_and_its_negative_have_the_same_sums() {
    let turn = |to: &str| {
        record(&format!(
            "{{ actors: {{ a: }}, tracks: [{{ type: property, actor: a, property: rotation,
                keys: [{{ time: 0, value: [0, 0, 0, 1], ease: step }}, {{ time: 1, value: {to} }}] }}] }}"
        ))
    };
    let old = stored(&turn("[0, 1, 0, 0]"));
    assert_eq!(turn("[0, -1, 0, 0]").compare(&old), Ok(()));
    assert!(turn("[1, 0, 0, 0]").compare(&old).is_err());
}

#[test]
fn delay_changes_only_the_line_of_the_stretch_that_it_lengthens() {
    let scene = |start: f64| {
        let clips = "{ value: 1, duration: 2, ease_in: 1 }, { value: 3, start: after + 1, duration: 2, ease_in: 1 }";
        let text = format!(
            "tracks: [{{ type: property, property: fade, clips: [{{ value: 2, start: {start}, duration: 1 }}, {clips}] }}]"
        );
        record(&text).to_string()
    };
    let (old, new) = (scene(1.0), scene(1.4));
    let changed: Vec<_> = old.lines().zip(new.lines()).filter(|(old, new)| old != new).collect();
    assert_eq!(old.lines().count(), new.lines().count());
    assert!(changed[0].0.contains("lasts: 1,") && changed[0].1.contains("lasts: 1.4,"));
    // The playhead's own sums are in `tracks`, and the next stretch counts from the last frame of this.
    assert!(
        changed[1..].iter().all(|(old, _)| old.contains("tracks: [")) && changed.len() <= 3,
        "{changed:?}"
    );
}

#[test]
fn long_list_of_numbers_is_reported_by_the_one_that_differs() {
    let face = |weight: f64| {
        let weights =
            (0..67).map(|index| if index == 12 { weight } else { 0.0 }).collect::<Vec<_>>();
        record(&format!("actors: {{ a: {{ nodes: [{{ name: face, morph: {weights:?} }}] }} }}"))
    };
    assert_eq!(
        face(0.5).compare(&stored(&face(0.0))).unwrap_err().to_string(),
        "at 0 s: actor `a`, node `face`, morph 12\n  snapshot: 0\n  now:      0.5\n  off by 0.5, with a tolerance of 0.0001"
    );
}

#[test]
fn runs_and_odd_names_read_back_as_they_were_written() {
    let long = "long ".repeat(300);
    let snapshot = record(&format!(
        r#"
duration: 4
actors: {{ "a.b: #c": {{ properties: {{ "{long}": 0 }} }} }}
tracks:
  - {{ type: property, actor: "a.b: #c", property: "{long}", keys: [{{ time: 0, value: 0 }}, {{ time: 3, value: 1 }}] }}
  - {{ type: custom, name: "x-\e", clips: [{{ start: 2, duration: 1, data: {{ "<<": [[], null, 18446744073709551615, "no"] }} }}] }}
  - {{ type: signal, markers: [{{ type: wait, name: "`", time: 1, choices: {{ "null": 2, "\n": 3 }} }}] }}"#
    ));
    assert_eq!(snapshot.to_string().matches("    like: ").count(), 2);
    assert_eq!(snapshot.compare(&stored(&snapshot)), Ok(()));
}

#[test]
fn recording_compares_with_a_snapshot_of_version_1() {
    let old = "{ version: 1, frames: [0], events: [0: { type: finished }], channels: { time: 0, lap: 0,
        state: finished, actors.a.active: true, actors.a.position: [0, 0, 2], actors.a.rotation: [0, 0, 0, 1] } }";
    let old = Snapshot::parse("a.snap.yaml", old.as_bytes()).unwrap();
    assert_eq!(record("actors: { a: { position: [0, 0, 2] } }").compare(&old), Ok(()));
    assert!(record("actors: { a: { position: [0, 0, 3] } }").compare(&old).is_err());
}

#[test]
fn damaged_summary_is_refused_with_its_cause() {
    for (runs, words) in [
        ("{ a: {} }", "a run with its `stretches`"),
        ("{ a: { like: { run: b, stretches: 1 } } }", "an earlier `run`"),
        ("{ a: { stretches: [{ lasts: 1, sums: { x: [1] } }] } }", "3 numbers"),
        ("{ a: { stretches: [{ last: 1 }] } }", "did you mean `lasts`?"),
    ] {
        let text = format!("{{ version: 2, runs: {runs} }}");
        let refusal = Snapshot::parse("a.yaml", text.as_bytes()).unwrap_err().to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
}
