//! What differs between two versions of a sequence, in its author's terms.
//!
//! The edits are read from the two documents and their resolved times. Whether anyone could tell the
//! versions apart is decided apart from that, by playing both.

mod branches;
mod change;
mod edits;
mod lineup;
mod pairing;
#[cfg(test)]
mod test;
mod timing;
mod values;
mod written;

use std::collections::HashSet;

pub use change::{Change, ChangeKind};
use indexmap::IndexMap;
pub use lineup::{FramePair, ShotPair};

use super::{Difference, Revision, TestError, comparison, take::Takes};
use crate::files::yaml;

/// What differs between two versions of a sequence.
///
/// ```
/// use timeline_tracks::{files::yaml, sequence::Loader, testing::{Diff, Revision}};
///
/// let version = |start: f32| {
///     let text = format!("tracks: [{{ type: signal, markers: [{{ name: hit, time: {start} }}] }}]");
///     Revision::build(&Loader::new(), yaml::parse("a.yaml", text.as_bytes())?)
/// };
/// let diff = Diff::between(&mut version(1.0)?, &mut version(1.5)?)?;
/// assert_eq!(diff.changes()[0].to_string(), "marker `hit` fires 0.5 s later; the scene is 0.5 s longer");
/// assert!(diff.difference().is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Diff {
    changes: Vec<Change>,
    difference: Option<Difference>,
    takes: [Takes; 2],
}

impl Diff {
    /// Compares them in every locale and on every branch.
    ///
    /// # Errors
    /// One of them does not load in some locale, or cannot be played to an end.
    pub fn between(old: &mut Revision, new: &mut Revision) -> Result<Self, TestError> {
        let takes = Revision::paired_takes([&mut *old, &mut *new])?;
        // As text, since the order of a map such as `choices` counts.
        let [before, after] = [&*old, &*new].map(|it| yaml::write_line(it.document.root()));
        if before == after && old.checksums() == new.checksums() {
            return Ok(Self { changes: Vec::new(), difference: None, takes });
        }
        let mut changes = changes([old, new])?;
        let difference = comparison::compare(&takes[0], &takes[1])?;
        for change in changes.iter_mut().filter(|it| it.may_need_host && difference.is_none()) {
            change.kind = ChangeKind::Host;
        }
        Ok(Self { changes, difference: difference.map(|it| it.between("was", "now")), takes })
    }

    /// The edits, each with what follows from it: first those to files and actors, then the rest in time order.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Where playing them first gives other frames, events, custom clips or sound, if it ever does.
    pub fn difference(&self) -> Option<&Difference> {
        self.difference.as_ref()
    }

    /// What a limit has left out of the comparison.
    pub fn notes(&self) -> &[String] {
        &self.takes[1].notes
    }

    /// Plays both versions shot by shot, lined up so that a mere delay is no difference, and calls
    /// `visit` for every frame of every run. A shot that several runs share has one [`id`](ShotPair::id).
    ///
    /// # Errors
    /// A run could not go on, or `visit` failed.
    pub fn line_up<E: From<TestError>>(
        &self,
        mut visit: impl FnMut(&FramePair) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut ids = lineup::Ids::default();
        for new in &self.takes[1].takes {
            let olds = &self.takes[0].takes;
            // A new branch is shown beside what played before.
            let old = olds.iter().find(|old| old.name == new.name).unwrap_or(&olds[0]);
            lineup::play([old, new], &mut ids, &mut visit)?;
        }
        Ok(())
    }
}

/// The edits in all locales. One that is not the same in all of them names those that have it.
pub(super) fn changes([old, new]: [&mut Revision; 2]) -> Result<Vec<Change>, TestError> {
    let mut locales: Vec<_> = new.own_locale().map(str::to_owned).into_iter().collect();
    let others = Revision::shared_locales([&mut *old, &mut *new])?;
    locales.extend(others.into_iter().filter(|it| Some(it.as_str()) != new.own_locale()));
    let mut passes: Vec<_> =
        locales.iter().take(Revision::MOST_LOCALES).map(|it| Some(it.as_str())).collect();
    passes.extend(passes.is_empty().then_some(None));

    let mut merged = IndexMap::<_, (Change, Vec<String>)>::new();
    let mut assets = edits::assets([old, new]);
    for locale in &passes {
        let mut repeats = IndexMap::<String, usize>::new();
        for change in edits::find([&mut *old, &mut *new], *locale, &mut HashSet::new())? {
            let text = change.to_string();
            let repeat = *repeats.entry(text.clone()).and_modify(|count| *count += 1).or_default();
            let (_, locales) = merged.entry((text, repeat)).or_insert((change, Vec::new()));
            locales.extend(locale.map(str::to_owned));
        }
    }
    let changes =
        merged.into_values().map(|(change, locales)| match locales.len() < passes.len() {
            true if change.locales.is_empty() => Change { locales, ..change },
            _ => change,
        });
    assets.extend(changes);
    assets.sort_by_key(Change::order);
    Ok(assets)
}
