use glam::{Affine3, BVec3, Vec3};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Its lowest corner.
    pub min: Vec3,
    /// Its highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// A box that holds nothing.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The least box around some points. Those that are not finite are left out.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let finite = points.into_iter().filter(|point| point.is_finite());
        finite.fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// The least box around both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether it holds nothing.
    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// Whether a point is inside it or on it.
    pub fn contains(self, point: Vec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    /// The length of its diagonal.
    pub fn size(self) -> f32 {
        if self.is_empty() { 0.0 } else { self.min.distance(self.max) }
    }

    /// Its middle.
    pub fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// Bits 0, 1 and 2 of a corner's index say whether it is high in X, Y and Z.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|corner| {
            let high = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            Vec3::select(high, self.max, self.min)
        })
    }

    pub(crate) fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The least box around this one once it is transformed. Empty if that is not finite.
    pub(crate) fn transformed(self, by: &Affine3) -> Self {
        let centre = by.transform_point3(self.centre());
        let half = by.matrix3.abs() * ((self.max - self.min) / 2.0);
        let is_usable = !self.is_empty() && (centre + half).is_finite();
        if is_usable { Self { min: centre - half, max: centre + half } } else { Self::EMPTY }
    }
}

impl FromIterator<Bounds> for Bounds {
    fn from_iter<I: IntoIterator<Item = Bounds>>(boxes: I) -> Self {
        boxes.into_iter().fold(Self::EMPTY, Self::union)
    }
}
