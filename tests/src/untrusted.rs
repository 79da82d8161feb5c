//! Feeds arbitrary bytes to each parser, for the fuzzer and for the quick mutation test.
//!
//! Each function returns whether the input was accepted, and panics if a rule is broken.

use std::sync::LazyLock;

use timeline_core::Time;
use timeline_render::{Cast, Style};
use timeline_tracks::{
    document::{Diagnostics, Document, Value},
    files::{gltf, import::Importer},
    kind::MemorySource,
    sequence::{Loader, Sequence},
    stage::Run,
    tracks::audio::AudioSource,
};

const SHOT: &str = "
actors: { hero: , cam: { camera: { fov: 40 } } }
tracks:
  - { type: camera, clips: [{ actor: cam, duration: 2 }] }
  - { type: signal, markers: [{ name: cue, time: 1 }] }";

static LOADER: LazyLock<Loader> = LazyLock::new(|| {
    let mut source =
        MemorySource::new().with("shot.yaml", SHOT).with("cast.yaml", "actors: { extra: }");
    for name in
        ["character.glb", "chime.wav", "footstep.wav", "latch.wav", "music.wav", "whoosh.wav"]
    {
        // Every sound is the shortest one, since decoding would take most of the time.
        let stand_in = if name.ends_with(".wav") { "footstep.wav" } else { name };
        let bytes =
            std::fs::read(timeline_fixtures::path("assets").join(stand_in)).expect("a fixture");
        source = source.with(format!("assets/{name}"), bytes);
    }
    Loader::new().with_source(source)
});

/// A refusal says something, and nothing that could command a terminal.
fn is_accepted(outcome: Result<Sequence, Diagnostics>) -> bool {
    let diagnostics = outcome.as_ref().map_or_else(|errors| errors, Sequence::warnings);
    assert_eq!(diagnostics.has_errors(), outcome.is_err(), "{diagnostics}");
    assert!(!diagnostics.to_string().contains(|c: char| c.is_control() && c != '\n'));
    outcome.is_ok()
}

/// A whole sequence file. What is accepted can be evaluated.
pub fn sequence(bytes: &[u8]) -> bool {
    let outcome = LOADER.load_contents("main.yaml", bytes);
    if let Ok(sequence) = &outcome {
        for time in [Time::from_millis(1500), sequence.duration()] {
            Run::frame_at(sequence, time).expect("a frame of a valid sequence");
        }
    }
    is_accepted(outcome)
}

/// A time spelling. What is accepted is within the limit, and spaces around it change nothing.
pub fn time(bytes: &[u8]) -> bool {
    static NAMES: LazyLock<Sequence> = LazyLock::new(|| {
        let text = "
fps: 29.97
labels: { hit: 1, door-open: 2, 2nd: 3, é: 3e8 }
tracks: [{ type: custom, kind: k, clips: [{ id: run, duration: 2 }] }]";
        Sequence::from_yaml(text).expect("a valid sequence")
    });
    let text = String::from_utf8_lossy(bytes);
    let time = NAMES.time(&text).ok();
    assert!(time.is_none_or(|time| time.is_within_limit()));
    assert_eq!(NAMES.time(&format!(" {text} ")).ok(), time);
    time.is_some()
}

/// The `when` of an animator's transition.
pub fn condition(bytes: &[u8]) -> bool {
    let still = [serde_json::json!({ "time": 1, "value": [0, 0, 0] })];
    let document = serde_json::json!({
        "animations": { "still": { "channels": [{ "property": "position", "keys": still }] } },
        "actors": { "hero": { "animator": {
            "parameters": { "speed": 0.0, "armed": false, "hit": "trigger" },
            "states": { "a": { "animation": "still" }, "b": { "animation": "still" } },
            "transitions": [{ "from": "a", "to": "b", "when": String::from_utf8_lossy(bytes) }],
        } } },
    });
    let root: Value = serde_json::from_value(document).expect("plain data");
    is_accepted(LOADER.build(&Document::new("main.yaml", root)))
}

/// A glTF or GLB file, whose external buffers are the file itself. Its animations fit its rig.
pub fn model(bytes: &[u8]) -> bool {
    let outcome = gltf::read(bytes, |_| Ok(bytes.to_vec()));
    match &outcome {
        Ok(model) => {
            model.animations().iter().for_each(|clip| drop(clip.bind_leniently(model.rig())))
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
    outcome.is_ok()
}

/// A model of any format, which is decoded and drawn. It is accepted if nothing in it is warned of.
pub fn picture(bytes: &[u8]) -> bool {
    let loader = Loader::new().with_source(MemorySource::new().with("m.glb", bytes));
    let Ok(sequence) = loader.load_contents("main.yaml", "actors: { it: { model: m.glb } }") else {
        return false;
    };
    let run = Run::at(&sequence, Time::ZERO, 1.0).expect("a frame of a valid sequence");
    let cast = Cast::new(&run, Style::default());
    cast.picture(run.stage(), 1.0).draw([24, 24]);
    cast.warnings().is_empty()
}

/// A sound file. What is accepted has finite levels.
pub fn sound(bytes: &[u8]) -> bool {
    let levels = AudioSource::from_bytes("sound", bytes.to_vec()).and_then(|sound| sound.levels());
    assert!(levels.as_ref().map_or(true, |levels| levels.rms.is_finite()));
    levels.is_ok()
}

/// A Unity timeline.
pub fn unity(bytes: &[u8]) -> bool {
    imported("nowhere/in.playable", bytes)
}

/// An OpenTimelineIO file.
pub fn otio(bytes: &[u8]) -> bool {
    imported("nowhere/in.otio", bytes)
}

/// What is imported is a sequence that can be evaluated.
fn imported(name: &str, bytes: &[u8]) -> bool {
    match Importer::new().import_contents(name, bytes, "nowhere/out.yaml") {
        Ok(imported) => assert!(sequence(imported.text().as_bytes()), "{}", imported.text()),
        Err(error) => {
            assert!(!error.to_string().is_empty());
            return false;
        }
    }
    true
}
