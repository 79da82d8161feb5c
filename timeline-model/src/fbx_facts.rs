//! What an FBX file says that playing it does not need, and that reading a Unity project does.

use glam::Vec3;

/// Unity's import settings refer to a file's own units, frames and names.
#[derive(Clone, Debug)]
pub struct FbxFacts {
    /// The metres in one of the file's units.
    pub unit: f64,
    /// Frames a second.
    pub frame_rate: f64,
    /// For each of the model's animations, when it starts in the file, in seconds.
    pub take_starts: Vec<f64>,
    /// The name of each material.
    pub materials: Vec<String>,
    /// One for each node of the rig.
    pub nodes: Vec<FbxNode>,
}

/// More of one node.
#[derive(Clone, Debug)]
pub struct FbxNode {
    /// Whether it is a joint of a skeleton.
    pub is_bone: bool,
    /// The name of its mesh, if it has one.
    pub mesh: Option<String>,
    /// The point that it turns about, in its own frame.
    pub pivot: Vec3,
}
