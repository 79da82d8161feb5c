//! Changes texts wherever they stand, and leaves anchors and aliases as they are.

use std::sync::Arc;

use super::{Body, Node, Style, Tree};
use crate::document::Value;

/// Given the keys that lead to a text and the text, the text to put in its place.
type Change<'a> = &'a dyn Fn(&[Arc<str>], &str) -> Option<String>;

impl Tree {
    pub fn respell(&mut self, change: Change) {
        self.root.node.respell(&self.style, false, &mut Vec::new(), change);
        self.relink();
    }
}

impl Node {
    fn respell(&mut self, style: &Style, in_flow: bool, keys: &mut Vec<Arc<str>>, change: Change) {
        match &mut self.body {
            Body::Scalar { text, value } => {
                if let Some(new) = value.spelling().and_then(|old| change(keys, old)) {
                    self.body = style.text(&new, text.chars().next(), in_flow).body;
                }
            }
            Body::Alias { value, .. } => *value = respelled(value, keys, change),
            Body::Collection(_) => {
                let Some(collection) = self.collection_mut() else { return };
                let (in_flow, depth) = (collection.is_flow, keys.len());
                for entry in collection.entries.iter_mut().map(Arc::make_mut) {
                    keys.extend(entry.key.iter().map(|key| key.name.clone()));
                    entry.node.respell(style, in_flow, keys, change);
                    keys.truncate(depth);
                }
            }
        }
    }
}

fn respelled(value: &Value, keys: &mut Vec<Arc<str>>, change: Change) -> Value {
    match value {
        Value::List(items) => items.iter().map(|item| respelled(item, keys, change)).collect(),
        Value::Map(map) => {
            let entries = map.iter().map(|(key, value)| {
                keys.push(key.clone());
                let new = respelled(value, keys, change);
                keys.pop();
                (key.clone(), new)
            });
            entries.collect()
        }
        _ => {
            let new = value.spelling().and_then(|old| change(keys, old));
            new.map_or_else(|| value.clone(), |new| new.as_str().into())
        }
    }
}
