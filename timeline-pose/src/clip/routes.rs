//! Where a clip's constants and packs go in the blocks of one rig.

use std::collections::BTreeMap;

use super::axis::Pack;
use super::compiled::Part;
use crate::{LANES, Lanes, Rig};

/// For each part of each block that a clip keys: its constants, and the packs that move the rest.
#[derive(Debug, Default)]
pub(crate) struct Routes {
    /// By block, up to the last that the clip keys, and then by part.
    pub(super) blocks: Box<[[Span; 3]]>,
    /// By block: a bit for each part that the clip can take away from the rest pose.
    pub(crate) stirred: Box<[u8]>,
    pub(super) constants: Box<[Lanes]>,
    pub(super) moves: Box<[Move]>,
}

/// One part of one block.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    /// The first of its rows of constants. Without any, these are another span's or blank.
    pub(super) constants: u32,
    pub(super) first_move: u32,
    pub(super) move_count: u8,
    /// A bit for each lane that is constant or moved.
    pub(super) lanes: u8,
}

/// The lanes of a pack that go to one block.
#[derive(Clone, Debug)]
pub(super) struct Move {
    /// For each lane of the block, the pack's lane.
    pub(super) sources: [i32; LANES],
    pub(super) axis: u32,
    pub(super) pack: Pack,
    /// A bit for each lane that has a source.
    pub(super) lanes: u8,
    /// Whether it is all that the span has, and each lane is already in its place.
    pub(super) is_aligned: bool,
}

/// Gathers a clip's channels by the block and the part that they go to.
#[derive(Default)]
pub(super) struct RoutesBuilder(BTreeMap<(usize, Part), SpanDraft>);

#[derive(Default)]
struct SpanDraft {
    constants: [Lanes; 4],
    constant_lanes: u8,
    moves: Vec<Move>,
}

impl RoutesBuilder {
    pub(super) fn add_constant(&mut self, slot: usize, part: Part, value: &[f32]) {
        let span = self.0.entry((slot / LANES, part)).or_default();
        span.constant_lanes |= 1 << (slot % LANES);
        span.constants.iter_mut().zip(value).for_each(|(row, &it)| row[slot % LANES] = it);
    }

    /// Sends one lane of a pack to a slot.
    pub(super) fn add_lane(&mut self, axis: usize, pack: Pack, lane: usize, slot: usize) {
        let (moves, axis) =
            (&mut self.0.entry((slot / LANES, pack.part)).or_default().moves, axis as u32);
        // Of two channels for one lane the later wins, so a span needs at most a move for each.
        moves.iter_mut().for_each(|earlier| earlier.lanes &= !(1 << (slot % LANES)));
        moves.retain(|earlier| earlier.lanes != 0);
        if moves.last().is_none_or(|last| (last.axis, last.pack.offset) != (axis, pack.offset)) {
            moves.push(Move { sources: [0; LANES], axis, pack, lanes: 0, is_aligned: false });
        }
        if let Some(last) = moves.last_mut() {
            last.sources[slot % LANES] = lane as i32;
            last.lanes |= 1 << (slot % LANES);
        }
    }

    pub(super) fn build(self, rig: &Rig) -> Routes {
        let count = self.0.last_key_value().map_or(0, |((block, _), _)| block + 1);
        let (mut blocks, mut stirred) = (vec![[Span::default(); 3]; count], vec![0; count]);
        let (mut constants, mut moves) = (Vec::new(), Vec::new());
        for ((block, part), mut draft) in self.0 {
            let (rows, span) =
                (&draft.constants[..part.width()], &mut blocks[block][part as usize]);
            let rest = &rig.rest.blocks[block].0[part.row()..];
            let is_at_rest = |lane: usize| {
                draft.constant_lanes >> lane & 1 == 0
                    || (block * LANES + lane != rig.placement_slot()
                        && rows.iter().zip(rest).all(|(own, rest)| own[lane] == rest[lane]))
            };
            if !(draft.moves.is_empty() && (0..LANES).all(is_at_rest)) {
                stirred[block] |= 1 << part as usize;
            }
            if draft.constant_lanes != 0 {
                span.constants = constants.len() as u32;
                constants.extend_from_slice(rows);
            } else if let [only] = &mut draft.moves[..] {
                let is_in_place =
                    |lane: usize| only.lanes >> lane & 1 == 0 || only.sources[lane] == lane as i32;
                only.is_aligned = (0..LANES).all(is_in_place);
            }
            span.lanes = draft.moves.iter().fold(draft.constant_lanes, |all, it| all | it.lanes);
            (span.first_move, span.move_count) = (moves.len() as u32, draft.moves.len() as u8);
            moves.append(&mut draft.moves);
        }
        constants.resize(constants.len().max(4), Lanes::default());
        let (constants, moves) = (constants.into(), moves.into());
        Routes { blocks: blocks.into(), stirred: stirred.into(), constants, moves }
    }
}

impl Routes {
    pub(super) fn memory(&self) -> usize {
        size_of_val(&*self.blocks)
            + self.stirred.len()
            + size_of_val(&*self.constants)
            + size_of_val(&*self.moves)
    }
}
