//! Reads a stored snapshot.

use std::path::Path;

use super::{Content, Inputs, Instant, Reading, Samples, Snapshot, Summary, events::Event};
use crate::{
    document::{Diagnostic, Diagnostics, KeyPath, Problem, Value},
    files::yaml,
};

pub(super) type Parsed<T> = Result<T, Box<Diagnostic>>;

/// A value of a stored snapshot, and its place in the file. An empty one is an empty list or map.
pub(super) struct Stored<'a> {
    pub value: &'a Value,
    at: KeyPath,
}

impl Snapshot {
    /// Reads the contents of `file`, as a snapshot displays.
    ///
    /// # Errors
    /// They are not a snapshot, or one of a newer version.
    pub fn parse(file: impl AsRef<Path>, contents: &[u8]) -> Result<Self, Diagnostics> {
        let document = yaml::parse(file, contents)?;
        let mut faults = document.diagnostics().clone();
        let root = Stored { value: document.root(), at: document.top().clone() };
        let snapshot = read(&root).map_err(|fault| faults.push(*fault)).ok();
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

fn read(root: &Stored) -> Parsed<Snapshot> {
    let (written, known) = (root.get("version"), Snapshot::VERSION);
    let version = match written.value.as_f64() {
        Some(1.0) => 1,
        Some(version) if version == f64::from(known) => known,
        Some(version) if version > f64::from(known) => {
            let cause = format!(
                "the snapshot has version {version}, and {known} is the newest that can be read"
            );
            let problem = Problem::new(cause).with_hint("use a newer `timeline`");
            return Err(Diagnostic::error(&written.at, problem).into());
        }
        _ => return Err(written.expected("a snapshot's `version`")),
    };
    let content = if version > 1 && root.value.get("runs").is_some() {
        Content::Summary(Summary::read(root)?)
    } else {
        Content::Samples(Samples::read(root)?)
    };
    Ok(Snapshot { version, content, inputs: Inputs::read(root)?, origin: None })
}

impl<'a> Stored<'a> {
    /// What a map has under a key, or else nothing.
    pub fn get(&self, key: &str) -> Self {
        Self { value: self.value.get(key).unwrap_or(&Value::Null), at: self.at.key(key) }
    }

    pub fn items(&self) -> Parsed<Vec<Self>> {
        let items = self.value.as_list().or(self.value.is_null().then_some(&[]));
        let items = items.ok_or_else(|| self.expected("a list"))?.iter().enumerate();
        Ok(items.map(|(index, value)| Self { value, at: self.at.index(index) }).collect())
    }

    pub fn entries(&self) -> Parsed<Vec<(&'a str, Self)>> {
        if self.value.as_map().is_none() && !self.value.is_null() {
            return Err(self.expected("a map"));
        }
        let entries = self.value.as_map().into_iter().flatten();
        Ok(entries.map(|(key, value)| (&**key, Self { value, at: self.at.key(key) })).collect())
    }

    pub fn check_keys(&self, known: &[&str]) -> Parsed<()> {
        let unknown = self.entries()?.into_iter().find(|(key, _)| !known.contains(key));
        let Some((key, value)) = unknown else { return Ok(()) };
        Err(Diagnostic::error(&value.at, Problem::unknown("key", key, known)).on_key().into())
    }

    /// The entries of a map of `TIME: VALUE`, whose times must rise.
    pub fn series(&self) -> Parsed<Vec<(Instant, Self)>> {
        let mut series = Vec::<(Instant, Self)>::new();
        for (time, value) in self.entries()? {
            let time = Stored { value: &time.into(), at: value.at.clone() };
            series.push((time.instant(series.last().map(|(last, _)| *last))?, value));
        }
        Ok(series)
    }

    /// The entries of a list of `TIME: VALUE`, whose times may repeat.
    pub fn timed(&self) -> Parsed<Vec<(Instant, Self)>> {
        let items = self.items()?.iter().map(Self::series).collect::<Parsed<Vec<_>>>()?;
        Ok(items.into_iter().flatten().collect())
    }

    pub fn events(&self) -> Parsed<Vec<Event>> {
        let keys = |keys: Self| serde_json::to_value(keys.value).unwrap_or_default();
        Ok(self.timed()?.into_iter().map(|(at, it)| (at, keys(it))).collect())
    }

    pub fn instant(&self, after: Option<Instant>) -> Parsed<Instant> {
        match Instant::from_secs(self.value.as_f64().ok_or_else(|| self.expected("a time"))?) {
            instant if Some(instant) > after => Ok(instant),
            _ => Err(self.expected("a later time than the one before")),
        }
    }

    pub fn reading(&self) -> Parsed<Reading> {
        let reading = match self.value {
            Value::Null => Some(Reading::Absent),
            Value::Bool(_) => self.value.as_bool().map(Reading::Bool),
            Value::Number(_) => self.value.as_f64().map(Reading::Number),
            Value::Text(text) => Some(Reading::Text((**text).into())),
            Value::List(items) => {
                items.iter().map(Value::as_f64).collect::<Option<_>>().map(Reading::Numbers)
            }
            Value::Map(_) => None,
        };
        reading.ok_or_else(|| self.expected("a text, a finite number or a list of them"))
    }

    /// A list of `N` numbers, which a message calls `what`.
    pub fn numbers<const N: usize>(&self, what: &str) -> Parsed<[f64; N]> {
        match self.reading()? {
            Reading::Numbers(numbers) if let Ok(numbers) = (*numbers).try_into() => Ok(numbers),
            _ => Err(self.expected(what)),
        }
    }

    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        let problem = Problem::new(format!("expected {what}, found {}", self.value.describe()));
        let hint = "`timeline test --update` writes it afresh";
        Diagnostic::error(&self.at, problem.with_hint(hint)).into()
    }
}
