//! A stage's actors and their animators.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use timeline_core::{Bindings, Playable, Speed};

use super::animator_markers::AnimatorEntry;
use super::retired::KeepAlive;
use super::roster::{ANIMATOR_PRIORITY, PlayerState};
use super::{PlayerId, Stage, StageError};
use crate::animator::{self, Animator, Controller};
use crate::kind::{ActorAsset, Engine};
use crate::scene::{Actor, ActorId, Identity, Scene};

/// Where one of a stage's actors came from.
#[derive(Default)]
pub(super) struct Member {
    /// The declaration that it was spawned from.
    pub(super) declared: Option<ActorAsset>,
    /// The nodes that that hides, in order.
    pub(super) declared_hidden: Vec<usize>,
    pub(super) owner: Owner,
    /// Whether the host has bound it to a part.
    pub(super) is_lent: bool,
    pub(super) keep_alive: KeepAlive,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Owner {
    #[default]
    Host,
    /// A play has added it, and it stays.
    Stage,
    /// A play has added it for itself.
    Play,
}

impl Member {
    /// Gives it a declaration, and returns the one that it had.
    pub(super) fn declare(&mut self, asset: &ActorAsset) -> Option<ActorAsset> {
        self.declared_hidden = asset.hidden_nodes().collect();
        self.declared_hidden.sort_unstable();
        self.declared_hidden.dedup();
        self.declared.replace(asset.clone())
    }
}

impl Stage {
    /// Every actor.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The first actor of this name.
    ///
    /// # Errors
    /// There is none.
    pub fn actor_id(&self, name: &str) -> Result<ActorId, StageError> {
        self.scene.find(name).ok_or_else(|| StageError::UnknownActor(name.to_owned()))
    }

    /// An actor, by its name or its id, with its pose and its matrices.
    ///
    /// # Errors
    /// There is no such actor.
    pub fn actor<'a>(&self, actor: impl Into<ActorKey<'a>>) -> Result<&Actor, StageError> {
        self.scene.get(self.resolve(actor)?).ok_or(StageError::StaleActor)
    }

    /// An actor, to place it, set its properties or supply the pose beneath.
    ///
    /// # Errors
    /// There is no such actor.
    pub fn actor_mut<'a>(
        &mut self,
        actor: impl Into<ActorKey<'a>>,
    ) -> Result<&mut Actor, StageError> {
        let id = self.resolve(actor)?;
        self.settle_travel(id);
        self.scene.get_mut(id).ok_or(StageError::StaleActor)
    }

    /// Evaluates a seek that has changed how far an actor has travelled, before anything starts from its place.
    pub(super) fn settle_travel(&mut self, id: ActorId) {
        if self.scene.get(id).and_then(Actor::travel).is_some_and(|travel| travel.is_stale) {
            self.refresh();
        }
    }

    /// Adds an actor. Sequences played afterwards take it in place of their own actor of that name.
    pub fn add_actor(&mut self, actor: Actor) -> ActorId {
        self.purge_retired();
        let id = self.scene.add(actor);
        *self.member_mut(id) = Member::default();
        id
    }

    pub(super) fn member_mut(&mut self, id: ActorId) -> &mut Member {
        self.members.resize_with(self.scene.capacity(), Member::default);
        &mut self.members[id.index()]
    }

    /// Whether an actor is open to any play, and is not one play's own.
    pub(super) fn is_shared(&self, id: ActorId) -> bool {
        self.members.get(id.index()).is_none_or(|it| it.owner != Owner::Play)
    }

    /// The player that holds an actor's animator.
    pub(super) fn animator_player(&self, id: ActorId) -> Option<PlayerId> {
        self.animators.get(id.index()).copied().flatten()
    }

    /// Says what saves know an actor by, in place of the number that the stage gave it. A host
    /// does so to tell a restore which of its own actors is which.
    ///
    /// An actor that has this identity already is given a new one.
    ///
    /// # Errors
    /// There is no such actor.
    pub fn set_identity<'a>(
        &mut self,
        actor: impl Into<ActorKey<'a>>,
        identity: Identity,
    ) -> Result<(), StageError> {
        let id = self.resolve(actor)?;
        self.scene.set_identity(id, identity);
        self.has_given_identities = true;
        self.note_new_identities();
        Ok(())
    }

    /// Adds an actor as a sequence declares it, with its animator.
    ///
    /// # Errors
    /// The animator's graph could not be built.
    pub fn spawn(&mut self, asset: &ActorAsset) -> Result<ActorId, StageError> {
        let id = self.add_actor(asset.instantiate());
        if let Some(controller) = asset.attachment::<Controller>() {
            self.set_animator(id, Some(&controller))
                .inspect_err(|_| drop(self.scene.remove(id)))?;
        }
        self.member_mut(id).declare(asset);
        Ok(id)
    }

    /// Takes an actor out, with its animator. Outputs that were on it drive nothing, and the rest plays on.
    ///
    /// Each director that has a part for it gives one [`Vanished`](timeline_core::EventKind::Vanished)
    /// event: now, or when it is restarted if it has let go of its actors.
    ///
    /// # Errors
    /// There is no such actor.
    pub fn remove_actor<'a>(
        &mut self,
        actor: impl Into<ActorKey<'a>>,
    ) -> Result<Actor, StageError> {
        let id = self.resolve(actor)?;
        let actor = match self.member_mut(id).keep_alive.is_held() {
            true => self.scene.get(id).cloned().inspect(|_| _ = self.dismiss_actor(id)),
            false => self.take_actor(id),
        };
        self.report_vanished(id);
        actor.ok_or(StageError::StaleActor)
    }

    /// Takes out an actor that no director will miss, and keeps it if a save may bring it back.
    /// Returns whether it was there.
    pub(super) fn dismiss_actor(&mut self, id: ActorId) -> bool {
        self.scene.get(id).is_some() && (self.retire_actor(id) || self.take_actor(id).is_some())
    }

    fn take_actor(&mut self, id: ActorId) -> Option<Actor> {
        self.set_animator(id, None).ok()?;
        self.member_mut(id).declared = None;
        self.scene.remove(id)
    }

    /// Starts an animator beneath everything else on an actor, in place of any that it had; or only takes that away.
    ///
    /// # Errors
    /// There is no such actor, or the animator's graph could not be built.
    pub fn set_animator<'a>(
        &mut self,
        actor: impl Into<ActorKey<'a>>,
        controller: Option<&Arc<Controller>>,
    ) -> Result<(), StageError> {
        let actor = self.resolve(actor)?;
        let played = controller.map(|controller| animator::play(controller, actor)).transpose()?;
        let id = played.map(|(graph, node)| {
            let animator = Some(Box::new(AnimatorEntry::new(actor, node)));
            let state =
                PlayerState { priority: ANIMATOR_PRIORITY, animator, ..PlayerState::default() };
            self.roster.add(Engine::Graph(graph), None, Bindings::new(), state)
        });
        self.replace_animator(actor, id);
        Ok(())
    }

    /// `new` is on the roster already.
    pub(super) fn replace_animator(&mut self, actor: ActorId, new: Option<PlayerId>) {
        self.animators.resize(self.scene.capacity(), None);
        let old = std::mem::replace(&mut self.animators[actor.index()], new);
        if let Some((player, state)) = old.and_then(|old| self.roster.take_out(old)) {
            self.retire_player(player, state);
        }
    }

    /// An actor's animator, with its states and parameters.
    ///
    /// # Errors
    /// There is no such actor, or it has no animator.
    pub fn animator<'a>(&self, actor: impl Into<ActorKey<'a>>) -> Result<&Animator, StageError> {
        let (player, node) = self.animator_node(actor)?;
        Ok(self.graph(player)?.behaviour(node)?)
    }

    /// An actor's animator, to set its parameters.
    ///
    /// # Errors
    /// There is no such actor, or it has no animator.
    pub fn animator_mut<'a>(
        &mut self,
        actor: impl Into<ActorKey<'a>>,
    ) -> Result<&mut Animator, StageError> {
        let (player, node) = self.animator_node(actor)?;
        Ok(self.graph_mut(player)?.behaviour_mut(node)?)
    }

    /// Sets how fast an actor's animator follows the stage's clock. A negative rate counts as zero.
    ///
    /// # Errors
    /// There is no such actor, or it has no animator.
    pub fn set_clock_rate<'a>(
        &mut self,
        actor: impl Into<ActorKey<'a>>,
        rate: impl Into<Speed>,
    ) -> Result<(), StageError> {
        let (player, node) = self.animator_node(actor)?;
        self.graph_mut(player)?.node_mut(node)?.set_speed(rate.into().max(Speed::ZERO));
        Ok(())
    }

    /// The player that holds an actor's animator, and the animator's node in its graph.
    ///
    /// # Errors
    /// There is no such actor, or it has no animator.
    pub fn animator_node<'a>(
        &self,
        actor: impl Into<ActorKey<'a>>,
    ) -> Result<(PlayerId, Playable), StageError> {
        let id = self.resolve(actor)?;
        let found = self.animator_player(id).and_then(|player| {
            Some((player, self.roster.states[player.index()].animator.as_ref()?.node))
        });
        found.ok_or_else(|| {
            StageError::NoAnimator(self.scene.get(id).map_or("", Actor::name).to_owned())
        })
    }

    fn resolve<'a>(&self, actor: impl Into<ActorKey<'a>>) -> Result<ActorId, StageError> {
        match actor.into() {
            ActorKey::Name(name) => self.actor_id(name),
            ActorKey::Id(id) => self.scene.get(id).map(|_| id).ok_or(StageError::StaleActor),
            ActorKey::Identity(identity) => {
                self.scene.identified(identity).ok_or(StageError::StaleActor)
            }
        }
    }
}

/// Picks an actor: pass a name, an [`ActorId`] or an [`Identity`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ActorKey<'a> {
    /// The first actor of this name.
    Name(&'a str),
    /// This actor.
    Id(ActorId),
    /// The actor that saves know by this.
    Identity(Identity),
}

impl<'a> From<&'a str> for ActorKey<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl<'a> From<&'a String> for ActorKey<'a> {
    fn from(name: &'a String) -> Self {
        Self::Name(name)
    }
}

impl From<ActorId> for ActorKey<'_> {
    fn from(id: ActorId) -> Self {
        Self::Id(id)
    }
}

impl From<Identity> for ActorKey<'_> {
    fn from(identity: Identity) -> Self {
        Self::Identity(identity)
    }
}
