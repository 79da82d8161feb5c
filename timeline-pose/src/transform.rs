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
    /// uneven scale would cause, is dropped. Under a mirror the child turns the other way.
    pub fn compose(&self, child: &Self) -> Self {
        Self {
            position: self.transform_point(child.position),
            rotation: rotation::multiply(self.rotation, self.reflect(child.rotation)),
            scale: self.scale * child.scale,
        }
    }

    /// The child that [`compose`](Self::compose) would turn into `outer`.
    pub fn localize(&self, outer: &Self) -> Self {
        Self {
            position: self.inverse_transform_point(outer.position),
            rotation: self.reflect(rotation::multiply(self.rotation.conjugate(), outer.rotation)),
            scale: outer.scale * reciprocal(self.scale),
        }
    }

    /// For each axis, −1 if its scale is negative and otherwise 1.
    #[doc(hidden)]
    pub fn signs(&self) -> Vec3 {
        Vec3::select(self.scale.cmplt(Vec3::ZERO), Vec3::NEG_ONE, Vec3::ONE)
    }

    /// The same place and turn, at a scale of 1.
    #[doc(hidden)]
    pub fn unscaled(&self) -> Self {
        Self { scale: Vec3::ONE, ..*self }
    }

    /// −1 if it mirrors, and otherwise 1.
    #[doc(hidden)]
    pub fn handedness(&self) -> f32 {
        self.signs().element_product()
    }

    /// The same transform, written with these signs in its scale. Flipping two axes is a half
    /// turn about the third, so any signs with the same product will do. Others change nothing.
    #[doc(hidden)]
    pub fn with_signs(&self, signs: Vec3) -> Self {
        let flips = signs * self.signs();
        if flips.element_sum() != -1.0 {
            return *self;
        }
        let half_turn = Quat::from_vec4(flips.max(Vec3::ZERO).extend(0.0));
        Self::new(self.position, rotation::multiply(self.rotation, half_turn), self.scale * flips)
    }

    /// A rotation as it looks in the mirrors that this transform's negative scales make.
    #[inline]
    fn reflect(&self, turn: Quat) -> Quat {
        let signs = self.signs();
        Quat::from_vec4((turn.xyz() * signs * signs.element_product()).extend(turn.w))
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

#[cfg(test)]
mod test {
    use super::*;

    fn turned(scale: Vec3) -> Transform {
        let turn = rotation::from_euler_degrees([20.0, 50.0 * f64::from(scale.y), -70.0]);
        Transform::new(Vec3::new(1.0, 2.0, 3.0), turn, scale)
    }

    fn every_sign() -> impl Iterator<Item = Vec3> {
        (0..8).map(|bits| Vec3::from_array([1, 2, 4].map(|bit| [1.0, -1.0][(bits & bit).min(1)])))
    }

    #[test]
    fn composing_under_any_mirror_is_the_product_of_the_matrices() {
        for (outer, inner) in every_sign().flat_map(|a| every_sign().map(move |b| (a, b))) {
            let (parent, child) = (turned(outer * 2.0), turned(inner * 0.5));
            let both = parent.compose(&child);
            assert!(both.to_matrix().abs_diff_eq(parent.to_matrix() * child.to_matrix(), 1e-5));
            assert!(parent.localize(&both).to_matrix().abs_diff_eq(child.to_matrix(), 1e-5));
        }
    }

    #[test]
    fn other_signs_leave_the_matrix_as_it_is() {
        for (own, signs) in every_sign().flat_map(|a| every_sign().map(move |b| (a, b))) {
            let (before, after) = (turned(own * 2.0), turned(own * 2.0).with_signs(signs));
            assert!(after.to_matrix().abs_diff_eq(before.to_matrix(), 1e-5));
            assert_eq!(after.signs() == signs, own.element_product() == signs.element_product());
        }
    }
}
