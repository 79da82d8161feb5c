//! Actors and players that have left the stage, but that a save in memory may bring back.
//!
//! Each keeps its slot, so it comes back under the same id, with nothing to build. It is dropped
//! some time after the last save that has it.

use std::sync::Arc;

use indexmap::IndexMap;
use timeline_core::Time;

use super::roster::PlayerState;
use super::{PlayerId, Stage};
use crate::kind::Player;
use crate::scene::{Actor, ActorId, Identity};

/// Each actor and player has one. While a save holds a clone, they are retired and not dropped.
#[derive(Clone)]
pub(super) struct KeepAlive(Option<Arc<()>>);

impl Default for KeepAlive {
    fn default() -> Self {
        Self(Some(Arc::new(())))
    }
}

impl KeepAlive {
    /// For an empty slot.
    pub(super) const NONE: Self = Self(None);

    /// Whether any save has it.
    pub(super) fn is_held(&self) -> bool {
        self.0.as_ref().is_some_and(|keep_alive| Arc::strong_count(keep_alive) > 1)
    }
}

#[derive(Default)]
pub(super) struct Retired {
    pub(super) players: IndexMap<PlayerId, (Player, PlayerState)>,
    pub(super) actors: IndexMap<ActorId, Actor>,
    /// While a restore runs, all that goes is kept, so that the restore frees nothing.
    pub(super) is_restoring: bool,
    /// The clock at the last purge, and how many it left.
    last_purge: (Time, usize),
}

impl Stage {
    /// Whether a player that has left is kept for a save in memory.
    #[doc(hidden)]
    pub fn keeps_player(&self, id: PlayerId) -> bool {
        self.retired.players.contains_key(&id)
    }

    /// Whether an actor that has left is kept for a save in memory.
    #[doc(hidden)]
    pub fn keeps_actor(&self, id: ActorId) -> bool {
        self.retired.actors.contains_key(&id)
    }

    /// Keeps or drops a player that has been taken out of the roster.
    #[inline(always)]
    pub(super) fn retire_player(&mut self, player: Player, state: PlayerState) {
        if self.retired.is_restoring || state.keep_alive.is_held() {
            self.retired.players.insert(player.id, (player, state));
        } else {
            self.drop_player(&player, &state);
        }
    }

    fn drop_player(&mut self, player: &Player, state: &PlayerState) {
        self.roster.vacate(player.id);
        if state.animator.is_none() {
            self.forget_timeline_of(player);
        }
    }

    /// Takes an actor out and keeps it, if it has to be kept. Returns whether it had to.
    pub(super) fn retire_actor(&mut self, id: ActorId) -> bool {
        let is_kept = self.member_mut(id).keep_alive.is_held() || self.retired.is_restoring;
        if is_kept {
            self.replace_animator(id, None);
            self.retired.actors.extend(self.scene.take_out(id).map(|actor| (id, actor)));
        }
        is_kept
    }

    /// Brings a player back, unless it is on the stage.
    pub(super) fn revive_player(&mut self, id: PlayerId) {
        if self.roster.get(id).is_err()
            && let Some((player, state)) = self.retired.players.swap_remove(&id)
        {
            self.roster.put_back(player, state);
        }
    }

    /// Brings an actor back without its animator, unless it is on the stage.
    pub(super) fn revive_actor(&mut self, id: ActorId, identity: Identity) {
        if self.scene.get(id).is_none()
            && let Some(actor) = self.retired.actors.swap_remove(&id)
        {
            self.scene.put_back(id, identity, actor);
            self.drivers.routes_are_stale = true;
        }
    }

    /// Drops what no save has any more. Within one instant it looks only as often as the lists double.
    pub(super) fn purge_retired(&mut self) {
        let count = |it: &Retired| it.players.len() + it.actors.len();
        let (clock, left) = self.retired.last_purge;
        if self.retired.is_restoring
            || count(&self.retired) <= if clock == self.clock() { 2 * left } else { 0 }
        {
            return;
        }
        for place in (0..self.retired.players.len()).rev() {
            if !self.retired.players[place].1.keep_alive.is_held()
                && let Some((_, (player, state))) = self.retired.players.swap_remove_index(place)
            {
                self.drop_player(&player, &state);
            }
        }
        let Self { retired, members, scene, .. } = self;
        retired.actors.retain(|&id, _| {
            let member = &mut members[id.index()];
            if !member.keep_alive.is_held() {
                member.declared = None;
                scene.vacate(id);
            }
            member.keep_alive.is_held()
        });
        self.retired.last_purge = (self.clock(), count(&self.retired));
    }
}
