//! The assets that put clips on a timeline.

use std::sync::Arc;

use timeline_core::{
    Bindings, Blend, Clip, Curve, Extrapolation, GraphError, OutputBinding, Playable,
    PlayableAsset, PlayableBehaviour, PlayableGraph, Time, Timeline, TrackAsset,
};

use super::{AnimationClip, Layer, MoveClip, OUTPUT};
use crate::document::Offset;
use crate::kind::{MarkFrame, OnFinish, Origin};
use crate::scene::Rig;

/// What becomes of an actor's own placement once a track has moved it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Placement {
    /// Gaps, ease-outs, the fade-out and the end leave the actor where it is.
    #[default]
    Keep,
    /// It is blended like any other channel.
    Restore,
}

/// A track whose clips pose one actor. Its clips' assets are [`AnimationClip`]s, or any other
/// asset whose nodes an animation output understands.
#[derive(Clone, Debug)]
pub struct AnimationTrack(Arc<Settings>);

#[derive(Clone, Debug)]
pub(super) struct Settings {
    actor: Arc<str>,
    pub(super) layer: Layer,
    /// `None` for a constant 1.
    pub(super) weight: Option<Curve>,
    pub(super) on_finish: OnFinish,
    pub(super) placement: Placement,
    pub(super) origin: Option<Origin>,
}

impl Settings {
    #[inline]
    pub(super) fn weight_at(&self, time: Time) -> f32 {
        self.weight.as_ref().map_or(1.0, |curve| curve.value_at(time).clamp(0.0, 1.0) as f32)
    }
}

impl AnimationTrack {
    /// A plain track at full weight, for the actor that is bound to this name.
    pub fn new(actor: impl Into<Arc<str>>) -> Self {
        Self(Arc::new(Settings {
            actor: actor.into(),
            layer: Layer::new(),
            weight: None,
            on_finish: OnFinish::Restore,
            placement: Placement::Keep,
            origin: None,
        }))
    }

    /// Sets its mask, and whether it is additive.
    #[must_use]
    pub fn with_layer(self, layer: Layer) -> Self {
        self.edit(|settings| settings.layer = layer)
    }

    /// Sets its weight over the timeline's time. Values are held within 0 to 1.
    #[must_use]
    pub fn with_weight(self, weight: Curve) -> Self {
        let is_whole = matches!(weight.keys(), [only] if only.value() >= 1.0);
        self.edit(|settings| settings.weight = (!is_whole).then_some(weight))
    }

    /// Says whether its last values become the actor's base values when the actor is released.
    #[must_use]
    pub fn with_on_finish(self, on_finish: OnFinish) -> Self {
        self.edit(|settings| settings.on_finish = on_finish)
    }

    /// Says what becomes of the actor's placement once the track has moved it.
    #[must_use]
    pub fn with_placement(self, placement: Placement) -> Self {
        self.edit(|settings| settings.placement = placement)
    }

    /// Sets the frame that its keyed placements are in. A fixed one lies within the sequence's own.
    #[must_use]
    pub fn with_origin(self, origin: impl Into<Option<Origin>>) -> Self {
        self.edit(|settings| settings.origin = origin.into())
    }

    /// Its mask, and whether it is additive.
    pub fn layer(&self) -> &Layer {
        &self.0.layer
    }

    /// Its own weight at a time of the timeline.
    pub fn weight_at(&self, time: Time) -> f32 {
        self.0.weight_at(time)
    }

    /// Whether one of its clips takes the place of a walk beneath it. On a rig without a known `leg`,
    /// any clip does that moves a node and has no mask.
    pub(crate) fn covers_legs(&self, clip: &Clip, rig: &Arc<Rig>, leg: Option<usize>) -> bool {
        let layer = self.layer();
        let moves_legs = |clip: &AnimationClip| {
            let (clip, mut nodes) =
                (clip.bind_leniently(rig), leg.map_or(0..rig.nodes().len(), |it| it..it + 1));
            nodes.any(|node| clip.drives(rig, node).contains(&true))
        };
        let has_gait = || clip.asset_as::<MoveClip>().is_none_or(|it| it.0.gait.is_some());
        !layer.is_additive()
            && layer.mask().is_none_or(|mask| leg.is_some_and(|leg| mask.contains(rig, leg)))
            && animation_of(clip).map_or_else(has_gait, moves_legs)
    }

    pub(super) fn settings(&self) -> &Arc<Settings> {
        &self.0
    }

    fn edit(mut self, edit: impl FnOnce(&mut Settings)) -> Self {
        edit(Arc::make_mut(&mut self.0));
        self
    }
}

impl PlayableAsset for AnimationTrack {
    fn duration(&self) -> Option<Time> {
        self.0.weight.as_ref().map(Curve::end)
    }

    fn outputs(&self) -> Vec<OutputBinding> {
        vec![OutputBinding::new(OUTPUT).with_target(self.0.actor.clone())]
    }

    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        _: &Bindings,
    ) -> Result<Playable, GraphError> {
        self.create_mixer(graph, 0)
    }
}

impl TrackAsset for AnimationTrack {
    fn create_mixer(
        &self,
        graph: &mut PlayableGraph,
        inputs: usize,
    ) -> Result<Playable, GraphError> {
        let mixer = graph.add_with_inputs(TrackMixer(self.0.clone()), inputs)?;
        graph.node_mut(mixer)?.rest_when_empty();
        Ok(mixer)
    }
}

/// The node of an [`AnimationTrack`]. Its time is the timeline's.
pub(super) struct TrackMixer(pub(super) Arc<Settings>);

impl PlayableBehaviour for TrackMixer {
    fn blend(&self) -> Blend {
        Blend::Mix
    }
}

/// A clip with root motion that starts from a given place, in the frame of the sequence's origin.
///
/// Over the clip's ease-in the actor goes from where it would have been to where the clip, begun
/// there, has taken it. A part that is not given continues from the actor's.
#[derive(Clone, Debug)]
pub(super) struct PlacedClip {
    /// It must have [root motion](AnimationClip::with_root_motion).
    pub(super) clip: AnimationClip,
    pub(super) from: Offset,
}

impl PlayableAsset for PlacedClip {
    fn duration(&self) -> Option<Time> {
        Some(self.clip.duration())
    }

    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        bindings: &Bindings,
    ) -> Result<Playable, GraphError> {
        self.clip.create_playable(graph, bindings)
    }
}

/// A nested timeline whose keyed placements are in a frame of their own.
#[derive(Clone, Debug)]
pub struct InFrame {
    timeline: Timeline,
    pub(super) origins: Vec<Origin>,
}

impl InFrame {
    /// `origins` are listed outermost first: each fixed one lies within the one before, and the
    /// first within the parent's. Actors go by the names that the parent has for them.
    pub fn new(timeline: Timeline, origins: impl IntoIterator<Item = Origin>) -> Self {
        Self { timeline, origins: origins.into_iter().collect() }
    }
}

impl PlayableAsset for InFrame {
    fn duration(&self) -> Option<Time> {
        self.timeline.duration()
    }

    fn outputs(&self) -> Vec<OutputBinding> {
        self.timeline.outputs()
    }

    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        bindings: &Bindings,
    ) -> Result<Playable, GraphError> {
        self.timeline.create_playable(graph, &MarkFrame::within(bindings.clone(), &self.origins))
    }

    fn as_timeline(&self) -> Option<&Timeline> {
        Some(&self.timeline)
    }

    fn around(&self, timeline: Timeline) -> Arc<dyn PlayableAsset> {
        Arc::new(Self { timeline, origins: self.origins.clone() })
    }
}

pub(super) fn animation_of(clip: &Clip) -> Option<&AnimationClip> {
    clip.asset_as::<AnimationClip>().or_else(|| clip.asset_as::<PlacedClip>().map(|it| &it.clip))
}

/// The source time that a clip shows last. One that repeats would be back at its start on the end itself.
pub(super) fn last_source_time(clip: &Clip) -> Time {
    let repeats = clip.is_looping() || clip.extrapolation().1 == Extrapolation::Loop;
    let end = clip.active_span().end;
    let local = clip.local_time_at(if repeats { end - Time::FLICK } else { end });
    // A slow clip's last flick can round up to the seam.
    let is_on_seam = clip.is_looping()
        && !clip.is_reversed()
        && local > Time::ZERO
        && clip.source_time_of(local) == Time::ZERO;
    clip.source_time_of(if is_on_seam { local - Time::FLICK } else { local })
}
