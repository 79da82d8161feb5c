//! Outputs are compiled once and then only fed: what that must not change, and what it must spare.

use serde_json::json;
use timeline_tests::story::random::{Author, Extras};
use timeline_tests::story::{Show, assert_same, at, load};
use timeline_tracks::explain::{Explanation, Subject};
use timeline_tracks::scene::{ActorId, Transform};
use timeline_tracks::stage::{Play, PlayerId, Run};
use timeline_tracks::timeline_core::Speed;
use timeline_tracks::tracks::animation::AnimationDriver;
use timeline_tracks::{Sequence, Stage, Time};

const FRAME: Time = Time::from_flicks(Time::FLICKS_PER_SECOND / 60);

/// Connects every output again and lends every actor, so that the next step starts from nothing.
fn forget_plans(stage: &mut Stage) {
    for id in stage.players().map(|player| player.id()).collect::<Vec<_>>() {
        let graph = stage.graph_mut(id).unwrap();
        let sources = graph.outputs().filter_map(|output| {
            output.source().map(|(node, port)| (output.handle(), node.playable(), port))
        });
        for (output, node, port) in sources.collect::<Vec<_>>() {
            graph.output_mut(output).unwrap().set_source(node, port).unwrap();
        }
    }
    for id in stage.scene().iter().map(|(id, _)| id).collect::<Vec<_>>() {
        stage.actor_mut(id).unwrap();
    }
}

#[test]
fn a_kept_plan_gives_the_bits_of_one_compiled_in_every_step() {
    let count = std::env::var("TIMELINE_SEEDS").ok().and_then(|count| count.parse().ok());
    for seed in 0..count.unwrap_or(16) {
        let extras = Extras { wraps: &["hold", "loop", "none"], waits: true, jumps: true };
        let mut author = Author::new(seed, extras);
        let (sequence, script) = (author.sequence(), author.script(8.0));
        let [mut kept, mut fresh] =
            [(); 2].map(|()| Show(Run::new(&sequence, Some(script.clone())).unwrap()));
        for _ in 0..60 {
            let step = Time::from_millis(author.rng.i64(0..250));
            forget_plans(fresh.0.stage_mut());
            let [a, b] = [&mut kept, &mut fresh].map(|show| {
                show.0.advance(step).unwrap();
                show.frame()
            });
            assert_same(&a, &b, || format!("seed {seed} at {}\n{}", a["clock"], author.listing()));
        }
    }
}

/// How many outputs are compiled and actors posed while `work` runs.
fn counts(stage: &mut Stage, work: impl FnOnce(&mut Stage)) -> (u64, u64) {
    let read = |stage: &Stage| {
        stage.driver::<AnimationDriver>().map(|it| (it.compilations(), it.poses())).unwrap()
    };
    let before = read(stage);
    work(stage);
    (read(stage).0 - before.0, read(stage).1 - before.1)
}

fn steps(count: usize) -> impl Fn(&mut Stage) {
    move |stage| (0..count).for_each(|_| _ = stage.advance(FRAME))
}

fn with_character(text: &str) -> Sequence {
    let model = format!("{:?}", timeline_fixtures::path("assets/character.glb"));
    Sequence::from_yaml(&text.replace("MODEL", &model)).unwrap()
}

#[test]
fn a_cross_fade_over_an_animator_compiles_nothing_and_visits_only_the_two_roots() {
    let mut stage = Stage::new();
    let text = "
actors: { hero: { model: MODEL, animator: idle } }
output_weight: { fade_in: 3 }
tracks:
  - type: animation
    actor: hero
    clips: [{ animation: walk, duration: 9, loop: true }, { animation: run, start: 1, duration: 9, loop: true }]";
    stage.play(&with_character(text)).unwrap();
    stage.advance(at(1.5));
    stage.advance(FRAME);
    assert_eq!(counts(&mut stage, steps(200)), (0, 200));
    assert!(stage.players().all(|player| player.graph().nodes_visited() == 1));
}

#[test]
fn idle_tracks_and_their_actors_cost_nothing() {
    let cost = |count: usize| {
        let names = || (0..count).map(|index| format!("a{index}"));
        let clip = |start| json!([{ "start": start, "duration": 1, "keys": [{ "time": 0, "value": 0 }, { "time": 1, "value": 1 }] }]);
        let track = |(start, actor)| json!({ "type": "property", "actor": actor, "property": "glow", "clips": clip(start) });
        let actors: serde_json::Value =
            names().map(|name| (name, json!({ "properties": { "glow": 0 } }))).collect();
        let tracks: Vec<_> = names().enumerate().map(track).collect();
        let mut stage = Stage::new();
        let id = stage
            .play(&load(&json!({ "actors": actors, "tracks": tracks }).to_string(), &[]))
            .unwrap();
        steps(30)(&mut stage);
        let mut visits = 0;
        let counts = counts(&mut stage, |stage| {
            for _ in 0..180 {
                stage.advance(FRAME);
                visits += stage.graph(id).unwrap().nodes_visited();
            }
        });
        (counts, visits)
    };
    // Three clips end and three begin.
    assert_eq!(cost(5).0, (6, 183));
    assert_eq!(cost(300), cost(5));
}

const CROWD: u64 = 20;

/// Walkers that each play `text` as its `hero`, at a rate of their own.
fn crowd(markers: &str, text: &str) -> (Stage, Vec<(ActorId, PlayerId)>) {
    let cast = with_character(&format!(
        "animations: {{ stride: {{ file: MODEL, name: walk, markers: {markers} }} }}
actors: {{ extra: {{ model: MODEL, animator: stride }} }}"
    ));
    let sequence =
        with_character(&format!("actors: {{ hero: {{ external: true, model: MODEL }} }}\n{text}"));
    let mut stage = Stage::new();
    let add = |index| {
        let (actor, rate) = (
            stage.spawn(cast.actor("extra").unwrap()).unwrap(),
            Speed::new(1000 + index, 1000).unwrap(),
        );
        let player = stage.play_with(&sequence, &Play::new().bind("hero", actor)).unwrap();
        stage.set_clock_rate(actor, rate).unwrap();
        stage.director_mut(player).unwrap().set_speed(rate);
        (actor, player)
    };
    let members = (0..CROWD as i64).map(add).collect();
    stage.advance(FRAME);
    (stage, members)
}

const WAVE: &str =
    "tracks: [{ type: animation, actor: hero, clips: [{ animation: wave, duration: 0.5 }] }]";

#[test]
fn directors_that_end_at_different_instants_of_a_step_cost_their_own_actors_one_more_pose() {
    let (mut stage, members) = crowd("[]", &format!("wrap: none\n{WAVE}"));
    let (_, poses) = counts(&mut stage, |stage| _ = stage.advance(Time::SECOND));
    assert!(members.iter().all(|&(_, player)| stage.director(player).unwrap().is_released()));
    assert_eq!(poses, 2 * CROWD);
    assert!(stage.players().all(|player| player.graph().frame_id() == 2));
}

#[test]
fn removing_a_director_poses_its_own_actor_at_once_and_no_other() {
    let (mut stage, members) = crowd("[]", WAVE);
    let (mut bare, _) = crowd("[]", "duration: 1");
    [&mut stage, &mut bare].into_iter().for_each(steps(10));
    let (actor, player) = members[3];
    let actor = stage.scene().identity(actor).unwrap();
    let pose = |stage: &Stage| stage.actor(actor).unwrap().pose().clone();
    assert!(pose(&stage) != pose(&bare));
    assert_eq!(counts(&mut stage, |stage| stage.remove(player).unwrap()).1, 1);
    assert!(pose(&stage) == pose(&bare));
}

#[test]
fn footsteps_under_timelines_do_not_cut_the_step_and_are_the_same_for_any_step() {
    let markers = "[{ name: left, time: 0.1 }, { name: right, time: 0.6 }]";
    let text = "
wrap: none
output_weight: { fade_in: 2, fade_out: 2 }
tracks: [{ type: animation, actor: hero, clips: [{ animation: wave, duration: 6, loop: true }] }]";
    let heard = |count: i64| {
        let (mut stage, _) = crowd(markers, text);
        let step = Time::from_flicks(at(7.0).flicks() / count);
        (0..count).for_each(|_| _ = stage.advance(step));
        let animator = stage.players().find(|player| player.director().is_none()).unwrap();
        assert_eq!(animator.graph().frame_id(), count as u64 + 1);
        let footsteps = stage.drain_events().filter(|event| event.actor().is_some());
        footsteps
            .map(|event| (event.clock(), event.actor().map(|actor| actor.index())))
            .collect::<Vec<_>>()
    };
    let all = heard(1);
    // The fades pass a half at 1 s and at 5 s, a little sooner for the quicker directors.
    let count = |span: std::ops::Range<f64>| {
        all.iter().filter(|(clock, _)| span.contains(&clock.as_secs_f64())).count()
    };
    assert_eq!((count(0.0..1.0), count(1.0..4.9)), (2 * CROWD as usize, 0));
    assert!(count(5.0..7.0) >= 3 * CROWD as usize);
    assert_eq!(heard(70), all);
}

#[test]
fn an_actor_with_a_pose_interval_is_posed_on_its_turns_and_travels_in_every_step() {
    let text = "
actors: { hero: { model: MODEL } }
tracks: [{ type: animation, actor: hero, root_motion: root, clips: [{ animation: walk_forward, duration: 9, loop: true }] }]";
    let [mut near, mut far] = [(); 2].map(|()| Stage::new());
    for stage in [&mut near, &mut far] {
        stage.play(&with_character(text)).unwrap();
        stage.advance(FRAME);
    }
    far.actor_mut("hero").unwrap().set_pose_interval(4);
    let mut current = 0;
    for _ in 0..40 {
        let [near, far] = [&mut near, &mut far].map(|stage| {
            stage.advance(FRAME);
            stage.actor("hero").unwrap()
        });
        assert_eq!((far.placement(), far.root_delta()), (near.placement(), near.root_delta()));
        assert_ne!(far.placement(), Transform::IDENTITY);
        current += usize::from(far.matrices() == near.matrices());
    }
    assert_eq!(current, 10);
}

#[test]
fn an_actor_without_matrices_has_the_same_pose_and_can_have_them_back() {
    let (mut stage, members) = crowd("[]", WAVE);
    let (mut whole, _) = crowd("[]", WAVE);
    let actor = stage.scene().identity(members[0].0).unwrap();
    stage.actor_mut(actor).unwrap().set_keeps_matrices(false);
    [&mut stage, &mut whole].into_iter().for_each(steps(5));
    let (bare, whole) = (stage.actor(actor).unwrap(), whole.actor(actor).unwrap());
    assert!(bare.matrices().is_empty() && bare.pose() == whole.pose());
    assert!(bare.world_position(5).abs_diff_eq(whole.world_position(5), 1e-6));
    stage.actor_mut(actor).unwrap().set_keeps_matrices(true);
    assert_eq!(stage.actor(actor).unwrap().matrices(), whole.matrices());
}

#[test]
fn explain_accounts_for_kept_values() {
    let lamp = "actors: { lamp: { properties: { glow: 0 } } }";
    let track = "tracks: [{ type: property, actor: lamp, property: glow, on_finish: keep, clips: [{ value: 2, duration: 2 }] }]";
    let child = format!("{lamp}\n{track}");
    let parent = format!(
        "duration: 4\n{lamp}\ntracks: [{{ type: control, clips: [{{ sequence: child.yaml }}] }}]"
    );
    let fading = format!("output_weight: {{ fade_out: 1 }}\n{child}");
    for (text, time) in [(parent, 3.0), (fading, 1.5)] {
        let mut stage = Stage::new();
        stage.play(&load(&text, &[("child.yaml", &child)])).unwrap();
        stage.advance(at(time));
        let glow = &Subject::find(stage.scene(), "lamp.glow").unwrap()[0];
        let explanation = Explanation::new(&stage, glow).unwrap();
        let parts = explanation
            .sources()
            .iter()
            .filter_map(|it| Some(it.share() * it.value()?.numbers()[0]));
        assert_eq!(
            (parts.sum::<f32>(), explanation.value().numbers()),
            (2.0, &[2.0][..]),
            "{text}"
        );
        assert_eq!(explanation.before_correction(), None);
    }
}
