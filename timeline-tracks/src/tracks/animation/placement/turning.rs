//! Keeps a blend of placements turning the way that it began.
//!
//! The moves are a function of time, so the [arcs](crate::tracks::past::arcs) of their blends are
//! followed over a fixed grid of times, from where the blend began.

use std::cell::RefCell;

use timeline_core::timeline::Moment;
use timeline_core::{Time, Wrap};

use super::{Plan, Setting};
use crate::scene::{Pose, Transform};
use crate::tracks::past::arcs::Arcs;

const TICK: Time = Time::from_flicks(Time::FLICKS_PER_SECOND / 60);
/// A blend that lasts longer than this many ticks takes the shorter arc from then on.
const MOST_TICKS: i64 = 1800;

/// How far the arcs have been followed.
#[derive(Default)]
pub(super) struct Followed {
    arcs: RefCell<Arcs>,
    /// What was followed, the last tick, and for how many ticks up to that a blend had been under way.
    reached: Option<(Start, i64, i64)>,
}

/// The first move, what lay beneath it, the frame, the leg's start and whether it was the first lap.
type Start = (usize, Transform, Transform, Time, bool);

impl Plan {
    /// Folds the moves from `first` on, of which none has ended yet.
    pub(super) fn fold_following_arcs(
        &self,
        first: usize,
        (moment, lap): (&Moment, i64),
        beneath: Transform,
        setting: Setting,
        Followed { arcs, reached }: &mut Followed,
        spare: &mut Pose,
    ) -> Transform {
        let (moves, probe) = (first..self.moves.len(), RefCell::new(Arcs::default()));
        let by_shortest_arcs = self.fold(
            moves.clone(),
            moment,
            beneath,
            Setting { arcs: Some(&probe), ..setting },
            spare,
        );
        if !probe.borrow().has_any() {
            return by_shortest_arcs;
        }
        let (fades, length, arcs) = (self.timeline.fades(), self.timeline.length(), &*arcs);
        let mut is_blending_at = |tick: i64| {
            let time = TICK * tick;
            let rise = if lap == 0 { fades.fade_in().rising(time) as f32 } else { 1.0 };
            let fall = if self.timeline.wrap() == Wrap::Loop {
                1.0
            } else {
                fades.fade_out().falling(length - time) as f32
            };
            arcs.borrow_mut().advance();
            let setting = Setting { rise, fall, arcs: Some(arcs), ..setting };
            self.fold(moves.clone(), &self.timeline.moment_at(time), beneath, setting, spare);
            arcs.borrow().has_any()
        };
        let (key, now) =
            ((first, beneath, setting.frame, setting.since, lap == 0), moment.time().laps(TICK));
        let (last, mut lasted) = match *reached {
            Some((old, last, lasted)) if old == key && (0..64).contains(&(now - last)) => {
                (last, lasted)
            }
            _ => {
                let count = (0..=now)
                    .rev()
                    .take(MOST_TICKS as usize + 1)
                    .take_while(|&it| is_blending_at(it))
                    .count();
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
        probe.borrow_mut().clone_from(&arcs.borrow());
        probe.borrow_mut().advance();
        self.fold(moves, moment, beneath, Setting { arcs: Some(&probe), ..setting }, spare)
    }
}
