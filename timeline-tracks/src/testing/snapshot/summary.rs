//! Every frame of some runs, in little space.
//!
//! A run is cut into stretches at its clips and markers, and times count from the start of their
//! stretch, so a delay changes one number. Whatever changes in steps is kept as it is. Whatever moves
//! is kept as a few sums for each actor and stretch.

mod compare;
mod read;
mod record;
mod sums;
#[cfg(test)]
mod test;
mod write;

use indexmap::IndexMap;
pub(in crate::testing) use {record::Recorder, sums::Margin};

use self::sums::Sums;
use super::{Channel, Event, Instant, Reading, Tolerance};

#[derive(Clone, Debug, PartialEq)]
pub(in crate::testing) struct Summary {
    tolerance: Tolerance,
    runs: IndexMap<String, RunSummary>,
    /// Each moving channel's share of the first sums of all runs. It only serves to name a channel.
    totals: IndexMap<Channel, f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct RunSummary {
    /// The first frame, without the values that are [`at_rest`].
    start: IndexMap<Channel, Reading>,
    stretches: Vec<Stretch>,
}

/// The frames of a run from one time until the next stretch. Its times count from its start.
#[derive(Clone, Debug, Default, PartialEq)]
struct Stretch {
    length: Instant,
    events: Vec<Event>,
    /// The new values of channels that change in steps, by time and then by channel.
    changes: Vec<(Instant, Channel, Reading)>,
    /// By the [owner](Channel::owner) of the channels, and for the [`SOUND`]. What stands still has none.
    sums: IndexMap<Channel, Sums>,
    /// In decibels, left and right, unless it is silent.
    level: Option<[f64; 2]>,
}

const SOUND: &str = "sound";

impl Summary {
    pub fn new(tolerance: Tolerance) -> Self {
        Self { tolerance, runs: IndexMap::new(), totals: IndexMap::new() }
    }
}

/// The value that an actor's or a node's channel has if a run's `start` leaves it out.
fn at_rest(channel: &Channel) -> Reading {
    let numbers: &[f64] = match channel.steps().iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["actors", _, key] | ["actors", _, "nodes", _, key] => match key {
            "position" => &[0.0; 3],
            "rotation" => &[0.0, 0.0, 0.0, 1.0],
            "scale" => &[1.0; 3],
            _ => return Reading::Absent,
        },
        _ => return Reading::Absent,
    };
    Reading::Numbers(numbers.into())
}
