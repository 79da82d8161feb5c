//! Which channel a property track drives, and the one-channel animations that drive it.

use std::sync::Arc;

use super::{Content, PropertyKeys};
use crate::document::{KeyPath, Problem, Value, is_keyword, quote};
use crate::kind::{ActorAsset, Load, Outcome, TrackDraft};
use crate::scene::{Property, PropertyKind, PropertyValue};
use crate::tracks::animation::{
    AnimationClip, Channel, ChannelProperty, ChannelTarget, ClipError, check_morph, check_node,
    morph_name, note_played, read_keys, read_value,
};

const PLACEMENT: [(&str, ChannelProperty); 3] = [
    ("position", ChannelProperty::Position),
    ("rotation", ChannelProperty::Rotation),
    ("scale", ChannelProperty::Scale),
];

/// Gives the sequence the property that a track with no actor drives, unless it has it. Its
/// default is the zero of whatever sort `first` is.
pub(super) fn declare_own(
    load: &mut Load,
    track: &TrackDraft<PropertyKeys>,
    first: Option<&Value>,
) -> Outcome {
    // A value that is wrong is reported where the keys are read.
    let first = first.and_then(|value| crate::document::property_value(value, None).ok());
    let Some(first) = first.filter(|_| track.spec.actor.is_none() && !track.is_muted()) else {
        return Ok(());
    };
    let zero = zero_of(first.kind());
    let own = load.actor(ActorAsset::OWN, track.path())?;
    load.declare_property(&own, &track.spec.property, zero, &track.at("property")).map(drop)
}

/// The default of a property that nothing declares.
pub(crate) fn zero_of(kind: PropertyKind) -> PropertyValue {
    match kind {
        PropertyKind::Bool => PropertyValue::Bool(false),
        PropertyKind::Number => PropertyValue::Number(0.0),
        PropertyKind::Vector(width) => PropertyValue::Vector(vec![0.0; width]),
        PropertyKind::Text => PropertyValue::from(""),
    }
}

/// One channel of an actor.
pub(super) struct Subject<'a> {
    actor: &'a ActorAsset,
    name: &'a str,
    target: ChannelTarget,
    property: ChannelProperty,
    /// The sort of its values, if it is a declared property.
    kind: Option<PropertyKind>,
}

impl<'a> Subject<'a> {
    /// A declared property goes before the placement of the same name.
    pub(super) fn find(
        load: &mut Load,
        actor: &'a ActorAsset,
        track: &'a TrackDraft<PropertyKeys>,
    ) -> Outcome<Self> {
        let (name, node, at) =
            (track.spec.property.as_str(), track.spec.node.as_deref(), &track.at("property"));
        node.iter().try_for_each(|node| check_node(load, actor, node, &track.at("node")))?;
        let rig = actor.rig();
        let node =
            node.map(|name| rig.find_node_or_role(name).map_or(name, |it| rig.nodes()[it].name()));
        let declared = if node.is_some() { &[] } else { actor.rig().properties() };
        let kind = load.property_kind(actor, name).filter(|_| node.is_none());
        let target = node.map_or(ChannelTarget::Actor, Into::into);
        let found = |property| Ok(Self { actor, name, target, property, kind });
        if kind.is_some() || actor.is_own() {
            return found(ChannelProperty::Named(name.into()));
        } else if let Some((_, property)) =
            PLACEMENT.into_iter().find(|(word, _)| is_keyword(name, word))
        {
            return found(property);
        } else if let Some(target) = morph_name(name) {
            check_morph(load, actor, node, target, at)?;
            return found(ChannelProperty::MorphNamed(target.into()));
        } else if node.is_some() {
            let known = ["position", "rotation", "scale", "morph.NAME"];
            return Err(load.error(at, Problem::unknown("property of a node", name, known)));
        }
        let known = declared.iter().map(Property::name).chain(PLACEMENT.map(|(word, _)| word));
        let problem = Problem::unknown("property", name, known.clone());
        let declare = format!("declare it under the `properties` of {}", quote(actor.name()));
        let is_slip = crate::document::nearest(name, known).is_some();
        Err(load.error(at, if is_slip { problem } else { problem.with_hint(declare) }))
    }

    /// The animation of a value or of keys, which are written on the clip or the track at `owner`.
    pub(super) fn animation(
        &self,
        load: &mut Load,
        content: &Content,
        owner: &KeyPath,
    ) -> Outcome<Arc<AnimationClip>> {
        let at = &owner.key(if matches!(content, Content::Value(_)) { "value" } else { "keys" });
        let (property, keys) = match content {
            Content::Value(value) => read_value(load, self.property.clone(), self.kind, value, at)?,
            Content::Keys(keys) => read_keys(load, self.property.clone(), self.kind, keys, at)?,
        };
        let mut animation = AnimationClip::builder(self.name);
        animation.channel(Channel::new(self.target.clone(), property, keys));
        let animation = animation.build().map_err(|error| match error {
            ClipError::BadChannel { cause, .. } => load.error(at, cause),
            other => load.error(at, other.to_string()),
        })?;
        if self.target != ChannelTarget::Actor
            || matches!(self.property, ChannelProperty::MorphNamed(_))
        {
            note_played(load, self.actor, &animation);
        }
        Ok(animation)
    }
}
