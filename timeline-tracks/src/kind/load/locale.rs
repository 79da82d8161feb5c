//! Choosing among values that are written for several locales.

use indexmap::IndexSet;

use super::{Load, Outcome};
use crate::document::{KeyPath, Localized, is_keyword, serves_locale};

#[derive(Default)]
pub(crate) struct Locales {
    /// Most wanted first.
    pub wanted: Vec<String>,
    /// Whether the sequence names a locale to fall back on.
    pub has_own: bool,
    /// Every locale that anything is written for, in the order met.
    pub seen: IndexSet<String>,
    /// Each map of locales, and the indices in `seen` of those that it has.
    pub uses: Vec<(KeyPath, Vec<usize>)>,
}

impl Locales {
    /// The most wanted locale that anything is written for, or else the first one met.
    pub fn chosen(&self) -> Option<&String> {
        let serving = |wanted: &String| {
            let exact = self.seen.iter().find(|given| is_keyword(given, wanted));
            exact.or_else(|| self.seen.iter().find(|given| serves_locale(given, wanted)))
        };
        self.wanted.iter().find_map(serving).or(self.seen.first())
    }
}

impl Load<'_> {
    /// The value for the locale being loaded, and where it is written.
    ///
    /// # Errors
    /// There is none for that locale, nor for the sequence's own.
    pub fn localized<'v, T>(
        &mut self,
        value: &'v Localized<T>,
        at: &KeyPath,
    ) -> Outcome<(&'v T, KeyPath)> {
        let Locales { wanted, has_own, seen, uses } = &mut self.locales;
        let given: Vec<_> =
            value.locales().map(|locale| seen.insert_full(locale.into()).0).collect();
        if !given.is_empty() {
            uses.push((at.clone(), given));
        }
        let mut wanted: Vec<_> = wanted.iter().map(String::as_str).collect();
        // With none to fall back on, the first one met keeps the whole in one language.
        wanted.extend(seen.first().map(String::as_str).filter(|_| !*has_own));
        let picked = value
            .pick(&wanted)
            .or_else(|problem| if *has_own { Err(problem) } else { value.pick(&[]) });
        let (value, key) = picked.map_err(|problem| self.error(at, problem))?;
        Ok((value, key.map_or_else(|| at.clone(), |key| at.key(key))))
    }
}
