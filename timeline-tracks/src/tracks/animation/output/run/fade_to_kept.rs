//! Runs an output that is fading out toward what it will leave.

use super::Run;
use crate::scene::Pose;
use crate::tracks::animation::output::plan::{FadeToKept, OutputPlan};
use crate::tracks::animation::output::program::Program;

impl<'a> Run<'a> {
    /// Stands in for [`apply`](Self::apply). Kept values go into the base pose, where the host's pose
    /// and the `lower` outputs will cover them.
    pub(in crate::tracks::animation::output) fn fade_to_kept(
        &mut self,
        program: &'a Program,
        FadeToKept { kept, gain, fall }: FadeToKept,
        lower: impl Iterator<Item = &'a OutputPlan>,
        pose: &mut Pose,
    ) {
        self.flush(pose);
        let mut released = self.scratch.copy(pose);
        self.apply(program, kept.0 as usize, &mut released, kept.1);
        if self.is_supplied {
            let mut nodes = self.scratch.coverage(pose.rig());
            nodes.add_nodes(pose.rig());
            self.blend(&mut released, pose, &nodes, 1.0);
            self.scratch.coverages.push(nodes);
        }
        for plan in lower {
            self.blend_covered(&plan.program, 0, &mut released, pose, plan.gain);
        }
        self.apply(program, 0, pose, gain);
        self.blend_covered(program, 0, pose, &released, 1.0 - fall);
        self.scratch.poses.push(released);
    }
}
