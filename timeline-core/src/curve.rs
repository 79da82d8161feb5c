//! Keyframe curves of one number, and the eases that shape their segments.
//!
//! ```
//! use timeline_core::{Curve, Ease, Key, Time};
//!
//! let curve = Curve::new([
//!     Key::new(Time::ZERO, 0.0).with_ease(Ease::Smooth),
//!     Key::new(Time::from_secs(4), 1.0),
//! ])?;
//! assert_eq!(curve.value_at(Time::SECOND), 0.15625);
//! assert_eq!(curve.value_at(Time::from_secs(9)), 1.0);
//! # Ok::<(), timeline_core::CurveError>(())
//! ```

mod bezier;
mod ease;
mod key;
#[cfg(test)]
mod test;

use std::sync::Arc;

pub use ease::{Ease, EaseShape};
pub use key::Key;

use crate::time::Time;

/// A number that changes over time. Outside its keys it holds. Clones share the keys.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// In time order, and never empty.
    keys: Arc<[Key]>,
}

/// Why a curve or an ease was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CurveError {
    /// There are no keys.
    #[error("a curve needs at least one key")]
    Empty,
    /// A key holds something that cannot be evaluated.
    #[error("{cause}")]
    #[non_exhaustive]
    BadKey {
        /// The key's place in the list that was given.
        index: usize,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// No ease has this name.
    #[error("unknown ease `{}`", .0.escape_debug())]
    UnknownEase(String),
    /// A Bézier ease's control points do not describe a function of time.
    #[error("in [x1, y1, x2, y2], x1 and x2 must be between 0 and 1, and y1 and y2 finite")]
    BadBezier,
}

impl Curve {
    /// A curve through `keys`, in any order. Two keys at one time make a jump to the later one's value.
    ///
    /// # Errors
    /// There are no keys, or one has a value, tangent, weight or ease that cannot be evaluated.
    pub fn new(keys: impl IntoIterator<Item = Key>) -> Result<Self, CurveError> {
        let mut keys: Vec<Key> = keys.into_iter().collect();
        if keys.is_empty() {
            return Err(CurveError::Empty);
        }
        for (index, key) in keys.iter().enumerate() {
            key.validate().map_err(|cause| CurveError::BadKey { index, cause })?;
        }
        keys.sort_by_key(Key::time);
        Ok(Self { keys: keys.into() })
    }

    /// A curve that is `value` at all times.
    ///
    /// # Errors
    /// The value is not finite.
    pub fn constant(value: f64) -> Result<Self, CurveError> {
        Self::new([Key::new(Time::ZERO, value)])
    }

    /// The keys, in time order.
    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    /// The time of the first key.
    pub fn start(&self) -> Time {
        self.keys[0].time()
    }

    /// The time of the last key.
    pub fn end(&self) -> Time {
        self.keys[self.keys.len() - 1].time()
    }

    /// The value at `time`.
    pub fn value_at(&self, time: Time) -> f64 {
        let next = self.keys.partition_point(|key| key.time() <= time);
        let from = &self.keys[next.saturating_sub(1)];
        match self.keys.get(next) {
            Some(to) if time > from.time() => from.toward(to, time),
            _ => from.value(),
        }
    }
}
