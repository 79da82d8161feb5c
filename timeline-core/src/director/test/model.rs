//! A director written from the rules alone. It moves one flick at a time and looks at every marker each time.

mod commands;
mod markers;

use std::collections::{HashMap, HashSet, VecDeque};

use markers::{Met, met_at};

use super::random::PARTS;
use super::*;
use crate::timeline::Action;

/// An event: its kind, its marker's path and name, the clock, the time, the lap, and whether it was skipped.
pub(super) type Heard = (EventKind, String, i64, i64, i64, bool);

#[derive(Clone)]
enum Doing {
    Playing,
    Waiting { wait: Met, waited: i64 },
    Finished,
    Stopping { until: i64 },
    Stopped,
}

pub(super) struct Model {
    timeline: Timeline,
    pub(super) events: Vec<Heard>,
    pub(super) clock: i64,
    pub(super) time: i64,
    pub(super) lap: i64,
    /// In [`PARTS`], as is `progress` toward the next flick.
    speed: i64,
    progress: i64,
    forward: bool,
    doing: Doing,
    paused: bool,
    flag: bool,
    skipping: bool,
    /// The endless jumps that the skip has taken.
    went_back: HashSet<(String, i64)>,
    /// The markers at `time` that are still to be met.
    pending: VecDeque<Met>,
    unreached: bool,
    landed: bool,
    counts: HashMap<String, u32>,
    fired_this_lap: HashSet<(String, i64)>,
    jumped: HashSet<(String, i64, i64)>,
    /// How far each clip, by its track and its place, has run ahead of the playhead.
    pub(super) ahead: HashMap<(usize, usize), i64>,
}

impl Model {
    pub(super) fn new(timeline: &Timeline) -> Self {
        Self {
            timeline: timeline.clone(),
            events: Vec::new(),
            clock: 0,
            time: 0,
            lap: 0,
            speed: PARTS,
            progress: 0,
            forward: true,
            doing: Doing::Playing,
            paused: false,
            flag: false,
            skipping: false,
            went_back: HashSet::new(),
            pending: met_at(timeline, 0, true).into(),
            unreached: true,
            landed: false,
            counts: HashMap::new(),
            fired_this_lap: HashSet::new(),
            jumped: HashSet::new(),
            ahead: HashMap::new(),
        }
    }

    pub(super) fn state(&self) -> DirectorState {
        match self.doing {
            Doing::Stopped => DirectorState::Stopped,
            Doing::Finished => DirectorState::Finished,
            Doing::Stopping { .. } => DirectorState::Playing,
            _ if self.paused => DirectorState::Paused,
            Doing::Waiting { .. } => DirectorState::Waiting,
            Doing::Playing => DirectorState::Playing,
        }
    }

    fn length(&self) -> i64 {
        self.timeline.length().flicks()
    }

    fn is_at_boundary(&self) -> bool {
        self.time == if self.forward { self.length() } else { 0 }
    }

    fn emit(&mut self, kind: EventKind, name: &str, time: i64) {
        self.events.push((kind, name.to_owned(), self.clock, time, self.lap, self.skipping));
    }

    fn tick(&mut self) {
        self.clock += 1;
        match &mut self.doing {
            Doing::Playing if !self.paused => self.progress += self.speed.abs(),
            Doing::Waiting { waited, .. } if !self.paused => {
                *waited += 1;
                let progress = self.progress + self.speed;
                self.progress = progress % PARTS;
                self.run_ahead(crate::Track::runs_through_waits, self.time - 1, progress / PARTS);
            }
            _ => {}
        }
        self.settle();
    }

    /// Does all that is due with no more time passing.
    fn settle(&mut self) {
        loop {
            match self.doing.clone() {
                Doing::Stopping { until } if until == self.clock => {
                    self.doing = Doing::Stopped;
                    self.emit(EventKind::Stopped, "", self.time);
                }
                _ if self.paused => return,
                Doing::Waiting { wait, waited }
                    if wait.marker.timeout() == Some(Time::from_flicks(waited)) =>
                {
                    let to = wait.leads_to(None).filter(|to| {
                        *to == self.time
                            || self.jumped.insert((wait.name.clone(), self.time, self.clock))
                    });
                    self.leave(&wait, to);
                }
                Doing::Playing => {
                    self.unreached = false;
                    if let Some(met) = self.pending.pop_front() {
                        self.meet(met);
                    } else if self.is_at_boundary() && self.speed != 0 {
                        self.cross();
                    } else if self.progress >= PARTS {
                        self.progress -= PARTS;
                        self.move_one();
                    } else {
                        return;
                    }
                }
                _ => return,
            }
        }
    }

    fn move_one(&mut self) {
        let to = self.time + if self.forward { 1 } else { -1 };
        self.stand_at(self.time.min(to));
        self.put(to);
        self.unreached = false;
    }

    fn put(&mut self, time: i64) {
        (self.time, self.unreached, self.landed) = (time, true, false);
        self.pending = met_at(&self.timeline, time, self.forward).into();
    }

    fn cross(&mut self) {
        self.unreached = false;
        if self.timeline.wrap() != Wrap::Loop {
            (self.doing, self.paused, self.progress) = (Doing::Finished, false, 0);
            return self.emit(EventKind::Finished, "", self.time);
        }
        self.lap += if self.forward { 1 } else { -1 };
        self.put(self.length() - self.time);
        self.fired_this_lap.clear();
        self.stand_at(0);
        self.stand_at(self.length());
        let tracks = self.timeline.tracks();
        self.ahead.retain(|&(track, clip), _| tracks[track].clips()[clip].is_looping());
        self.emit(EventKind::Looped, "", self.time);
    }

    fn has_turn(&mut self, met: &Met) -> bool {
        let count = self.counts.entry(met.name.clone()).or_default();
        *count += 1;
        met.marker.times().is_none_or(|times| *count <= times)
    }

    fn signal(&mut self, met: &Met, time: i64) {
        if self.has_turn(met) {
            self.fired_this_lap.insert((met.name.clone(), time));
            self.emit(EventKind::Signal, &met.name, time);
        }
    }

    fn meet(&mut self, met: Met) {
        self.unreached = false;
        match met.marker.action {
            Action::Signal { .. } => self.signal(&met, self.time),
            Action::Wait { .. } if self.forward && self.has_turn(&met) => {
                self.emit(EventKind::Wait, &met.name, self.time);
                self.stand_at(self.time - 1);
                (self.doing, self.progress) = (Doing::Waiting { wait: met, waited: 0 }, 0);
            }
            Action::Jump { to, .. } if self.forward && !self.landed => {
                let (to, instant) = (to.flicks(), (met.name.clone(), self.time, self.clock));
                let is_wanted = met.marker.condition().is_none_or(|(_, value)| value == self.flag);
                let is_allowed = if self.skipping {
                    let mut between =
                        (to..self.time).flat_map(|it| met_at(&self.timeline, it, true));
                    let menu = between
                        .find(|it| !it.marker.choices().is_empty() && it.marker.times().is_none());
                    let way_out = menu.and_then(|it| it.leads_to(None));
                    to >= self.time
                        || met.marker.times().is_some()
                        || (is_wanted
                            && way_out.is_some_and(|it| !(to..self.time).contains(&it))
                            && self.went_back.insert((met.name.clone(), self.time)))
                } else {
                    !self.jumped.contains(&instant)
                };
                if is_wanted && is_allowed && self.has_turn(&met) {
                    self.jumped.insert(instant);
                    self.emit(EventKind::Jump, &met.name, self.time);
                    self.land(to);
                }
            }
            _ => {}
        }
    }

    fn leave(&mut self, wait: &Met, to: Option<i64>) {
        (self.doing, self.progress) = (Doing::Playing, 0);
        if let Some(to) = to {
            self.emit(EventKind::Jump, &wait.name, self.time);
            if to != self.time {
                self.land(to);
            }
        }
    }

    fn land(&mut self, to: i64) {
        let left = (self.time - 1).max(0);
        self.run_ahead(crate::Track::runs_through_jumps, left, self.time - to);
        self.put(to);
        self.stand_at(to);
        self.landed = true;
    }

    fn run_ahead(&mut self, runs_through: fn(&crate::Track) -> bool, time: i64, by: i64) {
        for (place, track) in self.timeline.tracks().iter().enumerate() {
            for clip in (0..track.clips().len()).filter(|_| runs_through(track)) {
                *self.ahead.entry((place, clip)).or_default() += by;
            }
        }
        self.stand_at(time);
    }

    /// A clip that is not active where the playhead stands starts afresh.
    fn stand_at(&mut self, time: i64) {
        let (time, tracks) =
            (Time::from_flicks(time.min(self.length() - 1)), self.timeline.tracks());
        self.ahead
            .retain(|&(track, clip), _| tracks[track].clips()[clip].active_span().contains(&time));
    }
}
