//! A scene or a prefab, and its directors, which bind a timeline's tracks and references to objects.

use std::path::Path;

use super::asset::{Asset, Data};
use super::project;
use super::world::{Context, Hierarchy, Id, World};
use super::{Result, class};
use crate::document::Value;
use crate::files::import::ImportError;

/// Empty where none was given.
#[derive(Default)]
pub(super) struct Scene {
    pub world: World,
    pub hierarchy: Hierarchy,
}

impl Scene {
    pub(super) fn open(path: &Path, context: &mut Context) -> Result<Self> {
        let mut world = World::default();
        world.add_file(&Asset::open(path)?, context)?;
        Ok(Self { hierarchy: Hierarchy::of(&world), world })
    }

    /// Puts in a prefab under a game object, and returns its root.
    pub(super) fn instantiate(
        &mut self,
        prefab: &Value,
        under: Option<Id>,
        context: &mut Context,
    ) -> Result<Id> {
        let parent = under.and_then(|it| self.hierarchy.components(it, class::TRANSFORM).next());
        let root = self.world.instantiate(prefab, parent, context)?;
        self.hierarchy = Hierarchy::of(&self.world);
        Ok(root)
    }

    pub(super) fn name(&self, object: Id) -> &str {
        self.world.fields(object).text("m_Name")
    }

    /// Whether it is active itself, whatever its parents are.
    pub(super) fn is_active(&self, object: Id) -> bool {
        self.world.fields(object).text("m_IsActive") != "0"
    }

    /// A game object's components of a class, unless they are turned off.
    pub(super) fn enabled(&self, object: Id, class: u32) -> impl Iterator<Item = Id> {
        let all = self.hierarchy.components(object, class);
        all.filter(|&component| self.world.fields(component).text("m_Enabled") != "0")
    }

    pub(super) fn renderer(&self, object: Id) -> Option<Id> {
        let mut all = [class::MESH_RENDERER, class::SKINNED_RENDERER].into_iter();
        all.find_map(|class| self.enabled(object, class).next())
    }

    /// The director that plays the timeline: by the timeline's GUID, or else by the tracks that it
    /// binds. Of several, one that is active comes first.
    pub(super) fn director(
        &self,
        timeline: &Asset,
        path: &Path,
        has_project: bool,
    ) -> Result<SceneDirector> {
        let mut all: Vec<_> = self.world.of_class(class::DIRECTOR).map(SceneDirector).collect();
        all.sort_by_key(|director| {
            let mut lineage =
                self.world.owner(director.0).into_iter().flat_map(|it| self.hierarchy.lineage(it));
            lineage.any(|object| !self.is_active(object))
        });
        let binds_a_track = |director: &&SceneDirector| {
            let mut bindings = self.world.fields(director.0).list("m_SceneBindings").iter();
            bindings.any(|binding| timeline.has(binding.field("key").id()))
        };
        let found = match project::guid_of(timeline.path()) {
            Some(guid) => all.iter().find(|director| director.asset(self).guid() == Some(&guid)),
            None => all.iter().find(binds_a_track).or(all.first().filter(|_| all.len() == 1)),
        };
        let hint =
            if has_project { "" } else { "; one inside a prefab is found only with the project" };
        let cause = format!("none of its directors plays `{}`{hint}", timeline.path().display());
        found.copied().ok_or_else(|| ImportError::in_file(path, cause))
    }
}

/// A `PlayableDirector` component of the scene.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SceneDirector(pub Id);

impl SceneDirector {
    /// The reference to the timeline that it plays.
    pub(super) fn asset(self, scene: &Scene) -> &Value {
        scene.world.fields(self.0).field("m_PlayableAsset")
    }

    /// The value of `wrap`, unless that is the default.
    pub(super) fn wrap(self, scene: &Scene) -> Option<&'static str> {
        match scene.world.fields(self.0).whole("m_WrapMode") {
            1 => Some("loop"),
            2 => Some("none"),
            _ => None,
        }
    }

    /// The game object that a track is bound to. A director keeps the bindings of timelines that it
    /// once played, and a copy of a timeline has the same ids.
    pub(super) fn bound_to(self, scene: &Scene, track: i64) -> Option<Id> {
        let is_it = |key: &Value| {
            key.id() == track && key.guid().is_none_or(|it| Some(it) == self.asset(scene).guid())
        };
        let mut bindings = scene.world.fields(self.0).list("m_SceneBindings").iter();
        let binding = bindings.find(|binding| is_it(binding.field("key")))?;
        scene.world.game_object(self.0, binding.field("value"))
    }

    /// The game object behind a clip's exposed reference.
    pub(super) fn exposed(self, scene: &Scene, reference: &Value) -> Option<Id> {
        let name = reference.text("exposedName");
        // An override writes an entry as a pair.
        let entries = scene.world.fields(self.0).field("m_ExposedReferences").list("m_References");
        let found = entries.iter().find_map(|entry| {
            let own = entry
                .as_map()
                .and_then(|map| map.first())
                .filter(|it| **it.0 == *name)
                .map(|it| it.1);
            let is_it = entry
                .get("first")
                .map_or(own.is_some(), |key| key.spelling().unwrap_or(key.text("id")) == name);
            entry.get("second").or(own).filter(|_| is_it)
        });
        scene.world.game_object(self.0, found?)
    }
}
