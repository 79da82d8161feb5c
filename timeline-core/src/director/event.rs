//! What a director tells its host.

use std::sync::Arc;

use crate::time::Time;
use crate::timeline::{CueSource, Marker};

/// What kind of thing happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// A signal fired.
    Signal,
    /// The playhead reached a wait.
    Wait,
    /// A jump was taken, or a wait was left by a choice.
    Jump,
    /// The playhead crossed a loop's seam. The event has the time and the lap on the far side.
    Looped,
    /// The playhead reached the end, or the start in reverse.
    Finished,
    /// A stop has released the targets.
    Stopped,
    /// A target that the asset is bound to has gone. The event has its name in the asset.
    Vanished,
    /// A clip that [has events](crate::Clip::with_events) has begun to play. The event has its name.
    Enter,
    /// That clip plays no more, for a [reason](Event::reason).
    Exit,
}

/// Why a clip plays no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ExitReason {
    /// The playhead reached its end, or its start in reverse.
    End,
    /// A seek, a restart or an edit has taken the playhead off it.
    Seek,
    /// A jump or a choice led out of it.
    Jump,
    /// The director was stopped.
    Stop,
    /// Its condition no longer holds.
    Condition,
}

impl ExitReason {
    /// The reason's name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::End => "end",
            Self::Seek => "seek",
            Self::Jump => "jump",
            Self::Stop => "stop",
            Self::Condition => "condition",
        }
    }
}

impl EventKind {
    /// The kind's name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Signal => "signal",
            Self::Wait => "wait",
            Self::Jump => "jump",
            Self::Looped => "looped",
            Self::Finished => "finished",
            Self::Stopped => "stopped",
            Self::Vanished => "vanished",
            Self::Enter => "enter",
            Self::Exit => "exit",
        }
    }
}

/// Something that happened at an exact time. Making one allocates nothing.
#[derive(Clone, Debug)]
pub struct Event {
    pub(super) kind: EventKind,
    pub(super) clock: Time,
    pub(super) time: Time,
    pub(super) lap: i64,
    pub(super) source: Option<CueSource>,
    pub(super) destination: Option<Time>,
    /// A place in the marker's choices.
    pub(super) choice: Option<u32>,
    pub(super) skipped: bool,
    pub(super) reason: Option<ExitReason>,
}

impl Event {
    /// The event of a signal that something other than a director has fired, such as an animator.
    pub fn signal(marker: Arc<Marker>, clock: Time, time: Time) -> Self {
        let source = CueSource { subject: marker.subject().cloned(), marker, path: None };
        Self { source: Some(source), ..Self::new(EventKind::Signal, clock, time, 0) }
    }

    pub(super) fn new(kind: EventKind, clock: Time, time: Time, lap: i64) -> Self {
        Self {
            kind,
            clock,
            time,
            lap,
            source: None,
            destination: None,
            choice: None,
            skipped: false,
            reason: None,
        }
    }

    /// What happened.
    pub fn kind(&self) -> EventKind {
        self.kind
    }

    /// When it happened, on the director's clock.
    pub fn clock(&self) -> Time {
        self.clock
    }

    /// Where it happened, in the root timeline.
    pub fn time(&self) -> Time {
        self.time
    }

    /// The lap that it happened on.
    pub fn lap(&self) -> i64 {
        self.lap
    }

    /// The marker behind a signal, a wait or a jump, with its payload and choices.
    pub fn marker(&self) -> Option<&Marker> {
        self.source.as_ref().map(|source| &*source.marker)
    }

    /// That marker's name.
    pub fn name(&self) -> Option<&str> {
        self.marker().map(|marker| &**marker.name())
    }

    /// For a marker in a nested timeline, the names of the clips that lead down to it, joined by `/`.
    pub fn path(&self) -> Option<&str> {
        self.source.as_ref()?.path.as_deref()
    }

    /// The target that the marker is about, by its name in the root timeline.
    pub fn subject(&self) -> Option<&str> {
        self.source.as_ref()?.subject.as_deref()
    }

    /// Where a jump led.
    pub fn destination(&self) -> Option<Time> {
        self.destination
    }

    /// The choice that a wait was left by.
    pub fn choice(&self) -> Option<&str> {
        Some(&self.marker()?.choices().get(self.choice? as usize)?.0)
    }

    /// The name of the track of the clip that was entered or left.
    pub fn track(&self) -> Option<&str> {
        self.marker()?.track.as_deref()
    }

    /// Why a clip was left.
    pub fn reason(&self) -> Option<ExitReason> {
        self.reason
    }

    /// Whether a skip passed it.
    pub fn is_skipped(&self) -> bool {
        self.skipped
    }
}
