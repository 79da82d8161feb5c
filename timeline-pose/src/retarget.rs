//! Adapts a clip to another rig's rest pose and proportions.
//!
//! It happens once, when the clip is bound: the result is an ordinary clip for the other rig, and
//! costs what any clip costs to play.

mod pairing;
mod record;
#[cfg(test)]
mod test;
mod transfer;

use std::sync::Arc;

use pairing::Pairing;
use transfer::Transfer;

use super::AnimationClip;
use crate::Rig;

/// The clip as `rig` should play it, or `None` if it binds as it is: the rig does not retarget,
/// the clip is its own or knows no rig, or the two have no node in common.
pub(super) fn adapt(clip: &AnimationClip, rig: &Arc<Rig>) -> Option<Arc<AnimationClip>> {
    let source = clip
        .source_rig()
        .filter(|source| rig.adaptation().retarget && !source.shares_nodes_with(rig))?;
    // The result keeps its rig alive and is cached under `rig`, so it gets a twin of that. Neither
    // twin retargets, so binding to them comes back here only to stop.
    let plain = |rig: &Rig| {
        let mut twin = rig.to_builder();
        twin.retarget(false);
        twin.build().ok()
    };
    let (source, target) = (plain(source)?, plain(rig)?);
    let bound = clip.bind_leniently(&source);
    let transfer = Transfer::new(&source, &target, &Pairing::new(&source, &target), &bound)?;
    record::record(clip, &bound, &transfer, &source, &target)
}
