//! Actors, their animators, directors and hand-built graphs, stepped together.
//!
//! ```
//! use timeline_tracks::{Sequence, Stage, Time};
//!
//! let sequence = Sequence::from_yaml("
//! actors: { door: { position: [0, 0, 2] } }
//! tracks: [{ type: signal, markers: [{ name: knock, time: 1 }] }]")?;
//! let mut stage = Stage::new();
//! stage.play(&sequence)?;
//! stage.advance(Time::from_secs(5));
//!
//! assert_eq!(stage.actor("door")?.placement().position.z, 2.0);
//! let kinds: Vec<_> = stage.drain_events().map(|event| event.kind().name()).collect();
//! assert_eq!(kinds, ["signal", "finished"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod actors;
mod animator_markers;
mod casting;
mod drivers;
mod error;
mod evaluation;
mod event;
mod frame;
mod play;
mod players;
mod properties;
mod redeclare;
mod release;
mod reload;
mod replay;
mod retired;
mod rollback;
mod roster;
mod run;
mod save;
mod script;
mod step;
mod step_clock;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;

pub use actors::ActorKey;
use drivers::Drivers;
pub use error::StageError;
pub use event::Event;
pub use frame::{ActorFrame, ClipFrame, EventFrame, Frame, NodeFrame, StateFrame, TrackFrame};
pub use frame::{Excerpt, ExcerptError, Selection};
pub(crate) use frame::{orient, round_number};
pub use play::Play;
pub use players::DirectorMut;
use roster::Roster;
pub use run::{Frames, Run, RunError};
pub use save::{Adaptation, Restored, Save};
pub use script::{Command, Script};
use timeline_core::{Tick, Time, UpdateMode};

use crate::kind::OutputDriver;
pub use crate::kind::{PlayerId, SequenceName};
use crate::scene::Scene;

/// What a host embeds. It reads no clock and no file, and calls nothing of the host's during a step.
///
/// Each actor's pose is built from the bottom up: its base pose, its animator, then every player's
/// output by priority and then by age.
#[derive(Default)]
pub struct Stage {
    scene: Scene,
    roster: Roster,
    /// The animator of each actor, by the actor's index.
    animators: Vec<Option<PlayerId>>,
    /// Where each actor came from, by the actor's index.
    members: Vec<actors::Member>,
    retired: retired::Retired,
    /// Whether the host has [said](Self::set_identity) which actor is which.
    has_given_identities: bool,
    drivers: Drivers,
    /// All the time that each clock has run.
    now: Tick,
    events: Vec<Event>,
    /// Within a step: when each director next has an event, and its place in the order of players.
    agenda: BinaryHeap<Reverse<(Time, u32)>>,
    /// Within a step: when each director has ended, its place in that order, and its id.
    ended: Vec<(Time, usize, PlayerId)>,
    marked: animator_markers::MarkedAnimators,
    /// While steps are simulated again after a rollback.
    repeat: Option<rollback::Resimulation>,
    /// Which stage it is, and how many events have been drained.
    event_count: save::EventCount,
    /// Memory that each restore reuses.
    matches: save::Matches,
}

impl Stage {
    /// An empty stage with the built-in drivers.
    pub fn new() -> Self {
        Self::default()
    }

    /// All the game time that it has been given.
    pub fn clock(&self) -> Time {
        self.now.delta(UpdateMode::GameTime)
    }

    /// Takes the events since they were last taken, in time order.
    pub fn drain_events(&mut self) -> std::vec::Drain<'_, Event> {
        self.event_count.events += self.events.len() as u64;
        self.events.drain(..)
    }

    /// The events since they were last taken.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Shares the graphs and the actors of a large stage among this many threads of the current
    /// rayon pool. The results are the same for any count, unless behaviours in different graphs
    /// share state: those graphs may then be evaluated at the same time.
    pub fn set_threads(&mut self, threads: usize) {
        self.drivers.set_threads(threads);
    }

    /// Adds a driver for a kind of output, in place of any of the same type.
    pub fn add_driver(&mut self, driver: impl OutputDriver) {
        self.drivers.add(Box::new(driver), true);
    }

    /// The driver of this type, which has what its outputs came to: the camera, the subtitles.
    pub fn driver<D: OutputDriver>(&self) -> Option<&D> {
        self.drivers.get()
    }

    /// The driver of this type, to change.
    pub fn driver_mut<D: OutputDriver>(&mut self) -> Option<&mut D> {
        self.drivers.get_mut()
    }
}

impl fmt::Debug for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stage")
            .field("clock", &self.clock())
            .field("actors", &self.scene.len())
            .finish_non_exhaustive()
    }
}
