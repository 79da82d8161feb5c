//! Poses actors from their animation outputs.

mod program;
mod run;
#[cfg(test)]
mod test;
mod walk;

use std::fmt;

use fearless_simd::Level;
use program::Program;
use run::{Run, Scratch};
use timeline_core::graph::OutputRef;
use timeline_core::{OutputKind, Time};
use walk::Walk;

use crate::scene::{Actor, ActorId, Pose, RootDelta, Scene, Transform, rotation};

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
    /// By actor index.
    entries: Vec<Entry>,
    /// One for each thread.
    scratch: Vec<Scratch>,
    level: Level,
}

/// One output's work on one actor.
struct Pass {
    op: Option<u32>,
    gain: f32,
    moves: bool,
    /// The pass that lies over this one.
    next: Option<u32>,
}

#[derive(Default)]
struct Entry {
    /// Its lowest and highest passes in this step.
    passes: Option<(u32, u32)>,
    /// Whether it has a root delta to clear.
    moved: bool,
}

impl AnimationDriver {
    /// A driver that works on the calling thread.
    pub fn new() -> Self {
        Self {
            program: Program::default(),
            passes: Vec::new(),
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
        self.begin(scene);
        outputs
            .into_iter()
            .filter(|output| output.kind() == OUTPUT)
            .for_each(|output| self.add(scene, output));
        self.finish(scene, delta);
    }

    fn begin(&mut self, scene: &Scene) {
        self.program.clear();
        self.passes.clear();
        self.entries.resize_with(scene.capacity(), Entry::default);
    }

    #[inline]
    fn add(&mut self, scene: &Scene, output: OutputRef) {
        let (Some(target), Some((source, port))) = (output.target(), output.source()) else {
            return;
        };
        let id = ActorId::from(target);
        let Some(actor) = scene.get(id) else { return };
        let (gain, op) = (output.evaluated_weight().gain().min(1.0), self.program.ops.len());
        let mut walk = Walk::new(&mut self.program, actor.rig(), scene);
        if gain > 0.0 {
            walk.node(source, port, 1.0);
        }
        let moves = walk.moves;
        let op = (self.program.ops.len() > op).then_some(op as u32);
        if op.is_some() {
            self.push(id, Pass { op, gain, moves, next: None });
        }
    }

    #[inline]
    fn push(&mut self, actor: ActorId, pass: Pass) {
        let place = self.passes.len() as u32;
        self.passes.push(pass);
        match &mut self.entries[actor.index()].passes {
            Some((_, last)) => {
                self.passes[std::mem::replace(last, place) as usize].next = Some(place)
            }
            none => *none = Some((place, place)),
        }
    }

    fn finish(&mut self, scene: &mut Scene, delta: Time) {
        let step = Step { program: &self.program, passes: &self.passes, level: self.level, delta };
        let threads = self.scratch.len().min(self.passes.len() / ACTORS_PER_THREAD);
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

/// What every thread shares while actors are posed.
struct Step<'a> {
    program: &'a Program,
    passes: &'a [Pass],
    level: Level,
    delta: Time,
}

impl Step<'_> {
    #[inline]
    fn pose(&self, scratch: &mut Scratch, actor: &mut Actor, entry: &mut Entry) {
        if std::mem::take(&mut entry.moved) {
            actor.set_root_delta(RootDelta::NONE);
        }
        let Some((first, _)) = entry.passes.take() else { return actor.reset_pose() };
        let Some(step) = actor.rebuild_pose(|pose| self.run_passes(scratch, first, pose)) else {
            return;
        };
        let (before, shown) = (actor.base_placement(), actor.placement());
        let after = stepped(&before, &step);
        actor.set_placement(after);
        actor.set_current_placement(shown);
        let turn = rotation::multiply(after.rotation, before.rotation.conjugate());
        actor.set_root_delta(RootDelta::new(
            after.position - before.position,
            turn,
            self.delta.as_secs_f32(),
        ));
        entry.moved = true;
    }

    /// Returns the step that hand-built graphs take, if they take one.
    #[inline]
    fn run_passes(&self, scratch: &mut Scratch, first: u32, pose: &mut Pose) -> Option<Transform> {
        let (mut next, mut taken) = (Some(first), None);
        while let Some(pass) = next.map(|place| &self.passes[place as usize]) {
            let mut run = Run::new(self.program, scratch, self.level);
            if let Some(op) = pass.op.map(|op| op as usize) {
                if pass.moves {
                    let motion = run.root_motion(op, pose);
                    let step = motion.plus(motion, pass.gain - 1.0).to_transform();
                    if step != Transform::IDENTITY {
                        pose.set_placement(stepped(&pose.placement(), &step));
                        taken = Some(taken.unwrap_or(Transform::IDENTITY).compose(&step));
                    }
                }
                run.apply(op, pose, pass.gain);
            }
            next = pass.next;
        }
        taken
    }
}

/// Renormalises, as the result is the start of the next step.
fn stepped(placement: &Transform, step: &Transform) -> Transform {
    let moved = placement.compose(step);
    Transform { rotation: rotation::normalize(moved.rotation), ..moved }
}
