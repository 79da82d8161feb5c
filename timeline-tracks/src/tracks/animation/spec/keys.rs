//! From written keys to a channel's.

use timeline_core::{Curve, Ease, Time};

use crate::document::{KeyPath, KeySpec, Problem, Rotation, Value, property_value};
use crate::kind::{Load, Outcome, try_all};
use crate::scene::{PropertyKind, PropertyValue};
use crate::tracks::animation::{ChannelProperty, Keys, RotationKey};

/// Reads the keys listed at `at` as keys of `property`. `kind` is the sort of value that a named
/// property has, if it is known; otherwise the first key decides.
///
/// Returns the property too, because a rotation keyed in angles is [`ChannelProperty::Euler`].
///
/// # Errors
/// There are no keys, or one is wrong.
pub fn read_keys(
    load: &mut Load,
    property: ChannelProperty,
    kind: Option<PropertyKind>,
    keys: &[KeySpec<Value>],
    at: &KeyPath,
) -> Outcome<(ChannelProperty, Keys)> {
    let mut marked = Vec::new();
    if is_place(&property) && keys.iter().any(|key| matches!(key.value, Value::Text(_))) {
        for (index, key) in keys.iter().enumerate() {
            let at = at.index(index).key("value");
            marked.push(key.clone());
            marked[index].value =
                load.with_mark(&key.value, property != ChannelProperty::Position, &at)?;
        }
    }
    let keys = if marked.is_empty() { keys } else { &marked };
    let kind = kind.or_else(|| Some(property_value(&keys.first()?.value, None).ok()?.kind()));
    match property {
        ChannelProperty::Rotation | ChannelProperty::Euler => rotations(load, keys, at),
        ChannelProperty::Named(_) if kind.is_some_and(PropertyKind::is_stepped) => {
            Ok((property, stepped(load, kind, keys, at)?))
        }
        _ => {
            let curves = load.curves(keys, at, |value| components(&property, kind, value))?;
            Ok((property, Keys::Curves(curves)))
        }
    }
}

/// Reads the one value written at `at` as keys that hold it, like [`read_keys`].
///
/// # Errors
/// It is not a value of that property.
pub fn read_value(
    load: &mut Load,
    property: ChannelProperty,
    kind: Option<PropertyKind>,
    value: &Value,
    at: &KeyPath,
) -> Outcome<(ChannelProperty, Keys)> {
    let value = &match is_place(&property) {
        true => load.with_mark(value, property != ChannelProperty::Position, at)?,
        false => value.clone(),
    };
    let keys = match property {
        ChannelProperty::Named(_) => property_value(value, kind).map(Keys::constant),
        ChannelProperty::Rotation | ChannelProperty::Euler => {
            rotation(value).map(|turn| Keys::constant(turn.quat().to_array()))
        }
        _ => components(&property, kind, value).and_then(|numbers| {
            let curves = numbers.into_iter().map(Curve::constant).collect::<Result<_, _>>();
            curves.map(Keys::Curves).map_err(|error| error.to_string().into())
        }),
    };
    let property =
        if property == ChannelProperty::Euler { ChannelProperty::Rotation } else { property };
    Ok((property, keys.map_err(|problem| load.error(at, problem))?))
}

/// The `NAME` in a property that is written `morph.NAME`.
pub(crate) fn morph_name(property: &str) -> Option<&str> {
    property
        .split_once('.')
        .filter(|(word, _)| word.eq_ignore_ascii_case("morph"))
        .map(|(_, name)| name)
}

/// Whether a mark can be one of its values.
fn is_place(property: &ChannelProperty) -> bool {
    matches!(
        property,
        ChannelProperty::Position | ChannelProperty::Rotation | ChannelProperty::Euler
    )
}

/// The numbers of a value, at the precision that they were written with.
fn numbers(value: &Value, kind: Option<PropertyKind>) -> Result<Vec<f64>, Problem> {
    let parsed = property_value(value, kind)?;
    if parsed.kind().is_stepped() {
        return Err(
            format!("expected a number or a list of numbers, found {}", value.describe()).into()
        );
    }
    let items = value.as_list().unwrap_or(std::slice::from_ref(value));
    let numbers = items.iter().zip(parsed.numbers());
    Ok(numbers.map(|(item, &rough)| item.as_f64().unwrap_or(rough.into())).collect())
}

fn components(
    property: &ChannelProperty,
    kind: Option<PropertyKind>,
    value: &Value,
) -> Result<Vec<f64>, Problem> {
    match property {
        ChannelProperty::Scale if value.as_list().is_none() => {
            Ok(numbers(value, Some(PropertyKind::Number))?.repeat(3))
        }
        ChannelProperty::Position | ChannelProperty::Scale => {
            numbers(value, Some(PropertyKind::Vector(3)))
        }
        ChannelProperty::Named(_) => numbers(value, kind),
        ChannelProperty::MorphNamed(_) => numbers(value, Some(PropertyKind::Number)),
        _ => numbers(value, None),
    }
}

fn rotation(value: &Value) -> Result<Rotation, Problem> {
    Rotation::try_from(numbers(value, None)?)
}

fn has_tangents(key: &KeySpec<Value>) -> bool {
    key.in_tangent.is_some() || key.out_tangent.is_some()
}

/// Angles interpolate as angles, and quaternions with tangents part by part. Any other keys
/// follow the shortest arc.
fn rotations(
    load: &mut Load,
    keys: &[KeySpec<Value>],
    at: &KeyPath,
) -> Outcome<(ChannelProperty, Keys)> {
    let read = |(index, key): (usize, &KeySpec<Value>)| {
        rotation(&key.value).map_err(|problem| load.error(&at.index(index).key("value"), problem))
    };
    let turns = try_all(keys.iter().enumerate().map(read))?;
    let is_angles = turns.iter().all(|turn| matches!(turn, Rotation::Angles(_)));
    if is_angles || keys.iter().any(has_tangents) {
        let property = if is_angles { ChannelProperty::Euler } else { ChannelProperty::Rotation };
        let parts = |value: &Value| match rotation(value)? {
            turn @ Rotation::Angles(_) if !is_angles => {
                Ok(turn.quat().to_array().map(Into::into).into())
            }
            _ => numbers(value, None),
        };
        return Ok((property, Keys::Curves(load.curves(keys, at, parts)?)));
    }
    let key = |((key, turn), time): ((&KeySpec<Value>, Rotation), Time)| {
        let ease = key.ease.as_ref().map_or(Ease::Linear, |ease| ease.0.clone());
        RotationKey::new(time, turn.quat(), ease)
    };
    let times = load.key_times(keys, at)?;
    let keys = keys.iter().zip(turns).zip(times).map(key).collect();
    Ok((ChannelProperty::Rotation, Keys::Rotations(keys)))
}

fn stepped(
    load: &mut Load,
    kind: Option<PropertyKind>,
    keys: &[KeySpec<Value>],
    at: &KeyPath,
) -> Outcome<Keys> {
    let times = load.key_times(keys, at)?;
    let read = |(index, key): (usize, &KeySpec<Value>)| -> Outcome<(Time, PropertyValue)> {
        if has_tangents(key) || key.ease.as_ref().is_some_and(|ease| ease.0 != Ease::Step) {
            load.warn(
                &at.index(index),
                "booleans and text switch at their keys, so this ease or tangent does nothing",
            );
        }
        let value = property_value(&key.value, kind)
            .map_err(|problem| load.error(&at.index(index).key("value"), problem))?;
        Ok((times[index], value))
    };
    try_all(keys.iter().enumerate().map(read)).map(Keys::Stepped)
}
