//! Takes the flat list of tracks through their kinds.

use timeline_core::{
    Timeline, Track,
    timeline::{Fault, TimelineBuilder},
};

use super::outline::Entry;
use crate::{
    document::{KeyPath, Problem, quote, seconds_apart},
    kind::{FinishTrack, Load, Times},
};

/// Declares the clips' ids, and then how their ends and the markers' times follow from others.
pub(super) fn define_times(load: &mut Load, entries: &mut [Entry]) {
    declare_ids(load, entries);
    for Entry { head, clips, markers, .. } in entries {
        let mut after = Times::ZERO;
        for clip in clips {
            clip.define(load, after);
            after = clip.end;
            if !head.muted {
                load.times.add_extent(clip.end);
            }
        }
        for (marker, at) in markers.iter().filter(|_| !head.muted) {
            let time = load.add_time(&marker.time, at, Some("time"));
            load.times.add_extent(time);
        }
    }
}

/// Tracks that never play together, such as one line in two locales, may share an id. It then
/// means the clip that plays.
fn declare_ids(load: &mut Load, entries: &[Entry]) {
    // In the order of the table of ids: whether the clip is muted, and where it is.
    let mut owners: Vec<(bool, &KeyPath)> = Vec::new();
    for (entry, clip) in
        entries.iter().flat_map(|entry| entry.clips.iter().map(move |clip| (entry, clip)))
    {
        let Some(id) = &clip.spec.id else { continue };
        let slot = load.times.names.clips.entry(id.as_str().into());
        let index = slot.index();
        match (owners.get(index), entry.head.muted) {
            (Some((false, first)), false) => {
                let problem = Problem::new(format!("two clips have the id {}", quote(id)));
                let hint = format!("the first is `{first}`; rename one of them");
                load.error(&clip.at.key("id"), problem.with_hint(hint));
            }
            (Some(_), true) => {}
            _ => {
                slot.insert_entry((clip.start, clip.end));
                owners.resize(owners.len().max(index + 1), (true, &clip.at));
                owners[index] = (entry.head.muted, &clip.at);
            }
        }
    }
}

/// A track, and what finishes it if its type is known.
type Opened<'a> = (Entry<'a>, Option<FinishTrack>);

/// Has each kind read its keys and find its clips' sources.
pub(super) fn open<'a>(load: &mut Load, entries: Vec<Entry<'a>>) -> Vec<Opened<'a>> {
    let open = |mut entry: Entry<'a>| {
        load.in_muted_track = entry.head.muted;
        entry.head.locale.iter().for_each(|locale| _ = load.meet_locale(locale));
        let clips = std::mem::take(&mut entry.clips);
        if entry.kind.is_none() {
            clips.iter().for_each(|clip| clip.abandon(load));
        }
        let finish =
            entry.kind.map(|kind| kind.steps.clone().open(load, entry.head.clone(), clips));
        (entry, finish)
    };
    entries.into_iter().map(open).collect()
}

pub(super) struct Built {
    track: Track,
    at: KeyPath,
    /// Its place among the tracks.
    place: usize,
    /// How many markers the kind made, which come before the written ones.
    made_markers: usize,
}

pub(super) fn build(load: &mut Load, opened: Vec<Opened>) -> Vec<Built> {
    let mut built = Vec::with_capacity(opened.len());
    let mut opened: Vec<_> = opened.into_iter().enumerate().collect();
    opened.sort_by_key(|(_, (entry, _))| entry.kind.is_some_and(|kind| kind.is_built_last));
    for (place, (Entry { kind, head, markers, is_listed, .. }, finish)) in opened {
        load.in_muted_track = head.muted;
        let track = finish.and_then(|finish| finish(load).ok());
        let mut resolved = Vec::with_capacity(markers.len());
        for (spec, at) in &markers {
            let Ok(marker) = load.marker(spec, at) else { continue };
            if let Some(end) = load.duration().filter(|&end| marker.time() > end && !head.muted) {
                let [time, end] = seconds_apart([marker.time(), end]);
                let problem =
                    format!("this marker is at {time}, past the end at {end}, so it never fires");
                let hint = "move it, or raise the sequence's `duration`";
                load.warn(&at.key("time"), Problem::new(problem).with_hint(hint));
            }
            resolved.push(marker);
        }
        let conditions: Vec<_> =
            head.conditions.iter().filter_map(|(text, at)| load.condition(text, at).ok()).collect();
        if let (Some(track), Some(kind), true) = (track, kind, is_listed) {
            let made_markers = track.markers().len();
            let (waits, jumps) = (track.runs_through_waits(), track.runs_through_jumps());
            let track = conditions
                .into_iter()
                .fold(track, Track::only_if)
                .with_kind(kind.name)
                .with_markers(resolved)
                .with_muted(head.muted)
                .with_through_waits(head.through_waits || waits)
                .with_through_jumps(head.through_jumps || jumps);
            built.push(Built { track, at: head.at, place, made_markers });
        }
    }
    load.in_muted_track = false;
    built.sort_by_key(|built| built.place);
    built
}

/// Builds the timeline, and finds the place of what it refuses.
pub(super) fn finish(
    load: &mut Load,
    builder: TimelineBuilder,
    built: Vec<Built>,
    top: &KeyPath,
) -> Option<Timeline> {
    // All that needs a missing file has been left out by now, and the rest can play.
    load.lacks_files = false;
    if load.has_errors() {
        return None;
    }
    let (tracks, places): (Vec<_>, Vec<_>) =
        built.into_iter().map(|built| (built.track, (built.at, built.made_markers))).unzip();
    let error = match builder.tracks(tracks).build() {
        Ok(timeline) => return Some(timeline),
        Err(error) => error,
    };
    let at = match error.track().and_then(|track| places.get(track)) {
        None => top.clone(),
        Some((track, made_markers)) => match (error.clip(), error.marker()) {
            (Some(clip), _) => track.key("clips").index(clip),
            (None, Some(marker)) if marker >= *made_markers => {
                track.key("markers").index(marker - made_markers)
            }
            (None, _) => track.clone(),
        },
    };
    let mut problem = Problem::new(error.fault().to_string());
    if let Fault::NestedJump(_) = error.fault() {
        problem = problem.with_hint("move the jump to the outermost sequence");
    }
    load.error(&at, problem);
    None
}
