//! Recovers the pose that a skin was bound in. Nodes often rest in whatever pose the exporter
//! last showed, and retargeting needs the one that the character was modelled in.

use std::sync::Arc;

use glam::DMat4;

use super::accessor::Accessors;
use super::matrix::decompose;
use super::tables::Tables;
use timeline_pose::Rig;

/// The rig with the bind pose of the largest skin. Skins need not share a space, so only one is
/// used. Playing needs none, so one that cannot be read gives `None` and is no error.
pub fn with_bind_pose(rig: &Rig, tables: &Tables, accessors: &mut Accessors) -> Option<Arc<Rig>> {
    let skin = tables.skins.iter().max_by_key(|skin| skin.joints.len())?;
    let (numbers, 16) = accessors.read(skin.inverse_bind_matrices?, &"skins").ok()? else {
        return None;
    };
    let mut bound = vec![None; rig.nodes().len()];
    for (&joint, inverse) in skin.joints.iter().zip(numbers.as_chunks::<16>().0) {
        *bound.get_mut(joint)? = Some(DMat4::from_cols_array(&inverse.map(f64::from)).inverse());
    }
    let mut builder = rig.to_builder();
    for index in rig.parents_first() {
        let node = &rig.nodes()[index];
        let parent = node.parent().and_then(|parent| bound[parent]).unwrap_or(DMat4::IDENTITY);
        match bound[index] {
            Some(joint) => {
                let local = decompose(&(parent.inverse() * joint));
                builder.bind(index, local.is_finite().then_some(local)?);
            }
            None => bound[index] = Some(parent * node.rest().to_matrix().as_dmat4()),
        }
    }
    builder.build().ok()
}
