//! Orders constraints so that each runs after those that move what it reads.

#[cfg(test)]
mod test;

use std::ops::Range;

use glam::Vec3;

use crate::scene::{Rig, Transform};

/// A place on an actor that a constraint reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Read<A> {
    pub actor: A,
    /// `None` is the actor itself.
    pub node: Option<usize>,
    /// Whether the node's own rotation matters, and not only its position.
    pub turns: bool,
}

impl<A> Read<A> {
    /// An offset swings with its node, so it makes the rotation matter.
    pub fn new(actor: A, node: Option<usize>, offset: &Transform, turns: bool) -> Self {
        Self { actor, node, turns: turns || offset.position != Vec3::ZERO }
    }
}

#[derive(Clone, Debug)]
struct Entry<A> {
    actor: A,
    /// The highest node that it turns. `None` moves the whole actor.
    pivot: Option<usize>,
    reads: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mark {
    Waiting,
    OnPath,
    Done,
}

/// Constraints, known by the order in which they were added. It reuses its memory.
#[derive(Debug)]
pub struct Order<A> {
    entries: Vec<Entry<A>>,
    reads: Vec<Read<A>>,
    by_actor: Vec<usize>,
    marks: Vec<Mark>,
    /// Each entry being visited, and the length that `pending` had before its needs were added.
    path: Vec<(usize, usize)>,
    pending: Vec<usize>,
    sorted: Vec<usize>,
    cycle: Vec<usize>,
}

impl<A> Default for Order<A> {
    fn default() -> Self {
        let (entries, reads, by_actor, marks, path, pending, sorted, cycle) = Default::default();
        Self { entries, reads, by_actor, marks, path, pending, sorted, cycle }
    }
}

impl<A: Copy + Ord> Order<A> {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.reads.clear();
    }

    pub fn add(
        &mut self,
        actor: A,
        pivot: Option<usize>,
        reads: impl IntoIterator<Item = Read<A>>,
    ) {
        let first = self.reads.len();
        self.reads.extend(reads);
        // A joint is moved by whatever moves the joints above it.
        self.reads.extend(pivot.map(|_| Read { actor, node: pivot, turns: false }));
        self.entries.push(Entry { actor, pivot, reads: first..self.reads.len() });
    }

    /// Every constraint, in the order added where nothing says otherwise. A cycle is cut where it
    /// closes, and the first one is noted.
    pub fn sort<'a>(&mut self, rig_of: impl Fn(A) -> Option<&'a Rig>) -> &[usize] {
        self.by_actor.clear();
        self.by_actor.extend(0..self.entries.len());
        self.by_actor.sort_unstable_by_key(|&entry| (self.entries[entry].actor, entry));
        self.marks.clear();
        self.marks.resize(self.entries.len(), Mark::Waiting);
        self.sorted.clear();
        self.cycle.clear();
        self.pending.extend((0..self.entries.len()).rev());
        loop {
            if let Some((entry, _)) =
                self.path.pop_if(|&mut (_, below)| below == self.pending.len())
            {
                self.marks[entry] = Mark::Done;
                self.sorted.push(entry);
                continue;
            }
            let Some(entry) = self.pending.pop() else { return &self.sorted };
            match self.marks[entry] {
                Mark::Waiting => self.visit(entry, &rig_of),
                Mark::OnPath if self.cycle.is_empty() => {
                    self.cycle
                        .extend(self.path.iter().map(|it| it.0).skip_while(|&it| it != entry));
                }
                _ => {}
            }
        }
    }

    /// The first cycle that the last sort met: each needs the next, and the last the first.
    pub fn cycle(&self) -> &[usize] {
        &self.cycle
    }

    fn visit<'a>(&mut self, index: usize, rig_of: &impl Fn(A) -> Option<&'a Rig>) {
        let Self { entries, reads, by_actor, pending, .. } = self;
        self.marks[index] = Mark::OnPath;
        self.path.push((index, pending.len()));
        let moves = |entry: &Entry<A>, read: &Read<A>| {
            entry.actor == read.actor
                && entry.pivot.is_none_or(|pivot| {
                    read.node.is_some_and(|node| {
                        let is_above = |rig: &Rig| rig.ancestors(node).any(|it| it == pivot);
                        node == pivot && read.turns || rig_of(read.actor).is_some_and(is_above)
                    })
                })
        };
        let entry = &entries[index];
        for read in &reads[entry.reads.clone()] {
            let first = by_actor.partition_point(|&other| entries[other].actor < read.actor);
            let last = by_actor.partition_point(|&other| entries[other].actor <= read.actor);
            for &number in by_actor[first..last].iter().rev() {
                let other = &entries[number];
                // A hand that reaches for what it is picking up aims at where that lay.
                let is_held = entry.pivot.is_some()
                    && other.pivot.is_none()
                    && other.actor != entry.actor
                    && reads[other.reads.clone()].iter().any(|held| moves(entry, held));
                if moves(other, read) && !is_held && (number != index || entry.pivot.is_none()) {
                    pending.push(number);
                }
            }
        }
    }
}
