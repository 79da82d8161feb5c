//! Blends the game's view with that of a sequence.

use bevy::prelude::*;
use timeline_tracks::tracks::camera::CameraDriver;

use crate::{Timeline, to_bevy};

/// The view that the game wants for a camera. The plugin sets the camera's transform and field of
/// view to this, blended toward a sequence's view by that view's weight.
#[derive(Component, Clone, Copy, Debug)]
pub struct StageCamera {
    /// In the world.
    pub transform: Transform,
    /// Vertical, in radians.
    pub fov: f32,
}

pub(crate) fn blend(
    mut timeline: ResMut<Timeline>,
    mut cameras: Query<(&StageCamera, &mut Transform, &mut Projection)>,
) {
    let view = timeline.stage().driver::<CameraDriver>().and_then(CameraDriver::view);
    for (own, mut transform, mut projection) in &mut cameras {
        let StageCamera { transform: mut shown, mut fov } = *own;
        if let Some(view) = view {
            let (theirs, weight) = (to_bevy(view.transform()), view.weight());
            shown.translation = shown.translation.lerp(theirs.translation, weight);
            shown.rotation = shown.rotation.slerp(theirs.rotation, weight);
            fov = fov.lerp(view.lens().fov.to_radians(), weight);
        }
        *transform = shown;
        if let Projection::Perspective(lens) = &mut *projection {
            lens.fov = fov;
        }
    }
}
