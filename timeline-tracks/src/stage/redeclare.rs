//! Brings an actor that was spawned from a declaration into line with an edit of it.

use std::sync::Arc;

use super::animator_markers::AnimatorEntry;
use super::properties::widened;
use super::{Stage, StageError};
use crate::animator::{self, Animator, Controller};
use crate::kind::{ActorAsset, Engine};
use crate::scene::{ActorId, Rig};
use crate::tracks::animation::Model;

impl Stage {
    /// The declaration that a living actor was spawned from, which has its model and its light.
    pub fn declaration(&self, id: ActorId) -> Option<&ActorAsset> {
        self.scene.get(id).and(self.members.get(id.index())?.declared.as_ref())
    }

    /// The rig that an edit gives an actor, with the properties that other sequences have added.
    /// `None` if its own will do.
    pub(super) fn edited_rig(&self, id: ActorId, asset: &ActorAsset) -> Option<Arc<Rig>> {
        let (before, now) = (self.declaration(id)?.rig(), self.scene.get(id)?.rig());
        // Animations are bound to the very nodes of their model, so a reloaded model needs its own rig.
        let has_same_nodes =
            asset.attachment::<Model>().is_none() || now.shares_nodes_with(asset.rig());
        if has_same_nodes && before.is_like(asset.rig()) {
            return None;
        }
        let added = now.properties().iter().filter(|it| before.find_property(it.name()).is_none());
        widened(asset.rig(), added.map(|it| (it.name(), || it.default().clone())))
            .or_else(|| Some(asset.rig().clone()))
    }

    /// Applies all of an edit but the rig. What the edit leaves alone stays as the host has set it.
    pub(super) fn redeclare(&mut self, id: ActorId, asset: &ActorAsset) -> Result<(), StageError> {
        let Some(before) = self.members[id.index()].declare(asset) else {
            return Ok(());
        };
        let actor = self.actor_mut(id)?;
        if before.placement() != asset.placement() {
            actor.set_placement(asset.placement());
        }
        if before.is_active() != asset.is_active() {
            actor.set_active(asset.is_active());
        }
        let hidden = |asset: &ActorAsset| Vec::from_iter(asset.hidden().map(str::to_owned));
        for (names, others, is_visible) in
            [(hidden(&before), hidden(asset), true), (hidden(asset), hidden(&before), false)]
        {
            for name in names.iter().filter(|name| !others.contains(name)) {
                if let Some(node) = actor.rig().find_node_or_role(name) {
                    actor.set_visible(node, is_visible);
                }
            }
        }
        let running = self.animator(id).ok().map(|animator| Arc::as_ptr(animator.controller()));
        if running != before.attachment::<Controller>().as_ref().map(Arc::as_ptr) {
            return Ok(());
        }
        match asset.attachment::<Controller>() {
            Some(controller) if running.is_some() => self.swap_controller(id, &controller),
            controller => self.set_animator(id, controller.as_ref()),
        }
    }

    /// Gives an actor's animator another controller, with its states, parameters and clock.
    fn swap_controller(
        &mut self,
        id: ActorId,
        controller: &Arc<Controller>,
    ) -> Result<(), StageError> {
        let (player, old_node) = self.animator_node(id)?;
        let (old, (mut graph, node)) = (self.graph(player)?, animator::play(controller, id)?);
        graph.behaviour_mut::<Animator>(node)?.take_over(old.behaviour(old_node)?);
        graph.node_mut(node)?.restore_clock(&old.node(old_node)?.save_clock());
        graph.set_update_mode(old.update_mode());
        if !old.is_playing() {
            graph.stop()?;
        }
        self.roster.get_mut(player)?.engine = Engine::Graph(graph);
        self.roster.states[player.index()].animator = Some(Box::new(AnimatorEntry::new(id, node)));
        self.roster.changed = true;
        Ok(())
    }
}
