//! The driver's place on a stage.

use timeline_core::graph::NodeRef;
use timeline_core::{OutputKind, Time, UpdateMode};

use super::links::{Links, PlayerPlans};
use super::origins::{OriginLookup, SavedOrigin};
use super::plan::OutputPlan;
use super::posing::Posing;
use super::run::Run;
use super::{AnimationDriver, OUTPUT};
use crate::kind::{DriverSave, OutputDriver, Phase, Player, PlayerId, Step};
use crate::scene::{ActorId, Scene};

impl AnimationDriver {
    /// Whether something moves one of a player's actors by steps of its own. The base placement
    /// then depends on just when the player lets go.
    pub(crate) fn sums_motion_under(&self, player: &Player) -> bool {
        let Links { plans, actors, .. } = &self.links;
        let Some(own) = self.links.player(player.id()) else {
            // It has not been driven yet, so nothing is known of its actors.
            return player.graph().outputs().any(|output| output.kind() == OUTPUT);
        };
        let mut layers =
            own.plans.clone().flat_map(|it| &actors[plans[it as usize].actor.index()].layers);
        layers.any(|&place| {
            plans[place as usize].sums_motion() || self.is_blending(plans[place as usize].actor)
        })
    }

    /// Where the actors that a director's origins name stood when it began.
    pub(crate) fn save_origins(&self, player: PlayerId, saved: &mut Vec<SavedOrigin>) {
        self.origins.save_into(player, saved);
    }

    pub(crate) fn restore_origins(&mut self, player: PlayerId, saved: &[SavedOrigin]) {
        self.origins.restore(player, saved);
    }

    /// The plans that posed an actor in the last step, lowest first, each with its player.
    pub(crate) fn plans_on(&self, actor: ActorId) -> impl Iterator<Item = (PlayerId, &OutputPlan)> {
        let entry = self.links.actors.get(actor.index()).filter(|entry| entry.id == Some(actor));
        entry.into_iter().flat_map(|entry| &entry.layers).filter_map(|&place| {
            let plan = &self.links.plans[place as usize];
            Some((self.links.players[plan.player as usize].id?, plan))
        })
    }

    /// Updates the plans that may have changed, and lists their actors.
    #[inline]
    fn read_all(&mut self, step: &Step, scene: &Scene) {
        for place in 0..self.links.player_count {
            let Links { plans, players, actors, due, drive, .. } = &mut self.links;
            let Some(player) = players[place].id.and_then(|id| step.player(id)) else { continue };
            let own = &players[place].plans;
            // Most players have one plan, which needs only its times and weights.
            if let Some([plan]) = plans.get_mut(own.start as usize..own.end as usize)
                && plan.is_listed
                && let Some(has_changed) = plan.refill(player.graph())
            {
                if has_changed {
                    Links::list(due, actors, *drive, plan.actor.index());
                }
            } else {
                std::hint::cold_path();
                self.read(place, player, scene);
            }
        }
    }

    #[inline(never)]
    fn read(&mut self, place: usize, player: &Player, scene: &Scene) {
        let Links { plans, players, actors, due, drive, .. } = &mut self.links;
        let (own, graph) = (&mut players[place], player.graph());
        if own.listed.len() < own.plans.len() {
            own.list_changed(plans, player);
        } else {
            own.settled = None;
        }
        own.revision = graph.revision();
        let (is_directed, mut is_any_idle) = (player.director().is_some(), false);
        for &place in &own.listed[..] {
            let plan = &mut plans[place as usize];
            let has_changed = plan.refill(graph).unwrap_or_else(|| {
                let (origins, travellers) = (&mut self.origins, &self.travellers);
                let mut origins = OriginLookup { origins, player: Some(player), scene, travellers };
                let output = graph.output(plan.handle);
                output
                    .is_ok_and(|output| plan.update(output, *drive, &mut self.shared, &mut origins))
            });
            if has_changed {
                Links::list(due, actors, *drive, plan.actor.index());
            }
            plan.is_listed = plan.varies || !is_directed;
            is_any_idle |= !plan.is_listed;
        }
        if is_any_idle {
            own.listed.retain(|place| plans[*place as usize].is_listed);
        }
    }
}

impl PlayerPlans {
    /// Lists the plans with no active clip that have to be updated all the same.
    #[inline(never)]
    fn list_changed(&mut self, plans: &mut [OutputPlan], player: &Player) {
        let (graph, first) = (player.graph(), self.plans.start);
        let plans = &mut plans[first as usize..self.plans.end as usize];
        self.listed.reserve_exact(plans.len() - self.listed.len());
        // Origins are read until time first passes, and a leap may change what has been left behind.
        let director = player.director().filter(|director| {
            let has_run = self.settled.is_some() || graph.last_delta() > Time::ZERO;
            has_run && !graph.node(director.root()).is_ok_and(NodeRef::was_sought)
        });
        // A kept placement follows the host's weight even after a fade has brought the gain to zero.
        let now =
            director.map(|director| (director.gain(), director.host_weight(), director.lap()));
        let is_settled = std::mem::replace(&mut self.settled, now) == now && now.is_some();
        let mut list = |plans: &mut [OutputPlan], at: usize| {
            if !std::mem::replace(&mut plans[at].is_listed, true) {
                self.listed.push(first + at as u32);
            }
        };
        if !is_settled {
            (0..plans.len()).for_each(|at| list(plans, at));
        } else if graph.revision() != self.revision {
            for output in graph.outputs_changed_since(self.revision) {
                if let Ok(at) = plans.binary_search_by_key(&output.serial(), |plan| plan.serial) {
                    list(plans, at);
                }
            }
        }
    }
}

impl OutputDriver for AnimationDriver {
    fn kind(&self) -> OutputKind {
        OUTPUT
    }

    fn phase(&self) -> Phase {
        Phase::Pose
    }

    fn drive(&mut self, scene: &mut Scene, step: &Step) {
        self.elapsed = step.delta() + if step.is_first() { Time::ZERO } else { self.elapsed };
        self.steps += u64::from(step.is_first());
        self.clock = step.now.delta(UpdateMode::GameTime);
        if step.shows_only_releases() {
            std::hint::cold_path();
            return self.pose_released(scene);
        }
        self.begin_drive(scene);
        if self.routing.replace(step.routing()) != Some(step.routing()) {
            std::hint::cold_path();
            let outputs = step.outputs().map(|(player, output)| (Some(player.id()), output));
            self.links.relink(scene, outputs);
        }
        self.read_all(step, scene);
        let count = Some(self.steps).filter(|_| self.elapsed > Time::ZERO && !step.is_refresh());
        self.pose_due(scene, count, !step.is_first());
    }

    fn next_cut(&self, now: &Step) -> Option<(UpdateMode, Time)> {
        self.next_grid_line(now)
    }

    fn begin(&mut self, scene: &Scene, player: &Player) {
        self.list_travellers(scene, player);
        self.origins.clear(player.id());
        self.turns.clear(player.id());
    }

    fn release(&mut self, scene: &mut Scene, player: &Player) {
        let outputs = player.graph().outputs().filter(|_| !player.is_taken_back);
        for output in outputs.filter(|output| output.kind() == OUTPUT) {
            let Some(actor) = output.target().map(ActorId::from) else { continue };
            let mut plan = OutputPlan::new(output, actor, self.kept.take());
            let (origins, travellers) = (&mut self.origins, &self.travellers);
            let mut origins = OriginLookup { origins, player: Some(player), scene, travellers };
            plan.compile_kept(output, &mut self.shared, &mut origins);
            if let Some(placer) = &mut plan.placer {
                placer.turn = self.turns.get(player.id(), placer.port);
            }
            if let (id, Some(actor)) = (actor, scene.get_mut(actor)) {
                Posing::keep(&mut Run::new(&mut self.scratch[0], self.level), &plan, actor);
                if plan.active_placer().is_some() {
                    self.let_go_of_travel(player.id(), (id, actor));
                }
            }
            plan.clear();
            self.kept = Some(plan);
        }
        for place in self.links.player(player.id()).map_or(0..0, |own| own.plans.clone()) {
            let plan = &mut self.links.plans[place as usize];
            plan.clear();
            self.released.push(plan.actor.index() as u32);
        }
        self.travellers.remove(player);
        self.origins.clear(player.id());
        self.turns.clear(player.id());
    }

    fn reload(&mut self, scene: &Scene, old: &Player, new: &Player) {
        self.travellers.remove(old);
        self.list_travellers(scene, new);
        self.origins.reload(old, new);
    }

    fn forget(&mut self, player: &Player) {
        self.turns.clear(player.id());
        self.shared.placements.forget(player.graph());
        self.shared.kept.forget(player.graph());
    }

    fn save(&self, player: &Player, saved: &mut DriverSave) {
        self.turns.save(player.id(), saved);
    }

    /// Version 1 of a stage's save has the list of origins here.
    fn restore(&mut self, player: &Player, saved: &DriverSave) {
        match saved.read::<Vec<SavedOrigin>>() {
            Some(origins) => self.restore_origins(player.id(), &origins),
            None => self.turns.restore(player.id(), saved),
        }
    }

    fn set_threads(&mut self, threads: usize) {
        Self::set_threads(self, threads);
    }
}
