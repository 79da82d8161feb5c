//! Sound files that ffmpeg has encoded, against the sweep that it was given. `tests/sounds/make` makes them.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use timeline_tracks::kind::MemorySource;
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::Run;
use timeline_tracks::tracks::audio::{AudioDriver, AudioSink, AudioSource};

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/sounds/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Left and right of a render at the sound's own rate. `clip` has the clip's other keys.
fn played(bytes: Vec<u8>, clip: &str) -> (u32, Vec<[f32; 2]>) {
    let rate = AudioSource::from_bytes("sound", bytes.clone()).unwrap().rate();
    let text = format!("tracks: [{{ type: audio, clips: [{{ file: sound, {clip} }}] }}]");
    let loader = Loader::new().with_source(MemorySource::new().with("sound", bytes));
    let sequence = loader.load_contents("main.yaml", text).unwrap();
    let (sink, mut recording) = AudioSink::offline(rate).unwrap();
    let mut run = Run::new(&sequence, None).unwrap();
    run.stage_mut().driver_mut::<AudioDriver>().unwrap().attach(sink);
    for _ in 0..7 {
        run.advance(timeline_tracks::Time::from_flicks(sequence.duration().flicks() / 7)).unwrap();
    }
    run.advance(sequence.duration() - run.clock()).unwrap();
    (rate, recording.take().as_chunks().0.to_vec())
}

/// Asserts that half a second of one side is the sweep at a gain, and fits it better than a sample sooner or later.
#[track_caller]
fn assert_is_the_sweep(name: &str, frames: &[[f32; 2]], rate: u32, (side, gain): (usize, f64)) {
    let error = |shift: f64| {
        let squares = frames[..rate as usize / 2].iter().enumerate().map(|(at, frame)| {
            let time = (at as f64 + shift) / f64::from(rate);
            let sweep = 0.4 * (TAU * (200.0 * time + 900.0 * time * time)).sin();
            (f64::from(frame[side]) - gain * sweep).powi(2)
        });
        (squares.sum::<f64>() / f64::from(rate / 2)).sqrt() / gain
    };
    let errors = [-1.0, 0.0, 1.0].map(error);
    assert!(errors[1] < 0.02 && errors[1] < errors[0].min(errors[2]), "{name}: {errors:?}");
}

#[test]
fn each_format_starts_and_ends_on_the_encoded_sample() {
    for name in ["aac.m4a", "alac.m4a", "pcm.aiff", "rf64.wav", "lame.mp3", "mono.opus"] {
        let (rate, frames) = played(file(name), "");
        assert_eq!(frames.len(), rate as usize / 2 + 7, "{name}");
        assert_is_the_sweep(name, &frames, rate, (0, 1.0));
    }
}

#[test]
fn formats_that_note_no_delay_or_padding_are_played_whole() {
    // The encoder's delay, and then whole blocks, as ffmpeg decodes them.
    for (name, delay, length) in
        [("ms.wav", 0, 4 * 2036), ("ima.wav", 0, 4 * 2041), ("adts.aac", 1024, 9 * 1024)]
    {
        let (rate, frames) = played(file(name), "");
        assert_eq!(frames.len(), length, "{name}");
        assert_is_the_sweep(name, &frames[delay..], rate, (0, 1.0));
    }
}

#[test]
fn an_ogg_whose_timestamps_start_late_begins_at_its_first_sample() {
    let (rate, frames) = played(file("late.ogg"), "");
    assert_eq!(frames.len(), 8007);
    assert_is_the_sweep("late.ogg", &frames, rate, (0, 1.0));
}

fn wav(channels: u16, samples: impl IntoIterator<Item = i16>) -> Vec<u8> {
    let data: Vec<u8> = samples.into_iter().flat_map(i16::to_le_bytes).collect();
    let format = [1, channels, 8000, 0, 0, 0, 2 * channels, 16].map(u16::to_le_bytes).concat();
    let [whole, size] = [36 + data.len(), data.len()].map(|it| (it as u32).to_le_bytes());
    [b"RIFF", &whole[..], b"WAVEfmt \x10\0\0\0", &format, b"data", &size, &data].concat()
}

#[test]
fn surround_is_mixed_down_with_the_centre_and_the_back_at_half_power() {
    for name in ["surround.opus", "surround.ogg"] {
        let (rate, frames) = played(file(name), "");
        assert_is_the_sweep(name, &frames, rate, (0, 2.0 * FRAC_1_SQRT_2));
        assert_is_the_sweep(name, &frames, rate, (1, FRAC_1_SQRT_2));
    }
    // One channel sounds in each frame. These files do not name their speakers.
    let half = FRAC_1_SQRT_2 as f32 / 2.0;
    let (front, back) = ([[0.5, 0.0], [0.0, 0.5]], [[half, 0.0], [0.0, half]]);
    let middle = [[half; 2], [0.0; 2]];
    for expected in [[front, back].concat(), [front, middle, back].concat()] {
        let count = expected.len();
        let samples = (0..count * count).map(|at| if at % (count + 1) == 0 { 16384 } else { 0 });
        assert_eq!(played(wav(count as u16, samples), "").1, expected);
    }
}

/// An ID3 tag of 2 MiB that is full of what look like MP3 frames.
fn cover_art() -> Vec<u8> {
    [b"ID3\x03\0\0\x01\0\0\0".to_vec(), b"\xFF\xFB\x90\x00".repeat(1 << 19)].concat()
}

#[test]
fn an_mp3_may_have_large_cover_art_and_be_joined_to_another() {
    let (rate, plain) = played(file("lame.mp3"), "");
    let covered = [cover_art(), file("lame.mp3")].concat();
    assert_eq!(played(covered.clone(), "").1, plain);

    // Each part is 16 packets of 576 frames, the first 1,105 of which are the encoder's delay.
    let (_, joined) = played(covered.repeat(2), "");
    assert_eq!(joined.len(), 2 * 16 * 576 - 1105);
    assert_eq!(joined[..plain.len()], plain);
    assert_is_the_sweep("the second part", &joined[16 * 576..], rate, (0, 1.0));
}

#[test]
fn a_looping_clip_plays_the_intro_once_and_then_between_the_loop_points() {
    let mut bytes = wav(1, (0..10).map(|frame| frame * 1024));
    let chunk = [0_u32, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, 3, 6, 0, 0].map(u32::to_le_bytes);
    bytes.extend([&b"smpl\x3C\0\0\0"[..], &chunk.concat()].concat());
    let numbers = |clip: &str| -> Vec<u8> {
        played(bytes.clone(), clip).1.iter().map(|frame| (frame[0] * 32.0) as u8).collect()
    };
    assert_eq!(numbers(""), [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
    let looped = [0, 1, 2, 3, 4, 5, 6, 3, 4, 5, 6, 3, 4, 5, 6, 3, 4, 5, 6, 3, 4, 5, 6, 3];
    assert_eq!(numbers("loop: true, duration: 3ms"), looped);
    assert_eq!(numbers("loop: true, duration: 1ms, clip_in: 2ms"), looped[16..]);
}

#[test]
fn what_is_not_read_is_refused_by_its_name() {
    let error = |bytes: Vec<u8>| AudioSource::from_bytes("a", bytes).unwrap_err().to_string();
    let mut mp3_in_wav = wav(1, [0; 9]);
    mp3_in_wav[20] = 0x55;
    for (bytes, name) in [
        (b"\x1A\x45\xDF\xA3 and so on".to_vec(), "Matroska or WebM"),
        (b"MThd\0\0\0\x06".to_vec(), "MIDI"),
        (mp3_in_wav, "MP3 inside a WAV"),
    ] {
        assert!(error(bytes).starts_with(&format!("cannot read the sound `a`: it is {name}, ")));
    }
    for name in ["aac.m4a", "alac.m4a", "pcm.aiff", "rf64.wav", "ms.wav", "mono.opus"] {
        let mut bytes = file(name);
        bytes.truncate(bytes.len() * 3 / 4);
        assert_eq!(error(bytes), "cannot read the sound `a`: it is cut short", "{name}");
    }
}

#[test]
fn mutated_sounds_are_read_or_refused() {
    let names = ["aac.m4a", "rf64.wav", "lame.mp3", "ms.wav", "pcm.aiff", "adts.aac"];
    crate::mutations::run(timeline_tests::untrusted::sound, &names.map(file), 900);
}
