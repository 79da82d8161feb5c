//! Reads a stored snapshot.

use std::path::Path;

use super::{Instant, Reading, Series, Snapshot};
use crate::{
    document::{Diagnostic, Diagnostics, Document, KeyPath, Problem, Value},
    files::yaml,
};

type Read<T> = Result<T, Box<Diagnostic>>;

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

fn read(document: &Document) -> Read<Snapshot> {
    const KEYS: [&str; 5] = ["version", "frames", "events", "channels", "sound"];
    let (root, top) = (document.root(), document.top());
    let section = |key| (root.get(key).unwrap_or(&Value::Null), top.key(key));
    let (version, at) = section("version");
    match version.as_f64() {
        Some(version) if version == f64::from(Snapshot::VERSION) => {}
        Some(version) if version > f64::from(Snapshot::VERSION) => {
            let known = Snapshot::VERSION;
            let cause = format!("the snapshot has version {version}, and only {known} can be read");
            let problem = Problem::new(cause).with_hint("use a newer `timeline`");
            return Err(Diagnostic::error(&at, problem).into());
        }
        _ => return Err(expected("a snapshot's `version`", version, &at)),
    }
    if let Some((key, _)) = entries(root, top)?.find(|(key, _)| !KEYS.contains(key)) {
        return Err(Diagnostic::error(&top.key(key), Problem::unknown("key", key, KEYS))
            .on_key()
            .into());
    }

    let mut snapshot = Snapshot::new(Snapshot::DEFAULT_TOLERANCE);
    let (frames, at) = section("frames");
    for (index, frame) in items(frames, &at)?.iter().enumerate() {
        let last = snapshot.frames.last().copied();
        snapshot.frames.push(instant(frame, last, || at.index(index))?);
    }
    let first = *snapshot.frames.first().ok_or_else(|| expected("times", frames, &at))?;

    let (events, at) = section("events");
    for (index, item) in items(events, &at)?.iter().enumerate() {
        for (clock, event) in entries(item, &at.index(index))? {
            let clock = instant(&clock.into(), None, || at.index(index))?;
            snapshot.events.push((clock, serde_json::to_value(event).unwrap_or_default()));
        }
    }

    let (channels, at) = section("channels");
    for (key, value) in entries(channels, &at)? {
        let series = match value {
            Value::Map(_) => series(value, &at.key(key))?,
            _ => vec![(first, reading(value, || at.key(key))?)],
        };
        snapshot.channels.insert(key.into(), series);
    }

    let (sound, at) = section("sound");
    for (start, level) in series(sound, &at)? {
        let levels = if let Reading::Numbers(levels) = &level { &levels[..] } else { &[] };
        let fault = |_| Diagnostic::error(&at.key(&start.to_string()), "expected two levels");
        snapshot.sound.push((start, levels.try_into().map_err(fault)?));
    }
    Ok(snapshot)
}

fn series(value: &Value, at: &KeyPath) -> Read<Series> {
    let mut series = Series::new();
    for (key, value) in entries(value, at)? {
        let start = instant(&key.into(), series.last().map(|(last, _)| *last), || at.key(key))?;
        series.push((start, reading(value, || at.key(key))?));
    }
    Ok(series)
}

fn instant(value: &Value, after: Option<Instant>, at: impl Fn() -> KeyPath) -> Read<Instant> {
    let instant = value.as_f64().map(Instant::from_secs);
    match instant.ok_or_else(|| expected("a time", value, &at()))? {
        instant if Some(instant) > after => Ok(instant),
        _ => Err(expected("a later time than the one before", value, &at())),
    }
}

fn reading(value: &Value, at: impl Fn() -> KeyPath) -> Read<Reading> {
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

fn items<'a>(value: &'a Value, at: &KeyPath) -> Read<&'a [Value]> {
    value.as_list().or(value.is_null().then_some(&[])).ok_or_else(|| expected("a list", value, at))
}

fn entries<'a>(
    value: &'a Value,
    at: &KeyPath,
) -> Read<impl Iterator<Item = (&'a str, &'a Value)> + use<'a>> {
    if value.as_map().is_none() && !value.is_null() {
        return Err(expected("a map", value, at));
    }
    Ok(value.as_map().into_iter().flatten().map(|(key, value)| (&**key, value)))
}

fn expected(what: &str, found: &Value, at: &KeyPath) -> Box<Diagnostic> {
    let problem = Problem::new(format!("expected {what}, found {}", found.describe()));
    Diagnostic::error(at, problem.with_hint("`timeline test --update` writes it afresh")).into()
}
