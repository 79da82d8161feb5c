//! Finds a time among the times of keys.

use timeline_core::Time;

/// Two neighbouring keys and the share of the way between them. Outside the keys they are one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Segment {
    /// The sum of the two keys' places. With only two fields, a segment is passed in registers.
    keys: u32,
    pub(super) share: f32,
}

/// Where keys would lie if they were evenly spaced.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spacing {
    /// In flicks, a little before the first key, so that a time on a key is not rounded into the segment before.
    start: i64,
    /// Keys per flick, times 2⁶⁴.
    rate: u64,
}

impl Spacing {
    pub(super) fn of(times: &[f32]) -> Self {
        let flicks = |key: usize| f64::from(times[key]) * Time::FLICKS_PER_SECOND as f64;
        let gap = (flicks(times.len() - 1) - flicks(0)) / (times.len() - 1) as f64;
        Self { start: (flicks(0) - gap * 1e-3) as i64, rate: (u64::MAX as f64 / gap) as u64 }
    }

    /// It is in integers, so that the keys can be fetched while the share is still being worked out.
    #[inline(always)]
    fn guess(self, time: Time) -> usize {
        let since_start = time.flicks().wrapping_sub(self.start).cast_unsigned();
        ((u128::from(since_start) * u128::from(self.rate)) >> 64) as u32 as usize
    }
}

impl Segment {
    /// Finds the segment by guessing that keys are evenly spaced, and by searching if they are not.
    ///
    /// Times compare as `f32`, so that a time which rounds to a key's is on that key.
    #[inline(always)]
    pub(super) fn find(times: &[f32], spacing: Spacing, time: Time) -> Self {
        let (guess, seconds) = (spacing.guess(time), time.as_secs_f64());
        match times.get(guess..guess.wrapping_add(2)) {
            Some(&[start, end]) if (start..end).contains(&(seconds as f32)) => {
                Self::after(guess, [start, end], seconds)
            }
            _ => {
                std::hint::cold_path();
                Self::search(times, seconds)
            }
        }
    }

    #[inline(never)]
    pub(super) fn search(times: &[f32], seconds: f64) -> Self {
        let next = times.partition_point(|&key| key <= seconds as f32);
        let from = next.saturating_sub(1);
        match times.get(next).filter(|_| next > 0) {
            Some(&end) => Self::after(from, [times[from], end], seconds),
            None => Self { keys: 2 * from as u32, share: 0.0 },
        }
    }

    #[inline(always)]
    fn after(from: usize, ends: [f32; 2], seconds: f64) -> Self {
        let (is_on_key, [start, end]) = (seconds as f32 == ends[0], ends.map(f64::from));
        let share = if is_on_key { 0.0 } else { ((seconds - start) / (end - start)) as f32 };
        Self { keys: 2 * from as u32 + 1, share }
    }

    /// The same time where each key holds until the next.
    #[inline(always)]
    pub(super) fn held(self) -> Self {
        Self { keys: self.keys & !1, share: 0.0 }
    }

    /// The keys at its two ends, which may be the same.
    #[inline(always)]
    pub(super) fn keys(self) -> [usize; 2] {
        let from = self.keys as usize / 2;
        [from, from + self.keys as usize % 2]
    }
}
