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
mod segment;
#[cfg(test)]
mod test;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub use bind::{BindError, Unmatched};
pub use bound::BoundClip;
pub use builder::{ClipBuilder, ClipError};
pub use channel::{Channel, ChannelProperty, ChannelTarget};
use compiled::Compiled;
pub(crate) use compiled::Part;
pub use keys::{Interpolation, Keys, RotationKey};
pub(crate) use routes::Reach;
pub(crate) use sample::KeyTime;
use timeline_core::Time;

use super::rig_cache::{RigCache, RigCaches};
use crate::Rig;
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
    /// The part of the keys that is played, if not all.
    range: Option<RangeInclusive<Time>>,
    root: Option<Arc<str>>,
    bindings: RigCache<BoundClip>,
    /// The bindings of the variants that have a range or root motion.
    variants: RigCaches<BindingKey, BoundClip>,
}

/// A range; and the node for root motion with the duration, over which a binding measures its travel.
type BindingKey = (Option<RangeInclusive<Time>>, Option<(Arc<str>, Time)>);

impl Variant {
    /// Shares the bindings of the variants that bind alike.
    fn find_bindings(&mut self) {
        let key = (self.range.clone(), self.root.clone().map(|root| (root, self.duration)));
        if key != (None, None) {
            self.bindings = self.variants.get(key);
        }
    }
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
        let times = self.0.compiled.key_times();
        let Some(range) = &self.0.range else { return times };
        let (start, end) = (*range.start(), *range.end());
        let inside = times.into_iter().filter(|&time| start < time && time < end);
        std::iter::once(start).chain(inside).chain([end]).map(|time| time - start).collect()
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
            own.find_bindings();
        }))
    }

    /// Only the part of the motion from `start` to `end`, which is also what loops. Its times
    /// count from `start`, and markers outside it are left out.
    pub fn with_range(self, start: Time, end: Time) -> Result<Self, ClipError> {
        if !(Time::ZERO <= start && start < end && end <= self.0.duration) {
            let (animation, duration) = (self.0.name.to_string(), self.0.duration);
            return Err(ClipError::BadRange { animation, duration });
        }
        Ok(self.vary(|own| {
            let (first, last) =
                own.range.take().map_or((Time::ZERO, end), RangeInclusive::into_inner);
            own.range = Some((first + start).min(last)..=(first + end).min(last));
            own.duration = end - start;
            let inside = own.markers.iter().filter(|marker| (start..=end).contains(&marker.time));
            own.markers =
                inside.map(|it| AnimationMarker { time: it.time - start, ..it.clone() }).collect();
            own.find_bindings();
        }))
    }

    /// Binds the keys as they are: not retargeted, and with the root motion left in.
    pub(crate) fn bind_keys(&self, rig: &Rig) -> BoundClip {
        bind::bind(&self.0.compiled, self.0.range.clone(), rig, |_| true)
    }

    /// All of its keys, whatever its range.
    pub(crate) fn whole(&self) -> Self {
        self.clone().vary(|own| (own.range, own.bindings) = Default::default())
    }

    /// The same motion, with one node's horizontal travel and its turn about Y taken out of the
    /// pose and given to the actor. `node` is a name in the actor's rig, or a humanoid role.
    #[must_use]
    pub fn with_root_motion(self, node: &str) -> Self {
        self.vary(|own| {
            own.root = Some(node.into());
            own.find_bindings();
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
    /// through the rig's node map. Namesakes are told apart by their ancestors, and morph targets go
    /// by name where both rigs name them. Channels that match nothing are listed in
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
            let mut root = self.0.root.as_deref().and_then(|name| rig.find_node_or_role(name));
            let adapted = super::retarget::adapt(self, rig, &mut root);
            let mut bound = adapted.as_deref().unwrap_or(self).bind_keys(rig);
            if let Some(node) = root {
                bound.take_root_motion(rig, node, self.0.duration);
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

    pub(crate) fn label(&self) -> Arc<str> {
        self.0.name.clone()
    }
}
