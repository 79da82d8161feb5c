//! The jumps and choices that a run has taken.

#[cfg(test)]
mod test;

use serde::{Deserialize, Serialize};

use crate::time::Time;

/// The most leaps that a cycle may have and still be stored once, with a count.
const LONGEST_CYCLE: usize = 64;

/// The jumps and choices that a run has taken, which decide what parts of the timeline it has played.
///
/// Between two [`Leap`]s the playhead runs straight, along a [`Leg`]. Leaps that repeat are stored
/// once with a count, so a loop that runs for hours takes no more room than its first two rounds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Route(Vec<Leap>);

/// One jump, one choice that leads elsewhere, or a loop's seam after any of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leap {
    from: Time,
    to: Time,
    is_seam: bool,
    /// How many leaps the cycle that it is part of has, and how often that cycle was gone round.
    /// Both are 1 outside a cycle.
    cycle: usize,
    rounds: u64,
}

/// A stretch that the playhead has run straight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Leg {
    /// Where it begins.
    pub start: Time,
    /// Where it ends, or has got to.
    pub end: Time,
    /// Where the playhead leapt to from its end. `None` for the leg that it is on.
    pub landing: Option<Time>,
    /// How many leaps lie before it.
    pub depth: u64,
    /// A number that differs between legs that were come to by different leaps.
    pub fingerprint: u64,
    /// The length of the legs before it.
    pub played_before: Time,
}

impl Leap {
    pub(crate) fn new(from: Time, to: Time) -> Self {
        Self { from, to, is_seam: false, cycle: 1, rounds: 1 }
    }

    pub(crate) fn seam(length: Time) -> Self {
        Self { is_seam: true, ..Self::new(length, Time::ZERO) }
    }

    /// Where the playhead left.
    pub fn from(&self) -> Time {
        self.from
    }

    /// Where it landed.
    pub fn to(&self) -> Time {
        self.to
    }

    /// Whether it crossed a loop's seam.
    pub fn is_seam(&self) -> bool {
        self.is_seam
    }

    fn once(&self) -> Self {
        Self { cycle: 1, rounds: 1, ..*self }
    }

    fn fingerprint(&self) -> u64 {
        let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mix(mix(mix(self.from.flicks().cast_unsigned() + 1) ^ self.to.flicks().cast_unsigned()))
    }
}

impl Leg {
    /// The leg that begins after this one has ended in `leap`, `times` times over.
    fn after(self, leap: &Leap, times: u64) -> Self {
        Self {
            start: leap.to,
            depth: self.depth.saturating_add(times),
            fingerprint: self.fingerprint.wrapping_add(leap.fingerprint().wrapping_mul(times)),
            played_before: self.played_before + (leap.from - self.start) * times.cast_signed(),
            ..self
        }
    }
}

impl Route {
    /// Whether the playhead has only run straight.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Where the leg that the playhead is on begins.
    #[inline]
    pub fn last_landing(&self) -> Time {
        self.0.last().map_or(Time::ZERO, Leap::to)
    }

    /// Its leaps in order, as cycles, each with how often it was gone round.
    pub fn cycles(&self) -> impl Iterator<Item = (&[Leap], u64)> + Clone {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let first = rest.first()?;
            Some((rest.split_off(..first.cycle)?, first.rounds))
        })
    }

    /// How many of its leaps pass a test.
    pub fn count(&self, test: impl Fn(&Leap) -> bool) -> u64 {
        self.0.iter().filter(|leap| test(leap)).fold(0, |sum, leap| sum.saturating_add(leap.rounds))
    }

    /// How many leaps it has.
    pub(crate) fn depth(&self) -> u64 {
        self.count(|_| true)
    }

    /// The legs of the present lap, the last of which has got to `now`. Of a cycle only the first
    /// and the last round are given, as those between are like the last.
    pub fn legs(&self, now: Time) -> impl Iterator<Item = Leg> + Clone {
        // Each leap with how many rounds it stands for, and whether its leg is given.
        let leaps = self.cycles().flat_map(|(cycle, rounds)| {
            let passes =
                [(1, true), (rounds.saturating_sub(2), false), (u64::from(rounds > 1), true)];
            let passes = passes.into_iter().filter(|pass| pass.0 > 0);
            passes.flat_map(move |(times, is_given)| {
                cycle.iter().map(move |leap| (leap, times, is_given))
            })
        });
        let earlier_laps =
            leaps.clone().zip(1..).filter(|it| it.0.0.is_seam).last().map_or(0, |it| it.1);
        let legs = leaps.map(Some).chain([None]).scan(Leg::default(), move |leg, leap| {
            let Some((leap, times, is_given)) = leap else {
                return Some(Some(Leg { end: now, ..*leg }));
            };
            let ended = Leg { end: leap.from, landing: Some(leap.to), ..*leg };
            *leg = leg.after(leap, times);
            Some(is_given.then_some(ended))
        });
        legs.skip(earlier_laps).flatten()
    }

    /// Keeps only its first `depth` leaps.
    pub fn truncate(&mut self, mut depth: u64) {
        let mut first = 0;
        while let Some(&Leap { cycle, rounds, .. }) = self.0.get(first) {
            let (whole, more) = (depth / cycle as u64, (depth % cycle as u64) as usize);
            if whole < rounds {
                self.0.truncate(first + cycle);
                self.0.extend_from_within(first..first + more);
                self.0[first + cycle..].iter_mut().for_each(|leap| *leap = leap.once());
                self.set_rounds(first..first + cycle, whole);
                return;
            }
            (depth, first) = (depth - rounds * cycle as u64, first + cycle);
        }
    }

    /// Takes back its last leap.
    pub(crate) fn pop(&mut self) -> Option<Leap> {
        let last = self.0.last()?.once();
        self.truncate(self.depth() - 1);
        Some(last)
    }

    /// Becomes a copy of another, with as much room, so that later copies allocate nothing.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        if !self.is_empty() || other.0.capacity() > 0 {
            self.clear(other.0.capacity());
            self.0.extend_from_slice(&other.0);
        }
    }

    /// Notes that the playhead has crossed the seam of a loop. Until there is a leap to tell them
    /// apart, all laps are alike and none is noted.
    pub(crate) fn cross_seam(&mut self, length: Time) {
        if !self.is_empty() {
            self.push(Leap::seam(length));
        }
    }

    /// Empties it, leaving room for so many leaps.
    pub(crate) fn clear(&mut self, room: usize) {
        self.0.clear();
        self.0.reserve_exact(room);
    }

    #[inline]
    pub(crate) fn room(&self) -> usize {
        self.0.capacity()
    }

    pub(crate) fn push(&mut self, leap: Leap) {
        self.0.push(leap.once());
        let end = self.0.len();
        let loose =
            self.0.iter().rev().take(2 * LONGEST_CYCLE).take_while(|leap| leap.rounds == 1).count();
        let repeats = |length: usize| {
            let (earlier, later) = self.0[end - 2 * length..].split_at(length);
            earlier.iter().map(Leap::once).eq(later.iter().copied())
        };
        let cycle =
            self.0[..end - loose].last().filter(|last| last.rounds > 1 && last.cycle == loose);
        let goes_round =
            cycle.filter(|_| repeats(loose)).map(|last| (loose, last.rounds.saturating_add(1)));
        if let Some((length, rounds)) =
            goes_round.or_else(|| Some(((1..=loose / 2).find(|&it| repeats(it))?, 2)))
        {
            self.0.truncate(end - length);
            self.set_rounds(end - 2 * length..end - length, rounds);
        }
    }

    /// Adds a cycle that is gone round `rounds` times.
    pub(crate) fn push_cycle(&mut self, cycle: &[Leap], rounds: u64) {
        self.0.extend_from_slice(cycle);
        self.set_rounds(self.0.len() - cycle.len()..self.0.len(), rounds);
    }

    fn set_rounds(&mut self, cycle: std::ops::Range<usize>, rounds: u64) {
        let length = if rounds > 1 { cycle.len() } else { 1 };
        self.0[cycle.clone()]
            .iter_mut()
            .for_each(|leap| (leap.cycle, leap.rounds) = (length, rounds));
        if rounds == 0 {
            self.0.drain(cycle);
        }
    }

    /// Whether it could be a route through a timeline of this length.
    pub(crate) fn fits(&self, length: Time) -> bool {
        const MOST_LEAPS: u64 = 1 << 56;
        let is_whole = |(cycle, rounds): (&[Leap], u64)| {
            let agrees = |leap: &Leap| (leap.cycle, leap.rounds) == (cycle.len(), rounds);
            cycle.iter().all(agrees) && (rounds > 1 || (cycle.len(), rounds) == (1, 1))
        };
        let is_inside =
            |leap: &Leap| [leap.from, leap.to].iter().all(|it| (Time::ZERO..=length).contains(it));
        self.0.iter().all(|leap| leap.cycle > 0 && is_inside(leap))
            && self.cycles().all(is_whole)
            && self.cycles().map(|(cycle, _)| cycle.len()).sum::<usize>() == self.0.len()
            && self.depth() < MOST_LEAPS
    }
}
