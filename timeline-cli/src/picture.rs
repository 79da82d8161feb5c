//! The options that say how pictures look, for every command that draws them.

use std::{
    error::Error,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    str::FromStr,
};

use clap::{Args, ValueEnum};
use timeline_render::{Cast, Lettering, Style};
use timeline_tracks::{
    document::{Problem, escape_controls},
    sequence::Sequence,
    stage::Run,
    tracks::camera::Camera,
};

use crate::{
    failure::Failure,
    terminal::{self, capped, count},
};

/// What lies around pictures on a sheet or in a window.
pub(crate) const PAPER: [u8; 4] = [20, 22, 28, 255];
/// The largest fonts, with every Chinese character in several weights, are under half of this.
const LARGEST_FONT: u64 = 256 << 20;

#[derive(Args)]
pub(crate) struct Look {
    /// How surfaces are coloured.
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    shading: Shading,
    /// What lies behind the actors.
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    backdrop: Backdrop,
    /// A font to try first. The system's come after the built-in one.
    #[arg(long, value_name = "FILE")]
    font: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Shading {
    /// By the scene's lights or by daylight, with shadows.
    #[default]
    Lit,
    /// Each surface's base colour.
    Unlit,
    /// Bones in place of the models that move.
    Skeleton,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Backdrop {
    /// A sky, and a ground unless the scene has a floor.
    #[default]
    Auto,
    /// A sky and a ground.
    Ground,
    /// Nothing: a PNG is clear there, and a film is black.
    None,
}

impl Look {
    /// Decodes the run's models, and warns of what cannot be decoded.
    pub fn cast(&self, run: &Run) -> Cast {
        let shading = match self.shading {
            Shading::Lit => timeline_render::Shading::Lit,
            Shading::Unlit => timeline_render::Shading::Unlit,
            Shading::Skeleton => timeline_render::Shading::Skeleton,
        };
        let backdrop = match self.backdrop {
            Backdrop::Auto => timeline_render::Backdrop::Auto,
            Backdrop::Ground => timeline_render::Backdrop::Ground,
            Backdrop::None => timeline_render::Backdrop::None,
        };
        let cast = Cast::new(run, Style { shading, backdrop });
        const MOST: usize = 20;
        let rest = |more| format!("{} cannot be decoded either", count(more, "other part"));
        capped(cast.warnings().to_vec(), MOST, rest).into_iter().for_each(terminal::warn);
        cast
    }

    /// The fonts, for text in a locale.
    pub fn lettering(&self, locale: Option<&str>) -> Result<Lettering, Failure> {
        let lettering = match &self.font {
            Some(path) => read_font(path).map_err(|cause| {
                Failure::input(format_args!("cannot use the font `{}`: {cause}", path.display()))
            })?,
            None => Lettering::new(),
        };
        Ok(lettering.with_locale(locale.unwrap_or("en")))
    }
}

fn read_font(path: &Path) -> Result<Lettering, Box<dyn Error>> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(LARGEST_FONT + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FONT {
        return Err("it is over the limit of 256 MiB".into());
    }
    Ok(Lettering::with_font(bytes)?)
}

/// What to say of the characters that no font had, if there were any.
pub(crate) fn missing_glyphs(lettering: &Lettering) -> Option<Problem> {
    let name = |c: char| format!("{} (U+{:04X})", escape_controls(&c.to_string()), u32::from(c));
    let names = capped(lettering.missing().map(name), 5, |more| format!("{more} more"));
    let problem = Problem::new(format!("no font has a glyph for {}", names.join(", ")));
    (!names.is_empty())
        .then(|| problem.with_hint("install a font that does, or name one with `--font`"))
}

/// The width over the height that a sequence's shots are composed for, if it has any camera.
pub(crate) fn aspect(sequence: &Sequence) -> Option<f32> {
    // Its own actors come before those of the sequences that it nests.
    sequence.actors().find_map(|actor| actor.attachment::<Camera>()).map(|camera| camera.aspect())
}

/// A width and a height in pixels.
#[derive(Clone, Copy)]
pub(crate) struct Size(pub [usize; 2]);

impl Size {
    pub fn aspect(self) -> f32 {
        self.0[0] as f32 / self.0[1] as f32
    }
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| (16..=4096).contains(side));
        let sides = text
            .split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some([side(width)?, side(height)?]));
        sides.map(Self).ok_or("write it as in `640x360`, with each side from 16 to 4096")
    }
}
