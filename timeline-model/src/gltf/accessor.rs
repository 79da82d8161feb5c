//! Decodes accessors to floats: any component type, strided or sparse.

use super::buffers::Buffers;
use super::error::{GltfError, JsonPath, Result, bail, entry};
use super::tables::{Sparse, Tables};

/// A file may decode to this many numbers whatever its size.
const FREE_NUMBERS: u64 = 8 << 20;
/// Beyond those, this many are allowed for each byte of the file. Sparse keys and keys that many
/// channels share take more room decoded than stored, and without a bound a small file could
/// ask for any amount of memory.
const NUMBERS_PER_BYTE: u64 = 4;

pub struct Accessors<'a> {
    tables: &'a Tables,
    pub buffers: Buffers<'a>,
    file_bytes: u64,
    spent: u64,
    /// In place of the limit that goes by the size of the file.
    limit: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn new(code: u32, place: JsonPath) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => bail!(place, "{code} is not a `componentType`"),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The value that `bytes` begin with. An `f64` holds every one exactly.
    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => f64::from(bytes[0] as i8),
            Self::U8 => f64::from(bytes[0]),
            Self::I16 => f64::from(i16::from_le_bytes([bytes[0], bytes[1]])),
            Self::U16 => f64::from(u16::from_le_bytes([bytes[0], bytes[1]])),
            Self::U32 => f64::from(u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])),
            Self::F32 => f64::from(f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])),
        }
    }

    fn normalise(self, value: f64) -> f64 {
        match self {
            Self::I8 => (value / 127.0).max(-1.0),
            Self::U8 => value / 255.0,
            Self::I16 => (value / 32767.0).max(-1.0),
            Self::U16 => value / 65535.0,
            Self::U32 => value / f64::from(u32::MAX),
            Self::F32 => value,
        }
    }
}

/// How one accessor's elements are stored.
#[derive(Clone, Copy)]
struct Element {
    component: Component,
    normalised: bool,
    width: usize,
}

impl Element {
    fn size(self) -> usize {
        self.component.size() * self.width
    }

    fn decode(self, bytes: &[u8], out: &mut [f32]) {
        if self.component == Component::F32 {
            let numbers = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes);
            return out.iter_mut().zip(numbers).for_each(|(out, number)| *out = number);
        }
        for (bytes, out) in bytes.chunks_exact(self.component.size()).zip(out) {
            let value = self.component.read(bytes);
            *out = if self.normalised { self.component.normalise(value) } else { value } as f32;
        }
    }
}

impl<'a> Accessors<'a> {
    pub fn new(tables: &'a Tables, buffers: Buffers<'a>, file_bytes: usize) -> Self {
        Self { tables, buffers, file_bytes: file_bytes as u64, spent: 0, limit: None }
    }

    /// Counts `numbers` against what this file may decode to, before they are allocated.
    pub fn spend(&mut self, numbers: u64, place: JsonPath) -> Result<()> {
        let bytes = self.file_bytes + self.buffers.external_bytes;
        let limit = self.limit.unwrap_or(FREE_NUMBERS + NUMBERS_PER_BYTE * bytes);
        let spent = self.spent.saturating_add(numbers);
        if spent > limit {
            let basis =
                if self.limit.is_none() { format!(" for {bytes} bytes") } else { String::new() };
            bail!(
                place,
                "would take the model to {spent} numbers, over the limit of {limit}{basis}"
            );
        }
        self.spent = spent;
        Ok(())
    }

    /// The numbers of the accessor that `from` refers to, all finite, and how many make an element.
    pub fn read(&mut self, index: usize, from: JsonPath) -> Result<(Vec<f32>, usize)> {
        let accessor = entry(&self.tables.accessors, "accessors", index, from)?;
        let place = &format_args!("accessors[{index}]");
        let component = Component::new(accessor.component_type, place)?;
        let width = match (accessor.shape.as_str(), component) {
            ("SCALAR", _) => 1,
            ("VEC2", _) => 2,
            ("VEC3", _) => 3,
            ("VEC4", _) | ("MAT2", Component::F32) => 4,
            ("MAT3", Component::F32) => 9,
            ("MAT4", _) => 16,
            (shape, _) => bail!(place, "cannot read a {shape:?}"),
        };
        let element = Element { component, normalised: accessor.normalized, width };
        let (offset, count) = (accessor.byte_offset, accessor.count);
        if let Some(view) = accessor.buffer_view {
            self.elements(view, offset, count, element.size(), place).map(drop)?;
        }
        self.spend(count.saturating_mul(width as u64), place)?;

        let mut numbers = vec![0.0; count as usize * width];
        if let Some(view) = accessor.buffer_view {
            let stored = self.elements(view, offset, count, element.size(), place)?;
            for (bytes, out) in stored.zip(numbers.chunks_exact_mut(width)) {
                element.decode(bytes, out);
            }
        }
        if let Some(sparse) = &accessor.sparse {
            self.substitute(sparse, element, &mut numbers, &format_args!("{place}.sparse"))?;
        }
        if let Some(at) = numbers.iter().position(|number| !number.is_finite()) {
            return Err(GltfError::invalid(place, format!("element {} is not finite", at / width)));
        }
        Ok((numbers, width))
    }

    fn substitute(
        &mut self,
        Sparse { count, indices, values }: &Sparse,
        element: Element,
        numbers: &mut [f32],
        place: JsonPath,
    ) -> Result<()> {
        let elements = numbers.len() / element.width;
        if *count > elements as u64 {
            bail!(place, "replaces {count} of {elements} elements");
        }
        let index = Component::new(indices.component_type, place)?;
        if !matches!(index, Component::U8 | Component::U16 | Component::U32) {
            bail!(place, "its indices are not unsigned integers");
        }
        let targets: Vec<usize> = self
            .elements(indices.buffer_view, indices.byte_offset, *count, index.size(), place)?
            .map(|bytes| index.read(bytes) as usize)
            .collect();
        let stored =
            self.elements(values.buffer_view, values.byte_offset, *count, element.size(), place)?;
        for (target, bytes) in targets.into_iter().zip(stored) {
            if target >= elements {
                bail!(place, "replaces element {target}, and there are {elements}");
            }
            element.decode(bytes, &mut numbers[target * element.width..][..element.width]);
        }
        Ok(())
    }

    /// The bytes from each of `count` elements on, having checked that all lie within the view.
    fn elements(
        &mut self,
        view: usize,
        offset: u64,
        count: u64,
        size: usize,
        place: JsonPath,
    ) -> Result<impl Iterator<Item = &[u8]>> {
        let (bytes, stride) = self.buffers.view(view, place)?;
        let (size, length) = (size as u64, bytes.len() as u64);
        let stride = stride.unwrap_or(size);
        if stride < size {
            bail!(place, "its elements of {size} bytes overlap at a `byteStride` of {stride}");
        }
        let span =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        if offset.saturating_add(span) > length {
            bail!(
                place,
                "{count} elements from byte {offset} do not fit in the {length} bytes of bufferViews[{view}]"
            );
        }
        Ok((0..count).map(move |element| &bytes[(offset + element * stride) as usize..]))
    }
}

#[cfg(feature = "meshes")]
impl Accessors<'_> {
    /// Allows this many numbers, whatever the size of the file. Packed meshes can be very small.
    pub fn with_limit(self, numbers: u64) -> Self {
        Self { limit: Some(numbers), ..self }
    }

    /// Scales stored integers that came from elsewhere, if this accessor says that they are normalised.
    pub fn normalise(&self, index: usize, numbers: &mut [f32], from: JsonPath) -> Result<()> {
        let accessor = entry(&self.tables.accessors, "accessors", index, from)?;
        let component = Component::new(accessor.component_type, from)?;
        for number in numbers.iter_mut().filter(|_| accessor.normalized) {
            *number = component.normalise((*number).into()) as f32;
        }
        Ok(())
    }
}
