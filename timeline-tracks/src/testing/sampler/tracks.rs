//! The channels of a run's tracks. A frame costs nothing for a track that stays idle.

use std::mem;

use timeline_core::{Director, Time, Timeline};

use super::table::ChannelTable;
use crate::{
    stage::{ClipFrame, TrackFrame},
    testing::snapshot::{Reading, item_steps},
};

const CLIP_KEYS: [&str; 4] = ["", ".weight", ".local_time", ".source_time"];

#[derive(Default)]
pub(super) struct Tracks {
    /// The variant that the rest is for. Conditions mute other tracks and clips in each.
    timeline: Option<Timeline>,
    unmuted: Vec<Channels>,
    /// When each clip turns active or idle, in order, with its track's place in `unmuted`.
    edges: Vec<(Time, usize)>,
    /// The last frame's activation time, and the places of the tracks that had active clips.
    activation: Time,
    active: Vec<usize>,
}

/// Those of one track.
struct Channels {
    /// In the timeline.
    index: usize,
    path: String,
    /// The names of the clips that `ids` are for.
    clips: Vec<String>,
    /// Of its output weight and its type, then of the [`CLIP_KEYS`] of each clip.
    ids: Vec<usize>,
}

impl Tracks {
    /// Sets the channels of the tracks that may have changed, and returns their frames.
    pub fn read(&mut self, director: &Director, table: &mut ChannelTable) -> Vec<TrackFrame> {
        let Some(timeline) = director.timeline() else { return Vec::new() };
        let (moment, mut replaced) = (director.moment(), None);
        let last = mem::replace(&mut self.activation, moment.activation_time());
        if self.timeline.as_ref().is_some_and(|known| known.is(timeline)) {
            let passed = |time: Time| self.edges.partition_point(|edge| edge.0 <= time);
            let crossed = passed(last.min(self.activation))..passed(last.max(self.activation));
            self.active.extend(self.edges[crossed].iter().map(|edge| edge.1));
            self.active.sort_unstable();
            self.active.dedup();
        } else {
            replaced = Some(self.ids());
            self.switch_to(timeline);
        }
        let due = self.active.iter().map(|&place| &timeline.tracks()[self.unmuted[place].index]);
        let frames = TrackFrame::of(director, due);
        for (&place, frame) in self.active.iter().zip(&frames) {
            self.unmuted[place].set(frame, table);
        }
        if let Some(before) = replaced {
            table.clear_others(before, &self.ids());
        }
        self.active.retain(|&place| {
            timeline.tracks()[self.unmuted[place].index].clips_at(&moment).next().is_some()
        });
        frames
    }

    /// Lists a timeline's tracks, all as active.
    fn switch_to(&mut self, timeline: &Timeline) {
        let unmuted = timeline.tracks().iter().enumerate().filter(|(_, track)| !track.is_muted());
        let unmuted: Vec<_> = unmuted.collect();
        let steps = item_steps(unmuted.iter().map(|(_, track)| &**track.name()));
        self.unmuted.clear();
        self.edges.clear();
        for (place, (&(index, track), step)) in unmuted.iter().zip(steps).enumerate() {
            let path = format!("tracks.{step}");
            self.unmuted.push(Channels { index, path, clips: Vec::new(), ids: Vec::new() });
            let spans = track.clips().iter().map(|clip| clip.active_span());
            self.edges.extend(spans.flat_map(|span| [(span.start, place), (span.end, place)]));
        }
        self.edges.sort_unstable();
        (self.timeline, self.active) = (Some(timeline.clone()), (0..unmuted.len()).collect());
    }

    fn ids(&self) -> Vec<usize> {
        self.unmuted.iter().flat_map(|channels| &channels.ids).copied().collect()
    }
}

impl Channels {
    fn set(&mut self, frame: &TrackFrame, table: &mut ChannelTable) {
        let TrackFrame { name: _, kind, output_weight, clips } = frame;
        let names = clips.iter().map(|clip| clip.name.as_str());
        if self.ids.is_empty() || !self.clips.iter().eq(names.clone()) {
            let path = &self.path;
            let kind = table.set(&format!("{path}.type"), Reading::Text(kind.as_str().into()));
            let mut ids = vec![table.id(&format!("{path}.output_weight")), kind];
            for step in item_steps(names.clone()) {
                ids.extend(CLIP_KEYS.map(|key| table.id(&format!("{path}.clips.{step}{key}"))));
            }
            table.clear_others(mem::replace(&mut self.ids, ids), &self.ids);
            self.clips = names.map(str::to_owned).collect();
        }
        table.set_by_id(self.ids[0], Reading::Number((*output_weight).into()));
        for (clip, ids) in clips.iter().zip(self.ids[2..].chunks(CLIP_KEYS.len())) {
            let ClipFrame { name: _, local_time, source_time, weight } = *clip;
            table.set_by_id(ids[0], Reading::Bool(true));
            table.set_by_id(ids[1], Reading::Number(weight.into()));
            table.set_by_id(ids[2], Reading::Number(local_time));
            table.set_by_id(ids[3], Reading::Number(source_time));
        }
    }
}
