//! Matches a clip's channels to a rig's nodes and properties.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use timeline_core::Time;

use super::bound::{BoundClip, Destination};
use super::compiled::{ACTOR, Compiled, Loose, NodeRef, Part};
use super::routes::{Routes, RoutesBuilder};
use super::{AnimationClip, ChannelProperty, ChannelTarget};
use crate::coverage::Coverage;
use crate::rig::{self, match_morphs};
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
    const SHOWN: usize = 12;
    let named = names.iter().filter(|name| !name.is_empty());
    let shown: Vec<String> = named.take(SHOWN).map(|name| format!("{name:?}")).collect();
    match (shown.len(), names.len() - shown.len()) {
        (0, 0) => "no nodes".to_owned(),
        (0, _) => "only nodes without names".to_owned(),
        (_, 0) => shown.join(", "),
        (_, more) => format!("{} and {more} more", shown.join(", ")),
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
    /// This node has no morph target with the second name.
    MorphTarget(String, String),
    /// No node has a morph target with this name.
    MorphName(String),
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
            Self::MorphTarget(node, name) => {
                write!(f, "node {node:?} has no morph target {name:?}")
            }
            Self::MorphName(name) => write!(f, "the actor has no morph target {name:?}"),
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

/// Binds the channels of the rig's nodes for which `wanted` holds. `range` is the part of the keys
/// that is played, if not all.
pub(super) fn bind(
    compiled: &Arc<Compiled>,
    range: Option<RangeInclusive<Time>>,
    rig: &Rig,
    wanted: impl Fn(usize) -> bool,
) -> BoundClip {
    let mut binder = Binder {
        compiled,
        rig,
        nodes: match_nodes(compiled, rig)
            .into_iter()
            .map(|it| it.filter(|&it| wanted(it)))
            .collect(),
        coverage: Coverage::none(rig),
        unmatched: BTreeSet::new(),
        matches_a_node: false,
    };
    let routes = binder.routes();
    let destinations = compiled.loose.iter().map(|loose| binder.destination(loose)).collect();
    BoundClip {
        compiled: compiled.clone(),
        range,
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
    let mut nodes = match source {
        Some(source) if source.shares_nodes_with(rig) || same_nodes(source) => {
            (0..compiled.indexed()).map(Some).collect()
        }
        Some(source) => rig::match_nodes(source, rig),
        None => Vec::new(),
    };
    let renamed: HashMap<_, _> =
        node_map.iter().map(|(from, to)| (canonical_name(from), to)).collect();
    let mapped = |name: &String| renamed.get(&canonical_name(name)).map(|to| rig.find_node(to));
    // A mapped name wins over one that happens to be the node's own.
    let mut taken = vec![false; rig.nodes().len()];
    let firsts: Vec<_> = (compiled.names.iter().map(mapped))
        .map(|it| Some(it?.filter(|&node| !std::mem::replace(&mut taken[node], true))))
        .collect();
    nodes.extend(compiled.names.iter().zip(firsts).map(|(name, mapped)| {
        mapped.unwrap_or_else(|| rig.find_node(name).filter(|&node| !taken[node]))
    }));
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

    fn routes(&mut self) -> Routes {
        let (compiled, mut routes) = (self.compiled, RoutesBuilder::default());
        for (node, part, value) in compiled.constants() {
            self.claim(node, part).into_iter().for_each(|it| routes.add_constant(it, part, value));
        }
        for (index, axis) in compiled.axes.iter().enumerate() {
            for (pack, lane, node) in axis.lanes() {
                let slot = self.claim(node, pack.part);
                slot.into_iter().for_each(|slot| routes.add_lane(index, pack, lane, slot));
            }
        }
        routes.build(self.rig)
    }

    fn destination(&mut self, loose: &Loose) -> Option<Destination> {
        if let Some(part) = Part::of(&loose.property) {
            return self.claim(loose.node, part).map(|slot| Destination::Slot(slot, part));
        }
        if let ChannelProperty::MorphNamed(name) = &loose.property {
            return self.morph_named(loose.node, name);
        }
        let kind = loose.keys.kind();
        let ChannelProperty::Named(name) = &loose.property else {
            return self.morph_weights(loose);
        };
        let Some(index) = self.rig.find_property(name) else {
            self.unmatched.insert(Unmatched::Property(name.clone()));
            return None;
        };
        let property = &self.rig.properties()[index];
        if property.kind().width() != kind.width() || (kind.is_stepped() && property.kind() != kind)
        {
            self.unmatched.insert(Unmatched::PropertyKind(name.clone()));
            return None;
        }
        if kind.is_stepped() {
            self.coverage.add_stepped(property.channels().start);
            return Some(Destination::Stepped(property.channels().start));
        }
        property.channels().for_each(|float| self.coverage.add_float(float));
        Some(Destination::Floats([(0, property.channels())].into()))
    }

    fn morph_named(&mut self, node: NodeRef, name: &str) -> Option<Destination> {
        let nodes = match node {
            ACTOR => self.rig.nodes(),
            node => {
                std::slice::from_ref(&self.rig.nodes()[self.rig.morphed_namesake(self.node(node)?)])
            }
        };
        let floats =
            nodes.iter().filter_map(|it| Some(it.morph_channels().start + it.find_morph(name)?));
        let runs: Box<[_]> = floats.map(|float| (0, float..float + 1)).collect();
        runs.iter().for_each(|(_, floats)| self.coverage.add_float(floats.start));
        if runs.is_empty() {
            self.unmatched.insert(match node {
                ACTOR => Unmatched::MorphName(name.into()),
                node => Unmatched::MorphTarget(self.label(node), name.into()),
            });
        }
        Some(Destination::Floats(runs))
    }

    fn morph_weights(&mut self, loose: &Loose) -> Option<Destination> {
        let node = &self.rig.nodes()[self.rig.morphed_namesake(self.node(loose.node)?)];
        let source =
            self.compiled.rig.as_ref().and_then(|rig| rig.nodes().get(loose.node as usize));
        let by_name = source.and_then(|source| Some((source, match_morphs(source, node)?)));
        let first =
            if let ChannelProperty::MorphWeight(index) = loose.property { index } else { 0 };
        let mut runs: Vec<(usize, Range<usize>)> = Vec::new();
        for number in 0..loose.keys.kind().width() {
            let theirs = first.saturating_add(number);
            let named = by_name.as_ref().filter(|(_, targets)| theirs < targets.len());
            let ours = named.map_or(Some(theirs), |(_, targets)| targets[theirs]);
            let Some(float) = ours.and_then(|ours| node.morph_channels().nth(ours)) else {
                let label = self.label(loose.node);
                self.unmatched.insert(match named {
                    Some((source, _)) => {
                        Unmatched::MorphTarget(label, source.morph_names()[theirs].clone())
                    }
                    None => Unmatched::Morph(label),
                });
                continue;
            };
            self.coverage.add_float(float);
            match runs.last_mut() {
                Some((from, to)) if (*from + to.len(), to.end) == (number, float) => to.end += 1,
                _ => runs.push((number, float..float + 1)),
            }
        }
        Some(Destination::Floats(runs.into()))
    }
}
