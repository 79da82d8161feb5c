use std::fs;

use crate::run::{run, run_in};

pub fn render(name: &str, options: &[&str], sequence: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    let ran = run(&[&["render", "-", "-o", path.to_str().unwrap()], options].concat(), sequence);
    assert_eq!(ran.status, 0, "{}", ran.err);
    fs::read(path).unwrap()
}

fn chart(options: &[&str], sequence: &str) -> String {
    String::from_utf8(render("a.svg", options, sequence)).unwrap()
}

const SIZE: [usize; 2] = [64, 48];

/// Each frame as it shows, with its delay in hundredths of a second.
fn film(options: &[&str], sequence: &str) -> Vec<(Vec<[u8; 3]>, u16)> {
    let bytes = render("a.gif", &[&["--size", "64x48"], options].concat(), sequence);
    let mut decoding = gif::DecodeOptions::new();
    decoding.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = decoding.read_info(&bytes[..]).unwrap();
    let (mut shown, mut frames) = (vec![[255, 0, 255]; SIZE[0] * SIZE[1]], Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
        for (place, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            shown[(top + place / width) * SIZE[0] + left + place % width] =
                [pixel[0], pixel[1], pixel[2]];
        }
        frames.push((shown.clone(), frame.delay));
    }
    frames
}

/// A red cube of side 1 whose front is 4 m from a camera that sees 4 m of height there.
pub const CUBE: &str = "
actors:
  cube: { position: [1, 5, -4.5], scale: [1, 1, 1.0001], properties: { color: [1, 0, 0] } }
  eye: { position: [0, 5, 0], camera: { fov: 53.1301 } }
tracks:
  - { type: camera, clips: [{ actor: eye, end: 2 }] }
";

fn still(options: &[&str], sequence: &str) -> Vec<[u8; 3]> {
    let bytes = render("a.png", &[&["--size", "64x48"], options].concat(), sequence);
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![[0; 3]; SIZE[0] * SIZE[1]];
    let frame = reader.next_frame(pixels.as_flattened_mut()).unwrap();
    assert_eq!((frame.width, frame.height, frame.color_type), (64, 48, png::ColorType::Rgb));
    pixels
}

#[test]
fn still_shows_the_run_at_its_clock_time() {
    let sliding = format!(
        "{CUBE}  - {{ type: property, actor: cube, property: position, keys: [
      {{ time: 0, value: [1, 5, -4.5] }}, {{ time: 2, value: [-1, 5, -4.5] }}] }}
  - {{ type: signal, markers: [{{ type: jump, time: 1.5, to: 0.5, times: 1 }}] }}"
    );
    let red_columns = |options: &[&str]| {
        let row = still(options, &sliding).split_off(24 * SIZE[0]);
        let red = (0..SIZE[0]).filter(|&x| matches!(row[x], [120..=255, 0..60, 0..60]));
        (red.clone().min().unwrap(), red.max().unwrap())
    };
    // At 12 pixels a metre, from the middle at 32.
    assert_eq!(red_columns(&[]).1, 49);
    assert_eq!(red_columns(&["--at", "1"]), (26, 37));
    assert_eq!(red_columns(&["--at", "2"]), (26, 37), "the jump has led back by a second");
    assert_eq!(red_columns(&["--at", "3"]).0, 14);
}

#[test]
fn only_a_still_takes_a_moment_and_it_takes_no_span() {
    let folder = tempfile::tempdir().unwrap();
    for (call, cause) in [
        (["a.png", "--to", "1"], "shows one moment"),
        (["a.png", "--from", "1"], "shows one moment"),
        (["a.png", "--at", "-1"], "cannot be negative"),
        (["a.gif", "--at", "1"], "is for a `.png`"),
    ] {
        let ran = run_in(&folder, &[&["render", "-", "-o"], &call[..]].concat(), CUBE);
        assert!(ran.status == 2 && ran.err.contains(cause), "{ran:?}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn actor_appears_where_the_cameras_lens_puts_it() {
    let (pixels, _) = &film(&["--to", "0"], CUBE)[0];
    let is_red = |x: usize, y: usize| matches!(pixels[y * SIZE[0] + x], [120..=255, 0..60, 0..60]);
    // At 12 pixels a metre its front is 6 to 18 right of the middle, and 6 above and below it.
    assert!(is_red(38, 18) && is_red(49, 29));
    assert!(!is_red(50, 24) && !is_red(44, 17) && !is_red(44, 30) && !is_red(35, 24));
}

#[test]
fn film_lasts_as_long_as_its_part_of_the_run_and_still_frames_are_joined() {
    let sequence =
        format!("{CUBE}  - {{ type: activation, actor: cube, clips: [{{ start: 0, end: 1 }}] }}");
    for fps in ["25", "30"] {
        let delays: Vec<_> = film(&["--from", "0.6", "--to", "1.5", "--fps", fps], &sequence)
            .iter()
            .map(|frame| frame.1)
            .collect();
        assert_eq!(delays, [40, 50], "at {fps}");
    }
}

#[test]
fn fade_darkens_the_picture_but_not_the_subtitles() {
    let sequence = format!(
        "{CUBE}  - {{ type: property, property: fade, keys: [{{ time: 0, value: 0 }}, {{ time: 1, value: 1 }}] }}
  - {{ type: subtitle, clips: [{{ text: END, start: 1.5, end: 2 }}] }}"
    );
    let frames = film(&["--fps", "2"], &sequence);
    let corner = |frame: usize| i32::from(frames[frame].0[0][2]);
    assert!(
        (corner(0) - 2 * corner(1)).abs() <= 8 && corner(0) > 200,
        "{} {}",
        corner(0),
        corner(1)
    );
    assert!(frames[2].0.iter().all(|pixel| *pixel == [0; 3]));
    assert!(frames[3].0.iter().any(|pixel| pixel[0] > 150));
}

#[test]
fn chart_has_weights_waveforms_keys_and_markers() {
    let sequence = "
name: gate
output_weight: { fade_in: 0.5 }
labels: { knock: 1 }
actors: { guard: { model: assets/character.glb } }
tracks:
  - { type: animation, actor: guard, clips: [{ animation: walk, end: 3 }, { animation: run, start: 2, end: 4 }] }
  - { type: audio, clips: [{ file: assets/latch.wav, start: knock }] }
  - { type: property, property: fade, keys: [{ time: 0, value: 1 }, { time: 1, value: 0 }] }
  - { type: signal, markers: [{ name: again, type: jump, time: 3.5, to: knock }] }";
    let svg = chart(&[], sequence);
    // The lanes are 780 wide from 156, so a second is 195.
    for part in [
        "x='546.0' y='143' width='390.0'",
        "<title>again: 3.500 s</title>",
        "H351.0m",
        "<circle cx='351.0'",
        "fill-opacity='0.85' points='351.5,",
        ">knock<",
        ">output weight<",
    ] {
        assert!(svg.contains(part), "no {part} in {svg}");
    }
    let part = chart(&["--from", "3", "--to", "4"], sequence);
    assert!(
        part.contains("<title>run: 2.000")
            && !part.contains("<title>walk")
            && !part.contains("knock")
    );
}

#[test]
fn users_text_stays_text_in_a_chart() {
    let name = r#""</text><script>&\e\uffff""#;
    let sequence = format!(
        "{{ name: {name}, tracks: [{{ type: subtitle, name: {name}, clips: [{{ text: {name}, end: 9 }}], markers: [{{ name: {name}, time: 1 }}] }}] }}"
    );
    let svg = chart(&[], &sequence);
    assert!(svg.contains("&lt;/text&gt;&lt;script&gt;&amp;\\u{1b}\u{fffd}"), "{svg}");
    assert!(!svg.contains("<script") && !svg.contains(['\x1b', '\u{ffff}']));
}

#[test]
fn chart_does_not_grow_with_clips_too_thin_to_see() {
    let clips = vec!["{ text: a, duration: 1 }"; 5000].join(",");
    assert!(
        chart(&[], &format!("tracks: [{{ type: subtitle, clips: [{clips}] }}]")).len() < 200_000
    );
}

#[test]
fn refused_render_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    for (name, old) in [("a.gif", "GIF89a"), ("a.srt", "1\n00:00:00,000 --> 00:00:01,000\nOld\n")] {
        fs::write(folder.path().join(name), old).unwrap();
        let ran = run_in(&folder, &["render", "-", "-o", name], "duration: 1000000");
        assert!(ran.status == 1 && ran.err.contains("limit of a million"), "{ran:?}");
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), old.as_bytes());
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn chart_traces_a_run_that_never_ends() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("pause.yaml");
    fs::write(&script, "[{ at: 1, do: pause }]").unwrap();
    assert!(chart(&["--script", script.to_str().unwrap()], "duration: 4").contains("playhead"));
}
