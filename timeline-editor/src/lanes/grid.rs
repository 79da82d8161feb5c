//! The times that a drag can land on: those at which every time that it writes takes few digits.
//!
//! A fixed time lands on a frame. One that is counted from another, as `line.end + 0.4` is, keeps that
//! reference and lands a whole number of frames from it.

use std::collections::BTreeSet;

use timeline_core::{FrameRate, Time};
use timeline_tracks::{
    document::{TimeExpr, Value},
    edit::{ClipView, Edge, Edit, EditError, EditSession, Item, TrackId, View},
};

use crate::{
    items::time_of,
    timecode::{is_short, nearest_frame},
};

pub(super) struct Grid {
    fps: FrameRate,
    /// What the dragged time is counted from.
    base: Time,
    /// Times whose distance from the dragged one is written too.
    others: Vec<Time>,
}

/// What a written time counts from, given what it comes to.
fn base(written: Option<&Value>, time: Time, fps: FrameRate) -> Time {
    let literal = |text: &str| TimeExpr::new(text).as_literal(fps);
    let Some(text) = written.and_then(Value::spelling) else { return time };
    let offset = literal(text).or_else(|| literal(&text[text.rfind(['+', '-'])?..]));
    time - offset.unwrap_or_default()
}

impl Grid {
    pub fn of_time(written: Option<&Value>, time: Time, fps: FrameRate) -> Self {
        Self { fps, base: base(written, time, fps), others: Vec::new() }
    }

    /// For moving a whole clip by its start.
    pub fn of_clip(clip: &ClipView, fps: FrameRate) -> Self {
        let mut grid = Self::of_time(clip.fields().get("start"), clip.start(), fps);
        let end = clip.fields().get("end").map(|end| base(Some(end), clip.end(), fps));
        grid.others.extend(end.map(|end| end - clip.duration()));
        grid
    }

    pub fn of_edge(clip: &ClipView, edge: Edge, fps: FrameRate) -> Self {
        let written = |key| clip.fields().get(key);
        if edge == Edge::Start {
            let mut grid = Self::of_time(written("start"), clip.start(), fps);
            grid.others
                .extend(clip.source_length().filter(|it| *it > Time::ZERO).map(|_| clip.start()));
            grid.others.extend(written("duration").map(|_| clip.end()));
            return grid;
        }
        match (written("end"), written("during"), written("duration")) {
            (None, None, None) => Self { fps, base: clip.start(), others: Vec::new() },
            (None, None, length) => Self {
                fps,
                base: clip.start() + base(length, clip.duration(), fps),
                others: Vec::new(),
            },
            (end, ..) => Self::of_time(end, clip.end(), fps),
        }
    }

    fn suits(&self, time: Time) -> bool {
        [self.base].iter().chain(&self.others).all(|other| is_short(time - *other, self.fps))
    }

    pub fn nearest(&self, time: Time) -> Time {
        let near = self.base + nearest_frame(time - self.base, self.fps);
        let mut around =
            [0, 1, -1, 2, -2].into_iter().map(|frames| near + self.fps.time_of(frames));
        around.find(|it| self.suits(*it)).unwrap_or(near)
    }

    /// A snapping point itself if it can be written shortly, or else the nearest that can.
    pub fn snapped(&self, point: Time) -> Time {
        if self.suits(point) { point } else { self.nearest(point) }
    }
}

/// The clips that start `after` one whose end goes to `end` stay where they are. If their distance
/// from it would then be no short number, these edits move them by less than a frame so that it is.
pub(super) fn keep_followers_short(view: &View, clip: &ClipView, end: Time) -> Vec<Edit> {
    let follows = |next: &&ClipView| match next.fields().get("start").and_then(Value::spelling) {
        Some(start) => start.to_lowercase().contains("after"),
        None => next.fields().get("during").is_none(),
    };
    let all = view.track(clip.track()).map_or(&[][..], |it| it.clips());
    let later: Vec<_> =
        all.iter().skip_while(|it| it.id() != clip.id()).skip(1).take_while(follows).collect();
    let (fps, gap) =
        (view.sequence().fps(), later.first().map_or(Time::ZERO, |it| it.start() - end));
    let by = nearest_frame(gap, fps) - gap;
    let moves = later.iter().map(|it| Edit::MoveClip { clip: it.id(), start: it.start() + by });
    moves.filter(|_| !is_short(gap, fps)).collect()
}

/// Makes edits that ripple tracks, as one undo step. Where that would write a time as a long number,
/// all from that time on is shifted by up to three frames, so that it is short.
pub(super) fn ripple_shortly(
    session: &mut EditSession,
    name: &str,
    mut edits: Vec<Edit>,
) -> Result<(), EditError> {
    session.end_drag();
    let before = session.view().clone();
    let outcome = session.drag(name, edits.clone());
    let rippled = edits.iter().filter_map(|edit| match edit {
        Edit::Ripple { track, .. } => *track,
        _ => None,
    });
    let shifts = BTreeSet::from_iter(rippled)
        .into_iter()
        .flat_map(|it| shortening(&before, session.view(), it));
    let shifts: Vec<_> = shifts.collect();
    if !shifts.is_empty() {
        edits.extend(shifts);
        // If these are refused, the exact times stand.
        let _ = session.drag(name, edits);
    }
    session.end_drag();
    outcome.map(drop)
}

/// The ripples that make short the times on a track that are written differently since `before`.
fn shortening(before: &View, view: &View, track: TrackId) -> Vec<Edit> {
    let fps = view.sequence().fps();
    let curves = view.curves().iter().filter(|curve| curve.owner() == track.into());
    let keys = curves.flat_map(|curve| curve.keys()).map(|key| Item::from(key.id()));
    let items = view.track(track).into_iter().flat_map(super::items_of).chain(keys);
    let rewritten = items.filter(|it| before.fields(*it) != view.fields(*it)).filter_map(|item| {
        let time = time_of(view, item)?;
        let grid = match item {
            Item::Clip(id) => Grid::of_clip(view.clip(id)?, fps),
            _ => Grid::of_time(view.fields(item)?.get("time"), time, fps),
        };
        Some((time, grid))
    });
    let mut rewritten: Vec<_> = rewritten.collect();
    rewritten.sort_by_key(|(time, _)| *time);

    let (mut ripples, mut shift) = (Vec::new(), Time::ZERO);
    for (place, (time, grid)) in rewritten.iter().enumerate() {
        let from = *time + shift;
        if grid.suits(from) {
            continue;
        }
        // One shift for all that follow keeps the distances between them.
        let suits_all =
            |to: &Time| rewritten[place..].iter().all(|(it, grid)| grid.suits(*it + *to - *time));
        // Later is safer, since it cannot reach back into the clip before.
        let first = fps.frame_at(*time - grid.base - Time::FLICK) + 1;
        let mut frames = (first..first + 3).map(|frame| grid.base + fps.time_of(frame));
        let to = frames.find(suits_all).unwrap_or_else(|| grid.snapped(*time));
        ripples.push(Edit::Ripple { track: Some(track), from, by: to - from });
        shift = to - *time;
    }
    ripples
}
