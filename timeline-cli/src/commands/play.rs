mod keys;
mod lines;
mod live;
mod painter;
mod screen;
mod session;
mod view;
mod watch;
mod window;

use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::Args;
use timeline_core::Time;
use timeline_tracks::sequence::Sequence;
use timeline_tracks::tracks::audio::AudioSink;

use crate::failure::Failure;
use crate::input::{self, SequenceInput};
use crate::picture::Look;
use live::Live;
use view::Graphics;
use watch::Watch;

const EXAMPLES: &str = "\
Examples:
  timeline play ambush.yaml
  timeline play ambush.yaml --window --watch
  timeline play ambush.yaml --script skip.script.yaml --latency 120ms";

/// Plays a sequence in real time, with sound and a live view.
///
/// In the view, `?` lists the keys. Without a terminal it prints each event as a line of JSON, and
/// exits at the end.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Play {
    #[command(flatten)]
    input: SequenceInput,
    /// The host's commands. Without a script or a terminal each wait is left at once, by its default.
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// The host's weight.
    #[arg(long, value_name = "W", allow_negative_numbers = true, default_value = "1", value_parser = input::weight)]
    weight: f32,
    /// How far the sound is kept behind the playhead, and the size of the device's buffer. Raise it
    /// if the sound breaks up [default: 50ms].
    #[arg(long, value_name = "T")]
    latency: Option<String>,
    /// Open no sound device.
    #[arg(long)]
    mute: bool,
    /// Load the sequence again whenever one of its files changes, and keep the playhead.
    #[arg(long)]
    watch: bool,
    /// Play in a window, with the same keys.
    #[arg(long)]
    window: bool,
    /// How the terminal is sent the picture [default: the best that it has].
    #[arg(long, value_enum, ignore_case = true, conflicts_with = "window")]
    graphics: Option<Graphics>,
    #[command(flatten)]
    look: Look,
}

impl Play {
    pub fn run(self) -> Result<(), Failure> {
        let loader = self.input.loader();
        let sequence = self.input.build(&loader, &input::document(&self.input.file)?)?;
        let run = input::start(&sequence, self.script.as_deref(), self.weight)?;
        let latency = self.latency(&sequence)?;
        let watch = self.watch.then(|| Watch::new(&self, loader, &sequence)).transpose()?;
        if self.window {
            window::play(Live::new(&self, run, latency, watch)?)
        } else if self.has_terminal() {
            view::play(Live::new(&self, run, latency, watch)?, self.graphics)
        } else {
            lines::play(run, latency, watch)
        }
    }

    /// Whether there is a screen to draw on and a keyboard to read.
    fn has_terminal(&self) -> bool {
        let is_piped_in =
            self.script.iter().chain([&self.input.file]).any(|file| file.as_os_str() == "-");
        io::stdout().is_terminal()
            && (io::stdin().is_terminal() || is_piped_in)
            && env::var_os("TERM").is_none_or(|term| term != "dumb")
    }

    /// The latency to play sound with, or none for silence.
    fn latency(&self, sequence: &Sequence) -> Result<Option<Time>, Failure> {
        let latency =
            self.latency.as_ref().map(|latency| input::time(sequence, "--latency", latency));
        let latency = latency.transpose()?.unwrap_or(AudioSink::DEFAULT_LATENCY);
        if !(Time::from_millis(10)..=Time::from_secs(2)).contains(&latency) {
            return Err(Failure::usage(format_args!(
                "--latency is from 10ms to 2s, not {latency} s"
            )));
        }
        Ok(Some(latency).filter(|_| !self.mute))
    }
}
