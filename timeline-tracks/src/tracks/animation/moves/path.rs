//! A smooth curve through some points, measured by distance.
//!
//! Its first point is known only while it plays, so it keeps no table and allocates nothing.

use glam::DVec3;
use smallvec::SmallVec;

/// Points nearer together than this count as one.
const NEAR: f64 = 1e-6;

/// Cubic pieces that meet without a corner. At each point the curve runs midway between the
/// directions to the points on either side.
pub(in crate::tracks::animation) struct Path<F> {
    count: usize,
    point: F,
    /// The lengths of the first pieces, which for most paths are all.
    lengths: SmallVec<[f64; 16]>,
    length: f64,
}

/// One piece: its ends, and its velocity at each.
struct Piece([DVec3; 2], [DVec3; 2]);

impl<F: Fn(usize) -> DVec3> Path<F> {
    /// Through `point(0)` to `point(count - 1)`, where `count` is at least 2.
    pub fn new(count: usize, point: F) -> Self {
        let mut path = Self { count, point, lengths: SmallVec::new(), length: 0.0 };
        for index in 0..count - 1 {
            let length = path.piece(index).length_to(1.0);
            path.length += length;
            if index < path.lengths.inline_size() {
                path.lengths.push(length);
            }
        }
        path
    }

    pub fn length(&self) -> f64 {
        self.length
    }

    /// The point at a distance along it, and the direction there, which is zero if it has no length.
    pub fn at(&self, distance: f64) -> (DVec3, DVec3) {
        let (mut left, mut last) = (distance.max(0.0), None);
        for index in 0..self.count - 1 {
            let known = self.lengths.get(index).copied();
            let length = known.unwrap_or_else(|| self.piece(index).length_to(1.0));
            if length > NEAR {
                last = Some((index, left, length));
                if left <= length {
                    break;
                }
            }
            left -= length;
        }
        let Some((index, left, length)) = last else { return ((self.point)(0), DVec3::ZERO) };
        let (piece, mut share) = (self.piece(index), (left / length).min(1.0));
        // Newton's method, from a good guess: a piece's speed varies little.
        for _ in 0..5 {
            let speed = piece.velocity(share).length().max(length / 16.0);
            share = (share - (piece.length_to(share) - left) / speed).clamp(0.0, 1.0);
        }
        (piece.position(share), piece.velocity(share).normalize_or_zero())
    }

    fn piece(&self, index: usize) -> Piece {
        let ends = [index, index + 1].map(&self.point);
        let chord = ends[1] - ends[0];
        let is_apart = |chord: &DVec3| chord.length() > NEAR;
        let before = (0..index).rev().map(|it| ends[0] - (self.point)(it)).find(is_apart);
        let after = (index + 2..self.count).map(|it| (self.point)(it) - ends[1]).find(is_apart);
        let velocity = |into: DVec3, out: DVec3| {
            let (first, second) = (into.normalize_or_zero(), out.normalize_or_zero());
            // Where the path turns straight back, it goes round to one side.
            let aside = DVec3::new(first.z, 0.0, -first.x).normalize_or(DVec3::X);
            let direction = Some(first + second).filter(|it| it.length() > 1e-4).unwrap_or(aside);
            // Sharp turns and short neighbours get a tight bend, which swings less wide.
            let reach = chord.length().min(2.0 * into.length().min(out.length()));
            direction.normalize() * reach * (0.7 + 0.3 * first.dot(second))
        };
        // A free end does not bend.
        let free = |other: DVec3| (3.0 * chord - other) / 2.0;
        Piece(
            ends,
            match (before.map(|it| velocity(it, chord)), after.map(|it| velocity(chord, it))) {
                (Some(first), Some(last)) => [first, last],
                (Some(first), None) => [first, free(first)],
                (None, Some(last)) => [free(last), last],
                (None, None) => [chord; 2],
            },
        )
    }
}

impl Piece {
    fn position(&self, u: f64) -> DVec3 {
        let (Self([start, end], [first, last]), v) = (self, 1.0 - u);
        start + (end - start) * (u * u * (3.0 - 2.0 * u)) + first * (u * v * v) - last * (u * u * v)
    }

    fn velocity(&self, u: f64) -> DVec3 {
        let (Self([start, end], [first, last]), v) = (self, 1.0 - u);
        (end - start) * (6.0 * u * v) + first * (v * (1.0 - 3.0 * u)) + last * (u * (3.0 * u - 2.0))
    }

    /// By three-point Gauss-Legendre quadrature on each quarter.
    fn length_to(&self, end: f64) -> f64 {
        const NODES: [(f64, f64); 3] =
            [(0.112_701_665_379_258_3, 5.0), (0.5, 8.0), (0.887_298_334_620_741_7, 5.0)];
        let samples = (0..4).flat_map(|quarter| {
            NODES.map(|(at, weight)| ((f64::from(quarter) + at) / 4.0, weight))
        });
        samples.map(|(at, weight)| self.velocity(at * end).length() * weight).sum::<f64>() * end
            / 72.0
    }
}
