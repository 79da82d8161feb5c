//! Primitives stored with `KHR_draco_mesh_compression`.

use std::collections::HashMap;
use std::rc::Rc;

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

use super::{Decoder, Numbers, tables};
use crate::appearance::MAX_VERTICES;
use crate::gltf::error::{GltfError, JsonPath, Result, bail};

/// What a Draco stream holds.
pub struct Unpacked {
    pub indices: Vec<u32>,
    /// By the name of the attribute.
    pub attributes: HashMap<String, Numbers>,
}

impl Decoder<'_> {
    pub(super) fn draco(
        &mut self,
        draco: &tables::Draco,
        accessors: &HashMap<String, usize>,
        place: JsonPath,
    ) -> Result<Unpacked> {
        let (bytes, _) = self.accessors.buffers.view(draco.buffer_view, place)?;
        let limits = DecodeLimits::default()
            .with_max_points(MAX_VERTICES)
            .with_max_faces(MAX_VERTICES)
            .with_max_decoded_bytes(1 << 30);
        let mut mesh = Mesh::new();
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)
            .map_err(|cause| {
                GltfError::invalid(place, format!("its Draco data cannot be decoded: {cause}"))
            })?;
        self.accessors.spend(3 * mesh.num_faces() as u64, place)?;
        let indices = mesh.faces().as_flattened().iter().map(|point| point.0).collect();
        let mut attributes = HashMap::new();
        for (name, &accessor) in accessors {
            let Some(&id) = draco.attributes.get(name) else { continue };
            let attribute = mesh.attribute_by_unique_id(id).ok_or_else(|| {
                GltfError::invalid(place, "its Draco data lacks an attribute that it names")
            })?;
            let width = usize::from(attribute.num_components()).max(1);
            self.accessors.spend(mesh.num_points() as u64 * width as u64, place)?;
            let mut numbers = attribute.read_f32s(mesh.num_points(), width);
            self.accessors.normalise(accessor, &mut numbers, place)?;
            if !numbers.iter().all(|number| number.is_finite()) {
                bail!(place, "its Draco data has a number that is not finite");
            }
            attributes.insert(name.clone(), Rc::new((numbers, width)));
        }
        Ok(Unpacked { indices, attributes })
    }
}
