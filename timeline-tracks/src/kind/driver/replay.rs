//! A throw-away playing of one director's asset, for drivers whose result depends on an earlier time.

use timeline_core::Time;
use timeline_core::timeline::Leg;

use super::{OutputDriver, Player, Step, find_driver};
use crate::scene::Scene;

/// A copy of a stage that holds one director, from [`Step::replay`]. Nothing done in it shows.
///
/// Its actors have the base values that the real ones have now. Their animators start afresh with
/// their present parameters, and stand where they would if the director had played along its
/// route without waiting.
pub(crate) trait Replay {
    /// Puts the playhead at a time on one leg of the director's route, and runs the drivers.
    fn show(&mut self, leg: &Leg, time: Time, host_weight: f32);

    /// Its own drivers.
    fn drivers(&self) -> &[Box<dyn OutputDriver>];
}

impl dyn Replay {
    /// Its own driver of a type.
    pub(crate) fn driver<D: OutputDriver>(&self) -> Option<&D> {
        find_driver(self.drivers())
    }
}

pub(crate) type StartReplay = fn(&Step, &Scene, &Player, bool) -> Option<Box<dyn Replay>>;

impl Step<'_> {
    /// Builds a replay of a director, which costs about what playing its sequence anew does.
    /// `None` for any other player, and inside a replay that was not built with `may_replay`.
    pub(crate) fn replay(
        &self,
        scene: &Scene,
        player: &Player,
        may_replay: bool,
    ) -> Option<Box<dyn Replay>> {
        (self.start_replay?)(self, scene, player, may_replay)
    }
}
