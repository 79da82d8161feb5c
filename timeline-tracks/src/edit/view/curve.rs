//! Lists of keys, and the curves through them.

use std::ops::Range;

use timeline_core::{Curve, Time};

use super::{ClipView, View, part_way};
use crate::{
    document::{KeyPath, KeySpec, Reader, Value, number},
    edit::{Field, Item, KeyId, outline::KeyList},
};

/// One list of keys.
///
/// Its own time is the sequence's for a track, the local time for a clip, the time into the clip
/// for a clip's `speed`, and the source's time for an animation.
#[derive(Clone, Debug)]
pub struct CurveView {
    owner: Item,
    field: Field,
    keys: Vec<KeyView>,
    components: Vec<Curve>,
    clip: Option<ClipView>,
}

/// A key of a curve.
#[derive(Clone, Debug)]
pub struct KeyView {
    id: KeyId,
    time: Time,
    value: Value,
    numbers: Vec<f64>,
    fields: Value,
}

/// A value as numbers: a boolean as 0 or 1, and decibels as a factor. Text has none.
fn numbers(value: &Value) -> Vec<f64> {
    let one = |value: &Value| {
        let factor =
            || match value.spelling()?.trim().to_ascii_lowercase().strip_suffix("db")?.trim() {
                "-inf" | "-.inf" => Some(0.0),
                decibels => Some(libm::pow(10.0, number(decibels).ok()? / 20.0)),
            };
        value.as_f64().or_else(|| value.as_bool().map(f64::from)).or_else(factor)
    };
    let items = value.as_list().unwrap_or(std::slice::from_ref(value));
    items.iter().map(one).collect::<Option<_>>().unwrap_or_default()
}

impl CurveView {
    /// `None` if the list is not one of keys after all.
    pub(super) fn new(view: &View, list: KeyList) -> Option<Self> {
        let specs: Vec<KeySpec<Value>> =
            Reader::default().read(list.cursor.value, &KeyPath::root(view.path()))?;
        let keys = list.cursor.items().zip(&specs).map(|(key, spec)| {
            let time = view.sequence().times().resolve(&spec.time).ok()?;
            let (value, fields) = (spec.value.clone(), key.value.clone());
            Some(KeyView { id: KeyId(key.uid), time, numbers: numbers(&value), value, fields })
        });
        let keys: Vec<_> = keys.collect::<Option<_>>()?;
        let width = keys.iter().map(|key| key.numbers.len()).min().unwrap_or(0);
        let component = |component: usize| {
            let keys = keys.iter().zip(&specs).map(|(key, spec)| {
                let point = spec.key(key.time, key.numbers[component], component, width).ok()?;
                let is_flag = matches!(key.value, Value::Bool(_));
                Some(if is_flag { point.with_ease(timeline_core::Ease::Step) } else { point })
            });
            Curve::new(keys.collect::<Option<Vec<_>>>()?).ok()
        };
        let components = (0..width).map(component).collect::<Option<_>>().unwrap_or_default();
        let clip = if let Item::Clip(clip) = list.owner { view.clip(clip).cloned() } else { None };
        Some(Self { owner: list.owner, field: list.field, keys, components, clip })
    }

    /// The track or the clip that has it; for an animation's channel, the sequence.
    pub fn owner(&self) -> Item {
        self.owner
    }

    /// Where it is in its owner: `volume`, `keys`, `animations.swing.channels[0]`.
    pub fn field(&self) -> &Field {
        &self.field
    }

    /// Its keys in the order written.
    pub fn keys(&self) -> &[KeyView] {
        &self.keys
    }

    /// How many numbers a value has. Text has none.
    pub fn width(&self) -> usize {
        self.components.len()
    }

    /// One number of its value, at one of its own times.
    pub fn value_at(&self, component: usize, time: Time) -> Option<f64> {
        self.components.get(component).map(|curve| curve.value_at(time))
    }

    /// One number of its value at `count` even times from the start of `span` to its end.
    pub fn samples(&self, component: usize, span: Range<Time>, count: usize) -> Vec<(Time, f64)> {
        let times = (0..count).map(|step| part_way(&span, step, count - 1));
        times.filter_map(|time| Some((time, self.value_at(component, time)?))).collect()
    }

    /// When the sequence reaches one of the curve's own times. `None` if its clip is trimmed
    /// short of that. An animation has no one place in the sequence, and keeps its own times.
    pub fn to_sequence_time(&self, time: Time) -> Option<Time> {
        match &self.clip {
            None => Some(time),
            Some(clip) if self.field.ends_with_key("speed") => {
                (Time::ZERO..=clip.duration()).contains(&time).then(|| clip.start() + time)
            }
            Some(clip) => clip.time_of(time),
        }
    }

    /// The curve's own time at a time of the sequence.
    pub fn to_curve_time(&self, sequence_time: Time) -> Time {
        match &self.clip {
            None => sequence_time,
            Some(clip) if self.field.ends_with_key("speed") => sequence_time - clip.start(),
            Some(clip) => clip.local_time_at(sequence_time),
        }
    }
}

impl KeyView {
    /// Its id.
    pub fn id(&self) -> KeyId {
        self.id
    }

    /// Its time, in the curve's own.
    pub fn time(&self) -> Time {
        self.time
    }

    /// Its value as spelled.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Its value as numbers: a boolean as 0 or 1, and decibels as a factor. Text has none.
    pub fn numbers(&self) -> &[f64] {
        &self.numbers
    }

    /// Its keys and values as spelled.
    pub fn fields(&self) -> &Value {
        &self.fields
    }
}
