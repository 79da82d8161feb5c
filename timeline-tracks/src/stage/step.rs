//! A step: playheads run in the order of their events, then graphs evaluate and drivers pull them.

use std::cmp::Reverse;

use timeline_core::{Director, Tick, Time};

use super::Stage;
use super::pace::Pace;
use super::seat::gather_events;
use crate::kind::Engine;
use crate::threads;

impl Stage {
    /// Steps everything by a [`Time`], a `Duration`, or a [`Tick`] whose clocks differ.
    ///
    /// The result does not depend on how time is cut into steps. A step ends early at a million
    /// events, and returns the time that it did not spend; otherwise it returns zero.
    pub fn advance(&mut self, delta: impl Into<Tick>) -> Time {
        let tick = delta.into();
        if self.threads_worth_using() > 1 {
            threads::enter(|| self.step(tick))
        } else {
            self.step(tick)
        }
    }

    fn step(&mut self, tick: Tick) -> Time {
        let pace = Pace::new(self.now, tick);
        let limit = self.events.len() + Director::MAX_EVENTS;
        let (mut from, mut is_first) = (Time::ZERO, true);
        loop {
            self.bring_up_to_date();
            let cuts = [
                self.drivers.next_cut(&self.seats.players, &pace, from),
                self.next_footstep(&pace, from),
            ];
            let to = self.run_playheads(
                &pace,
                from,
                cuts.into_iter().flatten().fold(pace.length, Time::min),
                limit,
            );
            self.evaluate(&pace, from, to, Some(is_first));
            (from, is_first) = (to, false);
            if to == pace.length || self.events.len() >= limit {
                return pace.length - to;
            }
        }
    }

    /// Shows what commands have changed, with no time passing and no marker firing.
    pub fn refresh(&mut self) {
        self.bring_up_to_date();
        self.evaluate(&Pace::new(self.now, Tick::default()), Time::ZERO, Time::ZERO, None);
    }

    #[inline]
    fn bring_up_to_date(&mut self) {
        if std::mem::take(&mut self.seats.changed) {
            self.seats.sort();
            self.drivers.routes_are_stale = true;
        }
        if self.drivers.routes_are_stale {
            self.drivers.route(&mut self.seats);
            self.note_directed_animators();
        }
    }

    /// Runs the directors through their events up to `to`, in time order. Returns the point that
    /// this part of the step must end at: `to`, or earlier at a release or the limit on events.
    fn run_playheads(&mut self, pace: &Pace, from: Time, mut to: Time, limit: usize) -> Time {
        self.agenda.clear();
        for place in 0..self.seats.order.len() {
            let Some((player, seat)) = self.seats.at(place) else { continue };
            if let Engine::Director(director) = &player.engine {
                seat.point = from;
                self.agenda.extend(
                    next_event(director, pace, from).map(|point| Reverse((point, place as u32))),
                );
            }
        }
        while let Some(Reverse((point, place))) =
            self.agenda.pop().filter(|Reverse((point, _))| *point <= to)
        {
            let Some((player, seat)) = self.seats.at(place as usize) else { continue };
            let Engine::Director(director) = &mut player.engine else { continue };
            director.run_clock(pace.between(director.graph().update_mode(), seat.point, point));
            seat.point = point;
            let (next, is_released) = (next_event(director, pace, point), director.is_released());
            gather_events(player, pace.game_clock(point), &mut self.events);
            if is_released || self.events.len() >= limit {
                to = point;
            } else {
                self.agenda.extend(next.map(|point| Reverse((point, place))));
            }
        }
        to
    }

    /// Evaluates and drives one part of a step. `is_first` is `None` for a refresh, which runs no clock.
    fn evaluate(&mut self, pace: &Pace, from: Time, to: Time, is_first: Option<bool>) {
        let is_releasing = self.evaluate_graphs(pace, from, to, is_first.is_some());
        self.now = pace.now(to);
        self.bring_up_to_date();
        self.drivers.drive(
            &mut self.scene,
            &self.seats.players,
            self.now,
            pace.part(from, to),
            is_first == Some(true),
        );
        if is_first.is_some() {
            self.gather_footsteps(pace, from, to);
        }
        if is_releasing {
            self.release_directors();
            self.refresh();
        }
    }

    fn release_directors(&mut self) {
        for place in 0..self.seats.order.len() {
            let Some((player, seat)) = self.seats.at(place) else { continue };
            if player.director().is_some_and(Director::is_released)
                && !std::mem::replace(&mut seat.released, true)
            {
                self.drivers.release(&mut self.scene, player);
            }
        }
    }
}

#[inline]
fn next_event(director: &Director, pace: &Pace, from: Time) -> Option<Time> {
    pace.point_after(director.graph().update_mode(), from, director.time_to_next_event()?)
}
