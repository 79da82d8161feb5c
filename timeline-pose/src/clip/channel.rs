use std::fmt;

use super::{Keys, Part};

/// Keys for one property of one node, or of the actor itself.
#[derive(Clone, Debug)]
pub struct Channel {
    pub(super) target: ChannelTarget,
    pub(super) property: ChannelProperty,
    pub(super) keys: Keys,
}

impl Channel {
    /// A channel. [`ClipBuilder::build`](super::ClipBuilder::build) checks that the three fit.
    pub fn new(target: impl Into<ChannelTarget>, property: ChannelProperty, keys: Keys) -> Self {
        Self { target: target.into(), property, keys }
    }
}

/// Whose property a channel drives.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChannelTarget {
    /// The actor itself: its placement, or one of its properties.
    Actor,
    /// The first node with this name.
    Node(String),
    /// This node of the rig given to [`ClipBuilder::rig`](super::ClipBuilder::rig).
    Index(usize),
}

impl From<&str> for ChannelTarget {
    fn from(name: &str) -> Self {
        Self::Node(name.to_owned())
    }
}

impl From<String> for ChannelTarget {
    fn from(name: String) -> Self {
        Self::Node(name)
    }
}

impl From<usize> for ChannelTarget {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl fmt::Display for ChannelTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Actor => f.write_str("the actor"),
            Self::Node(name) => write!(f, "node {name:?}"),
            Self::Index(index) => write!(f, "node {index}"),
        }
    }
}

/// What a channel drives.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChannelProperty {
    /// Three numbers.
    Position,
    /// A quaternion `[x, y, z, w]`.
    Rotation,
    /// The rotation, as three angles in degrees that interpolate as angles. They apply about Z,
    /// then X, then Y.
    Euler,
    /// Three numbers.
    Scale,
    /// A node's morph weights, from the first.
    Morph,
    /// One of a node's morph weights.
    MorphWeight(usize),
    /// The weight of the morph target with this name: on a node, or for the actor on every node that has it.
    MorphNamed(String),
    /// One of the actor's properties. The target must be the actor.
    Named(String),
}

impl fmt::Display for ChannelProperty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Position => f.write_str("position"),
            Self::Rotation | Self::Euler => f.write_str("rotation"),
            Self::Scale => f.write_str("scale"),
            Self::Morph => f.write_str("morph"),
            Self::MorphWeight(index) => write!(f, "morph weight {index}"),
            Self::MorphNamed(name) => write!(f, "morph target {name:?}"),
            Self::Named(name) => write!(f, "property {name:?}"),
        }
    }
}

impl Channel {
    /// The index of the node whose transform it changes over time, if there is one.
    #[doc(hidden)]
    pub fn moved_node(&self) -> Option<usize> {
        let (ChannelTarget::Index(node), Some(part)) = (&self.target, Part::of(&self.property))
        else {
            return None;
        };
        let is_still =
            matches!(&self.keys, Keys::Sampled { values, .. } if part.stands_still(values));
        (!is_still).then_some(*node)
    }
}
