use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Adaptation, Hierarchy, Link, Node, Rig, canonical_name};
use crate::local_to_model::RestMatrix;
use crate::pose::Channels;
use crate::{Block, LANES, Property, PropertyKind, PropertyValue, Transform, rotation};

const MAX_NODES: usize = 1 << 24;

/// Why a rig could not be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum RigError {
    #[error("node {node} ({name:?}) has parent {parent}, which does not exist")]
    MissingParent { node: usize, name: String, parent: usize },
    #[error("node {node} ({name:?}) is its own ancestor")]
    Cycle { node: usize, name: String },
    #[error("node {node} ({name:?}) has a number that is not finite")]
    NodeNotFinite { node: usize, name: String },
    #[error("node {node} ({name:?}) has a zero quaternion as its rotation")]
    ZeroRotation { node: usize, name: String },
    #[error("morph weights or a bind transform were given for node {node}, which does not exist")]
    MissingNode { node: usize },
    #[error("{count} nodes are more than the limit of {MAX_NODES}")]
    TooManyNodes { count: usize },
    #[error("property {name:?} has a number that is not finite")]
    PropertyNotFinite { name: String },
    #[error("property {name:?} is an empty list")]
    EmptyProperty { name: String },
}

/// Collects nodes and properties, and checks them once in [`build`](Self::build).
#[derive(Clone, Debug, Default)]
pub struct RigBuilder {
    /// The source rig's nodes, for as long as they are left alone.
    shared: Option<Arc<Hierarchy>>,
    nodes: Vec<Node>,
    missing_node: Option<usize>,
    /// By node: the share of the animations that move it.
    motion: Vec<f32>,
    properties: Vec<(String, PropertyValue)>,
    adaptation: Adaptation,
}

impl RigBuilder {
    pub(super) fn from_rig(rig: &Rig) -> Self {
        let declared = rig.properties.iter().map(|it| (it.name.clone(), it.default.clone()));
        Self {
            shared: Some(rig.hierarchy.clone()),
            properties: declared.collect(),
            adaptation: rig.adaptation.clone(),
            ..Self::default()
        }
    }

    /// Adds a node and returns its index. The parent may be one that is added later.
    pub fn node(
        &mut self,
        name: impl Into<String>,
        parent: Option<usize>,
        rest: Transform,
    ) -> usize {
        let nodes = self.nodes_mut();
        nodes.push(Node {
            name: name.into(),
            parent,
            rest,
            bind: None,
            morph: Vec::new(),
            morph_names: Vec::new(),
            morph_offset: 0,
        });
        nodes.len() - 1
    }

    /// Gives a node morph targets with these rest weights.
    pub fn morph(&mut self, node: usize, weights: impl Into<Vec<f32>>) -> &mut Self {
        self.edit_node(node, |node| node.morph = weights.into())
    }

    /// Names a node's morph targets, in order, so that animations from other models find them.
    /// The names are ignored unless there is one for each target.
    pub fn morph_names(
        &mut self,
        node: usize,
        names: impl IntoIterator<Item = impl Into<String>>,
    ) -> &mut Self {
        self.edit_node(node, |node| node.morph_names = names.into_iter().map(Into::into).collect())
    }

    /// Gives a node its transform in the pose that the skin was bound in, which retargeting uses.
    pub fn bind(&mut self, node: usize, local: Transform) -> &mut Self {
        self.edit_node(node, |node| node.bind = Some(local))
    }

    /// Says what share of its animations move each node. Nodes that move are then stored together,
    /// so that the kernels can pass over blocks of the others. It changes only how fast they are.
    #[doc(hidden)]
    pub fn motion(&mut self, shares: Vec<f32>) -> &mut Self {
        self.nodes_mut();
        self.motion = shares;
        self
    }

    /// Declares a property. Declaring a name again replaces its default and keeps its place.
    pub fn property(
        &mut self,
        name: impl Into<String>,
        default: impl Into<PropertyValue>,
    ) -> &mut Self {
        self.properties.push((name.into(), default.into()));
        self
    }

    /// Makes the channels that animations have for node `from` drive this rig's node `to`.
    pub fn map_node(&mut self, from: impl Into<String>, to: impl Into<String>) -> &mut Self {
        self.adaptation.node_map.push((from.into(), to.into()));
        self
    }

    /// Sets whether other rigs' animations are adapted to this one's rest pose and proportions.
    pub fn retarget(&mut self, retarget: bool) -> &mut Self {
        self.adaptation.retarget = retarget;
        self
    }

    /// Names the node that has a humanoid role.
    pub fn role(&mut self, role: impl Into<String>, node: impl Into<String>) -> &mut Self {
        self.adaptation.roles.push((role.into(), node.into()));
        self
    }

    /// Checks everything, and normalises the rest rotations.
    pub fn build(self) -> Result<Arc<Rig>, RigError> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        if let Some(node) = self.missing_node {
            return Err(RigError::MissingNode { node });
        }
        let hierarchy = match self.shared {
            Some(shared) => shared,
            None => Arc::new(link(self.nodes, &self.motion)?),
        };
        let mut rest = rest_of(&hierarchy);
        let (mut properties, property_names) = declare(self.properties)?;
        for property in &mut properties {
            if property.kind().is_stepped() {
                property.offset = rest.stepped.len();
                rest.stepped.push(property.default.clone());
            } else {
                property.offset = rest.floats.len();
                rest.floats.extend(property.default.numbers());
            }
        }
        rest.floats.resize(rest.floats.len().next_multiple_of(LANES), 0.0);
        let (id, adaptation) = (NEXT_ID.fetch_add(1, Ordering::Relaxed), self.adaptation);
        Ok(Arc::new(Rig { id, hierarchy, properties, property_names, adaptation, rest }))
    }

    /// A node that does not exist is reported by [`build`](Self::build).
    fn edit_node(&mut self, node: usize, edit: impl FnOnce(&mut Node)) -> &mut Self {
        match self.nodes_mut().get_mut(node) {
            Some(node) => edit(node),
            None => self.missing_node = Some(node),
        }
        self
    }

    fn nodes_mut(&mut self) -> &mut Vec<Node> {
        if let Some(shared) = self.shared.take() {
            self.nodes.clone_from(&shared.nodes);
        }
        &mut self.nodes
    }
}

fn link(mut nodes: Vec<Node>, motion: &[f32]) -> Result<Hierarchy, RigError> {
    let count = nodes.len();
    if count > MAX_NODES {
        return Err(RigError::TooManyNodes { count });
    }
    let mut names = HashMap::<String, Vec<usize>>::new();
    let mut morph_count = 0;
    for (node, entry) in nodes.iter_mut().enumerate() {
        let name = || entry.name.clone();
        if let Some(parent) = entry.parent.filter(|&parent| parent >= count) {
            return Err(RigError::MissingParent { node, name: name(), parent });
        }
        if !entry.rest.is_finite()
            || !entry.bind().is_finite()
            || !entry.morph.iter().all(|weight| weight.is_finite())
        {
            return Err(RigError::NodeNotFinite { node, name: name() });
        }
        for transform in std::iter::once(&mut entry.rest).chain(&mut entry.bind) {
            transform.rotation = rotation::try_normalize(transform.rotation)
                .ok_or_else(|| RigError::ZeroRotation { node, name: name() })?;
        }
        let mut turn = entry.rest.rotation.to_array();
        turn.iter_mut().chain(entry.rest.position.as_mut()).for_each(crate::kernel::flush_to_zero);
        entry.rest.rotation = glam::Quat::from_array(turn);
        if entry.morph_names.len() != entry.morph.len() {
            entry.morph_names.clear();
        }
        entry.morph_offset = morph_count;
        morph_count += entry.morph.len();
        if !entry.name.is_empty() {
            names.entry(canonical_name(&entry.name).into_owned()).or_default().push(node);
        }
    }
    // Ordering by depth keeps a parent several slots ahead of its child, so the matrix walk
    // seldom waits for the product it has just started.
    let depths = depths(&nodes)?;
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_key(|&node| depths[node]);
    // Before that come the nodes that move in most animations, then in some, each with its ancestors.
    let rank =
        |node| motion.get(node).map_or(2, |&it: &f32| u8::from(it < 0.5) + u8::from(it == 0.0));
    let mut ranks: Vec<u8> = (0..count).map(rank).collect();
    for &node in order.iter().rev() {
        nodes[node].parent.into_iter().for_each(|up| ranks[up] = ranks[up].min(ranks[node]));
    }
    order.sort_by_key(|&node| ranks[node]);
    let mut slots = vec![0; count];
    let mut links = Vec::with_capacity(count);
    for (slot, node) in order.into_iter().enumerate() {
        slots[node] = slot as u32;
        let parent = nodes[node].parent.map_or(u32::MAX, |parent| parent as u32);
        links.push(Link { node: node as u32, parent });
    }
    let rest_matrices = rest_blocks(&nodes, &slots).iter().flat_map(RestMatrix::each_of).collect();
    Ok(Hierarchy { nodes, names, slots, links, rest_matrices, morph_count })
}

/// Each node's depth, from 1 for a root.
fn depths(nodes: &[Node]) -> Result<Vec<usize>, RigError> {
    const UNKNOWN: usize = 0;
    const ON_PATH: usize = usize::MAX;
    let mut depths = vec![UNKNOWN; nodes.len()];
    let mut path = Vec::new();
    for start in 0..nodes.len() {
        let mut next = Some(start);
        let mut depth = loop {
            let Some(node) = next else { break 0 };
            match depths[node] {
                UNKNOWN => depths[node] = ON_PATH,
                ON_PATH => return Err(RigError::Cycle { node, name: nodes[node].name.clone() }),
                known => break known,
            }
            path.push(node);
            next = nodes[node].parent;
        };
        while let Some(node) = path.pop() {
            depth += 1;
            depths[node] = depth;
        }
    }
    Ok(depths)
}

fn rest_blocks(nodes: &[Node], slots: &[u32]) -> Vec<Block> {
    let mut blocks = vec![Block::IDENTITY; (nodes.len() + 1).div_ceil(LANES)];
    for (node, &slot) in nodes.iter().zip(slots) {
        blocks[slot as usize / LANES].set(slot as usize, &node.rest);
    }
    blocks
}

fn rest_of(hierarchy: &Hierarchy) -> Channels {
    let blocks = rest_blocks(&hierarchy.nodes, &hierarchy.slots);
    let floats = hierarchy.nodes.iter().flat_map(|node| &node.morph).copied().collect();
    Channels { blocks, floats, stepped: Vec::new() }
}

fn declare(
    declared: Vec<(String, PropertyValue)>,
) -> Result<(Vec<Property>, HashMap<String, usize>), RigError> {
    let mut properties = Vec::<Property>::new();
    let mut names = HashMap::new();
    for (name, default) in declared {
        if default.kind() == PropertyKind::Vector(0) {
            return Err(RigError::EmptyProperty { name });
        }
        if !default.numbers().iter().all(|number| number.is_finite()) {
            return Err(RigError::PropertyNotFinite { name });
        }
        let index = *names.entry(canonical_name(&name).into_owned()).or_insert(properties.len());
        match properties.get_mut(index) {
            Some(earlier) => earlier.default = default,
            None => properties.push(Property { name, default, offset: 0 }),
        }
    }
    Ok((properties, names))
}
