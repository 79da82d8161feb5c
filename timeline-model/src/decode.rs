//! Chooses a reader by the sort of file.

use std::{fmt::Display, io};

use timeline_document::{AssetFile, Problem};

use crate::{Model, bvh, gltf};

/// The extensions of model files, in lower case. A file is read by its contents, whatever its name.
pub const MODEL_EXTENSIONS: [&str; 6] = ["glb", "gltf", "fbx", "vrm", "vrma", "bvh"];

/// The most bytes in an FBX or a BVH file.
const MAX_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Gltf,
    Fbx,
    Bvh,
}

impl Format {
    /// Goes by the first bytes, and failing that by the extension, so that a damaged file is
    /// explained in the terms of the format that it was meant to have.
    fn of(file: &AssetFile, bytes: &[u8]) -> Self {
        let start = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii_start();
        let is_named =
            |name: &str| file.path().extension().is_some_and(|it| it.eq_ignore_ascii_case(name));
        match start {
            [b'g', b'l', b'T', b'F', ..] | [b'{', ..] => Self::Gltf,
            _ if start.starts_with(b"Kaydara FBX") || start.starts_with(b"; FBX") => Self::Fbx,
            _ if start.starts_with(b"HIERARCHY") || is_named("bvh") => Self::Bvh,
            _ if is_named("fbx") => Self::Fbx,
            _ => Self::Gltf,
        }
    }
}

/// Reads a glTF, GLB, VRM, VRMA or BVH file through its asset source, with the buffers that it
/// names. With the `fbx` feature it reads FBX too.
///
/// # Errors
/// A file cannot be read, the model is not valid, or it names a file that the source would refuse.
pub fn model(file: &AssetFile) -> Result<Model, Problem> {
    let (bytes, format) = read(file)?;
    let model = match format {
        Format::Gltf => {
            gltf::read(&bytes, |name| read_sibling(file, name)).map_err(|it| it.to_string())
        }
        Format::Bvh => bvh::read(file.path(), &bytes),
        #[cfg(feature = "fbx")]
        Format::Fbx => crate::fbx::read(file, &bytes),
        #[cfg(not(feature = "fbx"))]
        Format::Fbx => {
            // The reader is C, which is not built for the web.
            let hint = match cfg!(target_family = "wasm") {
                true => "export it as glTF or GLB",
                false => "turn on the `fbx` feature of timeline-tracks, or export it as glTF",
            };
            return Err(in_file(file, "this build reads no FBX").with_hint(hint));
        }
    };
    let model = model.map_err(|cause| in_file(file, cause))?;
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
        match read(file)? {
            (bytes, Format::Gltf) => {
                gltf::appearance::read(&bytes, &mut |name| read_sibling(file, name), self)
                    .map_err(|error| in_file(file, error))
            }
            #[cfg(feature = "fbx")]
            (bytes, Format::Fbx) => {
                crate::fbx::appearance::read(file, &bytes, self).map_err(|it| in_file(file, it))
            }
            _ => Ok(Default::default()),
        }
    }
}

fn read(file: &AssetFile) -> Result<(Vec<u8>, Format), Problem> {
    let check = |format, size| match format != Format::Gltf && size > MAX_BYTES {
        true => Err(in_file(file, "the file is past the limit of 1 GiB")),
        false => Ok(()),
    };
    check(Format::of(file, &[]), file.source().size(file.path()).unwrap_or(0))?;
    let bytes = file.read()?;
    let format = Format::of(file, &bytes);
    check(format, bytes.len() as u64).map(|()| (bytes, format))
}

fn read_sibling(file: &AssetFile, name: &str) -> io::Result<Vec<u8>> {
    file.sibling(name).and_then(|sibling| sibling.read()).map_err(io::Error::other)
}

fn in_file(file: &AssetFile, cause: impl Display) -> Problem {
    format!("`{}`: {cause}", file.path().display()).into()
}
