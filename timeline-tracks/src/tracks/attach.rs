//! The `attach` track: an actor that follows another, such as a prop in a hand.
//!
//! ```
//! use timeline_core::Time;
//! use timeline_tracks::{glam::Vec3, sequence::Sequence, stage::Stage};
//!
//! let sequence = Sequence::from_yaml("
//! actors: { cart: { position: [4, 0, 0] }, lamp: }
//! tracks:
//!   - { type: attach, actor: lamp, clips: [{ to: cart, position: [0, 1, 0], duration: 2 }] }")?;
//! let mut stage = Stage::new();
//! stage.play(&sequence)?;
//! stage.advance(Time::SECOND);
//! assert_eq!(stage.actor("lamp").unwrap().placement().position, Vec3::new(4.0, 1.0, 0.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::Track;

use super::animation::{Placement, placement_for};
use super::constraint::{self, Aim, Anchor, Constraint, ConstraintClip, Solver};
use crate::document::Rotation;
use crate::kind::{
    ClipDraft, ClipSource, KindInfo, Load, Media, Outcome, ResolvedClip, TrackDraft, TrackKind,
};
use crate::scene::{Actor, Transform};

/// The kind of `attach` tracks.
pub(crate) struct AttachKind;

/// Makes an actor follow another, or one of its nodes.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct AttachTrack {
    /// Who follows.
    actor: String,
    /// Whether it stays where it is let go. Default: `keep`, unless its animator moves it.
    placement: Option<Placement>,
}

/// An `attach` clip's own keys.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct AttachClip {
    /// The actor to follow, or a mark.
    to: String,
    /// One of its nodes or humanoid roles. Default: the actor itself.
    node: Option<String>,
    /// An offset in that frame. Default: `[0, 0, 0]`.
    position: Option<[f32; 3]>,
    /// A turn in that frame. Default: none.
    rotation: Option<Rotation>,
    /// Whether the holder's scale is multiplied in. Default: false, so the actor keeps its own size.
    inherit_scale: Option<bool>,
}

impl TrackKind for AttachKind {
    type Track = AttachTrack;
    type Clip = AttachClip;
    type Source = ConstraintClip;
    const NAME: &'static str = "attach";
    const INFO: KindInfo =
        KindInfo::new().with_colour([0xe0, 0x8e, 0x52]).playing("to", Media::Actor);
    const TIMELESS: bool = true;

    fn prepare(&self, load: &mut Load, track: &TrackDraft<AttachTrack>) -> Outcome {
        load.actor(&track.spec.actor, &track.at("actor")).map(drop)
    }

    fn clip_source(
        &self,
        load: &mut Load,
        _: &TrackDraft<AttachTrack>,
        clip: ClipDraft<AttachClip>,
    ) -> Outcome<ClipSource<ConstraintClip>> {
        let (to_at, node_at) = (clip.at("to"), clip.at("node"));
        let AttachClip { to, node, position, rotation, inherit_scale } = clip.spec;
        let mut offset = Transform::from_rotation(rotation.unwrap_or_default().quat());
        offset.position = position.unwrap_or_default().into();
        let target = constraint::anchor(load, (to.clone(), &to_at), (node, &node_at), offset)?;
        let target = Anchor { passes_scale: inherit_scale.unwrap_or(false), ..target };
        Ok(ClipSource::new(to, ConstraintClip { target, pole: None, turns: false }))
    }

    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<AttachTrack>,
        clips: Vec<ResolvedClip<ConstraintClip>>,
    ) -> Outcome<Track> {
        let actor = load.actor(&track.spec.actor, &track.at("actor"))?;
        let holds = placement_for(&actor, track.spec.placement) == Placement::Keep;
        let follow: Constraint = Arc::new(|_| Some(Arc::new(Follow)));
        constraint::build(load, &track, &actor, (follow, holds), &clips)
    }

    fn finish(&self, load: &mut Load) -> Outcome {
        constraint::check_cycles(load)
    }
}

struct Follow;

impl Solver for Follow {
    fn joints(&self) -> &[usize] {
        &[]
    }

    fn solve(&self, actor: &mut Actor, aim: &Aim) {
        let target = Transform { scale: aim.target.scale * aim.own_scale, ..aim.target };
        actor.set_current_placement(aim.winding.mix(&actor.placement(), &target, aim.weight));
    }
}
