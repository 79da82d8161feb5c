//! Poses in and out. Results are written straight to the host's arrays, which have one item for each node, weight or joint.

use timeline_tracks::glam::Mat4;
use timeline_tracks::scene::{Actor, Pose};

use crate::error::{check_index, check_length};
use crate::skeleton::{bad_transform, unflatten};
use crate::{Error, ErrorKind, FlatTransform, Handle, Host, Result, flatten};

impl Host {
    /// Each node's matrix in the actor's frame, where the engine keeps it.
    #[inline]
    pub fn matrices(&self, actor: Handle) -> Result<&[Mat4]> {
        let actor = self.actor(actor)?;
        if actor.matrices().len() == actor.rig().nodes().len() {
            return Ok(actor.matrices());
        }
        Err(Error::new(ErrorKind::Refused, "the actor has been set to keep no matrices"))
    }

    /// Writes each node's transform in its parent's frame.
    pub fn write_pose(&self, actor: Handle, out: &mut [FlatTransform]) -> Result {
        let pose = self.actor(actor)?.pose();
        check_length("nodes", out.len(), pose.rig().nodes().len())?;
        out.iter_mut().enumerate().for_each(|(node, out)| *out = flatten(pose.local(node)));
        Ok(())
    }

    /// A node's transform in the world.
    pub fn world_transform(&self, actor: Handle, node: usize) -> Result<FlatTransform> {
        let actor = self.actor(actor)?;
        check_index("node", node, actor.rig().nodes().len())?;
        Ok(flatten(actor.world_transform(node)))
    }

    /// How many morph weights an actor's nodes have together.
    pub fn morph_count(&self, actor: Handle) -> Result<usize> {
        self.actor(actor).map(morph_count)
    }

    /// Writes the morph weights of each node in turn.
    pub fn write_morphs(&self, actor: Handle, out: &mut [f32]) -> Result {
        let actor = self.actor(actor)?;
        check_length("morph weights", out.len(), morph_count(actor))?;
        let weights = (0..actor.rig().nodes().len()).flat_map(|node| actor.pose().morph(node));
        out.iter_mut().zip(weights).for_each(|(out, weight)| *out = *weight);
        Ok(())
    }

    /// Writes 1 for each node that is shown, and 0 for each that is hidden or under one that is.
    pub fn write_visibility(&self, actor: Handle, out: &mut [u8]) -> Result {
        let actor = self.actor(actor)?;
        check_length("nodes", out.len(), actor.rig().nodes().len())?;
        out.iter_mut().enumerate().for_each(|(node, out)| *out = actor.is_visible(node).into());
        Ok(())
    }

    /// Writes the skinning matrix of each joint of one of the model's skins, by columns.
    /// It takes a vertex from the mesh's frame to the actor's.
    pub fn write_skin(&self, actor: Handle, skin: usize, out: &mut [[f32; 16]]) -> Result {
        let (model, matrices) = (self.model(actor)?, self.matrices(actor)?);
        let skins = model.as_ref().map_or(&[][..], |model| model.skins());
        check_index("skin", skin, skins.len())?;
        check_length("joints", out.len(), skins[skin].joints().len())?;
        for (out, matrix) in out.iter_mut().zip(skins[skin].matrices(matrices)) {
            *out = matrix.to_cols_array();
        }
        Ok(())
    }

    /// Supplies the pose that sequences blend over, from the host's own animator. It stays until it
    /// is replaced or withdrawn. With no `morphs`, they are at rest.
    pub fn supply_pose(&mut self, actor: Handle, pose: &[FlatTransform], morphs: &[f32]) -> Result {
        let actor = self.stage.actor_mut(self.actor_id(actor)?)?;
        check_length("nodes", pose.len(), actor.rig().nodes().len())?;
        if !morphs.is_empty() {
            check_length("morph weights", morphs.len(), morph_count(actor))?;
        }
        if !morphs.iter().all(|weight| weight.is_finite()) {
            return Err(Error::new(ErrorKind::Value, "a morph weight is not finite"));
        }
        let draft = self.draft.get_or_insert_with(|| Pose::rest(actor.rig()));
        draft.copy_from(actor.pose());
        let mut morphs = morphs.iter();
        for (index, (node, local)) in actor.rig().nodes().iter().zip(pose).enumerate() {
            let local = unflatten(local).ok_or_else(|| bad_transform(format!("node {index}")))?;
            draft.set_local(index, local);
            for (weight, rest) in draft.morph_mut(index).iter_mut().zip(node.morph()) {
                *weight = *morphs.next().unwrap_or(rest);
            }
        }
        Ok(actor.supply_pose(Some(draft))?)
    }

    /// Withdraws the supplied pose, so that the rest pose lies beneath again.
    pub fn withdraw_pose(&mut self, actor: Handle) -> Result {
        Ok(self.actor_mut(actor)?.supply_pose(None)?)
    }
}

fn morph_count(actor: &Actor) -> usize {
    actor.rig().nodes().iter().map(|node| node.morph().len()).sum()
}
