//! An instant of a timeline, with what a director knows about how it was reached.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Route;
use crate::graph::Wrap;
use crate::time::Time;

/// Where a playhead stands: all that decides which clips are active, and their times and weights.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    pub(crate) time: Time,
    /// The instant that decides which clips are active. It is `time`, but a little earlier at a wait
    /// and at the very end, where clips that end there still count and those that start there do not.
    pub(crate) activation: Time,
    pub(crate) lap: i64,
    pub(crate) offsets: SmallVec<[RunThroughOffset; 2]>,
    pub(crate) route: Route,
}

impl Moment {
    /// An instant with no history. [`Timeline::moment_at`](super::Timeline::moment_at) also knows about the end.
    pub fn at(time: Time) -> Self {
        Self { time, activation: time, ..Self::default() }
    }

    /// The time in the timeline.
    #[inline]
    pub fn time(&self) -> Time {
        self.time
    }

    /// The instant that decides which clips are active: a little before the time at a wait and at the very end.
    #[inline]
    pub fn activation_time(&self) -> Time {
        self.activation
    }

    /// How often the timeline has looped: under a director, or as the source of a looping clip.
    #[inline]
    pub fn lap(&self) -> i64 {
        self.lap
    }

    /// Becomes a copy of another, with as much room, so that later copies allocate nothing.
    #[doc(hidden)]
    pub fn copy_from(&mut self, other: &Self) {
        (self.time, self.activation, self.lap) = (other.time, other.activation, other.lap);
        self.offsets.clear();
        self.offsets.reserve(other.offsets.capacity());
        self.offsets.extend_from_slice(&other.offsets);
        self.route.copy_from(&other.route);
    }

    /// The jumps and choices that led here.
    #[inline]
    pub fn route(&self) -> &Route {
        &self.route
    }

    /// The stretches that have been played on this lap. What ends within one has been played to its end.
    pub fn legs(&self) -> impl Iterator<Item = super::Leg> + Clone {
        self.route.legs(self.activation)
    }

    /// Moves to `time`, in a timeline of this `length`.
    #[inline]
    pub(crate) fn place(&mut self, time: Time, activation: Time, length: Time) {
        self.time = time;
        self.activation = activation.min((length - Time::FLICK).max(Time::ZERO));
    }
}

impl super::Timeline {
    /// An instant with no history, held within the timeline. At the very end, the clips that end there are active.
    pub fn moment_at(&self, time: Time) -> Moment {
        let (mut moment, time) = (Moment::default(), time.clamp(Time::ZERO, self.length()));
        moment.place(time, time, self.length());
        moment
    }

    /// The same as the playhead arrives there: clips that end there are active, and those that start there are not.
    pub fn moment_arriving_at(&self, time: Time) -> Moment {
        let mut moment = self.moment_at(time);
        moment.activation = moment.time - Time::FLICK;
        moment
    }

    /// Writes into `then` the moment at which a playhead had `ago` left to run along its route to `now`.
    #[doc(hidden)]
    pub fn moment_before<'a>(
        &self,
        now: &Moment,
        mut ago: Time,
        then: &'a mut Moment,
    ) -> &'a Moment {
        let (mut time, length) = (now.time, self.length());
        then.lap = now.lap;
        then.route.copy_from(&now.route);
        while ago > time - then.route.last_landing()
            && let Some(leap) = then.route.pop()
        {
            (ago, time) = (ago - (time - leap.to()), leap.from());
            then.lap -= i64::from(leap.is_seam());
        }
        time -= ago;
        if self.wrap() == Wrap::Loop && !(Time::ZERO..=length).contains(&time) {
            if time > length {
                then.route.cross_seam(length);
            }
            (then.lap, time) = (then.lap + time.laps(length), time.wrapped(length));
        }
        time = time.clamp(Time::ZERO, length);
        then.place(time, time, length);
        then
    }

    /// The times within a span at which a jump or a choice can lead elsewhere, in order. One may come twice.
    pub fn branch_times(&self, span: Range<Time>) -> impl Iterator<Item = Time> {
        self.cues().branches_in(span).map(|branch| branch.cue.time)
    }
}

/// What the playhead did that some tracks run through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Cause {
    Wait,
    Jump,
}

/// Time by which clips that run through waits or jumps are ahead of the playhead.
///
/// It counts only for a clip that is active over all of `first..=last`: the place where it built up,
/// and every place where the playhead has leapt or turned since. So a clip that the playhead leaves starts afresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RunThroughOffset {
    pub(crate) cause: Cause,
    pub(crate) first: Time,
    pub(crate) last: Time,
    /// Whether a loop's seam has been crossed since. Only looping sources keep their phase across one.
    pub(crate) lapped: bool,
    pub(crate) amount: Time,
}

impl RunThroughOffset {
    #[inline]
    pub(crate) fn lies_within(&self, span: &Range<Time>) -> bool {
        span.start <= self.first && self.last < span.end
    }
}
