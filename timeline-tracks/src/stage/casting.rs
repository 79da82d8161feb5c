//! Which actors play a sequence's parts, and telling its director when one has gone.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};
use timeline_core::{Bindings, Director};

use super::actors::Owner;
use super::play::PlayTerms;
use super::properties::Rigs;
use super::roster::gather_events;
use super::save::Unstored;
use super::{PlayerId, Stage, StageError};
use crate::kind::{ActorAsset, Engine, MarkFrame, SequenceName};
use crate::scene::{Actor, ActorId, Identity, Scene};
use crate::sequence::Sequence;
use crate::tracks::animation::check_fit;

/// What the stage remembers of how a director's parts were given their actors.
#[derive(Default)]
pub(super) struct Casting {
    pub(super) terms: PlayTerms,
    /// `None` for a player that is no director.
    pub(super) record: Option<Arc<PlayRecord>>,
    /// The actors that were added for it, with whether they go with it.
    pub(super) added: Vec<(ActorId, bool)>,
    /// Its bindings in the order of their actors, once an actor has been removed.
    parts: Option<Vec<(ActorId, Arc<str>)>>,
    /// The parts whose actors have gone, until it is told. A released director is told when it restarts.
    pub(super) vanished: Vec<Arc<str>>,
    /// What the skeletons of its actors lack.
    pub(super) warnings: Vec<String>,
}

/// A boxed [`Casting`], which keeps the state that a step reads small. It takes
/// no memory until it is written to.
#[derive(Default)]
pub(super) struct BoxedCasting(Option<Box<Casting>>);

impl Deref for BoxedCasting {
    type Target = Casting;

    fn deref(&self) -> &Casting {
        static BLANK: LazyLock<Casting> = LazyLock::new(Casting::default);
        self.0.as_deref().unwrap_or_else(|| &BLANK)
    }
}

impl DerefMut for BoxedCasting {
    fn deref_mut(&mut self) -> &mut Casting {
        self.0.get_or_insert_default()
    }
}

impl From<Casting> for BoxedCasting {
    fn from(casting: Casting) -> Self {
        Self(Some(Box::new(casting)))
    }
}

/// All that a save holds of a play but does not change as it plays. It is made once, and saves share it.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PlayRecord {
    /// The timeline's.
    pub(super) name: Arc<str>,
    pub(super) sequence: Option<SequenceName>,
    pub(super) terms: PlayTerms,
    pub(super) parts: Box<[CastPart]>,
    #[serde(skip)]
    pub(super) loaded: Unstored<Sequence>,
}

/// One part of a play, and its actor.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct CastPart {
    pub(super) name: Arc<str>,
    /// `None` if the actor has gone.
    pub(super) actor: Option<Identity>,
    /// As far as this play goes: an actor that it did not add is the host's.
    pub(super) owner: Owner,
}

impl Casting {
    pub(super) fn new(terms: PlayTerms) -> Self {
        Self { terms, ..Self::default() }
    }

    /// Makes its [`PlayRecord`], once the parts are cast.
    pub(super) fn record(
        &mut self,
        director: &Director,
        sequence: Option<&Sequence>,
        bindings: &Bindings,
        scene: &Scene,
    ) {
        self.added.sort_unstable();
        let parts = bindings.iter().map(|(name, actor)| {
            let added = self.added.binary_search_by_key(&actor.into(), |it| it.0);
            let owner = added.map_or(Owner::Host, |at| {
                if self.added[at].1 { Owner::Play } else { Owner::Stage }
            });
            CastPart { name: name.clone(), actor: scene.identity(actor.into()), owner }
        });
        self.record = Some(Arc::new(PlayRecord {
            name: sequence.map_or_else(
                || director.timeline().map_or("", |it| it.name()).into(),
                |it| it.saved_name().name.clone(),
            ),
            sequence: sequence.map(|it| it.saved_name().clone()),
            terms: self.terms,
            parts: parts.collect(),
            loaded: Unstored(sequence.cloned()),
        }));
    }
}

/// The declarations that need an actor. The sequence's own does only if it has properties.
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
            let is_own =
                asset.is_per_play() || (casting.terms.private_actors && !asset.is_external());
            if bindings.get(asset.name()).is_some() {
                continue;
            }
            let named = if is_own { &[] } else { self.scene.named(asset.name()) };
            let id = match named.iter().find(|&&id| self.is_shared(id)) {
                Some(id) => *id,
                None if asset.is_external() && !is_own && !casting.terms.stand_ins => {
                    return Err(StageError::Unbound(asset.name().to_owned()));
                }
                None => {
                    let id = self.spawn(asset)?;
                    self.member_mut(id).owner = if is_own { Owner::Play } else { Owner::Stage };
                    casting.added.push((id, is_own));
                    id
                }
            };
            bindings = bindings.with(asset.name(), id);
        }
        Ok(match sequence.origin() {
            Some(origin) => MarkFrame::within(bindings, [origin]),
            None => bindings,
        })
    }

    /// Adds to `rigs` those that the bound actors need for a sequence's properties, and checks each
    /// actor's skeleton against its part.
    pub(super) fn fit_rigs(
        &self,
        sequence: &Sequence,
        bindings: &Bindings,
        rigs: Rigs,
        casting: &mut Casting,
    ) -> Result<Rigs, StageError> {
        let rigs = self.wider_rigs(sequence, bindings, rigs)?;
        for part in sequence.actors() {
            let Some(id) = bindings.get(part.name()).map(ActorId::from) else { continue };
            let Some(rig) = rigs.get(&id).or(self.scene.get(id).map(Actor::rig)) else { continue };
            check_fit(part, rig, &mut casting.warnings).map_err(|problem| {
                StageError::OtherSkeleton { actor: part.name().into(), problem }
            })?;
        }
        Ok(rigs)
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
        if let Some(first) = casting.added.first().and_then(|(id, _)| self.scene.identity(*id)) {
            self.scene.last_identity = Identity::new(first.get().wrapping_sub(1));
        }
        casting.added.iter().for_each(|(id, _)| _ = self.dismiss_actor(*id));
    }

    /// Sorts the players and remakes their records, after actors' identities have changed.
    pub(super) fn note_new_identities(&mut self) {
        self.roster.changed = true;
        for (player, state) in self.roster.players.iter().zip(&mut self.roster.states) {
            if let Some(player) = player
                && let Some(director) = player.director()
            {
                let sequence = state.casting.record.as_ref().and_then(|it| it.loaded.0.clone());
                state.casting.record(director, sequence.as_ref(), &player.bindings, &self.scene);
            }
        }
    }

    /// Tells every director that has a part for an actor that it has gone.
    pub(super) fn report_vanished(&mut self, actor: ActorId) {
        for slot in 0..self.roster.players.len() {
            let Some(player) =
                self.roster.players[slot].as_ref().filter(|it| it.director().is_some())
            else {
                continue;
            };
            let (id, casting) = (player.id, &mut *self.roster.states[slot].casting);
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

    /// Gives a director its events for the actors that have gone, unless it is released.
    #[cold]
    pub(super) fn tell_of_vanished(&mut self, id: PlayerId) {
        let (clock, vanished) =
            (self.clock(), &mut self.roster.states[id.index()].casting.vanished);
        if let Some(player) = self.roster.players[id.index()].as_mut()
            && let Engine::Director(director) = &mut player.engine
            && !director.is_released()
        {
            vanished.drain(..).for_each(|name| director.report_vanished(&name));
            gather_events(player, clock, &mut self.events);
        }
    }
}
