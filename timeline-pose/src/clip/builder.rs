use std::collections::HashSet;
use std::sync::Arc;

use glam::Quat;
use timeline_core::Time;
use timeline_document::seconds;

use super::compiled::Compiled;
use super::{
    AnimationClip, AnimationMarker, Channel, ChannelProperty, ChannelTarget, Interpolation, Keys,
};
use crate::{PropertyKind, Rig, canonical_name, rotation};

/// Why a clip could not be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum ClipError {
    #[error("animation {animation:?}, channel {index} ({channel}): {cause}")]
    BadChannel { animation: String, index: usize, channel: String, cause: String },
    #[error("the duration of animation {animation:?} must be from zero to 10 years")]
    BadDuration { animation: String },
    #[error("the range of animation {animation:?} must run forward, within 0 to {}", seconds(*duration))]
    BadRange { animation: String, duration: Time },
    #[error("marker {marker:?} lies outside animation {animation:?}")]
    MarkerOutside { animation: String, index: usize, marker: String },
}

/// Collects channels, then checks and compiles them once in [`build`](Self::build).
#[derive(Clone, Debug, Default)]
pub struct ClipBuilder {
    name: String,
    rig: Option<Arc<Rig>>,
    duration: Option<Time>,
    looping: bool,
    channels: Vec<Channel>,
    markers: Vec<AnimationMarker>,
}

impl ClipBuilder {
    pub(super) fn new(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    /// Names the rig that the clip was made for, which [`ChannelTarget::Index`] refers to.
    pub fn rig(&mut self, rig: &Arc<Rig>) -> &mut Self {
        self.rig = Some(rig.clone());
        self
    }

    /// Sets the duration. The default is the time of the last key.
    pub fn duration(&mut self, duration: Time) -> &mut Self {
        self.duration = Some(duration);
        self
    }

    /// Sets whether the clip loops where nothing says otherwise. The default is not to.
    pub fn looping(&mut self, looping: bool) -> &mut Self {
        self.looping = looping;
        self
    }

    /// Adds a channel. No two may drive the same thing.
    pub fn channel(&mut self, channel: Channel) -> &mut Self {
        self.channels.push(channel);
        self
    }

    /// Adds a marker.
    pub fn marker(&mut self, marker: AnimationMarker) -> &mut Self {
        self.markers.push(marker);
        self
    }

    /// Checks everything and compiles the keys.
    pub fn build(mut self) -> Result<Arc<AnimationClip>, ClipError> {
        let mut driven = HashSet::with_capacity(self.channels.len());
        let mut last_key = Time::ZERO;
        for (index, channel) in self.channels.iter_mut().enumerate() {
            let checked = prepare(channel, self.rig.as_deref()).and_then(|()| {
                let fresh = driven.insert(identity(channel));
                fresh.then_some(()).ok_or_else(|| "an earlier channel drives the same thing".into())
            });
            checked.map_err(|cause| ClipError::BadChannel {
                animation: self.name.clone(),
                index,
                channel: format!("{} of {}", channel.property, channel.target),
                cause,
            })?;
            last_key = last_key.max(channel.keys.span().1);
        }
        let clip = AnimationClip(Arc::new(super::Variant {
            name: self.name.into(),
            duration: Time::ZERO,
            looping: self.looping,
            markers: Arc::default(),
            compiled: Arc::new(Compiled::new(self.rig, self.channels)),
            root: None,
            bindings: Default::default(),
            range: None,
            variants: Default::default(),
        }));
        Ok(Arc::new(
            clip.with_duration(self.duration.unwrap_or(last_key))?.with_markers(self.markers)?,
        ))
    }
}

/// What a channel drives, however that is spelled.
fn identity(channel: &Channel) -> (ChannelTarget, ChannelProperty) {
    let target = match &channel.target {
        ChannelTarget::Node(name) => ChannelTarget::Node(canonical_name(name).into_owned()),
        other => other.clone(),
    };
    let property = match &channel.property {
        ChannelProperty::Euler => ChannelProperty::Rotation,
        ChannelProperty::Named(name) => ChannelProperty::Named(canonical_name(name).into_owned()),
        ChannelProperty::MorphNamed(name) => {
            ChannelProperty::MorphNamed(canonical_name(name).into_owned())
        }
        other => other.clone(),
    };
    (target, property)
}

fn prepare(channel: &mut Channel, rig: Option<&Rig>) -> Result<(), String> {
    use ChannelProperty::{
        Euler, Morph, MorphNamed, MorphWeight, Named, Position, Rotation, Scale,
    };
    match (&channel.target, &channel.property) {
        (ChannelTarget::Index(index), _) if rig.is_none_or(|rig| *index >= rig.nodes().len()) => {
            return Err("the animation's rig has no such node".into());
        }
        (ChannelTarget::Actor, Morph | MorphWeight(_)) => {
            return Err("morph weights belong to a node".into());
        }
        (ChannelTarget::Node(_) | ChannelTarget::Index(_), Named(_)) => {
            return Err("properties belong to the actor, not to a node".into());
        }
        _ => {}
    }
    channel.keys.prepare()?;
    let found = channel.keys.kind();
    let expected = match channel.property {
        Position | Euler | Scale => PropertyKind::Vector(3),
        Rotation => PropertyKind::Vector(4),
        MorphWeight(_) | MorphNamed(_) => PropertyKind::Number,
        Morph if found.is_stepped() => PropertyKind::Number,
        Morph | Named(_) => found,
    };
    if found != expected {
        return Err(format!("each value must be {expected}, not {found}"));
    }
    if channel.property == Rotation { prepare_rotations(&mut channel.keys) } else { Ok(()) }
}

/// Refuses zero quaternions. Linear and stepped keys are also made unit length, and put on the
/// near side of the key before, so that sampling need not check either.
fn prepare_rotations(keys: &mut Keys) -> Result<(), String> {
    let Keys::Sampled { interpolation, values, .. } = keys else { return Ok(()) };
    let zero = |key| format!("key {key} is a zero quaternion");
    let quaternions = values.as_chunks_mut::<4>().0;
    if *interpolation == Interpolation::Cubic {
        let first_zero = quaternions.chunks(3).position(|key| key[1] == [0.0; 4]);
        return first_zero.map_or(Ok(()), |key| Err(zero(key)));
    }
    let mut previous = [0.0; 4];
    for (key, parts) in quaternions.iter_mut().enumerate() {
        let unit = rotation::try_normalize(Quat::from_array(*parts)).ok_or_else(|| zero(key))?;
        let cosine: f32 = unit.to_array().iter().zip(previous).map(|(a, b)| a * b).sum();
        *parts = if cosine < 0.0 { -unit } else { unit }.to_array();
        previous = *parts;
    }
    Ok(())
}
