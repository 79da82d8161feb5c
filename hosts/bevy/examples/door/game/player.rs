//! The player's own control and animation, and the camera behind them. None of it knows of timelines.

use std::time::Duration;

use bevy::prelude::*;

use super::{Cast, Control};

pub const MODEL: &str = "assets/character.glb";
/// In metres a second, for the model's first three clips: the speeds at which its feet do not slide.
const PACES: [f32; 3] = [0.0, 1.2, 3.0];
/// In radians a second.
const TURN: f32 = 9.0;

#[derive(Resource)]
pub struct Gaits {
    graph: Handle<AnimationGraph>,
    clips: Vec<AnimationNodeIndex>,
    current: usize,
}

pub fn load(mut commands: Commands, assets: Res<AssetServer>) {
    let clip = |index| assets.load(GltfAssetLabel::Animation(index).from_asset(MODEL));
    let (graph, clips) = AnimationGraph::from_clips((0..PACES.len()).map(clip));
    commands.insert_resource(Gaits { graph: assets.add(graph), clips, current: 0 });
}

pub fn walk(
    (cast, control, mut gaits): (Res<Cast>, Res<Control>, ResMut<Gaits>),
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time>),
    mut places: Query<&mut Transform>,
) -> Result {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};
    let held = |either: [KeyCode; 2]| f32::from(keys.any_pressed(either));
    let left = held([KeyA, ArrowLeft]) - held([KeyD, ArrowRight]);
    let way = Vec3::new(left, 0.0, held([KeyW, ArrowUp]) - held([KeyS, ArrowDown]));
    if way == Vec3::ZERO || matches!(*control, Control::Scene(_)) {
        gaits.current = 0;
        return Ok(());
    }
    gaits.current = if keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]) { 2 } else { 1 };
    let mut place = places.get_mut(cast.player)?;
    let facing = Quat::from_rotation_y(way.x.atan2(way.z));
    let rotation = place.rotation.rotate_towards(facing, TURN * time.delta_secs());
    // A glTF character faces +Z.
    place.translation += rotation * Vec3::Z * PACES[gaits.current] * time.delta_secs();
    place.rotation = rotation;
    Ok(())
}

pub fn animate(
    mut commands: Commands,
    gaits: Res<Gaits>,
    animated: Single<(Entity, &mut AnimationPlayer, Option<&mut AnimationTransitions>)>,
) {
    let ((entity, mut player, transitions), clip) =
        (animated.into_inner(), gaits.clips[gaits.current]);
    let Some(mut transitions) = transitions else {
        commands
            .entity(entity)
            .insert((AnimationGraphHandle(gaits.graph.clone()), AnimationTransitions::new()));
        return;
    };
    if transitions.get_main_animation() != Some(clip) {
        transitions.play(&mut player, clip, Duration::from_millis(250)).repeat();
    }
}

/// It goes on during a scene, so that there is a view to blend back to.
pub fn follow(
    cast: Res<Cast>,
    places: Query<&Transform, Without<Camera>>,
    mut camera: Single<&mut Transform, With<Camera>>,
) -> Result {
    let feet = places.get(cast.player)?.translation;
    let eye = Transform::from_translation(feet + Vec3::new(0.0, 3.2, -4.2));
    **camera = eye.looking_at(feet + Vec3::Y * 1.2, Vec3::Y);
    Ok(())
}
