//! One animation output, compiled for the rig of its actor and kept from step to step.

use std::sync::Arc;

use timeline_core::graph::OutputRef;
use timeline_core::timeline::{Fading, TimelineRoot};
use timeline_core::{OutputWeight, PlayableGraph, PlayableOutput, Timeline};

use super::compile::{Compiler, Purpose};
use super::kept::KeptTrack;
use super::origins::OriginLookup;
use super::placer::Placer;
use super::port_cache::PortCache;
use super::program::Program;
use crate::kind::Branch;
use crate::scene::{Actor, ActorId, Rig, Scene};
use crate::tracks::animation::placement;
use crate::tracks::past::kept::KeptCache;

/// What is worked out once for a timeline, and shared by all who play it.
#[derive(Default)]
pub(super) struct Shared {
    pub(super) placements: PortCache<placement::Plan>,
    pub(super) kept: KeptCache<KeptTrack>,
    pub(super) intervals: placement::IntervalCache,
    pub(super) compilations: u64,
    /// Whether any output has ever played the gait of a `move` clip.
    pub(super) has_gaits: bool,
    /// Whether a gain between 0 and 1 has been found on a placement since actors were last posed.
    pub(super) has_scaled_placement: bool,
}

impl Shared {
    /// The moves that a timeline makes with the actor on one of its ports, if it makes any.
    pub(super) fn placement(
        &mut self,
        timeline: &Timeline,
        port: usize,
        rig: &Arc<Rig>,
    ) -> Option<&Arc<placement::Plan>> {
        self.placements
            .get(timeline, port, rig, || placement::Plan::new(timeline, port, rig, &self.intervals))
    }
}

pub(crate) struct OutputPlan {
    pub(crate) program: Program,
    /// The output's revision when it was compiled; `None` if it has to be.
    pub(super) revision: Option<u64>,
    /// While its graph has been steady since this evaluation, only the program's times and weights change.
    span: Option<u64>,
    /// The evaluation of its graph that it last read.
    frame: u64,
    /// The count of drives when it last read a new evaluation. Motion counts only in that drive.
    pub(super) evaluated_in: u64,
    pub(crate) handle: PlayableOutput,
    pub(super) actor: ActorId,
    /// At most 1.
    pub(crate) gain: f32,
    /// Whether the first operation is the tree that gives the output's pose.
    pub(crate) has_tree: bool,
    /// Whether time passing can change what it gives. If not, no clip is active under it.
    pub(super) varies: bool,
    pub(super) is_listed: bool,
    /// Whether it only lays its tree over a pose: it moves no actor, and is not fading out.
    pub(super) is_plain: bool,
    pub(super) placer: Option<Box<Placer>>,
    pub(crate) fade_to_kept: Option<FadeToKept>,
    /// The tree that gives what it keeps, once that has been asked for.
    kept_tree: Option<Option<u32>>,
    /// The id of the rig that it was compiled for.
    pub(super) rig: u64,
    pub(super) serial: u64,
    /// Its player's place among the driver's.
    pub(super) player: u32,
}

/// A fade-out leads to what the release will leave, so that kept values do not sag and snap back.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct FadeToKept {
    /// The tree that gives the kept values, and its gain.
    pub(crate) kept: (u32, f32),
    /// The output's gain without the fade-out, which is `fall`.
    pub(crate) gain: f32,
    pub(crate) fall: f32,
}

impl OutputPlan {
    /// It takes over the memory of a `spare` plan that is no longer needed.
    pub(super) fn new(output: OutputRef, actor: ActorId, spare: Option<Self>) -> Self {
        let (program, mut placer) = spare.map(|it| (it.program, it.placer)).unwrap_or_default();
        placer.iter_mut().for_each(|placer| placer.forget_gain());
        Self {
            program,
            revision: None,
            span: None,
            frame: 0,
            evaluated_in: 0,
            handle: output.handle(),
            actor,
            gain: 0.0,
            has_tree: false,
            varies: true,
            is_listed: false,
            is_plain: false,
            placer,
            fade_to_kept: None,
            kept_tree: None,
            rig: 0,
            serial: output.serial(),
            player: 0,
        }
    }

    /// Has it give nothing, and let go of its clips, until it is compiled again.
    pub(super) fn clear(&mut self) {
        self.program.clear();
        (self.span, self.is_plain) = (None, false);
        self.placer.iter_mut().for_each(|placer| placer.plan = None);
        (self.revision, self.has_tree, self.fade_to_kept, self.kept_tree) =
            (None, false, None, None);
    }

    /// What places its actor, if its timeline makes any moves with that.
    #[inline]
    pub(super) fn active_placer(&self) -> Option<&Placer> {
        self.placer.as_deref().filter(|placer| placer.plan.is_some())
    }

    /// Whether its tree has anything to do.
    #[inline]
    pub(crate) fn shows(&self) -> bool {
        self.has_tree && (self.gain > 0.0 || self.fade_to_kept.is_some())
    }

    /// Whether it moves its actor by steps of its own, which go into the base placement.
    #[inline]
    pub(super) fn sums_motion(&self) -> bool {
        self.program.moves() && self.shows()
    }

    /// Does what [`update`](Self::update) would, if that is only to read times and weights.
    #[inline(always)]
    pub(super) fn refill(&mut self, graph: &PlayableGraph) -> Option<bool> {
        (self.span? == graph.steady_since()?).then_some(())?;
        self.frame = graph.frame_id();
        Some(self.program.refill(graph))
    }

    /// Brings it up to date with its evaluated output, in the drive of this count. Returns whether
    /// its actor has to be posed again.
    #[inline(never)]
    pub(super) fn update(
        &mut self,
        output: OutputRef,
        drive: u64,
        shared: &mut Shared,
        origins: &mut OriginLookup,
    ) -> bool {
        let scene = origins.scene;
        let (graph, weight) = (output.graph(), output.evaluated_gains());
        let mut has_changed = true;
        if self.revision == Some(output.revision()) && self.program.holds(graph) {
            has_changed = self.program.refill(graph);
        } else {
            self.compile(output, scene, shared, Purpose::Show);
        }
        let is_new_evaluation = std::mem::replace(&mut self.frame, graph.frame_id()) != self.frame;
        if is_new_evaluation {
            self.evaluated_in = drive;
        }
        has_changed |= std::mem::replace(&mut self.gain, weight.gain().min(1.0)) != self.gain;
        if weight.fall() < 1.0 || self.fade_to_kept.is_some() {
            let fade = self.fade_to_kept(output, weight, scene, shared);
            has_changed |= std::mem::replace(&mut self.fade_to_kept, fade) != fade;
        }
        if let Some(placer) = &mut self.placer {
            has_changed |= placer.update(output, is_new_evaluation, origins);
            shared.has_scaled_placement |= placer.is_scaled();
        }
        if self.sums_motion()
            && let Some(actor) = scene.get(self.actor)
        {
            self.program.read_motion(graph, is_new_evaluation, (actor.rig(), scene));
            has_changed = true;
        }
        let is_placed = self.active_placer().is_some();
        self.is_plain = !is_placed && weight.fall() >= 1.0 && self.program.only_samples();
        self.span = graph.steady_since().filter(|_| self.is_plain);
        has_changed
    }

    /// Makes it give what its output leaves behind at a release.
    pub(super) fn compile_kept(
        &mut self,
        output: OutputRef,
        shared: &mut Shared,
        origins: &mut OriginLookup,
    ) {
        let scene = origins.scene;
        self.compile(output, scene, shared, Purpose::Keep);
        let value = root_of(output).map_or(1.0, |root| kept_share(root.fading()));
        self.gain = (output.evaluated_gains().unfaded_gain() * value).min(1.0);
        if let Some(placer) = &mut self.placer {
            placer.update(output, false, origins);
            placer.release();
        }
        if let Some(actor) = scene.get(self.actor).filter(|_| self.program.moves()) {
            self.program.read_motion(output.graph(), false, (actor.rig(), scene));
        }
    }

    #[inline(never)]
    fn compile(&mut self, output: OutputRef, scene: &Scene, shared: &mut Shared, purpose: Purpose) {
        self.clear();
        self.program.begin(output.graph());
        (self.revision, self.varies) = (Some(output.revision()), false);
        let rig = scene.get(self.actor).map(Actor::rig);
        let Some((rig, (source, port))) = rig.zip(output.source()) else { return };
        shared.compilations += 1;
        self.rig = rig.id();

        let root = source.behaviour::<TimelineRoot>();
        let plan = root.and_then(|root| shared.placement(root.timeline(), port, rig).cloned());
        if plan.is_some() {
            self.placer.get_or_insert_default().plan = plan;
        }
        self.has_tree = self.add_tree(output, rig, shared, purpose).is_some();
        shared.has_gaits |= self.program.has_gaits();
        self.varies = root.is_none()
            || output.has_weight_processors()
            || source.active_inputs(port).next().is_some();
    }

    fn add_tree(
        &mut self,
        output: OutputRef,
        rig: &Arc<Rig>,
        shared: &mut Shared,
        purpose: Purpose,
    ) -> Option<u32> {
        let is_placed = self.active_placer().is_some();
        let (program, kept) = (&mut self.program, &mut shared.kept);
        let mut compiler =
            Compiler { program, kept, rig, is_placed, leapt_over: Default::default() };
        Branch::of(output, |source| compiler.tree(source, purpose))?
    }

    /// `None` unless the output is fading out and has something to keep.
    #[inline(never)]
    fn fade_to_kept(
        &mut self,
        output: OutputRef,
        weight: OutputWeight,
        scene: &Scene,
        shared: &mut Shared,
    ) -> Option<FadeToKept> {
        let fading = root_of(output).filter(|_| weight.fall() < 1.0 && self.has_tree)?.fading();
        if self.kept_tree.is_none() {
            let rig = scene.get(self.actor)?.rig();
            self.kept_tree = Some(self.add_tree(output, rig, shared, Purpose::Keep));
        }
        let gain = weight.unfaded_gain() * fading.value() * fading.fade_in();
        // A gain above 1 stays whole until the fade has brought it below.
        let fall = (weight.fall() * gain.max(1.0)).min(1.0);
        let kept = (self.kept_tree??, (weight.unfaded_gain() * kept_share(fading)).min(1.0));
        (gain > 0.0).then_some(FadeToKept { kept, gain: gain.min(1.0), fall })
    }
}

/// How much of a timeline's values is kept. A stop during the fade-in keeps no more than was showing.
fn kept_share(fading: Fading) -> f32 {
    fading.value() * if fading.stop() < 1.0 { fading.fade_in() } else { 1.0 }
}

pub(super) fn root_of(output: OutputRef<'_>) -> Option<&TimelineRoot> {
    output.source()?.0.behaviour()
}
