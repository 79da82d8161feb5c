//! Draws a stage on the CPU. It needs no driver, and gives the same pixels on any machine.
//!
//! A [`Cast`] decodes the actors' models once. It then takes a [`Picture`] of the stage at any moment,
//! which any thread can draw as an [`Image`].
//!
//! ```
//! use timeline_render::{Cast, Lettering, Style};
//! use timeline_tracks::{Sequence, Time, stage::Run};
//!
//! let sequence = Sequence::load(timeline_fixtures::path("gate.yaml"))?;
//! let run = Run::at(&sequence, Time::from_secs(3), 1.0)?;
//! let cast = Cast::new(&run, Style::default());
//! let picture = cast.picture(run.stage(), 16.0 / 9.0);
//! let mut image = picture.draw([320, 180]);
//! Lettering::new().captions(&mut image, &picture.captions);
//! image.write_png(&mut Vec::new())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_debug_implementations, unnameable_types)]

mod bounds;
mod cast;
mod coverage;
mod detail;
mod draw;
mod geometry;
mod gif;
mod image;
mod lettering;
mod object;
mod palette;
mod picture;
mod projection;
mod raster;
mod simd;
#[cfg(test)]
mod test;
mod texture;
mod viewpoint;

pub use bounds::Bounds;
pub use cast::Cast;
pub use coverage::Coverage;
pub use detail::Detail;
pub use gif::GifWriter;
pub use image::Image;
pub use lettering::{Align, FontError, Lettering, TextBox};
pub use palette::Palette;
pub use picture::{Backdrop, Caption, Picture, Shading, Style};
pub use viewpoint::Viewpoint;
