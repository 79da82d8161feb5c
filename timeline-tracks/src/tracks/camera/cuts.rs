//! Counts the cuts before an instant from the timeline alone, so that the count can be sought.
//!
//! A cut is an instant at which some clip's share of the view leaps. Between the edges of its own
//! clips, a timeline's count moves only with those of the nested timelines that can be seen.

use std::collections::HashMap;
use std::sync::Arc;

use timeline_core::timeline::{ActiveClip, Moment};
use timeline_core::{Clip, PlayableAsset, Time, Timeline, Track};

use super::OUTPUT;

/// A share below this is not seen, and a smaller leap in one flick is an ease and not a cut.
const FAINT: f32 = 1e-3;

/// A clip that runs through waits can pass more of its cuts than the timeline shows. The cut that
/// ends it counts for this many, so that it leads to a number that has not just been seen.
const RUN_AHEAD: u64 = 1 << 16;

/// The plans made so far, by the address of their timelines. `None` is for a timeline without cameras.
type Planned = HashMap<usize, Option<Arc<Cuts>>>;

/// Where one timeline cuts.
#[derive(Debug)]
pub(super) struct Cuts {
    timeline: Timeline,
    /// The tracks that feed the view, lowest first.
    lanes: Vec<Lane>,
    /// In order. The first starts at 0.
    spans: Vec<UncutSpan>,
    /// The cuts in one lap of a clip that loops it, that at the seam included.
    per_lap: u64,
    /// Whether it fills the view at every instant.
    is_solid: bool,
}

#[derive(Debug)]
struct Lane {
    track: usize,
    /// On a track of nested timelines, each clip's plan. A camera track has none.
    nested: Option<Vec<Option<Arc<Cuts>>>>,
    /// Whether a timeline nested in it, at any depth, runs through waits or jumps.
    runs_ahead: bool,
}

/// A span in which the timeline has no cut of its own.
#[derive(Debug)]
struct UncutSpan {
    start: Time,
    count: u64,
    /// The nested timelines that can be seen, as they stand at `start`.
    nested: Vec<ClipShare>,
}

/// One active clip at one instant.
#[derive(Clone, Copy, Debug)]
struct ClipShare {
    /// Its lane and its port.
    clip: (usize, usize),
    share: f32,
    /// Whether later tracks hide it, whatever the timelines nested in them do.
    is_hidden: bool,
    /// The count of the timeline that it nests, with that of whole laps.
    count: Option<i64>,
}

impl Cuts {
    pub(super) fn new(timeline: &Timeline) -> Arc<Self> {
        Self::plan(timeline, &mut Planned::new())
    }

    pub(super) fn is_of(&self, timeline: &Timeline) -> bool {
        self.timeline.address() == timeline.address()
    }

    /// How many cuts there are from the start up to and at a moment.
    pub(super) fn count(&self, moment: &Moment) -> u64 {
        let after = self.spans.partition_point(|span| span.start <= moment.activation_time());
        let span = &self.spans[after.saturating_sub(1)];
        let since = |part: &ClipShare| {
            let (lane, port) = (&self.lanes[part.clip.0], part.clip.1);
            let active = self.track(lane).clips_at(moment).find(|clip| clip.port() == port)?;
            Some(lane.child(port)?.count_in(&active).abs_diff(part.count?))
        };
        span.nested.iter().filter_map(since).fold(span.count, u64::wrapping_add)
    }

    fn count_in(&self, clip: &ActiveClip) -> i64 {
        let inner = clip.inner_moment();
        inner.lap().wrapping_mul(self.per_lap as i64).wrapping_add(self.count(&inner) as i64)
    }

    fn track(&self, lane: &Lane) -> &Track {
        &self.timeline.tracks()[lane.track]
    }

    fn plan(timeline: &Timeline, planned: &mut Planned) -> Arc<Self> {
        let tracks = timeline.tracks().iter().enumerate().filter(|(_, track)| !track.is_muted());
        let lanes = tracks.filter_map(|(place, track)| Lane::new(place, track, planned)).collect();
        let fades = timeline.fades();
        let is_solid = fades.value() >= 1.0
            && [fades.fade_in(), fades.fade_out()].iter().all(|fade| fade.duration() == Time::ZERO);
        let mut cuts =
            Self { timeline: timeline.clone(), lanes, spans: Vec::new(), per_lap: 0, is_solid };

        let (edges, mut before) = (cuts.edges(), Vec::new());
        for (&start, &end) in edges.iter().zip(&edges[1..]) {
            let [(first, fills_first), (last, fills_last)] =
                [start, end - Time::FLICK].map(|time| cuts.parts(&Moment::at(time)));
            cuts.is_solid &= fills_first && fills_last;
            let is_cut = start > Time::ZERO && (leaps(&before, &first) || leaps(&first, &before));
            let is_seen = |part: &&ClipShare| {
                !part.is_hidden || last.iter().any(|end| end.clip == part.clip && !end.is_hidden)
            };
            let nested = first.iter().filter(|part| part.count.is_some()).filter(is_seen);
            cuts.push(start, is_cut, nested.copied().collect());
            before = last;
        }
        let ends = [Time::ZERO, timeline.length()].map(|time| timeline.moment_at(time));
        let seam = ends.iter().any(|end| cuts.coverage(end) > FAINT);
        cuts.per_lap = cuts.count(&ends[1]).wrapping_add(seam.into());
        Arc::new(cuts)
    }

    fn push(&mut self, start: Time, is_cut: bool, nested: Vec<ClipShare>) {
        let count = match self.spans.last() {
            None => 0,
            Some(last) if !is_cut && last.nested.is_empty() && nested.is_empty() => return,
            Some(last) => {
                let runs_ahead = last.nested.iter().any(|part| self.lanes[part.clip.0].runs_ahead);
                let cut = u64::from(is_cut) * if runs_ahead { RUN_AHEAD } else { 1 };
                self.count(&Moment::at(start - Time::FLICK)).wrapping_add(cut)
            }
        };
        self.spans.push(UncutSpan { start, count, nested });
    }

    /// The start, each time at which a clip or one of its eases begins or ends, and the end.
    fn edges(&self) -> Vec<Time> {
        let end = self.timeline.length().max(Time::FLICK);
        let edges_of = |clip: &Clip| {
            let risen = clip.start() + clip.ease_in().duration();
            let falls = clip.end() - clip.ease_out().duration();
            // An ease of `step` leaps in the flick after it begins to fall.
            let fallen = falls + Time::FLICK * i64::from(falls < clip.end());
            [clip.active_span().start, risen, falls, fallen, clip.active_span().end]
        };
        let clips = self.lanes.iter().flat_map(|lane| self.track(lane).clips().iter());
        let clips = clips.filter(|clip| !clip.active_span().is_empty());
        let inside = clips.flat_map(edges_of).filter(|edge| (Time::ZERO..end).contains(edge));
        let mut edges: Vec<Time> = inside.chain([Time::ZERO, end]).collect();
        edges.sort_unstable();
        edges.dedup();
        edges
    }

    /// The clips that feed the view, in order, and whether they fill it whatever is nested in them.
    fn parts(&self, moment: &Moment) -> (Vec<ClipShare>, bool) {
        let (mut parts, mut open, mut surely_open) = (Vec::new(), 1.0, 1.0);
        for (place, lane) in self.lanes.iter().enumerate().rev() {
            let (first, mut sure) = (parts.len(), 0.0);
            for clip in self.track(lane).clips_at(moment) {
                let child = lane.child(clip.port());
                if lane.nested.is_none() || child.is_some_and(|child| child.is_solid) {
                    sure += clip.weight();
                }
                parts.push(ClipShare {
                    clip: (place, clip.port()),
                    share: lane.coverage(&clip),
                    is_hidden: surely_open < FAINT,
                    count: child.map(|child| child.count_in(&clip)),
                });
            }
            let sum: f32 = parts[first..].iter().map(|part| part.share).sum();
            parts[first..].iter_mut().for_each(|part| part.share *= open / sum.max(1.0));
            open *= 1.0 - sum.min(1.0);
            surely_open *= 1.0 - f32::min(sure, 1.0);
        }
        parts.sort_unstable_by_key(|part| part.clip);
        (parts, surely_open < FAINT)
    }

    /// How much of the view it fills at a moment, before its own fades.
    fn coverage(&self, moment: &Moment) -> f32 {
        let open = self.lanes.iter().map(|lane| {
            let clips = self.track(lane).clips_at(moment);
            1.0 - clips.map(|clip| lane.coverage(&clip)).sum::<f32>().min(1.0)
        });
        1.0 - open.product::<f32>()
    }
}

impl Lane {
    fn new(place: usize, track: &Track, planned: &mut Planned) -> Option<Self> {
        if let Some(output) = track.output() {
            let lane = Self { track: place, nested: None, runs_ahead: false };
            return (output.kind() == OUTPUT).then_some(lane);
        }
        let plan = |clip: &Clip| {
            let child = clip.asset().as_timeline()?;
            if !planned.contains_key(&child.address()) {
                let has_camera = child.outputs().iter().any(|output| output.kind() == OUTPUT);
                let plan = has_camera.then(|| Cuts::plan(child, planned));
                planned.insert(child.address(), plan);
            }
            planned[&child.address()].clone()
        };
        let nested: Vec<_> = track.clips().iter().map(plan).collect();
        let runs_ahead = track.runs_through_waits()
            || track.runs_through_jumps()
            || nested.iter().flatten().any(|child| child.lanes.iter().any(|lane| lane.runs_ahead));
        let has_camera = nested.iter().any(Option::is_some);
        has_camera.then_some(Self { track: place, nested: Some(nested), runs_ahead })
    }

    fn child(&self, port: usize) -> Option<&Cuts> {
        self.nested.as_ref()?[port].as_deref()
    }

    /// How much of the view one of its clips would fill alone.
    fn coverage(&self, clip: &ActiveClip) -> f32 {
        let inside = |child: &Cuts| {
            let (inner, timeline) = (clip.inner_moment(), &child.timeline);
            let lap = clip.clip().is_looping().then_some(inner.lap());
            let fades = timeline.fades().weight_at(inner.time(), timeline.length(), lap);
            f32::min(child.coverage(&inner) * fades, 1.0)
        };
        let alone = if self.nested.is_none() { 1.0 } else { 0.0 };
        clip.weight() * self.child(clip.port()).map_or(alone, inside)
    }
}

/// Whether a clip that is seen in `from` has quite another share in `to`, or has cut within itself.
fn leaps(from: &[ClipShare], to: &[ClipShare]) -> bool {
    from.iter().filter(|part| part.share > FAINT).any(|part| {
        let same = to.binary_search_by_key(&part.clip, |other| other.clip).map(|place| to[place]);
        !same.is_ok_and(|same| (same.share - part.share).abs() < FAINT && same.count == part.count)
    })
}
