//! Fits written text to a new place: another column, or between brackets.

use std::{mem::take, sync::Arc};

use super::{
    BREAKS, Body, Entry, Node, Style, Tree,
    layout::{Layout, split_lead},
};

/// Moves each line of `text` but the first by `columns`.
fn shift(text: &mut String, columns: isize) {
    if !text.contains(BREAKS) {
        return;
    }
    let mut shifted = String::with_capacity(text.len());
    // The mark makes a line of what follows the last break, even if that is nothing.
    text.push('|');
    for (index, line) in text.split_inclusive(BREAKS).enumerate() {
        let content = line.trim_start_matches(' ');
        let is_fixed = index == 0 || line.starts_with(BREAKS);
        let indent =
            (line.len() - content.len()).saturating_add_signed(columns * isize::from(!is_fixed));
        shifted.extend(std::iter::repeat_n(" ", indent).chain([content]));
    }
    shifted.pop();
    *text = shifted;
}

/// The comments in text that holds only spaces, signs and comments.
fn comments_in(text: &str) -> impl Iterator<Item = String> {
    text.split(BREAKS).filter_map(|line| Some(line[line.find('#')?..].to_owned()))
}

impl Entry {
    /// Fits an item whose line was indented by `column` to `place`.
    pub fn refit(&mut self, was_in_flow: bool, column: usize, layout: &Layout) {
        let style = layout.style;
        self.shift(layout.margin.len() as isize - column as isize);
        let mut comments: Vec<_> = comments_in(&take(&mut self.before_comma)).collect();
        if layout.in_flow && !was_in_flow {
            comments.extend(comments_in(&take(&mut self.sep)));
            self.node = self.node.in_brackets(style, &mut comments);
        } else if was_in_flow && !layout.in_flow {
            self.sep = "- ".into();
        }
        let lines = comments.iter().flat_map(|comment| [&*layout.margin, comment, style.newline]);
        self.notes = [self.comments()].into_iter().chain(lines).collect();
    }

    fn shift(&mut self, columns: isize) {
        if columns == 0 {
            return;
        }
        let mut lead = [&*self.gap, &self.notes].concat();
        shift(&mut lead, columns);
        let (gap, notes) = split_lead(&lead);
        (self.gap, self.notes) = (gap.into(), notes.into());
        for text in [&mut self.sep, &mut self.node.props, &mut self.before_comma, &mut self.trail] {
            shift(text, columns);
        }
        if let Body::Scalar { text, .. } = &mut self.node.body {
            shift(text, columns);
        } else if let Some(collection) = self.node.collection_mut() {
            collection.indent = collection.indent.saturating_add_signed(columns);
            shift(&mut collection.open, columns);
            shift(&mut collection.close, columns);
            collection.entries.iter_mut().for_each(|entry| Arc::make_mut(entry).shift(columns));
        }
    }

    /// Adds the comments in it and beside it.
    pub fn collect_comments(&self, comments: &mut Vec<String>) {
        comments.extend(comments_in(&self.sep));
        if let Some(collection) = self.node.collection() {
            comments.extend(comments_in(&collection.open));
            for entry in &collection.entries {
                comments.extend(comments_in(&entry.notes));
                entry.collect_comments(comments);
            }
            comments.extend(comments_in(&collection.close));
        }
        comments.extend(comments_in(&self.before_comma).chain(comments_in(&self.trail)));
    }

    /// Drops its comments, anchors and uids, which a copy must not repeat.
    pub fn make_anonymous(&mut self) {
        (self.uid, self.notes, self.trail) = (None, self.margin().into(), String::new());
        self.drop_anchor();
        self.key.iter_mut().for_each(|key| key.node.drop_anchor());
        if let Some(collection) = self.node.collection_mut() {
            collection.open.truncate(usize::from(collection.is_flow));
            // Between brackets, the last line has the closing one.
            let last_line = collection.close.rsplit(BREAKS).next().filter(|_| collection.is_flow);
            let breaks = &collection.close
                [..collection.close.len() - collection.close.trim_start_matches(BREAKS).len()];
            if collection.close.contains('#') {
                collection.close = last_line.map_or(String::new(), |line| [breaks, line].concat());
            }
            collection.entries.iter_mut().for_each(|entry| Arc::make_mut(entry).make_anonymous());
        }
    }
}

impl Node {
    /// The same in flow style, which has no room for the `comments` that it gives up.
    fn in_brackets(&self, style: &Style, comments: &mut Vec<String>) -> Self {
        let mut node = match &self.body {
            Body::Scalar { text, value } => {
                let header = text.split(BREAKS).next().filter(|_| text.starts_with(['|', '>']));
                comments.extend(header.into_iter().flat_map(comments_in));
                style.flow(value)
            }
            Body::Collection(block) if !block.is_flow => {
                comments.extend(comments_in(&block.open));
                let entries = block.entries.iter().map(|entry| {
                    comments.extend(comments_in(&entry.notes).chain(comments_in(&entry.sep)));
                    let mut new = style.entry(entry.key.as_ref().map(|key| &key.name), true);
                    if entry.is_merge() {
                        new.key.clone_from(&entry.key);
                    }
                    let node = entry.node.in_brackets(style, comments);
                    comments.extend(comments_in(&entry.trail));
                    Entry { uid: entry.uid, node, ..new }
                });
                let node = style.brackets(block.is_map, entries);
                comments.extend(comments_in(&block.close));
                node
            }
            _ => return self.clone(),
        };
        self.anchor.iter().for_each(|name| node.set_anchor(name));
        node
    }
}

impl Tree {
    /// A `|` or `>` text ends in a line break only if the file has one after it. In a file that has
    /// none, this makes the last text say so itself, or adds the break that it has come to lack.
    pub(super) fn end_last_scalar(&mut self) {
        fn last(node: &Node) -> &Node {
            let block = node.block().filter(|block| block.close.is_empty());
            block.and_then(|block| block.entries.last()).map_or(node, |entry| last(&entry.node))
        }
        let Body::Scalar { text, value } = &last(&self.root.node).body else { return };
        if !text.starts_with(['|', '>']) || self.root.trail.contains(BREAKS) {
            return;
        }
        let header = &text[..text.find([' ', '\t', '\n', '\r']).unwrap_or(text.len())];
        if value.spelling().is_some_and(|value| value.ends_with('\n')) {
            self.root.trail.insert_str(0, self.style.newline);
        } else if !header.contains('-') {
            let stripped = [&header.replace('+', ""), "-", &text[header.len()..]].concat();
            let mut node = &mut self.root.node;
            while let Body::Collection(_) = node.body {
                let last = node.collection_mut().and_then(|block| block.entries.last_mut());
                let Some(last) = last else { return };
                node = &mut Arc::make_mut(last).node;
            }
            if let Body::Scalar { text, .. } = &mut node.body {
                *text = stripped;
            }
        }
    }
}
