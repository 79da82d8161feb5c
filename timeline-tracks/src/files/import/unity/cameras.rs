//! Cinemachine's cameras, in its versions 2 and 3, and Unity's own.

use glam::Vec3;

use super::asset::Data;
use super::scene::{Id, Scene};
use super::{Import, class, paths, shots, space};
use crate::document::Value;
use crate::files::import::draft::{Fields, single};
use crate::scene::Transform;

/// What a component does for its camera.
#[derive(Clone, Copy, PartialEq)]
enum Component {
    /// Keeps an offset from the target.
    Follow,
    /// Stays on the target.
    Lock,
    /// Keeps the target at a place in the picture.
    Compose,
    /// Keeps the target in the middle.
    Look,
    /// Moves with the target by rules that are not imported.
    Track(&'static str),
    /// Rides a path.
    Dolly,
    Other(&'static str),
}

/// By the GUIDs of their scripts.
const COMPONENTS: [(&str, Component); 16] = [
    ("fa7155796051b734daa718462081dc5f", Component::Follow),
    ("b617507da6d07e749b7efdb34e1173e1", Component::Follow),
    ("36d1163fa822e8b418a0a603ec078d5c", Component::Lock),
    ("f4044717213e31446939f7bd49c896ea", Component::Compose),
    ("f38bda98361e1de48a4ca2bd86ea3c17", Component::Compose),
    ("0f7633c93f0364a418841eeb8b058634", Component::Compose),
    ("1e8b78ac948f05a46a6d8339a503172b", Component::Look),
    ("6ad980451443d70438faac0bc6c235a0", Component::Track("framing transposer")),
    ("886251e9a18ece04ea8e61686c173e1b", Component::Track("position composer")),
    ("9384ab8608cdc3d479fe89cd51eed48f", Component::Track("orbital transposer")),
    ("319d2fe34a804e245819465c9505ea59", Component::Track("free look")),
    ("90eebaab98e4b44b0ba8c79821e554e1", Component::Dolly),
    ("418e42c7d0405cc48a7b83f63ea53bb3", Component::Dolly),
    ("68bb026fafb42b14791938953eaace77", Component::Other("noise")),
    ("4afa82ae3200b82408d605c3dbdd1e38", Component::Other("turning with its target")),
    ("a4c41ac9245b87c4192012080077d830", Component::Other("turning with its target")),
];

/// The property of a lens that one of Unity's curves drives.
pub(super) fn lens_property(attribute: &str) -> Option<&'static str> {
    match attribute.strip_prefix("m_").unwrap_or(attribute) {
        "Lens.FieldOfView" | "field of view" => Some("fov"),
        "Lens.NearClipPlane" | "near clip plane" => Some("near"),
        "Lens.FarClipPlane" | "far clip plane" => Some("far"),
        "Lens.Dutch" => Some("roll"),
        _ => None,
    }
}

/// A field by its name in version 3, or with the `m_` that version 2 puts before it.
pub(super) fn field<'a>(fields: &'a Value, name: &str) -> &'a Value {
    fields.get(name).unwrap_or(fields.field(&format!("m_{name}")))
}

pub(super) fn virtual_camera(scene: &Scene, object: Id) -> Option<Id> {
    let has_lens = |&script: &Id| field(scene.fields(script), "Lens").get("FieldOfView").is_some();
    scene.hierarchy.components(object, class::SCRIPT).find(has_lens)
}

/// The object's virtual camera, or else its own camera.
fn camera_component(scene: &Scene, object: Id) -> Option<Id> {
    virtual_camera(scene, object).or(scene.hierarchy.components(object, class::CAMERA).next())
}

pub(super) fn is_camera(scene: &Scene, object: Id) -> bool {
    camera_component(scene, object).is_some()
}

/// What a camera's script follows, or else what it looks at.
fn target_of(scene: &Scene, script: Id, is_aim: bool) -> Option<Id> {
    let own = scene.fields(script);
    let default = Some(own.field("DefaultTarget")).filter(|it| it.is_on("Enabled"));
    let targets = default.unwrap_or(own).field("Target");
    let is_apart = is_aim && targets.text("CustomLookAtTarget") != "0";
    let new = targets.field(if is_apart { "LookAtTarget" } else { "TrackingTarget" });
    scene.game_object(script, own.get(if is_aim { "m_LookAt" } else { "m_Follow" }).unwrap_or(new))
}

/// The largest damping on any axis of a component that follows.
fn damping(fields: &Value, tracker: &Value) -> f64 {
    let old = ["m_XDamping", "m_YDamping", "m_ZDamping"].map(|key| fields.number(key));
    let new = ["x", "y", "z"].map(|axis| tracker.field("PositionDamping").number(axis));
    let all = old.into_iter().chain(new).chain([field(fields, "Damping").as_f64()]);
    all.flatten().fold(0.0, f64::max)
}

impl Import {
    /// Gives a camera its lens and its aim, and what it follows.
    pub(super) fn set_up_camera(&mut self, name: &str) {
        let (scene, mut camera) = (&self.scene, Fields::default());
        let mut note = |note| self.notes.add("camera", name, note);
        let object = self.actors.all[name].object;
        let Some((object, own)) = object.and_then(|it| Some((it, camera_component(scene, it)?)))
        else {
            return note("its place, aim and lens are not known, since no scene has them");
        };
        let (script, own) = (virtual_camera(scene, object), scene.fields(own));
        let lens = script.map_or(own, |_| field(own, "Lens"));
        let number = |keys: [&str; 2]| keys.into_iter().find_map(|key| lens.number(key));
        let near = number(["NearClipPlane", "near clip plane"]).map(|near| near.clamp(0.001, 1e6));
        let far = number(["FarClipPlane", "far clip plane"])
            .filter(|far| *far > near.unwrap_or(0.1) + 0.001);
        let fov = number(["FieldOfView", "field of view"]);
        let roll = lens.number("Dutch").filter(|it| *it != 0.0);
        camera
            .set_some("fov", fov.map(|fov| single(fov.clamp(0.01, 179.0))))
            .set_some("near", near.filter(|near| far.is_some() || *near < 1000.0).map(single))
            .set_some("far", far.map(|far| single(far.min(1e9))))
            .set_some("roll", roll.map(|roll| single(roll.clamp(-360.0, 360.0))));
        if lens.is_on("orthographic") || lens.whole("ModeOverride") == 1 {
            note("it was orthographic, and is now a perspective one");
        }
        if let Some(script) = script {
            self.add_components(name, object, script, &mut camera);
        }
        self.actors.all[name].camera = Some(camera);
    }

    fn add_components(&mut self, name: &str, object: Id, script: Id, camera: &mut Fields) {
        let scene = &self.scene;
        let own = scene.fields(script);
        // A camera without a target of its own has that of the nearest manager above it.
        let above = scene.hierarchy.lineage(object).filter_map(|it| shots::manager(scene, it));
        let scripts: Vec<Id> = [script].into_iter().chain(above).collect();
        let [followed, watched] = [false, true]
            .map(|is_aim| scripts.iter().find_map(|&script| target_of(scene, script, is_aim)));
        // Version 2 keeps the components on a hidden child. A free look has them on three rigs.
        let rig = own.list("m_Rigs").get(1).and_then(|middle| scene.follow(script, middle));
        let holder = rig.unwrap_or(script);
        let hidden = scene.game_object(holder, scene.fields(holder).field("m_ComponentOwner"));
        let holders = [Some(object), hidden];
        let scripts = holders.into_iter().flatten().flat_map(|it| scene.enabled(it, class::SCRIPT));
        let components = scripts.map(|script| scene.fields(script)).filter_map(|fields| {
            let known = COMPONENTS.iter().find(|it| Some(it.0) == fields.field("m_Script").guid());
            let moves = fields
                .get("CameraDistance")
                .or(fields.get("OrbitStyle"))
                .map(|_| Component::Track("position control"));
            Some((known.map(|it| it.1).or(moves)?, fields.clone()))
        });
        let here = scene.hierarchy.place(Some(object)).position;
        let mut components: Vec<_> = components.collect();
        if rig.is_some() {
            // The free look itself stands for its rig's orbit.
            components.retain(|it| it.0 != Component::Track("orbital transposer"));
        }
        for (component, fields) in components {
            let mut note = |note: String| self.notes.add("camera", name, note);
            match (component, followed, watched) {
                (Component::Follow | Component::Lock | Component::Track(_), Some(target), _) => {
                    let at = self.scene.hierarchy.place(Some(target));
                    let tracker = fields.get("TrackerSettings").unwrap_or(&fields);
                    let offset = space::point(field(&fields, "FollowOffset"));
                    let binding = field(tracker, "BindingMode").spelling();
                    let position = match (component, binding) {
                        (Component::Lock, _) => at.position,
                        // In the world's axes, and trailing behind.
                        (Component::Follow, Some("4")) => at.position + offset,
                        (Component::Follow, Some("5")) | (Component::Track(_), _) => here,
                        _ => at.position + at.rotation * offset,
                    };
                    let moves = self.actors.mover(Some(target), &self.scene).is_some();
                    match component {
                        Component::Track(what) if moves => {
                            note(format!("its {what} becomes a fixed offset from its target"))
                        }
                        Component::Follow if moves && matches!(binding, Some("0" | "4" | "5")) => {
                            note("its offset now turns with its target".into());
                        }
                        _ => {}
                    }
                    self.follow(name, target, position, damping(&fields, tracker), camera);
                }
                (Component::Compose | Component::Look, _, Some(target)) => {
                    self.aim(name, target, &fields, camera)
                }
                (Component::Dolly, Some(_), _) if paths::is_automatic(&fields) => {
                    note("its dolly no longer keeps up with its target".into())
                }
                (Component::Other(what), ..) => note(format!("its {what} is left out")),
                _ => {}
            }
        }
    }

    /// `position` is where the camera is in the world while its target is at rest.
    fn follow(&mut self, name: &str, target: Id, position: Vec3, lag: f64, camera: &mut Fields) {
        let mover = self.actors.mover_name(target, &self.scene);
        let mut note = |note| self.notes.add("camera", name, note);
        if self.actors.all[name].own_node().is_some() || self.actors.all[name].is_keyed {
            return note("it is animated, and so does not follow its target");
        }
        if let Some(mover) = mover.filter(|mover| *mover != name) {
            let leader = &self.actors.all[mover];
            let offset = leader.place.unscaled().inverse_transform_point(position);
            if leader.object != Some(target) || leader.own_node().is_some() {
                note("it follows the whole actor that its target is a part of");
            }
            // Cinemachine's damping is the time in which all but a hundredth of a move is made up.
            let lag =
                Some((lag.min(20.0) / 4.605 * 1000.0).round() / 1000.0).filter(|lag| *lag > 0.0);
            let follow = Fields::default().with("actor", mover).with("offset", space::list(offset));
            camera.set("follow", follow.with_some("damping", lag.map(single)));
        }
        self.actors.all[name].place.position = position;
    }

    fn aim(&mut self, name: &str, target: Id, component: &Value, camera: &mut Fields) {
        let offsets = ["m_TrackedObjectOffset", "TargetOffset", "LookAtOffset"];
        let offset =
            offsets.iter().find_map(|key| component.get(key)).map_or(Vec3::ZERO, space::point);
        let at = self.scene.hierarchy.place(Some(target));
        let mover = self.actors.mover_name(target, &self.scene);
        match mover.filter(|mover| *mover != name) {
            Some(mover) => {
                let actor = &self.actors.all[mover];
                let offset =
                    Transform::new(Vec3::ZERO, glam::Quat::IDENTITY, at.scale * actor.unit)
                        .inverse_transform_point(offset);
                let mut aim = Fields::default().with("actor", mover);
                aim.set_some("node", actor.node_of(target))
                    .set_some("position", (offset != Vec3::ZERO).then(|| space::list(offset)));
                camera.set("look_at", aim);
                let lag = component
                    .number("m_HorizontalDamping")
                    .or(component.field("Damping").number("x"));
                if lag.is_some_and(|lag| lag > 0.0)
                    || component.number("m_DeadZoneWidth").is_some_and(|it| it > 0.0)
                {
                    self.notes.add("camera", name, "its aim now has no damping and no dead zone");
                }
            }
            None => _ = camera.set("look_at", space::list(at.position + at.rotation * offset)),
        }
        // Cinemachine's Y runs down the picture.
        let centred = component.field("Composition").field("ScreenPosition");
        let [x, y] = [("m_ScreenX", "x"), ("m_ScreenY", "y")].map(|(old, new)| {
            let from_middle = component.number(old).map(|it| it - 0.5).or(centred.number(new));
            (2.0 * from_middle.unwrap_or(0.0)).clamp(-1.0, 1.0)
        });
        if x != 0.0 || y != 0.0 {
            camera.set("screen", Value::from_iter([x, -y].map(single)));
        }
    }
}
