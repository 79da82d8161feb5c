//! The clocks that a playing graph can follow.

use serde::{Deserialize, Serialize};

use super::{Evaluation, EvaluationKind, GraphError, PlayableGraph};
use crate::time::Time;

/// Which of a [`Tick`]'s clocks a graph or a director follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum UpdateMode {
    /// The game's time, which slow motion and pause menus scale.
    #[default]
    GameTime,
    /// Real time.
    UnscaledTime,
    /// The sound device's time.
    AudioClock,
    /// None: it moves only when told to.
    Manual,
}

/// One step of the host's three clocks. The engine reads no clock itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tick {
    game: Time,
    unscaled: Time,
    audio: Time,
}

impl Tick {
    /// A step of `delta` on every clock. Clocks never run backward, so a negative step counts as zero.
    #[inline]
    pub fn new(delta: Time) -> Self {
        let delta = delta.max(Time::ZERO);
        Self { game: delta, unscaled: delta, audio: delta }
    }

    /// Sets the step of the game's time alone.
    #[inline]
    #[must_use]
    pub fn with_game(self, delta: Time) -> Self {
        Self { game: delta.max(Time::ZERO), ..self }
    }

    /// Sets the step of the sound device's time alone.
    #[inline]
    #[must_use]
    pub fn with_audio(self, delta: Time) -> Self {
        Self { audio: delta.max(Time::ZERO), ..self }
    }

    /// Adds another step, clock by clock.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        Self {
            game: self.game + other.game,
            unscaled: self.unscaled + other.unscaled,
            audio: self.audio + other.audio,
        }
    }

    /// The step of one clock; zero for [`UpdateMode::Manual`].
    #[inline]
    pub fn delta(self, mode: UpdateMode) -> Time {
        match mode {
            UpdateMode::GameTime => self.game,
            UpdateMode::UnscaledTime => self.unscaled,
            UpdateMode::AudioClock => self.audio,
            UpdateMode::Manual => Time::ZERO,
        }
    }
}

impl From<Time> for Tick {
    #[inline]
    fn from(delta: Time) -> Self {
        Self::new(delta)
    }
}

impl From<std::time::Duration> for Tick {
    fn from(delta: std::time::Duration) -> Self {
        Self::new(delta.into())
    }
}

impl PlayableGraph {
    /// The clock that [`update`](Self::update) follows.
    #[inline]
    pub fn update_mode(&self) -> UpdateMode {
        self.mode
    }

    /// Chooses the clock that [`update`](Self::update) follows.
    pub fn set_update_mode(&mut self, mode: UpdateMode) {
        self.mode = mode;
    }

    /// Evaluates the graph by its clock's step, if it is playing and not manual.
    ///
    /// # Errors
    /// It was called from one of the graph's callbacks.
    #[inline(always)]
    pub fn update(&mut self, tick: impl Into<Tick>) -> Result<(), GraphError> {
        if !self.playing || self.mode == UpdateMode::Manual {
            return self.refuse_reentry();
        }
        let delta = tick.into().delta(self.mode);
        if self.run_straight(delta, false) { Ok(()) } else { self.update_in_full(delta) }
    }

    #[inline(never)]
    fn update_in_full(&mut self, delta: Time) -> Result<(), GraphError> {
        self.run(Evaluation::plain(delta, EvaluationKind::Playback))
    }
}
