//! What stands in the yard.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use timeline_bevy::{StageActor, StageCamera, Timeline, to_stage};
use timeline_tracks::Sequence;
use timeline_tracks::scene::Rig;

use super::{Cast, FIXTURES};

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
    /// A cube of one metre.
    fn block(&mut self, color: Color) -> impl Bundle + Clone + use<> {
        let material = StandardMaterial { perceptual_roughness: 0.9, ..color.into() };
        (Mesh3d(self.meshes.add(Cuboid::default())), MeshMaterial3d(self.materials.add(material)))
    }

    /// Stands in for a prop's model: an entity for each node, and a block on each leaf.
    fn prop(&mut self, actor: StageActor, rig: &Rig, color: Color) {
        let (root, block) = (self.commands.spawn(actor).id(), self.block(color));
        let mut entities = vec![root; rig.nodes().len()];
        for index in rig.parents_first() {
            let node = &rig.nodes()[index];
            let parent = ChildOf(node.parent().map_or(root, |parent| entities[parent]));
            let name = Name::new(node.name().to_owned());
            let mut entity =
                self.commands.spawn((name, parent, Transform::default(), Visibility::default()));
            if rig.nodes().iter().all(|other| other.parent() != Some(index)) {
                entity.insert(block.clone());
            }
            entities[index] = entity.id();
        }
    }
}

/// The game has no data of its own, so it makes its actors from the scene's stand-ins.
pub fn spawn_cast(
    mut builder: Builder,
    mut timeline: ResMut<Timeline>,
    assets: Res<AssetServer>,
) -> Result {
    let (scene, stage) = (Sequence::load(format!("{FIXTURES}/door.yaml"))?, timeline.stage());
    let part = |name| scene.actor(name).ok_or("the door scene lacks one of its parts");
    let mut spawn = |name, place: Transform| -> Result<_> {
        let id = stage.spawn(part(name)?)?;
        stage.actor_mut(id)?.set_placement(to_stage(door_place() * place));
        Ok(id)
    };
    let player = spawn("player", Transform::from_xyz(1.9, 0.0, -4.0))?;
    let door = spawn("door", Transform::IDENTITY)?;
    let key = spawn("key", Transform::from_xyz(-0.7, 1.1, -0.26))?;

    let model = assets.load(GltfAssetLabel::Scene(0).from_asset("assets/character.glb"));
    builder.commands.spawn((StageActor(player), WorldAssetRoot(model)));
    builder.prop(StageActor(door), part("door")?.rig(), Color::srgb(0.6, 0.36, 0.18));
    builder.prop(StageActor(key), part("key")?.rig(), Color::srgb(1.0, 0.8, 0.15));
    let carry = Sequence::load(concat!(env!("CARGO_MANIFEST_DIR"), "/carry.yaml"))?;
    builder.commands.insert_resource(Cast { scene, carry, player, door, key });
    Ok(())
}

pub fn spawn_yard(mut builder: Builder) {
    let (grass, stone) = (Color::srgb(0.36, 0.5, 0.3), Color::srgb(0.62, 0.6, 0.56));
    for (color, [x, y, z], size) in [
        (grass, [0.0, -0.06, 0.0], [200.0, 0.1, 200.0]),
        (stone, [0.0, -0.05, 0.0], [1.2, 0.1, 14.0]),
        (stone, [2.7, 0.6, 0.0], [4.0, 1.2, 0.2]),
        (stone, [-2.7, 0.6, 0.0], [4.0, 1.2, 0.2]),
    ] {
        let place = door_place() * Transform::from_xyz(x, y, z).with_scale(size.into());
        let block = builder.block(color);
        builder.commands.spawn((block, place));
    }
    let commands = &mut builder.commands;
    commands.insert_resource(ClearColor(Color::srgb(0.6, 0.75, 0.9)));
    commands.insert_resource(GlobalAmbientLight { brightness: 400.0, ..default() });
    commands.spawn((
        DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() },
        Transform::default().looking_to(Vec3::new(0.4, -1.0, 0.7), Vec3::Y),
    ));
    let view = StageCamera { transform: Transform::IDENTITY, fov: 45f32.to_radians() };
    // Bevy's default tone mapping needs tables that this build leaves out.
    commands.spawn((Camera3d::default(), Tonemapping::None, view));
}
