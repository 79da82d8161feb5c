//! Actors, their nodes and their cameras.

use glam::Vec3;

use super::Animator;
use super::fields::{Fields, builder, setters, writers};
use super::values::{Data, Point, Turn, When, names};

builder! {
    /// Something that tracks drive.
    #[derive(Default)]
    Actor
}

impl Actor {
    /// One with a placement only, until it is given nodes.
    pub fn new() -> Self {
        Self::default()
    }

    /// One with the nodes and animations of a model file.
    pub fn model(file: impl Into<String>) -> Self {
        Self::of(Fields::default().with("model", file.into()))
    }

    setters! {
        /// In metres.
        position: impl Into<Vec3> as Vec3;
        /// The mark that it stands on, in place of a position.
        on_mark = "position": impl Into<String> as String;
        /// Which way it faces.
        rotation: impl Into<Turn> as Turn;
        /// A factor for each axis.
        scale: impl Into<Vec3> as Vec3;
        /// Whether it is active when no track says otherwise.
        active: bool;
        /// Whether the host must bind it, its model being a stand-in.
        external: bool;
        /// Whether each play has one of its own, which goes with that play.
        private: bool;
        /// What plays on it beneath every sequence.
        animator: Animator;
        /// Its lens.
        camera: Camera;
        /// The light that it gives.
        light: Light;
        /// Whether motion is adapted to its rest pose and proportions.
        retarget: bool;
    }

    writers! {
        /// Adds a node, to an actor without a model.
        node(node: Node) => push("nodes", node);
        /// Hides a node and its descendants, unless an activation track shows it.
        hide(node: &str) => push("hide", node);
        /// Declares a property, with its value when nothing drives it.
        property(name: &str, value: impl Into<Data>) => insert("properties", name, value.into());
        /// Has the channels that animations have for the node `theirs` drive its node `ours`.
        map_node(theirs: &str, ours: &str) => insert("node_map", theirs, ours);
        /// Names the node that has a humanoid role.
        role(role: &str, node: &str) => insert("roles", role, node);
    }
}

builder! {
    /// One part of a hierarchy.
    Node
}

impl Node {
    /// One at the origin of its actor.
    pub fn new(name: &str) -> Self {
        Self::of(Fields::default().with("name", name))
    }

    setters! {
        /// The node that it hangs from.
        parent: impl Into<String> as String;
        /// In metres, in its parent's frame.
        position: impl Into<Vec3> as Vec3;
        /// In its parent's frame.
        rotation: impl Into<Turn> as Turn;
        /// A factor for each axis.
        scale: impl Into<Vec3> as Vec3;
        /// The rest weights of its morph targets.
        morph: impl Into<Vec<f32>> as Vec<f32>;
    }

    /// Adds a morph target with a name and a rest weight.
    pub fn morph_target(mut self, name: &str, weight: f64) -> Self {
        self.fields.insert("morph", name, weight);
        self
    }
}

builder! {
    /// An actor's lens, which looks down −Z.
    Camera
}

impl Camera {
    /// One with this vertical field of view, in degrees.
    pub fn new(fov: impl Into<f64>) -> Self {
        Self::of(Fields::default().with("fov", fov.into()))
    }

    setters! {
        /// The nearest that it sees, in metres.
        near: impl Into<f64> as f64;
        /// The farthest.
        far: impl Into<f64> as f64;
        /// The distance that is sharp.
        focus_distance: impl Into<f64> as f64;
        /// Its aperture.
        f_stop: impl Into<f64> as f64;
        /// What it stays aimed at.
        look_at: impl Into<Point> as Point;
        /// Where its subject falls in the picture, from −1 to 1.
        screen: [f32; 2];
        /// Degrees about its line of sight.
        roll: impl Into<f64> as f64;
        /// The actor that it keeps a place beside.
        follow = "follow", "actor": impl Into<String> as String;
        /// That place, in the actor's frame.
        follow_offset = "follow", "offset": impl Into<Vec3> as Vec3;
        /// How long it lags behind that actor.
        follow_damping = "follow", "damping": impl Into<When> as When;
        /// What it places and aims itself to show.
        frame: Framing;
        /// The node of its actor that carries it.
        node: impl Into<String> as String;
    }
}

builder! {
    /// How a camera shows its subjects.
    Framing
}

impl Framing {
    /// Of these actors, at the size `"close"`, `"medium"`, `"full"` or `"wide"`.
    pub fn new(actors: impl IntoIterator<Item = impl Into<String>>, size: &str) -> Self {
        Self::of(Fields::default().with("actor", names(actors)).with("size", size))
    }

    setters! {
        /// Whose shoulder it looks past.
        over: impl Into<String> as String;
        /// Degrees round from the subject's front, or from the line to `over`.
        angle: impl Into<f64> as f64;
        /// Metres above the level from which it would see the subject square on.
        height: impl Into<f64> as f64;
        /// How long it lags behind the subject.
        damping: impl Into<When> as When;
    }
}

builder! {
    /// An actor's light, which shines down −Z.
    Light
}

impl Light {
    /// One that shines in every direction, with this many candela.
    pub fn point(intensity: f64) -> Self {
        Self::typed("point", intensity)
    }

    /// One that shines within `angle` degrees of its axis, with this many candela.
    pub fn spot(intensity: f64, angle: f64) -> Self {
        Self::typed("spot", intensity).set("angle", angle)
    }

    /// Parallel rays of this many lux.
    pub fn directional(intensity: f64) -> Self {
        Self::typed("directional", intensity)
    }

    fn typed(shape: &str, intensity: f64) -> Self {
        Self::of(Fields::default().with("type", shape).with("intensity", intensity))
    }

    setters! {
        /// Linear red, green and blue.
        color: impl Into<Vec3> as Vec3;
        /// The metres at which it has faded to nothing.
        range: impl Into<f64> as f64;
    }
}
