//! The files that a sequence includes, as they are edited.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use timeline_document::Overlay;

use super::View;
use crate::{
    document::{Document, Value},
    edit::tree::{Tree, lookup},
    sequence::Loader,
};

/// The loader that reads the files which `tree` includes as they are edited.
pub(super) fn with_edits(loader: &Loader, tree: &Tree) -> Loader {
    if tree.included.is_empty() {
        return loader.clone();
    }
    let edited = tree.included.iter().map(|it| (it.identity.clone(), it.tree.to_bytes()));
    let overlay = Overlay { beneath: loader.file("").source().clone(), replaced: edited.collect() };
    loader.clone().reading_through(Arc::new(overlay))
}

impl View {
    /// The files that it includes, directly or not. Where two define a name, the first here counts.
    fn included(&self) -> &[Document] {
        self.0.included.get_or_init(|| {
            let loader = with_edits(self.loader(), self.tree());
            let (mut found, mut seen) = (Vec::new(), HashSet::new());
            add_included(&loader, self.document(), &mut seen, &mut found);
            found.reverse();
            found
        })
    }

    fn roots(&self) -> impl Iterator<Item = (&Path, &Value)> {
        let included = std::iter::once_with(|| self.included()).flatten();
        let own = (self.path(), self.tree().value());
        [own].into_iter().chain(included.map(|it| (it.file(), it.root())))
    }

    /// The file that declares a name under a top-level key such as `actors` or `marks`, and what it
    /// says there. That is the sequence's own file, or one that it includes.
    pub fn declaration(&self, section: &str, name: &str) -> Option<(&Path, &Value)> {
        self.declarations(section, name).next()
    }

    /// The same, and then the declarations that it overrides.
    pub(in crate::edit) fn declarations(
        &self,
        section: &str,
        name: &str,
    ) -> impl Iterator<Item = (&Path, &Value)> {
        self.roots().filter_map(move |(file, root)| {
            Some((file, lookup(root.get(section)?.as_map()?, name)?))
        })
    }

    /// The names under a top-level key: the sequence's own, then those of the files that it includes.
    pub fn declared(&self, section: &str) -> Vec<&str> {
        let maps = self.roots().filter_map(|(_, root)| root.get(section)?.as_map());
        let mut seen = HashSet::new();
        maps.flat_map(|map| map.keys()).map(|it| &**it).filter(|it| seen.insert(*it)).collect()
    }
}

/// Adds each file after those that it includes, which is the order in which they are loaded.
fn add_included(
    loader: &Loader,
    document: &Document,
    seen: &mut HashSet<PathBuf>,
    found: &mut Vec<Document>,
) {
    let names = document.root().get("include");
    let names = names.map(|it| it.as_list().unwrap_or(std::slice::from_ref(it)));
    for name in names.into_iter().flatten().filter_map(Value::spelling) {
        if let Ok(file) = loader.file(document.file()).sibling(name)
            && seen.insert(file.source().identity(file.path()))
            && let Ok(included) = loader.document(file.path())
        {
            add_included(loader, &included, seen, found);
            found.push(included);
        }
    }
}
