use std::{fmt, path::Path};

use super::{Diagnostic, KeyPath, Place, Severity, SourceMap};

/// The errors and warnings of one load. As an error value it holds at least one error.
///
/// It prints as a full report, so `unwrap` and `?` in a host show file, line and cause.
#[derive(Clone, Default, PartialEq)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    /// Counts by severity, including those that were not kept.
    seen: [usize; 2],
}

impl Diagnostics {
    /// How many of each severity are kept. One mistake repeated in a generated file would
    /// otherwise bury the rest and take long to report.
    pub const KEPT: usize = 200;

    /// Adds one, unless it repeats an earlier one.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let severity = diagnostic.severity as usize;
        if self.seen[severity] < Self::KEPT {
            if self.list.iter().any(|old| old.repeats(&diagnostic)) {
                return;
            }
            self.list.push(diagnostic);
        }
        self.seen[severity] += 1;
    }

    /// Adds all of `other`.
    pub fn merge(&mut self, other: Diagnostics) {
        for severity in [Severity::Warning, Severity::Error] {
            let kept = other.iter().filter(|d| d.severity == severity).count();
            self.seen[severity as usize] += other.count(severity) - kept;
        }
        self.extend(other.list);
    }

    /// Extends the chain of each with the places, innermost first, that led to its file.
    pub fn reached_from(mut self, places: impl Fn(&Path) -> Vec<KeyPath>) -> Self {
        for diagnostic in &mut self.list {
            let outermost = diagnostic.chain.last().unwrap_or(&diagnostic.place).path.file();
            let places = places(outermost).into_iter().map(|path| Place { path, location: None });
            diagnostic.chain.extend(places);
        }
        self
    }

    /// Those that were kept.
    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.list.iter()
    }

    /// How many there are of one severity, kept or not.
    pub fn count(&self, severity: Severity) -> usize {
        self.seen[severity as usize]
    }

    /// How many were counted but not kept.
    pub fn left_out(&self) -> usize {
        self.seen.iter().sum::<usize>() - self.list.len()
    }

    /// Whether any is an error.
    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// Whether there are none at all.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Whether further errors are only counted, so that hints for them would be wasted work.
    #[doc(hidden)]
    pub fn is_full(&self) -> bool {
        self.count(Severity::Error) >= Self::KEPT
    }

    /// Fills in lines and columns, and puts each file's diagnostics in the order of its text.
    pub fn locate<'a>(&mut self, map_of: impl Fn(&Path) -> Option<&'a dyn SourceMap>) {
        let mut files = Vec::new();
        for diagnostic in &mut self.list {
            let chain = diagnostic.chain.iter_mut().map(|place| (place, false));
            for (place, on_key) in chain.chain([(&mut diagnostic.place, diagnostic.on_key)]) {
                let find = || map_of(place.path.file())?.locate(&place.path, on_key);
                place.location = place.location.take().or_else(find);
            }
            files.push(diagnostic.file().to_owned());
        }
        self.list.sort_by_cached_key(|diagnostic| {
            let file = files.iter().position(|file| file == diagnostic.file());
            (file, diagnostic.location().map(|at| (at.line, at.column)))
        });
        // The parser's warning that a comma has cut some text is dropped if the same place has an error
        // for an unknown key, which says the same.
        let errors = self.list.iter().filter(|it| it.severity == Severity::Error);
        let keys: Vec<_> = errors.filter(|it| it.on_key).map(|it| it.place.clone()).collect();
        self.list.retain(|it| {
            let is_here =
                |key: &Place| key.location == it.place.location && key.path.file() == it.file();
            let is_told = it.severity == Severity::Warning
                && it.location().is_some()
                && it.path().parent().is_none()
                && keys.iter().any(is_here);
            self.seen[Severity::Warning as usize] -= usize::from(is_told);
            !is_told
        });
        // A mistake in an anchor is met again through each alias, under another key path.
        self.list.dedup_by(|later, first| {
            let is_repeat = later.repeats(first);
            self.seen[later.severity as usize] -= usize::from(is_repeat);
            is_repeat
        });
    }
}

impl Diagnostic {
    fn repeats(&self, other: &Self) -> bool {
        let is_same_place = match (self.location(), other.location()) {
            (Some(ours), Some(theirs)) => ours == theirs && self.file() == other.file(),
            _ => self.path() == other.path(),
        };
        is_same_place && self.severity == other.severity && self.problem == other.problem
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        let mut list = Self::default();
        list.push(diagnostic);
        list
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }
}

impl<'a> IntoIterator for &'a Diagnostics {
    type Item = &'a Diagnostic;
    type IntoIter = std::slice::Iter<'a, Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.report().fmt(f)
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}
