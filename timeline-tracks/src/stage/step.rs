//! A step: playheads run in the order of their events, then graphs evaluate and drivers pull them.

use std::cmp::Reverse;

use timeline_core::{Director, Tick, Time};

use super::Stage;
use super::roster::gather_events;
use super::step_clock::StepClock;
use crate::kind::{Engine, Occasion};
use crate::threads;

impl Stage {
    /// Steps everything by a [`Time`], a `Duration`, or a [`Tick`] whose clocks differ.
    ///
    /// The result does not depend on how time is cut into steps. A step ends early at a million
    /// events, and returns the time that it did not spend; otherwise it returns zero.
    pub fn advance(&mut self, delta: impl Into<Tick>) -> Time {
        let tick = delta.into();
        match self.repeat {
            None => self.run_step(&tick, Occasion::FirstPart),
            Some(repeat) => self.repeat_step(tick, repeat),
        }
    }

    #[inline]
    pub(super) fn run_step(&mut self, tick: &Tick, occasion: Occasion) -> Time {
        if self.threads_worth_using() > 1 {
            threads::enter(|| self.step(tick, occasion))
        } else {
            self.step(tick, occasion)
        }
    }

    fn step(&mut self, tick: &Tick, mut occasion: Occasion) -> Time {
        let clocks = StepClock::new(self.clock(), tick);
        let limit = self.events.len() + Director::MAX_EVENTS;
        let mut from = Time::ZERO;
        loop {
            self.bring_up_to_date();
            let cut = self.drivers.next_cut(&self.roster.players, &clocks, (from, &self.now));
            let latest = cut.unwrap_or(clocks.length).min(clocks.length);
            let latest = self.next_marker_cut(&clocks, from).map_or(latest, |it| it.min(latest));
            let to = self.run_playheads(&clocks, from, latest, limit);
            let part = clocks.part(from, to);
            let is_releasing = self.evaluate_graphs(&clocks, (to, &part), true);
            self.now = self.now.plus(part);
            self.drive(&part, occasion);
            self.gather_animator_markers(&clocks, from, to);
            if is_releasing {
                std::hint::cold_path();
                self.release_directors();
            }
            (from, occasion) = (to, Occasion::LaterPart);
            if to == clocks.length || self.events.len() >= limit {
                return clocks.length - to;
            }
            std::hint::cold_path();
        }
    }

    /// Shows what commands have changed, with no time passing and no marker firing.
    pub fn refresh(&mut self) {
        self.bring_up_to_date();
        let tick = Tick::default();
        let clocks = StepClock::new(self.clock(), &tick);
        let is_releasing = self.evaluate_graphs(&clocks, (Time::ZERO, &tick), false);
        self.drive(&tick, Occasion::Refresh);
        if is_releasing {
            self.release_directors();
        }
    }

    /// Has the drivers pull every output.
    #[inline(always)]
    pub(super) fn drive(&mut self, tick: &Tick, occasion: Occasion) {
        self.bring_up_to_date();
        self.drivers.drive(&mut self.scene, &self.roster.players, (&self.now, tick), occasion);
    }

    #[inline(always)]
    pub(super) fn bring_up_to_date(&mut self) {
        if self.roster.changed | self.drivers.routes_are_stale {
            std::hint::cold_path();
            self.sort_and_route();
        }
    }

    #[inline(never)]
    fn sort_and_route(&mut self) {
        if std::mem::take(&mut self.roster.changed) {
            self.roster.sort(&self.scene);
        }
        self.drivers.route(&mut self.roster, &self.scene);
        self.find_marked_animators();
    }

    /// Runs the directors through their events up to `to`, in time order. Returns the point that this
    /// part of the step must end at: `to`, or earlier at the limit on events or at a release that has
    /// to be seen at its very time.
    #[inline(always)]
    fn run_playheads(&mut self, clocks: &StepClock, from: Time, to: Time, limit: usize) -> Time {
        self.agenda.clear();
        // Animators lie beneath all others, and have no playheads.
        for place in self.roster.animator_count..self.roster.order.len() {
            self.roster.prefetch(place + 4);
            let Some((player, state)) = self.roster.at(place) else { continue };
            if let Engine::Director(director) = &player.engine {
                state.point = from;
                if !director.is_steady_for(clocks.length)
                    && let Some(point) = next_event(director, clocks, from)
                {
                    self.agenda.push(Reverse((point, place as u32)));
                }
            }
        }
        if self.agenda.is_empty() { to } else { self.run_agenda(clocks, to, limit) }
    }

    #[inline(never)]
    fn run_agenda(&mut self, clocks: &StepClock, mut to: Time, limit: usize) -> Time {
        while let Some(Reverse((point, place))) =
            self.agenda.pop().filter(|Reverse((point, _))| *point <= to)
        {
            let Some((player, state)) = self.roster.at(place as usize) else { continue };
            let Engine::Director(director) = &mut player.engine else { continue };
            director.run_clock(clocks.between(director.graph().update_mode(), state.point, point));
            state.point = point;
            let (next, is_released) = (next_event(director, clocks, point), director.is_released());
            gather_events(player, clocks.game_clock(point), &mut self.events);
            if (is_released && self.drivers.needs_exact_release(player))
                || self.events.len() >= limit
            {
                to = point;
            } else {
                self.agenda.extend(next.map(|point| Reverse((point, place))));
            }
        }
        to
    }
}

#[inline]
fn next_event(director: &Director, clocks: &StepClock, from: Time) -> Option<Time> {
    clocks.point_after(director.graph().update_mode(), from, director.time_to_next_event()?)
}
