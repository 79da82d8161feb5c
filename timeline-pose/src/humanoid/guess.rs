//! Fills roles from names, and from the hierarchy where names are ambiguous or silent.

use std::collections::BTreeMap;

use super::vocabulary::{self, BodyPart};
use super::{Finger, Role, Side};
use crate::{Node, Rig};

/// How many nodes are considered for one part, which keeps the search linear in the rig's size.
const CANDIDATES: usize = 16;

/// Every role that can be filled. `given` settles a role, with a node or without one.
pub fn guess(rig: &Rig, given: &BTreeMap<Role, Option<usize>>) -> BTreeMap<Role, usize> {
    let parts = rig.nodes().iter().map(|node| vocabulary::read(node.name())).collect();
    let mut search = Search { rig, parts, order: skinned_first(rig), roles: given.clone() };
    for side in Side::BOTH {
        search.arm(side);
        search.leg(side);
    }
    search.trunk();
    search.roles.into_iter().filter_map(|(role, node)| Some((role, node?))).collect()
}

/// The nodes that move a skin and then the others, each shallowest first. A file from MotionBuilder or
/// Maya may hold a control rig that has the skeleton's names, and moves nothing.
fn skinned_first(rig: &Rig) -> Vec<usize> {
    let mut order: Vec<_> = rig.parents_first().collect();
    let mut moves_skin: Vec<_> = rig.nodes().iter().map(Node::is_skinned).collect();
    for &node in order.iter().rev() {
        if let Some(parent) = rig.nodes()[node].parent() {
            moves_skin[parent] |= moves_skin[node];
        }
    }
    order.sort_by_key(|&node| !moves_skin[node]);
    order
}

struct Search<'a> {
    rig: &'a Rig,
    /// Every node, in the order in which they are considered.
    order: Vec<usize>,
    parts: Vec<Option<(Option<Side>, BodyPart)>>,
    roles: BTreeMap<Role, Option<usize>>,
}

/// The parts that name the three joints of a limb.
struct LimbParts {
    upper: BodyPart,
    lower: BodyPart,
    end: BodyPart,
    /// Names any of the three.
    any: BodyPart,
    /// Names the upper joint if nothing better does.
    socket: BodyPart,
}

impl Search<'_> {
    fn arm(&mut self, side: Side) {
        use BodyPart::{Arm, Collar, Hand, LowerArm, Shoulder, UpperArm};
        let limb =
            LimbParts { upper: UpperArm, lower: LowerArm, end: Hand, any: Arm, socket: Shoulder };
        let roles = [Role::UpperArm(side), Role::LowerArm(side), Role::Hand(side)];
        let [upper, _, hand] = self.limb(side, &limb, roles);
        let collar = |part| self.above(upper?, Some(side), part).next();
        self.fill(Role::Shoulder(side), collar(Collar).or_else(|| collar(Shoulder)));
        for finger in Finger::ALL {
            let mut last = hand;
            for joint in 1..=3 {
                let next = self.below(last, Some(side), BodyPart::Finger(finger));
                last = self.fill(Role::Finger(side, finger, joint), next);
            }
        }
    }

    fn leg(&mut self, side: Side) {
        use BodyPart::{Foot, Hips, Leg, LowerLeg, Toes, UpperLeg};
        let limb =
            LimbParts { upper: UpperLeg, lower: LowerLeg, end: Foot, any: Leg, socket: Hips };
        let roles = [Role::UpperLeg(side), Role::LowerLeg(side), Role::Foot(side)];
        let [_, _, foot] = self.limb(side, &limb, roles);
        let toes =
            [Toes, Foot, Leg].into_iter().find_map(|part| self.below(foot, Some(side), part));
        self.fill(Role::Toes(side), toes);
    }

    /// Finds the middle joint first: its names are the least ambiguous.
    fn limb(&mut self, side: Side, limb: &LimbParts, roles: [Role; 3]) -> [Option<usize>; 3] {
        let side = Some(side);
        let upper_of = |lower| {
            (self.above(lower, side, limb.upper).last())
                .or_else(|| self.above(lower, side, limb.any).last())
                .or_else(|| self.above(lower, side, limb.socket).next())
        };
        let lower = (self.named(side, limb.lower).chain(self.named(side, limb.any)))
            .find(|&lower| upper_of(lower).is_some())
            .or_else(|| self.named(side, limb.lower).next());
        let lower = self.roles.get(&roles[1]).copied().unwrap_or(lower);
        // A rig made for IK may keep a foot or a hand outside its limb.
        let upper = lower.and_then(upper_of).or_else(|| self.named(side, limb.upper).next());
        let end = (self.below(lower, side, limb.end))
            .or_else(|| self.below(lower, side, limb.any))
            .or_else(|| self.named(side, limb.end).next());
        [self.fill(roles[0], upper), self.fill(roles[1], lower), self.fill(roles[2], end)]
    }

    fn trunk(&mut self) {
        let fork = |role: fn(Side) -> Role| {
            self.rig.common_ancestor([self.node(role(Side::Left))?, self.node(role(Side::Right))?])
        };
        let (arms, legs) = (fork(Role::UpperArm), fork(Role::UpperLeg));
        let waist = legs.map(|legs| {
            arms.and_then(|arms| self.rig.common_ancestor([legs, arms])).unwrap_or(legs)
        });
        // Some rigs hang the legs from the first joint of the spine.
        let named = match waist {
            Some(waist) if self.is(waist, None, BodyPart::Hips) => None,
            Some(waist) => self.above(waist, None, BodyPart::Hips).next(),
            None => self.named(None, BodyPart::Hips).next(),
        };
        let hips = self.fill(Role::Hips, named.or(waist));
        self.fill(Role::Root, hips.and_then(|hips| self.rig.nodes()[hips].parent()));

        // Where no node is called head, the column above the arms ends in it.
        let onward = |from| {
            [BodyPart::Neck, BodyPart::Spine]
                .into_iter()
                .find_map(|part| self.below(from, None, part))
        };
        let column = std::iter::successors(onward(arms), |&joint| onward(Some(joint)));
        let head = (self.below(arms.or(hips), None, BodyPart::Head))
            .or_else(|| column.take(CANDIDATES).last())
            .or_else(|| self.named(None, BodyPart::Head).next());
        let unnamed_neck = onward(arms);
        let head = self.fill(Role::Head, head);
        let neck = head.and_then(|head| self.above(head, None, BodyPart::Neck).last());
        let neck = self.fill(Role::Neck, neck.or(unnamed_neck));

        let top = neck.or(head).and_then(|joint| self.rig.nodes()[joint].parent()).or(arms);
        let Some((top, hips)) = top.zip(hips).filter(|&(top, hips)| self.is_below(top, hips))
        else {
            return;
        };
        let mut spine: Vec<_> = self.up_from(top).take_while(|&joint| joint != hips).collect();
        spine.reverse();
        self.fill(Role::Spine, spine.first().copied());
        self.fill(Role::Chest, spine.get(spine.len() / 2).copied());
        self.fill(Role::UpperChest, spine.last().copied());
    }

    /// Gives a role to a node, unless the role is settled or the node has another.
    fn fill(&mut self, role: Role, node: Option<usize>) -> Option<usize> {
        let free = node.filter(|_| !self.roles.values().any(|&taken| taken == node));
        *self.roles.entry(role).or_insert(free)
    }

    fn node(&self, role: Role) -> Option<usize> {
        self.roles.get(&role).copied().flatten()
    }

    fn is(&self, node: usize, side: Option<Side>, part: BodyPart) -> bool {
        self.parts[node] == Some((side, part))
    }

    /// The nodes that name a part, likeliest first.
    fn named(&self, side: Option<Side>, part: BodyPart) -> impl Iterator<Item = usize> {
        self.order.iter().copied().filter(move |&node| self.is(node, side, part)).take(CANDIDATES)
    }

    /// The ancestors that name a part, nearest first.
    fn above(
        &self,
        node: usize,
        side: Option<Side>,
        part: BodyPart,
    ) -> impl Iterator<Item = usize> {
        self.rig.ancestors(node).filter(move |&node| self.is(node, side, part))
    }

    /// The likeliest descendant that names a part.
    fn below(&self, node: Option<usize>, side: Option<Side>, part: BodyPart) -> Option<usize> {
        let node = node?;
        self.named(side, part).find(|&other| self.is_below(other, node))
    }

    fn is_below(&self, node: usize, ancestor: usize) -> bool {
        self.rig.ancestors(node).any(|above| above == ancestor)
    }

    fn up_from(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::once(node).chain(self.rig.ancestors(node))
    }
}
