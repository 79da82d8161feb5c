//! The animator as a node of a graph.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use timeline_core::graph::StraightRun;
use timeline_core::{
    Blend, Context, FrameData, GraphError, Playable, PlayableBehaviour, PlayableGraph, Time,
};

use super::machine::{Machine, Reached};
use super::nodes::Nodes;
use super::{ActiveState, Controller, Outline, Parameter, ReachedMarker};
use crate::scene::{ActorId, canonical_name};
use crate::tracks::animation;

/// A playing graph in which an animator poses an actor, and the [`Animator`]'s node.
///
/// # Errors
/// The controller needs more nodes than a graph holds.
pub fn play(
    controller: &Arc<Controller>,
    actor: ActorId,
) -> Result<(PlayableGraph, Playable), GraphError> {
    let mut graph = PlayableGraph::new();
    let animator = Animator::add(&mut graph, controller)?;
    animation::play(&mut graph, animator, actor)?;
    Ok((graph, animator))
}

/// Why an animator refused a value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum AnimatorError {
    #[error("the animator has no parameter {name:?}; it has {known:?}")]
    UnknownParameter { name: String, known: Vec<String> },
    #[error("parameter {name:?} is {expected}, and cannot be set to {found}")]
    WrongKind { name: String, expected: &'static str, found: Parameter },
    #[error("the saved state is of another animator")]
    OtherController,
}

/// All that an animator needs to carry on bit for bit, as serde data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AnimatorSave(Machine);

impl AnimatorSave {
    /// The animator's time when it was saved.
    pub fn time(&self) -> Time {
        self.0.now
    }

    /// Whether it could be of a controller with this outline.
    pub(crate) fn fits(&self, outline: &Outline) -> bool {
        self.0.fits(outline)
    }
}

/// A node that runs a [`Controller`] on its own time, so its speed is the actor's clock rate.
///
/// Each transition is taken at its exact time, wherever that falls in a step. Setting the node's
/// time runs there without markers; an earlier time is reached from the start, with the parameters
/// as they are now.
#[derive(Debug)]
pub struct Animator {
    controller: Arc<Controller>,
    machine: Machine,
    reached: Vec<Reached>,
    nodes: Nodes,
    /// Before this time, a frame has only to feed the clips that play.
    steady_until: Time,
}

impl Animator {
    /// Adds an animator, with the clips and mixers below it.
    ///
    /// # Errors
    /// The graph is full.
    pub fn add(
        graph: &mut PlayableGraph,
        controller: &Arc<Controller>,
    ) -> Result<Playable, GraphError> {
        let playable = graph.add(Self {
            controller: controller.clone(),
            machine: Machine::new(controller, controller.parameters.values().copied().collect()),
            reached: Vec::new(),
            nodes: Nodes::default(),
            steady_until: Time::ZERO,
        })?;
        graph.behaviour_mut::<Self>(playable)?.nodes = Nodes::new(graph, playable, controller)?;
        Ok(playable)
    }

    /// Its definition.
    pub fn controller(&self) -> &Arc<Controller> {
        &self.controller
    }

    /// The time that it has run to.
    pub fn time(&self) -> Time {
        self.machine.now
    }

    /// A parameter's value.
    pub fn parameter(&self, name: &str) -> Option<Parameter> {
        let index = self.controller.parameters.get_index_of(canonical_name(name).as_ref())?;
        Some(self.machine.parameters[index])
    }

    /// Sets a parameter, as of the last evaluation's time. `true` sets a trigger and `false` clears it.
    ///
    /// The next evaluation takes the transitions that it opens, so parameters set together count together.
    ///
    /// # Errors
    /// There is no such parameter, or the value is of another kind or not finite.
    pub fn set(&mut self, name: &str, value: impl Into<Parameter>) -> Result<(), AnimatorError> {
        let (index, value) = self.controller.check(name, value.into())?;
        self.machine.set(&self.controller, index, value);
        self.steady_until = self.steady_until.min(self.machine.due().unwrap_or(Time::MAX));
        Ok(())
    }

    /// Sets a trigger, which stays set until a transition consumes it.
    ///
    /// # Errors
    /// There is no such trigger.
    pub fn trigger(&mut self, name: &str) -> Result<(), AnimatorError> {
        self.set(name, Parameter::Trigger(true))
    }

    /// The states in the mix, layer by layer, each layer's present state last.
    pub fn states(&self) -> impl Iterator<Item = ActiveState<'_>> {
        let now = self.machine.now;
        let layers = self.machine.layers.iter().zip(&self.controller.layers).enumerate();
        layers.flat_map(move |(index, (layer, chart))| {
            let voices = &layer.mix.voices;
            // A state that was entered again is listed once, at its newest voice.
            let newest =
                move |&at: &usize| voices[at + 1..].iter().all(|it| it.state != voices[at].state);
            (0..voices.len()).filter(newest).map(move |at| {
                let same = (0..=at).filter(|&other| voices[other].state == voices[at].state);
                ActiveState {
                    layer: index,
                    layer_name: &chart.name,
                    name: &chart.states[voices[at].state].name,
                    weight: same.map(|voice| layer.mix.weight(voice, now)).sum::<f64>() as f32,
                    laps: voices[at].cycle.phase(now).laps(),
                    is_present: at + 1 == voices.len(),
                }
            })
        })
    }

    /// The markers that the last evaluation passed, in time order: those of each layer's heaviest
    /// clip, up to about a million.
    pub fn markers(&self) -> impl ExactSizeIterator<Item = ReachedMarker<'_>> {
        self.reached.iter().map(|reached| {
            let clip =
                &self.controller.layers[reached.layer].states[reached.state].clips[reached.clip];
            ReachedMarker { time: reached.time, marker: &clip.markers()[reached.marker] }
        })
    }

    /// The first time, up to `until`, at which a marker may be reached. A host that needs the scene
    /// as it is at each marker ends a step there and asks again.
    pub fn next_marker(&self, until: Time) -> Option<Time> {
        if !self.controller.has_markers() {
            return None;
        }
        let due = self.machine.due().filter(|&due| due <= until);
        self.machine.first_marker(&self.controller, due.unwrap_or(until)).or(due)
    }

    /// Goes on from an animator of an earlier version of its controller. The caller sets the node's clock.
    pub(crate) fn take_over(&mut self, old: &Self) {
        self.machine = old.machine.carried(old.controller.outline(), &self.controller);
        self.steady_until = Time::ZERO;
    }

    /// Its state.
    pub fn save(&self) -> AnimatorSave {
        AnimatorSave(self.machine.saved())
    }

    /// Writes its state into the memory of an earlier save.
    pub(crate) fn save_into(&self, save: &mut AnimatorSave) {
        match save.0.layers.len() == self.machine.layers.len() {
            true => save.0.copy_from(&self.machine),
            false => *save = self.save(),
        }
    }

    /// Takes a state that [fits](AnimatorSave::fits) `outline`, and returns whether it had to be
    /// carried over by names. The caller sets the node's clock.
    pub(crate) fn take_save(
        &mut self,
        save: &AnimatorSave,
        outline: Option<&Arc<Outline>>,
    ) -> bool {
        let own = self.controller.outline();
        let edited = outline.filter(|saved| !Arc::ptr_eq(saved, own) && *saved != own);
        match edited {
            Some(outline) => self.machine = save.0.carried(outline, &self.controller),
            None => self.machine.restore(&save.0, &self.controller),
        }
        self.reached.clear();
        self.steady_until = Time::ZERO;
        edited.is_some()
    }

    /// Gives an animator's node a saved state, and the time that it was saved at.
    ///
    /// # Errors
    /// The node is no animator, or its controller has other parameters, layers or states.
    pub fn restore(
        graph: &mut PlayableGraph,
        playable: Playable,
        save: &AnimatorSave,
    ) -> Result<(), AnimatorError> {
        let animator =
            graph.behaviour_mut::<Self>(playable).or(Err(AnimatorError::OtherController))?;
        if !save.fits(animator.controller.outline()) {
            return Err(AnimatorError::OtherController);
        }
        animator.take_save(save, None);
        graph.node_mut(playable).or(Err(AnimatorError::OtherController))?.set_time(save.time());
        Ok(())
    }

    #[inline(never)]
    fn run_machine(&mut self, graph: &mut PlayableGraph, frame: &FrameData, now: Time) {
        // After a seek, only the markers that were played since then are reported.
        let played = frame.local_delta().clamp(Time::ZERO, now);
        if now < self.machine.now || frame.seek_occurred() && now - played != self.machine.now {
            self.machine.seek(&self.controller, now - played);
        }
        self.machine.advance(&self.controller, now, Some(&mut self.reached));
        self.steady_until = self.machine.steady_until(&self.controller);
        // This fails only if the host has destroyed one of the nodes, and then the pose stands.
        let _ = self.nodes.show(graph, &self.controller, &self.machine);
    }
}

impl Controller {
    /// A parameter's index, and the value as [`Animator::set`] would store it there.
    pub(crate) fn check(
        &self,
        name: &str,
        found: Parameter,
    ) -> Result<(usize, Parameter), AnimatorError> {
        let Some((index, _, kind)) = self.parameters.get_full(canonical_name(name).as_ref()) else {
            let known = self.parameters.keys().cloned().collect();
            return Err(AnimatorError::UnknownParameter { name: name.to_owned(), known });
        };
        let wrong =
            || AnimatorError::WrongKind { name: name.to_owned(), expected: kind.kind(), found };
        Ok((index, kind.replaced_by(found).ok_or_else(wrong)?))
    }
}

impl PlayableBehaviour for Animator {
    fn prepare_frame(&mut self, cx: &mut Context, frame: &FrameData) {
        let now = cx.this().unwrapped_time().max(Time::ZERO);
        self.reached.clear();
        if (self.machine.now..self.steady_until).contains(&now)
            && self.nodes.are_up_to_date(cx.edit_count())
        {
            self.machine.now = now;
        } else {
            self.run_machine(cx, frame, now);
        }
        self.nodes.feed(cx, now, frame.local_delta());
    }

    fn straight_until(&self, run: &mut StraightRun) -> Option<Time> {
        let is_up_to_date = run.time == self.machine.now && self.nodes.are_up_to_date(run.edits);
        is_up_to_date.then_some(self.steady_until.min(self.nodes.straight_until(run.time)?))
    }

    fn run_straight_to(&mut self, time: Time) {
        self.machine.now = time;
        self.reached.clear();
    }

    fn on_destroy(&mut self, cx: &mut Context) {
        self.nodes.release(cx);
    }

    fn blend(&self) -> Blend {
        Blend::Mix
    }
}
