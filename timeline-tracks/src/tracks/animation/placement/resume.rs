//! Carries on a plan's moves from where something else has put the actor down.

use timeline_core::timeline::Moment;

use super::{FoldContext, Memo, Movement, Plan};
use crate::scene::{Resumption, Transform};

/// Where a plan's moves have taken an actor since it was put down.
pub(crate) struct Resumed {
    pub(crate) place: Transform,
    /// Whether a move that has begun since then sets its position, its rotation and its scale.
    pub(crate) is_set: [bool; 3],
}

impl Plan {
    /// `None` if no move has been under way since.
    pub fn resume(
        &self,
        moment: &Moment,
        from: Resumption,
        context: FoldContext,
        memo: &mut Memo,
    ) -> Option<Resumed> {
        let (lap, route) = (moment.lap(), moment.route());
        let (mut place, mut is_set) = (from.place, None);
        for leg in route.legs(moment.activation_time()).filter(|leg| leg.depth >= from.depth) {
            let since = if leg.depth == from.depth { from.time } else { leg.start };
            for step in self.moves_between(since, leg.end).filter(|step| since < step.span.end) {
                let parts = match &step.kind {
                    _ if step.span.start < since => [false; 3],
                    Movement::Keyed(keyed) => keyed.parts(),
                    _ => [true; 3],
                };
                let so_far: [bool; 3] = is_set.unwrap_or_default();
                is_set = Some(std::array::from_fn(|part| so_far[part] || parts[part]));
                if is_set == Some([true; 3]) {
                    break;
                }
            }
            let context =
                FoldContext { lap, since, landing: leg.landing, route: Some(route), ..context };
            place = match leg.landing {
                Some(_) => self.after_leg(leg.end, place, context),
                None => self.fold_last_leg(moment, place, context, memo),
            };
        }
        Some(Resumed { place, is_set: is_set? })
    }
}
