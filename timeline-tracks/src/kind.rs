//! What a kind of track implements, and what it can ask for while a sequence loads.
//!
//! The built-in kinds implement this, and a game adds its own in the same way:
//!
//! ```
//! use std::sync::Arc;
//!
//! use schemars::JsonSchema;
//! use serde::Deserialize;
//! use timeline_core::{GenericTrack, PlayableBehaviour, Template, Time, Track};
//! use timeline_tracks::kind::{ClipDraft, ClipSource, Load, Outcome, ResolvedClip, TrackDraft, TrackKind};
//! use timeline_tracks::sequence::Loader;
//!
//! /// Shakes a controller.
//! #[derive(Deserialize, JsonSchema)]
//! struct RumbleTrack {
//!     /// Whose controller.
//!     actor: String,
//! }
//!
//! #[derive(Clone, Deserialize, JsonSchema)]
//! struct Rumble {
//!     /// From 0 to 1.
//!     strength: f32,
//! }
//!
//! impl PlayableBehaviour for Rumble {}
//!
//! struct RumbleKind;
//!
//! impl TrackKind for RumbleKind {
//!     type Track = RumbleTrack;
//!     type Clip = Rumble;
//!     type Source = Rumble;
//!     const NAME: &'static str = "rumble";
//!
//!     fn prepare(&self, load: &mut Load, track: &TrackDraft<RumbleTrack>) -> Outcome {
//!         load.actor(&track.spec.actor, &track.at("actor")).map(drop)
//!     }
//!
//!     fn clip_source(
//!         &self,
//!         load: &mut Load,
//!         _: &TrackDraft<RumbleTrack>,
//!         clip: ClipDraft<Rumble>,
//!     ) -> Outcome<ClipSource<Rumble>> {
//!         if !(0.0..=1.0).contains(&clip.spec.strength) {
//!             return Err(load.error(&clip.at("strength"), "a strength is from 0 to 1"));
//!         }
//!         Ok(ClipSource::new("rumble", clip.spec).with_length(Time::from_millis(200)))
//!     }
//!
//!     fn build(
//!         &self,
//!         load: &mut Load,
//!         track: TrackDraft<RumbleTrack>,
//!         clips: Vec<ResolvedClip<Rumble>>,
//!     ) -> Outcome<Track> {
//!         let clips = clips.iter().map(|clip| clip.playing(Arc::new(Template::new(clip.source().clone()))));
//!         track.assemble(load, Arc::new(GenericTrack::script()), clips)
//!     }
//! }
//!
//! let text = "
//! actors: { player: }
//! tracks:
//!   - { type: rumble, actor: player, clips: [{ start: 1, strength: 0.5 }, { strength: 1 }] }";
//! let sequence = Loader::new().with_kind(RumbleKind).load_contents("quake.yaml", text)?;
//! assert_eq!(sequence.duration(), Time::from_millis(1400));
//! # Ok::<(), timeline_tracks::document::Diagnostics>(())
//! ```

mod actor;
mod attachments;
mod cache;
mod clip;
mod driver;
mod info;
mod keep_on_finish;
mod load;
mod marker;
mod marks;
mod parameters;
mod registry;
mod section;
mod sequence_asset;
mod sequence_name;
mod times;
mod track;
mod track_kind;

pub use actor::ActorAsset;
pub use clip::{ClipDraft, ClipSource, ResolvedClip};
pub(crate) use driver::Replay;
pub use driver::{Branch, DriverSave, OutputDriver, Phase, Player, PlayerId, Step};
pub use info::{KindInfo, Media, Subject};
pub(crate) use keep_on_finish::KeepOnFinish;
#[cfg(feature = "edit")]
pub(crate) use load::missing::{LeftOut, MissingFile};
pub use load::{Load, Outcome, Reported};
pub(crate) use marker::MarkerSpec;
pub use parameters::Parameters;
pub use registry::Registry;
pub use section::Section;
pub use sequence_asset::{Origin, SequenceAsset};
pub use sequence_name::SequenceName;
pub use timeline_document::{
    AssetFile, AssetSource, FetchedSource, MemorySource, ReadSeek, limits,
};
pub use times::TimeScope;
pub use track::{OnFinish, TrackDraft};
pub use track_kind::{Children, ClipSupport, TrackKind};

pub(crate) use self::{
    cache::{Cache, Shared},
    clip::{ClipHead, ClipSpec},
    driver::{DriverMaker, Engine, Occasion, Route, StartReplay, find_driver},
    load::{Parser, Session, try_all},
    marks::{ActorOrMark, MarkFrame, Marks, PlaceSpec, PositionSpec},
    parameters::{Blanks, Given, Givens, written},
    registry::{AnyKind, FinishTrack},
    times::{Rule, TimeId, Times},
    track::TrackHead,
};
