//! Matches a clip's channels to a rig's nodes and properties.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::Arc;

use super::axis::Axis;
use super::bound::{BoundClip, Destination};
use super::compiled::{ACTOR, Compiled, Loose, NodeRef, Part};
use super::routes::{self, Fill, Route, Routes};
use super::{AnimationClip, ChannelProperty, ChannelTarget};
use crate::coverage::Coverage;
use crate::{Rig, canonical_name};

/// An animation matches none of an actor's nodes.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[error(
    "animation {animation:?} matches none of the actor's nodes: it animates {}, and the actor has {}",
    list(animated),
    list(available)
)]
pub struct BindError {
    /// The animation's name.
    pub animation: String,
    /// The names of the nodes that it animates.
    pub animated: Vec<String>,
    /// The names of the rig's nodes.
    pub available: Vec<String>,
}

fn list(names: &[String]) -> String {
    const SHOWN: usize = 80;
    let shown: Vec<String> = names.iter().take(SHOWN).map(|name| format!("{name:?}")).collect();
    match names.len() {
        0 => "no nodes".to_owned(),
        1..=SHOWN => shown.join(", "),
        count => format!("{} and {} more", shown.join(", "), count - SHOWN),
    }
}

/// Something that an animation drives and a rig lacks. Its text is a warning for the user.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Unmatched {
    /// No node has this name, or another of the animation's nodes was mapped to it.
    Node(String),
    /// This node has fewer morph targets than the animation has weights.
    Morph(String),
    /// No property has this name.
    Property(String),
    /// This property holds another sort of value.
    PropertyKind(String),
}

impl fmt::Display for Unmatched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Node(name) => write!(f, "the actor has no node {name:?}"),
            Self::Morph(name) => write!(f, "node {name:?} has fewer morph targets than are keyed"),
            Self::Property(name) => write!(f, "the actor has no property {name:?}"),
            Self::PropertyKind(name) => write!(f, "property {name:?} holds another sort of value"),
        }
    }
}

pub(super) fn check(clip: &AnimationClip, bound: &BoundClip, rig: &Rig) -> Result<(), BindError> {
    let missing = |unmatched: &Unmatched| matches!(unmatched, Unmatched::Node(_));
    if bound.matches_a_node || !bound.unmatched().iter().any(missing) {
        return Ok(());
    }
    let compiled = &clip.0.compiled;
    let animated: BTreeSet<NodeRef> = compiled.channels().map(|(node, _)| node).collect();
    Err(BindError {
        animation: clip.name().to_owned(),
        animated: animated.range(..ACTOR).map(|&node| compiled.name(node).to_owned()).collect(),
        available: rig.nodes().iter().map(|node| node.name().to_owned()).collect(),
    })
}

pub(super) fn bind(compiled: &Arc<Compiled>, rig: &Rig) -> BoundClip {
    let mut binder = Binder {
        compiled,
        rig,
        nodes: match_nodes(compiled, rig),
        coverage: Coverage::none(rig),
        unmatched: BTreeSet::new(),
        matches_a_node: false,
    };
    let routes = Routes {
        positions: binder.fills(Part::Position),
        rotations: binder.fills(Part::Rotation),
        scales: binder.fills(Part::Scale),
        packs: compiled.axes.iter().map(|axis| binder.routes(axis)).collect(),
    };
    let destinations = compiled.loose.iter().map(|loose| binder.destination(loose)).collect();
    BoundClip {
        compiled: compiled.clone(),
        rig: rig.id(),
        routes,
        destinations,
        coverage: binder.coverage,
        unmatched: binder.unmatched.into_iter().collect(),
        matches_a_node: binder.matches_a_node,
        root: None,
    }
}

/// The rig's node for each of the clip's node references.
fn match_nodes(compiled: &Compiled, rig: &Rig) -> Vec<Option<usize>> {
    let source = compiled.rig.as_deref();
    let node_map = &rig.adaptation().node_map;
    // A second file that holds the same skeleton is as good as the first, unnamed nodes and all.
    let same_nodes = |source: &Rig| {
        let shape = |rig: &Rig, node: usize| {
            (rig.nodes()[node].name().to_owned(), rig.nodes()[node].parent())
        };
        let count = source.nodes().len();
        node_map.is_empty()
            && count == rig.nodes().len()
            && (0..count).all(|n| shape(source, n) == shape(rig, n))
    };
    let by_index = source.is_some_and(|source| source.shares_nodes_with(rig) || same_nodes(source));
    let renamed: HashMap<_, _> =
        node_map.iter().map(|(from, to)| (canonical_name(from), to)).collect();
    let indexed = compiled.indexed();
    let mut nodes = vec![None; indexed + compiled.names.len()];
    let mut taken = vec![false; rig.nodes().len()];
    // Mapped names choose first, so that they win over a node that happens to have the same name.
    for mapped_turn in [true, false] {
        for (node, found) in nodes.iter_mut().enumerate() {
            let name = compiled.name(node as NodeRef);
            let mapped = renamed.get(&canonical_name(name));
            if by_index && node < indexed {
                *found = Some(node);
            } else if mapped.is_some() == mapped_turn {
                let namesakes =
                    source.filter(|_| node < indexed).map_or(&[][..], |rig| rig.find_nodes(name));
                let occurrence = namesakes.binary_search(&node).unwrap_or(0);
                let candidate =
                    rig.find_nodes(mapped.map_or(name, |to| to)).get(occurrence).copied();
                *found = candidate.filter(|&candidate| !taken[candidate]);
                if let (Some(candidate), true) = (*found, mapped_turn) {
                    taken[candidate] = true;
                }
            }
        }
    }
    nodes
}

struct Binder<'a> {
    compiled: &'a Compiled,
    rig: &'a Rig,
    nodes: Vec<Option<usize>>,
    coverage: Coverage,
    unmatched: BTreeSet<Unmatched>,
    matches_a_node: bool,
}

impl Binder<'_> {
    fn node(&mut self, node: NodeRef) -> Option<usize> {
        let found = self.nodes[node as usize];
        self.matches_a_node |= found.is_some();
        if found.is_none() {
            self.unmatched.insert(Unmatched::Node(self.label(node)));
        }
        found
    }

    fn label(&self, node: NodeRef) -> String {
        match (self.compiled.name(node), self.compiled.target(node)) {
            ("", ChannelTarget::Index(index)) => format!("#{index}"),
            (name, _) => name.to_owned(),
        }
    }

    /// Finds the slot for one part of a node, and records that the clip covers it.
    fn claim(&mut self, node: NodeRef, part: Part) -> Option<usize> {
        let slot =
            if node == ACTOR { self.rig.placement_slot() } else { self.rig.slot(self.node(node)?) };
        self.coverage.add_part(slot, part);
        Some(slot)
    }

    fn fills<const N: usize>(&mut self, part: Part) -> Box<[Fill<N>]> {
        let constants = self.compiled.constants().filter(|constant| constant.1 == part);
        routes::fills(
            constants.filter_map(|(node, _, value)| Some((self.claim(node, part)?, value))),
        )
    }

    fn routes(&mut self, axis: &Axis) -> Box<[Route]> {
        let mut routes = Vec::new();
        for pack in &axis.packs {
            let slots: Vec<_> =
                pack.nodes().iter().map(|&node| self.claim(node, pack.part)).collect();
            routes::add_route(&mut routes, pack, &slots);
        }
        routes.into()
    }

    fn destination(&mut self, loose: &Loose) -> Option<Destination> {
        if let Some(part) = Part::of(&loose.property) {
            return self.claim(loose.node, part).map(|slot| Destination::Slot(slot, part));
        }
        let kind = loose.keys.kind();
        let floats = if let ChannelProperty::Named(name) = &loose.property {
            let Some(index) = self.rig.find_property(name) else {
                self.unmatched.insert(Unmatched::Property(name.clone()));
                return None;
            };
            let property = &self.rig.properties()[index];
            if property.kind().width() != kind.width()
                || (kind.is_stepped() && property.kind() != kind)
            {
                self.unmatched.insert(Unmatched::PropertyKind(name.clone()));
                return None;
            }
            if kind.is_stepped() {
                self.coverage.add_stepped(property.channels().start);
                return Some(Destination::Stepped(property.channels().start));
            }
            property.channels()
        } else {
            let weights = self.rig.nodes()[self.node(loose.node)?].morph_channels();
            let first =
                if let ChannelProperty::MorphWeight(index) = loose.property { index } else { 0 };
            let (start, end) = (weights.start.saturating_add(first), weights.end);
            if start.saturating_add(kind.width()) > end {
                self.unmatched.insert(Unmatched::Morph(self.label(loose.node)));
            }
            start.min(end)..start.saturating_add(kind.width()).min(end)
        };
        floats.clone().for_each(|float| self.coverage.add_float(float));
        Some(Destination::Floats(floats))
    }
}
