//! Reads the nodes, skins, cameras and animations of a glTF 2.0, GLB or VRM file. Meshes and images are
//! decoded only on request, so the extensions that they need do not matter here.
//!
//! The `gltf` crate is not used because it refuses animation pointers and meshopt.
//!
//! ```
//! use timeline_model::gltf;
//!
//! let path = timeline_fixtures::path("assets/character.glb");
//! let model = gltf::read(&std::fs::read(&path)?, |buffer| std::fs::read(path.with_file_name(buffer)))?;
//! assert!(model.rig().find_node("left_hand").is_some());
//! assert_eq!(model.animation("walk").unwrap().duration().as_secs_f64(), 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accessor;
mod animations;
#[cfg(feature = "meshes")]
pub(crate) mod appearance;
#[doc(hidden)]
pub mod buffers;
#[doc(hidden)]
pub mod container;
mod error;
mod meshopt;
mod nodes;
mod pointer;
mod skin;
mod tables;
#[cfg(test)]
mod test;
mod vrm;

use std::io;

use accessor::Accessors;
use buffers::Buffers;
pub use error::GltfError;
use tables::Tables;
use vrm::Vrm;

use crate::Model;

/// Reads a model from the bytes of a `.gltf`, `.glb`, `.vrm` or `.vrma` file, whichever they are.
///
/// `read_file` gets the path of each external buffer that is needed: percent-decoded, with forward
/// slashes, and to be taken relative to the model. It never gets a URL. A path may be absolute or
/// hold `..`; refusing those is the callback's choice.
///
/// # Errors
/// The file is damaged, inconsistent, or would take memory out of proportion to its size.
pub fn read(
    bytes: &[u8],
    mut read_file: impl FnMut(&str) -> io::Result<Vec<u8>>,
) -> Result<Model, GltfError> {
    let container = container::split(bytes)?;
    let tables = Tables::parse(container.json)?;
    let buffers = Buffers::new(&tables, container.binary, &mut read_file);
    let mut accessors = Accessors::new(&tables, buffers, bytes.len());
    let skeleton = nodes::rig(&tables, &mut accessors)?;
    let vrm = Vrm::read(&tables, container.json, &skeleton)?;
    let skeleton = vrm.as_ref().map_or(Ok(skeleton.clone()), |vrm| vrm.rig(&skeleton))?;
    let skeleton = skin::with_bind_pose(&skeleton, &tables, &mut accessors).unwrap_or(skeleton);
    let mut model =
        animations::model(&tables, container.json, &skeleton, vrm.as_ref(), &mut accessors)?;
    model.expressions = vrm.and_then(|vrm| vrm.expressions);
    model.skins = skin::skins(&tables, &mut accessors);
    model.extents = nodes::extents(&tables);
    model.named_files = buffers::named_files(&tables);
    Ok(model.with_cameras(nodes::cameras(&tables)?))
}
