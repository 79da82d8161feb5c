//! The memory that the next evaluation will touch, a level of pointers at a time.

use super::PlayableGraph;
use crate::prefetch::prefetch;

/// A graph with more nodes or outputs at work than this is asked for only in part.
const MOST: usize = 16;

impl PlayableGraph {
    /// Asks for the memory that is due when this many other graphs will be evaluated first.
    #[doc(hidden)]
    #[inline]
    pub fn prefetch(&self, turns_ahead: usize) {
        let live = self.live.iter().take(MOST);
        match turns_ahead {
            4 => {
                prefetch(&self.live[..]);
                prefetch(&self.output_order[..]);
                self.outputs.prefetch_all();
            }
            3 => live.for_each(|playable| self.nodes.prefetch(playable.0)),
            2 => {
                for node in live.filter_map(|playable| self.nodes.get(playable.0)) {
                    node.behaviour.as_deref().into_iter().for_each(prefetch);
                    node.inputs.prefetch();
                }
            }
            _ => {}
        }
    }
}
