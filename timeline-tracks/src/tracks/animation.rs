//! Animation clips, and the nodes and outputs that blend them onto actors.
//!
//! ```
//! use timeline_core::Time;
//! use timeline_tracks::scene::{Pose, Rig, Transform};
//! use timeline_tracks::tracks::animation::{AnimationClip, Channel, ChannelProperty, Keys};
//!
//! let mut rig = Rig::builder();
//! let lid = rig.node("lid", None, Transform::IDENTITY);
//! let rig = rig.build()?;
//!
//! let keys = Keys::linear([0.0, 2.0], [0.0, 0.0, 0.0, 0.0, 4.0, 0.0]);
//! let mut lift = AnimationClip::builder("lift");
//! lift.channel(Channel::new("lid", ChannelProperty::Position, keys));
//!
//! let mut pose = Pose::rest(&rig);
//! lift.build()?.bind(&rig)?.sample(Time::from_millis(500), &mut pose);
//! assert_eq!(pose.local(lid).position.y, 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod job;
mod moves;
mod node;
mod output;
mod placement;
mod play;
mod spec;
mod track;

pub use job::{
    InputStream, JobPlayable, JointHandle, PoseJob, PoseStream, PropertyHandle, RootMotion,
    SceneJoint, SceneProperty,
};
pub(crate) use moves::{MoveClip, MoveKind};
pub use node::{CapturedPose, ClipPlayable, Layer, LayerMixer};
pub(crate) use output::{
    Action, FadeToKept, OutputPlan, PlacementMemory, Program, PutDown, SavedOrigin,
};
pub use output::{AnimationDriver, OUTPUT};
pub(crate) use placement::Resumed;
pub use play::{play, play_clip, play_layers, play_mixer};
pub(crate) use spec::{
    AnimationKind, AnimationsSection, HasAnimator, KeysPlacement, RetargetSection, check_fit,
    check_morph, check_node, check_recast, find_node, lacks_stand_in, morph_name, note_played,
};
pub(crate) use spec::{find_animation, placement_for, read_keys, read_mask, read_value, track_for};
pub use timeline_model::{Expressions, MeshExtent, Model, ModelCamera, Skin};
pub use timeline_pose::{
    AnimationClip, AnimationMarker, BindError, BoundClip, Channel, ChannelProperty, ChannelTarget,
    ClipBuilder, ClipError, Interpolation, Keys, Mask, RotationKey, Unmatched,
};
pub(crate) use track::InFrame;
use track::PlacedClip;
pub use track::{AnimationTrack, Placement};
