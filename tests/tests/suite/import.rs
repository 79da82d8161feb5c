//! Importing from Unity and OpenTimelineIO.

mod otio;
mod unity_cameras;
mod unity_characters;
mod unity_corpus;
mod unity_files;
mod unity_project;
mod unity_scene;

use std::path::Path;

use serde_json::Value;
use timeline_tracks::files::import::{Imported, Importer};
use timeline_tracks::{Sequence, Time};

/// Imports a file, writes the result to a folder, and loads it from there.
fn import(importer: &Importer, file: &Path) -> (Imported, Sequence) {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out.yaml");
    let imported = importer
        .import(file, &output)
        .unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    imported.files().for_each(|(path, text)| std::fs::write(path, text).unwrap());
    (imported, Sequence::load(output).unwrap())
}

fn facts(folder: &Path) -> serde_json::Map<String, Value> {
    serde_json::from_slice(&std::fs::read(folder.join("facts.json")).unwrap()).unwrap()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn is_near(time: Time, seconds: &Value) -> bool {
    (time.as_secs_f64() - seconds.as_f64().unwrap()).abs() <= 1e-6
}

fn refusal(name: &str, bytes: &[u8]) -> String {
    Importer::new().import_contents(name, bytes, "out.yaml").unwrap_err().to_string()
}

#[test]
fn a_file_that_cannot_be_read_is_called_what_it_is() {
    let whole = include_str!("../../unity/Assets/Intro.playable");
    let cut = &whole[..whole.rfind("--- !u!").unwrap()];
    let cases: [(&str, &[u8], &str); 9] = [
        (
            "a.playable",
            b"\0\0\0\x16\0\0\0\x002021.3",
            "it is a binary file; in Unity, set Asset Serialization to Force Text",
        ),
        ("a.playable", b"", "it is empty"),
        ("a.playable", b"tracks: []", "neither a Unity text asset nor OpenTimelineIO"),
        ("a.anim", b"--- !u!74 &1\nAnimationClip:\n  m_Name: a\n", "holds no timeline"),
        ("a.playable", cut.as_bytes(), "damaged or cut short"),
        (
            "a.playable",
            b"--- !u!114 &11400000\nMonoBehaviour:\n<<<<<<< HEAD\n",
            "line 3 begins a merge conflict",
        ),
        (
            "a.playable",
            b"--- !u!114 &11400000\nMonoBehaviour:\n  m_Script: {fileID: 1\n",
            "damaged at line",
        ),
        ("a.otio", br#"{ "OTIO_SCHEMA": "Timeline.1", "tracks": {"#, "not valid OpenTimelineIO"),
        ("a.otioz", b"PK\x03\x04", "zip archive"),
    ];
    for (name, bytes, cause) in cases {
        let error = refusal(name, bytes);
        assert!(error.starts_with(&format!("`{name}`: ")) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_track_in_a_muted_group_adds_no_length_whether_or_not_it_is_muted_itself() {
    let length = |own: u8| {
        let text = format!(
            "--- !u!114 &11400000
MonoBehaviour:
  m_Script: {{fileID: 11500000, guid: bfda56da833e2384a9677cd3c976a436, type: 3}}
  m_Tracks:
  - {{fileID: 1}}
--- !u!114 &1
MonoBehaviour:
  m_Script: {{fileID: 11500000, guid: d0fc6f5187a81dc47999eefade6f0935, type: 3}}
  m_Muted: 1
  m_Children:
  - {{fileID: 2}}
--- !u!114 &2
MonoBehaviour:
  m_Script: {{fileID: 11500000, guid: 21bf7f712d84d26478ebe6a299f21738, type: 3}}
  m_Muted: {own}
  m_Clips:
  - m_Start: 1
    m_Duration: 2
"
        );
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.playable");
        std::fs::write(&file, text).unwrap();
        import(&Importer::new(), &file).1.duration()
    };
    assert_eq!([length(0), length(1)], [Time::ZERO; 2]);
}

#[test]
fn unitys_own_types_are_known_whichever_guid_their_old_library_had() {
    let text = "--- !u!114 &11400000
MonoBehaviour:
  m_Script: {fileID: 337831424, guid: 844f815391db42d49455cbf1a7bfc434, type: 3}
  m_EditorSettings: {fps: 24}
  m_Tracks: [{fileID: 1}]
--- !u!114 &1
MonoBehaviour:
  m_Script: {fileID: 46519060, guid: 844f815391db42d49455cbf1a7bfc434, type: 3}
  m_Clips: [{m_Version: 1, m_Start: 0, m_Duration: 2, m_TimeScale: 1.4999999999999998}]
";
    let imported =
        Importer::new().import_contents("a.playable", text.as_bytes(), "a.yaml").unwrap();
    for part in ["fps: 24\n", "type: activation", "speed: 1.5 "] {
        assert!(imported.text().contains(part), "{}", imported.text());
    }
}
