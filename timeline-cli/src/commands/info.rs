mod sequence;

use std::io::Write;

use clap::{Args, ValueEnum};
use serde_json::Value;
use timeline_tracks::document::escape_controls;

use crate::{failure::Failure, input::SequenceInput, terminal};

const EXAMPLES: &str = "\
Examples:
  timeline info ambush.yaml
  timeline info fox.glb
  timeline info thud.wav --format json";

/// Shows what a sequence, a model or a sound holds.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("file", |file| file.help("A sequence, a glTF or GLB model, a sound, or `-` for a sequence on standard input")))]
pub(crate) struct Info {
    #[command(flatten)]
    input: SequenceInput,
    /// `json` prints one object, with times in seconds.
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

/// The same facts for a program and for a person.
struct Description {
    json: Value,
    lines: Vec<String>,
}

impl Info {
    pub fn run(self) -> Result<(), Failure> {
        let description = sequence::describe(&self.input.load()?);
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
