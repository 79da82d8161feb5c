//! The steps between events, in which a director has only to pass the time on.

use super::Director;
use crate::graph::Pass;
use crate::time::Time;
use crate::timeline::TimelineRoot;

impl Director {
    /// Whether it is known that a step this long has no event, and leaves its fades and weights as they are.
    #[doc(hidden)]
    #[inline]
    pub fn is_steady_for(&self, delta: Time) -> bool {
        delta.max(Time::ZERO) < self.steady_for
    }

    /// How long it stays steady, given that the graph has just been evaluated.
    pub(super) fn find_steady_span(&self) -> Time {
        match self.host_weight.is_changing(self.playhead.clock) {
            true => Time::ZERO,
            false => self.playhead.steady_for(&self.info),
        }
    }

    /// A whole step that it [is steady for](Self::is_steady_for).
    #[inline]
    pub(super) fn advance_steadily(&mut self, delta: Time) {
        debug_assert_eq!(
            self.steady_for,
            self.find_steady_span(),
            "a command has not ended the span"
        );
        self.steady_for -= delta;
        self.course.begin();
        self.playhead.add(delta, &mut self.course);
        self.course.finish(self.playhead.clock);
        let time = self.playhead.time;
        if let Ok(mut root) = self.graph.node_mut(self.root) {
            root.set_speed(self.playhead.speed).pin_time(time, false);
        }
        if let Some(root) = self.graph.downcast_mut::<TimelineRoot>(self.root) {
            root.direct_on(time);
        }
        // It fails only inside the graph's own callbacks, which cannot reach their director.
        let _ = self.graph.run(Pass::plain(delta, self.evaluation_kind()));
    }
}
