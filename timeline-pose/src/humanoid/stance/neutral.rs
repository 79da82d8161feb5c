//! Recovers a neutral pose for a rig that has no skin.
//!
//! A file of animations often leaves its nodes resting in some frame of one, and without a skin
//! nothing in it says how the character stood. These are tried in turn:
//!
//! 1. The stance of another rig with the same bones.
//! 2. The pose in which no joint is turned, as motion capture and VRM define it.
//! 3. The rest pose, with its spine and limbs straightened.

use glam::{Quat, Vec3};

use super::body::{Legs, both, nearest_axis, span, stand_up};
use super::compose_all;
use crate::humanoid::{Finger, Humanoid, Role, Side};
use crate::rotation::{arc, cross, multiply, normalize, rotate, twist};
use crate::{Rig, Transform};

/// The cosine of 20°: a bend of less may be how a rig was modelled.
const SLIGHT: f32 = 0.94;

/// What is known about a rig besides its rest pose.
#[derive(Default)]
pub(crate) struct Evidence {
    /// Whether the rest pose is the first frame of an animation.
    pub rests_in_a_frame: bool,
    /// Frames of that animation: each node in the actor's frame.
    pub frames: Vec<Vec<Transform>>,
    /// If another rig has the same bones: for each node, its counterpart in that rig's stance.
    pub counterparts: Option<Vec<Option<Transform>>>,
}

/// The neutral pose in body space, or `None` if `rest`, which is in that space, is one.
pub(super) fn recover(
    rig: &Rig,
    roles: &Humanoid,
    legs: Option<&Legs>,
    (frame, rest): (&Transform, &[Transform]),
    evidence: &Evidence,
) -> Option<Vec<Transform>> {
    let is_lopsided = legs.is_some_and(|legs| !is_symmetric(roles, legs, rest));
    (is_lopsided || evidence.rests_in_a_frame).then_some(())?;
    let mut body = Body { rig, roles, pose: rest.to_vec(), is_lopsided };
    let in_body = |pose: &Vec<Transform>| pose.iter().map(|it| frame.localize(it)).collect();
    let frames: Vec<Vec<_>> = evidence.frames.iter().map(in_body).chain([rest.to_vec()]).collect();
    match (&evidence.counterparts, legs) {
        (Some(counterparts), _) => body.copy(counterparts, legs),
        (None, None) => return None,
        (None, Some(legs)) => match unturned(rig, roles, legs, rest) {
            Some(pose) => body.pose = pose,
            None => body.straighten(legs, &frames)?,
        },
    }
    if let Some(legs) = legs {
        put_on_ground(rig, legs, &mut body.pose, &frames);
    }
    Some(body.pose)
}

/// Whether the left limbs mirror the right, as they do when modelled and hardly ever in motion.
fn is_symmetric(roles: &Humanoid, legs: &Legs, pose: &[Transform]) -> bool {
    use Role::{Foot, Hand, LowerArm, LowerLeg, Toes, UpperArm, UpperLeg};
    let across = legs.left(pose).normalize_or_zero();
    let middle = (pose[legs.thighs[0]].position + pose[legs.thighs[1]].position) / 2.0;
    let limbs = [UpperLeg, LowerLeg, Foot, Toes, UpperArm, LowerArm, Hand];
    let head = roles.node(Role::Head).map(|head| [head; 2]);
    limbs.into_iter().filter_map(|role| both(roles, role)).chain(head).all(|pair| {
        let [left, right] = pair.map(|node| pose[node].position - middle);
        left.distance(right.reflect(across)) < 0.06 * legs.length
    })
}

/// The pose in which no joint below the hips is turned, if a body stands in it.
fn unturned(
    rig: &Rig,
    roles: &Humanoid,
    legs: &Legs,
    rest: &[Transform],
) -> Option<Vec<Transform>> {
    let pose = compose_all(rig, Transform::IDENTITY, |node| Transform {
        rotation: Quat::IDENTITY,
        ..rig.nodes()[node].rest()
    });
    let pose = stand_up(rig, legs, &pose, rest)?;
    let points = |from: Role, to: Role, way: Vec3, least: f32| {
        let bone = roles.node(from).zip(roles.node(to));
        bone.is_none_or(|(from, to)| span(&pose, from, to).normalize_or_zero().dot(way) > least)
    };
    let limbs_hang = Side::BOTH.into_iter().zip([Vec3::X, Vec3::NEG_X]).all(|(side, out)| {
        points(Role::UpperLeg(side), Role::LowerLeg(side), Vec3::NEG_Y, SLIGHT)
            && points(Role::LowerLeg(side), Role::Foot(side), Vec3::NEG_Y, SLIGHT)
            && points(Role::Foot(side), Role::Toes(side), Vec3::Z, 0.5)
            && points(Role::UpperArm(side), Role::Hand(side), out - Vec3::Y, 0.9)
    });
    let stands = limbs_hang && points(Role::Hips, Role::Head, Vec3::Y, SLIGHT);
    (stands && is_symmetric(roles, legs, &pose)).then_some(pose)
}

/// Raises or lowers a neutral pose until its feet are as high as planted feet are in the frames.
fn put_on_ground(rig: &Rig, legs: &Legs, pose: &mut [Transform], frames: &[Vec<Transform>]) {
    let Some(ankles) = legs.ankles else { return };
    let soles: Vec<usize> = ankles.into_iter().chain(legs.toes.into_iter().flatten()).collect();
    let lowest = soles.iter().map(|&node| pose[node].position.y).fold(f32::MAX, f32::min);
    let (usual, highest) = if legs.toes.is_some() { (0.025, 0.12) } else { (0.1, 0.3) };
    let height_in = |frame: &Vec<Transform>| {
        let rises = soles.iter().map(|&node| frame[node].position.y - pose[node].position.y);
        Some(lowest + rises.fold(f32::MAX, f32::min))
            .filter(|it| (-0.05..highest).contains(&(it / legs.length)))
    };
    let mut heights: Vec<f32> = frames.iter().filter_map(height_in).collect();
    heights.sort_by(f32::total_cmp);
    // If the legs were straight already, the rest pose shows how they stand.
    let rest = &frames[frames.len() - 1];
    let is_as_rested = |&node: &usize| {
        span(pose, legs.hips, node).distance(span(rest, legs.hips, node)) < 0.01 * legs.length
    };
    let rested = height_in(rest).filter(|_| soles.iter().all(is_as_rested));
    // The lower quartile is below a run's strides and above a landing's dip.
    let planted = rested.or(heights.get(heights.len() / 4).copied()).unwrap_or(usual * legs.length);
    legs.raise(rig, pose, planted - lowest);
}

/// A pose that is being changed, in body space.
struct Body<'a> {
    rig: &'a Rig,
    roles: &'a Humanoid,
    pose: Vec<Transform>,
    /// Whether it is surely a frame of some motion. If not, slight bends are left as they are.
    is_lopsided: bool,
}

impl Body<'_> {
    /// Turns a node about its own origin, with all that it carries.
    fn turn(&mut self, node: usize, by: Quat) {
        let (pivot, mut is_carried) = (self.pose[node].position, vec![false; self.pose.len()]);
        for other in self.rig.parents_first() {
            is_carried[other] =
                other == node || self.rig.nodes()[other].parent().is_some_and(|it| is_carried[it]);
            if is_carried[other] {
                let it = &mut self.pose[other];
                it.position = pivot + rotate(by, it.position - pivot);
                it.rotation = normalize(multiply(by, it.rotation));
            }
        }
    }

    /// Turns each node as its counterpart is turned.
    fn copy(&mut self, counterparts: &[Option<Transform>], legs: Option<&Legs>) {
        let rest = self.pose.clone();
        let carriers: Vec<_> = legs.iter().flat_map(|legs| self.rig.ancestors(legs.hips)).collect();
        for node in self.rig.parents_first().filter(|node| !carriers.contains(node)) {
            if let Some(parent) = self.rig.nodes()[node].parent() {
                self.pose[node] = self.pose[parent].compose(&self.rig.nodes()[node].rest());
            }
            if let Some(counterpart) = counterparts[node] {
                self.pose[node].rotation = counterpart.with_signs(rest[node].signs()).rotation;
            }
        }
    }

    fn bone(&self, from: Role, to: Role) -> Option<Vec3> {
        span(&self.pose, self.roles.node(from)?, self.roles.node(to)?).try_normalize()
    }

    /// Whether a direction lies along one of a node's own axes, as bones do in most rigs.
    fn is_axis(&self, node: usize, direction: Vec3) -> bool {
        rotate(self.pose[node].rotation.conjugate(), direction).abs().max_element() > 0.98
    }

    /// Turns a joint so that `along` points `to`, and then twists it so that the first of `facing`
    /// leans toward the second. Without those, a joint whose axes follow its bone is squared up.
    fn align(&mut self, node: usize, (along, to): (Vec3, Vec3), facing: Option<(Vec3, Vec3)>) {
        let swing = arc(along, to);
        let axes = Vec3::AXES.map(|axis| rotate(self.pose[node].rotation, axis));
        let across = axes
            .into_iter()
            .find(|axis| axis.dot(along).abs() < 0.5)
            .filter(|_| self.is_axis(node, along));
        let square =
            across.and_then(|axis| Some((axis, nearest_axis(rotate(swing, axis))?.as_vec3())));
        let roll = facing
            .or(square)
            .map_or(Quat::IDENTITY, |(from, goal)| twist(to, rotate(swing, from), goal));
        self.correct(node, multiply(roll, swing));
    }

    fn correct(&mut self, node: usize, by: Quat) {
        if self.is_lopsided || 2.0 * by.w * by.w - 1.0 < SLIGHT {
            self.turn(node, by);
        }
    }

    /// Turns a joint the shortest way until its own axes lie along the body's.
    fn square(&mut self, node: usize) {
        let axes = Vec3::AXES.map(|axis| rotate(self.pose[node].rotation, axis));
        let most_upright =
            axes.into_iter().max_by(|a, b| a.y.abs().total_cmp(&b.y.abs())).unwrap_or(Vec3::Y);
        self.align(node, (most_upright * most_upright.y.signum(), Vec3::Y), None);
    }

    /// `None` for an animal that stands on four legs, which is left as it rests.
    fn straighten(&mut self, legs: &Legs, frames: &[Vec<Transform>]) -> Option<()> {
        let has_tail =
            self.rig.nodes().iter().any(|node| node.name().to_lowercase().contains("tail"));
        if has_tail && self.bone(Role::Hips, Role::Head).is_some_and(|trunk| trunk.y < 0.6) {
            return None;
        }
        self.straighten_trunk(legs);
        let heights = Side::BOTH.map(|side| {
            self.straighten_arm(side);
            self.straighten_leg(side);
            self.flatten_foot(side, legs, frames).unwrap_or(f32::MAX)
        });
        // One foot may never come down flat, and takes the slope of the other.
        let [flat, other] = if heights[0] <= heights[1] { [0, 1] } else { [1, 0] };
        if let Some((ankles, toes)) = legs.ankles.zip(legs.toes) {
            let foot = |side: usize| span(&self.pose, ankles[side], toes[side]);
            self.correct(ankles[other], arc(foot(other), foot(flat).reflect(Vec3::X)));
        }
        Some(())
    }

    fn straighten_trunk(&mut self, legs: &Legs) {
        let tops = [Role::Head, Role::Neck, Role::Chest, Role::Spine];
        let Some(top) = tops.into_iter().find_map(|it| self.roles.node(it)) else { return };
        let above_hips =
            std::iter::once(top).chain(self.rig.ancestors(top)).take_while(|&it| it != legs.hips);
        let mut column: Vec<usize> = above_hips.take(64).chain([legs.hips]).collect();
        column.reverse();
        let arms = both(self.roles, Role::Shoulder).or(both(self.roles, Role::UpperArm));
        let mut has_square_axes = true;
        for bone in column.windows(2) {
            let Some(along) = span(&self.pose, bone[0], bone[1]).try_normalize() else { continue };
            let carries = |pair: &[usize; 2]| self.rig.nodes()[pair[0]].parent() == Some(bone[0]);
            let pair = if bone[0] == legs.hips { Some(legs.thighs) } else { arms.filter(carries) };
            let left = pair.and_then(|[left, right]| span(&self.pose, right, left).try_normalize());
            // The hips' axes seldom point at the spine, and show that they are square by the legs.
            let is_square =
                self.is_axis(bone[0], left.unwrap_or(along)) && self.is_axis(bone[0], along);
            self.align(bone[0], (along, Vec3::Y), left.map(|left| (left, Vec3::X)));
            if is_square {
                self.square(bone[0]);
            }
            has_square_axes = is_square;
        }
        let is_crown = |node: &crate::Node| {
            let name = node.name().to_lowercase();
            node.parent() == Some(top) && ["top", "end", "nub"].iter().any(|it| name.contains(it))
        };
        let crown = self.rig.nodes().iter().position(is_crown);
        if let Some(along) = crown.and_then(|crown| span(&self.pose, top, crown).try_normalize()) {
            self.align(top, (along, Vec3::Y), None);
        }
        if has_square_axes {
            self.square(top);
        }
    }

    /// Points a limb's upper bone `to`, with its middle joint bending `outward`, and the lower bone after it.
    fn straighten_limb(
        &mut self,
        [upper, lower, end]: [Role; 3],
        to: Vec3,
        outward: Vec3,
        hint: Option<(Vec3, Vec3)>,
    ) {
        let Some((first, second)) = self.bone(upper, lower).zip(self.bone(lower, end)) else {
            return;
        };
        let Some(nodes) = self.roles.node(upper).zip(self.roles.node(lower)) else { return };
        let bend = (first.dot(second) < 0.98).then(|| (first - second, outward));
        self.align(nodes.0, (first, to), bend.or(hint));
        if let Some(second) = self.bone(lower, end) {
            self.correct(nodes.1, arc(second, to));
        }
    }

    fn straighten_leg(&mut self, side: Side) {
        let toes = self.bone(Role::Foot(side), Role::Toes(side)).map(|toes| (toes, Vec3::Z));
        let joints = [Role::UpperLeg(side), Role::LowerLeg(side), Role::Foot(side)];
        self.straighten_limb(joints, Vec3::NEG_Y, Vec3::Z, toes);
    }

    /// Gives a foot the tilt that it has in the frame in which it is most firmly planted, and says
    /// how high it is there.
    fn flatten_foot(&mut self, side: Side, legs: &Legs, frames: &[Vec<Transform>]) -> Option<f32> {
        let ankle = self.roles.node(Role::Foot(side))?;
        let (knee, toes) = (legs.knees[side as usize], legs.toes.map(|toes| toes[side as usize]));
        let is_standing = |frame: &&Vec<Transform>| {
            span(frame, ankle, knee).normalize_or_zero().y > 0.6
                && toes.is_none_or(|toes| span(frame, ankle, toes).normalize_or_zero().y < 0.05)
        };
        // Rocking back on the heel lowers the ankle a little, and raises the toes more.
        let height = |frame: &Vec<Transform>| {
            frame[ankle].position.y + frame[toes.unwrap_or(ankle)].position.y
        };
        let planted =
            frames.iter().filter(is_standing).min_by(|a, b| height(a).total_cmp(&height(b)));
        let frame = planted.filter(|frame| height(frame) < 0.6 * legs.length)?;
        let front = toes.map_or(cross(legs.left(frame), Vec3::Y), |toes| span(frame, ankle, toes));
        let ahead = twist(Vec3::Y, front, Vec3::Z);
        for node in std::iter::once(ankle).chain(toes) {
            let wanted = multiply(ahead, frame[node].rotation);
            self.correct(node, multiply(wanted, self.pose[node].rotation.conjugate()));
        }
        Some(height(frame))
    }

    /// Holds an arm out to the side, with its elbow to the back and its palm down.
    fn straighten_arm(&mut self, side: Side) {
        let out = if side == Side::Left { Vec3::X } else { Vec3::NEG_X };
        let [upper, lower, hand] = [Role::UpperArm(side), Role::LowerArm(side), Role::Hand(side)];
        let bones = self.bone(upper, lower).zip(self.bone(lower, hand));
        let is_straight = bones.is_some_and(|(a, b)| a.dot(b) > SLIGHT);
        if is_straight && !self.is_lopsided {
            return;
        }
        // With no bend to go by, the arm keeps the twist that the shortest swing leaves it.
        let kept = self.bone(upper, lower).map(|bone| {
            let across = bone.any_orthonormal_vector();
            (across, rotate(arc(bone, out), across))
        });
        self.straighten_limb([upper, lower, hand], out, Vec3::NEG_Z, kept);
        let knuckle = |finger| Role::Finger(side, finger, 1);
        let knuckles = self.bone(knuckle(Finger::Little), knuckle(Finger::Index));
        if let Some(((hand, along), knuckles)) =
            self.roles.node(hand).zip(self.bone(hand, knuckle(Finger::Middle))).zip(knuckles)
        {
            self.align(hand, (along, out), Some((knuckles, Vec3::Z)));
        }
    }
}
