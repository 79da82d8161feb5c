//! Steps the nodes below a top node without walking the graph, while nothing has changed there.

use smallvec::SmallVec;

use super::{FrameData, PlayState, PlayableGraph, PlayableOutput};

/// The nodes that an output last visited below its source, in order.
#[derive(Default)]
pub(super) struct Course {
    /// The index of each node, and that of its parent.
    pub(super) visits: SmallVec<[(u32, u32); 6]>,
    /// The graph's shape at the time, if none of those nodes needed more than its clock run.
    pub(super) shape: Option<u64>,
}

impl PlayableGraph {
    /// Notes a change to which nodes a walk reaches, or to what it must do there.
    #[inline]
    pub(super) fn reshape(&mut self) {
        self.shape += 1;
        self.coverage_holds = false;
    }

    /// Does what a walk below an output's source would, if its course still holds.
    #[inline]
    pub(super) fn coast(&mut self, output: PlayableOutput, top: &FrameData) -> bool {
        let course = self.outputs.get(output.0).map(|output| &output.course);
        let holds =
            |course: &&Course| course.shape == Some(self.shape) && top.state == PlayState::Playing;
        let Some(course) = course.filter(holds) else { return false };
        let (frame_bits, mut visited) = (self.frame_id as u32, 0);
        for &(index, parent) in &course.visits {
            let delta = self.nodes[parent].clock.delta;
            let node = &mut self.nodes[index];
            // An earlier output, whose source has just begun to play, may have reached it too.
            if node.prepared != frame_bits {
                node.run_passively(delta, frame_bits, top.output);
                visited += 1;
            }
        }
        self.visited += visited;
        self.live_and_visited += visited;
        true
    }
}
