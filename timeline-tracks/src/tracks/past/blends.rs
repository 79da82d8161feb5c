//! Follows the blends of one director whose two sides are known only once the stage has been posed:
//! those of cameras and of props.
//!
//! In play, steps are cut short enough to follow each [arc](super::arcs). A playhead that is put in
//! the middle of a blend has it replayed from its start.

use std::ops::Range;

use serde::Deserialize;
use timeline_core::timeline::Fade;
use timeline_core::{Director, DirectorState, Speed, Time, Timeline, Track};

use super::arcs::{Arcs, Site};
use super::{MOST_NESTED_SPANS, through};
use crate::kind::Replay;

/// The longest step within a blend. An arc can be followed if it changes by less than a half turn in it.
const STRIDE: Time = Time::from_millis(125);
/// How far into a blend its arc is chosen. By then it has some weight, and its two sides have parted
/// if they began exactly opposite each other.
const SETTLING: Time = Time::from_millis(1);
/// A replay covers no more than this many strides.
const MOST_STRIDES: i64 = 1024;

#[derive(Debug, Default)]
pub struct Blends {
    pub arcs: Arcs,
    /// Where each ease and fade has its arc chosen, in order.
    starts: Vec<Time>,
    /// The spans in which any is under way, in order and apart.
    spans: Vec<Range<Time>>,
    /// The playhead at the last evaluation, if a blend was under way.
    last: Option<Time>,
    /// Where a replay would have to begin, if this evaluation does not follow on from the last.
    missed_from: Option<Time>,
}

impl Blends {
    /// For the eases of the tracks that `is_wanted` picks, and of all that holds them.
    pub fn new(timeline: &Timeline, is_wanted: fn(&Track) -> bool) -> Self {
        let mut all = eases(timeline, is_wanted).unwrap_or_default();
        all.sort_by_key(|(span, ())| span.start);
        let mut blends = Self::default();
        for span in all
            .into_iter()
            .map(|(span, ())| span.start + SETTLING..span.end)
            .filter(|it| !it.is_empty())
        {
            blends.starts.push(span.start);
            match blends.spans.last_mut() {
                Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
                _ => blends.spans.push(span),
            }
        }
        blends
    }

    /// Goes on with another variant of the timeline.
    pub fn switch_to(&mut self, variant: &Timeline, is_wanted: fn(&Track) -> bool) {
        let Self { starts, spans, .. } = Self::new(variant, is_wanted);
        (self.starts, self.spans) = (starts, spans);
        // The blend under way may now be between other things.
        if self.last.is_some_and(|last| self.span_at(last).is_some()) {
            self.forget();
        }
    }

    fn span_at(&self, time: Time) -> Option<&Range<Time>> {
        self.spans
            .get(self.spans.partition_point(|span| span.end <= time))
            .filter(|span| span.start <= time)
    }

    /// How long the clock may run before the next evaluation that must be seen.
    pub fn next_cut(&self, director: &Director) -> Option<Time> {
        let now = director.time();
        let by_host = director
            .is_weight_changing()
            .then(|| if self.last.is_some() { STRIDE } else { Time::FLICK });
        if self.spans.is_empty() {
            return by_host;
        } else if director.state() == DirectorState::Waiting {
            return by_host
                .into_iter()
                .chain(director.time_to_next_event())
                .map(|it| it.max(Time::FLICK))
                .min();
        }
        let stride = self
            .span_at(now)
            .map(|_| if director.speed() < Speed::ZERO { now - STRIDE } else { now + STRIDE });
        let start = self.starts.get(self.starts.partition_point(|&start| start <= now)).copied();
        // Beyond a jump or a seam, another blend is next.
        let leap = director
            .timeline()
            .and_then(|it| it.branch_times(now..Time::MAX).next())
            .or(director.length());
        let cuts =
            [stride, start, leap].into_iter().filter_map(|time| director.time_to_reach(time?));
        cuts.map(|cut| cut.max(Time::FLICK)).chain(by_host).min()
    }

    /// Begins an evaluation.
    pub fn begin(&mut self, director: &Director) {
        let (now, flick) =
            (director.time(), Time::FLICK * (director.speed().as_f64().abs().ceil() as i64).max(1));
        let span = self.span_at(now).cloned();
        let last = std::mem::replace(
            &mut self.last,
            (span.is_some() || director.is_weight_changing()).then_some(now),
        );
        let follows =
            last.is_some_and(|last| span.is_none() || (now - last).abs() <= STRIDE + flick);
        if follows && self.last.is_some() {
            self.arcs.advance();
        } else {
            self.arcs.clear();
        }
        self.missed_from =
            span.map(|span| span.start).filter(|&start| !follows && now - start > flick);
    }

    /// Whether this evaluation's arcs are unknown until [`catch_up`](Self::catch_up) has been called.
    pub fn has_missed_the_start(&self) -> bool {
        self.missed_from.is_some()
    }

    /// Follows the blends from their start in a replay. `theirs` finds the replay's own.
    pub fn catch_up(
        &mut self,
        director: &Director,
        replay: Option<Box<dyn Replay>>,
        theirs: impl for<'a> Fn(&'a (dyn Replay + 'static)) -> Option<&'a Self>,
    ) {
        let (now, leg) = (director.time(), director.route().legs(director.time()).last());
        let Some(((start, mut replay), leg)) = self.missed_from.take().zip(replay).zip(leg) else {
            return;
        };
        let mut time = start.max(now - STRIDE * MOST_STRIDES);
        while time < now {
            replay.show(&leg, time, director.host_weight());
            let next = self.starts.get(self.starts.partition_point(|&start| start <= time));
            time = next.map_or(time + STRIDE, |&next| next.min(time + STRIDE));
        }
        if let Some(theirs) = theirs(&*replay) {
            self.arcs.clone_from(&theirs.arcs);
            self.arcs.advance();
        }
    }

    /// Has the next evaluation not follow on from the last.
    pub fn forget(&mut self) {
        self.last = None;
    }

    /// `None` unless a blend is under way.
    pub fn save(&self) -> Option<serde_json::Value> {
        serde_json::to_value((self.last.filter(|_| self.arcs.has_any())?, self.arcs.save())).ok()
    }

    pub fn restore(&mut self, saved: &serde_json::Value) {
        if let Ok((last, arcs)) = <(Time, Vec<(Site, [f64; 3])>)>::deserialize(saved) {
            self.last = Some(last);
            self.arcs.restore(&arcs);
        }
    }
}

/// The spans of a timeline's eases and fades that bear on the wanted tracks. `None` if it has none of those.
fn eases(timeline: &Timeline, is_wanted: fn(&Track) -> bool) -> Option<Vec<(Range<Time>, ())>> {
    let ends = |span: Range<Time>, [first, last]: [&Fade; 2]| {
        let both =
            [span.start..span.start + first.duration(), span.end - last.duration()..span.end];
        both.into_iter().filter(|span| !span.is_empty()).map(|span| (span, ()))
    };
    let mut found: Option<Vec<_>> = None;
    for track in timeline.tracks().iter().filter(|track| !track.is_muted()) {
        let is_wanted_itself = is_wanted(track);
        for clip in track.clips().iter().filter(|_| is_wanted_itself || track.output().is_none()) {
            let nested = clip.asset().as_timeline().and_then(|child| eases(child, is_wanted));
            if is_wanted_itself || nested.is_some() {
                let found = found.get_or_insert_default();
                found.extend(ends(clip.start()..clip.end(), [clip.ease_in(), clip.ease_out()]));
                let room = MOST_NESTED_SPANS.saturating_sub(found.len());
                found.extend(through(clip, &nested.unwrap_or_default()).take(room));
            }
        }
    }
    let fades = [timeline.fades().fade_in(), timeline.fades().fade_out()];
    found.as_mut()?.extend(ends(Time::ZERO..timeline.length(), fades));
    found
}
