//! Plays one sequence inside another, as a weighted part of the same graph.
//!
//! ```
//! use timeline_tracks::kind::MemorySource;
//! use timeline_tracks::sequence::Loader;
//!
//! let shot = "
//! actors: { cam: }
//! tracks: [{ type: camera, clips: [{ actor: cam, duration: 2 }] }]";
//! let film = "tracks: [{ type: control, clips: [{ sequence: shot17.yaml, speed: 0.5 }] }]";
//! let files = MemorySource::new().with("shot17.yaml", shot).with("film.yaml", film);
//!
//! let sequence = Loader::new().with_source(files).load("film.yaml")?;
//! assert_eq!(sequence.duration().as_secs_f64(), 4.0);
//! assert!(sequence.actor("shot17/cam").unwrap().is_private());
//! # Ok::<(), timeline_tracks::document::Diagnostics>(())
//! ```

mod cast;

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::{Clip, GenericTrack, PlayableAsset, Track, Wrap};

use super::animation::{InFrame, check_recast};
use crate::document::{Localized, MapOr, Offset, Value};
use crate::kind::{
    ClipDraft, ClipSource, ClipSupport, KeepOnFinish, KindInfo, Load, Media, OnFinish, Origin,
    Outcome, ResolvedClip, SequenceAsset, TrackDraft, TrackKind, try_all,
};

/// The `control` type of track.
pub(crate) struct ControlKind;

/// Plays other sequences.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct ControlKeys {}

/// Plays a sequence.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct NestingKeys {
    /// Its file, or a map from locale to file.
    sequence: Option<Localized<String>>,
    /// The name of a sequence that is still to come, in place of `sequence`. The clip plays nothing.
    placeholder: Option<String>,
    /// From the names of its actors to ours. The rest bind by name, or else are private.
    #[serde(default)]
    bind: IndexMap<String, String>,
    /// Values for its parameters. `$name` passes one of ours on.
    #[serde(default)]
    set: IndexMap<String, Value>,
    /// The frame that its keyed placements are in: one of our actors, or `{ position, rotation }`.
    origin: Option<MapOr<String, Offset>>,
}

/// A loaded sequence, and how a clip ties it to ours.
pub(crate) struct Nested {
    child: Arc<SequenceAsset>,
    bind: IndexMap<String, String>,
    origin: Option<Origin>,
}

impl TrackKind for ControlKind {
    type Track = ControlKeys;
    type Clip = NestingKeys;
    type Source = Option<Nested>;

    const NAME: &'static str = "control";
    const INFO: KindInfo =
        KindInfo::new().with_colour([0x4c, 0xb4, 0xc8]).playing("sequence", Media::Sequence);
    const CLIPS: ClipSupport = ClipSupport::KeyedSpeed;

    fn clip_source(
        &self,
        load: &mut Load,
        _: &TrackDraft<ControlKeys>,
        clip: ClipDraft<NestingKeys>,
    ) -> Outcome<ClipSource<Option<Nested>>> {
        let origin = clip.spec.origin.as_ref().map(|spec| load.origin(spec, &clip.at("origin")));
        let file = match load.source_or_placeholder(
            clip.path(),
            ("sequence", clip.spec.sequence.as_ref()),
            clip.spec.placeholder.as_deref(),
        )? {
            Ok(file) => file,
            Err(name) => return Ok(ClipSource::new(name, None)),
        };
        let (file, at) = load.localized(file, &clip.at("sequence"))?;
        let child = load.nested_with(file, &at, &clip.spec.set)?;
        let set = clip.spec.set.keys().map(String::as_str);
        load.check_set(set, child.parameters(), &clip.at("set"))?;
        let nested =
            Nested { child: child.clone(), bind: clip.spec.bind, origin: origin.transpose()? };
        Ok(ClipSource::new(child.name(), Some(nested))
            .with_length(child.duration())
            .with_looping(child.timeline().wrap() == Wrap::Loop))
    }

    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<ControlKeys>,
        clips: Vec<ResolvedClip<Option<Nested>>>,
    ) -> Outcome<Track> {
        let played = try_all(clips.iter().map(|clip| play(load, clip)))?;
        let made = match track.on_finish() {
            OnFinish::Keep => track.assemble(load, Arc::new(KeepOnFinish), played),
            OnFinish::Restore => track.assemble(load, Arc::new(GenericTrack::forwarding()), played),
        };
        made.map(|made| super::audio::with_buses(load, made))
    }
}

/// Actors are bound here and not with the source, since private ones take the clip's final name.
fn play(load: &mut Load, clip: &ResolvedClip<Option<Nested>>) -> Outcome<Clip> {
    let Some(Nested { child, bind, origin }) = clip.source() else {
        return Ok(clip.playing_nothing());
    };
    let names = load.bind_nested(child, clip.name(), bind, &clip.at("bind"))?;
    let timeline = cast::with_private_actors(load, child, &names, clip.path())?;
    for (theirs, ours) in &names {
        if let Some(theirs) = child.actor(theirs) {
            let ours = load.actor(ours, clip.path())?;
            check_recast(load, theirs, &ours, clip.path());
        }
    }
    let own_origin = child.origin().map(|origin| match origin {
        Origin::Actor(theirs) => {
            let ours = names.iter().find(|(name, _)| name == &**theirs);
            Origin::Actor(ours.map_or_else(|| theirs.clone(), |(_, ours)| ours.as_str().into()))
        }
        fixed => fixed.clone(),
    });
    for (theirs, ours) in names.iter().filter(|it| it.0 != it.1 && !bind.contains_key(&it.0)) {
        if let Some(place) = child.actor(theirs).and_then(|it| it.0.on_mark) {
            load.stand_on_mark(ours, place, origin.iter().chain(&own_origin));
        }
    }
    let timeline = timeline.with_targets(names);
    let asset: Arc<dyn PlayableAsset> = match (origin.clone(), own_origin) {
        (None, None) => Arc::new(timeline),
        (outer, inner) => Arc::new(InFrame::new(timeline, outer.into_iter().chain(inner))),
    };
    let made = clip.playing(asset);
    if let Some(sound) = super::audio::silenced_by(child.timeline(), made.speed().as_f64()) {
        let sound = crate::document::quote(sound);
        load.warn(
            &clip.at("speed"),
            format!("{sound} makes no sound here: sound is silent beyond 16 times its speed"),
        );
    }
    Ok(made)
}
