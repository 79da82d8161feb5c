//! The second pass: serde_yaml reads the values, guided by the outline.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    fmt,
    sync::Arc,
};

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{
    Span,
    outline::{Outline, Shape},
    syntax,
};
use crate::{Diagnostic, Diagnostics, Map, Problem, Value, decimal_comma, normalize, quote};

const AMBIGUOUS: &str = "YAML 1.1 and 1.2 read this differently; put it in quotes";

/// The value of each node is left in `every`, if that has a place for it.
pub(super) fn read(
    outline: &Outline,
    every: &mut [Value],
) -> Result<(Value, Diagnostics), Diagnostics> {
    let text = space_empty_values(outline);
    let mut documents = serde_yaml::Deserializer::from_str(&text);
    let document = documents.nth(outline.skipped_documents);
    let Some(document) = document.filter(|_| !outline.nodes.is_empty()) else {
        return Ok(Default::default());
    };
    let mut state = State {
        outline,
        every,
        anchored: HashMap::new(),
        keys: HashMap::new(),
        diagnostics: Diagnostics::default(),
    };
    match (Seed { state: &mut state, node: 0 }).deserialize(document) {
        Ok(root) => Ok((root, state.diagnostics)),
        Err(error) => {
            let (line, column) = error.location().map_or((1, 1), |at| (at.line(), at.column()));
            let span =
                Span { line: line as u32, column: column.saturating_sub(1) as u32, width: 1 };
            let complaint = error.to_string();
            let complaint = complaint.split(" at line ").next().unwrap_or_default();
            Err(syntax::explain(&outline.text, span, complaint, None).into())
        }
    }
}

/// The text with `{ key:, … }` and `{ key:}` spaced out, since serde_yaml refuses them.
fn space_empty_values(outline: &Outline) -> Cow<'_, str> {
    const TIGHT: [&str; 3] = [":,", ":}", ":]"];
    let text = &outline.text.text;
    if !TIGHT.iter().any(|tight| text.contains(tight)) {
        return text.into();
    }
    // Only a colon that follows a plain scalar is a key's; any other is part of some text.
    let end = |node: usize| {
        let span = outline.nodes[node].span;
        Some((span.line, span.column + outline.plain(node)?.chars().count() as u32))
    };
    let ends: HashSet<_> = (0..outline.nodes.len()).filter_map(end).collect();
    let mut spaced = String::with_capacity(text.len());
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        for (column, (at, c)) in (0..).zip(line.char_indices()) {
            spaced.push(c);
            if TIGHT.iter().any(|tight| line[at..].starts_with(tight))
                && ends.contains(&(number, column))
            {
                spaced.push(' ');
            }
        }
    }
    spaced.into()
}

struct State<'a> {
    outline: &'a Outline,
    every: &'a mut [Value],
    /// An alias shares its anchor's value, so nothing is expanded.
    anchored: HashMap<usize, Value>,
    /// One copy of each key.
    keys: HashMap<&'a str, Arc<str>>,
    diagnostics: Diagnostics,
}

impl State<'_> {
    fn error(&mut self, span: Span, problem: impl FnOnce() -> Problem) {
        // Finding the line takes a pass over the text, which only those that are kept deserve.
        self.diagnostics.push(match self.diagnostics.is_full() {
            true => Diagnostic::error(&self.outline.text.top, ""),
            false => self.outline.text.error(span, problem()),
        });
    }

    /// The whole of `0,5`, if the comma split it into the plain scalars `before` and `after`.
    fn split_number(&self, before: usize, after: usize) -> Option<(Span, String)> {
        let outline = self.outline;
        let (first, second) = (outline.nodes[before].span, outline.nodes[after].span);
        let (whole, fraction) = (outline.plain(before)?, outline.plain(after)?);
        let last_word = whole.rsplit([' ', '+', '-']).next()?;
        let is_split = first.line == second.line
            && first.column as usize + whole.chars().count() + 1 == second.column as usize
            && !last_word.is_empty()
            && last_word.bytes().all(|byte| byte.is_ascii_digit())
            && fraction.starts_with(|c: char| c.is_ascii_digit());
        let width = first.width + 1 + second.width;
        is_split.then(|| (Span { width, ..first }, format!("{whole},{fraction}")))
    }

    /// `[0, 22,5, 0]` is four numbers to YAML, so three angles would pass for a quaternion.
    fn check_list_of_four(&mut self, list: usize) {
        let mut pairs = (list + 1..list + 4).filter_map(|item| self.split_number(item, item + 1));
        if let (Some((span, spelling)), None) = (pairs.next(), pairs.next())
            && let Some(problem) = decimal_comma(&spelling)
            && !spelling.ends_with(",0")
            && !spelling.contains('.')
        {
            let hint = "write a decimal point, or a space after the comma if these are two numbers";
            self.error(span, || problem.with_hint(hint));
        }
    }

    /// Adds the entries of `<<: source` that `map` lacks.
    fn merge(&mut self, map: &mut Map, source: &Value, span: Span) {
        for source in source.as_list().unwrap_or(std::slice::from_ref(source)) {
            let Some(entries) = source.as_map() else {
                let problem = format!("`<<` merges maps, not {}", source.describe());
                return self.error(span, || Problem::new(problem).with_hint("write `<<: *name`"));
            };
            for (key, value) in entries {
                map.entry(key.clone()).or_insert_with(|| value.clone());
            }
        }
    }
}

struct Seed<'s, 'a> {
    state: &'s mut State<'a>,
    node: usize,
}

impl<'de> DeserializeSeed<'de> for Seed<'_, '_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        let Self { state, node } = self;
        let written = state.outline.nodes[node];
        let value = if let Shape::Alias { target } = written.shape {
            deserializer.deserialize_ignored_any(IgnoredAny)?;
            state
                .anchored
                .get(&(target as usize))
                .cloned()
                .ok_or_else(|| D::Error::custom(AMBIGUOUS))?
        } else {
            deserializer.deserialize_any(Seed { state, node })?
        };
        if written.is_anchored {
            state.anchored.insert(node, value.clone());
        }
        if let Some(place) = state.every.get_mut(node) {
            *place = value.clone();
        }
        Ok(value)
    }
}

impl Seed<'_, '_> {
    fn spelled<E: Error>(self, variant: fn(Arc<str>) -> Value) -> Result<Value, E> {
        let spelling = self.state.outline.spelling(self.node);
        spelling.map(|spelling| variant(spelling.into())).ok_or_else(|| E::custom(AMBIGUOUS))
    }
}

macro_rules! spelled {
    ($($visit:ident $type:ty => $variant:ident;)*) => {$(
        fn $visit<E: Error>(self, _: $type) -> Result<Value, E> {
            self.spelled(Value::$variant)
        }
    )*};
}

impl<'de> Visitor<'de> for Seed<'_, '_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value without a tag")
    }

    spelled! {
        visit_bool bool => Bool;
        visit_i64 i64 => Number;
        visit_u64 u64 => Number;
        visit_i128 i128 => Number;
        visit_u128 u128 => Number;
        visit_f64 f64 => Number;
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let Self { state, node: list } = self;
        let outline = state.outline;
        let Shape::List { end } = outline.nodes[list].shape else {
            return Err(Error::custom(AMBIGUOUS));
        };
        let mut items = Vec::new();
        for node in outline.children(list) {
            let item = access.next_element_seed(Seed { state, node })?;
            items.push(item.ok_or_else(|| Error::custom(AMBIGUOUS))?);
        }
        if items.len() == 4 && end as usize == list + 5 {
            state.check_list_of_four(list);
        }
        Ok(Value::List(items.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let Self { state, node: this } = self;
        let outline = state.outline;
        if !matches!(outline.nodes[this].shape, Shape::Map { .. }) {
            return Err(Error::custom(AMBIGUOUS));
        }
        let mut map = Map::with_capacity(outline.entries(this).count());
        // Each key written here, in the form in which names compare, and its line.
        let mut written = HashMap::with_capacity(map.capacity());
        let mut previous: Option<(Arc<str>, usize)> = None;
        for (key_node, node) in outline.entries(this) {
            let key = access.next_key_seed(Seed { state, node: key_node })?;
            key.ok_or_else(|| Error::custom(AMBIGUOUS))?;
            let value = access.next_value_seed(Seed { state, node })?;
            let span = outline.nodes[key_node].span;
            let Some(key) = outline.spelling(key_node) else {
                let hint = "put text that begins with a bracket in quotes";
                state.error(span, || Problem::new("a key must be a name").with_hint(hint));
                continue;
            };
            if let Some((owner, before)) = previous.take().filter(|_| value.is_null())
                && let Some((span, spelling)) = state.split_number(before, key_node)
                && let Some(problem) = decimal_comma(&spelling)
            {
                state.error(span, || problem);
                map.insert(owner, spelling.replace(',', ".").as_str().into());
            } else if let Some(&first) = written.get(&normalize(key)) {
                let hint = format!("it is first given on line {first}; keep one of them");
                state.error(span, || {
                    Problem::new(format!("duplicate key {}", quote(key))).with_hint(hint)
                });
            } else if outline.plain(key_node) == Some("<<") {
                written.insert(key.into(), span.line);
                state.merge(&mut map, &value, span);
            } else {
                written.insert(normalize(key), span.line);
                let key = state.keys.entry(key).or_insert_with(|| key.into());
                map.insert(key.clone(), value);
                previous = Some((key.clone(), node));
            }
        }
        Ok(Value::Map(Arc::new(map)))
    }
}
