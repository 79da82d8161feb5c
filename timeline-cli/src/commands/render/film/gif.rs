//! The film as a looping GIF.

use std::io::Write;

use timeline_core::{FrameRate, Time};
use timeline_render::GifWriter;

use super::{Film, first_frame_from, frames_in};
use crate::{commands::render::take::Take, failure::Failure};

/// A GIF's delays are whole numbers of these.
const HUNDREDTH: Time = Time::from_millis(10);
/// Browsers slow down a frame that is shorter than this many hundredths.
const SHORTEST_DELAY: i64 = 2;

impl Film {
    pub fn write_gif(&self, take: &Take, out: &mut dyn Write) -> Result<(), Failure> {
        let fps = self.fps.map_or_else(|| FrameRate::new(25, 1), Ok).map_err(Failure::usage)?;
        if !(1.0..=50.0).contains(&fps.as_f64()) {
            let cause = format!("a GIF has from 1 to 50 frames a second, not {fps}");
            return Err(Failure::usage(cause).with_hint("an `.mp4` can have any rate"));
        }
        // Frames begin on whole hundredths, so that each shows the very moment at which it appears.
        let start = |frame: i64| (fps.time_of(frame) + Time::from_millis(5)).laps(HUNDREDTH);
        let hundredths = |time: Time| (time + HUNDREDTH - Time::FLICK).laps(HUNDREDTH);
        let span = take.span()?;
        let frames = frames_in(&span, |time| {
            first_frame_from(fps, HUNDREDTH * hundredths(time) - Time::from_millis(5)).max(0)
        })?;
        // A run has nothing to show after its end, where a very short part's one frame might fall.
        let times = frames.clone().map(|frame| (HUNDREDTH * start(frame as i64)).min(span.end));

        let mut recorder = self.recorder(take, [640, 360])?;
        let mut writer = GifWriter::new(out, recorder.size.0.map(|side| side as u16))?;
        let (mut shown_from, mut next) = (hundredths(span.start), frames.start as i64);
        recorder.record(times, |mut image| {
            next += 1;
            let until = start(next).min(hundredths(span.end));
            let delay = (until - std::mem::replace(&mut shown_from, until)).max(SHORTEST_DELAY);
            image.flatten([0; 3]);
            Ok(writer.add(&image, delay as u16)?)
        })?;
        recorder.warn_of_missing_glyphs();
        Ok(writer.finish()?)
    }
}
