//! The keys that all clips share.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::document::{EaseSpec, Keyed, MapOr, SpeedSpec, TimeExpr};

#[derive(Default, Deserialize, JsonSchema)]
pub(crate) struct ClipSpec {
    /// Shown in frames. Default: the source's name.
    pub name: Option<String>,
    /// Lets other times refer to this clip, as `ID.start` and `ID.end`.
    pub id: Option<String>,
    /// When it begins. Default: `after` the clip before, or 0.
    pub start: Option<TimeExpr>,
    /// How long it lasts. Default: the rest of its source, at `speed`.
    pub duration: Option<TimeExpr>,
    /// When it ends, in place of `duration`.
    pub end: Option<TimeExpr>,
    /// The id of a clip to take both ends from.
    pub during: Option<String>,
    /// How much of the source's start is cut off. Default: 0.
    pub clip_in: Option<TimeExpr>,
    /// From 0.001 to 1000. Default: 1.
    #[schemars(with = "Option<SpeedSpec>")]
    pub speed: Option<Keyed<SpeedSpec>>,
    /// Plays the same span of the source backward.
    pub reverse: Option<bool>,
    /// Whether the source repeats. Default: the source's own setting, else false.
    #[serde(rename = "loop")]
    pub looping: Option<bool>,
    /// How long its weight takes to rise. Clips that overlap cross-fade instead.
    pub ease_in: Option<MapOr<TimeExpr, FadeSpec>>,
    /// How long its weight takes to fall. Clips that overlap cross-fade instead.
    pub ease_out: Option<MapOr<TimeExpr, FadeSpec>>,
    /// What fills the gap before it. Default: `none`.
    pub pre: Option<GapSpec>,
    /// What fills the gap after it. Default: `none`.
    pub post: Option<GapSpec>,
    /// A condition over parameters, flags and choices. While it is false the clip is as if it were not there.
    #[serde(rename = "if")]
    pub condition: Option<String>,
    /// Whether it gives `enter` and `exit` events. Default: as its track says.
    pub events: Option<bool>,
}

/// An ease with a shape of its own.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Fade")]
pub(crate) struct FadeSpec {
    /// How long it takes. Where clips overlap, the overlap counts instead. Default: 0.
    pub duration: Option<TimeExpr>,
    /// Its shape. Default: `smooth`.
    pub curve: Option<EaseSpec>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Extrapolation")]
pub(crate) enum GapSpec {
    /// Nothing.
    #[default]
    None,
    /// The clip's first or last instant.
    Hold,
    /// The clip's span, again and again.
    Loop,
    /// The clip's span, back and forth.
    PingPong,
    /// The source, running on.
    Continue,
}
