//! Finds the instants at which an actor jumps in view.
//!
//! Motion shrinks with the step and a jump does not. So each frame with a large change is cut into
//! parts, and the part with the largest change again, until either none is large or it is an instant.

mod poses;
#[cfg(test)]
mod test;

use std::{fmt, ops::Range};

use poses::{Jump, Poses};
use timeline_core::Time;

use super::{Plan, TestError, sampling};
use crate::{
    document::quote,
    sequence::Sequence,
    stage::{Run, RunError, round_number},
};

/// An instant at which an actor, or a node of it, moves 5 cm or turns 10° with no time passing.
#[derive(Clone, Debug, PartialEq)]
pub struct Pop {
    clock: Time,
    time: Time,
    actor: String,
    jump: Jump,
}

impl Pop {
    /// When it happens on the run's clock, to within a microsecond.
    pub fn clock(&self) -> Time {
        self.clock
    }

    /// The actor's name.
    pub fn actor(&self) -> &str {
        &self.actor
    }

    /// The node that jumps most, or `None` if the whole actor teleports. One with no name goes by its index.
    pub fn node(&self) -> Option<&str> {
        self.jump.node.as_deref()
    }
}

impl fmt::Display for Pop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [clock, time] = [self.clock, self.time].map(|it| round_number(it.as_secs_f64(), 4));
        let kind = if self.node().is_some() { "pose pop" } else { "teleport" };
        write!(f, "{kind} at {clock} s")?;
        if time != clock {
            write!(f, " (playhead {time} s)")?;
        }
        write!(f, ": actor {}", quote(&self.actor))?;
        self.node().iter().try_for_each(|node| write!(f, ", node {}", quote(node)))?;
        write!(f, " {}", self.jump)
    }
}

impl Plan {
    /// The pose pops and teleports of the plan's run, in time order.
    ///
    /// It leaves out what a viewer would not see: cameras, inactive actors, and jumps on a camera
    /// cut or under a full `fade`.
    ///
    /// # Errors
    /// The run could not go on.
    pub fn find_pops(&self, sequence: &Sequence) -> Result<Vec<Pop>, TestError> {
        const INSTANT: i64 = 512;
        let end = self.end_or_duration(sequence)?;
        let mut pops = take_overs(sequence)?;
        let mut width = sampling::frame_step(sequence, end);
        let frames = sampling::every(width, end)?;
        let mut spans: Vec<_> = frames.windows(2).map(|pair| pair[0]..pair[1]).collect();
        let mut parts = 1;
        while width.flicks() > INSTANT && !spans.is_empty() {
            spans = narrow(self.start(sequence)?, &spans, parts)?;
            width = Time::from_flicks(width.flicks() / parts + 1);
            // Each pass plays the run once, which costs more than cutting a few spans finely.
            parts = if spans.len() > 64 { 4 } else { 32 };
        }
        let mut run = self.start(sequence)?;
        let (mut before, mut after) = (Poses::default(), Poses::default());
        for span in spans {
            before.read_at(&mut run, span.start)?;
            after.read_at(&mut run, span.end)?;
            pops.extend(seen(&run, &before, &after));
        }
        Ok(pops)
    }
}

/// The pops as the sequence takes actors from their animators. Any other actor may be new to the scene.
fn take_overs(sequence: &Sequence) -> Result<Vec<Pop>, RunError> {
    let (mut before, mut after) = (Poses::default(), Poses::default());
    before.read(&Run::at(sequence, Time::ZERO, 0.0)?);
    let run = Run::at(sequence, Time::ZERO, 1.0)?;
    after.read(&run);
    let pops = seen(&run, &before, &after).filter(|_| !after.is_cut_from_game());
    Ok(pops.filter(|pop| run.stage().animator(pop.actor()).is_ok()).collect())
}

/// Of each span's parts, the one in which each actor changes most, if that change is large.
fn narrow(mut run: Run, spans: &[Range<Time>], parts: i64) -> Result<Vec<Range<Time>>, RunError> {
    let (mut before, mut after) = (Poses::default(), Poses::default());
    let (mut narrowed, mut largest) = (Vec::new(), Vec::new());
    for (index, span) in spans.iter().enumerate() {
        if index == 0 || run.clock() < span.start {
            before.read_at(&mut run, span.start)?;
        }
        largest.clear();
        largest.resize(before.len(), (0.0, span.clone()));
        for part in 1..=parts {
            let start = run.clock();
            let end =
                span.start + Time::from_flicks((span.end - span.start).flicks() * part / parts);
            after.read_at(&mut run, end)?;
            for (largest, size) in largest.iter_mut().zip(after.sizes_since(&before, &run)) {
                if size > largest.0 {
                    *largest = (size, start..end);
                }
            }
            std::mem::swap(&mut before, &mut after);
        }
        largest.sort_by_key(|(_, part)| part.start);
        narrowed.extend(largest.drain(..).filter(|(size, _)| *size >= 1.0).map(|(_, part)| part));
    }
    narrowed.dedup();
    Ok(narrowed)
}

fn seen<'a>(run: &'a Run, before: &'a Poses, after: &'a Poses) -> impl Iterator<Item = Pop> + 'a {
    let (clock, time) = (run.clock(), run.director().time());
    let jumps = after.visible_jumps_since(before, run);
    jumps.map(move |(actor, jump)| Pop { clock, time, actor: actor.into(), jump })
}
