//! Choosing among values that are written for several locales.

use indexmap::IndexSet;

use super::{Load, Outcome};
use crate::document::{KeyPath, Localized, best_locale};

#[derive(Default)]
pub(crate) struct Locales {
    /// The one that the sequence names, to fall back on.
    pub own: Option<String>,
    /// Every locale that anything is written for, in the order written.
    pub seen: IndexSet<String>,
    /// Each map of locales, and the indices in `seen` of those that it has.
    pub uses: Vec<(KeyPath, Vec<usize>)>,
}

impl Load<'_> {
    /// The locales to pick from, most wanted first: the one asked for, the outermost sequence's and
    /// this one's. Without one of its own, the first written in any file keeps all in one language.
    pub(crate) fn wanted_locales(&self) -> Vec<&str> {
        let last = self.locales.own.as_ref().or(self.session.first_locale.as_ref());
        self.session.wanted_locales.iter().chain(last).map(String::as_str).collect()
    }

    /// The most wanted locale that anything is written for, or else the first one written.
    pub(crate) fn chosen_locale(&self) -> Option<&String> {
        best_locale(&self.locales.seen, &self.wanted_locales()).or(self.locales.seen.first())
    }

    /// Notes that something is written for a locale, and returns its index among those seen.
    pub(crate) fn meet_locale(&mut self, locale: &str) -> usize {
        let first = self.locales.own.as_deref().unwrap_or(locale);
        self.session.first_locale.get_or_insert_with(|| first.into());
        self.locales.seen.insert_full(locale.into()).0
    }

    /// The value for the locale being loaded, and where it is written.
    ///
    /// # Errors
    /// There is none for that locale, nor for the sequence's own.
    pub fn localized<'v, T>(
        &mut self,
        value: &'v Localized<T>,
        at: &KeyPath,
    ) -> Outcome<(&'v T, KeyPath)> {
        let given: Vec<_> = value.locales().map(|locale| self.meet_locale(locale)).collect();
        if !given.is_empty() {
            self.locales.uses.push((at.clone(), given));
        }
        let has_own = self.locales.own.is_some();
        let picked = value
            .pick(&self.wanted_locales())
            .or_else(|problem| if has_own { Err(problem) } else { value.pick(&[]) });
        let (value, key) = picked.map_err(|problem| self.error(at, problem))?;
        Ok((value, key.map_or_else(|| at.clone(), |key| at.key(key))))
    }
}
