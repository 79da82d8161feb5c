//! Actors that are spawned from a sequence's models.

use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use timeline_bevy::timeline_tracks::{Sequence, Stage, Time};
use timeline_bevy::*;

use crate::harness::{Game, corpus, fixtures, plugins};

/// Plays a file beside the same on a stage of its own, and gives how far any node is off.
fn worst_distance(game: &mut Game, file: &std::path::Path, player: Entity) -> f32 {
    let (sequence, mut twin, mut worst) = (Sequence::load(file).unwrap(), Stage::new(), 0f32);
    let id = twin.play(&sequence).unwrap();
    twin.director_mut(id).unwrap().set_holds_at_waits(false);
    game.timeline().director(player).unwrap().set_holds_at_waits(false);
    for _ in 0..sequence.duration().as_secs_f64() as usize {
        game.pass(0.7);
        twin.advance(Time::from_millis(700));
        for part in sequence.actors().filter(|part| !part.is_own()) {
            let entity = game.part(player, part.name());
            worst = worst.max(game.distance_from(entity, &twin, part.name()));
            let is_shown = game.get::<InheritedVisibility>(entity).unwrap().get();
            assert_eq!(is_shown, twin.actor(part.name()).unwrap().is_active());
        }
    }
    worst
}

#[test]
fn every_node_of_the_fixtures_is_where_the_stage_has_it() {
    let mut game = Game::with(plugins(&fixtures(), false), |_| ());
    let entities = game.count::<Transform>();
    for name in ["gate.yaml", "film.yaml"] {
        let player = game.start(game.player(name));
        assert!(game.count::<SkinnedMesh>() > 0);
        assert!(worst_distance(&mut game, &fixtures().join(name), player) < 1e-4);
        game.despawn(player);
        game.pass(0.1);
        assert_eq!(game.count::<Transform>(), entities);
    }
}

#[test]
fn a_property_paints_only_its_own_actor_and_a_mirrored_one_faces_out() {
    let mut game = Game::new(
        "
actors:
  plain: { model: character.glb }
  mirrored: { model: character.glb, scale: [-1, 1, 1] }
  glowing: { model: character.glb, properties: { materials/0/emissiveFactor: [0, 0, 0] } }
tracks:
  - { type: property, actor: glowing, property: materials/0/emissiveFactor, keys: [{ time: 0, value: [0, 0, 0] }, { time: 2, value: [1, 0, 0] }] }",
    );
    let player = game.play();
    let [plain, mirrored, glowing] =
        ["plain", "mirrored", "glowing"].map(|it| game.part(player, it));
    for wanted in [0.25, 0.5] {
        game.pass(0.5);
        let glow = |root| {
            let all = game
                .family(root)
                .into_iter()
                .filter_map(|it| game.get::<MeshMaterial3d<StandardMaterial>>(it));
            all.map(|it| game.resource::<Assets<StandardMaterial>>().get(it).unwrap().emissive.red)
                .fold(0.0, f32::max)
        };
        assert_eq!((glow(plain), glow(glowing)), (0.0, wanted));
    }
    let [[a, b, c], turned] = [plain, mirrored].map(|root| {
        let mesh = game.resource::<Assets<Mesh>>().get(game.under::<Mesh3d>(root)).unwrap();
        <[usize; 3]>::try_from(Vec::from_iter(mesh.indices().unwrap().iter().take(3))).unwrap()
    });
    assert_eq!(turned, [a, c, b]);
}

#[test]
#[ignore = "needs TIMELINE_SHARED"]
fn corpus_keep_has_every_node_where_the_stage_has_it() {
    let mut game = Game::with(plugins(&corpus(), false), |_| ());
    let player = game.start(game.player("keep/keep.yaml"));
    let worst = worst_distance(&mut game, &corpus().join("keep/keep.yaml"), player);
    println!("off by at most {worst}");
    assert!(worst < 1e-4);
}

#[test]
#[ignore = "needs TIMELINE_SHARED"]
fn corpus_models_that_bevy_has_loaded_are_posed_as_the_stage_poses_them() {
    let mut game = Game::with(plugins(&corpus(), false), |_| ());
    // The last has another skeleton than its part, and so takes the animation by retargeting.
    for (model, stand_in, clip) in [
        ("Fox.glb", "Fox.glb", "name: Run"),
        ("CesiumMan.glb", "CesiumMan.glb", "index: 0"),
        ("BoxAnimated.glb", "BoxAnimated.glb", "index: 0"),
        ("Knight.glb", "Knight.glb", "name: Cheer"),
        ("mannequiny-0.3.0.glb", "Knight.glb", "name: Cheer"),
    ] {
        let sequence = |actor: &str| {
            let folder = corpus().join("gltf");
            let text = format!(
                "actors: {{ it: {{ {actor} }} }}\nanimations: {{ clip: {{ file: {stand_in}, {clip} }} }}
tracks: [{{ type: animation, actor: it, clips: [{{ animation: clip }}] }}]"
            );
            timeline_tracks::sequence::Loader::new()
                .load_contents(folder.join("it.yaml"), text)
                .unwrap()
        };
        let mut twin = Stage::new();
        twin.play(&sequence(&format!("model: {model}, retarget: {}", model != stand_in))).unwrap();
        let scene = game.model(&format!("gltf/{model}"));
        let (entity, server) = (game.spawn(scene).id(), game.resource::<AssetServer>());
        let asset = server.add(TimelineAsset::new(
            sequence(&format!("model: {stand_in}, external: true")),
            server,
        ));
        game.start(TimelinePlayer::new(asset).bind("it", entity));
        game.pass(0.4);
        twin.advance(Time::from_millis(400));
        let off = game.distance_from(entity, &twin, "it");
        assert!(off < 1e-3, "{model} is off by {off}");
    }
}
