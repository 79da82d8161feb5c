//! The film as an MP4, with its sound.

use super::{Film, first_frame_from, frames_in};
use crate::{
    commands::render::{take::Take, wav},
    failure::Failure,
    output::Output,
    video::Video,
};

const USUAL_SIZE: [usize; 2] = [1280, 720];

impl Film {
    /// `rate` is the sound's, in samples a second.
    pub fn write_mp4(&self, take: &Take, rate: u32, output: &Output) -> Result<(), Failure> {
        Video::check(self.size.map_or(USUAL_SIZE, |size| size.0))?;
        let fps = self.fps.unwrap_or(take.sequence.fps());
        let frames = frames_in(&take.span()?, |time| first_frame_from(fps, time))?;
        let time_of = |frame: usize| fps.time_of(frame as i64);
        let mut recorder = self.recorder(take, USUAL_SIZE)?;
        // The sound spans whole frames, on the same clock, so the two stay in step through waits and jumps.
        let sound = output.scratch(|out| {
            wav::write(take.run()?, time_of(frames.start)..time_of(frames.end), rate, out)
        })?;
        let (draft, size) = (output.draft()?, recorder.size.0);
        let mut video = Video::start(draft.draft_path(), size, fps, Some(sound.draft_path()))?;
        recorder.record(frames.map(time_of), |mut image| {
            image.flatten([0; 3]);
            video.add(&image)
        })?;
        recorder.warn_of_missing_glyphs();
        video.finish()?;
        output.commit(draft)
    }
}
