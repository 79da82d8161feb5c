use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};

use super::Transform;

/// How many transforms a [`Block`] holds.
pub const LANES: usize = 8;

/// One number for each transform of a [`Block`].
pub type Lanes = [f32; LANES];

/// Eight transforms, stored component by component for vector instructions.
///
/// The rows are position x, y, z; rotation x, y, z, w; and scale x, y, z.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [Lanes; Block::ROWS]);

impl Block {
    /// How many rows it has.
    pub const ROWS: usize = 10;
    /// The first row of the positions.
    pub const POSITION: usize = 0;
    /// The first row of the rotations.
    pub const ROTATION: usize = 3;
    /// The first row of the scales.
    pub const SCALE: usize = 7;

    /// Eight identity transforms.
    pub const IDENTITY: Self = {
        let (zero, one) = ([0.0; LANES], [1.0; LANES]);
        Self([zero, zero, zero, zero, zero, zero, one, one, one, one])
    };

    /// The transform in lane `slot % LANES`.
    #[inline]
    pub fn get(&self, slot: usize) -> Transform {
        let at = |row: usize| self.0[row][slot % LANES];
        Transform {
            position: Vec3::new(at(0), at(1), at(2)),
            rotation: Quat::from_xyzw(at(3), at(4), at(5), at(6)),
            scale: Vec3::new(at(7), at(8), at(9)),
        }
    }

    /// Replaces the transform in lane `slot % LANES`.
    #[inline]
    pub fn set(&mut self, slot: usize, transform: &Transform) {
        let Transform { position: p, rotation: r, scale: s } = transform;
        let parts = [p.x, p.y, p.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z];
        for (row, part) in self.0.iter_mut().zip(parts) {
            row[slot % LANES] = part;
        }
    }
}
