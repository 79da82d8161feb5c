//! The spaces, line breaks and comments around entries as they come and go.

use std::{mem::take, sync::Arc};

use super::{BREAKS, Body, Collection, Entry, Node, Style};

/// What surrounds an entry, and so decides how text is laid out there.
#[derive(Clone)]
pub(super) struct Layout<'a> {
    pub style: &'a Style,
    pub in_flow: bool,
    /// The column of the innermost block around it.
    pub indent: usize,
    /// The indentation of its line.
    pub margin: String,
}

impl<'a> Layout<'a> {
    pub fn top(style: &'a Style) -> Self {
        Self { style, in_flow: false, indent: 0, margin: String::new() }
    }

    /// The place of the entry at `index`, or of a new one, in a collection that stands here.
    pub fn inside(&self, collection: &Collection, index: usize) -> Self {
        let (style, indent) = (self.style, collection.indent);
        if !collection.is_flow {
            return Self { style, in_flow: false, indent, margin: " ".repeat(indent) };
        }
        let entry = collection.entries.get(index).or(collection.entries.last());
        let margin = match (entry, &style.step) {
            (Some(entry), _) if entry.begins_line() => entry.margin().into(),
            (None, Some(step)) => [&*self.margin, step].concat(),
            _ => self.margin.clone(),
        };
        Self { in_flow: true, margin, ..*self }
    }
}

/// Splits what comes before an entry into its `gap` and its `notes`.
pub(super) fn split_lead(lead: &str) -> (&str, &str) {
    let blank = &lead[..lead.find('#').unwrap_or(lead.len())];
    lead.split_at(blank.rfind(BREAKS).map_or(blank.len(), |at| at + 1))
}

impl Entry {
    pub fn begins_line(&self) -> bool {
        self.gap.contains(BREAKS)
    }

    pub fn margin(&self) -> &str {
        &self.notes[self.comments().len()..]
    }

    /// The comment lines above it, each with its line break.
    pub fn comments(&self) -> &str {
        &self.notes[..self.notes.rfind(BREAKS).map_or(0, |at| at + 1)]
    }

    /// Puts it after `gap`, or on a line of its own if it has comments above it.
    fn place_after(&mut self, gap: &str, margin: &str, style: &Style) {
        let comments = self.comments();
        let (gap, margin) = match gap.contains(BREAKS) {
            true => (gap, margin),
            false if comments.is_empty() => (gap, ""),
            false => (style.newline, margin),
        };
        (self.gap, self.notes) = (gap.into(), [comments, margin].concat());
    }

    /// Changes its value, and keeps its anchor and the comment on its first line.
    pub fn replace(&mut self, mut node: Node, style: &Style) {
        // Before the first key of `- key: value`, an anchor would be that key's.
        if let Some(name) = &self.node.anchor
            && (self.key.is_some() || node.block().is_none())
        {
            node.set_anchor(name);
        }
        let comment = match &self.node.body {
            Body::Collection(old) if !old.is_flow => &old.open,
            Body::Scalar { text, .. } if text.starts_with(['|', '>']) => {
                let header = text.split(BREAKS).next().unwrap_or_default();
                header.find([' ', '\t']).map_or("", |at| &header[at..])
            }
            _ => "",
        };
        if comment.contains('#') {
            self.trail.insert_str(0, comment);
        }
        if let Some(key) = self.key.as_mut().filter(|_| !self.sep.contains(':')) {
            key.node.props = key.node.props.trim_start_matches(['?', ' ']).into();
            self.sep = ":".into();
        }
        match node.collection_mut().filter(|new| !new.is_flow) {
            Some(block) if self.key.is_some() => {
                self.sep.truncate(self.sep.trim_end().len());
                block.open = take(&mut self.trail);
                if !node.props.is_empty() {
                    self.sep.push(' ');
                }
            }
            Some(_) => self.sep = "- ".into(),
            None if self.sep.ends_with([':', '-']) => self.sep.push_str(style.space()),
            None => {}
        }
        self.node = node;
    }

    /// A block cannot be empty, so one that has lost its last entry becomes `[]` or `{}`.
    pub fn close_if_empty(&mut self, style: &Style) {
        let Some(empty) = self.node.collection().filter(|it| it.entries.is_empty()) else { return };
        if !empty.is_flow {
            self.trail.insert_str(0, &empty.close);
        } else if empty.open.contains('#') || empty.close.contains('#') {
            return;
        }
        self.replace(style.brackets(empty.is_map, []), style);
    }
}

impl Collection {
    /// The margin of an entry that must begin a line. `place` is that of the collection.
    pub fn margin(&self, layout: &Layout) -> String {
        let mut lines = self.entries.iter().rev().filter(|entry| entry.begins_line());
        match lines.next() {
            _ if !self.is_flow => " ".repeat(self.indent),
            Some(entry) => entry.margin().into(),
            None => [&*layout.margin, layout.style.step.as_deref().unwrap_or("  ")].concat(),
        }
    }

    /// What comes between two entries.
    fn usual_gap(&self, style: &Style) -> String {
        match &*self.entries {
            [_, .., last] if self.is_flow || !self.is_map => last.gap.clone(),
            [only] if self.is_flow && !only.begins_line() => style.space().into(),
            _ => style.newline.into(),
        }
    }

    pub fn insert(&mut self, index: usize, mut entry: Entry, layout: &Layout) {
        let style = layout.style;
        if self.is_flow && self.open.is_empty() {
            (self.open, self.close) = ("{".into(), "}".into());
        }
        let (mut gap, margin) = (self.usual_gap(style), self.margin(layout));
        match self.entries.first_mut().map(Arc::make_mut) {
            Some(first) if index == 0 => {
                let first_gap = first.gap.clone();
                first.place_after(&gap, &margin, style);
                gap = first_gap;
            }
            None if self.is_flow && !self.close.contains(BREAKS) => {
                let before_close = match style.step {
                    Some(_) => [style.newline, &layout.margin].concat(),
                    None => {
                        gap = style.padding(self.is_map).into();
                        gap.clone()
                    }
                };
                self.close = before_close + self.close.trim_start();
            }
            _ => {}
        }
        entry.place_after(&gap, &margin, style);
        self.entries.insert(index, entry.into());
        self.end_comments(index, &margin, layout);
    }

    /// Takes an entry out. Unless it `is_moving`, the comments above it stay, and those of a key.
    pub fn remove(&mut self, index: usize, is_moving: bool, layout: &Layout) -> Entry {
        let (style, margin) = (layout.style, self.margin(layout));
        let entry = Arc::unwrap_or_clone(self.entries.remove(index));
        let mut beside = Vec::new();
        if self.is_map && entry.node.value().as_list().is_none() {
            entry.collect_comments(&mut beside);
        }
        let beside = beside.iter().flat_map(|comment| [&*margin, comment, style.newline]);
        let comments: String = [entry.comments()].into_iter().chain(beside).collect();
        let comments = if is_moving { "" } else { &*comments };
        match self.entries.get_mut(index).map(Arc::make_mut) {
            Some(next) if index == 0 || !comments.is_empty() => {
                next.notes.insert_str(0, comments);
                next.place_after(&entry.gap, &margin, style);
            }
            None if !comments.is_empty() => {
                if self.is_flow && !self.close.contains(BREAKS) {
                    self.close = [style.newline, &margin, self.close.trim_start()].concat();
                }
                let gap = if entry.begins_line() { &entry.gap } else { style.newline };
                let lines = [gap, comments.trim_end_matches(BREAKS)].concat();
                self.close.insert_str(0, &lines);
            }
            _ => {}
        }
        self.has_last_comma &= !self.entries.is_empty();
        self.end_comments(index, &margin, layout);
        entry
    }

    /// Between brackets, breaks the line after each comment near `index` that now lacks a break.
    fn end_comments(&mut self, index: usize, margin: &str, layout: &Layout) {
        let style = layout.style;
        for next in (index..=self.entries.len().min(index + 1)).filter(|_| self.is_flow) {
            let before = next.checked_sub(1).map_or(&self.open, |it| &self.entries[it].trail);
            match self.entries.get(next) {
                _ if !before.contains('#') => {}
                Some(entry) if !entry.begins_line() => {
                    let entry = Arc::make_mut(&mut self.entries[next]);
                    entry.place_after(style.newline, margin, style);
                }
                None if !self.close.contains(BREAKS) => {
                    self.close = [style.newline, margin, self.close.trim_start()].concat();
                }
                _ => {}
            }
        }
    }
}
