//! The sounds and models that an imported sequence refers to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use timeline_document::paths;

use super::on_disk;
use crate::tracks::audio::AudioSource;

/// Tries each sound once, and keeps its length in seconds.
#[derive(Default)]
pub(super) struct Sounds(HashMap<PathBuf, Result<f64, String>>);

impl Sounds {
    /// The sound's path as the sequence at `output` must write it, and its length. Or else why it cannot be played.
    pub(super) fn refer(&mut self, sound: &Path, output: &Path) -> Result<(String, f64), String> {
        let open = || {
            AudioSource::from_asset(&on_disk(sound))
                .map(|sound| sound.duration().as_secs_f64())
                .map_err(|problem| problem.message().to_owned())
        };
        let length = self.0.entry(sound.to_owned()).or_insert_with(open).clone()?;
        Ok((refer(sound, output)?, length))
    }
}

/// A file's path as the sequence at `output` must write it.
pub(super) fn refer(file: &Path, output: &Path) -> Result<String, String> {
    let folder = output.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // A file that the import makes is not there yet.
    let planned =
        || Some(folder.canonicalize().ok()?.join(file.strip_prefix(output.parent()?).ok()?));
    let ends = folder.canonicalize().ok().zip(file.canonicalize().ok().or_else(planned));
    ends.and_then(|(folder, file)| paths::relative(&folder, &file))
        .filter(|path| !path.contains(is_unwritable))
        .ok_or_else(|| "its path cannot be written in a sequence".to_owned())
}

/// Whether a path in a sequence cannot hold this character.
pub(super) fn is_unwritable(c: char) -> bool {
    c.is_control() || c == '\\'
}
