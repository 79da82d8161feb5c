//! Keeps a playhead's route leading to where it stands, when it gets there by other means than play.

mod search;

use std::collections::HashMap;

use search::{JumpRules, Search};

use super::{Choices, Phase, PlaybackInfo, Playhead};
use crate::time::Time;
use crate::timeline::{Action, Cue, Leap, Leg, Route};

/// An empty route, with room for two rounds of every branch so that a loop need not allocate.
pub(super) fn with_capacity(info: &PlaybackInfo) -> Route {
    let (mut route, branches) = (Route::default(), info.cues.branches().len());
    route.clear(if branches == 0 { 0 } else { (3 * branches + 4).min(256) });
    route
}

/// The same jump or choice in an edited timeline. `renamed` has the new cue for each old one.
pub(super) fn moved(
    leap: &Leap,
    info: &PlaybackInfo,
    old_info: &PlaybackInfo,
    renamed: &HashMap<Cue, Cue>,
) -> Option<Leap> {
    let (cues, old_cues) = (&info.cues, &old_info.cues);
    if leap.is_seam() {
        return Some(Leap::seam(info.length));
    }
    old_cues.branches_at(leap.from()).find_map(|branch| {
        let way =
            old_cues.destinations(branch.cue, old_info.length).position(|to| to == leap.to())?;
        let cue = *renamed.get(&branch.cue)?;
        let to = match old_cues.marker(branch.cue).choices().get(way) {
            Some((name, _)) => cues.choice(cue, Some(name), info.length)?.1,
            None => cues.destinations(cue, info.length).nth(way)?,
        };
        Some(Leap::new(cue.time, to))
    })
}

impl Playhead {
    /// Before a seek: keeps the route as far as it leads toward `target`, and finds a way from there.
    /// The `preferred` choices come before the defaults.
    pub(super) fn route_to(&mut self, target: Time, info: &PlaybackInfo, preferred: &Choices) {
        if !info.cues.branches().is_empty() {
            self.find_route_to(target, info, preferred);
            self.choices.undo_from(self.position(info.cues.passed(true, target, false)));
        }
    }

    fn find_route_to(&mut self, target: Time, info: &PlaybackInfo, preferred: &Choices) {
        let branches = info.cues.branches();
        let legs = self.route.legs(self.time);
        let played = legs.filter(|leg| (leg.start..=leg.end).contains(&target)).last();
        if let Some(leg) = played.filter(|_| target < self.time) {
            return self.route.truncate(leg.depth);
        }
        let next = match self.forward {
            true => {
                let passed = self.passed - usize::from(matches!(self.phase, Phase::Waiting(_)));
                branches.partition_point(|branch| branch.place < passed)
            }
            false => info.cues.branches_before(self.time),
        };
        // With no branch on the way there is nothing to search, and so nothing to allocate.
        if self.time <= target && branches.get(next).is_none_or(|it| target < it.cue.time) {
            return;
        }
        let legs: Vec<Leg> = self.route.legs(self.time).collect();
        let found = [JumpRules::Play, JumpRules::Skip].into_iter().find_map(|rules| {
            let (mut search, mut route) =
                (Search::new(self, info, target, rules), self.route.clone());
            search.preferred = Some(preferred);
            if search.extend(&mut route, self.time, next, self.landed) {
                return Some((route, search.choices));
            } else if let Some(leg) = played {
                route.truncate(leg.depth);
                return Some((route, search.choices));
            }
            // Each branch that has been passed is tried again, the latest first.
            for leg in legs.iter().rev() {
                route.truncate(leg.depth);
                let [first, end] =
                    [leg.start, leg.end + Time::FLICK].map(|it| info.cues.branches_before(it));
                for index in (first..end).rev() {
                    let time = branches[index].cue.time;
                    if search.extend(&mut route, time, index, leg.depth > 0 && time == leg.start) {
                        return Some((route, search.choices));
                    }
                }
            }
            None
        });
        match found {
            Some((route, choices)) => {
                self.route.copy_from(&route);
                self.choices.copy_from(&choices);
            }
            None => self.go_straight_to(target),
        }
    }

    /// Takes back the leaps that landed beyond `target`.
    fn go_straight_to(&mut self, target: Time) {
        let leg = self.route.legs(target).filter(|leg| leg.start <= target).last();
        self.route.truncate(leg.map_or(0, |leg| leg.depth));
    }

    /// Gives an empty route so many whole laps, and then a way to `target`.
    pub(super) fn route_from_start(&mut self, laps: i64, target: Time, info: &PlaybackInfo) {
        /// Laps differ until every jump's `times` has run out. Beyond this many, they count as alike.
        const MOST_DISTINCT_LAPS: i64 = 256;
        if info.cues.branches().is_empty() {
            return;
        }
        let mut route = self.route.clone();
        let mut choices = self.choices.clone();
        let mut extend = |route: &mut Route, lap, target| {
            [JumpRules::Play, JumpRules::Skip].into_iter().find_map(|rules| {
                let mut search = Search::new(self, info, target, rules);
                (search.lap, search.choices) = (lap, choices.clone());
                search.extend(route, Time::ZERO, 0, false).then_some(())?;
                let has_chosen_anew =
                    std::mem::replace(&mut choices, search.choices.clone()) != choices;
                Some((search, has_chosen_anew))
            })
        };
        for lap in 0..laps {
            let search = extend(&mut route, lap, info.length);
            route.cross_seam(info.length);
            if search.as_ref().is_none_or(|(it, is_new)| !it.has_used_a_turn() && !is_new)
                || lap == MOST_DISTINCT_LAPS
            {
                let leaps =
                    search.iter().flat_map(|it| it.0.leaps()).chain([Leap::seam(info.length)]);
                if !route.is_empty() {
                    route.push_cycle(&leaps.collect::<Vec<_>>(), (laps - lap - 1).cast_unsigned());
                }
                break;
            }
        }
        extend(&mut route, laps, target);
        self.route.copy_from(&route);
        self.choices.copy_from(&choices);
    }

    /// In reverse, a playhead that comes back past where it landed has that leap taken back.
    #[inline]
    pub(super) fn retrace_route(&mut self) {
        if self.time < self.route.last_landing() {
            self.go_straight_to(self.time);
            self.unreported.sought = true;
        }
    }

    pub(super) fn take_route_across_seam(&mut self, info: &PlaybackInfo) {
        if self.forward {
            self.route.cross_seam(info.length);
        } else {
            let first = self.route.legs(Time::ZERO).next().map_or(0, |leg| leg.depth);
            self.route.truncate(first.saturating_sub(1));
        }
    }

    /// Finds the route of a save that has none, from the markers that it has met and counted.
    pub(super) fn infer_route(&mut self, info: &PlaybackInfo) {
        self.route.truncate(0);
        let mut route = self.route.clone();
        let mut rules = [JumpRules::AsPlayed, JumpRules::Play, JumpRules::Skip].into_iter();
        let found = rules.find_map(|rules| {
            let mut search = Search::new(self, info, self.time, rules);
            search.extend(&mut route, Time::ZERO, 0, false).then_some(search.choices)
        });
        if let Some(choices) = found {
            self.route.copy_from(&route);
            self.choices.copy_from(&choices);
        }
    }

    /// Takes the same jumps and choices in an edited timeline, for as long as they still fit
    /// together, and goes on from there as a seek does. `renamed` has the new cue for each old one.
    pub(super) fn take_over_route(
        &mut self,
        info: &PlaybackInfo,
        (old, old_info): (&Route, &PlaybackInfo),
        renamed: &HashMap<Cue, Cue>,
    ) {
        let cues = &info.cues;
        // A leg has to be found again if the edit has put a branch on it, or moved one there.
        let old_places: HashMap<Cue, Time> =
            renamed.iter().map(|(old, new)| (*new, old.time)).collect();
        let holds = |[start, end]: [Time; 2], [old_start, old_end]: [Time; 2]| {
            let mut passed = cues.branches_in(start..end).map(|it| it.cue);
            let is_known = |cue: Cue| {
                let marker = cues.marker(cue);
                let is_certain = matches!(marker.action, Action::Jump { times: None, .. })
                    && marker.guard().is_none();
                old_places.get(&cue).is_some_and(|time| (old_start..=old_end).contains(time))
                    && (!is_certain || cue.time == start)
            };
            start <= end && passed.all(is_known)
        };
        let (mut start, mut old_start) = (Time::ZERO, Time::ZERO);
        let is_whole = old.cycles().all(|(cycle, rounds)| {
            let follow = |leap: &Leap| {
                let new = moved(leap, info, old_info, renamed)
                    .filter(|new| holds([start, new.from()], [old_start, leap.from()]))?;
                (start, old_start) = (new.to(), leap.to());
                Some(new)
            };
            let leaps: Option<Vec<_>> = cycle.iter().map(follow).collect();
            leaps.map(|leaps| self.route.push_cycle(&leaps, rounds)).is_some()
        });
        if is_whole && holds([start, self.time], [old_start, Time::MAX]) {
            return;
        }
        let (now, passed, phase, landed) = (self.time, self.passed, self.phase, self.landed);
        self.time = self.route.last_landing();
        (self.passed, self.phase) = (cues.passed(self.forward, self.time, false), Phase::Playing);
        self.landed = !self.route.is_empty();
        self.route_to(now, info, &self.choices.clone());
        (self.time, self.passed, self.phase, self.landed) = (now, passed, phase, landed);
    }
}
