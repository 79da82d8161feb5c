//! From written keys to curves.

use timeline_core::{Curve, CurveError, Key, Time};

use super::{Load, Outcome, try_all};
use crate::document::{KeyPath, KeySpec, Keyed, MapOr, Problem};

impl Load<'_> {
    /// Lets keys that are in sequence time help to define its end. Call it from
    /// [`prepare`](crate::kind::TrackKind::prepare); `at` is the list.
    pub fn count_keys<V>(&mut self, keys: &[KeySpec<V>], at: &KeyPath) {
        for (index, key) in keys.iter().enumerate() {
            let time = self.add_time(&key.time, &at.index(index), Some("time"));
            if !self.in_muted_track {
                self.times.add_extent(time);
            }
        }
    }

    /// [`count_keys`](Self::count_keys) for a value at `at` that may be absent or constant.
    pub fn count_keyed<V>(&mut self, value: Option<&Keyed<V>>, at: &KeyPath) {
        if let Some(MapOr::Map(keyed)) = value {
            self.count_keys(&keyed.keys, &at.key("keys"));
        }
    }

    /// The time of each key of the list at `at`.
    ///
    /// # Errors
    /// The list is empty, or a time is wrong.
    pub fn key_times<V>(&mut self, keys: &[KeySpec<V>], at: &KeyPath) -> Outcome<Vec<Time>> {
        if keys.is_empty() && !self.has_errors() {
            let problem = Problem::new("there are no keys");
            self.error(at, problem.with_hint("add `{ time: 0, value: … }`"));
        }
        let time =
            |(index, key): (usize, &KeySpec<V>)| self.time(&key.time, &at.index(index).key("time"));
        let times = try_all(keys.iter().enumerate().map(time))?;
        if let Some(before) = times.windows(2).position(|pair| pair[1] < pair[0]) {
            let problem = Problem::new("this key is earlier than the one above it");
            let at = at.index(before + 1).key("time");
            self.warn(&at, problem.with_hint("keys play in time order"));
        }
        if times.is_empty() { Err(super::Reported(())) } else { Ok(times) }
    }

    /// One curve for each component of the keys listed at `at`. `components` takes a value apart.
    ///
    /// # Errors
    /// There are no keys, one is wrong, or their values differ in length.
    pub fn curves<V>(
        &mut self,
        keys: &[KeySpec<V>],
        at: &KeyPath,
        mut components: impl FnMut(&V) -> Result<Vec<f64>, Problem>,
    ) -> Outcome<Vec<Curve>> {
        let times = self.key_times(keys, at)?;
        let mut columns: Vec<Vec<Key>> = Vec::new();
        let mut outcome = Ok(());
        for (index, (key, time)) in keys.iter().zip(times).enumerate() {
            let value = components(&key.value).and_then(|value| {
                let (first, this) = (columns.len(), value.len());
                if first == 0 || first == this {
                    return Ok(value);
                }
                Err(format!("this value has {this} numbers, but the first has {first}").into())
            });
            let value = match value {
                Ok(value) => value,
                Err(problem) => {
                    outcome = Err(self.error(&at.index(index).key("value"), problem));
                    continue;
                }
            };
            columns.resize(value.len(), Vec::new());
            for (component, column) in columns.iter_mut().enumerate() {
                match key.key(time, value[component], component, value.len()) {
                    Ok(key) => column.push(key),
                    Err(problem) => outcome = Err(self.error(&at.index(index), problem)),
                }
            }
        }
        outcome?;
        let curves: Result<_, _> = columns.into_iter().map(Curve::new).collect();
        curves.map_err(|error| match error {
            CurveError::BadKey { index, cause, .. } => self.error(&at.index(index), cause),
            other => self.error(at, other.to_string()),
        })
    }

    /// The curve of a constant or `{ keys }` at `at`. `number` checks and converts each value.
    ///
    /// # Errors
    /// A key is wrong, or `number` refuses a value.
    pub fn curve<V>(
        &mut self,
        value: &Keyed<V>,
        at: &KeyPath,
        mut number: impl FnMut(&V) -> Result<f64, Problem>,
    ) -> Outcome<Curve> {
        match value {
            MapOr::Short(value) => {
                let value = self.check(at, number(value))?;
                self.check(at, Curve::constant(value))
            }
            MapOr::Map(keyed) => {
                let mut curves =
                    self.curves(&keyed.keys, &at.key("keys"), |value| Ok(vec![number(value)?]))?;
                Ok(curves.swap_remove(0))
            }
        }
    }
}
