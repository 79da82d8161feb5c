//! What the host's commands do to the playhead.

use super::{Choices, Phase, PlaybackInfo, Playhead, PlayheadContext, Stopping};
use crate::director::ExitReason;
use crate::graph::Wrap;
use crate::time::{Speed, Time};
use crate::timeline::{Marker, Route};

impl Playhead {
    pub(in crate::director) fn restart(&mut self, info: &PlaybackInfo) {
        (self.lap, self.paused) = (0, false);
        self.history.clear();
        self.route.truncate(0);
        self.choices.clear();
        self.offsets.clear();
        let start = if self.forward || info.length == Time::MAX { Time::ZERO } else { info.length };
        self.route_from_start(0, start, info);
        self.move_to(start, info);
    }

    pub(in crate::director) fn set_paused(&mut self, paused: bool) {
        if std::mem::replace(&mut self.paused, paused) != paused {
            self.re_anchor();
        }
    }

    pub(in crate::director) fn seek(&mut self, to: Time, cx: &mut PlayheadContext) {
        let info = cx.info;
        if self.is_over(info) {
            return;
        }
        let to = match info.wrap {
            Wrap::Loop if to != info.length => to.wrapped(info.length),
            _ => to.clamp(Time::ZERO, info.length),
        };
        self.skipping = None;
        if to >= self.time && !self.trail.owed.is_empty() {
            self.fire_owed(cx, Marker::is_retroactive);
        }
        for &cue in info.cues.retroactive_in(self.time..to) {
            if !self.history.has_fired(cue) {
                self.signal(cue, cx);
            }
        }
        self.offsets.visit(self.activation(info));
        let from = self.time;
        self.route_to(to, info, &Choices::default());
        self.move_to(to, info);
        self.follow_windows(ExitReason::Seek, from, cx);
    }

    pub(in crate::director) fn put_at(&mut self, time: Time, info: &PlaybackInfo) {
        (self.clock, self.played) = (time.max(Time::ZERO), Time::ZERO);
        self.restart(info);
        if info.wrap == Wrap::Loop {
            self.lap = self.clock.laps(info.length);
            self.move_to(self.clock.wrapped(info.length), info);
        } else {
            self.move_to(self.clock.min(info.length), info);
            if self.time == info.length {
                self.phase = Phase::Finished;
            }
        }
        self.route.truncate(0);
        self.choices.clear();
        self.route_from_start(self.lap, self.time, info);
        self.open.clear();
        self.enter_windows(info, None);
    }

    pub(in crate::director) fn put_on_route(
        &mut self,
        (time, lap): (Time, i64),
        route: &Route,
        info: &PlaybackInfo,
    ) {
        (self.played, self.lap) = (Time::ZERO, lap);
        self.route.copy_from(route);
        self.move_to(time.clamp(Time::ZERO, info.length), info);
    }

    fn move_to(&mut self, time: Time, info: &PlaybackInfo) {
        (self.phase, self.remainder, self.skipping, self.unreported.sought) =
            (Phase::Playing, 0, None, true);
        self.put(time, info);
        self.trail.forget_reload();
        self.offsets.visit(self.activation(info));
        self.re_anchor();
    }

    pub(in crate::director) fn set_speed(&mut self, speed: Speed, cx: &mut PlayheadContext) {
        if speed == self.speed {
            return;
        }
        self.remainder = self.speed.carry_remainder(self.remainder, speed);
        self.speed = speed;
        if speed != Speed::ZERO && speed.is_reverse() == self.forward {
            self.forward = !self.forward;
            self.remainder = -self.remainder;
            self.offsets.visit(self.activation(cx.info));
            self.passed = cx.info.cues.passed(self.forward, self.time, !self.unreached);
            self.trail.restart(self.passed);
            if !self.is_over(cx.info) && self.phase != Phase::Playing {
                (self.phase, self.remainder) = (Phase::Playing, 0);
            }
            self.follow_windows(ExitReason::End, self.time, cx);
        }
        self.re_anchor();
    }

    pub(in crate::director) fn stop(&mut self, over: Time, cx: &mut PlayheadContext) {
        if self.is_released(cx.info) {
            return;
        }
        self.skipping = None;
        self.fire_owed(cx, Marker::fires_on_stop);
        let on_wait = match self.phase {
            Phase::Stopping(stopping) => stopping.on_wait,
            Phase::Finished => false,
            phase => {
                let cues = &cx.info.cues;
                for &cue in &cues.in_order(self.forward)[self.passed..] {
                    if cues.marker(cue).fires_on_stop() && !self.history.has_fired(cue) {
                        self.signal(cue, cx);
                    }
                }
                matches!(phase, Phase::Waiting(_))
            }
        };
        self.leave_all_windows(ExitReason::Stop, cx);
        let stopping = Stopping {
            start: self.clock,
            over,
            from: self.phase.stop_fade(cx.info, self.clock),
            on_wait,
        };
        self.phase = Phase::Stopping(stopping);
        self.fade_out(stopping, self.clock, cx);
    }
}
