//! Transforms as flat numbers, and skeletons that a host describes.

use std::sync::Arc;

use timeline_tracks::glam::{Quat, Vec3};
use timeline_tracks::scene::{Rig, Transform, humanoid::Humanoid, rotation};

use crate::{Error, ErrorKind, Result};

/// A position, a quaternion with its `w` last, and a scale.
pub type FlatTransform = [f32; 10];

/// A transform's ten numbers.
#[inline]
pub fn flatten(Transform { position: p, rotation: r, scale: s }: Transform) -> FlatTransform {
    [p.x, p.y, p.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z]
}

/// A host's transform, or `None` if a number is not finite or the rotation is all zeros.
/// A rotation of unit length keeps its bits, and any other is normalised.
#[inline]
pub(crate) fn unflatten(flat: &FlatTransform) -> Option<Transform> {
    let [px, py, pz, x, y, z, w, sx, sy, sz] = *flat;
    let turn = Quat::from_xyzw(x, y, z, w);
    let is_unit = (x * x + y * y + z * z + w * w - 1.0).abs() < 1e-5;
    let turn = if is_unit { turn } else { rotation::try_normalize(turn)? };
    Some(Transform::new(Vec3::new(px, py, pz), turn, Vec3::new(sx, sy, sz)))
        .filter(Transform::is_finite)
}

/// The error for a transform that [`unflatten`] refuses.
pub(crate) fn bad_transform(what: impl std::fmt::Display) -> Error {
    let message = format!("{what} has a number that is not finite, or a rotation of all zeros");
    Error::new(ErrorKind::Value, message)
}

/// One node of a host's own skeleton.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkeletonNode {
    /// What animations find it by.
    pub name: String,
    /// The index of its parent, which may come later.
    pub parent: Option<usize>,
    /// Its rest transform, in its parent's frame.
    pub rest: FlatTransform,
    /// The names of its morph targets, which rest at 0.
    #[serde(default)]
    pub morphs: Vec<String>,
    /// Its humanoid role, such as `left_hand`, where its name does not tell.
    pub role: Option<String>,
}

/// A rig that any number of actors can share. With `retarget`, other rigs' animations are adapted
/// to its rest pose and proportions.
pub fn skeleton(nodes: &[SkeletonNode], retarget: bool) -> Result<Arc<Rig>> {
    let mut rig = Rig::builder();
    rig.retarget(retarget);
    for (index, node) in nodes.iter().enumerate() {
        let rest = unflatten(&node.rest);
        let rest = rest.ok_or_else(|| bad_transform(format!("node {index} ({:?})", node.name)))?;
        rig.node(&node.name, node.parent, rest);
        rig.morph(index, vec![0.0; node.morphs.len()]).morph_names(index, &node.morphs);
        if let Some(role) = &node.role {
            rig.role(role, &node.name);
        }
    }
    let rig = rig.build()?;
    if nodes.iter().any(|node| node.role.is_some()) {
        Humanoid::of(&rig).map_err(|error| Error::new(ErrorKind::Value, error))?;
    }
    Ok(rig)
}
