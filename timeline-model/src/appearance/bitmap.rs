mod tga;

use std::fmt::{self, Display};
use std::io::Cursor;

use zune_jpeg::zune_core::{colorspace::ColorSpace, options::DecoderOptions};

use super::{MAX_IMAGE_SIDE, MAX_PIXELS};

/// A decoded image of at least one pixel.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Bitmap {
    /// In pixels.
    pub width: usize,
    /// In pixels.
    pub height: usize,
    /// Red, green, blue and opacity, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

/// Formats that are refused by name, with their first bytes.
const OTHERS: [(&[u8], &str); 7] = [
    (b"\xABKTX", "KTX2"),
    (b"DDS ", "DDS"),
    (b"8BPS", "a Photoshop file"),
    (b"II*\0", "TIFF"),
    (b"MM\0*", "TIFF"),
    (b"BM", "BMP"),
    (b"v/1\x01", "OpenEXR"),
];

type Result<T> = std::result::Result<T, String>;

impl Bitmap {
    /// Decodes a PNG, JPEG, WebP or TGA. `used` counts the pixels of the model's images, and the limits
    /// are checked before any memory is taken.
    #[doc(hidden)]
    pub fn decode(bytes: &[u8], used: &mut u64) -> Result<Self> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => Self::png(bytes, used),
            [0xFF, 0xD8, ..] => Self::jpeg(bytes, used),
            [b'R', b'I', b'F', b'F', ..] => Self::webp(bytes, used),
            _ if tga::is_tga(bytes) => tga::decode(bytes, used),
            _ => Err(match OTHERS.iter().find(|(start, _)| bytes.starts_with(start)) {
                Some((_, name)) => {
                    format!("it is {name}, and only PNG, JPEG, WebP and TGA are decoded")
                }
                None => "it is not a PNG, a JPEG, a WebP or a TGA".into(),
            }),
        }
    }

    /// The bytes of a PNG file of it.
    #[doc(hidden)]
    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        (encoder.write_header().and_then(|mut it| it.write_image_data(self.pixels.as_flattened())))
            .expect("a bitmap has as many pixels as its size says");
        file
    }

    fn png(bytes: &[u8], used: &mut u64) -> Result<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let header = decoder.read_header_info().map_err(damaged)?;
        let size = count_pixels([header.width as usize, header.height as usize], used)?;
        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
        reader.next_frame(&mut samples).map_err(damaged)?;
        Self::from_samples(size, &samples)
    }

    fn jpeg(bytes: &[u8], used: &mut u64) -> Result<Self> {
        let options = DecoderOptions::default()
            .set_strict_mode(false)
            .set_max_width(usize::MAX)
            .set_max_height(usize::MAX)
            .jpeg_set_out_colorspace(ColorSpace::RGB);
        let mut decoder = zune_jpeg::JpegDecoder::new_with_options(Cursor::new(bytes), options);
        decoder.decode_headers().map_err(damaged)?;
        let size = count_pixels(decoder.dimensions().unwrap_or_default().into(), used)?;
        // The decoder fills in what a truncated file lacks, and says nothing.
        let last = |marker: u8| bytes.windows(2).rposition(|pair| pair == [0xFF, marker]);
        let (start_of_scan, end_of_image) = (0xDA, 0xD9);
        if last(end_of_image) < last(start_of_scan) {
            return Err(damaged("it ends early"));
        }
        Self::from_samples(size, &decoder.decode().map_err(damaged)?)
    }

    fn webp(bytes: &[u8], used: &mut u64) -> Result<Self> {
        let mut decoder = image_webp::WebPDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        let size = count_pixels([width as usize, height as usize], used)?;
        let mut samples = vec![0; decoder.output_buffer_size().unwrap_or_default()];
        decoder.read_image(&mut samples).map_err(damaged)?;
        Self::from_samples(size, &samples)
    }

    /// From grey or RGB samples, with or without opacity.
    fn from_samples([width, height]: [usize; 2], samples: &[u8]) -> Result<Self> {
        let samples_of = |count| samples.chunks_exact(count).take(width * height);
        let pixels = match samples.len() / (width * height) {
            1 => samples_of(1).map(|it| [it[0], it[0], it[0], 255]).collect(),
            2 => samples_of(2).map(|it| [it[0], it[0], it[0], it[1]]).collect(),
            3 => samples_of(3).map(|it| [it[0], it[1], it[2], 255]).collect(),
            4 => samples.as_chunks().0[..width * height].to_vec(),
            _ => return Err(damaged("its pixels do not fit its size")),
        };
        Ok(Self { width, height, pixels })
    }
}

/// Adds an image's pixels to `used`, and returns its size if that is within the limits.
fn count_pixels([width, height]: [usize; 2], used: &mut u64) -> Result<[usize; 2]> {
    if width.min(height) == 0 {
        return Err(damaged("it has no pixels"));
    } else if width.max(height) > MAX_IMAGE_SIDE {
        return Err(format!("it is {width}×{height}, over the limit of {MAX_IMAGE_SIDE} a side"));
    }
    let total = *used + (width * height) as u64;
    if total > MAX_PIXELS {
        return Err(format!(
            "it would take the model's images to {total} pixels, over the limit of {MAX_PIXELS}"
        ));
    }
    *used = total;
    Ok([width, height])
}

fn damaged(cause: impl Display) -> String {
    format!("it is damaged: {}", cause.to_string().trim())
}

impl fmt::Debug for Bitmap {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Bitmap({}×{})", self.width, self.height)
    }
}
