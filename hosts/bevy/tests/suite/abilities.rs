//! Short plays, many at once, and saves.

use bevy::prelude::*;
use timeline_bevy::timeline_tracks::serde_json;
use timeline_bevy::timeline_tracks::timeline_core::UpdateMode;
use timeline_bevy::*;

use crate::harness::{Game, assert_near};

const FIREBALL: &str = "
origin: me
actors: { me: { external: true }, ball: { private: true } }
tracks:
  - { type: property, actor: ball, property: position, keys: [{ time: 0, value: [0, 1, 0] }, { time: 1, value: [0, 1, 12] }] }
  - { type: custom, kind: hit, actor: ball, events: true, clips: [{ start: 0.2, end: 1 }] }";

#[test]
fn each_play_has_its_own_private_entities_which_its_events_name() {
    let mut game = Game::new(FIREBALL);
    let options = Play::new().remove_when_done().update_mode(UpdateMode::UnscaledTime);
    let casts = [1.0, 5.0].map(|x| {
        let mage = game.spawn(Transform::from_xyz(x, 0.0, 0.0)).id();
        let player = game.player("scene.yaml").bind("me", mage).with(options.clone());
        let player = game.start(player.despawn_when_done());
        (player, game.part(player, "ball"), x)
    });
    game.resource_mut::<Time<Virtual>>().pause();
    game.pass(0.5);
    casts.iter().for_each(|&(_, ball, x)| assert_near(game.position(ball), [x, 1.0, 6.0]));
    game.pass(1.0);
    for (player, ball, _) in casts {
        let own =
            game.heard().events.iter().filter(|it| it.entity == player && it.actor == Some(ball));
        assert_eq!(Vec::from_iter(own.map(|it| it.kind())), [EventKind::Enter, EventKind::Exit]);
        assert!(game.get_entity(player).is_err() && game.get_entity(ball).is_err());
    }
    assert_eq!(game.timeline().stage().scene().len(), 0);
}

#[test]
fn root_motion_can_be_left_to_the_game() {
    let mut game = Game::new(
        "
actors: { hero: { model: character.glb } }
tracks: [{ type: animation, actor: hero, root_motion: root, clips: [{ animation: run_forward, loop: true, duration: 2 }] }]",
    );
    let player = game.play();
    let hero = game.part(player, "hero");
    let id = game.timeline().actor_id(hero).unwrap();
    game.timeline().stage().actor_mut(id).unwrap().set_applies_root_motion(false);
    game.pass(0.7);
    assert_eq!(game.position(hero), Vec3::ZERO);
    let travel = game.timeline().stage().actor(id).unwrap().root_delta().translation;
    assert_near(travel.to_array().into(), [0.0, 0.0, 2.1]);
}

#[test]
fn a_restore_takes_the_entities_of_a_running_player_back() {
    let mut game = Game::new(FIREBALL);
    game.spawn(StageActor::named("me"));
    let player = game.play();
    let ball = game.part(player, "ball");
    game.pass(0.25);
    let save = game.timeline().stage().save();
    game.pass(0.5);
    game.timeline().stage().restore(&save).unwrap();
    game.pass(0.25);
    assert_near(game.position(ball), [0.0, 1.0, 6.0]);
}

#[test]
fn a_stored_save_goes_on_in_the_players_of_a_later_run() {
    let run = || {
        let mut game = Game::new(FIREBALL);
        let players = [1.0, 5.0].map(|x| {
            let mage = game.spawn(Transform::from_xyz(x, 0.0, 0.0)).id();
            game.start(game.player("scene.yaml").bind("me", mage))
        });
        (game, players)
    };
    let (mut first, players) = run();
    first.timeline().director(players[1]).unwrap().pause();
    first.pass(0.25);
    let file = serde_json::to_string(&first.timeline().stage().save()).unwrap();

    let (mut later, players) = run();
    later.timeline().stage().restore(&serde_json::from_str(&file).unwrap()).unwrap();
    later.pass(0.25);
    let balls = players.map(|player| later.part(player, "ball"));
    assert_near(later.position(balls[0]), [1.0, 1.0, 6.0]);
    assert_near(later.position(balls[1]), [5.0, 1.0, 0.0]);
    assert!(later.heard().events.is_empty(), "the hit had begun before the save");
}

#[test]
fn a_play_that_a_rollback_takes_back_leaves_no_entity() {
    let mut game = Game::new(FIREBALL);
    game.spawn(StageActor::named("me"));
    let save = game.timeline().stage().save();
    let player = game.start(game.player("scene.yaml").despawn_when_done());
    let ball = game.part(player, "ball");
    game.timeline().stage().roll_back(&save).unwrap();
    game.pass(0.1);
    assert!(game.get_entity(ball).is_err());
    assert!(game.get_entity(player).is_err());
}

const DASH: &str = "
actors: { me: { external: true }, ball: { private: true } }
tracks:
  - { type: property, actor: me, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 1, value: [4, 0, 0] }] }
  - { type: property, actor: ball, property: position, keys: [{ time: 0, value: [0, 1, 0] }, { time: 1, value: [0, 1, 12] }] }
  - { type: signal, markers: [{ name: hit, time: 0.4 }] }";

#[test]
fn a_play_that_has_ended_comes_back_with_its_entities() {
    for (rolls_back, despawns, has_later_play) in
        (0..8).map(|it| (it & 1 > 0, it & 2 > 0, it & 4 > 0))
    {
        let mut game = Game::new(DASH);
        let mage = game.spawn(StageActor::named("me")).id();
        let dash = game.player("scene.yaml").with(Play::new().remove_when_done());
        let dash = if despawns { dash.despawn_when_done() } else { dash };
        let first = game.start(dash.clone());
        game.pass(0.25);
        let save = game.timeline().stage().save();
        game.pass(1.0);
        assert_eq!((game.count::<SpawnedActor>(), game.position(mage)), (0, Vec3::X * 4.0));
        if has_later_play {
            game.start(dash.despawn_when_done());
            game.pass(0.1);
        }

        let stage = game.timeline().stage();
        if rolls_back { stage.roll_back(&save).map(drop) } else { stage.restore(&save).map(drop) }
            .unwrap();
        game.pass(0.25);
        let player =
            game.heard().events.last().filter(|it| it.name() == Some("hit")).unwrap().entity;
        let ball = game.part(player, "ball");
        assert_eq!(game.part(player, "me"), mage);
        assert_near(game.position(mage), [2.0, 0.0, 0.0]);
        assert_near(game.position(ball), [0.0, 1.0, 6.0]);
        assert!(player == first || despawns || has_later_play);

        // It must not start again, as a component that the game has inserted does.
        game.pass(0.25);
        assert_near(game.position(ball), [0.0, 1.0, 9.0]);
        game.pass(1.0);
        assert_eq!((game.count::<SpawnedActor>(), game.position(mage)), (0, Vec3::X * 4.0));
        assert_eq!(game.count::<TimelinePlayer>(), usize::from(!despawns));
    }
}
