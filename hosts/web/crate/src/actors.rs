//! Actors, and their poses.

use std::sync::Arc;

use serde_json::Value;
use timeline_host::{FlatTransform, Handle, Host, SkeletonNode, flatten, skeleton};
use timeline_tracks::animator::Parameter;
use timeline_tracks::glam::{Quat, Vec3};
use timeline_tracks::scene::Transform;
use timeline_tracks::tracks::animation::{Expressions, Model};
use wasm_bindgen::prelude::*;

use crate::crossing::{self, Result, bad_value, from_json, handle, number, to_json};
use crate::{library::Sequence, stage::Stage};

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Skeleton {
    nodes: Vec<SkeletonNode>,
    /// By node.
    binds: Vec<Option<FlatTransform>>,
    retarget: bool,
    node_map: Vec<(String, String)>,
}

#[wasm_bindgen]
impl Stage {
    pub fn add_actor(&mut self, name: &str, description: &str) -> Result<f64> {
        let Skeleton { nodes, binds, retarget, node_map } = from_json(description)?;
        let mut rig = skeleton(&nodes, retarget)?.to_builder();
        for (node, bind) in binds.iter().enumerate() {
            let Some([px, py, pz, x, y, z, w, sx, sy, sz]) = *bind else { continue };
            let (position, scale) = (Vec3::new(px, py, pz), Vec3::new(sx, sy, sz));
            rig.bind(node, Transform::new(position, Quat::from_xyzw(x, y, z, w), scale));
        }
        for (from, to) in node_map {
            rig.map_node(from, to);
        }
        Ok(number(self.host.add_actor(name, &rig.build()?)))
    }

    pub fn spawn(&mut self, sequence: &Sequence, part: &str) -> Result<f64> {
        Ok(number(self.host.spawn(&sequence.0, part)?))
    }

    pub fn find_actor(&mut self, name: &str) -> Result<f64> {
        Ok(number(self.host.find_actor(name)?))
    }

    pub fn has_actor(&self, actor: f64) -> bool {
        self.host.actor_id(handle(actor)).is_ok()
    }

    pub fn remove_actor(&mut self, actor: f64) -> Result {
        Ok(self.host.remove_actor(handle(actor))?)
    }

    pub fn actor_name(&self, actor: f64) -> Result<String> {
        Ok(self.host.actor(handle(actor))?.name().to_owned())
    }

    /// The declaration whose nodes the actor has, or `null` for one of the host's.
    pub fn declaration(&self, actor: f64) -> Result<String> {
        Ok(to_json(&self.host.declaration(handle(actor))?.map(crate::info::actor)))
    }

    pub fn node_count(&self, actor: f64) -> Result<usize> {
        Ok(self.host.actor(handle(actor))?.rig().nodes().len())
    }

    pub fn matrices(&self, actor: f64) -> Result<*const f32> {
        Ok(self.host.matrices(handle(actor))?.as_ptr().cast())
    }

    /// Lays out, and returns the address of: the counts of nodes and of morph weights, whether it is
    /// active, its placement, its base placement, and its nodes' transforms, visibility and weights.
    pub fn state(&mut self, actor: f64) -> Result<*const f32> {
        let (id, floats) = (handle(actor), &mut self.floats);
        let (vrm, actor) = (vrm(&self.host, id)?, self.host.actor(id)?);
        let (pose, nodes) = (actor.pose(), 0..actor.rig().nodes().len());
        floats.clear();
        floats.extend_from_slice(&[nodes.len() as f32, 0.0, actor.is_active().into()]);
        floats.extend_from_slice(&flatten(actor.placement()));
        floats.extend_from_slice(&flatten(actor.base_placement()));
        let (head, count) = (floats.len(), nodes.len());
        floats.resize(head + 11 * count, 1.0);
        let (transforms, visible) = floats[head..].split_at_mut(10 * count);
        self.host.write_pose(id, transforms.as_chunks_mut().0)?;
        nodes.clone().filter(|&node| !actor.is_visible(node)).for_each(|node| visible[node] = 0.0);
        let start = floats.len();
        for node in nodes.filter(|_| actor.rig().morph_count() > 0) {
            match vrm.as_ref().and_then(|model| model.expressions()) {
                Some(expressions) => floats.extend(expressions.morph(pose, node)),
                None => floats.extend_from_slice(pose.morph(node)),
            }
        }
        floats[1] = (floats.len() - start) as f32;
        Ok(floats.as_ptr())
    }

    pub fn world_transform(&self, actor: f64, node: usize) -> Result<Vec<f32>> {
        Ok(self.host.world_transform(handle(actor), node)?.into())
    }

    /// With the values that a VRM's expressions give its materials. Nothing if there are none.
    pub fn properties(&self, actor: f64) -> Result<Option<String>> {
        let (model, actor) = (vrm(&self.host, handle(actor))?, self.host.actor(handle(actor))?);
        if model.is_none() && actor.rig().properties().is_empty() {
            return Ok(None);
        }
        let mut properties = crossing::properties_json(actor);
        let values = |it| Expressions::material_values(it, actor.pose());
        for (name, parts) in model.iter().filter_map(|model| model.expressions()).flat_map(values) {
            properties.entry(name).or_insert(parts.into());
        }
        Ok(Some(to_json(&properties)))
    }

    pub fn place(&mut self, actor: f64, placement: &[f32]) -> Result {
        let placement =
            placement.try_into().map_err(|_| bad_value("a placement is ten numbers"))?;
        Ok(self.host.set_placement(handle(actor), placement)?)
    }

    pub fn set_active(&mut self, actor: f64, is_active: bool) -> Result {
        self.host.actor_mut(handle(actor))?.set_active(is_active);
        Ok(())
    }

    pub fn set_visible(&mut self, actor: f64, node: usize, is_visible: bool) -> Result {
        Ok(self.host.set_visible(handle(actor), node, is_visible)?)
    }

    pub fn set_property(&mut self, actor: f64, name: &str, value: &str) -> Result {
        let value = crossing::property(&from_json(value)?)?;
        Ok(self.host.set_property(handle(actor), name, value)?)
    }

    pub fn set_animator_parameter(&mut self, actor: f64, name: &str, value: &str) -> Result {
        let value: Value = from_json(value)?;
        let float = value.as_f64().map(|number| Parameter::Float(number as f32));
        let value = float.or(value.as_bool().map(Parameter::Bool));
        let value =
            value.ok_or_else(|| bad_value("an animator takes finite numbers and booleans"))?;
        Ok(self.host.set_animator_parameter(handle(actor), name, value)?)
    }

    pub fn set_pose_interval(&mut self, actor: f64, steps: u32) -> Result {
        self.host.actor_mut(handle(actor))?.set_pose_interval(steps);
        Ok(())
    }

    pub fn supply_pose(&mut self, actor: f64, transforms: &[f32], morphs: &[f32]) -> Result {
        let (transforms, []) = transforms.as_chunks() else {
            return Err(bad_value("a pose has ten numbers for each node"));
        };
        Ok(self.host.supply_pose(handle(actor), transforms, morphs)?)
    }

    pub fn withdraw_pose(&mut self, actor: f64) -> Result {
        Ok(self.host.withdraw_pose(handle(actor))?)
    }
}

/// An actor's model, if it is a VRM whose expressions fit the actor.
fn vrm(host: &Host, actor: Handle) -> Result<Option<Arc<Model>>> {
    let rig = host.actor(actor)?.rig();
    Ok(host.model(actor)?.filter(|model| model.expressions().is_some_and(|it| it.fits(rig))))
}
