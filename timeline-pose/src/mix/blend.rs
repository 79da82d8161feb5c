//! Moves the blocks of one pose toward those of another.

use fearless_simd::{f32x8, prelude::*};

use super::{Input, WHOLE};
use crate::Block;
use crate::clip::{Part, Reach};
use crate::coverage::BlockLanes;
use crate::kernel::arc::{Far, Interpolate, Linear, WholeRows, interpolate_each};
use crate::kernel::lanes::{choose, load, load_rows, merge, store, store_lanes};

/// Which lanes move, and how far.
#[derive(Clone, Copy)]
pub(super) struct Shares<'a> {
    /// Beyond these blocks, none does.
    pub(super) reach: &'a Reach,
    /// By block and part: a bit for each lane that moves by `even`.
    pub(super) lanes: &'a [BlockLanes],
    pub(super) even: f32,
    /// The parts in which the inputs of a mix key different lanes, each with its block. `lanes` has none there.
    pub(super) uneven: &'a [(usize, Part)],
    /// The inputs that have been averaged, with the one that is being added.
    pub(super) inputs: &'a [Input<'a>],
    /// The mix's amount if the average is being laid over a pose, and `None` if an input is being added.
    pub(super) amount: Option<f32>,
}

/// A lane becomes exactly that of `from` at a share of 1.
#[inline(always)]
pub(super) fn blend<S: Simd>(simd: S, to: &mut [Block], from: &[Block], shares: &Shares) {
    evenly::<S, Far, 4>(simd, to, from, Part::Rotation, shares);
    evenly::<S, Linear, 3>(simd, to, from, Part::Position, shares);
    evenly::<S, Linear, 3>(simd, to, from, Part::Scale, shares);
    for &(block, part) in shares.uneven {
        let (by_lane, blocks) = (shares.by_lane(simd, block, part), (&mut to[block], &from[block]));
        match part {
            Part::Rotation => unevenly::<S, Far, 4>(blocks, part, by_lane),
            _ => unevenly::<S, Linear, 3>(blocks, part, by_lane),
        }
    }
}

#[inline(always)]
fn evenly<S: Simd, I: Interpolate<N>, const N: usize>(
    simd: S,
    to: &mut [Block],
    from: &[Block],
    part: Part,
    shares: &Shares,
) {
    let count = shares.reach[part as usize] as usize;
    if count == 0 {
        return;
    }
    let blocks = to[..count].iter_mut().zip(&from[..count]).zip(&shares.lanes[..count]);
    let jobs = blocks.map(|((to, from), lanes)| (to, from, lanes[part as usize]));
    let (jobs, row) = (jobs.filter(|(.., lanes)| *lanes != 0), part.row());
    if shares.even >= 1.0 {
        for (to, from, lanes) in jobs {
            store_lanes::<S, N>(lanes, load_rows(simd, from, row), &mut to.0[row..]);
        }
        return;
    }
    if part != Part::Rotation {
        for (to, from, lanes) in jobs {
            let (to, from) = (&mut to.0[row..row + N], &from.0[row..row + N]);
            if lanes == u8::MAX {
                WholeRows::between(simd, [to.as_flattened(), from.as_flattened()], shares.even)
                    .store(to);
            } else {
                let terms = I::terms(simd, shares.even);
                store_lanes(lanes, I::between(&terms, load(simd, to), load(simd, from)), to);
            }
        }
        return;
    }
    interpolate_each::<S, I, N, _>(
        (simd, shares.even),
        jobs,
        #[inline(always)]
        |(to, from, _)| [load_rows(simd, to, row), load_rows(simd, from, row)],
        #[inline(always)]
        |(to, _, lanes), moved| match lanes {
            u8::MAX => store(moved, &mut to.0[row..]),
            lanes => store_lanes(lanes, moved, &mut to.0[row..]),
        },
    );
}

#[inline(always)]
fn unevenly<S: Simd, I: Interpolate<N>, const N: usize>(
    (to, from): (&mut Block, &Block),
    part: Part,
    shares: f32x8<S>,
) {
    let simd = shares.token();
    let (a, b) = (load_rows(simd, to, part.row()), load_rows(simd, from, part.row()));
    let (has_left, has_arrived) = (shares.simd_gt(0.0), shares.simd_ge(1.0));
    let is_between = (has_left & !has_arrived).any_true();
    let between = if is_between { I::between(&I::terms_by_lane(shares), a, b) } else { a };
    store(choose(has_arrived, b, choose(has_left, between, a)), &mut to.0[part.row()..]);
}

impl Shares<'_> {
    #[inline(always)]
    fn by_lane<S: Simd>(&self, simd: S, block: usize, part: Part) -> f32x8<S> {
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let (mut last, mut total) = (zero, zero);
        for input in self.inputs {
            let lanes = input.lanes[block][part as usize];
            [last] = merge(lanes, [f32x8::splat(simd, input.weight)], [zero]);
            total += last;
        }
        match self.amount {
            Some(amount) => total.simd_ge(WHOLE).select(one, total) * amount,
            None => last.simd_gt(0.0).select(last / total, zero),
        }
    }
}
