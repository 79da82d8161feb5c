//! The game's entities in a sequence's parts.

use bevy::post_process::dof::DepthOfField;
use bevy::prelude::*;
use timeline_bevy::timeline_tracks::Time;
use timeline_bevy::*;

use crate::harness::{Game, STEP, assert_near};

const WAVE: &str = "
actors:
  hero: { external: true, model: character.glb }
tracks:
  - { type: animation, actor: hero, clips: [{ animation: wave, duration: 2 }] }
  - { type: property, actor: hero, property: position, keys: [{ time: 0, value: [1, 0, 0] }, { time: 2, value: [3, 0, 2] }] }
  - { type: property, actor: hero, property: rotation, clips: [{ value: [0, 70, 0], duration: 2 }] }
  - { type: property, actor: hero, property: scale, clips: [{ value: [1, 1, 1], duration: 2 }] }
  - { type: ik, actor: hero, node: left_hand, clips: [{ target: [2.3, 1.2, 1], duration: 2 }] }
  - { type: property, actor: hero, property: morph.smile, clips: [{ value: 0.75, duration: 2 }] }";

fn askew() -> Transform {
    Transform::from_xyz(4.0, -1.0, 2.0).with_rotation(Quat::from_euler(
        EulerRot::YXZ,
        1.0,
        0.3,
        -0.2,
    ))
}

#[test]
fn a_gltf_scene_is_posed_as_on_the_stage_under_any_parent_and_any_offset() {
    for scene in [
        WAVE.to_owned(),
        WAVE.replace("model: character.glb }", "}\nanimations: { wave: { file: character.glb } }"),
    ] {
        // A part with no stand-in cannot name a node.
        let has_model = scene.contains("model:");
        let scene: Vec<_> =
            scene.lines().filter(|it| has_model || !it.contains("type: ik")).collect();
        let mut game = Game::new(&scene.join("\n"));
        let ship = game.spawn((askew().with_scale(Vec3::splat(2.0)), Visibility::default())).id();
        let hero = game.spawn((ChildOf(ship), StageActor::named("hero"))).id();
        let offset = Transform::from_xyz(0.0, -0.9, 0.0).with_rotation(Quat::from_rotation_y(3.0));
        let model = game.model("character.glb");
        game.spawn((ChildOf(hero), offset.with_scale(Vec3::splat(0.5)), model));
        game.play();

        let path = game.folder.as_ref().unwrap().path().join("scene.yaml");
        let lines = WAVE.lines().filter(|it| has_model || !it.contains("type: ik"));
        std::fs::write(path, Vec::from_iter(lines).join("\n")).unwrap();
        let mut twin = game.twin();
        for _ in 0..6 {
            assert!(game.distance_from(hero, &twin, "hero") < 1e-4);
            game.get_mut::<Transform>(ship).unwrap().rotate_y(0.2);
            game.pass(0.3);
            twin.advance(Time::from_millis(300));
        }
        assert_eq!(game.under::<MorphWeights>(hero).weights()[6], 0.75);
    }
}

#[test]
fn an_entity_that_no_track_moves_keeps_its_transform_and_rides_on_its_parent() {
    let mut game = Game::new(
        "
actors: { cargo: { external: true }, gull: }
tracks: [{ type: attach, actor: gull, clips: [{ to: cargo, duration: 9 }] }]",
    );
    let ship = game.spawn(askew().with_scale(Vec3::new(1.0, 2.0, 3.0))).id();
    let deck = game.spawn((ChildOf(ship), askew())).id();
    let cargo = game.spawn((ChildOf(deck), askew())).id();
    let player = game.start(game.player("scene.yaml").bind("cargo", cargo));
    let gull = game.part(player, "gull");
    for _ in 0..5 {
        game.get_mut::<Transform>(ship).unwrap().translation.x += 1.0;
        game.step(STEP);
        assert_eq!(game.local(cargo), askew());
        assert_near(game.position(gull), game.position(cargo));
    }
}

#[test]
fn an_actor_under_another_actors_joint_is_where_the_sequence_puts_it() {
    let mut game = Game::new(&format!(
        "{}\n  - {{ type: property, actor: ball, property: position, clips: [{{ value: [0, 5, 0], duration: 2 }}] }}",
        WAVE.replace("actors:", "actors:\n  ball: { external: true }")
    ));
    let model = game.model("character.glb");
    let hero = game.spawn((StageActor::named("hero"), model)).id();
    game.until("the model", |game| game.find(hero, "right_hand").is_some());
    let hand = game.node(hero, "right_hand");
    let ball = game.spawn((ChildOf(hand), Transform::default())).id();
    game.start(game.player("scene.yaml").bind("ball", ball));
    for _ in 0..3 {
        game.pass(0.4);
        assert_near(game.position(ball), [0.0, 5.0, 0.0]);
    }
}

#[test]
fn the_game_can_set_or_nudge_an_entity_that_a_sequence_holds_halfway() {
    let mut game = Game::new(
        "
actors: { box: { external: true } }
output_weight: { value: 0.5 }
tracks: [{ type: property, actor: box, property: position, placement: restore, clips: [{ value: [10, 0, 0], duration: 9 }] }]",
    );
    let entity = game.spawn(StageActor::named("box")).id();
    let player = game.play();
    for z in [0.1, 0.2, 0.3] {
        game.get_mut::<Transform>(entity).unwrap().translation = Vec3::Z * z;
        game.step(STEP);
        assert_near(game.position(entity), [5.0, 0.0, z / 2.0]);
    }
    for y in [0.1, 0.2, 0.3] {
        game.get_mut::<Transform>(entity).unwrap().translation.y += 0.1;
        game.step(STEP);
        assert_near(game.position(entity), [5.0, y / 2.0, 0.15]);
    }
    game.despawn(player);
    game.step(STEP);
    assert_near(game.position(entity), [0.0, 0.3, 0.3]);
}

#[test]
fn a_wall_can_stop_root_motion_with_no_jump_afterwards() {
    let mut game = Game::new(
        "
wrap: none
actors: { hero: { model: character.glb } }
tracks: [{ type: animation, actor: hero, root_motion: root, clips: [{ animation: run_forward, loop: true, duration: 2 }] }]",
    );
    let player = game.play();
    let hero = game.part(player, "hero");
    for frame in 0..30 {
        let mut place = game.get_mut::<Transform>(hero).unwrap();
        place.translation.z = place.translation.z.min(1.0);
        game.pass(0.1);
        // It runs 0.3 m in a frame.
        let z = game.position(hero).z;
        assert!(z < 1.35 && (frame < 3 || z >= 1.0), "{z} in frame {frame}");
    }
    assert_near(game.position(hero), [0.0, 0.0, 1.0]);
}

#[test]
fn visibility_is_driven_and_given_back_as_the_game_had_it() {
    let mut game = Game::new(
        "
wrap: none
duration: 3
actors: { knight: { external: true, nodes: [{ name: hand }, { name: sword, parent: hand }, { name: cape }] } }
tracks:
  - { type: activation, actor: knight, clips: [{ start: 1, end: 3 }] }
  - { type: activation, actor: knight, node: hand, clips: [{ start: 0, end: 2 }] }
  - { type: activation, actor: knight, node: cape, clips: [{ start: 1, end: 2 }] }",
    );
    let knight = game.spawn((StageActor::named("knight"), Visibility::Visible)).id();
    let mut node = |parent, name: &'static str, visibility: Visibility| {
        game.spawn((ChildOf(parent), Name::new(name), Transform::default(), visibility)).id()
    };
    let (hand, cape) = (node(knight, "hand", default()), node(knight, "cape", Visibility::Hidden));
    let all = [knight, hand, node(hand, "sword", default()), cape];
    game.play();
    for wanted in [[false; 4], [true; 4], [true, false, false, false], [true, true, true, false]] {
        assert_eq!(all.map(|it| game.get::<InheritedVisibility>(it).unwrap().get()), wanted);
        game.pass(1.1);
    }
    assert_eq!(game.get::<Visibility>(knight), Some(&Visibility::Visible));
}

#[test]
fn lights_are_spawned_or_driven_in_bevys_units() {
    let mut game = Game::new(
        "
wrap: none
actors:
  sun: { light: { type: directional, intensity: 2, color: [1, 0.5, 0] } }
  spot: { position: [0, 9, 0], light: { type: spot, intensity: 10, angle: 20, range: 7 } }
  torch: { external: true, position: [0, 9, 0], light: {} }
tracks: [{ type: property, actor: torch, property: intensity, clips: [{ value: 0, duration: 2, ease_in: 1 }] }]",
    );
    let own = PointLight { intensity: 5000.0, range: 3.0, ..default() };
    let torch = game.spawn((StageActor::named("torch"), own)).id();
    let player = game.play();
    let [sun, spot] = ["sun", "spot"].map(|name| game.part(player, name));
    let exposure = bevy::camera::Exposure::default().exposure();
    let (sun, spot) = (*game.under::<DirectionalLight>(sun), *game.under::<SpotLight>(spot));
    assert_near(sun.color.to_linear().to_vec3() * sun.illuminance * exposure, [2.0, 1.0, 0.0]);
    let candela = spot.intensity * exposure / (4.0 * std::f32::consts::PI);
    assert_near(Vec3::new(candela, spot.range, spot.outer_angle.to_degrees()), [10.0, 7.0, 20.0]);
    for (seconds, share) in [(0.0, 1.0), (0.5, 0.5), (1.0, 0.0), (1.0, 1.0)] {
        game.pass(seconds);
        let light = game.get::<PointLight>(torch).unwrap();
        assert_near(Vec3::new(light.intensity / 5000.0, light.range, 0.0), [share, 3.0, 0.0]);
    }
    assert_eq!(game.count::<PointLight>(), 1);
}

#[test]
fn a_camera_blends_to_the_shot_and_the_game_sees_only_its_own_view() {
    let mut game = Game::new(
        "
wrap: none
actors:
  wide: { position: [0, 2, 8], camera: { fov: 70, near: 0.5, far: 200, focus_distance: 4, f_stop: 3 } }
  close: { position: [1, 1, 1], rotation: [0, 90, 0], camera: { fov: 20 } }
tracks: [{ type: camera, clips: [{ actor: wide, duration: 2, ease_in: 1 }, { actor: close, duration: 1 }] }]",
    );
    let (rig, own) = (game.spawn(askew()).id(), Transform::from_xyz(0.0, 1.0, 5.0));
    let lens = PerspectiveProjection { fov: 30f32.to_radians(), ..default() };
    let focus = DepthOfField { focal_distance: 10.0, aperture_f_stops: 1.0, ..default() };
    let camera = (Camera3d::default(), StageCamera, Projection::from(lens), focus);
    let camera = game.spawn((ChildOf(rig), own, camera)).id();
    let other = game.spawn((Camera3d::default(), Camera { order: 1, ..default() })).id();
    game.app
        .add_systems(Update, move |all: Query<&Transform>| assert_eq!(all.get(camera), Ok(&own)));
    let lens = |game: &Game| match game.get(camera) {
        Some(Projection::Perspective(it)) => Vec3::new(it.fov.to_degrees(), it.near, it.far),
        _ => unreachable!(),
    };
    game.play();
    game.pass(0.5);
    assert_near(
        game.position(camera),
        (askew() * own).translation.midpoint(Vec3::new(0.0, 2.0, 8.0)),
    );
    assert_near(lens(&game), [50.0, 0.3, 600.0]);
    let focus = game.get::<DepthOfField>(camera).unwrap();
    assert_eq!((focus.focal_distance, focus.aperture_f_stops, game.heard().cuts), (7.0, 2.0, 0));

    game.pass(2.0);
    assert_near(game.global(camera).forward().into(), Vec3::NEG_X);
    assert_eq!((game.local(other), game.heard().cuts), (Transform::IDENTITY, 1));
    game.pass(1.0);
    assert_eq!((game.local(camera), game.heard().cuts), (own, 2));
    assert_near(lens(&game), [30.0, 0.1, 1000.0]);
}

#[test]
fn a_scene_that_bevy_spawns_again_is_posed_again() {
    let mut game = Game::new(WAVE);
    let model = game.model("character.glb");
    let hero = game.spawn((StageActor::named("hero"), model)).id();
    game.play();
    let (hips, mut twin) = (game.node(hero, "hips"), game.twin());
    game.get_mut::<WorldAssetRoot>(hero).unwrap().set_changed();
    game.until("the new scene", |game| game.find(hero, "hips").is_some_and(|it| it != hips));
    game.pass(1.0);
    twin.advance(Time::SECOND);
    assert!(game.distance_from(hero, &twin, "hero") < 1e-4);
}
