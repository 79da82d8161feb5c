//! Which actors play a sequence's parts, and telling its director when one has gone.

use std::sync::Arc;

use timeline_core::Bindings;

use super::properties::Rigs;
use super::roster::gather_events;
use super::{PlayerId, Stage, StageError};
use crate::kind::{ActorAsset, Engine, MarkFrame};
use crate::scene::{Actor, ActorId};
use crate::sequence::Sequence;
use crate::tracks::animation::check_fit;

/// What the stage remembers of how a director came by its actors.
#[derive(Default)]
pub(super) struct Casting {
    pub(super) stand_ins: bool,
    /// The actors that were added for it, with whether they go with it.
    pub(super) added: Vec<(ActorId, bool)>,
    /// Its bindings in the order of their actors, once an actor has been removed.
    parts: Option<Vec<(ActorId, Arc<str>)>>,
    /// The parts whose actors have gone, until it is told. A released director is told when it restarts.
    pub(super) vanished: Vec<Arc<str>>,
    /// What the skeletons of its actors lack.
    pub(super) warnings: Vec<String>,
}

impl Casting {
    pub(super) fn new(stand_ins: bool) -> Self {
        Self { stand_ins, ..Self::default() }
    }
}

/// The declarations that need an actor. The hidden one does only if it has properties.
pub(super) fn parts(sequence: &Sequence) -> impl Iterator<Item = &ActorAsset> {
    sequence.actors().filter(|asset| !(asset.is_own() && asset.rig().properties().is_empty()))
}

impl Stage {
    /// Finds or adds an actor for each of a sequence's that is not bound yet.
    pub(super) fn cast(
        &mut self,
        sequence: &Sequence,
        mut bindings: Bindings,
        casting: &mut Casting,
    ) -> Result<Bindings, StageError> {
        for asset in parts(sequence) {
            let is_own = asset.is_private() || asset.is_own();
            if bindings.get(asset.name()).is_some() {
                continue;
            }
            let id = match self.scene.find(asset.name()).filter(|_| !is_own) {
                Some(id) => id,
                None if asset.is_external() && !is_own && !casting.stand_ins => {
                    return Err(StageError::Unbound(asset.name().to_owned()));
                }
                None => self.spawn(asset).inspect(|id| casting.added.push((*id, is_own)))?,
            };
            bindings = bindings.with(asset.name(), id);
        }
        Ok(match sequence.origin() {
            Some(origin) => MarkFrame::within(bindings, [origin]),
            None => bindings,
        })
    }

    /// Checks each bound actor's skeleton, which `rigs` may be about to replace, against its part.
    pub(super) fn check_skeletons(
        &self,
        sequence: &Sequence,
        bindings: &Bindings,
        rigs: &Rigs,
        casting: &mut Casting,
    ) -> Result<(), StageError> {
        for part in sequence.actors() {
            let Some(id) = bindings.get(part.name()).map(ActorId::from) else { continue };
            let Some(rig) = rigs.get(&id).or(self.scene.get(id).map(Actor::rig)) else { continue };
            check_fit(part, rig, &mut casting.warnings).map_err(|problem| {
                StageError::OtherSkeleton { actor: part.name().into(), problem }
            })?;
        }
        Ok(())
    }

    /// The warnings that loading would have given, had a director's sequence declared the actors
    /// that play its parts: which channels of its animations do nothing on their skeletons.
    ///
    /// # Errors
    /// The player is no longer on the stage.
    pub fn warnings(&self, id: PlayerId) -> Result<&[String], StageError> {
        self.roster.get(id)?;
        Ok(&self.roster.states[id.index()].casting.warnings)
    }

    /// Takes back the actors that were added for a request that has been refused.
    pub(super) fn uncast(&mut self, casting: &Casting) {
        casting.added.iter().for_each(|(id, _)| drop(self.take_actor(*id)));
    }

    /// Tells every director that has a part for an actor that it has gone.
    pub(super) fn report_vanished(&mut self, actor: ActorId) {
        for slot in 0..self.roster.players.len() {
            let Some(player) = &self.roster.players[slot] else { continue };
            let (id, casting) = (player.id, &mut self.roster.states[slot].casting);
            let parts = casting.parts.get_or_insert_with(|| {
                let parts = player.bindings.iter().map(|(name, id)| (id.into(), name.clone()));
                let mut parts: Vec<_> = parts.collect();
                parts.sort_unstable();
                parts
            });
            let from = parts.partition_point(|(id, _)| *id < actor);
            let names = parts[from..].iter().take_while(|(id, _)| *id == actor);
            casting.vanished.extend(names.map(|(_, name)| name.clone()));
            self.tell_of_vanished(id);
        }
    }

    pub(super) fn tell_of_vanished(&mut self, id: PlayerId) {
        let (clock, vanished) =
            (self.clock(), &mut self.roster.states[id.index()].casting.vanished);
        if let Some(player) =
            self.roster.players[id.index()].as_mut().filter(|_| !vanished.is_empty())
            && let Engine::Director(director) = &mut player.engine
            && !director.is_released()
        {
            vanished.drain(..).for_each(|name| director.report_vanished(&name));
            gather_events(player, clock, &mut self.events);
        }
    }
}
