//! Follows the blends of one director whose two sides are known only once the stage has been posed:
//! those of cameras and of props.
//!
//! In play, steps are cut short enough to follow each [arc](super::arcs). A playhead that is put in
//! the middle of a blend has it replayed from its start.

use std::ops::Range;

use serde::{Deserialize, Serialize};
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
    /// When blends are under way while the host's weight is 0 or 1, and while it is between.
    schedules: [Schedule; 2],
    /// Whether the host's weight was between 0 and 1 at the last evaluation, if there has been one.
    was_scaled: Option<bool>,
    /// The playhead at the last evaluation, if a blend was under way.
    last: Option<Time>,
    /// Where a replay would have to begin, if this evaluation does not follow on from the last.
    missed_from: Option<Time>,
}

#[derive(Debug, Default)]
struct Schedule {
    /// Where each blend has its arc chosen, in order.
    starts: Vec<Time>,
    /// The spans in which any is under way, in order and apart.
    spans: Vec<Range<Time>>,
}

impl Schedule {
    fn new(timeline: &Timeline, is_wanted: fn(&Track) -> bool, is_scaled: bool) -> Self {
        let mut all = eases(timeline, is_wanted, is_scaled).unwrap_or_default();
        all.sort_by_key(|(span, ())| span.start);
        let mut schedule = Self::default();
        let settled = all.into_iter().map(|(span, ())| span.start + SETTLING..span.end);
        for span in settled.filter(|it| !it.is_empty()) {
            schedule.starts.push(span.start);
            match schedule.spans.last_mut() {
                Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
                _ => schedule.spans.push(span),
            }
        }
        schedule
    }

    fn span_at(&self, time: Time) -> Option<&Range<Time>> {
        self.spans
            .get(self.spans.partition_point(|span| span.end <= time))
            .filter(|span| span.start <= time)
    }

    fn start_after(&self, time: Time) -> Option<Time> {
        self.starts.get(self.starts.partition_point(|&start| start <= time)).copied()
    }
}

fn is_scaled(director: &Director) -> bool {
    director.host_weight() > 0.0 && director.host_weight() < 1.0
}

impl Blends {
    /// For the eases of the tracks that `is_wanted` picks, and of all that holds them.
    pub fn new(timeline: &Timeline, is_wanted: fn(&Track) -> bool) -> Self {
        let schedules =
            [false, true].map(|is_scaled| Schedule::new(timeline, is_wanted, is_scaled));
        Self { schedules, ..Self::default() }
    }

    /// Goes on with another variant of the timeline.
    pub fn switch_to(&mut self, variant: &Timeline, is_wanted: fn(&Track) -> bool) {
        self.schedules = Self::new(variant, is_wanted).schedules;
        // The blend under way may now be between other things.
        let schedule = &self.schedules[usize::from(self.was_scaled == Some(true))];
        if self.last.is_some_and(|last| schedule.span_at(last).is_some()) {
            self.last = None;
        }
    }

    /// How long the clock may run before the next evaluation that must be seen.
    pub fn next_cut(&self, director: &Director) -> Option<Time> {
        let (now, schedule) = (director.time(), &self.schedules[usize::from(is_scaled(director))]);
        let has_been_scaled = self.was_scaled == Some(false) && is_scaled(director);
        let by_host = (director.is_weight_changing() || has_been_scaled).then(|| {
            match director.host_weight() {
                _ if self.last.is_none() || has_been_scaled => Time::FLICK,
                // A ramp's first flicks round to the weight that it leaves, where no arc is chosen yet.
                0.0 | 1.0 if !director.is_stopping() => SETTLING,
                _ => STRIDE,
            }
        });
        if schedule.spans.is_empty() {
            return by_host;
        } else if director.state() == DirectorState::Waiting {
            let cuts = by_host.into_iter().chain(director.time_to_next_event());
            return cuts.map(|it| it.max(Time::FLICK)).min();
        }
        let stride = schedule
            .span_at(now)
            .map(|_| if director.speed() < Speed::ZERO { now - STRIDE } else { now + STRIDE });
        let start = schedule.start_after(now);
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
        let is_scaled = is_scaled(director);
        let is_blending = self.schedules[usize::from(is_scaled)].span_at(now).is_some()
            || director.is_weight_changing();
        let last = std::mem::replace(&mut self.last, is_blending.then_some(now));
        // The host's own blend begins when its weight leaves 0 or 1, however old the clips are.
        let was_whole = self.was_scaled.replace(is_scaled) == Some(false);
        let span = self.schedules[usize::from(is_scaled && !was_whole)].span_at(now).cloned();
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
            let next = self.schedules[usize::from(is_scaled(director))].start_after(time);
            time = next.map_or(time + STRIDE, |next| next.min(time + STRIDE));
        }
        if let Some(theirs) = theirs(&*replay) {
            self.arcs.clone_from(&theirs.arcs);
            self.arcs.advance();
        }
    }

    /// Forgets all that it has followed.
    pub fn reset(&mut self) {
        self.arcs.clear();
        (self.was_scaled, self.last, self.missed_from) = (None, None, None);
    }

    /// Whether there is a blend to [save](Self::save).
    pub fn is_under_way(&self) -> bool {
        self.last.is_some() && self.arcs.has_any()
    }

    pub fn save(&self, SavedBlends(last, arcs): &mut SavedBlends) {
        *last = self.last.filter(|_| self.is_under_way());
        arcs.clear();
        arcs.extend(self.arcs.save().filter(|_| last.is_some()));
    }

    pub fn restore(&mut self, SavedBlends(last, arcs): &SavedBlends) {
        self.last = *last;
        self.arcs.restore(arcs);
    }
}

/// The playhead and the arcs at the last evaluation, if a blend was under way.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SavedBlends(Option<Time>, Vec<(Site, [f64; 3])>);

/// The spans of a timeline's eases and fades that bear on the wanted tracks. `None` if it has none
/// of those. Under a weight below 1, each of their clips is a blend for as long as it lasts.
fn eases(
    timeline: &Timeline,
    is_wanted: fn(&Track) -> bool,
    is_scaled: bool,
) -> Option<Vec<(Range<Time>, ())>> {
    let is_scaled = is_scaled || timeline.fades().value() < 1.0;
    let ends = |span: Range<Time>, [first, last]: [&Fade; 2]| {
        let both =
            [span.start..span.start + first.duration(), span.end - last.duration()..span.end];
        both.into_iter().filter(|span| !span.is_empty()).map(|span| (span, ()))
    };
    let mut found: Option<Vec<_>> = None;
    for track in timeline.tracks().iter().filter(|track| !track.is_muted()) {
        let is_wanted_itself = is_wanted(track);
        for clip in track.clips().iter().filter(|_| is_wanted_itself || track.output().is_none()) {
            let nested =
                clip.asset().as_timeline().and_then(|child| eases(child, is_wanted, is_scaled));
            if is_wanted_itself || nested.is_some() {
                let found = found.get_or_insert_default();
                found.extend(ends(clip.start()..clip.end(), [clip.ease_in(), clip.ease_out()]));
                let whole = clip.active_span();
                let whole = whole.start.max(Time::ZERO)..whole.end.min(timeline.length());
                found.extend((is_scaled && is_wanted_itself).then_some((whole, ())));
                let room = MOST_NESTED_SPANS.saturating_sub(found.len());
                found.extend(through(clip, &nested.unwrap_or_default()).take(room));
            }
        }
    }
    let fades = [timeline.fades().fade_in(), timeline.fades().fade_out()];
    found.as_mut()?.extend(ends(Time::ZERO..timeline.length(), fades));
    found
}
