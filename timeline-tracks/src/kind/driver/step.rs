//! One part of a stage's step, as one driver sees it.

use std::ops::Range;

use timeline_core::graph::OutputRef;
use timeline_core::{PlayableOutput, Tick, Time, UpdateMode};

use super::{OutputDriver, Player, PlayerId, StartReplay, find_driver};

/// One output, by its player's slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Route {
    pub(crate) slot: u32,
    pub(crate) output: PlayableOutput,
}

/// Why the drivers are run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occasion {
    FirstPart,
    LaterPart,
    Refresh,
    /// With the director that is letting go, if there is just one.
    Release(Option<PlayerId>),
}

/// The time that has just passed, and the outputs of a driver's kind.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub(crate) players: &'a [Option<Player>],
    pub(crate) routes: &'a [Route],
    pub(crate) earlier: &'a [Box<dyn OutputDriver>],
    /// The stage's clocks at the end of this part.
    pub(crate) now: &'a Tick,
    pub(crate) tick: &'a Tick,
    pub(crate) occasion: Occasion,
    /// Changes whenever `routes` may have.
    pub(crate) routing: u64,
    pub(crate) start_replay: Option<StartReplay>,
}

impl<'a> Step<'a> {
    /// The outputs of the driver's kind, lowest first: animators, then by priority, then by age.
    ///
    /// Those of released directors and of stopped graphs are left out.
    #[inline]
    pub fn outputs(&self) -> impl Iterator<Item = (&'a Player, OutputRef<'a>)> + Clone + use<'a> {
        let players = self.players;
        self.routes.iter().filter_map(move |route| {
            let player =
                players.get(route.slot as usize)?.as_ref().filter(|it| !it.has_released)?;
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
        *self.tick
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
        self.occasion == Occasion::FirstPart
    }

    /// Whether no clock has run, and it shows what commands or releases have changed.
    pub(crate) fn is_refresh(&self) -> bool {
        !matches!(self.occasion, Occasion::FirstPart | Occasion::LaterPart)
    }

    /// Whether nothing has changed since the last drive but that directors are letting go.
    pub(crate) fn shows_only_releases(&self) -> bool {
        matches!(self.occasion, Occasion::Release(_))
    }

    /// The director, if nothing has changed since the last drive but that it is letting go.
    pub(crate) fn sole_release(&self) -> Option<PlayerId> {
        if let Occasion::Release(only) = self.occasion { only } else { None }
    }

    pub(crate) fn routing(&self) -> u64 {
        self.routing
    }

    /// A driver that has already run in this part.
    pub fn earlier<D: OutputDriver>(&self) -> Option<&'a D> {
        find_driver(self.earlier)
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
