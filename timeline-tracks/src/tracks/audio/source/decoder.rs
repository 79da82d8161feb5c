//! Reads exact ranges of frames from a sound file, with the decoders that kira builds on.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::io::{MediaSourceStream, MediaSourceStreamOptions};
use symphonia::core::meta::MetadataOptions;
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;

use super::codec::Codec;
use super::container::Container;
use super::downmix::Downmix;
use super::error::cause_of;
use super::timing::Timing;
use super::{Chunk, Format, SourceErrorKind, check_finite};

/// Frames decoded and dropped after a seek, enough to refill the longest Vorbis window and the
/// deepest MP3 bit reservoir, so that a chunk does not depend on how it was reached.
const WARM_UP_FRAMES: i64 = 1 << 15;

type Result<T> = std::result::Result<T, SourceErrorKind>;

pub(super) struct Decoder {
    /// Absent after a rewind has failed.
    reader: Option<Box<dyn FormatReader>>,
    parameters: AudioCodecParameters,
    codec: Codec,
    /// How many planes the codec gives.
    stored_channels: usize,
    downmix: Downmix,
    track: u32,
    format: Format,
    timing: Timing,
    /// The last packet decoded, which the next range usually starts in.
    block: Chunk,
    /// Whether the reader stands just after `block`.
    in_step: bool,
}

impl Decoder {
    pub fn open(reader: impl Read + Seek + Send + Sync + 'static) -> Result<Self> {
        guarded(|| Self::open_unguarded(reader))
    }

    fn open_unguarded(mut file: impl Read + Seek + Send + Sync + 'static) -> Result<Self> {
        let length = file.seek(SeekFrom::End(0))?;
        if length == 0 {
            return Err(SourceErrorKind::Empty);
        }
        let container = Container::inspect(&mut file, length)?;
        let options = MediaSourceStreamOptions::default();
        let mut reader = probe(MediaSourceStream::new(Box::new(container.view(file)), options))?;

        let track = reader.first_track(TrackType::Audio).cloned();
        let track = track.ok_or(SourceErrorKind::UnknownFormat)?;
        let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio());
        let parameters = parameters.ok_or(SourceErrorKind::UnknownFormat)?.clone();
        let codec = Codec::new(&parameters)?;
        let (rate, channels) = codec.layout();
        let downmix = Downmix::new(&channels, container.lacks_speakers)?;
        let mut format = Format::new(codec.name(), rate, channels.count().min(2), 1);
        format.check()?;

        let packets = std::iter::from_fn(|| next_packet(reader.as_mut(), track.id).transpose());
        let timing;
        (timing, format.frames) = Timing::new(&track, &container, &codec, length, packets)?;
        format.check()?;
        let points = container.loop_points.map(|it| (it.start, it.end.min(format.frames)));
        format.loop_points = points.filter(|(start, end)| start < end);
        Ok(Self {
            // Counting may have taken it to the end, from where an MP4 reader cannot seek.
            reader: Some(if format.codec == "aac" { reopen(reader)? } else { reader }),
            parameters,
            codec,
            stored_channels: channels.count(),
            downmix,
            track: track.id,
            format,
            timing,
            block: Chunk { start: 0, planes: vec![Vec::new(); format.channels] },
            in_step: false,
        })
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// Decodes `frames`, which must lie inside the sound.
    pub fn read(&mut self, frames: Range<i64>) -> Result<Chunk> {
        let chunk = guarded(|| self.read_unguarded(frames));
        self.in_step = chunk.is_ok();
        chunk
    }

    fn read_unguarded(&mut self, frames: Range<i64>) -> Result<Chunk> {
        // These never quite forget what they have decoded, so each range starts them afresh.
        let has_memory = matches!(self.format.codec, "aac" | "opus");
        let is_lossy = has_memory || matches!(self.format.codec, "mp3" | "vorbis");
        let warm_from = frames.start - if is_lossy { WARM_UP_FRAMES } else { 0 };
        if has_memory
            || !self.in_step
            || !(self.block.start..=self.block.end()).contains(&frames.start)
        {
            self.seek(warm_from)?;
        }
        let capacity = (frames.end - frames.start) as usize;
        let planes = (0..self.format.channels).map(|_| Vec::with_capacity(capacity)).collect();
        let mut chunk = Chunk { start: frames.start, planes };
        loop {
            let next = chunk.end();
            if self.block.start > next {
                let seconds = next as f64 / f64::from(self.format.rate);
                return Err(SourceErrorKind::Corrupt(format!("data is missing at {seconds:.3} s")));
            }
            if self.block.end() > next {
                let end = frames.end.min(self.block.end());
                let part = (next - self.block.start) as usize..(end - self.block.start) as usize;
                for (plane, block) in chunk.planes.iter_mut().zip(&self.block.planes) {
                    plane.extend_from_slice(&block[part.clone()]);
                }
            }
            if chunk.end() == frames.end {
                check_finite(&chunk.planes)?;
                return Ok(chunk);
            }
            self.decode_next(warm_from, frames.start)?;
        }
    }

    /// Decodes the next packet that reaches past `warm_from`. Those that end by `wanted` may fail.
    fn decode_next(&mut self, warm_from: i64, wanted: i64) -> Result<()> {
        let reader = self.reader.as_deref_mut().ok_or_else(lost_reader)?;
        loop {
            let packet = next_packet(reader, self.track)?.ok_or(SourceErrorKind::Truncated)?;
            let Range { start, end } = self.timing.frames_of(&packet);
            if warm_from > 0 && end <= warm_from {
                continue;
            }
            match self.codec.decode(&packet, &mut self.block.planes) {
                Ok(()) if self.block.planes.len() == self.stored_channels => {
                    self.downmix.apply(&mut self.block.planes);
                    self.block.start = start;
                    return Ok(());
                }
                Ok(()) => return Err(SourceErrorKind::Corrupt("its channel count changes".into())),
                Err(Error::DecodeError(_)) if end <= wanted => {}
                Err(error) => return Err(cause_of(error)),
            }
        }
    }

    /// Puts the reader at or before `frame`.
    fn seek(&mut self, frame: i64) -> Result<()> {
        let mut reader = self.reader.take().ok_or_else(lost_reader)?;
        let ts = Timestamp::new(self.timing.seek_target(frame));
        let target = SeekTo::Timestamp { ts, track_id: self.track };
        let has_landed = frame > 0
            && reader.seek(SeekMode::Accurate, target).is_ok_and(|landed| landed.actual_ts <= ts);
        if !has_landed {
            reader = reopen(reader)?;
        }
        self.reader = Some(reader);
        self.codec = Codec::new(&self.parameters)?;
        self.block.start = i64::MIN;
        self.block.planes.iter_mut().for_each(Vec::clear);
        Ok(())
    }
}

fn probe(bytes: MediaSourceStream<'static>) -> Result<Box<dyn FormatReader>> {
    symphonia::default::get_probe()
        .probe(&Hint::new(), bytes, FormatOptions::default(), MetadataOptions::default())
        .map_err(unknown_if_unsupported)
}

fn reopen(reader: Box<dyn FormatReader>) -> Result<Box<dyn FormatReader>> {
    let mut bytes = reader.into_inner();
    bytes.rewind()?;
    probe(bytes)
}

fn next_packet(reader: &mut dyn FormatReader, track: u32) -> Result<Option<Packet>> {
    loop {
        match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id != track => {}
            Err(Error::IoError(error)) if error.kind() == io::ErrorKind::UnexpectedEof => {
                return Ok(None);
            }
            result => return result.map_err(cause_of),
        }
    }
}

/// The decoders index and divide by numbers from the file, and some malformed ones make them panic.
fn guarded<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(SourceErrorKind::Corrupt("the decoder gave up".into())))
}

fn lost_reader() -> SourceErrorKind {
    SourceErrorKind::Io("an earlier read failed".into())
}

fn unknown_if_unsupported(error: Error) -> SourceErrorKind {
    match error {
        // What the probe itself says begins so. A reader says which part of its format it lacks.
        Error::Unsupported(cause) if cause.starts_with("core") => SourceErrorKind::UnknownFormat,
        error => cause_of(error),
    }
}

impl From<io::Error> for SourceErrorKind {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Truncated,
            _ => Self::Io(error.to_string()),
        }
    }
}
