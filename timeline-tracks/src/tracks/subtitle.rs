//! Lines of text, shown while their clips are active.
//!
//! ```
//! use timeline_core::Time;
//! use timeline_tracks::tracks::subtitle::SubtitleDriver;
//! use timeline_tracks::{sequence::Sequence, stage::Stage};
//!
//! let text = "tracks: [{ type: subtitle, clips: [{ text: Who goes there?, speaker: Guard, duration: 2 }] }]";
//! let mut stage = Stage::new();
//! stage.play(&Sequence::from_yaml(text)?)?;
//! stage.advance(Time::SECOND);
//!
//! let shown = stage.driver::<SubtitleDriver>().unwrap().subtitles();
//! assert_eq!((shown[0].speaker(), shown[0].text()), (Some("Guard"), "Who goes there?"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod driver;
mod kind;

use std::sync::Arc;

pub use driver::SubtitleDriver;
pub(crate) use kind::SubtitleKind;
use timeline_core::{Director, OutputKind, PlayableBehaviour};

use crate::kind::{Blanks, PlayerId};

/// The kind of output that shows subtitles. It has no target.
pub const OUTPUT: OutputKind = OutputKind::new("subtitle");

/// One line. A subtitle clip's asset is a [`Template`](timeline_core::Template) of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Subtitle {
    text: Arc<str>,
    speaker: Option<Arc<str>>,
    weight: f32,
    player: Option<PlayerId>,
    /// For the text and the speaker, if they have parameters in them.
    blanks: [Option<Arc<Blanks<Arc<str>>>>; 2],
}

impl Subtitle {
    /// A line with no speaker.
    pub fn new(text: impl Into<Arc<str>>) -> Self {
        Self { text: text.into(), speaker: None, weight: 1.0, player: None, blanks: [None, None] }
    }

    /// The line with a director's parameters, or without one with their defaults.
    fn filled(&self, director: Option<&Director>) -> Self {
        let [text, speaker] = self.blanks.each_ref().map(|it| Some(it.as_ref()?.get(director)));
        let (text, speaker) =
            (text.unwrap_or_else(|| self.text.clone()), speaker.or(self.speaker.clone()));
        Self { text, speaker, ..self.clone() }
    }

    /// Says who speaks it.
    #[must_use]
    pub fn with_speaker(self, speaker: impl Into<Arc<str>>) -> Self {
        Self { speaker: Some(speaker.into()), ..self }
    }

    /// The words, in the locale that was loaded.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Who speaks them.
    pub fn speaker(&self) -> Option<&str> {
        self.speaker.as_deref()
    }

    /// The director that shows it. `None` for a line that is not from a [`SubtitleDriver`].
    pub fn player(&self) -> Option<PlayerId> {
        self.player
    }

    /// The weight of its clip times those of the clips that nest it, for a host that fades text.
    pub fn weight(&self) -> f32 {
        self.weight
    }
}

impl PlayableBehaviour for Subtitle {}
