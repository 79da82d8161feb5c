//! Finds the image that a texture names. The path in the file is usually one of the artist's machine.

use timeline_document::AssetFile;

/// The extensions that are tried when the named image is missing, as when a `.psd` was exported.
const EXTENSIONS: [&str; 5] = ["png", "jpg", "jpeg", "tga", "webp"];

/// The path as it is written, with forward slashes.
pub(super) fn written(texture: &ufbx::Texture) -> String {
    let paths = [&texture.relative_filename, &texture.absolute_filename, &texture.filename];
    paths.into_iter().find(|it| !it.is_empty()).map_or(String::new(), |it| it.replace('\\', "/"))
}

/// For a slot that the artist left empty, exporters write a texture with no path, or with a folder's.
#[cfg(feature = "meshes")]
pub(super) fn has_image(texture: &ufbx::Texture) -> bool {
    !texture.content.is_empty()
        || !matches!(written(texture).rsplit('/').next(), Some("" | "." | ".."))
}

/// The image's path from the model, if the model's source serves it: where the model says, beside
/// the model, or in one of the folders that exporters and asset packs use. Letter case does not matter.
pub(super) fn find(model: &AssetFile, texture: &ufbx::Texture) -> Option<String> {
    let path = written(texture);
    let (folder, name) = path.rsplit_once('/').unwrap_or((".", &path));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let is_relative = !path.starts_with('/') && !path.contains(':');
    let unpacked = format!("{}.fbm", model.path().file_stem()?.to_string_lossy());
    let usual = [".", &unpacked, "textures", "Textures", "../textures", "../Textures"];
    let folders = is_relative.then_some(folder).into_iter().chain(usual);
    let listed = folders.filter_map(|folder| {
        let inside = model.sibling(&format!("{folder}/{name}")).ok()?;
        let mut names = model.source().list(inside.path().parent()?);
        names.extend(model.source().size(inside.path()).map(|_| name.to_owned()));
        Some((folder, names))
    });
    let listed: Vec<_> = listed.collect();
    let wanted =
        std::iter::once(name.to_owned()).chain(EXTENSIONS.map(|it| format!("{stem}.{it}")));
    let found = wanted.flat_map(|wanted| {
        listed.iter().filter_map(move |(folder, names)| {
            let loosely = || names.iter().find(|it| it.eq_ignore_ascii_case(&wanted));
            let name = names.iter().find(|it| **it == wanted).or_else(loosely)?;
            Some(if *folder == "." { name.clone() } else { format!("{folder}/{name}") })
        })
    });
    let is_served = |path: &String| model.sibling(path).and_then(|it| it.depend_on()).is_ok();
    found.into_iter().find(is_served).filter(|_| !name.is_empty())
}
