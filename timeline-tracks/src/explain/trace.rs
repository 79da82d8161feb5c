//! Follows one value through the operations that the animation driver ran for its actor.

mod names;

use std::sync::Arc;

use timeline_core::Time;
use timeline_core::graph::{NodeRef, OutputRef};
use timeline_core::timeline::TimelineRoot;

use super::blend::{Blended, Space};
use super::{Part, Source, Step, Subject};
use crate::kind::Player;
use crate::scene::{Actor, Pose, PropertyValue, Rig};
use crate::tracks::animation::{
    Action, BoundClip, ClipPlayable, FadeToKept, MoveClip, OutputPlan, Program,
};
pub(super) use names::other_tracks;
use names::{Named, Names};

pub(super) struct Trace<'a> {
    subject: &'a Subject,
    rig: &'a Arc<Rig>,
    space: Space,
    sources: Vec<Source>,
    names: Names<'a>,
    /// How much the host's pose and each output so far would hide of a value in the base pose.
    covers: Vec<f32>,
}

/// What the operations above have settled.
#[derive(Clone, Copy)]
struct Scope<'a> {
    program: &'a Program,
    output: OutputRef<'a>,
    /// The first steps of every path.
    head: &'a [Step],
    is_additive: bool,
    is_masked: bool,
}

impl<'a> Trace<'a> {
    /// The base is source 0.
    pub fn new(subject: &'a Subject, actor: &'a Actor, base: PropertyValue) -> Self {
        let base = Source {
            part: Part::Base,
            path: Vec::new(),
            time: None,
            value: Some(base),
            share: 0.0,
        };
        let space = if subject.is_rotation() { Space::Rotation } else { Space::Linear };
        let is_supplied = actor.supplied_pose().is_some() && subject.node().is_some();
        let covers = Vec::from_iter(is_supplied.then_some(1.0));
        Self {
            subject,
            rig: actor.rig(),
            space,
            sources: vec![base],
            names: Names::default(),
            covers,
        }
    }

    /// What one output makes of the value beneath.
    pub fn output(
        &mut self,
        player: &'a Player,
        plan: &'a OutputPlan,
        beneath: Blended,
    ) -> Blended {
        let Ok(output) = player.graph().output(plan.handle) else { return beneath };
        let Some((node, port)) = output.source() else { return beneath };
        let head = names::of_player(player, node, output.evaluated_weight());
        self.names = Names::default();
        let count = self.sources.len();
        if self.subject.is_placement() && player.director().is_some() {
            self.moves(node, port, vec![head.clone()], false);
        }
        if self.sources.len() > count || !plan.has_tree {
            return beneath;
        }
        let head = [head, Step::new("kept", [])];
        let scope = Scope {
            program: &plan.program,
            output,
            head: &head[..1],
            is_additive: false,
            is_masked: false,
        };
        let Some(over) = self.op(0, scope, &beneath) else { return beneath };
        let result = match plan.fade_to_kept {
            None => beneath.mix(&over, plan.gain, self.space),
            Some(FadeToKept { kept: (tree, whole), gain, fall }) => {
                let listed = self.sources.len();
                let kept = self.op(tree as usize, Scope { head: &head, ..scope }, &beneath);
                if kept.is_none() {
                    self.sources.truncate(listed);
                }
                let kept = kept.map_or(beneath.clone(), |it| beneath.mix(&it, whole, self.space));
                let released =
                    self.covers.iter().fold(kept, |it, cover| it.mix(&beneath, *cover, self.space));
                beneath.mix(&over, gain, self.space).mix(&released, 1.0 - fall, self.space)
            }
        };
        self.covers.push(plan.gain);
        result
    }

    /// The driver multiplies a chain of weights before it asks which side of a stepped value is
    /// heavier, where this asks at each link. If they differ, the highest source with the value won.
    pub fn settle(&self, blended: Blended, value: &PropertyValue) -> Blended {
        let winner = self.sources.iter().rposition(|source| source.value() == Some(value));
        match winner.filter(|_| blended.is_stepped() && blended.value() != value) {
            Some(winner) => Blended::of(winner, value.clone()),
            None => blended,
        }
    }

    pub fn finish(mut self, blended: &Blended) -> Vec<Source> {
        self.sources
            .iter_mut()
            .enumerate()
            .for_each(|(place, source)| source.share = blended.share(place));
        self.sources
    }

    /// What an operation makes of the value beneath; `None` if nothing under it keys the value.
    fn op(&mut self, op: usize, scope: Scope, beneath: &Blended) -> Option<Blended> {
        let (program, space) = (scope.program, self.space);
        let weight = |child: usize| program.ops[child].weight;
        match &program.ops[op].action {
            Action::Sample { clip, time, reader } => {
                let below = match reader {
                    Some(reader) => names::path_to(reader.node(), scope.output),
                    None => {
                        vec![Step::new("kept from a nested sequence", [("weight", weight(op))])]
                    }
                };
                self.clip(clip, *time, [scope.head, &below].concat(), scope)
            }
            Action::Captured(place) => {
                let is_given = self.subject.node().is_some() && !scope.is_additive;
                let value = program
                    .captured(*place)
                    .filter(|_| is_given)
                    .map(|it| self.subject.read(it))?;
                let path =
                    [scope.head, &[Step::new("captured pose", [("weight", weight(op))])]].concat();
                let part = if scope.is_masked { Part::Masked } else { Part::Blend };
                self.source(part, path, None, (!scope.is_masked).then_some(value))
            }
            // What a job then does to the mix of its inputs shows as a correction.
            Action::Mix | Action::Job { .. } => {
                let (mut mixed, mut total) = (None::<Blended>, 0.0);
                for child in program.children(op).filter(|&child| weight(child) > 0.0) {
                    let Some(next) = self.op(child, scope, beneath) else { continue };
                    total += weight(child);
                    mixed =
                        Some(mixed.map_or(next.clone(), |it| {
                            it.mix(&next, weight(child) / total, space)
                        }));
                }
                Some(beneath.mix(&mixed?, total, space))
            }
            Action::Stack => program.children(op).fold(None, |stacked: Option<Blended>, child| {
                let so_far = stacked.as_ref().unwrap_or(beneath);
                self.op(child, scope, so_far)
                    .map(|over| so_far.mix(&over, weight(child), space))
                    .or(stacked)
            }),
            Action::Layer { mask, additive, .. } => {
                let is_additive = *additive && !beneath.is_stepped();
                let is_masked =
                    mask.as_ref().is_some_and(|mask| !self.subject.is_among(mask, self.rig));
                let scope = Scope {
                    is_additive: scope.is_additive || is_additive,
                    is_masked: scope.is_masked || is_masked,
                    ..scope
                };
                let start = if is_additive { beneath.nothing(space) } else { beneath.clone() };
                let over = start.mix(&self.op(op + 1, scope, &start)?, weight(op + 1), space);
                Some(if is_additive { beneath.add(&over, space) } else { over })
            }
        }
    }

    fn clip(
        &mut self,
        clip: &BoundClip,
        time: Time,
        path: Vec<Step>,
        scope: Scope,
    ) -> Option<Blended> {
        let sample = |time| {
            let mut pose = Pose::rest(self.rig);
            clip.sample(time, &mut pose);
            self.subject.read(&pose)
        };
        let (part, value) = if !self.subject.is_among(clip.coverage(), self.rig) {
            (Part::Unkeyed, None)
        } else if scope.is_masked {
            (Part::Masked, None)
        } else if scope.is_additive {
            (Part::Additive, Some(self.space.difference(&sample(time), &sample(Time::ZERO))))
        } else {
            (Part::Blend, Some(sample(time)))
        };
        self.source(part, path, Some(time), value)
    }

    fn source(
        &mut self,
        part: Part,
        path: Vec<Step>,
        time: Option<Time>,
        value: Option<PropertyValue>,
    ) -> Option<Blended> {
        self.sources.push(Source { part, path, time, value: value.clone(), share: 0.0 });
        value.map(|value| Blended::of(self.sources.len() - 1, value))
    }

    /// Lists the clips, active or ended, that place the actor. `has_ended` is about the timeline around.
    fn moves(&mut self, node: NodeRef<'a>, port: usize, mut path: Vec<Step>, mut has_ended: bool) {
        let mut time = None;
        match self.names.get(node) {
            Some(Named::Track(track)) => path.push(Step::new(track.name(), [])),
            Some(Named::Clip(clip, now)) if now < clip.start() || clip.active_span().is_empty() => {
                return;
            }
            Some(Named::Clip(clip, now)) => {
                has_ended = !clip.active_span().contains(&now);
                time = (!has_ended).then(|| node.time());
                path.extend(names::of_clip(
                    clip,
                    now,
                    if has_ended { 1.0 } else { clip.weight_at(now) },
                ));
            }
            None => {}
        }
        if node.behaviour::<MoveClip>().is_some() && !self.subject.is_scale() {
            return self.sources.push(Source {
                part: Part::Move,
                path,
                time,
                value: None,
                share: 0.0,
            });
        }
        if let Some(clip) = node.behaviour::<ClipPlayable>().map(ClipPlayable::clip) {
            if (clip.root_motion().is_some() && !self.subject.is_scale())
                || self.subject.is_among(clip.bind_leniently(self.rig).coverage(), self.rig)
            {
                self.sources.push(Source { part: Part::Move, path, time, value: None, share: 0.0 });
            }
            return;
        }
        self.names.learn(node, has_ended);
        let is_root = node.behaviour::<TimelineRoot>().is_some();
        for input in node.inputs().filter(|input| !is_root || input.port() == port) {
            self.moves(input.node(), input.source_port(), path.clone(), has_ended);
        }
    }
}
