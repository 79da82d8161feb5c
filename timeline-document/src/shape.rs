//! Values that have a short form and a long one.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Problem, Value, is_keyword, quote};

/// Either a map, read as `M`, or anything else, read as `T`: `0.5` or `{ duration: 0.5 }`.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename = "$timeline::MapOr")]
#[schemars(untagged, inline, description = "")]
pub enum MapOr<T, M> {
    #[allow(missing_docs, reason = "a description here would hide the key's own in an editor")]
    Short(T),
    #[allow(missing_docs, reason = "as above")]
    Map(M),
}

/// Either a list, read as `L`, or anything else, read as `T`: `2` or `[2, 1, 2]`.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename = "$timeline::ListOr")]
#[schemars(untagged, inline, description = "")]
pub enum ListOr<T, L> {
    #[allow(missing_docs, reason = "a description here would hide the key's own in an editor")]
    Short(T),
    #[allow(missing_docs, reason = "as above")]
    List(L),
}

/// The variant that `value` takes, if `name` is that of one of the enums above.
pub(super) fn variant(name: &str, value: &Value) -> Option<&'static str> {
    match (name.strip_prefix("$timeline::")?, value) {
        ("MapOr", Value::Map(_)) => Some("Map"),
        ("ListOr", Value::List(_)) => Some("List"),
        _ => Some("Short"),
    }
}

/// The name by which a [`Localized`] asks to be read.
pub(super) const LOCALIZED: &str = "Localized";

/// The problem with a text that begins with a parameter, such as `{name}`, and has no quotes.
pub(super) fn unquoted_braces() -> Problem {
    Problem::new("this text begins with `{`, which YAML takes for a map")
        .with_hint("put the text in quotes")
}

/// One value for every locale, or a map from locale to value.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[schemars(inline, description = "")]
pub struct Localized<T>(MapOr<T, IndexMap<String, T>>);

impl<T> Localized<T> {
    /// The locales that have a value of their own.
    pub fn locales(&self) -> impl Iterator<Item = &str> {
        let map = match &self.0 {
            MapOr::Short(_) => None,
            MapOr::Map(map) => Some(map),
        };
        map.into_iter().flatten().map(|(locale, _)| locale.as_str())
    }

    /// The value for the first of `wanted` that has one, and its key. `fr-CA` falls back on `fr`.
    /// When no locale is wanted, the first written is taken.
    pub fn pick(&self, wanted: &[&str]) -> Result<(&T, Option<&str>), Problem> {
        let map = match &self.0 {
            MapOr::Short(value) => return Ok((value, None)),
            MapOr::Map(map) => map,
        };
        let found = best_locale(map.keys(), wanted).and_then(|key| map.get_key_value(key));
        match (found.or(map.first().filter(|_| wanted.is_empty())), wanted.last()) {
            (Some((key, value)), _) => Ok((value, Some(key))),
            (None, None) => Err("this map of locales is empty".into()),
            (None, Some(locale)) => {
                let problem =
                    Problem::new(format!("nothing is given for locale {}", quote(locale)));
                Err(problem.with_hint(
                    "it is the sequence's own `locale`, which every other falls back on",
                ))
            }
        }
    }
}

impl<T> From<T> for Localized<T> {
    fn from(value: T) -> Self {
        Self(MapOr::Short(value))
    }
}

/// Whether what is written for locale `given` serves someone who asked for `wanted`.
pub fn serves_locale(given: &str, wanted: &str) -> bool {
    best_locale([given], &[wanted]).is_some()
}

/// The one of `given` that best serves the first of `wanted` that any does. `zh-Hant-TW` is served
/// by itself, then by `zh-Hant`, and then by `zh`.
pub fn best_locale<T: AsRef<str>>(
    given: impl IntoIterator<Item = T> + Clone,
    wanted: &[&str],
) -> Option<T> {
    let mut tags = wanted.iter().flat_map(|&locale| {
        std::iter::successors(Some(locale), |tag| Some(tag.rsplit_once(['-', '_'])?.0))
    });
    tags.find_map(|tag| given.clone().into_iter().find(|it| is_keyword(it.as_ref(), tag)))
}
