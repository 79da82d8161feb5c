//! What the host's commands do to the model.

use super::*;
use crate::director::test::random::Command;
use crate::timeline::MarkerKind;

impl Model {
    pub(in crate::director::test) fn give(&mut self, command: Command) {
        match command {
            Command::Run(flicks) => {
                self.settle();
                (0..flicks).for_each(|_| self.tick());
            }
            Command::Pause(paused) => self.paused = paused,
            Command::Seek(to) if self.can_move() => self.seek(to.flicks()),
            Command::Speed(speed) => self.set_speed(speed),
            Command::Skip(to) if matches!(self.doing, Doing::Playing | Doing::Waiting { .. }) => {
                self.skip(to.map(Time::flicks));
            }
            Command::Continue(choice) => {
                if let Doing::Waiting { wait, .. } = self.doing.clone()
                    && (choice.is_none() || wait.leads_to(choice).is_some())
                {
                    self.leave(&wait, wait.leads_to(choice));
                }
            }
            Command::Flag(value) => self.flag = value,
            Command::Stop(over) => self.stop(over.flicks()),
            Command::Restart => {
                (self.doing, self.paused, self.lap, self.progress) = (Doing::Playing, false, 0, 0);
                self.counts.clear();
                self.fired_this_lap.clear();
                self.jumped.clear();
                self.ahead.clear();
                self.put(if self.forward { 0 } else { self.length() });
            }
            Command::Seek(_) | Command::Skip(_) | Command::Weight(..) => {}
        }
    }

    fn can_move(&self) -> bool {
        match self.doing {
            Doing::Playing | Doing::Waiting { .. } => true,
            Doing::Finished => self.timeline.wrap() == Wrap::Hold,
            Doing::Stopping { .. } | Doing::Stopped => false,
        }
    }

    fn stand(&mut self) {
        self.stand_at(self.time - i64::from(matches!(self.doing, Doing::Waiting { .. })));
    }

    fn seek(&mut self, to: i64) {
        let to = match self.timeline.wrap() {
            Wrap::Loop if to != self.length() => to.rem_euclid(self.length()),
            _ => to.clamp(0, self.length()),
        };
        for time in self.time..to {
            for met in met_at(&self.timeline, time, true) {
                if matches!(met.marker.action, Action::Signal { retroactive: true, .. }) {
                    self.signal_if_owed(&met, time);
                }
            }
        }
        self.stand();
        (self.doing, self.progress) = (Doing::Playing, 0);
        self.put(to);
        self.stand();
    }

    fn signal_if_owed(&mut self, met: &Met, time: i64) {
        if !self.fired_this_lap.contains(&(met.name.clone(), time)) {
            self.signal(met, time);
        }
    }

    fn set_speed(&mut self, speed: Speed) {
        // The part of a flick that has built up is kept as finely as the new speed can count it.
        let grain = PARTS / speed.denominator();
        (self.speed, self.progress) = (speed.numerator() * grain, self.progress / grain * grain);
        if self.speed == 0 || (self.speed > 0) == self.forward {
            return;
        }
        (self.forward, self.progress) = (!self.forward, -self.progress);
        self.pending.clear();
        if self.unreached {
            self.pending = met_at(&self.timeline, self.time, self.forward).into();
        }
        if self.can_move() {
            self.stand();
            if !matches!(self.doing, Doing::Playing) {
                (self.doing, self.progress) = (Doing::Playing, 0);
            }
        }
    }

    fn skip(&mut self, to: Option<i64>) {
        let to = to.filter(|to| if self.forward { *to < self.length() } else { *to > 0 });
        let has_arrived = |model: &Self| {
            to.is_some_and(|to| if model.forward { model.time >= to } else { model.time <= to })
        };
        if has_arrived(self) {
            return;
        }
        let mut went_back = HashSet::new();
        self.went_back.clear();
        self.skipping = true;
        loop {
            let is_signal = |met: &Met| met.marker.kind() == MarkerKind::Signal;
            if let Doing::Waiting { wait, .. } = self.doing.clone() {
                let to = wait.leads_to(None);
                let to = to.filter(|to| *to >= self.time || went_back.insert(wait.name.clone()));
                self.leave(&wait, to);
            } else if has_arrived(self) && !self.pending.front().is_some_and(is_signal) {
                break;
            } else if let Some(met) = self.pending.pop_front() {
                self.meet(met);
            } else if self.is_at_boundary() {
                self.cross();
                break;
            } else {
                self.move_one();
            }
        }
        (self.skipping, self.progress) = (false, 0);
        self.jumped.clear();
    }

    fn stop(&mut self, over: i64) {
        if !self.can_move() && !matches!(self.doing, Doing::Stopping { .. }) {
            return;
        }
        if matches!(self.doing, Doing::Playing | Doing::Waiting { .. }) {
            let (mut time, mut ahead) = (self.time, Vec::from(self.pending.clone()));
            while (0..=self.length()).contains(&time) {
                for met in ahead {
                    if matches!(met.marker.action, Action::Signal { on_stop: true, .. }) {
                        self.signal_if_owed(&met, time);
                    }
                }
                time += if self.forward { 1 } else { -1 };
                ahead = met_at(&self.timeline, time, self.forward);
            }
        }
        self.doing = Doing::Stopping { until: self.clock + over };
        self.settle();
    }
}
