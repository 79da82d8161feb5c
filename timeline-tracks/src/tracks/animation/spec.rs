//! The `animation` kind of track, and the `animations` section of a file.

mod footsteps;
mod keys;
mod library;
mod needs;
mod retarget;
mod track;

pub(super) use footsteps::{Budget, footsteps};
pub(crate) use keys::morph_name;
pub use keys::{read_keys, read_value};
pub use library::{AnimationsSection, find_animation};
pub(crate) use needs::{check_fit, check_recast, find_node};
pub(crate) use needs::{check_morph, lacks_stand_in, note_played};
pub use retarget::RetargetSection;
pub use track::{AnimationKind, KeysPlacement, read_mask};
pub(crate) use track::{HasAnimator, check_node, placement_for, track_for};
