//! Blocking and shooting a scene: conditions, marks and moves, cameras, faces, parts and lights.

mod cameras;
mod conditions;
mod faces;
mod framing;
mod gaits;
mod hands;
mod lights;
mod lip_sync;
mod marks;
mod moves;
mod parameters;
mod parts;

use timeline_tests::story::{Files, loader};
use timeline_tracks::Sequence;
use timeline_tracks::glam::{Quat, Vec2, Vec3};
use timeline_tracks::kind::MemorySource;
use timeline_tracks::scene::Transform;
use timeline_tracks::stage::Run;
use timeline_tracks::tracks::camera::{CameraDriver, CameraView};

/// Loads `text`, which may name `files` and the fixtures' character as `hero.glb`.
#[track_caller]
fn with_hero(text: &str, files: Files) -> Sequence {
    let hero = std::fs::read(timeline_fixtures::path("assets/character.glb")).unwrap();
    let source =
        files.iter().fold(MemorySource::new().with("hero.glb", hero), |all, (name, text)| {
            all.with(*name, *text)
        });
    loader(&[])
        .with_source(source)
        .load_contents("main.yaml", text)
        .unwrap_or_else(|errors| panic!("{errors}\n{text}"))
}

/// Loads `text` as a file among the third-party models.
#[track_caller]
fn in_corpus(text: &str) -> Sequence {
    let folder =
        std::path::PathBuf::from(std::env::var_os("TIMELINE_SHARED").unwrap()).join("corpus/gltf");
    let loaded =
        timeline_tracks::sequence::Loader::new().load_contents(folder.join("main.yaml"), text);
    loaded.unwrap_or_else(|errors| panic!("{errors}\n{text}"))
}

fn run_at(sequence: &Sequence, seconds: f64) -> Run {
    Run::at(sequence, timeline_tests::story::at(seconds), 1.0).unwrap()
}

fn placement(run: &Run, actor: &str) -> Transform {
    run.stage().actor(actor).unwrap().placement()
}

/// The way that a rotation turns +Z.
fn front(rotation: Quat) -> Vec3 {
    rotation * Vec3::Z
}

#[track_caller]
fn assert_near(found: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(found.distance(expected) <= tolerance, "found {found}, expected {expected}");
}

fn view(run: &Run) -> CameraView {
    *run.stage().driver::<CameraDriver>().unwrap().view().unwrap()
}

/// Where a point is in a picture of 16 by 9, from −1 to 1.
fn on_screen(view: &CameraView, point: Vec3) -> Vec2 {
    let seen = view.rotation().inverse() * (point - view.position());
    assert!(seen.z < 0.0, "{point} is behind the camera");
    seen.truncate()
        / (-seen.z * (view.lens().fov.to_radians() / 2.0).tan())
        / Vec2::new(16.0 / 9.0, 1.0)
}
