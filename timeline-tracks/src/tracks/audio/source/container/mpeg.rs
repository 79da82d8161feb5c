//! ID3 tags, whose pictures can be large and can look like sound, and MP3s that were joined end to end.

use std::io::{Read, Seek};
use std::ops::Range;

use super::{Container, Result, Scanner, SourceErrorKind, big_endian};

/// In kbit/s, by a header's index: for MPEG 1, and for the later versions.
const BIT_RATES: [[u64; 15]; 2] = [
    [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
    [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
];

/// Where the tags that begin at `at` end.
pub(super) fn after_tags(file: &mut Scanner<impl Read + Seek>, mut at: u64) -> Result<u64> {
    loop {
        at += match file.read(at, 10)?[..] {
            [b'I', b'D', b'3', 2..=4, _, flags, a, b, c, d] => {
                let size = [a, b, c, d].iter().fold(0, |sum, it| sum << 7 | u64::from(it & 0x7F));
                let footer = if flags & 0x10 == 0 { 0 } else { 10 };
                10 + size + footer
            }
            [b'T', b'A', b'G', ..] if at > 0 => 128,
            _ => return Ok(at),
        };
    }
}

struct Frame {
    size: u64,
    /// Its sample rate, and whether it is mono.
    sort: (u64, bool),
    /// Whether it holds an encoder's notes on the file, and no sound.
    is_notes: bool,
}

impl Frame {
    /// From the first bytes of a frame of layer III.
    fn read(bytes: &[u8]) -> Option<Self> {
        let header = big_endian(bytes, 0, 4).filter(|it| it & 0xFFE6_0000 == 0xFFE2_0000)?;
        let bits = |from: u32, count: u32| (header >> from & ((1 << count) - 1)) as usize;
        let halvings = [Some(2), None, Some(1), Some(0)][bits(19, 2)]?;
        let (is_first_version, is_mono) = (halvings == 0, bits(6, 2) == 3);
        let rate = [44_100_u64, 48_000, 32_000].get(bits(10, 2))? >> halvings;
        let kilobits = BIT_RATES[usize::from(!is_first_version)].get(bits(12, 4));
        let size =
            kilobits.filter(|it| **it > 0)? * if is_first_version { 144_000 } else { 72_000 };
        let notes = 4 + [[17, 9], [32, 17]][usize::from(is_first_version)][usize::from(is_mono)];
        let has = |at: usize, mark: &[u8]| bytes.get(at..at + 4) == Some(mark);
        let is_notes = has(notes, b"Xing") || has(notes, b"Info") || has(36, b"VBRI");
        Some(Self { size: size / rate + bits(9, 1) as u64, sort: (rate, is_mono), is_notes })
    }
}

/// Walks the frames for as long as one follows another, and leaves out the tags and notes between
/// them. What follows, which is all of a file that is no MP3, is left to the reader.
pub(super) fn inspect(
    file: &mut Scanner<impl Read + Seek>,
    whole: Range<u64>,
    container: &mut Container,
) -> Result<()> {
    let (mut parts, mut packets, mut sort) = (Vec::<Range<u64>>::new(), 0, None);
    let mut keep = |part: Range<u64>| match parts.last_mut() {
        Some(last) if last.end == part.start => last.end = part.end,
        _ => parts.push(part),
    };
    let mut at = whole.start;
    while let Some(frame) = Frame::read(&file.read(at, 40)?).filter(|it| at + it.size <= whole.end)
    {
        if *sort.get_or_insert(frame.sort) != frame.sort {
            let cause = "its sample rate or its channels change, as where unlike MP3s are joined";
            return Err(SourceErrorKind::Unsupported(cause.into()));
        }
        if at == whole.start || !frame.is_notes {
            keep(at..at + frame.size);
        }
        packets += u64::from(!frame.is_notes);
        at = after_tags(file, at + frame.size)?.min(whole.end);
    }
    keep(at..whole.end);
    (container.parts, container.packets) = (parts, Some(packets));
    Ok(())
}
