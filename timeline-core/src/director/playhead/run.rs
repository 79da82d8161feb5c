//! The playhead following the clock, from one marker, seam or timeout to the next.

use super::{Phase, PlaybackInfo, Playhead, PlayheadContext, Stopping, Waiting};
use crate::director::EventKind;
use crate::director::step_record::StepRecord;
use crate::graph::Wrap;
use crate::time::{Speed, Time};

impl Playhead {
    /// Runs the clock to `end` if that is only a matter of adding, as it is in most steps.
    #[inline(always)]
    pub(in crate::director) fn advance_without_events(
        &mut self,
        end: Time,
        info: &PlaybackInfo,
        record: &mut StepRecord,
    ) -> bool {
        let spent = end - self.clock;
        let is_clear = self.follows_the_clock() && self.next_stop(info) - self.time > spent;
        if is_clear {
            self.move_with_clock(spent, record);
            self.played += spent;
        }
        is_clear
    }

    /// Moves the clock and the playhead alike, over a stretch in which nothing happens.
    #[inline(always)]
    pub(in crate::director) fn move_with_clock(&mut self, spent: Time, record: &mut StepRecord) {
        let end = self.clock + spent;
        record.add_span(self.clock..end, &self.anchor, self.offsets.anchored());
        (self.clock, self.time) = (end, self.time + spent);
        (self.unreached, self.landed) = (false, self.landed && spent == Time::ZERO);
    }

    /// For less of the clock than this, nothing happens but the playhead following it, and the fades hold.
    pub(in crate::director) fn steady_for(&self, info: &PlaybackInfo) -> Time {
        if !self.follows_the_clock() {
            return Time::ZERO;
        }
        let lap = (info.wrap == Wrap::Loop).then_some(self.lap);
        let until = info.fades.steady_until(self.time, info.length, lap);
        (until.min(self.next_stop(info)) - self.time).min(Time::MAX - self.clock)
    }

    /// Whether the playhead moves flick for flick with the clock.
    #[inline]
    fn follows_the_clock(&self) -> bool {
        matches!(self.phase, Phase::Playing)
            && !self.paused
            && self.speed == Speed::ONE
            && self.remainder == 0
            && self.skipping.is_none()
            && !self.owes_signals()
    }

    /// Runs the clock to `end`, through all that happens up to and at that instant, or until the limit on events.
    pub(in crate::director) fn run_until(&mut self, end: Time, cx: &mut PlayheadContext) {
        if self.owes_signals() {
            self.fire_owed(cx, |_| true);
        }
        self.go_on_skipping(cx);
        while cx.events.len() < cx.limit {
            let goes_on = match self.phase {
                Phase::Stopping(stopping) => self.fade_out(stopping, end, cx),
                Phase::Playing if !self.paused => self.play(end, cx),
                Phase::Waiting(waiting) if !self.paused => self.spend_on_wait(waiting, end, cx),
                _ => false,
            };
            if !goes_on {
                self.clock = end;
                return;
            }
        }
    }

    #[inline(always)]
    pub(in crate::director) fn time_to_next_stop(&self, info: &PlaybackInfo) -> Option<Time> {
        match self.next_stop(info) {
            stop if self.follows_the_clock() && stop != Time::MAX => Some((stop - self.time).abs()),
            _ => self.time_to_next_stop_in_any_state(info),
        }
    }

    #[inline(never)]
    fn time_to_next_stop_in_any_state(&self, info: &PlaybackInfo) -> Option<Time> {
        match self.phase {
            _ if self.skipping.is_some() || self.owes_signals() => Some(Time::ZERO),
            Phase::Stopping(stopping) => Some(stopping.start + stopping.over - self.clock),
            Phase::Playing if !self.paused => match self.next_cue(info) {
                Some(cue) if cue.time == self.time => Some(Time::ZERO),
                _ => self.time_to_reach(self.next_stop(info)),
            },
            Phase::Waiting(waiting) if !self.paused => self.until_timeout(waiting, info),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn next_stop(&self, info: &PlaybackInfo) -> Time {
        self.next_cue(info).map_or(self.boundary(info), |cue| cue.time)
    }

    /// The clock time until the playhead gets to `target`, which lies ahead; `None` for never.
    #[inline]
    pub(in crate::director) fn time_to_reach(&self, target: Time) -> Option<Time> {
        let distance = (target - self.time).abs();
        let (numerator, denominator) = (self.speed.numerator().abs(), self.speed.denominator());
        if numerator == 0 || target == Time::MAX {
            return None;
        }
        if distance == Time::ZERO || (numerator == 1 && denominator == 1 && self.remainder == 0) {
            return Some(distance);
        }
        let short =
            i128::from(distance.flicks()) * i128::from(denominator) - i128::from(self.remainder);
        Some(Time::from_wide((short.max(0) + i128::from(numerator) - 1) / i128::from(numerator)))
    }

    /// Does the next thing. Returns whether there may be more to do by `end`.
    #[inline]
    fn play(&mut self, end: Time, cx: &mut PlayheadContext) -> bool {
        self.unreached = false;
        if let Some(cue) = self.next_cue(cx.info).filter(|cue| cue.time == self.time) {
            self.meet(cue, cx);
            return true;
        }
        if self.time == self.boundary(cx.info) && self.speed != Speed::ZERO {
            self.cross_boundary(cx);
            return true;
        }
        let target = self.next_stop(cx.info);
        let arrival = self.time_to_reach(target).filter(|needed| *needed <= end - self.clock);
        let spent = arrival.unwrap_or(end - self.clock);
        cx.record.add_span(self.clock..self.clock + spent, &self.anchor, self.offsets.anchored());
        self.clock += spent;

        let denominator = i128::from(self.speed.denominator());
        let progress = i128::from(self.remainder)
            + i128::from(spent.flicks()) * i128::from(self.speed.numerator().abs());
        let distance = match arrival {
            Some(_) => (target - self.time).abs(),
            None if self.speed == Speed::ZERO => Time::ZERO,
            None if denominator == 1 => Time::from_wide(progress.max(0)),
            None => Time::from_wide(progress.max(0) / denominator),
        };
        self.remainder =
            Time::from_wide(progress - i128::from(distance.flicks()) * denominator).flicks();
        let moved = if self.forward { distance } else { -distance };
        self.time += moved;
        self.played += moved;
        self.retrace_route();
        self.landed &= distance == Time::ZERO;
        arrival.is_some()
    }

    /// Loops or finishes, once the markers at the end have fired.
    pub(super) fn cross_boundary(&mut self, cx: &mut PlayheadContext) {
        if cx.info.wrap == Wrap::Loop {
            self.lap = self.lap.saturating_add(if self.forward { 1 } else { -1 });
            self.put(cx.info.length - self.time, cx.info);
            self.take_route_across_seam(cx.info);
            self.trail.forget_reload();
            self.history.begin_lap();
            self.offsets.cross_seam(cx.info.length);
            self.unreported.looped = true;
            cx.events.push(self.event(EventKind::Looped));
        } else {
            (self.phase, self.paused, self.remainder) = (Phase::Finished, false, 0);
            cx.events.push(self.event(EventKind::Finished));
        }
        self.re_anchor();
    }

    fn until_timeout(&self, waiting: Waiting, info: &PlaybackInfo) -> Option<Time> {
        if !info.holds_at_waits {
            return Some(Time::ZERO);
        }
        Some(self.wait(info)?.1.marker.timeout()? - waiting.waited)
    }

    fn spend_on_wait(&mut self, waiting: Waiting, end: Time, cx: &mut PlayheadContext) -> bool {
        let until_timeout =
            self.until_timeout(waiting, cx.info).filter(|left| *left <= end - self.clock);
        let spent = until_timeout.unwrap_or(end - self.clock);
        cx.record.add_span(self.clock..self.clock + spent, &self.anchor, self.offsets.anchored());
        self.clock += spent;
        self.offsets.wait(self.time, self.speed.step(spent, &mut self.remainder));
        self.phase = Phase::Waiting(Waiting { waited: waiting.waited + spent });
        if until_timeout.is_some() {
            self.time_out(cx);
        }
        until_timeout.is_some()
    }

    pub(super) fn fade_out(
        &mut self,
        stopping: Stopping,
        end: Time,
        cx: &mut PlayheadContext,
    ) -> bool {
        if stopping.start + stopping.over <= end {
            (self.clock, self.phase) = (stopping.start + stopping.over, Phase::Stopped);
            cx.events.push(self.event(EventKind::Stopped));
        }
        false
    }
}
