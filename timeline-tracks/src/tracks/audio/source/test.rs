use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// The third-party sounds with their measured facts.
fn corpus() -> Vec<(String, Vec<u8>, serde_json::Value)> {
    let shared = std::env::var_os("TIMELINE_SHARED").expect("TIMELINE_SHARED is set");
    let folder = PathBuf::from(shared).join("corpus/audio");
    let facts = std::fs::read(folder.join("facts.json")).unwrap();
    let facts: serde_json::Map<_, _> = serde_json::from_slice(&facts).unwrap();
    facts
        .into_iter()
        .map(|(name, facts)| (name.clone(), std::fs::read(folder.join(name)).unwrap(), facts))
        .collect()
}

fn wav(channels: u16, samples: impl IntoIterator<Item = f32>) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels,
        sample_rate: 8000,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    samples.into_iter().for_each(|sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

fn streamed(bytes: Vec<u8>) -> Result<AudioSource, SourceError> {
    AudioSource::open("long".into(), Cursor::new(bytes), 0)
}

fn refusal(bytes: Vec<u8>) -> SourceErrorKind {
    AudioSource::from_bytes("bad", bytes).unwrap_err().kind().clone()
}

#[test]
#[ignore = "needs TIMELINE_SHARED; .ci/run runs it"]
fn real_files_have_their_measured_length_and_levels() {
    for (name, bytes, facts) in corpus() {
        let source = AudioSource::from_bytes(&name, bytes).unwrap();
        assert_eq!(source.codec(), facts["codec"], "{name}");
        assert_eq!(source.rate(), facts["rate"], "{name}");
        assert_eq!(source.channels(), facts["channels"], "{name}");
        assert_eq!(source.frames(), facts["frames"], "{name}");
        let tolerance = match source.codec() {
            "mp3" => 2e-3,
            "vorbis" => 1e-3,
            _ => 1e-4,
        };
        let levels = source.levels().unwrap();
        assert!(
            (levels.peak - facts["peak"].as_f64().unwrap()).abs() <= tolerance,
            "{name}: {levels:?}"
        );
        assert!(
            (levels.rms - facts["rms"].as_f64().unwrap()).abs() <= tolerance,
            "{name}: {levels:?}"
        );
    }
}

#[test]
#[ignore = "needs TIMELINE_SHARED; .ci/run runs it"]
fn any_range_of_a_file_has_the_same_bits_however_it_is_reached() {
    for (name, bytes, _) in corpus() {
        let whole = AudioSource::from_bytes(&name, bytes.clone()).unwrap().chunk_at(0).unwrap();
        let mut decoder = Decoder::open(Cursor::new(bytes)).unwrap();
        let tenth = whole.end() / 10;
        for index in [9, 8, 3, 4, 5, 0, 7, 1, 6, 2] {
            let range = index * tenth..if index == 9 { whole.end() } else { (index + 1) * tenth };
            let part = decoder.read(range.clone()).unwrap();
            for (part, whole) in part.planes.iter().zip(&whole.planes) {
                assert!(
                    part[..] == whole[range.start as usize..range.end as usize],
                    "{name} {range:?}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs TIMELINE_SHARED; .ci/run runs it"]
fn a_real_file_that_is_cut_short_is_refused_whether_streamed_or_not() {
    for (name, mut bytes, _) in corpus() {
        bytes.truncate(bytes.len() * 3 / 4);
        assert!(streamed(bytes.clone()).is_err(), "{name}");
        assert_eq!(refusal(bytes), SourceErrorKind::Truncated, "{name}");
    }
}

#[test]
#[ignore = "needs TIMELINE_SHARED; .ci/run runs it"]
fn a_hole_in_a_file_with_checksums_is_an_error() {
    for (name, bytes, _) in corpus() {
        if name.ends_with(".ogg") || name.ends_with(".flac") {
            for eighth in 1..8 {
                let (mut bytes, at) = (bytes.clone(), bytes.len() * eighth / 8);
                bytes[at..at + 64].fill(0x55);
                assert!(AudioSource::from_bytes(&name, bytes).is_err(), "{name} at {at}");
            }
        }
    }
}

#[test]
#[ignore = "needs TIMELINE_SHARED; .ci/run runs it"]
fn chained_ogg_streams_are_refused_and_not_cut_to_the_first() {
    let oggs: Vec<_> =
        corpus().into_iter().filter(|file| file.0.ends_with(".ogg")).map(|file| file.1).collect();
    assert!(matches!(refusal(oggs.concat()), SourceErrorKind::Unsupported(_)));
}

#[test]
fn a_part_of_any_format_is_the_same_whatever_was_read_before() {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../tests/sounds");
    for name in
        ["aac.m4a", "long.m4a", "adts.aac", "alac.m4a", "ima.wav", "ms.wav", "rf64.wav", "late.ogg"]
    {
        let bytes = std::fs::read(folder.join(name)).unwrap();
        let open = || Decoder::open(Cursor::new(bytes.clone())).unwrap();
        let (mut used, frames) = (open(), open().format().frames);
        let whole = used.read(0..frames).unwrap();
        for part in [3, 1, 2, 0].map(|quarter| frames * quarter / 4..frames * (quarter + 1) / 4) {
            let read = used.read(part.clone()).unwrap().planes;
            assert!(read == open().read(part.clone()).unwrap().planes, "{name} {part:?}");
            assert!(read[0] == whole.planes[0][part.start as usize..part.end as usize], "{name}");
        }
    }
}

#[test]
fn an_error_names_the_sound_and_the_cause() {
    let error = AudioSource::from_bytes("thud.wav", []).unwrap_err();
    assert_eq!(error.to_string(), "cannot read the sound `thud.wav`: it is empty");
    assert_eq!(refusal(wav(1, [])), SourceErrorKind::Empty);
    assert_eq!(
        refusal(b"not a sound at all, just some text".repeat(9)),
        SourceErrorKind::UnknownFormat
    );
    assert_eq!(refusal(wav(20, [0.0; 60])), SourceErrorKind::Channels(20));
    let mut crowded = wav(2, [0.0; 60]);
    crowded[22..24].fill(0xff);
    assert_eq!(refusal(crowded), SourceErrorKind::Channels(65_535));
    assert!(matches!(refusal(wav(1, [0.0, f32::NAN])), SourceErrorKind::Corrupt(_)));
    assert_eq!(refusal(wav(1, [0.5; 4000])[..9000].to_vec()), SourceErrorKind::Truncated);
}

#[test]
fn a_wav_written_to_a_pipe_lasts_as_long_as_its_data() {
    for placeholder in [u32::MAX, 0x7fff_f000] {
        let mut bytes = wav(1, [0.25; 5000]);
        let data = bytes.windows(4).position(|tag| tag == b"data").unwrap();
        bytes[4..8].copy_from_slice(&placeholder.saturating_add(data as u32).to_le_bytes());
        bytes[data + 4..data + 8].copy_from_slice(&placeholder.to_le_bytes());
        assert_eq!(AudioSource::from_bytes("piped", bytes).unwrap().frames(), 5000);
    }
}

#[test]
fn a_long_file_keeps_only_a_few_chunks_in_memory() {
    let frames = MOST_RESIDENT_FRAMES as usize + 1;
    let mut bytes = wav(1, [0.5]);
    let data = bytes.len() - 4;
    bytes.extend(0.5_f32.to_le_bytes().repeat(frames - 1));
    let size = bytes.len() as u32;
    bytes[4..8].copy_from_slice(&(size - 8).to_le_bytes());
    bytes[data - 4..data].copy_from_slice(&(size - data as u32).to_le_bytes());

    let source = AudioSource::from_bytes("long", bytes).unwrap();
    let Samples::Streamed(stream) = &source.0.samples else { panic!("it is not streamed") };
    assert_eq!(stream.frames_in_memory(), 0);
    assert_eq!(source.levels().unwrap(), Levels { peak: 0.5, rms: 0.5 });
    assert!(stream.frames_in_memory() <= 12 << 16);
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_header_gives_an_error_or_a_readable_sound(
        edits in prop::collection::vec((0..72_usize, prop_oneof![Just(0), Just(255), any::<u8>()]), 1..5),
    ) {
        let mut bytes = wav(2, [0.1; 200]);
        for (at, value) in edits {
            bytes[at] = value;
        }
        if let Ok(source) = AudioSource::from_bytes("damaged", bytes) {
            prop_assert!(source.levels().unwrap().rms.is_finite());
        }
    }
}
