//! Folds a plan's moves over the laps and legs that lie behind the playhead.

use timeline_core::Time;
use timeline_core::timeline::{Leap, Moment, Route};

use super::{FoldContext, Plan};
use crate::scene::{Transform, rotation};

impl Plan {
    /// Where the actor is as the last leg of a route begins.
    pub(super) fn start_of_last_leg(
        &self,
        route: &Route,
        beneath: Transform,
        context: FoldContext,
    ) -> Transform {
        let straight_laps = context.lap - route.count(Leap::is_seam).cast_signed();
        let (mut placement, mut since) =
            (self.after_laps(straight_laps, beneath, context), Time::ZERO);
        for (cycle, rounds) in route.cycles() {
            let mut go_round = |start: &Transform| {
                cycle.iter().fold(*start, |placement, leap| {
                    let since = std::mem::replace(&mut since, leap.to());
                    let landing = (!leap.is_seam()).then_some(leap.to());
                    self.after_leg(
                        leap.from(),
                        placement,
                        FoldContext { since, landing, ..context },
                    )
                })
            };
            // The first round begins elsewhere than the others, so it is not repeated.
            placement = repeat(rounds.cast_signed() - 1, go_round(&placement), go_round);
        }
        placement
    }

    /// Where lap number `laps` begins, if those before it ran straight.
    pub(super) fn after_laps(
        &self,
        laps: i64,
        beneath: Transform,
        context: FoldContext,
    ) -> Transform {
        let context = FoldContext { rise: 1.0, since: Time::ZERO, landing: None, ..context };
        repeat(laps, beneath, |start| self.after_leg(self.timeline.length(), *start, context))
    }

    /// Where a leg that ends at `end` leaves the actor.
    pub(super) fn after_leg(
        &self,
        end: Time,
        beneath: Transform,
        context: FoldContext,
    ) -> Transform {
        if end <= context.since {
            return beneath;
        }
        let moves = self.first_move_after(context.since)..self.moves.len();
        let context = FoldContext { lap: 1, fall: 0.0, arcs: None, covered: None, ..context };
        self.fold_ended(moves, &self.timeline.moment_arriving_at(end), beneath, context)
    }

    /// Where this plan has its actor at a time on the leg that another actor's plan is folding.
    pub(super) fn place_beside(
        &self,
        time: Time,
        beneath: Transform,
        context: FoldContext,
    ) -> Transform {
        // With the fade-out of that time, since a move that has ended must not turn as the present one falls.
        let fall = self.fading(time, context.lap).fade_out();
        let own = FoldContext { arcs: None, covered: None, fall, ..context };
        let legs = context.route.into_iter().flat_map(|route| route.legs(time));
        let earlier = legs.take_while(|leg| {
            (leg.start, leg.landing) != (context.since, context.landing) && leg.landing.is_some()
        });
        let begun = earlier.fold(beneath, |placement, leg| {
            let on_leg = FoldContext { since: leg.start, landing: leg.landing, ..own };
            self.after_leg(leg.end, placement, on_leg)
        });
        let moves = self.first_move_after(context.since)..self.moves.len();
        let moment = self.timeline.moment_at(time);
        self.fold(moves, &moment, begun, FoldContext { landing: None, ..own })
    }

    /// The length of all the laps and legs that lead to a moment.
    pub fn played(&self, moment: &Moment) -> Time {
        let straight_laps = moment.lap() - moment.route().count(Leap::is_seam).cast_signed();
        let leg = moment.legs().last().unwrap_or_default();
        self.timeline.length() * straight_laps + leg.played_before + (leg.end - leg.start)
    }
}

/// Where `count` rounds lead, or with a negative count where they came from. From the second round
/// on, each moves the actor by the same rigid motion: none at all if a round puts it in a given place.
fn repeat(
    count: i64,
    start: Transform,
    // By reference: at `opt-level` 1, "s" or "z", Rust 1.95 lets two closures that are given the same
    // value share one copy of it, which the first may overwrite (rust-lang/rust#155241).
    mut round: impl FnMut(&Transform) -> Transform,
) -> Transform {
    if count == 0 {
        return start;
    }
    let first = round(&start);
    if count == 1 {
        return first;
    }
    let second = round(&first);
    // The step is taken in the actor's own frame, which may be mirrored.
    let rigid = |placement: Transform| Transform { scale: placement.signs(), ..placement };
    let (from, to) = if count > 1 { (first, second) } else { (second, first) };
    let (mut step, mut total) = (rigid(from).localize(&rigid(to)), rigid(first));
    let mut left = count.abs_diff(1);
    while left > 0 && first != second {
        step.rotation = rotation::normalize(step.rotation);
        if left & 1 == 1 {
            total = total.compose(&step);
        }
        (step, left) = (step.compose(&step), left >> 1);
    }
    Transform { scale: first.scale, ..total }
}
