//! Moving the live camera from within its own shot.

use egui::Vec2;
use glam::Vec3;
use timeline_render::Viewpoint;
use timeline_tracks::{
    document::Value,
    edit::{Edit, Field},
    scene::Transform,
    tracks::camera::CameraDriver,
};

use super::orbit::{CameraInput, Orbit};
use crate::{
    Element, numbers,
    staging::{Mount, Placement, SHOT_SIZES, Staging},
};

/// A camera that has no subject is taken to look at the ground, within these distances in metres.
const REACH: [f32; 2] = [5.0, 30.0];
/// How far the wheel turns from one size of shot to the next, in points.
const NOTCH: f32 = 40.0;

/// One drag, flight or turn of the wheel, which is one undo step.
pub(super) struct CameraMove {
    pub camera: String,
    /// Whether a button is down. The wheel has none, and its gesture ends when it rests.
    pub is_held: bool,
    /// When it last moved, on egui's clock.
    pub moved: f64,
    mount: Mount,
    placement: Placement,
    /// The actor's `camera` at the start.
    written: Value,
    start: Orbit,
    orbit: Orbit,
    /// Where the subject was in the picture, if there is one, and how far it has been dragged.
    screen: Option<(glam::Vec2, glam::Vec2)>,
    /// For a camera that frames: all the turning and the wheel so far, in points.
    swing: Vec2,
    wheel: f32,
    /// The rotation of whom it follows.
    leader: glam::Quat,
}

impl CameraMove {
    pub fn new(staging: Staging, camera: &str) -> Option<Self> {
        let written = staging.declared(camera).get("camera").cloned().unwrap_or_default();
        let view = staging.preview.stage().driver::<CameraDriver>()?.view()?;
        let eye = &Viewpoint::from(view);
        let aim = written.get("look_at");
        let fixed = aim.and_then(|aim| {
            let mark = aim.spelling().map(|name| Element::Mark(name.into()));
            staging.place_of(&mark.unwrap_or(Element::Aim(camera.into())))
        });
        let subject = view.subject().map(|(_, point)| point).or(fixed.map(|it| it.position));
        let seen =
            subject.and_then(|it| eye.project(it)).map(|it| it / glam::vec2(staging.aspect(), 1.0));
        let screen = written.get("screen").and_then(numbers::read).map(glam::Vec2::from).or(seen);
        let mount = staging.mount(camera);
        let has_subject = aim.is_some() || mount == Mount::Frames;
        let ahead = eye.rotation * Vec3::NEG_Z;
        let reach = if ahead.y < -0.1 {
            (eye.position.y / -ahead.y).clamp(REACH[0], REACH[1])
        } else {
            REACH[0]
        };
        let start = Orbit::about(eye, subject.unwrap_or(eye.position + ahead * reach));
        let leader = written
            .get("follow")
            .and_then(|it| staging.actor(it.get("actor").unwrap_or(it).spelling()?));
        Some(Self {
            camera: camera.into(),
            is_held: false,
            moved: 0.0,
            mount,
            placement: staging.placement(&Element::Actor(camera.into()))?,
            start,
            orbit: start,
            screen: has_subject.then(|| (screen.unwrap_or_default(), glam::Vec2::ZERO)),
            swing: Vec2::ZERO,
            wheel: 0.0,
            leader: leader.map(|it| it.placement().rotation).unwrap_or_default(),
            written,
        })
    }

    /// `drag` is of the left button and `size` is the picture's, in points. `zoom` is a factor.
    pub fn follow(&mut self, flight: CameraInput, drag: Vec2, zoom: f32, size: Vec2) {
        (self.swing, self.wheel) = (self.swing + flight.look, self.wheel + flight.wheel);
        match &mut self.screen {
            Some((_, by)) => {
                *by += glam::vec2(drag.x / size.x, -drag.y / size.y) * 2.0;
                self.orbit.turn(flight.look);
            }
            // The picture follows the left button, and the gaze follows the right.
            None => self.orbit.look((flight.look - drag) / size.y),
        }
        self.orbit.fly(flight);
        self.orbit.fov = (self.orbit.fov / zoom).clamp(2.0, 150.0);
    }

    pub fn edits(&self, staging: Staging) -> Vec<Edit> {
        let (from, to, shown) = (self.start.eye(), self.orbit.eye(), self.placement.shown);
        let (moved, turned) = (to.position - from.position, to.rotation * from.rotation.inverse());
        let now = Transform::new(shown.position + moved, turned * shown.rotation, shown.scale);
        let (mut edits, mut camera) = (self.placement.edits(now), self.written.clone());
        let mut write = |key, value| camera = numbers::with(&camera, key, value);
        if let Some((place, by)) = self.screen.filter(|(_, by)| *by != glam::Vec2::ZERO) {
            let place = (place + by).clamp(-glam::Vec2::ONE, glam::Vec2::ONE);
            write("screen", numbers::list(&place.to_array(), 2));
        }
        match self.mount {
            Mount::Frames => write("frame", self.frame()),
            Mount::Follows if moved.length() > 1e-4 => {
                let follow = self.long_form("follow");
                let old = follow.get("offset");
                let offset = Vec3::from(old.and_then(numbers::read).unwrap_or([0.0, 2.0, -4.0]));
                let offset =
                    numbers::updated(old, &(offset + self.leader.inverse() * moved).to_array(), 2);
                write("follow", numbers::with(&follow, "offset", offset));
            }
            _ => {}
        }
        if to.fov != from.fov {
            // A camera that frames over a shoulder zooms in from the angle that is written.
            let is_keyed = staging.keys_of(&self.camera, "fov").is_some();
            let old = self.written.get("fov").and_then(Value::as_f64).filter(|_| !is_keyed);
            let fov = old.map_or(to.fov, |old| (old as f32 * to.fov / from.fov).clamp(2.0, 150.0));
            match is_keyed {
                true => edits.extend(staging.key(&self.camera, "fov", numbers::rounded(fov, 0))),
                false => write("fov", numbers::rounded(fov, 0)),
            }
        }
        if camera != self.written {
            edits.push(Edit::SetDeclared {
                field: Field::from("actors").key(&self.camera).key("camera"),
                value: camera,
            });
        }
        edits
    }

    /// `key: hero` is short for `key: { actor: hero }`.
    fn long_form(&self, key: &str) -> Value {
        let value = self.written.get(key).cloned().unwrap_or_default();
        if value.as_map().is_some() { value } else { Value::from_iter([("actor", value)]) }
    }

    /// Turning goes round the subject, and the wheel goes through the sizes of shot.
    fn frame(&self) -> Value {
        let (mut frame, steps) = (self.long_form("frame"), (self.wheel / NOTCH).round() as isize);
        if self.swing == Vec2::ZERO && steps == 0 {
            return self.written.get("frame").cloned().unwrap_or_default();
        }
        for (key, by, decimals) in
            [("angle", -self.swing.x * 0.35, 0), ("height", self.swing.y * 0.01, 1)]
        {
            let old = frame.get(key).and_then(Value::as_f64).unwrap_or(0.0);
            let new = numbers::rounded(old + f64::from(by), decimals);
            if new != numbers::rounded(old, decimals) {
                frame = numbers::with(&frame, key, new);
            }
        }
        if steps != 0 {
            let size = frame.get("size").and_then(Value::spelling).unwrap_or("medium");
            let size = SHOT_SIZES.iter().position(|it| it.eq_ignore_ascii_case(size)).unwrap_or(1);
            let size = SHOT_SIZES[size.saturating_add_signed(-steps).min(SHOT_SIZES.len() - 1)];
            frame = numbers::with(&frame, "size", size.into());
        }
        frame
    }
}
