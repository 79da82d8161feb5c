//! Reads exact ranges of frames from a sound file, with the decoders that kira builds on.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, MediaSourceStreamOptions};
use symphonia::core::meta::MetadataOptions;
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;

use super::{Chunk, Format, SourceErrorKind, check_finite, ogg};

/// Frames decoded and dropped after a seek, enough to refill the longest Vorbis window and the
/// deepest MP3 bit reservoir, so that a chunk does not depend on how it was reached.
const WARM_UP_FRAMES: i64 = 1 << 15;
/// A program that writes a WAV to a pipe cannot know its size, and claims at least this much.
const PLACEHOLDER_WAV_BYTES: i64 = 0x7fff_0000;

type Result<T> = std::result::Result<T, SourceErrorKind>;

pub(super) struct Decoder {
    /// Absent after a rewind has failed.
    reader: Option<Box<dyn FormatReader>>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    format: Format,
    /// The timestamp of frame 0.
    origin: i64,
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
        check_wav_channels(&mut file)?;
        ogg::check_ends(&mut file, length)?;
        file.rewind()?;
        let options = MediaSourceStreamOptions::default();
        let mut reader = probe(MediaSourceStream::new(Box::new(Bytes { file, length }), options))?;

        let track = reader.default_track(TrackType::Audio).cloned();
        let track = track.ok_or(SourceErrorKind::UnknownFormat)?;
        let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio());
        let parameters = parameters.ok_or(SourceErrorKind::UnknownFormat)?;
        // Packets are trimmed here, by their timestamps, which also works after a seek.
        let options = AudioDecoderOptions::default().gapless(false);
        let codec = symphonia::default::get_codecs().make_audio_decoder(parameters, &options);
        let codec = codec.map_err(unknown_if_unsupported)?;
        let mut format = Format {
            codec: codec.codec_info().short_name,
            rate: parameters.sample_rate.unwrap_or(0),
            channels: parameters.channels.as_ref().map_or(0, |channels| channels.count()),
            frames: 1,
        };
        format.check()?;

        let declared = track.num_frames.map(|frames| i64::try_from(frames).unwrap_or(i64::MAX));
        let frame_bytes =
            i64::from(parameters.bits_per_sample.unwrap_or(8) / 8) * format.channels as i64;
        let declared = declared.filter(|&frames| match format.codec {
            // Without an encoder's tag, the length is only an estimate from the bit rate.
            "mp3" => track.delay.is_some(),
            codec if codec.starts_with("pcm") => {
                let bytes = frames.saturating_mul(frame_bytes);
                bytes < PLACEHOLDER_WAV_BYTES - frame_bytes || bytes as u64 <= length
            }
            _ => true,
        });
        let Some(first) = next_packet(reader.as_mut(), track.id)? else {
            let claims_frames = declared.is_some_and(|frames| frames > 0);
            return Err(if claims_frames {
                SourceErrorKind::Truncated
            } else {
                SourceErrorKind::Empty
            });
        };
        let origin = first.pts.get().saturating_add_unsigned(first.trim_start.get()).max(0);
        format.frames = match declared {
            Some(frames) => frames,
            None => count_frames(reader.as_mut(), first, format.codec, frame_bytes)? - origin,
        };
        format.check()?;
        let block = Chunk { start: 0, planes: vec![Vec::new(); format.channels] };
        Ok(Self {
            reader: Some(reader),
            codec,
            track: track.id,
            format,
            origin,
            block,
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
        let is_lossy = matches!(self.format.codec, "mp3" | "vorbis");
        let warm_from = frames.start - if is_lossy { WARM_UP_FRAMES } else { 0 };
        if !self.in_step || !(self.block.start..=self.block.end()).contains(&frames.start) {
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
            let start = packet.pts.get().saturating_sub(self.origin);
            let end = start.saturating_add_unsigned(packet.block_dur().get());
            if warm_from > 0 && end <= warm_from {
                continue;
            }
            match self.codec.decode(&packet) {
                Ok(buffer) if buffer.num_planes() == self.format.channels => {
                    buffer.copy_to_vecs_planar(&mut self.block.planes);
                    self.block.start = start;
                    return Ok(());
                }
                Ok(_) => return Err(SourceErrorKind::Corrupt("its channel count changes".into())),
                Err(Error::DecodeError(_)) if end <= wanted => {}
                Err(error) => return Err(cause(error)),
            }
        }
    }

    /// Puts the reader at or before `frame`.
    fn seek(&mut self, frame: i64) -> Result<()> {
        let mut reader = self.reader.take().ok_or_else(lost_reader)?;
        let ts = Timestamp::new(frame.saturating_add(self.origin));
        let target = SeekTo::Timestamp { ts, track_id: self.track };
        let has_landed = frame > 0
            && reader.seek(SeekMode::Accurate, target).is_ok_and(|landed| landed.actual_ts <= ts);
        if !has_landed {
            let mut bytes = reader.into_inner();
            bytes.rewind()?;
            reader = probe(bytes)?;
        }
        self.reader = Some(reader);
        self.codec.reset();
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

fn next_packet(reader: &mut dyn FormatReader, track: u32) -> Result<Option<Packet>> {
    loop {
        match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id != track => {}
            Err(Error::IoError(error)) if error.kind() == io::ErrorKind::UnexpectedEof => {
                return Ok(None);
            }
            result => return result.map_err(cause),
        }
    }
}

/// The timestamp at which a file of undeclared length ends.
fn count_frames(
    reader: &mut dyn FormatReader,
    first: Packet,
    codec: &str,
    frame_bytes: i64,
) -> Result<i64> {
    let (whole, mut last) = (first.block_dur().get(), first);
    while let Some(packet) = next_packet(reader, last.track_id)? {
        last = packet;
    }
    let frames = match codec {
        // Its packets are all one length, and their trim comes from the estimate.
        "mp3" => whole,
        _ if codec.starts_with("pcm") => last.data.len() as u64 / frame_bytes.max(1) as u64,
        _ => last.dur.get() + last.trim_start.get(),
    };
    Ok(last.pts.get().saturating_add_unsigned(frames))
}

/// The WAV reader overflows on an absurd count of channels, before it could be asked for it.
fn check_wav_channels(file: &mut (impl Read + Seek)) -> Result<()> {
    let mut head = Vec::new();
    file.rewind()?;
    file.take(1 << 12).read_to_end(&mut head)?;
    let mut chunks = head.get(12..).filter(|_| head.starts_with(b"RIFF")).unwrap_or_default();
    while let Some((&[.., a, b, c, d], body)) = chunks.split_first_chunk::<8>() {
        if let (true, &[_, _, low, high, ..]) = (chunks.starts_with(b"fmt "), body) {
            let channels = usize::from(u16::from_le_bytes([low, high]));
            return if channels > 2 { Err(SourceErrorKind::Channels(channels)) } else { Ok(()) };
        }
        let size = u32::from_le_bytes([a, b, c, d]) as usize;
        chunks = body.get(size.saturating_add(size % 2)..).unwrap_or_default();
    }
    Ok(())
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
        Error::Unsupported(_) => SourceErrorKind::UnknownFormat,
        error => cause(error),
    }
}

fn cause(error: Error) -> SourceErrorKind {
    match error {
        Error::IoError(error) => error.into(),
        Error::Unsupported(feature) => SourceErrorKind::Unsupported(feature.into()),
        Error::DecodeError(cause) => SourceErrorKind::Corrupt(cause.into()),
        error => SourceErrorKind::Corrupt(error.to_string()),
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

struct Bytes<F> {
    file: F,
    length: u64,
}

impl<F: Read> Read for Bytes<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer)
    }
}

impl<F: Seek> Seek for Bytes<F> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}

impl<F: Read + Seek + Send + Sync> MediaSource for Bytes<F> {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.length)
    }
}
