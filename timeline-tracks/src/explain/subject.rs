//! The value that is asked about, and how a person names it.

use glam::Quat;

use crate::document::{Problem, quote};
use crate::kind::ActorAsset;
use crate::scene::{Actor, ActorId, Pose, PropertyValue, Rig, Scene, canonical_name};
use timeline_pose::{Coverage, LANES};

const PARTS: [&str; 3] = ["position", "rotation", "scale"];
const SEPARATORS: [char; 3] = ['/', '.', ':'];

/// One value of one actor: a position, rotation or scale, a morph weight, a property, or
/// whether a node is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    actor: ActorId,
    name: String,
    channel: Channel,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Channel {
    /// Of a node, or of the actor itself. `part` is a place in [`PARTS`].
    Transform {
        node: Option<usize>,
        part: usize,
    },
    Morph {
        node: usize,
        target: usize,
    },
    Property(usize),
    /// Whether a node is shown.
    Visible(usize),
}

impl Subject {
    /// The values that a name stands for.
    ///
    /// `ACTOR` and `ACTOR/NODE` name all their values, and either may go on with one, as in
    /// `door.glow` or `door/hinge.rotation`. A node may go by its humanoid role or its index. A
    /// sequence's own property, or a node or property that only one actor has, needs no actor.
    ///
    /// # Errors
    /// Nothing has that name, or several actors do.
    pub fn find(scene: &Scene, name: &str) -> Result<Vec<Self>, Problem> {
        let name = canonical_name(name.trim());
        let mut named: Vec<_> = scene
            .iter()
            .filter_map(|(id, actor)| Some((id, actor, after(&name, actor.name())?)))
            .collect();
        // Actors' names may hold separators, as `shot/cam` does.
        named.sort_by_key(|(_, _, rest)| rest.len());
        let mut fault = None;
        for (id, actor, rest) in named {
            match Self::within(id, actor, rest) {
                Ok(subjects) => return Ok(subjects),
                Err(problem) => fault = fault.or(Some(problem)),
            }
        }

        let holders = scene.iter().filter(|_| !name.is_empty());
        let mut found: Vec<_> = holders
            .filter_map(|(id, actor)| Some((actor.name(), Self::within(id, actor, &name).ok()?)))
            .collect();
        if let Some(own) = found.iter().position(|(actor, _)| *actor == ActorAsset::OWN) {
            found = vec![found.swap_remove(own)];
        }
        match (found.len(), fault) {
            (_, Some(problem)) => Err(problem),
            (1, _) => Ok(found.remove(0).1),
            (0, _) => {
                let names = scene.iter().flat_map(|(_, actor)| match actor.name() {
                    ActorAsset::OWN => actor.properties().map(|(name, _)| name).collect(),
                    name => vec![name],
                });
                Err(Problem::unknown("actor", name.split(SEPARATORS).next().unwrap_or(""), names))
            }
            _ => Err(Problem::new(format!("several actors have {}", quote(&name))).with_hint(
                format!("name one, as in {}", quote(&format!("{}/{name}", found[0].0))),
            )),
        }
    }

    fn within(id: ActorId, actor: &Actor, name: &str) -> Result<Vec<Self>, Problem> {
        let rig = actor.rig();
        let find_node = |name: &str| {
            let index = || name.parse().ok().filter(|&index| index < rig.nodes().len());
            rig.find_node_or_role(name).or_else(index)
        };
        if let Some(found) = Self::morphs_named(id, actor, name) {
            return found;
        }
        let (node, only) =
            if name.is_empty() || PARTS.contains(&name) || rig.find_property(name).is_some() {
                (None, name)
            } else if let Some(node) = find_node(name) {
                (Some(node), "")
            } else {
                let split = name.rsplit_once(SEPARATORS);
                let Some((node, only)) =
                    split.and_then(|(node, only)| Some((find_node(node)?, only)))
                else {
                    let nodes =
                        rig.nodes().iter().map(|node| node.name()).filter(|name| !name.is_empty());
                    let known = nodes.chain(actor.properties().map(|(name, _)| name)).chain(PARTS);
                    let is_part = |(_, last): &(&str, &str)| PARTS.contains(last);
                    let name = split.filter(is_part).map_or(name, |(node, _)| node);
                    return Err(Problem::unknown("node or property", name, known));
                };
                (Some(node), only)
            };

        let mut channels: Vec<(String, Channel)> =
            (0..3).map(|part| (PARTS[part].into(), Channel::Transform { node, part })).collect();
        let owner = if let Some(node) = node {
            let targets = 0..rig.nodes()[node].morph().len();
            channels.extend(
                targets.map(|target| (format!("morph[{target}]"), Channel::Morph { node, target })),
            );
            if only == "visible" || !actor.is_visible(node) {
                channels.push(("visible".into(), Channel::Visible(node)));
            }
            match rig.nodes()[node].name() {
                "" => format!("{}/{node}.", actor.name()),
                name => format!("{}/{name}.", actor.name()),
            }
        } else {
            let properties = rig.properties().iter().enumerate();
            for (index, property) in properties {
                channels.push((canonical_name(property.name()).into(), Channel::Property(index)));
            }
            match actor.name() {
                ActorAsset::OWN => String::new(),
                name => format!("{name}."),
            }
        };
        let is_wanted = |name: &str| {
            only.is_empty() || name == only || (only == "morph" && name.starts_with("morph["))
        };
        let wanted = channels.iter().filter(|(name, _)| is_wanted(name));
        let subject = |name, channel| Self { actor: id, name: format!("{owner}{name}"), channel };
        let subjects: Vec<_> = wanted.map(|(name, channel)| subject(name, *channel)).collect();
        if subjects.is_empty() {
            return Err(Problem::unknown("channel", only, channels.iter().map(|(name, _)| name)));
        }
        Ok(subjects)
    }

    /// The morph targets that `morph.NAME` or `NODE.morph.NAME` stands for. `None` if it is neither.
    fn morphs_named(id: ActorId, actor: &Actor, name: &str) -> Option<Result<Vec<Self>, Problem>> {
        let rig = actor.rig();
        let (node, wanted) =
            name.split_once("morph.").filter(|_| rig.find_property(name).is_none())?;
        let only = match node {
            "" => None,
            node => Some(rig.find_node_or_role(node.strip_suffix(SEPARATORS)?)?),
        };
        let nodes =
            rig.nodes().iter().enumerate().filter(|it| only.is_none_or(|only| only == it.0));
        let found = nodes.clone().filter_map(|(node, it)| {
            Some(Self {
                actor: id,
                name: format!("{}/{}.morph.{wanted}", actor.name(), it.name()),
                channel: Channel::Morph { node, target: it.find_morph(wanted)? },
            })
        });
        let unknown =
            || Problem::unknown("morph target", wanted, nodes.flat_map(|(_, it)| it.morph_names()));
        Some(Some(Vec::from_iter(found)).filter(|found| !found.is_empty()).ok_or_else(unknown))
    }

    /// Whose it is.
    pub fn actor(&self) -> ActorId {
        self.actor
    }

    /// Its name in full, such as `door/hinge.rotation`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether its values are quaternions.
    pub fn is_rotation(&self) -> bool {
        matches!(self.channel, Channel::Transform { part: 1, .. })
    }

    pub(super) fn is_scale(&self) -> bool {
        matches!(self.channel, Channel::Transform { part: 2, .. })
    }

    pub(super) fn is_placement(&self) -> bool {
        matches!(self.channel, Channel::Transform { node: None, .. })
    }

    /// The node, if this is whether it is shown. No pose holds that.
    pub(super) fn shown_node(&self) -> Option<usize> {
        if let Channel::Visible(node) = self.channel { Some(node) } else { None }
    }

    pub(super) fn read(&self, pose: &Pose) -> PropertyValue {
        match self.channel {
            Channel::Visible(_) => true.into(),
            Channel::Transform { node, part } => {
                let transform = node.map_or(pose.placement(), |node| pose.local(node));
                match part {
                    0 => transform.position.to_array().into(),
                    1 => transform.rotation.to_array().into(),
                    _ => transform.scale.to_array().into(),
                }
            }
            Channel::Morph { node, target } => pose.morph(node)[target].into(),
            Channel::Property(property) => pose.property(property),
        }
    }

    pub(super) fn read_base(&self, actor: &Actor) -> PropertyValue {
        match actor.supplied_pose().filter(|_| self.node().is_some()) {
            Some(supplied) => self.read(supplied),
            None => self.read(&actor.base_pose()),
        }
    }

    pub(super) fn node(&self) -> Option<usize> {
        match self.channel {
            Channel::Transform { node, .. } => node,
            Channel::Morph { node, .. } | Channel::Visible(node) => Some(node),
            Channel::Property(_) => None,
        }
    }

    /// Whether it is one of a set of the rig's channels.
    pub(super) fn is_among(&self, channels: &Coverage, rig: &Rig) -> bool {
        let has = |spans: &[u8], index: usize| {
            spans.get(index / LANES).is_some_and(|lanes| lanes & 1 << (index % LANES) != 0)
        };
        let has_float = |index: usize| has(channels.floats(), index);
        match self.channel {
            Channel::Visible(_) => false,
            Channel::Transform { node, part } => channels.parts_of(rig, node)[part],
            Channel::Morph { node, target } => {
                has_float(rig.nodes()[node].morph_channels().start + target)
            }
            Channel::Property(property) => {
                let property = &rig.properties()[property];
                match property.channels().start {
                    index if property.kind().is_stepped() => has(channels.stepped(), index),
                    index => has_float(index),
                }
            }
        }
    }

    /// Whether two of its values differ by no more than blending's own rounding.
    pub(super) fn agree(&self, a: &PropertyValue, b: &PropertyValue) -> bool {
        const TOLERANCE: f32 = 5e-4;
        let (first, second) = (a.numbers(), b.numbers());
        let is_flipped =
            self.is_rotation() && Quat::from_slice(first).dot(Quat::from_slice(second)) < 0.0;
        let sign = if is_flipped { -1.0 } else { 1.0 };
        let is_near = |(a, b): (&f32, &f32)| (a - sign * b).abs() <= TOLERANCE * a.abs().max(1.0);
        if first.is_empty() { a == b } else { first.iter().zip(second).all(is_near) }
    }
}

/// What follows an actor's name and a separator.
fn after<'a>(name: &'a str, actor: &str) -> Option<&'a str> {
    let rest = name.strip_prefix(&*canonical_name(actor)).filter(|_| actor != ActorAsset::OWN)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix(SEPARATORS) }
}
