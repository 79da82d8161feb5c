//! What a save keeps of its timeline, so that a playhead can go on in an edited version of it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Action, Cue, CueSheet, CueSource, Marker, Timeline, Window};
use crate::graph::Wrap;
use crate::time::Time;

/// A timeline's length, markers and windows, without payloads or conditions.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Outline {
    pub(crate) length: Time,
    pub(crate) wrap: Wrap,
    markers: Vec<SourceOutline>,
    /// Each cue's time and its place in `markers`, going forward and going backward.
    cues: [Vec<(Time, u32)>; 2],
    /// Each with its start and its end.
    windows: Vec<(Time, Time, SourceOutline)>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
struct SourceOutline {
    name: Arc<str>,
    time: Time,
    action: Action,
    implicit: bool,
    track: Option<Arc<str>>,
    path: Option<Arc<str>>,
    subject: Option<Arc<str>>,
}

impl SourceOutline {
    fn new(CueSource { marker, path, subject }: &CueSource) -> Self {
        Self {
            name: marker.name().clone(),
            time: marker.time(),
            action: marker.action.clone(),
            implicit: marker.is_implicit(),
            track: marker.track.clone(),
            path: path.clone(),
            subject: subject.clone(),
        }
    }

    fn source(&self) -> CueSource {
        let mut marker = Marker::new(self.name.clone(), self.time, self.action.clone());
        marker.track.clone_from(&self.track);
        let marker = if self.implicit { marker.implicit() } else { marker };
        CueSource { marker: marker.into(), path: self.path.clone(), subject: self.subject.clone() }
    }
}

impl Outline {
    /// The cues that it describes. `None` if no timeline could have had them.
    pub(crate) fn cues(&self) -> Option<CueSheet> {
        let is_inside = |time: &Time| (Time::ZERO..=self.length).contains(time);
        let is_known = |(time, source): &(Time, u32)| {
            is_inside(time) && (*source as usize) < self.markers.len()
        };
        let [forward, backward] = &self.cues;
        let is_whole = is_inside(&Time::ZERO)
            && forward.iter().chain(backward).all(is_known)
            && forward.is_sorted_by_key(|cue| cue.0)
            && backward.is_sorted_by_key(|cue| -cue.0);
        is_whole.then(|| {
            let cues = [forward, backward]
                .map(|cues| cues.iter().map(|&(time, source)| Cue { time, source }).collect());
            let windows = self
                .windows
                .iter()
                .map(|(start, end, it)| Window { span: *start..*end, source: it.source() });
            CueSheet::from_parts(
                cues,
                self.markers.iter().map(SourceOutline::source).collect(),
                windows.collect(),
            )
        })
    }
}

impl Timeline {
    /// Its [fingerprint](Self::fingerprint) as text, and its outline. They are worked out once.
    pub(crate) fn saved(&self) -> &(Arc<str>, Arc<Outline>) {
        self.shared.saved.get_or_init(|| {
            let sheet = self.cues();
            let windows = sheet
                .windows()
                .iter()
                .map(|it| (it.span.start, it.span.end, SourceOutline::new(&it.source)));
            let outline = Outline {
                length: self.length(),
                wrap: self.wrap(),
                markers: sheet.sources().iter().map(SourceOutline::new).collect(),
                cues: [true, false].map(|forward| {
                    sheet.in_order(forward).iter().map(|cue| (cue.time, cue.source)).collect()
                }),
                windows: windows.collect(),
            };
            (format!("{:016x}", self.fingerprint()).into(), outline.into())
        })
    }
}
