//! The actors and animations that a timeline's tracks call for.

use std::collections::HashMap;

use indexmap::IndexMap;

use crate::document::Value;
use crate::files::import::draft::{Fields, Names, number};

/// What an actor stands for in Unity.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// A game object of the scene.
    Bound(i64),
    /// Whatever this track is bound to.
    Track(i64),
    /// Whatever camera has this name.
    Camera(String),
}

#[derive(Default)]
pub(super) struct Actor {
    /// Each node's name and its parent's, by its path.
    nodes: IndexMap<String, (String, Option<String>)>,
    node_names: Names,
    pub(super) properties: Fields,
    pub(super) is_camera: bool,
    /// Whether keys turn the actor itself.
    pub(super) is_turned: bool,
}

impl Actor {
    /// The name of the node at a path, which is added with its ancestors if need be.
    pub(super) fn node(&mut self, path: &str) -> Option<String> {
        let mut parent = None;
        let ends =
            path.match_indices('/').map(|(end, _)| end).chain([path.len()]).filter(|end| *end > 0);
        for path in ends.map(|end| &path[..end]) {
            if !self.nodes.contains_key(path) {
                let name =
                    self.node_names.take(path.rsplit('/').next().unwrap_or_default(), "node");
                self.nodes.insert(path.to_owned(), (name, parent));
            }
            parent = Some(self.nodes[path].0.clone());
        }
        parent
    }

    fn finish(mut self) -> Fields {
        let node = |(name, parent): &(String, Option<String>)| {
            let mut node = Fields::default().with("name", &**name);
            node.set_some("parent", parent.as_deref());
            node
        };
        let (mut actor, mut camera) = (Fields::default(), Fields::default());
        let mut nodes: Vec<Fields> = self.nodes.values().map(node).collect();
        if self.is_camera && self.is_turned {
            // Unity's cameras look down +Z, and ours down −Z.
            let lens = self.node_names.take("lens", "");
            nodes.push(
                Fields::default()
                    .with("name", &*lens)
                    .with("rotation", [0.0, 180.0, 0.0].map(number).into_iter().collect::<Value>()),
            );
            camera.set("node", &*lens);
        }
        actor
            .set_some("camera", self.is_camera.then_some(camera))
            .set_list("nodes", nodes)
            .set_map("properties", self.properties);
        actor
    }
}

pub(super) struct Cast {
    /// Put before the names of the actors that no scene has named.
    prefix: String,
    parts: HashMap<Part, String>,
    actor_names: Names,
    actors: IndexMap<String, Actor>,
    /// Each animation's name, by a description of all that decides its keys.
    pub(super) known: HashMap<String, String>,
    animation_names: Names,
    animations: IndexMap<String, Fields>,
    /// The length that each placeholder must have to serve all its clips, and what it stands for.
    pub(super) placeholders: IndexMap<String, (f64, Fields)>,
}

impl Cast {
    pub(super) fn new(prefix: &str) -> Self {
        Self {
            prefix: prefix.to_owned(),
            parts: HashMap::new(),
            actor_names: Names::default(),
            actors: IndexMap::new(),
            known: HashMap::new(),
            animation_names: Names::default(),
            animations: IndexMap::new(),
            placeholders: IndexMap::new(),
        }
    }

    /// The name of the actor that plays a part, which is added under `wanted` if need be.
    pub(super) fn name(&mut self, part: Part, wanted: &str) -> String {
        let prefix = if matches!(part, Part::Bound(_)) { "" } else { &self.prefix };
        let name = self
            .parts
            .entry(part)
            .or_insert_with(|| self.actor_names.take(&format!("{prefix} {wanted}"), "actor"));
        self.actors.entry(name.clone()).or_default();
        name.clone()
    }

    pub(super) fn actor(&mut self, name: &str) -> &mut Actor {
        self.actors.entry(name.to_owned()).or_default()
    }

    /// Adds an animation, and returns the name that it got.
    pub(super) fn add_animation(
        &mut self,
        description: String,
        wanted: &str,
        animation: Fields,
    ) -> String {
        let name = self.animation_names.take(wanted, "animation");
        self.known.insert(description, name.clone());
        self.animations.insert(name.clone(), animation);
        name
    }

    /// The values of `actors` and `animations`.
    pub(super) fn finish(mut self) -> (Fields, Fields) {
        let (mut actors, mut animations) = (Fields::default(), Fields::default());
        for (name, actor) in self.actors {
            actors.set(&name, actor.finish());
        }
        for (name, mut animation) in self.animations {
            if let Some((length, source)) = self.placeholders.swap_remove(&name) {
                animation
                    .set("duration", number((length * 1000.0 - 1e-3).ceil().max(0.0) / 1000.0))
                    .append(source);
            }
            animations.set(&name, animation);
        }
        (actors, animations)
    }
}
