//! What a sound's container says that symphonia's readers do not take in.

mod mp4;
mod mpeg;
mod wav;

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

use symphonia::core::io::MediaSource;

use super::{SourceErrorKind, ogg};

type Result<T> = std::result::Result<T, SourceErrorKind>;

/// Formats that are refused by name, with their first bytes.
const OTHERS: [(&[u8], &str); 14] = [
    (b"\x1A\x45\xDF\xA3", "Matroska or WebM"),
    (b"\x30\x26\xB2\x75", "Windows Media"),
    (b"caff", "Core Audio Format"),
    (b"riff", "Wave64"),
    (b"RIFX", "big-endian WAV"),
    (b".snd", "Sun AU"),
    (b"MAC ", "Monkey's Audio"),
    (b"wvpk", "WavPack"),
    (b"\x0B\x77", "Dolby Digital"),
    (b"\x7F\xFE\x80\x01", "DTS"),
    (b"#!AMR", "AMR"),
    (b"MThd", "MIDI"),
    (b"FSB5", "an FMOD sound bank"),
    (b"Extended Module", "a tracker module"),
];

#[derive(Default)]
pub(super) struct Container {
    /// What the reader is given as the file: these bytes, and then these parts of the real one.
    head: Vec<u8>,
    parts: Vec<Range<u64>>,
    /// How many frames there are, where the reader cannot tell.
    pub frames: Option<i64>,
    /// In an MP3, how many packets of sound there are from end to end.
    pub packets: Option<u64>,
    /// The part of an MP4's samples that is the sound.
    pub edit: Option<mp4::Edit>,
    pub loop_points: Option<Range<i64>>,
    /// Whether the file says nothing of which speaker each channel is for.
    pub lacks_speakers: bool,
    pub is_ogg: bool,
}

impl Container {
    pub fn inspect(file: &mut (impl Read + Seek), length: u64) -> Result<Self> {
        let mut file = Scanner { file: BufReader::new(file), at: None };
        let start = mpeg::after_tags(&mut file, 0)?;
        if start > length {
            return Err(SourceErrorKind::Truncated);
        }
        let mut container = Self { parts: Vec::from_iter(Some(start..length)), ..Self::default() };
        let head = file.read(start, 64)?;
        match &head[..] {
            _ if [b"RIFF", b"RF64", b"BW64"].iter().any(|mark| head.starts_with(*mark)) => {
                wav::inspect(&mut file, start..length, &mut container)?;
            }
            [b'F', b'O', b'R', b'M', ..] => container.lacks_speakers = true,
            [_, _, _, _, b'f', b't', b'y', b'p', ..] => {
                container.edit = mp4::edit(&mut file, start..length)?;
            }
            [b'O', b'g', b'g', b'S', ..] if head.windows(5).any(|it| it == b"Speex") => {
                return Err(SourceErrorKind::Unread("Speex".into()));
            }
            [b'O', b'g', b'g', b'S', ..] => {
                container.is_ogg = true;
                ogg::check_ends(file.file.get_mut(), length)?;
            }
            _ => match OTHERS.iter().find(|(signature, _)| head.starts_with(signature)) {
                Some((_, name)) => return Err(SourceErrorKind::Unread((*name).into())),
                None => mpeg::inspect(&mut file, start..length, &mut container)?,
            },
        }
        Ok(container)
    }

    /// The file as the reader is to see it.
    pub fn view<F>(&self, file: F) -> View<F> {
        let mut end = self.head.len() as u64;
        let parts = self.parts.iter().map(|part| {
            end += part.end - part.start;
            (end, part.end)
        });
        let parts = parts.collect();
        View { file, head: self.head.clone(), parts, length: end, at: 0 }
    }
}

/// Reads short runs of bytes, mostly in order.
struct Scanner<F> {
    file: BufReader<F>,
    at: Option<u64>,
}

impl<F: Read + Seek> Scanner<F> {
    /// Fewer bytes come back where the file ends.
    fn read(&mut self, at: u64, count: u64) -> io::Result<Vec<u8>> {
        match self.at.and_then(|here| at.checked_signed_diff(here)) {
            Some(distance) => self.file.seek_relative(distance)?,
            None => drop(self.file.seek(SeekFrom::Start(at))?),
        }
        let mut bytes = Vec::with_capacity(count as usize);
        self.file.by_ref().take(count).read_to_end(&mut bytes)?;
        self.at = Some(at + bytes.len() as u64);
        Ok(bytes)
    }
}

/// The number of `count` bytes at an offset, most significant first.
fn big_endian(bytes: &[u8], at: usize, count: usize) -> Option<u64> {
    Some(bytes.get(at..at + count)?.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
}

fn little_endian(bytes: &[u8], at: usize, count: usize) -> Option<u64> {
    Some(big_endian(bytes, at, count)?.swap_bytes() >> (64 - 8 * count))
}

/// Some bytes and then parts of a file, read as one.
pub(super) struct View<F> {
    file: F,
    head: Vec<u8>,
    /// Where each part ends, here and in the file.
    parts: Vec<(u64, u64)>,
    length: u64,
    at: u64,
}

impl<F: Read + Seek> Read for View<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = if self.at < self.head.len() as u64 {
            (&self.head[self.at as usize..]).read(buffer)?
        } else {
            let next = self.parts.partition_point(|part| part.0 <= self.at);
            let Some(&(end, end_in_file)) = self.parts.get(next) else { return Ok(0) };
            self.file.seek(SeekFrom::Start(end_in_file - (end - self.at)))?;
            self.file.by_ref().take(end - self.at).read(buffer)?
        };
        self.at += count as u64;
        Ok(count)
    }
}

impl<F> Seek for View<F> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::Current(by) => self.at.checked_add_signed(by),
            SeekFrom::End(by) => self.length.checked_add_signed(by),
        };
        self.at = at.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.at)
    }
}

impl<F: Read + Seek + Send + Sync> MediaSource for View<F> {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.length)
    }
}
