//! New text for a value, in the style of the file and of its neighbours.

use std::sync::Arc;

use super::{Body, Collection, Entry, Key, Node, Style, layout::Layout};
use crate::{
    document::Value,
    files::yaml::{can_be_plain, double_quoted, needs_escape, plain_value},
};

/// Whether a value holds a list of maps, which reads better with a line for each.
fn is_long(value: &Value) -> bool {
    match value {
        Value::List(items) => items.iter().any(|item| item.as_map().is_some()),
        Value::Map(map) => map.values().any(is_long),
        _ => false,
    }
}

fn entries(value: &Value) -> Vec<(Option<&Arc<str>>, &Value)> {
    let items = value.as_list().into_iter().flatten().map(|item| (None, item));
    items.chain(value.as_map().into_iter().flatten().map(|(key, it)| (Some(key), it))).collect()
}

impl Layout<'_> {
    /// The node for an entry here. `like` is the one that it replaces or follows.
    pub fn emit(&self, value: &Value, like: Option<&Node>, under_key: bool) -> Node {
        let style = self.style;
        let model = like.and_then(Node::collection).filter(|model| !model.entries.is_empty());
        let entries = entries(value);
        if let (Value::Text(text), Some(Body::Scalar { text: old, .. })) =
            (value, like.map(|like| &like.body))
        {
            return style.text(text, old.chars().next(), self.in_flow);
        } else if self.in_flow || entries.is_empty() {
            let mut node = style.flow(value);
            if model.is_none_or(|model| model.entries[0].begins_line()) {
                style.spread(&mut node, &self.margin);
            }
            return node;
        } else if !is_long(value) && model.is_none_or(|model| model.is_flow) {
            return style.flow(value);
        }
        self.emit_block(value, under_key)
    }

    /// A list or a map that is not empty, with a line for each entry.
    pub fn emit_block(&self, value: &Value, under_key: bool) -> Node {
        let (style, entries, indent) = (self.style, entries(value), self.indent + 2);
        let inner = Layout { indent, margin: " ".repeat(indent), ..self.clone() };
        let entry = |(index, (key, value)): (usize, (Option<&Arc<str>>, &Value))| {
            let mut entry = style.entry(key, false);
            if under_key || index > 0 {
                (entry.gap, entry.notes) = (style.newline.into(), inner.margin.clone());
            }
            entry.replace(inner.emit(value, None, key.is_some()), style);
            Arc::new(entry)
        };
        let entries = entries.into_iter().enumerate().map(entry).collect();
        Collection { is_map: value.as_map().is_some(), indent, entries, ..Collection::default() }
            .into()
    }
}

impl Style {
    /// The space after a comma or a colon.
    pub fn space(&self) -> &'static str {
        if self.is_tight { "" } else { " " }
    }

    /// The space inside the brackets of a map or a list.
    pub fn padding(&self, is_map: bool) -> &'static str {
        if is_map && !self.is_json { " " } else { "" }
    }

    /// An entry that has no place and no value yet.
    pub fn entry(&self, key: Option<&Arc<str>>, in_flow: bool) -> Entry {
        let sep = match key {
            Some(_) => format!(":{}", self.space()),
            None if in_flow => String::new(),
            None => "- ".into(),
        };
        let key = key.map(|name| {
            Box::new(Key { node: self.text(name, None, true), name: name.clone(), is_merge: false })
        });
        Entry { key, sep, ..Entry::default() }
    }

    pub fn brackets(&self, is_map: bool, entries: impl IntoIterator<Item = Entry>) -> Node {
        let placed = |(index, entry): (usize, Entry)| {
            let gap = if index == 0 { self.padding(is_map) } else { self.space() };
            Arc::new(Entry { gap: gap.into(), ..entry })
        };
        let entries: Vec<_> = entries.into_iter().enumerate().map(placed).collect();
        let [open, close] = if is_map { ["{", "}"] } else { ["[", "]"] };
        let close = [self.padding(is_map && !entries.is_empty()), close].concat();
        let open = open.into();
        Collection { is_map, is_flow: true, open, entries, close, ..Collection::default() }.into()
    }

    /// A value on one line, which reads the same in a block and between brackets.
    pub fn flow(&self, value: &Value) -> Node {
        let plain = |text: &str| {
            let is_json = || serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
            let value = plain_value(text);
            (matches!(value, Value::Bool(_) | Value::Number(_)) && (!self.is_json || is_json()))
                .then(|| Body::Scalar { text: text.into(), value }.into())
        };
        match value {
            Value::Null => Body::Scalar { text: "null".into(), value: Value::Null }.into(),
            Value::Text(text) => self.text(text, None, true),
            Value::Bool(text) | Value::Number(text) => {
                plain(text).unwrap_or_else(|| self.text(text, None, true))
            }
            Value::List(_) | Value::Map(_) => {
                let entry =
                    |(key, value)| Entry { node: self.flow(value), ..self.entry(key, true) };
                self.brackets(value.as_map().is_some(), entries(value).into_iter().map(entry))
            }
        }
    }

    /// Gives each entry a line, if the file does. `margin` is that of the opening bracket's line.
    fn spread(&self, node: &mut Node, margin: &str) {
        let (Some(step), Some(collection)) = (&self.step, node.collection_mut()) else { return };
        for entry in collection.entries.iter_mut().map(Arc::make_mut) {
            (entry.gap, entry.notes) = (self.newline.into(), [margin, step].concat());
            self.spread(&mut entry.node, &entry.notes);
        }
        if !collection.entries.is_empty() {
            collection.close.insert_str(0, &[self.newline, margin].concat());
        }
    }

    /// Text, in the quotes that `first` opened if it is a quote, and else in none if it can be.
    pub fn text(&self, text: &str, first: Option<char>, in_flow: bool) -> Node {
        let written = match first {
            Some('\'') if !text.contains(needs_escape) => format!("'{}'", text.replace('\'', "''")),
            _ if first != Some('"') && !self.is_json && can_be_plain(text, in_flow) => text.into(),
            _ => double_quoted(text),
        };
        Body::Scalar { text: written, value: text.into() }.into()
    }
}
