use std::io;

use super::gltf;
use crate::Model;
use timeline_document::{AssetFile, Problem};

/// Reads a glTF or GLB file, and the buffers that it names, through its asset source.
///
/// # Errors
/// A file cannot be read, or the model is not valid.
pub fn model(file: &AssetFile) -> Result<Model, Problem> {
    let buffer =
        |name: &str| file.sibling(name).and_then(|buffer| buffer.read()).map_err(io::Error::other);
    gltf::read(&file.read()?, buffer)
        .map(|model| model.with_file(file.clone()))
        .map_err(|error| format!("`{}`: {error}", file.path().display()).into())
}
