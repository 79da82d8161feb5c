//! Turns the markers in a track's animations into markers of the track.

use std::ops::RangeInclusive;

use timeline_core::timeline::Condition;
use timeline_core::{Clip, Clips, Extrapolation, Marker, Time, Timeline};

use crate::document::Problem;
use crate::kind::Load;
use crate::tracks::animation::{AnimationMarker, AnimationTrack};

/// A signal for each time that the track's heaviest clip passes one of its animation's markers.
/// `markers` gives those of a clip's animation, and `passes` the times at which it comes by one.
pub(in crate::tracks::animation) fn footsteps<'a>(
    load: &Load,
    clips: &Clips,
    (track, actor): (&AnimationTrack, &str),
    markers: impl Fn(&Clip) -> &'a [AnimationMarker],
    passes: impl Fn(&Clip, &AnimationMarker, Time, &mut Budget) -> Result<Vec<Time>, Problem>,
) -> Result<Vec<Marker>, Problem> {
    let length = load.duration().unwrap_or_default();
    let (mut steps, mut budget) = (Vec::new(), Budget(Timeline::MAX_MARKERS as i64));
    for (place, clip) in clips.overlapping(Time::ZERO..length.max(Time::FLICK)) {
        let end = clip.active_span().end.min(length);
        for marker in markers(clip) {
            for time in passes(clip, marker, length, &mut budget)? {
                let within = time.min(end - Time::FLICK).max(clip.active_span().start);
                if track.weight_at(time) > 0.0 {
                    let signal = signal(load, marker, time).with_subject(actor);
                    steps.extend(if_heaviest(signal, clips, place, within));
                }
            }
        }
    }
    Ok(steps)
}

fn signal(load: &Load, marker: &AnimationMarker, time: Time) -> Marker {
    let signal = Marker::signal(marker.name.as_str(), time).implicit();
    if marker.payload.is_null() { signal } else { load.with_payload(signal, &marker.payload) }
}

/// The signal, to fire while the clip at `place` plays and no heavier one does. The later clip wins
/// a tie. One that only fills a gap, at no weight, does not count.
fn if_heaviest(signal: Marker, clips: &Clips, place: usize, time: Time) -> Option<Marker> {
    let counts =
        |clip: &Clip| clip.weight_at(time) > 0.0 || (clip.start()..clip.end()).contains(&time);
    let own = Some(&clips[place]).filter(|clip| counts(clip))?;
    let is_heavier = |&(other, clip): &(usize, &Clip)| {
        counts(clip) && (clip.weight_at(time), other) > (own.weight_at(time), place)
    };
    let signal = own.guard().cloned().into_iter().fold(signal, Marker::only_if);
    clips.active_at(time).filter(is_heavier).try_fold(signal, |signal, (_, rival)| {
        Some(signal.only_if(Condition::Not(rival.guard()?.clone())))
    })
}

/// How many more passes may be listed.
pub(in crate::tracks::animation) struct Budget(i64);

impl Budget {
    pub fn spend(
        &mut self,
        laps: RangeInclusive<i64>,
        each: usize,
    ) -> Result<RangeInclusive<i64>, Problem> {
        let count = (laps.end() - laps.start() + 1).max(0);
        self.0 = self.0.saturating_sub(count.saturating_mul(each as i64));
        if self.0 < 0 {
            let problem = format!(
                "this track's animations fire more than the limit of {} markers",
                Timeline::MAX_MARKERS
            );
            return Err(problem.into());
        }
        Ok(laps)
    }
}

/// The times of the timeline at which a clip passes a marker.
pub(super) fn passes(
    clip: &Clip,
    marker: &AnimationMarker,
    length: Time,
    budget: &mut Budget,
) -> Result<Vec<Time>, Problem> {
    let source = clip.source_length().unwrap_or_default();
    let period = Some(source).filter(|period| clip.is_looping() && *period > Time::ZERO);
    let mut locals = |first: Time, last: Time| {
        let laps = period.map_or(0..=0, |period| {
            (first - marker.time).laps(period)..=(last - marker.time).laps(period)
        });
        let locals = budget.spend(laps, 1)?.map(|lap| marker.time + source * lap);
        Ok::<Vec<Time>, Problem>(locals.filter(|local| (first..=last).contains(local)).collect())
    };
    // A clip's span is half open, but a marker on the last instant of the source closes its lap.
    // So it fires at the clip's end, and in a loop not also at its start.
    let closes_lap =
        source > Time::ZERO && marker.time == if clip.is_reversed() { Time::ZERO } else { source };
    let is_within = |time: Time, start: Time, end: Time| {
        if closes_lap { start < time && time <= end } else { start <= time && time < end }
    };
    let span = clip.source_span();
    let own = locals(span.start, span.end)?.into_iter().filter_map(|local| clip.time_of(local));
    let own: Vec<Time> = own.filter(|&time| is_within(time, clip.start(), clip.end())).collect();

    let (active, (pre, post)) = (clip.active_span(), clip.extrapolation());
    let gaps = [
        (pre, active.start.max(Time::ZERO), clip.start()),
        (post, clip.end(), active.end.min(length)),
    ];
    let mut times = Vec::new();
    for (_, start, end) in gaps
        .into_iter()
        .filter(|(mode, start, end)| *mode == Extrapolation::Continue && start < end)
    {
        let (from, to) = (clip.local_time_at(start), clip.local_time_at(end));
        let reached = locals(from.min(to), from.max(to))?
            .into_iter()
            .map(|local| start + clip.speed().time_to_cover((local - from).abs()));
        times.extend(reached.filter(|&time| is_within(time, start, end)));
    }
    for (mode, start, end) in gaps {
        if matches!(mode, Extrapolation::Loop | Extrapolation::PingPong)
            && start < end
            && !own.is_empty()
        {
            let lap_of = |time: Time| (time - clip.start()).laps(clip.duration());
            for lap in budget.spend(lap_of(start)..=lap_of(end), own.len())? {
                let is_mirrored = mode == Extrapolation::PingPong && lap % 2 != 0;
                let into = own
                    .iter()
                    .map(|&time| if is_mirrored { clip.end() - time } else { time - clip.start() });
                let passed = into.map(|into| clip.start() + clip.duration() * lap + into);
                times.extend(passed.filter(|&time| is_within(time, start, end)));
            }
        }
    }
    times.extend(own);
    times.retain(|time| (Time::ZERO..=length).contains(time));
    times.sort();
    // Ping-pong reaches a marker on its turning point from both sides at once.
    times.dedup();
    Ok(times)
}
