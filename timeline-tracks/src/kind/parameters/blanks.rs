//! Text and data with parameters in them: `{name}` and `$name`.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexMap;
use timeline_core::timeline::Operand;
use timeline_core::{Director, Marker, ParameterValue};

use crate::document::{Value, normalize};
use crate::kind::Load;

/// How many fillings of one value are kept, so that a step need not make them again.
const MOST_KEPT: usize = 16;

type Fill<T> = Box<dyn Fn(&[ParameterValue]) -> T + Send + Sync>;

/// A value that is made from some parameters.
pub(crate) struct Blanks<T> {
    operands: Vec<Operand>,
    fill: Fill<T>,
    filled: Mutex<Vec<(Vec<ParameterValue>, T)>>,
}

impl<T: Clone> Blanks<T> {
    fn new(operands: Vec<Operand>, fill: Fill<T>) -> Option<Arc<Self>> {
        (!operands.is_empty()).then(|| Arc::new(Self { operands, fill, filled: Mutex::default() }))
    }

    /// The value with a director's parameters, or without one with their defaults.
    pub fn get(&self, director: Option<&Director>) -> T {
        let values = || {
            self.operands
                .iter()
                .map(|it| director.map_or(it.default_value(), |own| own.value_of(it)))
        };
        let mut filled = self.filled.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = filled.iter().find(|(theirs, _)| values().eq(theirs)) {
            return known.clone();
        } else if filled.len() == MOST_KEPT {
            filled.remove(0);
        }
        let values: Vec<_> = values().cloned().collect();
        let value = (self.fill)(&values);
        filled.push((values, value.clone()));
        value
    }
}

impl<T> fmt::Debug for Blanks<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Blanks").field(&self.operands).finish()
    }
}

impl<T> PartialEq for Blanks<T> {
    fn eq(&self, other: &Self) -> bool {
        self.operands == other.operands
    }
}

/// A parameter's value as a document has it.
pub(crate) fn written(value: &ParameterValue) -> Value {
    match value {
        ParameterValue::Bool(on) => (*on).into(),
        ParameterValue::Number(number) => Value::Number(number.to_string().into()),
        ParameterValue::Text(text) => Value::Text(text.clone()),
    }
}

/// `data` with each scalar that `replace` has something for in its place.
fn replaced(data: &Value, replace: &mut impl FnMut(&Value) -> Option<Value>) -> Value {
    match data {
        Value::List(items) => items.iter().map(|item| replaced(item, replace)).collect(),
        Value::Map(map) => {
            map.iter().map(|(key, item)| (key.clone(), replaced(item, replace))).collect()
        }
        scalar => replace(scalar).unwrap_or_else(|| scalar.clone()),
    }
}

impl Load<'_> {
    /// `None` unless a text has the name of a parameter in braces.
    pub(crate) fn text_blanks(&self, text: &str) -> Option<Arc<Blanks<Arc<str>>>> {
        // The text before each blank, and after the last.
        let (mut pieces, mut operands, mut done) = (Vec::new(), Vec::new(), 0);
        for (open, _) in text.match_indices('{').filter(|_| !self.scope.own.is_empty()) {
            let inside = &text[open + 1..];
            let close = inside.find(['{', '}']).filter(|&end| inside[end..].starts_with('}'));
            let Some(name) = close.map(|end| &inside[..end]) else { continue };
            if let Some(operand) = self.scope.own.get(&*normalize(name)) {
                pieces.push(text[done..open].to_owned());
                operands.push(operand.clone());
                done = open + name.len() + 2;
            }
        }
        let last = (!operands.is_empty()).then(|| text[done..].to_owned())?;
        let fill = move |values: &[ParameterValue]| {
            let filled = pieces.iter().zip(values).map(|(piece, value)| format!("{piece}{value}"));
            (filled.collect::<String>() + &last).into()
        };
        Blanks::new(operands, Box::new(fill))
    }

    /// `None` unless some value in `data` is `$` and the name of a parameter.
    pub(crate) fn data_blanks(&self, data: &Value) -> Option<Arc<Blanks<Value>>> {
        let mut found = IndexMap::new();
        if !self.scope.own.is_empty() {
            replaced(data, &mut |value| {
                found.insert(value.spelling()?.to_owned(), self.parameter_in(value)?.clone());
                None
            });
        }
        let (operands, data) = (found.values().cloned().collect::<Vec<_>>(), data.clone());
        let fill = move |values: &[ParameterValue]| {
            replaced(&data, &mut |value| {
                Some(written(&values[found.get_index_of(value.spelling()?)?]))
            })
        };
        Blanks::new(operands, Box::new(fill))
    }

    /// Gives a marker its payload. The stage fills in the blanks of each event's.
    pub(crate) fn with_payload(&self, marker: Marker, payload: &Value) -> Marker {
        match self.data_blanks(payload) {
            Some(blanks) => marker.with_payload(blanks.get(None)).with_data(blanks),
            None => marker.with_payload(payload.clone()),
        }
    }
}
