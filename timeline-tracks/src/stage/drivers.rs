//! A stage's drivers, in the order that they run, and the outputs that each pulls.

use std::any::Any;
use std::collections::BTreeMap;

use smallvec::SmallVec;
use timeline_core::{Tick, Time};

use super::pace::Pace;
use super::rehearsal::rehearse;
use super::seat::Seats;
use crate::document::Map;
use crate::kind::{OutputDriver, OutputReader, Player, Rehearse, Route, Step};
use crate::scene::Scene;

pub(super) type Readers<'a> = SmallVec<[&'a mut dyn OutputReader; 32]>;

pub(super) struct Drivers {
    drivers: Vec<Box<dyn OutputDriver>>,
    /// Beside `drivers`.
    routes: Vec<Vec<Route>>,
    /// The places of the drivers that are not [at rest](OutputDriver::is_at_rest), in order.
    awake: Vec<usize>,
    pub(super) routes_are_stale: bool,
    pub(super) threads: usize,
    /// `None` inside a rehearsal.
    pub(super) rehearse: Option<Rehearse>,
}

impl Drivers {
    pub(super) fn new(drivers: Vec<Box<dyn OutputDriver>>) -> Self {
        let mut all = Self {
            drivers: Vec::new(),
            routes: Vec::new(),
            awake: Vec::new(),
            routes_are_stale: true,
            threads: 1,
            rehearse: Some(rehearse),
        };
        drivers.into_iter().for_each(|driver| all.add(driver, false));
        all
    }

    pub(super) fn add(&mut self, mut driver: Box<dyn OutputDriver>, replace: bool) {
        let type_of = |driver: &dyn OutputDriver| (driver as &dyn Any).type_id();
        driver.set_threads(self.threads);
        match self.drivers.iter().position(|other| type_of(&**other) == type_of(&*driver)) {
            Some(_) if !replace => return,
            Some(place) => self.drivers[place] = driver,
            None => {
                let place = self.drivers.partition_point(|other| other.phase() <= driver.phase());
                self.drivers.insert(place, driver);
                self.routes.insert(place, Vec::new());
            }
        }
        self.routes_are_stale = true;
    }

    pub(super) fn all(&self) -> &[Box<dyn OutputDriver>] {
        &self.drivers
    }

    pub(super) fn all_mut(&mut self) -> &mut [Box<dyn OutputDriver>] {
        self.wake();
        &mut self.drivers
    }

    pub(super) fn get<D: OutputDriver>(&self) -> Option<&D> {
        self.drivers.iter().find_map(|driver| (&**driver as &dyn Any).downcast_ref())
    }

    pub(super) fn get_mut<D: OutputDriver>(&mut self) -> Option<&mut D> {
        self.wake();
        self.drivers.iter_mut().find_map(|driver| (&mut **driver as &mut dyn Any).downcast_mut())
    }

    pub(super) fn set_threads(&mut self, threads: usize) {
        self.threads = threads.max(1);
        self.drivers.iter_mut().for_each(|driver| driver.set_threads(self.threads));
    }

    fn wake(&mut self) {
        self.awake.clear();
        self.awake.extend(0..self.drivers.len());
    }

    /// Lists each driver's outputs afresh.
    pub(super) fn route(&mut self, seats: &mut Seats) {
        self.routes_are_stale = false;
        self.wake();
        self.routes.iter_mut().for_each(Vec::clear);
        for place in 0..seats.order.len() {
            let Some((player, seat)) = seats.at(place) else { continue };
            seat.routed = seat.revision(player);
            for output in player.graph().outputs().filter(|_| seat.routed.is_some()) {
                let pullers = self
                    .drivers
                    .iter()
                    .zip(&mut self.routes)
                    .filter(|(driver, _)| driver.kind() == output.kind());
                pullers.for_each(|(_, routes)| {
                    routes.push(Route { slot: player.id.slot, output: output.handle() })
                });
            }
        }
    }

    /// Gathers the readers that the drivers lend: those of the first of `count` threads, then the next's.
    #[inline]
    pub(super) fn lend<'a>(&'a mut self, scene: &Scene, count: usize, readers: &mut Readers<'a>) {
        let (mut drivers, mut passed) = (self.drivers.iter_mut(), 0);
        for &place in &self.awake {
            let Some(driver) = drivers.nth(place - passed) else { break };
            passed = place + 1;
            let (each, mut lent) = (readers.len() / count, 0);
            driver.lend_readers(scene, count, &mut |reader| {
                lent += 1;
                readers.insert((lent * (each + 1) - 1).min(readers.len()), reader);
            });
            assert!(
                lent == 0 || lent == count,
                "a driver lends one reader for each thread, or none"
            );
        }
    }

    /// The first point after `from` at which a driver wants the step cut.
    pub(super) fn next_cut(
        &self,
        players: &[Option<Player>],
        pace: &Pace,
        from: Time,
    ) -> Option<Time> {
        let (now, tick, mut first) = (pace.now(from), Tick::default(), None);
        for &place in &self.awake {
            let (routes, earlier) = (&self.routes[place], &self.drivers[..place]);
            let step =
                Step { players, routes, earlier, now, tick, is_first: false, rehearse: None };
            if let Some((mode, delta)) = self.drivers[place].next_cut(&step)
                && delta > Time::ZERO
            {
                first = first.into_iter().chain(pace.point_after(mode, from, delta)).min();
            }
        }
        first
    }

    #[inline]
    pub(super) fn drive(
        &mut self,
        scene: &mut Scene,
        players: &[Option<Player>],
        now: Tick,
        tick: Tick,
        is_first: bool,
    ) {
        self.awake.retain(|&place| {
            let ((earlier, rest), routes) = (self.drivers.split_at_mut(place), &self.routes[place]);
            let step =
                Step { players, routes, earlier, now, tick, is_first, rehearse: self.rehearse };
            rest[0].drive(scene, &step);
            !(routes.is_empty() && rest[0].is_at_rest())
        });
    }

    pub(super) fn begin(&mut self, scene: &Scene, player: &Player) {
        self.drivers.iter_mut().for_each(|driver| driver.begin(scene, player));
    }

    pub(super) fn release(&mut self, scene: &mut Scene, player: &Player) {
        self.drivers.iter_mut().for_each(|driver| driver.release(scene, player));
        self.routes_are_stale = true;
    }

    pub(super) fn save(&self, player: &Player) -> BTreeMap<String, serde_json::Value> {
        self.drivers
            .iter()
            .filter_map(|driver| Some((driver.kind().name().to_owned(), driver.save(player)?)))
            .collect()
    }

    pub(super) fn restore(
        &mut self,
        scene: &Scene,
        player: &Player,
        saved: &BTreeMap<String, serde_json::Value>,
    ) {
        self.begin(scene, player);
        for driver in &mut self.drivers {
            if let Some(saved) = saved.get(driver.kind().name()) {
                driver.restore(player, saved);
            }
        }
        self.routes_are_stale = true;
    }

    pub(super) fn sections(&self, scene: &Scene) -> Map {
        let mut sections = Map::new();
        self.drivers.iter().for_each(|driver| driver.write_frame(scene, &mut sections));
        sections
    }
}
