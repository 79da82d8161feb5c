//! The two shapes that figures are made of, and where rays meet them.

use glam::{Affine3A, Vec3};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// Points that are not finite are left out.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let finite = points.into_iter().filter(|point| point.is_finite());
        finite.fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// The length of its diagonal.
    pub fn size(self) -> f32 {
        if self.is_empty() { 0.0 } else { self.min.distance(self.max) }
    }

    /// Bits 0, 1 and 2 of a corner's place say whether it is high in X, Y and Z.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|corner| {
            let high = glam::BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            Vec3::select(high, self.max, self.min)
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub origin: Vec3,
    /// Of any length; distances along the ray are multiples of it.
    pub direction: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Shape {
    /// The hull of a ball at the origin and another at `length` along Y.
    Limb { length: f32, radii: [f32; 2] },
    /// A cube of side 1 around the origin.
    Block,
}

/// A shape in the world.
#[derive(Clone, Copy)]
pub(crate) struct Solid {
    shape: Shape,
    to_world: Affine3A,
    to_local: Affine3A,
    /// In sRGB.
    pub colour: Vec3,
}

impl Shape {
    pub fn bounds(self) -> Bounds {
        match self {
            Self::Limb { length, radii: [first, second] } => {
                let ball = |y: f32, radius: f32| Bounds {
                    min: Vec3::Y * y - radius,
                    max: Vec3::Y * y + radius,
                };
                ball(0.0, first).union(ball(length, second))
            }
            Self::Block => Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) },
        }
    }
}

impl Solid {
    /// `None` if the transform flattens it.
    pub(super) fn new(shape: Shape, to_world: Affine3A, colour: Vec3) -> Option<Self> {
        let to_local = (to_world.matrix3.determinant() != 0.0).then(|| to_world.inverse())?;
        to_local.is_finite().then_some(Self { shape, to_world, to_local, colour })
    }

    /// The corners of a box that holds it.
    pub fn corners(&self) -> [Vec3; 8] {
        self.shape.bounds().corners().map(|corner| self.to_world.transform_point3(corner))
    }

    /// The edges of a block that are not behind it, as seen from a point. A limb has none.
    pub fn outline(&self, eye: Vec3) -> impl Iterator<Item = [Vec3; 2]> {
        let eye = self.to_local.transform_point3(eye);
        // An edge's middle is 0.5 out on the axes of the two faces that meet there.
        let is_seen = move |[a, b]: &[Vec3; 2]| (a.midpoint(*b) * eye).max_element() > 0.25;
        let all =
            edges(Shape::Block.bounds().corners()).filter(|_| matches!(self.shape, Shape::Block));
        all.filter(is_seen).map(|edge| edge.map(|end| self.to_world.transform_point3(end)))
    }

    /// How far along the ray's line it is entered, which may be behind the origin, and the outward
    /// direction there, of any length.
    pub fn entry(&self, ray: Ray) -> Option<(f32, Vec3)> {
        let direction = self.to_local.transform_vector3(ray.direction);
        let origin = self.to_local.transform_point3(ray.origin);
        // Starting from the nearest point keeps the squares small, and so precise, for a far camera.
        let start = -origin.dot(direction) / direction.length_squared();
        let ray = Ray { origin: origin + direction * start, direction };
        let (distance, normal) = match self.shape {
            Shape::Limb { length, radii } => enter_limb(ray, length, radii),
            Shape::Block => enter_block(ray),
        }?;
        Some((start + distance, self.to_local.matrix3.transpose() * normal))
    }
}

fn enter_ball(ray: Ray, centre: Vec3, radius: f32) -> Option<(f32, Vec3)> {
    let from = ray.origin - centre;
    let (a, b) = (ray.direction.length_squared(), from.dot(ray.direction));
    let discriminant = b * b - a * (from.length_squared() - radius * radius);
    (discriminant >= 0.0).then(|| {
        let distance = (-b - discriminant.sqrt()) / a;
        (distance, from + ray.direction * distance)
    })
}

fn enter_limb(ray: Ray, length: f32, [first, second]: [f32; 2]) -> Option<(f32, Vec3)> {
    if length > (first - second).abs() {
        // The cone that touches both balls: its distance from the axis is `base - slope × y`.
        let sine = (first - second) / length;
        let cosine = (1.0 - sine * sine).sqrt();
        let (base, slope) = (first / cosine, sine / cosine);
        let (o, d) = (ray.origin, ray.direction);
        let (radius, growth) = (base - slope * o.y, -slope * d.y);
        let a = d.x * d.x + d.z * d.z - growth * growth;
        let b = o.x * d.x + o.z * d.z - radius * growth;
        let discriminant = b * b - a * (o.x * o.x + o.z * o.z - radius * radius);
        let distance = (-b - discriminant.sqrt()) / a;
        let point = o + d * distance;
        if (first * sine..=length + second * sine).contains(&point.y) {
            return Some((distance, Vec3::new(point.x, (base - slope * point.y) * slope, point.z)));
        }
    }
    let balls = [enter_ball(ray, Vec3::ZERO, first), enter_ball(ray, Vec3::Y * length, second)];
    balls.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0))
}

fn enter_block(ray: Ray) -> Option<(f32, Vec3)> {
    let facing = ray.direction.signum();
    let near = (facing * -0.5 - ray.origin) / ray.direction;
    let far = (facing * 0.5 - ray.origin) / ray.direction;
    let distance = near.max_element();
    (distance <= far.min_element())
        .then(|| (distance, Vec3::select(near.cmpeq(Vec3::splat(distance)), -facing, Vec3::ZERO)))
}

/// The twelve edges between corners that are ordered as those of [`Bounds`].
pub(super) fn edges(corners: [Vec3; 8]) -> impl Iterator<Item = [Vec3; 2]> {
    (0..8).flat_map(move |corner| {
        let axes = [1, 2, 4].into_iter().filter(move |axis| corner & axis == 0);
        axes.map(move |axis| [corners[corner], corners[corner | axis]])
    })
}
