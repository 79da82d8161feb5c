//! Unpacks buffer views stored with `EXT_meshopt_compression` or `KHR_meshopt_compression`.
//!
//! Unlike other mesh extensions these also pack keyframes. What keyframes use is written here, so
//! that a game needs no mesh library: both versions of the attribute codec, and two filters.

#[cfg(feature = "meshes")]
mod meshes;

use super::tables::Packing;

const GROUP: usize = 16;
const CUT_SHORT: &str = "its packed data ends early";

/// The view's bytes. The caller has checked their size against its limit.
pub fn unpack(packing: &Packing, packed: &[u8]) -> Result<Vec<u8>, &'static str> {
    let (count, stride) =
        (packing.count as usize, usize::try_from(packing.byte_stride).unwrap_or(0));
    let mut bytes = match packing.mode.as_str() {
        "ATTRIBUTES" if (4..=256).contains(&stride) && stride % 4 == 0 => {
            attributes(packed, count, stride)?
        }
        #[cfg(feature = "meshes")]
        mode @ ("TRIANGLES" | "INDICES") => return meshes::indices(mode, packed, count, stride),
        _ => return Err("is not packed as attributes of 4 to 256 bytes"),
    };
    match (packing.filter.as_deref(), stride) {
        (None | Some("NONE"), _) => {}
        (Some("EXPONENTIAL"), _) => bytes.as_chunks_mut().0.iter_mut().for_each(exponential),
        (Some("QUATERNION"), 8) => bytes.as_chunks_mut().0.iter_mut().for_each(quaternion),
        #[cfg(feature = "meshes")]
        (Some(filter @ ("OCTAHEDRAL" | "COLOR")), 4 | 8) => {
            meshes::unfilter(filter, &mut bytes, stride)
        }
        _ => return Err("is packed with a filter that such data cannot have"),
    }
    Ok(bytes)
}

/// Elements come in blocks. A block holds, for each byte of an element in turn, that byte's
/// differences from the element before. The element before the first is at the very end. Version 1
/// adds how each byte's differences are stored, and how those of each four bytes are applied.
fn attributes(packed: &[u8], count: usize, stride: usize) -> Result<Vec<u8>, &'static str> {
    let (channels, least_tail, rest) = match packed.split_first() {
        Some((0xA0, rest)) => (0, 32, rest),
        Some((0xA1, rest)) => (stride / 4, 24, rest),
        _ => return Err("is packed in a version of meshopt that is not supported"),
    };
    let tail = stride + channels;
    let mut rest = rest.get(..rest.len().wrapping_sub(tail.max(least_tail))).ok_or(CUT_SHORT)?;
    let (baseline, modes) = packed[packed.len() - tail..].split_at(stride);
    let per_block = (8192 / stride / GROUP * GROUP).min(256);
    // Even a block of equal elements takes a byte for every four of an element's.
    if count.div_ceil(per_block).saturating_mul(stride / 4) > rest.len() {
        return Err(CUT_SHORT);
    }
    let (mut previous, mut bytes) = (baseline.to_vec(), vec![0; count * stride]);
    for block in bytes.chunks_mut(per_block * stride) {
        let controls = rest.split_off(..channels).ok_or(CUT_SHORT)?;
        for lane in 0..stride {
            let control = controls.get(lane / 4).map(|control| control >> (lane % 4 * 2) & 3);
            differences(&mut rest, control, block, lane, stride).ok_or(CUT_SHORT)?;
        }
        for element in block.chunks_exact_mut(stride) {
            let pairs = element.as_chunks_mut().0.iter_mut().zip(previous.as_chunks_mut().0);
            for (channel, (stored, value)) in pairs.enumerate() {
                *value = apply(modes.get(channel).copied().unwrap_or(0), *value, *stored)?;
                *stored = *value;
            }
        }
    }
    if rest.is_empty() { Ok(bytes) } else { Err("has more packed data than its `count` needs") }
}

/// Fills in byte `lane` of each element of a block with its stored difference.
fn differences(
    rest: &mut &[u8],
    control: Option<u8>,
    block: &mut [u8],
    lane: usize,
    stride: usize,
) -> Option<()> {
    let count = block.len() / stride;
    let mut places = block.iter_mut().skip(lane).step_by(stride);
    let sizes = match control {
        None => [0, 2, 4, 8],
        Some(0) => [0, 1, 2, 4],
        Some(1) => [1, 2, 4, 8],
        Some(2) => return Some(()),
        Some(_) => {
            rest.split_off(..count)?.iter().zip(places).for_each(|(value, place)| *place = *value);
            return Some(());
        }
    };
    let choices = rest.split_off(..count.div_ceil(GROUP).div_ceil(4))?;
    for index in 0..count.div_ceil(GROUP) {
        let values = group(rest, sizes[usize::from(choices[index / 4] >> (index % 4 * 2) & 3)])?;
        values.into_iter().zip(&mut places).for_each(|(value, place)| *place = value);
    }
    Some(())
}

/// Sixteen values of 0, 1, 2, 4 or 8 bits. A short one that is all ones stands for a byte that follows.
fn group(rest: &mut &[u8], bits: usize) -> Option<[u8; GROUP]> {
    let mut values = [0; GROUP];
    if bits > 0 {
        let (fields, all_ones) = (rest.split_off(..GROUP * bits / 8)?, u8::MAX >> (8 - bits));
        for (index, value) in values.iter_mut().enumerate() {
            // Single bits run from the lowest, and wider fields from the highest.
            let shift = if bits == 1 { index % 8 } else { 8 - bits - index * bits % 8 };
            *value = fields[index * bits / 8] >> shift & all_ones;
            if bits < 8 && *value == all_ones {
                *value = *rest.split_off_first()?;
            }
        }
    }
    Some(values)
}

/// Four bytes of an element, from those of the one before and their differences.
fn apply(mode: u8, before: [u8; 4], stored: [u8; 4]) -> Result<[u8; 4], &'static str> {
    let add =
        |before: u32, zigzag: u32| before.wrapping_add((zigzag >> 1) ^ (zigzag & 1).wrapping_neg());
    let (old, new) = (u32::from_le_bytes(before), u32::from_le_bytes(stored));
    Ok(match (mode & 15, mode >> 4) {
        (0, 0) => [0, 1, 2, 3].map(|at| add(before[at].into(), stored[at].into()) as u8),
        (1, 0) => (add(old, new & 0xFFFF) & 0xFFFF | add(old >> 16, new >> 16) << 16).to_le_bytes(),
        (2, turn) => (old ^ new.rotate_right(turn.into())).to_le_bytes(),
        _ => return Err("its packed data has a channel mode that meshopt does not"),
    })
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
