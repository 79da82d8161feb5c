//! Keeps on the ground whatever is on the ground in the source.
//!
//! Copying a pose onto other proportions leaves some parts in the air and others underground. The
//! body is raised or lowered until what bears it, be that feet, hands, knees or trunk, is at the
//! right height. One that lies is first tipped until its pelvis and its shoulders are both down.
//! Limbs that touch too, or that would sink, are then bent to the ground.
//!
//! Skeletons have no flesh, so a joint counts as touching when it is within the thickness that a
//! body of that build has there. Each contact fades in as the joint comes down, so nothing pops.

mod limb;

use glam::{Quat, Vec3};
use limb::{Limb, swing};

use super::pairing::Pairing;
use crate::Transform;
use crate::humanoid::Role::{Foot, Hand, LowerArm, LowerLeg, UpperArm, UpperLeg};
use crate::humanoid::Side::{Left, Right};
use crate::humanoid::{Role, Stance};

/// The joints of the legs and then the arms.
pub const LIMBS: [[Role; 3]; 4] = [
    [UpperLeg(Left), LowerLeg(Left), Foot(Left)],
    [UpperLeg(Right), LowerLeg(Right), Foot(Right)],
    [UpperArm(Left), LowerArm(Left), Hand(Left)],
    [UpperArm(Right), LowerArm(Right), Hand(Right)],
];

/// A thick sole hides a foot's sinking by this fraction of the leg, which a thin one would show.
const GIVE: f32 = 0.06;
/// The sine of the most that a body is tipped by, which is 20°.
const MOST_TILT: f32 = 0.34;
/// A foot is planted if it hardly moves within this many seconds, before and after.
const STILL_SECONDS: f32 = 0.12;

/// What is done to a pose of the target to put it on the ground.
#[derive(Default)]
pub struct Adjustment {
    /// How the whole body is turned about the hips, before all else.
    pub tilt: Quat,
    /// How far the hips are raised.
    pub lift: f32,
    /// For each of [`LIMBS`], the turns of its upper and lower bone, in body space.
    pub bends: [[Quat; 2]; 4],
}

/// How two bodies meet the ground. Pairs hold the source's and then the target's.
pub struct Ground {
    floors: [f32; 2],
    /// The target's legs over the source's, which scales heights above the ground.
    size: f32,
    /// The length of the source's leg.
    leg: f32,
    /// For each foot, its ankle and its ball: their nodes, with their heights when standing.
    soles: [Vec<[(usize, f32); 2]>; 2],
    /// The pelvis, the shoulders and the head.
    trunk: [Option<JointGroup>; 3],
    /// For each of [`LIMBS`], the knee or elbow; and for each arm, the hand.
    middles: [Option<JointGroup>; 4],
    hands: [Option<JointGroup>; 2],
    limbs: [Option<Limb>; 4],
}

/// A part of the body, as high as the lowest of its joints.
struct JointGroup {
    joints: Vec<[usize; 2]>,
    /// In the source: the height within which it touches, and that over which its contact fades.
    thickness: f32,
    fade: f32,
    /// The target's thickness over the source's.
    girth: f32,
}

/// How one part meets the ground in one pose.
#[derive(Clone, Copy)]
struct Contact {
    /// From 0 in the air to 1 where the source's part touches.
    weight: f32,
    /// How far the target's part must rise to clear the ground as the source's does.
    to_match: f32,
    /// How far it must rise to be on the ground. Negative if it is above it.
    to_surface: f32,
}

impl Contact {
    /// That of a part that the rigs lack.
    const NONE: Self = Self { weight: 0.0, to_match: 0.0, to_surface: f32::MIN };

    /// The contact of several parts that move as one: the nearest to the ground counts.
    fn of_all(contacts: impl IntoIterator<Item = Self>) -> Self {
        let real = contacts.into_iter().filter(|it| it.to_surface > f32::MIN);
        let join = |a: Self, b: Self| {
            let clearance = f32::min(a.to_match - a.to_surface, b.to_match - b.to_surface);
            let to_surface = a.to_surface.max(b.to_surface);
            Self { weight: a.weight.max(b.weight), to_match: to_surface + clearance, to_surface }
        };
        real.reduce(join).unwrap_or(Self::NONE)
    }

    /// How much further the part should rise, having risen by `risen`.
    fn shortfall(&self, risen: f32) -> f32 {
        mix((self.to_surface - risen).max(0.0), self.to_match - risen, self.weight)
    }

    fn weighted(self, factor: f32) -> Self {
        Self { weight: self.weight * factor, ..self }
    }
}

impl Ground {
    /// `None` unless both rigs have a foot. `size` is the target's legs over the source's.
    pub fn new(pairing: &Pairing, stances: &[Stance; 2], size: f32) -> Option<Self> {
        let pair = |role| pairing.role(role).map(<[usize; 2]>::from);
        let standing = |rig: usize, role| Some(stances[rig].in_body(pair(role)?[rig]).position);
        let apart = |rig, a, b| Some(standing(rig, a)?.distance(standing(rig, b)?));
        let height =
            |rig: usize, node| stances[rig].in_body(node).position.y - stances[rig].floor();
        let soles = [Left, Right].map(|side| {
            let joints = [Foot(side), Role::Toes(side)].into_iter().filter_map(pair);
            joints
                .map(|nodes| [0, 1].map(|rig| (nodes[rig], height(rig, nodes[rig]))))
                .collect::<Vec<_>>()
        });
        soles.iter().any(|sole| !sole.is_empty()).then_some(())?;
        let leg_of =
            |[thigh, knee, foot]: [Role; 3]| Some(apart(0, thigh, knee)? + apart(0, knee, foot)?);
        let leg = leg_of(LIMBS[0]).or(leg_of(LIMBS[1])).unwrap_or(0.0);

        // About 0.2 m in an adult, whose hip joints are an eighth as far apart as the head is high.
        let girth_of = |rig: usize| {
            let tall = leg * [1.0, size][rig] + apart(rig, Role::Hips, Role::Head)?;
            Some((apart(rig, UpperLeg(Left), UpperLeg(Right))? * tall / 8.0).sqrt())
                .filter(|it| it.is_normal())
        };
        let (unit, girth) =
            girth_of(0).zip(girth_of(1)).map_or((0.24 * leg, size), |(a, b)| (a, b / a));
        let part = |roles: &[Role], thickness: f32| {
            let joints: Vec<_> = roles.iter().copied().filter_map(pair).collect();
            let lowest = |rig: usize| joints.iter().map(|it| height(rig, it[rig])).reduce(f32::min);
            let (theirs, ours) = lowest(0).zip(lowest(1)).filter(|it| it.0 > 0.0 && unit > 0.0)?;
            let (thickness, girth) = match theirs < 1.25 * thickness * unit {
                // It is down when the body stands, as an animal's forefoot is.
                true => (theirs, ours / theirs),
                false => (thickness * unit, girth),
            };
            let fade = (0.4 * (theirs - thickness)).clamp(0.2 * unit, 1.5 * unit);
            Some(JointGroup { joints, thickness, fade, girth })
        };
        let trunk = [
            part(&[Role::Hips, UpperLeg(Left), UpperLeg(Right)], 0.9),
            part(&[Role::Chest, Role::UpperChest, UpperArm(Left), UpperArm(Right)], 0.9),
            part(&[Role::Head], 1.0),
        ];
        Some(Self {
            floors: stances.each_ref().map(Stance::floor),
            size,
            leg,
            soles,
            trunk,
            middles: LIMBS.map(|limb| part(&[limb[1]], 0.45)),
            hands: [Left, Right].map(|side| part(&[Hand(side)], 0.45)),
            limbs: LIMBS.map(|roles| {
                let joints = [pair(roles[0])?[1], pair(roles[1])?[1], pair(roles[2])?[1]];
                Limb::new(&stances[1], joints, roles[1])
            }),
        })
    }

    /// The turn that lets the pelvis and the upper body both lie on the ground, where the source's
    /// do. Otherwise whichever is thicker in the target would hold the other in the air.
    pub fn tilt(&self, from: &[Transform], to: &[Transform]) -> Quat {
        let [Some(pelvis), Some(shoulders), head] = &self.trunk else { return Quat::IDENTITY };
        let contact = |part: &JointGroup| self.contact(part, [from, to]);
        let (lower, upper) =
            (contact(pelvis), Contact::of_all([shoulders].into_iter().chain(head).map(contact)));
        let middle = |part: &JointGroup| {
            let places = part.joints.iter().map(|nodes| to[nodes[1]].position);
            places.sum::<Vec3>() / part.joints.len() as f32
        };
        let spine = middle(shoulders) - middle(pelvis);
        let most = MOST_TILT * spine.length();
        let rise = (upper.to_match - lower.to_match).min(most).max(-most);
        swing(spine, rise * lower.weight.min(upper.weight))
    }

    /// What puts `to`, which has been given the `tilt`, on the ground as `from` is. Both are in body
    /// space, and `nearby` gives the source so many seconds later.
    pub fn adjust(
        &self,
        tilt: Quat,
        from: &[Transform],
        to: &[Transform],
        nearby: impl FnMut(f32) -> Vec<Transform>,
    ) -> Adjustment {
        let contact = |part: Option<&JointGroup>| {
            part.map_or(Contact::NONE, |part| self.contact(part, [from, to]))
        };
        let middles = self.middles.each_ref().map(|part| contact(part.as_ref()));
        let hands = self.hands.each_ref().map(|part| contact(part.as_ref()));
        let trunk = Contact::of_all(self.trunk.iter().map(|part| contact(part.as_ref())));
        let knee = Contact::of_all([middles[0], middles[1]]);
        let feet = self.feet([from, to]);
        let (foot, hand) = (Contact::of_all(feet), Contact::of_all(hands));

        // A limb can be bent but not stretched, so the body comes down to the one that is shortest.
        let both_down = feet[0].weight.min(feet[1].weight);
        let planted = if both_down > 0.0 { self.stillness(from, nearby) } else { 0.0 };
        let mut lift =
            mix(foot.to_match, feet[0].to_match.min(feet[1].to_match), both_down * planted);
        lift = mix(lift, mix(hand.to_match, hand.to_match.min(lift), foot.weight), hand.weight);
        lift = mix(lift, knee.to_match, knee.weight).max(knee.to_surface);
        lift = mix(lift, trunk.to_match, trunk.weight).max(trunk.to_surface);

        // While it walks or runs on its feet alone, a body keeps the directions of its legs.
        let is_settled = (both_down * planted).max(hand.weight).max(knee.weight).max(trunk.weight);
        let ends = [feet[0].weighted(is_settled), feet[1].weighted(is_settled), hands[0], hands[1]];
        let bend = |index: usize| {
            Some(self.limbs[index].as_ref()?.bend(to, lift, middles[index], ends[index]))
        };
        Adjustment {
            tilt,
            lift,
            bends: std::array::from_fn(|index| bend(index).unwrap_or_default()),
        }
    }

    fn contact(&self, part: &JointGroup, poses: [&[Transform]; 2]) -> Contact {
        let [theirs, ours] = [0, 1].map(|rig| {
            let heights = part.joints.iter().map(|nodes| poses[rig][nodes[rig]].position.y);
            heights.fold(f32::MAX, f32::min) - self.floors[rig]
        });
        // Within its thickness a part rests as deep as the source's does. Underground, as on a
        // ladder or in water, it is as far down as the legs make it.
        let surface = theirs.clamp(0.0, part.thickness) * part.girth + theirs.min(0.0) * self.size;
        let clearance = (theirs - part.thickness).max(0.0);
        let to_surface = surface - ours;
        Contact {
            weight: fading(clearance / part.fade),
            to_match: to_surface + clearance * self.size,
            to_surface,
        }
    }

    fn feet(&self, poses: [&[Transform]; 2]) -> [Contact; 2] {
        let heights = self.soles.each_ref().map(|sole| {
            let above_standing = |rig: usize| {
                let heights = sole.iter().map(|it| poses[rig][it[rig].0].position.y - it[rig].1);
                Some(heights.reduce(f32::min)? - self.floors[rig])
            };
            let theirs = above_standing(0)?;
            let wanted = if theirs < 0.0 { (theirs + GIVE * self.leg).min(0.0) } else { theirs };
            // An ankle that is tipped, or lies on its side, is lower than it stands, but not underground.
            let lowest = sole.iter().map(|&[(node, standing), (_, ours)]| {
                let height = poses[0][node].position.y - self.floors[0];
                ((height / standing).clamp(0.0, 1.0) - 1.0) * ours + height.min(0.0) * self.size
            });
            let wanted = (wanted * self.size).max(lowest.fold(0.0, f32::min));
            Some((theirs, wanted, above_standing(1)?))
        });
        let surface = heights.iter().flatten().fold(0.0, |lowest, it| it.1.min(lowest));
        heights.map(|heights| {
            heights.map_or(Contact::NONE, |(theirs, wanted, ours)| Contact {
                weight: fading((theirs / self.leg - 0.05) / 0.15),
                to_match: wanted - ours,
                to_surface: surface - ours,
            })
        })
    }

    /// 1 if the source's feet stay where they are for a while, and 0 if either is under way.
    fn stillness(&self, from: &[Transform], mut nearby: impl FnMut(f32) -> Vec<Transform>) -> f32 {
        let furthest = [-STILL_SECONDS, STILL_SECONDS].map(|seconds| {
            let then = nearby(seconds);
            let soles = self.soles.iter().flatten().map(|sole| sole[0].0);
            soles.map(|node| then[node].position.distance(from[node].position)).fold(0.0, f32::max)
        });
        fading((furthest[0].max(furthest[1]) / self.leg - 0.02) / 0.08)
    }
}

fn mix(from: f32, to: f32, amount: f32) -> f32 {
    if amount > 0.0 { from + (to - from) * amount } else { from }
}

/// Goes smoothly from 1 at 0 to 0 at 1.
fn fading(progress: f32) -> f32 {
    let progress = if progress < 1.0 { progress.max(0.0) } else { 1.0 };
    1.0 - progress * progress * (3.0 - 2.0 * progress)
}
