//! Several players on one stage.

use timeline_tracks::scene::{Actor, Rig};
use timeline_tracks::stage::{Play, StageError};
use timeline_tracks::timeline_core::graph::Relay;
use timeline_tracks::timeline_core::{
    Director, DirectorState, OutputKind, PlayableGraph, Speed, Tick, UpdateMode,
};
use timeline_tracks::{Sequence, Stage, Time};

fn seconds(seconds: f64) -> Time {
    Time::from_secs_f64(seconds)
}

/// Holds the lamp's glow at a value for two seconds.
fn glow(value: f32, head: &str, track: &str) -> Sequence {
    let text = format!(
        "{head}
animations: {{ lit: {{ channels: [{{ property: glow, keys: [{{ time: 0, value: {value} }}] }}] }} }}
actors: {{ lamp: {{ properties: {{ glow: 1 }} }} }}
tracks: [{{ type: animation, actor: lamp, clips: [{{ animation: lit, duration: 2 }}], {track} }}]"
    );
    Sequence::from_yaml(&text).unwrap()
}

fn lamp(stage: &Stage) -> f32 {
    stage.actor("lamp").unwrap().number("glow").unwrap()
}

fn ticking(name: &str, period: f64) -> Sequence {
    let markers = format!("[{{ name: {name}, time: end }}]");
    Sequence::from_yaml(&format!(
        "{{ duration: {period}, wrap: loop, tracks: [{{ type: signal, markers: {markers} }}] }}"
    ))
    .unwrap()
}

#[test]
fn directors_lie_by_priority_and_then_by_age() {
    let mut stage = Stage::new();
    let high =
        stage.play_with(&glow(9.0, "output_weight: 0.5", ""), &Play::new().priority(1)).unwrap();
    stage.play(&glow(3.0, "", "")).unwrap();
    stage.play(&glow(7.0, "output_weight: 0.5", "")).unwrap();
    stage.advance(Time::SECOND);
    assert_eq!((lamp(&stage), stage.scene().len()), (7.0, 1));

    stage.set_priority(high, -1).unwrap();
    stage.advance(Time::ZERO);
    assert_eq!(lamp(&stage), 5.0);
}

#[test]
fn a_release_inside_a_step_leaves_what_the_track_keeps() {
    for (track, left) in [("", 1.0), ("on_finish: keep", 4.0)] {
        let mut stage = Stage::new();
        let id = stage.play(&glow(4.0, "wrap: none", track)).unwrap();
        stage.advance(seconds(60.0));
        assert_eq!(
            (lamp(&stage), stage.director(id).unwrap().state()),
            (left, DirectorState::Finished)
        );
        assert_eq!(stage.events()[0].clock(), seconds(2.0));
    }
}

#[test]
fn a_stop_fades_from_the_current_weight_and_a_restart_takes_the_actor_again() {
    let mut stage = Stage::new();
    let id = stage.play(&glow(9.0, "output_weight: { fade_in: 1, curve: linear }", "")).unwrap();
    stage.advance(seconds(0.5));
    stage.director_mut(id).unwrap().stop_over(Time::SECOND);
    let glows = [0.0, 0.5, 0.5].map(|step| (stage.advance(seconds(step)), lamp(&stage)).1);
    assert_eq!(glows, [5.0, 3.0, 1.0]);

    stage.director_mut(id).unwrap().restart();
    stage.advance(Time::SECOND);
    assert_eq!(lamp(&stage), 9.0);
}

#[test]
fn removing_a_director_gives_its_actors_back_at_once() {
    let mut stage = Stage::new();
    let id = stage.play(&glow(4.0, "", "")).unwrap();
    stage.advance(Time::SECOND);
    stage.remove(id).unwrap();
    assert_eq!(lamp(&stage), 1.0);
    stage.play(&glow(2.0, "", "")).unwrap();
    assert!(matches!(stage.director(id), Err(StageError::StalePlayer)));
}

#[test]
fn a_sequence_plays_on_when_its_actor_is_removed() {
    let mut stage = Stage::new();
    let id = stage.play(&glow(4.0, "", "")).unwrap();
    stage.advance(Time::SECOND);
    stage.remove_actor("lamp").unwrap();
    let other = stage.add_actor(Actor::new("other", Rig::empty()));
    stage.advance(Time::SECOND);
    assert_eq!(stage.director(id).unwrap().state(), DirectorState::Finished);
    assert!(stage.frame(id).unwrap().actors.is_empty() && stage.actor(other).is_ok());
}

#[test]
fn an_external_actor_must_be_bound_and_a_refusal_adds_nothing() {
    let sequence = Sequence::from_yaml("actors: { door: , player: { external: true } }").unwrap();
    let mut stage = Stage::new();
    assert!(matches!(stage.play(&sequence), Err(StageError::Unbound(name)) if name == "player"));
    assert!(stage.scene().is_empty());

    let ogre = stage.add_actor(Actor::new("ogre", Rig::empty()));
    assert!(matches!(
        stage.play_with(&sequence, &Play::new().bind("playr", ogre)),
        Err(StageError::UnknownBinding(_))
    ));
    let id = stage.play_with(&sequence, &Play::new().bind("player", ogre)).unwrap();
    assert_eq!(stage.player(id).unwrap().actor("player"), Some(ogre));
}

#[test]
fn events_of_several_directors_come_in_time_order_for_any_step() {
    for steps in [1, 7, 600] {
        let mut stage = Stage::new();
        stage.play(&ticking("slow", 0.3)).unwrap();
        stage.play(&ticking("fast", 0.2)).unwrap();
        (0..steps)
            .for_each(|_| assert_eq!(stage.advance(seconds(0.84 / f64::from(steps))), Time::ZERO));
        let signals = stage
            .events()
            .iter()
            .filter_map(|event| Some((event.name()?, event.clock().as_secs_f64())));
        let expected = [
            ("fast", 0.2),
            ("slow", 0.3),
            ("fast", 0.4),
            ("slow", 0.6),
            ("fast", 0.6),
            ("fast", 0.8),
        ];
        assert_eq!(signals.collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_step_ends_at_a_million_events_with_every_director_at_the_same_clock() {
    let mut stage = Stage::new();
    let quiet = stage.play(&Sequence::from_yaml("duration: 5000").unwrap()).unwrap();
    stage.play(&ticking("tick", 0.001)).unwrap();
    assert_eq!(stage.advance(seconds(3600.0)), seconds(3100.0));
    assert_eq!(
        (stage.events().len(), stage.director(quiet).unwrap().time()),
        (Director::MAX_EVENTS, seconds(500.0))
    );
}

#[test]
fn each_player_follows_the_clock_of_its_update_mode() {
    let mut stage = Stage::new();
    let modes = [
        UpdateMode::GameTime,
        UpdateMode::UnscaledTime,
        UpdateMode::AudioClock,
        UpdateMode::Manual,
    ];
    let players = modes.map(|mode| {
        let director = stage.play(&ticking("tick", 0.7)).unwrap();
        stage.graph_mut(director).unwrap().set_update_mode(mode);
        let mut graph = PlayableGraph::new();
        let (node, output) =
            (graph.add(Relay).unwrap(), graph.add_output("clock", OutputKind::SCRIPT));
        graph.output_mut(output).unwrap().set_source(node, 0).unwrap();
        graph.set_update_mode(mode);
        graph.play().unwrap();
        (director, stage.add_graph(graph, 0), node)
    });
    stage.advance(Tick::new(seconds(2.0)).with_game(seconds(0.5)).with_audio(seconds(2.002)));
    for ((director, graph, node), expected) in
        players.into_iter().zip([0.5, 2.0, 2.002, 0.0].map(seconds))
    {
        assert_eq!(stage.director(director).unwrap().clock(), expected);
        assert_eq!(stage.graph(graph).unwrap().node(node).unwrap().time(), expected);
    }
    assert_eq!(stage.clock(), seconds(0.5));
}

#[test]
fn speeds_that_a_game_works_out_in_floats_play_at_that_rate() {
    for speed in [f64::from(0.3_f32), f64::from(1.0_f32 / 3.0), 1.0 / 3.0, 0.1 + 0.2, 1e-3 / 7.0] {
        let mut stage = Stage::new();
        let id = stage.play(&glow(3.0, "", "")).unwrap();
        stage.director_mut(id).unwrap().set_speed(Speed::from_f64(speed).unwrap());
        for _ in 0..180 {
            stage.advance(seconds(1.0 / 60.0));
        }
        let error = stage.director(id).unwrap().time() - seconds(3.0 * speed);
        assert!(error.flicks().abs() <= 1, "{speed}");
    }
}
