use std::{fmt::Display, io};

use super::gltf;
use crate::Model;
use timeline_document::{AssetFile, Problem};

/// Reads a glTF or GLB file, and the buffers that it names, through its asset source.
///
/// # Errors
/// A file cannot be read, the model is not valid, or it names a file that the source would refuse.
pub fn model(file: &AssetFile) -> Result<Model, Problem> {
    let in_file =
        |cause: &dyn Display| Problem::from(format!("`{}`: {cause}", file.path().display()));
    let buffer =
        |name: &str| file.sibling(name).and_then(|buffer| buffer.read()).map_err(io::Error::other);
    let model = gltf::read(&file.read()?, buffer).map_err(|error| in_file(&error))?;
    // Meshes and images are read only for a picture or a bake, but they belong to the model now.
    for named in model.named_files().iter().filter_map(|name| file.sibling(name).ok()) {
        named.depend_on().map_err(|problem| in_file(&problem))?;
    }
    Ok(model.with_file(file.clone()))
}
