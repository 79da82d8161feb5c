//! Every marker that play can reach, nested ones too, laid out once in the timeline's own time.

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::windows::{self, Window, Windows};
use super::{Action, Clip, Condition, Fault, Marker, MarkerKind, Timeline, TimelineError, Track};
use crate::time::Time;

/// One occurrence of a marker. A marker in a looping nested timeline has one for each lap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cue {
    pub(crate) time: Time,
    /// The laps of a looping clip share one source, and with it `once`.
    pub(crate) source: u32,
}

/// The marker behind one or more cues, and where it is nested.
#[derive(Clone, Debug)]
pub(crate) struct CueSource {
    /// Its choices lie as far from a cue as they do from the marker's own time.
    pub(crate) marker: Arc<Marker>,
    /// The names of the clips that lead down to it.
    pub(crate) path: Option<Arc<str>>,
    pub(crate) subject: Option<Arc<str>>,
}

/// A jump, or a wait that has choices.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
    pub(crate) cue: Cue,
    /// Its place among the cues, going forward.
    pub(crate) place: usize,
}

#[derive(Default)]
pub(crate) struct CueSheet {
    forward: Vec<Cue>,
    /// Latest first. Markers at one instant keep their order, but the laps of a nested loop are met in reverse.
    backward: Vec<Cue>,
    /// The retroactive signals, in forward order, so that a seek need not look at the others.
    retroactive: Vec<Cue>,
    /// In forward order.
    branches: Vec<Branch>,
    sources: Vec<CueSource>,
    windows: Option<Windows>,
    /// The sources from this one on stand for the ends of windows and for their starts.
    first_edge: Option<u32>,
}

impl CueSheet {
    pub(super) fn new(tracks: &[Track], length: Time) -> Result<Self, TimelineError> {
        let (mut sheet, mut all) = (Self::default(), Vec::new());
        for (place, track) in tracks.iter().enumerate().filter(|(_, track)| !track.is_muted()) {
            sheet.add_track(track, length).map_err(|error| error.in_track(place))?;
            windows::add_track(&mut all, track, length).map_err(|error| error.in_track(place))?;
        }
        sheet.add_edges(all)?;
        let Self { forward, backward, sources, first_edge, .. } = &mut sheet;
        // A wait holds the clips that end on it, and a jump leaves before those that start there.
        forward.sort_by_key(|cue| {
            match first_edge.and_then(|first| cue.source.checked_sub(first)) {
                Some(0) => (cue.time, 1),
                Some(_) => (cue.time, 3),
                None if sources[cue.source as usize].marker.kind() == MarkerKind::Jump => {
                    (cue.time, 2)
                }
                None => (cue.time, 0),
            }
        });
        backward.sort_by_key(|cue| -cue.time);
        Ok(sheet.indexed())
    }

    /// A sheet that was laid out before, from its cues in both orders.
    pub(super) fn from_parts(
        [forward, backward]: [Vec<Cue>; 2],
        sources: Vec<CueSource>,
        windows: Vec<Window>,
    ) -> Self {
        Self { forward, backward, sources, windows: Windows::new(windows), ..Self::default() }
            .indexed()
    }

    /// Has the playhead stop wherever a window ends or starts.
    fn add_edges(&mut self, all: Vec<Window>) -> Result<(), Fault> {
        let Some(windows) = Windows::new(all) else { return Ok(()) };
        self.first_edge = Some(self.sources.len() as u32);
        for (name, is_start) in [("(clips end)", false), ("(clips start)", true)] {
            let marker = Marker::signal(name, Time::ZERO).implicit().into();
            let source = self.add_source(CueSource { marker, path: None, subject: None });
            let times =
                windows.all.iter().map(|it| if is_start { it.span.start } else { it.span.end });
            for time in times.collect::<std::collections::BTreeSet<_>>() {
                self.push_both_ways(Cue { time, source })?;
            }
        }
        self.windows = Some(windows);
        Ok(())
    }

    fn indexed(mut self) -> Self {
        for (place, &cue) in self.forward.iter().enumerate() {
            let marker = &self.sources[cue.source as usize].marker;
            self.retroactive.extend(marker.is_retroactive().then_some(cue));
            self.branches.extend(marker.destinations().next().map(|_| Branch { cue, place }));
        }
        self
    }

    /// Whether a cue stands for no marker, but for an end of a window.
    #[inline]
    pub(crate) fn is_edge(&self, cue: Cue) -> bool {
        self.first_edge.is_some_and(|first| cue.source >= first)
    }

    /// By start.
    pub(crate) fn windows(&self) -> &[Window] {
        self.windows.as_ref().map_or(&[], |windows| &windows.all)
    }

    /// The places of the windows whose closed spans hold a time.
    pub(crate) fn windows_touching(&self, time: Time) -> impl Iterator<Item = usize> {
        self.windows.iter().flat_map(move |windows| windows.touching(time))
    }

    pub(super) fn sources(&self) -> &[CueSource] {
        &self.sources
    }

    /// The cues in the order that a playhead going one way meets them.
    #[inline]
    pub(crate) fn in_order(&self, forward: bool) -> &[Cue] {
        if forward { &self.forward } else { &self.backward }
    }

    /// The retroactive signals in a span of time, which is empty if it runs backward.
    pub(crate) fn retroactive_in(&self, span: Range<Time>) -> &[Cue] {
        let ahead =
            &self.retroactive[self.retroactive.partition_point(|cue| cue.time < span.start)..];
        &ahead[..ahead.partition_point(|cue| cue.time < span.end)]
    }

    /// The place of a jump or of a wait with choices among the cues, going forward.
    pub(crate) fn place_of_branch(&self, cue: Cue) -> Option<usize> {
        self.branches_at(cue.time).find(|it| it.cue == cue).map(|it| it.place)
    }

    pub(crate) fn branches(&self) -> &[Branch] {
        &self.branches
    }

    /// How many branches lie before a time.
    pub(crate) fn branches_before(&self, time: Time) -> usize {
        self.branches.partition_point(|branch| branch.cue.time < time)
    }

    pub(crate) fn branches_in(&self, span: Range<Time>) -> impl Iterator<Item = &Branch> {
        let ahead = &self.branches[self.branches_before(span.start)..];
        ahead.iter().take_while(move |branch| branch.cue.time < span.end)
    }

    pub(crate) fn branches_at(&self, time: Time) -> impl Iterator<Item = &Branch> {
        self.branches_in(time..time + Time::FLICK)
    }

    /// Where each choice of a wait leads, or where a jump does, in a timeline of this length.
    pub(crate) fn destinations(&self, cue: Cue, length: Time) -> impl Iterator<Item = Time> {
        let marker = self.marker(cue);
        marker
            .destinations()
            .map(move |to| (cue.time + (to - marker.time)).clamp(Time::ZERO, length))
    }

    /// A wait's choice, or else its default: its place among the choices, and where it leads.
    pub(crate) fn choice(
        &self,
        cue: Cue,
        name: Option<&str>,
        length: Time,
    ) -> Option<(usize, Time)> {
        let wait = self.marker(cue);
        let name = name.or(wait.default_choice())?;
        let place = wait.choices().iter().position(|(choice, _)| **choice == *name)?;
        Some((place, self.destinations(cue, length).nth(place)?))
    }

    pub(crate) fn source(&self, cue: Cue) -> &CueSource {
        &self.sources[cue.source as usize]
    }

    pub(crate) fn marker(&self, cue: Cue) -> &Marker {
        &self.sources[cue.source as usize].marker
    }

    /// How many cues a playhead going one way has passed by `time`, counting those at `time` if it has `reached` them.
    pub(crate) fn passed(&self, forward: bool, time: Time, reached: bool) -> usize {
        self.in_order(forward).partition_point(|cue| {
            if cue.time == time { reached } else { (cue.time < time) == forward }
        })
    }

    fn add_track(&mut self, track: &Track, length: Time) -> Result<(), TimelineError> {
        for (place, marker) in
            track.markers().iter().enumerate().filter(|(_, marker)| marker.time <= length)
        {
            if marker.destinations().any(|to| to < Time::ZERO || to > length) {
                return Err(Fault::JumpOutside.in_marker(place));
            }
            let source = self.add_source(CueSource {
                marker: guarded(marker, track.guard()),
                path: None,
                subject: marker.subject.clone(),
            });
            let cue = Cue { time: marker.time, source };
            self.push_both_ways(cue).map_err(|fault| fault.in_marker(place))?;
        }
        // Where two clips meet, a playhead meets the markers of the one that it leaves first.
        let lasting = track.clips().iter().filter(|clip| clip.duration > Time::ZERO);
        let mut nests: Vec<NestedCues> =
            lasting.filter_map(|clip| NestedCues::new(track, clip)).collect();
        for forward in [true, false] {
            for nest in &mut nests {
                nest.lay_out(self, forward, length)
                    .map_err(|fault| fault.in_clip(nest.clip.index))?;
            }
            nests.reverse();
        }
        Ok(())
    }

    fn add_source(&mut self, source: CueSource) -> u32 {
        self.sources.push(source);
        (self.sources.len() - 1) as u32
    }

    fn push_both_ways(&mut self, cue: Cue) -> Result<(), Fault> {
        self.push(true, cue)?;
        self.push(false, cue)
    }

    fn push(&mut self, forward: bool, cue: Cue) -> Result<(), Fault> {
        let cues = if forward { &mut self.forward } else { &mut self.backward };
        if cues.len() >= Timeline::MAX_MARKERS {
            return Err(Fault::TooManyMarkers);
        }
        cues.push(cue);
        Ok(())
    }
}

/// A marker under one more condition, if there is one.
pub(super) fn guarded(marker: &Arc<Marker>, guard: Option<&Arc<Condition>>) -> Arc<Marker> {
    guard.map_or_else(|| marker.clone(), |it| Marker::clone(marker).only_if(it.clone()).into())
}

/// A clip that plays backward ignores waits, as a playhead in reverse does.
fn is_played(clip: &Clip, source: &CueSource) -> bool {
    !clip.is_reversed() || source.marker.kind() == MarkerKind::Signal
}

/// The laps of the child that the clip plays within its parent. One that it only touches at an end is not played.
/// It refuses more laps than the limit on markers allows, with `per_lap` of them on each.
pub(super) fn laps_played(
    clip: &Clip,
    child: &Timeline,
    parent_length: Time,
    per_lap: usize,
) -> Result<RangeInclusive<i64>, Fault> {
    let length = child.length();
    if !clip.is_looping() {
        return Ok(0..=0);
    }
    let span = clip.source_span();
    let first = span.start.laps(length);
    let last = (span.end - Time::FLICK).laps(length).max(first);
    let [a, b] = [-Time::FLICK, parent_length + Time::FLICK].map(|time| {
        clip.local_time_after((time - clip.start).clamp(Time::ZERO, clip.duration)).laps(length)
    });
    // On a seam, the lap before has markers too.
    let (first, last) = (first.max(a.min(b) - 1), last.min(a.max(b)));
    let markers = (last - first - 1).saturating_mul(per_lap as i64);
    if markers > Timeline::MAX_MARKERS as i64 {
        Err(Fault::TooManyMarkers)
    } else {
        Ok(first..=last)
    }
}

/// The path to something in the timeline that a clip plays, given its path there.
pub(super) fn path_through(clip: &Clip, inner: Option<&str>) -> Arc<str> {
    inner.map_or_else(|| clip.name.clone(), |path| format!("{}/{path}", clip.name).into())
}

/// A clip that plays a timeline with markers.
struct NestedCues<'a> {
    track: &'a Track,
    clip: &'a Clip,
    child: &'a Timeline,
    /// From the child's sources to the parent's. The key has a time where each cue needs its own source.
    sources: HashMap<(u32, Option<Time>), u32>,
    paths: HashMap<&'a str, Arc<str>>,
}

impl<'a> NestedCues<'a> {
    fn new(track: &'a Track, clip: &'a Clip) -> Option<Self> {
        let child = clip.asset.as_timeline()?;
        let has_any = child.cues().sources.iter().any(|source| is_played(clip, source));
        has_any.then(|| Self { track, clip, child, sources: HashMap::new(), paths: HashMap::new() })
    }

    fn lay_out(
        &mut self,
        sheet: &mut CueSheet,
        forward: bool,
        parent_length: Time,
    ) -> Result<(), Fault> {
        let (clip, length, cues) = (self.clip, self.child.length(), self.child.cues());
        let span = clip.source_span();
        let laps = laps_played(clip, self.child, parent_length, cues.forward.len())?;
        let (first_lap, last_lap) = laps.into_inner();
        let ahead = forward != clip.is_reversed();
        for count in 0..=last_lap - first_lap {
            let lap_start = length * if ahead { first_lap + count } else { last_lap - count };
            let (from, to) = if ahead { (span.start, span.end) } else { (span.end, span.start) };
            let played = cues.passed(ahead, from - lap_start, false)
                ..cues.passed(ahead, to - lap_start, true);
            for &cue in &cues.in_order(ahead)[played] {
                let time = clip
                    .time_of(lap_start + cue.time)
                    .filter(|time| (Time::ZERO..=parent_length).contains(time));
                if let Some(time) =
                    time.filter(|_| is_played(clip, cues.source(cue)) && !cues.is_edge(cue))
                {
                    let source = self.source_of(sheet, cue, lap_start, time)?;
                    sheet.push(forward, Cue { time, source })?;
                }
            }
        }
        Ok(())
    }

    fn source_of(
        &mut self,
        sheet: &mut CueSheet,
        cue: Cue,
        lap_start: Time,
        time: Time,
    ) -> Result<u32, Fault> {
        let (clip, inner) = (self.clip, self.child.cues().source(cue));
        // Under a keyed speed, a choice lies at another distance on each lap. `once` needs one source for all.
        let is_apart = clip.speed_ramp().is_some()
            && !inner.marker.choices().is_empty()
            && !inner.marker.is_once();
        let key = (cue.source, is_apart.then_some(time));
        if let Some(&source) = self.sources.get(&key) {
            return Ok(source);
        }
        let path = match &inner.path {
            Some(path) => self.paths.entry(path).or_insert_with(|| path_through(clip, Some(path))),
            None => &clip.name,
        };
        let mut marker = guarded(&guarded(&inner.marker, clip.guard()), self.track.guard());
        if !marker.choices().is_empty() {
            let moved = Arc::make_mut(&mut marker);
            let offset = lap_start + cue.time - std::mem::replace(&mut moved.time, time);
            if let Action::Wait { choices, .. } = &mut moved.action {
                for (name, to) in choices {
                    *to = clip
                        .time_of(*to + offset)
                        .ok_or_else(|| Fault::ChoiceOutsideClip(name.to_string()))?;
                }
            }
        }
        let subject = inner.subject.as_ref().map(|name| self.child.outer_name(name));
        let source = sheet.add_source(CueSource { marker, path: Some(Arc::clone(path)), subject });
        self.sources.insert(key, source);
        Ok(source)
    }
}
