//! What a camera can ask about the actors: where they are, where they were, and how they are built.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};
use smallvec::SmallVec;
use timeline_core::timeline::TimelineRoot;
use timeline_core::{Clip, Playable, Time};

use super::body::Body;
use crate::kind::{Player, Step};
use crate::scene::{ActorId, Scene, Transform, rotation};
use crate::tracks::animation::{AnimationDriver, Model, PlacementMemory};
use crate::tracks::past::nesting_clip;
use crate::tracks::shake::ShakeDriver;

/// How many earlier placements a lag is the mean of.
const SAMPLES: usize = 24;

/// Attached to an actor that the loader has given another model than its own.
pub(crate) struct BoundModel(pub Arc<Model>);

/// What is kept about the actors from step to step. It never changes a result.
#[derive(Default)]
pub(super) struct ActorCache {
    /// Each with the id of the rig that was measured.
    bodies: HashMap<ActorId, (u64, Body)>,
    recalls: HashMap<ActorId, PlacementMemory>,
}

/// The scene as one player's cameras see it in one step.
pub(super) struct FilmSet<'a> {
    pub scene: &'a Scene,
    pub step: &'a Step<'a>,
    pub player: &'a Player,
    pub cache: &'a mut ActorCache,
    /// The timelines around the shot that is being viewed, the outermost first.
    pub roots: SmallVec<[Playable; 8]>,
}

impl FilmSet<'_> {
    pub fn body(&mut self, id: ActorId) -> Option<Body> {
        let actor = self.scene.get(id)?;
        if let Some((_, body)) = self.cache.bodies.get(&id).filter(|it| it.0 == actor.rig().id()) {
            return Some(*body);
        }
        let mut parts = self.player.sequence().into_iter().flat_map(|sequence| sequence.actors());
        let part = parts.find(|part| self.player.actor(part.name()) == Some(id));
        let model = part.and_then(|it| {
            it.attachment::<BoundModel>().map(|it| it.0.clone()).or(it.attachment())
        });
        let body = Body::of(actor, model.as_deref());
        self.cache.bodies.insert(id, (actor.rig().id(), body));
        Some(body)
    }

    /// An actor's placement, smoothed so that at a steady speed it is where it was `damping` ago.
    /// It is a weighted mean over three times that long, and so a function of the playhead.
    pub fn lagging(&mut self, id: ActorId, damping: Time) -> Option<Transform> {
        let (actor, driver) = (self.scene.get(id)?, self.step.earlier::<AnimationDriver>());
        let Some(driver) = driver.filter(|_| damping > Time::ZERO) else {
            return Some(actor.placement());
        };
        let graph = self.player.graph();
        let nesting = self.roots.windows(2).rev().filter_map(|pair| {
            let root = graph.behaviour::<TimelineRoot>(pair[0]).ok()?;
            Some((nesting_clip(root, pair[1])?, root.moment().time()))
        });
        let nesting: SmallVec<[_; 8]> = nesting.collect();
        let recall = self.cache.recalls.entry(id).or_default();
        let (mut position, mut turn, mut last) = (Vec3::ZERO, Vec4::ZERO, None::<Vec4>);
        let now = driver.placement_ago((id, actor), (self.step, Time::ZERO), recall);
        // From the oldest, which weighs least. The weights add up to 1, and the mean age to `damping`.
        let (count, total) = (SAMPLES as i64, (SAMPLES * (SAMPLES + 1) / 2) as f32);
        for age in (0..count).rev() {
            let ago = Time::from_flicks(damping.flicks() / (count - 1) * 3 * age);
            let ago = nesting.iter().fold(ago, |ago, &(clip, now)| outside(clip, now, ago));
            let (then, weight) = (
                driver.placement_ago((id, actor), (self.step, ago), recall),
                (count - age) as f32 / total,
            );
            let parts = Vec4::from(then.rotation);
            let is_opposite =
                last.is_some_and(|last| (last * parts).to_array().iter().sum::<f32>() < 0.0);
            turn += *last.insert(if is_opposite { -parts } else { parts }) * weight;
            position += (then.position - now.position) * weight;
        }
        let behind = rotation::multiply(
            rotation::normalize(Quat::from_vec4(turn)),
            now.rotation.conjugate(),
        );
        let own = actor.placement();
        Some(Transform::new(
            own.position + position,
            rotation::multiply(behind, own.rotation),
            own.scale,
        ))
    }

    /// The shake of one camera, or with `None` of whichever is live.
    pub fn shake(&self, camera: Option<ActorId>) -> Vec3 {
        self.step.earlier::<ShakeDriver>().map_or(Vec3::ZERO, |driver| driver.angles(camera))
    }
}

/// How long before `now` a clip was `ago` earlier in its own time, or else began. A nested shot
/// therefore lags as it does alone, at any speed.
fn outside(clip: &Clip, now: Time, ago: Time) -> Time {
    let back = match clip.speed_ramp() {
        None => clip.speed().time_to_cover(ago),
        Some(ramp) => {
            let covered = clip.local_time_at(now) - clip.local_time_at(clip.start());
            now - clip.start() - ramp.time_to_cover((covered.abs() - ago).max(Time::ZERO))
        }
    };
    back.min(now - clip.start()).max(Time::ZERO)
}

impl fmt::Debug for ActorCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ActorCache").field("bodies", &self.bodies).finish_non_exhaustive()
    }
}
