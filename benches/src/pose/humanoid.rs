//! A 64-joint humanoid of depth 11, with two 4 s clips that key everything 30 times a second.

use std::f32::consts::TAU;
use std::sync::Arc;

use timeline_tracks::glam::{Quat, Vec3};
use timeline_tracks::scene::{Rig, Transform};
use timeline_tracks::tracks::animation::{AnimationClip, Channel, ChannelProperty, Keys, Model};

use super::Error;

const KEYS: usize = 121;

pub(super) fn model() -> Result<Model, Error> {
    let rig = rig()?;
    Ok(Model::new(rig.clone(), vec![clip("a", &rig, 2.0)?, clip("b", &rig, 3.0)?]))
}

fn rig() -> Result<Arc<Rig>, Error> {
    let mut rig = Rig::builder();
    let mut count = 0;
    let mut chain = |from: Option<usize>, length: usize| {
        (0..length).fold(from, |parent, _| {
            count += 1;
            Some(rig.node(
                format!("joint {count}"),
                parent,
                Transform::from_position(Vec3::Y * 0.1),
            ))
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
    Ok(rig.build()?)
}

fn clip(name: &str, rig: &Arc<Rig>, cycles: f32) -> Result<Arc<AnimationClip>, Error> {
    let times: Arc<[f32]> = (0..KEYS).map(|key| key as f32 / 30.0).collect();
    let mut clip = AnimationClip::builder(name);
    clip.rig(rig).looping(true);
    for node in 0..rig.nodes().len() {
        let seed = node as f32 * 1.7 + cycles;
        let waves = || times.iter().map(|time| (time / 4.0 * cycles * TAU + seed).sin());
        let axis = Vec3::new(seed.sin(), seed.cos(), 0.5).normalize();
        let position =
            waves().flat_map(|wave| (Vec3::Y * 0.1 + axis * wave * 0.01).to_array()).collect();
        let rotation =
            waves().flat_map(|wave| Quat::from_axis_angle(axis, wave * 0.8).to_array()).collect();
        let scale = waves().flat_map(|wave| (Vec3::ONE + axis * wave * 0.02).to_array()).collect();
        let channels: [(_, Vec<f32>); 3] = [
            (ChannelProperty::Position, position),
            (ChannelProperty::Rotation, rotation),
            (ChannelProperty::Scale, scale),
        ];
        for (property, values) in channels {
            clip.channel(Channel::new(node, property, Keys::linear(times.clone(), values)));
        }
    }
    Ok(clip.build()?)
}
