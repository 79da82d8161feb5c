//! Spells times that were stored as floats, so that cuts stay cuts.

use std::ops::Range;

use timeline_core::{FrameRate, Time};

use super::draft::{Fields, number};
use crate::document::Value;

/// A time this near a frame is on it, in seconds.
const NEAR: f64 = 1e-6;

/// The frames of the sequence being written.
#[derive(Clone, Copy, Default)]
pub(super) struct Grid(FrameRate);

impl Grid {
    /// The default rate stands in for one that no sequence can have.
    pub(super) fn new(fps: Option<f64>) -> Self {
        Self(fps.and_then(|fps| (fps as f32).to_string().parse().ok()).unwrap_or_default())
    }

    /// The value of `fps`, unless that is the default.
    pub(super) fn fps(self) -> Option<Value> {
        let ratio = self.0.ratio();
        let exact =
            if ratio.denominator() == 1001 { self.0.to_string() } else { ratio.to_string() };
        (self.0 != FrameRate::default()).then(|| Value::Number(exact.into()))
    }

    pub(super) fn frame_length(self) -> f64 {
        1.0 / self.0.as_f64()
    }

    fn frame_near(self, seconds: f64, within: f64) -> Option<i64> {
        let frame = (seconds * self.0.as_f64()).round();
        ((seconds - frame / self.0.as_f64()).abs() <= within && frame.abs() < 1e15)
            .then_some(frame as i64)
    }

    /// In seconds where that is short, else in frames, else to the nanosecond.
    pub(super) fn spell(self, seconds: f64) -> Value {
        self.spell_within(seconds, NEAR)
    }

    /// The same for a time that was an `f32`, which a minute in is already less exact than a microsecond.
    pub(super) fn spell_single(self, seconds: f64) -> Value {
        self.spell_within(seconds, NEAR.max(seconds.abs() * f64::from(f32::EPSILON)))
    }

    fn spell_within(self, seconds: f64, within: f64) -> Value {
        match self.frame_near(seconds, within).map(|frame| (frame, self.0.time_of(frame))) {
            Some((_, time)) if time.wrapped(Time::from_millis(10)) == Time::ZERO => {
                number(time.as_secs_f64())
            }
            Some((frame, _)) => Value::from(&*format!("{frame}f")),
            None => number((seconds * 1e9).round() / 1e9),
        }
    }

    /// [`set_span`](Self::set_span) for a start and an end.
    pub(super) fn set_range(self, clip: &mut Fields, span: &Range<f64>, starts: &[f64]) {
        self.set_span(clip, span.start, span.end - span.start, starts);
    }

    /// Writes a clip's span. `starts` are those of its track, in order: an end that near one is put on it.
    pub(super) fn set_span(self, clip: &mut Fields, start: f64, duration: f64, starts: &[f64]) {
        let end = start + duration;
        let cut = starts
            .get(starts.partition_point(|other| *other < end - NEAR))
            .filter(|other| **other <= end + NEAR && **other > start);
        clip.set("start", self.spell(start));
        let is_whole = Time::SECOND * self.0.ratio().denominator()
            == self.0.time_of(1) * self.0.ratio().numerator();
        let last = self.frame_near(cut.copied().unwrap_or(end), NEAR);
        match (self.frame_near(start, NEAR), last, cut) {
            (Some(first), Some(last), _) if is_whole => {
                clip.set("duration", self.spell((last - first) as f64 * self.frame_length()))
            }
            // Two rounded times need not add up to a third, so the end is spelled as the next start is.
            (_, _, Some(cut)) => clip.set("end", self.spell(*cut)),
            (_, Some(_), None) if duration > 2.0 * NEAR => clip.set("end", self.spell(end)),
            _ => clip.set("duration", self.spell(duration)),
        };
    }
}
