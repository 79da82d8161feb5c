//! The keys of a `camera` track and its clips.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::{GenericTrack, OutputBinding, Track};

use super::section::{CameraSpec, declare};
use super::{Camera, CameraClip, OUTPUT};
use crate::kind::{
    ClipDraft, ClipSource, KindInfo, Load, Media, Outcome, ResolvedClip, TrackDraft, TrackKind,
};

/// The `camera` type of track.
pub struct CameraKind;

/// Chooses the camera: a cut where clips meet, and a blend where they overlap.
#[derive(Deserialize, JsonSchema)]
pub struct CameraKeys {}

/// Looks through one camera.
#[derive(Deserialize, JsonSchema)]
pub struct ShotKeys {
    /// The camera. An actor with no `camera` key has the default lens.
    actor: String,
}

impl TrackKind for CameraKind {
    type Track = CameraKeys;
    type Clip = ShotKeys;
    type Source = Arc<CameraClip>;

    const NAME: &'static str = "camera";
    const INFO: KindInfo =
        KindInfo::new().with_colour([0xe0, 0x6c, 0x75]).playing("actor", Media::Camera);
    const TIMELESS: bool = true;

    fn clip_source(
        &self,
        load: &mut Load,
        _: &TrackDraft<CameraKeys>,
        clip: ClipDraft<ShotKeys>,
    ) -> Outcome<ClipSource<Arc<CameraClip>>> {
        let actor = load.actor(&clip.spec.actor, &clip.at("actor"))?;
        let camera = match actor.attachment::<Camera>() {
            Some(camera) => camera,
            None => declare(load, &actor, &CameraSpec::default())?,
        };
        let shot = CameraClip { actor: actor.name().into(), camera };
        Ok(ClipSource::new(actor.name(), Arc::new(shot)))
    }

    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<CameraKeys>,
        clips: Vec<ResolvedClip<Arc<CameraClip>>>,
    ) -> Outcome<Track> {
        let clips = clips.iter().map(|clip| clip.playing(clip.source().clone()));
        track.assemble(load, Arc::new(GenericTrack::with_output(OutputBinding::new(OUTPUT))), clips)
    }
}
