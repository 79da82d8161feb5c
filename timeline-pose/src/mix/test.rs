use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};

use super::*;
use crate::{AnimationClip, Channel, ChannelProperty, Keys, Rig};

/// Numbers in [0, 1), by xorshift.
struct Random(u64);

impl Random {
    fn next(&mut self) -> f32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    fn below(&mut self, count: usize) -> usize {
        (self.next() * count as f32) as usize
    }

    /// Rotations stay within a quarter turn of each other, so that the shortest arc is never in doubt.
    fn transform(&mut self, spread: f32) -> Transform {
        let mut vector = || Vec3::new(self.next(), self.next(), self.next()) * spread;
        let (position, scale) = (vector(), vector() + 1.0);
        Transform { position, rotation: Quat::from_scaled_axis(vector()), scale }
    }
}

fn parts(transform: Transform) -> [Vec4; 3] {
    [transform.position.extend(0.0), transform.rotation.into(), transform.scale.extend(0.0)]
}

fn toward(part: usize, a: Vec4, b: Vec4, share: f32) -> Vec4 {
    let turn = |it| Quat::from_vec4(it).as_dquat();
    match part {
        1 => turn(a).slerp(turn(b), share.into()).as_quat().into(),
        _ => a.lerp(b, share),
    }
}

/// Each channel is left out, at rest, another constant, or moves on one of two axes. Only the first
/// few nodes leave the rest pose.
fn clip(rig: &Arc<Rig>, random: &mut Random, keys_all: bool) -> Arc<BoundClip> {
    let mut clip = AnimationClip::builder("random");
    clip.rig(rig);
    let (stirred, spread) = (random.below(rig.nodes().len() + 1), [0.1, 0.9][random.below(2)]);
    let properties = [ChannelProperty::Position, ChannelProperty::Rotation, ChannelProperty::Scale];
    for (node, part) in (0..rig.nodes().len()).flat_map(|node| (0..3).map(move |it| (node, it))) {
        let (times, sort): (&[f32], _) = match random.below(if node < stirred { 5 } else { 2 }) {
            0 if !keys_all => continue,
            0 | 1 => (&[0.0], Some(rig.nodes()[node].rest())),
            2 => (&[0.0], None),
            3 => (&[0.0, 0.5, 1.0], None),
            _ => (&[0.0, 1.0], None),
        };
        let values = times.iter().flat_map(|_| {
            let value = parts(sort.unwrap_or_else(|| random.transform(spread)))[part];
            value.to_array().into_iter().take(Part::ALL[part].width())
        });
        let keys = Keys::linear(times, values.collect::<Vec<_>>());
        clip.channel(Channel::new(node, properties[part].clone(), keys));
    }
    clip.build().unwrap().bind(rig).unwrap()
}

fn matrices(pose: &Pose) -> Vec<[u32; 16]> {
    let mut matrices = vec![glam::Mat4::ZERO; pose.rig().nodes().len()];
    pose.write_matrices(&mut matrices);
    matrices.iter().map(|it| it.to_cols_array().map(f32::to_bits)).collect()
}

#[test]
fn mixes_give_each_channel_its_weighted_average() {
    let (mut random, mut buffers) = (Random(0x9E37_79B9_7F4A_7C15), MixBuffers::default());
    for case in 0..400 {
        let mut rig = Rig::builder();
        for node in 0..[1, 7, 8, 9, 16, 23, 40][case % 7] {
            rig.node(format!("n{node}"), (node > 0).then_some(node / 2), random.transform(0.5));
        }
        let (rig, keys_all) = (rig.build().unwrap(), random.below(3) == 0);
        let (mut beneath, is_rest) = (Pose::rest(&rig), random.below(3) > 0);
        beneath.set_placement(random.transform(0.5));
        if !is_rest {
            beneath.set_local(random.below(rig.nodes().len()), random.transform(0.5));
        }
        let mut mix = || {
            let count = 1 + random.below(3);
            let mut input = || {
                let time = Time::from_millis([0, 500, 130, 770][random.below(4)]);
                let weight = [1.0, 0.1, 0.3, 0.6][random.below(4)];
                let (clip, mut sampled) = (clip(&rig, &mut random, keys_all), Pose::rest(&rig));
                clip.sample(time, &mut sampled);
                (clip, time, weight, sampled, random.below(4) == 0)
            };
            let inputs: Vec<_> = (0..count).map(|_| input()).collect();
            (inputs, [1.0, 0.4][random.below(2)])
        };
        let list: Vec<_> = (0..1 + case % 3).map(|_| mix()).collect();
        let mut apply = |is_known: bool| {
            let (mut mixes, mut pose) = (Mixes::default(), beneath.clone());
            // Borrowing all its blocks makes a pose forget which of them are at rest.
            if !is_known {
                pose.channels_mut();
            }
            for (inputs, amount) in &list {
                for (clip, time, weight, sampled, as_pose) in inputs {
                    match as_pose {
                        true => mixes.add_pose(sampled, clip.coverage(), *weight),
                        false => mixes.add_clip(clip, *time, *weight),
                    }
                }
                mixes.close(*amount);
            }
            mixes.apply(Level::new(), &mut pose, &mut buffers);
            pose
        };
        let pose = apply(true);
        let unknown = apply(false);
        assert_eq!(pose.blocks(), unknown.blocks(), "case {case}");
        assert_eq!(matrices(&pose), matrices(&unknown), "case {case}");
        let mut reset = pose.clone();
        reset.reset();
        assert_eq!(reset, Pose::rest(&rig), "case {case}");
        assert_eq!(pose.placement(), beneath.placement(), "case {case}");

        for (node, part) in (0..rig.nodes().len()).flat_map(|node| (0..3).map(move |it| (node, it)))
        {
            let mut expected = parts(beneath.local(node))[part];
            for (inputs, amount) in &list {
                let (mut average, mut total) = (expected, 0.0);
                for (_, _, weight, sampled, _) in
                    inputs.iter().filter(|it| it.0.drives(&rig, node)[part])
                {
                    total += weight;
                    average =
                        toward(part, average, parts(sampled.local(node))[part], weight / total);
                }
                expected = toward(part, expected, average, f32::min(total, 1.0) * amount);
            }
            let found = parts(pose.local(node))[part];
            assert!(
                found.abs_diff_eq(expected, 5e-6),
                "case {case}, node {node}: {found} {expected}"
            );
        }
    }
}

#[test]
fn rounding_noise_makes_no_subnormal_products() {
    let speck = Quat::from_xyzw(1e-22, 0.0, 0.6, 0.8);
    let mut rig = Rig::builder();
    rig.node("keyed", None, Transform::IDENTITY);
    rig.node("still", None, Transform { rotation: speck, ..Transform::IDENTITY });
    let rig = rig.build().unwrap();
    let keys =
        Keys::linear([0.0, 1.0], [speck, Quat::IDENTITY].map(Into::<[f32; 4]>::into).concat());
    let mut clip = AnimationClip::builder("turn");
    clip.channel(Channel::new("keyed", ChannelProperty::Rotation, keys));
    let mut pose = Pose::rest(&rig);
    clip.build().unwrap().bind(&rig).unwrap().sample(Time::from_millis(500), &mut pose);
    assert_eq!([0, 1].map(|node| pose.local(node).rotation.x), [0.0; 2]);
}

#[test]
fn positions_and_scales_are_sampled_alike_in_whole_blocks_and_in_the_last() {
    let (mut rig, mut clip) = (Rig::builder(), AnimationClip::builder("spread"));
    let far = |node: usize| Vec3::new(1.0, 2.0, 3.0) * (4 * node + 4) as f32;
    for node in 0..2 * LANES + 3 {
        rig.node(format!("n{node}"), None, Transform::IDENTITY);
        for (property, from) in
            [(ChannelProperty::Position, Vec3::ZERO), (ChannelProperty::Scale, Vec3::ONE)]
        {
            let keys =
                Keys::linear([0.0, 1.0], [from, from + far(node)].map(<[f32; 3]>::from).concat());
            clip.channel(Channel::new(node, property, keys));
        }
    }
    let rig = rig.build().unwrap();
    clip.rig(&rig);
    let mut pose = Pose::rest(&rig);
    clip.build().unwrap().bind(&rig).unwrap().sample(Time::from_millis(250), &mut pose);
    for node in 0..rig.nodes().len() {
        let (Transform { position, scale, .. }, quarter) = (pose.local(node), far(node) / 4.0);
        assert_eq!([position, scale], [quarter, quarter + 1.0], "node {node}");
    }
}
