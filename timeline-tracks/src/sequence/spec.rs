//! The keys at the top of a file, on an actor and on every track.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::TestSpec;
use crate::document::{EaseSpec, FrameRateSpec, MapOr, Offset, Rotation, Scale, TimeExpr, Value};
use crate::kind::{OnFinish, PositionSpec};

/// A sequence: actors, and the tracks that drive them.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct SequenceSpec {
    /// Where an editor finds this schema, in a JSON file.
    #[serde(rename = "$schema")]
    pub _schema: Option<String>,
    /// The version of the format. Default: 1.
    #[serde(rename = "version")]
    pub _version: Option<u32>,
    /// Default: the file's name without its extension.
    pub name: Option<String>,
    /// Frames per second, for `36f`, timecodes and default steps. 29.97 means 30000/1001. Default: 60.
    pub fps: Option<FrameRateSpec>,
    /// Default: the end of the last clip, key or marker.
    pub duration: Option<TimeExpr>,
    /// What happens at the end. Default: `hold`.
    pub wrap: Option<WrapSpec>,
    /// How strongly poses, properties and the camera lie over what is beneath. Default: 1.
    pub output_weight: Option<MapOr<f64, OutputWeightSpec>>,
    /// The locale used when none is asked for, or when the one asked for is missing.
    pub locale: Option<String>,
    /// The frame that keyed placements are in: an actor's, or a fixed one. Read once, at the start.
    pub origin: Option<MapOr<String, Offset>>,
    /// Files whose actors, labels and other named things this one can use.
    pub include: Vec<String>,
    /// Names for places, in the frame of the `origin`: each a position, or `{ position, rotation }`.
    pub marks: IndexMap<String, MapOr<[f32; 3], Offset>>,
    /// Names for times.
    pub labels: IndexMap<String, TimeExpr>,
    /// The sequence's own properties, such as `fade`, and their values when nothing drives them.
    pub properties: IndexMap<String, PropertySpec>,
    /// Names that a host or a control clip can give values, with their defaults.
    pub parameters: IndexMap<String, ParameterSpec>,
    /// Runs for `timeline test` to compare with stored snapshots.
    pub tests: Vec<TestSpec>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Wrap")]
pub(crate) enum WrapSpec {
    /// Keep the last frame.
    #[default]
    Hold,
    /// Start again.
    Loop,
    /// Release every actor.
    None,
}

#[derive(Default, Deserialize, JsonSchema)]
#[schemars(rename = "OutputWeight")]
pub(crate) struct OutputWeightSpec {
    /// From 0 to 1. Default: 1.
    pub value: Option<f64>,
    /// How long the weight takes to rise at the start; when looping, on the first lap only.
    pub fade_in: Option<TimeExpr>,
    /// How long it takes to fall before the end, and on a stop.
    pub fade_out: Option<TimeExpr>,
    /// The shape of both fades. Default: `smooth`.
    pub curve: Option<EaseSpec>,
}

/// Something that tracks drive.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct ActorSpec {
    /// A glTF, FBX, VRM or BVH file, relative to this one.
    pub model: Option<String>,
    /// A hierarchy, for an actor without a model.
    pub nodes: Vec<NodeSpec>,
    /// In metres, or a mark, whose rotation it then takes too. Default: `[0, 0, 0]`.
    pub position: Option<PositionSpec>,
    /// Angles in degrees, or a quaternion.
    pub rotation: Option<Rotation>,
    /// One factor, or one for each axis. Default: 1.
    pub scale: Option<Scale>,
    /// Whether it is active when no track says otherwise. Default: true.
    pub active: Option<bool>,
    /// The host must bind it; its `model` is a stand-in for previews.
    pub external: Option<bool>,
    /// Each play has one of its own, such as a projectile, which goes with that play.
    pub private: Option<bool>,
    /// Values that tracks can drive, as they are when nothing does.
    pub properties: IndexMap<String, PropertySpec>,
}

/// One part of a hierarchy.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Node")]
pub(super) struct NodeSpec {
    /// What channels, masks and other nodes call it.
    pub name: String,
    /// The name of its parent. Default: the actor itself.
    pub parent: Option<String>,
    /// In metres, in its parent's frame.
    pub position: Option<[f32; 3]>,
    /// Angles in degrees, or a quaternion.
    pub rotation: Option<Rotation>,
    /// One factor, or one for each axis. Default: 1.
    pub scale: Option<Scale>,
    /// The rest weights of its morph targets: by name, or as a list.
    pub morph: Option<MapOr<Vec<f32>, IndexMap<String, f32>>>,
}

/// A number, a list of numbers, `true` or `false`, or text.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Property")]
pub(crate) struct PropertySpec(pub Value);

/// A number, `true` or `false`, or text.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Parameter")]
pub(crate) struct ParameterSpec(pub Value);

#[derive(Default, Deserialize, JsonSchema)]
pub(crate) struct TrackSpec {
    /// Shown in frames. Default: its type and position, such as `audio 2`.
    pub name: Option<String>,
    /// Leaves it out of playback and of the sequence's length.
    pub muted: Option<bool>,
    /// A condition over parameters, flags and choices. While it is false the track is as if muted.
    #[serde(rename = "if")]
    pub condition: Option<String>,
    /// Its clips run on while the sequence waits.
    pub through_waits: Option<bool>,
    /// Its clips run on across a jump.
    pub through_jumps: Option<bool>,
    /// Plays it in this locale only.
    pub locale: Option<String>,
    /// What it leaves behind when the sequence releases its actor. Default: `restore`.
    pub on_finish: Option<OnFinish>,
    /// Its clips give `enter` and `exit` events.
    pub events: Option<bool>,
}
