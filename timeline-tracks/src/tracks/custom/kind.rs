//! The keys of a `custom` track and its clips.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::{GenericTrack, OutputBinding, Template, Track};

use super::{ClipData, CustomClip, Data, OUTPUT, TrackData};
use crate::document::Value;
use crate::kind::{
    ClipDraft, ClipSource, KindInfo, Load, Outcome, ResolvedClip, Subject, TrackDraft, TrackKind,
};

/// The `custom` type of track.
pub struct CustomKind;

/// Times and weighs clips whose meaning is the host's.
#[derive(Deserialize, JsonSchema)]
pub struct CustomKeys {
    /// A word by which the host knows the track. Default: `custom`.
    kind: Option<String>,
    /// Whom it concerns.
    actor: Option<String>,
    /// Any data, for the host.
    data: Option<Value>,
}

impl CustomKeys {
    fn kind(&self) -> &str {
        self.kind.as_deref().unwrap_or(CustomKind::NAME)
    }
}

/// A span of time for the host to act on.
#[derive(Deserialize, JsonSchema)]
pub struct CustomClipKeys {
    /// Any data, for the host.
    data: Option<Value>,
}

impl TrackKind for CustomKind {
    type Track = CustomKeys;
    type Clip = CustomClipKeys;
    type Source = Value;

    const NAME: &'static str = "custom";
    const INFO: KindInfo =
        KindInfo::new().with_colour([0xc2, 0xa3, 0x84]).with_subject(Subject::None);

    fn prepare(&self, load: &mut Load, track: &TrackDraft<CustomKeys>) -> Outcome {
        track.spec.actor.iter().try_for_each(|name| load.actor(name, &track.at("actor")).map(drop))
    }

    fn clip_source(
        &self,
        _: &mut Load,
        track: &TrackDraft<CustomKeys>,
        clip: ClipDraft<CustomClipKeys>,
    ) -> Outcome<ClipSource<Value>> {
        Ok(ClipSource::new(track.spec.kind(), clip.spec.data.unwrap_or_default()))
    }

    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<CustomKeys>,
        clips: Vec<ResolvedClip<Value>>,
    ) -> Outcome<Track> {
        let (name, spec) = (track.name().clone(), &track.spec);
        // The name gives each track an output of its own, and so a weight of its own.
        let output = OutputBinding::new(OUTPUT).with_name(name.clone());
        let output = spec.actor.as_deref().into_iter().fold(output, OutputBinding::with_target);
        let read = |data: &Value| Data(data.clone(), load.data_blanks(data));
        let data = read(&spec.data.clone().unwrap_or_default());
        let shared = Arc::new(TrackData { name, kind: spec.kind().into(), data });
        let clips = clips.iter().map(|clip| {
            let data = ClipData {
                track: shared.clone(),
                name: clip.name().clone(),
                duration: clip.duration(),
                data: read(clip.source()),
            };
            clip.playing(Arc::new(Template::new(CustomClip(Arc::new(data)))))
        });
        let clips: Vec<_> = clips.collect();
        track.assemble(load, Arc::new(GenericTrack::with_output(output)), clips)
    }
}
