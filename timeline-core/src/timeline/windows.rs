//! When each clip that gives `enter` and `exit` events plays, nested ones too, in the timeline's own time.

use std::ops::Range;
use std::sync::Arc;

use super::cues::{guarded, laps_played, path_through};
use super::interval_index::IntervalIndex;
use super::{Clip, CueSource, Fault, Timeline, TimelineError, Track};
use crate::time::Time;

/// One playing of a clip. A clip in a looping nested timeline has one for each lap.
pub(crate) struct Window {
    /// It is never empty, and lies within the timeline.
    pub(crate) span: Range<Time>,
    pub(crate) source: CueSource,
}

pub(crate) struct Windows {
    /// By start.
    pub(crate) all: Vec<Window>,
    index: IntervalIndex,
}

impl Windows {
    /// `None` if there are none.
    pub(super) fn new(mut all: Vec<Window>) -> Option<Self> {
        all.sort_by_key(|window| window.span.start);
        let index = || IntervalIndex::new(all.iter().map(|window| window.span.end));
        Some(Self { index: (!all.is_empty()).then(index)?, all })
    }

    /// The places of those whose closed spans hold a time, in order.
    pub(crate) fn touching(&self, time: Time) -> impl Iterator<Item = usize> {
        let mut first = 0;
        std::iter::from_fn(move || {
            let place = self.index.next_ending_after(time - Time::FLICK, first)?;
            first = place + 1;
            (self.all[place].span.start <= time).then_some(place)
        })
    }
}

/// Adds the windows of a track in a timeline of this `length`.
pub(super) fn add_track(
    all: &mut Vec<Window>,
    track: &Track,
    length: Time,
) -> Result<(), TimelineError> {
    let mut add = |span: Range<Time>, source: &CueSource| {
        let span = span.start.max(Time::ZERO)..span.end.min(length);
        all.extend((!span.is_empty()).then(|| Window { span, source: source.clone() }));
        if all.len() > Timeline::MAX_MARKERS { Err(Fault::TooManyMarkers) } else { Ok(()) }
    };
    for clip in track.clips().iter().filter(|clip| clip.duration > Time::ZERO) {
        let own = clip.events.as_ref().map_or(Ok(()), |marker| {
            let marker = Arc::new(marker.as_ref().clone().on_track(track.name().clone()));
            let marker = guarded(&guarded(&marker, clip.guard()), track.guard());
            let target = track.output().and_then(|output| output.target());
            let subject = target.filter(|name| !name.is_empty()).map(Arc::from);
            add(clip.start..clip.end(), &CueSource { marker, path: None, subject })
        });
        own.and_then(|()| add_nested(track, clip, length, &mut add))
            .map_err(|fault| fault.in_clip(clip.index))?;
    }
    Ok(())
}

/// Adds the windows of the timeline that a clip plays, cut to what the clip plays of it.
fn add_nested(
    track: &Track,
    clip: &Clip,
    length: Time,
    add: &mut impl FnMut(Range<Time>, &CueSource) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let Some(child) = clip.asset.as_timeline() else { return Ok(()) };
    let (inner, played) = (child.cues().windows(), clip.source_span());
    let laps = laps_played(clip, child, length, inner.len())?;
    for Window { span, source } in inner {
        let source = CueSource {
            marker: guarded(&guarded(&source.marker, clip.guard()), track.guard()),
            path: Some(path_through(clip, source.path.as_deref())),
            subject: source.subject.as_ref().map(|name| child.outer_name(name)),
        };
        for lap in laps.clone() {
            let ends = [span.start, span.end].map(|time| {
                clip.time_of((time + child.length() * lap).clamp(played.start, played.end))
            });
            if let [Some(a), Some(b)] = ends {
                add(a.min(b)..a.max(b), &source)?;
            }
        }
    }
    Ok(())
}
