//! Solids in perspective, painted from the back to the front.

use egui::{Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, vec2};
use glam::{Mat4, Quat, Vec3};
use timeline_tracks::tracks::camera::CameraView;

const SKY: Color32 = Color32::from_rgb(0x36, 0x40, 0x52);
const GROUND: Color32 = Color32::from_rgb(0x25, 0x29, 0x31);
const LIGHT: Vec3 = Vec3::new(0.35, 0.8, 0.49);

/// A camera that looks down its −Z.
#[derive(Clone, Copy)]
pub(super) struct Eye {
    position: Vec3,
    pub rotation: Quat,
    /// The tangent of half the vertical field of view.
    pub spread: f32,
    near: f32,
}

impl Eye {
    pub fn new(position: Vec3, rotation: Quat, fov: f32, near: f32) -> Self {
        let spread = (fov.clamp(0.1, 179.0).to_radians() / 2.0).tan();
        Self { position, rotation, spread, near: near.max(1e-4) }
    }

    pub fn of(view: &CameraView) -> Self {
        Self::new(view.position(), view.rotation(), view.lens().fov, view.lens().near)
    }

    pub fn mix(&self, other: &Self, amount: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, amount),
            rotation: self.rotation.slerp(other.rotation, amount),
            spread: egui::lerp(self.spread..=other.spread, amount),
            near: self.near.min(other.near),
        }
    }

    pub fn local(&self, point: Vec3) -> Vec3 {
        self.rotation.conjugate() * (point - self.position)
    }
}

pub(super) struct Canvas {
    rect: Rect,
    eye: Eye,
    /// Each with its distance.
    shapes: Vec<(f32, Shape)>,
}

impl Canvas {
    pub fn new(rect: Rect, eye: Eye) -> Self {
        Self { rect, eye, shapes: Vec::new() }
    }

    /// Points on the screen for each metre at a point in the eye's frame.
    fn magnification(&self, local: Vec3) -> f32 {
        self.rect.height() / (2.0 * self.eye.spread * -local.z)
    }

    fn flatten(&self, local: Vec3) -> Pos2 {
        self.rect.center() + vec2(local.x, -local.y) * self.magnification(local)
    }

    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let local = self.eye.local(point);
        (-local.z >= self.eye.near).then(|| self.flatten(local))
    }

    /// The part of a convex outline, or of a line, that is in view or nearly so, in the eye's frame.
    fn clip(&self, outline: &[Vec3]) -> Vec<Vec3> {
        let (y, x) = (self.eye.spread * 1.5, self.eye.spread * 1.5 * self.rect.aspect_ratio());
        let sides = [(1., 0., x), (-1., 0., x), (0., 1., y), (0., -1., y)];
        let planes = sides.map(|(x, y, slope)| (Vec3::new(x, y, -slope), 0.0));
        let mut points: Vec<_> = outline.iter().map(|point| self.eye.local(*point)).collect();
        for (normal, offset) in [(Vec3::NEG_Z, self.eye.near)].into_iter().chain(planes) {
            let inside = |point: Vec3| normal.dot(point) - offset;
            if points.iter().all(|point| inside(*point) >= 0.0) {
                continue;
            }
            let mut kept = Vec::new();
            for (index, &from) in points.iter().enumerate() {
                let to = points[(index + 1) % points.len()];
                kept.extend((inside(from) >= 0.0).then_some(from));
                let is_way_back = outline.len() == 2 && index == 1;
                if inside(from) * inside(to) < 0.0 && !is_way_back {
                    kept.push(from.lerp(to, inside(from) / (inside(from) - inside(to))));
                }
            }
            points = kept;
        }
        points
    }

    fn line(&self, ends: [Vec3; 2], stroke: Stroke) -> Option<Shape> {
        let [from, to] = self.clip(&ends)[..] else { return None };
        Some(Shape::line_segment([self.flatten(from), self.flatten(to)], stroke))
    }

    /// Its edges are not smoothed, so that neighbours join without a seam.
    fn polygon(&self, outline: &[Vec3], colour: Color32) -> Option<Shape> {
        let mut mesh = Mesh::default();
        for point in self.clip(outline) {
            mesh.colored_vertex(self.flatten(point), colour);
        }
        (2..mesh.vertices.len() as u32).for_each(|last| mesh.add_triangle(0, last - 1, last));
        (!mesh.indices.is_empty()).then(|| Shape::mesh(mesh))
    }

    /// Paints the sky, and a floor with squares of side `tile`, behind all else.
    pub fn ground(&self, painter: &Painter, tile: f32) {
        painter.rect_filled(self.rect, 0.0, SKY);
        let (eye, ahead) = (self.eye.position, self.eye.rotation * Vec3::NEG_Z);
        let corners = [(-1., -1.), (1., -1.), (1., 1.), (-1., 1.)];
        let floor = corners.map(|(x, z)| eye.with_y(0.0) + Vec3::new(x, 0.0, z) * tile * 2000.0);
        painter.extend(self.polygon(&floor, GROUND));
        let reach = (eye.y.abs() / (-ahead.y).max(0.2)).max(tile * 4.0);
        let tile = tile * 5_f32.powf((reach / tile / 40.0).log(5.0).ceil().max(0.0));
        let middle = ((eye + ahead * reach) / tile).round().with_y(0.0) * tile;
        const HALF: i32 = 16;
        for (along, across) in [(Vec3::X, Vec3::Z), (Vec3::Z, Vec3::X)] {
            for (row, piece) in (-HALF..=HALF).flat_map(|row| (-4..4).map(move |it| (row, it))) {
                let at = |step: i32| middle + (across * row as f32 + along * step as f32) * tile;
                let ends = [at(piece * 4), at(piece * 4 + 4)];
                let strength =
                    1.0 - ends[0].midpoint(ends[1]).distance(middle) / (HALF as f32 * tile);
                if strength > 0.0 {
                    let colour = Color32::WHITE.gamma_multiply(0.13 * strength);
                    painter.extend(self.line(ends, Stroke::new(1.0, colour)));
                }
            }
        }
    }

    /// A patch of shade on the floor.
    pub fn shadow(&mut self, under: Vec3, radius: f32) {
        let rim =
            (0..20).map(|step| Quat::from_rotation_y(step as f32 * std::f32::consts::PI / 10.0));
        let rim: Vec<_> = rim.map(|turn| under.with_y(0.0) + turn * Vec3::X * radius).collect();
        let shape = self.polygon(&rim, Color32::from_black_alpha(70));
        self.shapes.extend(shape.map(|shape| (f32::MAX, shape)));
    }

    /// A rounded rod with a radius at each end, or a ball if the ends are one.
    pub fn limb(&mut self, ends: [Vec3; 2], radii: [f32; 2], colour: Color32) {
        let local = ends.map(|end| self.eye.local(end));
        if !local.iter().all(|end| end.is_finite() && -end.z >= self.eye.near) {
            return;
        }
        let [a, b] = local.map(|end| self.flatten(end));
        let [ra, rb] = [0, 1].map(|end| (radii[end] * self.magnification(local[end])).max(1.0));
        if !Rect::from_two_pos(a, b).expand(ra.max(rb)).intersects(self.rect) {
            return;
        }
        let heading = (b - a).angle();
        let cap = |centre: Pos2, radius: f32, from: f32| {
            let steps = (radius as usize).clamp(3, 16);
            (0..=steps).map(move |step| {
                let turn = 0.02 + (std::f32::consts::PI - 0.04) * step as f32 / steps as f32;
                centre + egui::Vec2::angled(from + turn) * radius
            })
        };
        let quarter = std::f32::consts::FRAC_PI_2;
        let outline = cap(a, ra, heading + quarter).chain(cap(b, rb, heading - quarter)).collect();
        let edge = Stroke::new(1.0, colour.lerp_to_gamma(Color32::BLACK, 0.55));
        let distance = local[0].midpoint(local[1]).length();
        self.shapes.push((distance, Shape::convex_polygon(outline, colour, edge)));
    }

    /// The unit cube under `place`. Large faces are cut into pieces of about `tile`, which sort better.
    pub fn block(&mut self, place: Mat4, tile: f32, colour: Color32) {
        let axes = [place.x_axis, place.y_axis, place.z_axis].map(|axis| axis.truncate());
        let centre = place.w_axis.truncate();
        for (axis, side) in (0..3).flat_map(|axis| [(axis, -0.5), (axis, 0.5)]) {
            let (out, u, v) = (axes[axis] * side, axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
            if !place.is_finite() || out.dot(self.eye.position - centre - out) <= 0.0 {
                continue;
            }
            let shade = 0.36 - 0.3 * out.normalize_or_zero().dot(LIGHT);
            let fill = colour.lerp_to_gamma(Color32::BLACK, shade);
            let edge = Stroke::new(1.0, fill.lerp_to_gamma(Color32::BLACK, 0.3));
            let [nu, nv] = [u, v].map(|it| ((it.length() / tile).ceil() as usize).clamp(1, 8));
            let at = |i: usize, j: usize| {
                centre + out + u * (i as f32 / nu as f32 - 0.5) + v * (j as f32 / nv as f32 - 0.5)
            };
            for (i, j) in (0..nu).flat_map(|i| (0..nv).map(move |j| (i, j))) {
                let piece = [at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)];
                let Some(face) = self.polygon(&piece, fill) else { continue };
                let rims = [j == 0, i + 1 == nu, j + 1 == nv, i == 0];
                let rims = (0..4).filter(|rim| rims[*rim]);
                let rims =
                    rims.filter_map(|rim| self.line([piece[rim], piece[(rim + 1) % 4]], edge));
                let shape = Shape::Vec([face].into_iter().chain(rims).collect());
                let far = piece.iter().map(|it| it.distance(self.eye.position)).fold(0.0, f32::max);
                self.shapes.push((far, shape));
            }
        }
    }

    /// The pyramid of what `eye` sees, `depth` long, over all else.
    pub fn frustum(&mut self, eye: &Eye, aspect: f32, depth: f32, colour: Color32) {
        let corners = [(-1., -1.), (1., -1.), (1., 1.), (-1., 1.)].map(|(x, y)| {
            let local = Vec3::new(x * aspect * eye.spread, y * eye.spread, -1.0);
            eye.position + eye.rotation * local * depth
        });
        for (index, corner) in corners.into_iter().enumerate() {
            for other in [eye.position, corners[(index + 1) % 4]] {
                let line = self.line([corner, other], Stroke::new(1.2, colour));
                self.shapes.extend(line.map(|line| (0.0, line)));
            }
        }
    }

    pub fn finish(&mut self, painter: &Painter) {
        self.shapes.sort_by(|a, b| b.0.total_cmp(&a.0));
        painter.extend(self.shapes.drain(..).map(|(_, shape)| shape));
    }
}
