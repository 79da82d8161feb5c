//! Runs operations on a pose.

mod motion;
mod parting;

use fearless_simd::Level;
use timeline_core::Time;

use super::program::{Action, Program};
use crate::scene::{Pose, Rig};
use crate::tracks::animation::{BoundClip, InputStream, PoseStream, RootMotion};
use timeline_pose::Coverage;
use timeline_pose::Lanes;
use timeline_pose::kernel::{self, Shares, WHOLE};

/// One thread's spare buffers. They grow to what the deepest tree needs, and are then reused.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Scratch {
    poses: Vec<Pose>,
    coverages: Vec<Coverage>,
    totals: Vec<Vec<Lanes>>,
    inputs: Vec<InputStream>,
    /// What the jobs of the present output, and their inputs, made of the root motion; by operation.
    motions: Vec<(usize, RootMotion)>,
}

impl Scratch {
    /// A pose of the same rig as `like`, holding anything.
    #[inline]
    pub(super) fn pose(&mut self, like: &Pose) -> Pose {
        match self.poses.pop() {
            Some(pose) if std::sync::Arc::ptr_eq(pose.rig(), like.rig()) => pose,
            Some(mut pose) => {
                pose.copy_from(like);
                pose
            }
            None => like.clone(),
        }
    }

    #[inline]
    pub(super) fn give_back(&mut self, pose: Pose) {
        self.poses.push(pose);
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
    program: &'a Program,
    scratch: &'a mut Scratch,
    level: Level,
    /// Whether clips give their differences from their first frames.
    additive: bool,
    /// Whether only the stepped values of the result will be used.
    switching: bool,
}

impl<'a> Run<'a> {
    #[inline]
    pub(super) fn new(program: &'a Program, scratch: &'a mut Scratch, level: Level) -> Self {
        Self { program, scratch, level, additive: false, switching: false }
    }

    /// Moves `pose` by `amount`, at most 1, toward what an operation makes of it.
    pub(super) fn apply(&mut self, op: usize, pose: &mut Pose, amount: f32) {
        let program = self.program;
        let amount = if amount >= WHOLE { 1.0 } else { amount };
        let only_child = program.ops.get(op + 1).filter(|child| child.end == program.ops[op].end);
        match (program.ops[op].action, only_child) {
            _ if amount <= 0.0 => {}
            (Action::Sample { clip, time }, _) => {
                self.clip(&program.clips[clip as usize], time, pose, amount)
            }
            (Action::Mix | Action::Stack, Some(child)) => {
                self.apply(op + 1, pose, amount * child.weight.min(1.0))
            }
            (Action::Mix, None) => self.mix(op, pose, amount),
            (Action::Stack, None) if amount == 1.0 => {
                program
                    .children(op)
                    .for_each(|child| self.apply(child, pose, program.ops[child].weight));
            }
            (Action::Stack, None) if self.switching => {
                for child in program.children(op) {
                    self.apply(child, pose, amount * program.ops[child].weight.min(1.0));
                }
            }
            (Action::Stack, None) => {
                let mut whole = self.scratch.copy(pose);
                self.apply(op, &mut whole, 1.0);
                if amount >= 0.5 && !pose.stepped().is_empty() {
                    self.switch(op, pose, amount, &mut whole);
                }
                self.blend_covered(op, pose, &whole, amount);
                self.scratch.give_back(whole);
            }
            (Action::Layer { mask, additive, keeps_placement }, _) => {
                let placement = keeps_placement.then(|| pose.placement());
                let mask = mask.map(|mask| &*program.masks[mask as usize]);
                self.layer(
                    op + 1,
                    mask,
                    additive,
                    pose,
                    amount * program.ops[op + 1].weight.min(1.0),
                );
                placement.into_iter().for_each(|placement| pose.set_placement(placement));
            }
            // A lone pose does not differ from its first frame.
            (Action::Captured { .. }, _) if self.additive => {}
            (Action::Captured { pose: held }, _) => {
                self.blend_covered(op, pose, &program.poses[held as usize], amount)
            }
            (Action::Job { job }, _) => self.job(op, job as usize, pose, amount),
        }
    }

    /// Gives `whole` the stepped values that a stack's layers would each give alone at `amount`.
    /// A lone layer switches on the product of its weights, and other layers must not change that.
    #[cold]
    fn switch(&mut self, op: usize, beneath: &Pose, amount: f32, whole: &mut Pose) {
        let ops = &self.program.ops[op..self.program.ops[op].end as usize];
        // A job is called once a step.
        if ops.iter().any(|op| matches!(op.action, Action::Job { .. })) {
            return;
        }
        let mut switched = self.scratch.copy(beneath);
        self.switching = true;
        self.apply(op, &mut switched, amount);
        self.switching = false;
        whole.channels_mut().2.clone_from_slice(switched.stepped());
        self.scratch.give_back(switched);
    }

    #[inline]
    fn blend(&self, pose: &mut Pose, from: &Pose, coverage: &Coverage, share: f32) {
        kernel::blend(self.level, pose, from, coverage, Shares::Even(share));
    }

    fn blend_covered(&mut self, op: usize, pose: &mut Pose, from: &Pose, share: f32) {
        let mut coverage = self.scratch.coverage(pose.rig());
        self.cover(op, pose.rig(), &mut coverage);
        self.blend(pose, from, &coverage, share);
        self.scratch.coverages.push(coverage);
    }

    /// Writes a clip's channels into a spare pose, whose other channels come to hold anything.
    #[inline]
    fn sample(&mut self, clip: &BoundClip, time: Time, spare: &mut Pose) {
        clip.sample_on(self.level, time, spare);
        if self.additive {
            let mut first = self.scratch.copy(spare);
            clip.sample_on(self.level, Time::ZERO, &mut first);
            kernel::subtract(self.level, spare, &first);
            self.scratch.give_back(first);
        }
    }

    fn clip(&mut self, clip: &BoundClip, time: Time, pose: &mut Pose, amount: f32) {
        if amount == 1.0 && !self.additive {
            return clip.sample_on(self.level, time, pose);
        }
        let mut sampled = self.scratch.pose(pose);
        self.sample(clip, time, &mut sampled);
        self.blend(pose, &sampled, clip.coverage(), amount);
        self.scratch.give_back(sampled);
    }

    fn mix(&mut self, op: usize, pose: &mut Pose, amount: f32) {
        let program = self.program;
        let Some((first, time)) = program.sample_at(op + 1) else {
            return self.mix_by_channel(op, pose, amount);
        };
        let mut total = program.ops[op + 1].weight;
        for child in program.children(op).skip(1) {
            match program.sample_at(child) {
                Some((clip, _)) if clip.coverage() == first.coverage() => {}
                Some(second) if program.ops[op].end as usize == op + 3 => {
                    let weights = [op + 1, child].map(|child| program.ops[child].weight);
                    return self.mix_pair([(first, time), second], weights, pose, amount);
                }
                _ => return self.mix_by_channel(op, pose, amount),
            }
            total += program.ops[child].weight;
        }
        // All the clips key the same channels, so one weight serves for each clip.
        let amount = if total >= WHOLE { amount } else { amount * total };
        let mut apart = (amount < 1.0 || self.additive).then(|| self.scratch.pose(pose));
        let mixed = apart.as_mut().unwrap_or(&mut *pose);
        let mut next = self.scratch.pose(mixed);
        self.sample(first, time, mixed);
        total = program.ops[op + 1].weight;
        for child in program.children(op).skip(1) {
            let (Some((clip, time)), weight) =
                (program.sample_at(child), program.ops[child].weight)
            else {
                continue;
            };
            total += weight;
            self.sample(clip, time, &mut next);
            self.blend(mixed, &next, clip.coverage(), weight / total);
        }
        self.scratch.give_back(next);
        if let Some(mixed) = apart {
            self.blend(pose, &mixed, first.coverage(), amount);
            self.scratch.give_back(mixed);
        }
    }

    /// Mixes two clips that key different channels: those of each alone, then those that both key.
    fn mix_pair(
        &mut self,
        clips: [(&BoundClip, Time); 2],
        weights: [f32; 2],
        pose: &mut Pose,
        amount: f32,
    ) {
        let share = |total: f32| if total >= WHOLE { amount } else { amount * total };
        let (mut first, mut second) = (self.scratch.pose(pose), self.scratch.pose(pose));
        self.sample(clips[0].0, clips[0].1, &mut first);
        self.sample(clips[1].0, clips[1].1, &mut second);
        let ([a, b], total) = (clips.map(|(clip, _)| clip.coverage()), weights[0] + weights[1]);
        let mut part = self.scratch.coverages.pop().unwrap_or_default();
        if part.set_to(a, b, |a, b| a & !b) {
            self.blend(pose, &first, &part, share(weights[0]));
        }
        if part.set_to(a, b, |a, b| b & !a) {
            self.blend(pose, &second, &part, share(weights[1]));
        }
        if total > 0.0 && part.set_to(a, b, |a, b| a & b) {
            self.blend(&mut first, &second, &part, weights[1] / total);
            self.blend(pose, &first, &part, share(total));
        }
        self.scratch.coverages.push(part);
        self.scratch.give_back(second);
        self.scratch.give_back(first);
    }

    /// Averages each channel over the inputs that cover it.
    fn mix_by_channel(&mut self, op: usize, pose: &mut Pose, amount: f32) {
        let (program, level) = (self.program, self.level);
        let (mut mixed, mut next) = (self.scratch.pose(pose), self.scratch.pose(pose));
        let (mut all, mut own) =
            (self.scratch.coverage(pose.rig()), self.scratch.coverage(pose.rig()));
        let mut totals = self.scratch.totals.pop().unwrap_or_default();
        totals.clear();
        totals.resize(all.span_count(), Lanes::default());
        for child in program.children(op).filter(|&child| program.ops[child].weight > 0.0) {
            let coverage = if let Some((clip, time)) = program.sample_at(child) {
                self.sample(clip, time, &mut next);
                clip.coverage()
            } else {
                next.copy_from(pose);
                self.apply(child, &mut next, 1.0);
                own.clear(pose.rig());
                self.cover(child, pose.rig(), &mut own);
                &own
            };
            let shares = Shares::Joining { weight: program.ops[child].weight, totals: &mut totals };
            kernel::blend(level, &mut mixed, &next, coverage, shares);
            all.add_all(coverage);
        }
        kernel::blend(level, pose, &mixed, &all, Shares::Covering { amount, totals: &totals });
        self.scratch.poses.extend([next, mixed]);
        self.scratch.coverages.extend([own, all]);
        self.scratch.totals.push(totals);
    }

    fn layer(
        &mut self,
        child: usize,
        mask: Option<&Coverage>,
        additive: bool,
        pose: &mut Pose,
        amount: f32,
    ) {
        if let Some(mask) = mask {
            let mut unmasked = self.scratch.copy(pose);
            self.layer(child, None, additive, &mut unmasked, amount);
            self.blend(pose, &unmasked, mask, 1.0);
            self.scratch.give_back(unmasked);
        } else if additive {
            let mut difference = self.scratch.copy(pose);
            kernel::clear_difference(&mut difference);
            let outer = std::mem::replace(&mut self.additive, true);
            self.apply(child, &mut difference, amount);
            self.additive = outer;
            kernel::add(self.level, pose, &difference);
            self.scratch.give_back(difference);
        } else {
            self.apply(child, pose, amount);
        }
    }

    fn job(&mut self, op: usize, job: usize, pose: &mut Pose, amount: f32) {
        let program = self.program;
        let (job, delta) = &program.jobs[job];
        let first = self.scratch.inputs.len();
        for child in program.children(op) {
            let mut input = self.scratch.copy(pose);
            self.apply(child, &mut input, 1.0);
            let (weight, motion) = (program.ops[child].weight, self.motion_of(child, *delta));
            self.scratch.inputs.push(InputStream { pose: input, weight, motion });
        }
        let mut result = self.mix_streams(op, first, pose);
        let motion = self.motion_of(op, *delta);
        let mut stream =
            PoseStream { pose: &mut result, inputs: &self.scratch.inputs[first..], motion };
        job.lock().job.process_pose(&mut stream);
        if result.rig().id() == pose.rig().id() {
            self.blend_covered(op, pose, &result, amount);
        }
        self.scratch.give_back(result);
        let Scratch { poses, inputs, .. } = &mut *self.scratch;
        poses.extend(inputs.drain(first..).map(|input| input.pose));
    }

    /// What a mixer would make of a job's inputs, which have been evaluated already.
    fn mix_streams(&mut self, op: usize, first: usize, beneath: &Pose) -> Pose {
        let (mut result, mut mixed) = (self.scratch.copy(beneath), self.scratch.pose(beneath));
        let (mut all, mut own) =
            (self.scratch.coverage(beneath.rig()), self.scratch.coverage(beneath.rig()));
        let mut totals = self.scratch.totals.pop().unwrap_or_default();
        totals.clear();
        totals.resize(all.span_count(), Lanes::default());
        for (place, child) in (first..).zip(self.program.children(op)) {
            own.clear(beneath.rig());
            self.cover(child, beneath.rig(), &mut own);
            let InputStream { pose, weight, .. } = &self.scratch.inputs[place];
            if *weight > 0.0 {
                kernel::blend(
                    self.level,
                    &mut mixed,
                    pose,
                    &own,
                    Shares::Joining { weight: *weight, totals: &mut totals },
                );
                all.add_all(&own);
            }
        }
        kernel::blend(
            self.level,
            &mut result,
            &mixed,
            &all,
            Shares::Covering { amount: 1.0, totals: &totals },
        );
        self.scratch.give_back(mixed);
        self.scratch.coverages.extend([own, all]);
        self.scratch.totals.push(totals);
        result
    }

    /// Adds the channels that an operation can change.
    fn cover(&mut self, op: usize, rig: &Rig, coverage: &mut Coverage) {
        let program = self.program;
        match program.ops[op].action {
            Action::Sample { clip, .. } => {
                coverage.add_all(program.clips[clip as usize].coverage())
            }
            Action::Captured { .. } => coverage.add_nodes(rig),
            Action::Job { .. } => coverage.add_everything(),
            Action::Mix | Action::Stack => {
                program.children(op).for_each(|child| self.cover(child, rig, coverage))
            }
            Action::Layer { mask, keeps_placement, .. } => {
                let mut below = self.scratch.coverage(rig);
                self.cover(op + 1, rig, &mut below);
                if let Some(mask) = mask {
                    below.keep_only(&program.masks[mask as usize]);
                }
                if keeps_placement {
                    below.remove_slot(rig.placement_slot());
                }
                coverage.add_all(&below);
                self.scratch.coverages.push(below);
            }
        }
    }
}
