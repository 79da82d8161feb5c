//! The codecs and filters of meshopt that only meshes use.

use optimesh::{indexcodec, vertexfilter};

/// The bytes of a list of indices, packed in the `TRIANGLES` or the `INDICES` mode.
pub fn indices(
    mode: &str,
    packed: &[u8],
    count: usize,
    stride: usize,
) -> Result<Vec<u8>, &'static str> {
    let is_triangles = mode == "TRIANGLES";
    if !matches!(stride, 2 | 4) || (is_triangles && !count.is_multiple_of(3)) {
        return Err("is not packed as whole triangles of indices of 2 or 4 bytes");
    } else if count / 3 > packed.len() {
        return Err(super::CUT_SHORT);
    }
    let mut indices = vec![0_u32; count];
    let decode = if is_triangles {
        indexcodec::decode_index_buffer
    } else {
        indexcodec::decode_index_sequence
    };
    decode(&mut indices, packed).map_err(|_| "its packed indices are damaged")?;
    Ok(indices.into_iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

/// Undoes the `OCTAHEDRAL` or the `COLOR` filter, on elements of four bytes or four shorts.
pub fn unfilter(filter: &str, bytes: &mut [u8], stride: usize) {
    match (filter, stride) {
        ("OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(bytemuck::cast_slice_mut(bytes)),
        (_, 4) => vertexfilter::decode_filter_color8(bytes),
        _ => {
            let pairs = bytes.as_chunks_mut().0;
            let mut shorts: Vec<u16> = pairs.iter().copied().map(u16::from_le_bytes).collect();
            match filter {
                "OCTAHEDRAL" => {
                    vertexfilter::decode_filter_oct16(bytemuck::cast_slice_mut(&mut shorts))
                }
                _ => vertexfilter::decode_filter_color16(&mut shorts),
            }
            pairs.iter_mut().zip(shorts).for_each(|(pair, short)| *pair = short.to_le_bytes());
        }
    }
}
