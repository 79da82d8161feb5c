//! Plain functions over poses, on vector instructions chosen at run time.
//!
//! They use only lane-wise addition, subtraction, multiplication, division, square roots and sign
//! bits, which every instruction set rounds alike. So every CPU gives the same bits.

mod additive;
pub(crate) mod arc;
pub(crate) mod lanes;

pub use additive::{add, clear_difference, subtract};

/// Zeroes rounding noise so small that its products would be subnormal, which processors are slow at.
pub(crate) fn drop_speck(number: &mut f32) {
    if number.abs() < 1e-10 && *number != 0.0 {
        *number = 0.0;
    }
}
