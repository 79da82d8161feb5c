//! What a game asks of a stage: saves, rollback, abilities, its own sound and its own tracks.

mod clip_events;
mod cues;
mod own_tracks;
mod plays;
mod rollback;
mod root_motion;
mod saves;

use timeline_tracks::glam::Vec3;
use timeline_tracks::scene::{Actor, ActorId, Rig, Transform};
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::Save;
use timeline_tracks::{Sequence, Stage, Time};

const FRAME: Time = Time::from_flicks(Time::FLICKS_PER_SECOND / 60);

fn ms(millis: i64) -> Time {
    Time::from_millis(millis)
}

fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_position(Vec3::new(x, y, z))
}

/// Loads text as a file of this name among the fixtures.
#[track_caller]
fn load_as(file: &str, text: &str) -> Sequence {
    let loaded = Loader::new().load_contents(timeline_fixtures::path(file), text);
    loaded.unwrap_or_else(|errors| panic!("{errors}"))
}

#[track_caller]
fn load(text: &str) -> Sequence {
    load_as("scene.yaml", text)
}

fn add(stage: &mut Stage, name: &str, x: f32) -> ActorId {
    let mut actor = Actor::new(name, Rig::empty());
    actor.set_placement(at(x, 0.0, 0.0));
    stage.add_actor(actor)
}

fn x_of(stage: &Stage, actor: ActorId) -> f32 {
    stage.actor(actor).unwrap().placement().position.x
}

/// The save as another process would read it.
fn stored(save: &Save) -> Save {
    serde_json::from_str(&serde_json::to_string(save).unwrap()).unwrap()
}

/// Drains the events as `name`, `kind`, `+clip` for an enter or `-clip:reason` for an exit.
fn events(stage: &mut Stage) -> Vec<String> {
    let spell = |event: timeline_tracks::stage::Event| match (event.name(), event.reason()) {
        (Some(name), Some(reason)) => format!("-{name}:{}", reason.name()),
        (Some(name), None) if event.track().is_some() => format!("+{name}"),
        (name, _) => name.unwrap_or(event.kind().name()).to_owned(),
    };
    stage.drain_events().map(spell).collect()
}

const NONE: [&str; 0] = [];
