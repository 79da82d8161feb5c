//! Other people's rigs: what shows in the world must not depend on how a file is built.

mod binding;
mod builds;
mod corpus;
mod heading;

use timeline_tests::story::at;
use timeline_tracks::glam::Vec3;
use timeline_tracks::kind::MemorySource;
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::Run;
use timeline_tracks::{Sequence, Stage};

#[track_caller]
fn load(text: &str, files: MemorySource) -> Sequence {
    let loaded = Loader::new().with_source(files).load_contents("main.yaml", text);
    loaded.unwrap_or_else(|errors| panic!("{errors}\n{text}"))
}

fn run_at(sequence: &Sequence, seconds: f64) -> Run {
    Run::at(sequence, at(seconds), 1.0).unwrap()
}

fn joint(stage: &Stage, actor: &str, node: &str) -> Vec3 {
    let actor = stage.actor(actor).unwrap();
    actor.world_position(actor.rig().find_node_or_role(node).unwrap())
}

#[track_caller]
fn assert_near(found: Vec3, wanted: impl Into<Vec3>) {
    let wanted = wanted.into();
    assert!(found.distance(wanted) < 1e-3, "{found} is not {wanted}");
}
