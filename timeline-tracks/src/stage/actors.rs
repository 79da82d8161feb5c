//! A stage's actors and their animators.

use std::sync::Arc;

use timeline_core::{Bindings, Playable, Speed};

use super::footsteps::Footsteps;
use super::roster::{ANIMATOR_PRIORITY, PlayerState};
use super::{PlayerId, Stage, StageError};
use crate::animator::{self, Animator, Controller};
use crate::kind::{ActorAsset, Engine};
use crate::scene::{Actor, ActorId, Scene};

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
        self.scene.get_mut(self.resolve(actor)?).ok_or(StageError::StaleActor)
    }

    /// Adds an actor. Sequences played afterwards take it in place of their own actor of that name.
    pub fn add_actor(&mut self, actor: Actor) -> ActorId {
        self.scene.add(actor)
    }

    /// Adds an actor as a sequence declares it, with its animator.
    ///
    /// # Errors
    /// The animator's graph could not be built.
    pub fn spawn(&mut self, asset: &ActorAsset) -> Result<ActorId, StageError> {
        let id = self.scene.add(asset.instantiate());
        if let Some(controller) = asset.attachment::<Controller>() {
            self.set_animator(id, Some(&controller))
                .inspect_err(|_| drop(self.scene.remove(id)))?;
        }
        self.declared.resize(self.scene.capacity(), None);
        self.declared[id.index()] = Some(asset.clone());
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
        self.take_actor(id).inspect(|_| self.report_vanished(id))
    }

    /// Takes out an actor that no director will miss.
    pub(super) fn take_actor(&mut self, id: ActorId) -> Result<Actor, StageError> {
        self.set_animator(id, None)?;
        self.declared.get_mut(id.index()).and_then(Option::take);
        self.scene.remove(id).ok_or(StageError::StaleActor)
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
            let animator = Some(Box::new(Footsteps::new(actor, node)));
            let state =
                PlayerState { priority: ANIMATOR_PRIORITY, animator, ..PlayerState::default() };
            self.roster.add(Engine::Graph(graph), None, Bindings::new(), state)
        });
        self.animators.resize(self.scene.capacity(), None);
        if let Some(old) = std::mem::replace(&mut self.animators[actor.index()], id) {
            self.roster.remove(old);
        }
        Ok(())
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
        let player = self.animators.get(id.index()).copied().flatten();
        let found = player.and_then(|player| {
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
        }
    }
}

/// Picks an actor: pass a name or an [`ActorId`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ActorKey<'a> {
    /// The first actor of this name.
    Name(&'a str),
    /// This actor.
    Id(ActorId),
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
