//! Frames in a form that stays the same until what they show changes.

use serde::Serialize;
use serde_json::Value;

use super::{Frame, Selection};
use crate::document::Problem;
use crate::stage::{Frames, RunError};

/// The [selected](Selection) parts of a frame or of a run, to serialise.
///
/// ```
/// use timeline_tracks::{sequence::Sequence, stage::Run};
///
/// let sequence = Sequence::from_yaml("actors: { door: { rotation: [0, 270, 0] } }")?;
/// let frame = Run::new(&sequence, None)?.frame()?;
/// assert_eq!(
///     serde_json::to_string(&frame.select(["door.rotation"])?.rounded())?,
///     r#"{"clock":0,"time":0,"actors":{"door":{"rotation":[0,-0.7071,0,0.7071]}}}"#
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Excerpt(pub(super) Value);

/// Why there is no excerpt of a run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExcerptError {
    /// The run could not go on.
    #[error(transparent)]
    Run(#[from] RunError),
    /// A path leads to nothing.
    #[error(transparent)]
    Selection(#[from] Problem),
}

impl Frame {
    /// The whole frame, [rounded](Excerpt::rounded).
    pub fn rounded(&self) -> Excerpt {
        Selection::default().pick(self).rounded()
    }

    /// The parts that some paths lead to, as a [`Selection`] reads them.
    ///
    /// # Errors
    /// A path leads to nothing.
    pub fn select(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Excerpt, Problem> {
        let mut selection = Selection::new(paths);
        let excerpt = selection.pick(self);
        selection.check().map(|()| excerpt)
    }
}

impl Frames<'_> {
    /// A list of the frames, [rounded](Excerpt::rounded).
    ///
    /// # Errors
    /// The run could not go on.
    pub fn rounded(self) -> Result<Excerpt, RunError> {
        self.map(|frame| Ok(frame?.rounded().0)).collect::<Result<_, _>>().map(Excerpt)
    }

    /// A list of the parts that some paths lead to in each frame.
    ///
    /// # Errors
    /// The run could not go on, or a path leads to nothing in any frame.
    pub fn select(
        self,
        paths: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Excerpt, ExcerptError> {
        let mut selection = Selection::new(paths);
        let picked = self.map(|frame| frame.map(|frame| selection.pick(&frame).0));
        let picked = picked.collect::<Result<_, _>>()?;
        selection.check()?;
        Ok(Excerpt(picked))
    }
}

impl Excerpt {
    /// Rounds to four decimals, drops the sign of zero, and of `q` and `-q` gives the one with `w` above zero.
    #[must_use]
    pub fn rounded(mut self) -> Self {
        round(&mut self.0);
        self
    }

    /// Writes each list of numbers as one text, `0 1.5 0`, which in YAML takes one line and not four.
    #[must_use]
    pub fn compact(mut self) -> Self {
        compact(&mut self.0);
        self
    }
}

/// The nearest number with so many decimals. It is never `-0`.
pub(crate) fn round_number(number: f64, decimals: u8) -> f64 {
    let scale = (0..decimals).fold(1.0, |scale, _| scale * 10.0);
    // Past 2^53 there is no fraction left to drop.
    if (number * scale).abs() < 9e15 { (number * scale).round() / scale + 0.0 } else { number }
}

/// Of `q` and `-q`, which are one rotation, leaves the one whose last part other than zero is positive.
pub(crate) fn orient(quaternion: &mut [f64]) {
    if quaternion.iter().rfind(|part| **part != 0.0).is_some_and(|part| *part < 0.0) {
        quaternion.iter_mut().for_each(|part| *part = 0.0 - *part);
    }
}

fn number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 9e15 {
        (number as i64).into()
    } else {
        number.into()
    }
}

fn round(value: &mut Value) {
    match value {
        Value::Number(given) if given.is_f64() => {
            *value = number(round_number(given.as_f64().unwrap_or_default(), 4));
        }
        Value::Array(items) => items.iter_mut().for_each(round),
        // A payload is the author's own data, not a result.
        Value::Object(map) => {
            for (key, inner) in map.iter_mut().filter(|(key, _)| *key != "payload") {
                round(inner);
                if let Some(parts) = inner.as_array().filter(|_| key == "rotation")
                    && let Some(mut parts) =
                        parts.iter().map(Value::as_f64).collect::<Option<Vec<_>>>()
                    && parts.len() == 4
                {
                    orient(&mut parts);
                    *inner = parts.into_iter().map(number).collect();
                }
            }
        }
        _ => {}
    }
}

fn compact(value: &mut Value) {
    match value {
        Value::Array(items) if !items.is_empty() && items.iter().all(Value::is_number) => {
            *value = items.iter().map(Value::to_string).collect::<Vec<_>>().join(" ").into();
        }
        Value::Array(items) => items.iter_mut().for_each(compact),
        Value::Object(map) => map.values_mut().for_each(compact),
        _ => {}
    }
}
