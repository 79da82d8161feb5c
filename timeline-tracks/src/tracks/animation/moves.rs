//! The `move` track: an actor that goes along a smooth path to a place, with a gait to match.
//!
//! Its clips lie on an animation track. The actor's place comes from the timeline's
//! [placement plan](super::placement), which also says how far each clip has come. The gait is then
//! sampled at the time in its cycle at which it has covered that distance.

mod footfalls;
mod gait;
mod kind;
mod path;
mod speed;

use std::sync::Arc;

use glam::Vec3;
use timeline_core::{
    Bindings, Clip, GraphError, Playable, PlayableAsset, PlayableBehaviour, PlayableGraph, Time,
};

pub(super) use self::gait::{Gait, MeasuredGait};
pub(crate) use self::kind::MoveKind;
pub(super) use self::{path::Path, speed::progress};
use crate::document::Offset;
use crate::scene::Rig;

/// The asset of a `move` clip, and the behaviour of its node.
#[derive(Clone)]
pub(crate) struct MoveClip(pub(super) Arc<Directions>);

/// Where a clip takes its actor, in the frame of the origin. A part of a place that is not given
/// is the actor's own as the clip starts.
#[derive(Clone)]
pub(super) struct Directions {
    pub from: Offset,
    pub via: Vec<Vec3>,
    pub to: Offset,
    pub facing: Facing,
    /// Whether it is a camera or a light, whose front is its −Z.
    pub is_aimed: bool,
    /// How long it takes to gather speed, and to slow down.
    pub eases: [Time; 2],
    pub gait: Option<Arc<Gait>>,
    pub lead: Lead,
}

/// Which way the actor is turned on its way.
#[derive(Clone)]
pub(super) enum Facing {
    Path,
    Keep,
    /// In the frame of the origin for a mark, and otherwise in the world.
    Point {
        position: Vec3,
        is_mark: bool,
    },
    /// A point in the frame of another actor, which has this rig.
    Actor {
        name: Arc<str>,
        rig: Arc<Rig>,
        offset: Vec3,
    },
}

/// Where a gait's distance counts from, so that clips which walk on from one another stay in step.
#[derive(Clone, Copy)]
pub(super) enum Lead {
    /// This far before the clip's start.
    Start(f64),
    /// The clip's end. Its own length depends on where the actor was, and the next clip's does not.
    End,
}

impl Directions {
    /// How many seconds its clip takes to gather speed, and to slow down. Where two moves overlap,
    /// one gathers speed as the other loses it.
    pub fn eases_of(&self, clip: &Clip) -> [f64; 2] {
        let rise = if clip.blends_in() { clip.ease_in().duration() } else { self.eases[0] };
        let fall = if clip.blends_out() { clip.ease_out().duration() } else { self.eases[1] };
        [rise, fall].map(Time::as_secs_f64)
    }
}

impl Lead {
    /// The distance that counts as covered at the start of a path of this length.
    pub fn before(self, length: f64) -> f64 {
        if let Self::Start(before) = self { before } else { -length }
    }
}

impl MoveClip {
    /// A number that no other `move` clip has.
    pub(super) fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl PlayableBehaviour for MoveClip {}

impl PlayableAsset for MoveClip {
    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        _: &Bindings,
    ) -> Result<Playable, GraphError> {
        graph.add(self.clone())
    }
}
