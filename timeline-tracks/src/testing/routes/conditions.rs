//! The conditions that a route comes by, and the flags and choices that would decide one the other way.

use std::{collections::BTreeSet, ops::RangeInclusive, sync::Arc};

use indexmap::IndexMap;
use timeline_core::timeline::{Condition, Operand};
use timeline_core::{Clip, ParameterValue, Time, Timeline, Track};

use super::{Decision, Directions, Offered, Route};

/// For each marker and clip in a span that has any: its time, and all that must hold for it to play.
/// The clips of a nested timeline have the time of the clip that nests them.
pub(super) fn within(
    timeline: &Timeline,
    span: &RangeInclusive<Time>,
) -> Vec<(Time, Arc<Condition>)> {
    let markers = timeline.all_markers().take_while(|(time, _)| time <= span.end());
    let markers = markers.filter(|(time, _)| span.contains(time));
    let mut all: Vec<_> =
        markers.filter_map(|(time, it)| Some((time, it.guard()?.clone()))).collect();
    for track in tracks_that_may_vary(timeline) {
        for (_, clip) in track.clips().overlapping(*span.start()..*span.end()) {
            let mut found = IndexMap::new();
            add_clip(track, clip, &[], &mut found);
            all.extend(found.into_values().map(|it| (clip.start(), it)));
        }
    }
    all
}

fn tracks_that_may_vary(timeline: &Timeline) -> impl Iterator<Item = &Track> {
    timeline.tracks().iter().filter(|it| !it.is_muted() && !timeline.guards().is_empty())
}

/// `found` is by the addresses of a condition's parts, since the clips of one branch share theirs.
fn add_clip(
    track: &Track,
    clip: &Clip,
    outer: &[Arc<Condition>],
    found: &mut IndexMap<Vec<*const Condition>, Arc<Condition>>,
) {
    let parts: Vec<_> = outer.iter().chain(track.guard()).chain(clip.guard()).cloned().collect();
    if let [first, others @ ..] = &parts[..] {
        let whole =
            || if others.is_empty() { first.clone() } else { Condition::All(parts.clone()).into() };
        found.entry(parts.iter().map(Arc::as_ptr).collect()).or_insert_with(whole);
    }
    for track in clip.asset().as_timeline().into_iter().flat_map(tracks_that_may_vary) {
        track.clips().iter().for_each(|clip| add_clip(track, clip, &parts, found));
    }
}

/// Whether a condition holds with these flags turned from their defaults, after these decisions.
fn holds<'a>(
    condition: &Condition,
    flags: &BTreeSet<String>,
    decisions: impl DoubleEndedIterator<Item = &'a Decision> + Clone,
) -> bool {
    let mut values = IndexMap::new();
    condition.names(&mut |name, default| {
        let chosen = || {
            decisions.clone().filter(|it| it.wait == *name).rev().find_map(|it| it.choice.clone())
        };
        let value = match default {
            ParameterValue::Bool(default) => Some((*default != flags.contains(&**name)).into()),
            ParameterValue::Text(_) => chosen().map(ParameterValue::Text),
            ParameterValue::Number(_) => None,
        };
        values.extend(value.map(|it| (name, it)));
    });
    condition.holds(&|operand| match operand {
        Operand::Named(name, default) => values.get(name).unwrap_or(default),
        Operand::Constant(value) => value,
    })
}

impl Route {
    /// Whether a condition holds where it has come to.
    pub(super) fn meets(&self, condition: &Condition) -> bool {
        holds(condition, &self.flags, self.decisions.iter())
    }
}

impl Directions {
    /// The same with one flag the other way.
    pub(super) fn turning(mut self, flag: &str) -> Self {
        if !self.flags.remove(flag) {
            self.flags.insert(flag.into());
        }
        self
    }

    /// The same with other flags and choices, so that a condition has an outcome, if any give it that.
    pub(super) fn deciding(
        self,
        condition: &Condition,
        outcome: bool,
        offered: &Offered,
    ) -> Option<Self> {
        /// Enough for every setting of ten flags.
        const MOST_TRIED: usize = 1024;
        let (mut names, mut tried) = (IndexMap::new(), vec![self]);
        condition.names(&mut |name, default| _ = names.insert(name, default));
        for (name, default) in names {
            let last = tried[0].decisions.iter().rposition(|it| it.wait == *name);
            for known in 0..tried.len().min(MOST_TRIED / 2) {
                let mut other = tried[known].clone();
                if let ParameterValue::Bool(_) = default {
                    tried.push(other.turning(name));
                } else if let Some(last) = last {
                    let taken = other.decisions[last].clone();
                    for way in
                        offered[&(taken.wait.clone(), taken.time)].iter().filter(|it| **it != taken)
                    {
                        other.decisions[last] = way.clone();
                        tried.push(other.clone());
                    }
                }
            }
        }
        tried.into_iter().find(|it| holds(condition, &it.flags, it.decisions.iter()) == outcome)
    }
}
