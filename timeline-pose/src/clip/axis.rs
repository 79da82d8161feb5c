//! Channels that share their key times, stored as one row of numbers for each time.

use std::sync::Arc;

use timeline_core::Time;

use super::Interpolation;
use super::compiled::{NodeRef, Part};
use super::segment::{Segment, Spacing};
use crate::LANES;
use crate::kernel::arc::NEAR;

/// How many numbers are read at the start of any pack.
pub(super) const PACK_WINDOW: usize = 4 * LANES;

#[derive(Debug)]
pub(super) struct Axis {
    pub(super) times: Arc<[f32]>,
    packs: Box<[Pack]>,
    /// The node of each lane, pack after pack.
    nodes: Box<[NodeRef]>,
    spacing: Spacing,
    stepped: bool,
    /// The rows begin at `start`, which is aligned for vector loads if their length allows. They have no
    /// padding, but the array ends with some, so that a whole window can be read at any pack.
    numbers: Box<[f32]>,
    start: u8,
    stride: u32,
}

/// One part of those nodes of one block that move. In a row it has all the x values, then all the y,
/// and so on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pack {
    pub(super) part: Part,
    /// Some rotation turns further between two keys than the short series can follow.
    pub(super) wide: bool,
    /// One less than its count of lanes.
    last_lane: u8,
    pub(super) offset: u32,
}

impl Pack {
    /// How many lanes it has. The remainder shows the optimiser that they fit a window.
    #[inline(always)]
    pub(super) fn count(self) -> usize {
        usize::from(self.last_lane) % LANES + 1
    }
}

/// A channel on its way into a pack.
pub(super) struct Lane {
    pub(super) node: NodeRef,
    pub(super) part: Part,
    /// Its slot in the source rig. A pack holds lanes of one block, so on that rig it has one destination.
    pub(super) order: usize,
    pub(super) values: Vec<f32>,
}

/// The rows before and after a time, and the share of the way between them. Both run on equally far,
/// beyond the last pack's window.
pub(super) struct KeyPair<'a> {
    pub(super) from: &'a [f32],
    pub(super) to: &'a [f32],
    pub(super) share: f32,
}

impl Axis {
    pub(super) fn new(
        interpolation: Interpolation,
        times: Arc<[f32]>,
        mut lanes: Vec<Lane>,
    ) -> Self {
        lanes.sort_by_key(|lane| (lane.part, lane.order));
        let stride: usize = lanes.iter().map(|lane| lane.part.width()).sum();
        let in_one_block =
            |a: &Lane, b: &Lane| (a.part, a.order / LANES) == (b.part, b.order / LANES);
        let groups = lanes.chunk_by(in_one_block).flat_map(|lanes| lanes.chunks(LANES));
        let last = groups.clone().last().map_or(0, |lanes| lanes.len() * lanes[0].part.width());
        let slack = if stride.is_multiple_of(LANES) { LANES } else { 0 };
        let length = slack + stride * times.len() + PACK_WINDOW - last;
        let mut numbers = vec![0.0f32; length].into_boxed_slice();
        let start = numbers.as_ptr().align_offset(LANES * size_of::<f32>()).min(slack);
        let (mut packs, mut offset) = (Vec::new(), 0);
        for lanes in groups {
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
                last_lane: count as u8 - 1,
                offset: offset as u32,
            });
            offset += count * part.width();
        }
        let spacing = Spacing::of(&times);
        let stepped = interpolation == Interpolation::Step;
        let nodes = lanes.iter().map(|lane| lane.node).collect();
        let (start, stride) = (start as u8, stride as u32);
        Self { times, packs: packs.into(), nodes, spacing, stepped, numbers, start, stride }
    }

    /// Each lane: its pack, its place in that, and its node.
    pub(super) fn lanes(&self) -> impl Iterator<Item = (Pack, usize, NodeRef)> {
        let lanes = self.packs.iter().flat_map(|&pack| (0..pack.count()).map(move |it| (pack, it)));
        lanes.zip(&self.nodes).map(|((pack, lane), &node)| (pack, lane, node))
    }

    #[inline(always)]
    pub(super) fn find(&self, time: Time) -> Segment {
        let segment = Segment::find(&self.times, self.spacing, time);
        if self.stepped {
            std::hint::cold_path();
            return segment.held();
        }
        segment
    }

    #[inline(always)]
    pub(super) fn keys(&self, segment: Segment) -> KeyPair<'_> {
        let ([from, to], share) = (segment.keys(), segment.share);
        let row =
            |key: usize| &self.numbers[usize::from(self.start) + key * self.stride as usize..];
        let to = row(to);
        KeyPair { from: &row(from)[..to.len()], to, share }
    }

    pub(super) fn memory(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&*self.packs)
            + (self.nodes.len() + self.times.len() + self.numbers.len()) * 4
    }
}

fn turns_far(quaternions: &[f32]) -> bool {
    quaternions
        .as_chunks::<4>()
        .0
        .windows(2)
        .any(|pair| 1.0 - pair[0].iter().zip(pair[1]).map(|(a, b)| a * b).sum::<f32>() > NEAR)
}
