//! Finds the shots that have changed, and the frame of each that shows it best.
//!
//! An actor can change where no camera sees it, so frames that differ are drawn small and compared.

use std::{collections::BTreeMap, ops::Range};

use timeline_core::Time;
use timeline_render::{Cast, Picture};
use timeline_tracks::testing::{Diff, FramePair, ShotPair};

use super::report::ChangedShot;
use crate::{
    failure::Failure,
    picture::{Look, Size},
};

pub(super) struct Shot {
    pub report: ChangedShot,
    pub locale: Option<String>,
    /// Its place among all the frames that the diff lines up.
    pub frames: Range<usize>,
    pub still: Sides,
}

/// A frame of the old version and of the new, each with its playhead, where that version has the shot.
pub(super) type Sides = [Option<(Time, Picture)>; 2];

/// Takes pictures of both versions.
pub(super) struct Cameras<'a> {
    look: &'a Look,
    aspect: f32,
    casts: [Option<Cast>; 2],
    /// The locale that each cast is for, as another may have other actors.
    locales: [Option<String>; 2],
}

impl<'a> Cameras<'a> {
    pub fn new(look: &'a Look, size: Size) -> Self {
        Self { look, aspect: size.aspect(), casts: [None, None], locales: [None, None] }
    }

    pub fn take(&mut self, frame: &FramePair) -> Sides {
        [0, 1].map(|side| {
            let run = frame.runs[side]?;
            let cast = self.casts[side].get_or_insert_with(|| self.look.cast(run));
            if self.locales[side] != frame.shot.locale {
                self.locales[side].clone_from(&frame.shot.locale);
                cast.reload(run);
            }
            Some((run.director().time(), cast.picture(run.stage(), self.aspect)))
        })
    }
}

/// One run's playing of a shot, so far.
struct ShotSearch {
    pair: ShotPair,
    frames: Range<usize>,
    /// The frame that differs most, and in how many pixels. Failing that, one from the middle.
    best: Option<(usize, Sides)>,
    /// The clock time from which the next frame may be compared.
    next: Time,
    middle: Time,
}

/// `has_new_looks` says that a model has changed, so that any frame may differ.
pub(super) fn changed(
    diff: &Diff,
    has_new_looks: bool,
    look: &Look,
    size: Size,
) -> Result<Vec<Shot>, Failure> {
    /// About how many frames of a shot are drawn.
    const SAMPLES: i64 = 12;
    let (mut found, mut cameras) = (BTreeMap::<usize, Shot>::new(), Cameras::new(look, size));
    let (mut search, mut count) = (None::<ShotSearch>, 0);
    diff.line_up(|frame| {
        let clock = frame.runs.iter().flatten().next().map_or(Time::ZERO, |run| run.clock());
        let length = frame.shot.lengths[0].max(frame.shot.lengths[1]).flicks();
        if frame.is_first {
            let (pair, middle) = (frame.shot.clone(), clock + Time::from_flicks(length / 2));
            let begun = ShotSearch { pair, frames: count..count, best: None, next: clock, middle };
            search.replace(begun).into_iter().for_each(|ended| ended.finish(&mut found));
        }
        count += 1;
        let is_settled = found.get(&frame.shot.id).is_some_and(|it| it.report.looks_different);
        let Some(search) = search.as_mut().filter(|_| !is_settled) else { return Ok(()) };
        search.frames.end = count;
        if (frame.differs || (has_new_looks && frame.is_shared)) && clock >= search.next {
            search.next = clock + Time::from_flicks(length / SAMPLES);
            let sides = cameras.take(frame);
            let pixels = differing_pixels(&sides, size);
            if pixels > search.best.as_ref().map_or(0, |best| best.0) {
                search.best = Some((pixels, sides));
            }
        }
        let is_lined_up = frame.is_shared || frame.runs.iter().any(Option::is_none);
        let is_typical = frame.is_first || (clock >= search.middle && is_lined_up);
        if is_typical
            && search.best.as_ref().is_none_or(|best| best.0 == 0)
            && frame.shot.describe(false).is_some()
        {
            search.best = Some((0, cameras.take(frame)));
            search.middle = if frame.is_first { search.middle } else { Time::LIMIT };
        }
        Ok::<_, Failure>(())
    })?;
    search.into_iter().for_each(|ended| ended.finish(&mut found));
    let mut shots: Vec<_> = found.into_values().collect();
    shots.sort_by(|a, b| a.report.time().total_cmp(&b.report.time()));
    Ok(shots)
}

impl ShotSearch {
    /// Of the runs that share a shot, the first in which it looks different stands for all.
    fn finish(self, found: &mut BTreeMap<usize, Shot>) {
        let Some((pixels, still)) = self.best else { return };
        let report = ChangedShot::new(&self.pair, pixels > 0);
        if let Some(report) = report.filter(|_| pixels > 0 || !found.contains_key(&self.pair.id)) {
            let shot = Shot { report, locale: self.pair.locale, frames: self.frames, still };
            found.insert(self.pair.id, shot);
        }
    }
}

/// Another subtitle counts as every pixel.
fn differing_pixels(sides: &Sides, size: Size) -> usize {
    const HEIGHT: usize = 108;
    /// Of 255. Less than this is rounding.
    const LEAST: u8 = 3;
    let [Some((_, old)), Some((_, new))] = sides else { return 0 };
    let size = [(HEIGHT as f32 * size.aspect()).ceil() as usize, HEIGHT];
    let images = [old, new].map(|picture| picture.draw_draft(size));
    let pixels = images[0].pixels().iter().zip(images[1].pixels());
    let differing = pixels.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) >= LEAST));
    differing.count() + if old.captions == new.captions { 0 } else { size[0] * size[1] }
}
