//! A stand-in body for a rig. A sequencer reads no meshes, so it is made from the joints alone.

mod mannequin;

use glam::{Affine3A, Mat4, Quat, Vec3};
use timeline_tracks::{
    kind::ActorAsset,
    scene::{Actor, Pose, Rig},
    tracks::animation::Model,
};

use super::{Body, Bounds, Solid, solid::Shape};

/// The side of the block that stands for an actor or a node with no size of its own, in metres.
const TOKEN: f32 = 0.2;

pub(super) struct Figure {
    parts: Vec<Part>,
    /// Pairs of nodes.
    sticks: Vec<[usize; 2]>,
    /// A place in `parts`.
    head: Option<usize>,
    /// Around its parts at rest, in the actor's frame.
    rest: Bounds,
}

struct Part {
    /// What carries it; `None` for the actor itself.
    node: Option<usize>,
    shape: Shape,
    /// From the shape's frame to its carrier's.
    offset: Affine3A,
    paint: Paint,
}

#[derive(Clone, Copy)]
enum Paint {
    /// The actor's colour, times this.
    Costume(f32),
    Fixed(Vec3),
}

/// A figure in the making. Parts are given where they lie at rest, in the actor's frame.
struct Draft {
    joints: Vec<Affine3A>,
    figure: Figure,
}

impl Figure {
    pub fn new(actor: &ActorAsset) -> Self {
        let rig = actor.rig();
        let mut matrices = vec![Mat4::IDENTITY; rig.nodes().len()];
        Pose::rest(rig).write_matrices(&mut matrices);
        let figure =
            Self { parts: Vec::new(), sticks: Vec::new(), head: None, rest: Bounds::EMPTY };
        let mut draft =
            Draft { joints: matrices.into_iter().map(Affine3A::from_mat4).collect(), figure };
        if rig.nodes().is_empty() {
            draft.block(None, if actor.placement().scale == Vec3::ONE { TOKEN } else { 1.0 });
        } else if mannequin::draw(&mut draft, rig).is_none() {
            draft.bones(rig, actor.attachment::<Model>().is_some());
        }
        draft.figure
    }

    /// Its diagonal at rest, in the actor's frame.
    pub fn size(&self) -> f32 {
        self.rest.size()
    }

    pub fn body(&self, actor: &Actor, colour: Vec3) -> Body {
        let placement = Affine3A::from_mat4(actor.placement().to_matrix());
        let to_world = |part: &Part| placement * part.place(actor);
        let solid = |part: &Part| {
            let colour = match part.paint {
                Paint::Costume(shade) => colour * shade,
                Paint::Fixed(colour) => colour,
            };
            Solid::new(part.shape, to_world(part), colour)
        };

        let bones = self.sticks.iter().map(|ends| ends.map(|node| actor.world_position(node)));
        let head = self.head.map(|part| to_world(&self.parts[part]));
        Body {
            colour,
            solids: self.parts.iter().filter_map(solid).collect(),
            sticks: bones.collect(),
            head: head.map(|head| (head.translation.into(), head.matrix3.z_axis.length())),
        }
    }

    /// The part of the world to keep in view. A pose counts only when it strays well beyond the
    /// rest pose, so that a camera that frames it does not bob with each step.
    pub fn room(&self, actor: &Actor) -> Bounds {
        let posed = Bounds::around(self.parts.iter().flat_map(|part| {
            let place = part.place(actor);
            part.shape.bounds().corners().map(move |corner| place.transform_point3(corner))
        }));
        let slack = Vec3::splat(self.size() * 0.15);
        let drift = (posed.min + posed.max - self.rest.min - self.rest.max) / 2.0;
        let drift = drift - drift.min(slack).max(-slack);
        let room = Bounds { min: self.rest.min + drift, max: self.rest.max + drift }
            .union(Bounds { min: posed.min + slack * 0.5, max: posed.max - slack * 0.5 });
        Bounds::around(room.corners().map(|corner| actor.placement().transform_point(corner)))
    }
}

impl Part {
    /// From its shape's frame to the actor's.
    fn place(&self, actor: &Actor) -> Affine3A {
        self.node
            .map_or(self.offset, |node| Affine3A::from_mat4(actor.matrices()[node]) * self.offset)
    }
}

impl Draft {
    fn at(&self, node: usize) -> Vec3 {
        self.joints[node].translation.into()
    }

    fn add(&mut self, node: Option<usize>, shape: Shape, place: Affine3A, paint: Paint) {
        let carrier = node.map_or(Affine3A::IDENTITY, |node| self.joints[node]);
        if carrier.matrix3.determinant() != 0.0 {
            self.carry(Part { node, shape, offset: carrier.inverse() * place, paint });
        }
    }

    fn carry(&mut self, part: Part) {
        let place = part.node.map_or(part.offset, |node| self.joints[node] * part.offset);
        let corners = part.shape.bounds().corners().map(|corner| place.transform_point3(corner));
        self.figure.rest = self.figure.rest.union(Bounds::around(corners));
        self.figure.parts.push(part);
    }

    fn limb(&mut self, node: usize, [from, to]: [Vec3; 2], radii: [f32; 2], paint: Paint) {
        let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
        let shape = Shape::Limb { length: from.distance(to), radii };
        self.add(Some(node), shape, Affine3A::from_rotation_translation(turn, from), paint);
    }

    fn block(&mut self, node: Option<usize>, side: f32) {
        let offset = Affine3A::from_scale(Vec3::splat(side));
        self.carry(Part { node, shape: Shape::Block, offset, paint: Paint::Costume(1.0) });
    }

    /// Joins each node to its parent. In a hierarchy that a sequence declares, a node without
    /// children is a block, so that its turns show, and one with a scale is a block of that size.
    fn bones(&mut self, rig: &Rig, is_model: bool) {
        let nodes = rig.nodes();
        let size = Bounds::around((0..nodes.len()).map(|node| self.at(node))).size();
        let mut is_leaf = vec![true; nodes.len()];
        nodes.iter().filter_map(|node| node.parent()).for_each(|parent| is_leaf[parent] = false);
        let is_sized =
            |node: usize| !is_model && is_leaf[node] && nodes[node].rest().scale != Vec3::ONE;
        let is_set = (0..nodes.len()).any(is_sized);
        for (node, about) in nodes.iter().enumerate().filter(|_| !is_set) {
            let Some(parent) = about.parent() else { continue };
            let ends = [self.at(parent), self.at(node)];
            let length = ends[0].distance(ends[1]);
            // A creature's root lies on the ground and is no part of its body.
            let is_tether = nodes.len() >= 8 && ends[0].length() < size * 0.01;
            if length > 0.0 && !is_tether {
                let radius = (length * 0.3).clamp(size * 0.012, size * 0.04);
                self.limb(parent, ends, [radius, radius * 0.7], Paint::Costume(0.9));
                self.figure.sticks.push([parent, node]);
            }
        }
        let has_bones = !self.figure.parts.is_empty();
        for node in (0..nodes.len()).filter(|&node| is_leaf[node]) {
            if is_sized(node) {
                self.block(Some(node), 1.0);
            } else if !(is_model && has_bones) {
                self.block(Some(node), TOKEN.max(size * 0.05));
            }
        }
    }
}
