//! The actors of a timeline and of those nested in it, with what the scene says of each.

use std::collections::HashMap;
use std::rc::Rc;

use glam::Vec3;
use indexmap::IndexMap;

use super::model_file::ModelFile;
use super::scene::{Id, Scene};
use super::{cameras, space};
use crate::files::import::draft::{Fields, Names};
use crate::scene::Transform;

/// What an actor stands for in Unity.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum ActorKey {
    /// A game object of the scene.
    Bound(Id),
    /// Whatever this track of the timeline with this number is bound to.
    Track(usize, i64),
    /// Whatever camera has this name in the timeline with this number.
    Camera(usize, String),
    /// All of the scene that is no other actor.
    Set,
}

pub(super) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
    pub object: Option<Id>,
}

#[derive(Default)]
pub(super) struct Actor {
    pub object: Option<Id>,
    /// By their paths from its object, parents first. The object itself is the actor, unless it is
    /// the node with the empty path.
    pub nodes: IndexMap<String, Node>,
    node_names: Names,
    /// The metres in one of its nodes' units. It is its model's, so that the model's keys fit.
    pub unit: f32,
    /// Where it is in the world, without its `unit`.
    pub place: Transform,
    /// The frame that Unity's keys for its object are in.
    pub parent_place: Transform,
    pub properties: Fields,
    /// The keys of `camera`, if it is one.
    pub camera: Option<Fields>,
    /// Whether keys turn or move the actor itself.
    pub is_keyed: bool,
    /// Where its earliest clip with root motion starts, and when.
    pub first_place: Option<(f64, Transform)>,
    pub retargets: bool,
    /// Whether it is animated, and so is an ancestor. It then goes with its parent, and its keys move a node.
    pub is_carried: bool,
    /// Whether keys show and hide its nodes, which they know by their numbers.
    pub hides_nodes: bool,
    /// Its model, where only its animations tell what that is.
    pub stand_in: Option<Rc<ModelFile>>,
}

impl Actor {
    fn new() -> Self {
        Self { unit: 1.0, ..Self::default() }
    }

    /// The node that stands for its own object, if the actor does not.
    pub fn own_node(&self) -> Option<usize> {
        self.nodes.get_index_of("")
    }

    pub fn add_node(
        &mut self,
        path: &str,
        name: &str,
        parent: Option<usize>,
        rest: Transform,
        object: Option<Id>,
    ) -> usize {
        // A path leads to the first of siblings that share a name.
        let taken = self.nodes.contains_key(path).then(|| format!("{path}\0{}", self.nodes.len()));
        let node = Node { name: self.node_names.take(name, "node"), parent, rest, object };
        self.nodes.insert_full(taken.unwrap_or(path.to_owned()), node).0
    }

    /// The node at a path, which is added with its ancestors if need be. `None` is the actor itself.
    pub fn node(&mut self, path: &str) -> Option<usize> {
        let ends =
            path.match_indices('/').map(|(end, _)| end).chain([path.len()]).filter(|end| *end > 0);
        ends.map(|end| &path[..end]).fold(self.own_node(), |parent, path| {
            let name = path.rsplit('/').next().unwrap_or_default();
            let known = self.nodes.get_index_of(path);
            known.or_else(|| Some(self.add_node(path, name, parent, Transform::IDENTITY, None)))
        })
    }

    /// The name of the node for an object below its own, or for its own.
    pub fn node_of(&self, object: Id) -> Option<&str> {
        self.nodes.values().find(|node| node.object == Some(object)).map(|node| &*node.name)
    }

    /// Adds a node for each of `objects`, which are in the order of the hierarchy.
    pub fn add_objects(&mut self, scene: &Scene, objects: impl IntoIterator<Item = Id>) {
        let mut added: HashMap<Id, usize> = self.object.zip(self.own_node()).into_iter().collect();
        for object in objects {
            let parent =
                scene.hierarchy.parent(object).and_then(|parent| added.get(&parent).copied());
            let outer = parent.and_then(|it| self.nodes.get_index(it)).map_or("", |(path, _)| path);
            let path = [outer, scene.name(object)].join(if outer.is_empty() { "" } else { "/" });
            let path = if path.is_empty() { "\0".to_owned() } else { path };
            let rest = space::in_units(scene.hierarchy.local(object), self.unit);
            let node = self.add_node(&path, scene.name(object), parent, rest, Some(object));
            added.insert(object, node);
        }
    }

    /// The first model file that any of its objects come from.
    pub fn model_file<'a>(&self, scene: &'a Scene) -> Option<&'a Rc<ModelFile>> {
        let mut objects = scene.hierarchy.subtree(self.object?).into_iter();
        objects.find_map(|object| Some(&scene.objects[object].model.as_ref()?.0))
    }

    /// The scale that it is declared with.
    pub fn scale(&self) -> Vec3 {
        self.place.scale * self.unit
    }
}

#[derive(Default)]
pub(super) struct Actors {
    by_key: HashMap<ActorKey, String>,
    names: Names,
    pub all: IndexMap<String, Actor>,
    /// The objects that animation tracks play on, and whether any of their clips is a model file's.
    pub animated: HashMap<Id, bool>,
}

impl Actors {
    /// The name of the actor for `key`, which is added under `wanted` if need be.
    pub fn name(&mut self, key: ActorKey, wanted: &str, scene: &Scene) -> String {
        if let Some(name) = self.by_key.get(&key) {
            return name.clone();
        }
        let name = self.names.take(wanted, "actor");
        let actor = if let ActorKey::Bound(object) = key {
            self.of_object(object, scene)
        } else {
            Actor::new()
        };
        self.all.insert(name.clone(), actor);
        self.by_key.insert(key, name.clone());
        name
    }

    pub fn named_after(&self, object: Id) -> Option<&str> {
        self.by_key.get(&ActorKey::Bound(object)).map(String::as_str)
    }

    /// The nearest animated one of an object and its ancestors, which is what moves it.
    pub fn mover(&self, object: Option<Id>, scene: &Scene) -> Option<Id> {
        scene.hierarchy.lineage(object?).find(|it| self.animated.contains_key(it))
    }

    /// The name of the actor that moves an object.
    pub fn mover_name(&self, object: Id, scene: &Scene) -> Option<&str> {
        self.named_after(self.mover(Some(object), scene)?)
    }

    fn of_object(&self, object: Id, scene: &Scene) -> Actor {
        let (hierarchy, mut actor) =
            (&scene.hierarchy, Actor { object: Some(object), ..Actor::new() });
        actor.unit = actor.model_file(scene).map_or(1.0, |file| file.scale);
        (actor.place, actor.parent_place) =
            (hierarchy.place(Some(object)), hierarchy.place(hierarchy.parent(object)));
        actor.camera = cameras::is_camera(scene, object).then(Fields::default);

        let has_takes = self.animated.get(&object);
        let top = scene.objects[object]
            .model
            .as_ref()
            .and_then(|(file, node)| Some((file, node.filter(|_| *node == file.top)?)));
        let name =
            top.map_or(scene.name(object), |(file, top)| file.model.rig().nodes()[top].name());
        let own = match top {
            // The actor goes with what carries it, so its own keys need a node.
            _ if has_takes.is_some() && self.mover(hierarchy.parent(object), scene).is_some() => {
                (actor.place, actor.is_carried) = (actor.parent_place, true);
                Some(hierarchy.local(object))
            }
            // The takes key the node that Unity has made the root.
            Some((file, top)) if has_takes == Some(&true) => {
                actor.place = actor.place.compose(&file.rest(top).localize(&Transform::IDENTITY));
                Some(file.rest(top))
            }
            _ => None,
        };
        if let Some(rest) = own {
            actor.add_node("", name, None, space::in_units(rest, actor.unit), Some(object));
        }
        actor.add_objects(scene, hierarchy.subtree(object).into_iter().skip(1));
        actor
    }
}
