//! Steps that are simulated again after a rollback, which make no sound.

use timeline_core::{Tick, Time, UpdateMode};

use super::Stage;
use super::step_clock::StepClock;
use crate::kind::Occasion;

/// Where the clocks stood when the stage was rolled back. Sound goes on from there.
#[derive(Clone, Copy)]
pub(super) struct Resimulation {
    pub(super) game: Time,
    audio: Time,
}

impl Stage {
    /// How far the game's clock has been heard.
    pub(super) fn heard_until(&self) -> Time {
        self.repeat.map_or(self.clock(), |repeat| repeat.game)
    }

    /// Sets the game's clock. If `repeats`, no sound is made until it is back where it has been heard to.
    pub(super) fn set_clock(&mut self, clock: Time, repeats: bool) {
        let game = self.heard_until();
        self.end_repeat();
        self.now = self.now.with_game(clock);
        if repeats && clock < game {
            self.repeat =
                Some(Resimulation { game, audio: self.now.delta(UpdateMode::AudioClock) });
            self.drivers.set_silent(true);
        }
    }

    fn end_repeat(&mut self) {
        if let Some(repeat) = self.repeat.take() {
            self.now = self.now.with_audio(repeat.audio);
            self.drivers.set_silent(false);
        }
    }

    /// Takes a step of which some or all has been heard already.
    #[cold]
    pub(super) fn repeat_step(&mut self, tick: Tick, repeat: Resimulation) -> Time {
        let clocks = StepClock::new(self.clock(), &tick);
        // A game that pauses would never catch up, and its menus must be heard.
        if tick.delta(UpdateMode::GameTime) == Time::ZERO && clocks.length > Time::ZERO {
            self.end_repeat();
            return self.run_step(&tick, Occasion::FirstPart);
        }
        let caught_up =
            clocks.point_after(UpdateMode::GameTime, Time::ZERO, repeat.game - self.clock());
        let point = caught_up.unwrap_or(clocks.length);
        let unspent = self.run_step(&clocks.part(Time::ZERO, point), Occasion::FirstPart);
        if self.clock() >= repeat.game {
            self.end_repeat();
        }
        if unspent > Time::ZERO || point == clocks.length {
            return unspent + (clocks.length - point);
        }
        self.run_step(&clocks.part(point, clocks.length), Occasion::LaterPart)
    }
}
