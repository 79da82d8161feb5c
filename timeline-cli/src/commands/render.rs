mod target;
mod wav;

use std::ops::Range;
use std::path::PathBuf;

use clap::Args;
use timeline_core::Time;
use timeline_tracks::document::Problem;
use timeline_tracks::sequence::Sequence;
use timeline_tracks::stage::Run;

use crate::failure::Failure;
use crate::input::{self, SequenceInput};

const EXAMPLES: &str = "\
Examples:
  timeline render ambush.yaml -o ambush.wav
  timeline render ambush.yaml -o thud.wav --from impact --to impact+2s --rate 44100";

/// Writes a run to a file, in the format of its extension.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Render {
    #[command(flatten)]
    input: SequenceInput,
    /// The file to write: `.wav` for the sound, as 32-bit float stereo.
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The clock time to begin at [default: 0].
    #[arg(long, value_name = "CLOCK", allow_negative_numbers = true)]
    from: Option<String>,
    /// The clock time to end at [default: the finish, or one lap].
    #[arg(long, value_name = "CLOCK", allow_negative_numbers = true)]
    to: Option<String>,
    /// The host's commands. Without a script each wait is left at once, by its default.
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Samples a second, for `.wav`.
    #[arg(long, value_name = "HZ", default_value_t = 48_000, value_parser = clap::value_parser!(u32).range(8_000..=384_000))]
    rate: u32,
}

#[derive(Clone, Copy)]
enum Format {
    Wav,
}

const FORMATS: &[(&str, Format)] = &[("wav", Format::Wav)];

impl Render {
    pub fn run(self) -> Result<(), Failure> {
        let format = self.format()?;
        let document = input::document(&self.input.file)?;
        let sequence = self.input.build(&document)?;
        target::refuse_inputs(&self.output, &self.input.loader().files_of(&document))?;
        let script =
            self.script.as_ref().map(|script| input::script(script, &sequence)).transpose()?;
        let run = Run::new(&sequence, script)?;
        let clock = self.clock(&sequence, &run)?;
        target::write(&self.output, |out| match format {
            Format::Wav => wav::write(run, clock, self.rate, out),
        })
    }

    fn format(&self) -> Result<Format, Failure> {
        let extension = self.output.extension().unwrap_or_default();
        let known = FORMATS.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
        known.map(|&(_, format)| format).ok_or_else(|| {
            let names: Vec<_> = FORMATS.iter().map(|(name, _)| format!("`.{name}`")).collect();
            let problem = Problem::new(format!(
                "cannot tell what to render from the name `{}`",
                self.output.display()
            ));
            Failure::Usage(problem.with_hint(format!("end it in {}", names.join(", "))))
        })
    }

    /// The part of the run to write.
    fn clock(&self, sequence: &Sequence, run: &Run) -> Result<Range<Time>, Failure> {
        let time = |option, spelling: &Option<String>| {
            spelling.as_ref().map(|spelling| input::time(sequence, option, spelling)).transpose()
        };
        let from = time("--from", &self.from)?.unwrap_or(Time::ZERO);
        let to = match time("--to", &self.to)? {
            Some(to) => to,
            None => run.length()?,
        };
        if from.min(to) < Time::ZERO {
            return Err(Failure::usage("--from and --to cannot be negative"));
        } else if from > to {
            return Err(Failure::usage(format_args!(
                "--from is at {from} s, after the end at {to} s"
            )));
        }
        Ok(from..to)
    }
}
