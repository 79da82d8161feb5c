//! A yard with a player, a door and a key.

mod door;
mod level;
mod player;

use bevy::prelude::*;

/// The game's entities that have parts in the door scene.
#[derive(Resource)]
pub struct Cast {
    pub player: Entity,
    pub door: Entity,
    pub key: Entity,
}

/// Who has the player.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub enum Control {
    #[default]
    BeforeDoor,
    Scene(Entity),
    AfterDoor,
}

pub fn assets() -> AssetPlugin {
    let file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures").into();
    AssetPlugin { file_path, ..default() }
}

pub fn plugin(app: &mut App) {
    let frame = (door::trigger, door::interrupt, player::walk, player::animate, player::follow);
    app.init_resource::<Control>()
        .add_systems(Startup, (door::load, player::load, level::spawn_cast, level::spawn_yard))
        .add_systems(Update, frame.chain());
}
