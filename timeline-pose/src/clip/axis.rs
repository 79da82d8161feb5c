//! Channels that share their key times, stored as one row of numbers for each time.

use std::sync::Arc;

use super::Interpolation;
use super::compiled::{NodeRef, Part};
use super::keys::Segment;
use crate::LANES;
use crate::kernel::NEAR;

#[derive(Debug)]
pub(super) struct Axis {
    pub(super) times: Arc<[f32]>,
    pub(super) packs: Box<[Pack]>,
    keys_per_second: f32,
    stepped: bool,
    /// The rows begin at `start`, which is aligned for vector loads. They have no padding, but
    /// the array ends with some, so that a whole vector can be read from anywhere in a row.
    numbers: Vec<f32>,
    start: usize,
    stride: usize,
}

/// One part of up to eight nodes. In a row it has all the x values, then all the y, and so on.
#[derive(Debug)]
pub(super) struct Pack {
    pub(super) part: Part,
    /// Some rotation turns further between two keys than the short series can follow.
    pub(super) wide: bool,
    pub(super) count: u8,
    pub(super) offset: u32,
    nodes: [NodeRef; LANES],
}

/// A channel on its way into a pack.
pub(super) struct Lane {
    pub(super) node: NodeRef,
    pub(super) part: Part,
    /// Lanes go in the order of the source rig's slots, so that full packs line up with blocks.
    pub(super) order: usize,
    pub(super) values: Vec<f32>,
}

impl Pack {
    pub(super) fn nodes(&self) -> &[NodeRef] {
        &self.nodes[..usize::from(self.count)]
    }
}

impl Axis {
    pub(super) fn new(
        interpolation: Interpolation,
        times: Arc<[f32]>,
        mut lanes: Vec<Lane>,
    ) -> Self {
        lanes.sort_by_key(|lane| (lane.part, lane.order));
        let stride: usize = lanes.iter().map(|lane| lane.part.width()).sum();
        let mut numbers = vec![0.0f32; stride * times.len() + 2 * LANES];
        let start = numbers.as_ptr().align_offset(LANES * size_of::<f32>()).min(LANES);
        let (mut packs, mut offset) = (Vec::new(), 0);
        for lanes in lanes.chunk_by(|a, b| a.part == b.part).flat_map(|lanes| lanes.chunks(LANES)) {
            let (part, count) = (lanes[0].part, lanes.len());
            for (index, lane) in lanes.iter().enumerate() {
                for (key, value) in lane.values.chunks(part.width()).enumerate() {
                    let row = &mut numbers[start + key * stride + offset + index..];
                    value.iter().enumerate().for_each(|(i, &number)| row[i * count] = number);
                }
            }
            packs.push(Pack {
                part,
                wide: part == Part::Rotation && lanes.iter().any(|lane| turns_far(&lane.values)),
                count: count as u8,
                offset: offset as u32,
                nodes: std::array::from_fn(|index| lanes.get(index).map_or(0, |lane| lane.node)),
            });
            offset += count * part.width();
        }
        let keys_per_second = (times.len() - 1) as f32 / (times[times.len() - 1] - times[0]);
        let stepped = interpolation == Interpolation::Step;
        Self { times, packs: packs.into(), keys_per_second, stepped, numbers, start, stride }
    }

    /// The rows before and after a time, each running on to the end of the array, and the share
    /// of the way between them.
    #[inline(always)]
    pub(super) fn rows_at(&self, seconds: f64) -> (&[f32], &[f32], f32) {
        let Segment { from, to, share } = Segment::find(&self.times, self.keys_per_second, seconds);
        let row = |key: usize| &self.numbers[self.start + key * self.stride..];
        if self.stepped { (row(from), row(from), 0.0) } else { (row(from), row(to), share) }
    }

    pub(super) fn memory(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.packs) + (self.times.len() + self.numbers.len()) * 4
    }
}

fn turns_far(quaternions: &[f32]) -> bool {
    quaternions
        .as_chunks::<4>()
        .0
        .windows(2)
        .any(|pair| 1.0 - pair[0].iter().zip(pair[1]).map(|(a, b)| a * b).sum::<f32>() > NEAR)
}
