//! Runs an output that is fading out toward what it will leave.

use super::Run;
use crate::scene::Pose;
use crate::tracks::animation::output::parting::Parting;
use crate::tracks::animation::output::program::Program;

impl<'a> Run<'a> {
    /// Stands in for [`apply`](Self::apply). Kept values go into the base pose, where the outputs
    /// beneath will cover them: `lower` has the program, the operation and the gain of each.
    pub(in crate::tracks::animation::output) fn part(
        &mut self,
        op: usize,
        parting: Parting,
        lower: impl Iterator<Item = (&'a Program, u32, f32)>,
        pose: &mut Pose,
    ) {
        let (mut released, (kept, gain)) = (self.scratch.copy(pose), parting.kept);
        self.apply(kept as usize, &mut released, gain);
        if parting.is_supplied {
            let mut nodes = self.scratch.coverage(pose.rig());
            nodes.add_nodes(pose.rig());
            self.blend(&mut released, pose, &nodes, 1.0);
            self.scratch.coverages.push(nodes);
        }
        for (program, op, gain) in lower {
            Run::new(program, self.scratch, self.level).blend_covered(
                op as usize,
                &mut released,
                pose,
                gain,
            );
        }
        self.apply(op, pose, parting.gain);
        self.blend_covered(op, pose, &released, 1.0 - parting.fall);
        self.scratch.give_back(released);
    }
}
