//! A part of the screen that shows the world from one viewpoint.

use egui::{Painter, Pos2, Rect, Stroke, vec2};
use glam::Vec3;
use timeline_render::{Picture, Viewpoint};
use timeline_tracks::scene::ActorId;

#[derive(Clone, Copy)]
pub(super) struct Pane {
    pub rect: Rect,
    pub eye: Viewpoint,
}

/// What is under the pointer.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub actor: Option<ActorId>,
    /// Where something that is put there comes to stand.
    pub ground: Vec3,
}

/// The tangent of half the vertical field of view.
pub(super) fn spread(eye: &Viewpoint) -> f32 {
    (eye.fov.clamp(0.1, 179.0).to_radians() / 2.0).tan()
}

impl Pane {
    fn local(&self, point: Vec3) -> Vec3 {
        self.eye.rotation.conjugate() * (point - self.eye.position)
    }

    fn flatten(&self, local: Vec3) -> Pos2 {
        self.rect.center()
            + vec2(local.x, -local.y) * (self.rect.height() / (-2.0 * local.z * spread(&self.eye)))
    }

    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let local = self.local(point);
        (-local.z >= self.eye.near).then(|| self.flatten(local))
    }

    /// The same, unless it is so near that it would be in the way, as a camera made from this view is.
    pub fn project_clear(&self, point: Vec3) -> Option<Pos2> {
        self.project(point).filter(|_| point.distance(self.eye.position) > 20.0 * self.eye.near)
    }

    /// How long one point of the screen is at a place in the world.
    pub fn units_per_point(&self, point: Vec3) -> f32 {
        2.0 * spread(&self.eye) * self.local(point).z.abs() / self.rect.height()
    }

    /// The way through a point of the screen, one unit long in depth.
    fn ray(&self, at: Pos2) -> Vec3 {
        let offset = (at - self.rect.center()) * (2.0 * spread(&self.eye) / self.rect.height());
        self.eye.rotation * Vec3::new(offset.x, -offset.y, -1.0)
    }

    /// Where the pointer is on a level plane, unless that is near or above its horizon.
    pub fn on_level(&self, at: Pos2, height: f32) -> Option<Vec3> {
        let ray = self.ray(at);
        let depth = (height - self.eye.position.y) / ray.y;
        (depth > 0.0 && ray.y.abs() > 0.02)
            .then(|| (self.eye.position + ray * depth).with_y(height))
    }

    /// Where the pointer is at the depth of a place in the world.
    pub fn beside(&self, at: Pos2, point: Vec3) -> Vec3 {
        self.eye.position - self.ray(at) * self.local(point).z
    }

    pub fn hit(&self, picture: &Picture, at: Pos2) -> Hit {
        // Drawing only a few pixels around the pointer is quick at any size of the pane.
        const SIDE: usize = 9;
        let fov = self.eye.fov * SIDE as f32 / self.rect.height();
        let toward =
            Viewpoint::looking_at(self.eye.position, self.eye.position + self.ray(at), fov);
        let mut close = picture.clone();
        close.viewpoint = Viewpoint { near: self.eye.near, ..toward };
        let small = Self {
            rect: Rect::from_center_size(Pos2::ZERO, vec2(1.0, 1.0) * SIDE as f32),
            eye: toward,
        };
        let coverage = close.coverage([SIDE; 2]);
        let seen = |row: usize| {
            let (_, depth) = coverage.at(SIDE / 2, row)?;
            let ray = small.ray(Pos2::new(0.0, row as f32 - (SIDE / 2) as f32));
            Some(self.eye.position + ray * depth)
        };
        let ground = match (seen(SIDE / 2), seen(SIDE / 2 + 2)) {
            // A floor is seldom at exactly 0, and what stands on it should be.
            (Some(point), Some(near))
                if (point - near).normalize_or_zero().y.abs() < 0.3 && point.y.abs() > 0.15 =>
            {
                point
            }
            (Some(point), _) => point.with_y(0.0),
            (None, _) => self
                .on_level(at, 0.0)
                .unwrap_or((self.eye.position + self.ray(at) * 10.0).with_y(0.0)),
        };
        let steps = Vec3::new(10.0, 100.0, 10.0);
        // Of those that are as good as under the pointer, the smallest is the hardest to hit.
        let near = (1..SIDE - 1).flat_map(|x| (1..SIDE - 1).map(move |y| (x, y)));
        let mut actors: Vec<_> = near.filter_map(|(x, y)| Some(coverage.at(x, y)?.0)).collect();
        actors.dedup();
        let size = |actor: &ActorId| picture.bounds_of(*actor).size();
        Hit {
            actor: actors.into_iter().min_by(|a, b| size(a).total_cmp(&size(b))),
            ground: (ground * steps).round() / steps,
        }
    }

    /// The part of a line that is ahead of the eye.
    pub fn line(&self, painter: &Painter, ends: [Vec3; 2], stroke: Stroke) {
        let ([a, b], near) = (ends.map(|end| self.local(end)), -self.eye.near);
        if a.z < near || b.z < near {
            let cut =
                |end: Vec3| if end.z < near { end } else { a.lerp(b, (near - a.z) / (b.z - a.z)) };
            painter.line_segment([a, b].map(|end| self.flatten(cut(end))), stroke);
        }
    }
}
