//! Keeps a blend of two rotations turning the way that it began.
//!
//! The shorter arc between two rotations changes sides when they pass through opposite each other,
//! and a blend that took it would snap. So each blend's arc is followed from step to step. What is
//! remembered only picks among whole turns, so the result has the same bits for any steps that are
//! short enough to follow it.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use glam::{DVec3, Quat};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::scene::{Transform, rotation};

/// Identifies one blend from step to step: a hash of the ports, tracks and clips that lead to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site(u32);

impl Site {
    pub fn then(self, step: usize) -> Self {
        Self((self.0.rotate_left(11) ^ step as u32).wrapping_add(1).wrapping_mul(0x9e37_79b1))
    }
}

/// The arcs of the blends that are under way.
#[derive(Clone, Debug, Default)]
pub struct Arcs {
    /// Those of the step before, and of this one: each as its axis times its angle.
    before: SmallVec<[(Site, DVec3); 4]>,
    now: SmallVec<[(Site, DVec3); 4]>,
    /// Whether the steps are so short that a quarter turn in one of them is a cut.
    sees_cuts: bool,
}

/// How many whole turns an arc has beyond the shortest. With −1 it is the long way round.
#[derive(Clone, Copy, Debug, Default)]
pub struct Winding {
    turns: f64,
    /// Its axis times its angle.
    pub arc: DVec3,
}

impl Arcs {
    /// For steps of a frame or less. After a cut, a blend takes the shorter arc again.
    pub fn seeing_cuts() -> Self {
        Self { sees_cuts: true, ..Self::default() }
    }

    /// Begins a step. A blend that the last step did not ask for starts afresh.
    pub fn advance(&mut self) {
        std::mem::swap(&mut self.before, &mut self.now);
        self.now.clear();
    }

    /// Takes back what has been asked in this step.
    pub fn retry(&mut self) {
        self.now.clear();
    }

    pub fn clear(&mut self) {
        self.before.clear();
        self.now.clear();
    }

    /// Whether any blend has been asked for in this step.
    pub fn has_any(&self) -> bool {
        !self.now.is_empty()
    }

    /// The arc from `a` to `b` that is nearest to the one that this blend last took.
    /// A blend whose `amount` is 0 or 1 has none.
    pub fn winding(&mut self, site: Site, [a, b]: [Quat; 2], amount: f32) -> Winding {
        if amount == 0.0 || amount == 1.0 {
            return Winding::default();
        }
        let last = self.before.iter().find(|it| it.0 == site).map(|it| it.1);
        let last = last.filter(|&last| !(self.sees_cuts && is_cut(last, [a, b])));
        let winding = Winding::nearest(last, [a, b]);
        self.now.push((site, winding.arc));
        winding
    }

    /// The arcs of this step, as plain data.
    pub fn save(&self) -> impl Iterator<Item = (Site, [f64; 3])> {
        self.now.iter().map(|(site, arc)| (*site, arc.to_array()))
    }

    /// Makes these the arcs of this step.
    pub fn restore(&mut self, saved: &[(Site, [f64; 3])]) {
        let arcs = saved.iter().map(|&(site, arc)| (site, DVec3::from(arc)));
        self.now.clear();
        self.now.extend(arcs.filter(|(_, arc)| arc.length() < 1e6));
    }
}

/// Whether the turn from `a` to `b` is more than a quarter turn away from where an arc leads.
pub fn is_cut(arc: DVec3, [a, b]: [Quat; 2]) -> bool {
    let [then, now] =
        [rotation::from_scaled_axis(arc.as_vec3()), rotation::multiply(a.conjugate(), b)];
    then.as_dquat().dot(now.as_dquat()).abs() < FRAC_1_SQRT_2
}

impl Winding {
    /// The arc from `a` to `b` that is nearest to `last`, or else the shortest.
    pub fn nearest(last: Option<DVec3>, [a, b]: [Quat; 2]) -> Self {
        let shortest = rotation::to_scaled_axis(rotation::multiply(a.conjugate(), b)).as_dvec3();
        let last = last.unwrap_or(shortest);
        let (angle, axis) =
            (shortest.length(), shortest.try_normalize().unwrap_or(last.normalize_or_zero()));
        let along = last.dot(axis);
        let turns = if along.abs() >= 0.9999 * last.length() {
            ((along - angle) / TAU).round()
        } else {
            // Whole turns are only counted about a steady axis. Otherwise the arc keeps its side.
            let [then, now] =
                [last, shortest].map(|arc| rotation::from_scaled_axis(arc.as_vec3()).as_dquat());
            if then.dot(now) < 0.0 { -1.0 } else { 0.0 }
        };
        Self { turns, arc: axis * (angle + TAU * turns) }
    }

    /// The same arc, shorter by so many turns, which need not be whole.
    pub fn less(self, turns: f64) -> Self {
        let arc = self.arc - self.arc.normalize_or_zero() * (TAU * turns);
        Self { turns: if turns == 0.0 { self.turns } else { turns }, arc }
    }

    /// Goes `amount` of the way from `a` to `b` by this arc.
    pub fn slerp(self, a: Quat, b: Quat, amount: f32) -> Quat {
        if self.turns == 0.0 {
            return rotation::slerp(a, b, amount);
        }
        let turn = rotation::from_scaled_axis((self.arc * f64::from(amount)).as_vec3());
        rotation::normalize(rotation::multiply(a, turn))
    }

    /// As [`Transform::mix`], by this arc.
    pub fn mix(self, a: &Transform, b: &Transform, amount: f32) -> Transform {
        let mixed = a.mix(b, amount);
        if self.turns == 0.0 {
            mixed
        } else {
            Transform { rotation: self.slerp(a.rotation, b.rotation, amount), ..mixed }
        }
    }
}
