//! Reads the nodes, skins, cameras and animations of a glTF 2.0 or GLB file, and bakes a run into one.
//! Reading decodes no meshes or images, so the extensions that they need do not matter.
//!
//! ```
//! use timeline_tracks::files::gltf;
//!
//! let path = timeline_fixtures::path("assets/character.glb");
//! let model = gltf::read(&std::fs::read(&path)?, |buffer| std::fs::read(path.with_file_name(buffer)))?;
//! assert!(model.rig().find_node("left_hand").is_some());
//! assert_eq!(model.animation("walk").unwrap().duration().as_secs_f64(), 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bake;
#[cfg(feature = "meshes")]
pub(super) mod write;

pub use bake::{BakeError, Baked, bake};
pub use timeline_model::gltf::{GltfError, read};
