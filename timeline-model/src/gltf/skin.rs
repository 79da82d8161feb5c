//! Reads skins, and recovers the pose that they were bound in. Nodes often rest in whatever pose the exporter
//! last showed, and retargeting needs the one that the character was modelled in.

use std::sync::Arc;

use glam::Mat4;

use super::accessor::Accessors;
use super::tables::{self, Tables};
use crate::Skin;
use timeline_pose::Rig;

/// The skins that can be read.
pub fn skins(tables: &Tables, accessors: &mut Accessors) -> Vec<Skin> {
    let mut nodes = vec![Vec::new(); tables.skins.len()];
    for (index, node) in tables.nodes.iter().enumerate() {
        node.skin.and_then(|skin| nodes.get_mut(skin)).into_iter().for_each(|it| it.push(index));
    }
    let skins = tables.skins.iter().zip(nodes).filter_map(|(skin, nodes)| {
        let is_whole = skin.joints.iter().all(|&joint| joint < tables.nodes.len());
        let inverse_binds = inverse_binds(skin, accessors).filter(|_| is_whole)?;
        let (name, joints) = (skin.name.clone().unwrap_or_default(), skin.joints.clone());
        Some(Skin { name, joints, inverse_binds, nodes })
    });
    skins.collect()
}

/// One for each joint.
fn inverse_binds(skin: &tables::Skin, accessors: &mut Accessors) -> Option<Vec<Mat4>> {
    let Some(accessor) = skin.inverse_bind_matrices else {
        return Some(vec![Mat4::IDENTITY; skin.joints.len()]);
    };
    let (numbers, 16) = accessors.read(accessor, &"skins").ok()? else { return None };
    Some(
        numbers.as_chunks().0.get(..skin.joints.len())?.iter().map(Mat4::from_cols_array).collect(),
    )
}

/// The rig with the bind pose of the largest skin. Skins need not share a space, so only one is
/// used. Playing needs none, so one that cannot be read gives `None` and is no error.
pub fn with_bind_pose(rig: &Rig, tables: &Tables, accessors: &mut Accessors) -> Option<Arc<Rig>> {
    let skin = tables.skins.iter().max_by_key(|skin| skin.joints.len())?;
    let inverse_binds = skin.inverse_bind_matrices.and_then(|_| inverse_binds(skin, accessors))?;
    Skin { name: String::new(), joints: skin.joints.clone(), inverse_binds, nodes: Vec::new() }
        .bind(rig)
}
