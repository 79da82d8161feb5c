//! Keyframes, as written.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use timeline_core::{Curve, Ease, Key, Time};

use super::{ListOr, MapOr, Problem, TimeExpr, from_spelling, scalar};

/// A constant, or `{ keys }`.
pub type Keyed<V = f64> = MapOr<V, Keys<V>>;

/// A value that changes over time.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[schemars(inline)]
#[non_exhaustive]
pub struct Keys<V = f64> {
    /// Keyframes. Outside them the value holds.
    pub keys: Vec<KeySpec<V>>,
}

impl Keys {
    /// The keys as an ease, their times being shares of the whole.
    fn ease(&self) -> Result<Ease, Problem> {
        let key = |key: &KeySpec| {
            let share = key
                .time
                .as_str()
                .parse()
                .map_err(|_| "the time of an ease's key is a number from 0 to 1")?;
            key.key(share, key.value, 0, 1)
        };
        let keys = self.keys.iter().map(key).collect::<Result<Vec<_>, Problem>>()?;
        Curve::new(keys).map(Ease::Keyed).map_err(|error| error.to_string().into())
    }
}

/// A value at a time, and the shape of the curve around it.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[schemars(rename = "Key_{V}")]
#[non_exhaustive]
pub struct KeySpec<V = f64> {
    /// When the curve passes through this key.
    pub time: TimeExpr,
    /// The value there.
    pub value: V,
    /// Shapes the segment that starts here. Default: `linear`.
    pub ease: Option<EaseSpec>,
    /// The slope on arrival, in value per second; `.inf` steps. One number, or one a component.
    pub in_tangent: Option<ListOr<Slope, Vec<Slope>>>,
    /// The slope on leaving, in value per second; `.inf` steps. One number, or one a component.
    pub out_tangent: Option<ListOr<Slope, Vec<Slope>>>,
    /// How far the arriving tangent reaches, as a share of its segment. Default: a third.
    pub in_weight: Option<ListOr<f64, Vec<f64>>>,
    /// How far the leaving tangent reaches, as a share of its segment. Default: a third.
    pub out_weight: Option<ListOr<f64, Vec<f64>>>,
}

impl<V> KeySpec<V> {
    /// The key of one `component` of a value that has `width` of them.
    ///
    /// # Errors
    /// A list of tangents or weights has another length, or an ease and a tangent shape one segment.
    pub fn key(
        &self,
        time: Time,
        value: f64,
        component: usize,
        width: usize,
    ) -> Result<Key, Problem> {
        fn part<T: Copy>(
            given: &Option<ListOr<T, Vec<T>>>,
            name: &str,
            (component, width): (usize, usize),
        ) -> Result<Option<T>, Problem> {
            match given {
                None => Ok(None),
                Some(ListOr::Short(all)) => Ok(Some(*all)),
                Some(ListOr::List(each)) if each.len() == width => Ok(each.get(component).copied()),
                Some(ListOr::List(each)) => {
                    Err(format!("`{name}` has {} numbers, but the value has {width}", each.len())
                        .into())
                }
            }
        }
        if self.ease.is_some() && self.out_tangent.is_some() {
            return Err(Problem::new(
                "`ease` and `out_tangent` both shape the segment after this key",
            )
            .with_hint("keep one of them"));
        }
        let which = (component, width);
        let mut key = Key::new(time, value);
        if let Some(EaseSpec(ease)) = &self.ease {
            key = key.with_ease(ease.clone());
        }
        if let Some(Slope(slope)) = part(&self.in_tangent, "in_tangent", which)? {
            key = key.with_in_tangent(slope);
        }
        if let Some(Slope(slope)) = part(&self.out_tangent, "out_tangent", which)? {
            key = key.with_out_tangent(slope);
        }
        if let Some(weight) = part(&self.in_weight, "in_weight", which)? {
            key = key.with_in_weight(weight);
        }
        if let Some(weight) = part(&self.out_weight, "out_weight", which)? {
            key = key.with_out_weight(weight);
        }
        Ok(key)
    }
}

/// A tangent: the one number that may be infinite.
#[derive(Clone, Copy, Debug, PartialEq, JsonSchema)]
#[schemars(inline, with = "serde_json::Value", description = "")]
// JSON has no infinity: tools turn `.inf` into text or into null.
#[schemars(extend("type" = ["number", "string", "null"]))]
pub struct Slope(pub f64);

impl<'de> Deserialize<'de> for Slope {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        from_spelling(deserializer, "a number", |spelling| match scalar::extended(spelling) {
            Some(slope) if !slope.is_nan() => Ok(Self(slope)),
            _ => scalar::number(spelling).map(Self),
        })
    }
}

/// A named ease, the control points `[x1, y1, x2, y2]` of a cubic, or `{ keys }` with times from 0 to 1.
#[derive(Clone, Debug, PartialEq, JsonSchema)]
#[schemars(rename = "Ease", with = "serde_json::Value")]
#[schemars(
    description = "A named ease, the control points [x1, y1, x2, y2] of a cubic, or { keys } with times from 0 to 1."
)]
#[schemars(extend("anyOf" = [
    { "enum": Ease::names().collect::<Vec<_>>() },
    { "type": "array", "items": { "type": "number" }, "minItems": 4, "maxItems": 4 },
    { "type": "object", "properties": { "keys": { "type": "array", "description": "Keyframes, with times from 0 to 1." } }, "required": ["keys"] },
]))]
pub struct EaseSpec(pub Ease);

impl<'de> Deserialize<'de> for EaseSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let ease = match MapOr::<ListOr<String, [f64; 4]>, Keys>::deserialize(deserializer)? {
            MapOr::Map(drawn) => drawn.ease(),
            MapOr::Short(ListOr::Short(name)) => {
                name.parse().map_err(|_| Problem::unknown("ease", &name, Ease::names()))
            }
            MapOr::Short(ListOr::List(points)) => {
                Ease::bezier(points).map_err(|error| error.to_string().into())
            }
        };
        ease.map(Self).map_err(serde::de::Error::custom)
    }
}
