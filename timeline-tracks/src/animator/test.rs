mod steps;
mod transitions;

use std::sync::Arc;

use timeline_core::{Playable, PlayableGraph, Speed, Time};

use super::*;
use crate::scene::{Actor, ActorId, Rig, Scene, Transform};
use crate::tracks::animation::{
    AnimationClip, AnimationDriver, AnimationMarker, Channel, ChannelProperty, Keys,
};

fn ms(millis: i64) -> Time {
    Time::from_millis(millis)
}

/// Over its length, both nodes' x runs from `from` to `to`.
fn ramp(millis: i64, from: f32, to: f32) -> Arc<AnimationClip> {
    let mut clip = AnimationClip::builder("ramp");
    for node in ["arm", "leg"] {
        let keys = Keys::linear([0.0, millis as f32 / 1000.0], [from, 0.0, 0.0, to, 0.0, 0.0]);
        clip.channel(Channel::new(node, ChannelProperty::Position, keys));
    }
    clip.duration(ms(millis));
    clip.build().unwrap()
}

fn held(x: f32) -> State {
    State::clip(ramp(1000, x, x))
}

fn marked(clip: Arc<AnimationClip>, markers: &[(i64, &str)]) -> Arc<AnimationClip> {
    let markers = markers.iter().map(|&(at, name)| AnimationMarker::new(ms(at), name));
    Arc::new((*clip).clone().with_markers(markers.collect()).unwrap())
}

/// An actor under an animator.
struct Puppet {
    scene: Scene,
    actor: ActorId,
    graph: PlayableGraph,
    node: Playable,
    heard: Vec<(Time, String)>,
}

impl Puppet {
    /// Its parameters are `speed`, `turn`, `armed` and `hit`.
    fn new(layers: impl IntoIterator<Item = Layer>) -> Self {
        let mut layers = layers.into_iter();
        let builder = layers.by_ref().next().map(Controller::builder).unwrap();
        let builder =
            builder.parameter("speed", 0.0).parameter("turn", 0.0).parameter("armed", false);
        let controller =
            layers.fold(builder.trigger("hit"), ControllerBuilder::layer).build().unwrap();
        let (mut rig, mut scene) = (Rig::builder(), Scene::new());
        rig.node("arm", None, Transform::IDENTITY);
        rig.node("leg", None, Transform::IDENTITY);
        let actor = scene.add(Actor::new("puppet", rig.build().unwrap()));
        let (graph, node) = play(&controller, actor).unwrap();
        Self { scene, actor, graph, node, heard: Vec::new() }
    }

    fn animator(&mut self) -> &mut Animator {
        self.graph.behaviour_mut(self.node).unwrap()
    }

    fn set(&mut self, name: &str, value: impl Into<Parameter>) -> &mut Self {
        self.animator().set(name, value).unwrap();
        self
    }

    fn step(&mut self, delta: Time) -> &mut Self {
        self.graph.evaluate(delta).unwrap();
        AnimationDriver::new().pose(&mut self.scene, self.graph.outputs(), delta);
        let markers = self.graph.behaviour::<Animator>(self.node).unwrap().markers();
        self.heard.extend(markers.map(|it| (it.time(), it.marker().name.clone())));
        self
    }

    fn run(&mut self, millis: i64) -> &mut Self {
        self.step(ms(millis))
    }

    /// The arm's x and the leg's.
    fn xs(&self) -> [f32; 2] {
        [0, 1].map(|node| self.scene.get(self.actor).unwrap().pose().local(node).position.x)
    }

    #[track_caller]
    fn expect(&mut self, x: f32, states: &str) -> &mut Self {
        assert!((self.xs()[0] - x).abs() < 1e-4, "x is {}, not {x}", self.xs()[0]);
        let found: Vec<_> =
            self.animator().states().map(|it| format!("{} {}", it.name(), it.weight())).collect();
        assert_eq!(found.join(", "), states);
        self
    }

    fn heard(&self) -> String {
        let heard: Vec<_> = self
            .heard
            .iter()
            .map(|(time, name)| format!("{name} {}", time.as_secs_f64()))
            .collect();
        heard.join(", ")
    }
}

#[test]
fn a_state_loops_or_holds_at_its_own_speed() {
    let puppet = |state| Puppet::new([Layer::new("base").state("a", state)]);
    let state = State::clip(ramp(2000, 0.0, 2.0));
    puppet(state.clone()).run(4500).expect(0.5, "a 1");
    puppet(state.clone().looping(false)).run(4500).expect(2.0, "a 1");
    puppet(state.speed(0.5)).run(4500).expect(0.25, "a 1");
}

#[test]
fn the_nodes_speed_is_the_clock_rate_and_slows_fades_too() {
    let fade = Transition::new("a", "b").duration(ms(1000));
    let mut puppet = Puppet::new([Layer::new("base")
        .state("a", held(0.0))
        .state("b", held(8.0))
        .transition(fade)]);
    puppet.graph.node_mut(puppet.node).unwrap().set_speed(Speed::new(1, 4).unwrap());
    puppet.run(1000).expect(2.0, "a 0.75, b 0.25");
}

#[test]
fn a_blend_trees_clips_share_one_phase_that_never_jumps() {
    let tree = State::blend("speed", [(0.0, ramp(1000, 0.0, 1.0)), (2.0, ramp(3000, 10.0, 11.0))]);
    let mut puppet = Puppet::new([Layer::new("base").state("move", tree)]);
    puppet.run(250).expect(0.25, "move 1");
    // Half of each makes a cycle of 2 s.
    puppet.set("speed", 1.0).run(0).expect(5.25, "move 1").run(1000).expect(5.75, "move 1");
    puppet.set("speed", 9.0).run(1500).expect(10.25, "move 1");
}

#[test]
fn a_single_pose_in_a_tree_does_not_hurry_the_cycle() {
    let tree = State::blend("speed", [(0.0, ramp(0, 0.0, 0.0)), (2.0, ramp(1000, 0.0, 2.0))]);
    let mut puppet = Puppet::new([Layer::new("base").state("move", tree)]);
    puppet.run(300).expect(0.0, "move 1").set("speed", 1.0).run(500).expect(0.5, "move 1");
}

#[test]
fn a_two_dimensional_tree_follows_both_parameters() {
    let points = [([0.0, 0.0], 0.0), ([1.0, 0.0], 4.0), ([0.0, 1.0], 8.0)];
    let tree = State::blend_2d(["speed", "turn"], points.map(|(at, x)| (at, ramp(1000, x, x))));
    let mut puppet = Puppet::new([Layer::new("base").state("move", tree)]);
    puppet.set("speed", 0.25).run(10).expect(1.0, "move 1");
    puppet.set("speed", 1.0).set("turn", 1.0).run(10).expect(6.0, "move 1");
}

#[test]
fn a_masked_layer_covers_its_own_nodes_and_an_empty_state_uncovers_them() {
    let aim = Transition::new("none", "aim").when("armed").duration(ms(1000));
    let arms =
        Layer::new("arms").mask(["arm"]).state("none", State::empty()).state("aim", held(5.0));
    let mut puppet = Puppet::new([Layer::new("base").state("a", held(1.0)), arms.transition(aim)]);
    assert_eq!(puppet.run(100).xs(), [1.0, 1.0]);
    assert_eq!(puppet.set("armed", true).run(250).xs(), [2.0, 1.0]);
    assert_eq!(puppet.run(750).xs(), [5.0, 1.0]);
}

#[test]
fn an_additive_layer_adds_by_its_parameter() {
    let lean = Layer::new("lean")
        .additive(true)
        .weight_from("turn")
        .state("b", State::clip(ramp(1000, 3.0, 7.0)));
    let mut puppet = Puppet::new([Layer::new("base").state("a", held(1.0)), lean]);
    puppet.set("turn", 0.5).run(500).expect(2.0, "a 1, b 1");
}

#[test]
fn markers_fire_once_a_lap_with_the_end_before_the_start() {
    let walk = marked(ramp(1000, 0.0, 0.0), &[(0, "start"), (500, "mid"), (1000, "end")]);
    let mut puppet = Puppet::new([Layer::new("base").state("walk", State::clip(walk.clone()))]);
    assert_eq!(puppet.run(0).run(0).run(1500).heard(), "start 0, mid 0.5, end 1, start 1, mid 1.5");
    assert_eq!(puppet.animator().next_marker(ms(9000)), Some(ms(2000)));
    let mut puppet =
        Puppet::new([Layer::new("base").state("walk", State::clip(walk).looping(false))]);
    assert_eq!(puppet.run(5000).heard(), "start 0, mid 0.5, end 1");
}

#[test]
fn markers_come_from_the_clip_that_is_heaviest_as_they_are_reached() {
    let gait = |name| State::clip(marked(ramp(1000, 0.0, 0.0), &[(250, name), (750, name)]));
    let fade = Transition::new("walk", "run").duration(ms(1000));
    let base =
        Layer::new("base").state("walk", gait("walk")).state("run", gait("run")).transition(fade);
    assert_eq!(Puppet::new([base]).run(1500).heard(), "walk 0.25, run 0.75, run 1.25");
}

#[test]
fn a_seek_is_silent_and_gives_the_pose_of_playing_there() {
    let walk = State::clip(marked(ramp(1000, 0.0, 1.0), &[(500, "step")]));
    let mut puppet = Puppet::new([Layer::new("base").state("walk", walk)]);
    for (to, x) in [(7400, 0.6), (2400, 0.6)] {
        puppet.graph.node_mut(puppet.node).unwrap().set_time(ms(to));
        puppet.run(200).expect(x, "walk 1");
    }
    assert_eq!(puppet.heard(), "step 7.5, step 2.5");
}

#[test]
fn idle_states_are_not_visited() {
    let visited = |states: usize| {
        let base =
            (0..states).fold(Layer::new("base"), |layer, n| layer.state(n.to_string(), held(0.0)));
        Puppet::new([base]).run(10).run(10).graph.nodes_visited()
    };
    assert_eq!(visited(200), visited(1));
}

#[test]
fn a_value_of_the_wrong_kind_is_refused() {
    let mut puppet = Puppet::new([Layer::new("base").state("a", held(0.0))]);
    let animator = puppet.animator();
    assert!(matches!(animator.set("sped", 1.0), Err(AnimatorError::UnknownParameter { .. })));
    for error in
        [animator.set("speed", true), animator.set("speed", f32::NAN), animator.trigger("armed")]
    {
        assert!(matches!(error, Err(AnimatorError::WrongKind { .. })));
    }
}

#[test]
fn every_fault_of_a_controller_is_reported_with_its_place() {
    let twins = State::blend("armed", [(1.0, ramp(1, 0.0, 0.0)), (1.0, ramp(1, 0.0, 0.0))]);
    let base = Layer::new("base").initial("z").state("a", twins.speed(0.0));
    let base =
        base.transition(Transition::from_any("b").when("x").exit_time(-1.0).duration(ms(-1)));
    let error = Controller::builder(base)
        .parameter("armed", true)
        .layer(Layer::new("empty"))
        .build()
        .unwrap_err();
    assert_eq!(
        error.to_string().lines().collect::<Vec<_>>(),
        [
            "layer 0, `initial`: there is no state \"z\"",
            "layer 0, transition 0, `to`: there is no state \"b\"",
            "layer 0, transition 0, `when`: there is no parameter \"x\"",
            "layer 0, transition 0, `exit_time`: an exit time must be from 0 to a million",
            "layer 0, transition 0, `duration`: a duration must be from zero to 10 years",
            "layer 0, state \"a\", `blend`: parameter \"armed\" must be a number here",
            "layer 0, state \"a\", `speed`: a speed must be from 0.001 to 1000",
            "layer 0, state \"a\", `blend`: two points of the blend tree are at the same place",
            "layer 1, `states`: there must be at least one state",
        ]
    );
}
