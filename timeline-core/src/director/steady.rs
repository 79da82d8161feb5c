//! The steps between events, in which a director has only to pass the time on.

use super::Director;
use crate::time::Time;

impl Director {
    /// Whether it is known that a step this long has no event, and leaves its fades and weights as they are.
    #[doc(hidden)]
    #[inline]
    pub fn is_steady_for(&self, delta: Time) -> bool {
        delta.max(Time::ZERO) < self.steady_for
    }

    /// Whatever changes the playhead, the settings or the graph calls this.
    #[inline]
    pub(super) fn end_steady_span(&mut self) {
        self.steady_for = Time::ZERO;
    }

    /// How long it stays steady, given that the graph has just been evaluated.
    pub(super) fn find_steady_span(&self) -> Time {
        match self.host_weight.is_changing(self.playhead.clock) {
            true => Time::ZERO,
            false => self.playhead.steady_for(&self.info),
        }
    }

    /// Takes a whole step, if it [is steady for](Self::is_steady_for) that and its graph runs straight.
    #[inline(always)]
    pub(super) fn advance_steadily(&mut self, delta: Time) -> bool {
        let delta = delta.max(Time::ZERO);
        if !(self.is_steady_for(delta) && self.graph.run_straight(delta, true)) {
            return false;
        }
        debug_assert_eq!(
            self.steady_for,
            self.find_steady_span(),
            "a command has not ended the span"
        );
        self.steady_for -= delta;
        self.record.begin();
        self.playhead.move_with_clock(delta, &mut self.record);
        self.record.finish(self.playhead.clock);
        true
    }
}
