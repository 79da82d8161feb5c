//! The first pass over the text, which bounds it before anything is built from it.

use std::collections::HashMap;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Tag};

use super::{
    MAX_DEPTH, MAX_NODES, Span, Text, brackets,
    outline::{Node, Outline, Shape},
    syntax,
};
use crate::{Diagnostic, Diagnostics, Problem, quote};

/// A long scalar counts as one more node for this many bytes, since each use copies it.
const BYTES_PER_NODE: usize = 32;

const TOO_MANY_NODES: &str = "the file is past the limit of 10 million YAML nodes after aliases";

/// What a node amounts to once its aliases are expanded.
#[derive(Clone, Copy)]
struct Extent {
    nodes: u64,
    depth: usize,
}

/// A list or map whose end is still to come.
struct Open {
    node: usize,
    anchor: usize,
    nodes_before: u64,
    depth_inside: usize,
}

#[derive(Default)]
struct Scan {
    nodes: Vec<Node>,
    spellings: String,
    open: Vec<Open>,
    anchors: HashMap<usize, (usize, Extent)>,
    expanded: u64,
    has_content: bool,
    skipped_documents: usize,
    document_start: Option<Span>,
}

pub(super) fn scan(text: Text) -> Result<Outline, Diagnostics> {
    if text.text.len() as u64 > MAX_NODES
        && let Some(line) = brackets::line_past(&text.text, MAX_NODES)
    {
        let problem = Problem::new(TOO_MANY_NODES).with_hint("split it into nested sequences");
        return Err(text.error(Span { line, column: 0, width: 1 }, problem).into());
    }
    let scan = match Scan::of(&text, &text.text, &[]) {
        Err(Stop::Syntax(strict)) => {
            let indented = brackets::indent(&text.text);
            match indented.map(|(copy, gained)| Scan::of(&text, &copy, &gained)) {
                Some(outcome @ (Ok(_) | Err(Stop::Refused(_)))) => outcome,
                _ => Err(Stop::Syntax(strict)),
            }
        }
        outcome => outcome,
    };
    match scan {
        Ok(Scan { nodes, spellings, skipped_documents, .. }) => {
            Ok(Outline { text, nodes, spellings, skipped_documents })
        }
        Err(Stop::Syntax(diagnostic) | Stop::Refused(diagnostic)) => Err((*diagnostic).into()),
    }
}

enum Stop {
    /// The text is not YAML.
    Syntax(Box<Diagnostic>),
    /// It is, but not as a document may be.
    Refused(Box<Diagnostic>),
}

impl Scan {
    /// Scans `copy`, which is `text` with each line indented by a further `gained`.
    fn of(text: &Text, copy: &str, gained: &[u32]) -> Result<Self, Stop> {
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
        let mut scan = Self::default();
        for event in Parser::new_from_str(copy) {
            let (event, span) = event.map_err(|error| {
                let span = span_of(*error.marker(), *error.marker());
                let innermost = scan.open.last().map(|open| scan.nodes[open.node].span);
                Stop::Syntax(syntax::explain(text, span, error.info(), innermost).into())
            })?;
            let taken = scan.take(event, span_of(span.start, span.end));
            taken.map_err(|(span, problem)| Stop::Refused(text.error(span, problem).into()))?;
        }
        Ok(scan)
    }

    fn take(&mut self, event: Event, span: Span) -> Result<(), (Span, Problem)> {
        let is_top = self.open.is_empty();
        let outcome = match event {
            Event::DocumentStart(_) => {
                self.document_start = Some(span);
                Ok(())
            }
            Event::Scalar(text, ScalarStyle::Plain, ..) if is_top && text.is_empty() => {
                self.skipped_documents += usize::from(!self.has_content);
                Ok(())
            }
            Event::Scalar(..)
            | Event::SequenceStart(..)
            | Event::MappingStart(..)
            | Event::Alias(_)
                if is_top && self.has_content =>
            {
                let problem = Problem::new("a second YAML document begins here").with_hint(
                    "a file holds one: remove this `---`, or move the rest to a file of its own",
                );
                return Err((self.document_start.unwrap_or(span), problem));
            }
            Event::Scalar(text, style, anchor, tag) => {
                check_tag(tag.as_deref()).and_then(|()| self.scalar(&text, style, anchor, span))
            }
            Event::SequenceStart(anchor, tag) => check_tag(tag.as_deref())
                .and_then(|()| self.begin(Shape::List { end: 0 }, anchor, span)),
            Event::MappingStart(anchor, tag) => check_tag(tag.as_deref())
                .and_then(|()| self.begin(Shape::Map { end: 0 }, anchor, span)),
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
        span: Span,
    ) -> Result<(), Problem> {
        let start = self.spellings.len() as u32;
        self.spellings.push_str(text);
        let (end, is_plain) = (self.spellings.len() as u32, style == ScalarStyle::Plain);
        let extent = Extent { nodes: 1 + (text.len() / BYTES_PER_NODE) as u64, depth: 0 };
        if anchor != 0 {
            self.anchors.insert(anchor, (self.nodes.len(), extent));
        }
        let shape = Shape::Scalar { start, end, is_plain };
        self.push(Node { span, shape, is_anchored: anchor != 0 }, extent)
    }

    fn alias(&mut self, anchor: usize, span: Span) -> Result<(), Problem> {
        let &(target, extent) = self
            .anchors
            .get(&anchor)
            .ok_or("this alias is inside its own anchor, which makes a cycle")?;
        let shape = Shape::Alias { target: target as u32 };
        self.push(Node { span, shape, is_anchored: false }, extent)
    }

    fn begin(&mut self, shape: Shape, anchor: usize, span: Span) -> Result<(), Problem> {
        let open =
            Open { node: self.nodes.len(), anchor, nodes_before: self.expanded, depth_inside: 0 };
        self.push(Node { span, shape, is_anchored: anchor != 0 }, Extent { nodes: 1, depth: 1 })?;
        self.open.push(open);
        Ok(())
    }

    fn end(&mut self, closing: Span) {
        let Some(open) = self.open.pop() else { return };
        let count = self.nodes.len() as u32;
        let node = &mut self.nodes[open.node];
        if let Shape::List { end } | Shape::Map { end } = &mut node.shape {
            *end = count;
        }
        if closing.line == node.span.line {
            node.span.width = (closing.column + 1).saturating_sub(node.span.column);
        }
        let extent =
            Extent { nodes: self.expanded - open.nodes_before, depth: open.depth_inside + 1 };
        if open.anchor != 0 {
            self.anchors.insert(open.anchor, (open.node, extent));
        }
        self.deepen(extent.depth);
    }

    fn deepen(&mut self, depth: usize) {
        if let Some(parent) = self.open.last_mut() {
            parent.depth_inside = parent.depth_inside.max(depth);
        }
    }

    fn push(&mut self, node: Node, extent: Extent) -> Result<(), Problem> {
        self.expanded += extent.nodes;
        if self.expanded > MAX_NODES {
            return Err(Problem::new(TOO_MANY_NODES).with_hint(
                "an alias counts as all that its anchor holds, so aliases of aliases multiply",
            ));
        }
        if self.open.len() + extent.depth > MAX_DEPTH {
            return Err(syntax::too_deep());
        }
        self.deepen(extent.depth);
        self.has_content = true;
        self.nodes.push(node);
        Ok(())
    }
}

fn check_tag(tag: Option<&Tag>) -> Result<(), Problem> {
    match tag.filter(|tag| !tag.is_yaml_core_schema()) {
        None => Ok(()),
        Some(tag) => {
            let written = quote(&format!("!{}", tag.suffix.trim_start_matches('!')));
            Err(Problem::new(format!("the YAML tag {written} has no meaning here"))
                .with_hint("put text that begins with `!` in quotes"))
        }
    }
}
