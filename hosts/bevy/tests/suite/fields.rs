//! Properties that drive reflected fields.

use bevy::prelude::*;
use timeline_bevy::*;

use crate::harness::{Game, assert_near};

#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component)]
struct Machine {
    heat: f64,
    gear: u8,
    is_on: bool,
    label: String,
    mode: Mode,
    vents: Vec<Vec2>,
    paint: Color,
}

#[derive(Reflect, Clone, Debug, Default, PartialEq)]
enum Mode {
    #[default]
    Idle,
    Alarm,
    Timed(f32),
}

#[derive(Component, Reflect)]
#[component(immutable)]
#[reflect(Component)]
struct Serial(f32);

/// A sequence in which each property of `machine` eases to its value over 2 s, and is let go at 3 s.
fn scene(properties: &[(&str, &str, &str)]) -> String {
    let declared = properties.iter().map(|(name, start, _)| format!("'{name}': {start}"));
    let tracks = properties.iter().map(|(name, _, value)| {
        format!("{{ type: property, actor: machine, property: '{name}', clips: [{{ value: {value}, duration: 3, ease_in: 2 }}] }}")
    });
    let [declared, tracks] =
        [Vec::from_iter(declared), Vec::from_iter(tracks)].map(|it| it.join(", "));
    format!(
        "{{ wrap: none, actors: {{ machine: {{ nodes: [{{ name: dial }}], properties: {{ {declared} }} }} }}, tracks: [{tracks}] }}"
    )
}

#[test]
fn fields_of_every_sort_blend_from_the_games_values_and_get_them_back() {
    let mut game = Game::new(&scene(&[
        ("heat", "0", "30"),
        ("Machine.gear", "0", "5"),
        ("Machine.is_on", "false", "true"),
        ("Machine.label", "''", "hot"),
        ("Machine.mode", "Idle", "Alarm"),
        ("Machine.vents[1]", "[0, 0]", "[4, 8]"),
        ("Machine.paint", "[0, 0, 0]", "[1, 0, 0]"),
        ("dial/Machine.heat", "0", "-4"),
    ]));
    let own = Machine {
        heat: 10.000000001,
        gear: 1,
        mode: Mode::Timed(2.0),
        vents: vec![Vec2::ONE, Vec2::ZERO],
        paint: Color::hsla(240.0, 1.0, 0.5, 0.25),
        ..default()
    };
    let fields = DrivenFields::new().with("heat", "Machine.heat");
    let machine = game.spawn((StageActor::named("machine"), own.clone(), fields)).id();
    let dial = game
        .spawn((ChildOf(machine), Name::new("dial"), Transform::default(), Machine::default()))
        .id();
    game.play();
    assert_eq!(game.get(machine), Some(&own));

    // Three quarters through a smooth ease, the weight is 27/32.
    game.pass(1.5);
    let wanted = Machine {
        heat: 26.875,
        gear: 4,
        is_on: true,
        label: "hot".into(),
        mode: Mode::Alarm,
        vents: vec![Vec2::ONE, Vec2::new(3.375, 6.75)],
        paint: Color::srgba(0.84375, 0.0, 0.15625, 0.25),
    };
    assert_eq!(game.get(machine), Some(&wanted));
    assert_eq!(game.get::<Machine>(dial).unwrap().heat, -3.375);

    // What the game writes meanwhile is what the field goes back to.
    game.get_mut::<Machine>(machine).unwrap().gear = 9;
    game.pass(1.0);
    assert_eq!(game.get::<Machine>(machine).unwrap().gear, 5);
    game.pass(1.0);
    assert_eq!(game.get(machine), Some(&Machine { gear: 9, ..own }));
}

#[test]
fn a_path_leads_to_resources_and_into_assets() {
    let mut game = Game::new(
        "
actors: { wall: { properties: { 'MeshMaterial3d<StandardMaterial>.0.metallic': 0 } } }
tracks:
  - { type: property, actor: wall, property: 'MeshMaterial3d<StandardMaterial>.0.metallic', clips: [{ value: 1, duration: 2, ease_in: 2 }] }
  - { type: property, property: sky, clips: [{ value: [1, 1, 1], duration: 2, ease_in: 2 }] }",
    );
    let material = game.resource_mut::<Assets<StandardMaterial>>().add(StandardMaterial::default());
    game.spawn((StageActor::named("wall"), MeshMaterial3d(material.clone())));
    game.insert_resource(ClearColor(Color::srgb(0.5, 0.0, 0.0)));
    let player =
        game.start((game.player("scene.yaml"), DrivenFields::new().with("sky", "ClearColor.0")));
    for (metallic, sky) in [(0.5, [0.75, 0.5, 0.5]), (0.0, [0.5, 0.0, 0.0])] {
        game.pass(1.0);
        assert_eq!(
            game.resource::<Assets<StandardMaterial>>().get(&material).unwrap().metallic,
            metallic
        );
        assert_near(game.resource::<ClearColor>().to_srgba().to_vec3(), sky);
        _ = game.try_despawn(player);
    }
}

#[test]
fn a_spawned_actors_fields_start_as_declared_once_the_game_adds_them() {
    let mut game = Game::new(&scene(&[("Machine.heat", "10", "30")]));
    game.add_observer(|added: On<Add, SpawnedActor>, mut commands: Commands| {
        commands.entity(added.entity).insert(Machine::default());
    });
    let player = game.play();
    game.pass(1.0);
    let machine = game.part(player, "machine");
    assert_eq!(game.get::<Machine>(machine).unwrap().heat, 20.0);
}

#[test]
fn a_field_that_cannot_be_driven_is_left_alone_and_the_rest_play() {
    let mut game = Game::new(&scene(&[
        ("Machin.heat", "0", "1"),
        ("Machine.hat", "0", "1"),
        ("Machine.vents[7].x", "0", "1"),
        ("Machine.vents[", "0", "1"),
        ("Machine.label", "0", "1"),
        ("Machine.paint", "[0, 0]", "[1, 1]"),
        ("Machine.mode", "Idle", "Timed"),
        ("Serial.0", "0", "1"),
        ("PointLight.range", "0", "1"),
        ("Vec3.x", "0", "1"),
        ("lever/Machine.heat", "0", "1"),
        ("Machine.gear", "0", "1000"),
    ]));
    let machine = game.spawn((StageActor::named("machine"), Machine::default(), Serial(5.0))).id();
    game.play();
    (0..3).for_each(|_| game.pass(0.8));
    assert_eq!(game.get(machine), Some(&Machine { gear: 255, ..default() }));
    assert_eq!(game.get::<Serial>(machine).unwrap().0, 5.0);
}

#[test]
fn two_sequences_that_drive_one_resource_give_back_the_games_value_in_either_order() {
    let mut game = Game::new(
        "
duration: 9
tracks: [{ type: property, property: GlobalAmbientLight.brightness, keys: [{ time: 0, value: 100 }, { time: 9, value: 1000 }] }]",
    );
    game.resource_mut::<GlobalAmbientLight>().brightness = 7.0;
    for (order, left) in [([0, 1], 300.0), ([1, 0], 400.0)] {
        let players = [(); 2].map(|()| {
            let player = game.play();
            game.pass(1.0);
            player
        });
        for (player, wanted) in order.into_iter().zip([left, 7.0]) {
            game.despawn(players[player]);
            game.pass(1.0);
            let found = game.resource::<GlobalAmbientLight>().brightness;
            assert!((found - wanted).abs() < 1e-3, "{found} is not {wanted}");
        }
    }
}
