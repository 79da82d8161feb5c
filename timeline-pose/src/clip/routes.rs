//! Where a clip's constants and packs go in the blocks of one rig.

use std::collections::BTreeMap;

use super::axis::Pack;
use super::compiled::Part;
use crate::{LANES, Lanes};

#[derive(Debug)]
pub(super) struct Routes {
    pub(super) positions: Box<[Fill<3>]>,
    pub(super) rotations: Box<[Fill<4>]>,
    pub(super) scales: Box<[Fill<3>]>,
    /// For each axis.
    pub(super) packs: Box<[Box<[Route]>]>,
}

/// Constants for some lanes of a block.
#[derive(Debug)]
pub(super) struct Fill<const N: usize> {
    pub(super) rows: [Lanes; N],
    pub(super) block: u32,
    pub(super) lanes: u8,
}

/// One pack, or several that follow one another.
#[derive(Debug)]
pub(super) struct Route {
    pub(super) part: Part,
    pub(super) wide: bool,
    /// Where its numbers begin in a row.
    pub(super) offset: u32,
    pub(super) to: To,
}

#[derive(Debug)]
pub(super) enum To {
    /// Full packs, each lined up with a block.
    Blocks { first: u32, count: u32 },
    /// One pack of `count` lanes.
    Lanes { count: u8, moves: Box<[Move]> },
}

/// The lanes of a pack that go to one block.
#[derive(Debug)]
pub(super) struct Move {
    /// For each lane of the block, the pack's lane; negative for none.
    pub(super) sources: [i32; LANES],
    pub(super) block: u32,
    /// A bit for each lane that has a source.
    pub(super) lanes: u8,
}

/// Gathers constants, given with their slots, by block.
pub(super) fn fills<'a, const N: usize>(
    constants: impl Iterator<Item = (usize, &'a [f32])>,
) -> Box<[Fill<N>]> {
    let mut fills = BTreeMap::new();
    for (slot, value) in constants {
        let block = (slot / LANES) as u32;
        let fill =
            fills.entry(block).or_insert(Fill { rows: [Lanes::default(); N], block, lanes: 0 });
        fill.lanes |= 1 << (slot % LANES);
        fill.rows.iter_mut().zip(value).for_each(|(row, &number)| row[slot % LANES] = number);
    }
    fills.into_values().collect()
}

/// Adds the route of an axis's next pack, whose lanes go to these slots.
pub(super) fn add_route(routes: &mut Vec<Route>, pack: &Pack, slots: &[Option<usize>]) {
    let mut by_block = BTreeMap::new();
    for (slot, lane) in slots.iter().zip(0..).filter_map(|(slot, lane)| Some(((*slot)?, lane))) {
        let block = (slot / LANES) as u32;
        let one = by_block.entry(block).or_insert(Move { sources: [-1; LANES], block, lanes: 0 });
        one.sources[slot % LANES] = lane;
        one.lanes |= 1 << (slot % LANES);
    }
    let moves: Box<[Move]> = by_block.into_values().collect();
    let to = match &*moves {
        [] => return,
        [Move { sources: [0, 1, 2, 3, 4, 5, 6, 7], block, .. }] => {
            if let Some(Route { part, wide, offset, to: To::Blocks { first, count } }) =
                routes.last_mut()
                && (*part, *wide, *first + *count) == (pack.part, pack.wide, *block)
                && *offset + *count * (part.width() * LANES) as u32 == pack.offset
            {
                *count += 1;
                return;
            }
            To::Blocks { first: *block, count: 1 }
        }
        _ => To::Lanes { count: pack.count, moves },
    };
    routes.push(Route { part: pack.part, wide: pack.wide, offset: pack.offset, to });
}

impl Routes {
    pub(super) fn is_empty(&self) -> bool {
        self.packs.is_empty()
            && self.positions.is_empty()
            && self.rotations.is_empty()
            && self.scales.is_empty()
    }

    pub(super) fn memory(&self) -> usize {
        let route = |route: &Route| match &route.to {
            To::Blocks { .. } => size_of::<Route>(),
            To::Lanes { moves, .. } => size_of::<Route>() + size_of_val(&**moves),
        };
        size_of_val(&*self.positions)
            + size_of_val(&*self.rotations)
            + size_of_val(&*self.scales)
            + size_of_val(&*self.packs)
            + self.packs.iter().flatten().map(route).sum::<usize>()
    }
}
