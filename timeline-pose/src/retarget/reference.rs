//! Finds the two stances that retargeting compares.

use std::sync::Arc;

use timeline_core::Time;

use super::pairing::Pairing;
use crate::humanoid::{Evidence, Role, Stance, compose_all};
use crate::{AnimationClip, Node, Pose, Rig, Transform};

/// How many frames of a clip are searched for planted feet, at most.
const FRAMES: usize = 128;

/// The source's stance and the target's. A rig without a skin takes what it can learn from the
/// clip and from the other rig.
pub fn stances(
    clip: &AnimationClip,
    source: &Arc<Rig>,
    target: &Rig,
    pairing: &Pairing,
) -> [Stance; 2] {
    let (their_roles, our_roles) = (&pairing.source_roles, &pairing.target_roles);
    let pairs = || pairing.follows.iter().enumerate().filter_map(|(to, from)| Some(((*from)?, to)));
    let are_alike = have_the_same_bones(source, target, pairing);
    let has_skin = |rig: &Rig| rig.nodes().iter().any(Node::is_skinned);
    if has_skin(source) {
        let theirs = Stance::with_roles(source, their_roles);
        let counterpart = |from: &Option<usize>| from.map(|from| theirs.in_body(from));
        let counterparts = are_alike.then(|| pairing.follows.iter().map(counterpart).collect());
        let evidence = Evidence { counterparts, ..Evidence::default() };
        return [theirs, Stance::with_evidence(target, our_roles, &evidence)];
    }
    let ours = Stance::with_roles(target, our_roles);
    let mut counterparts = vec![None; source.nodes().len()];
    pairs().for_each(|(from, to)| counterparts[from] = Some(ours.in_body(to)));
    let evidence = Evidence {
        counterparts: are_alike.then_some(counterparts),
        ..evidence_in(&clip.whole(), source)
    };
    [Stance::with_evidence(source, their_roles, &evidence), ours]
}

/// What a clip shows of its rig.
fn evidence_in(clip: &AnimationClip, rig: &Arc<Rig>) -> Evidence {
    let (bound, mut pose) = (clip.bind_keys(rig), Pose::rest(rig));
    let keys = clip.key_times();
    bound.sample(Time::ZERO, &mut pose);
    let is_at_rest = |(index, node): (usize, &Node)| {
        pose.local(index).rotation.dot(node.rest().rotation).abs() > 0.9999
    };
    let rests_in_a_frame = rig.nodes().iter().enumerate().all(is_at_rest);
    let frame = |&time: &Time| {
        bound.sample(time, &mut pose);
        compose_all(rig, Transform::IDENTITY, |node| pose.local(node))
    };
    Evidence {
        rests_in_a_frame,
        frames: keys.iter().step_by(keys.len() / FRAMES + 1).map(frame).collect(),
        counterparts: None,
    }
}

/// Whether two rigs come from one template: their joints have the same names but for a prefix,
/// and lie the same way along their parents' axes. A joint's rotation then means the same in both.
fn have_the_same_bones(source: &Rig, target: &Rig, pairing: &Pairing) -> bool {
    let bare =
        |node: &Node| node.name().to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    let is_humanoid = pairing.role(Role::Hips).is_some();
    let mut cosines = Vec::new();
    for (to, &from) in pairing.follows.iter().enumerate() {
        let role =
            pairing.target_roles.role(to).filter(|role| !matches!(role, Role::Root | Role::Hips));
        let Some(from) = from.filter(|_| role.is_some() || !is_humanoid) else { continue };
        let nodes = [&source.nodes()[from], &target.nodes()[to]];
        let [theirs, ours] = nodes.map(bare);
        if !theirs.ends_with(&ours) && !ours.ends_with(&theirs) {
            return false;
        }
        let [theirs, ours] =
            nodes.map(|node| node.parent().and(node.rest().position.try_normalize()));
        cosines.extend(theirs.zip(ours).map(|(theirs, ours)| theirs.dot(ours)));
    }
    cosines.len() >= 2 && cosines.iter().sum::<f32>() > 0.95 * cosines.len() as f32
}
