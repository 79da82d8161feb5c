//! Works out, from the two stances, how each joint follows its counterpart.

use glam::{Quat, Vec3};

use super::{Joint, Position, Transfer};
use crate::BoundClip;
use crate::humanoid::{Finger, Role, Side, Stance};
use crate::retarget::ground::{Ground, LIMBS};
use crate::retarget::pairing::Pairing;
use crate::rotation::{arc, multiply, rotate};
use crate::{Node, Rig, Transform};

impl Transfer {
    /// `None` if the clip moves nothing that the target follows.
    pub fn new(
        [source, target]: [&Rig; 2],
        pairing: &Pairing,
        stances: &[Stance; 2],
        clip: &BoundClip,
    ) -> Option<Self> {
        let joint = |node: &Node| Joint {
            local: node.rest(),
            follows: None,
            position: Position::None,
            bone: None,
        };
        let size = size(source, target, pairing, stances);
        let mut transfer = Self {
            joints: target.nodes().iter().map(joint).collect(),
            keyed: vec![[false; 3]; target.nodes().len()],
            actors: stances.each_ref().map(Stance::actor_in_body),
            size,
            ground: Ground::new(pairing, stances, size),
        };
        transfer.link(source, target, pairing, stances);
        transfer.choose_channels([source, target], pairing, &stances[1], clip);
        transfer.keyed.as_flattened().contains(&true).then_some(transfer)
    }

    fn link(
        &mut self,
        source: &Rig,
        target: &Rig,
        pairing: &Pairing,
        [theirs, ours]: &[Stance; 2],
    ) {
        let mut swings = vec![None; self.joints.len()];
        for (role, next, inherits) in bones() {
            let Some((from, to)) = pairing.role(role) else { continue };
            let before =
                inherits.and_then(|role| swings[pairing.role(role)?.1]).unwrap_or(Quat::IDENTITY);
            let bone = |stance: &Stance, from, to| {
                stance.in_body(to).position - stance.in_body(from).position
            };
            let swing = next.and_then(|next| pairing.role(next)).map_or(
                Quat::IDENTITY,
                |(their_next, our_next)| {
                    arc(rotate(before, bone(ours, to, our_next)), bone(theirs, from, their_next))
                },
            );
            swings[to] = Some(multiply(swing, before));
        }
        let frame = |stance: &Stance, node: Option<usize>| {
            node.map_or(stance.actor_in_body(), |it| stance.in_body(it))
        };
        for to in target.parents_first() {
            let parent = target.nodes()[to].parent();
            let above = parent.and_then(|parent| swings[parent]).unwrap_or(Quat::IDENTITY);
            let swing = *swings[to].get_or_insert(above);
            let role = pairing.target_roles.role(to);
            self.joints[to].bone = match role {
                Some(role) => (0..LIMBS.len()).find_map(|limb| {
                    Some((limb, LIMBS[limb][..2].iter().position(|&it| it == role)?))
                }),
                None => parent.and_then(|parent| self.joints[parent].bone),
            };
            let Some(from) = pairing.follows[to] else { continue };
            let their_turn = theirs.in_body(from).rotation;
            let offset =
                multiply(their_turn.conjugate(), multiply(swing, ours.in_body(to).rotation));
            let position = match role {
                Some(Role::Hips) => {
                    let ground = |stance, rig: &Rig, hips: usize| {
                        let height = if self.ground.is_none() {
                            frame(stance, Some(hips)).position.y
                        } else {
                            0.0
                        };
                        frame(stance, rig.nodes()[hips].parent()).position.with_y(height)
                    };
                    Position::Hips(ground(theirs, source, from), ground(ours, target, to))
                }
                Some(Role::Root) => {
                    Position::Root(theirs.in_body(from).position, ours.in_body(to).position)
                }
                None => {
                    let (outer, inner) =
                        (frame(theirs, source.nodes()[from].parent()), frame(ours, parent));
                    let outer = Transform::new(Vec3::ZERO, outer.rotation, outer.scale * self.size);
                    let inner =
                        Transform::new(Vec3::ZERO, multiply(above, inner.rotation), inner.scale);
                    Position::Local(inner.localize(&outer))
                }
                Some(role) => carried((role, to), target, pairing, ours).unwrap_or(Position::None),
            };
            (self.joints[to].follows, self.joints[to].position) = (Some((from, offset)), position);
        }
    }

    /// A clip that moves the hips poses the whole body, even where an exporter left out a joint
    /// that stays still. Any other keeps to its own joints, so that it can be layered.
    fn choose_channels(
        &mut self,
        [source, target]: [&Rig; 2],
        pairing: &Pairing,
        ours: &Stance,
        clip: &BoundClip,
    ) {
        let mut followed = vec![false; source.nodes().len()];
        pairing.follows.iter().flatten().for_each(|&from| followed[from] = true);
        // A node that nothing follows hands its move and its turn on to its children.
        let mut driven = vec![[false; 3]; source.nodes().len()];
        for node in source.parents_first() {
            let parent = source.nodes()[node].parent().filter(|&it| !followed[it]);
            let ([moves, turns, scales], handed) =
                (clip.drives(source, node), parent.map_or([false; 3], |it| driven[it]));
            driven[node] = [moves || handed[0], turns || handed[1], scales];
        }
        let hips = pairing.role(Role::Hips).filter(|&(from, _)| driven[from].contains(&true));
        self.ground.take_if(|_| hips.is_none());
        let mut leads_to_a_role = vec![false; self.joints.len()];
        for to in target.parents_first().rev() {
            let has_role = pairing.target_roles.role(to).is_some_and(|role| role != Role::Root);
            let joint = &mut self.joints[to];
            if let Some((from, _)) = joint.follows {
                let [moves, turns, scales] = driven[from];
                let posed = turns || has_role && hips.is_some();
                self.keyed[to] = match joint.position {
                    Position::Root(..) => {
                        let is_carried =
                            source.ancestors(from).any(|it| driven[it].contains(&true));
                        [moves || is_carried, turns || is_carried, scales]
                    }
                    Position::None => [false, posed, false],
                    Position::Hips(..) | Position::Carried(..) => [posed, posed, false],
                    Position::Local(_) => [clip.drives(source, from)[0], posed, scales],
                };
                leads_to_a_role[to] |= has_role;
            } else if leads_to_a_role[to] && hips.is_some() {
                // A joint that the source lacks, such as a neck, is held as it was modelled.
                let parent =
                    target.nodes()[to].parent().map_or(ours.actor_in_body(), |it| ours.in_body(it));
                joint.local.rotation = parent.localize(&ours.in_body(to)).rotation;
                self.keyed[to][1] = true;
            }
            if let Some(parent) =
                target.nodes()[to].parent().filter(|_| hips.is_none_or(|it| it.1 != to))
            {
                leads_to_a_role[parent] |= leads_to_a_role[to];
            }
        }
    }
}

/// Each limb joint, the joint that its bone points at, and the joint whose swing it starts from.
/// Feet have neither: they are flat in both stances already.
fn bones() -> impl Iterator<Item = (Role, Option<Role>, Option<Role>)> {
    Side::BOTH.into_iter().flat_map(|side| {
        let [upper_arm, lower_arm, hand] =
            [Role::UpperArm(side), Role::LowerArm(side), Role::Hand(side)];
        let [upper_leg, lower_leg, foot] =
            [Role::UpperLeg(side), Role::LowerLeg(side), Role::Foot(side)];
        let fingers = Finger::ALL.into_iter().flat_map(move |finger| {
            let [first, second, third] = [1, 2, 3].map(|joint| Role::Finger(side, finger, joint));
            [(first, Some(second), Some(hand)), (second, Some(third), Some(first))]
        });
        [
            (upper_arm, Some(lower_arm), None),
            (lower_arm, Some(hand), Some(upper_arm)),
            (hand, Some(Role::Finger(side, Finger::Middle, 1)), Some(lower_arm)),
            (upper_leg, Some(lower_leg), None),
            (lower_leg, Some(foot), Some(upper_leg)),
            (foot, None, None),
        ]
        .into_iter()
        .chain(fingers)
    })
}

/// How a joint of the target follows the bone that points at it, if that bone is not its ancestor.
fn carried(
    (role, node): (Role, usize),
    target: &Rig,
    pairing: &Pairing,
    ours: &Stance,
) -> Option<Position> {
    let (bone, ..) = bones().find(|&(_, next, _)| next == Some(role))?;
    let by =
        pairing.target_roles.node(bone).filter(|&by| target.ancestors(node).all(|it| it != by))?;
    let carrier = ours.in_body(by);
    let offset = ours.in_body(node).position - carrier.position;
    Some(Position::Carried(by, rotate(carrier.rotation.conjugate(), offset)))
}

/// Compares the legs or, without legs, all the bones that the two have in common.
fn size(source: &Rig, target: &Rig, pairing: &Pairing, stances: &[Stance; 2]) -> f32 {
    let ratio = |bones: &mut dyn Iterator<Item = [(usize, usize); 2]>| {
        let length =
            |stance: &Stance, a, b| stance.in_body(a).position.distance(stance.in_body(b).position);
        let (theirs, ours) = bones.fold((0.0, 0.0), |(theirs, ours), [a, b]| {
            (theirs + length(&stances[0], a.0, b.0), ours + length(&stances[1], a.1, b.1))
        });
        Some(ours / theirs).filter(|ratio: &f32| ratio.is_normal())
    };
    let mut legs = bones()
        .filter(|(role, ..)| matches!(role, Role::UpperLeg(_) | Role::LowerLeg(_)))
        .filter_map(|(role, next, _)| Some([pairing.role(role)?, pairing.role(next?)?]));
    let mut shared = pairing.follows.iter().enumerate().filter_map(|(to, &from)| {
        Some([(from?, to), (source.nodes()[from?].parent()?, target.nodes()[to].parent()?)])
    });
    ratio(&mut legs).or_else(|| ratio(&mut shared)).unwrap_or(1.0)
}
