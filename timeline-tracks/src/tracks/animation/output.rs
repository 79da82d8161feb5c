//! Poses actors from their animation outputs.

mod driver;
mod leftovers;
mod parting;
mod placing;
mod port_cache;
mod program;
mod reader;
mod run;
mod step;
#[cfg(test)]
mod test;
mod walk;

use std::fmt;
use std::sync::Arc;

use fearless_simd::Level;
use placing::{Landmarks, Placing};
use reader::{Reader, Reading};
use run::Scratch;
use step::{Entry, Pass, Step};
use timeline_core::graph::OutputRef;
use timeline_core::timeline::TimelineRoot;
use timeline_core::{OutputKind, Time};
use walk::Purpose;

use crate::kind::Origin;
use crate::scene::{ActorId, Scene, Transform};
use crate::threads;

/// The kind of output that poses an actor. Its target is an [`ActorId`].
pub const OUTPUT: OutputKind = OutputKind::new("animation").faded();

/// Builds actors' poses from animation outputs. A stage has one; it also works without a stage.
///
/// It first walks each output's subgraph into a list of operations, and then runs each actor's
/// operations over that actor's base pose. Both reuse their memory.
pub struct AnimationDriver {
    /// One for each thread. A step uses the first `reading` of them.
    readers: Vec<Reader>,
    reading: usize,
    /// Whether a stage has had the readers since the last drive.
    is_read: bool,
    passes: Vec<Pass>,
    placings: Vec<Placing>,
    landmarks: Vec<Transform>,
    origins: driver::Origins,
    /// The time since the host's step began, which a stage may cut into parts.
    elapsed: Time,
    /// By actor index.
    entries: Vec<Entry>,
    /// One for each thread.
    scratch: Vec<Scratch>,
    level: Level,
}

impl AnimationDriver {
    /// A driver that works on the calling thread.
    pub fn new() -> Self {
        Self {
            readers: vec![Reader::default()],
            reading: 1,
            is_read: false,
            passes: Vec::new(),
            placings: Vec::new(),
            landmarks: Vec::new(),
            origins: driver::Origins::default(),
            elapsed: Time::ZERO,
            entries: Vec::new(),
            scratch: vec![Scratch::default()],
            level: Level::new(),
        }
    }

    /// Shares the actors among up to this many tasks on the current rayon pool, when there are
    /// enough actors. The poses have the same bits for any count.
    pub fn set_threads(&mut self, threads: usize) {
        self.scratch.resize_with(threads.clamp(1, 1024), Scratch::default);
    }

    /// Poses every actor from evaluated outputs, given lowest first. An actor that no output
    /// names returns to its base pose. `delta` is the time that the step spans.
    pub fn pose<'a>(
        &mut self,
        scene: &mut Scene,
        outputs: impl IntoIterator<Item = OutputRef<'a>>,
        delta: Time,
    ) {
        self.start(scene, 1);
        for output in outputs.into_iter().filter(|output| output.kind() == OUTPUT) {
            self.add(scene, output, &mut ByName(scene), Purpose::Show);
        }
        self.finish(scene, false, delta);
    }

    /// Makes what these outputs leave behind part of their actors' base values: placements that are
    /// kept, and the values of tracks that keep them. It shows when the actors are next posed.
    pub fn keep<'a>(
        &mut self,
        scene: &mut Scene,
        outputs: impl IntoIterator<Item = OutputRef<'a>> + Clone,
    ) {
        self.start(scene, 1);
        for output in outputs.clone().into_iter().filter(|output| output.kind() == OUTPUT) {
            self.add(scene, output, &mut ByName(scene), Purpose::Keep);
        }
        self.finish_keeping(
            scene,
            outputs.into_iter().filter_map(OutputRef::target).map(ActorId::from),
        );
    }

    /// Begins a step that this many threads read.
    #[inline]
    fn start(&mut self, scene: &Scene, readers: usize) {
        if self.readers.len() < readers {
            self.readers.resize_with(readers, Reader::default);
        }
        self.readers[..readers.max(self.reading)].iter_mut().for_each(Reader::clear);
        self.reading = readers;
        self.passes.clear();
        self.placings.clear();
        self.landmarks.clear();
        self.entries.resize_with(scene.capacity(), Entry::default);
    }

    /// Reads an output on this thread, and lays it over those before.
    fn add(
        &mut self,
        scene: &Scene,
        output: OutputRef,
        landmarks: &mut impl Landmarks,
        purpose: Purpose,
    ) {
        let known = self.readers[0].readings.len();
        self.readers[0].add(scene, output, (None, 0), purpose);
        if let Some(&reading) = self.readers[0].readings.get(known) {
            let pass = self.moving_pass(0, reading, output, landmarks, purpose);
            self.lay(pass);
        }
    }

    /// The pass for a reading that may move its actor, which takes what the driver remembers.
    fn moving_pass(
        &mut self,
        reader: usize,
        reading: Reading,
        output: OutputRef,
        landmarks: &mut impl Landmarks,
        purpose: Purpose,
    ) -> Pass {
        let mut pass = Pass::new(reader, reading);
        let Some(extra) = self.readers[reader].extra(&reading) else { return pass };
        pass.moves = extra.moves && self.entries[reading.actor.index()].is_news(output);
        let root =
            output.source().and_then(|(node, _)| Some((node, node.behaviour::<TimelineRoot>()?)));
        if let Some((plan, root)) = extra.plan.as_ref().zip(root) {
            let placing =
                Placing::new(plan, root, output.evaluated_weight(), landmarks, &mut self.landmarks);
            pass.placing = Some(self.placings.len() as u32);
            self.placings.push(if purpose == Purpose::Keep {
                placing.at_release()
            } else {
                placing
            });
        }
        pass
    }

    /// Puts a pass among its actor's, over those of its own and of lower players.
    #[inline]
    fn lay(&mut self, mut pass: Pass) {
        let (new, entry) =
            (self.passes.len() as u32, &mut self.entries[pass.reading.actor.index()]);
        let is_under = |other: &Pass| other.reading.place <= pass.reading.place;
        match &mut entry.passes {
            None => entry.passes = Some((new, new)),
            Some((_, last)) if is_under(&self.passes[*last as usize]) => {
                self.passes[std::mem::replace(last, new) as usize].next = Some(new);
            }
            // Another thread has read a higher player.
            Some((first, _)) => {
                let (mut under, mut over) = (None, *first);
                while let Some(next) = Some(&self.passes[over as usize])
                    .filter(|it| is_under(it))
                    .and_then(|it| it.next)
                {
                    (under, over) = (Some(over), next);
                }
                pass.next = Some(over);
                match under {
                    Some(under) => self.passes[under as usize].next = Some(new),
                    None => *first = new,
                }
            }
        }
        self.passes.push(pass);
    }

    #[inline]
    fn finish(&mut self, scene: &mut Scene, continues: bool, elapsed: Time) {
        let Self { readers, passes, placings, landmarks, level, entries, scratch, .. } = self;
        let step = Step { readers, passes, placings, landmarks, level: *level, continues, elapsed };
        let count = threads::worth_using(scratch.len(), passes.len());
        if count == 1 {
            for actors in scene.runs_mut(usize::MAX) {
                step.pose_all(&mut scratch[0], actors, entries);
            }
        } else {
            let length = entries.len().div_ceil(count);
            let runs = scene.runs_mut(length).zip(entries.chunks_mut(length)).zip(scratch);
            threads::any(runs, &|((actors, entries), scratch)| {
                step.pose_all(scratch, actors, entries);
                false
            });
        }
        self.readers[..self.reading].iter_mut().for_each(Reader::release);
    }

    fn finish_keeping(&mut self, scene: &mut Scene, actors: impl Iterator<Item = ActorId>) {
        let Self { readers, passes, placings, landmarks, level, .. } = self;
        let (continues, elapsed) = (false, Time::ZERO);
        let step = Step { readers, passes, placings, landmarks, level: *level, continues, elapsed };
        for id in actors {
            if let Some(actor) = scene.get_mut(id) {
                step.keep(&mut self.scratch[0], actor, &mut self.entries[id.index()]);
            }
        }
        self.readers[0].release();
    }
}

impl Default for AnimationDriver {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for AnimationDriver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnimationDriver")
            .field("threads", &self.scratch.len())
            .finish_non_exhaustive()
    }
}

/// Outside a sequence, an origin is the base placement of the scene's actor with that name.
struct ByName<'a>(&'a Scene);

impl Landmarks for ByName<'_> {
    fn origin(&self) -> Option<Origin> {
        None
    }

    fn find(&mut self, name: &Arc<str>) -> Option<Transform> {
        Some(self.0.get(self.0.find(name)?)?.base_placement())
    }
}
