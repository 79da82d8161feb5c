//! Made-up sounds, and a way to record sequences that play them.

use std::f64::consts::TAU;
use std::path::Path;

use timeline_core::Time;
use timeline_tracks::files::yaml;
use timeline_tracks::kind::MemorySource;
use timeline_tracks::sequence::{Loader, Sequence};
use timeline_tracks::stage::{Run, Script};
use timeline_tracks::tracks::audio::{AudioDriver, AudioSink};

/// The rate of the sounds and recordings, unless a test says otherwise.
pub const RATE: u32 = 48_000;
/// The frames that a change of transport is ramped over.
pub const RAMP: usize = 240;

/// Frame `n` of the counting sound. Each frame has a value of its own, and none is 0.
pub fn count(n: usize) -> f32 {
    (n + 1) as f32 / (1 << 23) as f32
}

/// A sine with a peak of 0.5.
pub fn sine(hertz: f64, rate: u32, frames: usize) -> Vec<f32> {
    (0..frames).map(|n| (0.5 * (TAU * hertz * n as f64 / f64::from(rate)).sin()) as f32).collect()
}

/// The amplitude of one frequency in samples at [`RATE`], which must hold whole cycles of it.
pub fn strength(samples: &[f32], hertz: f64) -> f32 {
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (n, &sample) in samples.iter().enumerate() {
        let (sin, cos) = (TAU * hertz * n as f64 / f64::from(RATE)).sin_cos();
        real += f64::from(sample) * cos;
        imaginary += f64::from(sample) * sin;
    }
    (2.0 * real.hypot(imaginary) / samples.len() as f64) as f32
}

/// The largest change from one sample to the next. A click is a large one.
pub fn largest_step(samples: &[f32]) -> f32 {
    samples.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max)
}

/// The left channel.
pub fn left(frames: &[[f32; 2]]) -> Vec<f32> {
    frames.iter().map(|frame| frame[0]).collect()
}

/// The right channel.
pub fn right(frames: &[[f32; 2]]) -> Vec<f32> {
    frames.iter().map(|frame| frame[1]).collect()
}

/// A WAV file of 32-bit floats, from one list of samples for each channel.
pub fn wav<const CHANNELS: usize>(rate: u32, channels: [Vec<f32>; CHANNELS]) -> Vec<u8> {
    let (frames, frame_bytes) = (channels[0].len(), 4 * CHANNELS as u32);
    let data_bytes = frames as u32 * frame_bytes;
    let (format, layout) = (3 | (CHANNELS as u32) << 16, frame_bytes | 32 << 16);
    let tag = |tag: &[u8; 4]| u32::from_le_bytes(*tag);
    let header = [tag(b"RIFF"), 36 + data_bytes, tag(b"WAVE"), tag(b"fmt "), 16, format, rate];
    let header = header.into_iter().chain([rate * frame_bytes, layout, tag(b"data"), data_bytes]);
    let mut bytes: Vec<u8> = header.flat_map(u32::to_le_bytes).collect();
    for frame in 0..frames {
        for channel in &channels {
            bytes.extend_from_slice(&channel[frame].to_le_bytes());
        }
    }
    bytes
}

/// Files in memory, with `count.wav` and `half.wav` (all 0.5) among them. Each lasts a second.
pub struct Studio {
    files: MemorySource,
    rate: u32,
    block_frames: usize,
}

impl Default for Studio {
    fn default() -> Self {
        Self::new()
    }
}

impl Studio {
    /// The two usual sounds, recorded at [`RATE`].
    pub fn new() -> Self {
        Self { files: MemorySource::new(), rate: RATE, block_frames: 1024 }
            .with_count("count.wav", RATE, 1)
            .with("half.wav", RATE, [vec![0.5; RATE as usize]])
    }

    /// Adds any file.
    #[must_use]
    pub fn with_bytes(self, name: &str, bytes: Vec<u8>) -> Self {
        Self { files: self.files.with(name, bytes), ..self }
    }

    /// Adds a sound.
    #[must_use]
    pub fn with<const CHANNELS: usize>(
        self,
        name: &str,
        rate: u32,
        channels: [Vec<f32>; CHANNELS],
    ) -> Self {
        self.with_bytes(name, wav(rate, channels))
    }

    /// Adds a counting sound.
    #[must_use]
    pub fn with_count(self, name: &str, rate: u32, seconds: usize) -> Self {
        self.with(name, rate, [(0..rate as usize * seconds).map(count).collect()])
    }

    /// Sets the rate of recordings, and kira's block size.
    #[must_use]
    pub fn at(self, rate: u32, block_frames: usize) -> Self {
        Self { rate, block_frames, ..self }
    }

    /// A loader of its files.
    pub fn loader(&self) -> Loader {
        Loader::new().with_source(self.files.clone())
    }

    /// Loads a sequence that must be valid.
    #[track_caller]
    pub fn load(&self, text: &str) -> Sequence {
        self.loader()
            .load_contents("test.yaml", text)
            .unwrap_or_else(|errors| panic!("{}", errors.report()))
    }

    /// The errors in a sequence that must have some.
    #[track_caller]
    pub fn refusal(&self, text: &str) -> String {
        self.loader()
            .load_contents("test.yaml", text)
            .map(drop)
            .expect_err(text)
            .report()
            .to_string()
    }

    /// Records a sequence from start to end.
    #[track_caller]
    pub fn render(&self, text: &str) -> Vec<[f32; 2]> {
        self.record(text, "", self.load(text).duration(), &[Time::from_millis(17)])
    }

    /// Records a run under a script, or under none if that is empty, taking `steps` in turn.
    #[track_caller]
    pub fn record(&self, text: &str, script: &str, until: Time, steps: &[Time]) -> Vec<[f32; 2]> {
        let (sink, mut recording) =
            AudioSink::offline_in_blocks(self.rate, self.block_frames).unwrap();
        let sequence = self.load(text);
        let script = (!script.is_empty()).then(|| {
            Script::read(
                &yaml::parse(Path::new("script.yaml"), script.as_bytes()).unwrap(),
                &sequence,
            )
            .unwrap()
        });
        let mut run = Run::new(&sequence, script).unwrap();
        run.stage_mut().driver_mut::<AudioDriver>().unwrap().attach(sink);
        for &step in steps.iter().cycle() {
            run.advance(step.min(until - run.clock())).unwrap();
            if run.clock() == until {
                break;
            }
        }
        assert_eq!(recording.take_error(), None);
        recording.take().as_chunks().0.to_vec()
    }
}
