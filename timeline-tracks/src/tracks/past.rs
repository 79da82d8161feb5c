//! What the past has left behind, along the route that a run has taken.
//!
//! A graph visits only the clips that are active, yet a frame also depends on clips that are over.
//! The director's [`Route`](timeline_core::timeline::Route) says which stretches of the timeline
//! were played, and all of these follow it:
//!
//! | what | is found |
//! | --- | --- |
//! | travel and placement | by `animation::placement`, which folds a timeline's moves over each leg |
//! | [kept values](kept) | in a table of what each nested timeline leaves at each [`Exit`] |
//! | [drops](drops) | in passing an [`Exit`], or by a replay after a seek |
//! | [the way round](arcs) that a blend turns | by following the [blend](blends) from its start |

pub mod arcs;
pub mod blends;
pub mod drops;
pub mod kept;

use std::collections::HashSet;
use std::ops::Range;

use timeline_core::timeline::TimelineRoot;
use timeline_core::timeline::{Leg, Moment};
use timeline_core::{Clip, Playable, PlayableGraph, Time, Timeline};

/// The most spans that are followed through the laps of looping nested timelines.
const MOST_NESTED_SPANS: usize = 100_000;

/// One way for the playhead to leave a clip: at its end, or by a jump or a choice within it.
#[derive(Clone, Debug, PartialEq)]
pub struct Exit {
    /// When the clip is active.
    pub span: Range<Time>,
    pub at: Time,
}

impl Exit {
    /// Every way to leave a span of a timeline, in order. The last is its end.
    pub fn all(timeline: &Timeline, span: Range<Time>) -> impl Iterator<Item = Self> {
        const MOST_BRANCHES: usize = 1024;
        let mut last = None;
        let branches = timeline.branch_times(span.start + Time::FLICK..span.end);
        let branches =
            branches.filter(move |&time| last.replace(time) != Some(time)).take(MOST_BRANCHES);
        branches.chain([span.end]).map(move |at| Self { span: span.clone(), at })
    }

    pub fn is_at_the_end(&self) -> bool {
        self.at == self.span.end
    }

    /// Whether the playhead leaves this way on a leg.
    pub fn is_on(&self, leg: &Leg) -> bool {
        let leaps_out =
            self.at == leg.end && leg.landing.is_some_and(|to| !self.span.contains(&to));
        leg.start < self.at && self.at <= leg.end && (self.is_at_the_end() || leaps_out)
    }
}

/// The places of those of `items` whose exits lie on the legs, in the order that they were last
/// passed, each with the leg on which that was. `items` are in the order of their exits' times.
pub fn passed<'a, T>(
    items: &'a [T],
    exit: fn(&T) -> &Exit,
    legs: impl Iterator<Item = Leg> + Clone + 'a,
) -> impl Iterator<Item = (usize, Leg)> + 'a {
    legs.clone().enumerate().flat_map(move |(number, leg)| {
        let [first, end] =
            [leg.start, leg.end].map(|time| items.partition_point(|it| exit(it).at <= time));
        let later = legs.clone().skip(number + 1);
        let is_last_pass =
            move |exit: &Exit| exit.is_on(&leg) && !later.clone().any(|leg| exit.is_on(&leg));
        (first..end)
            .filter(move |&place| is_last_pass(exit(&items[place])))
            .map(move |place| (place, leg))
    })
}

/// Whether a clip that is active at a moment has never been played. That is so when a leap over all
/// of it lands on a wait or on the timeline's end, where the clips that end there are active.
pub fn is_leapt_over(clip: &Clip, moment: &Moment) -> bool {
    let span = clip.active_span();
    let last = || moment.route().cycles().last()?.0.last();
    span.end <= moment.route().last_landing()
        && last().is_some_and(|leap| leap.from() <= span.start)
}

/// Spans of a nested timeline as its parent sees them, cut to its clip, lap by lap.
fn through<T: Copy>(
    clip: &Clip,
    inner: &[(Range<Time>, T)],
) -> impl Iterator<Item = (Range<Time>, T)> {
    let (played, length) = (clip.source_span(), clip.source_length().unwrap_or_default());
    let laps = match (inner.is_empty(), clip.is_looping()) {
        (true, _) => 0..0,
        (_, true) => played.start.laps(length)..played.end.laps(length) + 1,
        (_, false) => 0..1,
    };
    laps.flat_map(move |lap| inner.iter().map(move |it| (lap, it))).filter_map(
        move |(lap, (span, value))| {
            // A child that does not loop holds its last frame for as long as its clip lasts.
            let end = if span.end >= length && !clip.is_looping() { played.end } else { span.end };
            let [start, end] =
                [span.start, end].map(|time| (time + length * lap).clamp(played.start, played.end));
            let (a, b) = (clip.time_of(start)?, clip.time_of(end)?);
            let end = if a.max(b) >= clip.end() { clip.active_span().end } else { a.max(b) };
            (a != b).then_some((a.min(b)..end, *value))
        },
    )
}

/// The [families](Timeline::family) of the timelines in a graph.
pub fn families(graph: &PlayableGraph) -> HashSet<u64> {
    let roots = graph.playables().filter_map(|node| graph.behaviour::<TimelineRoot>(node).ok());
    roots.map(|root| root.timeline().family()).collect()
}

/// The active clip of a timeline that has this node, if it is one that nests another.
pub fn nesting_clip(root: &TimelineRoot, node: Playable) -> Option<&Clip> {
    let nesting =
        root.timeline().tracks().iter().enumerate().filter(|(_, track)| track.output().is_none());
    let mut active =
        nesting.flat_map(|(index, track)| track.clips_at(root.moment()).map(move |it| (index, it)));
    active.find(|(index, it)| root.clip(*index, it.port()) == Some(node)).map(|it| it.1.clip())
}
