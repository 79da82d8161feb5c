//! Truevision's TGA, which games use for textures. Its decoders in other crates come with far more.

use super::{Bitmap, Result, count_pixels, damaged};

const HEADER: usize = 18;
const PALETTED: u8 = 1;
const GREY: u8 = 3;
/// Added to the kind of image.
const RUN_LENGTH: u8 = 8;

/// The format has no signature, so this goes by whether the header makes sense.
pub(super) fn is_tga(bytes: &[u8]) -> bool {
    bytes.len() >= HEADER
        && matches!(
            (bytes[1], bytes[2] & !RUN_LENGTH, bytes[16]),
            (1, PALETTED, 8) | (0 | 1, 2, 15 | 16 | 24 | 32) | (0, GREY, 8 | 16)
        )
}

/// `bytes` must pass [`is_tga`].
pub(super) fn decode(bytes: &[u8], used: &mut u64) -> Result<Bitmap> {
    let word = |at: usize| usize::from(u16::from_le_bytes([bytes[at], bytes[at + 1]]));
    let [width, height] = count_pixels([word(12), word(14)], used)?;
    let (kind, flags) = (bytes[2] & !RUN_LENGTH, bytes[17]);
    let [entry_size, size] = [bytes[7], bytes[16]].map(|bits| usize::from(bits).div_ceil(8));
    let mut rest = &bytes[HEADER..];
    let mut take = |count: usize| rest.split_off(..count).ok_or_else(|| damaged("it ends early"));
    take(bytes[0].into())?;
    let palette = take(usize::from(bytes[1]) * word(5) * entry_size)?;
    let pixel = |stored: &[u8]| match (kind, stored) {
        (PALETTED, &[index]) => (usize::from(index).checked_sub(word(3)))
            .and_then(|at| colour(palette.get(at * entry_size..)?.get(..entry_size)?)),
        (GREY, &[grey]) => Some([grey, grey, grey, 255]),
        (GREY, &[grey, opacity]) => Some([grey, grey, grey, opacity]),
        _ => colour(stored),
    };

    let mut pixels = Vec::new();
    while pixels.len() < width * height {
        let (stored, repeats) = match bytes[2] & RUN_LENGTH {
            0 => (width * height, 1),
            _ => match usize::from(take(1)?[0]) {
                count @ ..128 => (count + 1, 1),
                count => (1, count - 127),
            },
        };
        for stored in take(stored * size)?.chunks(size) {
            let pixel = pixel(stored).ok_or_else(|| damaged("a pixel is not in its palette"))?;
            pixels.extend(std::iter::repeat_n(pixel, repeats));
        }
    }
    pixels.truncate(width * height);
    // Some programs leave the fourth byte at zero.
    if pixels.iter().all(|pixel| pixel[3] == 0) {
        pixels.iter_mut().for_each(|pixel| pixel[3] = 255);
    }
    let (is_from_bottom, is_from_right) = (flags & 0x20 == 0, flags & 0x10 != 0);
    if is_from_bottom {
        pixels.reverse();
    }
    if is_from_bottom != is_from_right {
        pixels.chunks_mut(width).for_each(<[_]>::reverse);
    }
    Ok(Bitmap { width, height, pixels })
}

fn colour(stored: &[u8]) -> Option<[u8; 4]> {
    match *stored {
        [low, high] => {
            let part = |shift: u32| (u16::from_le_bytes([low, high]) >> shift & 31) * 255 / 31;
            Some([part(10) as u8, part(5) as u8, part(0) as u8, 255])
        }
        [blue, green, red] => Some([red, green, blue, 255]),
        [blue, green, red, opacity] => Some([red, green, blue, opacity]),
        _ => None,
    }
}
