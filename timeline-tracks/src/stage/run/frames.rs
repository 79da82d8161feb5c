//! A run's frames, at even steps.

use timeline_core::{FrameRate, Time};

use super::{Run, RunError};
use crate::stage::Frame;

/// The frames of a run, from [`Run::frames`]. It ends after an error.
#[derive(Debug)]
pub struct Frames<'a> {
    run: &'a mut Run,
    grid: Grid,
    until: Time,
    /// The numbers of the frames still to come.
    left: std::ops::Range<i64>,
}

#[derive(Clone, Copy, Debug)]
enum Grid {
    Step(Time),
    /// Each frame is placed afresh, as one of them need not be a whole number of flicks.
    Rate(FrameRate),
}

impl Grid {
    fn time_of(self, frame: i64) -> Time {
        match self {
            Self::Step(step) => step * frame,
            Self::Rate(rate) => rate.time_of(frame),
        }
    }

    /// The first frame at or after `time`.
    fn frame_from(self, time: Time) -> i64 {
        let before = time - Time::FLICK;
        1 + match self {
            Self::Step(step) => before.laps(step),
            Self::Rate(rate) => rate.frame_at(before),
        }
    }
}

impl Run {
    /// Plays on, with a frame at each multiple of `step` on the clock and a last one exactly at `until`.
    ///
    /// The defaults are one frame of the sequence's rate, and the run's [`length`](Self::length).
    ///
    /// # Errors
    /// The step is not above zero, there would be too many frames, or the run has no length.
    pub fn frames(
        &mut self,
        step: Option<Time>,
        until: Option<Time>,
    ) -> Result<Frames<'_>, RunError> {
        if step.is_some_and(|step| step <= Time::ZERO) {
            return Err(RunError::BadStep);
        }
        let grid = step.map_or(Grid::Rate(self.sequence.fps()), Grid::Step);
        let until = until.map_or_else(|| self.length(), Ok)?.max(self.clock());
        let left = grid.frame_from(self.clock())..grid.frame_from(until).saturating_add(1);
        if left.end - left.start - 1 > Self::MAX_FRAMES {
            return Err(RunError::TooManyFrames(left.end - left.start));
        }
        Ok(Frames { run: self, grid, until, left })
    }
}

impl Frames<'_> {
    /// The run, as it stands at the last frame given.
    pub fn run(&mut self) -> &mut Run {
        self.run
    }
}

impl Iterator for Frames<'_> {
    type Item = Result<Frame, RunError>;

    fn next(&mut self) -> Option<Self::Item> {
        let clock = self.grid.time_of(self.left.next()?).min(self.until);
        let frame = self.run.advance(clock - self.run.clock()).and_then(|()| self.run.frame());
        Some(frame.inspect_err(|_| self.left = 0..0))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, self.left.size_hint().1)
    }
}
