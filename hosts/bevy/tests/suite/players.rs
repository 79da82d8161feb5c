//! Starting, stopping and hearing of sequences.

use bevy::prelude::*;
use timeline_bevy::timeline_tracks::Time;
use timeline_bevy::*;

use crate::harness::{Game, assert_near};

const SIGNALS: &str = "
duration: 3
parameters: { gold: 1 }
labels: { late: 1.5 }
actors: { prop: }
tracks:
  - { type: property, actor: prop, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 3, value: [3, 0, 0] }] }
  - type: signal
    markers:
      - { name: first, time: 0 }
      - { name: pay, time: 1, payload: { gold: $gold } }
      - { name: save, time: 2, on_stop: fire }";

fn names(game: &Game) -> Vec<&str> {
    game.heard().events.iter().map(|it| it.name().unwrap_or(it.kind().name())).collect()
}

#[test]
fn events_come_once_and_in_order_both_as_messages_and_to_observers() {
    #[derive(Resource, Default)]
    struct Observed(Vec<String>);
    let mut game = Game::new(SIGNALS);
    game.init_resource::<Observed>();
    let player = game.player("scene.yaml").with(Play::new().set("gold", 7.0));
    let player = game.start(player.despawn_when_done());
    game.entity_mut(player).observe(
        |event: On<TimelineEvent>, mut seen: ResMut<Observed>, mut timeline: ResMut<Timeline>| {
            assert!(timeline.director(event.entity).is_ok());
            seen.0.push(event.name().unwrap_or(event.kind().name()).into());
        },
    );
    game.pass(10.0);
    assert_eq!(names(&game), ["first", "pay", "save", "finished"]);
    assert_eq!(game.resource::<Observed>().0, names(&game));
    let pay = &game.heard().events[1];
    assert_eq!(
        (pay.entity, pay.payload().unwrap().get("gold").unwrap().as_f64()),
        (player, Some(7.0))
    );

    game.pass(0.1);
    assert!(game.get_entity(player).is_err());
    assert_eq!(game.count::<StageActor>(), 0);
    let stage = game.timeline().stage();
    assert_eq!((stage.players().count(), stage.scene().len()), (0, 0));
}

#[test]
fn despawning_a_player_stops_it_and_inserting_one_starts_afresh() {
    let mut game = Game::new(SIGNALS);
    let player = game.start(game.player("scene.yaml").starting_at("late"));
    let prop = game.part(player, "prop");
    assert_near(game.position(prop), [1.5, 0.0, 0.0]);

    let again = game.player("scene.yaml").despawn_when_done();
    game.entity_mut(player).insert(again);
    game.pass(0.5);
    assert_eq!(game.timeline().director(player).unwrap().time(), Time::ZERO);
    assert_eq!((game.count::<StageActor>(), names(&game)), (1, vec!["save", "stopped"]));

    // An actor that the game has taken over stays.
    let prop = game.part(player, "prop");
    game.entity_mut(prop).remove::<SpawnedActor>();
    game.pass(0.5);
    game.despawn(player);
    game.pass(0.5);
    assert_eq!(names(&game)[2..], ["first", "save", "stopped"]);
    assert_near(game.position(prop), [0.5, 0.0, 0.0]);
    assert!(matches!(game.timeline().director(player), Err(TimelineError::NotPlaying(_))));
}

#[test]
fn sequences_follow_the_virtual_clock() {
    let mut game = Game::new(SIGNALS);
    let player = game.play();
    game.resource_mut::<bevy::time::Time<Virtual>>().set_relative_speed(0.5);
    game.pass(1.0);
    game.resource_mut::<bevy::time::Time<Virtual>>().pause();
    game.pass(1.0);
    assert_eq!(game.timeline().director(player).unwrap().time(), Time::from_millis(500));
}

#[test]
fn a_player_that_cannot_start_says_why_and_leaves_nothing() {
    let mut game = Game::new("{ duration: 1, actors: { hero: { external: true }, prop: } }");
    let [hero, gone] = [(); 2].map(|()| game.spawn(Transform::default()).id());
    game.despawn(gone);
    let scene = game.player("scene.yaml");
    for (player, wanted) in [
        (scene.clone(), "StageActor::named(\"hero\")"),
        (scene.clone().bind("hero", gone), "is gone"),
        (scene.clone().bind("herro", hero), "did you mean `hero`"),
        (scene.clone().bind("hero", hero).starting_at("nowhere"), "nowhere"),
        (scene.clone().bind("hero", hero).with(Play::new().set("gold", 1.0)), "gold"),
    ] {
        let cause = game.refusal(player);
        assert!(cause.contains(wanted), "{cause}");
    }
    game.spawn_batch([StageActor::named("hero"), StageActor::named("hero")]);
    assert!(game.refusal(scene.clone()).contains("are both the actor"));
    assert_eq!((game.timeline().stage().scene().len(), game.heard().failures.len()), (0, 6));
    game.start(scene.bind("hero", hero));
}

#[test]
fn an_actor_that_two_players_share_goes_with_the_last() {
    let mut game = Game::new(SIGNALS);
    let players = [game.play(), game.play()];
    let prop = game.part(players[0], "prop");
    assert_eq!(prop, game.part(players[1], "prop"));
    for (player, stays) in players.into_iter().zip([true, false]) {
        game.despawn(player);
        game.pass(0.1);
        assert_eq!(game.get_entity(prop).is_ok(), stays);
    }
}

#[test]
fn despawning_an_actor_is_told_and_the_scene_plays_on() {
    let mut game = Game::new(SIGNALS);
    let player = game.play();
    let prop = game.part(player, "prop");
    game.despawn(prop);
    game.pass(5.0);
    assert_eq!(names(&game), ["prop", "first", "pay", "save", "finished"]);
    assert_eq!(game.heard().events[0].kind(), EventKind::Vanished);
}
