use std::sync::Arc;

use glam::{Quat, Vec3};
use timeline_core::graph::{Mixer, Relay};
use timeline_core::{Playable, PlayableGraph};

use super::*;
use crate::scene::Rig;
use crate::scene::rotation;
use crate::scene::{Actor, ActorId, Transform};
use crate::tracks::animation::ChannelProperty::{Named, Position, Rotation, Scale};
use crate::tracks::animation::*;
use timeline_pose::local_to_model;

struct Set {
    scene: Scene,
    actor: ActorId,
    driver: AnimationDriver,
}

impl Set {
    /// An actor whose `arm` and `leg` both rest at x = 10.
    fn new() -> Self {
        let mut rig = Rig::builder();
        rig.node("arm", None, Transform::from_position(Vec3::X * 10.0));
        rig.node("leg", None, Transform::from_position(Vec3::X * 10.0));
        rig.property("label", "none");
        let mut scene = Scene::new();
        let actor = scene.add(Actor::new("hero", rig.build().unwrap()));
        Self { scene, actor, driver: AnimationDriver::new() }
    }

    fn step(&mut self, graph: &mut PlayableGraph, millis: i64) -> &Actor {
        graph.evaluate(Time::from_millis(millis)).unwrap();
        self.driver.pose(&mut self.scene, graph.outputs(), Time::from_millis(millis));
        self.scene.get(self.actor).unwrap()
    }

    fn xs(&mut self, graph: &mut PlayableGraph, millis: i64) -> [f32; 2] {
        let pose = self.step(graph, millis).pose();
        [0, 1].map(|node| pose.local(node).position.x)
    }
}

fn clip(channels: impl IntoIterator<Item = Channel>) -> Arc<AnimationClip> {
    let mut clip = AnimationClip::builder("test");
    channels.into_iter().for_each(|channel| _ = clip.channel(channel));
    clip.build().unwrap()
}

fn hold(xs: &[(&str, f32)]) -> Arc<AnimationClip> {
    clip(xs.iter().map(|&(node, x)| Channel::new(node, Position, Keys::constant([x, 0.0, 0.0]))))
}

fn ramp(node: &str, from: [f32; 3], to: [f32; 3]) -> Channel {
    Channel::new(node, Position, Keys::linear([0.0, 1.0], [from, to].concat()))
}

fn turn(node: &str, from: Quat, to: Quat) -> Channel {
    Channel::new(
        node,
        Rotation,
        Keys::linear([0.0, 1.0], [from.to_array(), to.to_array()].concat()),
    )
}

#[test]
fn each_channel_is_normalised_among_the_clips_that_key_it() {
    let mut set = Set::new();
    let (both, arm) = (hold(&[("arm", 0.0), ("leg", 2.0)]), hold(&[("arm", 4.0)]));
    let (mut graph, _) = play_mixer([(&both, 0.25), (&arm, 0.75)], set.actor).unwrap();
    assert_eq!(set.xs(&mut graph, 0), [3.0, 8.0]);
}

#[test]
fn weights_below_one_let_the_pose_beneath_through_and_those_above_do_not() {
    let mut set = Set::new();
    let (low, high) = (hold(&[("arm", 0.0)]), hold(&[("arm", 4.0)]));
    let (mut graph, _) = play_mixer([(&low, 0.25), (&high, 0.25)], set.actor).unwrap();
    assert_eq!(set.xs(&mut graph, 0), [6.0, 10.0]);
    let (mut graph, _) = play_mixer([(&low, 1.0), (&high, 3.0)], set.actor).unwrap();
    assert_eq!(set.xs(&mut graph, 0), [3.0, 10.0]);
}

#[test]
fn blended_rotations_follow_slerp_at_every_angle() {
    let mut set = Set::new();
    for degrees in [0.0, 20.0, 100.0, 179.0, 250.0] {
        let [a, b] = [0.0, degrees].map(|yaw| rotation::from_euler_degrees([30.0, yaw, 0.0]));
        let [of_a, of_b] = [a, b].map(|q| clip([turn("arm", q, q)]));
        for share in [0.1, 0.3, 0.5, 0.8] {
            let (mut graph, _) =
                play_mixer([(&of_a, 1.0 - share), (&of_b, share)], set.actor).unwrap();
            let found = set.step(&mut graph, 0).pose().local(0).rotation;
            assert!(found.abs_diff_eq(rotation::slerp(a, b, share), 5e-6), "{degrees} {share}");
        }
    }
}

#[test]
fn the_heavier_side_wins_a_stepped_value() {
    let mut set = Set::new();
    let say = |text| {
        clip([Channel::new(ChannelTarget::Actor, Named("label".into()), Keys::constant(text))])
    };
    let (a, b) = (say("a"), say("b"));
    for (weights, expected) in [([0.6, 0.4], "a"), ([0.4, 0.6], "b"), ([0.1, 0.2], "none")] {
        let (mut graph, _) = play_mixer([(&a, weights[0]), (&b, weights[1])], set.actor).unwrap();
        assert_eq!(set.step(&mut graph, 0).property("label"), Some(expected.into()));
    }
}

#[test]
fn an_additive_rotation_applies_in_the_joints_own_frame() {
    let mut set = Set::new();
    let [base, first, bend] =
        [[0.0, 90.0, 0.0], [0.0, 0.0, 40.0], [30.0, 0.0, 0.0]].map(rotation::from_euler_degrees);
    let (under, over) = (clip([turn("arm", base, base)]), clip([turn("arm", first, first * bend)]));
    let layers = [(&under, Layer::new()), (&over, Layer::new().with_additive(true))];
    let (mut graph, _) = play_layers(layers, set.actor).unwrap();
    assert!(set.step(&mut graph, 1000).pose().local(0).rotation.abs_diff_eq(base * bend, 1e-5));
}

#[test]
fn an_unknown_node_forwards_its_weighted_inputs() {
    let mut set = Set::new();
    let mut graph = PlayableGraph::new();
    let (wrapper, inner) =
        (graph.add(Relay).unwrap(), ClipPlayable::add(&mut graph, &hold(&[("arm", 2.0)])).unwrap());
    graph.add_input(wrapper, inner, 0.5).unwrap();
    play(&mut graph, wrapper, set.actor).unwrap();
    assert_eq!(set.xs(&mut graph, 0), [6.0, 10.0]);
}

#[test]
fn a_rebound_output_leaves_its_old_actor_at_rest_and_binds_to_the_new_rig() {
    let mut set = Set::new();
    let mut rig = Rig::builder();
    rig.node("tail", None, Transform::IDENTITY);
    rig.node("arm", None, Transform::IDENTITY);
    let other = set.scene.add(Actor::new("other", rig.build().unwrap()));
    let (mut graph, _) = play_clip(&hold(&[("arm", 2.0)]), set.actor).unwrap();
    assert_eq!(set.xs(&mut graph, 0), [2.0, 10.0]);
    let output = graph.outputs().next().unwrap().handle();
    graph.output_mut(output).unwrap().set_target(other);
    assert_eq!(set.xs(&mut graph, 0), [10.0, 10.0]);
    assert_eq!(set.scene.get(other).unwrap().world_position(1).x, 2.0);
    set.scene.remove(other);
    assert_eq!(set.xs(&mut graph, 0), [10.0, 10.0]);
}

#[test]
fn a_captured_pose_can_be_faded_from() {
    let mut set = Set::new();
    let (mut graph, _) = play_clip(&hold(&[("leg", 2.0)]), set.actor).unwrap();
    let captured = CapturedPose::new(set.step(&mut graph, 0).pose());
    let (mut graph, mixer) =
        play_mixer([(&hold(&[("arm", 0.0), ("leg", 0.0)]), 0.5)], set.actor).unwrap();
    let captured = graph.add(captured).unwrap();
    graph.add_input(mixer, captured, 0.5).unwrap();
    assert_eq!(set.xs(&mut graph, 0), [5.0, 1.0]);
}

#[test]
fn a_job_sees_its_inputs_root_motion_before_their_pose() {
    struct Sprint(Vec<(&'static str, f32)>);
    impl PoseJob for Sprint {
        fn process_root_motion(&mut self, motion: &mut RootMotion) {
            self.0.push(("velocity", motion.velocity().z));
            motion.set_velocity(motion.velocity() * 2.0);
        }
        fn process_pose(&mut self, stream: &mut PoseStream) {
            self.0.push(("leg", stream.inputs()[0].pose().local(1).position.z));
        }
    }
    let mut set = Set::new();
    let walk = clip([ramp("leg", [10.0, 0.0, 0.0], [10.0, 0.0, 3.0])]);
    let walk = Arc::new(walk.as_ref().clone().with_root_motion("leg"));
    let mut graph = PlayableGraph::new();
    let (job, walk) = (
        graph.add(JobPlayable::new(Sprint(Vec::new()))).unwrap(),
        ClipPlayable::add(&mut graph, &walk).unwrap(),
    );
    graph.add_input(job, walk, 1.0).unwrap();
    play(&mut graph, job, set.actor).unwrap();
    set.step(&mut graph, 250);
    let actor = set.step(&mut graph, 250);
    assert_eq!(
        (actor.placement().position, actor.root_delta().velocity),
        (Vec3::Z * 3.0, Vec3::Z * 6.0)
    );
    set.driver.pose(&mut set.scene, graph.outputs(), Time::ZERO);
    assert_eq!(
        set.scene.get(set.actor).unwrap().placement().position,
        Vec3::Z * 3.0,
        "one evaluation moves it once"
    );
    let log = graph
        .behaviour::<JobPlayable>(job)
        .unwrap()
        .with_job(|job: &mut Sprint| job.0.clone())
        .unwrap();
    assert_eq!(log[..2], [("velocity", 3.0), ("leg", 0.0)]);
}

#[test]
fn stacked_diamonds_do_not_hang_the_walk() {
    let mut set = Set::new();
    let mut graph = PlayableGraph::new();
    let mut below = graph.add(Relay).unwrap();
    for _ in 0..100 {
        let above = graph.add_with_inputs(Mixer, 2).unwrap();
        graph.set_output_count(below, 2).unwrap();
        (0..2).for_each(|port| graph.connect(below, port, above, port, 0.5).unwrap());
        below = above;
    }
    play(&mut graph, below, set.actor).unwrap();
    assert_eq!(set.xs(&mut graph, 0), [10.0, 10.0]);
}

/// Forty actors, each under a graph that uses every kernel, as bits.
fn crowd(level: Level, threads: usize) -> Vec<u32> {
    let mut rig = Rig::builder();
    (0..19usize).for_each(|node| {
        _ = rig.node(format!("n{node}"), node.checked_sub(1), Transform::IDENTITY)
    });
    let rig = rig.build().unwrap();
    let motion = |seed: f64, every: usize| {
        clip((0..19).step_by(every).flat_map(|node| {
            let (name, k) = (format!("n{node}"), seed + node as f64);
            let [a, b] = [[k, 3.0 * k, 1.0], [k * seed, 2.0, k]].map(rotation::from_euler_degrees);
            let scale = Channel::new(name.as_str(), Scale, Keys::constant([1.0, 1.01, 0.99]));
            [ramp(&name, [0.1, k as f32, 0.3], [0.7, 0.2, 0.1]), turn(&name, a, b), scale]
        }))
    };
    let clips = [motion(1.0, 1), motion(9.0, 1), motion(5.0, 2)];
    let (mut scene, mut graph) = (Scene::new(), PlayableGraph::new());
    for actor in 0..40 {
        let mut mixer = |inputs: &[usize]| -> Playable {
            let mixer = graph.add(Mixer).unwrap();
            for &input in inputs {
                let clip = ClipPlayable::add(&mut graph, &clips[input]).unwrap();
                graph.node_mut(clip).unwrap().set_time(Time::from_millis(actor * 17));
                graph.add_input(mixer, clip, 0.3 + 0.1 * input as f32).unwrap();
            }
            mixer
        };
        let inputs = [mixer(&[0, 1]), mixer(&[1, 2]), mixer(&[0, 2])];
        let layers = [
            Layer::new(),
            Layer::new().with_mask(Mask::new(["n7"])),
            Layer::new().with_additive(true),
        ];
        let top = graph.add(LayerMixer::new(layers)).unwrap();
        inputs.into_iter().for_each(|input| _ = graph.add_input(top, input, 0.7).unwrap());
        play(&mut graph, top, scene.add(Actor::new("one", rig.clone()))).unwrap();
    }
    let mut driver = AnimationDriver { level, ..AnimationDriver::new() };
    driver.set_threads(threads);
    graph.evaluate(Time::from_millis(100)).unwrap();
    driver.pose(&mut scene, graph.outputs(), Time::from_millis(100));
    let bits = |(_, actor): (ActorId, &Actor)| {
        let mut matrices = actor.matrices().to_vec();
        local_to_model(level, actor.pose(), &mut matrices, Default::default());
        matrices.into_iter().flat_map(|matrix| matrix.to_cols_array()).map(f32::to_bits)
    };
    scene.iter().flat_map(bits).collect()
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    let best = Level::new();
    let mut levels = vec![Level::fallback(), Level::baseline()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2), Some(best)]
            .into_iter()
            .flatten(),
    );
    let expected = crowd(best, 1);
    for level in levels.drain(..) {
        assert!(crowd(level, 1) == expected, "{level:?}");
    }
}

#[test]
fn threads_give_the_same_bits() {
    assert!(crowd(Level::new(), 2) == crowd(Level::new(), 1));
}
