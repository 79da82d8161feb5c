//! Adding actors, finding them, and setting what lasts of them.

use std::sync::Arc;

use timeline_tracks::Sequence;
use timeline_tracks::animator::Parameter;
use timeline_tracks::document::Problem;
use timeline_tracks::kind::ActorAsset;
use timeline_tracks::scene::{Actor, PropertyValue, Rig};
use timeline_tracks::tracks::animation::Model;

use crate::error::check_index;
use crate::skeleton::{bad_transform, unflatten};
use crate::{Error, ErrorKind, FlatTransform, Handle, Host, Result, spelling};

impl Host {
    /// Adds an actor with a [skeleton](crate::skeleton()) of the host's. Sequences played afterwards
    /// take it in place of their own actor of that name.
    pub fn add_actor(&mut self, name: &str, skeleton: &Arc<Rig>) -> Handle {
        self.sweep_handles();
        self.actors.handle(self.stage.add_actor(Actor::new(name, skeleton.clone())))
    }

    /// Adds an actor as a sequence declares it, with its model and its animator.
    pub fn spawn(&mut self, sequence: &Sequence, part: &str) -> Result<Handle> {
        let parts = sequence.actors().filter(|part| !part.is_own()).map(ActorAsset::name);
        let unknown = || Error::new(ErrorKind::NotFound, Problem::unknown("actor", part, parts));
        let id = self.stage.spawn(sequence.actor(part).ok_or_else(unknown)?)?;
        self.sweep_handles();
        Ok(self.actors.handle(id))
    }

    /// Takes an actor off the stage. Each play that has a part for it gives a `vanished` event, and plays on.
    pub fn remove_actor(&mut self, actor: Handle) -> Result {
        self.stage.remove_actor(self.actor_id(actor)?)?;
        Ok(())
    }

    /// The first actor of this name.
    pub fn find_actor(&mut self, name: &str) -> Result<Handle> {
        Ok(self.actors.handle(self.stage.actor_id(name)?))
    }

    /// Every actor, but for those that only hold a sequence's own properties.
    pub fn actors(&mut self) -> impl Iterator<Item = Handle> {
        let Self { stage, actors, .. } = self;
        let ids = stage.scene().iter().map(|(id, _)| id);
        ids.filter(|id| !stage.declaration(*id).is_some_and(ActorAsset::is_own))
            .map(|id| actors.handle(id))
    }

    /// An actor, with its rig, its placement, its properties and its matrices.
    #[inline]
    pub fn actor(&self, actor: Handle) -> Result<&Actor> {
        Ok(self.stage.actor(self.actor_id(actor)?)?)
    }

    /// An actor, for the settings that need no check.
    pub fn actor_mut(&mut self, actor: Handle) -> Result<&mut Actor> {
        Ok(self.stage.actor_mut(self.actor_id(actor)?)?)
    }

    /// The declaration that an actor was added from. The host's own have none.
    pub fn declaration(&self, actor: Handle) -> Result<Option<&ActorAsset>> {
        Ok(self.stage.declaration(self.actor_id(actor)?))
    }

    /// An actor's model, with its file and its skins.
    pub fn model(&self, actor: Handle) -> Result<Option<Arc<Model>>> {
        Ok(self.declaration(actor)?.and_then(ActorAsset::attachment))
    }

    /// The path in the library of an actor's model, for the host to draw.
    pub fn model_path(&self, actor: Handle) -> Result<Option<String>> {
        Ok(self.model(actor)?.and_then(|model| Some(spelling(model.file()?.path()))))
    }

    /// Sets where an actor stands when nothing moves it.
    pub fn set_placement(&mut self, actor: Handle, placement: &FlatTransform) -> Result {
        let placement = unflatten(placement).ok_or_else(|| bad_transform("the placement"))?;
        self.actor_mut(actor).map(|actor| actor.set_placement(placement))
    }

    /// Sets whether a node is shown when nothing says otherwise.
    pub fn set_visible(&mut self, actor: Handle, node: usize, is_visible: bool) -> Result {
        let actor = self.actor_mut(actor)?;
        check_index("node", node, actor.rig().nodes().len())?;
        actor.set_visible(node, is_visible);
        Ok(())
    }

    /// Sets the value that a property has when nothing drives it.
    pub fn set_property(&mut self, actor: Handle, name: &str, value: PropertyValue) -> Result {
        Ok(self.actor_mut(actor)?.set_property(name, value)?)
    }

    /// Sets a parameter of an actor's animator. `true` also sets a trigger.
    pub fn set_animator_parameter(&mut self, actor: Handle, name: &str, to: Parameter) -> Result {
        Ok(self.stage.animator_mut(self.actor_id(actor)?)?.set(name, to)?)
    }
}
