//! Which plans there are, and which player and actor each belongs to.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use smallvec::SmallVec;
use timeline_core::PlayableOutput;
use timeline_core::graph::OutputRef;

use super::plan::OutputPlan;
use super::posing::ActorPlan;
use crate::kind::PlayerId;
use crate::scene::{ActorId, Scene};

#[derive(Default)]
pub(super) struct Links {
    /// Lowest first, so that a player's are together.
    pub(super) plans: Vec<OutputPlan>,
    /// The first `player_count` are in use. The rest keep their memory.
    pub(super) players: Vec<PlayerPlans>,
    pub(super) player_count: usize,
    /// By actor index.
    pub(super) actors: Vec<ActorPlan>,
    /// The indices of the actors that the present drive has to pose.
    pub(super) due: Vec<u32>,
    /// Counts the drives.
    pub(super) drive: u64,
    /// By player index, its place in `players`.
    places: Vec<u32>,
    /// The plans as they were, while they are linked again.
    old: Vec<Option<OutputPlan>>,
    old_places: HashMap<PlayableOutput, usize>,
    /// Oldest first, so that a director that is restarted gets each plan's memory back.
    spare: VecDeque<OutputPlan>,
}

/// The plans of one player.
#[derive(Default)]
pub(super) struct PlayerPlans {
    /// `None` for outputs that are posed without a stage.
    pub(super) id: Option<PlayerId>,
    pub(super) plans: Range<u32>,
    /// Its graph's revision when it was last read.
    pub(super) revision: u64,
    /// The plans that each step has to update.
    pub(super) listed: SmallVec<[u32; 2]>,
    /// What the other plans last saw of their director: its gain, and its lap.
    pub(super) settled: Option<(f32, f32, i64)>,
}

impl Links {
    /// Lists an actor to be posed in this drive.
    #[inline]
    pub(super) fn list(due: &mut Vec<u32>, actors: &mut [ActorPlan], drive: u64, index: usize) {
        if let Some(actor) = actors.get_mut(index)
            && std::mem::replace(&mut actor.listed_in, drive) != drive
        {
            due.push(index as u32);
        }
    }

    /// Makes room for every actor of a scene.
    #[inline]
    pub(super) fn fit(&mut self, scene: &Scene) {
        if self.actors.len() != scene.capacity() {
            self.actors.resize_with(scene.capacity(), ActorPlan::default);
            self.due.retain(|&index| (index as usize) < scene.capacity());
            self.due.reserve(scene.capacity());
        }
    }

    pub(super) fn player(&self, id: PlayerId) -> Option<&PlayerPlans> {
        let player = self.players.get(*self.places.get(id.index())? as usize)?;
        (player.id == Some(id)).then_some(player)
    }

    /// Takes these outputs, lowest first, in place of those that it had. An output that it had
    /// keeps its plan, and each actor whose outputs may have changed is listed.
    #[inline(never)]
    pub(super) fn relink<'a>(
        &mut self,
        scene: &Scene,
        outputs: impl Iterator<Item = (Option<PlayerId>, OutputRef<'a>)>,
    ) {
        self.old.extend(self.plans.drain(..).map(Some));
        for plan in self.old.iter().flatten() {
            let index = plan.actor.index();
            if self.actors.get(index).is_some_and(|actor| actor.layers.len() > 1) {
                // Their order may be another.
                Self::list(&mut self.due, &mut self.actors, self.drive, index);
            }
            self.actors.get_mut(index).into_iter().for_each(|actor| actor.layers.clear());
        }
        let (mut players, mut next_old) = (0, 0);
        for (id, output) in outputs {
            let target = output.target().map(ActorId::from);
            let Some(actor) = target.filter(|&actor| scene.get(actor).is_some()) else { continue };
            let place = self.plans.len() as u32;
            if players == 0 || self.players[players - 1].id != id {
                self.begin_player(players, id, place);
                players += 1;
            }
            self.players[players - 1].plans.end = place + 1;
            let mut plan = self.plan_for(output, actor, &mut next_old);
            (plan.player, plan.is_listed) = (players as u32 - 1, false);
            self.plans.push(plan);
            self.actors[actor.index()].id = Some(actor);
            self.actors[actor.index()].layers.push(place);
        }
        self.players[players..].iter_mut().for_each(|unused| unused.id = None);
        self.player_count = players;
        for mut plan in self.old.drain(..).flatten() {
            Self::list(&mut self.due, &mut self.actors, self.drive, plan.actor.index());
            plan.clear();
            self.spare.push_back(plan);
        }
        // So that linking the same outputs again, or fewer, allocates nothing.
        self.old.reserve(self.plans.len());
        self.old_places.clear();
        self.old_places.reserve(self.plans.len());
        self.spare.reserve(self.plans.len());
    }

    fn begin_player(&mut self, place: usize, id: Option<PlayerId>, first: u32) {
        self.players.resize_with(self.players.len().max(place + 1), PlayerPlans::default);
        let player = &mut self.players[place];
        (player.id, player.plans, player.settled) = (id, first..first, None);
        player.listed.clear();
        if let Some(index) = id.map(PlayerId::index) {
            self.places.resize(self.places.len().max(index + 1), 0);
            self.places[index] = place as u32;
        }
    }

    /// Outputs mostly come in the order that they had, so the search begins at `next_old`.
    fn plan_for(&mut self, output: OutputRef, actor: ActorId, next_old: &mut usize) -> OutputPlan {
        let is_it = |plan: &OutputPlan| plan.handle == output.handle() && plan.actor == actor;
        if !self.old.get(*next_old).and_then(Option::as_ref).is_some_and(is_it) {
            if self.old_places.is_empty() {
                let places = self.old.iter().enumerate();
                self.old_places
                    .extend(places.filter_map(|(at, it)| Some((it.as_ref()?.handle, at))));
            }
            *next_old = self.old_places.get(&output.handle()).copied().unwrap_or(*next_old);
        }
        if let Some(plan) =
            self.old.get_mut(*next_old).and_then(|it| it.take_if(|plan| is_it(plan)))
        {
            *next_old += 1;
            return plan;
        }
        OutputPlan::new(output, actor, self.spare.pop_front())
    }
}
