use std::fmt;

use crate::animator::ConditionError;

/// Everything that is wrong with a controller, one fault a line.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct ControllerError {
    pub(super) faults: Vec<(ControllerPlace, ControllerFault)>,
}

impl ControllerError {
    /// Each fault and where it is. There is at least one.
    pub fn faults(&self) -> &[(ControllerPlace, ControllerFault)] {
        &self.faults
    }
}

impl fmt::Display for ControllerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> =
            self.faults.iter().map(|(place, fault)| format!("{place}: {fault}")).collect();
        f.write_str(&lines.join("\n"))
    }
}

/// A part of a controller. Layers count from 0, the base, and `key` is as files spell it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum ControllerPlace {
    Parameter { name: String },
    Layer { layer: usize, key: &'static str },
    State { layer: usize, name: String, key: &'static str },
    Transition { layer: usize, index: usize, key: &'static str },
}

impl fmt::Display for ControllerPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Parameter { name } => write!(f, "parameter {name:?}"),
            Self::Layer { layer, key } => write!(f, "layer {layer}, `{key}`"),
            Self::State { layer, name, key } => write!(f, "layer {layer}, state {name:?}, `{key}`"),
            Self::Transition { layer, index, key } => {
                write!(f, "layer {layer}, transition {index}, `{key}`")
            }
        }
    }
}

/// One thing that is wrong with a controller.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum ControllerFault {
    #[error("there must be at least one state")]
    NoStates,
    #[error("the name {name:?} is used twice")]
    Repeated { name: String },
    #[error("there is no state {name:?}")]
    UnknownState { name: String },
    #[error("there is no parameter {name:?}")]
    UnknownParameter { name: String },
    #[error("parameter {name:?} must be a number here")]
    NotANumber { name: String },
    #[error("two points of the blend tree are at the same place")]
    CoincidentPoints,
    #[error("{what} must be {range}")]
    OutOfRange { what: &'static str, range: &'static str },
    #[error(transparent)]
    Condition(#[from] ConditionError),
}
