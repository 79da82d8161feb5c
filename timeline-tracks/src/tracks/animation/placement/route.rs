//! Folds a plan's moves over the laps and legs that lie behind the playhead.

use timeline_core::timeline::{Leap, Moment, Route};
use timeline_core::{Time, Wrap};

use super::{FoldContext, Memo, Plan};
use crate::scene::{Pose, Transform, rotation};

impl Plan {
    /// Where the actor is as the last leg of a route begins.
    pub(super) fn start_of_last_leg(
        &self,
        lap: i64,
        route: &Route,
        beneath: Transform,
        context: FoldContext,
        spare: &mut Pose,
    ) -> Transform {
        let straight_laps = lap - route.count(Leap::is_seam).cast_signed();
        let (mut placement, mut since) =
            (self.after_laps(straight_laps, beneath, context, spare), Time::ZERO);
        for (cycle, rounds) in route.cycles() {
            let mut go_round = |start: Transform| {
                cycle.iter().fold(start, |placement, leap| {
                    let since = std::mem::replace(&mut since, leap.to());
                    let landing = (!leap.is_seam()).then_some(leap.to());
                    self.after_leg(
                        leap.from(),
                        placement,
                        FoldContext { since, landing, ..context },
                        spare,
                    )
                })
            };
            // The first round begins elsewhere than the others, so it is not repeated.
            placement = repeat(rounds.cast_signed() - 1, go_round(placement), go_round);
        }
        placement
    }

    /// Where lap number `laps` begins, if those before it ran straight.
    pub(super) fn after_laps(
        &self,
        laps: i64,
        beneath: Transform,
        context: FoldContext,
        spare: &mut Pose,
    ) -> Transform {
        let context = FoldContext { rise: 1.0, since: Time::ZERO, landing: None, ..context };
        repeat(laps, beneath, |start| self.after_leg(self.timeline.length(), start, context, spare))
    }

    /// Where a leg that ends at `end` leaves the actor.
    pub(super) fn after_leg(
        &self,
        end: Time,
        beneath: Transform,
        context: FoldContext,
        spare: &mut Pose,
    ) -> Transform {
        if end <= context.since {
            return beneath;
        }
        let moves = self.first_move_after(context.since)..self.moves.len();
        let context = FoldContext { fall: 0.0, arcs: None, covered: None, ..context };
        self.fold_ended(moves, (&self.timeline.moment_arriving_at(end), 1), beneath, context, spare)
    }

    /// Where this plan has its actor at a time on the leg that another actor's plan is folding.
    pub(super) fn place_beside(
        &self,
        time: Time,
        beneath: Transform,
        context: FoldContext,
        spare: &mut Pose,
    ) -> Transform {
        let own = FoldContext { arcs: None, covered: None, ..context };
        let legs = context.route.into_iter().flat_map(|route| route.legs(time));
        let earlier = legs.take_while(|leg| {
            (leg.start, leg.landing) != (context.since, context.landing) && leg.landing.is_some()
        });
        let begun = earlier.fold(beneath, |placement, leg| {
            let on_leg = FoldContext { since: leg.start, landing: leg.landing, ..own };
            self.after_leg(leg.end, placement, on_leg, spare)
        });
        let moves = self.first_move_after(context.since)..self.moves.len();
        let moment = self.timeline.moment_at(time);
        self.fold(moves, &moment, begun, FoldContext { landing: None, ..own }, spare)
    }

    /// The placement where a step began, if the playhead then ran by `ran` to get to `moment`.
    pub(in crate::tracks::animation) fn place_before(
        &self,
        ago: (&Moment, Time),
        beneath: Transform,
        context: FoldContext,
        memo: &mut Memo,
        spare: &mut Pose,
    ) -> Transform {
        self.before(ago, memo, |then, memo| self.place_on(then, beneath, context, memo, spare))
    }

    /// Visits the moment, lap and route at which the playhead had `ran` left to run to `moment`.
    pub(super) fn before<T>(
        &self,
        (moment, mut ran): (&Moment, Time),
        memo: &mut Memo,
        visit: impl FnOnce((&Moment, i64, &Route), &mut Memo) -> T,
    ) -> T {
        let (mut route, length) = (std::mem::take(&mut memo.earlier_route), self.timeline.length());
        route.copy_from(moment.route());
        let (mut time, mut lap) = (moment.time(), moment.lap());
        while ran > time - route.last_landing()
            && let Some(leap) = route.pop()
        {
            (ran, time, lap) =
                (ran - (time - leap.to()), leap.from(), lap - i64::from(leap.is_seam()));
        }
        time -= ran;
        if self.timeline.wrap() == Wrap::Loop && !(Time::ZERO..=length).contains(&time) {
            if time > length {
                route.cross_seam(length);
            }
            (lap, time) = (lap + time.laps(length), time.wrapped(length));
        }
        let result = visit((&self.timeline.moment_at(time), lap, &route), memo);
        memo.earlier_route = route;
        result
    }

    /// The length of all the laps and legs that lead to a moment.
    pub(in crate::tracks::animation) fn played(&self, moment: &Moment) -> Time {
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
    mut round: impl FnMut(Transform) -> Transform,
) -> Transform {
    if count == 0 {
        return start;
    }
    let first = round(start);
    if count == 1 {
        return first;
    }
    let second = round(first);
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
