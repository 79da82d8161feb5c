//! Chooses the clock times at which a run's frames are taken, and advances runs to them.

use std::{
    collections::{BTreeSet, HashSet},
    ops::Bound::{Excluded, Unbounded},
};

use timeline_core::{Clip, DirectorState, Time, Timeline};

use crate::{
    sequence::Sequence,
    stage::{Run, RunError},
    tracks::animation::AnimationClip,
};

/// One frame of the sequence's rate, or more for a run of very many.
pub(super) fn frame_step(sequence: &Sequence, end: Time) -> Time {
    const MOST_STEPS: i64 = 50_000;
    sequence.fps().time_of(1).max(Time::from_flicks(end.flicks() / MOST_STEPS))
}

/// Forgets a run's events so far, and advances it to a time of its clock.
pub(super) fn advance_to(run: &mut Run, clock: Time) -> Result<(), RunError> {
    run.stage_mut().drain_events();
    run.advance(clock - run.clock())
}

/// Advances the clock while the playhead stays where it is.
pub(super) fn advance_paused(run: &mut Run, delta: Time) -> Result<(), RunError> {
    run.director_mut().pause();
    run.advance(delta)?;
    run.director_mut().resume();
    Ok(())
}

/// Each multiple of `step` before `end`, then `end`.
pub(super) fn every(step: Time, end: Time) -> Result<Vec<Time>, RunError> {
    if step <= Time::ZERO {
        return Err(RunError::BadStep);
    }
    match (end - Time::FLICK).laps(step) + 1 {
        count if count > Run::MAX_FRAMES => Err(RunError::TooManyFrames(count + 1)),
        count => Ok((0..count).map(|index| step * index).chain([end]).collect()),
    }
}

/// A coarse grid, the script's commands, and the first time that the playhead reaches each
/// of the [`playhead_times`].
///
/// Snapshots of version 1 have their frames at these times, so they must stay as they are.
pub(super) fn sparse(run: Run, end: Time) -> Result<Vec<Time>, RunError> {
    let times = playhead_times(run.sequence().timeline(), Frames::Sparse);
    first_reached(run, end, times, every(grid_step(end), end)?.into_iter().collect())
}

/// The script's commands, and the first time that the playhead reaches a clip's edge, a written key
/// or a marker. These may fall between two frames.
pub(super) fn at_edges(run: Run, end: Time) -> Result<Vec<Time>, RunError> {
    let edges = playhead_times(run.sequence().timeline(), Frames::All);
    first_reached(run, end, edges, BTreeSet::new())
}

/// Adds to `clocks` the script's commands, and the first time that the playhead reaches each of `ahead`.
///
/// It plays `run` to find them, as waits, jumps and commands part the playhead from the clock.
fn first_reached(
    mut run: Run,
    end: Time,
    mut ahead: BTreeSet<Time>,
    mut clocks: BTreeSet<Time>,
) -> Result<Vec<Time>, RunError> {
    // A short loop that runs for hours and never reaches one of them is not followed for ever.
    const MOST_IDLE_STOPS: usize = 100_000;
    let mut idle_stops = 0;
    run.advance(Time::ZERO)?;
    while run.clock() < end && idle_stops < MOST_IDLE_STOPS {
        let (director, clock) = (run.director(), run.clock());
        let (time, speed) = (director.time(), director.speed());
        if ahead.remove(&time) {
            clocks.insert(clock);
        }
        let is_moving = director.state() == DirectorState::Playing
            && !director.is_stopping()
            && speed.numerator() != 0;
        let target = match (is_moving, speed.is_reverse()) {
            (false, _) => None,
            (true, false) => ahead.range((Excluded(time), Unbounded)).next().copied(),
            (true, true) => ahead.range(..time).next_back().copied(),
        };
        let reached = target.map(|it| clock + speed.abs().time_to_cover((it - time).abs()));
        let command = run.next_command().map(|(at, _)| at);
        let event = director.time_to_next_event().map(|delta| clock + delta.max(Time::FLICK));
        let stop = [reached, command, event].into_iter().flatten().fold(end, Time::min);
        match target.filter(|_| reached == Some(stop)) {
            Some(target) => _ = (ahead.remove(&target), clocks.insert(stop)),
            None if command == Some(stop) => _ = clocks.insert(stop),
            None => idle_stops += 1,
        }
        advance_to(&mut run, stop)?;
    }
    Ok(clocks.into_iter().collect())
}

/// A step that gives at most 20 frames. It is a prime number of tenths of a second, as one that
/// divided a walk cycle would always see the same pose.
fn grid_step(end: Time) -> Time {
    let steps = [1, 3, 7, 13, 29, 61, 131, 293, 601].map(|tenths| Time::from_millis(100 * tenths));
    let fitting = steps.into_iter().find(|&step| step * 20 >= end);
    fitting.unwrap_or_else(|| Time::from_secs(end.laps(Time::from_secs(20)) + 1))
}

/// What other frames are taken, beside those at the [`playhead_times`].
#[derive(Clone, Copy, PartialEq)]
enum Frames {
    /// Few. Each clip's middle is then taken too, and only a track's first clip of a name has keys.
    Sparse,
    All,
}

/// The playhead times at which something begins, ends, is keyed or fires.
fn playhead_times(timeline: &Timeline, frames: Frames) -> BTreeSet<Time> {
    let mut times = BTreeSet::new();
    for track in timeline.tracks().iter().filter(|track| !track.is_muted()) {
        let markers = track.markers().iter().filter(|marker| !marker.is_implicit());
        times.extend(markers.map(|marker| marker.time()));
        let mut keyed = HashSet::new();
        for clip in track.clips().iter() {
            let is_sparse = frames == Frames::Sparse;
            times.extend([clip.start(), clip.end()]);
            times.extend(is_sparse.then(|| middle(clip.start(), clip.end())));
            let inner = match (clip.asset().as_timeline(), clip.asset_as::<AnimationClip>()) {
                (Some(nested), _) => playhead_times(nested, frames).into_iter().collect(),
                (_, Some(animation)) if !is_sparse || keyed.insert(animation.name()) => {
                    keys(animation, clip)
                }
                _ => Vec::new(),
            };
            times.extend(inner.into_iter().filter_map(|time| clip.time_of(time)));
        }
    }
    times
}

/// The times of the keys that an author wrote. A model's animation has one on every frame, which would be too many.
fn keys(animation: &AnimationClip, clip: &Clip) -> Vec<Time> {
    const MOST: usize = 256;
    if animation.source_rig().is_some() {
        return Vec::new();
    }
    let keys = animation.key_times();
    let span = clip.source_span();
    // A key at the clip's edge shows only in the segment beside it.
    let at_edge = |pair: &&[Time]| pair[0] <= span.start || pair[1] >= span.end;
    let beside = keys.windows(2).filter(at_edge).map(|pair| middle(pair[0], pair[1]));
    keys.iter().copied().step_by(keys.len().div_ceil(MOST).max(1)).chain(beside).collect()
}

fn middle(start: Time, end: Time) -> Time {
    start + Time::from_flicks((end - start).flicks() / 2)
}
