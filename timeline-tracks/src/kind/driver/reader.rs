//! The part of a driver that works on the thread of a graph.

use super::Player;
use crate::scene::Scene;

/// Takes what a driver needs from each graph just after it is evaluated, while it is in the cache.
///
/// A driver [lends](super::OutputDriver::lend_readers) one for each thread.
pub trait OutputReader: Send {
    /// Reads a player whose outputs count. `place` is the player's among all, lowest first, and
    /// grows from call to call. The scene is as the last part of a step left it.
    fn read(&mut self, scene: &Scene, player: &Player, place: usize);
}
