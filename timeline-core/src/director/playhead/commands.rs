//! What the host's commands do to the playhead.

use super::{Phase, Playhead, Run, Score, Stopping};
use crate::graph::Wrap;
use crate::time::{Speed, Time};
use crate::timeline::Action;

impl Playhead {
    pub(in crate::director) fn restart(&mut self, score: &Score) {
        (self.lap, self.paused) = (0, false);
        self.history.clear();
        self.carries.clear();
        let start =
            if self.forward || score.length == Time::MAX { Time::ZERO } else { score.length };
        self.move_to(start, score);
    }

    pub(in crate::director) fn set_paused(&mut self, paused: bool) {
        if std::mem::replace(&mut self.paused, paused) != paused {
            self.re_anchor();
        }
    }

    pub(in crate::director) fn seek(&mut self, to: Time, run: &mut Run) {
        let score = run.score;
        if self.is_spent(score) {
            return;
        }
        let to = match score.wrap {
            Wrap::Loop if to != score.length => to.wrapped(score.length),
            _ => to.clamp(Time::ZERO, score.length),
        };
        self.skipping = None;
        if to >= self.time {
            self.pay(run, |action| matches!(action, Action::Signal { retroactive: true, .. }));
        }
        for &cue in score.cues().retroactive_in(self.time..to) {
            if !self.history.has_fired(cue) {
                self.signal(cue, run);
            }
        }
        self.carries.visit(self.probe(score));
        self.move_to(to, score);
    }

    pub(in crate::director) fn put_at(&mut self, time: Time, score: &Score) {
        (self.clock, self.played) = (time.max(Time::ZERO), Time::ZERO);
        self.restart(score);
        if score.wrap == Wrap::Loop {
            self.lap = self.clock.laps(score.length);
            self.move_to(self.clock.wrapped(score.length), score);
        } else {
            self.move_to(self.clock.min(score.length), score);
            if self.time == score.length {
                self.phase = Phase::Finished;
            }
        }
    }

    fn move_to(&mut self, time: Time, score: &Score) {
        (self.phase, self.remainder, self.skipping, self.news.sought) =
            (Phase::Playing, 0, None, true);
        self.put(time, score);
        self.trail.settle();
        self.carries.visit(self.probe(score));
        self.re_anchor();
    }

    pub(in crate::director) fn set_speed(&mut self, speed: Speed, score: &Score) {
        if speed == self.speed {
            return;
        }
        self.remainder = self.speed.carry_remainder(self.remainder, speed);
        self.speed = speed;
        if speed != Speed::ZERO && speed.is_reverse() == self.forward {
            self.forward = !self.forward;
            self.remainder = -self.remainder;
            self.carries.visit(self.probe(score));
            self.passed = score.cues().passed(self.forward, self.time, !self.unreached);
            self.trail.restart(self.passed);
            if !self.is_spent(score) && self.phase != Phase::Playing {
                (self.phase, self.remainder) = (Phase::Playing, 0);
            }
        }
        self.re_anchor();
    }

    pub(in crate::director) fn stop(&mut self, over: Time, run: &mut Run) {
        if self.is_released(run.score) {
            return;
        }
        self.skipping = None;
        self.pay(run, |action| matches!(action, Action::Signal { on_stop: true, .. }));
        let on_wait = match self.phase {
            Phase::Stopping(stopping) => stopping.on_wait,
            Phase::Finished => false,
            phase => {
                let cues = run.score.cues();
                for &cue in &cues.in_order(self.forward)[self.passed..] {
                    let is_owed = matches!(
                        cues.source(cue).marker.action,
                        Action::Signal { on_stop: true, .. }
                    );
                    if is_owed && !self.history.has_fired(cue) {
                        self.signal(cue, run);
                    }
                }
                matches!(phase, Phase::Waiting(_))
            }
        };
        let stopping =
            Stopping { start: self.clock, over, from: self.stop_fade(run.score), on_wait };
        self.phase = Phase::Stopping(stopping);
        self.fade_out(stopping, self.clock, run);
    }
}
