//! A throw-away playing of one director's asset, for drivers whose result depends on an earlier time.

use std::any::Any;

use timeline_core::Time;

use super::{OutputDriver, Player, Step};
use crate::scene::Scene;

/// A copy of a stage that holds one director, from [`Step::rehearsal`]. Nothing done in it shows.
///
/// Its actors have the base values that the real ones have now. Their animators start afresh with
/// their present parameters, and stand where they would if the director had played straight
/// through from its start.
pub trait Rehearsal {
    /// Puts the playhead at a time, with no events, and runs the drivers.
    fn show(&mut self, time: Time);

    /// Its own drivers.
    fn drivers(&self) -> &[Box<dyn OutputDriver>];
}

impl dyn Rehearsal {
    /// Its own driver of a type.
    pub fn driver<D: OutputDriver>(&self) -> Option<&D> {
        self.drivers().iter().find_map(|driver| (&**driver as &dyn Any).downcast_ref())
    }
}

pub(crate) type Rehearse = fn(&Step, &Scene, &Player) -> Option<Box<dyn Rehearsal>>;

impl Step<'_> {
    /// Builds a rehearsal of a director, which costs about what playing its sequence anew does.
    /// `None` for any other player, and inside a rehearsal.
    pub fn rehearsal(&self, scene: &Scene, player: &Player) -> Option<Box<dyn Rehearsal>> {
        (self.rehearse?)(self, scene, player)
    }
}
