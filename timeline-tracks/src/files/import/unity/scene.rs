//! A scene as Unity has it once it is open: every prefab and model put in, and their overrides applied.

mod director;
mod hierarchy;
mod instance;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub(super) use director::SceneDirector;
use hierarchy::Hierarchy;

use super::asset::{Asset, Data};
use super::model_file::ModelFile;
use super::project::Project;
use super::{Result, class};
use crate::document::Value;
use crate::files::import::draft::Notes;

/// Counting each prefab's objects once for each instance.
const MAX_OBJECTS: usize = 2_000_000;

/// An object's place in [`Scene::objects`].
pub(super) type Id = usize;

/// A file's ids, for one instance of that file.
type FileIds = HashMap<i64, Id>;

pub(super) struct Object {
    pub class: u32,
    pub fields: Value,
    /// The scope in which its references are meant.
    scope: usize,
    /// Whether an instance's overrides have taken it away.
    is_removed: bool,
    /// Whether it stands for a prefab or a model that could not be read.
    pub is_missing: bool,
    /// For a game object that a model file has made, the file, and the node unless it is the root.
    pub model: Option<(Rc<ModelFile>, Option<usize>)>,
}

/// Empty where none was given.
#[derive(Default)]
pub(super) struct Scene {
    pub objects: Vec<Object>,
    /// Worked out anew whenever a scene or a prefab has been put in whole.
    pub hierarchy: Hierarchy,
    scopes: Vec<FileIds>,
    /// The files being put in, outermost first.
    open: Vec<PathBuf>,
}

/// What putting a file in needs besides the scene.
pub(super) struct Context<'a> {
    pub project: &'a mut Project,
    pub notes: &'a mut Notes,
}

/// A reference to an object of the scene, which means the same in any scope.
pub(super) fn reference(id: Id) -> Value {
    [("object", Value::from(id as i64))].into_iter().collect()
}

impl Scene {
    pub fn open(path: &Path, context: &mut Context) -> Result<Self> {
        let mut scene = Self::default();
        scene.add_file(&Asset::open(path)?, context)?;
        Ok(Self { hierarchy: Hierarchy::of(&scene), ..scene })
    }

    /// Puts in a scene's or a prefab's objects, and returns its scope.
    fn add_file(&mut self, file: &Asset, context: &mut Context) -> Result<usize> {
        let (scope, mut instances, mut stripped) = (self.add_scope(), Vec::new(), Vec::new());
        for (id, class, is_marked_stripped) in file.headings() {
            let fields = match class {
                // A broken script is no reason to lose the scene.
                class::SCRIPT => file.object(id).unwrap_or_default().unwrap_or_default(),
                // These can have megabytes of numbers, none of which is read.
                class::MESH | 28 | 198 | 199 => file.owner(id),
                _ => file.object(id)?.unwrap_or_default(),
            };
            if class == class::PREFAB_INSTANCE {
                // Before 2018.3 a prefab's file described itself with one.
                if !fields.is_on("m_IsPrefabParent") && !fields.is_on("m_IsPrefabAsset") {
                    instances.push((id, fields));
                }
            } else if is_marked_stripped {
                stripped.push((id, class, fields));
            } else {
                let object = self.add(class, fields, scope);
                self.scopes[scope].insert(id, object);
            }
        }
        if self.objects.len() > MAX_OBJECTS {
            let cause = format!("with its prefabs it is past the limit of {MAX_OBJECTS} objects");
            return Err(file.error(cause));
        }
        self.open.push(file.identity());
        let added = self.add_instances(scope, &instances, &stripped, context);
        self.open.pop();
        added.map(|()| scope)
    }

    fn add_scope(&mut self) -> usize {
        self.scopes.push(FileIds::new());
        self.scopes.len() - 1
    }

    fn add(&mut self, class: u32, fields: Value, scope: usize) -> Id {
        self.objects.push(Object {
            class,
            fields,
            scope,
            is_removed: false,
            is_missing: false,
            model: None,
        });
        self.objects.len() - 1
    }

    pub fn fields(&self, id: Id) -> &Value {
        &self.objects[id].fields
    }

    /// The object that a reference among the fields of `from` names, if it is in the scene.
    pub fn follow(&self, from: Id, reference: &Value) -> Option<Id> {
        self.resolve(self.objects[from].scope, reference)
    }

    fn resolve(&self, scope: usize, reference: &Value) -> Option<Id> {
        let id = match reference.text("object").parse() {
            Ok(id) => id,
            Err(_) if reference.guid().is_some() => return None,
            Err(_) => *self.scopes[scope].get(&reference.id())?,
        };
        self.objects.get(id).filter(|object| !object.is_removed).map(|_| id)
    }

    /// The game object that an object is, or is a component of.
    pub fn owner(&self, id: Id) -> Option<Id> {
        let is_game_object = |id: &Id| self.objects[*id].class == class::GAME_OBJECT;
        let owner = || self.follow(id, self.fields(id).field("m_GameObject"));
        Some(id).filter(is_game_object).or_else(owner).filter(is_game_object)
    }

    /// The game object behind a reference among the fields of `from`.
    pub fn game_object(&self, from: Id, reference: &Value) -> Option<Id> {
        self.owner(self.follow(from, reference)?)
    }

    pub fn of_class(&self, class: u32) -> impl Iterator<Item = Id> {
        let objects = self.objects.iter().enumerate();
        objects.filter(move |(_, it)| it.class == class && !it.is_removed).map(|(id, _)| id)
    }

    pub fn name(&self, object: Id) -> &str {
        self.fields(object).text("m_Name")
    }

    /// Whether it is active itself, whatever its parents are.
    pub fn is_active(&self, object: Id) -> bool {
        self.fields(object).text("m_IsActive") != "0"
    }

    /// A game object's components of a class, unless they are turned off.
    pub fn enabled(&self, object: Id, class: u32) -> impl Iterator<Item = Id> {
        let all = self.hierarchy.components(object, class);
        all.filter(|&component| self.fields(component).text("m_Enabled") != "0")
    }

    pub fn renderer(&self, object: Id) -> Option<Id> {
        let mut all = [class::MESH_RENDERER, class::SKINNED_RENDERER].into_iter();
        all.find_map(|class| self.enabled(object, class).next())
    }
}
