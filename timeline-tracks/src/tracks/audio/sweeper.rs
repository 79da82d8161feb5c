//! Finds what has played under the audio outputs in one part of a step.

use timeline_core::timeline::sweep::{ActiveSpan, Sweep};
use timeline_core::{Target, Time, UpdateMode};

use crate::kind::{Player, PlayerId, Step};
use crate::tracks::earliest_cut;

#[derive(Debug, Default)]
pub(super) struct Sweeper {
    sweep: Sweep,
    /// The last evaluation of each player that has been heard, by the player's index.
    heard: Vec<Option<(PlayerId, u64)>>,
}

/// A sound, or the root of a timeline, that has played.
pub(super) struct Swept<'a> {
    pub player: &'a Player,
    pub span: &'a ActiveSpan<'a>,
    /// Stands for its output and the path down from that, and so tells it from the player's others.
    pub route: u64,
    /// Its output's target and weight.
    pub target: Option<Target>,
    pub weight: f32,
}

impl Sweeper {
    /// Visits what has played under each output, with the part laid over the audio clock.
    pub fn for_each(&mut self, step: &Step, mut visit: impl FnMut(&Swept)) {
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
            let (target, weight) = (output.target(), output.evaluated_weight().gain());
            let visit = &mut |span: &ActiveSpan| {
                visit(&Swept {
                    player,
                    span,
                    route: span.route().wrapping_add(place),
                    target,
                    weight,
                });
            };
            let clock = step.clock(UpdateMode::AudioClock);
            match player.director() {
                // A graph that follows no clock plays only in the steps in which it is evaluated.
                _ if !has_moved => {}
                Some(director) => self.sweep.directed(director, output, clock, visit),
                None => self.sweep.output(output, clock, visit),
            }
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
