//! A kind's run-time half: what turns its evaluated outputs into poses, sound or anything else.

mod branch;
mod player;
mod replay;
mod save;
mod step;

use std::any::Any;
use std::sync::Arc;

pub use branch::Branch;
pub(crate) use player::Engine;
pub use player::{Player, PlayerId};
pub(crate) use replay::{Replay, StartReplay};
pub use save::DriverSave;
pub use step::Step;
pub(crate) use step::{Occasion, Route};
use timeline_core::{OutputKind, Time, UpdateMode};

use super::Load;
use crate::document::Map;
use crate::scene::Scene;

/// When in a step a driver runs. Drivers of one phase run in the order that they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Phase {
    /// Builds poses, placements and properties. An actor that a driver changes in this phase or the
    /// next is posed afresh before the next drive.
    Pose,
    /// Corrects them from other actors' poses.
    Constraint,
    /// Reads the finished poses: activation, cameras, subtitles.
    Scene,
    /// Reads the camera too. It is left out of the steps that are simulated again after a rollback.
    Sound,
}

/// Pulls every output of one kind on a stage. A stage has one driver of each type.
///
/// A stage cuts the host's step into parts where drivers ask, and at some releases. After each part it
/// evaluates the graphs and calls every driver, with or without outputs, even for no time at all.
/// A driver must not allocate in steady play, nor let the cuts show in what it gives.
#[expect(unused_variables, reason = "the defaults name their arguments for the docs")]
pub trait OutputDriver: Any + Send {
    /// The kind of output that it pulls.
    fn kind(&self) -> OutputKind;

    /// When it runs.
    fn phase(&self) -> Phase;

    /// Applies the outputs, as they were just evaluated.
    fn drive(&mut self, scene: &mut Scene, step: &Step);

    /// Whether it has nothing to do for as long as it has no outputs. It is asked after a drive with
    /// none, and the stage may then leave it out until it has some, or the host borrows it.
    fn is_at_rest(&self) -> bool {
        false
    }

    /// The longest that the next part of the step may be, on one of the clocks. Zero is ignored.
    ///
    /// `now` spans no time, and shows the players as they stand before that part.
    fn next_cut(&self, now: &Step) -> Option<(UpdateMode, Time)> {
        None
    }

    /// A director has been added, restarted or restored, and has not been evaluated since.
    fn begin(&mut self, scene: &Scene, player: &Player) {}

    /// A director lets go of its actors, or a graph is removed. Its outputs have just been driven
    /// for the last time, and can still be read for what they leave behind.
    fn release(&mut self, scene: &mut Scene, player: &Player) {}

    /// A director has been given an edited sequence and a new graph, and has not been evaluated
    /// since. Both players have the same id. Handles into the graph of `old` mean nothing in `new`.
    fn reload(&mut self, scene: &Scene, old: &Player, new: &Player) {
        self.begin(scene, new);
    }

    /// The last player of a timeline has left the stage or been reloaded, so what was worked out
    /// from that timeline can go.
    fn forget(&mut self, player: &Player) {}

    /// Writes what it remembers of a director and cannot work out again, for a stage's save.
    fn save(&self, player: &Player, saved: &mut DriverSave) {}

    /// Takes back what [`save`](Self::save) wrote, just after [`begin`](Self::begin). It must bear damaged data.
    fn restore(&mut self, player: &Player, saved: &DriverSave) {}

    /// Adds the driver's own keys to a frame.
    fn write_frame(&self, scene: &Scene, sections: &mut Map) {}

    /// The host allows this many threads. The results must not depend on it.
    fn set_threads(&mut self, threads: usize) {}
}

/// Makes a driver that a sequence needs, for a stage that lacks it.
pub(crate) struct DriverMaker(pub(crate) fn() -> Box<dyn OutputDriver>);

impl Load<'_> {
    /// Has any stage that plays this sequence add a driver of this type, unless it has one.
    pub fn require_driver<D: OutputDriver + Default>(&mut self) {
        struct Required<D>(bool, std::marker::PhantomData<D>);
        impl<D> Default for Required<D> {
            fn default() -> Self {
                Self(false, std::marker::PhantomData)
            }
        }
        if !std::mem::replace(&mut self.state::<Required<D>>().0, true) {
            self.publish(Arc::new(DriverMaker(|| Box::new(D::default()))));
        }
    }
}

/// The one among `drivers` that has this type.
pub(crate) fn find_driver<D: OutputDriver>(drivers: &[Box<dyn OutputDriver>]) -> Option<&D> {
    drivers.iter().find_map(|driver| (&**driver as &dyn Any).downcast_ref())
}
