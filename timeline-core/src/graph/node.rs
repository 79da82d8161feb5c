//! What the graph keeps for each node.

mod clock;
mod inputs;
mod read;
mod write;

use std::cell::Cell;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

pub(super) use clock::Clock;
pub use clock::ClockSave;
pub(super) use inputs::InputPort;
use inputs::Inputs;
pub use read::{Input, NodeRef};
pub use write::NodeMut;

use super::{Blend, Feed, Playable, PlayableBehaviour, PlayableOutput};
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

impl Wrap {
    /// Where a time that counts every lap falls within a duration.
    #[inline]
    pub(super) fn apply(self, time: Time, duration: Time) -> Time {
        match self {
            Self::Hold => time.max(Time::ZERO).min(duration),
            Self::Loop => time.wrapped(duration),
            Self::None => time,
        }
    }
}

/// What a node's behaviour does in `prepare_frame`, which shows when that is first called.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum PrepareWork {
    #[default]
    Unknown,
    Nothing,
    Prepares,
}

/// The far end of a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Link {
    pub(super) node: Playable,
    pub(super) port: u32,
}

#[derive(Default)]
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
    pub(super) stamp: Cell<u32>,
    /// What that walk worked out for it.
    pub(super) memo: Cell<f32>,
    /// The last script output's pull to reach the node.
    pub(super) processed: u32,
    /// Its place in the graph's list of live nodes, while it is one.
    pub(super) live_at: u32,
    /// Greater than the height of every input. Disconnecting can leave it higher than it need be.
    pub(super) height: u16,
    pub(super) blend: Blend,
    pub(super) traversal: Traversal,
    pub(super) work: PrepareWork,
    /// Where its time comes from, if a timeline or an animator keeps it.
    pub(super) feed: Option<Feed>,
    /// Whether it is left out of its readers' active inputs while it has none of its own.
    pub(super) rests_when_empty: bool,
    /// Whether an output has ever read it.
    pub(super) is_source: bool,
    pub(super) paused: bool,
    pub(super) propagates_time: bool,
    pub(super) started: bool,
    /// Whether it has had `on_play` with no `on_pause` since.
    pub(super) live: bool,
    pub(super) pause_due: bool,
    pub(super) destroyed: bool,
}

impl Node {
    pub(super) fn new(behaviour: Box<dyn PlayableBehaviour>, inputs: usize) -> Self {
        Self {
            blend: behaviour.blend(),
            behaviour: Some(behaviour),
            clock: Clock::new(),
            inputs: Inputs::new(inputs),
            outputs: smallvec![None],
            prepared: u32::MAX,
            height: 1,
            ..Self::default()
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

    #[inline]
    pub(super) fn is_passive(&self) -> bool {
        self.work == PrepareWork::Nothing
    }

    #[inline]
    pub(super) fn is_resting(&self) -> bool {
        self.rests_when_empty && self.inputs.active().is_empty()
    }

    /// The active inputs that a visit through output port `through` goes on to.
    #[inline]
    pub(super) fn active_through(&self, through: usize) -> &[u32] {
        let active = self.inputs.active();
        match self.traversal {
            Traversal::Mix => active,
            // While all the ports before it are active, it is at its own place.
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
