//! Mixes morph weights and properties, which only poses give.

use super::{Input, Mixes, Source, cover};
use crate::{Coverage, LANES, Pose};

impl Mixes<'_> {
    #[inline(never)]
    pub(super) fn apply_to_values(&self, pose: &mut Pose) {
        let (floats, stepped) = pose.values_mut();
        let toward =
            |a: f32, b: f32, share: f32| if share >= 1.0 { b } else { a + (b - a) * share };
        let heavier = |a, b, share: f32| if share >= 0.5 { b } else { a };
        for (inputs, amount) in self.mixes() {
            let cover = |total: f32| cover(total, amount);
            for index in keyed(inputs, floats.len(), Coverage::floats) {
                let read = |pose: &Pose| pose.floats()[index];
                if let Some((mixed, total)) = average(inputs, index, Coverage::floats, read, toward)
                {
                    floats[index] = toward(floats[index], mixed, cover(total));
                }
            }
            for index in keyed(inputs, stepped.len(), Coverage::stepped) {
                let winner = average(inputs, index, Coverage::stepped, |pose| pose, heavier);
                if let Some((winner, _)) = winner.filter(|(_, total)| cover(*total) >= 0.5) {
                    stepped[index].clone_from(&winner.stepped()[index]);
                }
            }
        }
    }
}

/// Picks the floats or the stepped values of a set of channels: a byte for each eight.
type Sort = fn(&Coverage) -> &[u8];

fn poses<'a>(inputs: &[Input<'a>]) -> impl Iterator<Item = (&'a Pose, &'a Coverage, f32)> {
    inputs.iter().filter_map(|input| match input.source {
        Source::Pose(pose, coverage) => Some((pose, coverage, input.weight)),
        Source::Clip(..) => None,
    })
}

/// The indices below `count` that any input keys.
fn keyed(inputs: &[Input], count: usize, sort: Sort) -> impl Iterator<Item = usize> {
    let lanes = move |span: usize| poses(inputs).fold(0, |all, (_, it, _)| all | sort(it)[span]);
    let spans = (0..count.div_ceil(LANES)).map(move |span| (span, lanes(span)));
    let indices = |(span, lanes): (usize, u8)| {
        (0..LANES).filter(move |lane| lanes >> lane & 1 == 1).map(move |lane| span * LANES + lane)
    };
    spans.filter(|(_, lanes)| *lanes != 0).flat_map(indices).filter(move |index| *index < count)
}

/// The weighted average of one value over the inputs that key it, and the sum of their weights.
fn average<'a, T>(
    inputs: &[Input<'a>],
    index: usize,
    sort: Sort,
    read: impl Fn(&'a Pose) -> T,
    toward: impl Fn(T, T, f32) -> T,
) -> Option<(T, f32)> {
    let keying =
        poses(inputs).filter(|(_, it, _)| sort(it)[index / LANES] >> (index % LANES) & 1 == 1);
    keying.map(|(pose, _, weight)| (read(pose), weight)).reduce(|(mixed, total), (next, weight)| {
        (toward(mixed, next, weight / (total + weight)), total + weight)
    })
}
