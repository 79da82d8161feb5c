//! Plays `assets/keep/keep.yaml`, with its set, its voices, its subtitles and its choice.

use {bevy::prelude::*, timeline_bevy::*};

fn main() -> AppExit {
    App::new().add_plugins((DefaultPlugins, TimelinePlugins)).add_systems(Startup, play).run()
}

fn play(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(TimelinePlayer::new(assets.load("keep/keep.yaml")));
    commands.spawn((Camera3d::default(), AmbientLight { brightness: 500.0, ..default() }));
    let sun = Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((DirectionalLight { illuminance: 3000.0, ..default() }, sun));
}
