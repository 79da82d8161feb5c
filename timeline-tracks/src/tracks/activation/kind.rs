//! The keys of an `activation` track.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::graph::Relay;
use timeline_core::{Template, Track};

use super::ActivationTrack;
use super::driver::ActivationDriver;
use super::parts::part_name;
use crate::document::NoKeys;
use crate::kind::{
    ClipDraft, ClipSource, KindInfo, Load, Outcome, ResolvedClip, TrackDraft, TrackKind,
};

/// The `activation` type of track.
pub struct ActivationKind;

/// Makes an actor active inside its clips, and inactive between them.
#[derive(Deserialize, JsonSchema)]
pub struct ActivationKeys {
    /// Whom it switches.
    actor: String,
    /// One of its nodes, to show and hide with its descendants. Default: the whole actor.
    node: Option<String>,
}

impl TrackKind for ActivationKind {
    type Track = ActivationKeys;
    type Clip = NoKeys;
    type Source = ();

    const NAME: &'static str = "activation";
    const INFO: KindInfo = KindInfo::new().with_colour([0x94, 0xbd, 0x52]);
    const TIMELESS: bool = true;

    fn prepare(&self, load: &mut Load, track: &TrackDraft<ActivationKeys>) -> Outcome {
        load.actor(&track.spec.actor, &track.at("actor")).map(drop)
    }

    fn clip_source(
        &self,
        _: &mut Load,
        _: &TrackDraft<ActivationKeys>,
        _: ClipDraft<NoKeys>,
    ) -> Outcome<ClipSource<()>> {
        Ok(ClipSource::new("active", ()))
    }

    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<ActivationKeys>,
        clips: Vec<ResolvedClip<()>>,
    ) -> Outcome<Track> {
        let actor = load.actor(&track.spec.actor, &track.at("actor"))?;
        let mut node = None;
        if let Some(name) = &track.spec.node {
            node = Some(part_name(load, &actor, name, &track.at("node"))?.into());
            load.require_driver::<ActivationDriver<true>>();
        }
        let actor = track.spec.actor.as_str().into();
        let asset = ActivationTrack { actor, node, on_finish: track.on_finish() };
        let span = Arc::new(Template::new(Relay));
        track.assemble(load, Arc::new(asset), clips.iter().map(|clip| clip.playing(span.clone())))
    }
}
