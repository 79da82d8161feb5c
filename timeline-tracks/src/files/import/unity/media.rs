//! What Unity's audio clips play, and the curves on the parameters of tracks and clips.

use super::asset::Data;
use super::curve::{self, Key};
use super::{Converter, Result};
use crate::document::Value;
use crate::files::import::draft::{Fields, single, tidy};

/// The volume of a track or a clip, unless that is the default.
fn volume(properties: &Value) -> Option<Value> {
    properties.number("volume").filter(|volume| *volume < 1.0).map(|volume| single(volume.max(0.0)))
}

impl Converter<'_> {
    /// Returns the name that the clip has by default.
    pub(super) fn sound(&mut self, name: &str, asset: &Value, source: &mut Fields) -> String {
        let import = &mut *self.import;
        let found = import.project.locate(asset.field("m_Clip")).and_then(|path| {
            let (written, _) = import.sounds.refer(&path, &import.output)?;
            source.set("file", &*written);
            Ok(path.file_stem().unwrap_or_default().to_string_lossy().into_owned())
        });
        let default_name = found
            .unwrap_or_else(|cause| import.notes.set_placeholder(source, name, "sound", &cause));
        source
            .set_flag("loop", asset.is_on("m_Loop"))
            .set_some("volume", volume(asset.field("m_ClipProperties")));
        default_name
    }

    pub(super) fn audio_levels(
        &mut self,
        object: &Value,
        track: &mut Fields,
        is_placed_nowhere: bool,
    ) -> Result<()> {
        let (levels, name) = (object.field("m_TrackProperties"), object.text("m_Name"));
        let pan = levels.number("stereoPan").filter(|pan| *pan != 0.0);
        track.set_some("volume", volume(levels));
        track.set_some("pan", pan.map(|pan| single(pan.clamp(-1.0, 1.0))));
        let mut note = |note| self.import.notes.add("track", name, note);
        if is_placed_nowhere {
            note("it was spatial, but its source is not known; give it an `actor`");
        } else if levels.number("spatialBlend").is_some_and(|blend| blend > 0.0 && blend < 1.0) {
            note("it was partly spatial, and is now wholly so");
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
            fields.set(key, curve::keyed(&keys, Some(self.grid)));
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
        let Some(reference) = reference else { return Ok(Vec::new()) };
        let clip = self.asset.follow(reference)?.unwrap_or_default();
        let curves = clip.list("m_FloatCurves").iter().map(|entry| {
            (tidy(entry.text("attribute"), "value"), curve::read(entry.field("curve"), 1))
        });
        Ok(curves.filter(|(_, keys)| !keys.is_empty()).collect())
    }
}
