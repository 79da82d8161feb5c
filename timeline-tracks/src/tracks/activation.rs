//! Switches actors on inside clips, and off between them.
//!
//! ```
//! use timeline_core::Time;
//! use timeline_tracks::{sequence::Sequence, stage::Stage};
//!
//! let text = "
//! actors: { torch: }
//! tracks: [{ type: activation, actor: torch, clips: [{ start: 2, duration: 1 }] }]";
//! let mut stage = Stage::new();
//! stage.play(&Sequence::from_yaml(text)?)?;
//!
//! stage.advance(Time::SECOND);
//! assert!(!stage.actor("torch")?.is_active());
//! stage.advance(Time::SECOND);
//! assert!(stage.actor("torch")?.is_active());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod driver;
mod kept;
mod kind;
mod parts;
mod track;

pub(crate) use driver::{ActivationDriver, part_switches};
pub(crate) use kind::ActivationKind;
pub(crate) use parts::PartsSection;
use timeline_core::OutputKind;
use track::ActivationTrack;
pub(crate) use track::Presence;

/// The kind of output that switches an actor on and off. Its target is an
/// [`ActorId`](crate::scene::ActorId), except for the output that shows a nested
/// sequence's private actors.
pub const OUTPUT: OutputKind = OutputKind::new("activation");

/// The kind of output that shows and hides a part of an actor. It is named after the node.
const PART_OUTPUT: OutputKind = OutputKind::new("part");
