//! What nested timelines leave behind when their clips end, through tracks that keep their values.
//!
//! It is found from the timeline and laid beneath the parent's own tracks, so it can be sought.

use std::sync::Arc;

use timeline_core::timeline::Moment;
use timeline_core::{PlayableAsset, Time, Timeline, Track};

use crate::kind::{Keeping, OnFinish};
use crate::scene::Rig;
use crate::tracks::animation::track::{Settings, animation_of, last_source_time, own_binding};
use crate::tracks::animation::{AnimationTrack, BoundClip};

/// For one port of a timeline, in the order that the clips end.
pub(super) struct Leftovers(Vec<Ended>);

struct Ended {
    end: Time,
    track: usize,
    /// The clip's place on that track.
    place: usize,
    tracks: Vec<KeptTrack>,
}

/// A track as it stood when its timeline ended.
#[derive(Clone)]
pub(super) struct KeptTrack {
    pub(super) settings: Arc<Settings>,
    pub(super) weight: f32,
    /// With their source times and weights.
    pub(super) clips: Vec<(Arc<BoundClip>, Time, f32)>,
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
                let (moment, outputs) = (child.moment_at(last_source_time(clip)), child.outputs());
                let ports = (0..outputs.len()).filter(|&port| outputs[port] == binding);
                let tracks: Vec<_> = ports
                    .flat_map(|port| kept_at(child, port, &moment, rig, keeps_all(track)))
                    .collect();
                ended.extend((!tracks.is_empty()).then_some(Ended {
                    end,
                    track: index,
                    place,
                    tracks,
                }));
            }
        }
        ended.sort_by_key(|ended| ended.end);
        (!ended.is_empty()).then_some(Self(ended))
    }

    /// What the clips that are over at a moment have left, lowest first.
    pub(super) fn at<'a>(
        &'a self,
        timeline: &'a Timeline,
        moment: &'a Moment,
    ) -> impl Iterator<Item = &'a KeptTrack> {
        // At a wait and at the very end, a clip that ends there is still active.
        let is_over = |ended: &&Ended| {
            ended.end < moment.time()
                || timeline.tracks()[ended.track]
                    .clips_at(moment)
                    .all(|clip| clip.port() != ended.place)
        };
        self.0
            .iter()
            .take_while(|ended| ended.end <= moment.time())
            .filter(is_over)
            .flat_map(|ended| &ended.tracks)
    }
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
    let mut kept: Vec<KeptTrack> =
        earlier.iter().flat_map(|earlier| earlier.at(timeline, moment)).cloned().collect();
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
