//! Mouths that move with their lines.

use std::f64::consts::TAU;

use timeline_tests::story::loader;
use timeline_tracks::Sequence;
use timeline_tracks::kind::MemorySource;
use timeline_tracks::testing::Plan;

use crate::{in_corpus, run_at};

const VRM: &str = "aa: 0, ih: 0, ou: 0, ee: 0, oh: 0, happy: 0.5";
const CUES: &str = "0.00\tX\n0.20\tD\n0.60\tF\n1.00\tA\n1.20\tB\n1.60\tX\n";

/// A WAV of half-second parts. Each is a voice of 120 Hz with two resonances, or silence.
fn voice(parts: &[Option<[f64; 2]>], level: f64) -> Vec<u8> {
    const RATE: u32 = 16_000;
    let sample = |index: u32, resonances: [f64; 2]| {
        let harmonic = |hertz: f64| {
            let gain: f64 = resonances
                .iter()
                .map(|it| 1.0 / (1.0 + ((hertz - it) / 90.0).powi(2)) * (300.0 / it).sqrt())
                .sum();
            gain * (TAU * hertz * f64::from(index) / f64::from(RATE)).sin()
        };
        (1..30).map(|it| harmonic(f64::from(it) * 120.0)).sum::<f64>() * level
    };
    let samples = parts
        .iter()
        .flat_map(|part| (0..RATE / 2).map(move |index| part.map_or(0.0, |it| sample(index, it))));
    let data: Vec<u8> = samples.flat_map(|it| ((it * 32767.0) as i16).to_le_bytes()).collect();
    let numbers = |numbers: &[u32]| Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes()));
    let (length, format) = (data.len() as u32, numbers(&[16, 0x1_0001, RATE, RATE * 2, 0x10_0002]));
    [
        b"RIFF",
        &numbers(&[length + 36])[..],
        b"WAVEfmt ",
        &format,
        b"data",
        &numbers(&[length]),
        &data,
    ]
    .concat()
}

const AH: Option<[f64; 2]> = Some([780.0, 1200.0]);
const EE: Option<[f64; 2]> = Some([280.0, 2300.0]);
const OO: Option<[f64; 2]> = Some([300.0, 800.0]);

fn try_load(text: &str, cues: &[u8], locale: &str) -> Result<Sequence, String> {
    // Its loop is the frames from 8,000 to 23,999.
    let points = [0_u32, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, 8000, 23_999, 0, 0].map(u32::to_le_bytes);
    let mut chant =
        [&voice(&[None, AH, None, EE], 0.1)[..], b"smpl\x3C\0\0\0", &points.concat()].concat();
    let size = chant.len() as u32 - 8;
    chant[4..8].copy_from_slice(&size.to_le_bytes());
    let source = MemorySource::new()
        .with("chant.wav", chant)
        .with("line.wav", voice(&[None, AH, None, EE, OO], 0.1))
        .with("quiet.wav", voice(&[None, AH, None, EE, OO], 0.005))
        .with("french.wav", voice(&[AH, None], 0.1))
        .with("shot.yaml", scene(VRM, "", "", ""))
        .with("line.cues", cues);
    loader(&[])
        .with_source(source)
        .with_locale(locale)
        .load_contents("main.yaml", text)
        .map_err(|it| it.to_string())
}

#[track_caller]
fn load(text: &str) -> Sequence {
    try_load(text, CUES.as_bytes(), "en").unwrap_or_else(|errors| panic!("{errors}\n{text}"))
}

/// The lips come before their sound in the file. The other arguments are more keys.
fn scene(targets: &str, track: &str, lips: &str, sound: &str) -> String {
    format!(
        "fps: 10\nactors: {{ a: {{ nodes: [{{ name: face, morph: {{ {targets} }} }}] }} }}\ntracks:
  - {{ type: lip_sync, actor: a, clips: [{{ during: line, {lips} }}], {track} }}
  - {{ type: audio, clips: [{{ id: line, file: line.wav, {sound} }}] }}\n"
    )
}

fn face(sequence: &Sequence, seconds: f64) -> Vec<f32> {
    run_at(sequence, seconds).stage().actor("a").unwrap().pose().morph(0).to_vec()
}

/// The vowel that has most of a VRM face, or `-` if the mouth is shut.
fn vowels<const N: usize>(sequence: &Sequence, times: [f64; N]) -> String {
    let vowel = |seconds| {
        let face = face(sequence, seconds);
        let most = (0..5).max_by(|&a, &b| face[a].total_cmp(&face[b])).unwrap();
        assert_eq!(face[5], 0.5, "the smile shows through");
        match face[most] {
            0.0..0.01 => "-",
            0.4.. => ["aa", "ih", "ou", "ee", "oh"][most],
            _ => "?",
        }
    };
    times.map(vowel).join(" ")
}

#[test]
fn the_sound_opens_and_shapes_the_mouth_at_any_level() {
    for file in ["line.wav", "quiet.wav"] {
        let sequence = load(&scene(VRM, "", "", "start: 1").replace("line.wav", file));
        assert_eq!(
            vowels(&sequence, [0.5, 1.45, 1.55, 1.95, 2.05, 2.75, 3.25]),
            "- - aa aa - ih ou",
            "{file}"
        );
        Plan::new().check_promises(&sequence).unwrap();
    }
}

#[test]
fn the_mouth_follows_the_sounds_trim_speed_and_direction() {
    assert_eq!(
        vowels(&load(&scene(VRM, "", "", "clip_in: 0.5, speed: 2")), [0.12, 0.37, 0.62, 0.87]),
        "aa - ih ou"
    );
    assert_eq!(
        vowels(&load(&scene(VRM, "", "", "reverse: true")), [0.25, 0.75, 1.25, 1.75]),
        "ou ih - aa"
    );
    assert_eq!(vowels(&load(&scene(VRM, "", "", "loop: true, duration: 4")), [2.75, 3.25]), "- aa");
    let nested = format!(
        "actors: {{ a: {{ nodes: [{{ name: face, morph: {{ {VRM} }} }}] }} }}
tracks: [{{ type: control, clips: [{{ sequence: shot.yaml, start: 1, speed: 0.5 }}] }}]"
    );
    assert_eq!(vowels(&load(&nested), [1.5, 2.5, 4.5]), "- aa ih");
    Plan::new().check_promises(&load(&nested)).unwrap();
}

#[test]
fn the_mouth_says_the_locales_line_and_none_that_is_not_heard() {
    let text = scene(VRM, "", "", "").replace("line.wav", "{ en: line.wav, fr: french.wav }");
    let said =
        ["en", "fr"].map(|locale| vowels(&try_load(&text, b"", locale).unwrap(), [0.25, 0.75]));
    assert_eq!(said, ["- aa", "aa -"]);
    assert_eq!(vowels(&load(&scene(VRM, "", "", "if: brave")), [0.75]), "-");
    assert_eq!(
        vowels(
            &load(&scene(VRM, "", "", "").replace("type: audio,", "type: audio, if: brave,")),
            [0.75]
        ),
        "-"
    );
    let through =
        load(&scene(VRM, "", "", "").replace("type: audio,", "type: audio, through_waits: true,"));
    assert!(through.timeline().tracks()[0].runs_through_waits());
}

#[test]
fn the_mouth_rests_while_its_sound_is_silent() {
    assert_eq!(vowels(&load(&scene(VRM, "", "", "duration: 4")), [2.45, 2.6, 3.5]), "ou - -");
    let backward = scene(VRM, "", "", "duration: 4, reverse: true");
    assert_eq!(vowels(&load(&backward), [0.5, 1.75]), "- ou");
    let french = scene(VRM, "", "", "").replace("type: audio,", "type: audio, locale: fr,");
    let said = ["en", "fr"].map(|locale| vowels(&try_load(&french, b"", locale).unwrap(), [0.75]));
    assert_eq!(said, ["-", "aa"]);
}

#[test]
fn the_mouth_goes_round_the_sounds_loop_points() {
    let chant = scene(VRM, "", "", "loop: true, duration: 9").replace("line.wav", "chant.wav");
    assert_eq!(vowels(&load(&chant), [0.25, 0.75, 1.25, 1.75, 2.25, 7.75]), "- aa - aa - aa");
}

#[test]
fn cues_read_the_same_in_every_format() {
    let cues =
        [(0.0, 0.2, 'X'), (0.2, 0.6, 'D'), (0.6, 1.0, 'F'), (1.0, 1.2, 'A'), (1.2, 1.6, 'B')];
    let json = cues
        .map(|(start, end, value)| {
            format!(r#"{{ "start": {start}, "end": {end}, "value": "{value}" }}"#)
        })
        .join(",");
    let quoted = cues
        .map(|(start, end, value)| {
            format!(r#"{{ "start": "{start:.2}", "end": "{end:.2}", "value": "{value}" }}"#)
        })
        .join(",");
    let xml = cues
        .map(|(start, end, value)| {
            format!(r#"<mouthCue start="{start}" end="{end}">{value}</mouthCue>"#)
        })
        .concat();
    let files = [
        CUES.into(),
        format!("\u{feff}{}", CUES.replace('\n', "\r\n")).into_bytes(),
        format!("\u{feff}{CUES}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!(r#"{{ "metadata": {{ "duration": 1.6 }}, "mouthCues": [{json}] }}"#).into(),
        format!(r#"{{ "mouthCues": [{quoted}] }}"#).into(),
        format!(r#"<?xml version="1.0" encoding="utf-8"?><rhubarbResult><mouthCues>{xml}</mouthCues></rhubarbResult>"#).into(),
    ];
    for file in files {
        let sequence =
            try_load(&scene(VRM, "", "cues: line.cues", "start: 1"), &file, "en").unwrap();
        assert_eq!(vowels(&sequence, [1.1, 1.2, 1.5, 1.8, 2.1, 2.4, 3.0]), "- aa aa ou - ih -");
        assert_eq!(face(&sequence, 1.4), [1.0, 0.0, 0.0, 0.0, 0.0, 0.5]);
    }
}

#[test]
fn faces_are_recognised_by_their_names_or_mapped() {
    // At 0.4 s the mouth is wide, and at 0.8 s puckered.
    for (targets, shapes, wide, puckered) in [
        (
            "viseme_sil: 0, viseme_aa: 0, viseme_U: 0, jawOpen: 0",
            "",
            [0.0, 1.0, 0.0, 0.0],
            [0.0, 0.0, 1.0, 0.0],
        ),
        (
            "vrc.v_ou: 0, vrc.v_aa: 0, blink: 1, x: 0",
            "",
            [0.0, 1.0, 1.0, 0.0],
            [1.0, 0.0, 1.0, 0.0],
        ),
        (
            "Fcl_MTH_A: 0, Fcl_MTH_I: 0, Fcl_MTH_U: 0, Fcl_EYE_Close: 0",
            "",
            [1.0, 0.0, 0.0, 0.0],
            [0.0, 0.0, 1.0, 0.0],
        ),
        (
            "jawOpen: 0, mouthPucker: 0, mouthLowerDownLeft: 0, mouthSmileLeft: 1",
            "",
            [0.75, 0.0, 0.3, 1.0],
            [0.2, 0.8, 0.0, 1.0],
        ),
        ("A: 0, B: 0, C: 0, D: 0", "", [0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.0, 0.3]),
        ("blink: 0, jaw: 0, y: 0, z: 0", "", [0.0, 1.0, 0.0, 0.0], [0.0, 0.3, 0.0, 0.0]),
        (
            "gape: 0, kiss: 0, y: 0, z: 0",
            "shapes: { D: gape, ou: { kiss: 0.9, gape: 0.1 } }",
            [1.0, 0.0, 0.0, 0.0],
            [0.1, 0.9, 0.0, 0.0],
        ),
    ] {
        let sequence = load(&scene(targets, shapes, "cues: line.cues", ""));
        assert_eq!([face(&sequence, 0.4), face(&sequence, 0.8)], [wide, puckered], "{targets}");
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn a_recorded_voice_moves_the_mouth_at_the_pace_of_syllables() {
    let sequence = in_corpus(
        &scene("jaw: 0", "", "", "duration: 5").replace("line.wav", "../audio/speech.ogg"),
    );
    let jaw: Vec<f32> = (0..250).map(|step| face(&sequence, f64::from(step) / 50.0)[0]).collect();
    let openings =
        jaw.windows(3).filter(|it| it[1] > 0.2 && it[0] < it[1] && it[1] >= it[2]).count();
    assert!((10..40).contains(&openings), "{openings} in {jaw:?}");
    assert!(jaw.iter().any(|&it| it > 0.6) && jaw.iter().any(|&it| it < 0.02), "{jaw:?}");
}

#[test]
fn what_cannot_be_said_is_refused() {
    let with_cues = scene(VRM, "", "cues: line.cues", "");
    for (text, cues, words) in [
        (scene("blink: 0", "", "", ""), "", "name them under `shapes`"),
        (scene(VRM, "shapes: { Q: aa }", "", ""), "", "unknown mouth shape"),
        (scene(VRM, "shapes: { D: hapy }", "", ""), "", "did you mean `happy`"),
        (scene(VRM, "", "speed: 2", ""), "", "write it on the audio clip"),
        (
            scene(VRM, "", "", "").replace("during: line", "duration: 1"),
            "",
            "needs `during` or `cues`",
        ),
        (
            scene(VRM, "", "", "duration: 1")
                .replace("audio", "subtitle")
                .replace("file:", "text:"),
            "",
            "not an audio clip",
        ),
        (with_cues.clone(), "", "there are none"),
        (with_cues.clone(), "0.0\tX\n0.5\tZ", "line 2 has the shape `Z`"),
        (with_cues.clone(), "0.5\tX\n0.2\tA", "line 2 starts before"),
        (with_cues.clone(), "MohoSwitch1\n1 rest", "line 1 is not a time"),
        (with_cues, "{ \"cues\": [] }", "mouthCues"),
    ] {
        let errors = try_load(&text, cues.as_bytes(), "en").err().unwrap_or_default();
        assert!(errors.contains(words), "{words}: {errors}");
    }
}
