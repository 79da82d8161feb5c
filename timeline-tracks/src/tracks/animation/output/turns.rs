//! Keeps an output's weight scaling a turn the way round that the actor has made it.
//!
//! At half weight, an actor that turns through 200° is to show 100°, where the shorter arc would
//! flip it to −80°. The arc is followed from when the weight left 0 or 1. That is the host's doing,
//! so it is history, and is saved.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DVec3, Quat};
use serde::{Deserialize, Serialize};
use timeline_core::Time;

use crate::kind::{DriverSave, PlayerId};
use crate::tracks::animation::placement::{MOST_TICKS, TICK};
use crate::tracks::past::arcs::{Winding, is_cut};

/// The arc from the rotation beneath an output to the one that its timeline gives.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Turn {
    /// How much had been played when the weight left 0 or 1, and when the arc was last followed.
    began: Time,
    reached: Time,
    arc: Option<[f64; 3]>,
    /// The whole turns that are taken back as the timeline lets go of the actor.
    turns: f64,
}

impl Turn {
    pub(super) fn beginning(began: Time) -> Self {
        Self { began, reached: began, arc: None, turns: 0.0 }
    }

    /// Follows it to `now`, which the playhead ran by `ran` to get to. `at` gives the two rotations,
    /// and the timeline's hold on the actor, when so much had been played.
    pub(super) fn followed(
        mut self,
        (now, ran): (Time, Time),
        mut at: impl FnMut(Time) -> ([Quat; 2], f32),
    ) -> Self {
        if now < self.reached && now - ran != self.reached {
            self = Self::beginning(self.began);
        }
        let longest = TICK * MOST_TICKS;
        if self.arc.is_none() || (now - self.reached).abs() > longest {
            self.reached = self.reached.clamp(now - longest, now + longest);
            self.arc = None;
            self.step(at(self.reached), true);
        }
        let (from, to) = (self.reached.laps(TICK), now.laps(TICK));
        for tick in (from + 1..=to).chain((to + 1..=from).rev()) {
            self.step(at(TICK * tick), true);
        }
        self.step(at(now), false);
        Self { reached: now, ..self }
    }

    /// Whole turns are counted only on ticks, so that the count is the same for any steps.
    fn step(&mut self, (turns, hold): ([Quat; 2], f32), is_tick: bool) {
        let last = self.arc.map(DVec3::from).filter(|&arc| hold > 0.0 && !is_cut(arc, turns));
        let arc = Winding::nearest(last, turns).arc;
        if last.is_none() || (is_tick && hold == 1.0) {
            self.turns = (arc.length() / TAU).round();
        }
        self.arc = Some(arc.to_array());
    }

    pub(super) fn winding(self, turns: [Quat; 2], hold: f32) -> Winding {
        Winding::nearest(self.arc.map(DVec3::from), turns).less(self.turns * f64::from(1.0 - hold))
    }
}

/// The turns that are being followed, in the order of their players and of their timelines' ports.
#[derive(Default)]
pub(super) struct Turns(Vec<((PlayerId, usize), Turn)>);

impl Turns {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn get(&self, player: PlayerId, port: usize) -> Option<Turn> {
        Some(self.0[self.0.binary_search_by_key(&(player, port), |it| it.0).ok()?].1)
    }

    pub(super) fn set(&mut self, player: PlayerId, port: usize, turn: Option<Turn>) {
        match (self.0.binary_search_by_key(&(player, port), |it| it.0), turn) {
            (Ok(place), Some(turn)) => self.0[place].1 = turn,
            (Ok(place), None) => drop(self.0.remove(place)),
            (Err(place), Some(turn)) => self.0.insert(place, ((player, port), turn)),
            (Err(_), None) => {}
        }
    }

    fn places(&self, player: PlayerId) -> Range<usize> {
        self.0.partition_point(|it| it.0.0 < player)..self.0.partition_point(|it| it.0.0 <= player)
    }

    pub(super) fn clear(&mut self, player: PlayerId) {
        self.0.drain(self.places(player));
    }

    pub(super) fn save(&self, player: PlayerId, saved: &mut DriverSave) {
        let own = &self.0[self.places(player)];
        if !own.is_empty() {
            let SavedTurns { turns } = saved.write();
            turns.clear();
            turns.extend(own.iter().map(|&((_, port), turn)| (port, turn)));
        }
    }

    pub(super) fn restore(&mut self, player: PlayerId, saved: &DriverSave) {
        let Some(saved) = saved.read::<SavedTurns>() else { return };
        for &(port, turn @ Turn { arc, turns, .. }) in &saved.turns {
            if turns.abs() + DVec3::from(arc.unwrap_or_default()).length() < 1e6 {
                self.set(player, port, Some(turn));
            }
        }
    }
}

/// The turns of one player, each with its port.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct SavedTurns {
    turns: Vec<(usize, Turn)>,
}
