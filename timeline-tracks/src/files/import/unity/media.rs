//! What Unity's audio and control clips play, and the curves on the parameters of tracks and clips.

use timeline_core::Timeline;

use super::asset::Data;
use super::curve::{self, Key};
use super::scene::Binder;
use super::script::own_fields;
use super::{Converter, Result, project};
use crate::document::Value;
use crate::files::import::draft::{Fields, single, tidy};

impl Converter<'_, '_> {
    /// Returns the name that the clip has by default.
    pub(super) fn sound(&mut self, name: &str, asset: &Value, source: &mut Fields) -> String {
        let path = project::locate(self.import.project.as_ref(), asset.field("m_Clip"));
        let default_name = match path
            .and_then(|path| Ok((self.import.sounds.refer(&path, self.import.output)?, path)))
        {
            Ok((written, path)) => {
                source.set("file", &*written);
                path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
            }
            Err(cause) => {
                self.import.notes.add(
                    "clip",
                    name,
                    format_args!("its sound is a placeholder: {cause}"),
                );
                source.set("placeholder", &*tidy(name, "sound"));
                tidy(name, "sound")
            }
        };
        let volume =
            asset.field("m_ClipProperties").number("volume").map(|volume| volume.clamp(0.0, 1.0));
        source
            .set_flag("loop", asset.is_on("m_Loop"))
            .set_some("volume", volume.filter(|volume| *volume != 1.0).map(single));
        default_name
    }

    pub(super) fn audio_levels(
        &mut self,
        object: &Value,
        track: &mut Fields,
        is_placed_nowhere: bool,
    ) -> Result<()> {
        let (levels, name) = (object.field("m_TrackProperties"), object.text("m_Name"));
        track.set_some(
            "volume",
            levels
                .number("volume")
                .map(|volume| volume.clamp(0.0, 1.0))
                .filter(|volume| *volume != 1.0)
                .map(single),
        );
        track.set_some(
            "pan",
            levels
                .number("stereoPan")
                .map(|pan| pan.clamp(-1.0, 1.0))
                .filter(|pan| *pan != 0.0)
                .map(single),
        );
        if is_placed_nowhere {
            self.import.notes.add(
                "track",
                name,
                "it was spatial, but its source is not known; give it an `actor`",
            );
        } else if levels.number("spatialBlend").is_some_and(|blend| blend > 0.0 && blend < 1.0) {
            self.import.notes.add("track", name, "it was partly spatial, and is now wholly so");
        }
        self.audio_curves(object.reference(&["m_Curves"]), track)
    }

    pub(super) fn audio_curves(
        &mut self,
        reference: Option<&Value>,
        fields: &mut Fields,
    ) -> Result<()> {
        for (attribute, mut keys) in self.parameter_curves(reference)? {
            let (key, least) = match &*attribute {
                "volume" => ("volume", 0.0),
                "stereoPan" if fields.has("type") => ("pan", -1.0),
                _ => {
                    self.import.notes.add(
                        "curve",
                        &attribute,
                        "it has no meaning for sound here, and is left out",
                    );
                    continue;
                }
            };
            keys.iter_mut().for_each(|key| key.value[0] = key.value[0].clamp(least, 1.0));
            let mut keyed = Fields::default();
            keyed.set_list("keys", curve::write(&keys, Some(self.grid)));
            fields.set(key, keyed);
        }
        Ok(())
    }

    /// Keeps the curves on parameters that only the host knows the meaning of.
    pub(super) fn keep_curves(
        &mut self,
        reference: Option<&Value>,
        (what, name): (&str, &str),
        fields: &mut Fields,
    ) -> Result<()> {
        let mut kept = Fields::default();
        for (attribute, keys) in self.parameter_curves(reference)? {
            self.import.notes.add(
                what,
                name,
                "the curves on its parameters are kept as `x-curves`, and are not played",
            );
            kept.set_list(&attribute, curve::write(&keys, Some(self.grid)));
        }
        fields.set_map("x-curves", kept);
        Ok(())
    }

    fn parameter_curves(&self, reference: Option<&Value>) -> Result<Vec<(String, Vec<Key>)>> {
        let clip = reference
            .map(|reference| self.asset.follow(reference))
            .transpose()?
            .flatten()
            .unwrap_or_default();
        let curves = clip.list("m_FloatCurves").iter().map(|entry| {
            (tidy(entry.text("attribute"), "value"), curve::read(entry.field("curve"), 1))
        });
        Ok(curves.filter(|(_, keys)| !keys.is_empty()).collect())
    }

    /// Imports the timeline that a control clip plays, to a file beside the output. Returns the clip's default name.
    pub(super) fn nested(
        &mut self,
        name: &str,
        asset: &Value,
        source: &mut Fields,
    ) -> Result<String> {
        match self.nested_director(asset)?.and_then(|binder| self.nested_file(binder)) {
            Ok(file) => {
                source.set("sequence", &*file);
                Ok(String::new())
            }
            Err(cause) => {
                self.import.notes.add(
                    "clip",
                    name,
                    format_args!("its sequence is a placeholder: {cause}"),
                );
                let prefab = asset.field("prefabGameObject").guid();
                let script =
                    own_fields(asset, &[]).filter(|_| asset.get("sourceGameObject").is_none());
                source
                    .set("placeholder", &*tidy(name, "sequence"))
                    .set_some("x-unity-prefab", prefab)
                    .set_some("x-data", script);
                Ok(tidy(name, "sequence"))
            }
        }
    }

    fn nested_director(&mut self, asset: &Value) -> Result<std::result::Result<Binder, String>> {
        let no_director = || {
            "its object has no director, and particles and activation are left to the host"
                .to_owned()
        };
        if let Some(prefab) = asset.reference(&["prefabGameObject"]) {
            let path = project::locate(self.import.project.as_ref(), prefab);
            let prefab = path
                .and_then(|path| self.import.project.as_mut().ok_or_else(String::new)?.open(&path));
            let directors =
                prefab.and_then(|prefab| Binder::all(&prefab).map_err(|error| error.to_string()));
            return Ok(directors
                .and_then(|directors| directors.into_iter().next().ok_or_else(no_director)));
        }
        let Some(binder) = &self.binder else {
            return Ok(Err("its object is in a scene, and none was given".to_owned()));
        };
        let Some(game_object) = binder.exposed(asset.field("sourceGameObject")) else {
            return Ok(Err("the scene binds no object to it".to_owned()));
        };
        Ok(binder
            .director_on(game_object)?
            .filter(|_| asset.text("updateDirector") != "0")
            .ok_or_else(no_director))
    }

    fn nested_file(&mut self, binder: Binder) -> std::result::Result<String, String> {
        let import = &mut *self.import;
        if let Some(file) = import.nested.get(&binder.key()) {
            return Ok(file.clone());
        }
        let path = project::locate(import.project.as_ref(), binder.asset())?;
        let asset = import.project.as_mut().ok_or_else(String::new)?.open(&path)?;
        if import.open.contains(&asset.identity()) || import.open.len() > Timeline::MAX_NESTING {
            return Err("it plays a timeline that it is itself inside".to_owned());
        }
        let plain = |stem: Option<&std::ffi::OsStr>| {
            stem.unwrap_or_default()
                .to_string_lossy()
                .replace(|c: char| c.is_control() || c == '\\', "_")
        };
        let file = format!(
            "{}.{}.yaml",
            plain(import.output.file_stem()),
            import.file_names.take(&plain(path.file_stem()).to_lowercase(), "nested")
        );
        let (key, files, open) = (binder.key(), import.files.len(), import.open.len());
        if let Err(error) =
            import.sequence(&asset, Some(binder), import.output.with_file_name(&file))
        {
            import.nested.retain(|_, name| {
                import.files[..files].iter().any(|(path, _)| path.ends_with(&*name))
            });
            import.files.truncate(files);
            import.open.truncate(open);
            return Err(error.to_string());
        }
        import.nested.insert(key, file.clone());
        Ok(file)
    }
}
