//! Draws subtitles over a frame.

use ab_glyph::{Font, FontRef, ScaleFont, point};

use super::Size;
use crate::{picture::Caption, text};

const INK: [u8; 3] = [255, 255, 255];
const PLATE: [u8; 3] = [24, 28, 38];

pub(super) fn letter(pixels: &mut [[u8; 3]], size: Size, captions: &[Caption]) {
    if captions.is_empty() {
        return;
    }
    let font =
        FontRef::try_from_slice(dejavu::sans::regular()).expect("the embedded font is valid");
    let (width, height) = (size.width() as f32, size.height() as f32);
    let font = font.into_scaled((height.min(width * 0.75) / 19.0).max(9.0).round());
    let advance = |c: char| font.h_advance(font.glyph_id(c));
    let lines =
        captions.iter().flat_map(|caption| text::wrap(&caption.spoken(), width * 0.88, advance));
    let pitch = (font.height() * 1.3).round();
    let lines: Vec<String> = lines.take((height * 0.9 / pitch) as usize).collect();

    let mut paint = |x: f32, y: f32, colour: [u8; 3], cover: f32| {
        if (0.0..width).contains(&x) && (0.0..height).contains(&y) {
            for (part, ink) in pixels[y as usize * size.width() + x as usize].iter_mut().zip(colour)
            {
                *part = (f32::from(*part) * (1.0 - cover) + f32::from(ink) * cover).round() as u8;
            }
        }
    };
    let mut top = (height * 0.95).round() - pitch * lines.len() as f32;
    for line in lines {
        let length: f32 = line.chars().map(advance).sum();
        let (mut left, margin) = (((width - length) / 2.0).round(), (pitch * 0.35).round());
        for (x, y) in
            (0..(length + 2.0 * margin) as u32).flat_map(|x| (0..pitch as u32).map(move |y| (x, y)))
        {
            paint(left - margin + x as f32, top + y as f32, PLATE, 1.0);
        }
        let baseline = (top + (pitch - font.height()) / 2.0 + font.ascent()).round();
        for c in line.chars() {
            let glyph =
                font.glyph_id(c).with_scale_and_position(font.scale(), point(left, baseline));
            if let Some(outline) = font.outline_glyph(glyph) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, cover| {
                    paint(corner.x + x as f32, corner.y + y as f32, INK, cover.min(1.0))
                });
            }
            left += advance(c);
        }
        top += pitch;
    }
}
