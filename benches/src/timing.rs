//! Times several sides in turn, so that a shared machine's drifting speed touches them alike.

use std::time::Instant;

/// How often each side gets a turn.
pub const ROUNDS: usize = 21;
const TRIES: usize = 3;

/// The nanoseconds that `work` takes for each of its `units`.
///
/// It runs once to refill the caches that another side has emptied. A short run that another
/// process interrupts is far off, so the best of a few more counts.
pub fn turn(units: usize, mut work: impl FnMut()) -> f64 {
    work();
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1e9 / units as f64
    };
    (0..TRIES).map(time).fold(f64::INFINITY, f64::min)
}

/// The timings of `N` sides in each of [`ROUNDS`] rounds.
#[derive(Debug)]
pub struct Rounds<const N: usize>(Vec<[f64; N]>);

impl<const N: usize> Rounds<N> {
    /// Calls `round` for each round. It gives every side one [`turn`].
    pub fn run(round: impl FnMut() -> [f64; N]) -> Self {
        Self(std::iter::repeat_with(round).take(ROUNDS).collect())
    }

    /// One side's median.
    pub fn time(&self, side: usize) -> f64 {
        self.median(|round| round[side])
    }

    /// The median of one side's time over another's in the same round.
    pub fn ratio(&self, side: usize, over: usize) -> f64 {
        self.median(|round| round[side] / round[over])
    }

    fn median(&self, measure: impl Fn(&[f64; N]) -> f64) -> f64 {
        let mut values: Vec<f64> = self.0.iter().map(measure).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    }
}
