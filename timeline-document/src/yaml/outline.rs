//! The shape of a document's text: each node's position and spelling.

use super::{Span, Text};
use crate::{KeyPath, Location, SourceMap, Step, normalize};

pub(super) struct Outline {
    pub text: Text,
    pub nodes: Nodes,
}

#[derive(Default)]
pub(super) struct Nodes {
    /// In the order written; a list's or map's contents follow it.
    pub list: Vec<Node>,
    /// Every scalar's spelling, one after another.
    pub spellings: String,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub span: Span,
    pub shape: Shape,
    pub is_anchored: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Shape {
    Scalar {
        start: u32,
        end: u32,
        is_plain: bool,
    },
    /// `end` is the index of the first node after the contents.
    List {
        end: u32,
    },
    Map {
        end: u32,
    },
    Alias {
        target: u32,
    },
}

impl Nodes {
    /// The node that an alias stands for, or any other node itself.
    pub fn follow(&self, node: usize) -> usize {
        match self.list[node].shape {
            Shape::Alias { target } => target as usize,
            _ => node,
        }
    }

    pub fn spelling(&self, node: usize) -> Option<&str> {
        match self.list[self.follow(node)].shape {
            Shape::Scalar { start, end, .. } => Some(&self.spellings[start as usize..end as usize]),
            _ => None,
        }
    }

    /// The spelling of a scalar written here without quotes.
    pub fn plain(&self, node: usize) -> Option<&str> {
        let is_plain = matches!(self.list[node].shape, Shape::Scalar { is_plain: true, .. });
        self.spelling(node).filter(|_| is_plain)
    }

    fn end(&self, node: usize) -> usize {
        match self.list[node].shape {
            Shape::List { end } | Shape::Map { end } => end as usize,
            _ => node + 1,
        }
    }

    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let end = self.end(node);
        let within = move |child: usize| (child < end).then_some(child);
        std::iter::successors(within(node + 1), move |&child| within(self.end(child)))
    }

    pub fn entries(&self, map: usize) -> impl Iterator<Item = (usize, usize)> {
        let mut children = self.children(map);
        std::iter::from_fn(move || Some((children.next()?, children.next()?)))
    }

    /// The key and value nodes for `key` in a map, or in the maps merged into it.
    fn entry(&self, node: usize, key: &str) -> Option<(usize, usize)> {
        let node = self.follow(node);
        if !matches!(self.list[node].shape, Shape::Map { .. }) {
            return None;
        }
        let is_key = |node| self.spelling(node).is_some_and(|written| normalize(written) == key);
        self.entries(node).find(|&(written, _)| is_key(written)).or_else(|| {
            let (_, merged) = self.entries(node).find(|&(key, _)| self.plain(key) == Some("<<"))?;
            match self.list[self.follow(merged)].shape {
                Shape::List { .. } => {
                    self.children(self.follow(merged)).find_map(|map| self.entry(map, key))
                }
                _ => self.entry(merged, key),
            }
        })
    }
}

impl SourceMap for Outline {
    fn locate(&self, path: &KeyPath, on_key: bool) -> Option<Location> {
        let (nodes, mut key, mut node) = (&self.nodes, None, 0);
        nodes.list.first()?;
        for step in path.steps() {
            let parent = nodes.follow(node);
            let found = match (step, nodes.list[parent].shape) {
                (Step::Key(name), _) => {
                    nodes.entry(parent, &normalize(name)).map(|(key, value)| (Some(key), value))
                }
                (&Step::Index(index), Shape::List { .. }) => {
                    nodes.children(parent).nth(index).map(|item| (None, item))
                }
                _ => None,
            };
            let Some(found) = found else { break };
            (key, node) = found;
        }
        let mut span = nodes.list[node].span;
        // A map in block style begins with its first key, which is then what gets marked.
        if let Some(first) = nodes.children(node).next().map(|first| nodes.list[first].span)
            && (first.line, first.column) == (span.line, span.column)
        {
            span = first;
        }
        // A value that is empty, or is a block on the lines below, is better shown by its key.
        let is_apart = |key: Span| key.line != span.line || nodes.plain(node) == Some("");
        let key = key.map(|key| nodes.list[key].span).filter(|&key| on_key || is_apart(key));
        Some(self.text.location(key.unwrap_or(span)))
    }

    fn anchor_keys(&self) -> Vec<String> {
        let nodes = &self.nodes;
        let maps = (1..nodes.list.len()).filter(|&node| {
            nodes.list[node].is_anchored && matches!(nodes.list[node].shape, Shape::Map { .. })
        });
        maps.filter_map(|map| nodes.spelling(map - 1)).map(str::to_owned).collect()
    }
}
