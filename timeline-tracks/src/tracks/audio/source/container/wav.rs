//! A WAV's loop points, and RF64, which is WAV with sizes of 64 bits.

use std::io::{Read, Seek};
use std::ops::Range;

use super::super::downmix::MOST_CHANNELS;
use super::{Container, Result, Scanner, SourceErrorKind, little_endian};

/// Real files have a dozen.
const MOST_CHUNKS: usize = 4096;
const EXTENSIBLE: u64 = 0xFFFE;

/// The encodings that are refused by name, with their tags.
const OTHERS: [(u64, &str); 9] = [
    (0x31, "GSM"),
    (0x50, "MP2"),
    (0x55, "MP3"),
    (0xFF, "AAC"),
    (0x161, "Windows Media Audio"),
    (0x165, "XMA"),
    (0x166, "XMA"),
    (0x2000, "Dolby Digital"),
    (0xFFFF, "Wwise Vorbis"),
];

pub(super) fn inspect(
    file: &mut Scanner<impl Read + Seek>,
    whole: Range<u64>,
    container: &mut Container,
) -> Result<()> {
    let start = file.read(whole.start, 12)?;
    if start.ends_with(b"AVI ") {
        return Err(SourceErrorKind::Unread("AVI".into()));
    }
    let (is_wide, mut at) = (!start.starts_with(b"RIFF"), whole.start + 12);
    let (mut format, mut wide_size, mut data) = (Vec::new(), None, None);
    for _ in 0..MOST_CHUNKS {
        let header = file.read(at.min(whole.end), 8)?;
        let Some(mut size) = little_endian(&header, 4, 4) else { break };
        let body = file.read(at + 8, size.min(64))?;
        match &header[..4] {
            b"fmt " if format.is_empty() => {
                check_format(&body, container)?;
                format = body;
            }
            b"ds64" => wide_size = little_endian(&body, 8, 8),
            b"data" if data.is_none() => {
                if is_wide && size == u64::from(u32::MAX) {
                    // A program that writes to a pipe leaves the size at 0.
                    size = wide_size.filter(|size| *size > 0).unwrap_or(whole.end - (at + 8));
                }
                data = Some(at + 8..(at + 8).saturating_add(size));
            }
            b"smpl" => container.loop_points = loop_points(&body),
            _ => {}
        }
        at = (at + 8).saturating_add(size).saturating_add(size % 2);
    }
    if is_wide {
        let data = data.filter(|data| data.end <= whole.end).ok_or(SourceErrorKind::Truncated)?;
        let size = data.end - data.start;
        // The reader takes the largest size to mean that the data runs to the end.
        let [format_size, data_size] =
            [format.len() as u32, size.try_into().unwrap_or(u32::MAX)].map(u32::to_le_bytes);
        container.head =
            [b"RIFF\xFF\xFF\xFF\xFFWAVEfmt ", &format_size[..], &format, b"data", &data_size]
                .concat();
        container.parts = Vec::from_iter(Some(data));
        let frame_bytes = little_endian(&format, 12, 2).filter(|_| size >= u32::MAX.into());
        container.frames = frame_bytes.and_then(|bytes| Some(size.checked_div(bytes)? as i64));
    }
    Ok(())
}

fn check_format(body: &[u8], container: &mut Container) -> Result<()> {
    let field = |at, count| little_endian(body, at, count).unwrap_or(0);
    let (tag, channels) = (field(0, 2), field(2, 2) as usize);
    container.lacks_speakers = tag != EXTENSIBLE || field(20, 4) == 0;
    let tag = if tag == EXTENSIBLE { field(24, 2) } else { tag };
    match OTHERS.iter().find(|other| other.0 == tag) {
        Some((_, name)) => Err(SourceErrorKind::Unread(format!("{name} inside a WAV"))),
        // The reader overflows on an absurd count, before it could be asked for it.
        None if channels > MOST_CHANNELS => Err(SourceErrorKind::Channels(channels)),
        None => Ok(()),
    }
}

/// The first loop of a sampler's chunk, if it runs forward. The file counts its last frame in.
fn loop_points(body: &[u8]) -> Option<Range<i64>> {
    let [loops, direction, first, last] = [28, 40, 44, 48].map(|at| little_endian(body, at, 4));
    (loops? > 0 && direction? == 0).then_some(first? as i64..last? as i64 + 1)
}
