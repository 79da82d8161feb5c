//! Keeps a blend of placements turning the way that it began.
//!
//! The moves are a function of time, so the [arcs](crate::tracks::past::arcs) of their blends are
//! followed over a fixed grid of times, from where the blend began.

use std::cell::RefCell;
use std::ops::Range;

use glam::Vec3;
use timeline_core::timeline::{Fading, Moment};
use timeline_core::{Time, Wrap};

use super::{FoldContext, Move, Movement, Plan};
use crate::scene::Transform;
use crate::tracks::past::arcs::Arcs;

pub(in crate::tracks::animation) const TICK: Time = Time::from_flicks(Time::FLICKS_PER_SECOND / 60);
/// A blend is followed for at most this many ticks, which is ten minutes.
pub(in crate::tracks::animation) const MOST_TICKS: i64 = 36_000;

/// How far the arcs have been followed.
pub(super) struct Followed {
    arcs: RefCell<Arcs>,
    /// What was followed, the last tick, and for how many ticks up to that a blend had been under way.
    reached: Option<(Start, i64, i64)>,
}

impl Default for Followed {
    fn default() -> Self {
        Self { arcs: Arcs::seeing_cuts().into(), reached: None }
    }
}

/// The first move, what lay beneath it, the frame, the leg's start and whether it was the first lap.
type Start = (usize, Transform, Transform, Time, bool);

impl Move {
    /// Whether it ends under a weight below 1.
    pub(super) fn ends_scaled(&self) -> bool {
        match &self.kind {
            Movement::Keyed(keyed) => keyed.ends_scaled(),
            Movement::Nested(it) => it.plan.ends_scaled || it.plan.timeline.fades().value() < 1.0,
            Movement::Travel(_) | Movement::Walk(_) => false,
        }
    }
}

impl Plan {
    /// Folds moves that are over. One that ends in a blend leaves the turn that it had come to.
    pub(super) fn fold_ended(
        &self,
        moves: Range<usize>,
        moment: &Moment,
        mut placement: Transform,
        context: FoldContext,
    ) -> Transform {
        if !self.ends_scaled && context.rise >= 1.0 {
            return self.fold(moves, moment, placement, context);
        }
        let mut first = moves.start;
        let clusters = self.moves[moves].chunk_by(|a, b| a.cluster.start == b.cluster.start);
        for cluster in clusters.take_while(|it| it[0].cluster.start <= moment.time()) {
            let (own, followed) = (first..first + cluster.len(), &mut Followed::default());
            first = own.end;
            placement = self.fold_following_arcs(own, moment, placement, context, followed);
        }
        placement
    }

    /// Folds moves of which only the first group of overlapping ones can have a blend under way.
    pub(super) fn fold_following_arcs(
        &self,
        moves: Range<usize>,
        moment: &Moment,
        beneath: Transform,
        context: FoldContext,
        Followed { arcs, reached }: &mut Followed,
    ) -> Transform {
        let arcs_now = RefCell::new(Arcs::default());
        let with_arcs_now = FoldContext { arcs: Some(&arcs_now), ..context };
        let by_shortest_arcs = self.fold(moves.clone(), moment, beneath, with_arcs_now);
        if !arcs_now.borrow().has_any() {
            return by_shortest_arcs;
        }
        let arcs = &*arcs;
        let is_blending_at = |tick: i64| {
            let time = TICK * tick;
            arcs.borrow_mut().advance();
            let context =
                FoldContext { arcs: Some(arcs), ..self.faded(context, time, context.lap) };
            self.fold(moves.clone(), &self.timeline.moment_at(time), beneath, context);
            arcs.borrow().has_any()
        };
        // Only the heading along a path depends on where the actor stands.
        let position = if self.travels { beneath.position } else { Vec3::ZERO };
        let start = Transform { position, ..beneath };
        let key = (moves.start, start, context.frame, context.since, context.lap == 0);
        let now = moment.time().min(self.moves[moves.end - 1].cluster.end).laps(TICK);
        let (last, mut lasted) = match *reached {
            Some((old, last, lasted))
                if old == key && (0..lasted.max(64)).contains(&(now - last)) =>
            {
                (last, lasted)
            }
            _ => {
                let ticks = (0..=now).rev().take(MOST_TICKS as usize + 1);
                let count = ticks.take_while(|&it| is_blending_at(it)).count();
                arcs.borrow_mut().clear();
                (now - count as i64, 0)
            }
        };
        for tick in last + 1..=now {
            lasted = if is_blending_at(tick) { lasted + 1 } else { 0 };
        }
        *reached = Some((key, now, lasted));
        if lasted > MOST_TICKS {
            return by_shortest_arcs;
        }
        arcs_now.borrow_mut().clone_from(&arcs.borrow());
        arcs_now.borrow_mut().advance();
        self.fold(moves, moment, beneath, with_arcs_now)
    }

    pub(super) fn fading(&self, time: Time, lap: i64) -> Fading {
        let lap = (self.timeline.wrap() == Wrap::Loop).then_some(lap);
        self.timeline.fades().at(time, self.timeline.length(), lap)
    }

    /// A context with the timeline's own fades as they are at another time.
    pub fn faded<'a>(&self, context: FoldContext<'a>, time: Time, lap: i64) -> FoldContext<'a> {
        let fading = self.fading(time, lap);
        FoldContext { rise: fading.fade_in(), fall: fading.fade_out(), ..context }
    }

    /// How much of its moves the plan has yet to take back, from 0 to 1.
    pub fn hold(&self, moment: &Moment, fall: f32) -> f32 {
        if !self.only_restores {
            return 1.0;
        }
        let weights = self.moves_at(moment.time()).map(|step| {
            let clips = self.timeline.tracks()[step.track].clips_at(moment);
            let weights = clips.map(|clip| match &step.kind {
                Movement::Nested(nested) => {
                    let inner = clip.inner_moment();
                    let fall = nested.plan.fading(inner.time(), 0).fade_out();
                    clip.weight() * nested.plan.hold(&inner, fall)
                }
                _ => clip.weight(),
            });
            weights.sum::<f32>()
        });
        // The weights of a cross-fade add up to 1, but for rounding.
        let most = weights.fold(0.0, f32::max);
        fall * if most > 0.9999 { 1.0 } else { most }
    }
}
