//! Plays any asset: the playhead, its markers and the host's commands.
//!
//! ```
//! use std::sync::Arc;
//! use timeline_core::{Bindings, Director, EventKind, GenericTrack, Marker, Time, Timeline, Track};
//!
//! let track = Track::new("story", Arc::new(GenericTrack::forwarding()))
//!     .with_markers([Marker::signal("shake", Time::SECOND), Marker::wait("question", Time::from_secs(2))]);
//! let timeline = Timeline::builder().length(Time::from_secs(3)).track(track).build()?;
//!
//! let mut director = Director::new(&timeline, &Bindings::new())?;
//! director.advance(Time::from_secs(10));
//! assert_eq!(director.time(), Time::from_secs(2));
//! director.continue_wait(None)?;
//! director.advance(Time::from_secs(10));
//!
//! let kinds: Vec<EventKind> = director.drain_events().map(|event| event.kind()).collect();
//! assert_eq!(kinds, [EventKind::Signal, EventKind::Wait, EventKind::Finished]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod change;
mod event;
mod host_weight;
mod parameters;
mod past;
mod playhead;
mod reload;
mod save;
mod steady;
mod step_record;
#[cfg(test)]
mod test;
mod transport;

use std::vec::Drain;

pub use change::Change;
pub use event::{Event, EventKind, ExitReason};
use host_weight::{HostWeight, Seek};
use playhead::{Phase, PlaybackInfo, Playhead, PlayheadContext};
pub use save::DirectorSave;
use step_record::StepRecord;

use crate::asset::{Bindings, PlayableAsset};
use crate::graph::{
    Evaluation, EvaluationKind, GraphError, OutputKind, Playable, PlayableGraph, PlayableOutput,
    UpdateMode, Wrap,
};
use crate::time::{Speed, Time};
use crate::timeline::{Fading, Marker, Moment, Timeline, TimelineRoot};

/// What a director is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DirectorState {
    /// The playhead follows the clock. It is also the state while a stop fades out.
    Playing,
    /// The host has paused it.
    Paused,
    /// The playhead is on a wait.
    Waiting,
    /// The playhead has reached the end, where it holds or has released its targets.
    Finished,
    /// The host has stopped it, and it has released its targets.
    Stopped,
}

impl DirectorState {
    /// The state's name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Playing => "playing",
            Self::Paused => "paused",
            Self::Waiting => "waiting",
            Self::Finished => "finished",
            Self::Stopped => "stopped",
        }
    }
}

/// Why a command to a director was refused. A refused command changes nothing.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DirectorError {
    /// There is no wait to leave.
    #[error("the sequence is not waiting")]
    NotWaiting,
    /// The wait has no choice of this name.
    #[error("the wait `{}` has no choice `{}`; {}", .wait.escape_debug(), .choice.escape_debug(), list(.choices))]
    #[non_exhaustive]
    UnknownChoice {
        /// The wait's name.
        wait: String,
        /// The name that was asked for.
        choice: String,
        /// The names that it has.
        choices: Vec<String>,
    },
    /// An asset with no length, or a length of zero, cannot loop.
    #[error("only an asset with a length above zero can loop")]
    EmptyLoop,
    /// The host's weight is negative or not finite.
    #[error("a weight must be finite and not negative, but is {0}")]
    BadWeight(f32),
    /// The save has this version, which this release does not read.
    #[error("the save has version {0}, but only version 1 can be read")]
    SaveVersion(u32),
    /// The asset's length, clips or markers are not those that the save was made with.
    #[error("its length, clips or markers have changed since the save")]
    AssetChanged,
    /// The save describes a state that playing could not have reached.
    #[error("the save is damaged")]
    DamagedSave,
}

fn list(choices: &[String]) -> String {
    let names: Vec<String> =
        choices.iter().map(|name| format!("`{}`", name.escape_debug())).collect();
    if names.is_empty() { "it has none".to_owned() } else { format!("it has {}", names.join(", ")) }
}

/// Plays one asset in a graph of its own.
///
/// Its state and its events depend only on the asset, the commands and the clock times of those
/// commands, never on how the clock is cut into steps.
pub struct Director {
    playhead: Playhead,
    info: PlaybackInfo,
    host_weight: HostWeight,
    graph: PlayableGraph,
    root: Playable,
    events: Vec<Event>,
    record: StepRecord,
    /// Whether the graph has had its last evaluation, after a release.
    is_graph_stopped: bool,
    /// The clock at a release that the graph has yet to be evaluated for.
    released_at: Option<Time>,
    restarts: u64,
    last_seek: Option<Seek>,
    /// The timeline as its conditions now have it, if it has any.
    variant: Option<Timeline>,
    /// A step shorter than this changes nothing but the time. Every command sets it to zero.
    steady_for: Time,
}

impl Director {
    /// The most events that one step gives. It then ends early, and returns the time that it did not spend.
    pub const MAX_EVENTS: usize = 1_000_000;

    /// Builds the asset's graph, with an output for each of its bindings, playing at time 0.
    ///
    /// Nothing is evaluated, and no marker fires, until the first step. An asset that is no timeline
    /// and names no outputs gets one script output.
    ///
    /// # Errors
    /// The asset could not make its playable.
    pub fn new(asset: &dyn PlayableAsset, bindings: &Bindings) -> Result<Self, GraphError> {
        let mut graph = PlayableGraph::new();
        let root = asset.create_playable(&mut graph, bindings)?;
        let mut outputs = asset.outputs();
        if outputs.is_empty() && asset.as_timeline().is_none() {
            outputs.push(crate::OutputBinding::new(OutputKind::SCRIPT));
        }
        if graph.node(root)?.output_count() < outputs.len() {
            graph.set_output_count(root, outputs.len())?;
        }
        graph.reserve_outputs(outputs.len());
        for (port, binding) in outputs.iter().enumerate() {
            let output = graph.add_output(binding.shared_name(), binding.kind());
            let mut output = graph.output_mut(output)?;
            output.set_source(root, port)?;
            if let Some(target) = binding.target().and_then(|name| bindings.get(name)) {
                output.set_target(target);
            }
        }
        if asset.as_timeline().is_some() {
            // The playhead does the wrapping, and in reverse it stands on the very end of a loop.
            graph.node_mut(root)?.set_wrap(Wrap::None);
        }
        let info = PlaybackInfo::new(asset);
        let mut director = Self {
            playhead: Playhead::new(&info),
            info,
            host_weight: HostWeight::default(),
            graph,
            root,
            events: Vec::new(),
            record: StepRecord::new(outputs.iter().any(|binding| binding.kind().is_swept())),
            is_graph_stopped: false,
            released_at: None,
            restarts: 0,
            last_seek: None,
            variant: None,
            steady_for: Time::ZERO,
        };
        director.follow_conditions();
        Ok(director)
    }

    /// Runs the clock for `delta`, then evaluates the graph. A negative step counts as zero.
    ///
    /// It returns the time that it did not spend, which is zero short of [`MAX_EVENTS`](Self::MAX_EVENTS).
    #[inline(always)]
    pub fn advance(&mut self, delta: Time) -> Time {
        if self.advance_steadily(delta) { Time::ZERO } else { self.advance_in_full(delta) }
    }

    #[inline(never)]
    fn advance_in_full(&mut self, delta: Time) -> Time {
        let unspent = self.run_clock(delta);
        self.evaluate();
        unspent
    }

    /// The first half of [`advance`](Self::advance): moves the playhead and gathers events. It can be repeated.
    #[inline(always)]
    pub fn run_clock(&mut self, delta: Time) -> Time {
        let end = self.playhead.clock + delta.max(Time::ZERO);
        self.record.begin();
        self.end_steady_span();
        if self.playhead.advance_without_events(end, &self.info, &mut self.record) {
            return Time::ZERO;
        }
        self.run_through_events(end)
    }

    #[inline(never)]
    fn run_through_events(&mut self, end: Time) -> Time {
        let (was_released, phase) = (self.is_released(), self.playhead.phase);
        self.command(|playhead, cx| playhead.run_until(end, cx));
        if self.is_released() && !was_released {
            self.released_at = self.events.last().map(Event::clock);
            self.record.stopping = Some(phase).filter(|it| matches!(it, Phase::Stopping(_)));
        }
        end - self.playhead.clock
    }

    /// The second half of [`advance`](Self::advance): evaluates the graph where the playhead stands.
    ///
    /// After a release it evaluates once more, for what is left behind, and stops the graph.
    pub fn evaluate(&mut self) {
        self.record.begin();
        let (delta, running) = self.record.finish(self.playhead.clock);
        let driven = Some((self.root, std::mem::take(&mut self.playhead.played)));
        let clock = self.released_at.take().unwrap_or(self.playhead.clock);
        if self.is_graph_stopped {
            return;
        }
        let flags = self.playhead.take_flags(&self.info);
        if let Ok(mut root) = self.graph.node_mut(self.root) {
            root.set_speed(self.playhead.speed).pin_time(self.playhead.time, flags.sought);
        }
        let fading = self.playhead.fading(&self.info);
        if let Some(root) = self.graph.downcast_mut::<TimelineRoot>(self.root) {
            self.playhead.write_moment(&self.info, root.direct(fading));
        }
        self.graph.set_director_weights(fading.weight(), fading.fall(), self.host_weight.at(clock));
        let paused = self.state() == DirectorState::Paused;
        let is_manual = self.graph.update_mode() == UpdateMode::Manual;
        let kind = if is_manual { EvaluationKind::Evaluate } else { EvaluationKind::Playback };
        let pass = Evaluation { delta, running, driven, kind, paused, flags };
        self.is_graph_stopped = self.is_released();
        // Both fail only inside the graph's own callbacks, which cannot reach their director.
        let _ = self.graph.run(pass);
        if self.is_graph_stopped {
            let _ = self.graph.stop();
        } else if !flags.sought {
            self.steady_for = self.find_steady_span();
        }
    }

    /// Prefetches the memory that tells whether it [is steady](Self::is_steady_for).
    #[doc(hidden)]
    #[inline]
    pub fn prefetch_playhead(&self) {
        crate::prefetch::prefetch(&self.steady_for);
    }

    /// How long the clock can run before anything happens but the playhead moving; `None` for ever.
    ///
    /// A host that steps several directors stops each there, to keep their events in time order.
    #[inline(always)]
    pub fn time_to_next_event(&self) -> Option<Time> {
        self.playhead.time_to_next_stop(&self.info)
    }

    /// How long the clock must run for the playhead to get to `time`, if no marker or end comes
    /// between. `None` unless it is moving that way.
    pub fn time_to_reach(&self, time: Time) -> Option<Time> {
        let is_moving = self.playhead.phase == Phase::Playing && !self.playhead.paused;
        let is_ahead = time == self.time() || (time < self.time()) == self.speed().is_reverse();
        self.playhead.time_to_reach(time).filter(|_| is_moving && is_ahead)
    }

    /// Whether there are events to [take](Self::drain_events).
    #[doc(hidden)]
    #[inline]
    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    /// Takes the events since they were last taken, in order.
    pub fn drain_events(&mut self) -> Drain<'_, Event> {
        self.events.drain(..)
    }

    /// What it is doing.
    #[inline]
    pub fn state(&self) -> DirectorState {
        match self.playhead.phase {
            Phase::Stopped => DirectorState::Stopped,
            Phase::Finished => DirectorState::Finished,
            Phase::Stopping(_) => DirectorState::Playing,
            _ if self.playhead.paused => DirectorState::Paused,
            Phase::Waiting(_) => DirectorState::Waiting,
            Phase::Playing => DirectorState::Playing,
        }
    }

    /// Whether a stop is fading out.
    pub fn is_stopping(&self) -> bool {
        matches!(self.playhead.phase, Phase::Stopping(_))
    }

    /// Whether it has let go of its targets: it was stopped, or finished with [`Wrap::None`].
    #[inline]
    pub fn is_released(&self) -> bool {
        self.playhead.is_released(&self.info)
    }

    /// The wait that the playhead is on, also while paused.
    pub fn wait(&self) -> Option<&Marker> {
        self.playhead.wait(&self.info).map(|(_, source)| &*source.marker)
    }

    /// All the time that it has been given, whatever the playhead did with it.
    #[inline]
    pub fn clock(&self) -> Time {
        self.playhead.clock
    }

    /// The playhead.
    #[inline]
    pub fn time(&self) -> Time {
        self.playhead.time
    }

    /// How many loops it has completed; negative in reverse.
    pub fn lap(&self) -> i64 {
        self.playhead.lap
    }

    /// How often it has been restarted.
    pub fn restarts(&self) -> u64 {
        self.restarts
    }

    /// How fast the playhead follows the clock.
    pub fn speed(&self) -> Speed {
        self.playhead.speed
    }

    /// What it does at the end.
    pub fn wrap(&self) -> Wrap {
        self.info.wrap
    }

    /// The asset's length, if it has one.
    pub fn length(&self) -> Option<Time> {
        Some(self.info.length).filter(|length| *length != Time::MAX)
    }

    /// The timeline that it plays, if the asset is one. A track whose condition fails is muted in it,
    /// and such a clip is never active.
    pub fn timeline(&self) -> Option<&Timeline> {
        self.variant.as_ref().or(self.info.timeline.as_ref())
    }

    /// Where the playhead stands, with what decides which clips are active there.
    pub fn moment(&self) -> Moment {
        let mut moment = Moment::default();
        self.playhead.write_moment(&self.info, &mut moment);
        moment
    }

    /// The host's weight as it is now.
    #[inline]
    pub fn host_weight(&self) -> f32 {
        self.host_weight.at(self.playhead.clock)
    }

    /// The factors of the sequence's own weight now, with a stop's fade.
    pub fn fading(&self) -> Fading {
        self.playhead.fading(&self.info)
    }

    /// What scales its faded outputs now: the sequence's value and fades, a stop's fade, and the host's weight.
    pub fn gain(&self) -> f32 {
        if self.is_released() { 0.0 } else { self.fading().weight() * self.host_weight() }
    }

    /// The asset's top node.
    pub fn root(&self) -> Playable {
        self.root
    }

    /// The first output with this name: a script track's name, or else its target's.
    pub fn output_named(&self, name: &str) -> Option<PlayableOutput> {
        self.graph.outputs().find(|output| output.name() == name).map(|output| output.handle())
    }

    /// Its graph.
    #[inline]
    pub fn graph(&self) -> &PlayableGraph {
        &self.graph
    }

    /// Its graph, to rebind outputs, append weight processors or choose the update mode.
    pub fn graph_mut(&mut self) -> &mut PlayableGraph {
        self.end_steady_span();
        self.graph.end_straight_run();
        &mut self.graph
    }

    fn can_loop(&self) -> bool {
        self.length().is_some_and(|length| length > Time::ZERO)
    }

    /// Has the playhead act, and then plays the variant of the timeline that its conditions select.
    fn command(&mut self, act: impl FnOnce(&mut Playhead, &mut PlayheadContext)) {
        let (playhead, mut cx) = self.playhead_mut();
        act(playhead, &mut cx);
        self.follow_conditions();
    }

    /// Begins a step where the playhead's clock has just been put.
    fn resume_at_clock(&mut self) {
        self.record.count_seek();
        self.record.restart_at(self.playhead.clock);
        self.is_graph_stopped = false;
    }

    /// The playhead, to change, with all that it reads and writes.
    #[inline]
    fn playhead_mut(&mut self) -> (&mut Playhead, PlayheadContext<'_>) {
        let limit = self.events.len() + Self::MAX_EVENTS;
        self.end_steady_span();
        let Self { playhead, info, events, record, .. } = self;
        (playhead, PlayheadContext { info, events, record, limit })
    }
}

impl std::fmt::Debug for Director {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Director")
            .field("state", &self.state())
            .field("time", &self.time())
            .finish_non_exhaustive()
    }
}
