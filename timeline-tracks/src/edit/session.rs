//! An open file: its state now, and those before and after.

mod disk;
mod paths;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use self::disk::Saved;
use super::{
    Applied, Edit, EditError, View,
    draft::Draft,
    tree::{Included, Tree},
};
use crate::{
    document::{Diagnostic, Diagnostics, KeyPath, Problem},
    kind::MissingFile,
    sequence::{Loader, Sequence},
};

/// A sequence that is open for editing. It is valid at all times.
pub struct EditSession {
    view: View,
    revision: u64,
    /// No id is given twice, even after an undo.
    uids_given: u64,
    undone: Vec<UndoStep>,
    done: Vec<UndoStep>,
    drag: Option<Drag>,
    saved: Saved,
}

/// The state on the other side of an undo step.
struct UndoStep {
    name: String,
    tree: Tree,
    /// The loader and the file that its paths are relative to, if the session has since been saved
    /// under another name.
    home: Option<Arc<(Loader, PathBuf)>>,
}

impl UndoStep {
    fn back_to(name: &str, view: &View) -> Self {
        Self { name: name.into(), tree: view.tree().clone(), home: None }
    }
}

struct Drag {
    name: String,
    before: View,
    uids_given: u64,
}

impl EditSession {
    /// Opens a file of the loader's source.
    ///
    /// # Errors
    /// It cannot be read, or has errors.
    pub fn open(loader: Loader, path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        let bytes = read(&loader, path.as_ref())?;
        let mut session = Self::from_contents(loader, path, &bytes)?;
        session.mark_saved();
        Ok(session)
    }

    /// Opens a file, or begins a sequence in one that is not there or has nothing but comments.
    ///
    /// # Errors
    /// It cannot be read, or has errors.
    pub fn open_or_begin(loader: Loader, path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        let path = path.as_ref();
        let found = match loader.file(path).source().open(path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => None,
            _ => Some(read(&loader, path)?),
        };
        let text = std::str::from_utf8(found.as_deref().unwrap_or_default());
        let is_blank = |line: &str| {
            let line = line.trim_start_matches(['\u{feff}', ' ', '\t']);
            line.is_empty() || line.starts_with('#')
        };
        let Some(text) = text.ok().filter(|text| text.lines().all(is_blank)) else {
            return Self::open(loader, path);
        };
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let gap = if text.contains('#') && !text.ends_with('\n') { newline } else { "" };
        let first = match path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) {
            true => ["{", "  \"fps\": 30", "}"].join(newline),
            false => "fps: 30".into(),
        };
        let kept = if text.contains('#') { text } else { "" };
        let mut session = Self::from_contents(loader, path, [kept, gap, &first, newline].concat())?;
        session.saved.bytes = found;
        Ok(session)
    }

    /// Opens `contents` as a new file, which is to be saved at `path`.
    ///
    /// # Errors
    /// They have errors.
    pub fn from_contents(
        loader: Loader,
        path: impl AsRef<Path>,
        contents: impl AsRef<[u8]>,
    ) -> Result<Self, Diagnostics> {
        let view = load(&loader.keeping_documents(), path.as_ref(), contents.as_ref())?;
        let (done, undone) = Default::default();
        let saved = Saved { tree: view.tree().clone(), bytes: None };
        Ok(Self { view, revision: 0, uids_given: 0, done, undone, drag: None, saved })
    }

    /// The file's name, which those that it names are relative to.
    pub fn path(&self) -> &Path {
        self.view.path()
    }

    /// The sequence as edited, with its warnings.
    pub fn sequence(&self) -> &Sequence {
        self.view.sequence()
    }

    /// Its items.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// A number that rises whenever the view changes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The file as edited, with its own line endings and any byte-order mark.
    pub fn text(&self) -> &str {
        self.view.frozen().text()
    }

    /// Makes one edit, as one undo step.
    ///
    /// # Errors
    /// As for [`transact`](Self::transact).
    pub fn apply(&mut self, edit: Edit) -> Result<Applied, EditError> {
        self.transact(edit.name(), [edit])
    }

    /// Makes edits in order, as one undo step called `name`. Only the result has to be valid.
    /// Edits that change nothing make no step.
    ///
    /// # Errors
    /// One of them is refused, or the result has errors. None of them is then made.
    pub fn transact(
        &mut self,
        name: &str,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Result<Applied, EditError> {
        self.end_drag();
        let applied = self.drag(name, edits);
        self.end_drag();
        applied
    }

    /// Shows one position of a gesture: `edits` are made to the state in which it began, in place
    /// of those of the call before. [`end_drag`](Self::end_drag) makes the last one an undo step,
    /// as does any other change or a save.
    ///
    /// # Errors
    /// As for [`transact`](Self::transact). The position before then stays.
    pub fn drag(
        &mut self,
        name: &str,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Result<Applied, EditError> {
        let drag = self.drag.get_or_insert_with(|| Drag {
            name: name.into(),
            before: self.view.clone(),
            uids_given: self.uids_given,
        });
        let mut draft = Draft::new(&drag.before, drag.uids_given);
        edits.into_iter().try_for_each(|edit| draft.apply(edit))?;
        let (view, applied) = draft.finish()?;
        check_nothing_more_is_missing(&drag.before, &view)?;
        name.clone_into(&mut drag.name);
        let view = if is_alike(&view, &drag.before) { drag.before.clone() } else { view };
        self.uids_given = self.uids_given.max(view.tree().uids_given);
        self.show(view);
        Ok(applied)
    }

    /// Makes the gesture under way, if any, one undo step.
    pub fn end_drag(&mut self) {
        if let Some(Drag { name, before, .. }) = self.drag.take()
            && !before.is(&self.view)
        {
            self.record(UndoStep::back_to(&name, &before));
        }
    }

    /// Adds an undo step, after which nothing can be redone.
    fn record(&mut self, step: UndoStep) {
        self.done.push(step);
        self.undone.clear();
    }

    /// Goes back to where the gesture under way began, and leaves no step.
    pub fn cancel_drag(&mut self) {
        if let Some(drag) = self.drag.take() {
            self.show(drag.before);
        }
    }

    /// Takes back the last step. Says whether there was one.
    ///
    /// # Errors
    /// The earlier state no longer loads, as when one of its files has since been deleted.
    pub fn undo(&mut self) -> Result<bool, EditError> {
        self.step(|session| (&mut session.done, &mut session.undone))
    }

    /// Makes again the step that was last undone. Says whether there was one.
    ///
    /// # Errors
    /// As for [`undo`](Self::undo).
    pub fn redo(&mut self) -> Result<bool, EditError> {
        self.step(|session| (&mut session.undone, &mut session.done))
    }

    fn step(
        &mut self,
        stacks: fn(&mut Self) -> (&mut Vec<UndoStep>, &mut Vec<UndoStep>),
    ) -> Result<bool, EditError> {
        self.end_drag();
        let now = self.view.clone();
        let (from, to) = stacks(self);
        let Some(change) = from.last() else { return Ok(false) };
        let mut tree = change.tree.clone();
        if let Some((loader, path)) = change.home.as_deref() {
            paths::rebase(&mut tree, loader, path, now.path());
        }
        // An included file that was first edited later may have been saved since.
        for later in &now.tree().included {
            if tree.included.iter().all(|it| it.identity != later.identity) {
                tree.included.push(Included { tree: later.first.clone(), ..later.clone() });
            }
        }
        let view = now.with_tree(tree)?;
        to.extend(from.pop().map(|change| UndoStep::back_to(&change.name, &now)));
        self.show(view);
        Ok(true)
    }

    /// The gesture under way, if it has changed anything.
    fn live_drag(&self) -> Option<&Drag> {
        self.drag.as_ref().filter(|drag| !drag.before.is(&self.view))
    }

    /// The name of the step that [`undo`](Self::undo) would take back.
    pub fn undo_name(&self) -> Option<&str> {
        let last = self.done.last().map(|change| &*change.name);
        self.live_drag().map(|drag| &*drag.name).or(last)
    }

    /// The name of the step that [`redo`](Self::redo) would make.
    pub fn redo_name(&self) -> Option<&str> {
        self.undone.last().filter(|_| self.live_drag().is_none()).map(|change| &*change.name)
    }

    fn show(&mut self, view: View) {
        self.revision += u64::from(!view.is(&self.view));
        self.view = view;
    }
}

fn is_alike(a: &View, b: &View) -> bool {
    let [a, b] = [a, b].map(View::tree);
    a.is_written_as(b)
        && a.included.len() == b.included.len()
        && a.included.iter().zip(&b.included).all(|(a, b)| a.tree.is_written_as(&b.tree))
}

/// A loader may tolerate a file that has gone, but an edit may not name one that is not there.
fn check_nothing_more_is_missing(before: &View, after: &View) -> Result<(), EditError> {
    let new_since = |view: &View| {
        let known: Vec<_> = view.sequence().published::<MissingFile>().collect();
        let mut missing = after.sequence().published::<MissingFile>();
        missing.find(|file| known.iter().all(|it| it.0 != file.0))
    };
    if new_since(before).is_none() {
        return Ok(());
    }
    let Some(file) = new_since(&before.with_tree(before.tree().clone())?) else { return Ok(()) };
    let problem = before.loader().file(&*file.0).read().err();
    let partly = || Problem::new(format!("a part of `{}` is missing", file.0.display()));
    Err(problem.unwrap_or_else(partly).into())
}

fn read(loader: &Loader, path: &Path) -> Result<Vec<u8>, Diagnostics> {
    let read = loader.file(path).read();
    read.map_err(|problem| Diagnostic::error(&KeyPath::root(path), problem).into())
}

fn load(loader: &Loader, path: &Path, bytes: &[u8]) -> Result<View, Diagnostics> {
    // A plain load reports a duplicate key together with all else that is wrong.
    let fuller = |faults| loader.load_contents(path, bytes).err().unwrap_or(faults);
    View::build(loader, path, Tree::read(path, bytes).map_err(fuller)?)
}

impl std::fmt::Debug for EditSession {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("EditSession")
            .field("path", &self.path())
            .field("revision", &self.revision)
            .finish_non_exhaustive()
    }
}
