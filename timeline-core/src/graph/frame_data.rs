//! What a callback is told about the evaluation that called it.

use std::ops::BitOr;

use super::{PlayState, PlayableOutput};
use crate::time::Time;

/// What caused an evaluation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EvaluationKind {
    /// A request by hand.
    #[default]
    Evaluate,
    /// A clock.
    Playback,
}

/// What has happened to a node's time, or to that of a node above it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TimeFlags {
    pub(crate) sought: bool,
    pub(crate) looped: bool,
    pub(crate) held: bool,
}

impl BitOr for TimeFlags {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self {
            sought: self.sought | other.sought,
            looped: self.looped | other.looped,
            held: self.held | other.held,
        }
    }
}

/// One evaluation, as seen from one node along the path from one output.
#[derive(Clone, Copy, Debug)]
pub struct FrameData {
    pub(super) frame_id: u64,
    pub(super) delta: Time,
    pub(super) local_delta: Time,
    pub(super) weight: f32,
    pub(super) effective_weight: f32,
    pub(super) effective_speed: f64,
    pub(super) effective_parent_speed: f64,
    pub(super) state: PlayState,
    pub(super) kind: EvaluationKind,
    pub(super) output: Option<PlayableOutput>,
    pub(super) flags: TimeFlags,
}

impl FrameData {
    /// Counts the graph's evaluations, from 1.
    pub fn frame_id(&self) -> u64 {
        self.frame_id
    }

    /// The time that this evaluation spans on the graph's clock, before any node's speed.
    pub fn delta(&self) -> Time {
        self.delta
    }

    /// The same span on this node's clock. These add up exactly, however the time is cut into steps.
    pub fn local_delta(&self) -> Time {
        self.local_delta
    }

    /// The weight of the port that leads to this node, or of the output that reads it.
    pub fn weight(&self) -> f32 {
        self.weight
    }

    /// The product of the weights from the output down to this node.
    ///
    /// In `process_frame` it includes the output's fades and post-processors, which run after the nodes prepare.
    pub fn effective_weight(&self) -> f32 {
        self.effective_weight
    }

    /// The product of the speeds from the output down to this node.
    pub fn effective_speed(&self) -> f64 {
        self.effective_speed
    }

    /// The effective speed of the node above; 1 at the top.
    pub fn effective_parent_speed(&self) -> f64 {
        self.effective_parent_speed
    }

    /// `Paused` if this node or one above it is.
    pub fn effective_play_state(&self) -> PlayState {
        self.state
    }

    /// Whether a clock or a request by hand caused this evaluation.
    pub fn evaluation_kind(&self) -> EvaluationKind {
        self.kind
    }

    /// The output that this path starts from. A node that is paused as the graph starts has none.
    pub fn output(&self) -> Option<PlayableOutput> {
        self.output
    }

    /// Whether this node's time, or that of one above it, was set since it was last visited.
    pub fn seek_occurred(&self) -> bool {
        self.flags.sought
    }

    /// Whether this node's time, or that of one above it, has just wrapped around.
    pub fn time_looped(&self) -> bool {
        self.flags.looped
    }

    /// Whether this node's time, or that of one above it, is held at its end.
    pub fn time_held(&self) -> bool {
        self.flags.held
    }
}
