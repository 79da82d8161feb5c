//! Cuts and blends between cameras.
//!
//! ```
//! use timeline_core::Time;
//! use timeline_tracks::tracks::camera::CameraDriver;
//! use timeline_tracks::{sequence::Sequence, stage::Stage};
//!
//! let text = "
//! actors: { wide: { camera: { fov: 70 } }, close: { camera: { fov: 30 } } }
//! tracks:
//!   - type: camera
//!     clips: [{ actor: wide, duration: 3 }, { actor: close, start: 1, duration: 3 }]";
//! let mut stage = Stage::new();
//! stage.play(&Sequence::from_yaml(text)?)?;
//! stage.advance(Time::from_secs(2));
//!
//! let view = stage.driver::<CameraDriver>().unwrap().view().unwrap();
//! assert_eq!((view.lens().fov, view.weight()), (50.0, 1.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aim;
mod blend;
mod body;
mod cuts;
mod driver;
mod framing;
mod kind;
mod lens;
mod mount;
mod section;
mod set;
mod shot;
mod view;

use std::sync::Arc;

pub use driver::CameraDriver;
use glam::{Vec2, Vec3};
pub(crate) use kind::CameraKind;
pub use lens::Lens;
use mount::Mount;
pub(crate) use section::{CameraSection, warn_of_overridden};
pub(crate) use set::BoundModel;
pub use shot::CameraClip;
use timeline_core::OutputKind;
pub use view::CameraView;

use crate::scene::Rig;

/// The kind of output that gives the view. It has no target: each clip names its own actor.
pub const OUTPUT: OutputKind = OutputKind::new("camera").faded();

/// The shape of picture that shots are composed for, unless a sequence says otherwise.
const ASPECT: f32 = 16.0 / 9.0;

/// The property that turns a camera about its line of sight, in degrees.
pub(crate) const ROLL: &str = "roll";

/// What makes an actor a camera. It is an [attachment](crate::kind::ActorAsset::attachment) of
/// every actor that has a `camera` key or that a camera clip names.
#[derive(Clone, Debug)]
pub struct Camera {
    lens: Lens,
    /// The node that carries the lens, in place of the actor itself.
    node: Option<NodeName>,
    look_at: Option<Aim>,
    /// What places it, in place of its actor.
    mount: Option<Mount>,
    /// Where its subject falls in the picture.
    screen: Option<Vec2>,
    /// The width over the height of the picture that it is composed for.
    aspect: f32,
    /// The properties by which its model's animations key `fov`, `near` and `far`.
    keyed: [Option<String>; 3],
}

impl Camera {
    /// The lens as declared. The actor's properties of the same names take its place.
    pub fn lens(&self) -> Lens {
        self.lens
    }

    /// The width over the height of the picture that it is composed for: its sequence's `aspect`.
    pub fn aspect(&self) -> f32 {
        self.aspect
    }
}

/// What a camera turns to face.
#[derive(Clone, Debug)]
enum Aim {
    Point(Vec3),
    /// In the frame of the sequence's origin.
    Mark(Vec3),
    Actor {
        name: Arc<str>,
        node: Option<NodeName>,
        /// In the frame of that node or actor.
        offset: Vec3,
    },
}

/// A node of a declared rig, to be found again in whichever rig the host binds.
#[derive(Clone, Debug)]
struct NodeName {
    index: usize,
    name: String,
    /// The name, path or humanoid role that the sequence has for it.
    written: String,
}

impl NodeName {
    fn new(rig: &Rig, index: usize) -> Self {
        let name = rig.nodes()[index].name();
        Self { index, name: name.into(), written: name.into() }
    }

    /// The index goes first, since a model's names can be missing or repeat.
    fn find(&self, rig: &Rig) -> Option<usize> {
        let is_same = rig.nodes().get(self.index).is_some_and(|node| node.name() == self.name);
        if is_same { Some(self.index) } else { rig.find_node_or_role(&self.written) }
    }
}
