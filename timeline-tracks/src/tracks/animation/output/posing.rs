//! Poses one actor from the plans of the outputs on it.

use glam::{Quat, Vec3};
use smallvec::SmallVec;
use timeline_core::Time;
use timeline_core::prefetch::prefetch;

use super::placer::{PlacementMemory, PlanMemo};
use super::plan::OutputPlan;
use super::run::Run;
use crate::scene::{Actor, ActorId, Actors, Pose, RootDelta, Transform, rotation};

/// What is kept for one actor.
#[derive(Default)]
pub(super) struct ActorPlan {
    /// The actor that `layers` are on. Another may have taken its index since.
    pub(super) id: Option<ActorId>,
    /// The places of its outputs' plans, lowest first.
    pub(super) layers: SmallVec<[u32; 4]>,
    /// The count of drives when it was last listed to be posed.
    pub(super) listed_in: u64,
    /// Whether it has a root delta, to add to or to clear.
    moved: bool,
    /// Whether its pose interval has put off a change.
    is_behind: bool,
    /// Whether the travel of one timeline lies over that of another.
    pub(super) is_blending: bool,
    /// One for each of its outputs that places it.
    pub(super) memos: Vec<PlanMemo>,
    /// For finding how far its gaits have come.
    pub(super) memory: Option<Box<PlacementMemory>>,
}

impl ActorPlan {
    /// Whether it has to be posed in the next drive, even if nothing changes.
    #[inline]
    pub(super) fn is_unfinished(&self) -> bool {
        self.moved | self.is_behind | self.is_blending
    }
}

/// What every thread shares while actors are posed.
#[derive(Clone, Copy)]
pub(super) struct Posing<'a> {
    pub(super) plans: &'a [OutputPlan],
    /// The count of drives.
    pub(super) drive: u64,
    /// The count of the host's steps; `None` if every actor is to be posed whatever its interval.
    pub(super) step: Option<u64>,
    /// Whether this carries on a step that was split, so that root deltas add up.
    pub(super) continues: bool,
    /// The time since the step began.
    pub(super) elapsed: Time,
    /// The game's clock.
    pub(super) clock: Time,
}

/// How outputs moved an actor, in the world.
#[derive(Clone, Copy, Default)]
pub(super) struct Moved {
    /// Whether a timeline has placed it.
    pub(super) is_placed: bool,
    pub(super) delta: Option<(Vec3, Quat)>,
    /// The part that is summed step by step, in the actor's frame. It goes into the base placement.
    pub(super) summed: Option<Transform>,
}

impl Moved {
    pub(super) fn add(&mut self, from: &Transform, to: &Transform) {
        let (translation, turn) = self.delta.unwrap_or_default();
        let more = rotation::multiply(to.rotation, from.rotation.conjugate());
        self.delta =
            Some((translation + (to.position - from.position), rotation::multiply(more, turn)));
    }

    fn take_step(&mut self, step: Transform, pose: &mut Pose) {
        if step != Transform::IDENTITY {
            let (before, after) = (pose.placement(), stepped(&pose.placement(), &step));
            pose.set_placement(after);
            self.add(&before, &after);
            self.summed = Some(self.summed.map_or(step, |so_far| so_far.compose(&step)));
        }
    }
}

impl<'a> Posing<'a> {
    /// Asks for the memory of the actors that come next, a level of pointers on each turn before theirs.
    /// `entries` begin at the index `first`.
    #[inline(never)]
    pub(super) fn prefetch(
        &self,
        ahead: &[u32],
        (actors, entries, first): (&Actors, &[ActorPlan], usize),
    ) {
        let entry = |turn: usize| entries.get(*ahead.get(turn)? as usize - first);
        let plans = |turn: usize| entry(turn).into_iter().flat_map(|entry| self.layers(entry));
        entry(2).into_iter().for_each(prefetch);
        ahead.get(1).into_iter().for_each(|&index| actors.prefetch(index as usize));
        plans(1).for_each(prefetch);
        plans(0).for_each(|plan| prefetch(&plan.program.ops[..]));
    }

    /// `next` is the actor that will be posed after this one, whose memory is fetched meanwhile.
    #[inline(always)]
    pub(super) fn pose(
        &self,
        run: &mut Run<'a>,
        (id, actor): (ActorId, &mut Actor),
        next: Option<&Actor>,
        entry: &mut ActorPlan,
    ) {
        if self.is_plain(id, actor, entry) {
            return self.pose_plainly(run, actor, next, entry);
        }
        std::hint::cold_path();
        self.pose_and_move(run, (id, actor), next, entry);
    }

    /// Whether an actor has only to be posed, as nothing has moved it or is about to.
    #[inline(always)]
    fn is_plain(&self, id: ActorId, actor: &Actor, entry: &ActorPlan) -> bool {
        let is_still =
            !entry.is_unfinished() && actor.travel().is_none() && actor.is_always_posed();
        is_still
            && entry.id == Some(id)
            && !entry.layers.is_empty()
            && self.layers(entry).all(|plan| plan.is_plain)
    }

    #[inline(always)]
    fn pose_plainly(
        &self,
        run: &mut Run<'a>,
        actor: &mut Actor,
        next: Option<&Actor>,
        entry: &ActorPlan,
    ) {
        actor.rebuild_pose(
            next,
            #[inline(always)]
            |pose| {
                for plan in self.layers(entry).filter(|plan| plan.has_tree) {
                    run.queue(&plan.program, 0, pose, plan.gain);
                }
                run.flush(pose);
            },
        );
    }

    #[inline(never)]
    fn pose_and_move(
        &self,
        run: &mut Run<'a>,
        (id, actor): (ActorId, &mut Actor),
        next: Option<&Actor>,
        entry: &mut ActorPlan,
    ) {
        let mut moved = Moved::default();
        if std::mem::take(&mut entry.moved) {
            let so_far = actor.root_delta();
            moved.delta = self.continues.then_some((so_far.translation, so_far.rotation));
            actor.set_root_delta(RootDelta::NONE);
        }
        let earlier = moved.delta;
        if entry.id != Some(id) || entry.layers.is_empty() {
            entry.is_behind = false;
            entry.memos.clear();
            actor.reset_pose();
        } else if self.step.is_some_and(|step| actor.skips_turn(step + id.index() as u64)) {
            entry.is_behind = true;
            let moves = |plan: &OutputPlan| plan.sums_motion() || plan.placer.is_some();
            if self.layers(entry).any(moves) {
                actor.rebuild_placement(|pose| self.lay(run, entry, pose, false, &mut moved));
            }
        } else {
            entry.is_behind = false;
            run.is_supplied = actor.supplied_pose().is_some();
            actor.rebuild_pose(next, |pose| self.lay(run, entry, pose, true, &mut moved));
        }
        let is_travelling = moved.is_placed | entry.is_blending | actor.travel().is_some();
        if is_travelling | moved.delta.is_some() {
            self.record_motion(actor, entry, moved, (earlier, is_travelling));
        }
    }

    /// Gives an actor its root delta. `earlier` is what the step's earlier parts have added to that.
    #[inline(never)]
    fn record_motion(
        &self,
        actor: &mut Actor,
        entry: &mut ActorPlan,
        mut moved: Moved,
        (earlier, is_travelling): (Option<(Vec3, Quat)>, bool),
    ) {
        if let Some(step) = moved.summed.filter(|_| actor.applies_root_motion()) {
            actor.set_start_placement(stepped(&actor.start_placement(), &step));
        }
        if is_travelling {
            self.follow_travel(
                actor,
                entry,
                &mut moved,
                Moved { delta: earlier, ..Moved::default() },
            );
        }
        if let Some((translation, turn)) = moved.delta {
            actor.set_root_delta(RootDelta::new(translation, turn, self.elapsed.as_secs_f32()));
            entry.moved = true;
        }
    }

    /// Lays a plan that was compiled for a release over its actor's base pose, for good.
    pub(super) fn keep(run: &mut Run<'a>, plan: &'a OutputPlan, actor: &mut Actor) {
        let placer = plan.active_placer();
        if placer.is_none() && !plan.shows() {
            return;
        }
        actor.edit_base_pose(|pose| {
            if let Some(placer) = placer {
                let memo = &mut PlanMemo::default();
                run.place(pose, |beneath, spare| placer.place(beneath, false, (memo, spare)).0);
            }
            if plan.shows() {
                run.apply(&plan.program, 0, pose, plan.gain);
            }
        });
    }

    #[inline]
    pub(super) fn layers(&self, entry: &ActorPlan) -> impl Iterator<Item = &'a OutputPlan> + Clone {
        let plans = self.plans;
        entry.layers.iter().map(move |&place| &plans[place as usize])
    }

    /// Without `poses`, it only moves the actor.
    #[inline]
    fn lay(
        &self,
        run: &mut Run<'a>,
        entry: &mut ActorPlan,
        pose: &mut Pose,
        poses: bool,
        moved: &mut Moved,
    ) {
        let mut memo = 0;
        for layer in 0..entry.layers.len() {
            let plan = &self.plans[entry.layers[layer] as usize];
            let has_run = plan.evaluated_in == self.drive;
            if let Some(placer) = plan.active_placer() {
                entry.memos.resize_with(entry.memos.len().max(memo + 1), PlanMemo::default);
                run.place(pose, |beneath, spare| {
                    let (placement, before) =
                        placer.place(beneath, has_run, (&mut entry.memos[memo], spare));
                    before.iter().for_each(|before| moved.add(before, &placement));
                    placement
                });
                (memo, moved.is_placed) = (memo + 1, true);
            }
            if !plan.shows() {
                continue;
            }
            if has_run && plan.program.moves() {
                let motion = run.root_motion(&plan.program, pose);
                moved.take_step(motion.plus(motion, plan.gain - 1.0).to_transform(), pose);
            }
            match plan.fade_to_kept {
                _ if !poses => {}
                None => run.queue(&plan.program, 0, pose, plan.gain),
                Some(fade) => {
                    let lower = self.layers(entry).take(layer).filter(|plan| plan.shows());
                    run.fade_to_kept(&plan.program, fade, lower, pose);
                }
            }
            run.forget_root_motion();
        }
        run.flush(pose);
    }
}

/// Renormalises, as the result is the start of the next step.
pub(super) fn stepped(placement: &Transform, step: &Transform) -> Transform {
    let moved = placement.compose(step);
    Transform { rotation: rotation::normalize(moved.rotation), ..moved }
}
