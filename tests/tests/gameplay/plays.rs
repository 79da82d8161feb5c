//! What each play has for itself.

use timeline_tests::story::{self, assert_refused};
use timeline_tracks::stage::{Play, StageError};
use timeline_tracks::timeline_core::{Tick, UpdateMode};
use timeline_tracks::tracks::custom::CustomDriver;
use timeline_tracks::tracks::subtitle::SubtitleDriver;
use timeline_tracks::{Stage, Time};

use crate::{add, events, load, ms};

const FIREBALL: &str = "
wrap: none
origin: me
actors: { me: { external: true }, ball: { private: true } }
tracks: [{ type: property, actor: ball, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 1, value: [0, 0, 10] }] }]";

fn balls(stage: &Stage) -> Vec<[f32; 3]> {
    let balls = stage.scene().iter().filter(|(_, actor)| actor.name() == "ball");
    balls.map(|(_, actor)| actor.placement().position.into()).collect()
}

#[test]
fn two_casts_have_two_fireballs_that_go_with_them() {
    let by_option =
        (load(&FIREBALL.replace("{ private: true }", "{}")), Play::new().private_actors());
    for (sequence, play) in [(load(FIREBALL), Play::new()), by_option] {
        let mut stage = Stage::new();
        let ids = [-5.0, 5.0].map(|x| {
            let caster = add(&mut stage, "caster", x);
            stage.play_with(&sequence, &play.clone().bind("me", caster)).unwrap()
        });
        stage.advance(ms(500));
        assert_eq!(balls(&stage), [[-5.0, 0.0, 5.0], [5.0, 0.0, 5.0]]);
        ids.into_iter().for_each(|id| stage.remove(id).unwrap());
        assert_eq!(stage.scene().len(), 2);
    }
}

#[test]
fn a_private_actor_is_taken_by_no_other_sequence_unless_it_is_bound() {
    let (mut stage, target) = (Stage::new(), load("{ duration: 9, actors: { ball: } }"));
    add(&mut stage, "me", 0.0);
    let cast = stage.play_with(&load(FIREBALL), &Play::new().remove_when_done()).unwrap();
    let ball = stage.player(cast).unwrap().actor("ball").unwrap();
    let other = stage.play(&target).unwrap();
    assert_ne!(stage.player(other).unwrap().actor("ball"), Some(ball));
    stage.play_with(&target, &Play::new().bind("ball", ball)).unwrap();
    stage.advance(ms(2000));
    assert_eq!(events(&mut stage), ["finished", "ball"]);

    let film = story::load(
        "{ actors: { me: , ball: }, tracks: [{ type: control, clips: [{ sequence: cast.yaml }] }] }",
        &[("cast.yaml", FIREBALL)],
    );
    assert!(film.actor("cast/ball").is_some());
    assert_refused(
        "actors: { ball: { private: true, external: true } }",
        &[],
        &["`external` or `private`"],
    );
}

#[test]
fn a_play_removes_itself_at_its_end_or_once_its_stop_has_faded() {
    let (sequence, mut stage) =
        (load("{ duration: 1, output_weight: { fade_out: 0.25 } }"), Stage::new());
    let [ending, stopped, cut, removed] =
        [(); 4].map(|()| stage.play_with(&sequence, &Play::new().remove_when_done()).unwrap());
    stage.director_mut(stopped).unwrap().stop();
    stage.director_mut(cut).unwrap().stop_over(Time::ZERO);
    stage.remove(removed).unwrap();
    let left = |stage: &Stage| Vec::from_iter(stage.players().map(|it| it.id()));
    assert_eq!(left(&stage), [ending, stopped]);
    stage.advance(ms(250));
    assert_eq!(left(&stage), [ending]);
    stage.advance(ms(750));
    assert_eq!(left(&stage), []);
    assert_eq!(events(&mut stage), ["stopped", "stopped", "stopped", "finished"]);
}

#[test]
fn each_play_has_its_parameters_and_its_clock_and_signs_its_lines_and_clips() {
    let sequence = load(
        "
parameters: { name: you }
tracks:
  - { type: subtitle, clips: [{ text: 'Hi {name}', duration: 9 }] }
  - { type: custom, clips: [{ duration: 9, data: $name }] }",
    );
    let mut stage = Stage::new();
    let game = stage.play_with(&sequence, &Play::new().set("name", "Ann")).unwrap();
    let menu =
        stage.play_with(&sequence, &Play::new().update_mode(UpdateMode::UnscaledTime)).unwrap();
    stage.advance(Tick::new(ms(500)).with_game(ms(100)));
    let lines = stage
        .driver::<SubtitleDriver>()
        .unwrap()
        .subtitles()
        .iter()
        .map(|it| (it.player(), it.text()));
    assert_eq!(Vec::from_iter(lines), [(Some(game), "Hi Ann"), (Some(menu), "Hi you")]);
    let clips = stage
        .driver::<CustomDriver>()
        .unwrap()
        .clips()
        .iter()
        .map(|it| (it.player(), it.data().spelling(), it.local_time()));
    assert_eq!(Vec::from_iter(clips), [(game, Some("Ann"), ms(100)), (menu, Some("you"), ms(500))]);
}

#[test]
fn an_id_from_another_stage_is_an_error() {
    let sequence = load("{ duration: 3, actors: { me: } }");
    let [(mut ours, ..), (_theirs, player, actor)] = [(); 2].map(|()| {
        let mut stage = Stage::new();
        let player = stage.play(&sequence).unwrap();
        let actor = stage.actor_id("me").unwrap();
        (stage, player, actor)
    });
    assert!(matches!(ours.director(player), Err(StageError::StalePlayer)));
    assert!(matches!(ours.remove(player), Err(StageError::StalePlayer)));
    assert!(matches!(ours.actor(actor), Err(StageError::StaleActor)));
    assert!(matches!(
        ours.play_with(&sequence, &Play::new().bind("me", actor)),
        Err(StageError::StaleActor)
    ));
}

#[test]
fn a_paused_play_can_be_skipped_and_a_bad_step_is_none() {
    let sequence = load(
        "{ wrap: none, duration: 9, output_weight: { fade_out: 1 }, tracks: [{ type: signal, markers: [{ name: a, time: 5 }] }] }",
    );
    let mut stage = Stage::new();
    let id = stage.play(&sequence).unwrap();
    stage.advance(ms(-100));
    stage.advance(Time::from_secs_f64(f64::NAN));
    assert_eq!(stage.director(id).unwrap().time(), Time::ZERO);
    stage.director_mut(id).unwrap().pause();
    stage.director_mut(id).unwrap().skip();
    assert_eq!(events(&mut stage), ["a", "finished"]);
}
