//! Unity's materials, by the properties that its standard shaders share in all three pipelines.

use std::path::Path;

use glam::{Vec2, Vec3, Vec4};
use timeline_model::appearance::{Alpha, Appearance, Bitmap, Map, MapKind, Material};

use super::super::asset::Data;
use super::super::class;
use super::super::model_file::ModelFile;
use super::super::project::{self, Found};
use super::ModelBuilder;
use crate::document::Value;
use crate::files::import::on_disk;

/// Images are halved until no side is longer, since each actor's model holds its own.
const LONGEST_SIDE: usize = 1024;
/// The GUID of the shaders and materials that come with Unity.
const BUILT_IN: &str = "0000000000000000f000000000000000";

/// A model file's own material: the file, what it looks like, and the material's index.
type FileMaterial<'a> = (&'a ModelFile, &'a Appearance, usize);

impl ModelBuilder<'_> {
    /// The index of the material that a renderer assigns, or else of the mesh's own.
    pub(super) fn material(&mut self, assigned: &Value, own: Option<FileMaterial>) -> usize {
        let path = self.project.locate(assigned).ok();
        if let Some(path) = path.as_deref().filter(|path| project::is_text(path)) {
            return self.material_at(path);
        } else if let Some((file, appearance)) = path.and_then(|_| self.model(assigned).ok()) {
            let names = file.facts().map_or(&[][..], |facts| &facts.materials);
            if let Some(index) =
                names.iter().position(|it| file.is_named(assigned.id(), class::MATERIAL, it))
            {
                return self.own_material((&file, &appearance, index));
            }
        }
        match own.filter(|_| assigned.guid() != Some(BUILT_IN)) {
            Some(own) => self.own_material(own),
            None => self.add_material(String::new(), |_| plain()),
        }
    }

    /// The import settings may put one of the project's materials in its place.
    fn own_material(&mut self, (file, appearance, index): FileMaterial) -> usize {
        let name =
            file.facts().and_then(|facts| facts.materials.get(index)).map_or("", String::as_str);
        let mut remaps = file.settings.list("externalObjects").iter();
        let remap = remaps.find(|remap| remap.field("first").text("name") == name);
        let remap = remap.and_then(|it| self.project.locate(it.field("second")).ok());
        let goes_by_name = file.settings.field("materials").text("materialLocation") == "0";
        let namesake =
            || goes_by_name.then(|| self.project.nearest(&format!("{name}.mat"), &file.path))?;
        if let Some(path) = remap.or_else(namesake) {
            return self.material_at(&path);
        }
        self.add_material(format!("{} {index}", file.guid), |builder| {
            let mut material = Material { is_double_sided: false, ..appearance.materials[index] };
            for map in material.maps.iter_mut().flatten() {
                let key = format!("{} {}", file.guid, map.bitmap);
                map.bitmap =
                    builder.add_bitmap(key, || shrunk(appearance.bitmaps[map.bitmap].clone()));
            }
            material
        })
    }

    fn add_material(&mut self, key: String, make: impl FnOnce(&mut Self) -> Material) -> usize {
        if !self.materials.contains_key(&key) {
            let material = make(self);
            self.materials.insert(key.clone(), self.appearance.materials.len());
            self.appearance.materials.push(material);
        }
        self.materials[&key]
    }

    fn add_bitmap(&mut self, key: String, make: impl FnOnce() -> Bitmap) -> usize {
        *self.bitmaps.entry(key).or_insert_with(|| {
            self.appearance.bitmaps.push(make());
            self.appearance.bitmaps.len() - 1
        })
    }

    fn material_at(&mut self, path: &Path) -> usize {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        self.add_material(path.display().to_string(), |builder| {
            let read = builder.project.open(path).and_then(|file| {
                let id = file.ids_of_class(class::MATERIAL).next().ok_or("its file holds none")?;
                file.object(id).map(Option::unwrap_or_default).map_err(|error| error.to_string())
            });
            read.map(|fields| builder.convert(&name, &fields)).unwrap_or_else(|cause| {
                builder.notes.add("material", &name, format_args!("it is plain grey: {cause}"));
                plain()
            })
        })
    }

    fn convert(&mut self, name: &str, fields: &Value) -> Material {
        // A material keeps the properties of shaders that it once had, and the built-in ones use the oldest names.
        let is_built_in = fields.field("m_Shader").guid() == Some(BUILT_IN);
        let all = |list: &'static str, names: &'static [&'static str]| {
            let entries = fields.field("m_SavedProperties").list(list);
            let names = &names[if is_built_in { names.len() - 1 } else { 0 }..];
            names.iter().filter_map(move |name| {
                entries.iter().find_map(|entry| {
                    entry.get(name).or(entry
                        .get("second")
                        .filter(|_| entry.field("first").text("name") == *name))
                })
            })
        };
        let number = |names| all("m_Floats", names).find_map(Value::as_f64).map(|it| it as f32);
        let colour = |names| all("m_Colors", names).next().map(linear);
        let texture =
            |names| all("m_TexEnvs", names).find(|it| it.field("m_Texture").guid().is_some());
        let keywords = fields.list("m_ValidKeywords").iter().filter_map(Value::spelling);
        let glows =
            keywords.chain(fields.text("m_ShaderKeywords").split(' ')).any(|it| it == "_EMISSION");
        let emission =
            colour(&["_EmissionColor"]).filter(|_| glows).map_or(Vec3::ZERO, Vec4::truncate);

        let mut material = Material {
            base_colour: colour(&["_BaseColor", "_Color"]).unwrap_or(Vec4::ONE),
            metallic: number(&["_Metallic"]).unwrap_or(0.0).clamp(0.0, 1.0),
            roughness: 1.0 - number(&["_Smoothness", "_Glossiness"]).unwrap_or(0.0).clamp(0.0, 1.0),
            alpha: match fields.field("stringTagMap").text("RenderType") {
                "TransparentCutout" => Alpha::Mask,
                "Transparent" => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            alpha_cutoff: number(&["_AlphaCutoff", "_Cutoff"]).unwrap_or(0.5).clamp(0.0, 1.0),
            is_double_sided: !is_built_in && number(&["_CullMode", "_Cull"]) == Some(0.0),
            ..Material::default()
        };
        // Beside a map these two are factors on it, and alone would make a mirror.
        if texture(&["_MaskMap", "_MetallicGlossMap"]).is_some() {
            (material.metallic, material.roughness) = (0.0, 0.7);
        }
        let base = texture(&["_BaseColorMap", "_BaseMap", "_MainTex"]);
        material.maps[MapKind::BaseColour as usize] = base.and_then(|it| self.map(name, it));
        let glow = texture(&["_EmissionMap"])
            .filter(|_| emission != Vec3::ZERO)
            .map(|it| self.map(name, it));
        material.emission = if glow == Some(None) { Vec3::ZERO } else { emission };
        material.maps[MapKind::Emission as usize] = glow.flatten();
        if base.is_none() && colour(&["_BaseColor", "_Color"]).is_none() {
            self.notes.add(
                "material",
                name,
                "its shader has none of the usual properties, so it is plain grey",
            );
            return plain();
        }
        material
    }

    fn map(&mut self, material: &str, slot: &Value) -> Option<Map> {
        let texture = slot.field("m_Texture");
        let decode = || -> Found<Bitmap> {
            let path = self.project.locate(texture)?;
            let bytes = on_disk(&path).read().map_err(|problem| problem.message().to_owned())?;
            Bitmap::decode(&bytes, &mut 0)
                .map(shrunk)
                .map_err(|cause| format!("`{}`: {cause}", path.display()))
        };
        let guid = texture.guid().filter(|guid| *guid != BUILT_IN)?;
        let image = self.decoded.images.entry(guid.to_owned()).or_insert_with(decode).clone();
        let image = image
            .map_err(|cause| {
                self.notes.add("material", material, format_args!("a texture is left out: {cause}"))
            })
            .ok()?;
        let pair = |key, usual| {
            let part = |axis| slot.field(key).number(axis).unwrap_or(usual).clamp(-1e6, 1e6) as f32;
            Vec2::new(part("x"), part("y"))
        };
        let (scale, offset) = (pair("m_Scale", 1.0), pair("m_Offset", 0.0));
        // Unity's coordinates run up the image.
        let offset = offset.with_y(1.0 - scale.y - offset.y);
        Some(Map { scale, offset, ..Map::of(self.add_bitmap(guid.to_owned(), || image)) })
    }
}

fn plain() -> Material {
    Material { base_colour: Vec4::new(0.6, 0.6, 0.6, 1.0), ..Material::default() }
}

/// Unity stores a material's colours in sRGB.
fn linear(colour: &Value) -> Vec4 {
    let [red, green, blue, opacity] =
        ["r", "g", "b", "a"].map(|it| colour.number(it).unwrap_or(1.0).clamp(0.0, 1.0) as f32);
    let decode =
        |it: f32| if it <= 0.04045 { it / 12.92 } else { libm::powf((it + 0.055) / 1.055, 2.4) };
    Vec4::new(decode(red), decode(green), decode(blue), opacity).min(Vec4::ONE)
}

fn shrunk(mut image: Bitmap) -> Bitmap {
    while image.width.max(image.height) > LONGEST_SIDE {
        let (width, height) = (image.width.div_ceil(2), image.height.div_ceil(2));
        let mut pixels = Vec::with_capacity(width * height);
        for rows in image.pixels.chunks(2 * image.width) {
            let (upper, lower) = (&rows[..image.width], &rows[rows.len() - image.width..]);
            for (upper, lower) in upper.chunks(2).zip(lower.chunks(2)) {
                let last = upper.len() - 1;
                let (a, b, c, d) = (upper[0], upper[last], lower[0], lower[last]);
                let mean = |at: usize| {
                    ((a[at] as u16 + b[at] as u16 + c[at] as u16 + d[at] as u16 + 2) / 4) as u8
                };
                pixels.push([mean(0), mean(1), mean(2), mean(3)]);
            }
        }
        image = Bitmap { width, height, pixels };
    }
    image
}
