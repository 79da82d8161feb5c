//! Keeps a blend of two rotations turning the way that it began.
//!
//! The shorter arc between two rotations changes sides when they pass through opposite each other,
//! and a blend that took it would snap. So each blend's arc is followed from step to step. What is
//! remembered only picks among whole turns, so the result has the same bits for any steps that are
//! short enough to follow it.

use std::f64::consts::TAU;

use glam::{DVec3, Quat};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::scene::{Transform, rotation};

/// Names one blend, by the way that leads to it.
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
}

/// How many whole turns an arc has beyond the shortest. With −1 it is the long way round.
#[derive(Clone, Copy, Debug, Default)]
pub struct Winding(f64, DVec3);

impl Arcs {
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
        let shortest = rotation::to_scaled_axis(rotation::multiply(a.conjugate(), b)).as_dvec3();
        let last = self.before.iter().find(|it| it.0 == site).map_or(shortest, |it| it.1);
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
        self.now.push((site, axis * (angle + TAU * turns)));
        Winding(turns, axis * (angle + TAU * turns))
    }

    /// The arcs of this step, as plain data.
    pub fn save(&self) -> Vec<(Site, [f64; 3])> {
        self.now.iter().map(|(site, arc)| (*site, arc.to_array())).collect()
    }

    /// Makes these the arcs of this step.
    pub fn restore(&mut self, saved: &[(Site, [f64; 3])]) {
        self.now = saved
            .iter()
            .map(|&(site, arc)| (site, arc.into()))
            .filter(|it: &(Site, DVec3)| it.1.length() < 1e6)
            .collect();
    }
}

impl Winding {
    /// Goes `amount` of the way from `a` to `b` by this arc.
    pub fn slerp(self, a: Quat, b: Quat, amount: f32) -> Quat {
        if self.0 == 0.0 {
            return rotation::slerp(a, b, amount);
        }
        rotation::normalize(rotation::multiply(
            a,
            rotation::from_scaled_axis((self.1 * f64::from(amount)).as_vec3()),
        ))
    }

    /// As [`Transform::mix`], by this arc.
    pub fn mix(self, a: &Transform, b: &Transform, amount: f32) -> Transform {
        let mixed = a.mix(b, amount);
        if self.0 == 0.0 {
            mixed
        } else {
            Transform { rotation: self.slerp(a.rotation, b.rotation, amount), ..mixed }
        }
    }
}
