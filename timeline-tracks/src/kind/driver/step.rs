//! One part of a stage's step, as one driver sees it.

use std::any::Any;
use std::ops::Range;

use timeline_core::graph::OutputRef;
use timeline_core::{PlayableOutput, Tick, Time, UpdateMode};

use super::{OutputDriver, Player, PlayerId, Rehearse};

/// One output, by its player's slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Route {
    pub(crate) slot: u32,
    pub(crate) output: PlayableOutput,
}

/// The time that has just passed, and the outputs of a driver's kind.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub(crate) players: &'a [Option<Player>],
    pub(crate) routes: &'a [Route],
    pub(crate) earlier: &'a [Box<dyn OutputDriver>],
    /// The stage's clocks at the end of this part.
    pub(crate) now: Tick,
    pub(crate) tick: Tick,
    pub(crate) is_first: bool,
    pub(crate) rehearse: Option<Rehearse>,
}

impl<'a> Step<'a> {
    /// The outputs of the driver's kind, lowest first: animators, then by priority, then by age.
    ///
    /// Those of released directors and of stopped graphs are left out.
    #[inline]
    pub fn outputs(&self) -> impl Iterator<Item = (&'a Player, OutputRef<'a>)> + Clone + use<'a> {
        let players = self.players;
        self.routes.iter().filter_map(move |route| {
            let player = players.get(route.slot as usize)?.as_ref()?;
            Some((player, player.graph().output(route.output).ok()?))
        })
    }

    /// A player, unless it has left the stage.
    #[inline]
    pub fn player(&self, id: PlayerId) -> Option<&'a Player> {
        self.players.get(id.index())?.as_ref().filter(|player| player.id == id)
    }

    /// How far each clock ran in this part. A graph follows the one that its update mode names.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// How far game time ran in this part.
    pub fn delta(&self) -> Time {
        self.tick.delta(UpdateMode::GameTime)
    }

    /// The span of one of the stage's clocks that this part covered.
    pub fn clock(&self, mode: UpdateMode) -> Range<Time> {
        self.now.delta(mode) - self.tick.delta(mode)..self.now.delta(mode)
    }

    /// Whether this part begins a step of the host's, so that what is summed over a step starts afresh.
    pub fn is_first(&self) -> bool {
        self.is_first
    }

    /// A driver that has already run in this part.
    pub fn earlier<D: OutputDriver>(&self) -> Option<&'a D> {
        self.earlier.iter().find_map(|driver| (&**driver as &dyn Any).downcast_ref())
    }
}

impl std::fmt::Debug for Step<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Step")
            .field("tick", &self.tick)
            .field("outputs", &self.routes.len())
            .finish_non_exhaustive()
    }
}
