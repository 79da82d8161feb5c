//! MP4, the burn-in and the contact sheet.

use std::{fs, io::Cursor, path::Path, process::Output};

use crate::{
    pictures::{CUBE, render},
    run::{command, run_in},
};

/// The cube slides, a jump plays a second again, and there is a sound at 0.75 s.
fn sliding() -> String {
    let latch = timeline_fixtures::path("assets/latch.wav");
    format!(
        "fps: 8{CUBE}  - {{ type: property, actor: cube, property: position, keys: [
      {{ time: 0, value: [1, 5, -4.5] }}, {{ time: 2, value: [-1, 5, -4.5] }}] }}
  - {{ type: audio, clips: [{{ file: {latch:?}, start: 0.75 }}] }}
  - {{ type: signal, markers: [{{ type: jump, time: 1.5, to: 0.5, times: 1 }}] }}"
    )
}

fn decode(png: &[u8]) -> (usize, Vec<[u8; 4]>) {
    let mut decoder = png::Decoder::new(Cursor::new(png));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![[0; 4]; reader.output_buffer_size().unwrap() / 4];
    (reader.next_frame(pixels.as_flattened_mut()).unwrap().width as usize, pixels)
}

fn mp4(folder: &Path, ffmpeg: &Path, options: &[&str]) -> Output {
    fs::write(folder.join("s.yaml"), sliding()).unwrap();
    let mut command = command(folder, &[&["render", "s.yaml", "-o", "a.mp4"], options].concat());
    command
        .env("TIMELINE_ROOT", timeline_fixtures::path(""))
        .env("TIMELINE_FFMPEG", ffmpeg)
        .output()
        .unwrap()
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|it| it.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// A shell script in place of `ffmpeg`.
#[cfg(unix)]
fn fake_ffmpeg(folder: &Path, body: &str) -> std::path::PathBuf {
    // A child writes it, since a file that this process held open could not be run by another thread's child.
    let script = format!("#!/bin/sh\n[ \"$1\" = -version ] && exit\n{body}\n");
    let mut shell = std::process::Command::new("sh");
    shell.current_dir(folder).args(["-c", "printf %s \"$0\" >ffmpeg && chmod +x ffmpeg", &script]);
    assert!(shell.status().unwrap().success());
    folder.join("ffmpeg")
}

#[cfg(unix)]
#[test]
fn parts_of_an_mp4_have_the_very_frames_and_samples_of_the_whole() {
    let folder = tempfile::tempdir().unwrap();
    let keep = "cat >frames; echo \"$@\" >call; for it; do case $it in file:*) cp \"${it#file:}\" sound; break; esac; done";
    let ffmpeg = fake_ffmpeg(folder.path(), keep);
    let [whole, first, second] = [&[][..], &["--to", "1.3"], &["--from", "1.3"]].map(|part| {
        let ran = mp4(folder.path(), &ffmpeg, &[&["--size", "32x24", "--burn-in"], part].concat());
        assert!(ran.status.success(), "{ran:?}");
        let sound = hound::WavReader::open(folder.path().join("sound")).unwrap().into_samples();
        (
            fs::read(folder.path().join("frames")).unwrap(),
            sound.map(Result::unwrap).collect::<Vec<f32>>(),
        )
    });
    assert_eq!((whole.0.len(), whole.1.len()), (24 * 32 * 24 * 4, 3 * 48_000 * 2));
    assert!(whole.0 == [first.0, second.0].concat() && whole.1 == [first.1, second.1].concat());
    // The sound starts at 0.75 s, and after the jump again at 1.75 s.
    let is_heard =
        |millis: usize| whole.1[millis * 96..][..20 * 96].iter().any(|sample| sample.abs() > 0.01);
    assert_eq!([730, 750, 1730, 1750].map(is_heard), [false, true, false, true]);
    assert!(
        fs::read_to_string(folder.path().join("call"))
            .unwrap()
            .contains("-video_size 32x24 -framerate 8/1")
    );
    assert_eq!(names(folder.path()), ["a.mp4", "call", "ffmpeg", "frames", "s.yaml", "sound"]);
}

#[cfg(unix)]
#[test]
fn a_failing_ffmpeg_is_quoted_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let ffmpeg = fake_ffmpeg(folder.path(), "echo \"Unknown encoder 'libx264'\" >&2; exit 1");
    let ran = mp4(folder.path(), &ffmpeg, &["--size", "320x240"]);
    let said = String::from_utf8_lossy(&ran.stderr);
    assert!(
        ran.status.code() == Some(1) && said.contains("`ffmpeg` failed: Unknown encoder"),
        "{said}"
    );
    assert_eq!(names(folder.path()), ["ffmpeg", "s.yaml"]);
}

#[test]
fn without_ffmpeg_the_error_says_how_to_get_it() {
    let folder = tempfile::tempdir().unwrap();
    let ran = mp4(folder.path(), &folder.path().join("absent"), &[]);
    let said = String::from_utf8_lossy(&ran.stderr);
    assert!(
        ran.status.code() == Some(1)
            && said.contains("was not found")
            && said.contains("install ffmpeg"),
        "{said}"
    );
    assert_eq!(names(folder.path()), ["s.yaml"]);
}

#[test]
fn options_that_do_not_fit_the_format_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("not.ttf"), "text").unwrap();
    for (call, status, cause) in [
        (["a.mp4", "--size", "33x20"], 2, "try `--size 34x20`"),
        (["a.gif", "--fps", "60"], 2, "from 1 to 50"),
        (["a.gif", "--sheet", "--burn-in"], 2, "`--sheet` is for a `.png`"),
        (["a.png", "--font", "not.ttf"], 1, "cannot use the font `not.ttf`: it is not"),
    ] {
        let ran = run_in(&folder, &[&["render", "-", "-o"], &call[..]].concat(), CUBE);
        assert!(ran.status == status && ran.err.contains(cause), "{ran:?}");
    }
}

#[test]
fn without_a_backdrop_a_png_is_clear_around_the_actors() {
    let (_, pixels) = decode(&render(
        "a.png",
        &["--size", "64x48", "--backdrop", "none", "--shading", "unlit"],
        CUBE,
    ));
    assert_eq!([pixels[24 * 64 + 5], pixels[24 * 64 + 44]], [[0; 4], [255, 0, 0, 255]]);
}

#[test]
fn a_burn_in_shows_the_shots_name_and_the_time() {
    let corners = |sequence: &str, at: &str| {
        let options = ["--size", "320x180", "--backdrop", "none", "--burn-in", "--at", at];
        let (_, pixels) = decode(&render("a.png", &options, sequence));
        [0, 160].map(|left| {
            pixels
                .chunks(320)
                .take(20)
                .flat_map(|row| row[left..][..160].to_vec())
                .collect::<Vec<_>>()
        })
    };
    let (plain, later) = (corners(CUBE, "0"), corners(CUBE, "1"));
    let named = corners(&CUBE.replace("actor: eye,", "actor: eye, name: opening,"), "0");
    assert!(plain[0] == later[0] && plain[1] != later[1]);
    assert!(plain[0] != named[0] && plain[1] == named[1]);
    let other = "actor: eye, name: other, start: 0, duration: 2, if: never }, { start: 0, actor: eye, name: opening,";
    assert!(corners(&CUBE.replace("actor: eye,", other), "0") == named);
    let last =
        "actor: eye, name: opening, start: 0, duration: 2 }, { start: 0, if: never, actor: eye,";
    assert!(corners(&CUBE.replace("actor: eye,", last), "0") == named);
}

#[test]
fn a_sheet_has_the_middle_of_each_shot_and_room_for_its_lines() {
    let cuts = "
actors:
  red: { position: [0, 5, -2], scale: [9, 9, 1], properties: { color: [1, 0, 0] } }
  blue: { position: [0, 5, 2], scale: [9, 9, 1], properties: { color: [0, 0, 1] } }
  ahead: { position: [0, 5, 0] }
  back: { position: [0, 5, 0], rotation: [0, 180, 0] }
tracks:
  - { type: camera, clips: [{ actor: ahead, end: 1 }, { actor: back, end: 2 }, { actor: ahead, end: 3 }] }
  - { type: activation, actor: blue, clips: [{ start: 1.4, end: 1.6 }] }
";
    let sheet = |sequence: &str, options: &[&str]| {
        decode(&render(
            "a.png",
            &[&["--sheet", "--size", "160x90", "--shading", "unlit"], options].concat(),
            sequence,
        ))
    };
    let cells = |pixels: &[[u8; 4]], colour| {
        pixels.iter().filter(|pixel| **pixel == colour).count() as f32 / (160.0 * 90.0)
    };
    let counts = |pixels: &[[u8; 4]]| {
        [[255, 0, 0, 255], [0, 0, 255, 255]].map(|colour| cells(pixels, colour))
    };
    let (width, plain) = sheet(cuts, &[]);
    assert_eq!(counts(&plain), [2.0, 1.0]);
    assert_eq!(counts(&sheet(cuts, &["--from", "1"]).1), [1.0, 1.0]);
    let spoken = format!(
        "{cuts}  - {{ type: subtitle, clips: [{{ text: One, start: 1, end: 1.5 }}, {{ text: Two, end: 2 }}] }}"
    );
    assert_eq!(
        (sheet(&spoken, &[]).1.len() - plain.len()) / width,
        2 * 13,
        "two lines of 13 pixels"
    );
}

#[test]
fn a_missing_glyph_and_a_missing_texture_are_warnings() {
    let folder = tempfile::tempdir().unwrap();
    let model =
        fs::read_to_string(timeline_fixtures::path("../fuzz/seeds/every_look.gltf")).unwrap();
    fs::write(folder.path().join("m.gltf"), model.replace("data:;base64,iVBOR", "gone.png?"))
        .unwrap();
    let sequence = "{ actors: { it: { model: m.gltf } }, tracks: [{ type: subtitle, clips: [{ text: \"\\U00050000\", end: 1 }] }] }";
    let ran = run_in(&folder, &["render", "-", "-o", "a.png", "--size", "64x48"], sequence);
    assert!(ran.status == 0 && ran.err.contains("(U+50000)"), "{ran:?}");
    assert!(
        ran.err.contains("`m.gltf`: images[0]: file not found")
            && ran.err.contains("drawn without that texture"),
        "{ran:?}"
    );
}

#[test]
fn a_long_name_of_a_shot_wraps_on_a_sheet() {
    let height = |name: &str| {
        let shot =
            format!("{{ type: camera, clips: [{{ actor: a, name: {name}, duration: 1 }}] }}");
        let text = format!("{{ fps: 1, actors: {{ a: }}, tracks: [{shot}] }}");
        let (width, pixels) = decode(&render("a.png", &["--sheet", "--size", "320x16"], &text));
        pixels.len() / width
    };
    assert!(height("1H_Melee_Attack_Slice_Diagonal_From_Above") > height("wide"));
}
