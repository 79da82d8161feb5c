//! The host's weight, as a function of the director's clock.

use serde::{Deserialize, Serialize};

use crate::time::Time;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct HostWeight {
    from: f32,
    to: f32,
    start: Time,
    over: Time,
}

impl Default for HostWeight {
    fn default() -> Self {
        Self { from: 1.0, to: 1.0, start: Time::ZERO, over: Time::ZERO }
    }
}

impl HostWeight {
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

    pub(super) fn lead_to(&mut self, to: f32, clock: Time, over: Time) {
        *self = Self { from: self.at(clock), to, start: clock, over };
    }
}
