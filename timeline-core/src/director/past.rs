//! A director's route and its last seek, from which kept values and root motion are worked out.

use super::{Director, Seek};
use crate::time::Time;
use crate::timeline::Route;

impl Director {
    /// The jumps and choices that have led the playhead to where it is.
    pub fn route(&self) -> &Route {
        &self.playhead.route
    }

    /// The clock at its last seek or skip.
    #[doc(hidden)]
    pub fn last_seek(&self) -> Option<Time> {
        self.last_seek.map(|seek| seek.clock)
    }

    /// The host's weight as it would have been at a time that the last seek or skip passed, had
    /// the playhead played there instead.
    #[doc(hidden)]
    pub fn host_weight_if_watched(&self, time: Time) -> f32 {
        self.last_seek.map_or(self.host_weight(), |seek| seek.weight_on_reaching(time))
    }

    /// The host's weight as the last step began.
    #[doc(hidden)]
    pub fn host_weight_before_step(&self) -> f32 {
        self.host_weight.at(self.record.step.start)
    }

    /// Whether the host's weight or a stop's fade is under way.
    #[doc(hidden)]
    pub fn is_weight_changing(&self) -> bool {
        self.host_weight.is_changing(self.clock()) || self.is_stopping()
    }

    /// Puts the clock, the playhead, the lap and the route as given. Nothing fires.
    #[doc(hidden)]
    pub fn put_on_route(&mut self, clock: Time, time_and_lap: (Time, i64), route: &Route) {
        self.playhead.clock = clock;
        self.playhead.put_on_route(time_and_lap, route, &self.info);
        self.end_steady_span();
        self.resume_at_clock();
    }

    /// Seeks at one instant count as one, so it does not matter whether anything was evaluated between them.
    pub(super) fn note_seek(&mut self) {
        self.record.count_seek();
        if self.last_seek() != Some(self.clock()) {
            let (clock, time, speed) = (self.clock(), self.time(), self.speed());
            self.last_seek = Some(Seek { clock, time, speed, weight: self.host_weight });
        }
    }
}
