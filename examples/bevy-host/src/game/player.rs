//! The player's own control, and the camera behind them.

use bevy::prelude::*;
use timeline_bevy::{StageCamera, Timeline, to_bevy, to_stage};

use super::{Cast, Control};

/// In metres a second: the speeds at which the animator's feet do not slide.
const WALK: f32 = 1.2;
const RUN: f32 = 3.0;
/// In radians a second.
const TURN: f32 = 9.0;

pub fn walk(
    mut timeline: ResMut<Timeline>,
    (cast, control): (Res<Cast>, Res<Control>),
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time>),
) -> Result {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};
    if matches!(*control, Control::Scene(_)) {
        return Ok(());
    }
    let held = |either: [KeyCode; 2]| f32::from(keys.any_pressed(either));
    let left = held([KeyA, ArrowLeft]) - held([KeyD, ArrowRight]);
    let way = Vec3::new(left, 0.0, held([KeyW, ArrowUp]) - held([KeyS, ArrowDown]));
    let pace = if keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]) { RUN } else { WALK };
    let speed = if way == Vec3::ZERO { 0.0 } else { pace };

    let stage = timeline.stage();
    stage.animator_mut(cast.player)?.set("speed", speed)?;
    if speed > 0.0 {
        let player = stage.actor_mut(cast.player)?;
        let mut place = to_bevy(player.base_placement());
        let facing = Quat::from_rotation_y(way.x.atan2(way.z));
        place.rotation = place.rotation.rotate_towards(facing, TURN * time.delta_secs());
        // A glTF character faces +Z.
        place.translation += place.rotation * Vec3::Z * speed * time.delta_secs();
        player.set_placement(to_stage(place));
    }
    Ok(())
}

/// It goes on during a scene, so that there is a view to blend back to.
pub fn follow(
    mut timeline: ResMut<Timeline>,
    cast: Res<Cast>,
    mut camera: Single<&mut StageCamera>,
) -> Result {
    let feet = to_bevy(timeline.stage().actor(cast.player)?.placement()).translation;
    let eye = Transform::from_translation(feet + Vec3::new(0.0, 3.2, -4.2));
    camera.transform = eye.looking_at(feet + Vec3::Y * 1.2, Vec3::Y);
    Ok(())
}
