//! Poses actors from their animation outputs.

mod ahead;
mod compile;
mod driver;
mod gaits;
mod kept;
mod links;
mod origins;
mod placer;
mod plan;
mod port_cache;
mod posing;
mod program;
mod queries;
mod run;
#[cfg(test)]
mod test;
mod travel;
mod turns;

use std::fmt;

use fearless_simd::Level;
use links::Links;
pub(crate) use origins::SavedOrigin;
use origins::{OriginLookup, Origins};
pub(crate) use placer::PlacementMemory;
use plan::Shared;
pub(crate) use plan::{FadeToKept, OutputPlan};
use posing::{ActorPlan, Posing};
pub(crate) use program::{Action, Program};
pub(crate) use queries::PutDown;
use run::{Run, Scratch};
use timeline_core::graph::OutputRef;
use timeline_core::{OutputKind, Time};
use turns::Turns;

use crate::scene::{Actors, Scene};
use crate::threads;

/// The kind of output that poses an actor. Its target is an [`ActorId`](crate::scene::ActorId).
pub const OUTPUT: OutputKind = OutputKind::new("animation").faded();

/// Fewer actors than this stay in the cache from step to step.
const CROWD: usize = 64;

/// Builds actors' poses from animation outputs. A stage has one; it also works without a stage.
///
/// It compiles each output into a plan, and keeps that until the nodes under the output change. A
/// step reads the plans' times and weights, and poses the actors for which something has changed.
pub struct AnimationDriver {
    links: Links,
    /// The stage's count of routings that the links were made from.
    routing: Option<u64>,
    shared: Shared,
    origins: Origins,
    travellers: travel::Travellers,
    turns: Turns,
    /// The indices of the actors that players have let go of since the last drive.
    released: Vec<u32>,
    /// Spare memory for the plan of what a release leaves.
    kept: Option<OutputPlan>,
    /// The count of the host's steps, and the time since the last began. A stage may cut one into parts.
    steps: u64,
    elapsed: Time,
    /// The game's clock.
    clock: Time,
    posed: u64,
    /// One for each thread.
    scratch: Vec<Scratch>,
    level: Level,
}

impl AnimationDriver {
    /// A driver that works on the calling thread.
    pub fn new() -> Self {
        Self {
            links: Links::default(),
            routing: None,
            shared: Shared::default(),
            origins: Origins::default(),
            travellers: travel::Travellers::default(),
            clock: Time::ZERO,
            turns: Turns::default(),
            released: Vec::new(),
            kept: None,
            steps: 0,
            elapsed: Time::ZERO,
            posed: 0,
            scratch: vec![Scratch::default()],
            level: Level::new(),
        }
    }

    /// Shares the actors among up to this many tasks on the current rayon pool, when there are
    /// enough actors. The poses have the same bits for any count.
    pub fn set_threads(&mut self, threads: usize) {
        self.scratch.resize_with(threads.clamp(1, 1024), Scratch::default);
    }

    /// How many times it has compiled an output.
    pub fn compilations(&self) -> u64 {
        self.shared.compilations
    }

    /// How many times it has posed an actor.
    pub fn poses(&self) -> u64 {
        self.posed
    }

    /// Poses every actor from evaluated outputs, given lowest first. An actor that no output
    /// names returns to its base pose. `delta` is the time that the step spans.
    pub fn pose<'a>(
        &mut self,
        scene: &mut Scene,
        outputs: impl IntoIterator<Item = OutputRef<'a>>,
        delta: Time,
    ) {
        let is_posed = |output: &OutputRef| {
            output.kind() == OUTPUT
                && output.target().is_some_and(|it| scene.get(it.into()).is_some())
        };
        let outputs: smallvec::SmallVec<[_; 64]> = outputs.into_iter().filter(is_posed).collect();
        (self.routing, self.elapsed, self.clock) = (None, delta, self.clock + delta);
        self.begin_drive(scene);
        self.links.relink(scene, outputs.iter().map(|&output| (None, output)));
        let (origins, travellers) = (&mut self.origins, &self.travellers);
        let mut origins = OriginLookup { origins, player: None, scene, travellers };
        for (plan, &output) in self.links.plans.iter_mut().zip(&outputs) {
            plan.update(output, self.links.drive, &mut self.shared, &mut origins);
        }
        self.list_all(scene);
        self.pose_due(scene, None, false);
    }

    /// Lists the actors that are due whatever their outputs say.
    #[inline]
    fn begin_drive(&mut self, scene: &mut Scene) {
        self.links.drive += 1;
        self.links.fit(scene);
        self.shared.placements.begin_step(self.links.plans.len());
        let Links { plans, players, actors, due, drive, .. } = &mut self.links;
        due.iter().for_each(|&index| actors[index as usize].listed_in = *drive);
        while let Some(index) = self.released.pop() {
            Links::list(due, actors, *drive, index as usize);
        }
        scene.take_changes(|index, actor| {
            Links::list(due, actors, *drive, index);
            if actor.is_none() {
                actors[index].memos.clear();
            }
            for &place in &actors[index].layers {
                let plan = &mut plans[place as usize];
                if actor.is_none_or(|actor| actor.rig().id() != plan.rig) {
                    plan.clear();
                    players[plan.player as usize].settled = None;
                }
            }
        });
        if *drive == 1 {
            self.list_all(scene);
        }
    }

    fn list_all(&mut self, scene: &Scene) {
        let Links { actors, due, drive, .. } = &mut self.links;
        (0..scene.capacity()).for_each(|index| Links::list(due, actors, *drive, index));
    }

    /// Poses the actors that have just been let go of, and no others.
    fn pose_released(&mut self, scene: &mut Scene) {
        self.links.drive += 1;
        self.released.sort_unstable();
        self.released.dedup();
        let due = std::mem::replace(&mut self.links.due, std::mem::take(&mut self.released));
        self.pose_due(scene, None, true);
        self.released = std::mem::replace(&mut self.links.due, due);
        // Those that are left have a root delta to clear, and are due already.
        self.released.clear();
    }

    /// Poses the listed actors, and leaves those listed that the next drive has to come back to.
    #[inline]
    fn pose_due(&mut self, scene: &mut Scene, step: Option<u64>, continues: bool) {
        if self.shared.has_gaits | self.shared.has_scaled_placement | !self.turns.is_empty() {
            self.place_ahead(scene);
        }
        let Links { plans, actors: entries, due, drive, .. } = &mut self.links;
        let posing = Posing {
            plans,
            drive: *drive,
            step,
            continues,
            elapsed: self.elapsed,
            clock: self.clock,
        };
        let (count, level) = (threads::worth_using(self.scratch.len(), due.len()), self.level);
        self.posed += due.len() as u64;
        if !due.is_sorted() {
            due.sort_unstable();
        }
        let mut rest = (scene.actors_mut(), &mut entries[..]);
        let is_unfinished = if count == 1 {
            pose_each(&posing, Run::new(&mut self.scratch[0], level), due, rest)
        } else {
            let shares = due.chunks(due.len().div_ceil(count)).zip(&mut self.scratch);
            let shares = shares.map(|(due, scratch)| {
                let count = due[due.len() - 1] as usize + 1 - rest.0.first_index();
                let entries = rest.1.split_off_mut(..count).unwrap_or_default();
                (due, scratch, (rest.0.take_first(count), entries))
            });
            threads::any(shares, &|(due, scratch, actors)| {
                pose_each(&posing, Run::new(scratch, level), due, actors)
            })
        };
        if is_unfinished {
            due.retain(|&index| entries[index as usize].is_unfinished());
        } else {
            due.clear();
        }
    }
}

/// Poses the actors at some indices, in order. Returns whether any is unfinished.
#[inline]
fn pose_each<'a>(
    posing: &Posing<'a>,
    mut run: Run<'a>,
    due: &[u32],
    (mut actors, entries): (Actors, &mut [ActorPlan]),
) -> bool {
    let (first, mut is_unfinished) = (actors.first_index(), false);
    for (place, &index) in due.iter().enumerate() {
        let mut next = None;
        if due.len() >= CROWD {
            posing.prefetch(&due[place + 1..], (&actors, entries, first));
            next = due.get(place + 1).map(|&next| next as usize);
        }
        let entry = &mut entries[index as usize - first];
        if let Some((id, actor, next)) = actors.get_with_next(index as usize, next) {
            posing.pose(&mut run, (id, actor), next, entry);
            is_unfinished |= entry.is_unfinished();
        }
    }
    is_unfinished
}

impl Default for AnimationDriver {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for AnimationDriver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnimationDriver")
            .field("threads", &self.scratch.len())
            .finish_non_exhaustive()
    }
}
