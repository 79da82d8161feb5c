//! A stage's drivers, in the order that they run, and the outputs that each pulls.

use std::any::Any;

use smallvec::SmallVec;
use timeline_core::{Tick, Time};

use super::replay::start_replay;
use super::roster::Roster;
use super::step_clock::StepClock;
use crate::document::Map;
use crate::kind::{
    DriverMaker, Occasion, OutputDriver, Phase, Player, PlayerId, Route, StartReplay, Step,
    find_driver,
};
use crate::scene::{ActorId, Scene};
use crate::sequence::Sequence;
use crate::tracks::animation::AnimationDriver;

pub(super) struct Drivers {
    drivers: Vec<Box<dyn OutputDriver>>,
    /// Beside `drivers`.
    routes: Vec<Vec<Route>>,
    /// The places of the drivers that are not [at rest](OutputDriver::is_at_rest), in order.
    awake: Vec<usize>,
    pub(super) routes_are_stale: bool,
    /// Counts the times that the routes were listed.
    routing: u64,
    /// By actor index: whether it has a part in a player that corrects poses, as constraints do.
    constrained: Vec<bool>,
    pub(super) threads: usize,
    /// Whether the drivers of sound are left out.
    is_silent: bool,
    /// `None` inside a replay.
    pub(super) start_replay: Option<StartReplay>,
}

impl Default for Drivers {
    /// The built-in drivers.
    fn default() -> Self {
        let mut all = Self {
            drivers: Vec::new(),
            routes: Vec::new(),
            awake: Vec::new(),
            routes_are_stale: true,
            routing: 0,
            constrained: Vec::new(),
            threads: 1,
            is_silent: false,
            start_replay: Some(start_replay),
        };
        crate::tracks::drivers().into_iter().for_each(|driver| all.add(driver, false));
        all
    }
}

impl Drivers {
    /// Adds the drivers that a sequence's tracks need, unless they are there already.
    pub(super) fn add_required_by(&mut self, sequence: &Sequence) {
        sequence.published::<DriverMaker>().for_each(|maker| self.add(maker.0(), false));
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
        self.wake();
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
        find_driver(&self.drivers)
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
        let runs = |&place: &usize| !self.is_silent || self.drivers[place].phase() != Phase::Sound;
        self.awake.extend((0..self.drivers.len()).filter(runs));
    }

    pub(super) fn set_silent(&mut self, is_silent: bool) {
        self.is_silent = is_silent;
        self.wake();
    }

    /// Lists each driver's outputs afresh.
    pub(super) fn route(&mut self, roster: &mut Roster, scene: &Scene) {
        (self.routes_are_stale, self.routing) = (false, self.routing + 1);
        self.wake();
        self.routes.iter_mut().for_each(Vec::clear);
        self.constrained.clear();
        let kinds: SmallVec<[_; 16]> =
            self.drivers.iter().map(|it| (it.kind(), corrects_poses(&**it))).collect();
        for place in 0..roster.order.len() {
            let Some((player, state)) = roster.at(place) else { continue };
            state.routed = player.routing_revision();
            let mut corrects = false;
            for output in player.graph().outputs().filter(|_| state.routed.is_some()) {
                let pullers = kinds.iter().zip(&mut self.routes);
                for ((_, is_correction), routes) in pullers.filter(|(it, _)| it.0 == output.kind())
                {
                    routes.push(Route { slot: player.id.slot, output: output.handle() });
                    corrects |= is_correction;
                }
            }
            if corrects {
                self.constrained.resize(scene.capacity(), false);
                for actor in actors_of(player) {
                    self.constrained.get_mut(actor.index()).into_iter().for_each(|it| *it = true);
                }
            }
        }
    }

    /// Whether the stage has to be evaluated at the very time that a director lets go, and driven
    /// again afterwards.
    pub(super) fn needs_exact_release(&self, player: &Player) -> bool {
        let is_constrained = |actor: ActorId| self.constrained.get(actor.index()) == Some(&true);
        (!self.constrained.is_empty() && actors_of(player).any(is_constrained))
            || self.get::<AnimationDriver>().is_some_and(|it| it.sums_motion_under(player))
    }

    /// The first point after `from` at which a driver wants the step cut. `now` is the stage's clocks there.
    #[inline]
    pub(super) fn next_cut(
        &self,
        players: &[Option<Player>],
        clocks: &StepClock,
        (from, now): (Time, &Tick),
    ) -> Option<Time> {
        let (tick, mut first) = (&Tick::default(), None);
        for &place in &self.awake {
            let (routes, earlier) = (&self.routes[place], &self.drivers[..place]);
            let (occasion, routing) = (Occasion::LaterPart, self.routing);
            let step =
                Step { players, routes, earlier, now, tick, occasion, routing, start_replay: None };
            if let Some((mode, delta)) = self.drivers[place].next_cut(&step)
                && delta > Time::ZERO
            {
                first = first.into_iter().chain(clocks.point_after(mode, from, delta)).min();
            }
        }
        first
    }

    /// `now` is the stage's clocks at the end of the part, and `tick` how far they ran in it.
    #[inline]
    pub(super) fn drive(
        &mut self,
        scene: &mut Scene,
        players: &[Option<Player>],
        (now, tick): (&Tick, &Tick),
        occasion: Occasion,
    ) {
        let Self { drivers, routes: all_routes, awake, routing, start_replay, .. } = self;
        let (routing, start_replay) = (*routing, *start_replay);
        let whole =
            Step { players, routes: &[], earlier: &[], now, tick, occasion, routing, start_replay };
        let mut turn = 0;
        while let Some(&place) = awake.get(turn) {
            let ((earlier, rest), routes) = (drivers.split_at_mut(place), &all_routes[place]);
            rest[0].drive(scene, &Step { routes, earlier, ..whole });
            if scene.has_stale_poses() {
                drive_again(&mut drivers[..=place], all_routes, scene, whole);
            }
            if routes.is_empty() && drivers[place].is_at_rest() {
                awake.remove(turn);
            } else {
                turn += 1;
            }
        }
    }

    /// Shows releases that do not [have to be exact](Self::needs_exact_release), which have changed
    /// nothing that a correction reads. `only` is the director, if there is just one.
    pub(super) fn drive_releases(
        &mut self,
        scene: &mut Scene,
        players: &[Option<Player>],
        now: &Tick,
        only: Option<PlayerId>,
    ) {
        let (tick, occasion, routing) = (&Tick::default(), Occasion::Release(only), self.routing);
        for &place in &self.awake {
            let ((earlier, rest), routes) = (self.drivers.split_at_mut(place), &self.routes[place]);
            if !routes.is_empty() && !corrects_poses(&*rest[0]) {
                let start_replay = None;
                rest[0].drive(
                    scene,
                    &Step { players, routes, earlier, now, tick, occasion, routing, start_replay },
                );
            }
        }
    }

    pub(super) fn begin(&mut self, scene: &Scene, player: &Player) {
        self.drivers.iter_mut().for_each(|driver| driver.begin(scene, player));
    }

    pub(super) fn release(&mut self, scene: &mut Scene, player: &Player) {
        self.drivers.iter_mut().for_each(|driver| driver.release(scene, player));
        self.routes_are_stale = true;
    }

    pub(super) fn sections(&self, scene: &Scene) -> Map {
        let mut sections = Map::new();
        self.drivers.iter().for_each(|driver| driver.write_frame(scene, &mut sections));
        sections
    }
}

/// Starts over for the last of `drivers`, which has changed what poses are built on and then stopped.
/// No time passes for those before it.
#[cold]
fn drive_again(
    drivers: &mut [Box<dyn OutputDriver>],
    routes: &[Vec<Route>],
    scene: &mut Scene,
    step: Step,
) {
    for (place, routes) in routes.iter().enumerate().take(drivers.len()) {
        let (earlier, rest) = drivers.split_at_mut(place);
        let step = Step { routes, earlier, ..step };
        let refresh = Step { tick: &Tick::default(), occasion: Occasion::Refresh, ..step };
        let step = if rest.len() == 1 { step } else { refresh };
        rest[0].drive(scene, &step);
    }
}

/// Whether a driver changes the poses that the animation driver has built.
fn corrects_poses(driver: &dyn OutputDriver) -> bool {
    driver.phase() <= Phase::Constraint && !(driver as &dyn Any).is::<AnimationDriver>()
}

/// The actors that a player has parts or outputs for. One may come twice.
fn actors_of(player: &Player) -> impl Iterator<Item = ActorId> {
    let targets = player.graph().outputs().filter_map(|output| output.target());
    player.bindings.iter().map(|(_, actor)| actor).chain(targets).map(ActorId::from)
}
