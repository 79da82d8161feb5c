mod model;
mod sequence;
mod sound;

use std::io::{Read, Write};

use clap::Args;
use serde_json::Value;
use timeline_tracks::{
    document::escape_controls, files, kind::AssetFile, tracks::audio::AudioSource,
};

use crate::{
    failure::Failure,
    input::SequenceInput,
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

enum FileKind {
    Sequence,
    Model,
    Sound,
}

impl FileKind {
    /// Goes by a file's first bytes, and failing that by its extension.
    fn of(file: &AssetFile) -> Self {
        let mut magic = [0; 4];
        if let Ok(mut reader) = file.open() {
            // A file too short to tell is left to its extension.
            let _ = reader.read_exact(&mut magic);
        }
        let extension = file.path().extension().unwrap_or_default().to_ascii_lowercase();
        match (&magic, extension.to_str().unwrap_or_default()) {
            (b"glTF" | b"Kayd" | b"HIER", _) => Self::Model,
            (_, extension) if files::MODEL_EXTENSIONS.contains(&extension) => Self::Model,
            (b"RIFF" | b"RF64" | b"FORM" | b"OggS" | b"fLaC", _) => Self::Sound,
            (_, extension) if AudioSource::EXTENSIONS.contains(&extension) => Self::Sound,
            // The decoder refuses these by name.
            (_, "wma" | "caf" | "webm" | "mka" | "ac3" | "ape" | "wv" | "w64" | "au" | "mid") => {
                Self::Sound
            }
            _ => Self::Sequence,
        }
    }
}

impl Info {
    pub fn run(self) -> Result<(), Failure> {
        let file = self.input.loader().file(&self.input.file);
        let name = file.path().file_name().unwrap_or_default().to_string_lossy();
        let description = match FileKind::of(&file) {
            FileKind::Sequence => sequence::describe(&self.input.load()?),
            FileKind::Model => model::describe(&name, &crate::project::model(&file)?),
            FileKind::Sound => sound::describe(&name, &file)?,
        };
        let mut out = terminal::output();
        match self.format {
            Format::Json => terminal::write_json(&mut out, &description.json)?,
            Format::Text => description
                .lines
                .iter()
                .try_for_each(|line| writeln!(out, "{}", escape_controls(line)))?,
        }
        Ok(out.flush()?)
    }
}

/// Seconds for a person: to the millisecond.
fn seconds(time: timeline_core::Time) -> String {
    format!("{:.3}", time.as_secs_f64())
}
