use std::f32::consts::TAU;
use std::sync::LazyLock;

use timeline_core::Time;
use timeline_tests::puppet::{Puppet, seconds};
use timeline_tracks::glam::{Quat, Vec3};
use timeline_tracks::scene::{Actor, Transform};
use timeline_tracks::stage::Play;
use timeline_tracks::{Sequence, Stage};

use super::{events, view};

static SCENE: LazyLock<Sequence> =
    LazyLock::new(|| Sequence::load(timeline_fixtures::path("door.yaml")).unwrap());

const PUSH: f64 = 2.1;
const GRAB: f64 = 3.7;
const LEAVE: f64 = 4.3;
const END: f64 = 6.7;
const FADE: f64 = 0.6;
const FRAMES: u32 = 201;

fn place(position: Vec3, yaw: f32) -> Transform {
    Transform { position, rotation: Quat::from_rotation_y(yaw), ..Transform::IDENTITY }
}

/// A game's stage, whose actors have names of their own. The seed picks where the door is, where
/// within 3 m of it the player stands, and what the player's animator is doing.
fn game(seed: u64) -> Stage {
    let (mut random, mut stage) = (fastrand::Rng::with_seed(seed), Stage::new());
    let mut within = |reach: f32| (random.f32() * 2.0 - 1.0) * reach;
    let door = place(Vec3::new(within(40.0), within(5.0), within(40.0)), within(TAU));
    let player = place(Vec3::new(within(2.0), 0.0, within(1.0) - 1.5), within(TAU));
    let key = place(Vec3::new(-0.7, 1.1, -0.26), 0.0);
    for (part, name, placement) in [
        ("player", "hero", door.compose(&player)),
        ("door", "cellar door", door),
        ("key", "cellar key", door.compose(&key)),
    ] {
        let asset = SCENE.actor(part).unwrap();
        let id = stage.add_actor(Actor::new(name, asset.rig().clone()));
        stage.set_animator(id, asset.attachment().as_ref()).unwrap();
        stage.actor_mut(id).unwrap().set_placement(placement);
    }
    let animator = stage.animator_mut("hero").unwrap();
    animator.set("speed", [0.0, 1.2, 2.0, 3.0][seed as usize % 4]).unwrap();
    animator.set("greet", seed.is_multiple_of(3)).unwrap();
    animator.set("carrying", seed.is_multiple_of(5)).unwrap();
    // Some of these end inside a transition.
    stage.advance(seconds(random.f64() * 0.6));
    stage
}

fn enter(mut stage: Stage) -> Puppet {
    let parts = [("player", "hero"), ("door", "cellar door"), ("key", "cellar key")];
    let play = (parts.into_iter())
        .fold(Play::new(), |play, (part, name)| play.bind(part, stage.actor_id(name).unwrap()));
    let player = stage.play_with(&SCENE, &play).unwrap();
    stage.refresh();
    Puppet { stage, player }
}

fn play_to(puppet: &mut Puppet, time: f64) -> &mut Puppet {
    let left = seconds(time) - puppet.director().time();
    puppet.stage.advance(left);
    puppet
}

fn node(stage: &Stage, actor: &str, node: &str) -> Transform {
    let actor = stage.actor(actor).unwrap();
    actor.world_transform(actor.rig().find_node(node).unwrap())
}

fn placement(stage: &Stage, actor: &str) -> Transform {
    stage.actor(actor).unwrap().placement()
}

/// Where the player, the door's leaf and the key are.
fn state(stage: &Stage) -> [Transform; 3] {
    [placement(stage, "hero"), node(stage, "cellar door", "hinge"), placement(stage, "cellar key")]
}

fn joints(stage: &Stage) -> Vec<Vec3> {
    let hero = stage.actor("hero").unwrap();
    (0..hero.rig().nodes().len()).map(|node| hero.world_position(node)).collect()
}

fn farthest(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

#[track_caller]
fn assert_at(found: Transform, expected: Transform) {
    let turned = |axis: Vec3| (found.rotation * axis).distance(expected.rotation * axis);
    let off = found.position.distance(expected.position).max(turned(Vec3::X)).max(turned(Vec3::Z));
    assert!(off < 1e-3, "found {found:?}, expected {expected:?}");
}

/// Checks that the player is posed as in a game that never played the scene, and obeys the game.
#[track_caller]
fn assert_handed_back(puppet: &mut Puppet, seed: u64) {
    assert!(puppet.director().is_released() && view(&puppet.stage).is_none());
    let mut unplayed = game(seed);
    unplayed.advance(puppet.stage.clock() - unplayed.clock());
    for stage in [&mut puppet.stage, &mut unplayed] {
        stage.actor_mut("hero").unwrap().set_placement(place(Vec3::X, 1.0));
        stage.advance(Time::from_millis(100));
    }
    assert_eq!(joints(&puppet.stage), joints(&unplayed));
}

#[test]
fn from_any_place_and_state_the_player_opens_the_door_takes_the_key_and_walks_through() {
    for seed in 0..60 {
        let mut puppet = enter(game(seed));
        let door = placement(&puppet.stage, "cellar door");
        let shelf = placement(&puppet.stage, "cellar key");
        let grip = |puppet: &Puppet| node(&puppet.stage, "hero", "right_grip");

        // The walk covers 1.2 m a second.
        let mark = place(Vec3::new(-0.12, 0.0, -2.08 + 1.2 * 1.1), 0.0);
        assert_at(play_to(&mut puppet, 1.1).hero().placement(), door.compose(&mark));
        for frame in 34..63 {
            let hand = grip(play_to(&mut puppet, f64::from(frame) / 30.0)).position;
            assert!(door.inverse_transform_point(hand).z < -0.025, "in the leaf at frame {frame}");
        }
        for time in [PUSH, PUSH + 0.2, PUSH + 0.4] {
            let lever = node(&play_to(&mut puppet, time).stage, "cellar door", "lever");
            let gap = grip(&puppet).position.distance(lever.position);
            assert!(gap < 1e-3, "seed {seed}: {gap} m from the lever at {time}");
        }
        assert!(grip(play_to(&mut puppet, GRAB)).position.distance(shelf.position) < 1e-3);
        assert_at(placement(&puppet.stage, "cellar key"), shelf);
        let held = Transform { rotation: Quat::from_rotation_x(TAU / 4.0), ..Transform::IDENTITY };
        for time in [GRAB + 0.3, LEAVE + 1.0, END - 0.01] {
            let grip = grip(play_to(&mut puppet, time));
            assert_at(placement(&puppet.stage, "cellar key"), grip.compose(&held));
        }

        let [player, hinge, _] = state(&puppet.advance(1.0).stage);
        // An ease-out, or a cross-fade with a clip that stands still, halves the travel.
        let walked = 1.2 * ((1.7 - 0.5 / 2.0) + (2.4 - (0.4 + 0.6) / 2.0));
        assert_at(player, door.compose(&place(Vec3::new(-0.12, 0.0, walked - 2.08), 0.0)));
        assert_at(hinge, door.compose(&place(Vec3::X * 0.5, 100f32.to_radians())));
        let (steps, story): (Vec<_>, Vec<_>) =
            events(&puppet.stage).into_iter().partition(|name| *name == "footstep");
        assert_eq!(
            (steps.len(), story),
            (7, vec!["unlatched", "key taken", "autosave", "finished"])
        );
        assert_handed_back(&mut puppet, seed);
    }
}

#[test]
fn each_footstep_is_a_foot_on_the_ground_and_a_sound() {
    let mut watched = enter(game(4));
    watched.advance(END);
    let steps = watched.stage.events().iter().filter(|event| event.name() == Some("footstep"));
    let (mut puppet, mut sounded) = (enter(game(4)), 0);
    for step in steps {
        play_to(&mut puppet, step.time().as_secs_f64());
        let stage = &puppet.stage;
        let side = step.payload().unwrap().get("foot").unwrap().spelling().unwrap();
        let foot = node(stage, "hero", &format!("{side}_foot")).position;
        assert!(foot.y - placement(stage, "hero").position.y < 0.15, "{foot} at {}", step.time());
        let frame = stage.frame(puppet.player).unwrap();
        let sounds = &frame.tracks.iter().find(|track| track.name == "steps").unwrap().clips;
        assert_eq!(sounds.iter().map(|clip| clip.local_time).collect::<Vec<_>>(), [0.0]);
        sounded += 1;
    }
    assert_eq!(sounded, 7);
}

#[test]
fn nothing_pops_as_the_scene_takes_the_player_and_gives_them_back() {
    for seed in 0..12 {
        let stage = game(seed);
        let mut before = joints(&stage);
        let mut puppet = enter(stage);
        assert!(farthest(&before, &joints(&puppet.stage)) < 1e-4, "seed {seed}");
        for step in 0..750 {
            let now = joints(&puppet.advance(0.01).stage);
            let speed = farthest(&before, &now) / 0.01;
            assert!(speed < 12.0, "seed {seed}: {speed} m/s in step {step}");
            before = now;
        }
    }
}

#[test]
fn a_skip_at_any_frame_leaves_what_watching_leaves() {
    for frame in 0..FRAMES {
        let seed = u64::from(frame);
        let (mut watched, mut skipped) = (enter(game(seed)), enter(game(seed)));
        watched.advance(END);
        skipped.advance(f64::from(frame) / 30.0).director().skip();
        assert_eq!(events(&skipped.stage), events(&watched.stage));
        let ([player, hinge, key], expected) = (state(&skipped.stage), state(&watched.stage));
        assert_eq!([player, hinge], expected[..2], "frame {frame}");
        // The key is in the hand, which the animator has by now, and that has not been skipped.
        let grip = node(&skipped.stage, "hero", "right_grip");
        assert!(key.position.distance(grip.position) < 1e-3, "frame {frame}");
        assert_handed_back(&mut skipped, seed);
    }
}

#[test]
fn a_stop_at_any_frame_leaves_the_player_and_the_door_where_they_were() {
    for (frame, fade) in (0..FRAMES).flat_map(|frame| [(frame, 0.0), (frame, FADE)]) {
        let (seed, time) = (u64::from(frame), f64::from(frame) / 30.0);
        let mut puppet = enter(game(seed));
        let shelf = placement(&puppet.stage, "cellar key");
        let before = state(&puppet.advance(time).stage);
        puppet.director().stop_over(seconds(fade));
        for _ in 0..2 {
            let now = state(&puppet.advance(fade / 2.0).stage);
            assert_at(now[0], before[0]);
            assert_at(now[1], before[1]);
        }
        let (key, grip) = (state(&puppet.stage)[2], node(&puppet.stage, "hero", "right_grip"));
        if time <= GRAB {
            assert_at(key, shelf);
        } else if time >= GRAB + 0.3 {
            assert!(key.position.distance(grip.position) < 1e-3, "frame {frame}");
        } else {
            let [from, to] = [shelf, grip].map(|end| end.position.distance(key.position));
            assert!(from + to - shelf.position.distance(grip.position) < 1e-3, "frame {frame}");
        }
        let passed =
            [("unlatched", PUSH), ("key taken", GRAB), ("autosave", 0.0), ("stopped", 0.0)];
        let passed = passed.into_iter().filter(|(_, at)| seconds(*at) <= seconds(time));
        let story = events(&puppet.stage).into_iter().filter(|name| *name != "footstep");
        assert!(story.eq(passed.map(|(name, _)| name)), "{:?}", events(&puppet.stage));
        assert_handed_back(&mut puppet, seed);
        assert_at(placement(&puppet.stage, "cellar key"), key);
    }
}
