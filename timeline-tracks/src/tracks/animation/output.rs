//! Poses actors from their animation outputs.

mod driver;
mod leftovers;
mod parting;
mod placing;
mod port_cache;
mod program;
mod run;
mod step;
#[cfg(test)]
mod test;
mod walk;

use std::fmt;
use std::sync::Arc;

use fearless_simd::Level;
use placing::{Landmarks, Placing};
use port_cache::PortCache;
use program::Program;
use run::Scratch;
use step::{Entry, Pass, Step};
use timeline_core::graph::OutputRef;
use timeline_core::timeline::TimelineRoot;
use timeline_core::{OutputKind, Time};
use walk::{Purpose, Walk};

use super::placement::Plan;
use crate::kind::Origin;
use crate::scene::{Actor, ActorId, Scene, Transform};

/// The kind of output that poses an actor. Its target is an [`ActorId`].
pub const OUTPUT: OutputKind = OutputKind::new("animation").faded();

/// With fewer driven actors than this for each thread, waking the threads costs more than it saves.
const ACTORS_PER_THREAD: usize = 16;

/// Builds actors' poses from animation outputs. A stage has one; it also works without a stage.
///
/// It first walks each output's subgraph into a list of operations, and then runs each actor's
/// operations over that actor's base pose. Both reuse their memory.
pub struct AnimationDriver {
    program: Program,
    passes: Vec<Pass>,
    placings: Vec<Placing>,
    landmarks: Vec<Transform>,
    plans: PortCache<Plan>,
    leftovers: PortCache<leftovers::Leftovers>,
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
            program: Program::default(),
            passes: Vec::new(),
            placings: Vec::new(),
            landmarks: Vec::new(),
            plans: PortCache::default(),
            leftovers: PortCache::default(),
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
        self.start(scene);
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
        self.start(scene);
        for output in outputs.clone().into_iter().filter(|output| output.kind() == OUTPUT) {
            self.add(scene, output, &mut ByName(scene), Purpose::Keep);
        }
        self.finish_keeping(
            scene,
            outputs.into_iter().filter_map(OutputRef::target).map(ActorId::from),
        );
    }

    fn start(&mut self, scene: &Scene) {
        self.program.clear();
        self.passes.clear();
        self.placings.clear();
        self.landmarks.clear();
        self.plans.begin_step();
        self.leftovers.begin_step();
        self.entries.resize_with(scene.capacity(), Entry::default);
    }

    #[inline]
    fn add(
        &mut self,
        scene: &Scene,
        output: OutputRef,
        landmarks: &mut impl Landmarks,
        purpose: Purpose,
    ) {
        let (Some(target), Some((source, port))) = (output.target(), output.source()) else {
            return;
        };
        let id = ActorId::from(target);
        let Some(actor) = scene.get(id) else { return };
        let (weight, root) = (output.evaluated_weight(), source.behaviour::<TimelineRoot>());

        let placing = root.and_then(|root| {
            let plan = self.plans.get(root.timeline(), port, actor.rig(), Plan::new)?;
            let placing =
                Placing::new(plan, (source, root), weight, landmarks, &mut self.landmarks);
            self.placings.push(if purpose == Purpose::Keep {
                placing.at_release()
            } else {
                placing
            });
            Some(self.placings.len() as u32 - 1)
        });
        let gain = match purpose {
            Purpose::Show => weight.gain(),
            Purpose::Keep => {
                weight.unfaded_gain() * root.map_or(1.0, |root| root.timeline().fades().value())
            }
        };
        let is_fading = purpose == Purpose::Show && gain < weight.unfaded_gain();
        let parting = root.filter(|_| is_fading).and_then(|root| {
            self.parting((scene, actor), (source, root, port), weight, placing.is_some())
        });
        let op = self.program.ops.len();
        let mut walk = Walk::new(
            &mut self.program,
            &mut self.leftovers,
            actor.rig(),
            scene,
            purpose,
            placing.is_some(),
        );
        match root {
            _ if gain <= 0.0 && parting.is_none() => {}
            Some(root) => walk.timeline(source, root, port, 1.0),
            None => walk.node(source, port, 1.0),
        }
        let moves = walk.moves && self.entries[id.index()].is_news(output);
        let op = (self.program.ops.len() > op).then_some(op as u32);
        if op.is_none() && placing.is_none() {
            return;
        }
        let place = self.passes.len() as u32;
        self.passes.push(Pass { op, placing, parting, gain: gain.min(1.0), moves, next: None });
        match &mut self.entries[id.index()].passes {
            Some((_, last)) => {
                self.passes[std::mem::replace(last, place) as usize].next = Some(place)
            }
            none => *none = Some((place, place)),
        }
    }

    fn finish(&mut self, scene: &mut Scene, continues: bool, elapsed: Time) {
        let Self { program, passes, placings, landmarks, level, .. } = self;
        let step = Step { program, passes, placings, landmarks, level: *level, continues, elapsed };
        let threads = self.scratch.len().min(passes.len() / ACTORS_PER_THREAD);
        if threads > 1 {
            let pose = |scratch: &mut Scratch, actor: &mut Actor, entry: &mut Entry| {
                step.pose(scratch, actor, entry)
            };
            scene.for_each_parallel(&mut self.entries, &mut self.scratch[..threads], pose);
        } else {
            for (id, actor) in scene.iter_mut() {
                step.pose(&mut self.scratch[0], actor, &mut self.entries[id.index()]);
            }
        }
        self.program.release();
    }

    fn finish_keeping(&mut self, scene: &mut Scene, actors: impl Iterator<Item = ActorId>) {
        let Self { program, passes, placings, landmarks, level, .. } = self;
        let step = Step {
            program,
            passes,
            placings,
            landmarks,
            level: *level,
            continues: false,
            elapsed: Time::ZERO,
        };
        for id in actors {
            if let Some(actor) = scene.get_mut(id) {
                step.keep(&mut self.scratch[0], actor, &mut self.entries[id.index()]);
            }
        }
        self.program.release();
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
