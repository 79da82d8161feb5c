//! A sequence's times as one dependency graph.

mod evaluate;
mod scope;

pub use scope::TimeScope;
use timeline_core::{FrameRate, Time};

use self::scope::NameTable;
use super::clip::ClipSpeed;
use crate::document::{Diagnostic, KeyPath, TimeSum};

/// One unknown of the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TimeId(usize);

/// How an unknown follows from others.
pub(crate) enum Rule {
    /// Not known yet: the end, or the length of a source that has not been read.
    Pending,
    Sum(TimeSum<TimeId>),
    /// The commonest sum, which needs no list.
    After(TimeId, Time),
    /// Where a clip ends that plays the rest of its source.
    Rest {
        start: TimeId,
        clip_in: TimeId,
        speed: ClipSpeed,
        length: Time,
        looping: bool,
    },
    /// It cannot be known, and the reason has been reported.
    Failed,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum State {
    Unvisited,
    Visiting,
    Known(Time),
    /// It depends on something pending.
    Blocked,
    Failed,
}

struct Node {
    rule: Rule,
    state: State,
    /// Where it is written: a place, and perhaps a key of it.
    at: (KeyPath, Option<&'static str>),
}

pub(crate) struct Times {
    nodes: Vec<Node>,
    pub names: NameTable,
    /// The ends of clips, and the times of keys and markers, of which the latest is the end.
    extents: Vec<TimeId>,
    /// The stack of the depth-first walk, kept between evaluations for its memory.
    path: Vec<(TimeId, usize)>,
    /// Errors found while evaluating, for the load to collect.
    pub faults: Vec<Diagnostic>,
}

impl Times {
    pub const ZERO: TimeId = TimeId(0);
    pub const END: TimeId = TimeId(1);

    pub fn new(top: &KeyPath) -> Self {
        let (nodes, extents, path, faults) = Default::default();
        let mut times = Self { nodes, names: NameTable::default(), extents, path, faults };
        let (zero, _end) = (times.declare(top, None), times.declare(top, Some("duration")));
        times.define(zero, Rule::Sum(TimeSum::fixed(Time::ZERO)));
        times
    }

    /// Makes room for this many clips and markers.
    pub fn reserve(&mut self, items: usize) {
        self.nodes.reserve(2 * items);
        self.extents.reserve(items);
    }

    pub fn declare(&mut self, at: &KeyPath, key: Option<&'static str>) -> TimeId {
        let at = (at.clone(), key);
        self.nodes.push(Node { rule: Rule::Pending, state: State::Unvisited, at });
        TimeId(self.nodes.len() - 1)
    }

    pub fn define(&mut self, id: TimeId, rule: Rule) {
        self.nodes[id.0].rule = rule;
    }

    pub fn is_pending(&self, id: TimeId) -> bool {
        matches!(self.nodes[id.0].rule, Rule::Pending)
    }

    pub fn place(&self, id: TimeId) -> KeyPath {
        let (at, key) = &self.nodes[id.0].at;
        key.map_or_else(|| at.clone(), |key| at.key(key))
    }

    /// Lets a time help to define the sequence's end.
    pub fn add_extent(&mut self, id: TimeId) {
        self.extents.push(id);
    }

    /// Finds the end, if none was given, and then every other time.
    pub fn settle(&mut self) {
        if self.is_pending(Self::END) {
            self.unblock();
            let mut end = Rule::Sum(TimeSum::fixed(Time::ZERO));
            for id in std::mem::take(&mut self.extents) {
                match (self.evaluate(id), &mut end) {
                    (State::Known(time), Rule::Sum(sum)) => sum.offset = sum.offset.max(time),
                    (State::Failed, _) => end = Rule::Failed,
                    _ => {}
                }
            }
            self.define(Self::END, end);
        }
        self.unblock();
        for id in 0..self.nodes.len() {
            self.evaluate(TimeId(id));
        }
    }

    fn unblock(&mut self) {
        let blocked = self.nodes.iter_mut().filter(|node| node.state == State::Blocked);
        blocked.for_each(|node| node.state = State::Unvisited);
    }

    pub fn known(&self, id: TimeId) -> Option<Time> {
        match self.nodes[id.0].state {
            State::Known(time) => Some(time),
            _ => None,
        }
    }

    pub fn into_scope(self, fps: FrameRate) -> TimeScope {
        let values = (0..self.nodes.len()).map(|id| self.known(TimeId(id)).unwrap_or_default());
        TimeScope { values: values.collect(), names: self.names, fps }
    }
}
