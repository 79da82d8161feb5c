//! One frame of the film, as a PNG.

use std::io::Write;

use png::{ColorType, Encoder, EncodingError};

use super::Film;
use crate::{
    commands::render::take::{self, Take},
    failure::Failure,
    picture::Cast,
};

impl Film {
    /// Writes the picture at the take's start.
    pub fn write_still(&self, take: &Take, out: &mut dyn Write) -> Result<(), Failure> {
        let mut run = take.run()?;
        let cast = Cast::new(&run);
        take::advance(&mut run, take.from)?;
        let pixels = self.draw(&cast.picture(run.stage(), self.size.aspect()));

        let [width, height] = self.size.0.map(u32::from);
        let mut encoder = Encoder::new(out, width, height);
        encoder.set_color(ColorType::Rgb);
        let mut writer = encoder.write_header().map_err(failure)?;
        writer.write_image_data(pixels.as_flattened()).map_err(failure)?;
        writer.finish().map_err(failure)
    }
}

fn failure(error: EncodingError) -> Failure {
    match error {
        EncodingError::IoError(error) => error.into(),
        error => Failure::input(format_args!("cannot encode the PNG: {error}")),
    }
}
