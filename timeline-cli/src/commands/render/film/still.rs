//! One frame of the film, as a PNG.

use std::io::Write;

use super::Film;
use crate::{commands::render::take::Take, failure::Failure};

impl Film {
    /// Writes the picture at the take's start.
    pub fn write_still(&self, take: &Take, out: &mut dyn Write) -> Result<(), Failure> {
        let mut recorder = self.recorder(take, [640, 360])?;
        recorder.record([take.from].into_iter(), |image| Ok(image.write_png(out)?))?;
        recorder.warn_of_missing_glyphs();
        Ok(())
    }
}
