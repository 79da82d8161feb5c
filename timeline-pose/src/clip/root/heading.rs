//! Which way a root faces while it is tipped over.
//!
//! An upright root's heading is the part of its rotation that is a turn about Y. That part means
//! less the further the root tips: upside down, the slightest lean swings it right round. So while
//! the root is tipped, the heading follows the root's own spin about Y instead. Where that does
//! not lead to the heading that the root has once it is upright again, the difference is made up
//! gradually, as the root tips.

use std::f64::consts::TAU;

use glam::Quat;
use timeline_core::Time;

use crate::rotation;

/// The cosines of the tilts at which a root counts as tipped (45°) and as upside down (135°).
const TIPPED: f32 = std::f32::consts::FRAC_1_SQRT_2;
const UPSIDE_DOWN: f32 = -TIPPED;

/// The headings of one clip over the spans in which its root is tipped.
#[derive(Debug, Default)]
pub(super) struct Headings {
    /// In time order. Each span lists times, with the heading in radians.
    spans: Vec<Vec<(Time, f64)>>,
}

impl Headings {
    /// `turns` are the root's rotations from rest, at close times from the clip's start to its end.
    pub(super) fn new(turns: &[(Time, Quat)]) -> Self {
        let (mut spans, mut start) = (Vec::new(), 0);
        for run in turns.chunk_by(|a, b| (uprightness(a.1) < TIPPED) == (uprightness(b.1) < TIPPED))
        {
            let end = start + run.len();
            if uprightness(run[0].1) < TIPPED {
                spans.push(follow(&turns[start.saturating_sub(1)..turns.len().min(end + 1)]));
            }
            start = end;
        }
        Self { spans }
    }

    /// The heading at a time when the root is turned from rest by `turn`.
    pub(super) fn at(&self, time: Time, turn: Quat) -> f64 {
        let next = self.spans.partition_point(|span| span[span.len() - 1].0 < time);
        let within = self.spans.get(next).filter(|span| span[0].0 <= time);
        let Some(span) = within else {
            // Beyond its ends a clip holds its pose, and with it the heading.
            let held =
                self.spans.get(next.saturating_sub(1)).filter(|_| uprightness(turn) < UPSIDE_DOWN);
            let end = held.map(|span| if next == 0 { span[0].1 } else { span[span.len() - 1].1 });
            return end.unwrap_or_else(|| rotation::yaw(turn));
        };
        let after = span.partition_point(|&(at, _)| at < time);
        let ((start, from), (end, to)) = (span[after.saturating_sub(1)], span[after]);
        if time == end { to } else { from + (to - from) * (time - start).fraction_of(end - start) }
    }

    pub(super) fn memory(&self) -> usize {
        self.spans.iter().map(|span| size_of_val(&span[..])).sum()
    }
}

/// The cosine of a rotation's tilt: the height of the unit vector that points up at rest.
fn uprightness(turn: Quat) -> f32 {
    1.0 - 2.0 * (turn.x * turn.x + turn.z * turn.z)
}

/// The headings over one span. Each of its ends is upright, or is an end of the clip.
fn follow(turns: &[(Time, Quat)]) -> Vec<(Time, f64)> {
    // How far the root has spun about Y, and how far it has turned in all.
    let mut sums = vec![(0.0, 0.0)];
    for pair in turns.windows(2) {
        let step = rotation::to_scaled_axis(rotation::multiply(pair[1].1, pair[0].1.conjugate()));
        let (spun, turned) = sums[sums.len() - 1];
        sums.push((spun + f64::from(step.y), turned + step.as_dvec3().length()));
    }
    let (first, last) = (turns[0].1, turns[turns.len() - 1].1);
    let (spun, turned) = sums[sums.len() - 1];
    // Both ends take the heading of their pose where it has one, so a loop does not drift and
    // clips that meet in one pose agree.
    let heading = |turn| (uprightness(turn) >= UPSIDE_DOWN).then(|| rotation::yaw(turn));
    let change = match (heading(first), heading(last)) {
        (Some(start), Some(end)) => end - start,
        _ => heading(rotation::multiply(last, first.conjugate())).unwrap_or(spun),
    };
    let shortfall = libm::remainder(change - spun, TAU);
    let start = heading(first).or(heading(last).map(|end| end - change)).unwrap_or(0.0);
    let share = |so_far: f64| if turned > 0.0 { so_far / turned } else { 0.0 };
    let headings = sums.into_iter().map(|(spun, so_far)| start + spun + shortfall * share(so_far));
    turns.iter().map(|turn| turn.0).zip(headings).collect()
}
