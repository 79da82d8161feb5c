//! Compares the events of two runs.

use serde_json::Value;

use super::{
    Instant, Tolerance,
    data::from_json,
    difference::{FirstMismatch, Mismatch},
};
use crate::{document::quote, files::yaml::write_line};

/// An event's clock time, and its other keys.
pub(in crate::testing) type Event = (Instant, Value);

/// How far ahead an event is looked for before it counts as replaced.
const LOOK_AHEAD: usize = 64;

impl Tolerance {
    pub fn compare_events(self, old: &[Event], new: &[Event]) -> FirstMismatch {
        let (mut old, mut new) = (old.iter(), new.iter());
        let (mut only_old, mut only_new) = (Vec::new(), Vec::new());
        // One event more or fewer must not put all that follow it out of step.
        while let (Some(a), Some(b)) = (old.as_slice().first(), new.as_slice().first()) {
            let place_in = |rest: &[Event], event| {
                rest.iter().take(LOOK_AHEAD).position(|other| self.is_same_event(event, other))
            };
            match (place_in(new.as_slice(), a), place_in(old.as_slice(), b)) {
                (Some(0), _) => _ = (old.next(), new.next()),
                (Some(_), None) => only_new.extend(new.next()),
                (None, None) if b.0 < a.0 => only_new.extend(new.next()),
                _ => only_old.extend(old.next()),
            }
        }
        only_old.extend(old);
        only_new.extend(new);

        let first = only_old.first().into_iter().chain(only_new.first()).min_by_key(|it| it.0)?;
        let title = |event: &Event| ["type", "name"].map(|key| event.1.get(key).cloned());
        let [old, new] = [&only_old, &only_new]
            .map(|events| events.iter().copied().find(|event| title(event) == title(first)));
        let place = match title(first).map(|part| part?.as_str().map(str::to_owned)) {
            [Some(kind), Some(name)] => format!("{kind} {}", quote(&name)),
            [_, Some(name)] | [Some(name), _] => format!("event {}", quote(&name)),
            _ => "an event".into(),
        };
        let note =
            old.zip(new).and_then(|(old, new)| match Instant(new.0.0.saturating_sub(old.0.0)) {
                _ if self.is_same_event(old, new) => Some("it fires in another order".into()),
                Instant(0) => None,
                Instant(moved @ ..0) => {
                    Some(format!("{} s earlier", Instant(moved.saturating_neg())))
                }
                moved => Some(format!("{moved} s later")),
            });
        let values = [old, new].map(|event| {
            event.map_or("not fired".into(), |(at, keys)| {
                format!("at {at} s {}", write_line(&from_json(keys)))
            })
        });
        let count = only_old.len().max(only_new.len());
        Some((Mismatch { at: first.0, place, values: Some(values), note }, count))
    }

    fn is_same_event(self, a: &Event, b: &Event) -> bool {
        let (Value::Object(keys), Value::Object(others)) = (&a.1, &b.1) else { return a == b };
        let is_same = |(key, value): (&String, &Value)| {
            let slack = if key == "payload" { self.0 } else { self.of_times() };
            others.get(key).is_some_and(|other| is_close(value, other, slack))
        };
        self.admits_time(a.0, b.0) && keys.len() == others.len() && keys.iter().all(is_same)
    }
}

fn is_close(a: &Value, b: &Value, slack: f64) -> bool {
    match (a, b) {
        // A whole number is likely an id or a count, and may be too long for an `f64`.
        (Value::Number(a), Value::Number(b)) if !a.is_f64() && !b.is_f64() => a == b,
        (Value::Number(a), Value::Number(b)) => {
            a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= slack)
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_close(a, b, slack))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len()
                && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_close(a, b, slack)))
        }
        _ => a == b,
    }
}
