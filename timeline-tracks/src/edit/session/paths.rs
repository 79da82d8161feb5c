//! The names by which a sequence finds other files.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use timeline_document::paths;

use super::EditSession;
use crate::{
    document::Document,
    edit::{outline::is_opaque, tree::Tree},
    kind::AssetFile,
    sequence::Loader,
};

/// What is under these keys is no file's name, even if it reads like one.
const NOT_FILES: [&str; 5] = ["name", "during", "text", "speaker", "placeholder"];

impl EditSession {
    /// What the sequence would write to name a file.
    pub fn name_of(&self, file: impl AsRef<Path>) -> String {
        name_in(&self.view.loader().file(self.path()), file.as_ref())
    }
}

/// Changes the relative paths of a tree that is at `from`, so that they find the same files from `to`.
pub(super) fn rebase(tree: &mut Tree, loader: &Loader, from: &Path, to: &Path) {
    let (old, new) = (loader.file(from), loader.file(to));
    if absolute(from).parent() == absolute(to).parent() {
        return;
    }
    let files = loader.files_of(&Document::new(from, tree.value().clone()));
    let files: HashSet<_> = files.into_iter().skip(1).collect();
    tree.respell(&|keys: &[Arc<str>], text| {
        let file = old.sibling(text).ok().filter(|_| Path::new(text).is_relative())?;
        // Outside `tracks`, the second key is a name that the user chose.
        let skipped = if keys.first().is_some_and(|it| &**it == "tracks") { 1 } else { 2 };
        // Elsewhere than on a clip, `id` is the locale of Indonesian.
        let is_id = matches!(keys, [.., list, key] if &**list == "clips" && &**key == "id");
        let is_own = keys.first().is_some_and(|it| is_opaque(it));
        let is_file = files.contains(file.path())
            && !is_id
            && !is_own
            && keys.iter().skip(skipped).all(|key| !NOT_FILES.contains(&&**key) && !is_opaque(key));
        (is_file || matches!(keys, [key] if &**key == "$schema"))
            .then(|| name_in(&new, file.path()))
    });
}

/// The path from a sequence to a file. It keeps to the links that the file was named by, unless
/// `..` would then lead elsewhere.
fn name_in(sequence: &AssetFile, file: &Path) -> String {
    let identity = |path: &Path| sequence.source().identity(path);
    let folder = sequence.path().with_file_name(".");
    let plain = relative(&folder, file);
    match sequence.sibling(&plain) {
        Ok(found) if identity(found.path()) == identity(file) || !file.exists() => plain,
        _ => relative(&identity(&folder), &identity(file)),
    }
}

/// With no `.` or `..`.
fn absolute(path: &Path) -> PathBuf {
    paths::without_dots(std::path::absolute(path).as_deref().unwrap_or(path))
}

fn relative(folder: &Path, file: &Path) -> String {
    let file = absolute(file);
    paths::relative(&absolute(folder), &file).unwrap_or_else(|| file.to_string_lossy().into())
}
