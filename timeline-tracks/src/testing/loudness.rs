//! Renders a run's sound, and measures its level.

use timeline_core::{PlayableAsset, Time};

use super::TestError;
use crate::{
    document::{Problem, seconds},
    kind::{Media, Registry},
    stage::{Run, round_number},
    tracks::audio::{AudioDriver, AudioSink, OUTPUT, Recording},
};

/// The lowest level that is told apart, in decibels. Below it rounding errors would count.
pub(super) const SILENCE: f64 = -90.0;
const RATE: u32 = 48_000;

/// Levels in decibels as they are stored.
pub(super) fn round_levels(levels: [f64; 2]) -> [f64; 2] {
    levels.map(|level| round_number(level, 3))
}

/// Advances a run, and hands on the sound that it makes.
#[derive(Default)]
pub(super) struct SoundCapture {
    /// There is none if nothing is listened to.
    recording: Option<Recording>,
    samples: Vec<f32>,
}

impl SoundCapture {
    /// Listens to a run that has not begun, unless it has nothing to hear.
    pub fn attach(run: &mut Run, end: Time) -> Result<Self, TestError> {
        const MOST_HOURS: i64 = 3;
        if !run.sequence().timeline().outputs().iter().any(|output| output.kind() == OUTPUT) {
            return Ok(Self::default());
        }
        if end > Time::from_secs(3600 * MOST_HOURS) {
            let cause = format!(
                "the run lasts {}, and a test renders {MOST_HOURS} hours of sound at most",
                seconds(end)
            );
            let hint = "give the test an `until`, or a `select` without `sound`";
            return Err(Problem::new(cause).with_hint(hint).into());
        }
        let Some(driver) = run.stage_mut().driver_mut::<AudioDriver>() else {
            return Ok(Self::default());
        };
        let (sink, recording) = AudioSink::offline(RATE)?;
        driver.attach(sink);
        Ok(Self { recording: Some(recording), samples: Vec::new() })
    }

    /// Advances the run to `clock`. `hear` gets the samples, left and right in turn, a second at a time.
    pub fn advance(
        &mut self,
        run: &mut Run,
        clock: Time,
        mut hear: impl FnMut(&[f32]),
    ) -> Result<(), TestError> {
        let Some(recording) = &mut self.recording else {
            return Ok(run.advance(clock - run.clock())?);
        };
        loop {
            run.advance((clock - run.clock()).min(Time::SECOND))?;
            recording.take_error().map_or(Ok(()), Err)?;
            self.samples.clear();
            recording.take_into(&mut self.samples);
            hear(&self.samples);
            if run.clock() >= clock {
                return Ok(());
            }
        }
    }
}

/// The sums of the squares of some samples, left and right.
#[derive(Clone, Copy, Default)]
pub(super) struct Energy {
    pub sums: [f64; 2],
    pub frames: usize,
}

impl Energy {
    pub fn add(&mut self, samples: &[f32]) {
        let (frames, _) = samples.as_chunks::<2>();
        self.frames += frames.len();
        self.sums = frames.iter().fold(self.sums, |[left, right], frame| {
            let [a, b] = [f64::from(frame[0]), f64::from(frame[1])];
            [left + a * a, right + b * b]
        });
    }

    /// The RMS levels in decibels, if it is spread over this many frames.
    pub fn levels(&self, frames: usize) -> [f64; 2] {
        self.sums.map(|sum| (10.0 * libm::log10(sum / frames.max(1) as f64)).max(SILENCE))
    }
}

/// Keeps the energy of each of a run's equal spans.
pub(super) struct Meter {
    /// A quarter of a second, doubled until a run has at most 128.
    pub span: Time,
    frames_per_span: usize,
    energies: Vec<Energy>,
}

impl Meter {
    pub fn new(end: Time) -> Self {
        let (mut span, mut frames_per_span) = (Time::from_millis(250), RATE as usize / 4);
        while span * 128 < end {
            (span, frames_per_span) = (span * 2, frames_per_span.saturating_mul(2));
        }
        Self { span, frames_per_span, energies: Vec::new() }
    }

    pub fn add(&mut self, mut samples: &[f32]) {
        while !samples.is_empty() {
            if self.energies.last().is_none_or(|last| last.frames == self.frames_per_span) {
                self.energies.push(Energy::default());
            }
            let Some(last) = self.energies.last_mut() else { return };
            let room = 2 * (self.frames_per_span - last.frames);
            let (part, rest) = samples.split_at(samples.len().min(room));
            last.add(part);
            samples = rest;
        }
    }

    /// The start of each span and its RMS level. The last counts as filled with silence.
    pub fn levels(&self) -> Vec<(Time, [f64; 2])> {
        let spans = (0..).zip(&self.energies);
        spans.map(|(index, it)| (self.span * index, it.levels(self.frames_per_span))).collect()
    }
}

/// Whether the clips of a kind of track play sounds.
pub(super) fn is_heard(registry: &Registry, kind: &str) -> bool {
    matches!(registry.kind_info(kind).plays(), Some((_, Media::Sound)))
}
