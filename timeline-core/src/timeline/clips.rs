//! The clips of one track, with their cross-fades and the gaps that they fill.

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

use super::interval_index::IntervalIndex;
use super::{Clip, Condition, Extrapolation, TimelineError};
use crate::time::Time;

/// A track's clips with their cross-fades and gaps worked out. Clones share them.
///
/// It dereferences to a slice in start order, the shorter first on a tie. Clips of zero length, which
/// are never active, come last. A clip's place in the slice is its port on the track's mixer.
#[derive(Clone)]
pub struct Clips(Arc<Indexed>);

struct Indexed {
    clips: Vec<Clip>,
    index: IntervalIndex,
    /// Where each clip with a length becomes active, kept apart so that a search stays in the cache.
    starts: Vec<Time>,
}

impl Clips {
    /// Validates clips, given in any order, and works out their cross-fades and gaps.
    ///
    /// # Errors
    /// A duration or an ease is negative, a time is past the limit, or a speed is outside [0.001, 1000].
    pub fn new(clips: impl IntoIterator<Item = Clip>) -> Result<Self, TimelineError> {
        let mut clips: Vec<Clip> = clips.into_iter().collect();
        for (index, clip) in clips.iter_mut().enumerate() {
            clip.validate().map_err(|fault| fault.in_clip(index))?;
            (clip.index, clip.blends, clip.active) = (index, [false; 2], clip.start..clip.end());
        }
        if clips.iter().any(|clip| clip.guarded.is_some()) {
            for clip in &mut clips {
                clip.guarded.get_or_insert_default().eases =
                    [clip.ease_in.clone(), clip.ease_out.clone()];
            }
        }
        clips.sort_by_key(|clip| (clip.duration == Time::ZERO, clip.start, clip.duration));
        let lasting = clips.partition_point(|clip| clip.duration > Time::ZERO);
        cross_fade(&mut clips[..lasting]);
        fill_gaps(&mut clips[..lasting]);
        Ok(Self::indexed(clips, lasting))
    }

    /// The same clips in the same places, of which only those that `plays` picks are ever active.
    pub(super) fn variant(
        &self,
        plays: impl Fn(&Clip) -> bool,
        holds: &dyn Fn(&Condition) -> bool,
    ) -> Self {
        let (mut clips, lasting) = (self.to_vec(), self.0.starts.len());
        let places: Vec<usize> = (0..lasting).filter(|&place| plays(&clips[place])).collect();
        for clip in &mut clips {
            if let Some(guarded) = clip.guarded.take() {
                [clip.ease_in, clip.ease_out] = guarded.eases;
            }
            if let Some(child) = clip.asset.as_timeline().filter(|it| !it.guards().is_empty()) {
                clip.asset = clip.asset.around(child.variant(holds));
            }
            (clip.blends, clip.active) = ([false; 2], Time::MIN..Time::MIN);
        }
        let mut playing: Vec<Clip> = places.iter().map(|&place| clips[place].clone()).collect();
        playing.iter_mut().for_each(|clip| clip.active = clip.start..clip.end());
        cross_fade(&mut playing);
        fill_gaps(&mut playing);
        places.into_iter().zip(playing).for_each(|(place, clip)| clips[place] = clip);
        Self::indexed(clips, lasting)
    }

    fn indexed(clips: Vec<Clip>, lasting: usize) -> Self {
        let index = IntervalIndex::new(clips[..lasting].iter().map(|clip| clip.active.end));
        let starts = clips[..lasting].iter().map(|clip| clip.active.start).collect();
        Self(Arc::new(Indexed { clips, index, starts }))
    }

    /// The clips that are active at some time in `span`, with their places, in order. Idle clips cost only a search.
    #[inline]
    pub fn overlapping(&self, span: Range<Time>) -> impl Iterator<Item = (usize, &Clip)> + Clone {
        let mut first = 0;
        std::iter::from_fn(move || {
            let place = self.0.index.next_ending_after(span.start, first)?;
            first = place + 1;
            (self.0.starts[place] < span.end).then(|| (place, &self.0.clips[place]))
        })
    }

    /// The clips that are active at `time`, with their places, in order.
    #[inline]
    pub fn active_at(&self, time: Time) -> impl Iterator<Item = (usize, &Clip)> + Clone {
        self.overlapping(time..time + Time::FLICK)
    }

    /// The end of the last clip, not counting the gap that it fills.
    pub fn end(&self) -> Option<Time> {
        self.iter().map(Clip::end).max()
    }
}

/// Turns each overlap with the clip just before into a cross-fade, and fits the eases in what is left.
fn cross_fade(clips: &mut [Clip]) {
    for next in 1..clips.len() {
        let [before, after] = &mut clips[next - 1..=next] else { continue };
        if after.start < before.end() && after.end() >= before.end() {
            let overlap = before.end() - after.start;
            (before.blends[1], after.blends[0]) = (true, true);
            (before.ease_out.duration, after.ease_in.duration) = (overlap, overlap);
            before.ease_out.curve =
                before.ease_out.curve.take().or_else(|| after.ease_in.curve.clone());
            after.ease_in.curve =
                after.ease_in.curve.take().or_else(|| before.ease_out.curve.clone());
        }
    }
    for clip in clips {
        let [blends_in, blends_out] = clip.blends;
        if !blends_in {
            let taken = if blends_out { clip.ease_out.duration } else { Time::ZERO };
            clip.ease_in.duration = clip.ease_in.duration.min(clip.duration - taken);
        }
        if !blends_out {
            let taken = if blends_in { clip.ease_in.duration } else { Time::ZERO };
            clip.ease_out.duration = clip.ease_out.duration.min(clip.duration - taken);
        }
    }
}

/// Gives each gap to the clips that end where it begins, if they extrapolate, or else to the clip after it.
fn fill_gaps(clips: &mut [Clip]) {
    // The clips that end last among those passed so far.
    let mut last: Vec<usize> = Vec::new();
    for next in 0..=clips.len() {
        let reached = last.first().map_or(Time::MIN, |&place| clips[place].end());
        let start = clips.get(next).map_or(Time::MAX, Clip::start);
        if start > reached {
            let is_claimed =
                last.first().is_some_and(|&place| clips[place].post != Extrapolation::None);
            for &place in &last {
                if clips[place].post != Extrapolation::None {
                    clips[place].active.end = start;
                }
            }
            if let Some(clip) =
                clips.get_mut(next).filter(|clip| !is_claimed && clip.pre != Extrapolation::None)
            {
                clip.active.start = reached;
            }
        }
        if let Some(end) = clips.get(next).map(Clip::end).filter(|end| *end >= reached) {
            if end > reached {
                last.clear();
            }
            last.push(next);
        }
    }
}

impl Default for Clips {
    fn default() -> Self {
        Self::indexed(Vec::new(), 0)
    }
}

impl Deref for Clips {
    type Target = [Clip];

    #[inline]
    fn deref(&self) -> &[Clip] {
        &self.0.clips
    }
}

impl fmt::Debug for Clips {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.clips.fmt(f)
    }
}
