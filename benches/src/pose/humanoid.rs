//! A 64-joint humanoid of depth 11, with two 4 s clips that key everything 30 times a second.

use std::f32::consts::TAU;
use std::sync::Arc;

use serde::Serialize;
use timeline_tracks::glam::{Quat, Vec3};
use timeline_tracks::scene::{Rig, Transform};
use timeline_tracks::tracks::animation::{AnimationClip, Channel, ChannelProperty, Keys, Model};

use crate::Error;

const KEYS: usize = 121;

/// The humanoid as plain numbers, for any engine.
#[derive(Debug, Serialize)]
pub struct Humanoid {
    /// Each joint's parent, which comes before it.
    pub parents: Vec<Option<usize>>,
    /// The time of each key, in seconds.
    pub times: Vec<f32>,
    /// Two clips, each with the keys of every joint.
    pub clips: [Vec<JointKeys>; 2],
}

/// One joint's keys in one clip.
#[derive(Debug, Serialize)]
pub struct JointKeys {
    /// As x, y, z.
    pub positions: Vec<[f32; 3]>,
    /// As x, y, z, w.
    pub rotations: Vec<[f32; 4]>,
    /// As x, y, z.
    pub scales: Vec<[f32; 3]>,
}

impl Default for Humanoid {
    fn default() -> Self {
        let parents = parents();
        let times: Vec<f32> = (0..KEYS).map(|key| key as f32 / 30.0).collect();
        let clip = |cycles| (0..parents.len()).map(|joint| keys(joint, cycles, &times)).collect();
        Self { clips: [2.0, 3.0].map(clip), parents, times }
    }
}

impl Humanoid {
    /// Its clips are named `a` and `b`.
    pub(super) fn model(&self) -> Result<Model, Error> {
        let mut rig = Rig::builder();
        for (joint, &parent) in self.parents.iter().enumerate() {
            rig.node(format!("joint {joint}"), parent, Transform::from_position(Vec3::Y * 0.1));
        }
        let (rig, times) = (rig.build()?, Arc::<[f32]>::from(&*self.times));
        let clip = |(name, joints): (&str, &Vec<JointKeys>)| {
            let mut clip = AnimationClip::builder(name);
            clip.rig(&rig).looping(true);
            for (joint, keys) in joints.iter().enumerate() {
                for (property, values) in [
                    (ChannelProperty::Position, keys.positions.concat()),
                    (ChannelProperty::Rotation, keys.rotations.concat()),
                    (ChannelProperty::Scale, keys.scales.concat()),
                ] {
                    clip.channel(Channel::new(
                        joint,
                        property,
                        Keys::linear(times.clone(), values),
                    ));
                }
            }
            clip.build()
        };
        let clips = ["a", "b"].into_iter().zip(&self.clips).map(clip).collect::<Result<_, _>>()?;
        Ok(Model::new(rig, clips))
    }
}

fn parents() -> Vec<Option<usize>> {
    let mut parents = Vec::new();
    let mut chain = |from: Option<usize>, length: usize| {
        (0..length).fold(from, |parent, _| {
            parents.push(parent);
            Some(parents.len() - 1)
        })
    };
    let hips = chain(None, 1);
    let chest = chain(hips, 3);
    let head = chain(chest, 2);
    (0..10).for_each(|_| _ = chain(head, 1));
    for _side in 0..2 {
        let hand = chain(chest, 4);
        (0..5).for_each(|_| _ = chain(hand, 3));
        chain(hips, 5);
    }
    parents
}

fn keys(joint: usize, cycles: f32, times: &[f32]) -> JointKeys {
    let seed = joint as f32 * 1.7 + cycles;
    let waves = || times.iter().map(|time| (time / 4.0 * cycles * TAU + seed).sin());
    let axis = Vec3::new(seed.sin(), seed.cos(), 0.5).normalize();
    JointKeys {
        positions: waves().map(|wave| (Vec3::Y * 0.1 + axis * wave * 0.01).into()).collect(),
        rotations: waves().map(|wave| Quat::from_axis_angle(axis, wave * 0.8).into()).collect(),
        scales: waves().map(|wave| (Vec3::ONE + axis * wave * 0.02).into()).collect(),
    }
}
