//! Whole steps of a stage full of characters, beside a plain implementation of the same poses.
//!
//! ```
//! use timeline_benches::pose::{Race, Workload};
//!
//! let mut race = Race::new(&Workload::humanoid(1, false)?)?;
//! race.run_ours(3);
//! race.run_baseline(3);
//! assert!(race.largest_difference() < Race::TOLERANCE);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod baseline;
mod humanoid;
mod race;
#[cfg(test)]
mod test;
mod workload;

pub use humanoid::{Humanoid, JointKeys};
pub use race::Race;
pub use workload::Workload;
