//! What stands for an actor: bones for a model, and blocks for nodes that a sequence declares.

use std::{collections::HashMap, sync::Arc};

use egui::Color32;
use glam::{Mat4, Vec3};
use timeline_tracks::scene::{
    Actor, Pose, PropertyValue, Rig,
    humanoid::{Humanoid, Role},
};

use super::{Member, canvas::Canvas};

/// The side of the block for something with no size of its own, in metres.
const TOKEN: f32 = 0.2;

/// Its own colour if it has such a property, or else one by its place in the cast.
pub(super) fn colour(actor: &Actor, place: usize) -> Color32 {
    const COSTUMES: [[u8; 3]; 6] = [
        [0x5c, 0xc4, 0xd6],
        [0xf2, 0x92, 0x6a],
        [0xb0, 0x98, 0xf0],
        [0xf0, 0xc8, 0x5c],
        [0x84, 0xcc, 0x78],
        [0xec, 0x88, 0xb4],
    ];
    let own = ["color", "colour", "tint"].iter().find_map(|name| match actor.property(name)? {
        PropertyValue::Vector(parts) if parts.len() >= 3 => {
            Some([0, 1, 2].map(|part| (parts[part] * 255.0) as u8))
        }
        _ => None,
    });
    let [r, g, b] = own.unwrap_or(COSTUMES[place % COSTUMES.len()]);
    Color32::from_rgb(r, g, b)
}

/// What is worked out once for a rig.
#[derive(Default)]
struct Figure {
    /// A parent, its child, and the bone's radius.
    bones: Vec<(usize, usize, f32)>,
    /// A node, and its block's side.
    blocks: Vec<(usize, f32)>,
    /// A humanoid's head, with the centre of its skull and its eyes in that node's frame.
    head: Option<(usize, [Vec3; 3])>,
    /// The corners of the box around it at rest.
    rest: [Vec3; 2],
}

impl Figure {
    fn new(rig: &Arc<Rig>, is_model: bool) -> Self {
        let nodes = rig.nodes();
        let mut rest = vec![Mat4::IDENTITY; nodes.len()];
        Pose::rest(rig).write_matrices(&mut rest);
        let at = |node: usize| rest[node].w_axis.truncate();
        let size = around((0..nodes.len()).map(at)).map_or(0.0, |[min, max]| min.distance(max));
        let mut is_leaf = vec![true; nodes.len()];
        nodes.iter().filter_map(|node| node.parent()).for_each(|parent| is_leaf[parent] = false);
        let leaves = || (0..nodes.len()).filter(|node| is_leaf[*node]);
        let is_sized = |node: usize| !is_model && nodes[node].rest().scale != Vec3::ONE;

        let mut figure = Self::default();
        if !leaves().any(is_sized) {
            for (child, node) in nodes.iter().enumerate() {
                let Some(parent) = node.parent() else { continue };
                let length = at(parent).distance(at(child));
                // The root of a creature stays on the ground, and is no part of its body.
                if length > 0.0
                    && !(is_model && nodes.len() >= 8 && at(parent).length() < size * 0.01)
                {
                    figure.bones.push((
                        parent,
                        child,
                        (length * 0.22).clamp(size * 0.004, size * 0.024),
                    ));
                }
            }
        }
        if !is_model || figure.bones.is_empty() {
            let side = |node| if is_sized(node) { 1.0 } else { TOKEN.max(size * 0.05) };
            figure.blocks = leaves().map(|node| (node, side(node))).collect();
        }
        let head = Humanoid::of(rig).ok().filter(|_| is_model).and_then(|it| it.node(Role::Head));
        figure.head = head.map(|head| {
            let offsets =
                [Vec3::Y * 0.04, Vec3::new(-0.018, 0.046, 0.045), Vec3::new(0.018, 0.046, 0.045)];
            (head, offsets.map(|it| rest[head].inverse().transform_point3(at(head) + it * size)))
        });
        let blocks = figure.blocks.iter().flat_map(|&(node, side)| {
            [-0.5, 0.5].map(|corner| rest[node].transform_point3(Vec3::splat(corner * side)))
        });
        let bones = figure.bones.iter().flat_map(|&(parent, child, _)| [at(parent), at(child)]);
        figure.rest = around(blocks.chain(bones)).unwrap_or([-0.5, 0.5].map(Vec3::splat));
        figure
    }

    fn size(&self) -> f32 {
        self.rest[0].distance(self.rest[1])
    }
}

fn around(points: impl Iterator<Item = Vec3>) -> Option<[Vec3; 2]> {
    let boxes = points.filter(|point| point.is_finite()).map(|point| [point; 2]);
    boxes.reduce(|[min, max], [point, _]| [min.min(point), max.max(point)])
}

#[derive(Default)]
pub(super) struct Figures {
    by_rig: HashMap<u64, Figure>,
}

impl Figures {
    fn of(&mut self, member: &Member) -> &Figure {
        let rig = member.actor.rig();
        self.by_rig.entry(rig.id()).or_insert_with(|| Figure::new(rig, member.is_model))
    }

    /// The box to keep in view. It follows placements but not poses, so that it does not bob.
    pub fn bounds(&mut self, cast: &[Member]) -> [Vec3; 2] {
        // Each edit makes new rigs.
        self.by_rig.retain(|id, _| cast.iter().any(|member| member.actor.rig().id() == *id));
        let has_models = cast.iter().any(|member| member.is_model);
        let subjects = cast.iter().filter(|it| !it.is_lens && (it.is_model || !has_models));
        let corners = subjects.flat_map(|member| {
            let (figure, place) = (self.of(member), member.actor.placement());
            let room = Vec3::new(0.45, 0.1, 0.45) * figure.size() * f32::from(member.is_model);
            let [min, max] = [figure.rest[0] - room, figure.rest[1] + room];
            [min, max].map(|corner| place.position + corner * place.scale)
        });
        around(corners).filter(|[min, max]| min != max).unwrap_or([-1.0, 1.0].map(Vec3::splat))
    }

    /// The side of the floor's squares: 1, unless the models are not in metres.
    pub fn tile(&mut self, cast: &[Member]) -> f32 {
        let models = cast.iter().filter(|member| member.is_model);
        let sizes =
            models.map(|it| self.of(it).size() * it.actor.placement().scale.abs().max_element());
        let largest = sizes.filter(|size| size.is_normal()).reduce(f32::max);
        largest.map_or(1.0, |size| 10_f32.powf((size.log10() - 0.2).round()))
    }

    /// Returns the point above it where its name goes.
    pub fn draw(&mut self, member: &Member, canvas: &mut Canvas) -> Vec3 {
        let (figure, Member { actor, colour, .. }) = (self.of(member), *member);
        let placement = actor.placement();
        let (place, scale) = (placement.to_matrix(), placement.scale.abs().max_element());
        let mut top = placement.position;
        if actor.rig().nodes().is_empty() {
            let side = if placement.scale == Vec3::ONE { TOKEN } else { 1.0 };
            canvas.block(place * Mat4::from_scale(Vec3::splat(side)), 0.6, colour);
        }
        for &(node, side) in &figure.blocks {
            let place = place * actor.matrices()[node] * Mat4::from_scale(Vec3::splat(side));
            canvas.block(place, 0.6, colour);
            top.y = top.y.max(place.transform_point3(Vec3::Y * 0.5).y);
        }
        for &(parent, child, radius) in &figure.bones {
            let ends = [parent, child].map(|node| actor.world_position(node));
            canvas.limb(ends, [radius * scale, radius * scale * 0.6], colour);
            top.y = top.y.max(ends[1].y);
        }
        let size = figure.size() * scale;
        if let Some((head, points)) = figure.head {
            let [skull, eyes @ ..] =
                points.map(|it| (place * actor.matrices()[head]).transform_point3(it));
            let skin = colour.lerp_to_gamma(Color32::WHITE, 0.35);
            canvas.limb([skull; 2], [size * 0.052; 2], skin);
            // They show where the actor looks.
            for eye in eyes {
                canvas.limb([eye; 2], [size * 0.005; 2], crate::theme::PANEL);
            }
            top = skull + Vec3::Y * size * 0.03;
        }
        if member.is_model
            && let Some(&(hips, ..)) = figure.bones.first()
        {
            canvas.shadow(actor.world_position(hips), size * 0.16);
        }
        top
    }
}
