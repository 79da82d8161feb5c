mod builder;
mod matching;
#[cfg(test)]
mod test;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

pub use builder::{RigBuilder, RigError};
pub(crate) use matching::{match_morphs, match_nodes};
pub use timeline_document::normalize as canonical_name;

use super::local_to_model::RestMatrix;
use super::pose::Channels;
use super::{Property, Transform};

/// A hierarchy of nodes and a set of properties, with their rest values. Immutable and shared.
///
/// Nodes are known by their index in the order they were added. A [`Pose`](super::Pose) stores
/// them in another order, by *slot*, in which parents come first.
#[derive(Debug)]
pub struct Rig {
    id: u64,
    hierarchy: Arc<Hierarchy>,
    properties: Vec<Property>,
    property_names: HashMap<String, usize>,
    adaptation: Adaptation,
    pub(super) rest: Channels,
}

#[derive(Debug)]
struct Hierarchy {
    nodes: Vec<Node>,
    names: HashMap<String, Vec<usize>>,
    slots: Vec<u32>,
    links: Vec<Link>,
    /// By slot.
    rest_matrices: Vec<RestMatrix>,
    morph_count: usize,
}

/// The node in one slot, and its parent node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) node: u32,
    /// Out of range for a root.
    pub(super) parent: u32,
}

/// A joint, or any other part of a hierarchy.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    name: String,
    parent: Option<usize>,
    rest: Transform,
    bind: Option<Transform>,
    morph: Vec<f32>,
    morph_names: Vec<String>,
    morph_offset: usize,
}

impl Node {
    /// May be empty, and may repeat.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The index of its parent.
    pub fn parent(&self) -> Option<usize> {
        self.parent
    }

    /// Its transform in its parent's frame when nothing animates it.
    pub fn rest(&self) -> Transform {
        self.rest
    }

    /// Its transform in its parent's frame in the pose that the skin was bound in. That is the
    /// rest transform, unless the rig was told otherwise.
    pub fn bind(&self) -> Transform {
        self.bind.unwrap_or(self.rest)
    }

    /// Whether the rig was told its transform in the pose that a skin was bound in.
    pub(crate) fn is_skinned(&self) -> bool {
        self.bind.is_some()
    }

    /// The name of each of its morph targets, or none if they have no names.
    pub fn morph_names(&self) -> &[String] {
        &self.morph_names
    }

    /// The rest weights of its morph targets.
    pub fn morph(&self) -> &[f32] {
        &self.morph
    }

    /// Where its morph weights lie in [`Pose::floats`](super::Pose::floats).
    #[doc(hidden)]
    pub fn morph_channels(&self) -> Range<usize> {
        self.morph_offset..self.morph_offset + self.morph.len()
    }
}

/// How a rig takes animations that were made for another.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Adaptation {
    /// Pairs of a node's name in the animation and its name in this rig.
    pub node_map: Vec<(String, String)>,
    /// Whether motion is adapted to this rig's rest pose and proportions.
    pub retarget: bool,
    /// Pairs of a humanoid role and the name of the node that has it, overriding what is guessed.
    pub roles: Vec<(String, String)>,
}

impl Rig {
    /// Starts a rig with no nodes and no properties.
    pub fn builder() -> RigBuilder {
        RigBuilder::default()
    }

    /// A rig with no nodes and no properties, for an actor that only has a placement.
    pub fn empty() -> Arc<Self> {
        Self::builder().build().expect("an empty rig breaks no rule")
    }

    /// Starts a rig like this one. If only properties and the adaptation are changed, the result
    /// [shares this one's nodes](Self::shares_nodes_with).
    pub fn to_builder(&self) -> RigBuilder {
        RigBuilder::from_rig(self)
    }

    /// A number that no other rig in this process has, for use as a cache key.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Whether both rigs come from the same nodes, so that an index means the same in each.
    pub fn shares_nodes_with(&self, other: &Rig) -> bool {
        Arc::ptr_eq(&self.hierarchy, &other.hierarchy)
    }

    /// Whether both have equal nodes, properties and adaptations.
    #[doc(hidden)]
    pub fn is_like(&self, other: &Rig) -> bool {
        (self.shares_nodes_with(other) || self.nodes() == other.nodes())
            && self.properties == other.properties
            && self.adaptation == other.adaptation
    }

    /// The nodes, in the order they were added.
    pub fn nodes(&self) -> &[Node] {
        &self.hierarchy.nodes
    }

    /// The first node with this name. An empty name finds nothing.
    ///
    /// Where names repeat, a path such as `Neck/Head` picks the node whose parents have those names.
    pub fn find_node(&self, name: &str) -> Option<usize> {
        self.find_nodes(name).first().copied().or_else(|| {
            let (parents, last) = name.rsplit_once('/')?;
            self.find_nodes(last).iter().copied().find(|&node| {
                let mut above =
                    self.ancestors(node).map(|it| canonical_name(&self.nodes()[it].name));
                parents.rsplit('/').all(|parent| above.next() == Some(canonical_name(parent)))
            })
        })
    }

    /// Every node with this name, in order.
    pub fn find_nodes(&self, name: &str) -> &[usize] {
        self.hierarchy.names.get(canonical_name(name).as_ref()).map_or(&[], Vec::as_slice)
    }

    /// The node itself if it has morph targets, or else the first of its name that has. A bone and
    /// the mesh that it carries often share a name.
    pub(crate) fn morphed_namesake(&self, node: usize) -> usize {
        let namesakes = self.find_nodes(&self.nodes()[node].name).iter().copied();
        let has_targets = |&node: &usize| !self.nodes()[node].morph.is_empty();
        std::iter::once(node).chain(namesakes).find(has_targets).unwrap_or(node)
    }

    /// Every node's index in slot order, which puts each parent before its children.
    pub fn parents_first(&self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        self.hierarchy.links.iter().map(|link| link.node as usize)
    }

    /// A node's parent, its parent's parent, and so on.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.nodes()[node].parent, |&node| self.nodes()[node].parent)
    }

    /// The deepest node that is, or lies above, each of `nodes`.
    #[doc(hidden)]
    pub fn common_ancestor(&self, nodes: impl IntoIterator<Item = usize>) -> Option<usize> {
        let upward = |node: usize| std::iter::once(node).chain(self.ancestors(node));
        let mut nodes = nodes.into_iter();
        let first = nodes.next()?;
        let heights: HashMap<usize, usize> = upward(first).zip(0..).collect();
        let highest = nodes.try_fold(0, |highest, node| {
            Some(highest.max(*upward(node).find_map(|it| heights.get(&it))?))
        })?;
        upward(first).nth(highest)
    }

    /// Where a pose keeps a node: lane `slot % LANES` of block `slot / LANES`.
    ///
    /// # Panics
    /// If there is no such node.
    #[inline]
    pub(crate) fn slot(&self, node: usize) -> usize {
        self.hierarchy.slots[node] as usize
    }

    /// The slot of the actor's own placement, which follows those of the nodes.
    #[inline]
    #[doc(hidden)]
    pub fn placement_slot(&self) -> usize {
        self.hierarchy.slots.len()
    }

    /// The properties, in the order they were declared.
    pub fn properties(&self) -> &[Property] {
        &self.properties
    }

    /// The index of the property with this name.
    pub fn find_property(&self, name: &str) -> Option<usize> {
        self.property_names.get(canonical_name(name).as_ref()).copied()
    }

    /// How this rig takes animations that were made for another.
    #[doc(hidden)]
    pub fn adaptation(&self) -> &Adaptation {
        &self.adaptation
    }

    /// How many morph weights all the nodes have. They lead [`Pose::floats`](super::Pose::floats).
    #[doc(hidden)]
    pub fn morph_count(&self) -> usize {
        self.hierarchy.morph_count
    }

    /// For each node, whether it is part of the skeleton: all but the loose leaves at the top of a deeper
    /// hierarchy. In motion capture those are the studio's cameras, lights and handles, many metres away.
    #[doc(hidden)]
    pub fn skeleton(&self) -> Vec<bool> {
        let nodes = self.nodes();
        let mut is_part = vec![false; nodes.len()];
        for (node, parent) in nodes.iter().map(Node::parent).enumerate() {
            if let Some((parent, above)) = parent.and_then(|it| Some((it, nodes[it].parent()?))) {
                [node, parent, above].into_iter().for_each(|it| is_part[it] = true);
            }
        }
        if is_part.contains(&true) { is_part } else { vec![true; nodes.len()] }
    }

    pub(super) fn links(&self) -> &[Link] {
        &self.hierarchy.links
    }

    #[inline]
    pub(super) fn rest_matrices(&self) -> &[RestMatrix] {
        &self.hierarchy.rest_matrices
    }
}
