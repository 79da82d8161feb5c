//! What stands in the yard.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use timeline_bevy::StageActor;

use super::Cast;
use super::player::MODEL;

/// Nowhere near where the scene's file has it.
fn door_place() -> Transform {
    Transform::from_xyz(5.0, 0.0, 8.0).with_rotation(Quat::from_rotation_y(0.4))
}

#[derive(SystemParam)]
pub struct Builder<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
}

impl Builder<'_, '_> {
    fn node(&mut self, parent: Entity, name: &'static str, at: [f32; 3]) -> EntityCommands<'_> {
        let place = Transform::from_translation(at.into());
        self.commands.spawn((ChildOf(parent), Name::new(name), place, Visibility::default()))
    }

    /// Each has its parent, its name, its centre and its size.
    fn blocks(&mut self, color: Color, blocks: &[(Entity, &'static str, [f32; 3], [f32; 3])]) {
        let material =
            self.materials.add(StandardMaterial { perceptual_roughness: 0.9, ..color.into() });
        for &(parent, name, at, size) in blocks {
            let mesh = Mesh3d(self.meshes.add(Cuboid::from_size(size.into())));
            self.node(parent, name, at).insert((mesh, MeshMaterial3d(material.clone())));
        }
    }
}

pub fn spawn_cast(mut builder: Builder, assets: Res<AssetServer>) {
    let model = WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset(MODEL)));
    let start = door_place() * Transform::from_xyz(1.9, 0.0, -4.0);
    let player = builder.commands.spawn((StageActor::named("player"), model, start)).id();

    // The scene turns `hinge` and `handle`, and reaches for `lever`.
    let door = builder.commands.spawn((door_place(), Visibility::default())).id();
    let hinge = builder.node(door, "hinge", [0.5, 0.0, 0.0]).id();
    let handle = builder.node(hinge, "handle", [-0.88, 1.08, -0.07]).id();
    let wood = [
        (hinge, "leaf", [-0.5, 1.05, 0.0], [0.98, 2.08, 0.05]),
        (handle, "lever", [0.05, 0.0, 0.0], [0.15, 0.03, 0.03]),
        (door, "post", [0.6, 1.05, 0.0], [0.2, 2.1, 0.24]),
        (door, "post", [-0.6, 1.05, 0.0], [0.2, 2.1, 0.24]),
        (door, "lintel", [0.0, 2.2, 0.0], [1.6, 0.2, 0.3]),
    ];
    builder.blocks(Color::srgb(0.6, 0.36, 0.18), &wood);
    builder.blocks(
        Color::srgb(0.5, 0.3, 0.15),
        &[(door, "shelf", [-0.72, 1.06, -0.25], [0.3, 0.04, 0.3])],
    );

    let key = builder.node(door, "key", [-0.7, 1.1, -0.26]).id();
    let brass = [
        (key, "bow", [0.0; 3], [0.08, 0.025, 0.08]),
        (key, "shaft", [0.0, 0.0, 0.11], [0.022, 0.022, 0.16]),
        (key, "bit", [-0.03, 0.0, 0.165], [0.045, 0.02, 0.04]),
    ];
    builder.blocks(Color::srgb(1.0, 0.8, 0.15), &brass);
    builder.commands.insert_resource(Cast { player, door, key });
}

pub fn spawn_yard(mut builder: Builder) {
    let yard = builder.commands.spawn((door_place(), Visibility::default())).id();
    builder.blocks(
        Color::srgb(0.36, 0.5, 0.3),
        &[(yard, "grass", [0.0, -0.06, 0.0], [200.0, 0.1, 200.0])],
    );
    let stone = [
        (yard, "path", [0.0, -0.05, 0.0], [1.2, 0.1, 14.0]),
        (yard, "wall", [2.7, 0.6, 0.0], [4.0, 1.2, 0.2]),
        (yard, "wall", [-2.7, 0.6, 0.0], [4.0, 1.2, 0.2]),
    ];
    builder.blocks(Color::srgb(0.62, 0.6, 0.56), &stone);
    let commands = &mut builder.commands;
    commands.insert_resource(ClearColor(Color::srgb(0.6, 0.75, 0.9)));
    commands.insert_resource(GlobalAmbientLight { brightness: 400.0, ..default() });
    commands.spawn((
        DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() },
        Transform::default().looking_to(Vec3::new(0.4, -1.0, 0.7), Vec3::Y),
    ));
    commands.spawn(Camera3d::default());
}
