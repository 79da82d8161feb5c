//! What an author writes is either used or spoken of.

use timeline_tracks::{
    Sequence, Stage, Time, edit::EditSession, kind::MemorySource, sequence::Loader,
};

const NAMES: &str = "
labels: { x-hit: 1, x-late: x-hit + 2f, x-note: the labels of act one, x-by: alice }
properties: { x-fade: 0.5, x-meta: { a: 1 } }
actors:
  x-defaults: &defaults { position: [0, 1, 0] }
  x-editor: { folded: true }
  x-note: the cast
  x-wing: { <<: *defaults }
  x-extra:
  hero: { properties: { x-speed: &speed 1, y-speed: *speed, x-mood: calm } }
tracks:
  - type: subtitle
    clips: [{ duration: 4, text: { x-context: hero, x-id: 12, en: Hello } }]
    markers: [{ type: wait, time: 1, choices: { x-ray: 0, x-end: end, leave: 2, x-why: a test } }]
";

#[test]
fn name_that_begins_with_x_stays_and_a_note_beside_it_does_not() {
    let session = EditSession::from_contents(Loader::new(), "a.yaml", NAMES).unwrap();
    for sequence in [&Sequence::from_yaml(NAMES).unwrap(), session.sequence()] {
        assert!(sequence.times().labels().map(|it| it.0).eq(["x-hit", "x-late"]));
        assert!(sequence.locales().iter().eq(["en"]));
        let mut stage = Stage::new();
        let player = stage.play(sequence).unwrap();
        stage.advance(Time::from_secs(2));
        let frame = serde_json::to_value(stage.frame(player).unwrap()).unwrap();
        let keys =
            |map: &serde_json::Value| Vec::from_iter(map.as_object().unwrap().keys().cloned());
        assert_eq!(keys(&frame["actors"]), ["x-wing", "x-extra", "hero"]);
        assert_eq!(keys(&frame["actors"]["hero"]["properties"]), ["x-speed", "y-speed", "x-mood"]);
        assert_eq!(keys(&frame["properties"]), ["x-fade"]);
        let (_, wait) = sequence.timeline().all_markers().next().unwrap();
        assert!(wait.choices().iter().map(|it| &*it.0).eq(["x-ray", "x-end", "leave"]));
    }
}

#[test]
fn slip_in_an_actor_whose_name_begins_with_x_is_an_error() {
    let error = Sequence::from_yaml("actors: { x-wing: { positon: [1, 0, 0] } }").unwrap_err();
    assert!(error.to_string().contains("did you mean `position`?"), "{error}");
}

#[test]
fn what_is_left_out_or_cannot_be_heard_is_warned_of() {
    let chime = std::fs::read(timeline_fixtures::path("assets/chime.wav")).unwrap();
    let audio = |track, clip| {
        format!("tracks: [{{ type: audio, {track} clips: [{{ file: a.wav, {clip} }}] }}]")
    };
    let files = MemorySource::new().with("a.wav", chime).with("part.yaml", audio("", "speed: 4"));
    let loader = Loader::new().with_source(files);
    let nested = |speed| {
        format!("tracks: [{{ type: control, clips: [{{ sequence: part.yaml, speed: {speed} }}] }}]")
    };
    let cases = [
        ("include: part.yaml".into(), Some("the `tracks` of an included file are left out")),
        (audio("", "speed: 17"), Some("silent beyond 16 times")),
        (audio("", "speed: 16"), None),
        (audio("muted: true,", "speed: 17"), None),
        (audio("", "clip_in: 60, duration: 1"), Some("past the end of its file")),
        (audio("", "clip_in: 60, duration: 1, loop: true"), None),
        (audio("", "volume: 0"), Some("its volume is 0")),
        (audio("volume: 0,", ""), Some("its track's volume is 0")),
        (nested(5), Some("`a` makes no sound here")),
        (nested(4), None),
        ("name: Take #2\n".into(), Some("`#2` is a comment")),
    ];
    for (text, expected) in cases {
        let session = EditSession::from_contents(loader.clone(), "s.yaml", &text).unwrap();
        for sequence in [&loader.load_contents("s.yaml", &text).unwrap(), session.sequence()] {
            let said = sequence.warnings().to_string();
            assert!(
                expected.map_or(sequence.warnings().is_empty(), |it| said.contains(it)),
                "{text}: {said}"
            );
        }
    }
}
