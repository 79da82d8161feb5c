//! What the playhead does at a signal, a wait or a jump.

use super::{Phase, Playhead, PlayheadContext, Waiting};
use crate::director::{Event, EventKind, ExitReason};
use crate::time::Time;
use crate::timeline::{Action, Cue, Leap};

impl Playhead {
    /// Passes the next cue, which is at the playhead.
    pub(super) fn meet(&mut self, cue: Cue, cx: &mut PlayheadContext) {
        self.passed += 1;
        let is_spent = self.trail.spent.remove(&(self.passed - 1));
        if cx.info.cues.is_edge(cue) {
            return self.follow_windows(ExitReason::End, self.time, cx);
        } else if is_spent {
            return;
        }
        let marker = cx.info.cues.marker(cue);
        match marker.action {
            Action::Signal { .. } => self.signal(cue, cx),
            Action::Wait { .. } if !self.forward => {
                if let Some(place) = cx.info.cues.place_of_branch(cue) {
                    self.choices.undo_from(self.position(place));
                    self.follow_windows(ExitReason::Condition, self.time, cx);
                }
            }
            _ if !self.allows(marker) => {}
            Action::Wait { .. } if self.history.count_firing(cue, marker) => {
                (self.phase, self.remainder) = (Phase::Waiting(Waiting { waited: Time::ZERO }), 0);
                self.offsets.visit(self.activation(cx.info));
                self.offsets.wait(self.time, Time::ZERO);
                self.re_anchor();
                cx.events.push(self.cue_event(EventKind::Wait, cue, cx.info));
            }
            Action::Jump { to, .. } if self.forward && !self.landed => {
                let is_skipping = self.skipping.is_some();
                // A skip takes no clock time, so it is kept finite by limiting endless jumps instead.
                let is_allowed = if is_skipping {
                    to >= self.time || marker.times().is_some() || self.skips_back_to(to, cx)
                } else {
                    !self.history.has_jumped(cue, self.clock)
                };
                if is_allowed && self.history.count_firing(cue, marker) {
                    self.history.note_jump(cue, self.clock);
                    let event = self.cue_event(EventKind::Jump, cue, cx.info);
                    cx.events.push(Event { destination: Some(to), ..event });
                    self.land(to, cx);
                }
            }
            Action::Wait { .. } | Action::Jump { .. } => {}
        }
    }

    pub(super) fn signal(&mut self, cue: Cue, cx: &mut PlayheadContext) {
        let marker = cx.info.cues.marker(cue);
        if self.allows(marker) && self.history.count_firing(cue, marker) {
            if marker.is_retroactive() || marker.fires_on_stop() {
                self.history.note_fired(cue);
            }
            cx.events.push(self.cue_event(EventKind::Signal, cue, cx.info));
        }
    }

    /// Where a choice of the current wait leads, with its place among the wait's choices. `None` asks for the default.
    pub(super) fn choice(&self, name: Option<&str>, cx: &PlayheadContext) -> Option<(usize, Time)> {
        cx.info.cues.choice(self.wait(cx.info)?.0, name, cx.info.length)
    }

    pub(in crate::director) fn leave_wait(&mut self, name: Option<&str>, cx: &mut PlayheadContext) {
        self.leave_wait_by(self.choice(name, cx), cx);
    }

    /// Leaves the wait by its default. Like a jump, that leads away at most once an instant, or
    /// waits of no length could pass the playhead round for ever.
    pub(super) fn time_out(&mut self, cx: &mut PlayheadContext) {
        let Some((cue, _)) = self.wait(cx.info) else { return };
        let mut choice = self.choice(None, cx);
        if choice.is_some_and(|(_, to)| to != self.time) {
            choice = choice.filter(|_| !self.history.has_jumped(cue, self.clock));
            self.history.note_jump(cue, self.clock);
        }
        self.leave_wait_by(choice, cx);
    }

    pub(super) fn leave_wait_by(
        &mut self,
        choice: Option<(usize, Time)>,
        cx: &mut PlayheadContext,
    ) {
        let Some((cue, _)) = self.wait(cx.info) else { return };
        (self.phase, self.remainder) = (Phase::Playing, 0);
        if let Some((place, to)) = choice {
            let wait = cx.info.cues.marker(cue);
            self.choices.note(self.position(self.passed - 1), wait, place, cx.info);
            let event = self.cue_event(EventKind::Jump, cue, cx.info);
            cx.events.push(Event { destination: Some(to), choice: Some(place as u32), ..event });
            // Landing on the wait itself would only meet it again, so such a choice plays on.
            if to != self.time {
                self.land(to, cx);
            } else {
                self.follow_windows(ExitReason::Condition, to, cx);
            }
        }
        self.re_anchor();
    }

    fn land(&mut self, to: Time, cx: &mut PlayheadContext) {
        let from = self.time;
        if to < self.time {
            self.trail.spent.clear();
        }
        if to != self.time {
            self.route.push(Leap::new(self.time, to));
        }
        self.offsets.jump(self.time, to, cx.info.length);
        self.put(to, cx.info);
        (self.landed, self.unreported.sought) = (true, true);
        self.follow_windows(ExitReason::Jump, from, cx);
        self.re_anchor();
    }
}
