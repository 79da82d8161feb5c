//! The parts of OpenTimelineIO's schemas that are read. Other keys, and the schemas' versions, are passed over.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::files::import::draft::Notes;

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "WrittenTime")]
pub(super) struct RationalTime {
    pub(super) seconds: f64,
    rate: f64,
}

#[derive(Deserialize)]
struct WrittenTime {
    value: f64,
    rate: f64,
}

impl TryFrom<WrittenTime> for RationalTime {
    type Error = String;

    fn try_from(WrittenTime { value, rate }: WrittenTime) -> Result<Self, String> {
        let seconds = if value == 0.0 { 0.0 } else { value / rate };
        if value != 0.0 && (rate <= 0.0 || seconds.abs() > timeline_core::Time::LIMIT.as_secs_f64())
        {
            return Err(format!(
                "{value} frames at a rate of {rate} is not a time within ±10 years"
            ));
        }
        Ok(Self { seconds, rate })
    }
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct TimeRange {
    start_time: RationalTime,
    duration: RationalTime,
}

impl TimeRange {
    pub(super) fn start(self) -> f64 {
        self.start_time.seconds
    }

    pub(super) fn duration(self) -> f64 {
        self.duration.seconds
    }
}

#[derive(Deserialize)]
struct Media {
    target_url: Option<String>,
    available_range: Option<TimeRange>,
}

#[derive(Deserialize)]
pub(super) struct Marker {
    pub(super) name: Option<String>,
    pub(super) marked_range: TimeRange,
    /// A name, or in newer files a map with one.
    #[serde(default)]
    pub(super) color: serde_json::Value,
    pub(super) comment: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Effect {
    #[serde(rename = "OTIO_SCHEMA")]
    pub(super) schema: String,
    pub(super) effect_name: Option<String>,
    pub(super) time_scalar: Option<f64>,
    pub(super) enabled: Option<bool>,
}

/// A timeline, a stack, a track, a clip, a gap or a transition.
#[derive(Deserialize)]
pub(super) struct Item {
    #[serde(rename = "OTIO_SCHEMA")]
    schema: String,
    name: Option<String>,
    pub(super) kind: Option<String>,
    enabled: Option<bool>,
    source_range: Option<TimeRange>,
    global_start_time: Option<RationalTime>,
    tracks: Option<Box<Item>>,
    children: Option<Vec<Item>>,
    markers: Option<Vec<Marker>>,
    effects: Option<Vec<Effect>>,
    media_reference: Option<Media>,
    media_references: Option<BTreeMap<String, Option<Media>>>,
    active_media_reference_key: Option<String>,
    pub(super) in_offset: Option<RationalTime>,
    pub(super) out_offset: Option<RationalTime>,
    pub(super) transition_type: Option<String>,
}

impl Item {
    /// The schema without its version. `Sequence` is an early name for `Track`, and `Filler` for `Gap`.
    pub(super) fn schema(&self) -> &str {
        match self.schema.split('.').next().unwrap_or_default() {
            "Sequence" => "Track",
            "Filler" => "Gap",
            schema => schema,
        }
    }

    pub(super) fn name(&self) -> &str {
        self.name.as_deref().unwrap_or("")
    }

    pub(super) fn is_enabled(&self) -> bool {
        self.enabled != Some(false)
    }

    pub(super) fn children(&self) -> &[Item] {
        self.children.as_deref().unwrap_or_default()
    }

    pub(super) fn markers(&self) -> &[Marker] {
        self.markers.as_deref().unwrap_or_default()
    }

    pub(super) fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.effects.iter().flatten().filter(|effect| effect.enabled != Some(false))
    }

    fn media(&self) -> Option<&Media> {
        let key = self.active_media_reference_key.as_deref().unwrap_or("DEFAULT_MEDIA");
        self.media_reference.as_ref().or_else(|| self.media_references.as_ref()?.get(key)?.as_ref())
    }

    pub(super) fn media_range(&self) -> Option<TimeRange> {
        self.media()?.available_range
    }

    /// Empty if it has none.
    pub(super) fn url(&self) -> &str {
        self.media().and_then(|media| media.target_url.as_deref()).unwrap_or("")
    }

    /// Where it starts in its own time, and how long it is in its parent's.
    pub(super) fn trim(&self) -> Result<(f64, f64), String> {
        let lengths = || -> Result<Vec<f64>, String> {
            self.children().iter().map(|child| Ok(child.trim()?.1)).collect()
        };
        let range = self.source_range.or_else(|| self.media_range());
        match (self.schema(), range) {
            ("Transition", _) => Ok((0.0, 0.0)),
            (_, Some(range)) if range.duration() < 0.0 => {
                Err(format!("the item {:?} has a negative duration", self.name()))
            }
            (_, Some(range)) => Ok((range.start(), range.duration())),
            ("Clip", None) => Err(format!(
                "the clip {:?} has neither a source range nor media with a range",
                self.name()
            )),
            ("Track", None) => {
                // A transition at either end lengthens a track, though it moves nothing in it.
                let overhang = [
                    self.children().first().and_then(|first| first.in_offset),
                    self.children().last().and_then(|last| last.out_offset),
                ];
                let overhang = overhang.into_iter().flatten().map(|time| time.seconds.max(0.0));
                Ok((0.0, lengths()?.into_iter().chain(overhang).sum()))
            }
            (_, None) => Ok((0.0, lengths()?.into_iter().fold(0.0, f64::max))),
        }
    }

    /// The first frame rate in it.
    pub(super) fn rate(&self) -> Option<f64> {
        let own = self
            .global_start_time
            .or(self.source_range.map(|range| range.duration))
            .map(|time| time.rate);
        own.filter(|rate| *rate > 1.0 && *rate <= 1000.0).or_else(|| {
            self.tracks.as_deref().into_iter().chain(self.children()).find_map(Self::rate)
        })
    }

    /// The name of the edit at the top of a file, and the item that holds it.
    pub(super) fn composition(&self, notes: &mut Notes) -> Result<(&str, &Item), String> {
        match (self.schema(), &self.tracks, self.children()) {
            ("Timeline", Some(tracks), _) => {
                if let Some(start) = self.global_start_time.filter(|start| start.seconds != 0.0) {
                    notes.add(
                        "timeline",
                        self.name(),
                        format_args!("it started at {:.3} s, and now starts at 0", start.seconds),
                    );
                }
                Ok((self.name(), tracks))
            }
            ("Stack" | "Track" | "Clip", ..) => Ok((self.name(), self)),
            ("SerializableCollection", _, [first, others @ ..]) => {
                others.iter().for_each(|other| {
                    notes.add("item", other.name(), "only the first of a collection is imported")
                });
                first.composition(notes)
            }
            (schema, ..) => {
                Err(format!("it holds a {schema:?} with no tracks, where a timeline was expected"))
            }
        }
    }
}
