//! What nested timelines leave behind when their clips end, through tracks that keep their values.
//!
//! It is found from the timeline and laid beneath the parent's own tracks, so it can be sought.

use std::sync::Arc;

use timeline_core::timeline::Moment;
use timeline_core::{Clip, PlayableAsset, Time, Timeline, Track};

use crate::kind::{Keeping, OnFinish};
use crate::scene::Rig;
use crate::tracks::animation::track::{Settings, animation_of, last_source_time, own_binding};
use crate::tracks::animation::{AnimationTrack, BoundClip};

/// For one port of a timeline, in the order that the clips end.
pub(super) struct Leftovers {
    ended: Vec<Ended>,
    /// The longest that any of the clips takes to fade out.
    longest_fade: Time,
}

struct Ended {
    end: Time,
    /// When the clip's ease-out or its timeline's fade-out begins.
    fades_from: Time,
    track: usize,
    /// The clip's place on that track.
    place: usize,
    tracks: Vec<KeptTrack>,
}

/// A track as it stood when its timeline ended.
#[derive(Clone)]
pub(super) struct KeptTrack {
    pub(super) settings: Arc<Settings>,
    weight: f32,
    /// How much of its channels it hid when its clip began to fade out.
    cover: f32,
    /// With their source times and weights.
    pub(super) clips: Vec<(Arc<BoundClip>, Time, f32)>,
}

impl KeptTrack {
    fn strength(&self) -> f32 {
        self.weight * self.clips.iter().map(|(_, _, weight)| weight).sum::<f32>().min(1.0)
    }

    /// The weight to lay it with. While the same track still plays above it, faded to `fall`, the
    /// two together stay as strong as the track was.
    pub(super) fn weight_under(&self, fall: Option<f32>) -> f32 {
        let fall = fall.unwrap_or(0.0);
        let hidden = if self.settings.layer.is_additive() { 0.0 } else { self.cover * fall };
        if fall >= 1.0 { 0.0 } else { self.weight * (1.0 - fall) / (1.0 - hidden) }
    }
}

impl Leftovers {
    pub(super) fn new(timeline: &Timeline, port: usize, rig: &Arc<Rig>) -> Option<Self> {
        let nesting = || {
            timeline
                .tracks()
                .iter()
                .enumerate()
                .filter(|(_, track)| track.output().is_none() && !track.is_muted())
        };
        nesting().next()?;
        let (binding, mut ended) = (own_binding(timeline, port)?, Vec::new());
        for (index, track) in nesting() {
            for (place, clip) in track.clips().overlapping(Time::ZERO..timeline.length()) {
                let end = clip.active_span().end;
                let Some(child) = clip.asset().as_timeline().filter(|_| end <= timeline.length())
                else {
                    continue;
                };
                let outputs = child.outputs();
                let kept = |time| -> Vec<_> {
                    let moment = child.moment_at(time);
                    (0..outputs.len())
                        .filter(|&port| outputs[port] == binding)
                        .flat_map(|port| kept_at(child, port, &moment, rig, keeps_all(track)))
                        .collect()
                };
                let (mut tracks, fades_from) = (kept(last_source_time(clip)), fade_start(clip));
                if fades_from < end && !tracks.is_empty() {
                    let before = kept(clip.source_time_of(clip.local_time_at(fades_from)));
                    for track in &mut tracks {
                        let same =
                            before.iter().rfind(|it| Arc::ptr_eq(&it.settings, &track.settings));
                        track.cover = same.map_or(0.0, KeptTrack::strength);
                    }
                }
                ended.extend((!tracks.is_empty()).then_some(Ended {
                    end,
                    fades_from,
                    track: index,
                    place,
                    tracks,
                }));
            }
        }
        ended.sort_by_key(|ended| ended.end);
        let longest_fade = ended.iter().map(|ended| ended.end - ended.fades_from).max()?;
        Some(Self { ended, longest_fade })
    }

    /// Whether no clip is fading out at a moment, so that what is left stays as it is until a clip's edge.
    pub(super) fn are_settled(&self, moment: &Moment) -> bool {
        let time = moment.time();
        let later = &self.ended[self.ended.partition_point(|ended| ended.end < time)..];
        let mut near = later.iter().take_while(|ended| ended.end - self.longest_fade <= time);
        near.all(|ended| ended.fades_from > time)
    }

    /// What the clips that are over or fading out at a moment leave, lowest first, each with the
    /// weight that its clip has faded to, unless that is over.
    pub(super) fn at<'a>(
        &'a self,
        timeline: &'a Timeline,
        moment: &'a Moment,
    ) -> impl Iterator<Item = (&'a KeptTrack, Option<f32>)> {
        let time = moment.time();
        let fall = move |ended: &Ended| {
            let track = &timeline.tracks()[ended.track];
            // At a wait and at the very end, a clip that ends there is still active.
            let is_over = ended.end < time
                || (ended.end == time
                    && track.clips_at(moment).all(|clip| clip.port() != ended.place));
            (!is_over).then(|| fall_at(&track.clips()[ended.place], time))
        };
        (self.ended.iter())
            .take_while(move |ended| ended.end - self.longest_fade <= time)
            .filter(move |ended| ended.fades_from <= time)
            .flat_map(move |ended| {
                let fall = fall(ended);
                ended.tracks.iter().map(move |track| (track, fall))
            })
    }
}

/// The timeline that a clip plays, if that timeline's fade-out applies.
fn fading(clip: &Clip) -> Option<&Timeline> {
    clip.asset().as_timeline().filter(|_| !clip.is_looping() && !clip.is_reversed())
}

fn fade_start(clip: &Clip) -> Time {
    let fade = fading(clip).map(|child| (child.length(), child.fades().fade_out().duration()));
    let own = fade
        .filter(|(_, fade)| *fade > Time::ZERO)
        .and_then(|(length, fade)| clip.time_of((length - fade).max(clip.source_span().start)));
    own.into_iter().fold(clip.end() - clip.ease_out().duration(), Time::min)
}

/// The product of a clip's ease-out and its timeline's fade-out.
fn fall_at(clip: &Clip, time: Time) -> f32 {
    let own = fading(clip).map_or(1.0, |child| {
        let time = clip.source_time_of(clip.local_time_at(time));
        child.fades().fade_out().falling(child.length() - time)
    });
    (own * clip.ease_out().falling(clip.end() - time)) as f32
}

/// Whether a track of nested timelines keeps the values of all their tracks.
fn keeps_all(track: &Track) -> bool {
    track.asset_as::<Keeping>().is_some()
}

/// What a timeline would leave if it ended at this moment; with `all`, whatever its tracks say.
fn kept_at(
    timeline: &Timeline,
    port: usize,
    moment: &Moment,
    rig: &Arc<Rig>,
    all: bool,
) -> Vec<KeptTrack> {
    let (binding, earlier) = (own_binding(timeline, port), Leftovers::new(timeline, port, rig));
    let mut kept: Vec<KeptTrack> = (earlier.iter())
        .flat_map(|earlier| earlier.at(timeline, moment))
        .filter(|(_, fall)| fall.is_none())
        .map(|(track, _)| track.clone())
        .collect();
    for track in timeline.tracks().iter().filter(|track| !track.is_muted()) {
        let settings = track.asset_as::<AnimationTrack>().map(AnimationTrack::settings);
        if let Some(settings) = settings.filter(|own| {
            (all || own.on_finish == OnFinish::Keep) && track.output() == binding.as_ref()
        }) {
            let clips = track.clips_at(moment).filter(|active| active.weight() > 0.0).filter_map(
                |active| {
                    Some((
                        animation_of(active.clip())?.bind_leniently(rig),
                        active.source_time(),
                        active.weight(),
                    ))
                },
            );
            kept.push(KeptTrack {
                settings: settings.clone(),
                weight: settings.weight_at(moment.time()),
                cover: 0.0,
                clips: clips.collect(),
            });
        }
        for active in track.clips_at(moment).filter(|_| track.output().is_none()) {
            let Some(child) = active.clip().asset().as_timeline() else { continue };
            let outputs = child.outputs();
            for port in (0..outputs.len()).filter(|&port| Some(&outputs[port]) == binding.as_ref())
            {
                kept.extend(kept_at(
                    child,
                    port,
                    &active.inner_moment(),
                    rig,
                    all || keeps_all(track),
                ));
            }
        }
    }
    kept.iter_mut().for_each(|track| track.weight *= timeline.fades().value().min(1.0));
    kept
}
