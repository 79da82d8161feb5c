//! What the docs claim of the three scenes in `fixtures/`.

mod dialogue;
mod door;
mod film;

use timeline_tracks::Stage;
use timeline_tracks::tracks::camera::{CameraDriver, CameraView};

fn view(stage: &Stage) -> Option<&CameraView> {
    stage.driver::<CameraDriver>().unwrap().view()
}

/// The name of the camera that is on.
fn camera(stage: &Stage) -> &str {
    stage.actor(view(stage).unwrap().actor()).unwrap().name()
}

/// Each event's name, or else its kind.
fn events(stage: &Stage) -> Vec<&str> {
    stage.events().iter().map(|event| event.name().unwrap_or(event.kind().name())).collect()
}
