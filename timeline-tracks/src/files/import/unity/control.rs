//! Control clips, which turn an object or a prefab on, and play the timeline of its director.

use std::ops::Range;

use timeline_core::Timeline;

use super::actors::ActorKey;
use super::asset::Data;
use super::project::Found;
use super::scene::{Context, Id, SceneDirector};
use super::script::own_fields;
use super::{Converter, class, staging};
use crate::document::Value;
use crate::files::import::draft::Fields;
use crate::files::import::media::is_unwritable;

impl Converter<'_> {
    /// Imports the timeline that a control clip plays, to a file beside the output. `span` is the
    /// clip's, unless it is muted. Returns the clip's default name.
    pub(super) fn control(
        &mut self,
        name: &str,
        asset: &Value,
        span: Option<Range<f64>>,
        source: &mut Fields,
    ) -> String {
        let object = self.controlled_object(asset);
        if let Ok(&object) = object.as_ref() {
            let is_own = self.director.and_then(|it| self.import.scene.owner(it.0)) == Some(object);
            let is_made = asset.reference(&["prefabGameObject"]).is_some();
            if is_made || (asset.text("active") != "0" && !is_own && span.is_some()) {
                self.controlled.entry(object).or_default().add(span);
            }
        }
        match object
            .and_then(|object| self.director_of(object, asset))
            .and_then(|it| self.nested_file(it))
        {
            Ok(file) => {
                source.set("sequence", &*file);
                String::new()
            }
            Err(cause) => {
                let placeholder =
                    self.import.notes.set_placeholder(source, name, "sequence", &cause);
                let prefab = asset.field("prefabGameObject").guid();
                let script =
                    own_fields(asset, &[]).filter(|_| asset.get("sourceGameObject").is_none());
                source.set_some("x-unity-prefab", prefab).set_some("x-data", script);
                placeholder
            }
        }
    }

    /// An activation track for each object that control clips turn on, if it is seen and has none.
    pub(super) fn controlled_activation(&mut self) -> Vec<Fields> {
        let mut tracks = Vec::new();
        for (object, spans) in std::mem::take(&mut self.controlled) {
            if !self.survey.active.contains_key(&object) {
                if self.import.has_mesh(object) {
                    let actor = self.actor(ActorKey::Bound(object), "controlled");
                    tracks.push(staging::activation(&actor, &spans, self.grid));
                }
                self.survey.active.insert(object, spans);
            }
        }
        tracks
    }

    /// The clip's object. A prefab is put into the scene, under that.
    fn controlled_object(&mut self, asset: &Value) -> Found<Id> {
        let import = &mut *self.import;
        let bound =
            self.director.map(|it| it.exposed(&import.scene, asset.field("sourceGameObject")));
        let Some(prefab) = asset.reference(&["prefabGameObject"]) else {
            let bound = bound.ok_or("its object is in a scene, and none was given")?;
            return Ok(bound.ok_or("the scene binds no object to it")?);
        };
        import.project.locate(prefab)?;
        let mut context = Context { project: &mut import.project, notes: &mut import.notes };
        import.scene.instantiate(prefab, bound.flatten(), &mut context).map_err(|it| it.to_string())
    }

    fn director_of(&mut self, object: Id, asset: &Value) -> Found<SceneDirector> {
        let scene = &self.import.scene;
        let searched = if asset.is_on("searchHierarchy") {
            scene.hierarchy.subtree(object)
        } else {
            vec![object]
        };
        let directors =
            searched.into_iter().flat_map(|it| scene.hierarchy.components(it, class::DIRECTOR));
        let mut directors = directors
            .map(SceneDirector)
            .filter(|it| Some(*it) != self.director && asset.text("updateDirector") != "0");
        let first = directors
            .next()
            .ok_or("its object has no director, and particles are left to the host")?;
        if directors.next().is_some() {
            self.import.notes.add(
                "object",
                scene.name(object),
                "only the first of its directors is played",
            );
        }
        Ok(first)
    }

    fn nested_file(&mut self, director: SceneDirector) -> Found<String> {
        let import = &mut *self.import;
        if let Some(draft) = import.drafts.iter().find(|it| it.director == Some(director)) {
            return Ok(draft.path.file_name().unwrap_or_default().to_string_lossy().into_owned());
        }
        let path = import.project.locate(director.asset(&import.scene))?;
        let asset = import.project.open(&path)?;
        if import.open.contains(&asset.identity()) || import.open.len() > Timeline::MAX_NESTING {
            return Err("it plays a timeline that it is itself inside".to_owned());
        }
        let own = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let own = import.file_names.take(&own.replace(is_unwritable, "_"), "nested");
        let file = format!("{}.{own}.yaml", import.stem());
        let (drafts, open) = (import.drafts.len(), import.open.len());
        if let Err(error) =
            import.sequence(&asset, Some(director), import.output.with_file_name(&file))
        {
            import.drafts.truncate(drafts);
            import.open.truncate(open);
            return Err(error.to_string());
        }
        Ok(file)
    }
}
