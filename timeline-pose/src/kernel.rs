//! Plain functions over poses, on vector instructions chosen at run time.
//!
//! They use only lane-wise addition, subtraction, multiplication, division, square roots and sign
//! bits, which every instruction set rounds alike. So every CPU gives the same bits.

mod additive;
pub(crate) mod arc;
pub(crate) mod lanes;

pub use additive::{add, clear_difference, subtract};
