//! Where the values of a tree stand in its text.

use std::{ops::Range, sync::OnceLock};

use super::{BREAKS, Tree};
use crate::document::{KeyPath, Location, SourceMap, Step};

/// A tree that no longer changes, and its text, which is put together when first asked for.
pub(in crate::edit) struct FrozenTree {
    pub tree: Tree,
    text: OnceLock<String>,
    line_starts: OnceLock<Vec<usize>>,
}

impl FrozenTree {
    pub fn new(tree: Tree) -> Self {
        Self { tree, text: OnceLock::new(), line_starts: OnceLock::new() }
    }

    pub fn text(&self) -> &str {
        self.text.get_or_init(|| self.tree.text())
    }

    /// The line and the column of a byte, from 1, and the line's text.
    pub fn position(&self, at: usize) -> (usize, usize, &str) {
        let text = self.text();
        let starts = self.line_starts.get_or_init(|| {
            let breaks =
                text.match_indices(if self.tree.style.newline == "\r" { '\r' } else { '\n' });
            let first = text.len() - text.trim_start_matches('\u{feff}').len();
            [first].into_iter().chain(breaks.map(|(at, _)| at + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= at).max(1);
        let (start, end) = (starts[line - 1], starts.get(line).copied().unwrap_or(text.len()));
        let column = text[start.min(at)..at].chars().count() + 1;
        (line, column, text[start..end].trim_end_matches(BREAKS))
    }

    /// The bytes of the key and of the value at `path`, or of the nearest that is written there.
    pub fn span<'a>(
        &self,
        path: impl IntoIterator<Item = &'a Step>,
    ) -> (Option<Range<usize>>, Range<usize>) {
        let (mut entry, mut start) = (&self.tree.root, 0);
        let mut path = path.into_iter();
        loop {
            let key = start + entry.lead_length()..start + entry.lead_length() + entry.key_length();
            let value = key.end + entry.sep.len();
            let inner =
                entry.node.collection().zip(path.next()).and_then(|(it, step)| match step {
                    Step::Key(name) => Some((it, it.position(name)?)),
                    &Step::Index(index) => (index < it.entries.len()).then_some((it, index)),
                });
            let Some((collection, index)) = inner else {
                let first =
                    entry.node.block().and_then(|block| Some((block, block.entries.first()?)));
                let skipped = first.map_or(0, |(block, first)| {
                    entry.node.props.len() + block.open.len() + first.lead_length()
                });
                let value = value + skipped..value + entry.node.length();
                return (entry.key.as_ref().map(|_| key), value);
            };
            start = value + entry.node.props.len() + collection.start_of(index);
            entry = &collection.entries[index];
        }
    }
}

impl SourceMap for FrozenTree {
    fn locate(&self, path: &KeyPath, on_key: bool) -> Option<Location> {
        let (key, value) = self.span(path.steps());
        let is_apart = |key: &Range<usize>| {
            value.is_empty() || self.text()[key.end..value.start].contains(BREAKS)
        };
        let span = key.filter(|key| on_key || is_apart(key)).unwrap_or(value);
        let (line, column, text) = self.position(span.start);
        let width = self.text()[span].chars().take(200).take_while(|c| !BREAKS.contains(c)).count();
        Some(Location::new(line, column, width, text))
    }

    fn anchor_keys(&self) -> Vec<String> {
        let (mut keys, mut pending) = (Vec::new(), vec![&self.tree.root]);
        while let Some(entry) = pending.pop() {
            let Some(inner) = entry.node.collection().filter(|_| entry.has_links()) else {
                continue;
            };
            let key = entry.key.as_ref().filter(|_| inner.is_map && entry.node.anchor.is_some());
            keys.extend(key.map(|key| key.name.to_string()));
            pending.extend(inner.entries.iter().map(|entry| &**entry));
        }
        keys
    }
}
