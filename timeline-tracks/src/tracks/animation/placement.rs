//! Where a timeline puts an actor, as a function of the timeline's time.
//!
//! A placement depends on clips that have ended, which a graph no longer visits. So it is worked
//! out from the timeline itself: a [`Plan`] lists the *moves* that the timeline makes with one
//! actor, and folds them over the placement beneath, along each leg of the run's route. Seeking
//! then equals playing, and what a jump leaps over leaves nothing behind.

mod build;
mod keyed;
mod nested;
mod resume;
mod route;
mod travel;
mod turning;
mod walk;

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use glam::{Quat, Vec3};
pub(crate) use resume::Resumed;
use timeline_core::timeline::{Moment, Route};
use timeline_core::{Time, Timeline};
pub(super) use travel::IntervalCache;
pub(super) use turning::{MOST_TICKS, TICK};

use crate::scene::{Pose, Transform};
use crate::tracks::past::arcs::{Arcs, Site, Winding};

/// The moves that one timeline makes with one actor's placement.
pub(super) struct Plan {
    pub(super) timeline: Timeline,
    /// In time order, but in track order among those that overlap.
    moves: Vec<Move>,
    /// Whether any has root motion, or goes along a path.
    pub(super) travels: bool,
    /// Whether every move is taken back at its end.
    pub(super) only_restores: bool,
    /// Whether every move is root motion that lasts, and puts the actor in no given place.
    pub(super) only_travels: bool,
    /// Whether a move ends under a weight below 1, so that what it leaves depends on how it turned.
    ends_scaled: bool,
    /// Whether the actor is a camera.
    has_lens: bool,
    /// The actors that origins name, nested ones too, by the top timeline's names.
    pub(super) references: Vec<Arc<str>>,
}

struct Move {
    span: Range<Time>,
    /// The span of all the moves that this one overlaps, directly or through others.
    cluster: Range<Time>,
    track: usize,
    /// The place of its first clip on that track.
    first: usize,
    origins: Vec<FrameStep>,
    kind: Movement,
}

enum Movement {
    Keyed(keyed::Keyed),
    Travel(travel::Travel),
    Nested(nested::Nested),
    Walk(walk::Walk),
}

/// One origin, on the way from the sequence's frame to a move's.
#[derive(Clone, Copy)]
enum FrameStep {
    /// A place among the reference actors.
    Reference(usize),
    Fixed(Transform),
}

/// All that folding the moves of a timeline needs from outside that timeline.
#[derive(Clone, Copy)]
pub(super) struct FoldContext<'a> {
    /// Any pose of the actor's rig, to sample clips into.
    spare: &'a RefCell<Pose>,
    /// The frame that keyed placements are in.
    pub(super) frame: Transform,
    /// Where the plan's reference actors stood when play began.
    pub(super) references: &'a [Transform],
    /// The product of the fade-ins and ease-ins above.
    pub(super) rise: f32,
    /// The product of the fade-outs and ease-outs above, which only `restore` heeds.
    pub(super) fall: f32,
    /// Whether to leave out everything that puts the actor in a given place.
    only_travel: bool,
    /// The lap that the leg is on, as only the first has the fade-in.
    lap: i64,
    /// Where the leg that is being folded begins. What ended by then is left out.
    since: Time,
    /// Where the playhead leaps to from the leg's end, unless it is still on the leg.
    landing: Option<Time>,
    /// The arcs of the blends that are being followed, and the way to the move at hand.
    arcs: Option<&'a RefCell<Arcs>>,
    site: Site,
    /// The route that the leg is on, unless the timeline is a nested one.
    route: Option<&'a Route>,
    /// Where `move` clips note how far they have come, for their gaits.
    pub(super) covered: Option<&'a Covered>,
}

/// For each `move` clip that is under way, the distance that its gait has covered.
#[derive(Default)]
pub(super) struct Covered(RefCell<smallvec::SmallVec<[(usize, f64); 4]>>);

impl Covered {
    fn note(&self, clip: usize, distance: f64) {
        let mut all = self.0.borrow_mut();
        all.retain(|it| it.0 != clip);
        all.push((clip, distance));
    }

    pub(super) fn of(&self, clip: usize) -> Option<f64> {
        self.0.borrow().iter().find(|it| it.0 == clip).map(|it| it.1)
    }
}

impl<'a> FoldContext<'a> {
    /// For the first leg, in the world's frame and at full weight.
    pub(super) fn new(spare: &'a RefCell<Pose>) -> Self {
        let (frame, references, lap, since, site) = Default::default();
        let (only_travel, landing, arcs, route, covered) = Default::default();
        Self {
            spare,
            frame,
            references,
            rise: 1.0,
            fall: 1.0,
            only_travel,
            lap,
            since,
            landing,
            arcs,
            site,
            route,
            covered,
        }
    }

    /// The arc for the move's blend number `blend`.
    fn winding(&self, blend: usize, turns: [Quat; 2], amount: f32) -> Winding {
        self.arcs
            .map(|arcs| arcs.borrow_mut().winding(self.site.then(blend), turns, amount))
            .unwrap_or_default()
    }

    /// As [`Transform::mix`], for the move's blend number `blend`.
    fn mix(&self, blend: usize, [a, b]: [&Transform; 2], amount: f32) -> Transform {
        self.winding(blend, [a.rotation, b.rotation], amount).mix(a, b, amount)
    }
}

/// Results that hold for many steps, so that a step's cost does not grow with the moves behind it.
/// It never changes a result.
#[derive(Default)]
pub(super) struct Memo {
    /// The placement beneath, the frame, the rise and the lap; and where the last leg of `route` begins.
    leg: Option<((Transform, Transform, f32, i64), Transform)>,
    route: Route,
    /// A count of the moves that have ended on a leg, and where they lead.
    ended: Option<(LegStart, usize, Transform)>,
    followed: turning::Followed,
}

/// A leg's first placement, the frame, the rise and the time at which the leg starts.
type LegStart = (Transform, Transform, f32, Time);

impl Plan {
    /// The placement at a moment.
    pub(super) fn place(
        &self,
        moment: &Moment,
        beneath: Transform,
        context: FoldContext,
        memo: &mut Memo,
    ) -> Transform {
        let (lap, route) = (moment.lap(), moment.route());
        let context = FoldContext { lap, route: Some(route), ..context };
        let key = (beneath, context.frame, context.rise, lap);
        let begun = match memo.leg {
            _ if lap == 0 && route.is_empty() => beneath,
            Some((old, begun)) if old == key && memo.route == *route => begun,
            _ => {
                memo.route.copy_from(route);
                let begun = self.start_of_last_leg(route, beneath, context);
                memo.leg = Some((key, begun));
                begun
            }
        };
        let context = FoldContext { since: route.last_landing(), ..context };
        self.fold_last_leg(moment, begun, context, memo)
    }

    /// Folds the moves from `context.since` up to a moment over `begun`.
    fn fold_last_leg(
        &self,
        moment: &Moment,
        begun: Transform,
        context: FoldContext,
        memo: &mut Memo,
    ) -> Transform {
        let first = self.first_move_after(context.since);
        let ended = self.moves.partition_point(|step| step.cluster.end < moment.time()).max(first);
        let key = (begun, context.frame, context.rise, context.since);
        let (done, so_far) = match memo.ended {
            Some((old, done, so_far)) if old == key && done <= ended => (done, so_far),
            _ => (first, begun),
        };
        let so_far = self.fold_ended(done..ended, moment, so_far, context);
        memo.ended = Some((key, ended, so_far));
        let (under_way, followed) = (ended..self.moves.len(), &mut memo.followed);
        self.fold_following_arcs(under_way, moment, so_far, context, followed)
    }

    /// Whether the actor is a camera that has been given no position. Fades and the host's weight
    /// blend its view with the game's, and must not also fly it in from the world's origin.
    pub(super) fn is_unplaced_camera(&self, beneath: &Transform) -> bool {
        self.has_lens && beneath.position == Vec3::ZERO
    }

    /// The product of the timeline's fade-in and its fade-out.
    pub(super) fn fade_at(&self, time: Time, lap: i64) -> f32 {
        let fading = self.fading(time.max(Time::ZERO), lap);
        fading.fade_in() * fading.fade_out()
    }

    /// The weight of the clips that move the actor at a moment, at most 1.
    pub(super) fn cover(&self, moment: &Moment) -> f32 {
        let covers = self.moves_at(moment.activation_time()).map(|step| match &step.kind {
            Movement::Travel(travel) => travel.cover(&self.timeline, moment),
            _ => self.timeline.tracks()[step.track].clips()[step.first].weight_at(moment.time()),
        });
        covers.sum::<f32>().min(1.0)
    }

    /// The moves that begin by `until`, from the first that a leg which begins at `since` may meet.
    fn moves_between(&self, since: Time, until: Time) -> impl Iterator<Item = &Move> {
        let later = self.moves[self.first_move_after(since)..].iter();
        later
            .take_while(move |step| step.cluster.start <= until)
            .filter(move |step| step.span.start <= until)
    }

    /// The moves that are under way at a time.
    fn moves_at(&self, time: Time) -> impl Iterator<Item = &Move> {
        self.moves_between(time, time).filter(move |step| time < step.span.end)
    }

    /// The place of the first move that a leg which begins at `since` may meet.
    fn first_move_after(&self, since: Time) -> usize {
        self.moves.partition_point(|step| step.cluster.end < since)
    }

    fn fold(
        &self,
        moves: Range<usize>,
        moment: &Moment,
        mut placement: Transform,
        context: FoldContext,
    ) -> Transform {
        let time = moment.time();
        let (mut rise, mut cluster) = (context.rise, None);
        for step in self.moves[moves].iter().take_while(|step| step.cluster.start <= time) {
            let track = &self.timeline.tracks()[step.track];
            // At a wait, a clip that starts on it has not begun.
            let has_begun = time > step.span.start
                || (time == step.span.start
                    && track.clips_at(moment).any(|clip| clip.port() == step.first));
            if !has_begun || (context.since > Time::ZERO && step.span.end <= context.since) {
                continue;
            }
            // Judged afresh for each group of overlapping moves, as a fold may begin at any of them.
            if cluster.replace(step.cluster.start) != Some(step.cluster.start) {
                rise = if self.is_unplaced_camera(&placement) { 1.0 } else { context.rise };
            }
            let frame = step.origins.iter().fold(context.frame, |frame, origin| match origin {
                FrameStep::Reference(reference) => {
                    context.references.get(*reference).copied().unwrap_or(frame)
                }
                FrameStep::Fixed(offset) => frame.compose(offset),
            });
            let site = context.site.then(step.track).then(step.first);
            let context = FoldContext { frame, rise, site, ..context };
            placement = match &step.kind {
                Movement::Keyed(_) | Movement::Walk(_) if context.only_travel => placement,
                Movement::Walk(walk) => walk.apply(time, placement, context),
                Movement::Keyed(keyed) => keyed.apply(track, moment, placement, context),
                Movement::Travel(travel) => {
                    travel.apply(&self.timeline, moment, placement, context)
                }
                Movement::Nested(nested) => nested.apply(track, moment, placement, context),
            };
        }
        placement
    }
}
