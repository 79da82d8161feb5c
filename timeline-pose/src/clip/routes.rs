//! Where a clip's constants and packs go in the blocks of one rig.

use std::collections::BTreeMap;

use super::axis::Pack;
use super::compiled::Part;
use crate::{Block, LANES, Rig};

/// For each part, a count of blocks from the first. A last zero fills a vector, and
/// they are signed because every instruction set compares those.
pub(crate) type Reach = [i32; 4];

/// What sampling a clip writes: constants first, and then the packs that move.
#[derive(Debug, Default)]
pub(crate) struct Routes {
    /// Beyond these blocks, all that the clip keys is at rest.
    pub(crate) reach: Reach,
    /// The blocks from `first_constant` to the last that has a constant. Their other lanes are at rest.
    pub(super) constants: Box<[Block]>,
    pub(super) first_constant: usize,
    /// By axis, up to the last that moves a node of the rig.
    pub(super) moves: Box<[AxisMoves]>,
}

/// The moves of one axis.
#[derive(Clone, Debug, Default)]
pub(super) struct AxisMoves {
    /// Positions and scales. The first `whole` of these are [whole](Move::is_whole).
    pub(super) linear: Box<[Move]>,
    pub(super) whole: usize,
    /// The first `near` of these take the short series, and are not [wide](Pack::wide).
    pub(super) rotations: Box<[Move]>,
    pub(super) near: usize,
}

/// The lanes of a pack that go to one block.
#[derive(Clone, Debug)]
pub(super) struct Move {
    /// For each lane of the block, the pack's lane.
    pub(super) sources: [i32; LANES],
    pub(super) pack: Pack,
    /// The first row that it writes, counted through all the blocks.
    pub(super) row: u32,
    /// A bit for each lane that has a source.
    pub(super) lanes: u8,
    /// Whether the pack is the whole of its rows, with each lane already in its place.
    pub(super) is_whole: bool,
}

/// Gathers a clip's channels by the block and the part that they go to.
#[derive(Default)]
pub(super) struct RoutesBuilder(BTreeMap<(usize, Part), Draft>);

#[derive(Default)]
struct Draft {
    constants: [Option<[f32; 4]>; LANES],
    /// Each with its axis.
    moves: Vec<(usize, Move)>,
}

impl RoutesBuilder {
    pub(super) fn add_constant(&mut self, slot: usize, part: Part, value: &[f32]) {
        let constant = &mut self.0.entry((slot / LANES, part)).or_default().constants[slot % LANES];
        constant.insert([0.0; 4])[..value.len()].copy_from_slice(value);
    }

    /// Sends one lane of a pack to a slot.
    pub(super) fn add_lane(&mut self, axis: usize, pack: Pack, lane: usize, slot: usize) {
        let moves = &mut self.0.entry((slot / LANES, pack.part)).or_default().moves;
        // Of two channels for one lane the later wins, in whatever order the moves are made.
        moves.iter_mut().for_each(|(_, earlier)| earlier.lanes &= !(1 << (slot % LANES)));
        moves.retain(|(_, earlier)| earlier.lanes != 0);
        if moves.last().is_none_or(|last| (last.0, last.1.pack.offset) != (axis, pack.offset)) {
            let row = (slot / LANES * Block::ROWS + pack.part.row()) as u32;
            moves.push((axis, Move { sources: [0; LANES], pack, row, lanes: 0, is_whole: false }));
        }
        if let Some((_, last)) = moves.last_mut() {
            last.sources[slot % LANES] = lane as i32;
            last.lanes |= 1 << (slot % LANES);
            last.is_whole = last.lanes == u8::MAX && last.sources.into_iter().eq(0..LANES as i32);
        }
    }

    pub(super) fn build(self, rig: &Rig) -> Routes {
        let axes = self.0.values().flat_map(|it| &it.moves).map(|it| it.0 + 1).max().unwrap_or(0);
        let with_constants =
            self.0.iter().filter(|(_, it)| it.constants.iter().any(Option::is_some));
        let mut blocks = with_constants.map(|(&(block, _), _)| block).peekable();
        let first_constant = blocks.peek().copied().unwrap_or(0);
        let end = blocks.last().map_or(0, |last| last + 1);
        let mut constants: Box<[Block]> = rig.rest.blocks[first_constant..end].into();
        let (mut reach, mut moves) = (Reach::default(), vec![<[Vec<Move>; 3]>::default(); axes]);
        for ((block, part), draft) in self.0 {
            let mut is_at_rest = draft.moves.is_empty();
            for (lane, value) in draft.constants.iter().enumerate() {
                let Some(value) = value else { continue };
                let rows = &mut constants[block - first_constant].0[part.row()..][..part.width()];
                for (row, &number) in rows.iter_mut().zip(value) {
                    is_at_rest &= std::mem::replace(&mut row[lane], number) == number;
                }
                is_at_rest &= block * LANES + lane != rig.placement_slot();
            }
            if !is_at_rest {
                reach[part as usize] = block as i32 + 1;
            }
            for (axis, it) in draft.moves {
                let sort = usize::from(part == Part::Rotation) + usize::from(it.pack.wide);
                moves[axis][sort].push(it);
            }
        }
        moves.iter_mut().for_each(|[linear, ..]| linear.sort_by_key(|it| !it.is_whole));
        let sorted = |[linear, near, wide]: [Vec<Move>; 3]| AxisMoves {
            whole: linear.partition_point(|it| it.is_whole),
            linear: linear.into(),
            // Packs may be slerped in pairs, and a wide one that is left over can take a near one along.
            near: near.len() - near.len() % 2 * (wide.len() % 2),
            rotations: [near, wide].concat().into(),
        };
        let moves = moves.into_iter().map(sorted).collect();
        Routes { reach, constants, first_constant, moves }
    }
}

impl Routes {
    pub(super) fn is_empty(&self) -> bool {
        self.moves.is_empty() && self.constants.is_empty()
    }

    pub(super) fn memory(&self) -> usize {
        let moves: usize = self.moves.iter().map(|it| it.linear.len() + it.rotations.len()).sum();
        size_of_val(&*self.constants) + size_of_val(&*self.moves) + moves * size_of::<Move>()
    }
}
