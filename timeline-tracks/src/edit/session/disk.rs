//! A session and its file.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{EditSession, UndoStep, load, paths, read};
use crate::{
    document::{Diagnostic, Diagnostics, Problem},
    edit::{
        EditError, SaveError, View,
        tree::{Included, Tree},
    },
    files::{Destination, FileSort, SEQUENCE, yaml},
    sequence::Loader,
};

/// The file that a session is on is its own to replace, whatever a merge has made of it.
const OWN: FileSort = FileSort::new("the sequence", |_, _| true);

/// The state that was last opened or saved.
pub(super) struct Saved {
    /// Its `included` are the files that have been saved with it.
    pub tree: Tree,
    /// `None` if there was no file.
    pub bytes: Option<Vec<u8>>,
}

impl EditSession {
    /// The file as it would be saved, in the encoding that it came in.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.view.tree().to_bytes()
    }

    /// Whether it, or a file that it includes, differs from what was last opened or saved.
    pub fn is_modified(&self) -> bool {
        !self.view.tree().is_written_as(&self.saved.tree)
            || self.modified_includes().next().is_some()
    }

    /// Each file that a save would change, with its new contents: its own, and any that it includes.
    pub fn unsaved(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let is_modified = !self.view.tree().is_written_as(&self.saved.tree);
        let own = is_modified.then(|| (self.path().to_owned(), self.to_bytes()));
        let included = self.modified_includes().map(|it| (it.path.clone(), it.tree.to_bytes()));
        own.into_iter().chain(included).collect()
    }

    /// Takes what [`unsaved`](Self::unsaved) once gave, as one undo step. Ids are given afresh.
    ///
    /// # Errors
    /// The sequence would have errors.
    pub fn restore(&mut self, files: &[(PathBuf, Vec<u8>)]) -> Result<(), EditError> {
        self.end_drag();
        let (mut tree, loader) = (self.view.tree().clone(), self.view.loader());
        let mut included = std::mem::take(&mut tree.included);
        for (path, bytes) in files {
            let (file, new) = (loader.file(path), Tree::read(path, bytes)?);
            let identity = file.source().identity(path);
            if identity == file.source().identity(self.path()) {
                tree = new;
            } else if let Some(known) = included.iter_mut().find(|it| it.identity == identity) {
                known.tree = new;
            } else {
                let first = Tree::read(path, &file.read_document()?)?;
                included.push(Included { identity, path: path.clone(), tree: new, first });
            }
        }
        tree.included = included;
        let view = self.view.with_tree(tree)?;
        self.record(UndoStep::back_to("restore", &self.view));
        self.show(view);
        Ok(())
    }

    /// What an included file held when it was last read or saved.
    fn as_saved<'a>(&'a self, file: &'a Included) -> &'a Tree {
        let saved = self.saved.tree.included.iter().find(|it| it.identity == file.identity);
        saved.map_or(&file.first, |it| &it.tree)
    }

    fn modified_includes(&self) -> impl Iterator<Item = &Included> {
        let included = self.view.tree().included.iter();
        included.filter(|it| !it.tree.is_written_as(self.as_saved(it)))
    }

    fn differs_on_disk(&self, file: &Included) -> bool {
        self.on_disk(&file.path).is_ok_and(|found| found != Some(self.as_saved(file).to_bytes()))
    }

    /// Notes that the host has stored [`to_bytes`](Self::to_bytes), and the rest of what is
    /// [`unsaved`](Self::unsaved), itself.
    pub fn mark_saved(&mut self) {
        self.end_drag();
        self.saved = Saved { tree: self.view.tree().clone(), bytes: Some(self.to_bytes()) };
    }

    /// Whether the file has been changed, made or deleted since it was opened or saved, or an included
    /// one that has unsaved edits. They are read in full to tell.
    pub fn has_changed_on_disk(&self) -> bool {
        self.on_disk(self.path()).is_ok_and(|bytes| bytes != self.saved.bytes)
            || self.check_includes().is_err()
    }

    fn check_includes(&self) -> Result<(), SaveError> {
        let changed = self.modified_includes().find(|it| self.differs_on_disk(it));
        changed.map_or(Ok(()), |it| Err(SaveError::ChangedOnDisk { path: it.path.clone() }))
    }

    fn write_includes(&mut self) -> Result<(), SaveError> {
        for file in Vec::from_iter(self.modified_includes().cloned()) {
            write(self.view.loader(), &file.path, &file.tree, OWN, Vec::new)?;
            self.saved.tree.included.retain(|it| it.identity != file.identity);
            self.saved.tree.included.push(file);
        }
        Ok(())
    }

    /// Writes the file, and each included one that has been edited, through a temporary name, so that
    /// none is ever seen half written.
    ///
    /// # Errors
    /// One has changed on disk meanwhile, or cannot be written.
    pub fn save(&mut self) -> Result<(), SaveError> {
        self.check_includes()?;
        let found = self.on_disk(self.path())?;
        if found.as_ref().is_some_and(|found| *found == self.to_bytes()) {
            return self.write_includes().map(|()| self.mark_saved());
        } else if found != self.saved.bytes {
            return Err(SaveError::ChangedOnDisk { path: self.path().into() });
        }
        self.overwrite()
    }

    /// Saves, whatever has become of the files on disk.
    ///
    /// # Errors
    /// One cannot be written.
    pub fn overwrite(&mut self) -> Result<(), SaveError> {
        self.write_includes()?;
        write(self.view.loader(), self.path(), self.view.tree(), OWN, Vec::new)?;
        self.mark_saved();
        Ok(())
    }

    /// Saves under another name, in place of any sequence there, and goes on with that name. Its
    /// folder is made if need be, and relative paths are rewritten to find the same files from there.
    ///
    /// # Errors
    /// It cannot be written, or the files that it names may not be read from there. Or the file there
    /// is no sequence, or is one that this one reads.
    pub fn save_as(&mut self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        self.save_as_with(&self.view.loader().clone(), path)
    }

    /// The same, going on with another loader too, such as one for the project that holds `path`.
    ///
    /// # Errors
    /// As for [`save_as`](Self::save_as).
    pub fn save_as_with(
        &mut self,
        loader: &Loader,
        path: impl AsRef<Path>,
    ) -> Result<(), SaveError> {
        self.end_drag();
        self.check_includes()?;
        let (path, loader) = (path.as_ref(), loader.clone().keeping_documents());
        // Each list begins with the sequence's own file.
        let named = |view: &View| view.loader().files_of(view.document()).split_off(1);
        // A path that begins with `..` leads nowhere from a folder that is not there.
        let to = Destination::check(&loader.file(path), SEQUENCE, || named(&self.view));
        let made = to.map_err(SaveError::Refused)?.create_folders();
        made.map_err(|source| SaveError::Io { path: path.into(), source })?;

        let home = Arc::new((self.view.loader().clone(), self.path().to_owned()));
        let mut tree = self.view.tree().clone();
        paths::rebase(&mut tree, &home.0, &home.1, path);
        let view = View::build(&loader, path, tree)?;
        write(&loader, path, view.tree(), SEQUENCE, || named(&view))?;
        self.write_includes()?;
        for change in self.done.iter_mut().chain(&mut self.undone) {
            change.home.get_or_insert_with(|| home.clone());
        }
        self.show(view);
        self.mark_saved();
        Ok(())
    }

    /// Takes the file as it is on disk, as one undo step, and any changes to the files that it
    /// names. If its text differs, ids are given afresh.
    ///
    /// # Errors
    /// It cannot be read, or has errors.
    pub fn reload(&mut self) -> Result<(), EditError> {
        self.end_drag();
        let (loader, path) = (self.view.loader(), self.path());
        let mut view = load(loader, path, &read(loader, path)?)?;
        let (own, stale) = (self.view.tree(), self.stale_includes());
        let keeps_text = own.is_written_as(view.tree());
        if keeps_text || !own.included.is_empty() {
            let mut tree = if keeps_text { own } else { view.tree() }.clone();
            tree.included.clear();
            for old in own.included.iter().filter(|it| !stale.contains(&it.identity)) {
                let found = Tree::read(&old.path, &read(loader, &old.path)?)?;
                tree.included.push(Included { tree: found, ..old.clone() });
            }
            view = View::build(loader, path, tree)?;
        }
        if !keeps_text || self.modified_includes().next().is_some() {
            self.record(UndoStep::back_to("reload", &self.view));
        }
        self.forget_includes(&stale);
        self.show(view);
        self.mark_saved();
        Ok(())
    }

    /// Takes any changes to the files that it names, and keeps its own text and its undo steps.
    ///
    /// # Errors
    /// It has errors with those files as they now are.
    pub fn refresh(&mut self) -> Result<(), EditError> {
        self.end_drag();
        let (stale, mut tree) = (self.stale_includes(), self.view.tree().clone());
        tree.included.retain(|it| !stale.contains(&it.identity));
        let view = self.view.with_tree(tree)?;
        self.forget_includes(&stale);
        self.show(view);
        Ok(())
    }

    /// The identities of the included files that have no unsaved edits, and that someone has changed.
    fn stale_includes(&self) -> Vec<PathBuf> {
        let included = self.view.tree().included.iter();
        let saved = included.filter(|it| it.tree.is_written_as(self.as_saved(it)));
        saved.filter(|it| self.differs_on_disk(it)).map(|it| it.identity.clone()).collect()
    }

    /// Takes included files out of the undo steps, so that no undo takes back another's change.
    fn forget_includes(&mut self, identities: &[PathBuf]) {
        let steps = self.done.iter_mut().chain(&mut self.undone).map(|it| &mut it.tree);
        for tree in steps.chain([&mut self.saved.tree]) {
            tree.included.retain(|it| !identities.contains(&it.identity));
        }
    }

    fn on_disk(&self, path: &Path) -> Result<Option<Vec<u8>>, SaveError> {
        match self.view.loader().file(path).source().locate(path).and_then(fs::read) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(source) => Err(SaveError::Io { path: path.into(), source }),
        }
    }
}

fn write(
    loader: &Loader,
    path: &Path,
    tree: &Tree,
    sort: FileSort,
    inputs: impl FnOnce() -> Vec<PathBuf>,
) -> Result<(), SaveError> {
    let bytes = tree.to_bytes();
    // The text was never parsed while it was edited. A file that says something else is not written.
    let document = yaml::parse(path, &bytes)?;
    if document.diagnostics().has_errors() {
        return Err(document.diagnostics().clone().into());
    } else if document.root() != tree.value() {
        let problem = Problem::new("the edited text would not read back as the edited sequence")
            .with_hint("undo the last edit to an unusual piece of YAML, and make it in the file");
        return Err(Diagnostics::from(Diagnostic::error(document.top(), problem)).into());
    }
    let to = Destination::check(&loader.file(path), sort, inputs).map_err(SaveError::Refused)?;
    to.write(&bytes).map_err(|source| SaveError::Io { path: path.into(), source })
}
