//! Weighted sums over many numbers, which change when any one of those does.
//!
//! Every weight is scattered, has either sign, and is from 1 to 2 in size. So a change of one number
//! changes each sum at least as much, and changes of several cancel in all the sums only by chance.
//! Sums are linear, so unlike a hash they change little when the numbers do.

use std::array;

use crate::testing::snapshot::{Channel, Reading, Tolerance};

const COUNT: usize = 3;

/// One number for each of the sums.
pub(super) type PerSum = [f64; COUNT];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Sums {
    pub values: PerSum,
    /// How many numbers went into them. It is not stored.
    pub count: f64,
    /// The sum of the squares of those that have rounding errors. It is not stored.
    pub energy: f64,
}

/// How far sums may differ. The sum of many small changes is as large as one great change, so this
/// depends on what could have caused them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::testing) enum Margin {
    /// Only by the rounding of the stored sums.
    Rounding,
    /// As if one number were off by the tolerance, or all by their last few bits.
    OneNumber,
    /// As if every number were off by a small part of the tolerance, as another build may leave them.
    EveryNumber,
}

impl Sums {
    /// By how much they differ from `stored`, if that is past the margin.
    pub fn excess(&self, stored: &Self, tolerance: Tolerance, margin: Margin) -> Option<f64> {
        let one_number = (self.energy.sqrt() / 100.0).max(1.0);
        let slack = match margin {
            Margin::Rounding => 0.1,
            Margin::OneNumber => one_number,
            Margin::EveryNumber => one_number.max(0.3 * self.count.sqrt()),
        };
        let gaps = self.values.iter().zip(stored.values).map(|(a, b)| (a - b).abs());
        Some(gaps.fold(0.0, f64::max)).filter(|gap| *gap > slack * tolerance.0)
    }

    pub fn add(&mut self, other: &Self) {
        self.values = array::from_fn(|sum| self.values[sum] + other.values[sum]);
        (self.count, self.energy) = (self.count + other.count, self.energy + other.energy);
    }
}

/// Factors from 1 to √2 in size. Two of them make a weight. They are part of the stored format.
fn factors(seed: u64, index: u64) -> PerSum {
    // SplitMix64.
    let mut bits = seed.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^= bits >> 31;
    array::from_fn(|sum| {
        let part = (bits >> (21 * sum)) as u32;
        let size = 1.0 + 0.414 * f64::from(part >> 1 & 0xf_ffff) / f64::from(1 << 20);
        if part & 1 == 0 { size } else { -size }
    })
}

/// The frames of a stretch so far.
#[derive(Default)]
pub(super) struct FrameWeights {
    count: u64,
    /// The sum of their factors.
    total: PerSum,
}

impl FrameWeights {
    /// Counts a frame, once its changes have been added.
    pub fn advance(&mut self) {
        let factors = factors(0, self.count);
        self.total = array::from_fn(|sum| self.total[sum] + factors[sum]);
        self.count += 1;
    }
}

/// Sums, over the frames of a stretch, how far one channel is from where the stretch before left it.
///
/// Summing by parts lets it work only on the frames in which the channel changes.
pub(super) struct ChannelSums {
    pub channel: Channel,
    seed: u64,
    is_rotation: bool,
    /// Times are exact, where other numbers have the rounding errors of an `f32`.
    is_exact: bool,
    factors: Vec<PerSum>,
    /// The weighted sum of its numbers, now and before the stretch.
    now: PerSum,
    before: PerSum,
    /// The sums of each change times the factors of the frames before it.
    early: Sums,
}

impl ChannelSums {
    pub fn new(channel: &Channel) -> Self {
        let name = channel.as_str();
        let seed = u64::from(crc32fast::hash(name.as_bytes())) << 32;
        let (is_rotation, is_exact) = (channel.is_rotation(), name.ends_with("time"));
        let (factors, now, before, early) = Default::default();
        Self { channel: channel.clone(), seed, is_rotation, is_exact, factors, now, before, early }
    }

    /// Takes its value in the first frame of a run.
    pub fn start(&mut self, reading: &Reading) {
        self.change(reading, &FrameWeights::default());
        self.finish(&FrameWeights::default());
    }

    pub fn change(&mut self, reading: &Reading, frames: &FrameWeights) {
        let axes;
        let numbers: &[f64] = match reading {
            Reading::Number(number) => std::slice::from_ref(number),
            // Two axes of its matrix stand for a quaternion, since `q` and `-q` have the same.
            Reading::Numbers(q) if self.is_rotation && q.len() == 4 => {
                let [x, y, z, w] = [q[0], q[1], q[2], q[3]];
                let [x2, y2, z2] = [2.0 * x, 2.0 * y, 2.0 * z];
                axes = [
                    [1.0 - y2 * y - z2 * z, x2 * y + z2 * w, x2 * z - y2 * w],
                    [x2 * y - z2 * w, 1.0 - x2 * x - z2 * z, y2 * z + x2 * w],
                ];
                axes.as_flattened()
            }
            Reading::Numbers(numbers) => numbers,
            _ => &[],
        };
        while self.factors.len() <= numbers.len() {
            self.factors.push(factors(self.seed, self.factors.len() as u64));
        }
        // That it is there at all counts as one more number.
        let mut now =
            if numbers.is_empty() { PerSum::default() } else { self.factors[numbers.len()] };
        let mut energy = 0.0;
        for (number, factors) in numbers.iter().zip(&self.factors) {
            // A number that is not finite would hide every other of its sums.
            let number = if number.is_finite() { *number } else { 0.0 };
            now = [
                now[0] + factors[0] * number,
                now[1] + factors[1] * number,
                now[2] + factors[2] * number,
            ];
            energy += number * number;
        }
        for (sum, early) in self.early.values.iter_mut().enumerate() {
            *early += (now[sum] - self.now[sum]) * frames.total[sum];
        }
        self.early.count += numbers.len() as f64;
        self.early.energy += if self.is_exact { 0.0 } else { energy };
        self.now = now;
    }

    /// Ends a stretch.
    pub fn finish(&mut self, frames: &FrameWeights) -> Sums {
        let early = std::mem::take(&mut self.early);
        let whole = |sum: usize| (self.now[sum] - self.before[sum]) * frames.total[sum];
        let values = array::from_fn(|sum| whole(sum) - early.values[sum]);
        self.before = self.now;
        Sums { values, ..early }
    }
}

/// Sums the samples of a stretch of sound.
pub(super) struct SoundSums {
    /// The blocks of samples so far, each times a factor, added together.
    folded: Vec<f64>,
    count: usize,
}

impl SoundSums {
    const BLOCK: usize = 1022;

    pub fn new() -> Self {
        Self { folded: vec![0.0; Self::BLOCK], count: 0 }
    }

    pub fn add(&mut self, mut samples: &[f32]) {
        while !samples.is_empty() {
            let [factor, ..] = factors(1, (self.count / Self::BLOCK) as u64);
            let folded = &mut self.folded[self.count % Self::BLOCK..];
            let (part, rest) = samples.split_at(samples.len().min(folded.len()));
            folded.iter_mut().zip(part).for_each(|(sum, it)| *sum += factor * f64::from(*it));
            (self.count, samples) = (self.count + part.len(), rest);
        }
    }

    /// Ends a stretch whose samples have this sum of squares.
    pub fn finish(&mut self, energy: f64) -> Sums {
        let Self { folded, count } = std::mem::replace(self, Self::new());
        let values = (0..).zip(folded).fold(PerSum::default(), |sums, (index, folded)| {
            let factors = factors(2, index);
            array::from_fn(|sum| sums[sum] + factors[sum] * folded)
        });
        Sums { values, count: count as f64, energy }
    }
}
