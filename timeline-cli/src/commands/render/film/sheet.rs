//! A contact sheet: the middle of each shot, with its time and its lines.

use std::{io::Write, ops::Range};

use timeline_core::Time;
use timeline_render::{Align, Caption, Image, Lettering, TextBox};
use timeline_tracks::tracks::camera::CameraDriver;

use super::{Film, first_frame_from, frames_in, slate::Slate};
use crate::{
    commands::render::take::{self, Take},
    failure::Failure,
    picture::PAPER,
    terminal::capped,
};

const FAINT: [u8; 4] = [150, 158, 172, 255];
const MOST_PIXELS: usize = 100_000_000;
/// How many lines of text go under one picture.
const MOST_LINES: usize = 24;

struct Shot {
    name: String,
    frames: Range<i64>,
    lines: Vec<String>,
}

impl Film {
    pub fn write_sheet(&self, take: &Take, out: &mut dyn Write) -> Result<(), Failure> {
        let mut recorder = self.recorder(take, [480, 270])?;
        let ([width, height], fps) = (recorder.size.0, take.sequence.fps());
        let shots = shots(take, (MOST_PIXELS / (width * height)).min(1000))?;
        let mut pictures = Vec::new();
        let middles =
            shots.iter().map(|shot| fps.time_of(shot.frames.start.midpoint(shot.frames.end)));
        recorder.record(middles, |image| {
            pictures.push(image);
            Ok(())
        })?;

        let font_size = (width as f32 / 32.0).clamp(9.0, 40.0).round();
        let notes = shots.iter().enumerate().map(|(index, shot)| {
            let span = fps.time_of(shot.frames.start)..fps.time_of(shot.frames.end);
            note(&mut recorder.lettering, index + 1, shot, span, font_size, width)
        });
        let cells: Vec<_> = pictures.into_iter().zip(notes).collect();
        let (gap, columns) = (font_size as usize, (cells.len() - 1).isqrt() + 1);
        let pitch = |row: &[(Image, Image)]| {
            height + gap + row.iter().map(|it| it.1.size()[1]).max().unwrap_or(0)
        };
        let size =
            [gap + columns * (width + gap), gap + cells.chunks(columns).map(pitch).sum::<usize>()];
        let (mut sheet, mut top) = (Image::filled(size, PAPER), gap);
        for row in cells.chunks(columns) {
            for (left, (picture, note)) in (gap..).step_by(width + gap).zip(row) {
                sheet.paste(picture, [left, top]);
                sheet.paste(note, [left, top + height]);
            }
            top += pitch(row);
        }
        recorder.warn_of_missing_glyphs();
        Ok(sheet.write_png(out)?)
    }
}

/// Plays the take a frame at a time. A shot ends at a cut, or where a blend passes to another camera.
fn shots(take: &Take, most: usize) -> Result<Vec<Shot>, Failure> {
    let (mut run, fps) = (take.run()?, take.sequence.fps());
    let (mut shots, mut live, mut showing) = (Vec::<Shot>::new(), None, Vec::new());
    for frame in frames_in(&take.span()?, |time| first_frame_from(fps, time))?.map(|it| it as i64) {
        take::advance(&mut run, fps.time_of(frame))?;
        let view = run.stage().driver::<CameraDriver>().and_then(CameraDriver::view);
        let now = view.map(|view| (view.shot(), view.actor()));
        if live.replace(now) != Some(now) {
            if shots.len() == most {
                let cause = format!(
                    "there are more than the {most} shots that fit on a sheet at this size"
                );
                return Err(
                    Failure::input(cause).with_hint("make it in parts with --from and --to")
                );
            }
            let name = Slate::of(&run).shot;
            shots.push(Shot { name, frames: frame..frame, lines: Vec::new() });
            showing.clear();
        }
        let Some(shot) = shots.last_mut() else { continue };
        let before = std::mem::replace(&mut showing, Caption::all(run.stage()));
        shot.lines
            .extend(showing.iter().filter(|line| !before.contains(line)).map(Caption::directed));
        shot.frames.end = frame + 1;
    }
    Ok(shots)
}

/// What goes under a shot's picture.
fn note(
    lettering: &mut Lettering,
    number: usize,
    shot: &Shot,
    span: Range<Time>,
    font_size: f32,
    width: usize,
) -> Image {
    let plain = TextBox { plate: [0; 4], ..TextBox::new(font_size, [width / 2, 0]) };
    // The spaces do not break, so a long name begins beside its number and wraps.
    let (name, room) =
        (format!("{number}\u{a0}\u{a0}{}", shot.name), [width * 3 / 5, 6 * font_size as usize]);
    let name = lettering.text(&name, TextBox { room, ..plain }).clone();
    let times = format!("{:.2} to {:.2} s", span.start.as_secs_f64(), span.end.as_secs_f64());
    let times =
        lettering.text(&times, TextBox { align: Align::Right, colour: FAINT, ..plain }).clone();
    let lines = capped(shot.lines.clone(), MOST_LINES, |more| format!("and {more} more"));
    let (pitch, colour) = (times.size()[1], [232, 214, 160, 255]);
    let setting = TextBox { room: [width, 4 * MOST_LINES * pitch], colour, ..plain };
    let lines = lettering.text(&lines.join("\n"), setting);
    let mut note = Image::filled([width, name.size()[1] + lines.size()[1]], PAPER);
    note.paste(&name, [0, 0]);
    note.paste(&times, [width / 2, 0]);
    note.paste(lines, [0, name.size()[1]]);
    note
}
