//! The actors through the camera: as a film, a still or a contact sheet.

mod gif;
mod mp4;
mod sheet;
mod slate;
mod still;

use std::ops::Range;

use clap::Args;
use rayon::prelude::*;
use timeline_core::{FrameRate, Time};
use timeline_render::{Cast, Image, Lettering, Picture};
use timeline_tracks::stage::{Run, RunError};

use super::take::{self, Take};
use crate::{
    failure::Failure,
    picture::{self, Look, Size},
    terminal,
};
use slate::Slate;

/// Frames are drawn together up to this many pixels, which bounds the memory that a film takes.
const BATCH_PIXELS: usize = 4 << 20;

#[derive(Args)]
pub(super) struct Film {
    /// The size of a picture, in pixels [default: 640x360; 1280x720 for an MP4; 480x270 on a sheet].
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Frames a second [default: the sequence's for an MP4; 25 for a GIF, which has at most 50].
    #[arg(long, value_name = "N")]
    fps: Option<FrameRate>,
    #[command(flatten)]
    look: Look,
    /// Show the timecode and the shot's name.
    #[arg(long)]
    burn_in: bool,
    /// Make a `.png` a contact sheet: each shot, with its time and its lines.
    #[arg(long, conflicts_with = "at")]
    pub sheet: bool,
}

/// Plays a run forward, and draws it at the clock times that it is given.
struct Recorder {
    run: Run,
    cast: Cast,
    lettering: Lettering,
    size: Size,
    has_burn_in: bool,
    has_captions: bool,
}

impl Film {
    fn recorder(&self, take: &Take, usual_size: [usize; 2]) -> Result<Recorder, Failure> {
        let (run, lettering) = (take.run()?, self.look.lettering(take.locale.as_deref())?);
        let (cast, size) = (self.look.cast(&run), self.size.unwrap_or(Size(usual_size)));
        let (has_burn_in, has_captions) = (self.burn_in, !self.sheet);
        Ok(Recorder { run, cast, lettering, size, has_burn_in, has_captions })
    }
}

impl Recorder {
    /// Draws each time, in rising order, and hands over the images in that order. One batch is drawn
    /// while the one before it is lettered and handed over.
    fn record(
        &mut self,
        mut times: impl ExactSizeIterator<Item = Time>,
        mut keep: impl FnMut(Image) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let progress = terminal::progress("drawing", times.len() as u64);
        let size = self.size.0;
        let batch = (BATCH_PIXELS / (size[0] * size[1])).clamp(1, 2 * rayon::current_num_threads());
        let mut drawn: Vec<(Image, Picture, Option<Slate>)> = Vec::new();
        loop {
            let moments = times.by_ref().take(batch).map(|time| self.moment(time));
            let moments = moments.collect::<Result<Vec<_>, _>>()?;
            if moments.is_empty() && drawn.is_empty() {
                return Ok(());
            }
            let ready = std::mem::take(&mut drawn);
            let draw = |(picture, slate): (Picture, _)| (picture.draw(size), picture, slate);
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| drawn = moments.into_par_iter().map(draw).collect());
                ready.into_iter().try_for_each(|(mut image, picture, slate)| {
                    if self.has_captions {
                        self.lettering.captions(&mut image, &picture.captions);
                    }
                    if let Some(slate) = slate {
                        slate.burn_into(&mut image, &mut self.lettering);
                    }
                    progress.inc(1);
                    keep(image)
                })
            })?;
        }
    }

    fn moment(&mut self, time: Time) -> Result<(Picture, Option<Slate>), Failure> {
        take::advance(&mut self.run, time)?;
        let picture = self.cast.picture(self.run.stage(), self.size.aspect());
        Ok((picture, self.has_burn_in.then(|| Slate::of(&self.run))))
    }

    fn warn_of_missing_glyphs(&self) {
        picture::missing_glyphs(&self.lettering).into_iter().for_each(terminal::warn);
    }
}

/// The frames of the whole run that begin within a span, so that a part has the very frames of the
/// whole. There is at least one. `first_from` gives the first frame that begins at or after a time.
fn frames_in(
    span: &Range<Time>,
    first_from: impl Fn(Time) -> i64,
) -> Result<Range<usize>, Failure> {
    let first = first_from(span.start);
    match (first_from(span.end) - first).max(1) {
        count if count > Run::MAX_FRAMES => Err(RunError::TooManyFrames(count).into()),
        count => Ok(first as usize..(first + count) as usize),
    }
}

/// The first frame that begins at or after a time.
fn first_frame_from(fps: FrameRate, time: Time) -> i64 {
    fps.frame_at(time - Time::FLICK) + 1
}
