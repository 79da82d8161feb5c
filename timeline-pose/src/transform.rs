use glam::{Mat4, Quat, Vec3};

use super::rotation;

/// A scale, then a rotation, then a translation. Its arithmetic gives the same bits on every CPU.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In metres.
    pub position: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// A factor for each axis.
    pub scale: Vec3,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY, Vec3::ONE);

    /// A transform from its three parts.
    pub const fn new(position: Vec3, rotation: Quat, scale: Vec3) -> Self {
        Self { position, rotation, scale }
    }

    /// A translation alone.
    pub const fn from_position(position: Vec3) -> Self {
        Self::new(position, Quat::IDENTITY, Vec3::ONE)
    }

    /// A rotation alone.
    pub const fn from_rotation(rotation: Quat) -> Self {
        Self::new(Vec3::ZERO, rotation, Vec3::ONE)
    }

    /// Whether every number is finite.
    pub fn is_finite(&self) -> bool {
        self.position.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }

    /// Moves a point out of this transform's frame.
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.position + rotation::rotate(self.rotation, self.scale * point)
    }

    /// Moves a point into this transform's frame. An axis of zero scale gives zero.
    pub fn inverse_transform_point(&self, point: Vec3) -> Vec3 {
        rotation::rotate(self.rotation.conjugate(), point - self.position) * reciprocal(self.scale)
    }

    /// Where `child`, given in this frame, lies outside it. Shear, which a rotation under an
    /// uneven scale would cause, is dropped.
    pub fn compose(&self, child: &Self) -> Self {
        Self {
            position: self.transform_point(child.position),
            rotation: rotation::multiply(self.rotation, child.rotation),
            scale: self.scale * child.scale,
        }
    }

    /// The child that [`compose`](Self::compose) would turn into `outer`.
    pub fn localize(&self, outer: &Self) -> Self {
        Self {
            position: self.inverse_transform_point(outer.position),
            rotation: rotation::multiply(self.rotation.conjugate(), outer.rotation),
            scale: outer.scale * reciprocal(self.scale),
        }
    }

    /// Goes `amount` of the way to `other`, turning by the shortest arc. Exact at 0 and 1.
    pub fn mix(&self, other: &Self, amount: f32) -> Self {
        if amount == 1.0 {
            return *other;
        }
        Self {
            position: self.position + (other.position - self.position) * amount,
            rotation: rotation::slerp(self.rotation, other.rotation, amount),
            scale: self.scale + (other.scale - self.scale) * amount,
        }
    }

    /// The same transform as a matrix.
    pub fn to_matrix(&self) -> Mat4 {
        let axis = |unit: Vec3| rotation::rotate(self.rotation, unit * self.scale).extend(0.0);
        Mat4::from_cols(axis(Vec3::X), axis(Vec3::Y), axis(Vec3::Z), self.position.extend(1.0))
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

fn reciprocal(scale: Vec3) -> Vec3 {
    Vec3::from_array(scale.to_array().map(|s| if s.is_normal() { 1.0 / s } else { 0.0 }))
}
