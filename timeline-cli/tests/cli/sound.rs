//! `render` to WAV, `play` with no device, and `info` on a sound.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::run::{Ran, run_in};

/// A folder with `noise.wav`, a second of white noise in stereo, and `sequence.yaml`.
pub fn folder(sequence: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: 48_000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(folder.path().join("noise.wav"), spec).unwrap();
    let mut state = 1_u32;
    for _ in 0..96_000 {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        writer.write_sample((state >> 16) as i16 / 2).unwrap();
    }
    writer.finalize().unwrap();
    fs::write(folder.path().join("sequence.yaml"), sequence).unwrap();
    folder
}

fn render(folder: &TempDir, options: &[&str]) -> Ran {
    run_in(folder, &[&["render", "sequence.yaml", "-o", "out.wav"], options].concat(), "")
}

/// Renders, and returns left and right in turn.
pub fn rendered(folder: &TempDir, options: &[&str]) -> Vec<f32> {
    let ran = render(folder, options);
    assert_eq!((ran.status, &*ran.out, &*ran.err), (0, "", ""));
    let reader = hound::WavReader::open(folder.path().join("out.wav")).unwrap();
    assert_eq!((reader.spec().channels, reader.spec().bits_per_sample), (2, 32));
    reader.into_samples().map(Result::unwrap).collect()
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn a_render_has_the_runs_length_and_the_sources_samples() {
    let folder = folder(
        "{ duration: 2, tracks: [{ type: audio, clips: [{ file: noise.wav, start: 0.501 }] }] }",
    );
    let source =
        hound::WavReader::open(folder.path().join("noise.wav")).unwrap().into_samples::<i16>();
    let mut wanted = vec![0.0; 2 * 24_048];
    wanted.extend(source.map(|sample| f32::from(sample.unwrap()) / 32_768.0));
    wanted.resize(2 * 96_000, 0.0);
    assert!(rendered(&folder, &[]) == wanted);
    assert_eq!(rendered(&folder, &["--rate", "8000", "--to", "0.5"]).len(), 2 * 4000);
    assert_eq!(names(folder.path()), ["noise.wav", "out.wav", "sequence.yaml"]);
}

#[test]
fn from_and_to_give_exactly_that_part_of_the_whole() {
    let folder = folder("
labels: { cut: 0.30001 }
buses: { hall: { volume: 0.5, effects: [{ type: reverb }] } }
tracks: [{ type: audio, bus: hall, clips: [{ file: noise.wav, duration: 0.6, speed: 0.9, ease_out: 0.4 }] }]");
    let parts = [&["--to", "cut"][..], &["--from", "cut", "--to", "27f"], &["--from", "450ms"]];
    assert!(parts.map(|options| rendered(&folder, options)).concat() == rendered(&folder, &[]));
}

#[test]
fn a_part_far_into_a_run_does_not_wait_for_all_before_it() {
    let folder = folder("tracks: [{ type: audio, clips: [{ file: noise.wav, start: 30000000 }] }]");
    let far = rendered(&folder, &["--from", "30000000", "--rate", "8000", "--to", "30000000.01"]);
    assert!(far.len() == 160 && far.iter().all(|&sample| sample != 0.0));
}

#[test]
fn a_script_and_a_locale_shape_the_render() {
    let folder = folder(
        "{ locale: en, tracks: [{ type: audio, clips: [{ file: { en: missing.wav, fr: noise.wav } }] }] }",
    );
    fs::write(
        folder.path().join("host.yaml"),
        "[{ at: 0.25, do: pause }, { at: 0.75, do: resume }]",
    )
    .unwrap();
    let heard = rendered(&folder, &["--script", "host.yaml", "--locale", "fr"]);
    assert_eq!(heard.len(), 2 * 72_000);
    assert!(heard[2 * 12_240..2 * 36_000].iter().all(|&sample| sample == 0.0));
}

#[test]
fn clipping_is_a_warning_with_its_time() {
    let folder = folder(
        "tracks: [{ type: audio, clips: [{ file: noise.wav }, { file: noise.wav, volume: 8 }] }]",
    );
    let ran = render(&folder, &[]);
    assert_eq!(ran.status, 0);
    assert!(
        ran.err.starts_with("warning: clipping at 1.000 s: the mix peaks 12.04 dB over"),
        "{}",
        ran.err
    );
    rendered(&folder, &["--to", "1"]);
}

#[test]
fn a_render_that_fails_leaves_the_old_file_and_no_other() {
    for (sequence, options, status, message) in [
        (
            "tracks: [{ type: audio, clips: [{ file: empty.ogg }] }]",
            &[][..],
            1,
            "empty.ogg`: it is empty",
        ),
        (
            "tracks: [{ type: audio, clips: [{ file: out.wav }] }]",
            &[],
            2,
            "will not be written over",
        ),
        ("duration: 20000", &[], 1, "4 GiB"),
        ("duration: 1", &["--from", "2"], 2, "after the end"),
        ("duration: 1", &["--from", "-1"], 2, "negative"),
        ("duration: 1", &["--rate", "0"], 2, "--rate"),
    ] {
        let folder = folder(sequence);
        let old = fs::read(folder.path().join("noise.wav")).unwrap();
        fs::write(folder.path().join("out.wav"), &old).unwrap();
        fs::write(folder.path().join("empty.ogg"), "").unwrap();
        let ran = render(&folder, options);
        assert!(ran.status == status && ran.err.contains(message), "{sequence}: {ran:?}");
        assert!(fs::read(folder.path().join("out.wav")).unwrap() == old);
        assert_eq!(names(folder.path()), ["empty.ogg", "noise.wav", "out.wav", "sequence.yaml"]);
    }
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    let folder = folder("duration: 0.1");
    for (output, status) in [("nowhere/out.wav", 1), ("out.mov", 2)] {
        let ran = run_in(&folder, &["render", "sequence.yaml", "-o", output], "");
        assert!(ran.status == status && ran.err.contains(output), "{ran:?}");
    }
}

#[test]
fn info_describes_a_sound() {
    let folder = folder("");
    let info = &run_in(&folder, &["info", "noise.wav", "--format", "json"], "").json()[0];
    assert_eq!(
        (&info["frames"], &info["channels"], &info["duration"]),
        (&48_000.into(), &2.into(), &1.0.into())
    );
    assert!((info["rms"].as_f64().unwrap() - 0.5 / 3_f64.sqrt()).abs() < 0.01);
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "alsa")))]
fn with_no_device_play_warns_once_and_prints_every_event() {
    let folder = folder("
wrap: loop
tracks: [{ type: audio, clips: [{ file: noise.wav, duration: 0.2 }], markers: [{ name: bang, time: 0.1 }] }]");
    let mut play = crate::run::command(&folder, &["play", "sequence.yaml"]);
    let output = play
        .env("PULSE_SERVER", format!("unix:{}", folder.path().join("none").display()))
        .output()
        .unwrap();
    let (out, err) =
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert!(
        output.status.success()
            && err.starts_with("warning: no audio device")
            && err.lines().count() == 1,
        "{err}"
    );
    let events = Ran { status: 0, out, err }.json();
    assert_eq!(
        events.iter().map(|event| event["type"].as_str().unwrap()).collect::<Vec<_>>(),
        ["signal", "looped"]
    );
    assert_eq!(events[0]["name"], "bang");
}
