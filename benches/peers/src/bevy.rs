//! The crowd in a headless Bevy app: an entity for each joint, and a player for each character.

use std::time::Duration;

use bevy_animation::prelude::*;
use bevy_animation::{AnimatedBy, AnimationTargetId, animated_field};
use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, Assets};
use bevy_ecs::prelude::*;
use bevy_math::{Mat4, Quat, Vec3};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use timeline_benches::Error;
use timeline_benches::pose::{Humanoid, JointKeys};

pub struct Crowd {
    app: App,
    /// Every joint of every character.
    joints: Vec<Entity>,
}

impl Crowd {
    pub fn new(humanoid: &Humanoid, phases: &[f64]) -> Result<Self, Error> {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default()))
            .add_plugins((TransformPlugin, AnimationPlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        let world = app.world_mut();
        let (mut graph, mut nodes) = (AnimationGraph::new(), Vec::new());
        for (keys, weight) in humanoid.clips.iter().zip([0.3, 0.7]) {
            let clip =
                world.resource_mut::<Assets<AnimationClip>>().add(clip(&humanoid.times, keys)?);
            nodes.push(graph.add_clip(clip, weight, graph.root));
        }
        let graph = world.resource_mut::<Assets<AnimationGraph>>().add(graph);

        let mut joints = Vec::new();
        for &phase in phases {
            let mut player = AnimationPlayer::default();
            nodes.iter().for_each(|&node| _ = player.play(node).repeat().seek_to(phase as f32));
            let top = world
                .spawn((player, AnimationGraphHandle(graph.clone()), Transform::IDENTITY))
                .id();
            let first = joints.len();
            for (joint, parent) in humanoid.parents.iter().enumerate() {
                let parent = ChildOf(parent.map_or(top, |parent| joints[first + parent]));
                joints.push(
                    world.spawn((Transform::IDENTITY, parent, target(joint), AnimatedBy(top))).id(),
                );
            }
        }
        // The graph is ready only after its asset event has been seen.
        (0..3).for_each(|_| app.update());
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
        Ok(Self { app, joints })
    }

    pub fn step(&mut self) {
        self.app.update();
    }

    pub fn matrices(&self) -> Vec<f32> {
        let placed =
            self.joints.iter().filter_map(|&joint| self.app.world().get::<GlobalTransform>(joint));
        placed.flat_map(|placed| Mat4::from(placed.affine()).to_cols_array()).collect()
    }
}

fn target(joint: usize) -> AnimationTargetId {
    AnimationTargetId::from_name(&Name::new(joint.to_string()))
}

fn clip(times: &[f32], joints: &[JointKeys]) -> Result<AnimationClip, Error> {
    let (mut clip, times) = (AnimationClip::default(), || times.iter().copied());
    for (joint, keys) in joints.iter().enumerate() {
        let vectors = |keys: &[[f32; 3]]| {
            AnimatableKeyframeCurve::new(times().zip(keys.iter().map(|&key| Vec3::from(key))))
        };
        let rotations = AnimatableKeyframeCurve::new(
            times().zip(keys.rotations.iter().map(|&key| Quat::from_array(key))),
        )?;
        let target = target(joint);
        clip.add_curve_to_target(
            target,
            AnimatableCurve::new(
                animated_field!(Transform::translation),
                vectors(&keys.positions)?,
            ),
        );
        clip.add_curve_to_target(
            target,
            AnimatableCurve::new(animated_field!(Transform::rotation), rotations),
        );
        clip.add_curve_to_target(
            target,
            AnimatableCurve::new(animated_field!(Transform::scale), vectors(&keys.scales)?),
        );
    }
    Ok(clip)
}
