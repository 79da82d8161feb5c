//! Runs one actor's share of a step.

use fearless_simd::Level;
use glam::{Quat, Vec3};
use timeline_core::graph::OutputRef;
use timeline_core::prefetch::prefetch;
use timeline_core::{PlayableOutput, Time};

use super::placing::{Placing, PlanMemo};
use super::program::Program;
use super::reader::{Reader, Reading};
use super::run::{Run, Scratch};
use crate::scene::{self, Actor, Pose, RootDelta, Transform, rotation};

/// One output's work on one actor.
pub(super) struct Pass {
    pub(super) reading: Reading,
    /// The reader whose program has its operations.
    reader: u32,
    /// A place among the step's placings.
    pub(super) placing: Option<u32>,
    /// Whether a clip's root motion or a job may move the actor by a step of its own.
    pub(super) moves: bool,
    /// The pass that lies over this one.
    pub(super) next: Option<u32>,
}

impl Pass {
    #[inline]
    pub(super) fn new(reader: usize, reading: Reading) -> Self {
        Self { reading, reader: reader as u32, placing: None, moves: false, next: None }
    }
}

/// What is kept for one actor.
#[derive(Default)]
pub(super) struct Entry {
    /// Its lowest and highest passes in this step.
    pub(super) passes: Option<(u32, u32)>,
    /// Whether it has a root delta, to add to or to clear.
    moved: bool,
    /// One for each of its passes with a placing.
    memos: Vec<PlanMemo>,
    /// For each output that has moved it step by step, the last evaluation that did.
    summed: Vec<(PlayableOutput, u64)>,
}

impl Entry {
    /// Whether an output's root motion is yet to be taken. A graph in manual mode is driven in
    /// every step, but must move its actor only once for each evaluation.
    pub(super) fn is_news(&mut self, output: OutputRef) -> bool {
        const REMEMBERED: usize = 16;
        let seen = (output.handle(), output.graph().frame_id());
        if let Some(last) = self.summed.iter_mut().find(|last| last.0 == seen.0) {
            return std::mem::replace(last, seen) != seen;
        }
        self.summed.truncate(REMEMBERED);
        self.summed.insert(0, seen);
        true
    }
}

/// What every thread shares while actors are posed.
pub(super) struct Step<'a> {
    pub(super) readers: &'a [Reader],
    pub(super) passes: &'a [Pass],
    pub(super) placings: &'a [Placing],
    pub(super) landmarks: &'a [Transform],
    pub(super) level: Level,
    /// Whether this carries on a step that was split, so that root deltas add up.
    pub(super) continues: bool,
    /// The time since the step began.
    pub(super) elapsed: Time,
}

/// How passes moved an actor, in the world.
#[derive(Default)]
struct Moved {
    delta: Option<(Vec3, Quat)>,
    /// The part that is summed step by step, in the actor's frame. It goes into the base placement.
    summed: Option<Transform>,
}

impl Moved {
    fn add(&mut self, from: &Transform, to: &Transform) {
        let (translation, turn) = self.delta.unwrap_or_default();
        let more = rotation::multiply(to.rotation, from.rotation.conjugate());
        self.delta =
            Some((translation + (to.position - from.position), rotation::multiply(more, turn)));
    }
}

impl Step<'_> {
    /// Poses actors, each with the entry at its place.
    pub(super) fn pose_all(
        &self,
        scratch: &mut Scratch,
        actors: scene::Run,
        entries: &mut [Entry],
    ) {
        actors.for_each(|place, actor, next| {
            next.and(entries.get(place + 2)).into_iter().for_each(prefetch);
            self.pose(scratch, actor, next, &mut entries[place]);
        });
    }

    #[inline]
    fn pose(
        &self,
        scratch: &mut Scratch,
        actor: &mut Actor,
        next: Option<&Actor>,
        entry: &mut Entry,
    ) {
        let mut moved = Moved::default();
        if std::mem::take(&mut entry.moved) {
            let so_far = actor.root_delta();
            moved.delta = self.continues.then_some((so_far.translation, so_far.rotation));
            actor.set_root_delta(RootDelta::NONE);
        }
        match entry.passes.take() {
            Some((first, _)) => actor.rebuild_pose_before(next, |pose| {
                self.run(scratch, first, entry, pose, &mut moved)
            }),
            None => {
                entry.memos.clear();
                actor.reset_pose();
            }
        }
        if let Some(step) = moved.summed {
            let shown = actor.placement();
            actor.set_placement(stepped(&actor.base_placement(), &step));
            actor.set_current_placement(shown);
        }
        if let Some((translation, turn)) = moved.delta {
            actor.set_root_delta(RootDelta::new(translation, turn, self.elapsed.as_secs_f32()));
            entry.moved = true;
        }
    }

    /// Lays an actor's passes over its base pose for good.
    pub(super) fn keep(&self, scratch: &mut Scratch, actor: &mut Actor, entry: &mut Entry) {
        if let Some((first, _)) = entry.passes.take() {
            actor.edit_base_pose(|pose| {
                self.run(scratch, first, entry, pose, &mut Moved::default())
            });
        }
    }

    /// The program, the operation and the gain of each of an actor's passes under `top`.
    fn beneath(&self, first: u32, top: &Pass) -> impl Iterator<Item = (&Program, u32, f32)> {
        let at = |place: u32| &self.passes[place as usize];
        std::iter::successors(Some(at(first)), move |pass| pass.next.map(at))
            .take_while(move |pass| !std::ptr::eq(*pass, top))
            .filter_map(|pass| {
                Some((
                    &self.readers[pass.reader as usize].program,
                    pass.reading.op?,
                    pass.reading.gain,
                ))
            })
    }

    #[inline]
    fn run(
        &self,
        scratch: &mut Scratch,
        first: u32,
        entry: &mut Entry,
        pose: &mut Pose,
        moved: &mut Moved,
    ) {
        let (mut next, mut memo) = (Some(first), 0);
        while let Some(pass) = next.map(|place| &self.passes[place as usize]) {
            if let Some(placing) = pass.placing {
                if memo == entry.memos.len() {
                    entry.memos.push(PlanMemo::default());
                }
                let mut spare = scratch.pose(pose);
                let (placement, before) = self.placings[placing as usize].place(
                    pose.placement(),
                    self.landmarks,
                    &mut entry.memos[memo],
                    &mut spare,
                );
                scratch.give_back(spare);
                before.iter().for_each(|before| moved.add(before, &placement));
                pose.set_placement(placement);
                memo += 1;
            }
            if let Some(op) = pass.reading.op.map(|op| op as usize) {
                let (reader, gain) = (&self.readers[pass.reader as usize], pass.reading.gain);
                let mut run = Run::new(&reader.program, scratch, self.level);
                if pass.moves {
                    let motion = run.root_motion(op, pose);
                    take_step(motion.plus(motion, gain - 1.0).to_transform(), pose, moved);
                }
                match reader.extra(&pass.reading).and_then(|extra| extra.parting) {
                    None => run.apply(op, pose, gain),
                    Some(parting) => run.part(op, parting, self.beneath(first, pass), pose),
                }
                if pass.moves {
                    run.forget_root_motion();
                }
            }
            next = pass.next;
        }
    }
}

fn take_step(step: Transform, pose: &mut Pose, moved: &mut Moved) {
    if step != Transform::IDENTITY {
        let (before, after) = (pose.placement(), stepped(&pose.placement(), &step));
        pose.set_placement(after);
        moved.add(&before, &after);
        moved.summed = Some(moved.summed.map_or(step, |so_far| so_far.compose(&step)));
    }
}

/// Renormalises, as the result is the start of the next step.
fn stepped(placement: &Transform, step: &Transform) -> Transform {
    let moved = placement.compose(step);
    Transform { rotation: rotation::normalize(moved.rotation), ..moved }
}
