//! From a timeline's time to a clip's local time, source time and weight.

use std::ops::Range;

use super::{Clip, Extrapolation};
use crate::time::{Speed, Time};
use crate::timeline::ramp::SpeedSegment;

/// Over `span` of the timeline, the time into the clip is `elapsed + slope × (time − anchor)`.
pub(in crate::timeline) struct LinearPiece {
    pub span: Range<Time>,
    pub anchor: Time,
    pub elapsed: Time,
    /// 1, 0 or −1.
    pub slope: i64,
}

impl LinearPiece {
    #[inline]
    pub fn elapsed_at(&self, time: Time) -> Time {
        self.elapsed + (time.clamp(self.span.start, self.span.end) - self.anchor) * self.slope
    }
}

impl Clip {
    /// The local time at `time`: `clip_in + (time − start) × speed`, after extrapolation and reversal.
    ///
    /// On a side with no extrapolation it stays at the clip's edge.
    pub fn local_time_at(&self, time: Time) -> Time {
        self.local_time_after(self.piece_at(time).elapsed_at(time))
    }

    /// Where a local time falls in the source: wrapped if the clip loops, and else clamped.
    #[inline]
    pub fn source_time_of(&self, local_time: Time) -> Time {
        match self.source_length {
            Some(length) if self.looping => local_time.wrapped(length),
            Some(length) => local_time.clamp(Time::ZERO, length),
            None => local_time,
        }
    }

    /// The raw weight at `time`, from eases and cross-fades. Beyond either end it keeps its value at that end.
    #[inline]
    pub fn weight_at(&self, time: Time) -> f32 {
        self.weight_within(time.max(self.start).min(self.end()))
    }

    /// The same for a time that lies in the clip's own span.
    #[inline(always)]
    pub(in crate::timeline) fn weight_within(&self, time: Time) -> f32 {
        let elapsed = time - self.start;
        (self.ease_in.rising(elapsed) * self.ease_out.falling(self.duration - elapsed)) as f32
    }

    /// The times between its eases, if it plays forward at normal speed.
    pub(in crate::timeline) fn steady_span(&self) -> Option<Range<Time>> {
        (self.speed == Speed::ONE && self.ramp.is_none() && !self.reverse)
            .then(|| self.start + self.ease_in.duration..self.end() - self.ease_out.duration)
    }

    /// The local times that the clip's own span covers, lowest first.
    pub fn source_span(&self) -> Range<Time> {
        self.clip_in..self.clip_in + self.distance_at(self.duration)
    }

    /// The first time in the clip's own span that has reached `local_time`, if its closed source span holds that.
    pub fn time_of(&self, local_time: Time) -> Option<Time> {
        let span = self.source_span();
        if local_time < span.start || local_time > span.end {
            return None;
        }
        let distance = if self.reverse { span.end - local_time } else { local_time - span.start };
        let elapsed = match &self.ramp {
            Some(ramp) => ramp.time_to_cover(distance),
            None => self.speed.time_to_cover(distance),
        };
        Some(self.start + elapsed.min(self.duration))
    }

    #[inline]
    fn distance_at(&self, elapsed: Time) -> Time {
        match &self.ramp {
            Some(ramp) => ramp.distance_at(elapsed),
            None => elapsed * self.speed,
        }
    }

    /// The local time at `elapsed` into the clip.
    #[inline]
    pub(in crate::timeline) fn local_time_after(&self, elapsed: Time) -> Time {
        let distance = self.distance_at(elapsed);
        if self.reverse { self.source_span().end - distance } else { self.clip_in + distance }
    }

    /// The segment of constant speed that holds `elapsed` into the clip.
    pub(in crate::timeline) fn speed_segment_at(&self, elapsed: Time) -> SpeedSegment {
        match &self.ramp {
            Some(ramp) => ramp.speed_segment_at(elapsed),
            None => SpeedSegment {
                span: Time::MIN..Time::MAX,
                anchor: Time::ZERO,
                covered: Time::ZERO,
                speed: self.speed,
            },
        }
    }

    /// How fast local time runs at `elapsed` into the clip: negative in reverse.
    pub(in crate::timeline) fn rate_after(&self, elapsed: Time) -> Speed {
        let speed = self.speed_segment_at(elapsed).speed;
        if self.reverse { -speed } else { speed }
    }

    /// The part of the clip or of its extrapolation that holds `time`, over which time is linear.
    #[inline]
    pub(in crate::timeline) fn piece_at(&self, time: Time) -> LinearPiece {
        let (start, end, length) = (self.start, self.end(), self.duration);
        let (mode, side, edge) = if time < start {
            (self.pre, Time::MIN..start, Time::ZERO)
        } else if time >= end {
            (self.post, end..Time::MAX, length)
        } else {
            return LinearPiece { span: start..end, anchor: start, elapsed: Time::ZERO, slope: 1 };
        };
        let lap = (time - start).laps(length);
        let anchor = start + length * lap;
        match mode {
            Extrapolation::None | Extrapolation::Hold => {
                LinearPiece { span: side, anchor: start, elapsed: edge, slope: 0 }
            }
            Extrapolation::Continue => {
                LinearPiece { span: side, anchor: start, elapsed: Time::ZERO, slope: 1 }
            }
            Extrapolation::PingPong if lap % 2 != 0 => {
                LinearPiece { span: anchor..anchor + length, anchor, elapsed: length, slope: -1 }
            }
            Extrapolation::Loop | Extrapolation::PingPong => {
                LinearPiece { span: anchor..anchor + length, anchor, elapsed: Time::ZERO, slope: 1 }
            }
        }
    }
}
