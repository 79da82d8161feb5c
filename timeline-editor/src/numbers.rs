//! Numbers as a careful person would type them.

use glam::{EulerRot, Quat, Vec3};
use timeline_tracks::{document::Value, scene::rotation};

/// With at most so many decimals, and no zeros at the end.
pub(crate) fn decimal(number: f64, decimals: i32) -> String {
    let unit = 10_f64.powi(decimals);
    ((number * unit).round() / unit + 0.0).to_string()
}

/// The same as a value of a file.
pub(crate) fn rounded(number: impl Into<f64>, decimals: i32) -> Value {
    Value::Number(decimal(number.into(), decimals).into())
}

pub(crate) fn list(numbers: &[f32], decimals: i32) -> Value {
    numbers.iter().map(|it| rounded(*it, decimals)).collect()
}

/// A number to three decimals in the unit of `model`: decibels stay decibels.
pub(crate) fn in_unit_of(model: &Value, number: f64) -> Value {
    if number > 0.0 && model.spelling().is_some_and(|it| it.to_lowercase().ends_with("db")) {
        let decibels = (200.0 * number.log10()).round() / 10.0;
        return format!("{}dB", decimal(decibels, 3)).as_str().into();
    }
    rounded(number, 3)
}

/// A position, to the centimetre.
pub(crate) fn position(point: Vec3) -> Value {
    list(&point.to_array(), 2)
}

/// A list of exactly `N` numbers.
pub(crate) fn read<const N: usize>(value: &Value) -> Option<[f32; N]> {
    let numbers = value.as_list()?.iter().map(|it| Some(it.as_f64()? as f32));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// A list in which the numbers that have not changed since `old` keep their spelling.
pub(crate) fn updated(old: Option<&Value>, numbers: &[f32], decimals: i32) -> Value {
    let slack = 10_f64.powi(-decimals) / 20.0;
    let parts = numbers.iter().enumerate().map(|(part, &new)| {
        let is_same =
            |old: &&Value| old.as_f64().is_some_and(|it| (it - f64::from(new)).abs() < slack);
        let old = old.and_then(|old| old.as_list()?.get(part)).filter(is_same);
        old.cloned().unwrap_or_else(|| rounded(new, decimals))
    });
    parts.collect()
}

/// Three angles in degrees, or a quaternion.
pub(crate) fn read_rotation(value: &Value) -> Option<Quat> {
    let angles = read::<3>(value).map(|it| rotation::from_euler_degrees(it.map(f64::from)));
    angles.or_else(|| rotation::try_normalize(Quat::from_array(read(value)?)))
}

/// A rotation in the form of `old`, with each angle within half a turn of the old one.
pub(crate) fn turn(old: Option<&Value>, new: Quat, decimals: i32) -> Value {
    if old.and_then(read::<4>).is_some() {
        return updated(old, &new.to_array(), 4);
    }
    let near = Vec3::from(old.and_then(read).unwrap_or_default());
    let (y, x, z) = new.to_euler(EulerRot::YXZ);
    let angles = Vec3::new(x, y, z).map(f32::to_degrees);
    updated(old, &(angles + ((near - angles) / 360.0).round() * 360.0).to_array(), decimals)
}

/// The elements of a list, or else the value alone, as a file may write a list of one.
pub(crate) fn elements(value: &Value) -> &[Value] {
    value.as_list().unwrap_or(std::slice::from_ref(value))
}

/// A map with another value at one key, or without the key if that is null. What is no map counts as an empty one.
pub(crate) fn with(map: &Value, key: &str, value: Value) -> Value {
    let mut map = map.as_map().cloned().unwrap_or_default();
    match value {
        Value::Null => drop(map.shift_remove(key)),
        value => drop(map.insert(key.into(), value)),
    }
    map.into_iter().collect()
}
