//! Declares the actors, and adds the tracks that stand for what Unity's hierarchy does by itself.

use std::collections::{HashMap, HashSet};

use glam::Vec3;

use super::actors::{Actor, ActorKey, Node};
use super::asset::Data;
use super::scene::Id;
use super::survey::{Spans, Survey};
use super::{Import, class, space};
use crate::document::Value;
use crate::files::import::draft::Fields;
use crate::files::import::grid::Grid;
use crate::files::import::media;
use crate::scene::Transform;
use crate::scene::humanoid::{Humanoid, Role};

/// Clips over `spans`.
pub(super) fn clips_over(spans: &Spans, grid: Grid) -> Vec<Fields> {
    let clip = |span: &std::ops::Range<f64>| {
        let mut clip = Fields::default();
        grid.set_range(&mut clip, span, &[]);
        clip
    };
    spans.0.iter().map(clip).collect()
}

pub(super) fn activation(actor: &str, spans: &Spans, grid: Grid) -> Fields {
    let track = Fields::default().with("type", "activation").with("actor", actor);
    track.with_list("clips", clips_over(spans, grid))
}

impl Import {
    /// When the activation tracks of an object's ancestors all have them on, if any has one.
    pub(super) fn active_above(&self, object: Id, survey: &Survey) -> Option<Spans> {
        let spans =
            self.scene.hierarchy.lineage(object).skip(1).filter_map(|it| survey.active.get(&it));
        spans.cloned().reduce(|inner, outer| inner.within(&outer))
    }

    /// For each actor that is seen and has no activation track, one that hides it with its ancestors.
    pub(super) fn inherited_activation(
        &self,
        survey: &Survey,
        grid: Grid,
    ) -> Vec<(String, Fields)> {
        let tracks = self.actors.all.iter().filter_map(|(name, actor)| {
            let object = actor
                .object
                .filter(|it| self.scene.is_active(*it) && !survey.active.contains_key(it))?;
            let spans = self.active_above(object, survey).filter(|_| self.has_mesh(object))?;
            Some((name.clone(), activation(name, &spans, grid)))
        });
        tracks.collect()
    }

    /// Whether anything at or below an object has a mesh.
    pub(super) fn has_mesh(&self, object: Id) -> bool {
        self.scene.hierarchy.subtree(object).into_iter().any(|it| self.scene.renderer(it).is_some())
    }

    /// The animated actor that holds an actor's object, and the node of it that does.
    fn carrier(&self, actor: &Actor) -> Option<(&str, Option<&str>)> {
        let (object, follows) =
            (actor.object?, actor.camera.as_ref().is_some_and(|it| it.has("follow")));
        let parent = self.scene.hierarchy.parent(object).filter(|_| {
            !follows && (actor.is_carried || !actor.is_keyed && actor.first_place.is_none())
        })?;
        let name = self.actors.mover_name(parent, &self.scene)?;
        let held = if actor.is_carried { parent } else { object };
        Some((name, self.actors.all[name].node_of(held)))
    }

    /// A track for each actor that an animated one holds.
    pub(super) fn attachments(&self, grid: Grid, length: f64) -> Vec<Fields> {
        let tracks = self.actors.all.iter().filter(|_| length > 0.0).filter_map(|(name, actor)| {
            let (carrier, node) = self.carrier(actor)?;
            let mut clip = Fields::default().with("to", carrier).with_some("node", node);
            grid.set_span(&mut clip, 0.0, length, &[]);
            let track = Fields::default().with("type", "attach").with("actor", &**name);
            Some(track.with_list("clips", vec![clip]))
        });
        tracks.collect()
    }

    /// Adds the actor for the rest of the scene, if any of that is seen.
    pub(super) fn add_set(&mut self) -> Option<String> {
        let (scene, mut objects) = (&self.scene, Vec::new());
        let mut pending: Vec<Id> = scene.hierarchy.roots.iter().rev().copied().collect();
        while let Some(object) = pending.pop() {
            if scene.is_active(object) && self.actors.named_after(object).is_none() {
                objects.push(object);
                pending.extend(scene.hierarchy.children(object).iter().rev());
            }
        }
        let mut needed = HashSet::new();
        for (object, renderer) in objects.iter().filter_map(|&it| Some((it, scene.renderer(it)?))) {
            let bones = scene.fields(renderer).list("m_Bones").iter();
            for object in bones.filter_map(|bone| scene.game_object(renderer, bone)).chain([object])
            {
                scene.hierarchy.lineage(object).take_while(|&it| needed.insert(it)).for_each(drop);
            }
        }
        objects.retain(|object| needed.contains(object));
        let name = (!objects.is_empty()).then(|| self.actors.name(ActorKey::Set, "set", scene))?;
        self.actors.all[&name].add_objects(scene, objects);
        Some(name)
    }

    /// One note for what the scene shows in Unity and cannot show here.
    pub(super) fn note_unseen(&mut self, scene: &str) {
        let present = class::UNSEEN.iter().filter(|it| self.scene.of_class(it.0).next().is_some());
        let names: Vec<&str> = present.map(|it| it.1).collect();
        let has_controller = self.scene.of_class(class::ANIMATOR).any(|animator| {
            self.scene.fields(animator).field("m_Controller").id() != 0
                && self.scene.owner(animator).is_some_and(|it| self.has_mesh(it))
        });
        let mut note = |note: &str| self.notes.add("scene", scene, note);
        if !names.is_empty() {
            note(&format!("its {} are left out", names.join(", ")));
        }
        if has_controller {
            note(
                "its animator controllers are left out, but for the states that characters start in",
            );
        }
    }

    /// Each actor's entry of `actors`.
    pub(super) fn declarations(&mut self) -> HashMap<String, Fields> {
        let names: Vec<String> = self.actors.all.keys().cloned().collect();
        names.into_iter().map(|name| (name.clone(), self.declaration(&name))).collect()
    }

    fn declaration(&mut self, name: &str) -> Fields {
        let is_carried = self.carrier(&self.actors.all[name]).is_some();
        let has_mesh = self.actors.all[name].object.is_some_and(|it| self.has_mesh(it));
        let actor = &mut self.actors.all[name];
        let mut place = actor
            .first_place
            .filter(|_| !actor.is_carried)
            .map_or(actor.place, |(_, first)| actor.parent_place.unscaled().compose(&first));
        place.scale = actor.scale();
        let mut camera = actor.camera.clone();
        if let Some(camera) = &mut camera {
            if is_carried
                || has_mesh
                || actor.is_keyed
                || actor.own_node().is_some()
                || actor.object.is_some_and(|it| self.actors.animated.contains_key(&it))
            {
                let lens =
                    actor.add_node("\0lens", "lens", actor.own_node(), space::HALF_TURN, None);
                camera.set("node", &*actor.nodes[lens].name);
            } else if actor.object.is_some() {
                (place, actor.nodes) =
                    (place.unscaled().compose(&space::HALF_TURN), Default::default());
            }
        }
        let model = self.model(name);
        let hidden = if model.is_none() { self.unseen_nodes(name) } else { Vec::new() };
        let actor = &self.actors.all[name];
        let mut fields = Fields::default().with_some("model", model.as_deref());
        fields.set_flag("retarget", actor.retargets).set_map("roles", self.roles(actor));
        fields.append(space::written(place));
        if actor.is_keyed || actor.first_place.is_some() {
            fields.set_map("origin", space::written(actor.parent_place.unscaled()));
        }
        if actor.object.is_some_and(|it| !self.scene.is_active(it)) {
            fields.set("active", false);
        }
        let nodes = actor.nodes.values().filter(|_| model.is_none()).map(|node| {
            let mut written = Fields::default().with("name", &*node.name);
            written
                .set_some("parent", node.parent.map(|parent| &*actor.nodes[parent].name))
                .append(space::written(node.rest));
            written
        });
        fields
            .set_some("camera", camera)
            .set_list("nodes", nodes.collect())
            .set_some("hide", (!hidden.is_empty()).then(|| Value::from_iter(hidden)))
            .set_map("properties", actor.properties.clone());
        fields
    }

    /// The highest nodes of an actor with no model of which Unity shows nothing. Here they would be
    /// drawn as blocks and bones, perhaps around a camera.
    fn unseen_nodes(&mut self, name: &str) -> Vec<Value> {
        let (scene, actor) = (&self.scene, &self.actors.all[name]);
        let is_bare_camera = actor.camera.is_some() && actor.nodes.len() <= 1;
        // Blocks and bones are all that shows of a mesh that could not be read, or of a missing prefab.
        let is_lost = |it: Id| scene.renderer(it).is_some() || scene.objects[it].is_missing;
        let object = actor.object.filter(|_| !is_bare_camera && !self.shown(actor).any(is_lost));
        let Some(object) = object else { return Vec::new() };
        let is_sprite = |&it: &Id| scene.enabled(it, class::SPRITE_RENDERER).next().is_some();
        let sprites = self.shown(actor).filter(is_sprite);
        let seen: HashSet<Id> = sprites.flat_map(|it| scene.hierarchy.lineage(it)).collect();
        let is_seen = |node: &Node| node.object.map_or(!seen.is_empty(), |it| seen.contains(&it));

        // An actor with no nodes is drawn as a block. A node stands for that block, to hide it, or to
        // keep it when all the others are hidden.
        let actor = &mut self.actors.all[name];
        let needs_node = match actor.nodes.is_empty() {
            true => seen.is_empty(),
            false => !seen.is_empty() && !actor.nodes.values().any(is_seen),
        };
        if needs_node {
            actor.add_node("\0empty", scene.name(object), None, Transform::IDENTITY, None);
        }
        let is_highest = |node: &&Node| node.parent.is_none_or(|it| is_seen(&actor.nodes[it]));
        let unseen = actor.nodes.values().filter(|node| !is_seen(node)).filter(is_highest);
        unseen.map(|node| Value::from(&*node.name)).collect()
    }

    /// The humanoid bones that Unity has been told of, where they are not what would be guessed.
    fn roles(&self, actor: &Actor) -> Fields {
        let mut roles = Fields::default();
        let Some(file) = actor.model_file(&self.scene).filter(|_| actor.retargets) else {
            return roles;
        };
        let (rig, guessed) = (file.model.rig(), Humanoid::of(file.model.rig()).unwrap_or_default());
        let mut given = HashSet::new();
        for bone in file.settings.field("humanDescription").list("human") {
            let role = bone
                .text("humanName")
                .replace("Proximal", "1")
                .replace("Intermediate", "2")
                .replace("Distal", "3");
            let node = bone.text("boneName");
            if let Ok(role) = role.parse::<Role>()
                && guessed.node(role) != rig.find_node(node)
                && actor.nodes.values().any(|it| it.name == node)
                && given.insert(node)
            {
                roles.set(&role.to_string(), node);
            }
        }
        roles
    }

    /// The path of an actor's model: the project's own file if the scene leaves that as it is, and
    /// otherwise one that is made for it.
    fn model(&mut self, name: &str) -> Option<String> {
        let actor = &self.actors.all[name];
        let file = actor
            .stand_in
            .as_ref()
            .or(actor.model_file(&self.scene).filter(|file| self.is_unchanged_model(actor, file)));
        if let Some(Ok(path)) = file.map(|file| media::refer(&file.path, &self.output)) {
            return Some(path);
        }
        let has_mesh = self.shown(actor).any(|object| self.scene.renderer(object).is_some());
        has_mesh.then(|| self.write_model(name))?
    }

    /// The objects whose meshes are an actor's, with its own first.
    pub(super) fn shown(&self, actor: &Actor) -> impl Iterator<Item = Id> {
        let own = actor.object.filter(|_| actor.own_node().is_none());
        let objects = own.into_iter().chain(actor.nodes.values().filter_map(|it| it.object));
        objects.filter(|&object| self.shows(actor, object))
    }

    /// Whether an object's mesh is an actor's, and not that of another actor that it holds.
    fn shows(&self, actor: &Actor, object: Id) -> bool {
        let mut lineage = self.scene.hierarchy.lineage(object);
        lineage.find(|&it| self.actors.named_after(it).is_some()) == actor.object
    }

    /// Whether an actor has a model file's nodes and meshes, and nothing else.
    fn is_unchanged_model(&self, actor: &Actor, file: &super::model_file::ModelFile) -> bool {
        let (scene, nodes) = (&self.scene, file.model.rig().nodes());
        let is_as_in_file = |node: &Node| {
            let Some(object) = node.object else { return false };
            let Some((from, Some(index))) = &scene.objects[object].model else {
                return false;
            };
            let (rest, renderer) =
                (from.model.rig().nodes()[*index].rest(), scene.renderer(object));
            let is_near = |a: Vec3, b| a.abs_diff_eq(b, 1e-5 * a.length().max(1.0));
            let materials =
                renderer.map_or(&Value::Null, |it| scene.fields(it).field("m_Materials"));
            from.guid == file.guid
                && node.name == nodes[*index].name()
                && is_near(rest.position, node.rest.position)
                && is_near(rest.scale, node.rest.scale)
                && rest.rotation.dot(node.rest.rotation).abs() > 0.999_999
                && (scene.is_active(object) || Some(object) == actor.object)
                && (renderer.is_some() || !file.has_mesh(*index))
                && materials.is_null()
                && (renderer.is_none() || self.shows(actor, object))
        };
        actor.nodes.len() == nodes.len()
            && actor.nodes.values().all(is_as_in_file)
            && file.settings.list("externalObjects").is_empty()
            && file.settings.field("materials").text("materialLocation") != "0"
            && actor
                .object
                .is_some_and(|it| actor.own_node().is_some() || scene.renderer(it).is_none())
            && !actor.hides_nodes
    }

    #[cfg(not(feature = "meshes"))]
    fn write_model(&mut self, name: &str) -> Option<String> {
        self.notes.add(
            "actor",
            name,
            "its meshes are left out, as this build lacks the `meshes` feature",
        );
        None
    }
}
