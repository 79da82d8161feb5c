//! A yard with a player, a door and a key.

mod door;
mod level;
mod player;
#[cfg(test)]
mod test;

use bevy::prelude::*;
use timeline_bevy::TimelinePlugin;
use timeline_tracks::Sequence;
use timeline_tracks::scene::ActorId;
use timeline_tracks::stage::PlayerId;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures");

/// The door scene, and the game's actors that play its parts.
#[derive(Resource)]
struct Cast {
    scene: Sequence,
    /// Keeps the key in the hand once the scene has let go of it.
    carry: Sequence,
    player: ActorId,
    door: ActorId,
    key: ActorId,
}

/// Who has the player.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
enum Control {
    #[default]
    BeforeDoor,
    Scene(PlayerId),
    AfterDoor,
}

/// Has Bevy read the files that the sequences read.
pub fn assets() -> AssetPlugin {
    AssetPlugin { file_path: FIXTURES.into(), ..default() }
}

pub fn plugin(app: &mut App) {
    let frame = (door::listen, door::trigger, door::interrupt, player::walk, player::follow);
    app.add_plugins(TimelinePlugin)
        .init_resource::<Control>()
        .add_systems(Startup, (level::spawn_cast, level::spawn_yard))
        .add_systems(Update, frame.chain());
}
