//! The states that one layer is playing, and the cross-fade between them.

use serde::{Deserialize, Serialize};
use timeline_core::Time;

use super::cycle::Cycle;
use crate::animator::controller::Motion;

/// One playing of a state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Voice {
    pub state: usize,
    /// Which of the state's sets of clip nodes it uses.
    pub slot: usize,
    pub cycle: Cycle,
    /// Whether it has only just begun, so that markers at its very start have yet to fire.
    pub fresh: bool,
    /// Its weight when the fade began.
    start_weight: f64,
}

/// The mix as it stood when the last transition was taken, fading into the present state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mix {
    /// Never empty. The last is the present state.
    pub voices: Vec<Voice>,
    fade_start: Time,
    fade: Time,
}

impl Mix {
    pub fn new(state: usize, period: Time) -> Self {
        let cycle = Cycle::start(Time::ZERO, period);
        let voice = Voice { state, slot: 0, cycle, fresh: true, start_weight: 1.0 };
        Self { voices: vec![voice], fade_start: Time::ZERO, fade: Time::ZERO }
    }

    pub fn present(&self) -> &Voice {
        &self.voices[self.voices.len() - 1]
    }

    /// When the older voices will have faded out, if there are any.
    pub fn fade_end(&self) -> Option<Time> {
        (self.voices.len() > 1).then(|| self.fade_start + self.fade)
    }

    /// The weight of the voice at this index. They add up to 1.
    #[inline]
    pub fn weight(&self, voice: usize, now: Time) -> f64 {
        let is_present = voice + 1 == self.voices.len();
        if self.fade_end().is_none_or(|end| now >= end) {
            return if is_present { 1.0 } else { 0.0 };
        }
        let faded = (now - self.fade_start).fraction_of(self.fade);
        self.voices[voice].start_weight * (1.0 - faded) + if is_present { faded } else { 0.0 }
    }

    /// Drops the voices that have faded out.
    pub fn prune(&mut self, now: Time) {
        if self.fade_end().is_some_and(|end| now >= end) {
            self.voices.drain(..self.voices.len() - 1);
        }
    }

    /// Starts fading to a state, from its beginning.
    pub fn enter(&mut self, state: usize, motion: &Motion, period: Time, fade: Time, now: Time) {
        for voice in 0..self.voices.len() {
            self.voices[voice].start_weight = self.weight(voice, now);
        }
        self.voices.retain(|voice| voice.start_weight > 0.0 && fade > Time::ZERO);

        let playing = || self.voices.iter().enumerate().filter(|(_, voice)| voice.state == state);
        let free = (0..motion.voices).find(|&slot| playing().all(|(_, voice)| voice.slot != slot));
        let lightest = playing().min_by(|a, b| a.1.start_weight.total_cmp(&b.1.start_weight));
        let cycle = Cycle::start(now, period);
        let new = Voice { state, slot: free.unwrap_or(0), cycle, fresh: true, start_weight: 0.0 };
        let voice = match (free, lightest.map(|(index, _)| index)) {
            // With no voice to spare, a loop carries on from the lightest, which cannot pop.
            (None, Some(index)) if motion.looping => self.voices.remove(index),
            (None, Some(index)) => Voice { cycle, fresh: true, ..self.voices.remove(index) },
            _ => new,
        };
        self.voices.push(voice);
        (self.fade_start, self.fade) = (now, fade);
    }

    /// Moves everything later in time.
    pub fn delay(&mut self, by: Time) {
        self.fade_start += by;
        self.voices.iter_mut().for_each(|voice| voice.cycle.anchor += by);
    }

    /// Becomes a copy of another, and keeps its memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.voices.clone_from(&other.voices);
        (self.fade_start, self.fade) = (other.fade_start, other.fade);
    }

    /// Whether it could have come from playing states that have so many voices each.
    pub fn fits(&self, voices_of: impl Fn(usize) -> Option<usize>) -> bool {
        let fits = |voice: &Voice| {
            voices_of(voice.state).is_some_and(|voices| voice.slot < voices)
                && (0.0..=1.0 + 1e-9).contains(&voice.start_weight)
        };
        !self.voices.is_empty() && self.voices.iter().all(fits)
    }
}
