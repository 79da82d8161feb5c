mod axis;
mod bind;
mod bound;
mod builder;
mod channel;
mod compiled;
mod keys;
mod root;
mod routes;
mod sample;
#[cfg(test)]
mod test;

use std::sync::Arc;

pub use bind::{BindError, Unmatched};
pub use bound::BoundClip;
pub use builder::{ClipBuilder, ClipError};
pub use channel::{Channel, ChannelProperty, ChannelTarget};
use compiled::Compiled;
#[doc(hidden)]
pub use compiled::Part;
pub use keys::{Interpolation, Keys, RotationKey};
use timeline_core::Time;

use super::rig_cache::{RigCache, RigCaches};
use crate::{Pose, Rig};
use timeline_document::Value;

/// Keyed motion, compiled for sampling. Immutable, and tied to no actor.
///
/// Clones share the keys, so the `with_` methods make variants cheaply.
#[derive(Clone, Debug)]
pub struct AnimationClip(Arc<Variant>);

#[derive(Clone, Debug)]
struct Variant {
    name: Arc<str>,
    duration: Time,
    looping: bool,
    markers: Arc<[AnimationMarker]>,
    compiled: Arc<Compiled>,
    root: Option<Arc<str>>,
    bindings: RigCache<BoundClip>,
    /// The bindings of the variants with root motion, by node and duration.
    rooted: RigCaches<(Arc<str>, Time), BoundClip>,
}

/// A named instant in an animation, such as a footstep.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationMarker {
    /// In source time.
    pub time: Time,
    /// The name of the signal that it fires.
    pub name: String,
    /// Passed on with the signal; null for none.
    pub payload: Value,
}

impl AnimationMarker {
    /// A marker without a payload.
    pub fn new(time: Time, name: impl Into<String>) -> Self {
        Self { time, name: name.into(), payload: Value::Null }
    }

    /// Sets the payload.
    #[must_use]
    pub fn with_payload(self, payload: Value) -> Self {
        Self { payload, ..self }
    }
}

impl AnimationClip {
    /// Starts a clip with no channels.
    pub fn builder(name: impl Into<String>) -> ClipBuilder {
        ClipBuilder::new(name.into())
    }

    /// May be empty.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Zero for a single pose.
    pub fn duration(&self) -> Time {
        self.0.duration
    }

    /// Whether it loops where nothing says otherwise.
    pub fn is_looping(&self) -> bool {
        self.0.looping
    }

    /// The markers, in time order.
    pub fn markers(&self) -> &[AnimationMarker] {
        &self.0.markers
    }

    /// The rig that it was made for, if it knows.
    pub fn source_rig(&self) -> Option<&Arc<Rig>> {
        self.0.compiled.rig.as_ref()
    }

    /// What each channel drives, in no particular order.
    pub fn channels(&self) -> impl Iterator<Item = (ChannelTarget, ChannelProperty)> {
        self.0.compiled.channels().map(|(node, property)| (self.0.compiled.target(node), property))
    }

    /// Every time at which a changing channel has a key, in order.
    pub fn key_times(&self) -> Vec<Time> {
        self.0.compiled.key_times()
    }

    /// The same motion under another name.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        self.vary(|own| own.name = name.into().into())
    }

    /// The same motion, looping or not.
    #[must_use]
    pub fn with_looping(self, looping: bool) -> Self {
        self.vary(|own| own.looping = looping)
    }

    /// The same motion, cut short or held for longer.
    pub fn with_duration(self, duration: Time) -> Result<Self, ClipError> {
        if duration < Time::ZERO || !duration.is_within_limit() {
            return Err(ClipError::BadDuration { animation: self.0.name.to_string() });
        }
        Ok(self.vary(|own| {
            own.duration = duration;
            // A binding knows how far the root travels in one duration.
            if let Some(root) = own.root.clone() {
                own.bindings = own.rooted.get((root, duration));
            }
        }))
    }

    /// The same motion, with one node's horizontal travel and its turn about Y taken out of the
    /// pose and given to the actor. `node` is a name in the actor's rig, or a humanoid role.
    #[must_use]
    pub fn with_root_motion(self, node: &str) -> Self {
        self.vary(|own| {
            own.bindings = own.rooted.get((node.into(), own.duration));
            own.root = Some(node.into());
        })
    }

    /// The node whose travel moves the actor, if any.
    pub fn root_motion(&self) -> Option<&str> {
        self.0.root.as_deref()
    }

    /// The same motion with these markers instead. Each must lie within the duration.
    pub fn with_markers(self, mut markers: Vec<AnimationMarker>) -> Result<Self, ClipError> {
        let outside =
            |marker: &AnimationMarker| !(Time::ZERO..=self.0.duration).contains(&marker.time);
        if let Some(index) = markers.iter().position(outside) {
            let marker = markers.swap_remove(index).name;
            return Err(ClipError::MarkerOutside {
                animation: self.0.name.to_string(),
                index,
                marker,
            });
        }
        markers.sort_by_key(|marker| marker.time);
        Ok(self.vary(|own| own.markers = markers.into()))
    }

    /// Matches the channels to a rig's nodes and properties. The result is kept, so only the first
    /// call for a rig does any work.
    ///
    /// A clip binds by index to a rig that shares its source rig's nodes, and otherwise by name,
    /// through the rig's node map. Channels that match nothing are listed in
    /// [`BoundClip::unmatched`].
    ///
    /// # Errors
    /// The clip animates nodes, and none of its channels matches.
    pub fn bind(&self, rig: &Arc<Rig>) -> Result<Arc<BoundClip>, BindError> {
        let bound = self.bind_leniently(rig);
        bind::check(self, &bound, rig).map(|()| bound)
    }

    /// Like [`bind`](Self::bind), but a clip that matches nothing simply drives nothing.
    pub fn bind_leniently(&self, rig: &Arc<Rig>) -> Arc<BoundClip> {
        self.0.bindings.get(rig, || {
            let adapted = super::retarget::adapt(self, rig);
            let mut bound = bind::bind(&adapted.as_deref().unwrap_or(self).0.compiled, rig);
            if let Some(node) = self.0.root.as_deref().and_then(|name| rig.find_node_or_role(name))
            {
                bound.root =
                    Some(Box::new(root::Root::new(&bound, self.0.duration, node, Pose::rest(rig))));
            }
            bound
        })
    }

    /// The bytes of memory that its keys take, with every binding made so far.
    pub fn memory(&self) -> usize {
        let bound = self.0.bindings.sum(BoundClip::memory);
        size_of::<Variant>() + self.0.name.len() + self.0.compiled.memory() + bound
    }

    /// Whether it keys the actor's own position, rotation or scale.
    pub fn keys_placement(&self) -> bool {
        self.0.compiled.keys_placement
    }

    fn vary(mut self, change: impl FnOnce(&mut Variant)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    #[doc(hidden)]
    pub fn label(&self) -> Arc<str> {
        self.0.name.clone()
    }
}
