//! Volumes, written as a factor or in decibels.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer};
use timeline_core::Curve;

use crate::document::{KeyPath, Keyed, Problem, decimal_comma, from_spelling, number, quote};
use crate::kind::{Load, Outcome};

/// +60 dB. Anything louder is a slip, and products of such factors could overflow.
const LOUDEST: f64 = 1000.0;

/// A factor on the amplitude.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volume(pub f64);

impl Volume {
    fn parse(spelling: &str) -> Result<Self, Problem> {
        let text = spelling.trim().to_ascii_lowercase();
        let not_a_volume = |_| {
            decimal_comma(spelling).unwrap_or_else(|| {
                Problem::new(format!("{} is not a volume", quote(spelling)))
                    .with_hint("write a factor such as `0.5`, or decibels such as `-6dB`")
            })
        };
        let factor = match text.strip_suffix("db").map(str::trim_end) {
            Some("-inf" | "-.inf") => 0.0,
            Some(decibels) => libm::pow(10.0, number(decibels).map_err(not_a_volume)? / 20.0),
            None => number(spelling).map_err(not_a_volume)?,
        };
        if factor < 0.0 {
            let hint = format!("for decibels, write {}", quote(&format!("{}dB", spelling.trim())));
            Err(Problem::new("a volume cannot be negative").with_hint(hint))
        } else if factor > LOUDEST {
            Err(format!("a volume is at most {LOUDEST}, or 60dB").into())
        } else {
            Ok(Self(factor))
        }
    }

    pub fn decibels(self) -> f64 {
        20.0 * libm::log10(self.0.max(1e-10))
    }
}

/// Keys interpolate as factors, however they are written.
pub fn curve(
    load: &mut Load,
    volume: Option<&Keyed<Volume>>,
    at: &KeyPath,
) -> Outcome<Option<Curve>> {
    volume.map(|volume| load.curve(volume, at, |volume| Ok(volume.0))).transpose()
}

impl<'de> Deserialize<'de> for Volume {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        from_spelling(deserializer, "a volume", Self::parse)
    }
}

impl JsonSchema for Volume {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Volume".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["number", "string"] })
    }
}
