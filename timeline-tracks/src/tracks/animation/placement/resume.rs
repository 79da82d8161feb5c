//! Carries on a plan's moves from where something else has put the actor down.

use timeline_core::timeline::Moment;

use super::{Memo, MoveKind, Plan, Setting};
use crate::scene::{Pose, Resumption, Transform};

/// Where the moves since then have taken it.
pub(crate) struct Resumed {
    pub(crate) place: Transform,
    /// Whether a move that has begun since then sets its position, its rotation and its scale.
    pub(crate) is_set: [bool; 3],
}

impl Plan {
    /// `None` if no move has been under way since.
    pub(in crate::tracks::animation) fn resume(
        &self,
        moment: &Moment,
        from: Resumption,
        setting: Setting,
        memo: &mut Memo,
        spare: &mut Pose,
    ) -> Option<Resumed> {
        let (mut place, mut is_set) = (from.place, None);
        for leg in moment.legs().filter(|leg| leg.depth >= from.depth) {
            let since = if leg.depth == from.depth { from.time } else { leg.start };
            let moves = self.moves[self.first_move_after(since)..].iter();
            let moves = moves.take_while(|step| step.cluster.start <= leg.end);
            for step in moves.filter(|step| step.span.start <= leg.end && since < step.span.end) {
                let parts = match &step.kind {
                    _ if step.span.start < since => [false; 3],
                    MoveKind::Keyed(keyed) => keyed.parts(),
                    _ => [true; 3],
                };
                let so_far: [bool; 3] = is_set.unwrap_or_default();
                is_set = Some(std::array::from_fn(|part| so_far[part] || parts[part]));
                if is_set == Some([true; 3]) {
                    break;
                }
            }
            let setting =
                Setting { since, landing: leg.landing, route: Some(moment.route()), ..setting };
            place = match leg.landing {
                Some(_) => self.after_leg(leg.end, place, setting, spare),
                None => self.fold_last_leg((moment, moment.lap()), place, setting, memo, spare),
            };
        }
        Some(Resumed { place, is_set: is_set? })
    }
}
