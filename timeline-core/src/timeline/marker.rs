//! Instants at which a director signals, waits or jumps.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Condition, Fault};
use crate::time::Time;

/// What a marker does when the playhead reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MarkerKind {
    /// Tells the host.
    Signal,
    /// Holds the playhead until the host continues.
    Wait,
    /// Moves the playhead.
    Jump,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    Signal { retroactive: bool, on_stop: bool },
    Wait { timeout: Option<Time>, choices: Vec<(Arc<str>, Time)>, default: Option<Arc<str>> },
    Jump { to: Time, times: Option<u32> },
}

/// A named instant on a track. An option that belongs to another kind of marker has no effect.
#[derive(Clone, Debug)]
pub struct Marker {
    pub(super) time: Time,
    name: Arc<str>,
    payload: Option<Arc<dyn Any + Send + Sync>>,
    pub(super) subject: Option<Arc<str>>,
    once: bool,
    implicit: bool,
    guard: Option<Arc<Condition>>,
    data: Option<Arc<dyn Any + Send + Sync>>,
    /// The name of the track, for the events of a clip.
    pub(crate) track: Option<Arc<str>>,
    pub(crate) action: Action,
}

impl Marker {
    pub(super) fn new(name: Arc<str>, time: Time, action: Action) -> Self {
        Self {
            time,
            name,
            payload: None,
            subject: None,
            once: false,
            implicit: false,
            guard: None,
            data: None,
            track: None,
            action,
        }
    }

    /// A marker that tells the host, whichever way the playhead is going.
    pub fn signal(name: impl Into<Arc<str>>, time: Time) -> Self {
        Self::new(name.into(), time, Action::Signal { retroactive: false, on_stop: false })
    }

    /// A marker that holds a playhead going forward until the host continues.
    pub fn wait(name: impl Into<Arc<str>>, time: Time) -> Self {
        let action = Action::Wait { timeout: None, choices: Vec::new(), default: None };
        Self::new(name.into(), time, action)
    }

    /// A marker that moves a playhead going forward.
    pub fn jump(name: impl Into<Arc<str>>, time: Time, to: Time) -> Self {
        Self::new(name.into(), time, Action::Jump { to, times: None })
    }

    /// Sets a value for its events to carry.
    #[must_use]
    pub fn with_payload(self, payload: impl Any + Send + Sync) -> Self {
        Self { payload: Some(Arc::new(payload)), ..self }
    }

    /// Names the target that it is about, such as the actor whose footstep it is.
    #[must_use]
    pub fn with_subject(self, target: impl Into<Arc<str>>) -> Self {
        Self { subject: Some(target.into()), ..self }
    }

    /// Says whether it fires only once until the director restarts.
    #[must_use]
    pub fn with_once(self, once: bool) -> Self {
        Self { once, ..self }
    }

    /// Marks a marker that a track derived from its clips. Listings leave it out, and it adds nothing to the length.
    #[must_use]
    pub fn implicit(self) -> Self {
        Self { implicit: true, ..self }
    }

    /// Says whether a signal also fires when a seek passes it.
    #[must_use]
    pub fn with_retroactive(mut self, fires: bool) -> Self {
        if let Action::Signal { retroactive, .. } = &mut self.action {
            *retroactive = fires;
        }
        self
    }

    /// Says whether a signal also fires when the director is stopped before reaching it.
    #[must_use]
    pub fn with_fire_on_stop(mut self, fires: bool) -> Self {
        if let Action::Signal { on_stop, .. } = &mut self.action {
            *on_stop = fires;
        }
        self
    }

    /// Makes a wait end by its default choice after this much unpaused clock time.
    #[must_use]
    pub fn with_timeout(mut self, after: Time) -> Self {
        if let Action::Wait { timeout, .. } = &mut self.action {
            *timeout = Some(after);
        }
        self
    }

    /// Adds a way to leave a wait. A choice that leads to the wait's own time plays on from it.
    #[must_use]
    pub fn with_choice(mut self, name: impl Into<Arc<str>>, to: Time) -> Self {
        if let Action::Wait { choices, .. } = &mut self.action {
            choices.push((name.into(), to));
        }
        self
    }

    /// Names the choice that a wait takes when none is made. Without one it plays on.
    #[must_use]
    pub fn with_default_choice(mut self, name: impl Into<Arc<str>>) -> Self {
        if let Action::Wait { default, .. } = &mut self.action {
            *default = Some(name.into());
        }
        self
    }

    /// Limits how often a jump is taken until the director restarts.
    #[must_use]
    pub fn with_times(mut self, count: u32) -> Self {
        if let Action::Jump { times, .. } = &mut self.action {
            *times = Some(count);
        }
        self
    }

    /// Has it fire only while a condition holds, and any that it had before.
    #[must_use]
    pub fn only_if(self, condition: impl Into<Arc<Condition>>) -> Self {
        Self { guard: Condition::both(self.guard, condition.into()), ..self }
    }

    /// What must hold for it to fire. In an event, that takes in its track's condition and those of
    /// the clips that nest it.
    pub fn guard(&self) -> Option<&Arc<Condition>> {
        self.guard.as_ref()
    }

    /// Leaves a value on it beside its payload, for whoever passes its events on.
    #[doc(hidden)]
    #[must_use]
    pub fn with_data(self, data: Arc<dyn Any + Send + Sync>) -> Self {
        Self { data: Some(data), ..self }
    }

    /// That value, if it is a `T`.
    #[doc(hidden)]
    pub fn data<T: Any>(&self) -> Option<&T> {
        self.data.as_deref()?.downcast_ref()
    }

    /// The marker's name.
    pub fn name(&self) -> &Arc<str> {
        &self.name
    }

    /// Its time in its own timeline.
    pub fn time(&self) -> Time {
        self.time
    }

    /// What it does.
    pub fn kind(&self) -> MarkerKind {
        match self.action {
            Action::Signal { .. } => MarkerKind::Signal,
            Action::Wait { .. } => MarkerKind::Wait,
            Action::Jump { .. } => MarkerKind::Jump,
        }
    }

    /// Its payload, if that has this type.
    pub fn payload<T: Any>(&self) -> Option<&T> {
        self.payload.as_deref()?.downcast_ref()
    }

    /// The target that it is about.
    pub fn subject(&self) -> Option<&Arc<str>> {
        self.subject.as_ref()
    }

    /// Whether it fires only once.
    pub fn is_once(&self) -> bool {
        self.once
    }

    /// Whether it is a signal that also fires when a seek passes it.
    pub fn is_retroactive(&self) -> bool {
        matches!(self.action, Action::Signal { retroactive: true, .. })
    }

    /// Whether it is a signal that fires even when the director is stopped before it.
    pub fn fires_on_stop(&self) -> bool {
        matches!(self.action, Action::Signal { on_stop: true, .. })
    }

    /// Whether a track derived it from its clips.
    pub fn is_implicit(&self) -> bool {
        self.implicit
    }

    /// A wait's timeout.
    pub fn timeout(&self) -> Option<Time> {
        if let Action::Wait { timeout, .. } = self.action { timeout } else { None }
    }

    /// A wait's choices, and where each leads.
    pub fn choices(&self) -> &[(Arc<str>, Time)] {
        if let Action::Wait { choices, .. } = &self.action { choices } else { &[] }
    }

    /// A wait's default choice.
    pub fn default_choice(&self) -> Option<&str> {
        if let Action::Wait { default, .. } = &self.action { default.as_deref() } else { None }
    }

    /// Where a jump leads.
    pub fn destination(&self) -> Option<Time> {
        if let Action::Jump { to, .. } = self.action { Some(to) } else { None }
    }

    /// How often a jump is taken at most, counting `once`.
    pub fn times(&self) -> Option<u32> {
        let times = if let Action::Jump { times, .. } = self.action { times } else { None };
        if self.once { Some(times.unwrap_or(1).min(1)) } else { times }
    }

    /// The flag that a jump depends on and the value that it needs, if that is its whole [guard](Self::guard).
    pub fn condition(&self) -> Option<(&str, bool)> {
        self.destination().and(self.guard.as_ref())?.as_flag()
    }

    pub(super) fn on_track(self, track: Arc<str>) -> Self {
        Self { track: Some(track), ..self }
    }

    pub(super) fn destinations(&self) -> impl Iterator<Item = Time> {
        self.choices().iter().map(|(_, to)| *to).chain(self.destination())
    }

    pub(super) fn validate(&self) -> Result<(), Fault> {
        Fault::check_time(self.time, "a marker's time")?;
        Fault::check_time(self.timeout().unwrap_or_default(), "a wait's timeout")?;
        match self.default_choice() {
            Some(default) if !self.choices().iter().any(|(name, _)| **name == *default) => {
                Err(Fault::UnknownDefault(default.to_owned()))
            }
            _ => Ok(()),
        }
    }
}
