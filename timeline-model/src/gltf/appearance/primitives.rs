//! Gathers a primitive's indices, vertex attributes and morph targets.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use glam::{Vec2, Vec3, Vec4};

use super::topology::{self, Elements};
use super::{Decoder, Numbers, tables};
use crate::appearance::{Displacement, Influence, MAX_TRIANGLES, MAX_VERTICES, Primitive};
use crate::gltf::error::{JsonPath, Result, bail, entry};

/// Where one primitive's vertices come from.
struct Vertices<'a> {
    /// The accessor of each attribute, by its name.
    attributes: &'a HashMap<String, usize>,
    /// Attributes that Draco held. The others are in accessors.
    unpacked: HashMap<String, Numbers>,
    /// How many each attribute has.
    count: usize,
    /// Those that the indices refer to. Many primitives may share one long list.
    used: Range<usize>,
    place: JsonPath<'a>,
}

impl Decoder<'_> {
    /// The primitive or, if it cannot be decoded, the box that the file says it fills.
    pub(super) fn primitive_or_box(
        &mut self,
        written: &tables::Primitive,
        place: JsonPath,
    ) -> Option<Primitive> {
        let positions = *written.attributes.get("POSITION")?;
        let material = self.material(written.material, place);
        let cause = match self.primitive(written, positions, place) {
            Ok(primitive) => return Some(Primitive { material, ..primitive }),
            Err(cause) => cause,
        };
        let corner = |written: &[Option<f32>]| {
            let mut corner = [(*written.first()?)?, (*written.get(1)?)?, (*written.get(2)?)?];
            self.accessors.normalise(positions, &mut corner, place).ok()?;
            Some(Vec3::from(corner)).filter(|corner| corner.is_finite())
        };
        let extent = self.scene.accessors.get(positions);
        let corners = extent.and_then(|it| Some((corner(&it.min)?, corner(&it.max)?)));
        self.warn(cause, if corners.is_some() { "it is drawn as a box" } else { "it is left out" });
        corners.map(|(min, max)| Primitive::cuboid(min, max, material))
    }

    fn primitive(
        &mut self,
        written: &tables::Primitive,
        positions: usize,
        place: JsonPath,
    ) -> Result<Primitive> {
        self.refuse_over(MAX_VERTICES, "vertices", positions, place)?;
        let draco = written.extensions.draco.as_ref();
        let draco = draco.map(|it| self.draco(it, &written.attributes, place)).transpose()?;
        let mode = written.mode.filter(|_| draco.is_none()).unwrap_or(4);
        let (indices, unpacked) = draco.map(|it| (it.indices, it.attributes)).unzip();
        let (attributes, unpacked) = (&written.attributes, unpacked.unwrap_or_default());
        let mut vertices = Vertices { attributes, unpacked, count: 0, used: 0..0, place };
        let (numbers, width) = &*self.attribute(&vertices, "POSITION", positions)?;
        vertices.count = numbers.len() / width;
        let mut indices = match (indices, written.indices) {
            (Some(indices), _) => indices,
            (None, Some(accessor)) => self.indices(accessor, place)?,
            (None, None) => (0..vertices.count as u32).collect(),
        };
        let (Some(&first), Some(&last)) = (indices.iter().min(), indices.iter().max()) else {
            return Ok(Primitive::default());
        };
        if last as usize >= vertices.count {
            bail!(place, "refers to vertex {last}, and there are {}", vertices.count);
        }
        vertices.used = first as usize..last as usize + 1;
        indices.iter_mut().for_each(|index| *index -= first);

        let primitive = self.vertices(written, &vertices)?;
        match topology::elements(mode, &indices) {
            Some(Elements::Triangles(triangles)) => Ok(Primitive { triangles, ..primitive }),
            Some(Elements::Lines(lines)) => {
                let each = 16 + 2 * primitive.influences.len() / primitive.positions.len();
                let each = each + 7 * primitive.morph_targets.len();
                let count = (lines.len() * topology::VERTICES_PER_LINE) as u64;
                self.accessors.spend(count.saturating_mul(each as u64), place)?;
                Ok(topology::thicken(&primitive, &lines))
            }
            None => bail!(place, "{mode} is not a `mode`"),
        }
    }

    fn refuse_over(&self, limit: u64, what: &str, accessor: usize, place: JsonPath) -> Result<()> {
        match entry(&self.tables.accessors, "accessors", accessor, place)?.count {
            count if count > limit => bail!(place, "has {count} {what}, over the limit of {limit}"),
            _ => Ok(()),
        }
    }

    fn indices(&mut self, accessor: usize, place: JsonPath) -> Result<Vec<u32>> {
        self.refuse_over(3 * MAX_TRIANGLES, "indices", accessor, place)?;
        // An `f32` holds every index below `MAX_VERTICES` exactly, and leaves the others out of range.
        match self.accessors.read(accessor, place)? {
            (numbers, 1) if numbers.iter().all(|number| *number >= 0.0) => {
                Ok(numbers.into_iter().map(|number| number as u32).collect())
            }
            _ => bail!(place, "its `indices` are not unsigned scalars"),
        }
    }

    fn vertices(&mut self, written: &tables::Primitive, from: &Vertices) -> Result<Primitive> {
        let colour = |it: &[f32]| Vec4::new(it[0], it[1], it[2], it.get(3).copied().unwrap_or(1.0));
        let mut primitive = Primitive {
            positions: self.gather(from, "POSITION", 3, Vec3::from_slice)?,
            normals: self.gather(from, "NORMAL", 3, Vec3::from_slice)?,
            colours: self.gather(from, "COLOR_0", 3, colour)?,
            influences: self.influences(from)?,
            ..Primitive::default()
        };
        let sets = (0..).map(|set| format!("TEXCOORD_{set}"));
        for name in sets.take_while(|name| from.attributes.contains_key(name)) {
            primitive.coordinates.push(self.gather(from, &name, 2, Vec2::from_slice)?);
        }
        for attributes in &written.targets {
            // Draco never holds morph targets.
            let from =
                Vertices { attributes, unpacked: HashMap::new(), used: from.used.clone(), ..*from };
            let positions = self.gather(&from, "POSITION", 3, Vec3::from_slice)?;
            let normals = self.gather(&from, "NORMAL", 3, Vec3::from_slice)?;
            let moved = (0..positions.len().max(normals.len())).map(|vertex| Displacement {
                vertex: vertex as u32,
                position: positions.get(vertex).copied().unwrap_or_default(),
                normal: normals.get(vertex).copied().unwrap_or_default(),
            });
            let moved = moved.filter(|it| it.position != Vec3::ZERO || it.normal != Vec3::ZERO);
            primitive.morph_targets.push(moved.collect());
        }
        Ok(primitive)
    }

    /// Every set of four joints and weights, with each vertex's weights scaled to add up to 1.
    fn influences(&mut self, from: &Vertices) -> Result<Vec<Influence>> {
        let mut sets = Vec::new();
        loop {
            let [joints, weights] = ["JOINTS", "WEIGHTS"].map(|name| {
                self.gather(from, &format!("{name}_{}", sets.len()), 4, Vec4::from_slice)
            });
            match (joints?, weights?) {
                (joints, weights) if joints.is_empty() || weights.is_empty() => break,
                set => sets.push(set),
            }
        }
        let mut influences = Vec::with_capacity(from.used.len() * 4 * sets.len());
        for vertex in (0..from.used.len()).filter(|_| !sets.is_empty()) {
            let first = influences.len();
            for (joints, weights) in &sets {
                let pairs = joints[vertex].to_array().into_iter().zip(weights[vertex].to_array());
                let influence = |(joint, weight): (f32, f32)| Influence {
                    joint: joint as u16,
                    weight: weight.max(0.0),
                };
                influences.extend(pairs.map(influence));
            }
            let own: &mut [Influence] = &mut influences[first..];
            match own.iter().map(|it| it.weight).sum::<f32>() {
                0.0 => own[0].weight = 1.0,
                total => own.iter_mut().for_each(|it| it.weight /= total),
            }
        }
        Ok(influences)
    }

    /// One attribute of the vertices in use, each of at least `width` numbers. Empty if it is absent.
    fn gather<T>(
        &mut self,
        from: &Vertices,
        name: &str,
        width: usize,
        convert: impl Fn(&[f32]) -> T,
    ) -> Result<Vec<T>> {
        let Some(&accessor) = from.attributes.get(name) else { return Ok(Vec::new()) };
        let (numbers, found) = &*self.attribute(from, name, accessor)?;
        if *found < width || numbers.len() != from.count * found {
            bail!(
                from.place,
                "its {name} lacks {width} numbers for each of {} vertices",
                from.count
            );
        }
        self.accessors.spend((from.used.len() * width) as u64, from.place)?;
        Ok(numbers[from.used.start * found..from.used.end * found]
            .chunks_exact(*found)
            .map(convert)
            .collect())
    }

    fn attribute(&mut self, from: &Vertices, name: &str, accessor: usize) -> Result<Numbers> {
        if let Some(numbers) = from.unpacked.get(name).or(self.numbers.get(&accessor)) {
            return Ok(numbers.clone());
        }
        self.refuse_over(MAX_VERTICES, "vertices", accessor, from.place)?;
        let numbers = Rc::new(self.accessors.read(accessor, from.place)?);
        Ok(self.numbers.entry(accessor).or_insert(numbers).clone())
    }
}
