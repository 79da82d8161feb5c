//! Where a timeline puts an actor, as a function of the timeline's time.
//!
//! A placement depends on clips that have ended, which a graph no longer visits. So it is worked
//! out from the timeline itself: a [`Plan`] lists the *moves* that the timeline makes with one
//! actor, and folds those that have begun over the placement beneath. Seeking then equals playing.

mod build;
mod keyed;
mod nested;
mod travel;

use std::ops::Range;
use std::sync::Arc;

use timeline_core::timeline::Moment;
use timeline_core::{Time, Timeline, Wrap};

use crate::scene::{Pose, Transform, rotation};

/// The moves that one timeline makes with one actor's placement.
pub(super) struct Plan {
    timeline: Timeline,
    /// In time order, but in track order among those that overlap.
    moves: Vec<Move>,
    /// Whether any has root motion.
    pub(super) travels: bool,
    /// The actors that origins name, nested ones too, by the top timeline's names.
    pub(super) landmarks: Vec<Arc<str>>,
}

struct Move {
    span: Range<Time>,
    /// The span of all the moves that this one overlaps, directly or through others.
    cluster: Range<Time>,
    track: usize,
    /// The place of its first clip on that track.
    first: usize,
    origins: Vec<FrameStep>,
    kind: MoveKind,
}

enum MoveKind {
    Keyed(keyed::Keyed),
    Travel(travel::Travel),
    Nested(nested::Nested),
}

/// One origin, on the way from the sequence's frame to a move's.
#[derive(Clone, Copy)]
enum FrameStep {
    /// A place among the landmarks.
    Landmark(usize),
    Fixed(Transform),
}

/// What lies around a timeline while its moves are folded.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    /// The frame that keyed placements are in.
    pub(super) frame: Transform,
    /// Where the plan's landmarks stood when play began.
    pub(super) landmarks: &'a [Transform],
    /// The product of the fade-ins and ease-ins above.
    pub(super) rise: f32,
    /// The product of the fade-outs and ease-outs above, which only `restore` heeds.
    pub(super) fall: f32,
    /// Whether to leave out everything that puts the actor in a given place.
    only_travel: bool,
}

impl<'a> Setting<'a> {
    pub(super) fn new(frame: Transform, landmarks: &'a [Transform], rise: f32, fall: f32) -> Self {
        Self { frame, landmarks, rise, fall, only_travel: false }
    }
}

/// Results that hold for many steps, so that a step's cost does not grow with the moves behind it.
/// It never changes a result.
#[derive(Default)]
pub(super) struct Memo {
    /// The placement beneath, the frame and the lap; and where that lap begins.
    lap: Option<((Transform, Transform, i64), Transform)>,
    /// The lap's beginning, the frame and the rise; a count of ended moves; and where they lead.
    ended: Option<((Transform, Transform, f32), usize, Transform)>,
}

impl Plan {
    /// The placement at a moment of a lap. `spare` is any pose of the actor's rig.
    pub(super) fn place(
        &self,
        (moment, lap): (&Moment, i64),
        beneath: Transform,
        setting: Setting,
        memo: &mut Memo,
        spare: &mut Pose,
    ) -> Transform {
        let begun = match memo.lap {
            _ if lap == 0 => beneath,
            Some((key, begun)) if key == (beneath, setting.frame, lap) => begun,
            _ => {
                memo.lap
                    .insert((
                        (beneath, setting.frame, lap),
                        self.after_laps(lap, beneath, setting, spare),
                    ))
                    .1
            }
        };
        let ended = self.moves.partition_point(|step| step.cluster.end < moment.time());
        let key = (begun, setting.frame, setting.rise);
        let (done, so_far) = match memo.ended {
            Some((old, done, so_far)) if old == key && done <= ended => (done, so_far),
            _ => (0, begun),
        };
        let so_far = self.fold(done..ended, moment, so_far, setting, spare);
        memo.ended = Some((key, ended, so_far));
        self.fold(ended..self.moves.len(), moment, so_far, setting, spare)
    }

    /// The moment and lap that the playhead was at, if it then ran by `ran` to get to `moment`.
    pub(super) fn rewind(&self, moment: &Moment, ran: Time) -> (Moment, i64) {
        let (time, length) = (moment.time() - ran, self.timeline.length());
        if self.timeline.wrap() == Wrap::Loop && !(Time::ZERO..=length).contains(&time) {
            (self.timeline.moment_at(time.wrapped(length)), moment.lap() + time.laps(length))
        } else {
            (self.timeline.moment_at(time), moment.lap())
        }
    }

    fn fold(
        &self,
        moves: Range<usize>,
        moment: &Moment,
        mut placement: Transform,
        setting: Setting,
        spare: &mut Pose,
    ) -> Transform {
        let time = moment.time();
        for step in self.moves[moves].iter().take_while(|step| step.cluster.start <= time) {
            let track = &self.timeline.tracks()[step.track];
            // At a wait, a clip that starts on it has not begun.
            let has_begun = time > step.span.start
                || (time == step.span.start
                    && track.clips_at(moment).any(|clip| clip.port() == step.first));
            if !has_begun {
                continue;
            }
            let frame = step.origins.iter().fold(setting.frame, |frame, origin| match origin {
                FrameStep::Landmark(landmark) => {
                    setting.landmarks.get(*landmark).copied().unwrap_or(frame)
                }
                FrameStep::Fixed(offset) => frame.compose(offset),
            });
            let setting = Setting { frame, ..setting };
            placement = match &step.kind {
                MoveKind::Keyed(_) if setting.only_travel => placement,
                MoveKind::Keyed(keyed) => keyed.apply(track, moment, placement, setting, spare),
                MoveKind::Travel(travel) => {
                    travel.apply(&self.timeline, moment, placement, setting, spare)
                }
                MoveKind::Nested(nested) => nested.apply(track, moment, placement, setting, spare),
            };
        }
        placement
    }

    /// Where lap number `laps` begins. From the second lap on, each moves the actor by the same
    /// rigid motion of the world: none at all if the lap puts it in a given place.
    fn after_laps(
        &self,
        laps: i64,
        beneath: Transform,
        setting: Setting,
        spare: &mut Pose,
    ) -> Transform {
        if laps == 0 {
            return beneath;
        }
        let (end, setting) = (
            self.timeline.moment_at(self.timeline.length()),
            Setting { rise: 1.0, fall: 0.0, ..setting },
        );
        let first = self.fold(0..self.moves.len(), &end, beneath, setting, spare);
        if laps == 1 {
            return first;
        }
        let second = self.fold(0..self.moves.len(), &end, first, setting, spare);
        let rigid = |placement: Transform| Transform { scale: glam::Vec3::ONE, ..placement };
        let (from, to) = if laps > 1 { (first, second) } else { (second, first) };
        let (mut step, mut total) = (rigid(from).localize(&rigid(to)), rigid(first));
        let mut left = laps.abs_diff(1);
        while left > 0 && first != second {
            step.rotation = rotation::normalize(step.rotation);
            if left & 1 == 1 {
                total = total.compose(&step);
            }
            (step, left) = (step.compose(&step), left >> 1);
        }
        Transform { scale: first.scale, ..total }
    }
}
