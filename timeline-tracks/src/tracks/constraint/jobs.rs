//! One step's constraints: gathered from the outputs, ordered, and solved.

use std::ops::Range;
use std::sync::Arc;

use glam::{Quat, Vec3};
use timeline_core::graph::{NodeRef, OutputRef};
use timeline_core::timeline::{Moment, TimelineRoot};
use timeline_core::{Playable, Time};

use super::anchor::FoundAnchor;
use super::order::Order;
use super::track::{Aim, ClipNode, ConstraintTrack, Solver, TrackNode};
use crate::kind::{Branch, KeepOnFinish, PlayerId};
use crate::scene::{ActorId, Scene};
use crate::tracks::past::arcs::{Site, Winding};
use crate::tracks::past::kept::fade_start;
use crate::tracks::past::{is_leapt_over, nesting_clip};

/// One track with active clips.
pub struct Job {
    player: PlayerId,
    site: Site,
    pub actor: ActorId,
    pub solver: Arc<dyn Solver>,
    pub keeps: bool,
    /// Whether it keeps its joints, and the nested sequence that it is in is fading out.
    is_leaving: bool,
    weight: f32,
    own_scale: Vec3,
    pulls: Range<usize>,
}

/// One active clip's target, and its weight.
struct Pull {
    clip: Playable,
    site: Site,
    weight: f32,
    target: FoundAnchor,
    pole: Option<FoundAnchor>,
    turns: bool,
}

/// The weights on the way down from an output.
#[derive(Clone, Copy)]
struct PathWeights<'a> {
    player: PlayerId,
    site: Site,
    /// The innermost timeline so far.
    root: Option<&'a TimelineRoot>,
    weight: f32,
    /// The same without what fades out, for tracks that hold their actor.
    rise: f32,
    /// The weight without the fade that leads to the release, for tracks that outlast it.
    lasting: f32,
    /// Whether a track above keeps all that it plays.
    keeps: bool,
    /// Whether a clip above has been leapt over.
    is_leapt_over: bool,
    /// Whether a clip above has begun to ease or fade out.
    is_leaving: bool,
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

    /// The actor that one of a player's clips is acting on, and the joints that it turns.
    pub fn held_by(&self, player: PlayerId, clip: Playable) -> Option<(ActorId, &[usize])> {
        let plays = |job: &&Job| self.pulls[job.pulls.clone()].iter().any(|pull| pull.clip == clip);
        let job = self.jobs.iter().filter(|job| job.player == player).find(plays)?;
        Some((job.actor, job.solver.joints()))
    }

    /// Whether one of a player's tracks has an actor part of the way between two places.
    pub fn blends_an_actor(&self, player: PlayerId) -> bool {
        let is_partway =
            |job: &Job| job.solver.joints().is_empty() && (job.weight < 1.0 || job.pulls.len() > 1);
        self.jobs.iter().any(|job| job.player == player && is_partway(job))
    }

    /// Adds the active tracks under an evaluated output. `host` is the host's weight.
    pub fn gather(&mut self, scene: &Scene, (player, output): (PlayerId, OutputRef), host: f32) {
        if let Some((actor, (node, port))) = output.target().zip(output.source()) {
            let weight = output.evaluated_weight();
            let path = PathWeights {
                player,
                site: Site::default().then(port),
                root: None,
                weight: weight.gain(),
                rise: host * output.weight(),
                lasting: weight.unfaded_gain() * rise_of(node),
                keeps: false,
                is_leapt_over: false,
                is_leaving: false,
            };
            Branch::of(output, |branch| self.walk(scene, actor.into(), branch, path));
        }
    }

    /// Solves each after those that move what it reads. `winding` picks the arc of one of a player's blends.
    pub fn solve(
        &mut self,
        scene: &mut Scene,
        mut winding: impl FnMut(PlayerId, Site, [Quat; 2], f32) -> Winding,
    ) {
        self.order.clear();
        for job in &self.jobs {
            let pivot = job.solver.joints().first().copied();
            let places = self.pulls[job.pulls.clone()]
                .iter()
                .flat_map(|it| [(Some(it.target), it.turns), (it.pole, false)]);
            let reads = places.filter_map(|(place, turns)| place?.read(turns || pivot.is_none()));
            self.order.add(job.actor, pivot, reads);
        }
        for &index in self.order.sort(|actor| scene.get(actor).map(|actor| &**actor.rig())) {
            let job = &self.jobs[index];
            let moves_actor = job.solver.joints().is_empty();
            // Turning them again, by a weight below 1, would turn them twice.
            if job.is_leaving
                && scene.get(job.actor).is_some_and(|it| it.shows_kept(job.solver.joints()))
            {
                continue;
            }
            let aim = blend(&self.pulls[job.pulls.clone()], job, scene, |site, turns, amount| {
                if moves_actor {
                    winding(job.player, site, turns, amount)
                } else {
                    Winding::default()
                }
            });
            if let Some((actor, aim)) = scene.get_mut(job.actor).zip(aim) {
                job.solver.solve(actor, &aim);
            }
        }
    }

    fn walk<'a>(
        &mut self,
        scene: &Scene,
        actor: ActorId,
        branch: Branch<'a>,
        mut path: PathWeights<'a>,
    ) {
        let node = branch.node();
        if let Some(track) = node.behaviour::<TrackNode>() {
            return self.track(scene, actor, node, track, path);
        }
        path.rise *= rise_of(node);
        path.keeps |= node.behaviour::<KeepOnFinish>().is_some();
        path.root = node.behaviour().or(path.root);
        let has_kept = scene.get(actor).is_some_and(|it| !it.kept_joints().is_empty());
        for input in branch.active_inputs() {
            let (share, site) = (input.weight(), path.site.then(input.input_port()));
            let mut path = PathWeights {
                site,
                weight: path.weight * share,
                lasting: path.lasting * share,
                ..path
            };
            let has_just_landed =
                |moment: &Moment| moment.route().last_landing() > moment.activation_time();
            if let Some(root) =
                path.root.filter(|root| share < 1.0 || has_kept || has_just_landed(root.moment()))
                && let Some(clip) = nesting_clip(root, input.node().playable())
            {
                path.rise *= clip.ease_in().rising(root.moment().time() - clip.start()) as f32;
                path.is_leapt_over |= is_leapt_over(clip, root.moment());
                path.is_leaving |= root.moment().time() >= fade_start(clip);
            }
            self.walk(scene, actor, input, path);
        }
    }

    fn track(
        &mut self,
        scene: &Scene,
        actor: ActorId,
        node: NodeRef,
        track: &TrackNode,
        path: PathWeights,
    ) {
        let (first, mut total) = (self.pulls.len(), 0.0);
        let Some((rig, own_scale)) = scene.get(actor).map(|it| (it.rig(), it.placement().scale))
        else {
            return;
        };
        for input in node.active_inputs(0) {
            let Some(clip) = input.node().behaviour::<ClipNode>() else { continue };
            let own = track.track.clip(input.node().playable(), input.port(), path.root);
            let written = own.zip(path.root).filter(|_| track.track.keeps || path.keeps);
            if written.is_some_and(|(clip, root)| {
                path.is_leapt_over || is_leapt_over(clip, root.moment())
            }) {
                continue;
            }
            let Some(target) = clip.target.find(scene) else { continue };
            let pole = clip.pole.as_ref().and_then(|pole| pole.find(scene));
            let has_risen =
                |time: Time| own.is_some_and(|it| time >= it.start() + it.ease_in().duration());
            // An ease-out's weight reaches zero before its end, and the actor is held to the last.
            let is_held = track.track.holds && has_risen(node.time());
            let weight = if is_held { input.weight().max(1e-20) } else { input.weight() };
            total += if is_held { 1.0 } else { weight };
            if weight > 0.0 {
                self.pulls.push(Pull {
                    clip: input.node().playable(),
                    site: path.site.then(input.port()),
                    weight,
                    target,
                    pole,
                    turns: clip.turns,
                });
            }
        }
        if self.pulls.len() > first
            && let Some(solver) = track.solver.get(rig, || (track.track.constraint)(rig))
        {
            let keeps = track.track.keeps || path.keeps;
            let gain = match track.track {
                ConstraintTrack { holds: true, .. } => path.rise,
                ConstraintTrack { is_animated: false, .. } if keeps => path.lasting,
                _ => path.weight,
            };
            let (weight, pulls) = (total.min(1.0) * gain.min(1.0), first..self.pulls.len());
            self.jobs.push(Job {
                player: path.player,
                site: path.site,
                actor,
                solver,
                keeps,
                is_leaving: keeps && path.is_leaving && !track.track.moves_actor,
                weight,
                own_scale,
                pulls,
            });
        }
    }
}

/// A timeline's output weight without its fade-out; 1 for any other node.
fn rise_of(node: NodeRef) -> f32 {
    let fading = node.behaviour().map(TimelineRoot::fading);
    fading.map_or(1.0, |fading| fading.fade_in() * fading.value())
}

/// Mixes the clips' targets pairwise, so that a cross-fade moves the target in a straight line.
fn blend(
    pulls: &[Pull],
    job: &Job,
    scene: &Scene,
    mut winding: impl FnMut(Site, [Quat; 2], f32) -> Winding,
) -> Option<Aim> {
    let mut mean = |places: &mut dyn Iterator<Item = (FoundAnchor, &Pull)>| {
        let (first, pull) = places.next()?;
        let (mut sum, mut total) = (first.world(scene), pull.weight);
        for (place, pull) in places {
            total += pull.weight;
            let (next, amount) = (place.world(scene), pull.weight / total);
            sum =
                winding(pull.site, [sum.rotation, next.rotation], amount).mix(&sum, &next, amount);
        }
        Some((sum, total))
    };
    let (target, total) = mean(&mut pulls.iter().map(|pull| (pull.target, pull)))?;
    let pole = mean(&mut pulls.iter().filter_map(|pull| Some((pull.pole?, pull))));
    let pole = pole.map(|(pole, share)| (pole.position, share / total));
    let turn = mean(&mut pulls.iter().filter(|pull| pull.turns).map(|pull| (pull.target, pull)));
    let turn = turn.map(|(turn, share)| (turn.rotation, share / total));
    let Job { weight, own_scale, .. } = *job;
    (weight > 0.0 && target.is_finite()).then_some(())?;
    let winding =
        winding(job.site, [scene.get(job.actor)?.placement().rotation, target.rotation], weight);
    Some(Aim { target, pole, turn, weight, winding, own_scale })
}
