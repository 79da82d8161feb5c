//! The one pass over the text, which makes its values and notes where each stands.
//!
//! The events are saphyr-parser's. serde_yaml's own give neither a value's place nor a number's
//! spelling, and cannot be stopped at a limit.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    sync::Arc,
};

use indexmap::map::Entry;
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Tag};

use super::{
    MAX_DEPTH, MAX_NODES, Span, Text, brackets, mistakes,
    outline::{Node, Nodes, Outline, Shape},
    plain_value, syntax,
};
use crate::{Diagnostic, Diagnostics, Map, Problem, Value, normalize, quote};

/// A long scalar counts as one more node for this many bytes, since each use copies it.
const BYTES_PER_NODE: usize = 32;

const TOO_MANY_NODES: &str = "the file is past the limit of 10 million YAML nodes after aliases";

pub(super) struct Parsed {
    pub outline: Outline,
    pub root: Value,
    /// Each node's value, if they were asked for.
    pub values: Vec<Value>,
    /// The faults that could be read past.
    pub diagnostics: Diagnostics,
}

/// What a node amounts to once its aliases are expanded.
#[derive(Clone, Copy)]
struct ExpandedSize {
    nodes: u64,
    depth: usize,
}

/// A list or map whose end is still to come.
struct OpenCollection {
    node: usize,
    anchor: usize,
    nodes_before: u64,
    depth_inside: usize,
    /// Where its contents begin in [`Composer::finished`].
    first: usize,
}

/// Builds values from the parser's events.
struct Composer<'a> {
    text: &'a Text,
    nodes: Nodes,
    values: Option<Vec<Value>>,
    open: Vec<OpenCollection>,
    /// The nodes that wait for the list or map around them to end. The root is left here last.
    finished: Vec<(usize, Value)>,
    /// An alias shares its anchor's value, so nothing is expanded.
    anchors: HashMap<usize, (usize, ExpandedSize, Value)>,
    /// Plain scalars by a rough hash, so that a key or a name that recurs is held once.
    recent: Vec<Value>,
    expanded: u64,
    document_start: Option<Span>,
    diagnostics: Diagnostics,
}

enum ParseError {
    /// The text is not YAML.
    Syntax(Box<Diagnostic>),
    /// The text is YAML, but is past a limit or uses what a document may not.
    Refused(Box<Diagnostic>),
}

pub(super) fn read(mut text: Text, keeps_values: bool) -> Result<Parsed, Diagnostics> {
    if text.text.len() as u64 > MAX_NODES
        && let Some(line) = brackets::line_past(&text.text, MAX_NODES)
    {
        let problem = Problem::new(TOO_MANY_NODES).with_hint("split it into nested sequences");
        return Err(text.error(Span { line, column: 0, width: 1 }, problem).into());
    }
    join_surrogates(&mut text.text);
    let mut composer = Composer::compose(&text, &text.text, &[], keeps_values);
    if let Err(ParseError::Syntax(_)) = composer
        && let Some((copy, gained)) = brackets::indent(&text.text)
        && let lenient = Composer::compose(&text, &copy, &gained, keeps_values)
        && !matches!(lenient, Err(ParseError::Syntax(_)))
    {
        composer = lenient;
    }
    let Composer { nodes, values, mut finished, mut diagnostics, .. } =
        composer.map_err(|(ParseError::Syntax(fault) | ParseError::Refused(fault))| *fault)?;
    let root = finished.pop().map(|(_, root)| root).unwrap_or_default();
    diagnostics.extend(mistakes::cut_at_hashes(&text, &nodes));
    let values = values.unwrap_or_default();
    Ok(Parsed { outline: Outline { text, nodes }, root, values, diagnostics })
}

impl<'a> Composer<'a> {
    /// Reads `copy`, which is `text` with each line indented by a further `gained`.
    fn compose(
        text: &'a Text,
        copy: &str,
        gained: &[u32],
        keeps_values: bool,
    ) -> Result<Self, ParseError> {
        let span_of = |start: Marker, end: Marker| {
            let gained = gained.get(start.line().wrapping_sub(1)).copied().unwrap_or(0);
            let width =
                if end.line() == start.line() { end.col().saturating_sub(start.col()) } else { 1 };
            Span {
                line: start.line() as u32,
                column: (start.col() as u32).saturating_sub(gained),
                width: width as u32,
            }
        };
        let (nodes, open, finished, anchors, diagnostics) = Default::default();
        let (values, recent) = (keeps_values.then(Vec::new), vec![Value::Null; 256]);
        let mut composer = Self {
            text,
            nodes,
            values,
            open,
            finished,
            anchors,
            recent,
            expanded: 0,
            document_start: None,
            diagnostics,
        };
        for event in Parser::new_from_str(copy) {
            let (event, span) = event.map_err(|error| {
                let span = span_of(*error.marker(), *error.marker());
                let innermost =
                    composer.open.last().map(|open| composer.nodes.list[open.node].span);
                ParseError::Syntax(syntax::explain(text, span, error.info(), innermost).into())
            })?;
            let taken = composer.take(event, span_of(span.start, span.end));
            taken
                .map_err(|(span, problem)| ParseError::Refused(text.error(span, problem).into()))?;
        }
        Ok(composer)
    }

    fn take(&mut self, event: Event, span: Span) -> Result<(), (Span, Problem)> {
        let is_top = self.open.is_empty();
        let outcome = match event {
            Event::DocumentStart(_) => {
                self.document_start = Some(span);
                Ok(())
            }
            Event::Scalar(text, ScalarStyle::Plain, ..) if is_top && text.is_empty() => Ok(()),
            Event::Scalar(..)
            | Event::SequenceStart(..)
            | Event::MappingStart(..)
            | Event::Alias(_)
                if is_top && !self.finished.is_empty() =>
            {
                let problem = Problem::new("a second YAML document begins here").with_hint(
                    "a file holds one: remove this `---`, or move the rest to a file of its own",
                );
                return Err((self.document_start.unwrap_or(span), problem));
            }
            Event::Scalar(text, style, anchor, tag) => self.scalar(&text, style, anchor, tag, span),
            Event::SequenceStart(anchor, tag) => {
                self.begin(Shape::List { end: 0 }, anchor, tag, span)
            }
            Event::MappingStart(anchor, tag) => {
                self.begin(Shape::Map { end: 0 }, anchor, tag, span)
            }
            Event::SequenceEnd | Event::MappingEnd => {
                self.end(span);
                Ok(())
            }
            Event::Alias(anchor) => self.alias(anchor, span),
            _ => Ok(()),
        };
        outcome.map_err(|problem| (span, problem))
    }

    fn scalar(
        &mut self,
        text: &str,
        style: ScalarStyle,
        anchor: usize,
        tag: Option<Cow<Tag>>,
        span: Span,
    ) -> Result<(), Problem> {
        let is_plain = style == ScalarStyle::Plain;
        let value = match core_tag(tag.as_deref())? {
            None if is_plain => {
                let hash = text
                    .bytes()
                    .take(16)
                    .fold(text.len(), |hash, byte| hash.wrapping_mul(31) ^ usize::from(byte));
                let recent = &mut self.recent[hash % 251];
                if recent.spelling() != Some(text) {
                    *recent = plain_value(text);
                }
                recent.clone()
            }
            Some("null" | "bool" | "int" | "float") => plain_value(text),
            _ => text.into(),
        };
        let start = self.nodes.spellings.len() as u32;
        self.nodes.spellings.push_str(text);
        let shape = Shape::Scalar { start, end: self.nodes.spellings.len() as u32, is_plain };
        let size = ExpandedSize { nodes: 1 + (text.len() / BYTES_PER_NODE) as u64, depth: 0 };
        let node = self.push(Node { span, shape, is_anchored: anchor != 0 }, size)?;
        self.finish(node, anchor, size, value);
        Ok(())
    }

    fn alias(&mut self, anchor: usize, span: Span) -> Result<(), Problem> {
        let anchored = self.anchors.get(&anchor).cloned();
        let (target, size, value) =
            anchored.ok_or("this alias is inside its own anchor, which makes a cycle")?;
        let shape = Shape::Alias { target: target as u32 };
        let node = self.push(Node { span, shape, is_anchored: false }, size)?;
        self.finish(node, 0, size, value);
        Ok(())
    }

    fn begin(
        &mut self,
        shape: Shape,
        anchor: usize,
        tag: Option<Cow<Tag>>,
        span: Span,
    ) -> Result<(), Problem> {
        core_tag(tag.as_deref())?;
        let (nodes_before, first) = (self.expanded, self.finished.len());
        let size = ExpandedSize { nodes: 1, depth: 1 };
        let node = self.push(Node { span, shape, is_anchored: anchor != 0 }, size)?;
        self.open.push(OpenCollection { node, anchor, nodes_before, depth_inside: 0, first });
        Ok(())
    }

    fn end(&mut self, closing: Span) {
        let Some(open) = self.open.pop() else { return };
        let count = self.nodes.list.len() as u32;
        let node = &mut self.nodes.list[open.node];
        if let Shape::List { end } | Shape::Map { end } = &mut node.shape {
            *end = count;
        }
        if closing.line == node.span.line {
            node.span.width = (closing.column + 1).saturating_sub(node.span.column);
        }
        let value = if matches!(node.shape, Shape::Map { .. }) {
            self.map(open.first)
        } else {
            if let Some((span, problem)) = mistakes::split_angle(&self.nodes, open.node) {
                self.error(span, problem);
            }
            self.finished.drain(open.first..).map(|(_, item)| item).collect()
        };
        let size =
            ExpandedSize { nodes: self.expanded - open.nodes_before, depth: open.depth_inside + 1 };
        self.deepen(size.depth);
        self.finish(open.node, open.anchor, size, value);
    }

    /// Takes the keys and values that have been finished since `first`.
    fn map(&mut self, first: usize) -> Value {
        let mut finished = std::mem::take(&mut self.finished);
        let entries = finished[first..].as_chunks_mut().0;
        let mut map = Map::with_capacity(entries.len());
        // The normalised keys that the map itself writes. They are needed only once it has a merge or a
        // key that is not ASCII.
        let mut names: Option<HashSet<String>> = None;
        for index in 0..entries.len() {
            let (earlier, rest) = entries.split_at_mut(index);
            let [(node, key), (_, value)] = &mut rest[0];
            let (node, span, value) = (*node, self.nodes.list[*node].span, std::mem::take(value));
            let key: Arc<str> = match (std::mem::take(key), self.nodes.spelling(node)) {
                (Value::Bool(key) | Value::Number(key) | Value::Text(key), _) => key,
                (_, Some(null)) => null.into(),
                _ => {
                    let hint = "put text that begins with a bracket in quotes";
                    self.error(span, Problem::new("a key must be a name").with_hint(hint));
                    continue;
                }
            };
            if let Some(&[(owner, _), (before, _)]) = earlier.last().filter(|_| value.is_null()) {
                if let Some((span, number, problem)) =
                    mistakes::split_number(&self.nodes, before, node)
                {
                    self.error(span, problem);
                    let owner = self.nodes.spelling(owner).unwrap_or_default();
                    map.insert(owner.into(), number.as_str().into());
                    continue;
                } else if let Some(problem) =
                    mistakes::cut_at_comma(self.text, &self.nodes, before, node)
                {
                    self.report(Diagnostic::warning(&self.text.top, problem), span);
                }
            }
            if (key.starts_with("// ") || key.starts_with("/*")) && self.nodes.plain(node).is_some()
            {
                self.error(span, syntax::slash_comment());
                continue;
            }
            let is_merge = self.nodes.plain(node) == Some("<<");
            if names.is_none() && (is_merge || !key.is_ascii()) {
                names = Some(map.keys().map(|key| key.to_string()).collect());
            }
            let is_new = names.as_mut().map(|names| names.insert(normalize(&key).into_owned()));
            match map.entry(key) {
                Entry::Vacant(entry) if is_new != Some(false) && !is_merge => {
                    _ = entry.insert(value)
                }
                _ if is_new == Some(true) && is_merge => self.merge(&mut map, &value, span),
                // Its own key replaces one that was merged in.
                Entry::Occupied(mut entry) if is_new == Some(true) => drop(entry.insert(value)),
                entry => {
                    let keys = earlier.iter().map(|[(key, _), _]| *key);
                    self.report_duplicate(entry.key(), span, keys);
                }
            }
        }
        finished.truncate(first);
        self.finished = finished;
        Value::Map(Arc::new(map))
    }

    fn report_duplicate(&mut self, key: &str, span: Span, mut keys: impl Iterator<Item = usize>) {
        let is_it = |&node: &usize| {
            self.nodes.spelling(node).is_some_and(|it| normalize(it) == normalize(key))
        };
        let first = if self.diagnostics.is_full() { None } else { keys.find(is_it) };
        let line = first.map_or(span.line, |node| self.nodes.list[node].span.line);
        let hint = format!("it is first given on line {line}; keep one of them");
        self.error(span, Problem::new(format!("duplicate key {}", quote(key))).with_hint(hint));
    }

    /// Adds the entries of `<<: source` that `map` lacks.
    fn merge(&mut self, map: &mut Map, source: &Value, span: Span) {
        for source in source.as_list().unwrap_or(std::slice::from_ref(source)) {
            let Some(entries) = source.as_map() else {
                let problem = Problem::new(format!("`<<` merges maps, not {}", source.describe()));
                return self.error(span, problem.with_hint("write `<<: *name`"));
            };
            for (key, value) in entries {
                map.entry(key.clone()).or_insert_with(|| value.clone());
            }
        }
    }

    fn error(&mut self, span: Span, problem: Problem) {
        self.report(Diagnostic::error(&self.text.top, problem), span);
    }

    fn report(&mut self, diagnostic: Diagnostic, span: Span) {
        // Quoting a place in a long line is slow, so only diagnostics that are kept get one.
        let is_kept = self.diagnostics.count(diagnostic.severity()) < Diagnostics::KEPT;
        self.diagnostics.push(if is_kept {
            diagnostic.with_location(self.text.location(span))
        } else {
            diagnostic
        });
    }

    fn deepen(&mut self, depth: usize) {
        if let Some(parent) = self.open.last_mut() {
            parent.depth_inside = parent.depth_inside.max(depth);
        }
    }

    /// Adds a node if the limits allow it, and gives its index.
    fn push(&mut self, node: Node, size: ExpandedSize) -> Result<usize, Problem> {
        self.expanded += size.nodes;
        if self.expanded > MAX_NODES {
            return Err(Problem::new(TOO_MANY_NODES).with_hint(
                "an alias counts as all that its anchor holds, so aliases of aliases multiply",
            ));
        }
        if self.open.len() + size.depth > MAX_DEPTH {
            return Err(syntax::too_deep());
        }
        self.deepen(size.depth);
        self.values.iter_mut().for_each(|values| values.push(Value::Null));
        self.nodes.list.push(node);
        Ok(self.nodes.list.len() - 1)
    }

    fn finish(&mut self, node: usize, anchor: usize, size: ExpandedSize, value: Value) {
        if anchor != 0 {
            self.anchors.insert(anchor, (node, size, value.clone()));
        }
        self.values.iter_mut().for_each(|values| values[node] = value.clone());
        self.finished.push((node, value));
    }
}

/// The name of one of YAML's own tags, such as `!!str`.
fn core_tag(tag: Option<&Tag>) -> Result<Option<&str>, Problem> {
    match tag {
        Some(tag) if !tag.is_yaml_core_schema() => {
            let written = quote(&format!("!{}", tag.suffix.trim_start_matches('!')));
            Err(Problem::new(format!("the YAML tag {written} has no meaning here"))
                .with_hint("put text that begins with `!` in quotes"))
        }
        _ => Ok(tag.map(|tag| &*tag.suffix)),
    }
}

/// JSON escapes an emoji as two surrogates, which YAML forbids; YAML has one longer escape.
fn join_surrogates(text: &mut String) {
    let is_json = || serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
    if !(text.contains("\\ud") || text.contains("\\uD")) || !is_json() {
        return;
    }
    let (mut joined, mut rest) = (String::with_capacity(text.len()), text.as_str());
    while let Some(at) = rest.find('\\') {
        let pair = rest
            .get(at..at + 12)
            .and_then(|it| serde_json::from_str::<char>(&format!("\"{it}\"")).ok());
        // In valid JSON an ASCII character follows every backslash.
        let length = if pair.is_some() { 12 } else { 2 };
        joined += &rest[..at];
        joined +=
            &pair.map_or_else(|| rest[at..at + 2].into(), |c| format!("\\U{:08X}", u32::from(c)));
        rest = &rest[at + length..];
    }
    *text = joined + rest;
}
