use std::sync::Arc;

use timeline_document::AssetFile;
use timeline_pose::AnimationClip;
use timeline_pose::{Rig, canonical_name};

use crate::{Expressions, FbxFacts, Skin};

/// What a model file holds for a sequencer: a rig, its animations, its skins and its cameras.
/// Its meshes stay in the file until they are asked for.
#[derive(Clone, Debug)]
pub struct Model {
    rig: Arc<Rig>,
    animations: Vec<Arc<AnimationClip>>,
    cameras: Vec<ModelCamera>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) expressions: Option<Expressions>,
    pub(crate) fbx_facts: Option<FbxFacts>,
    pub(crate) extents: Vec<MeshExtent>,
    file: Option<AssetFile>,
    pub(crate) named_files: Vec<String>,
}

impl Model {
    /// A model without cameras.
    pub fn new(rig: Arc<Rig>, animations: Vec<Arc<AnimationClip>>) -> Self {
        Self {
            rig,
            animations,
            cameras: Vec::new(),
            skins: Vec::new(),
            extents: Vec::new(),
            expressions: None,
            fbx_facts: None,
            file: None,
            named_files: Vec::new(),
        }
    }

    /// Sets the cameras.
    #[must_use]
    pub fn with_cameras(self, cameras: Vec<ModelCamera>) -> Self {
        Self { cameras, ..self }
    }

    /// How far its meshes reach, which is known without decoding them.
    pub fn extents(&self) -> &[MeshExtent] {
        &self.extents
    }

    /// Says which file it was read from.
    #[must_use]
    pub fn with_file(self, file: AssetFile) -> Self {
        Self { file: Some(file), ..self }
    }

    /// The file that it was read from, which has its meshes.
    pub fn file(&self) -> Option<&AssetFile> {
        self.file.as_ref()
    }

    /// The other files that its own names, such as buffers and images, relative to it.
    pub fn named_files(&self) -> &[String] {
        &self.named_files
    }

    /// The nodes and properties.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }

    /// The animations, in file order.
    pub fn animations(&self) -> &[Arc<AnimationClip>] {
        &self.animations
    }

    /// The first animation with this name. Failing that, the only one whose name is this after a
    /// `|`, as Blender names a take `Armature|Walk`.
    pub fn animation(&self, name: &str) -> Option<&Arc<AnimationClip>> {
        let name = canonical_name(name);
        self.animations.iter().find(|clip| canonical_name(clip.name()) == name).or_else(|| {
            let mut takes = self.animations.iter().filter(|clip| {
                clip.name().rsplit_once('|').is_some_and(|(_, own)| canonical_name(own) == name)
            });
            takes.next().filter(|_| takes.next().is_none())
        })
    }

    /// The cameras, one for each node that carries one.
    pub fn cameras(&self) -> &[ModelCamera] {
        &self.cameras
    }

    /// The skins, in file order. One that cannot be read is left out, since playing needs none.
    pub fn skins(&self) -> &[Skin] {
        &self.skins
    }

    /// For each node, whether it is part of the skeleton: the skins' joints, or else [`Rig::skeleton`].
    #[doc(hidden)]
    pub fn skeleton(&self) -> Vec<bool> {
        let mut is_part = vec![false; self.rig.nodes().len()];
        self.skins.iter().flat_map(Skin::joints).for_each(|&joint| is_part[joint] = true);
        if is_part.contains(&true) { is_part } else { self.rig.skeleton() }
    }

    /// `None` if it is not from an FBX file.
    #[doc(hidden)]
    pub fn fbx_facts(&self) -> Option<&FbxFacts> {
        self.fbx_facts.as_ref()
    }

    /// A VRM's expressions, if it has any.
    pub fn expressions(&self) -> Option<&Expressions> {
        self.expressions.as_ref()
    }
}

/// The name of the property that shows and hides a node.
pub fn visibility_property(node: usize) -> String {
    format!("nodes/{node}{VISIBLE}")
}

/// The node that a property of this name shows and hides, if it is such a name.
pub fn visibility_node(property: &str) -> Option<usize> {
    property.strip_prefix("nodes/")?.strip_suffix(VISIBLE)?.parse().ok()
}

const VISIBLE: &str = "/extensions/KHR_node_visibility/visible";

/// The box around one node's mesh, in that mesh's own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshExtent {
    /// The node that shows the mesh.
    pub node: usize,
    /// The lowest corner.
    pub min: glam::Vec3,
    /// The highest corner.
    pub max: glam::Vec3,
}

/// The lens of a camera on one of a model's nodes. It looks down the node's −Z.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelCamera {
    /// May be empty.
    pub name: String,
    /// The node that carries it.
    pub node: usize,
    /// Vertical, in degrees; `None` for an orthographic camera.
    pub fov: Option<f32>,
    /// The distance to the near plane.
    pub near: f32,
    /// The distance to the far plane; `None` if it is infinite.
    pub far: Option<f32>,
    /// The names that the rig's properties for `fov` (in radians), `near` and `far` have, if the
    /// model's animations key them.
    pub properties: Option<[String; 3]>,
}

impl ModelCamera {
    /// A camera whose lens is not animated.
    pub fn new(
        name: impl Into<String>,
        node: usize,
        fov: Option<f32>,
        near: f32,
        far: Option<f32>,
    ) -> Self {
        Self { name: name.into(), node, fov, near, far, properties: None }
    }

    /// The [`properties`](Self::properties) of the camera with this index in its file.
    #[cfg(feature = "gltf")]
    pub(crate) fn property_names(camera: usize) -> [String; 3] {
        ["yfov", "znear", "zfar"].map(|it| format!("cameras/{camera}/perspective/{it}"))
    }
}
