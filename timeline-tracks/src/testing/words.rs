//! Phrases that the messages of tests and diffs share.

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
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub(super) fn later(shift: Time) -> String {
    format!("{} {}", seconds(shift.abs()), if shift > Time::ZERO { "later" } else { "earlier" })
}

pub(super) fn longer(growth: Time) -> String {
    format!("{} {}", seconds(growth.abs()), if growth > Time::ZERO { "longer" } else { "shorter" })
}
