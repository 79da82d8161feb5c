//! The playhead following the clock, from one marker, seam or timeout to the next.

use super::{Phase, PlaybackInfo, Playhead, PlayheadContext, Stopping, Waiting};
use crate::director::EventKind;
use crate::director::course::Course;
use crate::graph::Wrap;
use crate::time::{Speed, Time};

impl Playhead {
    /// Runs the clock to `end` if that is only a matter of adding, as it is in most steps.
    #[inline(always)]
    pub(in crate::director) fn advance_without_events(
        &mut self,
        end: Time,
        info: &PlaybackInfo,
        course: &mut Course,
    ) -> bool {
        let spent = end - self.clock;
        let is_clear = self.follows_the_clock() && self.next_stop(info) - self.time > spent;
        if is_clear {
            self.add(spent, course);
            self.played += spent;
        }
        is_clear
    }

    /// Moves the clock and the playhead alike, over a stretch in which nothing happens.
    #[inline(always)]
    pub(in crate::director) fn add(&mut self, spent: Time, course: &mut Course) {
        let end = self.clock + spent;
        course.pass(self.clock..end, &self.anchor, self.offsets.anchored());
        (self.clock, self.time) = (end, self.time + spent);
        (self.unreached, self.landed) = (false, self.landed && spent == Time::ZERO);
    }

    /// For less of the clock than this, nothing happens but the playhead following it, and the fades hold.
    pub(in crate::director) fn steady_for(&self, info: &PlaybackInfo) -> Time {
        if !self.follows_the_clock() {
            return Time::ZERO;
        }
        let lap = (info.wrap == Wrap::Loop).then_some(self.lap);
        let until = info.fades().steady_until(self.time, info.length, lap);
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
            && !self.is_in_debt()
    }

    /// Runs the clock to `end`, through all that happens up to and at that instant, or until the limit on events.
    pub(in crate::director) fn run_until(&mut self, end: Time, run: &mut PlayheadContext) {
        if self.is_in_debt() {
            self.pay(run, |_| true);
        }
        self.go_on_skipping(run);
        while run.events.len() < run.limit {
            let goes_on = match self.phase {
                Phase::Stopping(stopping) => self.fade_out(stopping, end, run),
                Phase::Playing if !self.paused => self.play(end, run),
                Phase::Waiting(waiting) if !self.paused => self.sit(waiting, end, run),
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
            _ if self.skipping.is_some() || self.is_in_debt() => Some(Time::ZERO),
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
        let (pace, denominator) = (self.speed.numerator().abs(), self.speed.denominator());
        if pace == 0 || target == Time::MAX {
            return None;
        }
        if distance == Time::ZERO || (pace == 1 && denominator == 1 && self.remainder == 0) {
            return Some(distance);
        }
        let short =
            i128::from(distance.flicks()) * i128::from(denominator) - i128::from(self.remainder);
        Some(Time::from_wide((short.max(0) + i128::from(pace) - 1) / i128::from(pace)))
    }

    /// Does the next thing. Returns whether there may be more to do by `end`.
    #[inline]
    fn play(&mut self, end: Time, run: &mut PlayheadContext) -> bool {
        self.unreached = false;
        if let Some(cue) = self.next_cue(run.info).filter(|cue| cue.time == self.time) {
            self.meet(cue, run);
            return true;
        }
        if self.time == self.boundary(run.info) && self.speed != Speed::ZERO {
            self.cross_boundary(run);
            return true;
        }
        let target = self.next_stop(run.info);
        let arrival = self.time_to_reach(target).filter(|needed| *needed <= end - self.clock);
        let spent = arrival.unwrap_or(end - self.clock);
        run.course.pass(self.clock..self.clock + spent, &self.anchor, self.offsets.anchored());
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
        let stride = if self.forward { distance } else { -distance };
        self.time += stride;
        self.played += stride;
        self.retrace_route();
        self.landed &= distance == Time::ZERO;
        arrival.is_some()
    }

    /// Loops or finishes, once the markers at the end have fired.
    pub(super) fn cross_boundary(&mut self, run: &mut PlayheadContext) {
        if run.info.wrap == Wrap::Loop {
            self.lap = self.lap.saturating_add(if self.forward { 1 } else { -1 });
            self.put(run.info.length - self.time, run.info);
            self.take_route_across_seam(run.info);
            self.trail.settle();
            self.history.begin_lap();
            self.offsets.cross_seam(run.info.length);
            self.unreported.looped = true;
            run.events.push(self.event(EventKind::Looped));
        } else {
            (self.phase, self.paused, self.remainder) = (Phase::Finished, false, 0);
            run.events.push(self.event(EventKind::Finished));
        }
        self.re_anchor();
    }

    fn until_timeout(&self, waiting: Waiting, info: &PlaybackInfo) -> Option<Time> {
        if !info.holds_at_waits {
            return Some(Time::ZERO);
        }
        Some(self.wait(info)?.1.marker.timeout()? - waiting.waited)
    }

    fn sit(&mut self, waiting: Waiting, end: Time, run: &mut PlayheadContext) -> bool {
        let until_timeout =
            self.until_timeout(waiting, run.info).filter(|left| *left <= end - self.clock);
        let spent = until_timeout.unwrap_or(end - self.clock);
        run.course.pass(self.clock..self.clock + spent, &self.anchor, self.offsets.anchored());
        self.clock += spent;
        self.offsets.wait(self.time, self.speed.step(spent, &mut self.remainder));
        self.phase = Phase::Waiting(Waiting { waited: waiting.waited + spent });
        if until_timeout.is_some() {
            self.time_out(run);
        }
        until_timeout.is_some()
    }

    pub(super) fn fade_out(
        &mut self,
        stopping: Stopping,
        end: Time,
        run: &mut PlayheadContext,
    ) -> bool {
        if stopping.start + stopping.over <= end {
            (self.clock, self.phase) = (stopping.start + stopping.over, Phase::Stopped);
            run.events.push(self.event(EventKind::Stopped));
        }
        false
    }
}
