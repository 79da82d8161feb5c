//! Writes images as a looping GIF, storing only what changes from one to the next.

use std::fmt;
use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use crate::{Image, Palette};

/// A change of at most this much in each channel is not stored.
const TOLERANCE: u8 = 4;

/// An animated GIF that is being written. Its images are taken as opaque.
pub struct GifWriter<'a> {
    encoder: Encoder<&'a mut dyn Write>,
    width: usize,
    /// What each pixel was when it was last stored; clear before the first frame.
    shown: Vec<[u8; 4]>,
    /// The latest frame, whose delay grows while the picture stands still.
    held: Option<Frame<'static>>,
    palette: Palette,
}

impl<'a> GifWriter<'a> {
    /// Starts a GIF of a width and a height.
    ///
    /// # Errors
    /// `out` fails.
    pub fn new(out: &'a mut dyn Write, [width, height]: [u16; 2]) -> io::Result<Self> {
        let mut encoder = Encoder::new(out, width, height, &[]).map_err(to_io)?;
        encoder.set_repeat(Repeat::Infinite).map_err(to_io)?;
        let (width, height) = (usize::from(width), usize::from(height));
        let shown = vec![[0; 4]; width * height];
        Ok(Self { encoder, width, shown, held: None, palette: Palette::new() })
    }

    /// Adds an image, which shows for `delay` hundredths of a second.
    ///
    /// # Errors
    /// `out` fails.
    ///
    /// # Panics
    /// If the image is of another size.
    pub fn add(&mut self, image: &Image, delay: u16) -> io::Result<()> {
        assert_eq!((image.size()[0], image.pixels().len()), (self.width, self.shown.len()));
        let changed = self.changed(image);
        if let (None, Some(held)) =
            (changed, self.held.as_mut().filter(|it| it.delay <= u16::MAX - delay))
        {
            held.delay += delay;
            return Ok(());
        }
        let next = Frame { delay, ..self.frame(image, changed.unwrap_or_default()) };
        self.held
            .replace(next)
            .map_or(Ok(()), |done| self.encoder.write_frame(&done))
            .map_err(to_io)
    }

    /// Writes the last frame and the trailer.
    ///
    /// # Errors
    /// `out` fails.
    pub fn finish(mut self) -> io::Result<()> {
        self.held.map_or(Ok(()), |last| self.encoder.write_frame(&last)).map_err(to_io)?;
        self.encoder.into_inner().map(drop).map_err(to_io)
    }

    /// The left, top, right and bottom pixels of those that differ from what shows.
    fn changed(&self, image: &Image) -> Option<[usize; 4]> {
        let rows = self.shown.chunks(self.width).zip(image.pixels().chunks(self.width));
        let spans = rows.enumerate().filter_map(|(y, (old, new))| {
            let mut pairs = old.iter().zip(new);
            let left = pairs.clone().position(|(old, new)| differs(*old, *new))?;
            Some([left, y, pairs.rposition(|(old, new)| differs(*old, *new))?, y])
        });
        spans.reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]])
    }

    fn frame(&mut self, image: &Image, [left, top, right, bottom]: [usize; 4]) -> Frame<'static> {
        let mut painted = Vec::with_capacity((right - left + 1) * (bottom - top + 1));
        let mut last = [0; 4];
        for start in (top..=bottom).map(|y| y * self.width) {
            let span = start + left..=start + right;
            let pairs = self.shown[span.clone()].iter_mut().zip(&image.pixels()[span]);
            painted.extend(pairs.map(|(old, &[red, green, blue, _])| {
                let new = [red, green, blue, 255];
                // Carrying on a run of one colour costs less than breaking it to show the frame before.
                if last == new || differs(*old, new) {
                    (*old, last) = (new, new);
                } else {
                    last = [0; 4];
                }
                last
            }));
        }
        let (palette, indices) = self.palette.reduce(&painted);
        Frame {
            left: left as u16,
            top: top as u16,
            width: (right - left + 1) as u16,
            height: (bottom - top + 1) as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(Palette::CLEAR),
            palette: Some(palette.into_flattened()),
            buffer: indices.into(),
            ..Frame::default()
        }
    }
}

/// Black is exact, so that a fade ends clean.
#[inline]
fn differs(old: [u8; 4], new: [u8; 4]) -> bool {
    let gap = old[0].abs_diff(new[0]).max(old[1].abs_diff(new[1])).max(old[2].abs_diff(new[2]));
    (old[3] == 0) | (gap > if new[0] | new[1] | new[2] == 0 { 0 } else { TOLERANCE })
}

fn to_io(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        error => io::Error::other(error),
    }
}

impl fmt::Debug for GifWriter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("GifWriter").finish_non_exhaustive()
    }
}
