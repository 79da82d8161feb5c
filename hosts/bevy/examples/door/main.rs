//! Walk up to the door with WASD or the arrows; shift runs. Space skips the scene, escape stops it.

mod game;

use bevy::prelude::*;
use timeline_bevy::TimelinePlugins;

fn main() -> AppExit {
    let title = "WASD: walk   shift: run   space: skip   escape: stop".into();
    let window = Window { title, resolution: (960, 540).into(), ..default() };
    let windows = WindowPlugin { primary_window: Some(window), ..default() };
    App::new()
        .add_plugins((
            DefaultPlugins.set(windows).set(game::assets()),
            TimelinePlugins,
            game::plugin,
        ))
        .run()
}
