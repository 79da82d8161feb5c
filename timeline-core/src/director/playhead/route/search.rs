//! Finds the jumps and choices by which play would come to a time.
//!
//! It is a depth-first search that tries each wait's default and then its choices in file order.

use std::collections::{HashMap, HashSet};

use crate::director::playhead::{PlaybackInfo, Playhead};
use crate::time::Time;
use crate::timeline::{Action, Branch, Cue, Leap, Route};

/// How many branches a search passes before it gives up.
const MOST_STEPS: usize = 200_000;

/// How a search treats jumps.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rules {
    /// As play would from here on.
    Play,
    /// As a skip would: what leads backward for ever is passed over.
    Skip,
    /// As play has done: each counted jump is taken as often as it was, and no marker that has
    /// fired is leapt over.
    Recall,
}

pub(super) struct Search<'a> {
    playhead: &'a Playhead,
    info: &'a PlaybackInfo,
    target: Time,
    rules: Rules,
    /// The branches tried so far, each with how many turns had been used up by then.
    tried: HashSet<(usize, u64)>,
    path: Vec<Fork>,
    /// How often the path takes each marker that has a limit, and their sum.
    turns: HashMap<Cue, u64>,
    turns_used: u64,
}

/// A branch on the path.
struct Fork {
    index: usize,
    cue: Cue,
    /// Where its ways lead. `None` plays on.
    taken: Option<Time>,
    /// The last is the next to try.
    untried: Vec<Option<Time>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        playhead: &'a Playhead,
        info: &'a PlaybackInfo,
        target: Time,
        rules: Rules,
    ) -> Self {
        let (tried, path, turns) = Default::default();
        Self { playhead, info, target, rules, tried, path, turns, turns_used: 0 }
    }

    /// Adds a way to the target to `route`, if there is one. It starts at `time`, where the branch
    /// with the index `next` is the first ahead. Jumps do not fire where a leap has `landed`.
    pub(super) fn extend(
        &mut self,
        route: &mut Route,
        mut time: Time,
        mut next: usize,
        landed: bool,
    ) -> bool {
        let branches = self.info.cues().branches();
        let mut landing = landed.then_some(time);
        let owed: u64 = match self.rules {
            Rules::Recall => branches
                .iter()
                .filter(|it| self.is_jump(it.cue))
                .map(|it| u64::from(self.playhead.history.turns(it.cue)))
                .sum(),
            _ => 0,
        };
        while self.tried.len() < MOST_STEPS {
            let branch = branches.get(next);
            if (time..=branch.map_or(self.info.length, |it| it.cue.time)).contains(&self.target)
                && self.turns_used >= owed
            {
                self.leaps().for_each(|leap| route.push(leap));
                return true;
            }
            if let Some(branch) = branch.filter(|_| self.tried.insert((next, self.turns_used))) {
                let untried = self.ways(branch, route, landing == Some(branch.cue.time));
                self.path.push(Fork { index: next, cue: branch.cue, taken: None, untried });
            }
            let Some(fork) = self.take_next_way() else { return false };
            (time, next, landing) = match fork.taken {
                Some(to) => (to, branches.partition_point(|it| it.cue.time < to), Some(to)),
                None => (fork.cue.time, fork.index + 1, landing.filter(|&it| it == fork.cue.time)),
            };
        }
        false
    }

    /// The leaps of the way that it has found.
    pub(super) fn leaps(&self) -> impl Iterator<Item = Leap> {
        self.path.iter().filter_map(|fork| Some(Leap::new(fork.cue.time, fork.taken?)))
    }

    /// Whether that way takes a marker that has a limit.
    pub(super) fn has_used_a_turn(&self) -> bool {
        self.turns_used > 0
    }

    /// Takes the next way at the last fork that has one left.
    fn take_next_way(&mut self) -> Option<&Fork> {
        loop {
            let fork = self.path.last_mut()?;
            let way = fork.untried.pop();
            let before = std::mem::replace(&mut fork.taken, way.flatten());
            if self.info.cues().source(fork.cue).marker.times().is_some() {
                for count in [self.turns.entry(fork.cue).or_default(), &mut self.turns_used] {
                    *count = *count + u64::from(fork.taken.is_some()) - u64::from(before.is_some());
                }
            }
            if way.is_some() {
                return self.path.last();
            }
            self.path.pop();
        }
    }

    fn is_jump(&self, cue: Cue) -> bool {
        matches!(self.info.cues().source(cue).marker.action, Action::Jump { .. })
    }

    /// The ways on from a branch, the first to try last.
    fn ways(&self, branch: &Branch, route: &Route, has_landed: bool) -> Vec<Option<Time>> {
        let (cues, cue) = (self.info.cues(), branch.cue);
        let marker = &cues.source(cue).marker;
        let destinations: Vec<Time> = cues.destinations(cue, self.info.length).collect();
        let has_turn = marker.times().is_none_or(|limit| {
            let on_route =
                route.count(|leap| leap.from() == cue.time && destinations.contains(&leap.to()));
            let counted =
                if self.is_jump(cue) { self.playhead.history.turns(cue).into() } else { 0 };
            let left = match self.rules {
                Rules::Recall if self.is_jump(cue) => counted,
                _ => u64::from(limit).saturating_sub(on_route.max(counted)),
            };
            self.turns.get(&cue).copied().unwrap_or(0) < left
        });
        let is_wanted = marker
            .condition()
            .is_none_or(|(flag, value)| self.playhead.flags.contains(flag) == value);
        let is_recalled = self.rules == Rules::Recall && marker.times().is_some();
        let usual = match marker.action {
            _ if !has_turn => return vec![None],
            Action::Jump { .. } if has_landed || !(is_wanted || is_recalled) => return vec![None],
            Action::Jump { .. } => Some(destinations[0]),
            _ => marker
                .choices()
                .iter()
                .position(|it| Some(&*it.0) == marker.default_choice())
                .map(|it| destinations[it]),
        };
        let is_endless = marker.times().is_none() && usual.is_some_and(|to| to < cue.time);
        let usual = usual.filter(|_| !(is_endless && self.rules == Rules::Skip));
        let choices = destinations.into_iter().filter(|_| !self.is_jump(cue)).map(Some);
        let ways = choices.rev().chain([usual]).map(|way| way.filter(|&to| to != cue.time));
        ways.filter(|way| way.is_none_or(|to| self.may_leap(branch, to))).collect()
    }

    fn may_leap(&self, from: &Branch, to: Time) -> bool {
        let Playhead { trail, passed, forward, .. } = self.playhead;
        let mut over = from.place + 1..self.info.cues().passed(true, to, false).min(*passed);
        self.rules != Rules::Recall || !forward || over.all(|cue| trail.was_leapt(cue))
    }
}
