//! FBX's many shading models, as ufbx relates them to metalness and roughness.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec4};
use timeline_document::AssetFile;
use ufbx::{MaterialMap, Texture, WrapMode};

use crate::appearance::{Alpha, Appearance, Bitmap, Map, MapKind, Material, Wrap};
use crate::fbx::textures;

/// Adds every material and then a plain one. Returns the name of the set of coordinates that each samples.
pub(super) fn read(file: &AssetFile, scene: &ufbx::Scene, to: &mut Appearance) -> Vec<String> {
    let mut reader = MaterialReader { file, appearance: to, bitmaps: HashMap::new(), pixels: 0 };
    let mut uv_sets = Vec::new();
    for written in &scene.materials {
        let material = reader.material(written);
        let index = reader.appearance.materials.len();
        reader.appearance.add_material(material, Some(index));
        uv_sets.push(image_of(&written.pbr.base_color).map_or("", |it| &it.uv_set).to_owned());
    }
    let base_colour = Vec4::new(0.8, 0.8, 0.8, 1.0);
    to.add_material(Material { base_colour, is_double_sided: true, ..Material::default() }, None);
    uv_sets.push(String::new());
    uv_sets
}

struct MaterialReader<'a> {
    file: &'a AssetFile,
    appearance: &'a mut Appearance,
    /// By the path that is written. `None` has been warned of.
    bitmaps: HashMap<String, Option<usize>>,
    pixels: u64,
}

/// The first image under a texture, which may be a stack of layers or a shader.
fn image_of(map: &MaterialMap) -> Option<&Texture> {
    map.texture.as_ref()?.file_textures.iter().map(|it| &**it).find(|it| textures::has_image(it))
}

fn number(map: &MaterialMap) -> Option<f32> {
    Some(map.value_vec4.x as f32).filter(|it| map.has_value && it.is_finite())
}

fn colour(map: &MaterialMap) -> Option<Vec3> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let colour = Vec3::new(x as f32, y as f32, z as f32);
    (map.has_value && colour.is_finite()).then(|| colour.clamp(Vec3::ZERO, Vec3::ONE))
}

/// Exporters disagree on the two values for transparency. A factor of 0 or 1 says nothing, and the
/// opacity or the colour then decides.
fn opacity(material: &ufbx::Material) -> f32 {
    let factor = number(&material.fbx.transparency_factor).filter(|it| 0.0 < *it && *it < 1.0);
    let stated = ufbx::find_prop(&material.element.props, "Opacity");
    let by_colour = || {
        let factor = number(&material.fbx.transparency_factor)?;
        Some(1.0 - factor * colour(&material.fbx.transparency_color)?.x)
    };
    let opacity = (number(&material.pbr.opacity).or(stated.map(|it| it.value_vec4.x as f32)))
        .or(factor.map(|factor| 1.0 - factor))
        .or_else(by_colour);
    // An opacity of 0 is taken for an exporter's quirk, and the surface is drawn opaque.
    opacity.filter(|it| *it > 0.0).map_or(1.0, |it| it.min(1.0))
}

impl MaterialReader<'_> {
    fn material(&mut self, written: &ufbx::Material) -> Material {
        let (pbr, mut maps) = (&written.pbr, [None; 5]);
        for (kind, map) in [
            (MapKind::BaseColour, &pbr.base_color),
            (MapKind::Emission, &pbr.emission_color),
            (MapKind::Normal, &pbr.normal_map),
        ] {
            maps[kind as usize] = image_of(map).and_then(|texture| self.map(texture));
        }
        // A texture stands in place of its colour, and is not multiplied by it.
        let base = colour(&pbr.base_color).unwrap_or(Vec3::splat(0.8));
        let base = maps[MapKind::BaseColour as usize].map_or(base, |_| Vec3::ONE);
        let emission = match (maps[MapKind::Emission as usize], image_of(&pbr.emission_color)) {
            (Some(_), _) => Vec3::ONE,
            (None, Some(_)) => Vec3::ZERO,
            (None, None) => colour(&pbr.emission_color).unwrap_or_default(),
        };
        let cut_outs =
            [&pbr.opacity, &written.fbx.transparency_color, &written.fbx.transparency_factor];
        let has_holes = cut_outs.into_iter().any(|map| map.texture.is_some());
        let opacity = if has_holes { 1.0 } else { opacity(written) };
        let is_physical = written.features.pbr.enabled;
        let metallic = number(&pbr.metalness).filter(|_| pbr.metalness.texture.is_none());
        // Phong's shininess would make most surfaces look wet.
        let least_roughness = if is_physical { 0.0 } else { 0.5 };
        Material {
            base_colour: base.extend(opacity),
            metallic: metallic.filter(|_| is_physical).unwrap_or(0.0).clamp(0.0, 1.0),
            roughness: number(&pbr.roughness).unwrap_or(1.0).clamp(least_roughness, 1.0),
            emission,
            emission_strength: number(&pbr.emission_factor).unwrap_or(1.0).max(0.0),
            alpha: match (has_holes, opacity < 1.0) {
                (true, _) => Alpha::Mask,
                (false, true) => Alpha::Blend,
                (false, false) => Alpha::Opaque,
            },
            is_double_sided: true,
            maps,
            ..Material::default()
        }
    }

    fn map(&mut self, texture: &Texture) -> Option<Map> {
        let path = textures::written(texture);
        if !self.bitmaps.contains_key(&path) {
            let added = self.bitmap(texture).map_err(|cause| {
                let warning =
                    format!("the image {path:?}: {cause}, so it is drawn without that texture");
                self.appearance.warnings.push(warning);
            });
            self.bitmaps.insert(path.clone(), added.ok());
        }
        let ufbx::Transform { translation, scale, .. } = texture.uv_transform;
        let (scale, offset) = (
            Vec2::new(scale.x as f32, scale.y as f32),
            Vec2::new(translation.x as f32, (1.0 - scale.y - translation.y) as f32),
        );
        let wrap = [texture.wrap_u, texture.wrap_v]
            .map(|mode| if mode == WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
        let plain = Map { wrap, ..Map::of(self.bitmaps[&path]?) };
        Some(if (scale + offset).is_finite() { Map { scale, offset, ..plain } } else { plain })
    }

    fn bitmap(&mut self, texture: &Texture) -> Result<usize, String> {
        let bitmap = if texture.content.is_empty() {
            let path = textures::find(self.file, texture).ok_or("it was not found")?;
            let bytes = self.file.sibling(&path).and_then(|image| image.read());
            Bitmap::decode(&bytes.map_err(|it| it.message().to_owned())?, &mut self.pixels)
        } else {
            Bitmap::decode(&texture.content, &mut self.pixels)
        };
        self.appearance.bitmaps.push(bitmap?);
        Ok(self.appearance.bitmaps.len() - 1)
    }
}
