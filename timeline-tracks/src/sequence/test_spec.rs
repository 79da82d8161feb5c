use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::document::{TimeExpr, Value};

/// One run for `timeline test` to compare with a stored snapshot.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[schemars(rename = "Test")]
#[non_exhaustive]
pub struct TestSpec {
    /// Names its snapshot; no two tests may share one.
    pub name: String,
    /// A script file, relative to the sequence.
    pub script: Option<String>,
    /// The locale to load the sequence in.
    pub locale: Option<String>,
    /// Values for its parameters and flags.
    #[serde(default)]
    pub set: IndexMap<String, Value>,
    /// Plays from 0, with a frame this often.
    pub step: Option<TimeExpr>,
    /// The clock time at which a run ends.
    pub until: Option<TimeExpr>,
    /// Takes one frame at each of these times, in place of playing.
    #[serde(default)]
    pub at: Vec<TimeExpr>,
    /// The parts of each frame to keep, such as `actors.door`. Default: all.
    #[serde(default)]
    pub select: Vec<String>,
    /// How far a number may differ from the snapshot's. Default: 0.0001.
    pub tolerance: Option<f64>,
}
