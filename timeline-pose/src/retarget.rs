//! Adapts a clip to another rig's rest pose and proportions.
//!
//! It happens once, when the clip is bound: the result is an ordinary clip for the other rig, and
//! costs what any clip costs to play.

mod ground;
mod pairing;
mod record;
mod reference;
#[cfg(test)]
mod test;
mod transfer;

use std::sync::Arc;

use pairing::Pairing;
use transfer::Transfer;

use super::AnimationClip;
use crate::humanoid::Role;
use crate::{BoundClip, Rig};

/// The clip as `rig` should play it, or `None` if it binds as it is: the rig does not retarget,
/// the clip is its own or knows no rig, or the two have no node in common.
///
/// `root` is the node that root motion is asked of. It becomes the one that has the clip's travel.
pub(super) fn adapt(
    clip: &AnimationClip,
    rig: &Arc<Rig>,
    root: &mut Option<usize>,
) -> Option<Arc<AnimationClip>> {
    let source = clip
        .source_rig()
        .filter(|source| rig.adaptation().retarget && !source.shares_nodes_with(rig))?;
    // The result keeps its rig alive and is cached under `rig`, so it gets a twin of that.
    let target = rig.to_builder().build().ok()?;
    let (bound, pairing) = (clip.bind_keys(source), Pairing::new(source, &target));
    let stances = reference::stances(clip, source, &target, &pairing);
    let transfer = Transfer::new([source, &target], &pairing, &stances, &bound)?;
    *root = root.map(|node| travelling_node(node, [source, &target], &pairing, &bound));
    record::record(clip, &bound, &transfer, source, &target)
}

/// The target's node that travels in place of `node`, where the two rigs differ above the hips.
fn travelling_node(
    node: usize,
    [source, target]: [&Rig; 2],
    pairing: &Pairing,
    clip: &BoundClip,
) -> usize {
    let hips =
        pairing.role(Role::Hips).filter(|hips| target.ancestors(hips.1).any(|it| it == node));
    let Some((their_hips, our_hips)) = hips else { return node };
    // A source without a root bone, as in most motion capture, travels on its hips.
    let is_root_bone = |it: usize| {
        clip.drives(source, it).contains(&true)
            || source.nodes()[it].name().to_lowercase().ends_with("root")
    };
    let is_driven = |it: usize| pairing.follows[it].is_some_and(is_root_bone);
    match pairing.role(Role::Root) {
        _ if is_driven(node) => node,
        Some((_, root)) if source.ancestors(their_hips).any(is_root_bone) => root,
        _ => our_hips,
    }
}
