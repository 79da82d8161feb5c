//! Finds a Unity project's files by their GUIDs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Result;
use super::asset::{Asset, Data};
use crate::document::Value;
use crate::files::import::ImportError;

/// Folders that Unity makes for itself.
const GENERATED: [&str; 4] = ["Library", "Temp", "Logs", "obj"];

pub(super) struct Project {
    paths: HashMap<String, PathBuf>,
    opened: HashMap<PathBuf, std::result::Result<Rc<Asset>, String>>,
}

impl Project {
    /// Reads every `.meta` file under a folder. Links to folders are not followed.
    pub(super) fn scan(root: &Path) -> Result<Self> {
        let (mut paths, mut folders) = (HashMap::new(), vec![root.to_owned()]);
        while let Some(folder) = folders.pop() {
            let entries = std::fs::read_dir(&folder).map_err(|error| {
                ImportError::in_file(&folder, format_args!("the folder cannot be read: {error}"))
            })?;
            let mut entries: Vec<_> = entries.flatten().collect();
            entries.sort_by_key(std::fs::DirEntry::file_name);
            for entry in entries {
                let (path, name) = (entry.path(), entry.file_name());
                let is_generated =
                    folder == root && GENERATED.iter().any(|generated| name == *generated);
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.extend(
                        (!is_generated && !name.as_encoded_bytes().starts_with(b"."))
                            .then_some(path),
                    );
                } else if path.extension().is_some_and(|extension| extension == "meta") {
                    let file = path.with_extension("");
                    paths.extend(guid_of(&file).map(|guid| (guid, file)));
                }
            }
        }
        Ok(Self { paths, opened: HashMap::new() })
    }

    /// The text asset at a path, or why it cannot be read.
    pub(super) fn open(&mut self, path: &Path) -> std::result::Result<Rc<Asset>, String> {
        let open = || Asset::open(path).map(Rc::new).map_err(|error| error.to_string());
        self.opened.entry(path.to_owned()).or_insert_with(open).clone()
    }
}

/// The file that a reference names, or why it is not known.
pub(super) fn locate(
    project: Option<&Project>,
    reference: &Value,
) -> std::result::Result<PathBuf, String> {
    let guid = reference.guid().ok_or("none was assigned in Unity")?;
    let project = project.ok_or("it is in another file, and no project was given")?;
    project
        .paths
        .get(guid)
        .cloned()
        .ok_or_else(|| format!("no file of the project has the GUID {guid}"))
}

/// The name of the file that a reference names, without its extension.
pub(super) fn stem(project: Option<&Project>, reference: &Value) -> Option<String> {
    Some(locate(project, reference).ok()?.file_stem()?.to_string_lossy().into_owned())
}

/// The GUID in the `.meta` file beside a file.
pub(super) fn guid_of(file: &Path) -> Option<String> {
    let meta = file.with_added_extension("meta");
    let text = std::fs::read(Some(meta).filter(|meta| meta.is_file())?).ok()?;
    String::from_utf8_lossy(&text)
        .lines()
        .find_map(|line| Some(line.strip_prefix("guid:")?.trim().to_owned()))
}
