//! Models, and the readers of the files that hold them.
//!
//! Games and tools use these through `timeline-tracks`.
//!
//! ```
//! use timeline_model::Model;
//! use timeline_pose::{Rig, Transform};
//!
//! let mut rig = Rig::builder();
//! rig.node("lid", None, Transform::IDENTITY);
//! let model = Model::new(rig.build()?, Vec::new());
//! assert!(model.animation("open").is_none());
//! # Ok::<(), timeline_pose::RigError>(())
//! ```

#![warn(missing_debug_implementations, unnameable_types)]

#[cfg(feature = "meshes")]
pub mod appearance;
#[cfg(feature = "gltf")]
mod assemble;
#[cfg(feature = "gltf")]
mod bvh;
#[cfg(feature = "gltf")]
mod decode;
mod expressions;
#[cfg(feature = "fbx")]
mod fbx;
mod fbx_facts;
#[cfg(feature = "gltf")]
pub mod gltf;
#[cfg(feature = "gltf")]
mod matrix;
mod model;
mod skin;

#[cfg(feature = "gltf")]
pub use decode::{MODEL_EXTENSIONS, model};
pub use expressions::Expressions;
#[doc(hidden)]
pub use fbx_facts::{FbxFacts, FbxNode};
pub use model::{MeshExtent, Model, ModelCamera};
#[doc(hidden)]
pub use model::{visibility_node, visibility_property};
pub use skin::Skin;
