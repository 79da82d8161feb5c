//! The root motion of graphs built by hand, which is summed step by step.

use glam::Vec3;
use timeline_core::Time;

use super::Run;
use crate::scene::Pose;
use crate::tracks::animation::RootMotion;
use crate::tracks::animation::output::program::{Action, Program};
use timeline_pose::Planar;

impl Run<'_> {
    /// How an output's operations move the actor in this step. It must come before their poses.
    pub(in crate::tracks::animation::output) fn root_motion(
        &mut self,
        program: &Program,
        pose: &mut Pose,
    ) -> RootMotion {
        self.flush(pose);
        self.motion(program, 0, pose, RootMotion::none(Time::ZERO))
    }

    #[inline]
    pub(in crate::tracks::animation::output) fn forget_root_motion(&mut self) {
        self.scratch.motions.clear();
    }

    /// What was recorded for a job or one of its inputs.
    pub(super) fn motion_of(&self, op: usize, delta: Time) -> RootMotion {
        let recorded = self.scratch.motions.iter().find(|(place, _)| *place == op);
        recorded.map_or(RootMotion::none(delta), |(_, motion)| motion.lasting(delta))
    }

    /// Like a pose, motion is a function of what lies beneath: velocities are blended.
    fn motion(
        &mut self,
        program: &Program,
        op: usize,
        like: &Pose,
        beneath: RootMotion,
    ) -> RootMotion {
        match &program.ops[op].action {
            Action::Sample { clip, .. } => {
                let Some(stride) = program.stride(op) else { return beneath };
                let mut spare = self.scratch.pose(like);
                let step = clip.travel(stride.from, stride.to, stride.looping, &mut spare);
                self.scratch.poses.push(spare);
                let Planar { x, z, yaw } = Planar::default().plus(step, 1.0);
                let translation = Vec3::new(x as f32, 0.0, z as f32);
                RootMotion::new(Time::ZERO, translation, Vec3::Y * yaw as f32)
            }
            Action::Captured(_) | Action::Layer { mask: Some(_), .. } => {
                // Jobs below still expect their call.
                for child in program.children(op) {
                    self.motion(program, child, like, beneath);
                }
                beneath
            }
            Action::Layer { additive: true, .. } => beneath.plus(
                self.motion(program, op + 1, like, RootMotion::none(Time::ZERO)),
                program.ops[op + 1].weight.min(1.0),
            ),
            Action::Stack | Action::Layer { .. } => {
                program.children(op).fold(beneath, |so_far, child| {
                    let own = self.motion(program, child, like, so_far);
                    so_far.plus(own.plus(so_far, -1.0), program.ops[child].weight.min(1.0))
                })
            }
            Action::Mix | Action::Job { .. } => {
                let job = match &program.ops[op].action {
                    Action::Job { job, delta, .. } => Some((job, delta)),
                    _ => None,
                };
                let total: f32 = program.children(op).map(|child| program.ops[child].weight).sum();
                let mut mixed = beneath;
                for child in program.children(op) {
                    let own = self.motion(program, child, like, beneath);
                    mixed = mixed
                        .plus(own.plus(beneath, -1.0), program.ops[child].weight / total.max(1.0));
                    self.scratch.motions.extend(job.map(|_| (child, own)));
                }
                if let Some((job, delta)) = job {
                    mixed = mixed.lasting(*delta);
                    job.lock().job.process_root_motion(&mut mixed);
                    self.scratch.motions.push((op, mixed));
                }
                mixed
            }
        }
    }
}
