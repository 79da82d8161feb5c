//! What a host reads beside poses, as plain data: sections, custom clips, subtitles, cues and events.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::to_json;
use crate::{
    document,
    stage::{self, Frame, Run, round_number},
    tracks::{
        audio::{CueDriver, CueKind, SoundName, has_events},
        custom::{ActiveCustomClip, CustomDriver},
        subtitle::{Subtitle, SubtitleDriver},
    },
};

/// All of a frame but its time, actors, tracks and events.
pub(super) fn sections(run: &Run, frame: &Frame, cues: &EventCues) -> Value {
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
    all["cues"] = cues.0.values().cloned().collect();
    all
}

/// The sounds that are playing as events of a host's sound engine, by voice. No render has them.
#[derive(Default)]
pub(super) struct EventCues(IndexMap<u64, Value>);

impl EventCues {
    /// Call it at the start of a run, and then after each step.
    pub fn follow(&mut self, run: &mut Run, is_start: bool) {
        if is_start && has_events(run.sequence().timeline()) {
            run.stage_mut().add_driver(CueDriver::default());
        }
        let Some(driver) = run.stage_mut().driver_mut::<CueDriver>() else { return };
        for cue in driver.drain().collect::<Vec<_>>() {
            match cue.sound() {
                SoundName::Event(name) if cue.kind() != CueKind::Stop => {
                    let actor =
                        cue.actor().and_then(|id| Some(run.stage().scene().get(id)?.name()));
                    let keys = json!({ "name": name, "gain": cue.gain(), "pan": cue.pan(), "bus": cue.bus(), "actor": actor });
                    self.0.insert(cue.voice(), keys);
                }
                _ => _ = self.0.shift_remove(&cue.voice()),
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

pub(super) fn custom_clips(run: &Run) -> &[ActiveCustomClip] {
    run.stage().driver().map_or(&[], CustomDriver::clips)
}

pub fn subtitles(run: &Run) -> &[Subtitle] {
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
            // In quotes, a key `0` is not taken for the start of a list.
            let spelled = |key: &str| if key == "0" { format!("{key:?}") } else { key.into() };
            map.iter().map(|(key, it)| (spelled(key), inner(it))).collect()
        }
        (document::Value::Text(text), json) if ["null", "[]", "{}"].contains(&&**text) => {
            json.to_string().into()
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

/// An event's keys in a frame, and the options of its marker that only a host's commands would show.
pub(super) fn event_keys(event: &stage::Event, framed: &stage::EventFrame) -> Value {
    let Value::Object(mut keys) = to_json(framed) else { return Value::Null };
    keys.extend(framed.to.map(|to| ("to".into(), round_number(to, 6).into())));
    if let Some(marker) = event.marker() {
        let flags = [
            ("once", marker.is_once()),
            ("retroactive", marker.is_retroactive()),
            ("on_stop", marker.fires_on_stop()),
        ];
        let set = flags.into_iter().filter(|(_, is_set)| *is_set);
        keys.extend(set.map(|(key, _)| (key.into(), true.into())));
        keys.extend(marker.timeout().map(|time| ("timeout".into(), time.as_secs_f64().into())));
    }
    keys.into()
}
