//! Remembers the travel of intervals by what plays in them, so that an edit has only the intervals
//! that it touches worked out again.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use smallvec::SmallVec;
use timeline_core::timeline::Fade;
use timeline_core::{Clip, Extrapolation, Speed, Time};
use timeline_pose::Planar;

use super::{ClipMotion, MotionSource};
use crate::tracks::animation::BoundClip;

/// Once this many cells have been added, those that were not asked for meanwhile are forgotten.
const CELLS_PER_GENERATION: usize = 1 << 19;

/// Clones share the entries. It keeps no clip alive.
#[derive(Clone, Default)]
pub(in crate::tracks::animation) struct IntervalCache(Arc<Mutex<Generations>>);

#[derive(Default)]
struct Generations {
    new: HashMap<Key, Arc<[Planar]>>,
    old: HashMap<Key, Arc<[Planar]>>,
    /// In `new`.
    cells: usize,
}

/// All that decides an interval's travel.
#[derive(PartialEq)]
struct Key {
    length: Time,
    cells: usize,
    clips: SmallVec<[Playing; 2]>,
}

/// One clip in an interval, with its times counted from the interval's start.
#[derive(PartialEq)]
struct Playing {
    source: ClipAddress,
    times: [Time; 3],
    speed: Speed,
    extrapolation: (Extrapolation, Extrapolation),
    eases: [Fade; 2],
    /// Whether it is reversed, loops, is additive, and is on the same track as the one before.
    flags: [bool; 4],
}

/// Holding it keeps its address from being reused.
struct ClipAddress(Weak<BoundClip>);

impl PartialEq for ClipAddress {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

// An ease's numbers are finite, so each key equals itself.
impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let numbers = self.clips.iter().flat_map(|clip| {
            let [start, duration, clip_in] = clip.times.map(Time::flicks);
            [start, duration, clip_in, clip.speed.numerator(), clip.source.0.as_ptr().addr() as i64]
        });
        let mix = |sum: i64, number: i64| {
            (sum.rotate_left(23) ^ number).wrapping_mul(0x2545_f491_4f6c_dd1d)
        };
        state.write_i64(numbers.fold(self.length.flicks(), mix));
    }
}

impl IntervalCache {
    /// The travel to the end of each of an interval's cells, from `work_out` unless it is known.
    pub(super) fn get(
        &self,
        active: &[(&ClipMotion, &Clip)],
        interval: &Range<Time>,
        cells: usize,
        work_out: impl FnOnce() -> Arc<[Planar]>,
    ) -> Arc<[Planar]> {
        let Some(key) = Key::new(active, interval, cells) else { return work_out() };
        let Generations { new, old, cells: count } =
            &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = new.get(&key) {
            return known.clone();
        }
        let travel = old.remove(&key).unwrap_or_else(work_out);
        // A key takes about as much room as 16 cells.
        *count += cells + 16;
        if *count > CELLS_PER_GENERATION {
            (*old, *count) = (std::mem::take(new), 0);
        }
        new.insert(key, travel.clone());
        travel
    }
}

impl Key {
    /// `None` for an interval with a nested timeline, a keyed speed or a track's weight in it.
    fn new(active: &[(&ClipMotion, &Clip)], interval: &Range<Time>, cells: usize) -> Option<Self> {
        let playing = |(index, (motion, clip)): (usize, &(&ClipMotion, &Clip))| {
            let MotionSource::Clip(source) = &motion.source else { return None };
            let settings = motion.settings.as_ref()?;
            (settings.weight.is_none() && clip.speed_ramp().is_none()).then_some(())?;
            let shares_track = index > 0 && active[index - 1].0.track == motion.track;
            Some(Playing {
                source: ClipAddress(Arc::downgrade(source)),
                times: [clip.start() - interval.start, clip.duration(), clip.clip_in()],
                speed: clip.speed(),
                extrapolation: clip.extrapolation(),
                eases: [clip.ease_in().clone(), clip.ease_out().clone()],
                flags: [
                    clip.is_reversed(),
                    clip.is_looping(),
                    settings.layer.is_additive(),
                    shares_track,
                ],
            })
        };
        let clips = active.iter().enumerate().map(playing).collect::<Option<_>>()?;
        Some(Self { length: interval.end - interval.start, cells, clips })
    }
}
