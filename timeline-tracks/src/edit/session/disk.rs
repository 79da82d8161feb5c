//! A session and its file.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use super::{Change, EditSession, is_alike, load, read};
use crate::{
    document::{Diagnostic, Diagnostics, Problem},
    edit::{
        EditError, SaveError, View,
        tree::{Tree, is_same},
    },
    files::{Destination, FileSort, SEQUENCE, yaml},
    sequence::Loader,
};

/// The file that a session is on is its own to replace, whatever a merge has made of it.
const OWN: FileSort = FileSort::new("the sequence", |_, _| true);

/// The state that was last opened or saved.
pub(super) struct Saved {
    pub tree: Tree,
    /// `None` if there was no file.
    pub bytes: Option<Vec<u8>>,
}

impl EditSession {
    /// The file as it would be saved, in the encoding that it came in.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.view.written().to_bytes()
    }

    /// Whether it differs from what was last opened or saved.
    pub fn is_modified(&self) -> bool {
        !self.view.written().tree.is_written_as(&self.saved.tree)
    }

    /// Notes that the host has stored [`to_bytes`](Self::to_bytes) itself.
    pub fn mark_saved(&mut self) {
        self.end_drag();
        self.saved = Saved { tree: self.view.written().tree.clone(), bytes: Some(self.to_bytes()) };
    }

    /// Whether the file has been changed, made or deleted since it was opened or saved. It is read
    /// in full to tell.
    pub fn has_changed_on_disk(&self) -> bool {
        self.on_disk().is_ok_and(|bytes| bytes != self.saved.bytes)
    }

    /// Writes the file through a temporary name, so that it is never seen half written.
    ///
    /// # Errors
    /// It has changed on disk meanwhile, or cannot be written.
    pub fn save(&mut self) -> Result<(), SaveError> {
        let found = self.on_disk()?;
        if found.as_ref().is_some_and(|found| *found == self.to_bytes()) {
            self.mark_saved();
            return Ok(());
        } else if found != self.saved.bytes {
            return Err(SaveError::ChangedOnDisk { path: self.path().into() });
        }
        self.overwrite()
    }

    /// Saves, whatever has become of the file on disk.
    ///
    /// # Errors
    /// It cannot be written.
    pub fn overwrite(&mut self) -> Result<(), SaveError> {
        write(&self.view, OWN, Vec::new).map(|()| self.mark_saved())
    }

    /// Saves under another name, in place of any sequence there, and goes on with that name.
    ///
    /// # Errors
    /// It cannot be written, or the files that it names are not found from there. Or the file there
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
        let (loader, tree) = (loader.clone().keeping_documents(), self.view.written().tree.clone());
        let view = View::build(&loader, path.as_ref(), tree)?;
        // Each list begins with the sequence's own file.
        let named = |view: &View| view.loader().files_of(&view.document()).split_off(1);
        write(&view, SEQUENCE, || [named(&self.view), named(&view)].concat())?;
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
        let tree = self.view.written().tree.clone();
        if is_alike(&view, &self.view) {
            view = View::build(loader, path, tree)?;
        } else {
            self.done.push(Change { name: "reload".into(), tree });
            self.undone.clear();
        }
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
        let view = View::build(self.view.loader(), self.path(), self.view.written().tree.clone())?;
        self.show(view);
        Ok(())
    }

    fn on_disk(&self) -> Result<Option<Vec<u8>>, SaveError> {
        match self.view.loader().file(self.path()).source().locate(self.path()).and_then(fs::read) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(source) => Err(SaveError::Io { path: self.path().into(), source }),
        }
    }
}

fn write(
    view: &View,
    sort: FileSort,
    inputs: impl FnOnce() -> Vec<PathBuf>,
) -> Result<(), SaveError> {
    let bytes = view.written().to_bytes();
    // The text was never parsed while it was edited. A file that says something else is not written.
    let document = yaml::parse(view.path(), &bytes)?;
    if document.diagnostics().has_errors() {
        return Err(document.diagnostics().clone().into());
    } else if !is_same(document.root(), view.written().tree.value()) {
        let problem = Problem::new("the edited text would not read back as the edited sequence")
            .with_hint("undo the last edit to an unusual piece of YAML, and make it in the file");
        return Err(Diagnostics::from(Diagnostic::error(document.top(), problem)).into());
    }
    let to = Destination::check(&view.loader().file(view.path()), sort, inputs)
        .map_err(SaveError::Refused)?;
    to.write(&bytes).map_err(|source| SaveError::Io { path: view.path().into(), source })
}
