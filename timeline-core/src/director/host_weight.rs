//! The host's weight, as a function of the director's clock.

use serde::{Deserialize, Serialize};

use crate::time::{Speed, Time};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct HostWeight {
    from: f32,
    to: f32,
    start: Time,
    over: Time,
}

/// How things stood just before the playhead was last moved by a seek or a skip.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Seek {
    pub(super) clock: Time,
    pub(super) time: Time,
    pub(super) speed: Speed,
    pub(super) weight: HostWeight,
}

impl Seek {
    /// The weight that the host would have had by the time that play reached `time`.
    pub(super) fn weight_on_reaching(&self, time: Time) -> f32 {
        let distance = (time - self.time).max(Time::ZERO);
        let wait =
            if self.speed > Speed::ZERO { self.speed.time_to_cover(distance) } else { Time::ZERO };
        self.weight.at(self.clock + wait)
    }
}

impl Default for HostWeight {
    fn default() -> Self {
        Self { from: 1.0, to: 1.0, start: Time::ZERO, over: Time::ZERO }
    }
}

impl HostWeight {
    pub(super) fn is_changing(&self, clock: Time) -> bool {
        clock - self.start < self.over && self.from != self.to
    }

    #[inline]
    pub(super) fn at(&self, clock: Time) -> f32 {
        let elapsed = clock - self.start;
        if elapsed >= self.over || self.over <= Time::ZERO {
            return self.to;
        }
        let (from, to) = (f64::from(self.from), f64::from(self.to));
        (from + (to - from) * elapsed.fraction_of(self.over).max(0.0)) as f32
    }

    pub(super) fn is_valid(&self) -> bool {
        [self.from, self.to]
            .into_iter()
            .all(|weight| crate::GraphError::check_weight(weight).is_ok())
    }

    pub(super) fn fade_to(&mut self, to: f32, clock: Time, over: Time) {
        *self = Self { from: self.at(clock), to, start: clock, over };
    }
}
