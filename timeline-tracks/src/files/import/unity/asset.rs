//! Unity's text assets: YAML documents, each headed `--- !u!CLASS &ID`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::{Result, class};
use crate::document::Value;
use crate::files::import::{ImportError, read};
use crate::files::yaml;

/// One file. Its objects are parsed when first asked for, as a scene has a great many that are not.
pub(super) struct Asset {
    path: PathBuf,
    text: String,
    objects: IndexMap<i64, Heading>,
    parsed: RefCell<HashMap<i64, Value>>,
}

struct Heading {
    class: u32,
    /// Whether it is a stub for a part of a prefab's instance.
    is_stripped: bool,
    line: usize,
    body: Range<usize>,
}

impl Asset {
    pub(super) fn open(path: &Path) -> Result<Self> {
        Self::new(path, &read(path)?)
    }

    pub(super) fn new(path: &Path, bytes: &[u8]) -> Result<Self> {
        let refuse = |cause: &str| ImportError::in_file(path, cause);
        if bytes.contains(&0) {
            return Err(refuse(
                "it is a binary file; in Unity, set Asset Serialization to Force Text under Project Settings, Editor",
            ));
        }
        let text = String::from_utf8_lossy(bytes).into_owned();
        let (mut objects, mut at) = (IndexMap::<i64, Heading>::new(), 0);
        for (line, words) in (1..).zip(text.split_inclusive('\n')) {
            if words.starts_with("<<<<<<< ") {
                return Err(refuse(&format!(
                    "line {line} begins a merge conflict that was never resolved"
                )));
            } else if let Some(heading) = words.strip_prefix("--- !u!") {
                let mut words_after = heading.split_whitespace();
                let class = words_after.next().and_then(|class| class.parse().ok());
                let id = words_after
                    .next()
                    .and_then(|id| id.strip_prefix('&')?.parse().ok())
                    .filter(|id| !objects.contains_key(id));
                let (class, id) = class.zip(id).ok_or_else(|| {
                    refuse(&format!("it is damaged: line {line} does not begin a new object"))
                })?;
                objects.last_mut().into_iter().for_each(|(_, before)| before.body.end = at);
                let (is_stripped, body) =
                    (words_after.next() == Some("stripped"), at + words.len()..text.len());
                objects.insert(id, Heading { class, is_stripped, line, body });
            }
            at += words.len();
        }
        if objects.is_empty() {
            return Err(refuse(if text.trim().is_empty() {
                "it is empty"
            } else {
                "it is neither a Unity text asset nor OpenTimelineIO"
            }));
        }
        Ok(Self { path: path.to_owned(), text, objects, parsed: RefCell::default() })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn error(&self, cause: impl std::fmt::Display) -> ImportError {
        ImportError::in_file(&self.path, cause)
    }

    /// The same for every path to this file.
    pub(super) fn identity(&self) -> PathBuf {
        self.path.canonicalize().unwrap_or_else(|_| self.path.clone())
    }

    pub(super) fn has(&self, id: i64) -> bool {
        self.objects.contains_key(&id)
    }

    pub(super) fn ids_of_class(&self, class: u32) -> impl Iterator<Item = i64> {
        self.objects.iter().filter(move |(_, heading)| heading.class == class).map(|(id, _)| *id)
    }

    /// Each object's id and class, and whether it is a stub for a part of a prefab's instance.
    pub(super) fn headings(&self) -> impl Iterator<Item = (i64, u32, bool)> {
        self.objects.iter().map(|(&id, heading)| (id, heading.class, heading.is_stripped))
    }

    /// Only the first of an object's fields, which say whose it is.
    pub(super) fn owner(&self, id: i64) -> Value {
        let lines = self.text[self.objects[&id].body.clone()].split_inclusive('\n').take(12);
        let own: String = lines
            .filter(|line| line.trim_end().ends_with('}') && line.starts_with("  m_"))
            .collect();
        parse(&self.path, &own).unwrap_or_default()
    }

    /// An object's fields.
    pub(super) fn object(&self, id: i64) -> Result<Option<Value>> {
        let Some(heading) = self.objects.get(&id) else { return Ok(None) };
        if let Some(object) = self.parsed.borrow().get(&id) {
            return Ok(Some(object.clone()));
        }
        let damaged = |line: usize, cause: &str| {
            self.error(format_args!("it is damaged at line {line}: {cause}"))
        };
        let mut body = std::borrow::Cow::from(&self.text[heading.body.clone()]);
        if heading.class == class::MATERIAL {
            // Unity 5 wrote a material's lists as maps that repeat one key.
            body = body.replace("\r\n", "\n").replace("\n      data:\n", "\n      -\n").into();
        }
        let document = parse(&self.path, &body)
            .map_err(|(line, cause)| damaged(heading.line + line, &cause))?;
        let fields = document
            .as_map()
            .and_then(|map| map.values().next())
            .filter(|fields| fields.as_map().is_some());
        let fields = fields.ok_or_else(|| damaged(heading.line, "the object has no fields"))?;
        self.parsed.borrow_mut().insert(id, fields.clone());
        Ok(Some(fields.clone()))
    }

    /// The object in this file that a reference names; `None` for a null reference or one to another file.
    pub(super) fn follow(&self, reference: &Value) -> Result<Option<Value>> {
        if reference.guid().is_some() { Ok(None) } else { self.object(reference.id()) }
    }

    /// As [`follow`](Self::follow), where a reference that leads nowhere means that the file has lost a part.
    pub(super) fn require(&self, reference: &Value) -> Result<Option<Value>> {
        let (id, object) = (reference.id(), self.follow(reference)?);
        if object.is_none() && id != 0 && reference.guid().is_none() {
            return Err(self.error(format_args!(
                "it is damaged or cut short: it refers to the object {id}, which it does not hold"
            )));
        }
        Ok(object)
    }
}

/// Unity's YAML, or the line and the cause of its first fault.
pub(super) fn parse(path: &Path, text: &str) -> std::result::Result<Value, (usize, String)> {
    // Unity closes a quoted text that ends in a line break at the margin, where YAML allows nothing of it.
    let text = text.replace("\n'", &format!("\n{:64}'", ""));
    yaml::parse(path, text.as_bytes()).map(|document| document.root().clone()).map_err(|errors| {
        let first = errors.iter().next();
        let line = first.and_then(|error| error.location()).map_or(0, |location| location.line());
        (line, first.map_or("", |error| error.message()).to_owned())
    })
}

/// Reads an object's fields as Unity does: one that is missing has its default.
pub(super) trait Data {
    fn field(&self, key: &str) -> &Value;

    fn text(&self, key: &str) -> &str {
        self.field(key).spelling().unwrap_or("")
    }

    fn number(&self, key: &str) -> Option<f64> {
        self.text(key).parse().ok().filter(|number: &f64| number.is_finite())
    }

    fn whole(&self, key: &str) -> i64 {
        self.text(key).parse().unwrap_or(0)
    }

    fn is_on(&self, key: &str) -> bool {
        self.whole(key) != 0
    }

    fn list(&self, key: &str) -> &[Value] {
        self.field(key).as_list().unwrap_or_default()
    }

    /// The first of a field's names, in this version and older ones, that holds a reference.
    fn reference(&self, keys: &[&str]) -> Option<&Value> {
        keys.iter().map(|key| self.field(key)).find(|reference| reference.id() != 0)
    }

    /// A reference's object.
    fn id(&self) -> i64 {
        self.whole("fileID")
    }

    /// A reference's file.
    fn guid(&self) -> Option<&str> {
        Some(self.text("guid")).filter(|guid| !guid.is_empty())
    }
}

impl Data for Value {
    fn field(&self, key: &str) -> &Value {
        self.get(key).unwrap_or(&Value::Null)
    }
}
