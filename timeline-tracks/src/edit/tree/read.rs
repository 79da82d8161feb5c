//! Cuts a text into a tree. The parser has said what each node is, so this only finds its bytes.

use std::{collections::HashSet, path::Path, sync::Arc};

use super::{BREAKS, Body, Collection, Entry, Key, Node, Style, Tree, layout::split_lead};
use crate::{
    document::{Diagnostic, Diagnostics, KeyPath, Problem},
    files::yaml::{
        Encoding, decode,
        parts::{Form, Part, parts},
    },
};

const BLANKS: [char; 4] = [' ', '\t', '\n', '\r'];

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    parts: std::vec::IntoIter<Part>,
    /// One copy of each key, which keeps them in the processor's cache while a sequence is built.
    keys: HashSet<Arc<str>>,
}

impl Tree {
    pub fn read(file: &Path, bytes: &[u8]) -> Result<Self, Diagnostics> {
        let top = KeyPath::root(file);
        let (decoded, encoding) = decode(&top, bytes)?;
        let (parts, warnings) = parts(&top, &decoded)?;
        let (parts, whole) = (parts.into_iter(), [encoding.mark(), &decoded].concat());
        let text = whole.trim_start_matches('\u{feff}');
        let marks = whole.len() - text.len();
        let mut scanner =
            Scanner { text: text.trim_end_matches('\x1a'), at: 0, parts, keys: HashSet::new() };
        scanner.skip_header();
        let notes = whole[..marks + scanner.at].to_owned();
        let mut root = Entry { notes, ..Entry::default() };
        if scanner.parts.len() > 0 && scanner.value(&mut root, false).is_none() {
            let line = text[..scanner.at].matches('\n').count() + 1;
            let problem =
                Problem::new(format!("the YAML on line {line} cannot be edited in place"))
                    .with_hint("write it as plain keys and values");
            return Err(Diagnostic::error(&top, problem).into());
        }
        root.trail = text[scanner.at..].into();
        let style = Arc::new(Style::of(encoding, text, &root.node));
        let warnings =
            (!warnings.is_empty()).then(|| Arc::new((root.node.value().clone(), warnings)));
        Ok(Self { root, style, uids_given: 0, warnings, included: Vec::new() })
    }
}

impl Style {
    fn of(encoding: Encoding, text: &str, root: &Node) -> Self {
        let newline = match text.find(BREAKS).map(|at| &text[at..]) {
            Some(rest) if rest.starts_with("\r\n") => "\r\n",
            Some(rest) if rest.starts_with('\r') => "\r",
            _ => "\n",
        };
        let is_json = serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
        let first = root.collection().and_then(|top| top.entries.first()).filter(|_| is_json);
        let step = first.filter(|first| first.begins_line()).map(|first| first.margin().into());
        let is_tight = first.is_some_and(|first| first.sep == ":");
        Self { encoding, newline, is_json, is_tight, step }
    }
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.at]
    }

    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(is_end).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn take(&mut self, sign: char) -> Option<()> {
        self.rest().starts_with(sign).then(|| self.at += sign.len_utf8())
    }

    fn take_line(&mut self) -> &'a str {
        self.take_until(|c| BREAKS.contains(&c))
    }

    /// Spaces and a comment, up to a line break or something else.
    fn rest_of_line(&mut self) -> &'a str {
        let start = self.at;
        self.take_until(|c| c != ' ' && c != '\t');
        if self.rest().starts_with('#') {
            self.take_line();
        }
        self.since(start)
    }

    /// The rest of the line if it is a comment.
    fn comment(&mut self) -> &'a str {
        let start = self.at;
        if !self.rest_of_line().contains('#') {
            self.at = start;
        }
        self.since(start)
    }

    /// Spaces, comments and line breaks.
    fn trivia(&mut self) -> &'a str {
        let start = self.at;
        self.rest_of_line();
        while !self.take_until(|c| !BREAKS.contains(&c)).is_empty() {
            self.rest_of_line();
        }
        self.since(start)
    }

    /// The text after any trivia, which is not taken.
    fn peek(&mut self) -> &'a str {
        let start = self.at;
        self.trivia();
        let rest = self.rest();
        self.at = start;
        rest
    }

    /// Trivia and then `sign`, or nothing.
    fn take_after_trivia(&mut self, sign: char) -> Option<&'a str> {
        self.peek().starts_with(sign).then_some(())?;
        let trivia = self.trivia();
        self.take(sign).map(|()| trivia)
    }

    fn is_at_word(&self, word: &str) -> bool {
        let after = self.rest().strip_prefix(word);
        after.is_some_and(|after| after.is_empty() || after.starts_with(BLANKS))
    }

    fn skip_header(&mut self) {
        loop {
            self.trivia();
            if self.rest().starts_with('%') {
                self.take_line();
            } else if self.is_at_word("---") || self.is_at_word("...") {
                self.at += 3;
            } else {
                return;
            }
        }
    }

    fn name(&mut self) -> &'a str {
        self.take_until(|c| BLANKS.contains(&c) || ",[]{}".contains(c))
    }

    /// Reads the next part as the node of `entry`, and adds the spaces before it to its `sep`.
    fn value(&mut self, entry: &mut Entry, in_flow: bool) -> Option<Form> {
        let part = self.parts.next()?;
        let is_empty =
            matches!(&part.form, Form::Scalar { spelling, is_plain: true } if spelling.is_empty());
        let node = &mut entry.node;
        loop {
            let next = self.peek();
            let is_anchor = next.starts_with('&') && part.is_anchored && node.anchor.is_none();
            let is_tag = next.starts_with('!') && !node.props.contains('!');
            if !is_anchor && !is_tag {
                break;
            }
            let before = if node.props.is_empty() { &mut entry.sep } else { &mut node.props };
            before.push_str(self.trivia());
            let name = match next.starts_with("!<") {
                true => self.take_until(|c| BLANKS.contains(&c)),
                false => self.name(),
            };
            node.props.push_str(name);
            node.anchor = is_anchor.then(|| name[1..].into()).or(node.anchor.take());
        }
        let is_collection = matches!(part.form, Form::List { .. } | Form::Map { .. });
        let next = self.peek();
        let is_flow = in_flow || next.starts_with(['[', '{']);
        let is_below = self.rest()[..self.rest().len() - next.len()].contains(BREAKS);
        let is_block_below = is_collection && !is_flow && is_below;
        if !is_empty && !is_block_below {
            let before = if node.props.is_empty() { &mut entry.sep } else { &mut node.props };
            before.push_str(self.trivia());
        }
        let value = part.value;
        node.body = match &part.form {
            Form::Scalar { spelling, is_plain } => {
                Body::Scalar { text: self.scalar(spelling, *is_plain)?.into(), value }
            }
            &(Form::List { items: count } | Form::Map { entries: count }) => {
                let is_map = matches!(part.form, Form::Map { .. });
                let mut collection = Collection { is_map, is_flow, ..Collection::default() };
                match is_flow {
                    true => self.flow(&mut collection, count)?,
                    false => self.block(&mut collection, count)?,
                }
                Body::Collection(collection.into())
            }
            Form::Alias => {
                Body::Alias { name: self.take('*').map(|()| self.name())?.into(), value }
            }
        };
        Some(part.form)
    }

    fn scalar(&mut self, spelling: &str, is_plain: bool) -> Option<&'a str> {
        let start = self.at;
        match self.rest().chars().next().filter(|_| !is_plain) {
            None if self.rest().starts_with(spelling) => self.at += spelling.len(),
            None => self.folded(spelling)?,
            Some('"') => {
                self.at += 1;
                loop {
                    self.take_until(|c| c == '"' || c == '\\');
                    let Some(()) = self.take('\\') else { break self.take('"')? };
                    self.at += self.rest().chars().next()?.len_utf8();
                }
            }
            Some('\'') => {
                while self.take('\'').is_some() {
                    self.take_until(|c| c == '\'');
                    self.take('\'')?;
                }
            }
            Some(_) => {
                let keeps_blank_lines = self.take_line().split('#').next()?.contains('+');
                self.folded(spelling)?;
                self.take_line();
                if keeps_blank_lines {
                    let blank = self.rest().len() - self.rest().trim_start_matches(BLANKS).len();
                    let lines = &self.rest()[..self.rest()[..blank].rfind(BREAKS).unwrap_or(0)];
                    self.at += lines.strip_suffix('\r').unwrap_or(lines).len();
                }
            }
        }
        Some(self.since(start))
    }

    /// Takes the characters of `spelling`, whatever the spaces and line breaks between them.
    fn folded(&mut self, spelling: &str) -> Option<()> {
        spelling.chars().filter(|c| !BLANKS.contains(c)).try_for_each(|wanted| {
            self.take_until(|c| !BLANKS.contains(&c));
            self.take(wanted)
        })
    }

    /// Reads from an entry's key or dash to the end of its value.
    fn entry(&mut self, lead: &str, collection: &Collection) -> Option<Entry> {
        let (gap, notes) = split_lead(lead);
        let mut entry = Entry { gap: gap.into(), notes: notes.into(), ..Entry::default() };
        if collection.is_map {
            let mut key = Entry::default();
            if self.is_at_word("?") {
                key.sep = self.name().into();
            }
            let (name, is_merge) = match self.value(&mut key, collection.is_flow)? {
                Form::Scalar { spelling, is_plain } => {
                    (Arc::from(&*spelling), is_plain && &*spelling == "<<")
                }
                _ => (key.node.value().spelling()?.into(), false),
            };
            let name: Arc<str> = self.keys.get(&name).cloned().unwrap_or(name);
            self.keys.insert(name.clone());
            key.node.props.insert_str(0, &key.sep);
            entry.key = Some(Box::new(Key { node: key.node, name, is_merge }));
            entry.sep = self.take_after_trivia(':').map_or(String::new(), |it| format!("{it}:"));
        } else if !collection.is_flow {
            self.take('-')?;
            entry.sep = "-".into();
        }
        self.value(&mut entry, collection.is_flow).map(|_| entry)
    }

    fn block(&mut self, collection: &mut Collection, count: usize) -> Option<()> {
        collection.open = self.rest_of_line().into();
        for index in 0..count {
            let lead = self.trivia();
            if index == 0 {
                collection.indent = self.text[..self.at].rsplit(BREAKS).next()?.chars().count();
            }
            let mut entry = self.entry(lead, collection)?;
            entry.trail = self.rest_of_line().into();
            collection.entries.push(entry.into());
        }
        Some(())
    }

    fn flow(&mut self, collection: &mut Collection, count: usize) -> Option<()> {
        let [open, close] = if collection.is_map { ['{', '}'] } else { ['[', ']'] };
        if self.take(open).is_none() {
            // `[a: 1]` holds a map of one entry, which has no brackets of its own.
            let entry = self.entry("", collection)?;
            collection.entries.push(entry.into());
            return Some(());
        }
        collection.open = format!("{open}{}", self.comment());
        for _ in 0..count {
            let lead = self.trivia();
            let mut entry = self.entry(lead, collection)?;
            let comma = self.take_after_trivia(',');
            collection.has_last_comma = comma.is_some();
            entry.before_comma = comma.unwrap_or_default().into();
            entry.trail = self.comment().into();
            collection.entries.push(entry.into());
        }
        collection.close = format!("{}{close}", self.take_after_trivia(close)?);
        Some(())
    }
}
