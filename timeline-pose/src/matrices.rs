//! An actor's matrices, each on a cache line of its own.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use glam::Mat4;

#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Matrices(Box<[Line]>);

/// A matrix that straddled two lines would be slow to store, and to read back for its children.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line(Mat4);

impl Matrices {
    pub fn new(count: usize) -> Self {
        Self(vec![Line(Mat4::IDENTITY); count].into())
    }
}

impl Deref for Matrices {
    type Target = [Mat4];

    #[inline]
    fn deref(&self) -> &[Mat4] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Matrices {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Mat4] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
