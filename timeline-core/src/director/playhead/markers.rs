//! What the playhead does at a signal, a wait or a jump.

use super::{Phase, Playhead, PlayheadContext, Waiting};
use crate::director::{Event, EventKind, ExitReason};
use crate::time::Time;
use crate::timeline::{Action, Cue, Leap};

impl Playhead {
    /// Passes the next cue, which is at the playhead.
    pub(super) fn meet(&mut self, cue: Cue, run: &mut PlayheadContext) {
        self.passed += 1;
        let is_spent = self.trail.spent.remove(&(self.passed - 1));
        if run.info.cues().is_edge(cue) {
            return self.follow_windows(ExitReason::End, self.time, run);
        } else if is_spent {
            return;
        }
        let marker = &run.info.cues().source(cue).marker;
        match marker.action {
            Action::Signal { .. } => self.signal(cue, run),
            Action::Wait { .. } if !self.forward => {
                if let Some(place) = run.info.cues().place_of_branch(cue) {
                    self.choices.undo_from(self.position(place));
                    self.follow_windows(ExitReason::Condition, self.time, run);
                }
            }
            _ if !self.allows(marker) => {}
            Action::Wait { .. } if self.history.take_turn(cue, marker) => {
                (self.phase, self.remainder) = (Phase::Waiting(Waiting { waited: Time::ZERO }), 0);
                self.offsets.visit(self.activation(run.info));
                self.offsets.wait(self.time, Time::ZERO);
                self.re_anchor();
                run.events.push(self.cue_event(EventKind::Wait, cue, run.info));
            }
            Action::Jump { to, .. } if self.forward && !self.landed => {
                let is_skipping = self.skipping.is_some();
                // A skip takes no clock time, so it is kept finite by ignoring endless jumps instead.
                let is_allowed = if is_skipping {
                    to >= self.time || marker.times().is_some()
                } else {
                    !self.history.has_jumped(cue, self.clock)
                };
                if is_allowed && self.history.take_turn(cue, marker) {
                    self.history.note_jump(cue, self.clock);
                    run.events.push(Event {
                        destination: Some(to),
                        ..self.cue_event(EventKind::Jump, cue, run.info)
                    });
                    self.land(to, run);
                }
            }
            Action::Wait { .. } | Action::Jump { .. } => {}
        }
    }

    pub(super) fn signal(&mut self, cue: Cue, run: &mut PlayheadContext) {
        let marker = &run.info.cues().source(cue).marker;
        if self.allows(marker) && self.history.take_turn(cue, marker) {
            if let Action::Signal { retroactive: true, .. } | Action::Signal { on_stop: true, .. } =
                marker.action
            {
                self.history.note_fired(cue);
            }
            run.events.push(self.cue_event(EventKind::Signal, cue, run.info));
        }
    }

    /// Where a choice of the current wait leads, with its place among the wait's choices. `None` asks for the default.
    pub(super) fn choice(
        &self,
        name: Option<&str>,
        run: &PlayheadContext,
    ) -> Option<(usize, Time)> {
        let (cue, source) = self.wait(run.info)?;
        let name = name.or(source.marker.default_choice())?;
        let place = source.marker.choices().iter().position(|(choice, _)| **choice == *name)?;
        Some((place, run.info.cues().destinations(cue, run.info.length).nth(place)?))
    }

    pub(in crate::director) fn leave_wait(
        &mut self,
        name: Option<&str>,
        run: &mut PlayheadContext,
    ) {
        let choice = self.choice(name, run);
        self.leave_wait_by(choice, run);
    }

    /// Leaves the wait by its default. Like a jump, that leads away at most once an instant, or
    /// waits of no length could pass the playhead round for ever.
    pub(super) fn time_out(&mut self, run: &mut PlayheadContext) {
        let Some((cue, _)) = self.wait(run.info) else { return };
        let mut choice = self.choice(None, run);
        if choice.is_some_and(|(_, to)| to != self.time) {
            choice = choice.filter(|_| !self.history.has_jumped(cue, self.clock));
            self.history.note_jump(cue, self.clock);
        }
        self.leave_wait_by(choice, run);
    }

    pub(super) fn leave_wait_by(
        &mut self,
        choice: Option<(usize, Time)>,
        run: &mut PlayheadContext,
    ) {
        let Some((cue, _)) = self.wait(run.info) else { return };
        (self.phase, self.remainder) = (Phase::Playing, 0);
        if let Some((place, to)) = choice {
            let wait = &run.info.cues().source(cue).marker;
            self.choices.note(self.position(self.passed - 1), wait, place, run.info);
            let event = self.cue_event(EventKind::Jump, cue, run.info);
            run.events.push(Event { destination: Some(to), choice: Some(place as u32), ..event });
            // Landing on the wait itself would only meet it again, so such a choice plays on.
            if to != self.time {
                self.land(to, run);
            } else {
                self.follow_windows(ExitReason::Condition, to, run);
            }
        }
        self.re_anchor();
    }

    fn land(&mut self, to: Time, run: &mut PlayheadContext) {
        let from = self.time;
        if to < self.time {
            self.trail.spent.clear();
        }
        if to != self.time {
            self.route.push(Leap::new(self.time, to));
        }
        self.offsets.jump(self.time, to, run.info.length);
        self.put(to, run.info);
        (self.landed, self.unreported.sought) = (true, true);
        self.follow_windows(ExitReason::Jump, from, run);
        self.re_anchor();
    }
}
