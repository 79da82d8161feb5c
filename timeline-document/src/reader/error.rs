use std::fmt;

use serde::de::{Error, Expected, Unexpected};

use crate::{Problem, quote};

/// Why a pass over a value stopped. It is kept small, as the code for every field of every spec passes it on.
#[derive(Debug, thiserror::Error)]
pub(super) enum ReadError {
    /// The value being read is at fault.
    #[error("{0}")]
    Here(Box<Cause>),
    /// A value inside has been reported and dropped.
    #[error("a value inside is wrong")]
    Handled,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    /// The value is wrong.
    #[error("{0}")]
    Value(Problem),
    /// The map lacks this key.
    #[error("the key `{0}` is missing")]
    Missing(&'static str),
}

impl From<Problem> for ReadError {
    fn from(problem: Problem) -> Self {
        Self::Here(Box::new(Cause::Value(problem)))
    }
}

impl Error for ReadError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Problem::from(message.to_string()).into()
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::invalid_value(found, expected)
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Bool(value) => format!("`{value}`"),
            Unexpected::Unsigned(value) => format!("`{value}`"),
            Unexpected::Signed(value) => format!("`{value}`"),
            Unexpected::Float(value) => format!("`{value}`"),
            Unexpected::Str(text) => quote(text),
            Unexpected::Unit => "nothing".into(),
            Unexpected::Seq => "a list".into(),
            Unexpected::Map => "a map".into(),
            other => other.to_string(),
        };
        Self::custom(format_args!("expected {expected}, found {found}"))
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Self::custom(format_args!("expected {expected}, found a list of {length}"))
    }

    fn unknown_variant(keyword: &str, known: &'static [&'static str]) -> Self {
        Problem::unknown("value", keyword, known).into()
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Problem::unknown("key", key, known).into()
    }

    fn missing_field(key: &'static str) -> Self {
        Self::Here(Box::new(Cause::Missing(key)))
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self::custom(format_args!("the key `{key}` is given twice"))
    }
}
