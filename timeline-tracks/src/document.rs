//! A sequence as its author wrote it: plain data, the types that specs are made of, and diagnostics.

pub(crate) mod condition;
mod property;
mod space;

pub(crate) use property::property_value;
pub use space::{Offset, Rotation, Scale};
pub use timeline_document::{
    Diagnostic, Diagnostics, Document, EaseSpec, KeyPath, KeySpec, Keyed, Keys, ListOr, Localized,
    Location, Map, MapOr, NoKeys, Place, Problem, Report, Severity, Slope, SourceMap, Spec, Step,
    TimeExpr, Value, decimal_comma, escape_controls, nearest, normalize, number, quote,
    serves_locale,
};
pub(crate) use timeline_document::{
    FrameRateSpec, Names, Reader, SpeedSpec, TimeSum, best_locale, from_spelling, is_keyword,
    keys_of,
};
#[doc(hidden)]
pub use timeline_document::{seconds, seconds_apart};
