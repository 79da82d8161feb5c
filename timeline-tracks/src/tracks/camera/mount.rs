//! The keys by which a camera places itself: `follow` and `frame`.

use std::sync::Arc;

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::Time;

use super::framing::{Framing, Size};
use crate::document::{KeyPath, ListOr, MapOr, Problem, TimeExpr, quote, seconds_apart};
use crate::kind::{ActorAsset, Load, Outcome, try_all};

const LONGEST_DAMPING: Time = Time::from_secs(60);

/// What places a camera.
#[derive(Clone, Debug)]
pub(super) struct Mount {
    /// Whom it follows or frames, and then whose shoulder it looks past, if anyone's.
    pub actors: Vec<Arc<str>>,
    pub damping: Time,
    pub kind: MountKind,
}

#[derive(Clone, Debug)]
pub(super) enum MountKind {
    /// At this offset in the actor's frame.
    Follow(Vec3),
    Frame(Framing),
}

/// Keeps a place beside an actor.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[schemars(rename = "Follow")]
pub(super) struct FollowSpec {
    /// Whom it follows.
    actor: String,
    /// Its place in that actor's frame. Default: `[0, 2, -4]`, behind and above.
    offset: Option<[f32; 3]>,
    /// How long it lags behind. Default: 0.
    damping: Option<TimeExpr>,
}

/// Places and aims itself, by the size of its subject's own body.
#[derive(Clone, Deserialize, JsonSchema)]
#[schemars(rename = "Framing")]
pub(super) struct FrameSpec {
    /// The subject, or a list of them.
    actor: ListOr<String, Vec<String>>,
    /// How much of the subject is shown. Default: `medium`.
    size: Option<Size>,
    /// Whose shoulder it looks past.
    over: Option<String>,
    /// Degrees round to the subject's left from its front, or from the line to `over`. Default: 0, or just clear of that shoulder.
    angle: Option<f32>,
    /// Metres above the level from which it would see the subject square on. Default: 0.
    height: Option<f32>,
    /// How long it lags behind the subject's moves and turns. Default: 0.
    damping: Option<TimeExpr>,
}

pub(super) fn read_follow(
    load: &mut Load,
    camera: &ActorAsset,
    spec: &MapOr<String, FollowSpec>,
    at: &KeyPath,
) -> Outcome<Mount> {
    let (spec, actor_at) = match spec.clone() {
        MapOr::Short(actor) => (FollowSpec { actor, ..FollowSpec::default() }, at.clone()),
        MapOr::Map(spec) => (spec, at.key("actor")),
    };
    Ok(Mount {
        actors: vec![other_actor(load, camera, &spec.actor, &actor_at)?],
        damping: damping(load, spec.damping.as_ref(), at)?,
        kind: MountKind::Follow(spec.offset.unwrap_or([0.0, 2.0, -4.0]).into()),
    })
}

pub(super) fn read_frame(
    load: &mut Load,
    camera: &ActorAsset,
    spec: &MapOr<ListOr<String, Vec<String>>, FrameSpec>,
    at: &KeyPath,
) -> Outcome<Mount> {
    let (spec, actor_at) = match spec.clone() {
        MapOr::Short(actor) => (
            FrameSpec { actor, size: None, over: None, angle: None, height: None, damping: None },
            at.clone(),
        ),
        MapOr::Map(spec) => (spec, at.key("actor")),
    };
    let named = match &spec.actor {
        ListOr::Short(name) => other_actor(load, camera, name, &actor_at).map(|it| vec![it]),
        ListOr::List(names) if names.is_empty() => {
            return Err(load.error(&actor_at, "a camera needs someone to frame"));
        }
        ListOr::List(names) => {
            let find = |(index, name): (usize, &String)| {
                other_actor(load, camera, name, &actor_at.index(index))
            };
            try_all(names.iter().enumerate().map(find))
        }
    };
    let over =
        spec.over.as_ref().map(|name| other_actor(load, camera, name, &at.key("over"))).transpose();
    let (mut actors, over) = (named?, over?);
    if let Some(over) = over.as_ref().filter(|over| actors.contains(over)) {
        let problem = Problem::new(format!(
            "{} is the subject, so the camera cannot look past them",
            quote(over)
        ));
        return Err(load.error(&at.key("over"), problem.with_hint("name the one who is listening")));
    }
    // Whoever is declared first is on the left, so a shot and its reverse keep to one side of the line.
    let order = |name: &str| load.actors().position(|actor| actor.name() == name);
    let side = over.as_ref().map(|over| if order(over) < order(&actors[0]) { 1.0 } else { -1.0 });
    let side = side.map(|side| spec.angle.filter(|angle| *angle != 0.0).map_or(side, f32::signum));
    actors.extend(over);
    let framing = Framing {
        size: spec.size.unwrap_or(Size::Medium),
        side,
        angle: spec.angle.unwrap_or(0.0).to_radians(),
        height: spec.height.unwrap_or(0.0),
    };
    let damping = damping(load, spec.damping.as_ref(), at)?;
    Ok(Mount { actors, damping, kind: MountKind::Frame(framing) })
}

fn other_actor(
    load: &mut Load,
    camera: &ActorAsset,
    name: &str,
    at: &KeyPath,
) -> Outcome<Arc<str>> {
    match load.actor(name, at)?.name() {
        name if name == camera.name() => {
            Err(load.error(at, format!("camera {} cannot be placed by itself", quote(name))))
        }
        name => Ok(name.into()),
    }
}

fn damping(load: &mut Load, spec: Option<&TimeExpr>, at: &KeyPath) -> Outcome<Time> {
    let at = at.key("damping");
    let damping = spec.map_or(Ok(Time::ZERO), |time| load.length(time, &at))?;
    if damping > LONGEST_DAMPING {
        let [most, written] = seconds_apart([LONGEST_DAMPING, damping]);
        return Err(load.error(&at, format!("`damping` is at most {most}, not {written}")));
    }
    Ok(damping)
}
