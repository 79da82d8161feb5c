//! Sequences over the pose of Bevy's own animation.

use bevy::prelude::*;
use timeline_bevy::*;

use crate::harness::{Game, STEP};

/// The fixtures' character, on which Bevy plays its walk.
fn walker(game: &mut Game) -> Entity {
    let (server, model) = (game.resource::<AssetServer>().clone(), game.model("character.glb"));
    let clip = server.load(GltfAssetLabel::Animation(1).from_asset("character.glb"));
    let (root, (graph, node)) = (game.spawn(model).id(), AnimationGraph::from_clip(clip.clone()));
    game.until("the model", |game| game.find(root, "hips").is_some() && server.is_loaded(&clip));
    let graph = game.resource_mut::<Assets<AnimationGraph>>().add(graph);
    for entity in game.family(root) {
        if let Some(mut player) = game.get_mut::<AnimationPlayer>(entity) {
            player.play(node).repeat();
            game.entity_mut(entity).insert(AnimationGraphHandle(graph.clone()));
        }
    }
    (0..3).for_each(|_| game.pass(0.0));
    root
}

fn pose(game: &Game, root: Entity) -> Vec<Transform> {
    game.family(root).into_iter().map(|entity| game.local(entity)).collect()
}

#[test]
fn a_sequence_lies_over_bevys_pose_by_its_weight_and_hands_back_with_no_pop() {
    // Bevy's walk has the arm's rotation, and neither its scale nor the smile.
    let scene = "
wrap: none
output_weight: { fade_in: 0.4, fade_out: 0.8 }
actors: { hero: { external: true, model: character.glb, animator: idle } }
tracks:
  - { type: property, actor: hero, node: left_upper_arm, property: rotation, clips: [{ value: [0, 0, 80], duration: 2 }] }
  - { type: property, actor: hero, node: left_upper_arm, property: scale, clips: [{ value: [2, 2, 2], duration: 2 }] }
  - { type: property, actor: hero, property: morph.smile, clips: [{ value: 1, duration: 2 }] }";
    let mut game = Game::new(scene);
    let (hero, twin) = (walker(&mut game), walker(&mut game));
    let [arm, twin_arm] = [hero, twin].map(|root| game.node(root, "left_upper_arm"));
    let keyed = Quat::from_rotation_z(80f32.to_radians());
    let player = game.start(game.player("scene.yaml").bind("hero", hero));
    let first = game.local(twin_arm).rotation;
    for frame in 1..=55 {
        game.step(STEP);
        let time = frame as f32 * STEP.as_secs_f32();
        let share = (time / 0.4).min((2.0 - time) / 0.8).clamp(0.0, 1.0);
        let weight = share * share * (3.0 - 2.0 * share);
        let (shown, beneath) = (game.local(arm), game.local(twin_arm));
        let wanted = beneath.rotation.slerp(keyed, weight);
        assert!(
            shown.rotation.abs_diff_eq(wanted, 1e-4),
            "{} is not {wanted} at {time}",
            shown.rotation
        );
        assert!((shown.scale.x - 1.0 - weight).abs() < 1e-4, "{} at {time}", shown.scale);
        assert!((game.under::<MorphWeights>(hero).weights()[6] - weight).abs() < 1e-4);
        let [leg, twin_leg] =
            [hero, twin].map(|root| game.local(game.node(root, "left_lower_leg")));
        assert!(leg.rotation.abs_diff_eq(twin_leg.rotation, 1e-6));
    }
    assert!(game.local(twin_arm).rotation.angle_between(first) > 0.05, "Bevy's walk did not play");
    assert_eq!(pose(&game, hero), pose(&game, twin));

    // Cut short at its full weight, it leaves nothing on what Bevy does not animate.
    game.despawn(player);
    let player = game.start(game.player("scene.yaml").bind("hero", hero));
    game.pass(1.0);
    assert_eq!(game.local(arm).scale, Vec3::splat(2.0));
    game.despawn(player);
    game.step(STEP);
    assert_eq!(pose(&game, hero), pose(&game, twin));
    assert_eq!(game.under::<MorphWeights>(hero).weights()[6], 0.0);
}

#[test]
fn what_a_track_keeps_stays_on_the_games_own_nodes() {
    let mut game = Game::new(
        "
actors: { chest: { external: true, nodes: [{ name: lid }, { name: latch }] } }
tracks:
  - { type: property, actor: chest, node: lid, property: rotation, on_finish: keep, clips: [{ value: [90, 0, 0], duration: 1 }] }
  - { type: property, actor: chest, node: latch, property: position, clips: [{ value: [0, 5, 0], duration: 1 }] }",
    );
    let chest = game.spawn(StageActor::named("chest")).id();
    let own = Transform::from_xyz(0.0, 1.0, 0.0);
    let [lid, latch] =
        ["lid", "latch"].map(|name| game.spawn((ChildOf(chest), Name::new(name), own)).id());
    game.start(game.player("scene.yaml").despawn_when_done());
    assert_eq!((game.local(lid).translation.y, game.local(latch).translation.y), (1.0, 5.0));
    (0..3).for_each(|_| game.pass(0.7));
    assert_eq!(game.local(latch), own);
    assert!(game.local(lid).rotation.abs_diff_eq(Quat::from_rotation_x(90f32.to_radians()), 1e-6));
}
