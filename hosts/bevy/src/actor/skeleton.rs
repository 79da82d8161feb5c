//! Which entity each node of an actor's rig is.

use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use bevy::mesh::morph::MAX_MORPH_WEIGHTS;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use timeline_tracks::glam;
use timeline_tracks::kind::ActorAsset;
use timeline_tracks::scene::{Rig, RigError, canonical_name};
use timeline_tracks::tracks::animation::{Model, Skin};

use crate::space::{children, family};
use crate::{to_bevy, to_stage};

pub(super) struct Nodes {
    pub rig: Arc<Rig>,
    /// The entity whose children are the rig's top nodes. Its frame is the actor's.
    pub frame: Entity,
    /// By node.
    pub entities: Vec<Option<Entity>>,
}

impl Nodes {
    /// Looks for the nodes again if they have all been despawned, as when Bevy reloads their scene.
    /// Says whether it found them.
    pub fn find_again(&mut self, world: &World, root: Entity) -> bool {
        let mut entities = self.entities.iter().flatten().peekable();
        if entities.peek().is_none() || entities.any(|&it| world.get_entity(it).is_ok()) {
            return false;
        }
        let found = find(world, root, &self.rig);
        let is_found = found.count() > 0;
        if is_found {
            *self = found;
        }
        is_found
    }

    fn count(&self) -> usize {
        self.entities.iter().flatten().count()
    }

    pub fn despawn(&self, world: &mut World) {
        // Most have gone with their parents by their turn.
        self.entities.iter().flatten().for_each(|&entity| _ = world.try_despawn(entity));
    }
}

/// Spawns an entity for each node, under `root`.
pub(super) fn spawn(world: &mut World, root: Entity, rig: &Arc<Rig>) -> Nodes {
    let mut entities = vec![None; rig.nodes().len()];
    for index in rig.parents_first() {
        let node = &rig.nodes()[index];
        let parent = ChildOf(node.parent().and_then(|parent| entities[parent]).unwrap_or(root));
        let name = Name::new(node.name().to_owned());
        let mut entity = world.spawn((name, parent, to_bevy(node.rest()), Visibility::default()));
        let weights: Vec<_> = node.morph().iter().copied().take(MAX_MORPH_WEIGHTS).collect();
        if let Some(weights) =
            MorphWeights::new(weights, None).ok().filter(|_| !node.morph().is_empty())
        {
            entity.insert(weights);
        }
        entities[index] = Some(entity.id());
    }
    Nodes { rig: rig.clone(), frame: root, entities }
}

/// The rig for one of the game's entities. That is the part's own if the entity has its skeleton,
/// since it knows the bind pose and the roles. Otherwise it is made of the entity's descendants.
pub(super) fn of(
    world: &World,
    root: Entity,
    part: &ActorAsset,
) -> Result<(Arc<Rig>, Nodes), RigError> {
    let (declared, rests) = (find(world, root, part.rig()), rests(world, root));
    let model = part.attachment::<Model>();
    let skins = model.iter().flat_map(|model| model.skins());
    let mut needed: Vec<usize> = skins.flat_map(|skin| skin.joints()).copied().collect();
    if needed.is_empty() {
        needed.extend(0..declared.entities.len());
    }
    let retargets = part.rig().adaptation().retarget;
    let is_alike = |&node: &usize| {
        let Some(Some(entity)) = declared.entities.get(node) else { return false };
        let wanted = to_bevy(part.rig().nodes()[node].rest()).translation;
        // Retargeting goes by the lengths of the bones, so the same names are not enough for it.
        !retargets || rests.get(entity).is_none_or(|it| it.translation.abs_diff_eq(wanted, 1e-4))
    };
    let nodes = match !needed.is_empty() && needed.iter().all(is_alike) {
        true => declared,
        false => from_hierarchy(world, root, &rests, retargets, model.is_some())?,
    };
    Ok((nodes.rig.clone(), nodes))
}

/// Matches nodes to descendants of the same names and the same hierarchy.
fn find(world: &World, root: Entity, rig: &Arc<Rig>) -> Nodes {
    // The last list is of the top nodes.
    let mut below = vec![Vec::new(); rig.nodes().len() + 1];
    for (index, node) in rig.nodes().iter().enumerate() {
        below[node.parent().unwrap_or(rig.nodes().len())].push(index);
    }
    let mut best = Nodes { rig: rig.clone(), frame: root, entities: vec![None; rig.nodes().len()] };
    for frame in family(world, root) {
        let (mut pairs, mut open) = (Vec::new(), vec![(frame, rig.nodes().len())]);
        while let Some((entity, node)) = open.pop() {
            let mut free = below[node].clone();
            for &child in children(world, entity) {
                let name = world.get::<Name>(child).map_or("", Name::as_str);
                if let Some(place) = free.iter().position(|&node| is_named(rig, node, name)) {
                    pairs.push((child, free.remove(place)));
                    open.extend(pairs.last());
                }
            }
        }
        if !pairs.is_empty() && pairs.len() > best.count() {
            best.frame = frame;
            best.entities.fill(None);
            pairs.into_iter().for_each(|(entity, node)| best.entities[node] = Some(entity));
        }
    }
    best
}

/// Bevy names a nameless glTF node by its index.
fn is_named(rig: &Rig, node: usize, name: &str) -> bool {
    match rig.nodes()[node].name() {
        "" if !name.is_empty() => {
            name.strip_prefix("GltfNode").and_then(|index| index.parse().ok()) == Some(node)
        }
        own => own == canonical_name(name),
    }
}

/// The transforms that the entities of scenes were spawned with, before anything animated them.
fn rests(world: &World, root: Entity) -> EntityHashMap<Transform> {
    let mut rests = EntityHashMap::default();
    for entity in family(world, root) {
        let scene = world.get::<WorldAssetRoot>(entity);
        let scene = scene.and_then(|it| world.resource::<Assets<WorldAsset>>().get(&it.0));
        let Some(scene) = scene.map(|scene| &scene.world) else { continue };
        let tops = scene.iter_entities().filter(|it| it.contains::<Transform>());
        let tops = tops.filter(|it| !it.contains::<ChildOf>()).map(|it| it.id());
        let mut open = vec![(entity, Vec::from_iter(tops))];
        while let Some((entity, mut originals)) = open.pop() {
            for &child in children(world, entity) {
                let is_same = |&it: &Entity| scene.get::<Name>(it) == world.get::<Name>(child);
                let Some(place) = originals.iter().position(is_same) else { continue };
                let original = originals.remove(place);
                rests.extend(scene.get::<Transform>(original).map(|rest| (child, *rest)));
                open.push((child, children(scene, original).to_vec()));
            }
        }
    }
    rests
}

fn from_hierarchy(
    world: &World,
    root: Entity,
    rests: &EntityHashMap<Transform>,
    retargets: bool,
    has_stand_in: bool,
) -> Result<Nodes, RigError> {
    // A character's frame is its model's, wherever that hangs under the entity.
    let is_skinned =
        |top| family(world, top).iter().any(|&it| world.get::<SkinnedMesh>(it).is_some());
    let scenes =
        family(world, root).into_iter().filter(|&it| world.get::<WorldAssetRoot>(it).is_some());
    let tops = scenes.flat_map(|scene| children(world, scene).iter().copied());
    let character = tops.filter(|top| rests.contains_key(top)).find(|&top| is_skinned(top));
    let frame = character.unwrap_or(root);

    let (mut rig, mut entities) = (Rig::builder(), Vec::new());
    rig.retarget(retargets || (has_stand_in && character.is_some()));
    let mut open = std::collections::VecDeque::from([(frame, None)]);
    while let Some((entity, parent)) = open.pop_front() {
        for &child in children(world, entity) {
            let Some(rest) = rests.get(&child).or(world.get(child)) else { continue };
            let name = world.get::<Name>(child).map_or("", Name::as_str);
            let node = rig.node(name, parent, to_stage(*rest));
            if let Some(weights) = world.get::<MorphWeights>(child) {
                let mesh =
                    weights.first_mesh().and_then(|it| world.resource::<Assets<Mesh>>().get(it));
                // A mesh that lives only on the GPU has no names to give.
                let names = mesh.and_then(|mesh| mesh.try_morph_target_names().ok()?);
                rig.morph(node, weights.weights()).morph_names(node, names.unwrap_or_default());
            }
            entities.push(Some(child));
            open.push_back((child, Some(node)));
        }
    }
    let rig = rig.build()?;
    let bound = largest_skin(world, frame, &entities).and_then(|skin| skin.bind(&rig));
    Ok(Nodes { rig: bound.unwrap_or(rig), frame, entities })
}

/// A model's nodes often rest in another pose than the one that its skin was bound in.
fn largest_skin(world: &World, root: Entity, nodes: &[Option<Entity>]) -> Option<Skin> {
    let skins = family(world, root).into_iter().filter_map(|it| world.get::<SkinnedMesh>(it));
    let skin = skins.max_by_key(|skin| skin.joints.len())?;
    let joints = skin.joints.iter().map(|&joint| nodes.iter().position(|it| *it == Some(joint)));
    let binds =
        world.resource::<Assets<SkinnedMeshInverseBindposes>>().get(&skin.inverse_bindposes)?;
    let binds = binds.iter().map(|it| glam::Mat4::from_cols_array(&it.to_cols_array()));
    Some(Skin::new(joints.collect::<Option<_>>()?, binds.collect(), 0))
}
