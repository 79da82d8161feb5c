//! What one output asks for, as a flat list of operations that any thread can run.

use std::sync::Arc;

use timeline_core::graph::{NodeRef, TimeReader};
use timeline_core::timeline::TimelineRoot;
use timeline_core::{Playable, PlayableGraph, Time, Wrap};
use timeline_pose::Coverage;

use super::gaits::GaitOps;
use super::kept::KeptTrack;
use crate::scene::{Pose, Rig, Scene};
use crate::tracks::animation::BoundClip;
use crate::tracks::animation::job::SharedJob;
use crate::tracks::animation::track::TrackMixer;
use crate::tracks::past::kept::KeptValues;

/// Trees of operations in prefix order. Each is a function of the pose beneath it.
///
/// It is compiled once for each revision of its output. In between, [`refill`](Self::refill) reads
/// the times and weights.
#[derive(Default)]
pub(crate) struct Program {
    pub(crate) ops: Vec<Op>,
    /// The graph's count of edits when the weights were read.
    edits: u64,
    /// Boxed, as few programs have any of it.
    pub(super) extras: Option<Box<Extras>>,
}

#[derive(Default)]
pub(super) struct Extras {
    pub(super) strides: Vec<Stride>,
    pub(super) gaits: Vec<GaitOps>,
    pub(super) assumptions: Vec<Assumption>,
    /// The first `captured` of these are in use.
    pub(super) poses: Vec<Pose>,
    pub(super) captured: usize,
    pub(super) has_job: bool,
}

pub(crate) struct Op {
    pub(crate) action: Action,
    /// Its weight in its parent.
    pub(crate) weight: f32,
    /// The place after its last descendant.
    pub(crate) end: u32,
    weight_feed: WeightFeed,
}

pub(crate) enum Action {
    /// Without a reader it is a value that a nested sequence has left, whose time stands still.
    Sample {
        clip: Arc<BoundClip>,
        time: Time,
        reader: Option<TimeReader>,
    },
    /// A place among the program's poses.
    Captured(usize),
    /// Normalises its children channel by channel.
    Mix,
    /// Lays each child over those before it.
    Stack,
    /// Changes how its one child applies.
    Layer {
        mask: Option<Arc<Coverage>>,
        additive: bool,
        keeps_placement: bool,
    },
    Job {
        job: SharedJob,
        node: Playable,
        delta: Time,
    },
}

/// An operation's weight as it is now, and where to read it again.
#[derive(Clone, Copy)]
pub(super) struct Weight(pub(super) f32, pub(super) WeightFeed);

impl Weight {
    pub(super) const WHOLE: Self = Self(1.0, WeightFeed::Fixed);
}

#[derive(Clone, Copy)]
pub(super) enum WeightFeed {
    Fixed,
    /// An input port of a node.
    Port(Playable, u32),
    /// The keyed weight of the track that this is the mixer of.
    Track(Playable),
}

/// Something that the program's shape depends on, and that changes with time alone.
pub(super) enum Assumption {
    /// A track's keyed weight is at 0, at 1 or between, as this one is.
    TrackWeight(Playable, f32),
    /// No nested sequence is fading toward what it will leave on this port of a root, which is on
    /// the leg of its route that has this fingerprint. There is none if one is fading.
    KeptValues { root: (Playable, usize), kept: Arc<KeptValues<KeptTrack>>, leg: Option<u64> },
}

/// The local times that a clip with root motion ran between in this step.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    pub(super) op: u32,
    node: Playable,
    pub(super) from: Time,
    pub(super) to: Time,
    pub(super) looping: bool,
}

impl Stride {
    pub(super) fn of(op: u32, node: NodeRef) -> Self {
        let (to, looping) = (node.unwrapped_time(), node.wrap() == Wrap::Loop);
        let from = if node.was_sought() || !node.was_prepared() {
            to - node.local_delta()
        } else {
            node.previous_unwrapped_time()
        };
        Self { op, node: node.playable(), from, to, looping }
    }
}

impl Assumption {
    #[inline(never)]
    fn holds(&self, graph: &PlayableGraph) -> bool {
        match self {
            Self::TrackWeight(mixer, before) => {
                let now = track_weight(graph, *mixer);
                (now > 0.0, now >= 1.0) == (*before > 0.0, *before >= 1.0)
            }
            Self::KeptValues { root: (root, port), kept, leg } => {
                let moment = graph.behaviour::<TimelineRoot>(*root).map(TimelineRoot::moment);
                leg.is_some() && moment.is_ok_and(|moment| kept.settled_leg(*port, moment) == *leg)
            }
        }
    }
}

#[inline(never)]
fn track_weight(graph: &PlayableGraph, mixer: Playable) -> f32 {
    let weight = |node: NodeRef| Some(node.behaviour::<TrackMixer>()?.0.weight_at(node.time()));
    graph.node(mixer).ok().and_then(weight).unwrap_or(0.0)
}

impl Program {
    /// Empties it, to be compiled from a graph as that stands.
    pub(super) fn begin(&mut self, graph: &PlayableGraph) {
        self.clear();
        self.edits = graph.edit_count();
    }

    pub(super) fn clear(&mut self) {
        self.ops.clear();
        if let Some(extras) = &mut self.extras {
            extras.strides.clear();
            extras.gaits.clear();
            extras.assumptions.clear();
            (extras.captured, extras.has_job) = (0, false);
        }
    }

    /// Whether its shape is still right, given that its output has the same revision.
    #[inline]
    pub(super) fn holds(&self, graph: &PlayableGraph) -> bool {
        self.extras
            .as_ref()
            .is_none_or(|extras| extras.assumptions.iter().all(|it| it.holds(graph)))
    }

    /// Reads the times and weights again. Returns whether any has changed.
    #[inline(always)]
    pub(super) fn refill(&mut self, graph: &PlayableGraph) -> bool {
        let is_edited = std::mem::replace(&mut self.edits, graph.edit_count()) != self.edits;
        let (times, mut has_changed) = (graph.fed_times(), false);
        for op in &mut self.ops {
            if let Action::Sample { time, reader: Some(reader), .. } = &mut op.action {
                has_changed |= std::mem::replace(time, reader.read(times)) != *time;
            }
            let weight = match op.weight_feed {
                WeightFeed::Port(node, port) if is_edited => {
                    graph.input_weight(node, port as usize)
                }
                WeightFeed::Track(mixer) => {
                    std::hint::cold_path();
                    track_weight(graph, mixer)
                }
                _ => continue,
            };
            has_changed |= std::mem::replace(&mut op.weight, weight) != weight;
        }
        has_changed
    }

    /// Whether a clip's root motion or a job may move the actor by a step of its own.
    #[inline]
    pub(super) fn moves(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.has_job || !extras.strides.is_empty())
    }

    /// Whether times and weights are all that it takes from its graph.
    pub(super) fn only_samples(&self) -> bool {
        !self.moves() && self.extras.as_ref().is_none_or(|extras| extras.assumptions.is_empty())
    }

    /// Reads how far such clips and jobs have run, and lets the jobs read the scene. With
    /// `has_run` false, the graph has not been evaluated since this was last done.
    #[inline(never)]
    pub(super) fn read_motion(
        &mut self,
        graph: &PlayableGraph,
        has_run: bool,
        (rig, scene): (&Arc<Rig>, &Scene),
    ) {
        for stride in self.extras.iter_mut().flat_map(|extras| &mut extras.strides) {
            *stride = graph.node(stride.node).map_or(*stride, |node| Stride::of(stride.op, node));
        }
        for op in &mut self.ops {
            if let Action::Job { job, node, delta } = &mut op.action {
                let node = graph.node(*node).ok().filter(|_| has_run);
                *delta = node.map_or(Time::ZERO, NodeRef::local_delta);
                job.prepare(rig, scene);
            }
        }
    }

    pub(super) fn extras(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    /// The pose of an [`Action::Captured`].
    pub(crate) fn captured(&self, place: usize) -> Option<&Pose> {
        self.extras.as_ref()?.poses.get(place)
    }

    pub(super) fn stride(&self, op: usize) -> Option<&Stride> {
        let strides = &self.extras.as_ref()?.strides;
        strides.get(strides.binary_search_by_key(&op, |stride| stride.op as usize).ok()?)
    }

    /// Adds an operation with no children, and returns its place.
    pub(super) fn open(&mut self, action: Action, Weight(weight, weight_feed): Weight) -> usize {
        let place = self.ops.len();
        // Most programs are a clip or a cross-fade, and a crowd has thousands.
        self.ops.reserve_exact(usize::from(place == self.ops.capacity()) * (place + 1));
        self.ops.push(Op { action, weight, end: place as u32 + 1, weight_feed });
        place
    }

    /// Makes all that was added since an operation its descendants, or drops it if there are none.
    pub(super) fn close(&mut self, place: usize) {
        if self.ops.len() == place + 1 {
            self.ops.pop();
        } else {
            self.ops[place].end = self.ops.len() as u32;
        }
    }

    #[inline]
    pub(crate) fn children(&self, parent: usize) -> impl Iterator<Item = usize> + Clone {
        let (mut next, end) = (parent + 1, self.ops[parent].end as usize);
        std::iter::from_fn(move || {
            (next < end).then(|| {
                let after = self.ops[next].end as usize;
                std::mem::replace(&mut next, after)
            })
        })
    }
}
