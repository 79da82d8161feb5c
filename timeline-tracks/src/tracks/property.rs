//! Drives one property of an actor or of the sequence, as a layer of the actor's pose.
//!
//! ```
//! use timeline_core::Time;
//! use timeline_tracks::{sequence::Sequence, stage::Stage};
//!
//! let text = "
//! actors: { lamp: { properties: { glow: 0 } } }
//! tracks:
//!   - { type: property, actor: lamp, property: glow, keys: [{ time: 0, value: 0 }, { time: 2, value: 8 }] }";
//! let mut stage = Stage::new();
//! stage.play(&Sequence::from_yaml(text)?)?;
//! stage.advance(Time::from_millis(500));
//!
//! assert_eq!(stage.actor("lamp")?.number("glow"), Some(2.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod subject;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
pub(crate) use subject::zero_of;
use subject::{Subject, declare_own};
use timeline_core::{Clip, Extrapolation, PlayableAsset, Time, Track};

use super::animation::{Placement, morph_name, track_for};
use super::camera::{Camera, ROLL, warn_of_overridden};
use crate::document::{KeySpec, Problem, Value, is_keyword};
use crate::kind::{
    ActorAsset, ClipDraft, ClipSource, KindInfo, Load, Media, Outcome, ResolvedClip, TrackDraft,
    TrackKind,
};

/// The `property` type of track.
pub(crate) struct PropertyTrackKind;

/// Drives a number, a vector, a colour, a boolean or a text.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct PropertyKeys {
    /// Whose property. Default: the sequence's own.
    actor: Option<String>,
    /// One of its nodes, whose `position`, `rotation`, `scale` or `morph.NAME` is then meant.
    node: Option<String>,
    /// One of the actor's `properties`, its `position`, `rotation` or `scale`, or `morph.NAME`.
    property: String,
    /// Keyframes in the sequence's time, in place of clips. Outside them the value holds.
    keys: Option<Vec<KeySpec<Value>>>,
    /// Whether the actor stays where the track has moved it. Default: `keep`, unless its animator keys its placement too.
    placement: Option<Placement>,
}

impl PropertyKeys {
    fn actor(&self) -> &str {
        self.actor.as_deref().unwrap_or(ActorAsset::OWN)
    }
}

/// Gives the property a value for a time.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct ValueKeys {
    /// One value for the whole clip.
    value: Option<Value>,
    /// Keyframes in the clip's own time.
    keys: Option<Vec<KeySpec<Value>>>,
}

/// What a clip gives its property.
pub(crate) enum Content {
    /// One value.
    Value(Value),
    /// Keyframes.
    Keys(Vec<KeySpec<Value>>),
}

impl TrackKind for PropertyTrackKind {
    type Track = PropertyKeys;
    type Clip = ValueKeys;
    type Source = Content;

    const NAME: &'static str = "property";
    const INFO: KindInfo = KindInfo::new()
        .with_colour([0xb0, 0x84, 0xe8])
        .with_subject(crate::kind::Subject::Property)
        .playing("value", Media::Value);

    fn prepare(&self, load: &mut Load, track: &TrackDraft<PropertyKeys>) -> Outcome {
        load.actor(track.spec.actor(), &track.at("actor"))?;
        if track.spec.actor.is_none()
            && (track.spec.node.is_some() || morph_name(&track.spec.property).is_some())
        {
            return Err(load.error(
                track.path(),
                "nodes and morph targets belong to an actor, so this track needs `actor`",
            ));
        }
        let Some(keys) = &track.spec.keys else { return Ok(()) };
        if track.has_clips() {
            let problem = Problem::new("a property track has `keys` or `clips`, not both");
            let hint = "move the clips to a second track, which lies over this one";
            return Err(load.error_in_key(&track.at("keys"), problem.with_hint(hint)));
        }
        load.count_keys(keys, &track.at("keys"));
        declare_own(load, track, keys.first().map(|key| &key.value))
    }

    fn clip_source(
        &self,
        load: &mut Load,
        track: &TrackDraft<PropertyKeys>,
        clip: ClipDraft<ValueKeys>,
    ) -> Outcome<ClipSource<Content>> {
        let (name, at) = (track.spec.property.as_str(), clip.path().clone());
        match (clip.spec.value, clip.spec.keys) {
            (Some(value), None) => {
                declare_own(load, track, Some(&value))?;
                Ok(ClipSource::new(name, Content::Value(value)))
            }
            (None, Some(keys)) => {
                declare_own(load, track, keys.first().map(|key| &key.value))?;
                let mut length = Time::ZERO;
                for (index, key) in keys.iter().enumerate() {
                    let at = at.key("keys").index(index).key("time");
                    length = length.max(load.time(&key.time, &at)?);
                }
                Ok(ClipSource::new(name, Content::Keys(keys)).with_length(length))
            }
            (Some(_), Some(_)) => {
                Err(load.error_in_key(&at.key("keys"), "a clip has `value` or `keys`, not both"))
            }
            (None, None) => Err(load.error(&at, "a property clip needs `value` or `keys`")),
        }
    }

    /// The property is looked up only now, when later camera tracks have declared their lenses.
    fn build(
        &self,
        load: &mut Load,
        mut track: TrackDraft<PropertyKeys>,
        clips: Vec<ResolvedClip<Content>>,
    ) -> Outcome<Track> {
        let actor = load.actor(track.spec.actor(), &track.at("actor"))?;
        let keyed = ["position", "rotation"]
            .map(|it| is_keyword(&track.spec.property, it) && !track.is_muted());
        warn_of_overridden(load, &actor, keyed, &track.at("property"));
        if track.spec.property == ROLL && actor.attachment::<Camera>().is_some() {
            load.declare_property(&actor, ROLL, 0.0, &track.at("property"))?;
        }
        let own_keys = track.spec.keys.take().map(Content::Keys);
        let subject = Subject::find(load, &actor, &track)?;
        let mut played = Vec::with_capacity(clips.len());
        for clip in &clips {
            let animation = subject.animation(load, clip.source(), clip.path());
            played.push(animation.map(|animation| clip.playing(animation)));
        }
        if let Some(keys) = &own_keys {
            let animation = subject.animation(load, keys, track.path());
            played.push(animation.map(|animation| always(&track.spec.property, animation)));
        }
        let asset = track_for(&actor, track.spec.placement).with_on_finish(track.on_finish());
        track.assemble(load, Arc::new(asset), played.into_iter().collect::<Outcome<Vec<_>>>()?)
    }
}

/// The clip that plays a track's own keys at every time.
fn always(name: &str, keys: Arc<dyn PlayableAsset>) -> Clip {
    // A clip of zero length would never be active.
    let duration = keys.duration().unwrap_or_default().max(Time::FLICK);
    Clip::new(name, keys, Time::ZERO, duration)
        .with_extrapolation(Extrapolation::Hold, Extrapolation::Hold)
        .implicit()
}
