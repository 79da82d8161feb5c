//! The `animation` kind of track, and the `animations` section of a file.

mod footsteps;
mod keys;
mod library;
mod needs;
mod retarget;
mod track;

pub use keys::{read_keys, read_value};
pub use library::{AnimationsSection, find_animation};
pub(super) use needs::note_played;
pub(crate) use needs::{check_fit, check_recast, find_node};
pub use retarget::RetargetSection;
pub(crate) use track::HasAnimator;
pub use track::{AnimationKind, KeysPlacement, read_mask};
