//! Evaluates every graph for one part of a step, on as many threads as are worth using.

use std::sync::atomic::{AtomicBool, Ordering};

use timeline_core::prefetch::{TURNS, prefetch};
use timeline_core::{Tick, Time};

use super::Stage;
use super::drivers::Readers;
use super::pace::Pace;
use super::seat::Seat;
use crate::kind::{Engine, OutputReader, Player};
use crate::scene::Scene;
use crate::threads;

/// Fewer graphs than this stay in the cache from step to step.
const CROWD: usize = 128;

/// What all the threads know of the part.
struct Part<'a> {
    pace: &'a Pace,
    to: Time,
    tick: Tick,
    runs_clocks: bool,
    scene: &'a Scene,
    order: &'a [u32],
    /// Whether a graph's outputs are no longer those that the drivers were routed to.
    has_rewired: AtomicBool,
}

impl Stage {
    #[inline]
    pub(super) fn threads_worth_using(&self) -> usize {
        threads::worth_using(self.drivers.threads, self.seats.players.len())
    }

    /// Returns whether a director has a release that the drivers have not been told of.
    #[inline]
    pub(super) fn evaluate_graphs(
        &mut self,
        pace: &Pace,
        from: Time,
        to: Time,
        runs_clocks: bool,
    ) -> bool {
        let count = self.threads_worth_using();
        let Self { scene, seats, drivers, .. } = self;
        let (tick, order, has_rewired) =
            (pace.part(from, to), &seats.order, AtomicBool::new(false));
        let part = Part { pace, to, tick, runs_clocks, scene, order, has_rewired };
        let mut readers = Readers::new();
        drivers.lend(scene, count, &mut readers);
        let is_releasing = if count == 1 {
            part.run(0, &mut seats.players, &mut seats.seats, &mut readers)
        } else {
            let (length, each) = (seats.players.len().div_ceil(count), readers.len() / count);
            let mut rest = &mut readers[..];
            let runs = seats.players.chunks_mut(length).zip(seats.seats.chunks_mut(length));
            let runs =
                runs.enumerate().map(|run| (run, rest.split_off_mut(..each).unwrap_or_default()));
            threads::any(runs, &|((run, (players, seats)), readers)| {
                part.run(run * length, players, seats, readers)
            })
        };
        drop(readers);
        drivers.routes_are_stale |= part.has_rewired.into_inner();
        is_releasing
    }
}

impl Part<'_> {
    /// Evaluates the players in the slots from `first` on, lowest first.
    fn run(
        &self,
        first: usize,
        players: &mut [Option<Player>],
        seats: &mut [Seat],
        readers: &mut [&mut dyn OutputReader],
    ) -> bool {
        let mut is_releasing = false;
        for (place, &slot) in self.order.iter().enumerate() {
            let index = (slot as usize).wrapping_sub(first);
            if self.order.len() >= CROWD && index < players.len() {
                self.look_ahead(place, first, players);
            }
            let Some(Some(player)) = players.get_mut(index) else { continue };
            let seat = &seats[index];
            match &mut player.engine {
                Engine::Director(director) => {
                    // A director that is there already may be one that the limit on events has stopped.
                    if self.runs_clocks
                        && (seat.point < self.to
                            || director.time_to_next_event() != Some(Time::ZERO))
                    {
                        let mode = director.graph().update_mode();
                        director.run_clock(self.pace.between(mode, seat.point, self.to));
                    }
                    director.evaluate();
                    is_releasing |= director.is_released() && !seat.released;
                }
                // It fails only inside the graph's own callbacks, which cannot reach the stage.
                Engine::Graph(graph) => drop(graph.update(self.tick)),
            }
            let revision = seat.revision(player);
            if seat.routed != revision {
                self.has_rewired.store(true, Ordering::Relaxed);
            }
            if revision.is_some() {
                readers.iter_mut().for_each(|reader| reader.read(self.scene, player, place));
            }
        }
        is_releasing
    }

    /// Asks for the memory of the players that come next.
    #[inline]
    fn look_ahead(&self, place: usize, first: usize, players: &[Option<Player>]) {
        for turns in 1..TURNS + 1 {
            let index =
                self.order.get(place + turns).map(|&slot| (slot as usize).wrapping_sub(first));
            match index.and_then(|index| players.get(index)) {
                Some(player) if turns == TURNS => prefetch(player),
                Some(Some(Player { engine: Engine::Director(it), .. })) => it.prefetch(turns),
                Some(Some(Player { engine: Engine::Graph(it), .. })) => it.prefetch(turns),
                _ => {}
            }
        }
    }
}
