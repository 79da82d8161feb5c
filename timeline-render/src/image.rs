use std::fmt;
use std::io::{self, Write};

/// Pixels in sRGB, as red, green, blue and straight opacity, row by row from the top.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: [usize; 2],
    pixels: Vec<[u8; 4]>,
}

impl Image {
    /// An image of one colour, of a width and a height.
    pub fn filled(size: [usize; 2], colour: [u8; 4]) -> Self {
        Self { size, pixels: vec![colour; size[0] * size[1]] }
    }

    /// Its width and its height.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// All the pixels.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// All the pixels, to change.
    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        &mut self.pixels
    }

    /// Lays another image over this one, with its top left corner at a pixel. What does not fit is cut off.
    pub fn paste(&mut self, other: &Image, [left, top]: [usize; 2]) {
        let rows = self.pixels.chunks_mut(self.size[0].max(1)).skip(top);
        for (row, over) in rows.zip(other.pixels.chunks(other.size[0].max(1))) {
            row.iter_mut().skip(left).zip(over).for_each(|(pixel, over)| blend(pixel, *over));
        }
    }

    /// A copy at a greater size, in which each pixel is repeated.
    #[must_use]
    pub fn enlarged(&self, [width, height]: [usize; 2]) -> Self {
        let mut larger = Self::filled([width, height], [0; 4]);
        let columns: Vec<_> = (0..width).map(|x| x * self.size[0] / width).collect();
        for (y, row) in
            larger.pixels.chunks_mut(width.max(1)).enumerate().filter(|_| !self.pixels.is_empty())
        {
            let from = &self.pixels[y * self.size[1] / height * self.size[0]..];
            row.iter_mut().zip(&columns).for_each(|(pixel, &x)| *pixel = from[x]);
        }
        larger
    }

    /// Each pixel as `0x00RRGGBB`, as windows take them.
    pub fn to_xrgb(&self) -> Vec<u32> {
        self.pixels.iter().map(|&pixel| u32::from_be_bytes(pixel) >> 8).collect()
    }

    /// Makes it opaque, by laying it over a colour.
    pub fn flatten(&mut self, [red, green, blue]: [u8; 3]) {
        for pixel in self.pixels.iter_mut().filter(|pixel| pixel[3] < 255) {
            let over = std::mem::replace(pixel, [red, green, blue, 255]);
            blend(pixel, over);
        }
    }

    /// Writes it as a PNG, which has an alpha channel only if some pixel is not opaque.
    ///
    /// # Errors
    /// `out` fails, or the image has no pixels.
    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        self.encode_png(out, png::Compression::Balanced)
    }

    /// The same, several times as fast and into a larger file, for a frame that is shown once.
    ///
    /// # Errors
    /// As for [`write_png`](Self::write_png).
    pub fn write_png_quickly(&self, out: &mut dyn Write) -> io::Result<()> {
        self.encode_png(out, png::Compression::Fast)
    }

    fn encode_png(&self, out: &mut dyn Write, compression: png::Compression) -> io::Result<()> {
        let is_opaque = self.pixels.iter().all(|pixel| pixel[3] == 255);
        let mut encoder = png::Encoder::new(out, self.size[0] as u32, self.size[1] as u32);
        encoder.set_color(if is_opaque { png::ColorType::Rgb } else { png::ColorType::Rgba });
        encoder.set_compression(compression);
        let mut writer = encoder.write_header()?;
        if is_opaque {
            let rgb: Vec<_> =
                self.pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
            writer.write_image_data(rgb.as_flattened())?;
        } else {
            writer.write_image_data(self.pixels.as_flattened())?;
        }
        Ok(writer.finish()?)
    }
}

/// Lays one colour over another.
pub(crate) fn blend(pixel: &mut [u8; 4], over: [u8; 4]) {
    let share = u32::from(over[3]);
    if share == 255 {
        *pixel = over;
    } else if share > 0 {
        let (new, old) = (share * 255, u32::from(pixel[3]) * (255 - share));
        let total = new + old;
        for (beneath, over) in pixel.iter_mut().zip(over).take(3) {
            *beneath =
                ((u32::from(over) * new + u32::from(*beneath) * old + total / 2) / total) as u8;
        }
        pixel[3] = ((total + 127) / 255) as u8;
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Image({}×{})", self.size[0], self.size[1])
    }
}
