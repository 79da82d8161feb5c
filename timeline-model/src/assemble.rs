//! The steps from a file's nodes and keys to a model that are the same for every format.

use std::collections::HashSet;
use std::sync::Arc;

use glam::DMat4;
use timeline_core::Time;
use timeline_pose::{AnimationClip, Channel, PropertyValue, Rig};

use crate::matrix::decompose;
use crate::{Model, visibility_property};

/// One animation of a file, whose channels refer to the nodes of its skeleton.
pub struct Take {
    pub name: String,
    /// `None` ends it at its last key.
    pub duration: Option<Time>,
    pub channels: Vec<Channel>,
}

/// A fault, with the index of the take that has it if it is not in the properties.
pub type Fault = (Option<usize>, String);

/// The model whose rig is `skeleton` with the properties that the takes key, and with one for the
/// visibility of each node that the file has `hidden`.
pub fn model(
    skeleton: &Rig,
    properties: impl IntoIterator<Item = (String, PropertyValue)>,
    hidden: impl IntoIterator<Item = usize>,
    takes: Vec<Take>,
) -> Result<Model, Fault> {
    let mut rig = skeleton.to_builder();
    rig.motion(motion(skeleton, &takes));
    for (name, rest) in properties {
        rig.property(name, rest);
    }
    for node in hidden {
        rig.property(visibility_property(node), PropertyValue::Bool(false));
    }
    let rig = rig.build().map_err(|cause| (None, cause.to_string()))?;
    let mut clips = Vec::with_capacity(takes.len());
    for (index, take) in takes.into_iter().enumerate() {
        let mut clip = AnimationClip::builder(take.name);
        clip.rig(&rig);
        if let Some(duration) = take.duration {
            clip.duration(duration);
        }
        for channel in take.channels {
            clip.channel(channel);
        }
        clips.push(clip.build().map_err(|cause| (Some(index), cause.to_string()))?);
    }
    Ok(Model::new(rig, clips))
}

/// For each node, the share of the takes that move it.
fn motion(skeleton: &Rig, takes: &[Take]) -> Vec<f32> {
    let mut shares = vec![0.0; skeleton.nodes().len()];
    for take in takes {
        let moved: HashSet<usize> = take.channels.iter().filter_map(Channel::moved_node).collect();
        moved.into_iter().for_each(|node| shares[node] += 1.0 / takes.len() as f32);
    }
    shares
}

/// The rig with a bind pose. `bound` has, for each node that is a joint, its matrix in that pose,
/// all in one space. `None` if they do not make a pose.
pub fn with_bind_pose(rig: &Rig, mut bound: Vec<Option<DMat4>>) -> Option<Arc<Rig>> {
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
