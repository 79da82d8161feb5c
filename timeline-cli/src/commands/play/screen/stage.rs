//! The picture, in coloured half blocks, and the subtitles over it.

use std::env;

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::{Color, Style},
};
use timeline_render::{Caption, Image};
use timeline_tracks::{stage::Run, tracks::camera::CameraDriver};

use super::{FAINT, Screen, boxed, put, row, skip};
use crate::text;

/// The colours that a terminal has.
#[derive(Clone, Copy, Default)]
pub(crate) enum ColourDepth {
    /// Any.
    Direct,
    /// The 256 of xterm.
    Indexed,
    /// None, so brightness is shown by shading characters.
    #[default]
    None,
}

impl ColourDepth {
    pub fn of_terminal() -> Self {
        let variable = |name| env::var(name).unwrap_or_default();
        if !variable("NO_COLOR").is_empty() {
            Self::None
        } else if ["truecolor", "24bit"].contains(&&*variable("COLORTERM"))
            || !variable("WT_SESSION").is_empty()
        {
            Self::Direct
        } else {
            Self::Indexed
        }
    }
}

pub(super) fn draw(area: Rect, buffer: &mut Buffer, screen: &mut Screen, run: &Run) {
    screen.stage = Rect::ZERO;
    if area.width < 4 || area.height < 4 {
        return;
    }
    let stage = run.stage();
    let view = stage.driver::<CameraDriver>().and_then(CameraDriver::view);
    let camera = view.and_then(|view| stage.scene().get(view.actor()));
    let mut title = camera.map_or("stage".into(), |camera| format!("camera {}", camera.name()));
    if let Some(&[fade]) = stage.property(run.id(), "fade").as_ref().map(|it| it.numbers())
        && fade > 0.0
    {
        title += &format!(", fade {:.2}", fade.min(1.0));
    }
    let area = boxed(area, buffer, &title, FAINT);
    screen.stage = area;
    if screen.has_graphic {
        return;
    }
    if let Some(picture) = &screen.picture {
        blocks(area, buffer, picture, screen.colour_depth);
    }

    let room = usize::from(area.width.saturating_sub(2));
    let captions = Caption::all(stage);
    let lines = captions.iter().flat_map(|caption| text::wrap(&caption.spoken(), room));
    let lines: Vec<_> = lines.take(area.height.into()).collect();
    for (place, line) in (area.height - lines.len() as u16..).zip(lines) {
        let width = text::columns(&line) as u16 + 2;
        let plate = Rect {
            width: width.min(area.width),
            ..skip(row(area, place), area.width.saturating_sub(width) / 2)
        };
        plate.positions().for_each(|place| buffer[place].reset());
        put(skip(plate, 1), buffer, &line, Style::new().bold());
    }
}

/// Two pixels to a cell, one above the other, in the middle of an area.
fn blocks(area: Rect, buffer: &mut Buffer, picture: &Image, colour_depth: ColourDepth) {
    let [width, height] = picture.size();
    let left = area.x + area.width.saturating_sub(width as u16) / 2;
    let top = area.y + area.height.saturating_sub(height as u16 / 2) / 2;
    for (y, pair) in (top..area.bottom()).zip(picture.pixels().chunks_exact(2 * width.max(1))) {
        for (x, (&upper, &lower)) in (left..area.right()).zip(pair.iter().zip(&pair[width..])) {
            let (cell, direct) = (&mut buffer[(x, y)], |[r, g, b, _]: [u8; 4]| Color::Rgb(r, g, b));
            match colour_depth {
                ColourDepth::Direct => {
                    cell.set_char('▀').set_fg(direct(upper)).set_bg(direct(lower))
                }
                ColourDepth::Indexed => {
                    cell.set_char('▀').set_fg(indexed(upper)).set_bg(indexed(lower))
                }
                ColourDepth::None => {
                    cell.set_char([' ', '░', '▒', '▓', '█'][(luma(upper) + luma(lower)) * 5 / 512])
                }
            };
        }
    }
}

fn luma([red, green, blue, _]: [u8; 4]) -> usize {
    (2 * usize::from(red) + 7 * usize::from(green) + usize::from(blue)) / 10
}

/// The nearest of xterm's cube of 6×6×6 colours and its 24 greys.
fn indexed(pixel: [u8; 4]) -> Color {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let step = |part: u8| (0..6).min_by_key(|&step| LEVELS[step].abs_diff(part)).unwrap_or(0);
    let steps @ [red, green, blue] = [pixel[0], pixel[1], pixel[2]].map(step);
    let grey = (luma(pixel).saturating_sub(3) / 10).min(23) as u8;
    let error = |shown: [u8; 3]| {
        shown.iter().zip(pixel).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>()
    };
    let is_grey = error([8 + 10 * grey; 3]) < error(steps.map(|step| LEVELS[step]));
    Color::Indexed(if is_grey { 232 + grey } else { (16 + 36 * red + 6 * green + blue) as u8 })
}

#[cfg(test)]
mod test {
    use super::*;

    #[test]
    fn a_cell_shows_two_pixels_in_the_colours_that_the_terminal_has() {
        let mut picture = Image::filled([1, 2], [250, 5, 100, 255]);
        picture.pixels_mut()[1] = [120, 118, 117, 255];
        let shown = |colour_depth| {
            let mut buffer = Buffer::empty(Rect::new(0, 0, 3, 1));
            blocks(buffer.area, &mut buffer, &picture, colour_depth);
            (buffer[(1, 0)].symbol().to_owned(), buffer[(1, 0)].fg, buffer[(1, 0)].bg)
        };
        assert_eq!(
            shown(ColourDepth::Direct),
            ("▀".into(), Color::Rgb(250, 5, 100), Color::Rgb(120, 118, 117))
        );
        // 197 is #ff005f, and 243 is #767676.
        assert_eq!(
            shown(ColourDepth::Indexed),
            ("▀".into(), Color::Indexed(197), Color::Indexed(243))
        );
        assert_eq!(shown(ColourDepth::None), ("░".into(), Color::Reset, Color::Reset));
    }
}
