mod printer;
mod yaml;

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use timeline_tracks::{sequence::Sequence, stage::Run};

use self::printer::Printer;
use crate::{
    failure::Failure,
    input::{self, SequenceInput},
};

const EXAMPLES: &str = "\
Examples:
  timeline eval ambush.yaml --at 2.5 --at impact+2f
  timeline eval ambush.yaml --step 0.5 --until 4 --script skip.script.yaml
  timeline eval ambush.yaml --at end --select camera --select actors.door --format yaml";

/// Prints frames: at the given times, or from playing the sequence.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Eval {
    #[command(flatten)]
    input: SequenceInput,
    /// One frame from a fresh stage put at this time, with no events, by the first route that reaches it.
    #[arg(long, value_name = "T", allow_negative_numbers = true, conflicts_with_all = ["step", "until", "script"])]
    at: Vec<String>,
    /// The clock time between frames [default: one frame of `fps`].
    #[arg(long, value_name = "DT", allow_negative_numbers = true)]
    step: Option<String>,
    /// The clock time of the last frame. A label is when the run first reaches it [default: the finish, or one lap].
    #[arg(long, value_name = "CLOCK", allow_negative_numbers = true)]
    until: Option<String>,
    /// The host's commands. Without a script each wait is left at once, by its default.
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// The host's weight.
    #[arg(long, value_name = "W", allow_negative_numbers = true, default_value = "1", value_parser = input::weight)]
    weight: f32,
    /// Print only this part of each frame: a section, an actor, or a path such as `door.hinge.rotation`.
    #[arg(long, value_name = "PATH", value_delimiter = ',')]
    select: Vec<String>,
    /// `json` prints one object a line; `yaml` is for people.
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Json)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Json,
    Yaml,
}

impl Eval {
    pub fn run(self) -> Result<(), Failure> {
        if self.input.file.as_os_str() == "-" && self.script.as_ref() == Some(&self.input.file) {
            return Err(Failure::usage(
                "the sequence and the script cannot both be standard input",
            ));
        }
        let sequence = self.input.load()?;
        let mut out = Printer::new(self.format, &self.select);
        let printed = if self.at.is_empty() {
            self.play(&sequence, &mut out)
        } else {
            self.sample(&sequence, &mut out)
        };
        // The frames before a failure come before its message.
        let finished = out.finish();
        printed.and(finished)
    }

    fn sample(&self, sequence: &Sequence, out: &mut Printer) -> Result<(), Failure> {
        let times = self.at.iter().map(|time| input::clock_time(sequence, "--at", time));
        for time in times.collect::<Result<Vec<_>, _>>()? {
            out.print(Run::at(sequence, time, self.weight)?.frame()?)?;
        }
        Ok(())
    }

    fn play(&self, sequence: &Sequence, out: &mut Printer) -> Result<(), Failure> {
        let step = self.step.as_ref().map(|step| input::clock_time(sequence, "--step", step));
        let step = step.transpose()?;
        let mut run = input::start(sequence, self.script.as_deref(), self.weight)?;
        let until = |until: &String| {
            input::not_negative("--until", input::time_in_run(&run, "--until", until)?)
        };
        let until = self.until.as_ref().map(until).transpose()?;
        run.frames(step, until)?.try_for_each(|frame| Ok(out.print(frame?)?))
    }
}
