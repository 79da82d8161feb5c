//! Carries on a plan's moves from where something else has put the actor down.

use timeline_core::Time;
use timeline_core::timeline::{Moment, Route};

use super::{FoldContext, Memo, Movement, Plan};
use crate::scene::{Pose, Resumption, Transform};

/// Where a plan's moves have taken an actor since it was put down.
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
        context: FoldContext,
        memo: &mut Memo,
        spare: &mut Pose,
    ) -> Option<Resumed> {
        self.resume_on((moment, moment.lap(), moment.route()), from, context, memo, spare)
    }

    /// Where the actor was when the playhead had `ago.1` left to run to the moment `ago.0`.
    pub(in crate::tracks::animation) fn resume_before(
        &self,
        ago: (&Moment, Time),
        from: Resumption,
        context: FoldContext,
        memo: &mut Memo,
        spare: &mut Pose,
    ) -> Transform {
        let resumed = self.before(ago, memo, |then @ (moment, _, route), memo| {
            let leg = route.legs(moment.time()).last()?;
            let is_put_down = (leg.depth, leg.end) > (from.depth, from.time);
            is_put_down.then(|| self.resume_on(then, from, context, memo, spare))?
        });
        resumed.map_or(from.place, |it| it.place)
    }

    fn resume_on(
        &self,
        (moment, lap, route): (&Moment, i64, &Route),
        from: Resumption,
        context: FoldContext,
        memo: &mut Memo,
        spare: &mut Pose,
    ) -> Option<Resumed> {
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
                FoldContext { since, landing: leg.landing, route: Some(route), ..context };
            place = match leg.landing {
                Some(_) => self.after_leg(leg.end, place, context, spare),
                None => self.fold_last_leg((moment, lap), place, context, memo, spare),
            };
        }
        Some(Resumed { place, is_set: is_set? })
    }
}
