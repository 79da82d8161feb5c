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
use names::{Named, NodeNames};

pub(super) struct Trace<'a> {
    subject: &'a Subject,
    rig: &'a Arc<Rig>,
    space: Space,
    sources: Vec<Source>,
    names: NodeNames<'a>,
    /// How much the host's pose and each output so far would hide of a value in the base pose.
    covers: Vec<f32>,
}

/// What an operation inherits from those above it.
#[derive(Clone, Copy)]
struct Context<'a> {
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
        let sources = vec![Source::new(Part::Base, Vec::new(), None, Some(base))];
        let space = if subject.is_rotation() { Space::Rotation } else { Space::Linear };
        let is_supplied = actor.supplied_pose().is_some() && subject.node().is_some();
        let covers = Vec::from_iter(is_supplied.then_some(1.0));
        Self { subject, rig: actor.rig(), space, sources, names: NodeNames::default(), covers }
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
        self.names = NodeNames::default();
        let count = self.sources.len();
        if self.subject.is_placement() && player.director().is_some() {
            self.moves(node, port, vec![head.clone()], false);
        }
        if self.sources.len() > count || !plan.has_tree {
            return beneath;
        }
        let head = [head, Step::new("kept", [])];
        let context = Context {
            program: &plan.program,
            output,
            head: &head[..1],
            is_additive: false,
            is_masked: false,
        };
        let Some(over) = self.op(0, context, &beneath) else { return beneath };
        let result = match plan.fade_to_kept {
            None => beneath.mix(&over, plan.gain, self.space),
            Some(FadeToKept { kept: (tree, whole), gain, fall }) => {
                let listed = self.sources.len();
                let kept = self.op(tree as usize, Context { head: &head, ..context }, &beneath);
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
        for (place, source) in self.sources.iter_mut().enumerate() {
            source.share = blended.share(place);
        }
        self.sources
    }

    /// What an operation makes of the value beneath; `None` if nothing under it keys the value.
    fn op(&mut self, op: usize, context: Context, beneath: &Blended) -> Option<Blended> {
        let (program, space) = (context.program, self.space);
        let weight = |child: usize| program.ops[child].weight;
        match &program.ops[op].action {
            Action::Sample { clip, time, reader } => {
                let below = match reader {
                    Some(reader) => names::path_to(reader.node(), context.output),
                    None => {
                        vec![Step::new("kept from a nested sequence", [("weight", weight(op))])]
                    }
                };
                self.clip(clip, *time, [context.head, &below].concat(), context)
            }
            Action::Captured(place) => {
                let is_given = self.subject.node().is_some() && !context.is_additive;
                let value = self.subject.read(program.captured(*place).filter(|_| is_given)?);
                let path = [context.head, &[Step::new("captured pose", [("weight", weight(op))])]]
                    .concat();
                let part = if context.is_masked { Part::Masked } else { Part::Blend };
                self.add(Source::new(part, path, None, (!context.is_masked).then_some(value)))
            }
            // What a job then does to the mix of its inputs shows as a correction.
            Action::Mix | Action::Job { .. } => {
                let (mut mixed, mut total) = (None::<Blended>, 0.0);
                for child in program.children(op).filter(|&child| weight(child) > 0.0) {
                    let Some(next) = self.op(child, context, beneath) else { continue };
                    total += weight(child);
                    let amount = weight(child) / total;
                    mixed = Some(mixed.map_or(next.clone(), |it| it.mix(&next, amount, space)));
                }
                Some(beneath.mix(&mixed?, total, space))
            }
            Action::Stack => program.children(op).fold(None, |stacked: Option<Blended>, child| {
                let so_far = stacked.as_ref().unwrap_or(beneath);
                self.op(child, context, so_far)
                    .map(|over| so_far.mix(&over, weight(child), space))
                    .or(stacked)
            }),
            Action::Layer { mask, additive, .. } => {
                let is_additive = *additive && !beneath.is_stepped();
                let is_masked =
                    mask.as_ref().is_some_and(|mask| !self.subject.is_among(mask, self.rig));
                let context = Context {
                    is_additive: context.is_additive || is_additive,
                    is_masked: context.is_masked || is_masked,
                    ..context
                };
                let start = if is_additive { beneath.nothing(space) } else { beneath.clone() };
                let over = start.mix(&self.op(op + 1, context, &start)?, weight(op + 1), space);
                Some(if is_additive { beneath.add(&over, space) } else { over })
            }
        }
    }

    fn clip(
        &mut self,
        clip: &BoundClip,
        time: Time,
        path: Vec<Step>,
        context: Context,
    ) -> Option<Blended> {
        let sample = |time| {
            let mut pose = Pose::rest(self.rig);
            clip.sample(time, &mut pose);
            self.subject.read(&pose)
        };
        let (part, value) = if !self.subject.is_among(clip.coverage(), self.rig) {
            (Part::Unkeyed, None)
        } else if context.is_masked {
            (Part::Masked, None)
        } else if context.is_additive {
            (Part::Additive, Some(self.space.difference(&sample(time), &sample(Time::ZERO))))
        } else {
            (Part::Blend, Some(sample(time)))
        };
        self.add(Source::new(part, path, Some(time), value))
    }

    /// Lists a source, and gives its value if it has one.
    fn add(&mut self, source: Source) -> Option<Blended> {
        let blended = source.value.clone().map(|value| Blended::of(self.sources.len(), value));
        self.sources.push(source);
        blended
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
                let weight = if has_ended { 1.0 } else { clip.weight_at(now) };
                path.extend(names::of_clip(clip, now, weight));
            }
            None => {}
        }
        if node.behaviour::<MoveClip>().is_some() && !self.subject.is_scale() {
            return self.sources.push(Source::new(Part::Move, path, time, None));
        }
        if let Some(clip) = node.behaviour::<ClipPlayable>().map(ClipPlayable::clip) {
            if (clip.root_motion().is_some() && !self.subject.is_scale())
                || self.subject.is_among(clip.bind_leniently(self.rig).coverage(), self.rig)
            {
                self.sources.push(Source::new(Part::Move, path, time, None));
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
