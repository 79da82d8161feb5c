//! Starts the door scene, hears its signals and takes the player back.

use bevy::prelude::*;
use timeline_bevy::{EventKind, Timeline, TimelineAsset, TimelineEvent, TimelinePlayer};

use super::{Cast, Control};

/// How near the front of the door the player must come, in metres.
const REACH: f32 = 2.3;

/// Held, so that the scene is ready when the player is.
#[derive(Resource)]
pub struct DoorScene(Handle<TimelineAsset>);

pub fn load(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(DoorScene(assets.load("door.yaml")));
}

pub fn trigger(
    mut commands: Commands,
    (cast, scene, mut control): (Res<Cast>, Res<DoorScene>, ResMut<Control>),
    places: Query<&Transform>,
) -> Result {
    let [player, door] = places.get_many([cast.player, cast.door])?;
    let offset = door.compute_affine().inverse().transform_point3(player.translation);
    if *control == Control::BeforeDoor && offset.z < 0.0 && offset.length() < REACH {
        // The player is a `StageActor`. A level has many doors, so those are bound.
        let scene =
            TimelinePlayer::new(scene.0.clone()).bind("door", cast.door).bind("key", cast.key);
        *control = Control::Scene(commands.spawn(scene.despawn_when_done()).observe(listen).id());
    }
    Ok(())
}

pub fn interrupt(
    mut timeline: ResMut<Timeline>,
    control: Res<Control>,
    keys: Res<ButtonInput<KeyCode>>,
) {
    if let Control::Scene(scene) = *control
        && let Ok(mut director) = timeline.director(scene)
    {
        if keys.just_pressed(KeyCode::Space) {
            director.skip();
        } else if keys.just_pressed(KeyCode::Escape) {
            director.stop();
        }
    }
}

/// Watching, skipping and stopping all come through here, so each leaves the game in order.
fn listen(
    event: On<TimelineEvent>,
    mut commands: Commands,
    (cast, mut control): (Res<Cast>, ResMut<Control>),
    (names, children): (Query<&Name>, Query<&Children>),
    mut has_key: Local<bool>,
) {
    info!("{} at {} s", event.name().unwrap_or(event.kind().name()), event.time());
    *has_key |= event.name() == Some("key taken");
    if matches!(event.kind(), EventKind::Finished | EventKind::Stopped) {
        *control = Control::AfterDoor;
        let is_grip = |it: &Entity| names.get(*it).is_ok_and(|name| name.as_str() == "right_grip");
        if let Some(grip) =
            children.iter_descendants(cast.player).find(is_grip).filter(|_| *has_key)
        {
            let held = Transform::from_rotation(Quat::from_rotation_x(90f32.to_radians()));
            commands.entity(cast.key).insert((ChildOf(grip), held));
        }
    }
}
