//! What a graph refuses.

use std::error::Error;
use std::sync::Arc;

use super::PlayableGraph;

/// Why an edit or an evaluation was refused. A refused edit changes nothing.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// The playable was destroyed, or belongs to another graph.
    #[error("the playable was destroyed, or belongs to another graph")]
    StalePlayable,
    /// The output was destroyed, or belongs to another graph.
    #[error("the output was destroyed, or belongs to another graph")]
    StaleOutput,
    /// The node has no such port.
    #[error("there is no port {port} on a side that has {count}")]
    #[non_exhaustive]
    NoSuchPort {
        /// The port that was asked for.
        port: usize,
        /// How many there are on that side.
        count: usize,
    },
    /// A port takes one connection, and this one has it.
    #[error("port {0} is already connected")]
    PortInUse(usize),
    /// Nothing is connected to this input.
    #[error("nothing is connected to input {0}")]
    PortEmpty(usize),
    /// The connection would make a node its own input.
    #[error("the connection would make a cycle")]
    Cycle,
    /// The connection would make a path longer than [`PlayableGraph::MAX_DEPTH`].
    #[error("a graph may be at most {} nodes deep", PlayableGraph::MAX_DEPTH)]
    TooDeep,
    /// There would be more nodes or ports than [`PlayableGraph::MAX_PLAYABLES`].
    #[error("a graph may hold at most 4 million playables")]
    TooLarge,
    /// The weight is negative or not finite.
    #[error("a weight must be finite and not negative, but is {0}")]
    BadWeight(f32),
    /// The node's behaviour has another type.
    #[error("the playable's behaviour is {found}, not {expected}")]
    #[non_exhaustive]
    WrongType {
        /// The type that was asked for.
        expected: &'static str,
        /// The type that the node has.
        found: &'static str,
    },
    /// The behaviour is out of its slot, running the callback that asked. Use `self` there.
    #[error("the behaviour is the one now running")]
    BehaviourRunning,
    /// A callback tried to evaluate, play or stop the graph that called it.
    #[error("a graph cannot be evaluated, played or stopped from one of its own callbacks")]
    Reentrant,
    /// An asset could not make its playable. Made by [`GraphError::asset`].
    #[error(transparent)]
    Asset(Arc<dyn Error + Send + Sync>),
}

impl GraphError {
    /// Carries an asset's own error out of `create_playable`.
    pub fn asset(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Asset(error.into().into())
    }

    pub(super) fn wrong_type<T>(found: &'static str) -> Self {
        Self::WrongType { expected: std::any::type_name::<T>(), found }
    }

    pub(crate) fn check_weight(weight: f32) -> Result<(), Self> {
        if weight >= 0.0 && weight.is_finite() { Ok(()) } else { Err(Self::BadWeight(weight)) }
    }

    pub(super) fn check_port(port: usize, count: usize) -> Result<(), Self> {
        if port < count { Ok(()) } else { Err(Self::NoSuchPort { port, count }) }
    }
}
