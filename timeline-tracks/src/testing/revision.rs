//! One version of a sequence's file, to load in each of its locales.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use indexmap::IndexMap;
use timeline_core::Time;

use super::{Plan, TestError, routes::Routes, snapshot::checksum, take::Takes};
use crate::{
    document::{Diagnostics, Document, quote},
    sequence::{Loader, Sequence},
    stage::RunError,
};

/// One version of a sequence: its document, and the loader that reads what it refers to.
#[derive(Clone, Debug)]
pub struct Revision {
    pub(super) loader: Loader,
    pub(super) document: Document,
    /// What it is in each locale that has been loaded. `None` is the default.
    loaded: IndexMap<Option<String>, Sequence>,
}

impl Revision {
    /// The most locales that are loaded.
    pub(super) const MOST_LOCALES: usize = 100;

    /// Loads the sequence in a file.
    ///
    /// # Errors
    /// As for [`Loader::load`].
    pub fn load(loader: &Loader, file: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        Self::build(loader, loader.document(file)?)
    }

    /// Loads a document that has been read.
    ///
    /// # Errors
    /// As for [`Loader::build`].
    pub fn build(loader: &Loader, document: Document) -> Result<Self, Diagnostics> {
        let loaded = IndexMap::from([(None, loader.build(&document)?)]);
        Ok(Self { loader: loader.clone(), document, loaded })
    }

    /// The sequence, in its default locale.
    pub fn sequence(&self) -> &Sequence {
        &self.loaded[0]
    }

    /// Every file that has been read for it.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files: Vec<_> = self.loaded.values().flat_map(Sequence::files).cloned().collect();
        files.sort();
        files.dedup();
        files
    }

    /// The checksum of each of those but its own, by its path from the sequence's folder.
    pub(super) fn checksums(&self) -> BTreeMap<PathBuf, String> {
        let own = self.document.file();
        let folder = own.parent().unwrap_or(Path::new(""));
        let others = self.files().into_iter().filter(|path| path != own);
        let entry = |path: PathBuf| {
            (path.strip_prefix(folder).unwrap_or(&path).into(), checksum(&self.loader.file(&path)))
        };
        others.map(entry).collect()
    }

    pub(super) fn in_locale(&mut self, locale: Option<&str>) -> Result<Sequence, Diagnostics> {
        let key = locale.map(str::to_owned);
        if let Some(sequence) = self.loaded.get(&key) {
            return Ok(sequence.clone());
        }
        let sequence = self.loader_in(locale).build(&self.document)?;
        self.loaded.insert(key, sequence.clone());
        Ok(sequence)
    }

    pub(super) fn loader_in(&self, locale: Option<&str>) -> Loader {
        locale.into_iter().fold(self.loader.clone(), Loader::with_locale)
    }

    /// The locale that the file names as its own.
    pub(super) fn own_locale(&self) -> Option<&str> {
        self.document.root().get("locale")?.spelling()
    }

    /// Every locale but its own that anything in it is written for. A locale can bring in a nested
    /// sequence that has more, so each is loaded, up to the limit.
    pub(super) fn other_locales(&mut self) -> Result<Vec<String>, Diagnostics> {
        let (mut locales, mut next) = (Vec::<String>::new(), Some(self.sequence().clone()));
        for index in 0..=Self::MOST_LOCALES {
            let Some(sequence) = next else { break };
            let is_new =
                |it: &&String| !locales.contains(it) && Some(it.as_str()) != self.own_locale();
            locales.extend(sequence.locales().iter().filter(is_new).cloned().collect::<Vec<_>>());
            let locale = locales.get(index).filter(|_| index < Self::MOST_LOCALES);
            next = locale.map(|locale| self.in_locale(Some(locale))).transpose()?;
        }
        Ok(locales)
    }

    /// The runs of every route by `plan`, in the default locale and in each of `locales`.
    pub(super) fn takes(
        &mut self,
        locales: &[String],
        plan: fn(&Sequence) -> Plan,
    ) -> Result<Takes, TestError> {
        let mut takes = Takes::default();
        let covered = locales.iter().take(Self::MOST_LOCALES).map(|it| Some(it.as_str()));
        for locale in [None].into_iter().chain(covered) {
            let sequence = self.in_locale(locale)?;
            takes.add(&plan(&sequence), &sequence, locale)?;
        }
        if let Some(first) = locales.get(Self::MOST_LOCALES) {
            let (most, first) = (Self::MOST_LOCALES, quote(first));
            takes.note(format!(
                "not covered, as a test takes at most {most} locales: those from {first} on"
            ));
        }
        Ok(takes)
    }

    /// Those of the default test, but a sequence that would never end is played for twice its length.
    pub(super) fn finite_takes(&mut self, locales: &[String]) -> Result<Takes, TestError> {
        self.takes(locales, |sequence| match Routes::of(sequence, Time::ZERO) {
            Err(RunError::Endless(_)) => Plan::new().with_end(sequence.duration() * 2),
            _ => Plan::new(),
        })
    }

    /// The runs of two versions, in every locale that either has.
    pub(super) fn paired_takes([old, new]: [&mut Self; 2]) -> Result<[Takes; 2], TestError> {
        let locales = Self::shared_locales([&mut *old, &mut *new])?;
        Ok([old.finite_takes(&locales)?, new.finite_takes(&locales)?])
    }

    pub(super) fn shared_locales([old, new]: [&mut Self; 2]) -> Result<Vec<String>, Diagnostics> {
        let mut locales = new.other_locales()?;
        let lost: Vec<_> =
            old.other_locales()?.into_iter().filter(|it| !locales.contains(it)).collect();
        locales.extend(lost);
        Ok(locales)
    }
}

/// The names under a document's `include`, which is one name or a list of them.
pub(super) fn list_includes(document: &Document) -> impl Iterator<Item = &str> {
    let include = document.root().get("include").into_iter();
    include
        .flat_map(|it| it.as_list().unwrap_or(std::slice::from_ref(it)))
        .filter_map(|it| it.spelling())
}
