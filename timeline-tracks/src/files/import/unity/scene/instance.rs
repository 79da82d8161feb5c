//! Instances of prefabs and of model files, and what a scene overrides in them.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use super::super::asset::Data;
use super::super::model_file::ModelFile;
use super::super::{Result, space};
use super::{Context, Hierarchy, Id, Scene, class, reference};
use crate::document::{Map, Value};
use crate::files::import::draft::Fields;
use crate::scene::Transform;

const MAX_DEPTH: usize = 64;
/// The longest list that an override may make.
const MAX_LIST: usize = 1 << 16;

/// A file's objects, as one instance has them.
#[derive(Clone, Copy)]
struct Instance {
    scope: usize,
    root: Id,
    transform: Id,
}

impl Scene {
    /// Puts in a prefab under a game object, and returns its root.
    pub fn instantiate(
        &mut self,
        prefab: &Value,
        under: Option<Id>,
        context: &mut Context,
    ) -> Result<Id> {
        let parent = under.and_then(|it| self.hierarchy.components(it, class::TRANSFORM).next());
        let instance = self.source(prefab, context)?;
        self.set(instance.transform, "m_Father", parent.map(reference).unwrap_or_default());
        self.hierarchy = Hierarchy::of(self);
        Ok(instance.root)
    }

    /// `stripped` are the stubs by which the file of `scope` refers to parts of its instances.
    pub(super) fn add_instances(
        &mut self,
        scope: usize,
        instances: &[(i64, Value)],
        stripped: &[(i64, u32, Value)],
        context: &mut Context,
    ) -> Result<()> {
        let mut added = HashMap::new();
        for (id, fields) in instances {
            let source = fields.reference(&["m_SourcePrefab", "m_ParentPrefab"]);
            let instance = self.source(source.unwrap_or(&Value::Null), context)?;
            self.adopt_root(instance, changes(fields));
            added.insert(*id, instance);
        }
        for (id, class, stub) in stripped {
            let of = stub.reference(&["m_PrefabInstance", "m_PrefabInternal"]).map(Data::id);
            let Some(&instance) = of.and_then(|of| added.get(&of)) else { continue };
            let source = stub.reference(&["m_CorrespondingSourceObject", "m_PrefabParentObject"]);
            let part = self.part(instance, *class, source.map_or(0, Data::id));
            self.scopes[scope].insert(*id, part);
        }
        for (id, fields) in instances {
            let instance = added[id];
            // This is the id by which a file further out knows a part that has no stub.
            let parts = self.scopes[instance.scope]
                .iter()
                .map(|(inner, &part)| ((id ^ inner) & i64::MAX, part));
            for (id, part) in parts.collect::<Vec<_>>() {
                self.scopes[scope].entry(id).or_insert(part);
            }
            let is_lost = |change: &Value| {
                let is_visible_change = ["m_Local", "m_IsActive", "m_Materials"]
                    .iter()
                    .any(|it| change.text("propertyPath").starts_with(it));
                is_visible_change && !self.scopes[instance.scope].contains_key(&target(change))
            };
            // A prefab's own ids are certain, and those of a model's parts are worked out.
            if let Some((file, _)) = &self.objects[instance.root].model
                && changes(fields).iter().any(is_lost)
            {
                let name = file.path.file_stem().unwrap_or_default().to_string_lossy();
                context.notes.add(
                    "model",
                    &name,
                    "some overrides are left out, as their parts were not found in it",
                );
            }
            self.apply(instance, fields.field("m_Modification"), scope);
        }
        Ok(())
    }

    /// The objects of a prefab or a model, or else an empty stand-in.
    fn source(&mut self, source: &Value, context: &mut Context) -> Result<Instance> {
        let (first, path) = (self.objects.len(), context.project.locate(source));
        let name = context.project.stem(source).unwrap_or_default();
        let opened = path.and_then(|path| {
            if path.extension().is_none_or(|extension| extension != "prefab") {
                return context.project.model(source).map(Err);
            }
            let prefab = context.project.open(&path)?;
            match self.open.contains(&prefab.identity()) || self.open.len() > MAX_DEPTH {
                true => Err("it holds itself".to_owned()),
                false => Ok(Ok(prefab)),
            }
        });
        let scope = match opened {
            Ok(Err(model)) => return Ok(self.add_model(&model, &name)),
            Ok(Ok(prefab)) => self.add_file(&prefab, context)?,
            Err(cause) => {
                if context.project.is_given && source.guid().is_some() {
                    let name = if name.is_empty() { source.text("guid") } else { &name };
                    context.notes.add("prefab", name, format_args!("it is left empty: {cause}"));
                }
                self.add_scope()
            }
        };
        let is_top = |&id: &Id| {
            [class::TRANSFORM, class::RECT_TRANSFORM].contains(&self.objects[id].class)
                && self.follow(id, self.fields(id).field("m_Father")).is_none()
        };
        let mut tops = (first..self.objects.len()).filter(is_top);
        let (root, transform) = tops
            .find_map(|transform| Some((self.owner(transform)?, transform)))
            .unwrap_or_else(|| {
                let made = self.add_game_object(&name, Transform::IDENTITY, None, scope);
                self.objects[made.0].is_missing = true;
                made
            });
        Ok(Instance { scope, root, transform })
    }

    /// A game object and its transform.
    fn add_game_object(
        &mut self,
        name: &str,
        at: Transform,
        parent: Option<Id>,
        scope: usize,
    ) -> (Id, Id) {
        let object =
            self.add(class::GAME_OBJECT, Fields::default().with("m_Name", name).into(), scope);
        let fields = space::local_fields(at).with_some("m_Father", parent.map(reference));
        (object, self.add_component(class::TRANSFORM, object, fields))
    }

    fn add_component(&mut self, class: u32, to: Id, fields: Fields) -> Id {
        self.add(class, fields.with("m_GameObject", reference(to)).into(), self.objects[to].scope)
    }

    /// The objects that Unity makes of a model file.
    fn add_model(&mut self, file: &Rc<ModelFile>, name: &str) -> Instance {
        let (scope, rig) = (self.add_scope(), file.model.rig());
        let at = file.top.map_or(Transform::IDENTITY, |top| file.rest(top));
        let (root, transform) = self.add_game_object(name, at, None, scope);
        let mut made = vec![(root, transform); rig.nodes().len()];
        for index in rig.parents_first().filter(|&index| Some(index) != file.top) {
            let node = &rig.nodes()[index];
            let parent = node.parent().map_or(transform, |parent| made[parent].1);
            made[index] = self.add_game_object(node.name(), file.rest(index), Some(parent), scope);
        }
        let animator = self.add_component(class::ANIMATOR, root, Fields::default());
        let mut parts = vec![
            (None, class::GAME_OBJECT, root),
            (None, class::TRANSFORM, transform),
            (None, class::ANIMATOR, animator),
        ];
        self.objects[root].model = Some((file.clone(), None));
        for (index, &(object, transform)) in made.iter().enumerate() {
            self.objects[object].model = Some((file.clone(), Some(index)));
            let mut own = vec![(class::GAME_OBJECT, object), (class::TRANSFORM, transform)];
            let mesh = Fields::default().with("guid", &*file.guid).with("node", index as i64);
            let mesh = Fields::default().with("m_Mesh", mesh);
            if let Some(skin) = file.skin(index) {
                let bones: Value =
                    skin.joints().iter().map(|&joint| reference(made[joint].1)).collect();
                let fields = mesh.with("m_Bones", bones);
                let renderer = self.add_component(class::SKINNED_RENDERER, object, fields);
                own.push((class::SKINNED_RENDERER, renderer));
            } else if file.has_mesh(index) {
                let renderer = self.add_component(class::MESH_RENDERER, object, Fields::default());
                let filter = self.add_component(class::MESH_FILTER, object, mesh);
                own.push((class::MESH_FILTER, filter));
                // A mesh with blend shapes has the other renderer in Unity.
                own.extend(
                    [class::MESH_RENDERER, class::SKINNED_RENDERER].map(|it| (it, renderer)),
                );
            }
            parts.extend(own.into_iter().map(|(class, part)| (Some(index), class, part)));
        }
        for (node, class, part) in parts {
            for id in file.ids_of_part(node, class) {
                self.scopes[scope].entry(id).or_insert(part);
            }
        }
        Instance { scope, root, transform }
    }

    /// Learns the ids of an instance's root where they are unknown, as when its prefab is missing.
    /// Every instance overrides its root's name and place, so the targets of those overrides are the root.
    fn adopt_root(&mut self, instance: Instance, changes: &[Value]) {
        let ids = &mut self.scopes[instance.scope];
        let known: HashSet<_> =
            changes.iter().filter_map(|it| ids.get(&target(it))).copied().collect();
        let roots = [
            (instance.root, &["m_Name"][..]),
            (instance.transform, &["m_RootOrder", "m_LocalPosition.x"]),
        ];
        for (part, paths) in roots.into_iter().filter(|(part, _)| !known.contains(part)) {
            let changed = paths
                .iter()
                .find_map(|path| changes.iter().find(|it| it.text("propertyPath") == *path));
            changed.into_iter().for_each(|change| _ = ids.entry(target(change)).or_insert(part));
        }
    }

    /// An instance's object, or one in its place if the source does not have it.
    fn part(&mut self, instance: Instance, class: u32, id: i64) -> Id {
        if let Some(&part) = self.scopes[instance.scope].get(&id).filter(|_| id != 0) {
            return part;
        }
        let knows_root = self.scopes[instance.scope].values().any(|&part| part == instance.root);
        let part = match class {
            class::GAME_OBJECT if knows_root => {
                let parent = Some(instance.transform);
                self.add_game_object("", Transform::IDENTITY, parent, instance.scope).0
            }
            class::GAME_OBJECT => instance.root,
            class::TRANSFORM | class::RECT_TRANSFORM => return instance.transform,
            _ => self.add_component(class, instance.root, Fields::default()),
        };
        *self.scopes[instance.scope].entry(id).or_insert(part) =
            if id == 0 { instance.root } else { part };
        part
    }

    /// The overrides' own references are in `outer`.
    fn apply(&mut self, instance: Instance, overrides: &Value, outer: usize) {
        let link = |scene: &Self, to: &Value| match to.guid() {
            Some(_) => to.clone(),
            None => scene.resolve(outer, to).map(reference).unwrap_or_default(),
        };
        self.set(instance.transform, "m_Father", link(self, overrides.field("m_TransformParent")));
        for change in overrides.list("m_Modifications") {
            let Some(&part) = self.scopes[instance.scope].get(&target(change)) else { continue };
            let value = change.reference(&["objectReference"]).map(|to| link(self, to));
            self.set(
                part,
                change.text("propertyPath"),
                value.unwrap_or(change.field("value").clone()),
            );
        }
        for removed in
            ["m_RemovedComponents", "m_RemovedGameObjects"].map(|key| overrides.list(key)).concat()
        {
            if let Some(&part) = self.scopes[instance.scope].get(&removed.id()) {
                self.objects[part].is_removed = true;
            }
        }
    }

    fn set(&mut self, object: Id, path: &str, value: Value) {
        let path: Vec<&str> = path.split('.').collect();
        if path.len() <= MAX_DEPTH {
            self.objects[object].fields = with(&self.objects[object].fields, &path, value);
        }
    }
}

fn changes(instance: &Value) -> &[Value] {
    instance.field("m_Modification").list("m_Modifications")
}

fn target(change: &Value) -> i64 {
    change.field("target").id()
}

/// `old` with a value at one of Unity's property paths, such as `m_Materials.Array.data[0]`.
fn with(old: &Value, path: &[&str], value: Value) -> Value {
    let items = || old.as_list().unwrap_or_default().to_vec();
    match path {
        [] => value,
        ["Array", "size"] => {
            let (mut items, size) = (items(), value.spelling().and_then(|it| it.parse().ok()));
            items.resize(size.unwrap_or(items.len()).min(MAX_LIST), Value::Null);
            items.into_iter().collect()
        }
        ["Array", item, rest @ ..] => {
            let index =
                item.strip_prefix("data[").and_then(|it| it.strip_suffix(']')?.parse().ok());
            let Some(index) = index.filter(|index: &usize| *index < MAX_LIST) else {
                return old.clone();
            };
            let mut items = items();
            items.resize(items.len().max(index + 1), Value::Null);
            items[index] = with(&items[index], rest, value);
            items.into_iter().collect()
        }
        [key, rest @ ..] => {
            let mut map: Map = old.as_map().cloned().unwrap_or_default();
            map.insert((*key).into(), with(old.field(key), rest, value));
            Value::Map(Arc::new(map))
        }
    }
}
