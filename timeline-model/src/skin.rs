use glam::Mat4;

/// The joints that deform one or more meshes.
#[derive(Clone, Debug, PartialEq)]
pub struct Skin {
    pub(crate) name: String,
    pub(crate) joints: Vec<usize>,
    pub(crate) inverse_binds: Vec<Mat4>,
    pub(crate) nodes: Vec<usize>,
}

impl Skin {
    /// A skin for the mesh of one node, with an inverse bind matrix for each joint.
    #[doc(hidden)]
    pub fn new(joints: Vec<usize>, inverse_binds: Vec<Mat4>, node: usize) -> Self {
        Self { name: String::new(), joints, inverse_binds, nodes: vec![node] }
    }

    /// May be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The node of each joint, in the order in which a mesh's vertices number them.
    pub fn joints(&self) -> &[usize] {
        &self.joints
    }

    /// For each joint, the matrix from the mesh's frame to the joint's, in the bind pose.
    pub fn inverse_binds(&self) -> &[Mat4] {
        &self.inverse_binds
    }

    /// The nodes whose meshes it deforms.
    pub fn nodes(&self) -> &[usize] {
        &self.nodes
    }

    /// A rig like `rig` that knows the pose that this skin was bound in, which retargeting goes by.
    /// `None` if it lacks one of the joints, or the matrices make no pose.
    #[cfg(feature = "gltf")]
    #[doc(hidden)]
    pub fn bind(&self, rig: &timeline_pose::Rig) -> Option<std::sync::Arc<timeline_pose::Rig>> {
        let mut bound = vec![None; rig.nodes().len()];
        for (&joint, inverse) in self.joints.iter().zip(&self.inverse_binds) {
            *bound.get_mut(joint)? = Some(inverse.as_dmat4().inverse());
        }
        crate::assemble::with_bind_pose(rig, bound)
    }

    /// Each joint's skinning matrix, which takes a vertex from the mesh's frame to the actor's.
    /// `nodes` are the actor's matrices.
    ///
    /// # Panics
    /// If `nodes` has fewer matrices than the model has nodes.
    pub fn matrices<'a>(&'a self, nodes: &'a [Mat4]) -> impl ExactSizeIterator<Item = Mat4> + 'a {
        self.joints.iter().zip(&self.inverse_binds).map(|(&joint, inverse)| {
            // glam's own product may fuse a multiply and an add, which not every CPU can.
            let Mat4 { x_axis, y_axis, z_axis, w_axis } = nodes[joint];
            let [x, y, z, w] = [inverse.x_axis, inverse.y_axis, inverse.z_axis, inverse.w_axis]
                .map(|it| x_axis * it.x + y_axis * it.y + z_axis * it.z + w_axis * it.w);
            Mat4::from_cols(x, y, z, w)
        })
    }
}
