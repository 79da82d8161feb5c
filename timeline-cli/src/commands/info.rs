mod model;
mod sequence;
mod sound;

use std::io::Read;

use clap::Args;
use serde_json::Value;
use timeline_tracks::{files, tracks::audio::AudioSource};

use crate::{
    failure::Failure,
    input::SequenceInput,
    scan,
    terminal::{self, Format},
};

const EXAMPLES: &str = "\
Examples:
  timeline info ambush.yaml
  timeline info fox.glb
  timeline info thud.wav --format json";

/// Shows what a sequence, a model or a sound holds.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("file", |file| file.help("A sequence, a model, a sound, or `-` for a sequence on standard input")))]
pub(crate) struct Info {
    #[command(flatten)]
    input: SequenceInput,
    /// `json` prints one object, with times in seconds.
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Text)]
    format: Format,
}

/// The same facts for a program and for a person.
struct Description {
    json: Value,
    lines: Vec<String>,
}

impl Description {
    /// Adds a heading and its lines, if there are any.
    fn list(&mut self, heading: &str, lines: impl IntoIterator<Item = String>) {
        let mut lines = lines.into_iter().peekable();
        if lines.peek().is_some() {
            self.lines.extend([String::new(), heading.into()].into_iter().chain(lines));
        }
    }
}

impl Info {
    pub fn run(self) -> Result<(), Failure> {
        let description = self.describe()?;
        Ok(match self.format {
            Format::Json => terminal::print_json(&description.json),
            Format::Text => terminal::print_lines(&description.lines),
        }?)
    }

    /// Tells what sort of file it is by its first bytes, and failing that by its extension.
    fn describe(&self) -> Result<Description, Failure> {
        /// Sounds that the decoder refuses by name.
        const REFUSED: [&str; 10] =
            ["wma", "caf", "webm", "mka", "ac3", "ape", "wv", "w64", "au", "mid"];
        let (file, mut magic) = (self.input.loader().file(&self.input.file), [0; 4]);
        // A file too short to tell is left to its extension.
        let _ = file.open().map(|mut reader| reader.read_exact(&mut magic));
        let name = file.path().file_name().unwrap_or_default().to_string_lossy();
        let is_named = |extensions: &[&str]| scan::has_extension(file.path(), extensions);
        if matches!(&magic, b"glTF" | b"Kayd" | b"HIER") || is_named(&files::MODEL_EXTENSIONS) {
            Ok(model::describe(&name, &crate::project::model(&file)?))
        } else if matches!(&magic, b"RIFF" | b"RF64" | b"FORM" | b"OggS" | b"fLaC")
            || is_named(&AudioSource::EXTENSIONS)
            || is_named(&REFUSED)
        {
            sound::describe(&name, &file)
        } else {
            Ok(sequence::describe(&self.input.load()?))
        }
    }
}

/// Seconds for a person: to the millisecond.
fn seconds(time: timeline_core::Time) -> String {
    format!("{:.3}", time.as_secs_f64())
}
