//! Samples one part of one block of a clip, in registers.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::axis::{Axis, KeyPair, PACK_WINDOW, Pack};
use super::compiled::Part;
use super::routes::{Move, Routes, Span};
use crate::kernel::arc::{Linear, Rows, Space, Spherical};
use crate::kernel::lanes::{load, load_rows, merge, permute, store};
use crate::{Block, LANES};

/// Finds the keys around the time that is being sampled, on each of a clip's axes.
pub(crate) trait KeyPairs<'a, S: Simd> {
    fn on_axis(&mut self, simd: S, axis: usize) -> &KeyPair<'a>;
}

/// Pairs that have all been found beforehand.
impl<'a, S: Simd> KeyPairs<'a, S> for &[KeyPair<'a>] {
    #[inline(always)]
    fn on_axis(&mut self, _: S, axis: usize) -> &KeyPair<'a> {
        &self[axis]
    }
}

/// Finds each pair when it is asked for, and keeps the last, so that it needs no list.
struct OnDemand<'a> {
    axes: &'a [Axis],
    seconds: f64,
    last: (usize, KeyPair<'a>),
}

impl<'a, S: Simd> KeyPairs<'a, S> for OnDemand<'a> {
    #[inline(always)]
    fn on_axis(&mut self, simd: S, axis: usize) -> &KeyPair<'a> {
        if self.last.0 != axis {
            self.last = (axis, self.axes[axis].keys_at(self.seconds));
            self.last.1.share.expand(simd);
        }
        &self.last.1
    }
}

/// Writes a clip's constants and packs over some blocks.
pub(super) fn sample(
    level: Level,
    axes: &[Axis],
    routes: &Routes,
    seconds: f64,
    blocks: &mut [Block],
) {
    let mut keys = OnDemand { axes, seconds, last: (usize::MAX, KeyPair::default()) };
    dispatch!(level, simd => {
        for (block, spans) in blocks.iter_mut().zip(&routes.blocks) {
            write::<_, Linear, 3>(simd, routes, spans, Part::Position, &mut keys, block);
            write::<_, Spherical, 4>(simd, routes, spans, Part::Rotation, &mut keys, block);
            write::<_, Linear, 3>(simd, routes, spans, Part::Scale, &mut keys, block);
        }
    });
}

#[inline(always)]
fn write<S: Simd, P: Space<N>, const N: usize>(
    simd: S,
    routes: &Routes,
    spans: &[Span; 3],
    part: Part,
    keys: &mut OnDemand,
    block: &mut Block,
) {
    let span = &spans[part as usize];
    if span.lanes != 0 {
        let value = routes.sample_span::<S, P, N>(simd, span, keys);
        let beneath = load_rows(simd, block, part.row());
        store(merge(span.lanes, value, beneath), &mut block.0[part.row()..]);
    }
}

impl Routes {
    /// One part of a block that the clip keys. The lanes that it does not key hold anything.
    #[inline(always)]
    pub(crate) fn sample<'a, S: Simd, P: Space<N>, const N: usize>(
        &self,
        simd: S,
        (block, part): (usize, Part),
        keys: &mut impl KeyPairs<'a, S>,
    ) -> Rows<S, N> {
        self.sample_span::<S, P, N>(simd, &self.blocks[block][part as usize], keys)
    }

    #[inline(always)]
    fn sample_span<'a, S: Simd, P: Space<N>, const N: usize>(
        &self,
        simd: S,
        span: &Span,
        keys: &mut impl KeyPairs<'a, S>,
    ) -> Rows<S, N> {
        let mut value = load(simd, &self.constants[span.constants as usize..]);
        let first = span.first_move as usize;
        for Move { sources, axis, pack, lanes, is_aligned } in
            &self.moves[first..first + usize::from(span.move_count)]
        {
            let KeyPair { from, to, share } = keys.on_axis(simd, *axis as usize);
            let (from, to) = (load_pack(simd, from, pack), load_pack(simd, to, pack));
            let moved = if N == 4 && pack.wide && share.get() != 0.0 {
                P::between(from, to, share)
            } else {
                P::between_near(from, to, share)
            };
            if *is_aligned {
                return moved;
            }
            value = merge(*lanes, permute(moved, sources), value);
        }
        value
    }
}

/// Lanes beyond the pack's count hold its neighbouring numbers.
#[inline(always)]
fn load_pack<S: Simd, const N: usize>(simd: S, row: &[f32], pack: &Pack) -> Rows<S, N> {
    let (offset, count) = (pack.offset as usize, usize::from(pack.count).min(LANES));
    let numbers = &row[offset..offset + PACK_WINDOW];
    let mut rows = [f32x8::splat(simd, 0.0); N];
    for (index, row) in rows.iter_mut().enumerate() {
        *row = f32x8::from_slice(simd, &numbers[index * count..index * count + LANES]);
    }
    rows
}
