mod captions;
mod chart;
mod film;
mod model;
mod take;
mod wav;

use std::path::PathBuf;

use clap::Args;
use timeline_core::Time;
use timeline_tracks::files::FileSort;

use crate::failure::Failure;
use crate::input::{self, SequenceInput};
use crate::output::sorts;
use captions::Captions;
use film::Film;
use take::Take;

const EXAMPLES: &str = "\
Examples:
  timeline render ambush.yaml -o ambush.wav
  timeline render ambush.yaml -o thud.wav --from impact --to impact+2s --rate 44100
  timeline render ambush.yaml -o ambush.mp4 --burn-in
  timeline render ambush.yaml -o shots.png --sheet
  timeline render ambush.yaml -o ambush.gif --size 480x270 --script skip.script.yaml
  timeline render ambush.yaml -o impact.png --at impact+2f
  timeline render ambush.yaml -o ambush.glb
  timeline render ambush.yaml -o lanes.svg
  timeline render ambush.yaml -o ambush.fr.vtt --locale fr";

/// Writes a run to a file, in the format of its extension.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Render {
    #[command(flatten)]
    input: SequenceInput,
    /// The file to write: `.wav` for the sound, as 32-bit float stereo; `.glb` for the
    /// actors and the camera as one animated scene; `.mp4` for the film with its sound,
    /// `.gif` for it without, and `.png` for one frame; `.svg` for the tracks; `.srt` or `.vtt` for the subtitles.
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The clock time to begin at. Here, in `--to` and in `--at`, a label is when the run first reaches it [default: 0].
    #[arg(long, value_name = "CLOCK", allow_negative_numbers = true)]
    from: Option<String>,
    /// The clock time to end at [default: the finish, or one lap].
    #[arg(long, value_name = "CLOCK", allow_negative_numbers = true)]
    to: Option<String>,
    /// The clock time to draw, for `.png` [default: 0].
    #[arg(long, value_name = "CLOCK", allow_negative_numbers = true, conflicts_with_all = ["from", "to"])]
    at: Option<String>,
    /// The host's commands. Without a script each wait is left at once, by its default.
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Samples a second, for `.wav` and `.mp4`.
    #[arg(long, value_name = "HZ", default_value_t = 48_000, value_parser = clap::value_parser!(u32).range(8_000..=384_000))]
    rate: u32,
    #[command(flatten)]
    film: Film,
}

#[derive(Clone, Copy)]
enum Format {
    Wav,
    Glb,
    Mp4,
    Gif,
    Png,
    Svg,
    Captions(Captions),
}

const FORMATS: &[(&str, Format, FileSort)] = &[
    ("wav", Format::Wav, sorts::WAV),
    ("glb", Format::Glb, sorts::GLB),
    ("mp4", Format::Mp4, sorts::MP4),
    ("gif", Format::Gif, sorts::GIF),
    ("png", Format::Png, sorts::PNG),
    ("svg", Format::Svg, sorts::SVG),
    ("srt", Format::Captions(Captions::SubRip), sorts::SUB_RIP),
    ("vtt", Format::Captions(Captions::WebVtt), sorts::WEB_VTT),
];

impl Render {
    pub fn run(self) -> Result<(), Failure> {
        let (format, sort) = self.format()?;
        self.check_times(format)?;
        let document = input::document(&self.input.file)?;
        let loader = self.input.loader();
        let sequence = self.input.build(&loader, &document)?;
        let output =
            input::output(self.input.project(), &self.output, sort, || loader.files_of(&document))?;
        let script = input::script(self.script.as_deref(), &sequence)?;
        let locale = self.input.locale.clone();
        let mut take = Take { sequence, script, locale, from: Time::ZERO, to: None };
        let resolve = |option, spelling: &str| match format {
            // A chart's axis is the sequence's own time.
            Format::Svg => input::time(&take.sequence, option, spelling),
            _ => input::time_in_run(&take.run()?, option, spelling),
        };
        let time = |option, spelling: &Option<String>| {
            spelling.as_deref().map(|spelling| resolve(option, spelling)).transpose()
        };
        let at = time("--at", &self.at)?.map(|at| input::not_negative("--at", at)).transpose()?;
        (take.from, take.to) =
            (time("--from", &self.from)?.or(at).unwrap_or(Time::ZERO), time("--to", &self.to)?);
        let film = &self.film;
        match format {
            Format::Wav => {
                output.write(|out| wav::write(take.run()?, take.span()?, self.rate, out))
            }
            Format::Glb => output.write(|out| model::write(&take, out)),
            Format::Mp4 => film.write_mp4(&take, self.rate, &output),
            Format::Gif => output.write(|out| film.write_gif(&take, out)),
            Format::Png if film.sheet => output.write(|out| film.write_sheet(&take, out)),
            Format::Png => output.write(|out| film.write_still(&take, out)),
            Format::Svg => output.write(|out| chart::write(&take, out)),
            Format::Captions(captions) => output.write(|out| captions.write(&take, out)),
        }
    }

    /// A still has a moment, and every other format a span.
    fn check_times(&self, format: Format) -> Result<(), Failure> {
        let (cause, hint) = match format {
            Format::Png if !self.film.sheet && (self.from.is_some() || self.to.is_some()) => {
                ("a `.png` shows one moment", "choose it with `--at`, or add `--sheet`")
            }
            Format::Png => return Ok(()),
            _ if self.film.sheet => {
                ("`--sheet` is for a `.png`", "end the output's name in `.png`")
            }
            _ if self.at.is_some() => {
                ("`--at` is for a `.png`", "choose a part of the run with `--from` and `--to`")
            }
            _ => return Ok(()),
        };
        Err(Failure::usage(cause).with_hint(hint))
    }

    fn format(&self) -> Result<(Format, FileSort), Failure> {
        let extension = self.output.extension().unwrap_or_default();
        let known = FORMATS.iter().find(|(name, ..)| extension.eq_ignore_ascii_case(name));
        known.map(|&(_, format, sort)| (format, sort)).ok_or_else(|| {
            let names: Vec<_> = FORMATS.iter().map(|(name, ..)| format!("`.{name}`")).collect();
            let cause =
                format!("cannot tell what to render from the name `{}`", self.output.display());
            Failure::usage(cause).with_hint(format!("end it in {}", names.join(", ")))
        })
    }
}
