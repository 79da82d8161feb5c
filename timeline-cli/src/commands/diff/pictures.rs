//! Draws the shots that changed, the old version on the left and the new on the right.

use std::path::Path;

use timeline_core::{FrameRate, Time};
use timeline_render::{Image, Lettering, TextBox};
use timeline_tracks::testing::Diff;

use super::{
    shots::{Cameras, Shot, Sides},
    versions::Pair,
};
use crate::{
    failure::Failure,
    input,
    output::{Output, sorts},
    picture::{self, Look, PAPER, Size},
    project::Roots,
    scan,
    terminal::{self, count},
    video::Video,
};

const NOTHING: &str = "No shot has changed.";

pub(super) struct Pictures {
    output: Output,
    is_film: bool,
    size: Size,
    pub sequences: Vec<Changed>,
}

/// A sequence in which at least one shot has changed.
pub(super) struct Changed {
    pub file: String,
    pub diff: Diff,
    pub fps: FrameRate,
    pub shots: Vec<Shot>,
}

impl Pictures {
    /// Checks, before any work, that the picture can be written.
    pub fn new(path: &Path, size: Size, pairs: &[Pair], roots: &Roots) -> Result<Self, Failure> {
        let is_film = scan::has_extension(path, &["mp4"]);
        if is_film {
            Video::check(size.0)?;
        } else if !scan::has_extension(path, &["png"]) {
            let cause = format!("`{}` must end in `.png` or `.mp4`", path.display());
            return Err(Failure::usage(cause));
        }
        let inputs = || {
            let versions = pairs.iter().flat_map(|pair| [&pair.old, &pair.new]).flatten();
            let read =
                versions.filter_map(|it| Some(it.loader.files_of(it.document.as_ref().ok()?)));
            read.flatten().collect()
        };
        let project = roots.project_of(pairs.first().map_or(path, |pair| &pair.file));
        let output =
            input::output(project, path, if is_film { sorts::MP4 } else { sorts::PNG }, inputs)?;
        Ok(Self { output, is_film, size, sequences: Vec::new() })
    }

    pub fn write(self, look: &Look) -> Result<(), Failure> {
        let locale = self.shots().find_map(|(_, shot)| shot.locale.as_deref());
        let mut layout = Layout::new(self.size, look.lettering(locale)?);
        match self.is_film {
            true => self.write_film(&mut layout, look)?,
            false => self.output.write(|out| Ok(self.sheet(&mut layout).write_png(out)?))?,
        }
        picture::missing_glyphs(&layout.lettering).into_iter().for_each(terminal::warn);
        Ok(())
    }

    /// Each with its title.
    fn shots(&self) -> impl Iterator<Item = (String, &Shot)> {
        self.sequences
            .iter()
            .flat_map(|it| it.shots.iter().map(|shot| (title(&it.file, shot), shot)))
    }

    fn sheet(&self, layout: &mut Layout) -> Image {
        const MOST_PIXELS: usize = 16_000_000;
        let [width, height] = layout.row_size();
        let shots = self.shots().take((MOST_PIXELS / (width * height)).max(1));
        let mut rows: Vec<_> = shots.map(|(title, shot)| layout.row(&title, &shot.still)).collect();
        match self.shots().count() - rows.len() {
            0 if rows.is_empty() => rows.push(layout.heading(NOTHING)),
            0 => {}
            more => rows.push(layout.heading(&format!("And {}.", count(more, "more shot")))),
        }
        let mut sheet = Image::filled([width, rows.iter().map(|it| it.size()[1]).sum()], PAPER);
        rows.iter().fold(0, |top, row| {
            sheet.paste(row, [0, top]);
            top + row.size()[1]
        });
        sheet
    }

    /// The film has the first sequence's rate. Frames of others are repeated or dropped to keep their speed.
    fn write_film(&self, layout: &mut Layout, look: &Look) -> Result<(), Failure> {
        let fps = self.sequences.first().map(|it| it.fps).unwrap_or_default();
        let frames = self.shots().map(|(_, shot)| shot.frames.len() as u64).sum();
        let progress = terminal::progress("drawing", frames);
        let draft = self.output.draft()?;
        let mut video = Video::start(draft.draft_path(), layout.row_size(), fps, None)?;
        let (mut elapsed, mut written) = (Time::ZERO, 0);
        for sequence in &self.sequences {
            let (mut cameras, mut indices) = (Cameras::new(look, self.size), 0..);
            sequence.diff.line_up(|frame| {
                let index = indices.next().unwrap_or_default();
                let Some(shot) = sequence.shots.iter().find(|it| it.frames.contains(&index)) else {
                    return Ok(());
                };
                let image = layout.row(&title(&sequence.file, shot), &cameras.take(frame));
                elapsed += sequence.fps.time_of(1);
                while fps.time_of(1) * written < elapsed {
                    video.add(&image)?;
                    written += 1;
                }
                progress.inc(1);
                Ok::<_, Failure>(())
            })?;
        }
        if written == 0 {
            video.add(&layout.row(NOTHING, &[None, None]))?;
        }
        video.finish()?;
        self.output.commit(draft)
    }
}

fn title(file: &str, shot: &Shot) -> String {
    format!("{file}: {}", shot.report.text.replace('`', ""))
}

struct Layout {
    /// Of one side.
    size: [usize; 2],
    /// The size of the font, and the space around the pictures. It is even, as a film's sides must be.
    unit: usize,
    lettering: Lettering,
}

impl Layout {
    fn new(Size(size): Size, lettering: Lettering) -> Self {
        Self { size, unit: (size[0] / 34).clamp(8, 40).next_multiple_of(2), lettering }
    }

    fn row_size(&self) -> [usize; 2] {
        [2 * self.size[0] + 3 * self.unit, self.size[1] + 4 * self.unit]
    }

    fn heading(&mut self, text: &str) -> Image {
        let (width, unit) = (self.row_size()[0], self.unit);
        let setting = TextBox { plate: [0; 4], ..TextBox::new(unit as f32, [width - 2 * unit, 0]) };
        let mut heading = Image::filled([width, 3 * unit], PAPER);
        heading.paste(self.lettering.text(text, setting), [unit, unit]);
        heading
    }

    fn row(&mut self, title: &str, sides: &Sides) -> Image {
        let (mut row, unit) = (Image::filled(self.row_size(), PAPER), self.unit);
        row.paste(&self.heading(title), [0, 0]);
        for (side, (name, frame)) in ["before", "after"].into_iter().zip(sides).enumerate() {
            let Some((time, picture)) = frame else { continue };
            let mut image = picture.draw(self.size);
            image.flatten([0; 3]);
            self.lettering.captions(&mut image, &picture.captions);
            let label = format!("{name}, {:.2} s", time.as_secs_f64());
            let setting = TextBox::new(unit as f32, [self.size[0], 0]);
            image.paste(self.lettering.text(&label, setting), [0, 0]);
            row.paste(&image, [unit + side * (self.size[0] + unit), 3 * unit]);
        }
        row
    }
}
