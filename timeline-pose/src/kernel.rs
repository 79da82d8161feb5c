//! Plain functions over poses, on vector instructions chosen at run time.
//!
//! They use only lane-wise addition, subtraction, multiplication, division, square roots and sign
//! bits, which every instruction set rounds alike. So every CPU gives the same bits.
//!
//! Each way into a kernel is `#[inline(never)]`: the web package compiles only such functions for speed.

mod additive;
pub(crate) mod arc;
pub(crate) mod lanes;

pub use additive::{add, clear_difference, subtract};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use crate::Block;

/// Copies blocks. For the two or three kilobytes of a character, `memcpy` takes twice as long.
#[inline(never)]
pub(crate) fn copy(to: &mut [Block], from: &[Block]) {
    dispatch!(Level::new(), simd => {
        for (to, from) in to.iter_mut().zip(from) {
            let (to, from) = (to.0.as_flattened_mut(), from.0.as_flattened());
            for at in 0..Block::ROWS / 2 {
                f32x16::from_slice(simd, &from[16 * at..][..16]).store_slice(&mut to[16 * at..][..16]);
            }
        }
    });
}

/// Zeroes rounding noise so small that its products would be subnormal, which processors are slow at.
pub(crate) fn flush_to_zero(number: &mut f32) {
    if number.abs() < 1e-10 && *number != 0.0 {
        *number = 0.0;
    }
}
