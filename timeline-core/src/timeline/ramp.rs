//! A clip's speed that changes over the clip.

use std::sync::Arc;

use super::Fault;
use crate::curve::Curve;
use crate::time::{Speed, Time};

/// The width of a table cell, unless that would make too many.
const CELL: Time = Time::from_flicks(Time::FLICKS_PER_SECOND / 480);
/// The most cells in a table, beside one for each key.
const MAX_CELLS: i64 = 1 << 16;

/// A keyed speed, summed once into a table of source time so that it can be sought. Clones share it.
///
/// Key times count from the clip's start. Source time is linear within each cell of the table.
#[derive(Clone, Debug, PartialEq)]
pub struct SpeedRamp {
    /// Time into the clip and source time covered, from (0, 0). The first rises and the second never falls.
    knots: Arc<[(Time, Time)]>,
    /// The speeds before the first knot and after the last.
    ends: [Speed; 2],
    fastest: f64,
}

impl SpeedRamp {
    /// Sums a curve of speeds. Where an ease overshoots the limits on speed, it is clamped to them.
    ///
    /// # Errors
    /// A key's speed is outside [0.001, 1000], or its time is past the limit.
    pub fn new(speeds: &Curve) -> Result<Self, Fault> {
        if !speeds.keys().iter().all(|key| (0.001..=1000.0).contains(&key.value())) {
            return Err(Fault::Speed);
        }
        if !speeds.end().is_within_limit() {
            return Err(Fault::OutOfRange("a speed key's time"));
        }
        let speed_at = |time| speeds.value_at(time).clamp(0.001, 1000.0);
        let first = speeds.start().max(Time::ZERO);
        let cell = CELL.flicks().max((speeds.end() - first).flicks() / MAX_CELLS + 1);
        let (mut knots, mut covered, mut fastest) =
            (vec![(Time::ZERO, Time::ZERO)], 0.0, speed_at(Time::ZERO));
        for key in speeds.keys() {
            while let Some(&(from, _)) = knots.last().filter(|(from, _)| *from < key.time()) {
                let to = if from < first {
                    first
                } else {
                    (from + Time::from_flicks(cell)).min(key.time())
                };
                // Two-point Gauss quadrature: exact for cubics, and it never reads a key's own instant.
                let width = (to - from).flicks() as f64;
                let inside =
                    |share: f64| speed_at(from + Time::from_flicks((width * share) as i64));
                let speed =
                    (inside(0.211_324_865_405_187_1) + inside(0.788_675_134_594_812_9)) / 2.0;
                covered += speed * width;
                fastest = fastest.max(speed);
                knots.push((to, Time::from_flicks(libm::round(covered) as i64)));
            }
        }
        let exact = |time| Speed::from_f64(speed_at(time)).map_err(|_| Fault::Speed);
        let ends = [exact(Time::ZERO)?, exact(Time::MAX)?];
        Ok(Self { knots: knots.into(), ends, fastest: fastest.max(ends[1].as_f64()) })
    }

    /// The source time covered by `elapsed` into the clip.
    pub fn distance_at(&self, elapsed: Time) -> Time {
        let segment = self.speed_segment_at(elapsed);
        segment.covered + (elapsed - segment.anchor) * segment.speed
    }

    /// The first time into the clip at which `distance` of the source has been covered.
    pub fn time_to_cover(&self, distance: Time) -> Time {
        let segment =
            self.segment_before(self.knots.partition_point(|(_, covered)| *covered < distance));
        segment.anchor + segment.speed.time_to_cover(distance - segment.covered)
    }

    pub(super) fn first_speed(&self) -> Speed {
        self.ends[0]
    }

    pub(super) fn fastest(&self) -> f64 {
        self.fastest
    }

    /// The segment of constant speed that holds `elapsed`.
    pub(super) fn speed_segment_at(&self, elapsed: Time) -> SpeedSegment {
        self.segment_before(self.knots.partition_point(|(time, _)| *time <= elapsed))
    }

    /// The segment that ends at the knot `next`, which may be the first or one past the last.
    fn segment_before(&self, next: usize) -> SpeedSegment {
        let (anchor, covered) = self.knots[next.saturating_sub(1)];
        let (span, speed) = match self.knots.get(next) {
            Some(_) if next == 0 => (Time::MIN..anchor, self.ends[0]),
            Some(&(to, reached)) => (
                anchor..to,
                Speed::new((reached - covered).flicks(), (to - anchor).flicks())
                    .unwrap_or(Speed::ONE),
            ),
            None => (anchor..Time::MAX, self.ends[1]),
        };
        SpeedSegment { span, anchor, covered, speed }
    }
}

/// Over `span` of the time into a clip, the source time covered is `covered + (elapsed − anchor) × speed`.
pub(super) struct SpeedSegment {
    pub span: std::ops::Range<Time>,
    pub anchor: Time,
    pub covered: Time,
    pub speed: Speed,
}
