//! The types that a kind's keys are read into.

/// What a kind's keys are read into: any `#[derive(Deserialize, JsonSchema)]` type.
///
/// Doc comments on its fields become the descriptions that editors show.
pub trait Spec: serde::de::DeserializeOwned + schemars::JsonSchema + 'static {}

impl<T: serde::de::DeserializeOwned + schemars::JsonSchema + 'static> Spec for T {}

/// The spec of something that has no keys of its own.
#[derive(Clone, Copy, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
pub struct NoKeys {}
