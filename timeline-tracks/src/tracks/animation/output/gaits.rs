//! Times the gaits of `move` clips by the distance that their actors have covered.

use std::sync::Arc;

use super::program::{Action, Program};
use crate::tracks::animation::moves::MeasuredGait;
use crate::tracks::animation::placement::Covered;

/// The operations that sample one clip's gait.
pub(super) struct GaitOps {
    pub clip: usize,
    pub gait: Arc<MeasuredGait>,
    pub op: usize,
    pub counter: Option<usize>,
}

impl Program {
    pub(super) fn has_gaits(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| !extras.gaits.is_empty())
    }

    pub(super) fn time_gaits(&mut self, covered: &Covered) {
        for GaitOps { clip, gait, op, counter } in self.extras.iter().flat_map(|it| &it.gaits) {
            let Action::Sample { time, .. } = &mut self.ops[*op].action else { continue };
            *time = gait.time_at(covered.of(*clip).unwrap_or(0.0), *time);
            let later = *time + MeasuredGait::COUNTER_LEAD;
            if let Some(Action::Sample { time, .. }) = counter.map(|op| &mut self.ops[op].action) {
                *time = later;
            }
        }
    }
}
