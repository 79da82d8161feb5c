//! One layer's state machine: which transition is taken, and when.

use serde::{Deserialize, Serialize};
use timeline_core::Time;

use super::cycle::Phase;
use super::mix::{Mix, Voice};
use crate::animator::controller::{Edge, LayerOutline, Motion, StateChart};
use crate::animator::{Parameter, blend};

/// A state is entered at most once an instant. A transition held back by that rule is tried again
/// this much later, so a ring of transitions that are always open costs a bounded amount.
const RETRY: Time = Time::from_millis(10);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LayerMachine {
    pub mix: Mix,
    /// The next time at which something can happen with no help from the host. Transitions are
    /// looked for only then, never at the end of a step as such.
    pub due: Option<Time>,
    /// The states that were entered at `instant`.
    entered: Vec<usize>,
    instant: Time,
    /// By state. It follows from the parameters.
    #[serde(skip)]
    pub trees: Vec<BlendTree>,
}

/// How one state's clips are blended now.
#[derive(Clone, Debug, PartialEq)]
pub struct BlendTree {
    /// By clip.
    pub shares: Vec<f64>,
    /// The time that a lap takes: the clips' lengths, averaged by their shares.
    period: Time,
}

impl BlendTree {
    fn new(motion: &Motion, parameters: &[Parameter]) -> Self {
        let mut tree = Self { shares: vec![1.0; motion.clips.len()], period: Time::ZERO };
        tree.update(motion, parameters);
        tree
    }

    fn update(&mut self, motion: &Motion, parameters: &[Parameter]) {
        let value = |axis: usize| parameters[axis].number();
        match motion.axes[..] {
            [x] => blend::along_line(value(x), &motion.points, &mut self.shares),
            [x, y] => blend::across_plane([value(x), value(y)], &motion.points, &mut self.shares),
            _ => {}
        }
        // A single pose has no cycle, and must not hurry the clips that it is blended with.
        let (mut flicks, mut total) = (0.0, 0.0);
        for (clip, share) in motion.clips.iter().zip(&self.shares) {
            if clip.duration() > Time::ZERO {
                flicks += share * clip.duration().flicks() as f64;
                total += share;
            }
        }
        let flicks =
            if total > 0.0 { (flicks / total / motion.speed).round().max(1.0) } else { 0.0 };
        self.period = Time::from_flicks(flicks as i64);
    }
}

impl LayerMachine {
    pub fn new(chart: &StateChart, parameters: &[Parameter]) -> Self {
        let trees: Vec<_> = chart.states.iter().map(|it| BlendTree::new(it, parameters)).collect();
        let mut mix = Mix::new(chart.initial, trees[chart.initial].period);
        mix.voices.reserve_exact(chart.states.iter().map(|state| state.voices).sum::<usize>() - 1);
        Self {
            mix,
            due: Some(Time::ZERO),
            entered: vec![chart.initial],
            instant: Time::ZERO,
            trees,
        }
    }

    /// Takes another's state, and keeps its own memory and blend trees.
    pub fn copy_from(&mut self, other: &Self) {
        self.mix.copy_from(&other.mix);
        self.entered.clone_from(&other.entered);
        (self.due, self.instant) = (other.due, other.instant);
    }

    /// Whether it could be a layer of a controller with this outline, at `now`.
    pub fn fits(&self, outline: &LayerOutline, now: Time) -> bool {
        self.mix.fits(|state| Some(outline.states.get(state)?.1))
            && self.entered.iter().all(|&state| state < outline.states.len())
            && self.due.is_none_or(|due| due >= now)
    }

    /// Works out its trees again, after the parameters have been replaced.
    pub fn update_trees(&mut self, chart: &StateChart, parameters: &[Parameter]) {
        for (tree, motion) in self.trees.iter_mut().zip(&chart.states) {
            if !motion.axes.is_empty() {
                tree.update(motion, parameters);
            }
        }
    }

    /// Plays the states that a layer of an earlier controller is playing, if it has the present one.
    pub fn take_over(
        &mut self,
        chart: &StateChart,
        old: &Self,
        old_chart: &LayerOutline,
        now: Time,
    ) {
        let find = |state: usize| {
            chart.states.iter().position(|motion| motion.name == old_chart.states[state].0)
        };
        if find(old.mix.present().state).is_none() {
            return;
        }
        let room = self.mix.voices.capacity();
        self.mix = old.mix.clone();
        let voices = &mut self.mix.voices;
        let has_slot =
            |it: &Voice| find(it.state).is_some_and(|at| it.slot < chart.states[at].voices);
        if !voices.iter().all(has_slot) {
            voices.drain(..voices.len() - 1);
            voices[0].slot = 0;
        }
        voices.reserve_exact(room.saturating_sub(voices.len()));
        for voice in voices {
            voice.state = find(voice.state).unwrap_or(chart.initial);
            voice.cycle.set_period(now, self.trees[voice.state].period);
        }
        self.entered = old.entered.iter().filter_map(|&state| find(state)).collect();
        self.instant = old.instant;
    }

    /// Takes in a change of one parameter.
    pub fn changed(
        &mut self,
        chart: &StateChart,
        parameters: &[Parameter],
        changed: usize,
        now: Time,
    ) {
        for (tree, motion) in self.trees.iter_mut().zip(&chart.states) {
            if motion.axes.contains(&changed) {
                tree.update(motion, parameters);
            }
        }
        for voice in &mut self.mix.voices {
            voice.cycle.set_period(now, self.trees[voice.state].period);
        }
        self.due = Some(now);
    }

    /// Takes the first transition that is open now, if there is one.
    pub fn take<'a>(
        &mut self,
        chart: &'a StateChart,
        parameters: &[Parameter],
        now: Time,
    ) -> Option<&'a Edge> {
        if std::mem::replace(&mut self.instant, now) != now {
            self.entered.clear();
        }
        self.mix.prune(now);
        let edge = self.open_edges(chart, parameters).find(|edge| {
            self.exit_from(chart, edge, now) == Some(now) && !self.entered.contains(&edge.to)
        })?;
        let (motion, period) = (&chart.states[edge.to], self.trees[edge.to].period);
        self.mix.enter(edge.to, motion, period, edge.duration, now);
        self.entered.push(edge.to);
        Some(edge)
    }

    /// Works out `due`, once nothing more can be taken now.
    pub fn schedule(&mut self, chart: &StateChart, parameters: &[Parameter], now: Time) {
        let next = |edge| match self.exit_from(chart, edge, now + Time::FLICK)? {
            soon if soon > now + Time::FLICK || self.exit_from(chart, edge, now) != Some(now) => {
                Some(soon)
            }
            _ => Some(now + RETRY),
        };
        let due =
            self.open_edges(chart, parameters).filter_map(next).chain(self.mix.fade_end()).min();
        // The clock stops at its end, so nothing lies beyond.
        self.due = due.filter(|&due| due > now);
    }

    /// Moves everything later in time.
    pub fn delay(&mut self, by: Time) {
        self.mix.delay(by);
        self.instant += by;
        self.due = self.due.map(|due| due + by);
    }

    /// The time from `earlier` to this, if this is the same but for that delay.
    pub fn repeats(&self, earlier: &Self) -> Option<Time> {
        let lap = self.instant - earlier.instant;
        let mut delayed = earlier.clone();
        delayed.delay(lap);
        (lap > Time::ZERO && delayed == *self).then_some(lap)
    }

    /// The edges from the present state whose conditions hold.
    fn open_edges<'a>(
        &self,
        chart: &'a StateChart,
        parameters: &[Parameter],
    ) -> impl Iterator<Item = &'a Edge> {
        chart.edges_from(self.mix.present().state).filter(|edge| edge.condition.holds(parameters))
    }

    /// The first time, from `from` on, that an edge's exit time allows.
    fn exit_from(&self, chart: &StateChart, edge: &Edge, from: Time) -> Option<Time> {
        let voice = self.mix.present();
        let Some(exit) = edge.exit.filter(|_| !voice.cycle.is_still()) else { return Some(from) };
        let each_lap = chart.states[voice.state].looping && exit <= Phase::END;
        let exit = if each_lap { exit.next_after(voice.cycle.phase_before(from)) } else { exit };
        Some(voice.cycle.time_of(exit)?.max(from))
    }
}
