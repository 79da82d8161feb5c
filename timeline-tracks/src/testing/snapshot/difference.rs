//! What a comparison found, in words.

use std::fmt;

use super::{Channel, Instant, Reading, Tolerance};
use crate::{
    document::escape_controls,
    stage::round_number,
    testing::words::{capped, count},
};

/// How two runs differ: the first difference of each kind, earliest first, and a count of the rest.
///
/// It displays as a message, with the control characters of users' text spelled out.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    /// What the two runs are called, the expected one first.
    sides: [&'static str; 2],
    /// Lines that come first, such as which run it is and what has been edited.
    context: Vec<String>,
    firsts: Vec<Mismatch>,
    /// The differences beyond those.
    more: usize,
    /// The other channels that they are in.
    others: Vec<String>,
}

/// The first mismatch of one kind, and how many there are with it.
pub(in crate::testing) type FirstMismatch = Option<(Mismatch, usize)>;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::testing) struct Mismatch {
    pub at: Instant,
    pub place: String,
    /// The expected value, then the one found.
    pub values: Option<[String; 2]>,
    pub note: Option<String>,
}

/// One channel's mismatches.
pub(in crate::testing) struct Drift {
    pub channel: Channel,
    /// When the first is.
    pub at: Instant,
    /// The playhead there, if it is not at the clock's time.
    pub playhead: Option<Instant>,
    /// The expected value there, then the one found.
    pub readings: [Reading; 2],
    /// When a later one is the largest, and its size.
    pub peak: Option<(Instant, f64)>,
    pub count: usize,
}

impl Drift {
    pub fn new(channel: &Channel, at: Instant, readings: [&Reading; 2]) -> Self {
        let (channel, readings) = (channel.clone(), readings.map(Clone::clone));
        Self { channel, at, playhead: None, readings, peak: None, count: 1 }
    }

    fn describe(&self, tolerance: Tolerance) -> Mismatch {
        const MOST_NUMBERS: usize = 4;
        let (decimals, is_rotation) = (tolerance.decimals(), self.channel.is_rotation());
        let (mut place, mut readings) = (self.channel.to_string(), self.readings.clone());
        if let [Reading::Numbers(old), Reading::Numbers(new)] = &self.readings
            && old.len() == new.len()
            && old.len() > MOST_NUMBERS
        {
            let gap = |index: &usize| (old[*index] - new[*index]).abs();
            let worst = (0..old.len()).max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
            place = format!("{place} {worst}");
            readings = [old, new].map(|numbers| Reading::Number(numbers[worst]));
        }
        place.extend(self.playhead.map(|time| format!(" (playhead {time} s)")));
        let distance = readings[0].distance(&readings[1], is_rotation);
        let note = distance.is_finite().then(|| {
            let round = |distance| round_number(distance, decimals);
            let peak =
                self.peak.filter(|(_, peak)| peak.is_finite() && round(*peak) > round(distance));
            let peak = peak.map(|(at, peak)| format!(", and by {} at {at} s", round(peak)));
            let (distance, peak) = (round(distance), peak.unwrap_or_default());
            format!("off by {distance}{peak}, with a tolerance of {}", tolerance.0)
        });
        let values = readings.each_ref().map(|reading| match reading {
            Reading::Absent => "not there".into(),
            Reading::Numbers(all) if all.len() > MOST_NUMBERS => format!("{} numbers", all.len()),
            _ => reading.rounded(decimals, is_rotation).to_string(),
        });
        Mismatch { at: self.at, place, values: Some(values), note }
    }
}

impl Difference {
    /// The difference that some channels and some other kinds of mismatch add up to, if any.
    /// `timing` follows from almost any other, so it is reported only if nothing else differs.
    pub(in crate::testing) fn of(
        mut drifts: Vec<Drift>,
        kinds: impl IntoIterator<Item = FirstMismatch>,
        timing: FirstMismatch,
        tolerance: Tolerance,
    ) -> Result<(), Self> {
        // What an actor does is what a reader looks for first; a clip's weight only explains it.
        drifts.sort_by_key(|Drift { channel, at, .. }| {
            let is_actors = channel.as_str().starts_with("actors.");
            (channel.is_bookkeeping(), channel.is_derived(), *at, !is_actors)
        });
        let count = drifts.iter().map(|drift| drift.count).sum();
        let values = drifts.first().map(|first| (first.describe(tolerance), count));
        let others = drifts.iter().skip(1).filter(|drift| !drift.channel.is_derived());
        let others = others.map(|drift| format!("{} from {} s", drift.channel, drift.at)).collect();

        let mut kinds: Vec<_> = kinds.into_iter().chain([values]).flatten().collect();
        kinds.extend(timing.filter(|_| kinds.is_empty()));
        let more = kinds.iter().map(|(_, count)| count - 1).sum();
        let mut firsts: Vec<_> = kinds.into_iter().map(|(first, _)| first).collect();
        firsts.sort_by_key(|first| first.at);
        if firsts.is_empty() {
            return Ok(());
        }
        let sides = ["snapshot", "now"];
        Err(Self(Details { sides, context: Vec::new(), firsts, more, others }.into()))
    }

    /// The first run that only one side has, given the names of the expected runs and of those found.
    pub(in crate::testing) fn of_runs([old, new]: [Vec<&str>; 2]) -> Result<(), Self> {
        let added = new.iter().find(|name| !old.contains(name));
        let added = added.map(|name| format!("there is a new run, with {name}"));
        let gone = old.iter().find(|name| !new.contains(name));
        let gone = gone.map(|name| format!("there is no longer a run with {name}"));
        added.or(gone).map_or(Ok(()), |cause| Err(Self::stated(cause)))
    }

    /// A difference that has no time or place.
    pub(in crate::testing) fn stated(cause: impl Into<String>) -> Self {
        let (context, firsts, others) = (vec![cause.into()], Vec::new(), Vec::new());
        Self(Details { sides: ["snapshot", "now"], context, firsts, more: 0, others }.into())
    }

    pub(in crate::testing) fn between(
        mut self,
        expected: &'static str,
        found: &'static str,
    ) -> Self {
        self.0.sides = [expected, found];
        self
    }

    /// Puts these lines before all others.
    pub(in crate::testing) fn after(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.0.context.splice(..0, lines);
        self
    }

    /// How many values, events and levels differ.
    pub fn count(&self) -> usize {
        (self.0.firsts.len() + self.0.more).max(1)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const NAMED: usize = 3;
        let Details { sides, context, firsts, more, others } = &*self.0;
        let width = sides.iter().map(|side| side.len() + 1).max().unwrap_or(0);
        let mut lines = context.clone();
        for Mismatch { at, place, values, note } in firsts {
            lines.push(format!("at {at} s: {place}"));
            for (side, value) in sides.iter().zip(values.iter().flatten()) {
                lines.push(format!("  {:width$} {value}", format!("{side}:")));
            }
            lines.extend(note.iter().map(|note| format!("  {note}")));
        }
        if *more > 0 {
            lines.push(format!("and {}", count(*more, "more difference")));
        }
        let others = others.iter().map(|channel| format!("  also in {channel}"));
        lines.extend(capped(others, NAMED, |it| format!("  and in {}", count(it, "more channel"))));
        let lines: Vec<_> = lines.iter().map(|line| escape_controls(line)).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Difference {}
