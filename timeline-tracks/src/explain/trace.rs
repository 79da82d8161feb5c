//! Follows one value through the graphs, node by node, as the animation driver does a whole pose.

mod names;

use std::sync::Arc;

use timeline_core::graph::{Input, NodeRef, OutputRef};
use timeline_core::timeline::TimelineRoot;
use timeline_core::{Blend, Time};

use super::blend::{Blended, Space};
use super::{Part, Source, Step, Subject};
use crate::animator::Animator;
use crate::kind::Player;
use crate::scene::{Pose, PropertyValue, Rig};
use crate::tracks::animation::{AnimationTrack, ClipPlayable, Layer, LayerMixer};
pub(super) use names::other_tracks;
use names::{Named, Names};

/// A node that several paths reach is visited once for each. Past this count the rest are left out.
const MAX_VISITS: u32 = 1 << 16;

pub(super) struct Trace<'a> {
    subject: &'a Subject,
    rig: &'a Arc<Rig>,
    space: Space,
    sources: Vec<Source>,
    names: Names<'a>,
    visits: u32,
}

/// What the nodes above have settled.
#[derive(Clone, Default)]
struct Way<'a> {
    path: Vec<Step>,
    is_additive: bool,
    is_masked: bool,
    /// An animator, and the index of one of its layers.
    animator: Option<(&'a Animator, usize)>,
}

impl<'a> Trace<'a> {
    /// The base is source 0.
    pub fn new(subject: &'a Subject, rig: &'a Arc<Rig>, base: PropertyValue) -> Self {
        let base = Source {
            part: Part::Base,
            path: Vec::new(),
            time: None,
            value: Some(base),
            share: 0.0,
        };
        let space = if subject.is_rotation() { Space::Rotation } else { Space::Linear };
        Self { subject, rig, space, sources: vec![base], names: Names::default(), visits: 0 }
    }

    pub fn output(
        &mut self,
        player: &'a Player,
        output: OutputRef<'a>,
        beneath: Blended,
    ) -> Blended {
        let Some((node, port)) = output.source() else { return beneath };
        let gain = output.evaluated_weight().gain();
        let way = Way { path: vec![names::of_player(player, node, gain)], ..Way::default() };
        (self.names, self.visits) = (Names::default(), 0);
        let count = self.sources.len();
        if self.subject.is_placement() && player.director().is_some() {
            self.moves(node, port, way.path.clone(), false);
        }
        if self.sources.len() > count {
            return beneath;
        }
        self.node(node, port, way, &beneath)
            .map_or(beneath.clone(), |over| beneath.mix(&over, gain, self.space))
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

    /// What a node makes of the value beneath; `None` if nothing under it keys the value.
    fn node(
        &mut self,
        node: NodeRef<'a>,
        port: usize,
        mut way: Way<'a>,
        beneath: &Blended,
    ) -> Option<Blended> {
        self.visits += 1;
        if self.visits > MAX_VISITS {
            return None;
        }
        self.names.learn(node, false);
        way.animator = node.behaviour::<Animator>().map(|animator| (animator, 0)).or(way.animator);
        if let Some(clip) = node.behaviour::<ClipPlayable>() {
            self.clip(clip, node.time(), way)
        } else if node.blend() == Blend::Layers {
            self.stack(node, port, &way, beneath)
        } else if let Some(Named::Track(track)) = self.names.get(node) {
            let own = track.asset_as::<AnimationTrack>();
            let weight = own.map_or(1.0, |own| own.weight_at(node.time()));
            way.path.push(Step::new(track.name(), [("weight", weight)]));
            let layer = own.map(AnimationTrack::layer);
            self.layer(layer, weight, way, beneath, |trace, way, beneath| {
                trace.mix(node, port, &way, beneath)
            })
        } else {
            self.mix(node, port, &way, beneath)
        }
    }

    fn clip(&mut self, clip: &ClipPlayable, time: Time, way: Way) -> Option<Blended> {
        let bound = clip.clip().bind_leniently(self.rig);
        let sample = |time| {
            let mut pose = Pose::rest(self.rig);
            bound.sample(time, &mut pose);
            self.subject.read(&pose)
        };
        let (part, value) = if !self.subject.is_keyed_by(&bound, self.rig) {
            (Part::Unkeyed, None)
        } else if way.is_masked {
            (Part::Masked, None)
        } else if way.is_additive {
            (Part::Additive, Some(self.space.difference(&sample(time), &sample(Time::ZERO))))
        } else {
            (Part::Blend, Some(sample(time)))
        };
        self.sources.push(Source {
            part,
            path: way.path,
            time: Some(time),
            value: value.clone(),
            share: 0.0,
        });
        value.map(|value| Blended::of(self.sources.len() - 1, value))
    }

    fn mix(
        &mut self,
        node: NodeRef<'a>,
        port: usize,
        way: &Way<'a>,
        beneath: &Blended,
    ) -> Option<Blended> {
        let (mut mixed, mut total) = (None::<Blended>, 0.0);
        for input in node.active_inputs(port).filter(|input| input.weight() > 0.0) {
            let mut way = way.clone();
            way.path.extend(self.names.steps(&input, way.animator));
            if let Some(next) = self.input(&input, way, beneath) {
                total += input.weight();
                mixed = Some(mixed.map_or(next.clone(), |mixed| {
                    mixed.mix(&next, input.weight() / total, self.space)
                }));
            }
        }
        Some(beneath.mix(&mixed?, total, self.space))
    }

    fn stack(
        &mut self,
        node: NodeRef<'a>,
        port: usize,
        way: &Way<'a>,
        beneath: &Blended,
    ) -> Option<Blended> {
        let mut stacked = None;
        for input in node.active_inputs(port).filter(|input| input.weight() > 0.0) {
            let mut way = way.clone();
            let mixer = node.behaviour::<LayerMixer>();
            if mixer.is_some() {
                let name = input
                    .node()
                    .label()
                    .map_or_else(|| format!("layer {}", input.port()), Into::into);
                way.path.push(Step::new(&name, [("weight", input.weight())]));
                way.animator = way.animator.map(|(animator, _)| (animator, input.port()));
            }
            let layer = mixer.and_then(|mixer| mixer.layer(input.port()));
            let so_far = stacked.as_ref().unwrap_or(beneath);
            let under =
                |trace: &mut Self, way, beneath: &Blended| trace.input(&input, way, beneath);
            stacked = self.layer(layer, input.weight(), way, so_far, under).or(stacked);
        }
        stacked
    }

    fn layer(
        &mut self,
        layer: Option<&Layer>,
        weight: f32,
        mut way: Way<'a>,
        beneath: &Blended,
        inner: impl FnOnce(&mut Self, Way<'a>, &Blended) -> Option<Blended>,
    ) -> Option<Blended> {
        let mask = layer.and_then(Layer::mask);
        way.is_masked |= mask.is_some_and(|mask| !self.subject.is_within(mask, self.rig));
        let is_additive = layer.is_some_and(Layer::is_additive) && !beneath.is_stepped();
        way.is_additive |= is_additive;
        let start = if is_additive { beneath.nothing(self.space) } else { beneath.clone() };
        let over = inner(self, way, &start).filter(|_| weight > 0.0)?;
        let over = start.mix(&over, weight, self.space);
        Some(if is_additive { beneath.add(&over, self.space) } else { over })
    }

    fn input(&mut self, input: &Input<'a>, way: Way<'a>, beneath: &Blended) -> Option<Blended> {
        self.node(input.node(), input.source_port(), way, beneath)
    }

    /// Lists the clips, active or ended, that place the actor. `has_ended` is about the timeline around.
    fn moves(&mut self, node: NodeRef<'a>, port: usize, mut path: Vec<Step>, mut has_ended: bool) {
        let mut time = None;
        match self.names.get(node) {
            Some(Named::Track(track)) => path.push(Step::new(track.name(), [])),
            Some(Named::Clip(clip, now)) if now < clip.start() => return,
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
        if let Some(clip) = node.behaviour::<ClipPlayable>().map(ClipPlayable::clip) {
            if (clip.root_motion().is_some() && !self.subject.is_scale())
                || self.subject.is_keyed_by(&clip.bind_leniently(self.rig), self.rig)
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
