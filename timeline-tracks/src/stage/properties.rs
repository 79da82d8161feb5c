//! Gives actors that were on the stage already the properties that a new sequence declares for them.

use std::collections::BTreeMap;
use std::sync::Arc;

use timeline_core::Bindings;

use super::{Stage, StageError};
use crate::scene::{Actor, ActorId, Pose, PropertyValue, Rig};
use crate::sequence::Sequence;

/// The rigs that actors are to have in place of their own.
pub(super) type Rigs = BTreeMap<ActorId, Arc<Rig>>;

impl Stage {
    /// Adds to `wider` the rig that each bound actor needs, where it lacks a property.
    pub(super) fn wider_rigs(
        &self,
        sequence: &Sequence,
        bindings: &Bindings,
        mut wider: Rigs,
    ) -> Result<Rigs, StageError> {
        for asset in sequence.actors() {
            let Some(id) = bindings.get(asset.name()).map(ActorId::from) else { continue };
            // One actor can play two parts.
            let Some(rig) = wider.get(&id).or(self.scene.get(id).map(Actor::rig)) else { continue };
            let properties = asset.rig().properties();
            for wanted in properties {
                let found = rig.find_property(wanted.name()).map(|it| rig.properties()[it].kind());
                if let Some(found) = found.filter(|&found| found != wanted.kind()) {
                    let (actor, property) = (asset.name().into(), wanted.name().into());
                    let expected = wanted.kind();
                    return Err(StageError::OtherProperty { actor, property, expected, found });
                }
            }
            let rig =
                widened(rig, properties.iter().map(|it| (it.name(), || it.default().clone())));
            wider.extend(rig.map(|rig| (id, rig)));
        }
        Ok(wider)
    }

    /// Moves an actor, with the values that still apply, onto another rig.
    pub(super) fn change_rig(&mut self, id: ActorId, rig: Arc<Rig>) {
        let Some(old) = self.scene.get_mut(id) else { return };
        let mut new = Actor::new(old.name(), rig);
        new.edit_base_pose(|pose| copy(&old.base_pose(), pose));
        // A pose of other nodes is dropped.
        let _ = new.supply_pose(old.supplied_pose());
        new.edit_pose(|pose| copy(old.pose(), pose));
        new.set_active(old.base_active());
        new.set_current_active(old.is_active());
        new.set_root_delta(old.root_delta());
        new.copy_detail_from(old);
        new.copy_hidden_from(old);
        *old = new;
    }
}

/// `rig` with those of the properties that it lacks, or `None` if it lacks none. Each is a name and what
/// makes its default, so that a rollback which adds nothing allocates nothing.
pub(super) fn widened<'a>(
    rig: &Rig,
    properties: impl Iterator<Item = (&'a str, impl FnOnce() -> PropertyValue)>,
) -> Option<Arc<Rig>> {
    let mut builder = None;
    for (name, default) in properties.filter(|(name, _)| rig.find_property(name).is_none()) {
        builder.get_or_insert_with(|| rig.to_builder()).property(name, default());
    }
    builder?.build().ok()
}

/// Copies the values of the nodes and the properties that both rigs declare alike.
fn copy(from: &Pose, to: &mut Pose) {
    let (old, new) = (from.rig(), to.rig().clone());
    to.set_placement(from.placement());
    for (node, _) in old.nodes().iter().zip(new.nodes()).enumerate().filter(|(_, (a, b))| a == b) {
        to.set_local(node, from.local(node));
        to.morph_mut(node).copy_from_slice(from.morph(node));
    }
    for (index, property) in old.properties().iter().enumerate() {
        let same = new.find_property(property.name());
        if let Some(same) = same.filter(|&it| new.properties()[it].default() == property.default())
        {
            to.set_property(same, &from.property(index));
        }
    }
}
