//! Gives actors that were on the stage already the properties that a new sequence declares for them.

use std::sync::Arc;

use timeline_core::Bindings;

use super::{Stage, StageError};
use crate::scene::{Actor, ActorId, Pose, Rig};
use crate::sequence::Sequence;

impl Stage {
    /// The rig that each bound actor needs in place of its own, where it lacks a property.
    pub(super) fn wider_rigs(
        &self,
        sequence: &Sequence,
        bindings: &Bindings,
    ) -> Result<Vec<(ActorId, Arc<Rig>)>, StageError> {
        let mut wider: Vec<(ActorId, Arc<Rig>)> = Vec::new();
        for asset in sequence.actors() {
            let Some(id) = bindings.get(asset.name()).map(ActorId::from) else { continue };
            // One actor can play two parts.
            let earlier = wider.iter().rev().find(|(other, _)| *other == id);
            let rig = earlier.map_or(self.actor(id)?.rig(), |(_, rig)| rig);
            let mut builder = None;
            for wanted in asset.rig().properties() {
                match rig.find_property(wanted.name()).map(|index| rig.properties()[index].kind()) {
                    None => {
                        let builder = builder.get_or_insert_with(|| rig.to_builder());
                        builder.property(wanted.name(), wanted.default().clone());
                    }
                    Some(found) if found != wanted.kind() => {
                        let (actor, property) = (asset.name().into(), wanted.name().into());
                        let expected = wanted.kind();
                        return Err(StageError::OtherProperty { actor, property, expected, found });
                    }
                    Some(_) => {}
                }
            }
            // Both halves come from valid rigs, so the whole is valid.
            wider.extend(builder.and_then(|builder| Some((id, builder.build().ok()?))));
        }
        Ok(wider)
    }

    /// Moves an actor, with all its values, onto a rig that has the same nodes and more properties.
    pub(super) fn widen(&mut self, id: ActorId, rig: Arc<Rig>) {
        let Some(old) = self.scene.get_mut(id) else { return };
        let mut new = Actor::new(old.name(), rig);
        new.edit_base_pose(|pose| copy(&old.base_pose(), pose));
        // The nodes are the same, so it cannot be refused.
        let _ = new.supply_pose(old.supplied_pose());
        new.edit_pose(|pose| copy(old.pose(), pose));
        new.set_active(old.base_active());
        new.set_current_active(old.is_active());
        new.set_root_delta(old.root_delta());
        *old = new;
    }
}

/// `to` has the properties of `from` first, in the same order.
fn copy(from: &Pose, to: &mut Pose) {
    to.set_placement(from.placement());
    for node in 0..from.rig().nodes().len() {
        to.set_local(node, from.local(node));
        to.morph_mut(node).copy_from_slice(from.morph(node));
    }
    for property in 0..from.rig().properties().len() {
        to.set_property(property, &from.property(property));
    }
}
