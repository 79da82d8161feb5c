//! Root motion: a table of cumulative travel over clips that overlap.
//!
//! Across each cell of a fixed grid, the clips' own steps are blended by their weights in the
//! middle of the cell. So velocities are blended, never positions. The travel at any time is the
//! table's entry for the cell before, and then the part of a cell that is left.

mod gait;
mod grid;

use std::ops::Range;
use std::sync::Arc;

pub(super) use gait::Gait;
use timeline_core::timeline::Moment;
use timeline_core::{Time, Timeline};

use super::{FrameStep, Setting};
use crate::document::Offset;
use crate::scene::{Pose, Transform, rotation};
use crate::tracks::animation::track::Settings;
use timeline_pose::Planar;

/// A clip with root motion.
pub(super) struct Strider {
    pub(super) track: usize,
    /// Its place on the track.
    pub(super) place: usize,
    pub(super) span: Range<Time>,
    /// `None` on a track of nested timelines.
    pub(super) settings: Option<Arc<Settings>>,
    pub(super) origins: Vec<FrameStep>,
    pub(super) from: Option<Offset>,
    pub(super) gait: Gait,
}

pub(super) struct Travel {
    /// By track and then by place.
    striders: Vec<Strider>,
    /// The places in `striders` of each track's.
    lanes: Vec<Range<usize>>,
    /// The places in `striders` of those with a `from`, by start.
    placed: Vec<usize>,
    /// The edges of the cells, and the travel up to each.
    knots: Vec<Time>,
    totals: Vec<Planar>,
    restores: bool,
}

impl Travel {
    /// How finely a stretch between two edges of clips may be cut, for the table to stay small.
    pub(super) fn cells_for_each_stretch(striders: usize) -> i64 {
        ((1 << 19) / striders.max(1) as i64).clamp(8, 1 << 15)
    }

    pub(super) fn new(
        timeline: &Timeline,
        span: Range<Time>,
        mut striders: Vec<Strider>,
        restores: bool,
        cells: i64,
        spare: &mut Pose,
    ) -> Self {
        striders.sort_by_key(|strider| (strider.track, strider.place));
        let mut lanes: Vec<Range<usize>> = Vec::new();
        for lane in striders.chunk_by(|a, b| a.track == b.track) {
            let start = lanes.last().map_or(0, |before| before.end);
            lanes.push(start..start + lane.len());
        }
        let mut placed: Vec<usize> =
            (0..striders.len()).filter(|&place| striders[place].from.is_some()).collect();
        placed.sort_by_key(|&place| striders[place].span.start);
        let mut travel = Self {
            striders,
            lanes,
            placed,
            knots: Vec::new(),
            totals: vec![Planar::default()],
            restores,
        };
        let knots = grid::knots(&travel, timeline, span, cells);
        let mut total = Planar::default();
        for cell in knots.windows(2) {
            total = total.then(travel.step(timeline, cell[0]..cell[1], spare));
            travel.totals.push(total);
        }
        Self { knots, ..travel }
    }

    pub(super) fn apply(
        &self,
        timeline: &Timeline,
        moment: &Moment,
        beneath: Transform,
        setting: Setting,
        spare: &mut Pose,
    ) -> Transform {
        let time = moment.time().min(self.end());
        if self.restores && (time < moment.time() || setting.fall == 0.0) {
            return beneath;
        }
        let now = self.total_at(timeline, time, spare);
        // The actor stood at `.0` when the travel was `.1`.
        let mut anchor = (beneath, Planar::default());
        let carried = |(placement, then): (Transform, Planar), now: Planar| {
            placement.compose(&then.to(now).to_transform())
        };
        let mut placement = carried(anchor, now);
        let placed =
            self.placed.iter().map(|&place| &self.striders[place]).filter(|_| !setting.only_travel);
        for strider in placed.take_while(|strider| strider.span.start <= time) {
            let (clip, from) = (
                &timeline.tracks()[strider.track].clips()[strider.place],
                strider.from.unwrap_or_default(),
            );
            let begun = clip.start().max(strider.span.start);
            let arrived =
                (clip.start() + clip.ease_in().duration()).clamp(begun, self.end().max(begun));
            let mut start = carried(anchor, self.total_at(timeline, begun, spare));
            if let Some(position) = from.position {
                start.position = setting.frame.transform_point(position.into());
            }
            if let Some(turn) = from.rotation {
                start.rotation = rotation::multiply(setting.frame.rotation, turn.quat());
            }
            let own = start
                .compose(&strider.gait.step(clip, begun..time.min(arrived), spare).to_transform());
            if time < arrived {
                placement = placement
                    .mix(&own, clip.ease_in().rising(time - clip.start()) as f32 * setting.rise);
            } else {
                let then = self.total_at(timeline, arrived, spare);
                anchor = (carried(anchor, then).mix(&own, setting.rise), then);
                placement = carried(anchor, now);
            }
        }
        if !self.restores {
            return placement;
        }
        let cover = |lane: &Range<usize>| {
            let lane = &self.striders[lane.clone()];
            let active = timeline.tracks()[lane[0].track].clips_at(moment);
            active
                .filter(|clip| lane.binary_search_by_key(&clip.port(), |s| s.place).is_ok())
                .map(|clip| clip.weight())
                .sum::<f32>()
        };
        beneath.mix(&placement, self.lanes.iter().map(cover).sum::<f32>().min(1.0) * setting.fall)
    }

    fn end(&self) -> Time {
        self.knots[self.knots.len() - 1]
    }

    /// The travel from the start of the run.
    fn total_at(&self, timeline: &Timeline, time: Time, spare: &mut Pose) -> Planar {
        let time = time.clamp(self.knots[0], self.end());
        let cell = self.knots.partition_point(|&knot| knot <= time) - 1;
        if time == self.knots[cell] {
            return self.totals[cell];
        }
        self.totals[cell].then(self.step(timeline, self.knots[cell]..time, spare))
    }

    /// One track's striders that are active at a time, with their clips.
    fn active<'a>(
        &'a self,
        timeline: &'a Timeline,
        lane: &Range<usize>,
        time: Time,
    ) -> impl Iterator<Item = (&'a Strider, &'a timeline_core::Clip)> + Clone + use<'a> {
        let lane = &self.striders[lane.clone()];
        timeline.tracks()[lane[0].track].clips().active_at(time).filter_map(move |(place, clip)| {
            Some((&lane[lane.binary_search_by_key(&place, |strider| strider.place).ok()?], clip))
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
            let settings = self.striders[lane.start].settings.as_deref();
            let scale = settings.map_or(1.0, |settings| f64::from(settings.weight_at(middle)))
                / total.max(1.0);
            let (mut own, mut cover) = (Planar::default(), 0.0);
            for (strider, clip) in active {
                let weight = f64::from(clip.weight_at(middle)) * scale;
                if weight > 0.0 {
                    own = own.plus(strider.gait.step(clip, span.clone(), spare), weight);
                    cover += weight * strider.gait.cover(clip, middle);
                }
            }
            let is_additive = settings.is_some_and(|settings| settings.layer.is_additive());
            step = own.plus(step, if is_additive { 1.0 } else { 1.0 - cover });
        }
        step
    }
}
