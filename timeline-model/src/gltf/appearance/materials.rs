//! Materials, and the images of their maps.

use glam::{Vec2, Vec4};

use super::{Decoder, tables};
use crate::appearance::{Alpha, Bitmap, Map, MapKind, Material, Wrap};
use crate::gltf::error::{GltfError, JsonPath, Result, entry};

const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

impl Decoder<'_> {
    /// The index in the appearance of the file's material, or of a plain one.
    pub(super) fn material(&mut self, index: Option<usize>, from: JsonPath) -> usize {
        if let Some(&added) = self.materials.get(&index) {
            return added;
        }
        let mut material = Material::default();
        let mut in_file = None;
        if let Some(index) = index {
            match entry(&self.scene.materials, "materials", index, from) {
                Ok(written) => {
                    material = self.convert(written, &format_args!("materials[{index}]"));
                    in_file = Some(index);
                }
                Err(cause) => self.warn(cause, "it is drawn white"),
            }
        }
        *self.materials.entry(index).or_insert(self.appearance.add_material(material, in_file))
    }

    fn convert(&mut self, written: &tables::Material, place: JsonPath) -> Material {
        let (pbr, extensions) = (&written.pbr_metallic_roughness, &written.extensions);
        let (mut colour, mut colour_map) = (pbr.base_color_factor, &pbr.base_color_texture);
        let (mut metallic, mut roughness) = (pbr.metallic_factor, pbr.roughness_factor);
        // The older model, where a file has nothing else. Its specular colour is not used.
        if let (Some(older), None, None) = (&extensions.specular_glossiness, colour, colour_map) {
            (colour, colour_map) = (older.diffuse_factor, &older.diffuse_texture);
            let glossiness = older.glossiness_factor.unwrap_or(1.0);
            (metallic, roughness) = (Some(0.0), Some((1.0 - glossiness).max(0.4)));
        }
        let maps = [
            colour_map,
            &pbr.metallic_roughness_texture,
            &written.emissive_texture,
            &written.normal_texture,
            &written.occlusion_texture,
        ];
        let maps = maps.map(|map| {
            self.map(map.as_ref()?, place).unwrap_or_else(|cause| {
                self.warn(cause, "it is drawn without that texture");
                None
            })
        });
        // These factors are usually 1 beside a map, and alone would make a mirror or a lamp.
        let is_lost =
            |written: &Option<_>, kind| written.is_some() && maps[kind as usize].is_none();
        if is_lost(&pbr.metallic_roughness_texture, MapKind::MetallicRoughness) {
            metallic = Some(0.0);
        }
        let glows = !is_lost(&written.emissive_texture, MapKind::Emission);
        Material {
            base_colour: colour.map_or(Vec4::ONE, Vec4::from),
            metallic: metallic.unwrap_or(1.0),
            roughness: roughness.unwrap_or(1.0),
            emission: written.emissive_factor.into(),
            emission_strength: extensions.emission.emissive_strength.unwrap_or(1.0)
                * f32::from(glows),
            transmission: extensions.transmission.transmission_factor,
            normal_scale: written.normal_texture.as_ref().and_then(|it| it.scale).unwrap_or(1.0),
            occlusion_strength: (written.occlusion_texture.as_ref())
                .and_then(|it| it.strength)
                .unwrap_or(1.0),
            alpha: match written.alpha_mode.as_deref() {
                Some("MASK") => Alpha::Mask,
                Some("BLEND") => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            alpha_cutoff: written.alpha_cutoff.unwrap_or(0.5),
            is_double_sided: written.double_sided,
            is_unlit: extensions.unlit.is_some(),
            maps,
        }
    }

    /// `None` if its image cannot be decoded, which has been warned of.
    fn map(&mut self, used: &tables::TextureUse, from: JsonPath) -> Result<Option<Map>> {
        let texture = entry(&self.scene.textures, "textures", used.index, from)?;
        let place = &format_args!("textures[{}]", used.index);
        let sampler = texture.sampler.map(|it| entry(&self.scene.samplers, "samplers", it, place));
        let plain = tables::Sampler::default();
        let sampler = sampler.transpose()?.unwrap_or(&plain);
        let image = (texture.extensions.webp.source.or(texture.source))
            .or(texture.extensions.basis.source)
            .ok_or_else(|| GltfError::invalid(place, "has no PNG, JPEG or WebP `source`"))?;
        if !self.bitmaps.contains_key(&image) {
            let added = self.bitmap(image, place);
            let added = added.map_err(|it| self.warn(it, "it is drawn without that texture")).ok();
            self.bitmaps.insert(image, added);
        }
        let transform = &used.extensions.transform;
        Ok(self.bitmaps[&image].map(|bitmap| Map {
            bitmap,
            set: transform.tex_coord.unwrap_or(used.tex_coord),
            scale: transform.scale.map_or(Vec2::ONE, Vec2::from),
            rotation: transform.rotation,
            offset: transform.offset.into(),
            wrap: [sampler.wrap_s, sampler.wrap_t].map(|code| match code {
                CLAMP_TO_EDGE => Wrap::Clamp,
                MIRRORED_REPEAT => Wrap::Mirror,
                _ => Wrap::Repeat,
            }),
            is_pixelated: sampler.mag_filter == NEAREST,
        }))
    }

    fn bitmap(&mut self, index: usize, from: JsonPath) -> Result<usize> {
        let image = entry(&self.scene.images, "images", index, from)?;
        let (place, buffers) = (&format_args!("images[{index}]"), &mut self.accessors.buffers);
        let bitmap = match (&image.uri, image.buffer_view) {
            (_, Some(view)) => Bitmap::decode(buffers.view(view, place)?.0, &mut self.pixels),
            (Some(uri), None) => Bitmap::decode(&buffers.uri(uri, place)?, &mut self.pixels),
            (None, None) => Err("has neither a `uri` nor a `bufferView`".into()),
        };
        self.appearance.bitmaps.push(bitmap.map_err(|cause| GltfError::invalid(place, cause))?);
        Ok(self.appearance.bitmaps.len() - 1)
    }
}
