//! Directors letting go of their actors.
//!
//! A release usually costs that director alone: what it leaves goes into its actors' base values,
//! and only they are posed again. The whole stage is driven again only if a constraint, or summed
//! root motion, involves one of those actors.

use timeline_core::{Director, Tick};

use super::{PlayerId, Stage};
use crate::kind::{Engine, Occasion, Player};

impl Stage {
    /// Releases the directors that have ended in the part of a step that was just driven, in the
    /// order that they did.
    pub(super) fn release_directors(&mut self) {
        let has_ended = |player: &Player| {
            !player.has_released && player.director().is_some_and(Director::is_released)
        };
        let mut ended = std::mem::take(&mut self.ended);
        let players =
            self.roster.in_order().enumerate().filter(|(_, (player, _))| has_ended(player));
        ended.extend(players.map(|(place, (player, state))| (state.point, place, player.id)));
        ended.sort_unstable();
        let mut is_exact = false;
        for &(.., id) in &ended {
            is_exact |=
                self.roster.get(id).is_ok_and(|player| self.drivers.needs_exact_release(player));
            self.release(id);
        }
        if is_exact {
            self.drive(&Tick::default(), Occasion::Refresh);
        } else {
            self.drivers.drive_releases(&mut self.scene, &self.roster.players, &self.now, None);
        }
        ended.drain(..).for_each(|(.., id)| self.remove_if_done(id));
        self.ended = ended;
    }

    /// Releases a director that a command has ended, and shows that at once.
    pub(super) fn release_now(&mut self, id: PlayerId) {
        let Ok(player) = self.roster.get(id) else { return };
        if self.roster.states[id.index()].routed != player.routing_revision() {
            self.drivers.routes_are_stale = true;
            self.bring_up_to_date();
        }
        let Ok(player) = self.roster.get_mut(id) else { return };
        if self.drivers.needs_exact_release(player) {
            return self.refresh();
        }
        if let Engine::Director(director) = &mut player.engine {
            director.evaluate();
        }
        self.drivers.drive_releases(&mut self.scene, &self.roster.players, &self.now, Some(id));
        self.release(id);
        self.drivers.drive_releases(&mut self.scene, &self.roster.players, &self.now, Some(id));
        self.remove_if_done(id);
    }

    /// Removes a director that has just let go, if it was played so.
    fn remove_if_done(&mut self, id: PlayerId) {
        if self.roster.states[id.index()].casting.terms.removes_itself {
            self.dismiss(id);
        }
    }

    fn release(&mut self, id: PlayerId) {
        if let Ok(player) = self.roster.get_mut(id) {
            player.has_released = true;
            self.drivers.release(&mut self.scene, player);
        }
    }
}
