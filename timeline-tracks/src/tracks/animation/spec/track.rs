//! The keys of an `animation` track and its clips.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::{Clip, PlayableAsset, Track};

use super::find_animation;
use super::footsteps::{footsteps, passes};
use super::needs::{find_node, lacks_stand_in, note_named, note_played};
use crate::document::{KeyPath, Keyed, ListOr, Offset, Problem};
use crate::kind::{
    ActorAsset, Children, ClipDraft, ClipSource, KindInfo, Load, Media, Origin, Outcome, PlaceSpec,
    ResolvedClip, TrackDraft, TrackKind, try_all,
};
use crate::tracks::animation::{AnimationClip, AnimationTrack, Layer, Mask, PlacedClip, Placement};
use crate::tracks::camera::warn_of_overridden;

/// The `animation` type of track.
#[derive(Clone, Copy, Debug, Default)]
pub struct AnimationKind;

/// Attached to an actor whose animator keys its placement. Its tracks then default to
/// [`Placement::Restore`].
#[derive(Clone, Copy, Debug, Default)]
pub struct KeysPlacement;

/// Marks an actor that has an animator.
pub(crate) struct HasAnimator;

/// Poses an actor with animations.
#[derive(Deserialize, JsonSchema)]
pub struct TrackKeys {
    /// Whom it poses.
    actor: String,
    /// From 0 to 1, or `{ keys }`. Default: 1.
    weight: Option<Keyed>,
    /// Limits it to these nodes or humanoid roles, each with its descendants.
    mask: Option<ListOr<String, Vec<String>>>,
    /// Adds each clip's difference from its first frame, instead of overriding.
    additive: Option<bool>,
    /// The node whose horizontal travel and turn about Y move the actor. A layer's default is its track's.
    root_motion: Option<String>,
    /// Whether the actor stays where the track has moved it. Default: `keep`, unless its animator keys its placement too.
    placement: Option<Placement>,
}

/// Plays an animation.
#[derive(Deserialize, JsonSchema)]
pub struct ClipKeys {
    /// An entry of `animations`, or one of the actor's model's own.
    animation: String,
    /// With root motion: where the clip starts, as a mark, a position or `{ position, rotation }`. Default: where the actor is.
    from: Option<PlaceSpec>,
}

#[derive(Default)]
struct Inherited {
    /// The `root_motion` and `placement` of the last track that was not a layer.
    parent: (Option<String>, Option<Placement>),
    /// Clips with their root motion taken out, by the source's address and the node, so that all
    /// their uses share one binding.
    in_place: HashMap<(usize, String), Arc<AnimationClip>>,
}

/// The animations that the clips of the track being read have named, since thousands may name one.
#[derive(Default)]
struct Found(BTreeMap<String, Arc<AnimationClip>>);

impl TrackKind for AnimationKind {
    type Track = TrackKeys;
    type Clip = ClipKeys;
    type Source = (Arc<AnimationClip>, Option<Offset>);

    const NAME: &'static str = "animation";
    const INFO: KindInfo = KindInfo::new()
        .with_colour([0x56, 0x94, 0xe8])
        .playing("animation", Media::Animation)
        .with_keyed(&[("weight", 1.0)]);
    const CHILDREN: Children = Children::Layers { key: "layers", inherit: &["actor"] };

    fn prepare(&self, load: &mut Load, track: &TrackDraft<TrackKeys>) -> Outcome {
        load.state::<Found>().0.clear();
        load.count_keyed(track.spec.weight.as_ref(), &track.at("weight"));
        load.actor(&track.spec.actor, &track.at("actor")).map(drop)
    }

    fn clip_source(
        &self,
        load: &mut Load,
        track: &TrackDraft<TrackKeys>,
        clip: ClipDraft<ClipKeys>,
    ) -> Outcome<ClipSource<Self::Source>> {
        let name = &clip.spec.animation;
        let animation = match load.state::<Found>().0.get(name) {
            Some(animation) => animation.clone(),
            None => {
                let actor = load.actor(&track.spec.actor, &track.at("actor"))?;
                let animation = find_animation(load, &actor, name, &clip.at("animation"))?;
                note_played(load, &actor, &animation);
                load.state::<Found>().0.insert(name.clone(), animation.clone());
                animation
            }
        };
        let (length, looping) = (animation.duration(), animation.is_looping());
        let from =
            clip.spec.from.as_ref().map(|it| load.place(it, &clip.at("from"))).transpose()?;
        Ok(ClipSource::new(clip.spec.animation, (animation, from))
            .with_length(length)
            .with_looping(looping))
    }

    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<TrackKeys>,
        clips: Vec<ResolvedClip<Self::Source>>,
    ) -> Outcome<Track> {
        let (spec, actor) = (&track.spec, load.actor(&track.spec.actor, &track.at("actor"))?);
        let parent = &mut load.state::<Inherited>().parent;
        if !track.is_layer() {
            *parent = (spec.root_motion.clone(), spec.placement);
        }
        let (root, placement) =
            (spec.root_motion.clone().or(parent.0.clone()), spec.placement.or(parent.1));
        let checked_root = spec
            .root_motion
            .as_ref()
            .map_or(Ok(()), |node| check_node(load, &actor, node, &track.at("root_motion")));
        let asset = settings(load, &track, &actor, placement);

        let play =
            |clip: &ResolvedClip<_>| Ok(clip.playing(clip_asset(load, clip, root.as_deref())?));
        let played = try_all(clips.iter().map(play));
        let (asset, ()) = (asset?, checked_root?);
        let arranged = track.arrange(load, played?)?;
        let sources: Vec<&AnimationClip> = clips.iter().map(|clip| &*clip.source().0).collect();
        for clip in
            clips.iter().filter(|clip| clip.source().0.keys_placement() && !track.is_muted())
        {
            let [position, rotation, _] =
                clip.source().0.bind_leniently(actor.rig()).drives_placement(actor.rig());
            // A dolly's animation may well key both.
            let keyed = [position, rotation && !position];
            warn_of_overridden(load, &actor, keyed, &clip.at("animation"));
        }
        let markers = |clip: &Clip| sources[clip.index()].markers();
        let steps = footsteps(load, &arranged, (&asset, actor.name()), markers, passes);
        let steps = steps.map_err(|problem| load.error(track.path(), problem))?;
        Ok(Track::new(track.name().clone(), Arc::new(asset))
            .with_clips(arranged)
            .with_markers(steps))
    }
}

/// The mask of the nodes or humanoid roles that are listed at `at`.
///
/// # Errors
/// The actor lacks one of them.
pub fn read_mask(
    load: &mut Load,
    actor: &ActorAsset,
    names: &[String],
    at: &KeyPath,
) -> Outcome<Mask> {
    if names.is_empty() {
        load.warn(at, "this mask is empty, so it lets nothing through");
    }
    let check = |(index, name): (usize, &String)| check_node(load, actor, name, &at.index(index));
    try_all(names.iter().enumerate().map(check)).map(|_| Mask::new(names))
}

/// Checks the name of a node or a humanoid role, if the actor has nodes to check it against.
pub(crate) fn check_node(load: &mut Load, actor: &ActorAsset, name: &str, at: &KeyPath) -> Outcome {
    if lacks_stand_in(actor) {
        note_named(load, actor, name);
        return Ok(());
    }
    find_node(load, actor, name, at).map(drop)
}

/// A track's `placement`: the one that is written, or else the default for its actor.
pub(crate) fn placement_for(actor: &ActorAsset, written: Option<Placement>) -> Placement {
    let usual = || actor.attachment::<KeysPlacement>().map(|_| Placement::Restore);
    written.or_else(usual).unwrap_or_default()
}

/// A plain track for an actor, in the frame of that actor's `origin`.
pub(crate) fn track_for(actor: &ActorAsset, placement: Option<Placement>) -> AnimationTrack {
    AnimationTrack::new(actor.name())
        .with_placement(placement_for(actor, placement))
        .with_origin(actor.attachment::<Origin>().as_deref().cloned())
}

fn settings(
    load: &mut Load,
    track: &TrackDraft<TrackKeys>,
    actor: &ActorAsset,
    placement: Option<Placement>,
) -> Outcome<AnimationTrack> {
    let spec = &track.spec;
    let mask = spec.mask.as_ref().map(|mask| match mask {
        ListOr::Short(name) => {
            check_node(load, actor, name, &track.at("mask")).map(|()| Mask::new([name]))
        }
        ListOr::List(names) => read_mask(load, actor, names, &track.at("mask")),
    });
    let in_range = |&weight: &f64| match weight {
        0.0..=1.0 => Ok(weight),
        _ => Err(Problem::new(format!("a track's weight is from 0 to 1, not {weight}"))),
    };
    let weight =
        spec.weight.as_ref().map(|weight| load.curve(weight, &track.at("weight"), in_range));
    let layer =
        Layer::new().with_mask(mask.transpose()?).with_additive(spec.additive.unwrap_or(false));
    let asset = track_for(actor, placement).with_layer(layer).with_on_finish(track.on_finish());
    Ok(weight.transpose()?.into_iter().fold(asset, AnimationTrack::with_weight))
}

fn clip_asset(
    load: &mut Load,
    clip: &ResolvedClip<(Arc<AnimationClip>, Option<Offset>)>,
    root: Option<&str>,
) -> Outcome<Arc<dyn PlayableAsset>> {
    let (animation, from) = clip.source();
    let Some(root) = root else {
        if from.is_some() {
            let problem = Problem::new("`from` needs root motion");
            let hint = "give the track a `root_motion` node";
            return Err(load.error_in_key(&clip.at("from"), problem.with_hint(hint)));
        }
        return Ok(animation.clone());
    };
    let entry =
        load.state::<Inherited>().in_place.entry((Arc::as_ptr(animation).addr(), root.to_owned()));
    let in_place = entry
        .or_insert_with(|| Arc::new(AnimationClip::clone(animation).with_root_motion(root)))
        .clone();
    Ok(match from {
        Some(from) => Arc::new(PlacedClip { clip: AnimationClip::clone(&in_place), from: *from }),
        None => in_place,
    })
}
