//! Exact ratios: speeds and frame rates.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use timeline_core::{FrameRate, Speed, TimeError};

use super::{Problem, from_spelling, number, quote};

/// An exact rate: a decimal such as `0.7`, or a ratio such as `1/3`.
#[derive(Clone, Copy, Debug, PartialEq, JsonSchema)]
#[schemars(inline, with = "Ratio")]
pub struct SpeedSpec(pub Speed);

/// Frames per second: `30`, `29.97` or `30000/1001`.
#[derive(Clone, Copy, Debug, PartialEq, JsonSchema)]
#[schemars(inline, with = "Ratio")]
pub struct FrameRateSpec(pub FrameRate);

#[derive(JsonSchema)]
#[schemars(inline, extend("type" = ["number", "string"]))]
struct Ratio;

fn ratio<T: std::str::FromStr<Err = TimeError>>(spelling: &str) -> Result<T, Problem> {
    spelling.parse().or_else(|error| {
        match error {
            TimeError::NotANumber(_) => number(spelling)?.to_string().parse(),
            other => Err(other),
        }
        .map_err(|error| Problem::new(format!("{} is out of range: {error}", quote(spelling))))
    })
}

impl<'de> Deserialize<'de> for SpeedSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        from_spelling(deserializer, "a number", ratio).map(Self)
    }
}

impl<'de> Deserialize<'de> for FrameRateSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        from_spelling(deserializer, "a number", |rate| {
            ratio(rate.to_ascii_lowercase().trim_end().trim_end_matches("fps"))
        })
        .map(Self)
    }
}
