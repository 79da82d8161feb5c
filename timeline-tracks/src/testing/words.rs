//! Phrases that the messages of tests, diffs and the command share.

use timeline_core::Time;

use crate::document::seconds;

/// "a, b and c".
pub(super) fn list(parts: &[String]) -> String {
    match parts {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => parts.concat(),
    }
}

/// "1 clip", or "2 clips".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first `most` items. If that leaves any out, `rest` is told how many, and gives a last item that says so.
pub fn capped<T>(
    items: impl IntoIterator<Item = T>,
    most: usize,
    rest: impl FnOnce(usize) -> T,
) -> Vec<T> {
    let mut items = items.into_iter();
    let mut kept: Vec<_> = items.by_ref().take(most).collect();
    kept.extend(Some(items.count()).filter(|more| *more > 0).map(rest));
    kept
}

pub(super) fn later(shift: Time) -> String {
    format!("{} {}", seconds(shift.abs()), if shift > Time::ZERO { "later" } else { "earlier" })
}

pub(super) fn longer(growth: Time) -> String {
    format!("{} {}", seconds(growth.abs()), if growth > Time::ZERO { "longer" } else { "shorter" })
}
