//! Runs operations on a pose.
//!
//! Clips and mixes of clips are only queued, so that all of an actor's, from any number of outputs,
//! go through the pose kernel in one call. Any other operation first flushes the queue.

mod fade_to_kept;
mod motion;

use std::cell::RefCell;

use fearless_simd::Level;
use timeline_core::Time;
use timeline_pose::{Coverage, MixBuffers, Mixes, WHOLE, kernel};

use super::program::{Action, Op, Program};
use crate::scene::{Pose, Rig, Transform};
use crate::tracks::animation::job::SharedJob;
use crate::tracks::animation::{BoundClip, InputStream, PoseStream, RootMotion};

/// One thread's spare buffers. They grow to what the deepest tree needs, and are then reused.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Scratch {
    mixes: Mixes<'static>,
    buffers: MixBuffers,
    poses: Vec<Pose>,
    coverages: Vec<Coverage>,
    /// The evaluated inputs of the mixes and jobs that are under way, and beside them their channels.
    inputs: Vec<InputStream>,
    input_coverages: Vec<Coverage>,
    /// What the jobs of the present output, and their inputs, made of the root motion; by operation.
    motions: Vec<(usize, RootMotion)>,
}

impl Scratch {
    /// A pose of the same rig as `like`, holding anything.
    #[inline]
    fn pose(&mut self, like: &Pose) -> Pose {
        match self.poses.pop() {
            Some(pose) if std::sync::Arc::ptr_eq(pose.rig(), like.rig()) => pose,
            Some(mut pose) => {
                pose.copy_from(like);
                pose
            }
            None => like.clone(),
        }
    }

    fn copy(&mut self, of: &Pose) -> Pose {
        let Some(mut pose) = self.poses.pop() else { return of.clone() };
        pose.copy_from(of);
        pose
    }

    fn coverage(&mut self, rig: &Rig) -> Coverage {
        let mut coverage = self.coverages.pop().unwrap_or_default();
        coverage.clear(rig);
        coverage
    }
}

pub(super) struct Run<'a> {
    scratch: &'a mut Scratch,
    /// What has been queued for the pose at hand.
    queued: Mixes<'a>,
    level: Level,
    /// Whether the host has supplied the pose that the actor's began as.
    pub(super) is_supplied: bool,
    /// Whether clips give their differences from their first frames.
    additive: bool,
    /// Whether only the stepped values of the result will be used.
    switching: bool,
}

impl Drop for Run<'_> {
    #[inline]
    fn drop(&mut self) {
        self.scratch.mixes = std::mem::take(&mut self.queued).recycle();
    }
}

impl<'a> Run<'a> {
    #[inline]
    pub(super) fn new(scratch: &'a mut Scratch, level: Level) -> Self {
        let queued = std::mem::take(&mut scratch.mixes);
        Self { scratch, queued, level, is_supplied: false, additive: false, switching: false }
    }

    /// Moves `pose` by `amount`, at most 1, toward what an operation makes of it.
    #[inline(never)]
    pub(super) fn apply(&mut self, program: &'a Program, op: usize, pose: &mut Pose, amount: f32) {
        self.queue(program, op, pose, amount);
        self.flush(pose);
    }

    /// Lays what has been queued over the pose that it was queued for.
    #[inline(always)]
    pub(super) fn flush(&mut self, pose: &mut Pose) {
        if !self.queued.is_empty() {
            self.queued.apply(self.level, pose, &mut self.scratch.buffers);
        }
    }

    /// Gives the actor the placement that `place` makes of its present one, with a spare pose to sample into.
    #[inline(never)]
    pub(super) fn place(
        &mut self,
        pose: &mut Pose,
        place: impl FnOnce(Transform, &RefCell<Pose>) -> Transform,
    ) {
        self.flush(pose);
        let spare = self.scratch.pose(pose).into();
        pose.set_placement(place(pose.placement(), &spare));
        self.scratch.poses.push(spare.into_inner());
    }

    /// As [`apply`](Self::apply), but the pose may need a [`flush`](Self::flush) before it is read.
    #[inline(always)]
    pub(super) fn queue(&mut self, program: &'a Program, op: usize, pose: &mut Pose, amount: f32) {
        let Some((op, amount)) = self.queue_clips(&program.ops, op, amount) else { return };
        std::hint::cold_path();
        self.queue_other(program, op, pose, amount);
    }

    /// Goes down through the operations that only scale their one child, and queues the clip or the
    /// mix of clips that it comes to. It returns any other operation, with its amount.
    #[inline(always)]
    fn queue_clips(
        &mut self,
        ops: &'a [Op],
        mut place: usize,
        mut amount: f32,
    ) -> Option<(usize, f32)> {
        let can_queue = |clip: &BoundClip| clip.is_packed() && !self.additive;
        loop {
            amount = if amount >= WHOLE { 1.0 } else { amount };
            let (op, below) =
                ops[place..ops[place].end as usize].split_first().filter(|_| amount > 0.0)?;
            match (&op.action, below) {
                (Action::Sample { clip, time, .. }, _) if can_queue(clip) => {
                    self.queued.add_clip(clip, *time, 1.0);
                }
                (
                    Action::Mix
                    | Action::Stack
                    | Action::Layer { mask: None, additive: false, keeps_placement: false },
                    [child, ..],
                ) if child.end == op.end => {
                    (place, amount) = (
                        place + 1,
                        if child.weight < 1.0 { amount * child.weight } else { amount },
                    );
                    continue;
                }
                (Action::Mix, _)
                    if below.iter().all(
                        |it| matches!(&it.action, Action::Sample { clip, .. } if can_queue(clip)),
                    ) =>
                {
                    for child in below {
                        if let Action::Sample { clip, time, .. } = &child.action {
                            self.queued.add_clip(clip, *time, child.weight);
                        }
                    }
                }
                _ => return Some((place, amount)),
            }
            self.queued.close(amount);
            return None;
        }
    }

    #[inline(never)]
    fn queue_other(&mut self, program: &'a Program, op: usize, pose: &mut Pose, amount: f32) {
        if matches!(program.ops[op].action, Action::Stack) && (amount == 1.0 || self.switching) {
            for child in program.children(op) {
                self.queue(program, child, pose, amount * program.ops[child].weight.min(1.0));
            }
        } else {
            self.flush(pose);
            self.apply_apart(program, op, pose, amount);
        }
    }

    /// Runs an operation that needs poses of its own.
    #[inline(never)]
    fn apply_apart(&mut self, program: &'a Program, op: usize, pose: &mut Pose, amount: f32) {
        match &program.ops[op].action {
            Action::Sample { clip, time, .. } if amount == 1.0 && !self.additive => {
                clip.sample_on(self.level, *time, pose);
            }
            Action::Sample { clip, time, .. } => {
                let sampled = self.sample(clip, *time, pose);
                self.blend(pose, &sampled, clip.coverage(), amount);
                self.scratch.poses.push(sampled);
            }
            Action::Mix => {
                let first = self.evaluate_inputs(program, op, pose, None);
                self.mix_inputs(first, pose, amount);
                self.drop_inputs(first);
            }
            Action::Stack => {
                let mut whole = self.scratch.copy(pose);
                self.apply(program, op, &mut whole, 1.0);
                if amount >= 0.5 && !pose.stepped().is_empty() {
                    self.switch(program, op, pose, amount, &mut whole);
                }
                self.blend_covered(program, op, pose, &whole, amount);
                self.scratch.poses.push(whole);
            }
            Action::Layer { mask, additive, keeps_placement } => {
                let placement = keeps_placement.then(|| pose.placement());
                let amount = amount * program.ops[op + 1].weight.min(1.0);
                self.layer(program, op + 1, (mask.as_deref(), *additive), pose, amount);
                placement.into_iter().for_each(|placement| pose.set_placement(placement));
            }
            // A lone pose does not differ from its first frame.
            Action::Captured(place) => {
                if let Some(held) = program.captured(*place).filter(|_| !self.additive) {
                    self.blend_covered(program, op, pose, held, amount);
                }
            }
            Action::Job { job, delta, .. } => self.job(program, op, (job, *delta), pose, amount),
        }
    }

    /// Gives `whole` the stepped values that a stack's layers would each give alone at `amount`.
    /// A lone layer switches on the product of its weights, and other layers must not change that.
    #[cold]
    fn switch(
        &mut self,
        program: &'a Program,
        op: usize,
        beneath: &Pose,
        amount: f32,
        whole: &mut Pose,
    ) {
        let ops = &program.ops[op..program.ops[op].end as usize];
        // A job is called once a step.
        if ops.iter().any(|op| matches!(op.action, Action::Job { .. })) {
            return;
        }
        let mut switched = self.scratch.copy(beneath);
        self.switching = true;
        self.apply(program, op, &mut switched, amount);
        self.switching = false;
        whole.values_mut().1.clone_from_slice(switched.stepped());
        self.scratch.poses.push(switched);
    }

    /// Moves some channels of a pose toward another's. Nothing may be queued.
    fn blend(&mut self, pose: &mut Pose, from: &Pose, coverage: &Coverage, share: f32) {
        if share > 0.0 {
            let mut mixes = std::mem::take(&mut self.queued);
            mixes.add_pose(from, coverage, 1.0);
            mixes.close(share);
            mixes.apply(self.level, pose, &mut self.scratch.buffers);
            self.queued = mixes.recycle();
        }
    }

    fn blend_covered(
        &mut self,
        program: &Program,
        op: usize,
        pose: &mut Pose,
        from: &Pose,
        share: f32,
    ) {
        let mut coverage = self.scratch.coverage(pose.rig());
        self.cover(program, op, pose.rig(), &mut coverage);
        self.blend(pose, from, &coverage, share);
        self.scratch.coverages.push(coverage);
    }

    /// A spare pose with a clip's channels. Its others hold anything.
    fn sample(&mut self, clip: &BoundClip, time: Time, like: &Pose) -> Pose {
        let mut sampled = self.scratch.pose(like);
        clip.sample_on(self.level, time, &mut sampled);
        if self.additive {
            let mut first = self.scratch.copy(&sampled);
            clip.sample_on(self.level, Time::ZERO, &mut first);
            kernel::subtract(self.level, &mut sampled, &first);
            self.scratch.poses.push(first);
        }
        sampled
    }

    /// Evaluates each child of a mix, or of a job that has run for `delta`, over the pose beneath.
    /// Returns the place of the first among the scratch's inputs.
    fn evaluate_inputs(
        &mut self,
        program: &'a Program,
        op: usize,
        beneath: &Pose,
        delta: Option<Time>,
    ) -> usize {
        let first = self.scratch.inputs.len();
        for child in program.children(op) {
            let pose = match &program.ops[child].action {
                // A job may read any channel of its inputs.
                Action::Sample { clip, time, .. } if delta.is_none() => {
                    self.sample(clip, *time, beneath)
                }
                _ => {
                    let mut pose = self.scratch.copy(beneath);
                    self.apply(program, child, &mut pose, 1.0);
                    pose
                }
            };
            let mut coverage = self.scratch.coverage(beneath.rig());
            self.cover(program, child, beneath.rig(), &mut coverage);
            let motion = self.motion_of(child, delta.unwrap_or_default());
            self.scratch.inputs.push(InputStream {
                pose,
                weight: program.ops[child].weight,
                motion,
            });
            self.scratch.input_coverages.push(coverage);
        }
        first
    }

    fn mix_inputs(&mut self, first: usize, pose: &mut Pose, amount: f32) {
        let mut mixes = std::mem::take(&mut self.queued);
        let inputs =
            self.scratch.inputs[first..].iter().zip(&self.scratch.input_coverages[first..]);
        for (input, coverage) in inputs.filter(|(input, _)| input.weight > 0.0) {
            mixes.add_pose(&input.pose, coverage, input.weight);
        }
        mixes.close(amount);
        mixes.apply(self.level, pose, &mut self.scratch.buffers);
        self.queued = mixes.recycle();
    }

    fn drop_inputs(&mut self, first: usize) {
        // In reverse, so that each use gets the same buffer again, which has grown to fit it.
        let Scratch { poses, coverages, inputs, input_coverages, .. } = &mut *self.scratch;
        poses.extend(inputs.drain(first..).rev().map(|input| input.pose));
        coverages.extend(input_coverages.drain(first..).rev());
    }

    fn layer(
        &mut self,
        program: &'a Program,
        child: usize,
        (mask, additive): (Option<&Coverage>, bool),
        pose: &mut Pose,
        amount: f32,
    ) {
        if let Some(mask) = mask {
            let mut unmasked = self.scratch.copy(pose);
            self.layer(program, child, (None, additive), &mut unmasked, amount);
            self.blend(pose, &unmasked, mask, 1.0);
            self.scratch.poses.push(unmasked);
        } else if additive {
            let mut difference = self.scratch.copy(pose);
            kernel::clear_difference(&mut difference);
            let outer = std::mem::replace(&mut self.additive, true);
            self.apply(program, child, &mut difference, amount);
            self.additive = outer;
            kernel::add(self.level, pose, &difference);
            self.scratch.poses.push(difference);
        } else {
            self.apply(program, child, pose, amount);
        }
    }

    fn job(
        &mut self,
        program: &'a Program,
        op: usize,
        (job, delta): (&SharedJob, Time),
        pose: &mut Pose,
        amount: f32,
    ) {
        let first = self.evaluate_inputs(program, op, pose, Some(delta));
        let mut result = self.scratch.copy(pose);
        self.mix_inputs(first, &mut result, 1.0);
        let motion = self.motion_of(op, delta);
        let mut stream =
            PoseStream { pose: &mut result, inputs: &self.scratch.inputs[first..], motion };
        job.lock().job.process_pose(&mut stream);
        if result.rig().id() == pose.rig().id() {
            self.blend_covered(program, op, pose, &result, amount);
        }
        self.scratch.poses.push(result);
        self.drop_inputs(first);
    }

    /// Adds the channels that an operation can change.
    fn cover(&mut self, program: &Program, op: usize, rig: &Rig, coverage: &mut Coverage) {
        match &program.ops[op].action {
            Action::Sample { clip, .. } => coverage.add_all(clip.coverage()),
            Action::Captured(_) => coverage.add_nodes(rig),
            Action::Job { .. } => coverage.add_everything(),
            Action::Mix | Action::Stack => {
                program.children(op).for_each(|child| self.cover(program, child, rig, coverage))
            }
            Action::Layer { mask, keeps_placement, .. } => {
                let mut below = self.scratch.coverage(rig);
                self.cover(program, op + 1, rig, &mut below);
                if let Some(mask) = mask {
                    below.keep_only(mask);
                }
                if *keeps_placement {
                    below.remove_slot(rig.placement_slot());
                }
                coverage.add_all(&below);
                self.scratch.coverages.push(below);
            }
        }
    }
}
