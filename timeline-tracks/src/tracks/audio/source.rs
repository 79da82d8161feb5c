//! Decoded sound, shared between every clip that plays it.

mod codec;
mod container;
mod decoder;
mod downmix;
mod error;
mod margin;
mod ogg;
#[cfg(feature = "opus")]
mod opus;
mod stream;
#[cfg(test)]
mod test;
mod timing;

use std::fmt;
use std::io::{Cursor, Read, Seek};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use timeline_core::Time;

use decoder::Decoder;
pub use error::{SourceError, SourceErrorKind};
use stream::Stream;

/// Files of up to this many frames, about 44 s at 48 kHz, are decoded when they are opened.
const MOST_RESIDENT_FRAMES: i64 = 1 << 21;
const MOST_FRAMES_PER_SECOND: u32 = 768_000;

/// A mono or stereo sound. Clones share the samples.
///
/// A short file is decoded once, when it is opened. A long one is decoded in chunks as it
/// plays, and gives the same samples in whatever order its parts are asked for.
#[derive(Clone)]
pub struct AudioSource(Arc<Inner>);

struct Inner {
    name: String,
    format: Format,
    samples: Samples,
    /// How the sound would go on before its start and after its end, once the resampler has asked.
    margins: [OnceLock<Arc<Chunk>>; 2],
}

enum Samples {
    Resident(Arc<Chunk>),
    Streamed(Box<Stream>),
}

#[derive(Debug, Clone, Copy)]
struct Format {
    codec: &'static str,
    rate: u32,
    channels: usize,
    frames: i64,
    /// The start and the end of the part that the file says to repeat.
    loop_points: Option<(i64, i64)>,
}

/// A run of consecutive frames, one plane for each channel.
#[derive(Debug)]
pub(super) struct Chunk {
    pub start: i64,
    pub planes: Vec<Vec<f32>>,
}

impl Chunk {
    pub fn end(&self) -> i64 {
        self.start + self.planes[0].len() as i64
    }
}

/// How loud a sound is, as linear amplitudes over all its channels.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Levels {
    /// The largest magnitude of any sample.
    pub peak: f64,
    /// The root of the mean square of the samples.
    pub rms: f64,
}

impl AudioSource {
    /// The extensions of sound files, in lower case. A file is read by its contents, whatever its name.
    pub const EXTENSIONS: [&str; 14] = [
        "wav", "ogg", "mp3", "flac", "m4a", "aac", "mp4", "opus", "oga", "aif", "aiff", "aifc",
        "bwf", "rf64",
    ];

    /// Opens a WAV, AIFF, FLAC, MP3, AAC, M4A or Ogg file. Surround sound is mixed down to stereo.
    /// `name` is what errors call it.
    ///
    /// # Errors
    ///
    /// The file is empty, cut short, corrupt, or of another format.
    pub fn from_reader(
        name: impl Into<String>,
        reader: impl Read + Seek + Send + Sync + 'static,
    ) -> Result<Self, SourceError> {
        Self::open(name.into(), reader, MOST_RESIDENT_FRAMES)
    }

    /// Opens a file that is in memory, as [`from_reader`](Self::from_reader) does.
    ///
    /// # Errors
    ///
    /// The same as for [`from_reader`](Self::from_reader).
    pub fn from_bytes(
        name: impl Into<String>,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<Self, SourceError> {
        Self::from_reader(name, Cursor::new(bytes))
    }

    /// Makes a sound from one list of samples (mono) or two (left and right).
    ///
    /// # Errors
    ///
    /// There are no samples, the channels differ in length or are more than two, a sample is not
    /// finite, or the rate is 0 or above 768 kHz.
    pub fn from_samples(
        name: impl Into<String>,
        rate: u32,
        channels: Vec<Vec<f32>>,
    ) -> Result<Self, SourceError> {
        let name = name.into();
        let frames = channels.first().map_or(0, Vec::len);
        let format = Format::new("pcm_f32le", rate, channels.len(), frames as i64);
        let checked = format.check().and_then(|()| {
            if channels.iter().any(|plane| plane.len() != frames) {
                return Err(SourceErrorKind::Corrupt("its channels differ in length".into()));
            }
            check_finite(&channels)
        });
        checked.map_err(|kind| SourceError::new(&name, kind))?;
        let samples = Samples::Resident(Arc::new(Chunk { start: 0, planes: channels }));
        Ok(Self(Arc::new(Inner { name, format, samples, margins: Default::default() })))
    }

    fn open(
        name: String,
        reader: impl Read + Seek + Send + Sync + 'static,
        most_resident_frames: i64,
    ) -> Result<Self, SourceError> {
        let opened = Decoder::open(reader).and_then(|mut decoder| {
            let format = decoder.format();
            let samples = if format.frames <= most_resident_frames {
                Samples::Resident(Arc::new(decoder.read(0..format.frames)?))
            } else {
                // Reading the last frame finds a file that was cut short before anything plays.
                decoder.read(format.frames - 1..format.frames)?;
                Samples::Streamed(Box::new(Stream::new(decoder)))
            };
            Ok((format, samples))
        });
        let (format, samples) = opened.map_err(|kind| SourceError::new(&name, kind))?;
        Ok(Self(Arc::new(Inner { name, format, samples, margins: Default::default() })))
    }

    /// The name that it was opened under.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The encoding of the file, such as `vorbis` or `pcm_s16le`.
    pub fn codec(&self) -> &str {
        self.0.format.codec
    }

    /// Frames per second.
    pub fn rate(&self) -> u32 {
        self.0.format.rate
    }

    /// 1 or 2.
    pub fn channels(&self) -> usize {
        self.0.format.channels
    }

    /// The length in frames, without an encoder's delay and padding.
    pub fn frames(&self) -> u64 {
        self.0.format.frames as u64
    }

    /// The frames that a looping clip repeats once it has played those before them, if the file
    /// marks any. Otherwise it repeats them all.
    pub fn loop_points(&self) -> Option<Range<u64>> {
        self.0.format.loop_points.map(|(start, end)| start as u64..end as u64)
    }

    /// The frame that a loop has reached after `played` frames, and how many follow in order from there.
    pub(crate) fn looped(&self, played: i64) -> (i64, i64) {
        let (start, end) = self.0.format.loop_points.unwrap_or((0, self.0.format.frames));
        let is_intro = (0..start).contains(&played);
        let frame =
            if is_intro { played } else { start + (played - start).rem_euclid(end - start) };
        (frame, if played < 0 { (end - frame).min(-played) } else { end - frame })
    }

    /// The length at speed 1.
    pub fn duration(&self) -> Time {
        super::sample_rate::time_of(self.0.format.frames, self.rate())
    }

    /// Whether it is decoded as it plays, being too long to keep in memory.
    pub fn is_streamed(&self) -> bool {
        matches!(self.0.samples, Samples::Streamed(_))
    }

    /// Measures the whole sound, which decodes all of a streamed one.
    ///
    /// # Errors
    ///
    /// Part of a streamed file is corrupt or cannot be read.
    pub fn levels(&self) -> Result<Levels, SourceError> {
        let Format { frames, channels, .. } = self.0.format;
        let (mut peak, mut squares) = (0.0_f64, 0.0);
        self.for_each_run(0..frames, false, |chunk, _| {
            for &sample in chunk.planes.iter().flatten() {
                peak = peak.max(f64::from(sample.abs()));
                squares += f64::from(sample) * f64::from(sample);
            }
        })?;
        Ok(Levels { peak, rms: (squares / (frames as f64 * channels as f64)).sqrt() })
    }

    /// The chunk that holds `frame`, which must lie inside the sound. It may decode and block.
    pub(super) fn chunk_at(&self, frame: i64) -> Result<Arc<Chunk>, SourceError> {
        match &self.0.samples {
            Samples::Resident(chunk) => Ok(Arc::clone(chunk)),
            Samples::Streamed(stream) => {
                stream.chunk_at(frame).map_err(|kind| SourceError::new(self.name(), kind))
            }
        }
    }

    /// Whether [`chunk_at`](Self::chunk_at) would return without decoding.
    pub(super) fn is_decoded_at(&self, frame: i64) -> bool {
        match &self.0.samples {
            Samples::Resident(_) => true,
            Samples::Streamed(stream) => stream.cached(frame).is_some(),
        }
    }

    /// Visits the chunks that hold `frames`, in order, each with the part of its planes that does.
    /// If `looping` the frames wrap, until all that repeat have come up. Otherwise they are cut off.
    pub(super) fn for_each_run(
        &self,
        frames: Range<i64>,
        looping: bool,
        mut visit: impl FnMut(Arc<Chunk>, Range<usize>),
    ) -> Result<(), SourceError> {
        let length = self.0.format.frames;
        let (mut next, end) = if looping {
            (frames.start, frames.end.min(self.end_of_lap(frames.start)))
        } else {
            (frames.start.max(0), frames.end.min(length))
        };
        while next < end {
            let (frame, run) = if looping { self.looped(next) } else { (next, length) };
            let chunk = self.chunk_at(frame)?;
            let (first, count) =
                (frame - chunk.start, run.min(chunk.end() - frame).min(end - next));
            visit(chunk, first as usize..(first + count) as usize);
            next += count;
        }
        Ok(())
    }

    /// Visits every frame in order, with its channels averaged.
    pub(crate) fn for_each_mono(&self, mut visit: impl FnMut(f32)) -> Result<(), SourceError> {
        self.for_each_run(0..self.0.format.frames, false, |chunk, run| {
            let (left, right) = (&chunk.planes[0], &chunk.planes[chunk.planes.len() - 1]);
            run.for_each(|frame| visit((left[frame] + right[frame]) / 2.0));
        })
    }

    /// How far a loop that has played `played` frames must go on to have reached every frame that it will.
    fn end_of_lap(&self, played: i64) -> i64 {
        let (start, end) = self.0.format.loop_points.unwrap_or((0, self.0.format.frames));
        (if start > 0 { played.max(start) } else { played }).saturating_add(end - start)
    }

    /// Whether both are clones of one sound.
    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Format {
    fn new(codec: &'static str, rate: u32, channels: usize, frames: i64) -> Self {
        Self { codec, rate, channels, frames, loop_points: None }
    }

    fn check(&self) -> Result<(), SourceErrorKind> {
        if !(1..=2).contains(&self.channels) {
            Err(SourceErrorKind::Channels(self.channels))
        } else if !(1..=MOST_FRAMES_PER_SECOND).contains(&self.rate) {
            Err(SourceErrorKind::Rate(self.rate))
        } else if self.frames <= 0 {
            Err(SourceErrorKind::Empty)
        } else if self.frames / i64::from(self.rate) > Time::LIMIT.laps(Time::SECOND) {
            Err(SourceErrorKind::Corrupt("it claims to last more than ten years".into()))
        } else {
            Ok(())
        }
    }
}

fn check_finite(planes: &[Vec<f32>]) -> Result<(), SourceErrorKind> {
    if planes.iter().flatten().all(|sample| sample.is_finite()) {
        Ok(())
    } else {
        Err(SourceErrorKind::Corrupt("a sample is not a finite number".into()))
    }
}

impl fmt::Debug for AudioSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AudioSource")
            .field("name", &self.0.name)
            .field("format", &self.0.format)
            .finish_non_exhaustive()
    }
}
