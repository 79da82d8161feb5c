//! Animators, IK and attachments, written in sequences and played on a stage.

mod animator;
mod attach;
mod ik;
mod promises;

use timeline_core::Time;
use timeline_tracks::glam::{Quat, Vec3};
use timeline_tracks::sequence::{Loader, Sequence};
use timeline_tracks::stage::{PlayerId, Run, Stage};

fn ms(millis: i64) -> Time {
    Time::from_millis(millis)
}

fn try_load(text: &str) -> Result<Sequence, String> {
    let loaded = Loader::new().load_contents(timeline_fixtures::path("test.yaml"), text);
    loaded.map_err(|errors| errors.to_string())
}

fn load(text: &str) -> Sequence {
    try_load(text).unwrap_or_else(|errors| panic!("{errors}"))
}

fn start(sequence: &Sequence) -> (Stage, PlayerId) {
    let mut stage = Stage::new();
    let id = stage.play(sequence).unwrap();
    (stage, id)
}

fn played(sequence: &Sequence, millis: i64) -> Stage {
    let (mut stage, _) = start(sequence);
    stage.advance(ms(millis));
    stage
}

fn position(stage: &Stage, actor: &str) -> Vec3 {
    stage.actor(actor).unwrap().placement().position
}

fn joint(stage: &Stage, actor: &str, node: &str) -> (Vec3, Quat) {
    let actor = stage.actor(actor).unwrap();
    let node = actor.rig().find_node_or_role(node).unwrap();
    (actor.world_position(node), actor.world_transform(node).rotation)
}

#[track_caller]
fn assert_near(found: Vec3, wanted: impl Into<Vec3>) {
    let wanted = wanted.into();
    assert!(found.distance(wanted) < 1e-4, "{found} is not {wanted}");
}
