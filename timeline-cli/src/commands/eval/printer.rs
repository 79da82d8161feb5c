//! Prints frames, or the selected parts of them.

use std::io::{self, Write};

use serde::Serialize;
use timeline_tracks::stage::{Excerpt, Frame, Selection};

use super::{Format, yaml};
use crate::{failure::Failure, terminal};

/// Past this many frames, printing starts though a path has yet to lead anywhere.
const MOST_HELD: usize = 1_000;

pub(super) struct Printer {
    out: Box<dyn Write>,
    format: Format,
    selection: Option<Selection>,
    /// The frames that wait until every path has led somewhere, so that a mistyped one prints none.
    held: Option<Vec<Excerpt>>,
}

impl Printer {
    pub fn new(format: Format, paths: &[String]) -> Self {
        let selection = (!paths.is_empty()).then(|| Selection::new(paths));
        Self { out: Box::new(terminal::output()), format, selection, held: Some(Vec::new()) }
    }

    pub fn print(&mut self, frame: Frame) -> io::Result<()> {
        let Some(selection) = &mut self.selection else {
            return match self.format {
                Format::Json => self.write(&frame),
                Format::Yaml => yaml::write_frame(&mut self.out, frame),
            };
        };
        let excerpt = selection.pick(&frame);
        let Some(held) = &mut self.held else { return self.write(&excerpt) };
        held.push(excerpt);
        let ready = self.held.take_if(|held| held.len() > MOST_HELD || selection.check().is_ok());
        ready.iter().flatten().try_for_each(|excerpt| self.write(excerpt))
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        self.out.flush()?;
        Ok(self.selection.iter().try_for_each(Selection::check)?)
    }

    fn write(&mut self, data: &impl Serialize) -> io::Result<()> {
        match self.format {
            Format::Json => terminal::write_json(&mut self.out, data),
            Format::Yaml => yaml::write(&mut self.out, data),
        }
    }
}
