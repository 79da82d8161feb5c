//! A jointed doll for a rig that stands on two legs. Measures are those of an adult, in metres.

use glam::{Affine3A, Mat3, Vec3, vec3};
use timeline_tracks::scene::{
    Rig,
    humanoid::{Humanoid, Role, Side},
};

use super::{Draft, Paint, Shape};

const LEG_LENGTH: f32 = 0.85;
/// From the ankles to the base of the skull.
const STATURE: f32 = 1.49;
const SHIRT: Paint = Paint::Costume(1.0);
const SKIN: Paint = Paint::Fixed(vec3(0.96, 0.80, 0.66));
const TROUSERS: Paint = Paint::Fixed(vec3(0.24, 0.29, 0.43));
const HAIR: Paint = Paint::Fixed(vec3(0.27, 0.19, 0.17));
const SHOES: Paint = Paint::Fixed(vec3(0.97, 0.96, 0.94));

struct Doll<'a> {
    draft: &'a mut Draft,
    roles: Humanoid,
    /// From the doll's left, up and forward to the rig's frame.
    axes: Mat3,
    /// The rig's measure of one of the doll's metres.
    unit: f32,
}

/// Draws nothing, and returns `None`, unless the rig is an upright humanoid.
pub(super) fn draw(draft: &mut Draft, rig: &Rig) -> Option<()> {
    let roles = Humanoid::of(rig).ok()?;
    let chain = |parts: [fn(Side) -> Role; 3], side| {
        let [a, b, c] = parts.map(|part| roles.node(part(side)));
        Some([a?, b?, c?])
    };
    let pair = |parts| Some([chain(parts, Side::Left)?, chain(parts, Side::Right)?]);
    let arms = pair([Role::UpperArm, Role::LowerArm, Role::Hand])?;
    let legs = pair([Role::UpperLeg, Role::LowerLeg, Role::Foot])?;
    let (hips, head) =
        (roles.node(Role::Hips)?, roles.node(Role::Head).or(roles.node(Role::Neck))?);

    let [left, right] = legs.map(|leg| leg.map(|node| draft.at(node)));
    let up = (draft.at(head) - draft.at(hips)).try_normalize()?;
    let stands = (draft.at(hips) - left[2].midpoint(right[2])).try_normalize()?.dot(up) > 0.7;
    let forward = (left[0] - right[0]).cross(up).try_normalize().filter(|_| stands)?;
    let leg = left[0].distance(left[1]) + left[1].distance(left[2]);
    let unit = (leg / LEG_LENGTH)
        .max((leg + left[0].midpoint(right[0]).distance(draft.at(head))) / STATURE);
    let axes = Mat3::from_cols(up.cross(forward), up, forward);

    let mut doll = Doll { draft, roles, axes, unit };
    doll.trunk(hips, head, arms.map(|arm| arm[0]), legs.map(|leg| leg[0]));
    doll.head(head);
    for (side, (arm, leg)) in Side::BOTH.into_iter().zip(arms.into_iter().zip(legs)) {
        doll.arm(arm);
        doll.leg(leg, side);
    }
    Some(())
}

impl Doll<'_> {
    fn ball(&mut self, node: usize, centre: Vec3, radii: Vec3, paint: Paint) {
        let place = Affine3A::from_mat3_translation(
            self.axes * Mat3::from_diagonal(radii * self.unit),
            centre,
        );
        self.draft.add(Some(node), Shape::Limb { length: 0.0, radii: [1.0; 2] }, place, paint);
    }

    fn beside(&self, node: usize, offset: Vec3) -> Vec3 {
        self.draft.at(node) + self.axes * offset * self.unit
    }

    fn bone(&mut self, nodes: [usize; 2], radii: [f32; 2], paint: Paint) {
        let ends = nodes.map(|node| self.draft.at(node));
        self.draft.limb(nodes[0], ends, radii.map(|radius| radius * self.unit), paint);
        self.draft.figure.sticks.push(nodes);
    }

    /// An upright limb that is wider than it is deep.
    fn slab(
        &mut self,
        node: usize,
        [from, to]: [Vec3; 2],
        radii: [f32; 2],
        girth: f32,
        paint: Paint,
    ) {
        let squash = vec3(girth, 0.62, 0.68 * girth.sqrt());
        let place = Affine3A::from_mat3_translation(
            self.axes * Mat3::from_diagonal(squash * self.unit),
            from,
        );
        let length = (to - from).dot(self.axes.y_axis).max(0.0) / (squash.y * self.unit);
        self.draft.add(Some(node), Shape::Limb { length, radii }, place, paint);
    }

    fn trunk(&mut self, hips: usize, head: usize, shoulders: [usize; 2], thighs: [usize; 2]) {
        let spine = self.roles.node(Role::Spine).unwrap_or(hips);
        let chest = self.roles.node(Role::Chest).unwrap_or(spine);
        let neck = self.roles.node(Role::Neck).unwrap_or(head);
        let middle = |[left, right]: [usize; 2]| self.draft.at(left).midpoint(self.draft.at(right));
        let (seat, yoke) = (middle(thighs), middle(shoulders));
        let level = |height: f32| seat.lerp(yoke, height);
        let girth = |[left, right]: [usize; 2], usual: f32| {
            (self.draft.at(left).distance(self.draft.at(right)) / (usual * self.unit))
                .clamp(0.85, 3.0)
        };
        let (lower, upper) = (girth(thighs, 0.19), girth(shoulders, 0.41));
        self.slab(hips, [level(0.04), level(0.14)], [0.165, 0.15], lower, TROUSERS);
        self.slab(spine, [level(0.28), level(0.58)], [0.152, 0.152], lower.midpoint(upper), SHIRT);
        self.slab(chest, [level(0.58), level(0.9)], [0.152, 0.19], upper, SHIRT);
        let ends = [yoke, self.beside(head, vec3(0.0, 0.03, 0.0))];
        self.draft.limb(neck, ends, [0.048 * self.unit, 0.042 * self.unit], SKIN);
        let sticks = &mut self.draft.figure.sticks;
        sticks.extend([[hips, spine], [spine, chest], [chest, neck], [neck, head]]);
        sticks.extend(shoulders.map(|shoulder| [neck, shoulder]));
        sticks.extend(thighs.map(|thigh| [hips, thigh]));
    }

    fn head(&mut self, head: usize) {
        let skull = self.draft.figure.parts.len();
        for (centre, radii, paint) in [
            (vec3(0.0, 0.1, 0.012), vec3(0.1, 0.124, 0.11), SKIN),
            (vec3(0.0, 0.14, -0.014), vec3(0.108, 0.104, 0.116), HAIR),
            (vec3(0.0, 0.082, 0.12), vec3(0.014, 0.018, 0.016), SKIN),
            (vec3(0.04, 0.112, 0.108), vec3(0.011, 0.016, 0.009), HAIR),
            (vec3(-0.04, 0.112, 0.108), vec3(0.011, 0.016, 0.009), HAIR),
        ] {
            self.ball(head, self.beside(head, centre), radii, paint);
        }
        self.draft.figure.head = (self.draft.figure.parts.len() > skull).then_some(skull);
    }

    fn arm(&mut self, [shoulder, elbow, wrist]: [usize; 3]) {
        self.bone([shoulder, elbow], [0.06, 0.045], SHIRT);
        self.bone([elbow, wrist], [0.04, 0.029], SKIN);
        let onward = (self.draft.at(wrist) - self.draft.at(elbow)).normalize_or_zero() * self.unit;
        let ends = [0.04, 0.1].map(|along| self.draft.at(wrist) + onward * along);
        self.draft.limb(wrist, ends, [0.038 * self.unit, 0.028 * self.unit], SKIN);
    }

    fn leg(&mut self, [hip, knee, ankle]: [usize; 3], side: Side) {
        self.bone([hip, knee], [0.083, 0.059], TROUSERS);
        self.bone([knee, ankle], [0.059, 0.041], TROUSERS);
        let ends =
            [vec3(0.0, -0.03, -0.01), vec3(0.0, -0.043, 0.15)].map(|end| self.beside(ankle, end));
        self.draft.limb(ankle, ends, [0.05 * self.unit, 0.037 * self.unit], SHOES);
        self.draft
            .figure
            .sticks
            .extend(self.roles.node(Role::Toes(side)).map(|toes| [ankle, toes]));
    }
}
