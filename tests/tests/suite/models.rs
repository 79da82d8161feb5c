//! Models in FBX, BVH and VRM.

mod bvh;
mod fbx;
mod vrm;

use std::sync::Arc;

use timeline_tracks::glam::Vec3;
use timeline_tracks::kind::{AssetFile, MemorySource};
use timeline_tracks::scene::Pose;
use timeline_tracks::tracks::animation::Model;
use timeline_tracks::{Time, files};

/// The model in the file `name`, which `source` gains, or the error's message.
fn read_among(source: MemorySource, name: &str, bytes: &[u8]) -> Result<Model, String> {
    let file = AssetFile::new(Arc::new(source.with(name, bytes)), name);
    files::model(&file).map_err(|problem| problem.message().to_owned())
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Model, String> {
    read_among(MemorySource::new(), name, bytes.as_ref())
}

fn pose(model: &Model, animation: &str, seconds: f64) -> Pose {
    let (mut pose, clip) = (Pose::rest(model.rig()), model.animation(animation).unwrap());
    clip.bind(model.rig()).unwrap().sample(Time::from_secs_f64(seconds), &mut pose);
    pose
}

fn place(pose: &Pose, node: &str) -> Vec3 {
    pose.world(pose.rig().find_node_or_role(node).unwrap()).position
}

#[track_caller]
fn assert_near(found: Vec3, expected: impl Into<Vec3>, within: f32) {
    let expected = expected.into();
    assert!(found.distance(expected) <= within, "{found} is not {expected}");
}
