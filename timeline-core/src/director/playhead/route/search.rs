//! Finds the jumps and choices by which play would come to a time.
//!
//! It is a depth-first search that tries each wait's default and then its choices in file order.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use crate::director::playhead::{Choices, PlaybackInfo, Playhead};
use crate::time::Time;
use crate::timeline::{Action, Branch, Cue, Leap, ParameterValue, Route};

/// How many branches a search passes before it gives up.
const MOST_STEPS: usize = 200_000;

/// How a search treats jumps.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum JumpRules {
    /// As play would from here on.
    Play,
    /// As a skip would: what leads backward for ever is passed over.
    Skip,
    /// As play has done: each counted jump is taken as often as it was, and no marker that has
    /// fired is leapt over.
    AsPlayed,
}

pub(super) struct Search<'a> {
    playhead: &'a Playhead,
    info: &'a PlaybackInfo,
    target: Time,
    rules: JumpRules,
    /// The lap that it searches on.
    pub(super) lap: i64,
    /// The choices made before the search began. Once a way is found, its choices are added.
    pub(super) choices: Choices,
    /// Choices to try before the defaults.
    pub(super) preferred: Option<&'a Choices>,
    /// The text parameters that branches' conditions read. Each may stand for the choice at a wait.
    asked: BTreeSet<&'a Arc<str>>,
    /// The branches tried so far, each with `turns_used` at that point and the choices then made
    /// at the waits in `asked`.
    tried: HashSet<(usize, u64, Vec<Option<String>>)>,
    path: Vec<Fork>,
    /// How often the path takes each marker that has a limit, and their sum.
    turns: HashMap<Cue, u64>,
    turns_used: u64,
}

/// A branch on the path.
struct Fork {
    index: usize,
    cue: Cue,
    taken: Way,
    /// The last is the next to try.
    untried: Vec<Way>,
}

/// One way on from a branch.
#[derive(Clone, Default)]
struct Way {
    /// `None` plays on.
    to: Option<Time>,
    /// A place among a wait's choices, and its name.
    choice: Option<(usize, ParameterValue)>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        playhead: &'a Playhead,
        info: &'a PlaybackInfo,
        target: Time,
        rules: JumpRules,
    ) -> Self {
        let (tried, path, turns) = Default::default();
        let (cues, mut asked) = (&info.cues, BTreeSet::new());
        for guard in cues.branches().iter().filter_map(|it| cues.marker(it.cue).guard()) {
            guard.names(&mut |name, default| {
                asked.extend(matches!(default, ParameterValue::Text(_)).then_some(name))
            });
        }
        let (lap, choices, preferred) = (playhead.lap, playhead.choices.clone(), None);
        Self {
            playhead,
            info,
            target,
            rules,
            lap,
            choices,
            preferred,
            asked,
            tried,
            path,
            turns,
            turns_used: 0,
        }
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
        let branches = self.info.cues.branches();
        let mut landing = landed.then_some(time);
        let depth = route.depth();
        let place = branches.get(next).map_or(usize::MAX, |it| it.place);
        self.choices.undo_from((self.lap, depth, place));
        let owed: u64 = match self.rules {
            JumpRules::AsPlayed => branches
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
                self.note_choices(depth);
                return true;
            }
            let chosen =
                self.asked.iter().map(|wait| self.chosen(wait).map(ToString::to_string)).collect();
            if let Some(branch) =
                branch.filter(|_| self.tried.insert((next, self.turns_used, chosen)))
            {
                let untried = self.ways(branch, route, landing == Some(branch.cue.time));
                let taken = Way::default();
                self.path.push(Fork { index: next, cue: branch.cue, taken, untried });
            }
            let Some(fork) = self.take_next_way() else { return false };
            (time, next, landing) = match fork.taken.to {
                Some(to) => (to, self.info.cues.branches_before(to), Some(to)),
                None => (fork.cue.time, fork.index + 1, landing.filter(|&it| it == fork.cue.time)),
            };
        }
        false
    }

    /// The leaps of the way that it has found.
    pub(super) fn leaps(&self) -> impl Iterator<Item = Leap> {
        self.path.iter().filter_map(|fork| Some(Leap::new(fork.cue.time, fork.taken.to?)))
    }

    /// Adds the choices of that way, which begins after `depth` leaps.
    fn note_choices(&mut self, mut depth: u64) {
        let cues = &self.info.cues;
        for fork in &self.path {
            if let Some((index, _)) = fork.taken.choice {
                let position = (self.lap, depth, cues.branches()[fork.index].place);
                self.choices.note(position, cues.marker(fork.cue), index, self.info);
            }
            depth += u64::from(fork.taken.to.is_some());
        }
    }

    /// The choice last made at a wait, on the path or before it.
    fn chosen(&self, wait: &str) -> Option<&ParameterValue> {
        let is_there = |fork: &&Fork| **self.info.cues.marker(fork.cue).name() == *wait;
        let mut there = self.path.iter().rev().filter(is_there);
        there.find_map(|fork| Some(&fork.taken.choice.as_ref()?.1)).or(self.choices.last_at(wait))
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
            let before = std::mem::replace(&mut fork.taken, way.clone().unwrap_or_default()).to;
            if self.info.cues.marker(fork.cue).times().is_some() {
                for count in [self.turns.entry(fork.cue).or_default(), &mut self.turns_used] {
                    *count =
                        *count + u64::from(fork.taken.to.is_some()) - u64::from(before.is_some());
                }
            }
            if way.is_some() {
                return self.path.last();
            }
            self.path.pop();
        }
    }

    fn is_jump(&self, cue: Cue) -> bool {
        matches!(self.info.cues.marker(cue).action, Action::Jump { .. })
    }

    /// The ways on from a branch, the first to try last.
    fn ways(&self, branch: &Branch, route: &Route, has_landed: bool) -> Vec<Way> {
        let (cues, cue) = (&self.info.cues, branch.cue);
        let marker = cues.marker(cue);
        let destinations: Vec<Time> = cues.destinations(cue, self.info.length).collect();
        let has_turn = marker.times().is_none_or(|limit| {
            let on_route =
                route.count(|leap| leap.from() == cue.time && destinations.contains(&leap.to()));
            let counted =
                if self.is_jump(cue) { self.playhead.history.turns(cue).into() } else { 0 };
            let left = match self.rules {
                JumpRules::AsPlayed if self.is_jump(cue) => counted,
                _ => u64::from(limit).saturating_sub(on_route.max(counted)),
            };
            self.turns.get(&cue).copied().unwrap_or(0) < left
        });
        let is_wanted = marker.guard().is_none_or(|guard| {
            guard.holds(&|operand| self.playhead.value_given(operand, |wait| self.chosen(wait)))
        });
        let was_taken =
            self.rules == JumpRules::AsPlayed && marker.times().is_some() && self.is_jump(cue);
        let choices = marker.choices().iter().zip(&destinations).enumerate();
        let choices = choices.map(|(index, ((name, _), &to))| Way {
            to: Some(to),
            choice: Some((index, ParameterValue::Text(name.clone()))),
        });
        let named = |name: &ParameterValue| {
            choices.clone().find(|way| way.choice.iter().any(|it| it.1 == *name))
        };
        let usual = match marker.action {
            _ if !has_turn || !(is_wanted || was_taken) => return vec![Way::default()],
            Action::Jump { .. } if has_landed => return vec![Way::default()],
            Action::Jump { .. } => Some(Way { to: Some(destinations[0]), choice: None }),
            _ => marker.default_choice().and_then(|name| named(&name.into())),
        };
        let is_endless =
            |way: &Way| marker.times().is_none() && way.to.is_some_and(|to| to < cue.time);
        let usual = usual.filter(|way| !(is_endless(way) && self.rules == JumpRules::Skip));
        // A choice that leaps away is on the route already, if it still leads toward the target.
        let preferred = self.preferred.and_then(|it| named(it.last_at(marker.name())?));
        let preferred = preferred.filter(|way| way.to == Some(cue.time));
        let ways = choices.clone().rev().chain([usual.unwrap_or_default()]).chain(preferred);
        let ways = ways.map(|way| Way { to: way.to.filter(|&to| to != cue.time), ..way });
        ways.filter(|way| way.to.is_none_or(|to| self.may_leap(branch, to))).collect()
    }

    fn may_leap(&self, from: &Branch, to: Time) -> bool {
        let Playhead { trail, passed, forward, .. } = self.playhead;
        let mut over = from.place + 1..self.info.cues.passed(true, to, false).min(*passed);
        self.rules != JumpRules::AsPlayed || !forward || over.all(|cue| trail.was_leapt(cue))
    }
}
