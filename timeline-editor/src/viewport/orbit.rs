//! A camera that the user moves, and the pointer and keys that move it.

use egui::{Key, PointerButton, Response, Ui, Vec2};
use glam::{EulerRot, Quat, Vec3};
use timeline_render::{Bounds, Viewpoint};

use super::pane::spread;

/// Radians for each point that the pointer moves.
const TURN: f32 = 0.006;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Orbit {
    pub target: Vec3,
    distance: f32,
    yaw: f32,
    pitch: f32,
    pub fov: f32,
}

/// What the user has asked of a camera in one frame.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct CameraInput {
    /// A drag with the right button, in points.
    pub look: Vec2,
    /// A drag with the middle button, as a share of the view's height.
    pub slide: Vec2,
    /// Seconds for which the keys were held, along the camera's own axes.
    pub walk: Vec3,
    /// The wheel, in points.
    pub wheel: f32,
    /// Whether the right button is held, so that the keys fly.
    pub is_held: bool,
}

impl CameraInput {
    pub fn read(ui: &Ui, view: &Response) -> Self {
        let dragged = |button| if view.dragged_by(button) { view.drag_delta() } else { Vec2::ZERO };
        let (look, slide) = (dragged(PointerButton::Secondary), dragged(PointerButton::Middle));
        let (is_pressed, is_hovered) = (view.is_pointer_button_down_on(), view.contains_pointer());
        let flight = ui.input(|input| {
            let is_held = is_pressed && input.pointer.secondary_down();
            let axis =
                |less, more| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
            let way = Vec3::new(axis(Key::A, Key::D), axis(Key::Q, Key::E), axis(Key::W, Key::S));
            let seconds = input.stable_dt.min(0.1) * if input.modifiers.shift { 3.0 } else { 1.0 };
            let walk = if is_held { way * seconds } else { Vec3::ZERO };
            let wheel = if is_hovered { input.smooth_scroll_delta().y } else { 0.0 };
            Self { look, slide: slide / view.rect.height(), walk, wheel, is_held }
        });
        if flight.walk != Vec3::ZERO {
            ui.ctx().request_repaint();
        }
        flight
    }

    pub fn is_still(self) -> bool {
        Self { is_held: false, ..self } == Self::default()
    }
}

impl Orbit {
    /// Sees a box from the front, a little above and to the side.
    pub fn framing(bounds: Bounds, aspect: f32) -> Self {
        let usual = Bounds { min: Vec3::new(-4.0, 0.0, -4.0), max: Vec3::new(4.0, 2.0, 4.0) };
        let mut orbit =
            Self { target: Vec3::ZERO, distance: 1.0, yaw: 0.35, pitch: -0.45, fov: 40.0 };
        orbit.frame(if bounds.size().is_normal() { bounds } else { usual }, aspect);
        orbit
    }

    /// At an eye's position and with its lens, turning about a point.
    pub fn about(eye: &Viewpoint, target: Vec3) -> Self {
        let rotation = Viewpoint::looking_at(eye.position, target, eye.fov).rotation;
        let (yaw, pitch, _) = rotation.to_euler(EulerRot::YXZ);
        Self { target, distance: eye.position.distance(target).max(1e-3), yaw, pitch, fov: eye.fov }
    }

    /// Goes to where it sees all of a box, without turning.
    pub fn frame(&mut self, bounds: Bounds, aspect: f32) {
        let (back, spread) = (self.rotation().conjugate(), spread(&self.eye()));
        self.target = bounds.centre();
        let needs = bounds.corners().map(|corner| {
            let seen = back * (corner - self.target);
            seen.z + (seen.x.abs() / aspect).max(seen.y.abs()) / spread
        });
        // A box's corners are mostly empty.
        self.distance = 0.9 * needs.into_iter().fold(1e-3, f32::max);
    }

    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    pub fn eye(&self) -> Viewpoint {
        let (rotation, near) = (self.rotation(), self.distance / 100.0);
        let position = self.target + rotation * Vec3::Z * self.distance;
        Viewpoint { position, rotation, fov: self.fov, near, far: f32::INFINITY }
    }

    /// Goes round its target.
    pub fn turn(&mut self, points: Vec2) {
        self.yaw -= points.x * TURN;
        self.pitch = (self.pitch - points.y * TURN).clamp(-1.55, 1.55);
    }

    /// Turns where it stands, by a share of the view's height.
    pub fn look(&mut self, share: Vec2) {
        let before = self.eye();
        self.turn(share * (2.0 * spread(&before) / TURN));
        self.target += before.position - self.eye().position;
    }

    /// Moves the scene across the view by a share of the view's height.
    pub fn slide(&mut self, share: Vec2) {
        let across = Vec3::new(-share.x, share.y, 0.0) * 2.0 * spread(&self.eye()) * self.distance;
        self.target += self.rotation() * across;
    }

    /// Applies all of the input except `look`.
    pub fn fly(&mut self, flight: CameraInput) {
        self.slide(flight.slide);
        let way = self.rotation() * flight.walk.with_y(0.0) + Vec3::Y * flight.walk.y;
        self.target += way * (self.distance * 0.5).max(0.5);
        self.distance = (self.distance * (-flight.wheel / 400.0).exp()).clamp(1e-3, 1e6);
    }
}
