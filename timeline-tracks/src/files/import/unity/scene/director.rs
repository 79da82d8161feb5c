//! A scene's directors, which bind a timeline's tracks and references to objects.

use std::path::Path;

use super::super::asset::{Asset, Data};
use super::super::project;
use super::{Id, Result, Scene, class};
use crate::document::Value;
use crate::files::import::ImportError;

impl Scene {
    /// The director that plays the timeline: by the timeline's GUID, or else by the tracks that it
    /// binds. Of several, one that is active comes first.
    pub fn director(
        &self,
        timeline: &Asset,
        path: &Path,
        has_project: bool,
    ) -> Result<SceneDirector> {
        let mut all: Vec<_> = self.of_class(class::DIRECTOR).map(SceneDirector).collect();
        all.sort_by_key(|director| {
            let mut lineage =
                self.owner(director.0).into_iter().flat_map(|it| self.hierarchy.lineage(it));
            lineage.any(|object| !self.is_active(object))
        });
        let binds_a_track = |director: &&SceneDirector| {
            let mut bindings = self.fields(director.0).list("m_SceneBindings").iter();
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
pub(in super::super) struct SceneDirector(pub Id);

impl SceneDirector {
    /// The reference to the timeline that it plays.
    pub fn asset(self, scene: &Scene) -> &Value {
        scene.fields(self.0).field("m_PlayableAsset")
    }

    /// The value of `wrap`, unless that is the default.
    pub fn wrap(self, scene: &Scene) -> Option<&'static str> {
        match scene.fields(self.0).whole("m_WrapMode") {
            1 => Some("loop"),
            2 => Some("none"),
            _ => None,
        }
    }

    /// The game object that a track is bound to. A director keeps the bindings of timelines that it
    /// once played, and a copy of a timeline has the same ids.
    pub fn bound_to(self, scene: &Scene, track: i64) -> Option<Id> {
        let is_it = |key: &Value| {
            key.id() == track && key.guid().is_none_or(|it| Some(it) == self.asset(scene).guid())
        };
        let mut bindings = scene.fields(self.0).list("m_SceneBindings").iter();
        let binding = bindings.find(|binding| is_it(binding.field("key")))?;
        scene.game_object(self.0, binding.field("value"))
    }

    /// The game object behind a clip's exposed reference.
    pub fn exposed(self, scene: &Scene, reference: &Value) -> Option<Id> {
        let name = reference.text("exposedName");
        // An override writes an entry as a pair.
        let entries = scene.fields(self.0).field("m_ExposedReferences").list("m_References");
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
        scene.game_object(self.0, found?)
    }
}
