//! Finds what has played under the audio outputs in one part of a step.

use std::ops::Range;

use timeline_core::graph::OutputRef;
use timeline_core::timeline::sweep::{ActiveSpan, Sweep};
use timeline_core::{Time, UpdateMode};

use crate::kind::{Player, PlayerId, Step};
use crate::tracks::earliest_cut;

#[derive(Debug, Default)]
pub(super) struct Sweeper {
    sweep: Sweep,
    /// The last evaluation of each player that has been heard, by the player's index.
    heard: Vec<Option<(PlayerId, u64)>>,
}

/// One output, ready to be swept.
pub(super) struct Swept<'a> {
    pub player: &'a Player,
    pub output: OutputRef<'a>,
    /// Its place among its player's audio outputs.
    pub place: usize,
    /// `None` if its graph follows no clock and has not moved.
    sweep: Option<&'a mut Sweep>,
}

impl Swept<'_> {
    /// Visits its sounds and the roots of its timelines, with the part laid over `clock`.
    pub fn visit(self, clock: Range<Time>, visit: &mut dyn FnMut(&ActiveSpan)) {
        match (self.sweep, self.player.director()) {
            (None, _) => {}
            (Some(sweep), Some(director)) => sweep.directed(director, self.output, clock, visit),
            (Some(sweep), None) => sweep.output(self.output, clock, visit),
        }
    }
}

impl Sweeper {
    pub fn for_each(&mut self, step: &Step, mut visit: impl FnMut(Swept)) {
        let mut last = None;
        for (player, output) in step.outputs() {
            let id = player.id();
            // A player's outputs come together.
            let (place, has_moved) = match last {
                Some((last, place, has_moved)) if last == id => (place + 1, has_moved),
                _ => {
                    let evaluation = Some((id, player.graph().frame_id()));
                    self.heard.resize(self.heard.len().max(id.index() + 1), None);
                    (0, std::mem::replace(&mut self.heard[id.index()], evaluation) != evaluation)
                }
            };
            last = Some((id, place, has_moved));
            visit(Swept { player, output, place, sweep: has_moved.then_some(&mut self.sweep) });
        }
    }

    /// A player has a new graph, whose evaluations are counted afresh.
    pub fn forget(&mut self, player: PlayerId) {
        self.heard.get_mut(player.index()).map(Option::take);
    }
}

/// An event can change which clips play, and a step's sound is read from those that play at its
/// end. So a part ends one flick before each event, which no sample can tell from the event itself.
pub(super) fn cut_before_event(now: &Step) -> Option<(UpdateMode, Time)> {
    earliest_cut(now, |_, director| {
        let next = director.has_conditions().then(|| director.time_to_next_event())??;
        Some((next - Time::FLICK).max(Time::FLICK))
    })
}
