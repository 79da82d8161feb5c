//! The playhead running ahead with no clock time passing.

use serde::{Deserialize, Serialize};

use super::{Phase, Playhead, PlayheadContext};
use crate::time::Time;
use crate::timeline::MarkerKind;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Skip {
    /// `None` for the end of the lap.
    to: Option<Time>,
    /// The waits and the endless jumps by which it has gone backward, by the count of cues passed
    /// there, in order.
    went_back: Vec<usize>,
}

impl Skip {
    /// Notes a cue, and says whether it is new.
    fn note(&mut self, place: usize) -> bool {
        self.went_back.binary_search(&place).map_err(|at| self.went_back.insert(at, place)).is_err()
    }
}

impl Playhead {
    pub(in crate::director) fn skip(&mut self, to: Option<Time>, cx: &mut PlayheadContext) {
        if self.is_over(cx.info) || self.phase == Phase::Finished {
            return;
        }
        let to = to.filter(|to| if self.forward { *to < cx.info.length } else { *to > Time::ZERO });
        let is_endless = to.is_none() && self.boundary(cx.info) == Time::MAX;
        if is_endless || to.is_some_and(|to| !self.is_short_of(to)) {
            return;
        }
        self.skipping = Some(Skip { to, went_back: Vec::new() });
        self.fire_owed(cx, |_| true);
        self.go_on_skipping(cx);
    }

    #[inline]
    pub(super) fn go_on_skipping(&mut self, cx: &mut PlayheadContext) {
        while self.skipping.is_some() && cx.events.len() < cx.limit {
            if !self.skip_once(cx) {
                (self.skipping, self.remainder, self.unreported.sought) = (None, 0, true);
                // A skip stands for time that has passed, so what follows is another instant.
                self.history.forget_jumps();
                self.re_anchor();
            }
        }
    }

    fn is_short_of(&self, to: Time) -> bool {
        if self.forward { self.time < to } else { self.time > to }
    }

    /// Does the next thing. Returns whether the skip goes on.
    fn skip_once(&mut self, cx: &mut PlayheadContext) -> bool {
        let to = self.skipping.as_ref().and_then(|skip| skip.to);
        let cue = self.next_cue(cx.info).filter(|cue| cue.time == self.time);
        let has_arrived = to.is_some_and(|to| !self.is_short_of(to));
        if let Phase::Waiting(_) = self.phase {
            self.skip_wait(cx);
        } else if has_arrived
            && cue.is_none_or(|it| cx.info.cues.marker(it).kind() != MarkerKind::Signal)
        {
            // A wait or a jump here is not passed, but left for play to meet.
            return false;
        } else if let Some(cue) = cue {
            self.unreached = false;
            self.meet(cue, cx);
        } else if self.time == self.boundary(cx.info) {
            self.unreached = false;
            self.cross_boundary(cx);
            return false;
        } else {
            let stop = self.next_stop(cx.info);
            self.time =
                to.map_or(stop, |to| if self.forward { stop.min(to) } else { stop.max(to) });
            (self.unreached, self.landed) = (false, false);
            self.retrace_route();
        }
        true
    }

    fn skip_wait(&mut self, cx: &mut PlayheadContext) {
        let choice = self.choice(None, cx).filter(|(_, to)| {
            *to >= self.time || self.skipping.as_mut().is_some_and(|it| it.note(self.passed))
        });
        self.leave_wait_by(choice, cx);
    }

    /// Whether a skip takes the backward jump just passed, which has no count. It does so once, if that
    /// returns to a menu whose default leaves the loop: what lies beyond the jump is another choice's branch.
    pub(super) fn skips_back_to(&mut self, to: Time, cx: &PlayheadContext) -> bool {
        let (cues, round) = (&cx.info.cues, to..self.time);
        let menu = cues.branches_in(round.clone()).map(|it| it.cue).find(|&cue| {
            let marker = cues.marker(cue);
            marker.kind() == MarkerKind::Wait && marker.times().is_none() && self.allows(marker)
        });
        let way_out = menu.and_then(|cue| cues.choice(cue, None, cx.info.length));
        way_out.is_some_and(|(_, to)| !round.contains(&to))
            && self.skipping.as_mut().is_some_and(|it| it.note(self.passed))
    }
}
