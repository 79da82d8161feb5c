//! What Unity's audio clips play, and the curves on the parameters of tracks and clips.

use super::asset::Data;
use super::curve::{self, Key};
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
            Ok(((written, _), path)) => {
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
}
