//! Swapping the sequence under a running director.

use std::collections::HashSet;

use timeline_core::{Bindings, PlayableGraph};

use super::casting::{Casting, parts};
use super::{PlayerId, Stage, StageError};
use crate::kind::{ActorAsset, Engine, Player};
use crate::scene::ActorId;
use crate::sequence::Sequence;

impl Stage {
    /// Gives a director an edited version of its sequence, and shows it at once.
    ///
    /// The director keeps its id, its priority, its bindings and its outputs' user data, and goes on as
    /// [`Director::reloaded`](timeline_core::Director::reloaded) says. No marker fires now. Sound
    /// cross-fades to the new version.
    ///
    /// Actors stay, and animators keep their states and parameters. An actor that was spawned from
    /// the sequence takes the edits to its declaration, and is removed if it was added for this
    /// director and has no part any more. New actors are found or added as by [`play`](Self::play).
    ///
    /// # Errors
    /// The player is no director, a new `external` actor is not on the stage, one of the host's
    /// actors has a property of another sort, or a playable could not be made.
    pub fn reload(&mut self, id: PlayerId, sequence: &Sequence) -> Result<(), StageError> {
        self.director(id)?;
        let (kept, edited) = self.keep_parts(self.roster.get(id)?, sequence);
        let mut casting = Casting::new(self.roster.states[id.index()].casting.terms);
        let made = self.cast(sequence, kept, &mut casting).and_then(|bindings| {
            let rigs =
                edited.iter().filter_map(|&(id, asset)| Some((id, self.edited_rig(id, asset)?)));
            let rigs = self.fit_rigs(sequence, &bindings, rigs.collect(), &mut casting)?;
            Ok((self.director(id)?.reloaded(sequence.timeline(), &bindings)?, bindings, rigs))
        });
        let (director, bindings, rigs) = made.inspect_err(|_| self.uncast(&casting))?;

        rigs.into_iter().for_each(|(id, rig)| self.change_rig(id, rig));
        for (actor, asset) in edited {
            // Only a controller of millions of clips is refused, and the actor then keeps its old one.
            let _ = self.redeclare(actor, asset);
        }
        self.drivers.add_required_by(sequence);
        let engine = Engine::Director(director);
        let Player { identity, has_released, .. } = *self.roster.get(id)?;
        let new = Player {
            id,
            identity,
            is_taken_back: false,
            engine,
            sequence: Some(sequence.shared_asset()),
            bindings,
            has_released,
        };
        let mut old = std::mem::replace(self.roster.get_mut(id)?, new);
        move_user_data(old.graph_mut(), self.graph_mut(id)?);
        self.recast(id, sequence, casting);
        if !has_released {
            let new = self.roster.get(id)?;
            self.drivers.all_mut().iter_mut().for_each(|it| it.reload(&self.scene, &old, new));
        }
        self.forget_timeline_of(&old);
        (self.roster.changed, self.roster.states[id.index()].routed) = (true, None);
        self.follow_up_commands(id);
        self.refresh();
        Ok(())
    }

    /// The bindings of the parts that both versions have, and the actors that were spawned for those.
    fn keep_parts<'a>(
        &self,
        player: &Player,
        sequence: &'a Sequence,
    ) -> (Bindings, Vec<(ActorId, &'a ActorAsset)>) {
        let (mut kept, mut edited) = (Bindings::new(), Vec::new());
        for asset in parts(sequence) {
            let Some(actor) = player.actor(asset.name()) else { continue };
            kept = kept.with(asset.name(), actor);
            let before = player.sequence().and_then(|sequence| sequence.actor(asset.name()));
            if self.declaration(actor).zip(before).is_some_and(|(a, b)| a.path() == b.path()) {
                edited.push((actor, asset));
            }
        }
        (kept, edited)
    }

    /// Takes over from a director's casting, and removes the actors added then that have no part now.
    fn recast(&mut self, id: PlayerId, sequence: &Sequence, mut casting: Casting) {
        let Ok(player) = self.roster.get(id) else { return };
        let actors_of = |player: &Player| -> HashSet<ActorId> {
            player.bindings.iter().map(|(_, actor)| actor.into()).collect()
        };
        let (ours, old) = (actors_of(player), &self.roster.states[id.index()].casting);
        let (staying, mut idle): (Vec<_>, Vec<_>) =
            old.added.iter().copied().partition(|(actor, _)| ours.contains(actor));
        casting.added.extend(staying);
        let still_missing = old.vanished.iter().filter(|part| player.actor(part).is_some());
        casting.vanished.extend(still_missing.cloned());
        if let Some(director) = player.director() {
            casting.record(director, Some(sequence), &player.bindings, &self.scene);
        }
        if !idle.is_empty() {
            let busy: HashSet<ActorId> = self.players().flat_map(actors_of).collect();
            idle.retain(|(actor, _)| !busy.contains(actor));
        }
        idle.into_iter().for_each(|(actor, _)| _ = self.dismiss_actor(actor));
        *self.roster.states[id.index()].casting = casting;
    }

    /// Lets drivers drop what they hold of the timeline of a player that has gone, unless another plays it.
    pub(super) fn forget_timeline_of(&mut self, gone: &Player) {
        let address = |player: &Player| Some(player.director()?.timeline()?.address());
        // Players that start together tend to go together, so its neighbours are asked first.
        let (players, slot) = (&self.roster.players, gone.id.index());
        let around =
            (0..players.len()).flat_map(|apart| [slot + apart, slot.wrapping_sub(apart + 1)]);
        let mut others = around.filter_map(|slot| players.get(slot)?.as_ref());
        if gone.director().is_none() || others.all(|player| address(player) != address(gone)) {
            self.drivers.all_mut().iter_mut().for_each(|driver| driver.forget(gone));
        }
    }
}

/// Hands the user data of each output to the new output of the same name and kind.
fn move_user_data(old: &mut PlayableGraph, new: &mut PlayableGraph) {
    let handles: Vec<_> = old.outputs().map(|output| output.handle()).collect();
    for handle in handles {
        if let Some(data) = old.output_mut(handle).ok().and_then(|mut it| it.take_user_data())
            && let Ok(was) = old.output(handle)
        {
            let same = new.outputs().find(|it| (it.name(), it.kind()) == (was.name(), was.kind()));
            if let Some(Ok(mut output)) = same.map(|it| it.handle()).map(|it| new.output_mut(it)) {
                output.put_user_data(data);
            }
        }
    }
}
