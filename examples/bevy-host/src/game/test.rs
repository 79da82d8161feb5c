//! Plays the game with no window and no renderer.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use bevy::log::LogPlugin;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::time::TimeUpdateStrategy;
use bevy::winit::WinitPlugin;
use serde_json::{Value, json};
use timeline_bevy::{StageActor, StageCamera, Timeline, to_bevy};
use timeline_tracks::Stage;
use timeline_tracks::animator::Parameter;
use timeline_tracks::scene::ActorId;

use super::{Cast, Control, FIXTURES};

const STEP: Duration = Duration::from_millis(40);

struct Game(App);

impl Game {
    /// With the model loaded, and the stage's clock still at 0.
    fn new() -> Self {
        let render_creation = WgpuSettings { backends: None, ..default() }.into();
        let plugins = (DefaultPlugins.set(super::assets()))
            .set(RenderPlugin { render_creation, ..default() })
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, super::plugin));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        app.finish();
        app.cleanup();
        let began = Instant::now();
        while app.world_mut().query::<&SkinnedMesh>().iter(app.world()).next().is_none() {
            assert!(began.elapsed() < Duration::from_secs(120), "the model did not load");
            app.update();
        }
        app.insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
        Self(app)
    }

    fn stage(&mut self) -> &mut Stage {
        self.0.world_mut().resource_mut::<Timeline>().into_inner().stage()
    }

    fn control(&self) -> Control {
        *self.0.world().resource()
    }

    fn part(&self, name: &str) -> ActorId {
        let Cast { player, door, key, .. } = self.0.world().resource();
        *[("player", player), ("door", door), ("key", key)]
            .iter()
            .find(|it| it.0 == name)
            .unwrap()
            .1
    }

    /// One frame with these keys down.
    fn frame(&mut self, keys: &[KeyCode]) {
        // Bevy's input system would clear `just_pressed`, so its schedule runs before the keys go in.
        let world = self.0.world_mut();
        world.run_schedule(First);
        world.run_schedule(PreUpdate);
        let mut input = world.resource_mut::<ButtonInput<KeyCode>>();
        input.reset_all();
        keys.iter().for_each(|key| input.press(*key));
        world.run_schedule(Update);
        world.run_schedule(PostUpdate);
    }

    /// Walks until the scene starts. Gives the clock and the player's place as it did.
    fn approach(&mut self) -> (f64, Transform) {
        for _ in 0..200 {
            let before = (self.stage().clock().as_secs_f64(), self.world("player", None));
            self.frame(&[KeyCode::KeyW]);
            if self.control() != Control::BeforeDoor {
                return before;
            }
        }
        panic!("the scene did not start");
    }

    /// Where Bevy has a part, or one of its nodes.
    fn world(&mut self, part: &str, node: Option<&str>) -> Transform {
        let (id, world) = (self.part(part), self.0.world_mut());
        let mut actors = world.query::<(Entity, &StageActor)>();
        let mut open = vec![actors.iter(world).find(|(_, actor)| actor.0 == id).unwrap().0];
        loop {
            let entity = world.entity(open.pop().expect("no entity has that name"));
            if node.is_none() || entity.get::<Name>().map(Name::as_str) == node {
                return entity.get::<GlobalTransform>().unwrap().compute_transform();
            }
            open.extend(entity.get::<Children>().into_iter().flatten());
        }
    }

    /// The camera as it is shown, and as the game wants it.
    fn camera(&mut self) -> (Transform, Transform) {
        let mut cameras = self.0.world_mut().query::<(&Transform, &StageCamera)>();
        cameras.single(self.0.world()).map(|(shown, own)| (*shown, own.transform)).unwrap()
    }
}

/// The frames that the command line gives for the door scene under a script.
fn eval(script: &[Value], until: f64) -> Vec<Value> {
    let built = format!("{FIXTURES}/../target/debug/timeline");
    let program = std::env::var("TIMELINE").unwrap_or(built);
    let mut file = tempfile::Builder::new().suffix(".script.yaml").tempfile().unwrap();
    write!(file, "{}", Value::from(script)).unwrap();
    let output = Command::new(&program)
        .args(["eval", &format!("{FIXTURES}/door.yaml"), "--script"])
        .arg(file.path())
        .args(["--step", &STEP.as_secs_f64().to_string(), "--until", &until.to_string()])
        .stderr(Stdio::inherit())
        .output()
        .unwrap_or_else(|error| panic!("{program}: {error}; build it, or name it in TIMELINE"));
    assert!(output.status.success());
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

fn place(clock: f64, actor: &str, place: Transform) -> Value {
    let (position, rotation) = (place.translation.to_array(), place.rotation.to_array());
    json!({ "at": clock, "do": "place", "actor": actor, "position": position, "rotation": rotation })
}

fn set(clock: f64, parameter: &str, value: impl Into<Value>) -> Value {
    json!({ "at": clock, "do": "set", "actor": "player", "parameter": parameter, "value": value.into() })
}

fn numbers<const N: usize>(list: &Value) -> [f32; N] {
    std::array::from_fn(|index| list[index].as_f64().unwrap() as f32)
}

/// A node's rotation in the world, from a frame's local ones.
fn rotation(actor: &Value, ancestry: &[usize]) -> Quat {
    let own = |of: &Value| Quat::from_array(numbers(&of["rotation"]));
    ancestry.iter().rev().fold(own(actor), |outer, &node| outer * own(&actor["nodes"][node]))
}

#[test]
fn bevys_joints_are_where_timeline_eval_puts_them() {
    let mut game = Game::new();
    let mut script = vec![json!({ "at": 0, "do": "stop", "over": 0 }), set(0.0, "speed", 1.2)];
    script.extend(["door", "key"].map(|part| place(0.0, part, game.world(part, None))));
    let (start, entry) = game.approach();
    script.extend([place(start, "player", entry), json!({ "at": start, "do": "play" })]);
    // The game hears a signal in the frame after it: 2.1 s and 3.7 s, rounded up to a step.
    script.extend([set(start + 2.12, "speed", 0), set(start + 3.72, "carrying", true)]);

    let frames = eval(&script, start + 8.0);
    let first = (start / STEP.as_secs_f64()).round() as usize + 1;
    let (mut compared, mut worst) = (0, 0f32);
    for frame in &frames[first..] {
        assert!(
            (game.stage().clock().as_secs_f64() - frame["clock"].as_f64().unwrap()).abs() < 1e-6
        );
        // After the scene the game carries the key, of which the command line knows nothing.
        let parts = if frame["state"] == "playing" { 3 } else { 2 };
        for part in ["player", "door", "key"].into_iter().take(parts) {
            let (id, actor) = (game.part(part), &frame["actors"][part]);
            let rig = game.stage().actor(id).unwrap().rig().clone();
            for (index, node) in actor["nodes"].as_array().unwrap().iter().enumerate() {
                let found = game.world(part, node["name"].as_str());
                let ancestry: Vec<_> = [index].into_iter().chain(rig.ancestors(index)).collect();
                let turn = rotation(actor, &ancestry);
                let turned = Vec3::AXES.map(|axis| (found.rotation * axis).distance(turn * axis));
                let moved = found.translation.distance(numbers(&node["world_position"]).into());
                let off = turned.into_iter().fold(moved, f32::max);
                assert!(
                    off < 1e-4,
                    "{part}/{} is off by {off} at {}",
                    node["name"],
                    frame["clock"]
                );
                (compared, worst) = (compared + 1, worst.max(off));
            }
        }
        if frame["camera"]["weight"] == 1.0 {
            let eye = Vec3::from(numbers(&frame["camera"]["position"]));
            assert!(game.camera().0.translation.distance(eye) < 1e-4);
        }
        game.frame(&[]);
    }
    assert_eq!((frames.len() - first, game.control()), (200, Control::AfterDoor));
    println!("{compared} transforms, off by at most {worst}");
}

#[test]
fn the_player_is_handed_back_whether_the_scene_is_watched_skipped_or_stopped() {
    use KeyCode::{Escape, KeyD, KeyW, Space};
    for (frames, key, has_key) in
        [(0, KeyD, true), (30, Space, true), (30, Escape, false), (120, Escape, true)]
    {
        let mut game = Game::new();
        let shelf = game.world("key", None).translation;
        game.approach();
        (0..frames).for_each(|_| game.frame(&[]));
        game.frame(&[key]);
        (0..180).for_each(|_| game.frame(&[]));
        assert_eq!(game.control(), Control::AfterDoor);

        let left = game.world("player", None).translation;
        (0..25).for_each(|_| game.frame(&[KeyW]));
        let walked = game.world("player", None).translation.distance(left);
        assert!((walked - 1.2).abs() < 0.02, "{walked} m in a second");
        let grip = game.world("player", Some("right_grip")).translation;
        let key = game.world("key", None).translation;
        assert!(key.distance(if has_key { grip } else { shelf }) < 1e-4);
        let (player, (shown, own)) = (game.part("player"), game.camera());
        let carrying = game.stage().animator(player).unwrap().parameter("carrying");
        assert_eq!((shown, carrying), (own, Some(Parameter::from(has_key))));
    }
}

#[test]
fn despawning_an_entity_takes_its_actor_off_the_stage_and_the_scene_plays_on() {
    let mut game = Game::new();
    game.approach();
    let (key, world) = (game.part("key"), game.0.world_mut());
    let mut actors = world.query::<(Entity, &StageActor)>();
    let entity = actors.iter(world).find(|(_, actor)| actor.0 == key).unwrap().0;
    world.despawn(entity);
    (0..150).for_each(|_| game.frame(&[]));
    assert!(game.stage().actor(key).is_err());
    let (door, player) = (game.part("door"), game.world("player", None).translation);
    let door = to_bevy(game.stage().actor(door).unwrap().placement());
    assert!((player - door.translation).dot(door.rotation * Vec3::Z) > 1.0);
}
