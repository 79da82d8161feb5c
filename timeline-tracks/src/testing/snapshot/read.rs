//! Reads a stored snapshot.

use std::path::Path;

use super::{Content, Inputs, Instant, Reading, Samples, Snapshot, Summary, events::Event};
use crate::{
    document::{Diagnostic, Diagnostics, Document, KeyPath, Problem, Value},
    files::yaml,
};

pub(super) type Parsed<T> = Result<T, Box<Diagnostic>>;

impl Snapshot {
    /// Reads the contents of `file`, as a snapshot displays.
    ///
    /// # Errors
    /// They are not a snapshot, or one of a newer version.
    pub fn parse(file: impl AsRef<Path>, contents: &[u8]) -> Result<Self, Diagnostics> {
        let document = yaml::parse(file, contents)?;
        let mut faults = document.diagnostics().clone();
        let snapshot = read(&document).map_err(|fault| faults.push(*fault)).ok();
        faults.locate(|_| document.source_map());
        snapshot.filter(|_| !faults.has_errors()).ok_or(faults)
    }

    /// Whether a later version of the format is declared, which an update must not overwrite.
    pub(in crate::testing) fn is_newer(contents: &[u8]) -> bool {
        let version =
            yaml::parse("", contents).ok().and_then(|it| it.root().get("version")?.as_f64());
        version.is_some_and(|version| version > f64::from(Self::VERSION))
    }
}

fn read(document: &Document) -> Parsed<Snapshot> {
    let (root, top) = (document.root(), document.top());
    let (version, at) = section(root, top, "version");
    let known = Snapshot::VERSION;
    let version = match version.as_f64() {
        Some(1.0) => 1,
        Some(version) if version == f64::from(known) => known,
        Some(version) if version > f64::from(known) => {
            let cause = format!(
                "the snapshot has version {version}, and {known} is the newest that can be read"
            );
            let problem = Problem::new(cause).with_hint("use a newer `timeline`");
            return Err(Diagnostic::error(&at, problem).into());
        }
        _ => return Err(expected("a snapshot's `version`", version, &at)),
    };
    let content = if version > 1 && root.get("runs").is_some() {
        check_keys(root, top, &["version", "runs", "totals", "assets", "sources"])?;
        Content::Summary(Summary::read(root, top)?)
    } else {
        check_keys(root, top, Samples::KEYS)?;
        Content::Samples(Samples::read(root, top)?)
    };
    Ok(Snapshot { version, content, inputs: Inputs::read(root, top)?, origin: None })
}

pub(super) fn check_keys(map: &Value, at: &KeyPath, known: &[&str]) -> Parsed<()> {
    let Some((key, _)) = entries(map, at)?.find(|(key, _)| !known.contains(key)) else {
        return Ok(());
    };
    Err(Diagnostic::error(&at.key(key), Problem::unknown("key", key, known)).on_key().into())
}

/// What a map has under a key, or else nothing, and its place.
pub(super) fn section<'a>(map: &'a Value, at: &KeyPath, key: &str) -> (&'a Value, KeyPath) {
    (map.get(key).unwrap_or(&Value::Null), at.key(key))
}

/// The entries of a list of `TIME: VALUE`.
pub(super) fn timed<'a>(
    list: &'a Value,
    at: &KeyPath,
) -> Parsed<Vec<(Instant, &'a Value, KeyPath)>> {
    let mut found = Vec::new();
    for (index, item) in items(list, at)?.iter().enumerate() {
        let at = at.index(index);
        for (time, value) in entries(item, &at)? {
            found.push((instant(&time.into(), None, || at.clone())?, value, at.key(time)));
        }
    }
    Ok(found)
}

pub(super) fn events(list: &Value, at: &KeyPath) -> Parsed<Vec<Event>> {
    let events = timed(list, at)?.into_iter();
    Ok(events.map(|(at, keys, _)| (at, serde_json::to_value(keys).unwrap_or_default())).collect())
}

pub(super) fn instant(
    value: &Value,
    after: Option<Instant>,
    at: impl Fn() -> KeyPath,
) -> Parsed<Instant> {
    let instant = value.as_f64().map(Instant::from_secs);
    match instant.ok_or_else(|| expected("a time", value, &at()))? {
        instant if Some(instant) > after => Ok(instant),
        _ => Err(expected("a later time than the one before", value, &at())),
    }
}

pub(super) fn reading(value: &Value, at: impl Fn() -> KeyPath) -> Parsed<Reading> {
    let reading = match value {
        Value::Null => Some(Reading::Absent),
        Value::Bool(_) => value.as_bool().map(Reading::Bool),
        Value::Number(_) => value.as_f64().map(Reading::Number),
        Value::Text(text) => Some(Reading::Text((**text).into())),
        Value::List(items) => {
            items.iter().map(Value::as_f64).collect::<Option<_>>().map(Reading::Numbers)
        }
        Value::Map(_) => None,
    };
    reading.ok_or_else(|| expected("a text, a finite number or a list of them", value, &at()))
}

pub(super) fn items<'a>(value: &'a Value, at: &KeyPath) -> Parsed<&'a [Value]> {
    value.as_list().or(value.is_null().then_some(&[])).ok_or_else(|| expected("a list", value, at))
}

pub(super) fn entries<'a>(
    value: &'a Value,
    at: &KeyPath,
) -> Parsed<impl Iterator<Item = (&'a str, &'a Value)> + use<'a>> {
    if value.as_map().is_none() && !value.is_null() {
        return Err(expected("a map", value, at));
    }
    Ok(value.as_map().into_iter().flatten().map(|(key, value)| (&**key, value)))
}

pub(super) fn expected(what: &str, found: &Value, at: &KeyPath) -> Box<Diagnostic> {
    let problem = Problem::new(format!("expected {what}, found {}", found.describe()));
    Diagnostic::error(at, problem.with_hint("`timeline test --update` writes it afresh")).into()
}
