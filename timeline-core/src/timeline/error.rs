//! What a timeline refuses, and where.

use std::fmt;

/// Why clips, a marker or a timeline were refused, with the place in the lists that were given.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct TimelineError {
    track: Option<usize>,
    clip: Option<usize>,
    marker: Option<usize>,
    fault: Fault,
}

/// The cause of a [`TimelineError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The named time is below zero.
    #[error("{0} must not be negative")]
    Negative(&'static str),
    /// The named time is past [`Time::LIMIT`](crate::Time::LIMIT).
    #[error("{0} must be within ±10 years")]
    OutOfRange(&'static str),
    /// A clip's speed is outside [0.001, 1000].
    #[error("a clip's speed must be between 0.001 and 1000")]
    Speed,
    /// The output weight is negative or not finite.
    #[error("the output weight must be finite and not negative")]
    Weight,
    /// A timeline of zero length is looped.
    #[error("a sequence of zero length cannot loop")]
    EmptyLoop,
    /// A jump or a choice leads out of the timeline.
    #[error("a jump or a choice must lead to a time between the sequence's start and its end")]
    JumpOutside,
    /// A wait's default is not one of its choices.
    #[error("the default `{}` is not one of the wait's choices", .0.escape_debug())]
    UnknownDefault(String),
    /// A nested timeline has the named jump.
    #[error("a nested sequence cannot jump, but this one has the jump `{}`", .0.escape_debug())]
    NestedJump(String),
    /// The named choice of a nested wait leads to a time that the clip does not play.
    #[error("the nested choice `{}` leads to a time that this clip does not play", .0.escape_debug())]
    ChoiceOutsideClip(String),
    /// A track's asset names more than one output.
    #[error("a track has at most one output")]
    ManyOutputs,
    /// Past [`Timeline::MAX_NESTING`](super::Timeline::MAX_NESTING).
    #[error("sequences may be nested at most 64 levels deep")]
    TooDeep,
    /// Past [`Timeline::MAX_NESTED_SPEED`](super::Timeline::MAX_NESTED_SPEED).
    #[error("the speeds of nested sequences may multiply to at most 1,000,000")]
    TooFast,
    /// Past [`PlayableGraph::MAX_PLAYABLES`](crate::PlayableGraph::MAX_PLAYABLES).
    #[error("a sequence may come to at most 4 million playables, nested ones included")]
    TooManyPlayables,
    /// Past [`Timeline::MAX_MARKERS`](super::Timeline::MAX_MARKERS).
    #[error("a sequence may come to at most 4 million markers, counting each lap of nested ones")]
    TooManyMarkers,
}

impl TimelineError {
    /// The track at fault, counted from 0.
    pub fn track(&self) -> Option<usize> {
        self.track
    }

    /// The clip at fault, counted from 0 in the order given.
    pub fn clip(&self) -> Option<usize> {
        self.clip
    }

    /// The marker at fault, counted from 0 in the order given.
    pub fn marker(&self) -> Option<usize> {
        self.marker
    }

    /// The cause.
    pub fn fault(&self) -> &Fault {
        &self.fault
    }

    pub(super) fn in_track(self, track: usize) -> Self {
        Self { track: Some(track), ..self }
    }
}

impl Fault {
    pub(super) fn in_clip(self, clip: usize) -> TimelineError {
        TimelineError { clip: Some(clip), ..self.into() }
    }

    pub(super) fn in_marker(self, marker: usize) -> TimelineError {
        TimelineError { marker: Some(marker), ..self.into() }
    }

    /// Refuses a length or an instant that is negative or past the limit.
    pub(super) fn check_time(time: crate::Time, what: &'static str) -> Result<(), Self> {
        if time < crate::Time::ZERO {
            Err(Self::Negative(what))
        } else if !time.is_within_limit() {
            Err(Self::OutOfRange(what))
        } else {
            Ok(())
        }
    }
}

impl From<Fault> for TimelineError {
    fn from(fault: Fault) -> Self {
        Self { track: None, clip: None, marker: None, fault }
    }
}

impl fmt::Display for TimelineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (what, index) in [("track", self.track), ("clip", self.clip), ("marker", self.marker)] {
            if let Some(index) = index {
                write!(f, "{what} {}: ", index + 1)?;
            }
        }
        self.fault.fmt(f)
    }
}
