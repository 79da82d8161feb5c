use std::fmt;

use super::scalar::quote;

/// What is wrong and how to put it right, not yet tied to a place.
///
/// A `Deserialize` impl can pass one to `Error::custom`, or use it as its `try_from` error: it
/// prints as the message and a line `hint: …`, which loading takes apart again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem(Box<Texts>);

/// Boxed, since most functions of loading return a problem or pass one on.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Texts {
    message: String,
    hint: Option<String>,
}

const HINT: &str = "\nhint: ";

impl Problem {
    /// A cause, in lower case and with no full stop.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Texts { message: message.into(), hint: None }))
    }

    /// "There is no `what` of this `name`", with the nearest of the `known` names as the hint.
    pub fn unknown<S: AsRef<str>>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        let known: Vec<S> = known.into_iter().collect();
        Self::not_among(what, name, &known.iter().map(S::as_ref).collect::<Vec<_>>())
    }

    fn not_among(what: &str, name: &str, known: &[&str]) -> Self {
        const LISTED: usize = 24;
        let hint = match nearest(name, known.iter().copied()) {
            Some(near) => format!("did you mean {}?", quote(near)),
            None if known.is_empty() => format!("no {what} is defined here"),
            None => {
                let listed: Vec<_> = known.iter().take(LISTED).map(|s| quote(s)).collect();
                let more = match known.len() - listed.len() {
                    0 => String::new(),
                    more => format!(" and {more} more"),
                };
                let lead = if known.len() == 1 { "the only one is" } else { "expected one of" };
                format!("{lead} {}{more}", listed.join(", "))
            }
        };
        Self::new(format!("unknown {what} {}", quote(name))).with_hint(hint)
    }

    /// Adds what the author can do about it.
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What the author can do about it.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }
}

impl From<String> for Problem {
    fn from(text: String) -> Self {
        match text.rsplit_once(HINT) {
            Some((message, hint)) => Self::new(message).with_hint(hint),
            None => Self::new(text),
        }
    }
}

impl From<&str> for Problem {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.message())?;
        self.hint().iter().try_for_each(|hint| write!(f, "{HINT}{hint}"))
    }
}

impl std::error::Error for Problem {}

/// The candidate that `name` is most likely a mistyping of, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Bounds the search, which a file with many names and many mistakes would make quadratic.
    const LONGEST: usize = 100;
    const COMPARED: usize = 5_000;
    if name.len() > LONGEST {
        return None;
    }
    let name = name.trim().to_lowercase();
    let length = name.chars().count();
    let allowed = if length < 2 { 0 } else { (length / 3).max(1) };
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let edits = strsim::osa_distance(&name, &candidate);
        let shared = length.min(candidate.chars().count());
        let is_part = shared >= 3 && (candidate.starts_with(&name) || name.starts_with(&candidate));
        (edits <= allowed || is_part).then_some(edits)
    };
    candidates
        .into_iter()
        .take(COMPARED)
        .filter(|candidate| candidate.len() <= LONGEST)
        .filter_map(|candidate| Some((distance(candidate)?, candidate)))
        .min_by_key(|&(edits, _)| edits)
        .map(|(_, candidate)| candidate)
}
