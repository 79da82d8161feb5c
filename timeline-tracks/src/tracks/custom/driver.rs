//! Gathers the active custom clips for the host.

use std::collections::VecDeque;
use std::sync::Arc;

use timeline_core::{Director, OutputKind, Time};

use super::{ClipData, CustomClip, OUTPUT};
use crate::document::Value;
use crate::kind::{OutputDriver, Phase, PlayerId, Step};
use crate::scene::{ActorId, Scene};
use crate::tracks::for_each_playing;

/// Holds the custom clips that were active in the last step, nested ones too. Every stage has one.
#[derive(Debug, Default)]
pub struct CustomDriver {
    /// Always contiguous. It is a deque so that closing the oldest players moves no others.
    active: VecDeque<ActiveCustomClip>,
}

impl CustomDriver {
    /// The active clips: by director, lowest first, then by track, then by start. A director
    /// has none from the moment that it is stopped, however long it takes to fade out.
    pub fn clips(&self) -> &[ActiveCustomClip] {
        self.active.as_slices().0
    }

    /// Those on tracks of one `kind`.
    pub fn clips_of(&self, kind: &str) -> impl Iterator<Item = &ActiveCustomClip> {
        self.active.iter().filter(move |clip| clip.kind() == kind)
    }

    /// Takes a player's clips off the list.
    pub(crate) fn close(&mut self, player: PlayerId) {
        // A player's clips lie together.
        let first =
            self.active.iter().position(|clip| clip.player == player).unwrap_or(self.active.len());
        let count = self.active.range(first..).take_while(|clip| clip.player == player).count();
        self.active.drain(first..first + count);
        self.active.make_contiguous();
    }
}

impl OutputDriver for CustomDriver {
    fn kind(&self) -> OutputKind {
        OUTPUT
    }

    fn phase(&self) -> Phase {
        Phase::Scene
    }

    fn is_at_rest(&self) -> bool {
        true
    }

    fn drive(&mut self, _: &mut Scene, step: &Step) {
        if let Some(player) = step.sole_release() {
            if step.player(player).is_none_or(|it| it.has_released) {
                self.close(player);
            }
            return;
        }
        self.active.clear();
        for (player, output) in step.outputs() {
            let director = player.director();
            if director.is_some_and(Director::is_stopping) {
                continue;
            }
            let (player, actor) = (player.id(), output.target().map(ActorId::from));
            for_each_playing(output, |CustomClip(clip), node, weight| {
                let (clip, local_time) = (clip.clone(), node.unwrapped_time());
                let data = [&clip.track.data, &clip.data].map(|data| data.get(director));
                let active = ActiveCustomClip { clip, data, player, actor, local_time, weight };
                self.active.push_back(active);
            });
        }
        self.active.make_contiguous();
    }
}

/// A custom clip as it stands now.
#[derive(Clone, Debug)]
pub struct ActiveCustomClip {
    clip: Arc<ClipData>,
    /// Its track's and its own, with the director's parameters.
    data: [Value; 2],
    player: PlayerId,
    actor: Option<ActorId>,
    local_time: Time,
    weight: f32,
}

impl ActiveCustomClip {
    /// Its track's `kind`.
    pub fn kind(&self) -> &str {
        &self.clip.track.kind
    }

    /// Its track's name.
    pub fn track_name(&self) -> &str {
        &self.clip.track.name
    }

    /// Its track's `data`.
    pub fn track_data(&self) -> &Value {
        &self.data[0]
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.clip.name
    }

    /// Its `data`. [`Value::read`] turns that into a type of the host's.
    pub fn data(&self) -> &Value {
        &self.data[1]
    }

    /// The director that plays it.
    pub fn player(&self) -> PlayerId {
        self.player
    }

    /// The actor that its track's `actor` is bound to.
    pub fn actor(&self) -> Option<ActorId> {
        self.actor
    }

    /// `clip_in + (t − start) × speed`, where `t` is the time of its own sequence.
    pub fn local_time(&self) -> Time {
        self.local_time
    }

    /// How long it lasts, in the time of its own sequence.
    pub fn duration(&self) -> Time {
        self.clip.duration
    }

    /// Its raw weight times those of the clips that nest it. The sequence's fades are not in it.
    pub fn weight(&self) -> f32 {
        self.weight
    }
}
