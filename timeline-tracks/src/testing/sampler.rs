//! Follows a run from frame to frame as named channels, working only on what has changed.

mod host_data;
mod table;
#[cfg(test)]
mod test;
mod tracks;

use std::{collections::HashSet, mem};

use serde::Serialize;
use serde_json::{Value, json};
use timeline_core::Time;

pub(super) use self::host_data::subtitles;
use self::{
    host_data::{EventCues, custom_clips, event_keys, sections},
    table::ChannelTable,
    tracks::Tracks,
};
use super::snapshot::{Channel, Reading, each_channel, item_steps, push_name};
use crate::{
    document::Problem,
    stage::{Frame, NodeFrame, Run, RunError, Selection, StageError},
};

/// The channels of a run's latest frame. Beside a [`Frame`]'s values, they have the custom clips
/// and the weights of the subtitles, which a host reads from their drivers.
#[derive(Default)]
pub(super) struct Sampler {
    table: ChannelTable,
    /// `None` keeps everything.
    selection: Option<Selection>,
    /// Without its nodes, its events and its idle tracks.
    last: Option<Frame>,
    /// The ids of the channels that each part of the last frame gave.
    actors: Vec<ActorIds>,
    tracks: Tracks,
    sections: Vec<usize>,
    cues: EventCues,
    /// Whether the last frame had a custom clip, a subtitle or a cue.
    had_clips: bool,
}

struct ActorIds {
    own: Vec<usize>,
    /// Those of [`NODE_KEYS`], for each node.
    nodes: Vec<[usize; 6]>,
}

const NODE_KEYS: [&str; 6] =
    ["position", "rotation", "scale", "world_position", "morph", "visible"];

impl Sampler {
    pub fn new(select: &[String]) -> Self {
        Self { selection: (!select.is_empty()).then(|| Selection::new(select)), ..Self::default() }
    }

    /// Reads the run's frame, and returns the events since the last, each with its clock time.
    pub fn sample(&mut self, run: &mut Run) -> Result<Vec<(Time, Value)>, RunError> {
        self.cues.follow(run, self.last.is_none());
        let mut frame = run.stage().frame_with(run.id(), |_| Vec::new())?;
        let events = run.stage().events().iter().zip(mem::take(&mut frame.events));
        let mut events: Vec<_> =
            events.map(|(event, framed)| (event.clock(), event_keys(event, &framed))).collect();
        run.stage_mut().drain_events();
        let known = self.table.slots.len();
        self.table.changed.clear();
        self.table.set("time", Reading::Number(frame.time));
        self.read_sections(run, &frame);
        self.read_actors(run, &frame)?;
        frame.tracks = self.tracks.read(run.director(), &mut self.table);
        if self.selection.is_some() && (known < self.table.slots.len() || !events.is_empty()) {
            self.select(&run.frame()?, sections(run, &frame, &self.cues), known, &mut events);
        }
        // The playhead's channels say where each event happened.
        for keys in events.iter_mut().filter_map(|(_, keys)| keys.as_object_mut()) {
            keys.retain(|key, _| key != "time" && key != "lap");
        }
        self.last = Some(frame);
        Ok(events)
    }

    /// The selected channels that the latest frame changed, each with its id.
    pub fn changes(&self) -> impl Iterator<Item = (usize, &Channel, &Reading)> {
        self.table.changed.iter().filter_map(|&id| {
            let (channel, slot) = self.table.slots.get_index(id)?;
            slot.is_selected.then_some((id, channel, &slot.reading))
        })
    }

    pub fn reading(&self, channel: &str) -> &Reading {
        let slot = self.table.slots.get(channel).filter(|slot| slot.is_selected);
        slot.map_or(&Reading::Absent, |slot| &slot.reading)
    }

    /// The latest frame, without its nodes, its events and its idle tracks.
    pub fn frame(&self) -> Option<&Frame> {
        self.last.as_ref()
    }

    /// Whether every path of the selection has led to something.
    pub fn check(&self) -> Result<(), Problem> {
        self.selection.as_ref().map_or(Ok(()), Selection::check)
    }

    fn read_sections(&mut self, run: &Run, frame: &Frame) {
        let is_same = self.last.as_ref().is_some_and(|last| {
            (last.lap, last.state, &last.properties, &last.sections)
                == (frame.lap, frame.state, &frame.properties, &frame.sections)
        });
        // A frame does not tell whether the drivers' custom clips and subtitles have changed.
        let has_clips =
            !custom_clips(run).is_empty() || !subtitles(run).is_empty() || !self.cues.is_empty();
        if mem::replace(&mut self.had_clips, has_clips) || has_clips || !is_same {
            self.table.set_all(&mut self.sections, &sections(run, frame, &self.cues));
        }
    }

    fn read_actors(&mut self, run: &Run, frame: &Frame) -> Result<(), StageError> {
        let player = run.stage().player(run.id())?;
        for (index, (name, own)) in frame.actors.iter().enumerate() {
            let id = player.actor(name).ok_or_else(|| StageError::UnknownActor(name.clone()))?;
            let actor = run.stage().actor(id)?;
            if index == self.actors.len() {
                let mut path = String::from("actors.");
                push_name(&mut path, name);
                let steps = item_steps(actor.rig().nodes().iter().map(|node| node.name()));
                let ids = |step| {
                    NODE_KEYS.map(|key| self.table.id(&format!("{path}.nodes.{step}.{key}")))
                };
                self.actors.push(ActorIds { own: Vec::new(), nodes: steps.map(ids).collect() });
            }
            let (ids, table) = (&mut self.actors[index], &mut self.table);
            if self.last.as_ref().and_then(|it| Some(it.actors.get_index(index)?.1)) != Some(own) {
                table.set_all(&mut ids.own, &json!({ "actors": { name: own } }));
            }
            for (index, ids) in ids.nodes.iter().enumerate() {
                let NodeFrame {
                    name: _,
                    position,
                    rotation,
                    scale,
                    world_position,
                    morph,
                    visible,
                } = NodeFrame::new(actor, index, String::new());
                table.set_numbers(ids[0], &position);
                table.set_numbers(ids[1], &rotation);
                table.set_numbers(ids[2], &scale);
                table.set_numbers(ids[3], &world_position);
                if !morph.is_empty() {
                    table.set_numbers(ids[4], &morph);
                }
                table.set_by_id(
                    ids[5],
                    if visible { Reading::Absent } else { Reading::Bool(false) },
                );
            }
        }
        Ok(())
    }

    /// Decides which of the channels from `known` on are kept, and drops the events that are not.
    fn select(
        &mut self,
        frame: &Frame,
        sections: Value,
        known: usize,
        events: &mut Vec<(Time, Value)>,
    ) {
        let Some(selection) = &mut self.selection else { return };
        let mut whole = to_json(frame);
        for (key, value) in sections.as_object().into_iter().flatten() {
            whole[key] = value.clone();
        }
        // Each event's `name` leads to it. Its index comes along, to tell which are left.
        let indexed = events.iter().enumerate().map(|(index, (_, keys))| {
            let mut keys = keys.clone();
            keys["index"] = index.into();
            keys
        });
        (whole["events"], whole["sound"]) = (indexed.collect(), Value::Null);
        selection.apply(&mut whole);

        let kept = whole.get_mut("events").and_then(Value::as_array_mut).map(mem::take);
        let all = mem::take(events);
        for (place, mut keys) in kept.into_iter().flatten().enumerate() {
            let index = keys.as_object_mut().and_then(|keys| keys.shift_remove("index"));
            let index = index.and_then(|it| it.as_u64()).map_or(place, |it| it as usize);
            events.push((all[index].0, keys));
        }
        let mut selected = HashSet::new();
        each_channel(&whole, &mut |channel, _| _ = selected.insert(channel.to_owned()));
        for (channel, slot) in self.table.slots.iter_mut().skip(known) {
            slot.is_selected = selected.contains(channel.as_str());
        }
    }
}

fn to_json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}
