//! An outline of a run's sound: its level over each of a few stretches.

use timeline_core::{PlayableAsset, Time};

use super::TestError;
use crate::{
    document::Problem,
    stage::Run,
    tracks::audio::{AudioDriver, AudioSink, OUTPUT, Recording},
};

/// The lowest level that is told apart, in decibels. Below it rounding errors would count.
pub(super) const SILENCE: f64 = -90.0;
const RATE: u32 = 48_000;

/// Renders a run's sound and keeps only its energy.
pub(super) struct Meter {
    recording: Recording,
    samples: Vec<f32>,
    stretch: Time,
    frames_per_stretch: usize,
    frames: usize,
    /// For each stretch, the sums of the squares of its samples, left and right.
    energies: Vec<[f64; 2]>,
}

impl Meter {
    /// Listens to a run that has not begun, unless it has nothing to hear.
    pub fn attach(run: &mut Run, end: Time) -> Result<Option<Self>, TestError> {
        const MOST_STRETCHES: i64 = 128;
        const MOST_HOURS: i64 = 3;
        if !run.sequence().timeline().outputs().iter().any(|output| output.kind() == OUTPUT) {
            return Ok(None);
        }
        if end > Time::from_secs(3600 * MOST_HOURS) {
            let cause = format!(
                "the run lasts {end} s, and a test renders {MOST_HOURS} hours of sound at most"
            );
            let hint = "give the test an `until`, or a `select` without `sound`";
            return Err(Problem::new(cause).with_hint(hint).into());
        }
        let Some(driver) = run.stage_mut().driver_mut::<AudioDriver>() else { return Ok(None) };
        let (sink, recording) = AudioSink::offline(RATE)?;
        driver.attach(sink);
        let mut stretch = Time::from_millis(250);
        while stretch * MOST_STRETCHES < end {
            stretch = stretch * 2;
        }
        let frames_per_stretch = recording.frame_at(stretch) as usize;
        let (samples, energies) = Default::default();
        Ok(Some(Self { recording, samples, stretch, frames_per_stretch, frames: 0, energies }))
    }

    /// Advances the run to `clock`, a second at a time so that little sound is held.
    pub fn listen_until(&mut self, run: &mut Run, clock: Time) -> Result<(), TestError> {
        loop {
            run.advance((clock - run.clock()).min(Time::SECOND))?;
            self.recording.take_error().map_or(Ok(()), Err)?;
            self.measure();
            if run.clock() >= clock {
                return Ok(());
            }
        }
    }

    fn measure(&mut self) {
        self.samples.clear();
        self.recording.take_into(&mut self.samples);
        let (mut left, _) = self.samples.as_chunks::<2>();
        while !left.is_empty() {
            let (place, begun) =
                (self.frames / self.frames_per_stretch, self.frames % self.frames_per_stretch);
            let (part, rest) = left.split_at(left.len().min(self.frames_per_stretch - begun));
            self.energies.resize(place + 1, [0.0; 2]);
            self.energies[place] =
                part.iter().fold(self.energies[place], |[left, right], frame| {
                    let [a, b] = [f64::from(frame[0]), f64::from(frame[1])];
                    [left + a * a, right + b * b]
                });
            (self.frames, left) = (self.frames + part.len(), rest);
        }
    }

    /// The start of each stretch and its RMS level. The last counts as filled with silence.
    pub fn levels(self) -> Vec<(Time, [f64; 2])> {
        let level = |energy: f64| {
            (10.0 * libm::log10(energy / self.frames_per_stretch as f64)).max(SILENCE)
        };
        let stretches = (0..).zip(&self.energies);
        stretches.map(|(index, energies)| (self.stretch * index, energies.map(level))).collect()
    }
}
