//! Plays the source clip through a transfer, and records the result as a new clip.

use std::collections::HashSet;
use std::sync::Arc;

use timeline_core::Time;

use super::transfer::Transfer;
use crate::rig::{match_morphs, match_nodes};
use crate::{AnimationClip, BoundClip, Channel, ChannelProperty, ChannelTarget, Keys};
use crate::{Pose, Rig, Transform};

/// Keys further apart get more between them, since curves and the feet's height are not linear.
const WIDEST_GAP: f32 = 1.0 / 119.0;
/// How many more, at most.
const KEYS_PER_GAP: usize = 256;
/// A longer clip is thinned, so that the result's size stays in proportion.
const MAX_KEYS: usize = 200_000;

pub fn record(
    clip: &AnimationClip,
    bound: &BoundClip,
    transfer: &Transfer,
    source: &Arc<Rig>,
    target: &Arc<Rig>,
) -> Option<Arc<AnimationClip>> {
    let parts = [ChannelProperty::Position, ChannelProperty::Rotation, ChannelProperty::Scale];
    let adapted = transfer.keyed.iter().enumerate().flat_map(|(node, keyed)| {
        parts.iter().zip(keyed).filter(|it| *it.1).map(move |(part, _)| (node.into(), part.clone()))
    });
    let mut adapted: Vec<_> = adapted.map(|channel| (channel, Vec::new())).collect();
    let carried_over = |(target, part): &(ChannelTarget, ChannelProperty)| {
        *target == ChannelTarget::Actor
            || matches!(
                part,
                ChannelProperty::Morph
                    | ChannelProperty::MorphWeight(_)
                    | ChannelProperty::MorphNamed(_)
            )
    };
    let mut others: Vec<_> =
        clip.channels().filter(carried_over).map(|it| (it, Vec::new(), Vec::new())).collect();

    let times: Arc<[f32]> = times(clip, bound, source).into();
    let (mut from, mut spare, mut to) =
        (Pose::rest(source), Pose::rest(source), Pose::rest(target));
    for time in times.iter().map(|&time| exact(time)) {
        bound.sample(time, &mut from);
        let nearby = |seconds| {
            bound.sample(time + exact(seconds), &mut spare);
            transfer.in_body(&spare)
        };
        transfer.apply(&from, nearby, &mut to);
        adapted.iter_mut().for_each(|(channel, values)| read(&to, channel, values));
        for (channel, values, steps) in &mut others {
            read(&from, channel, values);
            if let (ChannelProperty::Named(name), true) = (&channel.1, values.is_empty()) {
                steps.extend(source.find_property(name).map(|index| (time, from.property(index))));
            }
        }
    }

    let mut builder = AnimationClip::builder(clip.name());
    builder.rig(target).duration(clip.duration());
    for ((node, part), values) in adapted {
        builder.channel(Channel::new(node, part, Keys::linear(times.clone(), values)));
    }
    let (namesakes, mut driven) = (match_nodes(source, target), HashSet::new());
    for ((node, part), values, steps) in others.into_iter().filter(|it| it.1.len() + it.2.len() > 0)
    {
        if let ChannelTarget::Index(from) = node
            && !matches!(part, ChannelProperty::MorphNamed(_))
            && let Some(to) = namesakes[from].map(|to| target.morphed_namesake(to))
        {
            let by_name = match_morphs(&source.nodes()[from], &target.nodes()[to]);
            let first = if let ChannelProperty::MorphWeight(index) = part { index } else { 0 };
            let width = values.len() / times.len();
            for number in 0..width {
                let ours = by_name.as_ref().map_or(Some(first + number), |it| it[first + number]);
                let weights = values.iter().skip(number).step_by(width).copied();
                let keys = Keys::linear(times.clone(), Vec::from_iter(weights));
                if let Some(ours) = ours.filter(|&ours| driven.insert((to, ours))) {
                    builder.channel(Channel::new(to, ChannelProperty::MorphWeight(ours), keys));
                }
            }
            continue;
        }
        // A node with no counterpart goes by its name, so that it is warned of.
        let node = match node {
            ChannelTarget::Index(index) => match source.nodes()[index].name() {
                name if source.find_nodes(name).len() == 1 => name.into(),
                _ => continue,
            },
            other => other,
        };
        let part = if part == ChannelProperty::Euler { ChannelProperty::Rotation } else { part };
        let keys = if values.is_empty() {
            Keys::Stepped(steps)
        } else {
            Keys::linear(times.clone(), values)
        };
        builder.channel(Channel::new(node, part, keys));
    }
    builder.build().ok()
}

/// Appends the numbers that a channel has in a pose.
fn read(pose: &Pose, (target, part): &(ChannelTarget, ChannelProperty), out: &mut Vec<f32>) {
    let node = match target {
        ChannelTarget::Index(index) => Some(*index),
        ChannelTarget::Node(name) => pose.rig().find_node(name),
        ChannelTarget::Actor => None,
    };
    let transform = node.map_or_else(|| pose.placement(), |node| pose.local(node));
    let morph = node.map_or(&[][..], |node| pose.morph(node));
    match part {
        ChannelProperty::Position => out.extend(transform.position.to_array()),
        ChannelProperty::Rotation | ChannelProperty::Euler => {
            out.extend(transform.rotation.to_array())
        }
        ChannelProperty::Scale => out.extend(transform.scale.to_array()),
        ChannelProperty::Morph => out.extend(morph),
        ChannelProperty::MorphWeight(index) => out.extend(morph.get(*index)),
        ChannelProperty::MorphNamed(name) => {
            let nodes = pose.rig().nodes().iter().enumerate();
            let mut nodes = nodes.filter(|it| node.is_none_or(|node| node == it.0));
            out.extend(nodes.find_map(|(index, it)| Some(pose.morph(index)[it.find_morph(name)?])));
        }
        ChannelProperty::Named(name) => {
            out.extend(pose.rig().find_property(name).map_or(&[][..], |index| pose.numbers(index)));
        }
    }
}

/// The source's key times, with more in wide gaps, and one just before each step.
fn times(clip: &AnimationClip, bound: &BoundClip, source: &Arc<Rig>) -> Vec<f32> {
    let keys = clip.key_times();
    let (mut before, mut after) = (Pose::rest(source), Pose::rest(source));
    let mut times: Vec<f32> = Vec::new();
    let thinning = keys.len().div_ceil(MAX_KEYS).max(1);
    for key in keys.iter().step_by(thinning).chain(keys.last()).map(|key| key.as_secs_f32()) {
        if let Some(&last) = times.last().filter(|_| times.len() < MAX_KEYS) {
            let pieces = (((key - last) / WIDEST_GAP).ceil() as usize).min(KEYS_PER_GAP);
            times.extend(
                (1..pieces).map(|piece| last + (key - last) * piece as f32 / pieces as f32),
            );
            let just_before = key.next_down().min(key - 1e-5);
            bound.sample(exact(just_before), &mut before);
            bound.sample(exact(key), &mut after);
            if steps(&before, &after) {
                times.push(just_before);
            }
        }
        times.push(key);
    }
    times.sort_by(f32::total_cmp);
    times.dedup();
    if times.is_empty() { vec![0.0] } else { times }
}

fn steps(before: &Pose, after: &Pose) -> bool {
    let differ = |a: Transform, b: Transform| {
        let near = |a: glam::Vec3, b| a.abs_diff_eq(b, 1e-3 * a.length().max(1.0));
        let turned = !(a.rotation.abs_diff_eq(b.rotation, 1e-3)
            || a.rotation.abs_diff_eq(-b.rotation, 1e-3));
        turned || !near(a.position, b.position) || !near(a.scale, b.scale)
    };
    (0..before.rig().nodes().len()).any(|node| differ(before.local(node), after.local(node)))
        || before.floats().iter().zip(after.floats()).any(|(a, b)| (a - b).abs() > 1e-3)
}

fn exact(seconds: f32) -> Time {
    Time::from_secs_f64(seconds.into())
}
