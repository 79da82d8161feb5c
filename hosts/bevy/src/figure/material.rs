//! A model's materials and images as Bevy's.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::math::Affine2;
use bevy::mesh::UvChannel;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, Face, TextureDimension, TextureFormat};
use timeline_tracks::files::appearance::{Alpha, Bitmap, Map, MapKind, Material, Wrap};

use super::Store;

/// The images made so far. The pieces of a kit often each hold a copy of one.
#[derive(Default)]
pub(crate) struct Textures(Vec<(Sampling, Bitmap, Handle<Image>)>);

#[derive(Clone, Copy, PartialEq)]
struct Sampling {
    is_srgb: bool,
    wrap: [Wrap; 2],
    is_pixelated: bool,
}

impl Textures {
    fn share(&mut self, bitmap: &Bitmap, sampling: Sampling, store: &mut Store) -> Handle<Image> {
        let known = self.0.iter().find(|it| it.0 == sampling && it.1 == *bitmap);
        known.map(|it| it.2.clone()).unwrap_or_else(|| {
            let handle = store.add(image(bitmap, sampling));
            self.0.push((sampling, bitmap.clone(), handle.clone()));
            handle
        })
    }
}

fn image(bitmap: &Bitmap, sampling: Sampling) -> Image {
    let (width, height) = (bitmap.width as u32, bitmap.height as u32);
    let mut image = Image::new(
        Extent3d { width, height, depth_or_array_layers: 1 },
        TextureDimension::D2,
        bitmap.pixels.as_flattened().to_vec(),
        if sampling.is_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm },
        RenderAssetUsages::RENDER_WORLD,
    );
    // Bevy makes no mipmaps, and a distant surface shimmers without them.
    let mut level = halve(bitmap, sampling.is_srgb);
    while let Some(smaller) = level {
        image.data.get_or_insert_default().extend(smaller.pixels.as_flattened());
        image.texture_descriptor.mip_level_count += 1;
        level = halve(&smaller, sampling.is_srgb);
    }
    let [address_mode_u, address_mode_v] = sampling.wrap.map(|wrap| match wrap {
        Wrap::Repeat => ImageAddressMode::Repeat,
        Wrap::Mirror => ImageAddressMode::MirrorRepeat,
        Wrap::Clamp => ImageAddressMode::ClampToEdge,
    });
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if sampling.is_pixelated {
            ImageFilterMode::Nearest
        } else {
            ImageFilterMode::Linear
        },
        ..ImageSamplerDescriptor::linear()
    });
    image
}

/// The next level of a mipmap, unless this is the last. sRGB is averaged as squares, which is close to light.
fn halve(bitmap: &Bitmap, is_srgb: bool) -> Option<Bitmap> {
    let &Bitmap { width, height, ref pixels } = bitmap;
    if width == 1 && height == 1 {
        return None;
    }
    let mut half =
        Bitmap { width: (width / 2).max(1), height: (height / 2).max(1), pixels: Vec::new() };
    let (across, down) = (usize::from(width > 1), if height > 1 { width } else { 0 });
    for row in 0..half.height {
        half.pixels.extend((0..half.width).map(|column| {
            let at = 2 * (row * width + column);
            let mean = |channel: usize, is_squared: bool| {
                let value = |at: usize| f32::from(pixels[at][channel]);
                let (a, b, c, d) =
                    (value(at), value(at + across), value(at + down), value(at + down + across));
                let mean = if is_squared {
                    (a * a + b * b + c * c + d * d).sqrt() / 2.0
                } else {
                    (a + b + c + d) / 4.0
                };
                (mean + 0.5) as u8
            };
            [mean(0, is_srgb), mean(1, is_srgb), mean(2, is_srgb), mean(3, false)]
        }));
    }
    Some(half)
}

pub(super) fn convert(
    material: &Material,
    bitmaps: &[Bitmap],
    store: &mut Store,
    textures: &mut Textures,
) -> StandardMaterial {
    let mut texture = |kind: MapKind| {
        let Some(Map { bitmap, set, wrap, is_pixelated, .. }) = material.maps[kind as usize] else {
            return (None, UvChannel::Uv0);
        };
        let is_srgb = matches!(kind, MapKind::BaseColour | MapKind::Emission);
        let image =
            textures.share(&bitmaps[bitmap], Sampling { is_srgb, wrap, is_pixelated }, store);
        (Some(image), if set == 0 { UvChannel::Uv0 } else { UvChannel::Uv1 })
    };
    let mut it = StandardMaterial {
        double_sided: material.is_double_sided,
        cull_mode: (!material.is_double_sided).then_some(Face::Back),
        unlit: material.is_unlit,
        ..default()
    };
    (it.base_color_texture, it.base_color_channel) = texture(MapKind::BaseColour);
    (it.metallic_roughness_texture, it.metallic_roughness_channel) =
        texture(MapKind::MetallicRoughness);
    (it.emissive_texture, it.emissive_channel) = texture(MapKind::Emission);
    (it.normal_map_texture, it.normal_map_channel) = texture(MapKind::Normal);
    (it.occlusion_texture, it.occlusion_channel) = texture(MapKind::Occlusion);
    set_values(&mut it, material);
    it
}

/// Sets all that a property can drive.
pub(super) fn set_values(it: &mut StandardMaterial, material: &Material) {
    let emission = material.emission * material.emission_strength;
    it.base_color = LinearRgba::from_f32_array(material.base_colour.to_array()).into();
    it.emissive = LinearRgba::from_f32_array_no_alpha(emission.to_array());
    (it.metallic, it.perceptual_roughness) = (material.metallic, material.roughness);
    it.specular_transmission = material.transmission;
    it.alpha_mode = match material.alpha {
        Alpha::Opaque => AlphaMode::Opaque,
        Alpha::Mask => AlphaMode::Mask(material.alpha_cutoff),
        Alpha::Blend => AlphaMode::Blend,
    };
    // Bevy has one transform for all of a material's maps.
    if let Some(Map { scale, rotation, offset, .. }) = material.maps.iter().flatten().next() {
        let [scale, offset] = [scale, offset].map(|it| it.to_array().into());
        it.uv_transform = Affine2::from_scale_angle_translation(scale, -rotation, offset);
    }
}
