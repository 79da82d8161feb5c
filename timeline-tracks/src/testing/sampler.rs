//! Follows a run from frame to frame as named channels, working only on what has changed.

use std::{collections::HashSet, mem};

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Map, Value, json};
use timeline_core::Time;

use super::snapshot::{Channel, Reading, each_channel, item_steps, push_name};
use crate::{
    document::{self, Problem},
    stage::{
        self, ClipFrame, Frame, NodeFrame, Run, RunError, Selection, StageError, TrackFrame,
        round_number,
    },
    tracks::{
        custom::{ActiveCustomClip, CustomDriver},
        subtitle::{Subtitle, SubtitleDriver},
    },
};

/// The channels of a run's latest frame. Beside a [`Frame`]'s values, they have the custom clips
/// and the weights of the subtitles, which a host reads from their drivers.
pub(super) struct Sampler {
    table: Table,
    /// `None` keeps everything.
    selection: Option<Selection>,
    /// Without its nodes and events.
    last: Option<Frame>,
    /// The ids of the channels that each part of the last frame gave.
    actors: Vec<ActorIds>,
    tracks: Vec<(String, Vec<usize>)>,
    sections: Vec<usize>,
    /// Whether the last frame had a custom clip or a subtitle.
    had_clips: bool,
}

struct ActorIds {
    own: Vec<usize>,
    /// Those of [`NODE_KEYS`], for each node.
    nodes: Vec<[usize; 6]>,
}

const NODE_KEYS: [&str; 6] =
    ["position", "rotation", "scale", "world_position", "morph", "visible"];

/// A channel's id is its place here.
#[derive(Default)]
struct Table {
    slots: IndexMap<Channel, Slot>,
    changed: Vec<usize>,
}

struct Slot {
    reading: Reading,
    is_selected: bool,
}

impl Sampler {
    pub fn new(select: &[String]) -> Self {
        let selection = (!select.is_empty()).then(|| Selection::new(select));
        let (table, last, actors, tracks, sections) = Default::default();
        Self { table, selection, last, actors, tracks, sections, had_clips: false }
    }

    /// Reads the run's frame, and returns the events since the last, each with its clock time.
    pub fn sample(&mut self, run: &mut Run) -> Result<Vec<(Time, Value)>, RunError> {
        let mut events: Vec<_> = run.stage().events().iter().map(event_options).collect();
        let mut frame = run.stage().frame_with(run.id(), |_| Vec::new())?;
        for (event, keys) in events.iter_mut().zip(mem::take(&mut frame.events)) {
            event.1 = event_keys(&keys, mem::take(&mut event.1));
        }
        run.stage_mut().drain_events();
        let known = self.table.slots.len();
        self.table.changed.clear();
        self.table.set("time", Reading::Number(frame.time));
        self.read_sections(run, &frame);
        self.read_actors(run, &frame)?;
        self.read_tracks(&frame);
        if self.selection.is_some() && (known < self.table.slots.len() || !events.is_empty()) {
            self.select(&run.frame()?, sections(run, &frame), known, &mut events);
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

    /// The latest frame, without its nodes and events.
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
        let has_clips = !custom_clips(run).is_empty() || !subtitles(run).is_empty();
        if mem::replace(&mut self.had_clips, has_clips) || has_clips || !is_same {
            self.table.set_all(&mut self.sections, &sections(run, frame));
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

    fn read_tracks(&mut self, frame: &Frame) {
        const CLIP_KEYS: [&str; 4] = ["", ".weight", ".local_time", ".source_time"];
        if self.last.is_none() {
            let steps = item_steps(frame.tracks.iter().map(|track| track.name.as_str()));
            self.tracks = steps.map(|step| (format!("tracks.{step}"), Vec::new())).collect();
        }
        let table = &mut self.table;
        for (index, (track, (path, ids))) in frame.tracks.iter().zip(&mut self.tracks).enumerate() {
            let TrackFrame { name: _, kind, output_weight, clips } = track;
            let names = clips.iter().map(|clip| clip.name.as_str());
            let last = self.last.as_ref().and_then(|last| last.tracks.get(index));
            if last.is_none_or(|last| !last.clips.iter().map(|it| &it.name).eq(names.clone())) {
                table.set(&format!("{path}.type"), Reading::Text(kind.as_str().into()));
                let before = mem::replace(ids, vec![table.id(&format!("{path}.output_weight"))]);
                for step in item_steps(names) {
                    ids.extend(CLIP_KEYS.map(|key| table.id(&format!("{path}.clips.{step}{key}"))));
                }
                table.clear_others(before, ids);
            }
            table.set_by_id(ids[0], Reading::Number((*output_weight).into()));
            for (clip, ids) in clips.iter().zip(ids[1..].chunks(CLIP_KEYS.len())) {
                let ClipFrame { name: _, local_time, source_time, weight } = *clip;
                table.set_by_id(ids[0], Reading::Bool(true));
                table.set_by_id(ids[1], Reading::Number(weight.into()));
                table.set_by_id(ids[2], Reading::Number(local_time));
                table.set_by_id(ids[3], Reading::Number(source_time));
            }
        }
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

impl Table {
    fn id(&mut self, channel: &str) -> usize {
        self.slots.get_index_of(channel).unwrap_or_else(|| {
            let slot = Slot { reading: Reading::Absent, is_selected: true };
            self.slots.insert_full(channel.into(), slot).0
        })
    }

    fn set(&mut self, channel: &str, reading: Reading) -> usize {
        let id = self.id(channel);
        self.set_by_id(id, reading);
        id
    }

    fn set_by_id(&mut self, id: usize, reading: Reading) {
        if self.slots[id].reading != reading {
            self.slots[id].reading = reading;
            self.changed.push(id);
        }
    }

    #[inline(always)]
    fn set_numbers(&mut self, id: usize, numbers: &[f32]) {
        match &mut self.slots[id].reading {
            Reading::Numbers(old) if old.len() == numbers.len() => {
                let mut has_changed = false;
                for index in 0..numbers.len() {
                    let new = f64::from(numbers[index]);
                    has_changed |= mem::replace(&mut old[index], new) != new;
                }
                if has_changed {
                    self.changed.push(id);
                }
            }
            _ => self
                .set_by_id(id, Reading::Numbers(numbers.iter().map(|it| f64::from(*it)).collect())),
        }
    }

    /// Sets the channels of a part of a frame, in place of those that it had before.
    fn set_all(&mut self, ids: &mut Vec<usize>, part: &Value) {
        let before = mem::take(ids);
        each_channel(part, &mut |channel, reading| ids.push(self.set(channel, reading)));
        self.clear_others(before, ids);
    }

    fn clear_others(&mut self, before: Vec<usize>, now: &[usize]) {
        if before != now {
            let now: HashSet<_> = now.iter().collect();
            let gone = before.into_iter().filter(|id| !now.contains(id));
            gone.for_each(|id| self.set_by_id(id, Reading::Absent));
        }
    }
}

/// All of a frame but its time, actors, tracks and events.
fn sections(run: &Run, frame: &Frame) -> Value {
    let Frame { lap, state, properties, sections, .. } = frame;
    // The rate stands for the frame's number, which the least change of it alters.
    let fps = run.sequence().fps().ratio();
    let fps = match fps.denominator() {
        1 => json!(fps.numerator()),
        seconds => json!(format!("{}/{seconds}", fps.numerator())),
    };
    let mut all = json!({ "fps": fps, "lap": lap, "state": state, "properties": properties });
    sections.iter().for_each(|(key, section)| all[&**key] = to_json(section));

    let lines = all.get_mut("subtitles").and_then(Value::as_array_mut).into_iter().flatten();
    lines
        .zip(subtitles(run))
        .for_each(|(line, subtitle)| line["weight"] = subtitle.weight().into());

    let mut custom = IndexMap::<&str, Vec<Value>>::new();
    for clip in custom_clips(run) {
        let actor = clip.actor().and_then(|id| Some(run.stage().scene().get(id)?.name()));
        let keys = json!({
            "name": clip.name(),
            "kind": clip.kind(),
            "actor": actor,
            "track_data": scalars(clip.track_data()),
            "data": scalars(clip.data()),
            "duration": clip.duration().as_secs_f64(),
            "local_time": clip.local_time().as_secs_f64(),
            "weight": clip.weight(),
        });
        custom.entry(clip.track_name()).or_default().push(keys);
    }
    all["custom"] = to_json(&custom);
    all
}

fn custom_clips(run: &Run) -> &[ActiveCustomClip] {
    run.stage().driver().map_or(&[], CustomDriver::clips)
}

pub(super) fn subtitles(run: &Run) -> &[Subtitle] {
    run.stage().driver().map_or(&[], SubtitleDriver::subtitles)
}

/// A host's data as maps of scalars, so that each part of it is one channel and none is lost.
fn scalars(data: &document::Value) -> Value {
    let inner =
        |value: &document::Value| if value.is_null() { "null".into() } else { scalars(value) };
    match (data, to_json(data)) {
        (document::Value::List(items), _) if !items.is_empty() => {
            items.iter().enumerate().map(|(index, it)| (index.to_string(), inner(it))).collect()
        }
        (document::Value::Map(map), _) if !map.is_empty() => {
            map.iter().map(|(key, it)| (key.to_string(), inner(it))).collect()
        }
        (_, json @ (Value::Array(_) | Value::Object(_))) => json.to_string().into(),
        // An id may have more digits than an `f64` keeps, and JSON has no infinity.
        (document::Value::Number(spelling), json)
            if json.as_f64().is_none_or(|it| it.abs() > 9e15) =>
        {
            (**spelling).into()
        }
        (_, json) => json,
    }
}

/// An event's clock time, and the options of its marker that only a host's commands would show.
fn event_options(event: &stage::Event) -> (Time, Value) {
    let mut options = Map::new();
    if let Some(marker) = event.marker() {
        let flags = [
            ("once", marker.is_once()),
            ("retroactive", marker.is_retroactive()),
            ("on_stop", marker.fires_on_stop()),
        ];
        let set = flags.into_iter().filter(|(_, is_set)| *is_set);
        options.extend(set.map(|(key, _)| (key.into(), true.into())));
        options.extend(marker.timeout().map(|time| ("timeout".into(), time.as_secs_f64().into())));
    }
    (event.clock(), options.into())
}

fn event_keys(event: &stage::EventFrame, options: Value) -> Value {
    let Value::Object(mut keys) = to_json(event) else { return Value::Null };
    keys.extend(event.to.map(|to| ("to".into(), round_number(to, 6).into())));
    keys.extend(options.as_object().cloned().unwrap_or_default());
    keys.into()
}

fn to_json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}
