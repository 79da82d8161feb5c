//! Unpacks buffer views stored with `EXT_meshopt_compression`. Unlike other mesh extensions it
//! also packs keyframes, so the part of it that they use is read: attributes, and two filters.

use super::tables::Packing;

const GROUP: usize = 16;
const CUT_SHORT: &str = "its packed data ends early";

/// The view's bytes. The caller has checked that it can afford them.
pub fn unpack(packing: &Packing, packed: &[u8]) -> Result<Vec<u8>, &'static str> {
    let stride = usize::try_from(packing.byte_stride).unwrap_or(0);
    if packing.mode != "ATTRIBUTES" || !(4..=256).contains(&stride) || stride % 4 != 0 {
        return Err("is not packed as attributes of 4 to 256 bytes");
    }
    let mut bytes = attributes(packed, packing.count as usize, stride)?;
    match packing.filter.as_deref() {
        None | Some("NONE") => {}
        Some("EXPONENTIAL") => bytes.as_chunks_mut().0.iter_mut().for_each(exponential),
        Some("QUATERNION") if stride == 8 => {
            bytes.as_chunks_mut().0.iter_mut().for_each(quaternion)
        }
        Some(_) => return Err("is packed with a filter that keyframes cannot have"),
    }
    Ok(bytes)
}

/// Elements come in blocks. A block holds, for each byte of an element in turn, that byte's
/// differences from the element before. The element before the first is at the very end.
fn attributes(packed: &[u8], count: usize, stride: usize) -> Result<Vec<u8>, &'static str> {
    let Some((0xA0, rest)) = packed.split_first() else {
        return Err(
            "is packed in a version of meshopt that is not supported: pack it for EXT_meshopt_compression",
        );
    };
    let mut rest = rest.get(..rest.len().wrapping_sub(stride.max(32))).ok_or(CUT_SHORT)?;
    // Even a run of equal bytes takes one for every four groups.
    if count.saturating_mul(stride) / (4 * GROUP) > rest.len() {
        return Err(CUT_SHORT);
    }
    let mut previous = packed[packed.len() - stride..].to_vec();
    let mut bytes = vec![0; count * stride];
    let per_block = (8192 / stride / GROUP * GROUP).min(256);
    for block in bytes.chunks_mut(per_block * stride) {
        let groups = (block.len() / stride).div_ceil(GROUP);
        for (lane, value) in previous.iter_mut().enumerate() {
            let widths = rest.split_off(..groups.div_ceil(4)).ok_or(CUT_SHORT)?;
            for (index, elements) in block.chunks_mut(GROUP * stride).enumerate() {
                let differences =
                    group(&mut rest, widths[index / 4] >> (index % 4 * 2) & 3).ok_or(CUT_SHORT)?;
                for (element, zigzag) in elements.chunks_mut(stride).zip(differences) {
                    *value = value.wrapping_add((zigzag >> 1) ^ (zigzag & 1).wrapping_neg());
                    element[lane] = *value;
                }
            }
        }
    }
    if rest.is_empty() { Ok(bytes) } else { Err("has more packed data than its `count` needs") }
}

/// Sixteen values of 0, 2, 4 or 8 bits. A short one that is all ones stands for a byte that follows.
fn group(rest: &mut &[u8], width: u8) -> Option<[u8; GROUP]> {
    let mut values = [0; GROUP];
    if width > 0 {
        let bits = 1 << width;
        let (fields, all_ones) = (rest.split_off(..GROUP * bits / 8)?, u8::MAX >> (8 - bits));
        for (index, value) in values.iter_mut().enumerate() {
            *value = fields[index * bits / 8] >> (8 - bits - index * bits % 8) & all_ones;
            if bits < 8 && *value == all_ones {
                *value = *rest.split_off_first()?;
            }
        }
    }
    Some(values)
}

/// A signed mantissa of 24 bits under a signed exponent of 8 becomes a float.
fn exponential(bytes: &mut [u8; 4]) {
    let word = i32::from_le_bytes(*bytes);
    *bytes = libm::ldexpf((word << 8 >> 8) as f32, word >> 24).to_le_bytes();
}

/// Three parts, then their scale and the place of the largest part, become four normalised shorts.
fn quaternion(bytes: &mut [u8; 8]) {
    let [x, y, z, last] = [0, 2, 4, 6].map(|at| i16::from_le_bytes([bytes[at], bytes[at + 1]]));
    let [x, y, z] = [x, y, z]
        .map(|part| f64::from(part) / f64::from(last | 3) * std::f64::consts::FRAC_1_SQRT_2);
    let largest = (1.0 - x * x - y * y - z * z).max(0.0).sqrt();
    for (offset, part) in [largest, x, y, z].into_iter().enumerate() {
        let at = ((last & 3) as usize + offset) % 4 * 2;
        bytes[at..at + 2].copy_from_slice(&((part * 32767.0).round() as i16).to_le_bytes());
    }
}
