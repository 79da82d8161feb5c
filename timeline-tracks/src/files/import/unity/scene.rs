//! A director in a scene or a prefab, which binds a timeline's tracks and references to objects.

use std::rc::Rc;

use super::Result;
use super::asset::{Asset, Data};
use super::project::{self, Project};
use crate::document::Value;
use crate::files::import::ImportError;

const DIRECTOR_CLASS: u32 = 320;

#[derive(Clone)]
pub(super) struct Binder {
    scene: Rc<Asset>,
    id: i64,
    director: Value,
}

impl Binder {
    /// The first director that plays the timeline: by the timeline's GUID, or else by the tracks that it binds.
    pub(super) fn find(scene: &Rc<Asset>, timeline: &Asset) -> Result<Self> {
        let (guid, all) = (project::guid_of(timeline.path()), Self::all(scene)?);
        let binds_a_track = |binder: &&Self| {
            binder
                .director
                .list("m_SceneBindings")
                .iter()
                .any(|binding| timeline.has(binding.field("key").id()))
        };
        let found = match guid {
            Some(guid) => all.iter().find(|binder| binder.asset().guid() == Some(&guid)),
            None => all.iter().find(binds_a_track).or(all.first().filter(|_| all.len() == 1)),
        };
        let refuse = || {
            ImportError::in_file(
                scene.path(),
                format_args!("none of its directors plays `{}`", timeline.path().display()),
            )
        };
        found.cloned().ok_or_else(refuse)
    }

    pub(super) fn all(scene: &Rc<Asset>) -> Result<Vec<Self>> {
        let binder = |id| {
            Some(scene.object(id).transpose()?.map(|director| Self {
                scene: Rc::clone(scene),
                id,
                director,
            }))
        };
        scene.ids_of_class(DIRECTOR_CLASS).filter_map(binder).collect()
    }

    pub(super) fn key(&self) -> (std::path::PathBuf, i64) {
        (self.scene.identity(), self.id)
    }

    /// The reference to the timeline that it plays.
    pub(super) fn asset(&self) -> &Value {
        self.director.field("m_PlayableAsset")
    }

    /// The value of `wrap`, unless that is the default.
    pub(super) fn wrap(&self) -> Option<&'static str> {
        match self.director.whole("m_WrapMode") {
            1 => Some("loop"),
            2 => Some("none"),
            _ => None,
        }
    }

    /// The game object that a track is bound to.
    pub(super) fn bound_to(&self, track: i64) -> Option<i64> {
        let binding = self
            .director
            .list("m_SceneBindings")
            .iter()
            .find(|binding| binding.field("key").id() == track)?;
        self.game_object(binding.field("value"))
    }

    /// The game object behind a clip's exposed reference.
    pub(super) fn exposed(&self, reference: &Value) -> Option<i64> {
        let name = reference.text("exposedName");
        self.game_object(
            self.director
                .field("m_ExposedReferences")
                .list("m_References")
                .iter()
                .find_map(|entry| entry.get(name))?,
        )
    }

    /// The director on a game object.
    pub(super) fn director_on(&self, game_object: i64) -> Result<Option<Self>> {
        Ok(Self::all(&self.scene)?
            .into_iter()
            .find(|binder| binder.director.field("m_GameObject").id() == game_object))
    }

    /// A component stands for its game object, and a part of a prefab for the prefab's instance.
    fn game_object(&self, reference: &Value) -> Option<i64> {
        let object = self.scene.follow(reference).ok()??;
        let owner = object.reference(&["m_GameObject"]);
        let instance = object
            .reference(&["m_PrefabInstance", "m_PrefabInternal"])
            .filter(|_| object.text("m_Name").is_empty());
        match owner.filter(|owner| owner.id() != reference.id()) {
            Some(owner)
                if self
                    .scene
                    .follow(owner)
                    .ok()?
                    .is_some_and(|owner| !owner.text("m_Name").is_empty()) =>
            {
                Some(owner.id())
            }
            _ => Some(instance.unwrap_or(reference).id()),
        }
    }

    pub(super) fn name_of(&self, game_object: i64, project: Option<&Project>) -> Option<String> {
        let object = self.scene.object(game_object).ok()??;
        let renamed = object
            .field("m_Modification")
            .list("m_Modifications")
            .iter()
            .find(|change| change.text("propertyPath") == "m_Name");
        let name = renamed.map_or(object.text("m_Name"), |change| change.text("value"));
        let prefab =
            || project::stem(project, object.reference(&["m_SourcePrefab", "m_ParentPrefab"])?);
        Some(name.to_owned()).filter(|name| !name.is_empty()).or_else(prefab)
    }
}
