//! Finds the markers that a layer's clips pass, such as footsteps.

use timeline_core::Time;

use super::cycle::Phase;
use super::layer::LayerMachine;
use crate::animator::controller::StateChart;

/// One marker that was reached: when, and its place in the controller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reached {
    pub time: Time,
    pub layer: usize,
    /// Puts a marker at the end of a lap before one at the start of the next.
    pub lap: i64,
    pub state: usize,
    pub clip: usize,
    pub marker: usize,
}

impl LayerMachine {
    /// Visits the markers on `(from, to]` of whichever clip is heaviest as each is reached, in no
    /// particular order. `visit` says whether to go on to that marker's next lap. Nothing may fall
    /// due in between.
    pub fn markers(
        &self,
        (layer, chart): (usize, &StateChart),
        (from, to): (Time, Time),
        mut visit: impl FnMut(Reached) -> bool,
    ) {
        for (index, voice) in self.mix.voices.iter().enumerate() {
            let motion = &chart.states[voice.state];
            let Some((clip, _)) = self.heaviest_clip(voice.state) else { continue };
            let length = motion.clips[clip].duration();
            let passed = if voice.fresh { Phase::BEFORE_START } else { voice.cycle.phase(from) };
            let last = voice.cycle.phase(to);
            for (marker, entry) in motion.clips[clip].markers().iter().enumerate() {
                let first = Phase::of(entry.time, length);
                let mut phase = first.next_after(passed);
                while phase <= last && (motion.looping || phase == first) {
                    let time = voice.cycle.time_of(phase).unwrap_or(to);
                    let lap = phase.laps_since(first);
                    let reached = Reached { time, layer, lap, state: voice.state, clip, marker };
                    if self.heaviest_voice(time) == Some(index) && !visit(reached) {
                        break;
                    }
                    phase = first.next_after(phase);
                }
            }
        }
    }

    /// Whether a marker that was just reached begins a lap which a cut has now taken the place of.
    pub fn has_cut_off(&self, chart: &StateChart, reached: &Reached) -> bool {
        let marker = &chart.states[reached.state].clips[reached.clip].markers()[reached.marker];
        marker.time == Time::ZERO
            && self.heaviest_voice(reached.time).is_some_and(|it| self.mix.voices[it].fresh)
    }

    /// A state's clip with the largest share, the later of equals, and that share.
    fn heaviest_clip(&self, state: usize) -> Option<(usize, f64)> {
        self.trees[state].shares.iter().copied().enumerate().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The voice with the heaviest clip, the newer of equals. An empty state counts as a clip.
    fn heaviest_voice(&self, now: Time) -> Option<usize> {
        let weight = |&index: &usize| {
            let share =
                self.heaviest_clip(self.mix.voices[index].state).map_or(1.0, |(_, share)| share);
            self.mix.weight(index, now) * share
        };
        (0..self.mix.voices.len()).max_by(|a, b| weight(a).total_cmp(&weight(b)))
    }
}
