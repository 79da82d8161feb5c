//! What `ik` and `attach` tracks share. They have one kind of output and one driver, because each
//! can depend on the other: a hand holds a sword that the other hand reaches for.

mod anchor;
mod driver;
mod jobs;
mod loading;
mod order;
mod past;
mod track;

pub use anchor::Anchor;
pub use loading::{anchor, build, check_cycles};
use timeline_core::OutputKind;
pub use track::{Aim, Constraint, ConstraintClip, Solver};

const OUTPUT: OutputKind = OutputKind::new("constraint").faded();
