//! The actors through the camera, as an animated GIF.

mod lettering;
mod palette;
mod shading;
mod still;

use std::{io::Write, num::NonZero, str::FromStr, thread};

use clap::Args;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use timeline_core::Time;
use timeline_tracks::stage::{Run, RunError};

use super::take::{self, Take};
use crate::{
    failure::Failure,
    picture::{Cast, Picture},
};

/// A GIF's delays are whole numbers of these.
const HUNDREDTH: Time = Time::from_millis(10);
/// Browsers slow down a frame that is shorter than this many hundredths.
const SHORTEST_DELAY: i64 = 2;

#[derive(Args)]
pub(super) struct Film {
    /// The size of a GIF or a PNG, in pixels.
    #[arg(long, value_name = "WxH", default_value = "640x360")]
    size: Size,
    /// The frames per second of a GIF, up to 50.
    #[arg(long, value_name = "N", default_value_t = 25, value_parser = clap::value_parser!(u8).range(1..=50))]
    fps: u8,
}

#[derive(Clone, Copy)]
struct Size([u16; 2]);

impl Size {
    fn width(self) -> usize {
        self.0[0].into()
    }

    fn height(self) -> usize {
        self.0[1].into()
    }

    fn aspect(self) -> f32 {
        f32::from(self.0[0]) / f32::from(self.0[1])
    }
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| (16..=4096).contains(side));
        let sides = text
            .split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some([side(width)?, side(height)?]));
        sides.map(Self).ok_or("write it as in `640x360`, with each side from 16 to 4096")
    }
}

impl Film {
    pub fn write(&self, take: &Take, out: &mut dyn Write) -> Result<(), Failure> {
        let (mut run, span) = (take.run()?, take.span()?);
        // Frames begin on whole hundredths, so that each shows the very moment at which it appears.
        let start = |frame: i64| (frame * 100 + i64::from(self.fps) / 2) / i64::from(self.fps);
        let hundredths = (span.end - span.start + HUNDREDTH - Time::FLICK).laps(HUNDREDTH);
        let count = ((hundredths * i64::from(self.fps) + 99) / 100).max(1);
        if count > Run::MAX_FRAMES {
            return Err(RunError::TooManyFrames(count).into());
        }

        let (cast, [width, height]) = (Cast::new(&run), self.size.0);
        let mut encoder = Encoder::new(out, width, height, &[]).map_err(failure)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failure)?;
        let (mut before, mut held) = (Vec::new(), None::<Frame>);
        let batch = thread::available_parallelism().map_or(1, NonZero::get).min(16);
        let style = ProgressStyle::with_template("drawing {wide_bar} {percent:>3}%, {eta} left");
        let progress = ProgressBar::new(count as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_finish(ProgressFinish::AndClear);
        for first in (0..count).step_by(batch) {
            progress.set_position(first as u64);
            let frames = first..count.min(first + batch as i64);
            let mut pictures = Vec::new();
            for frame in frames.clone() {
                take::advance(&mut run, span.start + HUNDREDTH * start(frame))?;
                pictures.push(cast.picture(run.stage(), self.size.aspect()));
            }
            for (frame, pixels) in frames.zip(self.draw_all(&pictures)) {
                let delay =
                    (start(frame + 1).min(hundredths) - start(frame)).max(SHORTEST_DELAY) as u16;
                let is_still = pixels.len() == before.len()
                    && pixels.iter().zip(&before).all(|(a, b)| looks_the_same(*a, *b));
                match held.as_mut().filter(|held| is_still && held.delay <= u16::MAX - delay) {
                    Some(held) => held.delay += delay,
                    None => {
                        let next = Frame { delay, ..self.changes(&mut before, &pixels) };
                        held.replace(next)
                            .map_or(Ok(()), |done| encoder.write_frame(&done))
                            .map_err(failure)?;
                    }
                }
            }
        }
        held.map_or(Ok(()), |last| encoder.write_frame(&last)).map_err(failure)?;
        encoder.into_inner().map(drop).map_err(failure)
    }

    fn draw(&self, picture: &Picture) -> Vec<[u8; 3]> {
        let mut pixels = shading::shade(picture, self.size);
        lettering::letter(&mut pixels, self.size, &picture.captions);
        pixels
    }

    fn draw_all(&self, pictures: &[Picture]) -> Vec<Vec<[u8; 3]>> {
        thread::scope(|scope| {
            let threads: Vec<_> =
                pictures.iter().map(|picture| scope.spawn(|| self.draw(picture))).collect();
            let joined = threads.into_iter().map(|thread| thread.join());
            joined
                .map(|drawn| drawn.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        })
    }

    /// A frame of the pixels that differ from those before, within the rectangle that holds them.
    /// `before` becomes what then shows.
    fn changes(&self, before: &mut Vec<[u8; 3]>, pixels: &[[u8; 3]]) -> Frame<'static> {
        let width = self.size.width();
        let is_changed = |place: &usize| {
            before.get(*place).is_none_or(|old| !looks_the_same(*old, pixels[*place]))
        };
        let places = (0..pixels.len()).filter(is_changed);
        let [left, top, right, bottom] = places
            .map(|place| [place % width, place / width, place % width, place / width])
            .reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]])
            .unwrap_or_default();
        let inside =
            (top..=bottom).flat_map(|row| (left..=right).map(move |column| row * width + column));
        let mut last = None;
        // Carrying on a run of one colour costs less than breaking it to show the frame before.
        let paint = |place: usize| {
            last = Some(pixels[place]).filter(|pixel| is_changed(&place) || last == Some(*pixel));
            last
        };
        let painted: Vec<_> = inside.clone().map(paint).collect();
        before.resize(pixels.len(), [0; 3]);
        inside
            .zip(&painted)
            .for_each(|(place, pixel)| before[place] = pixel.unwrap_or(before[place]));
        let (palette, indices) = palette::reduce(&painted);
        Frame {
            left: left as u16,
            top: top as u16,
            width: (right - left + 1) as u16,
            height: (bottom - top + 1) as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(palette::CLEAR),
            palette: Some(palette),
            buffer: indices.into(),
            ..Frame::default()
        }
    }
}

/// Black is exact, so that a fade ends clean.
fn looks_the_same(a: [u8; 3], b: [u8; 3]) -> bool {
    a == b || (b != [0; 3] && a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 4))
}

fn failure(error: EncodingError) -> Failure {
    match error {
        EncodingError::Io(error) => error.into(),
        error => Failure::input(format_args!("cannot encode the GIF: {error}")),
    }
}
