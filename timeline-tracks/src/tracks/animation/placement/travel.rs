//! Root motion: a table of cumulative travel over clips that overlap.
//!
//! The edges of the clips and their eases cut the span into *intervals*, and an interval in which
//! clips blend is cut into cells. Across each cell the clips' own steps are blended by their
//! weights in the middle of it. So velocities are blended, never positions. The travel at any time
//! is that of the intervals and cells before, and then of the part of a cell that is left.
//!
//! An interval is worked out when a time in it or beyond it is first asked for.

mod cache;
mod grid;
mod source;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub(in crate::tracks::animation) use cache::IntervalCache;
pub(super) use source::MotionSource;
use timeline_core::timeline::Moment;
use timeline_core::{Time, Timeline};
use timeline_pose::Planar;

use super::{FoldContext, FrameStep};
use crate::document::Offset;
use crate::scene::{Pose, Transform, rotation};
use crate::tracks::animation::track::Settings;

/// A clip with root motion.
pub(super) struct ClipMotion {
    pub(super) track: usize,
    /// Its place on the track.
    pub(super) place: usize,
    pub(super) span: Range<Time>,
    /// `None` on a track of nested timelines.
    pub(super) settings: Option<Arc<Settings>>,
    pub(super) origins: Vec<FrameStep>,
    pub(super) from: Option<Offset>,
    pub(super) source: MotionSource,
}

pub(super) struct Travel {
    /// By track and then by place.
    motions: Vec<ClipMotion>,
    /// The places in `motions` of each track's.
    lanes: Vec<Range<usize>>,
    /// The places in `motions` of those with a `from`, by start.
    placed: Vec<usize>,
    /// The edges of the intervals, in order.
    edges: Vec<Time>,
    /// One for each edge but the last. Those that have been worked out come first.
    intervals: Box<[OnceLock<Interval>]>,
    most_cells: i64,
    cache: IntervalCache,
    pub(super) restores: bool,
}

struct Interval {
    /// The travel from the start of the table to the start of the interval.
    before: Planar,
    /// The travel from there to the end of each cell.
    cells: Arc<[Planar]>,
}

impl Interval {
    /// The travel from the start of the table to the start of a cell, or to the end of the last.
    fn total(&self, cell: usize) -> Planar {
        cell.checked_sub(1).map_or(self.before, |last| self.before.then(self.cells[last]))
    }
}

impl Travel {
    /// How finely an interval between two edges of clips may be cut, for the table to stay small.
    pub(super) fn cells_for_each_interval(motions: usize) -> i64 {
        ((1 << 19) / motions.max(1) as i64).clamp(8, 1 << 15)
    }

    pub(super) fn new(
        timeline: &Timeline,
        span: Range<Time>,
        mut motions: Vec<ClipMotion>,
        restores: bool,
        most_cells: i64,
        cache: IntervalCache,
    ) -> Self {
        motions.sort_by_key(|motion| (motion.track, motion.place));
        let mut lanes: Vec<Range<usize>> = Vec::new();
        for lane in motions.chunk_by(|a, b| a.track == b.track) {
            let start = lanes.last().map_or(0, |before| before.end);
            lanes.push(start..start + lane.len());
        }
        let mut placed: Vec<usize> =
            (0..motions.len()).filter(|&place| motions[place].from.is_some()).collect();
        placed.sort_by_key(|&place| motions[place].span.start);
        let edges = grid::edges(&motions, timeline, span);
        let intervals = (1..edges.len()).map(|_| OnceLock::new()).collect();
        Self { motions, lanes, placed, edges, intervals, most_cells, cache, restores }
    }

    pub(super) fn apply(
        &self,
        timeline: &Timeline,
        moment: &Moment,
        beneath: Transform,
        context: FoldContext,
    ) -> Transform {
        let spare = &mut *context.spare.borrow_mut();
        let time = moment.time().min(self.end());
        if self.restores && (time < moment.time() || context.fall == 0.0) {
            return beneath;
        }
        let now = self.total_at(timeline, time, spare);
        // Travel that is taken back at its end belongs to the clips, wherever they were entered.
        let since = if self.restores { Time::ZERO } else { context.since };
        // A pair: a place where the actor stood, and the travel at that time.
        let mut anchor = (beneath, self.total_at(timeline, since, spare));
        let carried = |(placement, then): (Transform, Planar), now: Planar| {
            placement.compose(&then.to(now).to_transform())
        };
        let mut placement = carried(anchor, now);
        let placed =
            self.placed.iter().map(|&place| &self.motions[place]).filter(|_| !context.only_travel);
        let has_begun =
            |it: &&ClipMotion| it.span.start < time || it.span.start <= moment.activation_time();
        for motion in placed.filter(|motion| motion.span.start >= since).take_while(has_begun) {
            let clip = &timeline.tracks()[motion.track].clips()[motion.place];
            let from = motion.from.unwrap_or_default();
            let begun = clip.start().max(motion.span.start);
            let arrived =
                (clip.start() + clip.ease_in().duration()).clamp(begun, self.end().max(begun));
            let mut start = carried(anchor, self.total_at(timeline, begun, spare));
            if let Some(position) = from.position {
                start.position = context.frame.transform_point(position.into());
            }
            if let Some(turn) = from.rotation {
                start.rotation = rotation::multiply(context.frame.rotation, turn.quat());
            }
            let own = start
                .compose(&motion.source.step(clip, begun..time.min(arrived), spare).to_transform());
            if time < arrived {
                let amount = clip.ease_in().rising(time - clip.start()) as f32 * context.rise;
                placement = context.mix(1 + motion.place, [&placement, &own], amount);
            } else {
                let then = self.total_at(timeline, arrived, spare);
                let eased =
                    context.mix(1 + motion.place, [&carried(anchor, then), &own], context.rise);
                anchor = (eased, then);
                placement = carried(anchor, now);
            }
        }
        if !self.restores {
            return placement;
        }
        let amount = self.cover(timeline, moment) * context.fall;
        context.mix(0, [&beneath, &placement], amount)
    }

    /// The weight of its clips at a moment, at most 1.
    pub(super) fn cover(&self, timeline: &Timeline, moment: &Moment) -> f32 {
        let cover = |lane: &Range<usize>| {
            let lane = &self.motions[lane.clone()];
            let active = timeline.tracks()[lane[0].track].clips_at(moment);
            active
                .filter(|clip| lane.binary_search_by_key(&clip.port(), |s| s.place).is_ok())
                .map(|clip| clip.weight())
                .sum::<f32>()
        };
        self.lanes.iter().map(cover).sum::<f32>().min(1.0)
    }

    pub(super) fn has_from(&self) -> bool {
        !self.placed.is_empty()
    }

    fn end(&self) -> Time {
        self.edges[self.edges.len() - 1]
    }

    /// The travel from the start of the table.
    fn total_at(&self, timeline: &Timeline, time: Time, spare: &mut Pose) -> Planar {
        let time = time.min(self.end());
        if time <= self.edges[0] {
            return Planar::default();
        }
        let index = self.edges.partition_point(|&edge| edge < time) - 1;
        let (interval, span) =
            (self.interval(timeline, index, spare), self.edges[index]..self.edges[index + 1]);
        let (cell, start) = grid::cell_at(&span, interval.cells.len(), time);
        let total = interval.total(cell);
        if time == start { total } else { total.then(self.step(timeline, start..time, spare)) }
    }

    /// Works out an interval, and all before it, unless that has been done.
    fn interval(&self, timeline: &Timeline, index: usize, spare: &mut Pose) -> &Interval {
        if let Some(known) = self.intervals[index].get() {
            return known;
        }
        let first_unknown = self.intervals[..index].partition_point(|it| it.get().is_some());
        let mut work_out = |index: usize| {
            self.intervals[index].get_or_init(|| {
                let earlier = index.checked_sub(1).and_then(|it| self.intervals[it].get());
                let before = earlier.map(|it| it.total(it.cells.len())).unwrap_or_default();
                let span = self.edges[index]..self.edges[index + 1];
                Interval { before, cells: self.cells(timeline, span, spare) }
            })
        };
        (first_unknown..index).for_each(|earlier| _ = work_out(earlier));
        work_out(index)
    }

    fn cells(&self, timeline: &Timeline, span: Range<Time>, spare: &mut Pose) -> Arc<[Planar]> {
        let active = self.lanes.iter().flat_map(|lane| self.active(timeline, lane, span.start));
        let active: smallvec::SmallVec<[_; 4]> = active.collect();
        let count = grid::cell_count(&active, &span, self.most_cells);
        self.cache.get(&active, &span, count, || {
            let mut total = Planar::default();
            let cell = |cell: usize| {
                let [start, end] = [cell, cell + 1].map(|it| grid::cell_start(&span, count, it));
                total = total.then(self.step(timeline, start..end, spare));
                total
            };
            (0..count).map(cell).collect()
        })
    }

    /// One track's clips with root motion that are active at a time.
    fn active<'a>(
        &'a self,
        timeline: &'a Timeline,
        lane: &Range<usize>,
        time: Time,
    ) -> impl Iterator<Item = (&'a ClipMotion, &'a timeline_core::Clip)> + Clone + use<'a> {
        let lane = &self.motions[lane.clone()];
        timeline.tracks()[lane[0].track].clips().active_at(time).filter_map(move |(place, clip)| {
            Some((&lane[lane.binary_search_by_key(&place, |motion| motion.place).ok()?], clip))
        })
    }

    /// The blended step across part of one cell. Later tracks lie over earlier ones.
    fn step(&self, timeline: &Timeline, span: Range<Time>, spare: &mut Pose) -> Planar {
        let middle = span.start + Time::from_flicks((span.end - span.start).flicks() / 2);
        let mut step = Planar::default();
        for lane in &self.lanes {
            let active = self.active(timeline, lane, middle);
            let total: f64 =
                active.clone().map(|(_, clip)| f64::from(clip.weight_at(middle))).sum();
            let settings = self.motions[lane.start].settings.as_deref();
            let scale = settings.map_or(1.0, |settings| f64::from(settings.weight_at(middle)))
                / total.max(1.0);
            let (mut own, mut cover) = (Planar::default(), 0.0);
            for (motion, clip) in active {
                let weight = f64::from(clip.weight_at(middle)) * scale;
                if weight > 0.0 {
                    own = own.plus(motion.source.step(clip, span.clone(), spare), weight);
                    cover += weight * motion.source.cover(clip, middle);
                }
            }
            let is_additive = settings.is_some_and(|settings| settings.layer.is_additive());
            step = own.plus(step, if is_additive { 1.0 } else { 1.0 - cover });
        }
        step
    }
}
