//! What the graph keeps for each node.

mod clock;
mod inputs;
mod read;
mod write;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

pub(super) use clock::Clock;
pub use clock::ClockSave;
pub(super) use inputs::InputPort;
use inputs::Inputs;
pub use read::{Input, NodeRef};
pub use write::NodeMut;

use super::{Blend, Playable, PlayableBehaviour, PlayableOutput};
use crate::time::Time;

/// Whether a node's time runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlayState {
    /// Its time advances and it is prepared.
    Playing,
    /// It and all below it stand still. Outputs still read it, if it has weight.
    Paused,
    /// It stands still until its delay runs out.
    Delayed,
}

/// What time does when it reaches the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Wrap {
    /// It stays there.
    #[default]
    Hold,
    /// It starts again, keeping the overshoot.
    Loop,
    /// A node's time runs on. A director releases what it drives.
    None,
}

/// Which inputs a visit to a node goes on to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Traversal {
    /// All of them.
    #[default]
    Mix,
    /// Only the input with the number of the output port that the visit came through.
    Passthrough,
}

/// The far end of a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Link {
    pub(super) node: Playable,
    pub(super) port: u32,
}

pub(super) struct Node {
    /// Empty while the behaviour runs.
    pub(super) behaviour: Option<Box<dyn PlayableBehaviour>>,
    pub(super) clock: Clock,
    pub(super) inputs: Inputs,
    pub(super) outputs: SmallVec<[Option<Link>; 1]>,
    pub(super) label: Option<Arc<str>>,
    pub(super) reached_by: Option<PlayableOutput>,
    /// The low bits of the id of the last frame that prepared the node.
    pub(super) prepared: u32,
    /// The last walk to reach the node, among those that run no callbacks.
    pub(super) stamp: u32,
    /// What that walk worked out for it.
    pub(super) memo: f32,
    /// The last script output's pull to reach the node.
    pub(super) processed: u32,
    /// Its place in the graph's list of live nodes, while it is one.
    pub(super) live_at: u32,
    /// Greater than the height of every input. Disconnecting can leave it higher than it need be.
    pub(super) height: u16,
    pub(super) blend: Blend,
    pub(super) traversal: Traversal,
    /// Whether its behaviour is known to do nothing in `prepare_frame`.
    pub(super) passive: bool,
    pub(super) paused: bool,
    pub(super) propagates_time: bool,
    pub(super) started: bool,
    /// Whether it has had `on_play` with no `on_pause` since.
    pub(super) live: bool,
    pub(super) pause_due: bool,
    pub(super) doomed: bool,
}

impl Node {
    pub(super) fn new(behaviour: Box<dyn PlayableBehaviour>, inputs: usize) -> Self {
        Self {
            blend: behaviour.blend(),
            behaviour: Some(behaviour),
            clock: Clock::default(),
            inputs: Inputs::new(inputs),
            outputs: smallvec![None],
            label: None,
            reached_by: None,
            prepared: u32::MAX,
            stamp: 0,
            memo: 0.0,
            processed: 0,
            live_at: 0,
            height: 1,
            traversal: Traversal::Mix,
            passive: false,
            paused: false,
            propagates_time: false,
            started: false,
            live: false,
            pause_due: false,
            doomed: false,
        }
    }

    /// The inputs of other nodes that this one is connected to.
    pub(super) fn readers(&self) -> impl Iterator<Item = Link> {
        self.outputs.iter().flatten().copied()
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = Playable> {
        self.inputs.iter().filter_map(|input| Some(input.source?.node))
    }

    #[inline]
    pub(super) fn state(&self) -> PlayState {
        if self.paused {
            PlayState::Paused
        } else if self.clock.is_delayed() {
            PlayState::Delayed
        } else {
            PlayState::Playing
        }
    }

    /// Whether a visit in this frame has nothing to do but run its clock.
    #[inline]
    pub(super) fn is_coasting(&self, frame: u32) -> bool {
        let runs_on = self.live && !self.paused && !self.doomed && !self.clock.is_delayed();
        self.passive && runs_on && self.prepared != frame
    }

    /// The visit to a node that [is coasting](Self::is_coasting).
    #[inline(always)]
    pub(super) fn run_passively(
        &mut self,
        delta: Time,
        frame: u32,
        output: Option<PlayableOutput>,
    ) {
        (self.prepared, self.reached_by) = (frame, output);
        self.clock.advance(delta, frame);
        self.clock.settled = self.clock.time;
    }

    /// The active inputs that a visit through output port `through` goes on to.
    #[inline]
    pub(super) fn active_through(&self, through: usize) -> &[u32] {
        let active = self.inputs.active();
        match self.traversal {
            Traversal::Mix => active,
            // A timeline's ports are all active, so each is at its own place.
            Traversal::Passthrough if active.get(through) == Some(&(through as u32)) => {
                &active[through..=through]
            }
            Traversal::Passthrough => match active.binary_search(&(through as u32)) {
                Ok(place) => &active[place..=place],
                Err(_) => &[],
            },
        }
    }
}
