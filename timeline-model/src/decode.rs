use std::{fmt::Display, io};

use super::gltf;
use crate::Model;
use timeline_document::{AssetFile, Problem};

/// Reads a glTF or GLB file, and the buffers that it names, through its asset source.
///
/// # Errors
/// A file cannot be read, the model is not valid, or it names a file that the source would refuse.
pub fn model(file: &AssetFile) -> Result<Model, Problem> {
    let model = gltf::read(&file.read()?, |name| read_sibling(file, name));
    let model = model.map_err(|error| in_file(file, error))?;
    // Meshes and images are read only for a picture or a bake, but they belong to the model now.
    for named in model.named_files().iter().filter_map(|name| file.sibling(name).ok()) {
        named.depend_on().map_err(|problem| in_file(file, problem))?;
    }
    Ok(model.with_file(file.clone()))
}

#[cfg(feature = "meshes")]
impl Model {
    /// Reads its file again, and decodes its meshes, materials, images and lights. A part that
    /// cannot be decoded is among the result's warnings. A model with no file has an empty appearance.
    ///
    /// # Errors
    /// The file cannot be read, or has changed since the model was loaded.
    pub fn appearance(&self) -> Result<crate::appearance::Appearance, Problem> {
        let Some(file) = self.file() else { return Ok(Default::default()) };
        gltf::appearance::read(&file.read()?, &mut |name| read_sibling(file, name), self)
            .map_err(|error| in_file(file, error))
    }
}

fn read_sibling(file: &AssetFile, name: &str) -> io::Result<Vec<u8>> {
    file.sibling(name).and_then(|sibling| sibling.read()).map_err(io::Error::other)
}

fn in_file(file: &AssetFile, cause: impl Display) -> Problem {
    format!("`{}`: {cause}", file.path().display()).into()
}
