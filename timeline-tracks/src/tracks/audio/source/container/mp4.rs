//! Finds how much of an MP4's sound is the encoder's delay and padding.

use std::io::{Read, Seek};
use std::ops::Range;

use super::{Result, Scanner, SourceErrorKind, big_endian};

/// Of one parent. A fragmented file has more, all after those that are wanted.
const MOST_BOXES: usize = 4096;
/// How much of a file's tags is searched for iTunes' note of the delay.
const TAG_BYTES: u64 = 1 << 16;

/// The part of a track that is to be heard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in super::super) struct Edit {
    /// The track's units of time in a second.
    scale: u64,
    delay: u64,
    length: Option<u64>,
}

impl Edit {
    /// The frames to pass over, and how many follow if that is known.
    pub fn frames(self, rate: u32) -> (i64, Option<i64>) {
        let frames = |units: u64| {
            (u128::from(units) * u128::from(rate) / u128::from(self.scale)).min(1 << 60) as i64
        };
        (frames(self.delay), self.length.map(frames))
    }
}

type Boxes = Vec<([u8; 4], Range<u64>)>;

/// The names and the contents of the boxes that fill a range. The last may run past it.
fn boxes(file: &mut Scanner<impl Read + Seek>, mut within: Range<u64>) -> Result<Boxes> {
    let mut boxes = Vec::new();
    while within.end.saturating_sub(within.start) >= 8 && boxes.len() < MOST_BOXES {
        let header = file.read(within.start, 16)?;
        let Some(&[.., a, b, c, d]) = header.first_chunk::<8>() else { break };
        let (skip, size) = match big_endian(&header, 0, 4).unwrap_or(0) {
            0 => (8, within.end - within.start),
            1 => (16, big_endian(&header, 8, 8).unwrap_or(0)),
            size => (8, size),
        };
        let end = within.start.saturating_add(size.max(skip));
        boxes.push(([a, b, c, d], within.start + skip..end));
        within.start = end;
    }
    Ok(boxes)
}

/// The first bytes of the box at a path from a parent's contents, or none.
fn contents(
    file: &mut Scanner<impl Read + Seek>,
    mut within: Range<u64>,
    path: &[&[u8; 4]],
    most: u64,
) -> Result<Vec<u8>> {
    for name in path {
        match boxes(file, within.clone())?.into_iter().find(|found| found.0 == **name) {
            Some((_, inside)) => within = inside.start.min(within.end)..inside.end.min(within.end),
            None => return Ok(Vec::new()),
        }
    }
    Ok(file.read(within.start, most.min(within.end - within.start))?)
}

/// Of the first track of sound.
pub(super) fn edit(
    file: &mut Scanner<impl Read + Seek>,
    whole: Range<u64>,
) -> Result<Option<Edit>> {
    let top = boxes(file, whole.clone())?;
    let movie = top.iter().find(|found| found.0 == *b"moov").map(|found| found.1.clone());
    let is_cut =
        top.iter().any(|(name, at)| at.end > whole.end && [b"moov", b"mdat"].contains(&name));
    let movie = movie.filter(|_| !is_cut).ok_or(SourceErrorKind::Truncated)?;
    let movie_scale = clock(&contents(file, movie.clone(), &[b"mvhd"], 32)?).map(|it| it.0);
    for (_, track) in boxes(file, movie.clone())?.into_iter().filter(|it| it.0 == *b"trak") {
        let track = track.start.min(movie.end)..track.end.min(movie.end);
        if contents(file, track.clone(), &[b"mdia", b"hdlr"], 12)?.ends_with(b"soun") {
            let header = contents(file, track.clone(), &[b"mdia", b"mdhd"], 32)?;
            let Some((scale, units)) = clock(&header) else { break };
            let list = contents(file, track, &[b"edts", b"elst"], 256)?;
            let (delay, shown) = first_edit(&list).unwrap_or((0, 0));
            let tags = contents(file, movie, &[b"udta"], TAG_BYTES)?;
            if let Some((delay, length)) = itunes_note(&tags).filter(|_| delay == 0) {
                return Ok(Some(Edit { scale, delay, length: (length > 0).then_some(length) }));
            }
            // The movie's clock is coarse, so it counts only where it cuts off more than a tick.
            let stored = units.checked_sub(delay).filter(|units| *units > 0);
            let cut = movie_scale.filter(|_| shown > 0).and_then(|ticks| {
                let [shown, more] = [shown, shown.checked_add(1)?].map(|it| it.checked_mul(scale));
                Some(shown? / ticks).filter(|_| more.map(|more| more / ticks) < stored)
            });
            return Ok(Some(Edit { scale, delay, length: cut.or(stored) }));
        }
    }
    Ok(None)
}

/// A movie's or a track's units in a second, and its length in them.
fn clock(header: &[u8]) -> Option<(u64, u64)> {
    let width = if *header.first()? == 1 { 8 } else { 4 };
    let scale = big_endian(header, 4 + 2 * width, 4).filter(|scale| *scale > 0)?;
    let length = big_endian(header, 8 + 2 * width, width)?;
    Some((scale, if length == u64::MAX >> (64 - 8 * width) { 0 } else { length }))
}

/// Where the first edit that is not a pause starts in the track, and its length in the movie.
fn first_edit(list: &[u8]) -> Option<(u64, u64)> {
    let width = if *list.first()? == 1 { 8 } else { 4 };
    list.get(8..)?.chunks_exact(2 * width + 4).find_map(|entry| {
        let is_pause = entry[width] >= 0x80;
        big_endian(entry, width, width).zip(big_endian(entry, 0, width)).filter(|_| !is_pause)
    })
}

/// The delay and the length, from the second and fourth of the hexadecimal numbers in `iTunSMPB`.
fn itunes_note(tags: &[u8]) -> Option<(u64, u64)> {
    let name = tags.windows(8).position(|it| it == b"iTunSMPB")?;
    let text = String::from_utf8_lossy(tags.get(name + 24..)?.get(..44)?);
    let mut numbers = text.split_whitespace().map(|it| u64::from_str_radix(it, 16).ok());
    numbers.nth(1)?.zip(numbers.nth(1)?)
}
