//! A clip's keys, sorted into the three ways of sampling them.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use timeline_core::Time;

use super::axis::{Axis, Lane};
use super::keys::exact_time;
use super::{Channel, ChannelProperty, ChannelTarget, Interpolation, Keys};
use crate::kernel::flush_to_zero;
use crate::{Block, Rig, Transform, canonical_name};

/// One of the three parts of a transform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Position,
    Rotation,
    Scale,
}

impl Part {
    pub(crate) const ALL: [Self; 3] = [Self::Position, Self::Rotation, Self::Scale];

    /// Its first row in a block.
    #[inline]
    pub(crate) fn row(self) -> usize {
        match self {
            Self::Position => Block::POSITION,
            Self::Rotation => Block::ROTATION,
            Self::Scale => Block::SCALE,
        }
    }

    #[inline]
    pub(crate) fn width(self) -> usize {
        if self == Self::Rotation { 4 } else { 3 }
    }

    /// Exporters leave rounding noise on channels that stand still. One that stays this near to
    /// a value is a constant.
    fn noise(self) -> f32 {
        if self == Self::Position { 2.5e-7 } else { 1e-6 }
    }

    pub(super) fn stands_still(self, values: &[f32]) -> bool {
        self.stays_within(self.noise(), values, values)
    }

    /// A turn moves all that lies below a node, so only the last bit of a rotation counts as noise here.
    fn stays_at_rest(self, rest: &[f32], values: &[f32]) -> bool {
        let noise = if self == Self::Rotation { f32::EPSILON / 2.0 } else { self.noise() };
        self.stays_within(noise, rest, values)
    }

    fn stays_within(self, noise: f32, of: &[f32], values: &[f32]) -> bool {
        let is_near = |(a, b): (&f32, &f32)| (a - b).abs() <= noise;
        values.chunks(self.width()).all(|value| value.iter().zip(of).all(is_near))
    }

    /// Its numbers in a transform.
    fn numbers(self, transform: Transform) -> [f32; 4] {
        match self {
            Self::Position => transform.position.extend(0.0).into(),
            Self::Rotation => transform.rotation.into(),
            Self::Scale => transform.scale.extend(0.0).into(),
        }
    }

    pub(super) fn of(property: &ChannelProperty) -> Option<Self> {
        match property {
            ChannelProperty::Position => Some(Self::Position),
            ChannelProperty::Rotation | ChannelProperty::Euler => Some(Self::Rotation),
            ChannelProperty::Scale => Some(Self::Scale),
            _ => None,
        }
    }

    pub(super) fn property(self) -> ChannelProperty {
        match self {
            Self::Position => ChannelProperty::Position,
            Self::Rotation => ChannelProperty::Rotation,
            Self::Scale => ChannelProperty::Scale,
        }
    }
}

/// A channel's target, counted through the source rig's nodes and then the clip's own names.
pub(super) type NodeRef = u32;
pub(super) const ACTOR: NodeRef = NodeRef::MAX;

#[derive(Debug)]
pub(super) struct Compiled {
    pub(super) rig: Option<Arc<Rig>>,
    pub(super) names: Box<[String]>,
    /// For each part, the nodes on which it never changes. Their values follow one another.
    pub(super) constant_nodes: [Box<[NodeRef]>; 3],
    pub(super) constant_values: Box<[f32]>,
    /// Linear and stepped transforms, grouped by their key times.
    pub(super) axes: Box<[Axis]>,
    /// Everything else, sampled one channel at a time.
    pub(super) loose: Box<[Loose]>,
    pub(super) keys_placement: bool,
}

#[derive(Debug)]
pub(super) struct Loose {
    pub(super) node: NodeRef,
    pub(super) property: ChannelProperty,
    pub(super) keys: Keys,
}

impl Compiled {
    /// The channels must have been checked.
    pub(super) fn new(rig: Option<Arc<Rig>>, channels: Vec<Channel>) -> Self {
        let indexed = rig.as_ref().map_or(0, |rig| rig.nodes().len());
        let keys_placement = channels.iter().any(|channel| {
            channel.target == ChannelTarget::Actor && Part::of(&channel.property).is_some()
        });
        let mut names = IndexSet::new();
        let mut constants: [(Vec<NodeRef>, Vec<f32>); 3] = Default::default();
        let mut axes = IndexMap::<(Interpolation, Vec<u32>), (Arc<[f32]>, Vec<Lane>)>::new();
        let mut loose = Vec::new();
        for Channel { target, property, keys } in channels {
            let (node, order) = match target {
                ChannelTarget::Actor => (ACTOR, usize::MAX),
                ChannelTarget::Index(index) => {
                    (index as NodeRef, rig.as_ref().map_or(0, |rig| rig.slot(index)))
                }
                ChannelTarget::Node(name) => {
                    let node = indexed + names.insert_full(canonical_name(&name).into_owned()).0;
                    (node as NodeRef, node)
                }
            };
            match (Part::of(&property), keys) {
                (Some(part), Keys::Sampled { interpolation, times, mut values })
                    if interpolation != Interpolation::Cubic
                        && property != ChannelProperty::Euler =>
                {
                    if part != Part::Scale {
                        values.iter_mut().for_each(flush_to_zero);
                    }
                    let rest = rig.as_ref().and_then(|rig| rig.nodes().get(node as usize));
                    let rest = rest.map(|node| part.numbers(node.rest()));
                    let rest = rest.filter(|rest| part.stays_at_rest(rest, &values));
                    let still = rest.as_ref().map_or(&values[..], |rest| rest);
                    if rest.is_some() || part.stands_still(&values) {
                        constants[part as usize].0.push(node);
                        constants[part as usize].1.extend(&still[..part.width()]);
                    } else {
                        let key =
                            (interpolation, times.iter().map(|time| time.to_bits()).collect());
                        let axis = axes.entry(key).or_insert_with(|| (times, Vec::new()));
                        axis.1.push(Lane { node, part, order, values });
                    }
                }
                (_, keys) => loose.push(Loose { node, property, keys }),
            }
        }
        let axis = |((interpolation, _), (times, lanes))| Axis::new(interpolation, times, lanes);
        Self {
            rig,
            names: names.into_iter().collect(),
            constant_values: constants.iter().flat_map(|(_, values)| values).copied().collect(),
            constant_nodes: constants.map(|(nodes, _)| nodes.into()),
            axes: axes.into_iter().map(axis).collect(),
            loose: loose.into(),
            keys_placement,
        }
    }

    /// How many node references are indices into the source rig.
    pub(super) fn indexed(&self) -> usize {
        self.rig.as_ref().map_or(0, |rig| rig.nodes().len())
    }

    pub(super) fn target(&self, node: NodeRef) -> ChannelTarget {
        match (node as usize).checked_sub(self.indexed()) {
            _ if node == ACTOR => ChannelTarget::Actor,
            Some(name) => ChannelTarget::Node(self.names[name].clone()),
            None => ChannelTarget::Index(node as usize),
        }
    }

    /// The name of a node, which may be empty.
    pub(super) fn name(&self, node: NodeRef) -> &str {
        match self.rig.as_ref().and_then(|rig| rig.nodes().get(node as usize)) {
            Some(indexed) => indexed.name(),
            None => self.names.get(node as usize - self.indexed()).map_or("", String::as_str),
        }
    }

    /// Each constant's node, part and value.
    pub(super) fn constants(&self) -> impl Iterator<Item = (NodeRef, Part, &[f32])> {
        let mut rest = &self.constant_values[..];
        let nodes =
            |part: Part| self.constant_nodes[part as usize].iter().map(move |&node| (node, part));
        Part::ALL.into_iter().flat_map(nodes).map(move |(node, part)| {
            let (value, later) = rest.split_at(part.width());
            rest = later;
            (node, part, value)
        })
    }

    pub(super) fn channels(&self) -> impl Iterator<Item = (NodeRef, ChannelProperty)> {
        let constants = self.constants().map(|(node, part, _)| (node, part.property()));
        let lanes = self.axes.iter().flat_map(Axis::lanes);
        let packed = lanes.map(|(pack, _, node)| (node, pack.part.property()));
        constants
            .chain(packed)
            .chain(self.loose.iter().map(|loose| (loose.node, loose.property.clone())))
    }

    pub(super) fn key_times(&self) -> Vec<Time> {
        let packed = self.axes.iter().flat_map(|axis| axis.times.iter());
        let mut times: Vec<Time> = packed.map(|&time| exact_time(time)).collect();
        self.loose.iter().for_each(|loose| loose.keys.push_times(&mut times));
        times.sort();
        times.dedup();
        times
    }

    pub(super) fn memory(&self) -> usize {
        size_of::<Self>()
            + self.names.iter().map(|name| size_of::<String>() + name.len()).sum::<usize>()
            + self.constant_nodes.iter().map(|nodes| size_of_val(&**nodes)).sum::<usize>()
            + size_of_val(&*self.constant_values)
            + self.axes.iter().map(Axis::memory).sum::<usize>()
            + self.loose.iter().map(|loose| size_of::<Loose>() + loose.keys.memory()).sum::<usize>()
    }
}
