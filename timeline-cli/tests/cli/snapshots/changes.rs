//! What a changed sequence makes `test` say.

use super::{Project, assert_says};

const DOOR: &str = "
fps: 30
animations:
  open:
    channels:
      - node: bolt
        property: position
        keys:
          - { time: 0, value: [0, 0, 0] }
          - { time: 1, value: [0.2, 0, 0] }
          - { time: 1.05, value: [0.25, 0, 0] }
          - { time: 1.1, value: [0.3, 0, 0] }
          - { time: 1.9, value: [0.4, 0, 0] }
          - { time: 2, value: [0.5, 0, 0] }
actors:
  door: { nodes: [{ name: bolt }, { name: pin, parent: bolt }] }
tracks:
  - { type: animation, name: lock, actor: door, clips: [{ animation: open, start: 1 }] }
  - { type: audio, name: music, volume: -6dB, clips: [{ file: music.wav, duration: 5, loop: true }] }
  - { type: audio, name: effects, volume: -12dB, clips: [{ file: chime.wav, start: 3 }] }
  - { type: signal, markers: [{ name: click, time: 75f, payload: { force: 0.4 } }] }
";

/// The door, with its snapshot written.
fn door(tests: &str) -> Project {
    let project = Project::new(&[("door.yaml", &format!("{DOOR}{tests}"))]);
    for name in ["music.wav", "chime.wav"] {
        project.write(name, std::fs::read(timeline_fixtures::path("assets").join(name)).unwrap());
    }
    project.test(&["--update"], 0);
    project
}

fn edit(project: &Project, from: &str, to: &str) {
    let text = project.read("door.yaml");
    assert_says(&text, &[from]);
    project.write("door.yaml", text.replace(from, to));
}

fn failure_after(from: &str, to: &str) -> String {
    let project = door("");
    edit(&project, from, to);
    project.test(&[], 1).out
}

#[test]
fn key_changed_by_a_centimetre_fails_and_is_named() {
    assert_eq!(
        failure_after("[0.25, 0, 0]", "[0.26, 0, 0]"),
        "\
FAILED  door.yaml
        the run differs from `snapshots/door.snap.yaml`
        animation `open` has `[0.26, 0, 0]` in place of `[0.25, 0, 0]` for `value` of the key at `1.05` of channel `bolt.position`
        at 2.033333 s: actor `door`, node `bolt`, position
          snapshot: [0.23333, 0, 0]
          now:      [0.24, 0, 0]
          off by 0.00667, and by 0.01 at 2.05 s, with a tolerance of 0.0001
        and 8 more differences
1 test: 1 failed
"
    );
}

#[test]
fn key_at_the_very_end_of_a_clip_is_guarded_too() {
    assert_says(
        &failure_after("[0.5, 0, 0]", "[0.51, 0, 0]"),
        &["at 2.933333 s: actor `door`, node `bolt`"],
    );
}

#[test]
fn marker_moved_by_a_frame_fails_and_is_named() {
    let out = failure_after("75f", "76f");
    assert_says(&out, &["at 2.5 s: signal `click`", "now:      at 2.533333 s", "0.033333 s later"]);
    assert!(!out.contains("more difference"), "{out}");
    assert_says(
        &failure_after("force: 0.4", "force: 0.5"),
        &["signal `click`", "force: 0.4", "force: 0.5"],
    );
}

#[test]
fn volume_changed_by_a_decibel_fails_and_its_track_is_named() {
    let out = failure_after("-6dB", "-5dB");
    assert_says(
        &out,
        &["at 0 s: the volume of the sound", "1.00 dB louder", "best fit track `music`\n"],
    );
    let out = failure_after("-12dB", "-13dB");
    assert_says(
        &out,
        &["at 3 s: the volume of the sound", "dB quieter", "best fit track `effects`\n"],
    );
}

#[test]
fn change_within_the_tolerance_passes_and_is_not_written() {
    let project = door("");
    let before = project.read("snapshots/door.snap.yaml");
    edit(&project, "[0.25, 0, 0]", "[0.25005, 0, 0]");
    project.test(&[], 0);
    assert_eq!(project.test(&["--update"], 0).out, "ok      door.yaml\n1 test: 1 passed\n");
    assert_eq!(project.read("snapshots/door.snap.yaml"), before);

    edit(&project, "[0.5, 0, 0]", "[0.6, 0, 0]");
    assert_says(&project.test(&["--update"], 0).out, &["updated door.yaml"]);
    assert_ne!(project.read("snapshots/door.snap.yaml"), before);
    assert_eq!(project.list("snapshots"), ["door.snap.yaml"]);
    project.test(&[], 0);
}

#[test]
fn each_listed_test_has_its_own_frames_selection_and_tolerance() {
    let project = door(
        "tests:
  - { name: loose, tolerance: 0.05 }
  - { name: heard, select: [sound, events] }
  - { name: coarse, step: 1, until: 3, select: [door] }
  - { name: still, at: [2.05, 0], select: [door.pin.world_position] }",
    );
    edit(&project, "[0.25, 0, 0]", "[0.26, 0, 0]");
    let out = project.test(&[], 1).out;
    assert_says(
        &out,
        &["FAILED  door.yaml::still", "node `pin`, world_position", "3 passed, 1 failed"],
    );
    assert_says(
        &project.read("snapshots/door@coarse.snap.yaml"),
        &["frames:\n  - 0\n  - 1\n  - 2\n  - 3\n\nchannels:"],
    );
}

#[test]
fn scripts_and_locales_are_played_and_frames_follow_the_playhead() {
    let story = "
locale: en
tracks:
  - { type: subtitle, clips: [{ text: { en: Yes, fr: Oui }, start: 1, end: 1.02 }] }
  - { type: signal, markers: [{ type: wait, name: ask, time: 1 }, { name: done, time: 2 }] }
tests: [{ name: patient, script: host.yaml, locale: fr }]";
    let host = "[{ at: 4, do: speed, value: 0.5 }, { at: 5, do: continue }]";
    let project = Project::new(&[("story.yaml", story), ("host.yaml", host)]);
    assert_says(
        &project.test(&["--update", "--promises"], 0).out,
        &["2 tests: 1 passed, 1 created"],
    );
    assert_says(
        &project.read("snapshots/story@patient.snap.yaml"),
        &[
            "- { 0: { subtitles.0.text: Oui } }\n",
            "- { 0.04: { subtitles.0.text: null } }\n",
            "{ type: signal, name: done } }\n",
        ],
    );
}

#[test]
fn stored_snapshot_reads_as_a_line_for_each_event_and_channel() {
    let project = door("tests: [{ name: short, step: 1, until: 3 }]");
    let stored = project.read("snapshots/door@short.snap.yaml");
    assert_says(
        &stored,
        &[
            "\nversion: 2\n",
            "\n  - { 2.5: { type: signal, name: click, payload: { force: 0.4 } } }\n",
        ],
    );
    assert_says(&stored, &["\n  actors.door.nodes.pin.position: [0, 0, 0]\n", "\nsound:"]);
    assert_says(
        &stored,
        &["\n  actors.door.nodes.bolt.position: { 0: [0, 0, 0], 2: [0.2, 0, 0], 3: [0, 0, 0] }\n"],
    );
    serde_yaml::from_str::<serde_yaml::Value>(&stored).unwrap();
}

#[test]
fn level_of_a_steady_sound_is_its_amplitude_in_decibels() {
    let project = Project::new(&[(
        "a.yaml",
        "tracks: [{ type: audio, volume: 0.2, clips: [{ file: half.wav }] }]",
    )]);
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 48_000,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut wav = hound::WavWriter::create(project.0.path().join("half.wav"), spec).unwrap();
    (0..24_000).for_each(|_| wav.write_sample(0.5_f32).unwrap());
    wav.finalize().unwrap();
    project.test(&["--update"], 0);
    let stored = project.read("snapshots/a.snap.yaml");
    assert!(stored.contains("\n        level: [-20, -20]\n"), "{stored}");
}
