//! A kind of track of your own, whose clips blend into an actor's properties.
//!
//! ```
//! use serde::Deserialize;
//! use timeline_tracks::schemars::{self, JsonSchema};
//! use timeline_tracks::tracks::mixer::{MixedClip, MixerKind, Properties};
//! use timeline_tracks::{Stage, Time, sequence::Loader};
//!
//! #[derive(Deserialize, JsonSchema)]
//! struct Fog {
//!     density: f32,
//! }
//!
//! impl MixedClip for Fog {
//!     const NAME: &'static str = "fog";
//!
//!     fn properties(&self) -> Properties {
//!         Ok(vec![("density", self.density.into())])
//!     }
//! }
//!
//! let text = "
//! actors: { valley: }
//! tracks: [{ type: fog, actor: valley, clips: [{ density: 8, duration: 4, ease_in: 2 }] }]";
//! let mut stage = Stage::new();
//! stage.play(&Loader::new().with_kind(MixerKind::<Fog>::new()).load_contents("dawn.yaml", text)?)?;
//! stage.advance(Time::SECOND);
//! assert_eq!(stage.actor("valley")?.number("density"), Some(4.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::Track;

use super::animation::{
    AnimationClip, AnimationTrack, Channel, ChannelProperty, ChannelTarget, Keys,
};
use super::property::zero_of;
use crate::document::{Problem, Spec, quote};
use crate::kind::{
    ActorAsset, ClipDraft, ClipSource, KindInfo, Load, Outcome, ResolvedClip, TrackDraft, TrackKind,
};
use crate::scene::PropertyValue;

/// The properties that a clip sets, by name. Or else the key of the clip that is wrong, and why.
pub type Properties = Result<Vec<(&'static str, PropertyValue)>, (&'static str, Problem)>;

/// The keys of a clip that gives some properties a value. [`MixerKind`] makes a kind of track of it.
pub trait MixedClip: Spec {
    /// The value of its tracks' `type`.
    const NAME: &'static str;
    /// How editors and charts show its tracks.
    const INFO: KindInfo = KindInfo::new();

    /// What it sets. It is asked once, as the sequence loads. A property that it leaves out shows what lies beneath.
    ///
    /// # Errors
    /// One of its keys has a value that makes no sense.
    fn properties(&self) -> Properties;
}

/// Tracks of `C`s. They are layers of their actor's pose, as `property` tracks are, so they blend,
/// nest, fade, let go, reload and show in frames as those do.
pub struct MixerKind<C>(PhantomData<fn() -> C>);

impl<C> MixerKind<C> {
    /// The kind, to give to a loader or a registry.
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<C> Default for MixerKind<C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C: MixedClip> fmt::Debug for MixerKind<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("MixerKind").field(&C::NAME).finish()
    }
}

/// Blends its clips' values into an actor's properties.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct MixerKeys {
    /// Whose properties. Default: the sequence's own.
    actor: Option<String>,
}

fn actor(load: &mut Load, track: &TrackDraft<MixerKeys>) -> Outcome<ActorAsset> {
    load.actor(track.spec.actor.as_deref().unwrap_or(ActorAsset::OWN), &track.at("actor"))
}

impl<C: MixedClip> TrackKind for MixerKind<C> {
    type Track = MixerKeys;
    type Clip = C;
    type Source = Arc<AnimationClip>;
    const NAME: &'static str = C::NAME;
    const INFO: KindInfo = C::INFO;
    const TIMELESS: bool = true;

    fn prepare(&self, load: &mut Load, track: &TrackDraft<MixerKeys>) -> Outcome {
        actor(load, track).map(drop)
    }

    fn clip_source(
        &self,
        load: &mut Load,
        track: &TrackDraft<MixerKeys>,
        clip: ClipDraft<C>,
    ) -> Outcome<ClipSource<Arc<AnimationClip>>> {
        let (actor, mut animation) = (actor(load, track)?, AnimationClip::builder(C::NAME));
        for (name, value) in
            clip.spec.properties().map_err(|(key, problem)| load.error(&clip.at(key), problem))?
        {
            let declared =
                load.declare_property(&actor, name, zero_of(value.kind()), clip.path())?;
            if declared != value.kind() {
                let problem = format!(
                    "this clip makes {} {}, but it is declared as {declared}",
                    quote(name),
                    value.kind()
                );
                return Err(load.error(clip.path(), problem));
            }
            let property = ChannelProperty::Named(name.into());
            animation.channel(Channel::new(ChannelTarget::Actor, property, Keys::constant(value)));
        }
        let animation = load.check(clip.path(), animation.build())?;
        Ok(ClipSource::new(C::NAME, animation))
    }

    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<MixerKeys>,
        clips: Vec<ResolvedClip<Arc<AnimationClip>>>,
    ) -> Outcome<Track> {
        let asset =
            AnimationTrack::new(actor(load, &track)?.name()).with_on_finish(track.on_finish());
        let clips = clips.iter().map(|clip| clip.playing(clip.source().clone()));
        track.assemble(load, Arc::new(asset), clips)
    }
}
