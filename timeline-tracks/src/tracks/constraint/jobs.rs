//! One step's constraints: gathered from the outputs, ordered, and solved.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use timeline_core::graph::{NodeRef, OutputRef};
use timeline_core::timeline::TimelineRoot;
use timeline_core::{Playable, Time};

use super::anchor::Place;
use super::order::Order;
use super::track::{Aim, ClipNode, ConstraintTrack, Solver, TrackNode};
use crate::kind::Keeping;
use crate::scene::{ActorId, Scene, Transform};

/// One track with active clips.
pub struct Job {
    pub actor: ActorId,
    pub solver: Arc<dyn Solver>,
    pub keeps: bool,
    weight: f32,
    own_scale: Vec3,
    pulls: Range<usize>,
}

/// One active clip.
struct Pull {
    clip: Playable,
    weight: f32,
    target: Place,
    pole: Option<Place>,
}

/// The weights on the way down from an output.
#[derive(Clone, Copy)]
struct Path {
    weight: f32,
    /// The same without what fades out, for tracks that hold their actor.
    rise: f32,
    /// The weight without the fade that leads to the release, for tracks that outlast it.
    lasting: f32,
    /// Whether a track above keeps all that it plays.
    keeps: bool,
}

/// It reuses its memory from step to step.
#[derive(Default)]
pub struct Jobs {
    jobs: Vec<Job>,
    pulls: Vec<Pull>,
    order: Order<ActorId>,
}

impl Jobs {
    pub fn clear(&mut self) {
        self.jobs.clear();
        self.pulls.clear();
    }

    pub fn all(&self) -> &[Job] {
        &self.jobs
    }

    /// Whether a clip's node is among a job's.
    pub fn plays(&self, job: &Job, clip: Playable) -> bool {
        self.pulls[job.pulls.clone()].iter().any(|pull| pull.clip == clip)
    }

    /// Adds the active tracks under an evaluated output. `host` is the host's weight.
    pub fn gather(&mut self, scene: &Scene, output: OutputRef, host: f32) {
        if let Some((actor, (node, port))) = output.target().zip(output.source()) {
            let weight = output.evaluated_weight();
            let path = Path {
                weight: weight.gain(),
                rise: host * output.weight(),
                lasting: weight.unfaded_gain() * rise_of(node),
                keeps: false,
            };
            self.walk(scene, actor.into(), (node, port), path);
        }
    }

    /// Solves each after those that move what it reads.
    pub fn solve(&mut self, scene: &mut Scene) {
        self.order.clear();
        for job in &self.jobs {
            let pivot = job.solver.joints().first().copied();
            let places =
                self.pulls[job.pulls.clone()].iter().flat_map(|it| [Some(it.target), it.pole]);
            self.order.add(
                job.actor,
                pivot,
                places.filter_map(|place| place?.read(pivot.is_none())),
            );
        }
        for &index in self.order.sort(|actor| scene.get(actor).map(|actor| &**actor.rig())) {
            let job = &self.jobs[index];
            let aim = blend(&self.pulls[job.pulls.clone()], job, scene);
            if let Some((actor, aim)) = scene.get_mut(job.actor).zip(aim) {
                job.solver.solve(actor, &aim);
            }
        }
    }

    fn walk(
        &mut self,
        scene: &Scene,
        actor: ActorId,
        (node, port): (NodeRef, usize),
        mut path: Path,
    ) {
        if let Some(track) = node.behaviour::<TrackNode>() {
            return self.track(scene, actor, node, track, path);
        }
        path.rise *= rise_of(node);
        path.keeps |= node.behaviour::<Keeping>().is_some();
        for input in node.active_inputs(port) {
            let share = input.weight();
            let path = Path { weight: path.weight * share, lasting: path.lasting * share, ..path };
            self.walk(scene, actor, (input.node(), input.source_port()), path);
        }
    }

    fn track(
        &mut self,
        scene: &Scene,
        actor: ActorId,
        node: NodeRef,
        track: &TrackNode,
        path: Path,
    ) {
        let (first, mut total) = (self.pulls.len(), 0.0);
        let Some((rig, own_scale)) = scene.get(actor).map(|it| (it.rig(), it.placement().scale))
        else {
            return;
        };
        for input in node.active_inputs(0) {
            let Some(clip) = input.node().behaviour::<ClipNode>() else { continue };
            let Some(target) = clip.target.find(scene) else { continue };
            let pole = clip.pole.as_ref().and_then(|pole| pole.find(scene));
            let has_risen = |time: Time| {
                track
                    .track
                    .clips
                    .get(input.port())
                    .is_some_and(|it| time >= it.start() + it.ease_in().duration())
            };
            // An ease-out's weight reaches zero before its end, and the actor is held to the last.
            let is_held = track.track.holds && has_risen(node.time());
            let weight = if is_held { input.weight().max(1e-20) } else { input.weight() };
            total += if is_held { 1.0 } else { weight };
            if weight > 0.0 {
                self.pulls.push(Pull { clip: input.node().playable(), weight, target, pole });
            }
        }
        if self.pulls.len() > first
            && let Some(solver) = track.solver.get(rig, || track.track.constraint.bind(rig))
        {
            let keeps = track.track.keeps || path.keeps;
            let gain = match track.track {
                ConstraintTrack { holds: true, .. } => path.rise,
                ConstraintTrack { is_animated: false, .. } if keeps => path.lasting,
                _ => path.weight,
            };
            let (weight, pulls) = (total.min(1.0) * gain.min(1.0), first..self.pulls.len());
            self.jobs.push(Job { actor, solver, keeps, weight, own_scale, pulls });
        }
    }
}

/// A timeline's output weight without its fade-out; 1 for any other node.
fn rise_of(node: NodeRef) -> f32 {
    let Some(root) = node.behaviour::<TimelineRoot>() else { return 1.0 };
    let (fades, time) = (root.timeline().fades(), root.moment().time());
    let is_first_lap = node.unwrapped_time() == node.time();
    let fade_in = if is_first_lap { fades.fade_in().rising(time) as f32 } else { 1.0 };
    fade_in * fades.value()
}

/// Mixes the clips' targets pairwise, so that a cross-fade moves the target in a straight line.
fn blend(pulls: &[Pull], &Job { weight, own_scale, .. }: &Job, scene: &Scene) -> Option<Aim> {
    let mean = |places: &mut dyn Iterator<Item = (Place, f32)>| {
        places.map(|(place, weight)| (place.world(scene), weight)).reduce(
            |(sum, total): (Transform, f32), (next, weight)| {
                (sum.mix(&next, weight / (total + weight)), total + weight)
            },
        )
    };
    let (target, total) = mean(&mut pulls.iter().map(|pull| (pull.target, pull.weight)))?;
    let pole = mean(&mut pulls.iter().filter_map(|pull| Some((pull.pole?, pull.weight))));
    let pole = pole.map(|(pole, share)| (pole.position, share / total));
    (weight > 0.0 && target.is_finite()).then_some(Aim { target, pole, weight, own_scale })
}
