//! From the world to a picture or a shadow map.
//!
//! A projected point is homogeneous. `x / w` and `y / w` are where it falls, and `z / w` is its
//! *closeness*: a depth that is greater for nearer points, and varies linearly across a triangle.

use glam::{Affine3, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::{Bounds, Viewpoint};

/// It uses only lane-wise products and sums, which glam never fuses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Projection {
    pub columns: [Vec4; 3],
    /// Subtracted first, so that a view far from the world's origin keeps its precision.
    pub origin: Vec3,
    pub constant: Vec4,
    /// The least `w` that is seen.
    pub near: f32,
}

/// A rectangle of the plane that is projected onto.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

impl Projection {
    /// Onto a picture of this size, in pixels from its top left.
    pub fn of_view(view: &Viewpoint, size: Vec2) -> Self {
        let ([right, up, back], focal) = (view.axes(), size.y / 2.0 / view.spread());
        let (x, y) = (right * focal - back * size.x / 2.0, -up * focal - back * size.y / 2.0);
        Self::perspective(view.position, [x, y, -back], view.near.max(1e-6))
    }

    /// From a point, given the rows for `x`, `y` and `w`. Closeness is one over the distance ahead.
    pub fn perspective(origin: Vec3, [x, y, w]: [Vec3; 3], near: f32) -> Self {
        let columns = [0, 1, 2].map(|axis| Vec4::new(x[axis], y[axis], 0.0, w[axis]));
        Self { columns, origin, constant: Vec4::Z, near }
    }

    /// Along parallel rays that come from the unit direction `source`, in the world's own units.
    pub fn parallel(source: Vec3) -> Self {
        let (x, y) = source.any_orthonormal_pair();
        let columns = [0, 1, 2].map(|axis| Vec4::new(x[axis], y[axis], source[axis], 0.0));
        Self { columns, origin: Vec3::ZERO, constant: Vec4::W, near: 0.0 }
    }

    /// The same, for points that are given in another frame.
    pub fn of_frame(&self, to_world: &Affine3) -> Self {
        let glam::Mat3 { x_axis, y_axis, z_axis } = to_world.matrix3;
        Self {
            columns: [x_axis, y_axis, z_axis].map(|axis| self.direction(axis)),
            origin: Vec3::ZERO,
            constant: self.point(to_world.translation),
            near: self.near,
        }
    }

    #[inline]
    fn direction(&self, it: Vec3) -> Vec4 {
        self.columns[0] * it.x + self.columns[1] * it.y + self.columns[2] * it.z
    }

    #[inline]
    pub fn point(&self, point: Vec3) -> Vec4 {
        self.direction(point - self.origin) + self.constant
    }

    /// A rectangle around what is seen of a box.
    pub fn cover(&self, bounds: Bounds) -> Rect {
        if bounds.is_empty() {
            return Rect::EMPTY;
        }
        self.outline(&bounds.corners().map(|corner| self.point(corner)))
    }

    /// A rectangle around the part of the projected points' hull that is beyond the near plane.
    pub fn outline(&self, points: &[Vec4]) -> Rect {
        let mut rect = Rect::EMPTY;
        let mut add = |point: Vec2| rect = rect.union(Rect { min: point, max: point });
        for seen in points.iter().filter(|point| point.w >= self.near) {
            add(seen.xy() / seen.w);
            for unseen in points.iter().filter(|point| point.w < self.near) {
                // In `f32` the rounding would be magnified by a near plane that is very near.
                let (from, to, near) = (seen.as_dvec4(), unseen.as_dvec4(), f64::from(self.near));
                let cut = from + (to - from) * ((from.w - near) / (from.w - to.w));
                add((cut.xy() / near).as_vec2());
            }
        }
        rect
    }
}
