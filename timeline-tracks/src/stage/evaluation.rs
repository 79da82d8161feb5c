//! Evaluates every graph for one part of a step, on as many threads as are worth using.

use std::sync::atomic::{AtomicBool, Ordering};

use timeline_core::prefetch::prefetch;
use timeline_core::{Tick, Time};

use super::Stage;
use super::roster::{CROWD, PlayerState};
use super::step_clock::StepClock;
use crate::kind::{Engine, Player};
use crate::threads;

/// What all the threads know of the part.
struct Evaluation<'a> {
    clocks: &'a StepClock<'a>,
    to: Time,
    tick: &'a Tick,
    runs_clocks: bool,
    order: &'a [u32],
    /// Whether a graph's outputs are no longer those that the drivers were routed to.
    has_rewired: AtomicBool,
}

impl Stage {
    #[inline]
    pub(super) fn threads_worth_using(&self) -> usize {
        threads::worth_using(self.drivers.threads, self.roster.players.len())
    }

    /// `tick` is the part of the step that ends at `to`. Returns whether a director has a release that the drivers have not been told of.
    #[inline(always)]
    pub(super) fn evaluate_graphs(
        &mut self,
        clocks: &StepClock,
        (to, tick): (Time, &Tick),
        runs_clocks: bool,
    ) -> bool {
        let count = self.threads_worth_using();
        let Self { roster, drivers, .. } = self;
        let (order, has_rewired) = (&roster.order, AtomicBool::new(false));
        let part = Evaluation { clocks, to, tick, runs_clocks, order, has_rewired };
        let is_releasing = if count == 1 {
            part.run(0, &mut roster.players, &roster.states)
        } else {
            part.share(count, &mut roster.players, &mut roster.states)
        };
        drivers.routes_are_stale |= part.has_rewired.into_inner();
        is_releasing
    }
}

impl Evaluation<'_> {
    #[inline(never)]
    fn share(
        &self,
        threads: usize,
        players: &mut [Option<Player>],
        states: &mut [PlayerState],
    ) -> bool {
        let length = players.len().div_ceil(threads);
        let runs = players.chunks_mut(length).zip(states.chunks_mut(length));
        threads::any(runs.enumerate(), &|(run, (players, states))| {
            self.run(run * length, players, states)
        })
    }

    /// Evaluates the players in the slots from `first` on, lowest first.
    #[inline]
    fn run(&self, first: usize, players: &mut [Option<Player>], states: &[PlayerState]) -> bool {
        let mut is_releasing = false;
        for (place, &slot) in self.order.iter().enumerate() {
            if self.order.len() >= CROWD {
                prefetch_players(&self.order[place..], first, players);
            }
            let index = (slot as usize).wrapping_sub(first);
            let Some(Some(player)) = players.get_mut(index) else { continue };
            let state = &states[index];
            match &mut player.engine {
                Engine::Director(director) => {
                    // A director that is there already may be one that the limit on events has stopped.
                    if self.runs_clocks
                        && (state.point < self.to
                            || director.time_to_next_event() != Some(Time::ZERO))
                    {
                        let mode = director.graph().update_mode();
                        director.advance(self.clocks.between(mode, state.point, self.to));
                    } else {
                        std::hint::cold_path();
                        director.evaluate();
                    }
                    is_releasing |= director.is_released() && !player.has_released;
                }
                // It fails only inside the graph's own callbacks, which cannot reach the stage.
                Engine::Graph(graph) => drop(graph.update(*self.tick)),
            }
            if state.routed != player.routing_revision() {
                self.has_rewired.store(true, Ordering::Relaxed);
            }
        }
        is_releasing
    }
}

/// Asks for the memory of the players after the first in `order`, a level of pointers every few turns
/// before theirs. `players` begin at the slot `first`.
#[inline(never)]
fn prefetch_players(order: &[u32], first: usize, players: &[Option<Player>]) {
    let ahead = |turns: usize| players.get((*order.get(turns)? as usize).wrapping_sub(first));
    if let Some(Some(player)) = ahead(9) {
        match &player.engine {
            Engine::Director(director) => prefetch(director),
            Engine::Graph(graph) => prefetch(graph),
        }
        prefetch(&player.id);
    }
    ahead(6).into_iter().flatten().for_each(|it| it.graph().prefetch_nodes());
    ahead(3).into_iter().flatten().for_each(|it| it.graph().prefetch_behind_nodes());
}
