//! Measures an actor for a camera that frames it.

use glam::{Mat4, Vec3};

use crate::scene::humanoid::{Humanoid, Role, Side, Stance};
use crate::scene::{Actor, Pose, Rig, rotation};
use crate::tracks::animation::{MeshExtent, Model};

/// How far a body may move, as a share of its size, and still count as in place. One with a head has room to fall.
const ROOM_TO_FALL: f32 = 0.6;
const ROOM_TO_SWAY: f32 = 0.1;

/// An actor at rest, in its own frame and units.
#[derive(Clone, Copy, Debug)]
pub(super) struct Body {
    /// The middle of its head or, if it has none, of its whole.
    pub focus: Vec3,
    /// The node of its head, and the focus in that node's frame.
    pub head: Option<(usize, Vec3)>,
    carrier: Option<Carrier>,
    feet: [Option<usize>; 2],
    /// The heights of its lowest point and of its highest.
    pub span: [f32; 2],
    /// How far it reaches to the side of its middle: to its shoulders, if it stands upright.
    pub girth: f32,
    /// Half the diagonal of its box, seen from above.
    pub radius: f32,
    pub middle: Vec3,
    pub upright: Option<Upright>,
    pub front: Vec3,
}

/// The node that carries all of a body: its hips, or else the lowest node above all its meshes.
#[derive(Clone, Copy, Debug)]
struct Carrier {
    node: usize,
    /// A point amid the body, in that node's frame.
    local: Vec3,
    /// Where that is at rest.
    rest: Vec3,
}

/// What is known of a body that has its head over its hips.
#[derive(Clone, Copy, Debug)]
pub(super) struct Upright {
    /// From the base of the skull to the top of the head, with any hat.
    pub head_height: f32,
    /// The height of the hips.
    pub waist: f32,
}

impl Body {
    /// `model` is left out unless it is the one that the actor's nodes come from.
    pub fn of(actor: &Actor, model: Option<&Model>) -> Self {
        let rig = actor.rig();
        let model = model.filter(|model| model.rig().shares_nodes_with(rig));
        let (roles, rest) = (Humanoid::of(rig).unwrap_or_default(), Pose::rest(rig));
        let stance = Stance::with_roles(rig, &roles);
        let meshes = model
            .into_iter()
            .flat_map(Model::extents)
            .filter(|it| actor.is_visible_at_base(it.node));
        let meshes: Vec<_> =
            meshes.map(|mesh| Mesh::at_rest(mesh, model, &roles, &rest, &stance)).collect();
        let skeleton = model.map(Model::skeleton);
        let joints =
            (0..rig.nodes().len()).filter(|&it| skeleton.as_ref().is_none_or(|all| all[it]));
        let [min, max] = extent(&meshes, joints.clone().map(|node| rest.model(node).position));
        let front = rotation::rotate(stance.facing(), Vec3::Z);
        let (middle, size) = ((min + max) / 2.0, max - min);
        let carrier_of = |node| Carrier {
            node,
            local: rest.model(node).inverse_transform_point(middle),
            rest: middle,
        };
        let carrier = match roles.node(Role::Hips).filter(|_| roles.node(Role::Head).is_some()) {
            Some(node) => {
                Some(Carrier { node, local: Vec3::ZERO, rest: stance.transform(node).position })
            }
            None if meshes.is_empty() => rig.common_ancestor(joints).map(carrier_of),
            None => {
                rig.common_ancestor(meshes.iter().flat_map(Mesh::carriers).copied()).map(carrier_of)
            }
        };
        let mut body = Self {
            focus: middle,
            head: None,
            carrier,
            feet: Side::BOTH.map(|side| roles.node(Role::Foot(side))),
            span: [min.y, max.y],
            girth: size.x.max(size.z) / 2.0,
            radius: size.with_y(0.0).length() / 2.0,
            middle,
            upright: None,
            front,
        };
        let Some(head) = roles.node(Role::Head) else { return body };
        let at = |role| roles.node(role).map(|node| stance.transform(node).position);
        let skull = stance.transform(head);
        let hips = at(Role::Hips)
            .unwrap_or(skull.position.with_y((skull.position.y + min.y.min(0.0)) / 2.0));
        body.focus = skull.position;
        if (skull.position - hips).y > (skull.position - hips).with_y(0.0).length() {
            let floor = min.y.min(0.0).max(hips.y - 2.5 * (skull.position.y - hips.y).max(hips.y));
            let height = skull.position.y - floor;
            let on_head =
                meshes.iter().filter(|it| it.moves_with(head, rig)).map(|it| it.corners[1].y);
            let above = (0..rig.nodes().len()).filter(|&it| rig.ancestors(it).any(|up| up == head));
            let top =
                on_head.reduce(f32::max).filter(|top| *top > skull.position.y + 0.04 * height);
            let top = top.unwrap_or_else(|| {
                above
                    .map(|it| stance.transform(it).position.y)
                    .fold(skull.position.y + 0.14 * height, f32::max)
            });
            let head_height = (top - skull.position.y).min(1.2 * height);
            let shoulder =
                |side| at(Role::UpperArm(side)).map_or(0.0, |it| (it - hips).with_y(0.0).length());
            let shoulders = Side::BOTH.map(shoulder).into_iter().fold(0.11 * height, f32::max);
            body.focus.y += head_height / 2.0;
            body.span = [floor, skull.position.y + head_height];
            body.girth = (1.35 * shoulders).max(head_height / 2.0);
            body.middle = hips.with_y((body.span[0] + body.span[1]) / 2.0);
            body.upright = Some(Upright { head_height, waist: hips.y });
        }
        body.head = Some((head, skull.inverse_transform_point(body.focus)));
        body
    }

    /// How far a pose can move one with no head before it counts as [carried](Self::carried).
    pub fn sway(&self) -> f32 {
        if self.carrier.is_some() && self.head.is_none() { self.room() } else { 0.0 }
    }

    /// How far it may move and still count as in place.
    fn room(&self) -> f32 {
        let share = if self.head.is_some() { ROOM_TO_FALL } else { ROOM_TO_SWAY };
        share * (self.span[1] - self.span[0]).max(self.girth)
    }

    /// How far a pose has carried all of it from where it rests, beyond what staying in place allows.
    pub fn carried(&self, pose: &Pose) -> Vec3 {
        let Some(carrier) = self.carrier else { return Vec3::ZERO };
        let moved = pose.model(carrier.node).transform_point(carrier.local) - carrier.rest;
        let room = Vec3::splat(self.room());
        let carried = moved - moved.min(room).max(-room);
        // Hips drop in a crouch too, but only going downstairs takes the feet below the floor.
        let feet = self.feet.into_iter().flatten();
        let lowest = feet.map(|foot| pose.model(foot).position.y).fold(f32::INFINITY, f32::min);
        let sunk = lowest - self.span[0];
        if sunk < 0.0 { carried.with_y(carried.y.min(sunk)) } else { carried }
    }
}

/// The box around a mesh, in the actor's frame.
struct Mesh<'a> {
    node: usize,
    /// The joints that deform it, if any.
    joints: &'a [usize],
    corners: [Vec3; 2],
}

impl<'a> Mesh<'a> {
    fn at_rest(
        mesh: &MeshExtent,
        model: Option<&'a Model>,
        roles: &Humanoid,
        rest: &Pose,
        stance: &Stance,
    ) -> Self {
        let skin =
            model.into_iter().flat_map(Model::skins).find(|skin| skin.nodes().contains(&mesh.node));
        let joints = skin.map_or(&[][..], |skin| skin.joints());
        // A skin stands as it was bound, which is the stance. Any one joint then places all of it.
        let hips =
            joints.iter().position(|&joint| roles.role(joint) == Some(Role::Hips)).unwrap_or(0);
        let bound = joints.get(hips).zip(skin.and_then(|skin| skin.inverse_binds().get(hips)));
        let (node, unbind) = bound.map_or((mesh.node, Mat4::IDENTITY), |it| (*it.0, *it.1));
        // With no head to go by, the stance may take the wrong way for up.
        let has_head = roles.node(Role::Head).is_some();
        let frame = if has_head { stance.transform(node) } else { rest.model(node) };
        let corner = |bits: u8| {
            let [x, y, z] = [0, 1, 2]
                .map(|axis| if bits >> axis & 1 == 0 { mesh.min[axis] } else { mesh.max[axis] });
            frame.transform_point(
                (unbind.x_axis * x + unbind.y_axis * y + unbind.z_axis * z + unbind.w_axis)
                    .truncate(),
            )
        };
        Self { node: mesh.node, joints, corners: around((0..8).map(corner)).unwrap_or_default() }
    }

    /// The nodes that place it.
    fn carriers(&self) -> &[usize] {
        if self.joints.is_empty() { std::slice::from_ref(&self.node) } else { self.joints }
    }

    fn moves_with(&self, head: usize, rig: &Rig) -> bool {
        self.joints.contains(&head)
            || self.node == head
            || rig.ancestors(self.node).any(|it| it == head)
    }
}

/// The box around the meshes, or else the joints. With neither it is a metre across.
fn extent(meshes: &[Mesh], joints: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    let corners = meshes.iter().flat_map(|mesh| mesh.corners);
    let [min, max] = around(corners).or_else(|| around(joints)).unwrap_or_default();
    if (max - min).max_element() > 1e-6 { [min, max] } else { [min - 0.5, max + 0.5] }
}

fn around(points: impl Iterator<Item = Vec3>) -> Option<[Vec3; 2]> {
    points.map(|point| [point; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
