//! Everything that one director and its actors come to at an instant, as plain data.

mod capture;
mod excerpt;
mod select;

pub use excerpt::{Excerpt, ExcerptError};
pub(crate) use excerpt::{orient, round_number};
use indexmap::IndexMap;
pub use select::Selection;
use serde::Serialize;

use crate::document::{Map, Value};

/// One evaluated instant. Times are in seconds. It serialises as `timeline eval` prints it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Frame {
    /// The stage's clock.
    pub clock: f64,
    /// The playhead.
    pub time: f64,
    /// The playhead in frames of the sequence's rate.
    pub frame: i64,
    /// How many loops have been completed; negative in reverse.
    pub lap: i64,
    /// `playing`, `paused`, `waiting`, `finished` or `stopped`.
    pub state: &'static str,
    /// Every track that is not muted.
    pub tracks: Vec<TrackFrame>,
    /// The sequence's actors, by their names in it.
    pub actors: IndexMap<String, ActorFrame>,
    /// The sequence's own properties.
    pub properties: Map,
    /// What drivers add, such as `camera` and `subtitles`.
    #[serde(flatten)]
    pub sections: Map,
    /// The events since the frame before.
    pub events: Vec<EventFrame>,
}

/// A track in a [`Frame`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TrackFrame {
    /// Its name.
    pub name: String,
    /// Its type.
    #[serde(rename = "type")]
    pub kind: String,
    /// The sum of its clips' weights, at most 1, times the fades and the host's weight where those apply.
    pub output_weight: f32,
    /// Its active clips.
    pub clips: Vec<ClipFrame>,
}

/// An active clip in a [`Frame`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClipFrame {
    /// Its name.
    pub name: String,
    /// The time in its source, before wrapping or clamping.
    pub local_time: f64,
    /// The time in its source.
    pub source_time: f64,
    /// Its raw weight, before normalising.
    pub weight: f32,
}

/// An actor in a [`Frame`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ActorFrame {
    /// Whether it is active.
    pub active: bool,
    /// Where it stands in the world.
    pub position: [f32; 3],
    /// How it is turned in the world.
    pub rotation: [f32; 4],
    /// How it is scaled.
    pub scale: [f32; 3],
    /// Its properties.
    pub properties: Map,
    /// Its animator's states, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub animator: Option<Vec<StateFrame>>,
    /// Its nodes, in the order of its model.
    pub nodes: Vec<NodeFrame>,
}

/// A state that an animator is mixing, in a [`Frame`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StateFrame {
    /// Its name.
    pub name: String,
    /// The name of its layer, unless that is the lowest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer: Option<String>,
    /// Its share of its layer.
    pub weight: f32,
}

/// One of an actor's nodes in a [`Frame`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NodeFrame {
    /// Its name, which may be empty or repeat.
    pub name: String,
    /// Its position in its parent's frame.
    pub position: [f32; 3],
    /// Its rotation in its parent's frame.
    pub rotation: [f32; 4],
    /// Its scale in its parent's frame.
    pub scale: [f32; 3],
    /// Its position in the world.
    pub world_position: [f32; 3],
    /// The weights of its morph targets.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub morph: Vec<f32>,
    /// Whether it is shown. It is written only when it is not.
    #[serde(skip_serializing_if = "Clone::clone")]
    pub visible: bool,
}

/// An event in a [`Frame`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EventFrame {
    /// `signal`, `wait`, `jump`, `looped`, `finished`, `stopped`, `vanished`, `enter` or `exit`.
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// The name of its marker or its clip.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its time in the root sequence; for an animator's marker, on that animator's clock.
    pub time: f64,
    /// The lap that it happened on.
    pub lap: i64,
    /// Its marker's payload.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payload: Option<Value>,
    /// The actor, for a marker in an animation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<String>,
    /// The clips that lead down to a marker in a nested sequence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// A wait's choices.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    /// The choice that a wait was left by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choice: Option<String>,
    /// Where a jump led.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<f64>,
    /// The track of the clip that was entered or left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub track: Option<String>,
    /// Why the clip was left: `end`, `seek`, `jump`, `stop` or `condition`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    /// Whether a skip passed it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub skipped: bool,
}
