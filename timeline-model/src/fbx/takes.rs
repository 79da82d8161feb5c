//! Turns FBX's layered curves of angles and pivots into linear keys.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;
use timeline_core::Time;
use timeline_pose::{Channel, ChannelProperty, ChannelTarget, Keys, PropertyValue};
use ufbx::{AnimStack, ApertureMode, BakedProp, BakedVec3, Scene};

use super::{Result, blend_channels, explain, frame_rate, index_of, limited_allocator, nodes};
use crate::ModelCamera;
use crate::assemble::Take;

/// The most keys that a file's takes may come to.
const MAX_KEYS: usize = 64_000_000;
/// Curves are sampled at the first multiple of the file's frame rate that reaches this.
const LEAST_RATE: f64 = 120.0;

type Properties = IndexMap<String, PropertyValue>;

/// The takes that key anything, each with its start, and the properties that they key. Exporters
/// often add an empty take.
pub(super) fn read(scene: &Scene) -> Result<(Vec<(f64, Take)>, Properties)> {
    let mut morphs = HashMap::<u32, Vec<(usize, usize)>>::new();
    for (index, node) in nodes(scene) {
        let channels = node.mesh.iter().flat_map(|mesh| blend_channels(mesh));
        for (target, (_, channel)) in channels.enumerate() {
            morphs.entry(channel.element.element_id).or_default().push((index, target));
        }
    }
    let (axes, properties) = Default::default();
    let mut baker = Baker { scene, morphs, axes, properties, keys: 0, length: 0.0, start: 0.0 };
    let mut takes = Vec::new();
    for stack in &scene.anim_stacks {
        let in_take = |cause| format!("take {:?}: {cause}", &*stack.element.name);
        takes.extend(baker.take(stack).map_err(in_take)?.map(|take| (baker.start, take)));
    }
    Ok((takes, baker.properties))
}

struct Baker<'a> {
    scene: &'a Scene,
    /// The nodes and morph targets that each blend channel drives, by its element.
    morphs: HashMap<u32, Vec<(usize, usize)>>,
    /// Each list of key times so far, by its bits. Channels that share one are sampled together.
    axes: HashMap<Vec<u32>, Arc<[f32]>>,
    properties: Properties,
    keys: usize,
    /// The span of the take being baked, in the file's seconds.
    start: f64,
    length: f64,
}

impl Baker<'_> {
    fn take(&mut self, stack: &AnimStack) -> Result<Option<Take>> {
        let fps = frame_rate(self.scene);
        let options = ufbx::BakeOpts {
            temp_allocator: limited_allocator(),
            result_allocator: limited_allocator(),
            resample_rate: fps * (LEAST_RATE / fps).ceil(),
            max_keyframe_segments: 1024,
            step_handling: ufbx::BakeStepHandling::CustomDuration,
            step_custom_duration: 1e-5,
            step_custom_epsilon: 4.0 * f64::from(f32::EPSILON),
            ..Default::default()
        };
        let mut curves = (&stack.layers).into_iter().flat_map(|layer| &layer.anim_values);
        let has_keys = |value: &ufbx::AnimValue| {
            value.curves.iter().flatten().any(|curve| !curve.keyframes.is_empty())
        };
        if !curves.any(has_keys) {
            return Ok(None);
        }
        let baked = ufbx::bake_anim(self.scene, &stack.anim, options).map_err(|it| explain(&it))?;
        let (start, end) = match stack.time_end > stack.time_begin {
            true => (stack.time_begin, stack.time_end),
            false => (baked.key_time_min, baked.key_time_max),
        };
        (self.start, self.length) = (start, (end - start).max(0.0));
        if self.length > Time::LIMIT.as_secs_f64() {
            return Err("it lasts more than 10 years".into());
        }

        let mut channels = Vec::new();
        for node in &baked.nodes {
            let Some(index) = (node.typed_id as usize).checked_sub(1) else { continue };
            let parts = |key: &BakedVec3| (key.time, [key.value.x, key.value.y, key.value.z]);
            let turns = node.rotation_keys.iter().map(|key| {
                let ufbx::Quat { x, y, z, w } = key.value;
                (key.time, [x, y, z, w])
            });
            let keyed = [
                (ChannelProperty::Position, self.keys(node.translation_keys.iter().map(parts))),
                (ChannelProperty::Rotation, self.keys(turns)),
                (ChannelProperty::Scale, self.keys(node.scale_keys.iter().map(parts))),
            ];
            channels
                .extend(keyed.into_iter().filter_map(|it| Some(Channel::new(index, it.0, it.1?))));
        }
        let mut named = HashSet::new();
        for element in &baked.elements {
            for property in &element.props {
                self.morph(element.element_id, property, &mut channels);
                let keyed = self.lens(element.element_id, property);
                let keyed = keyed.or_else(|| self.visibility(element.element_id, property));
                if let Some((name, rest, keys)) = keyed.filter(|it| named.insert(it.0.clone())) {
                    self.properties.entry(name.clone()).or_insert(rest);
                    channels.push(Channel::new(
                        ChannelTarget::Actor,
                        ChannelProperty::Named(name),
                        keys,
                    ));
                }
            }
        }
        if self.keys > MAX_KEYS {
            return Err(format!("it takes the file past the limit of {MAX_KEYS} keys"));
        }
        let (name, duration) = (stack.element.name.to_string(), Time::from_secs_f64(self.length));
        Ok(Some(Take { name, duration: Some(duration), channels }))
    }

    fn morph(&mut self, element: u32, property: &BakedProp, channels: &mut Vec<Channel>) {
        if property.name == "DeformPercent"
            && let Some(targets) = self.morphs.get(&element).cloned()
            && let Some(keys) =
                self.keys(property.keys.iter().map(|key| (key.time, [key.value.x / 100.0])))
        {
            channels.extend(targets.into_iter().map(|(node, target)| {
                Channel::new(node, ChannelProperty::MorphWeight(target), keys.clone())
            }));
        }
    }

    /// The vertical field of view, from whichever value the camera goes by.
    fn lens(&mut self, element: u32, keyed: &BakedProp) -> Option<(String, PropertyValue, Keys)> {
        let camera = ufbx::as_camera(self.scene.elements.get(element as usize)?)?;
        let tangent: fn(f64) -> f64 = match (camera.aperture_mode, &*keyed.name) {
            (ApertureMode::FocalLength, "FocalLength") => |millimetres| 1.0 / millimetres,
            (ApertureMode::HorizontalAndVertical, "FieldOfViewY")
            | (ApertureMode::Horizontal | ApertureMode::Vertical, "FieldOfView") => {
                |degrees| libm::tan(degrees.to_radians() / 2.0)
            }
            _ => return None,
        };
        let at_rest = ufbx::find_prop(&camera.element.props, &keyed.name)?.value_vec4.x;
        let factor = Some(camera.field_of_view_tan.y / tangent(at_rest));
        let factor = factor.filter(|it| it.is_normal() && *it > 0.0)?;
        let radians = |value| 2.0 * libm::atan(factor * tangent(value));
        let [name, ..] = ModelCamera::property_names(camera.element.typed_id as usize);
        // A steady zoom does not change the angle steadily, so it needs keys on the way.
        let between = keyed.keys.windows(2).flat_map(|pair| {
            let (span, change) = (pair[1].time - pair[0].time, pair[1].value.x - pair[0].value.x);
            let steps =
                if change == 0.0 { 1.0 } else { (span * LEAST_RATE).ceil().clamp(1.0, 1024.0) };
            let shares = (0..steps as u32).map(move |step| f64::from(step) / steps);
            shares.map(move |share| (pair[0].time + span * share, pair[0].value.x + change * share))
        });
        let all = between.chain(keyed.keys.last().map(|key| (key.time, key.value.x)));
        let keys = self.keys(all.map(|(time, value)| (time, [radians(value)])))?;
        Some((name, PropertyValue::Number(radians(at_rest) as f32), keys))
    }

    /// Exporters key the visibility of every node, so only keys that change it count.
    fn visibility(&self, element: u32, keyed: &BakedProp) -> Option<(String, PropertyValue, Keys)> {
        let node = ufbx::as_node(self.scene.elements.get(element as usize)?)?;
        let is_shown = |key: &BakedVec3| key.value.x >= 0.5;
        if keyed.name != "Visibility" || keyed.keys.iter().all(|it| is_shown(it) == node.visible) {
            return None;
        }
        let mut keys: Vec<(Time, PropertyValue)> = Vec::new();
        for key in &keyed.keys {
            let time = Time::from_secs_f64((key.time - self.start).clamp(0.0, self.length));
            if key.time - self.start <= self.length + 1e-6 || keys.is_empty() {
                keys.pop_if(|last| last.0 == time);
                keys.push((time, PropertyValue::Bool(is_shown(key))));
            }
        }
        keys.dedup_by(|later, earlier| later.1 == earlier.1);
        let name = crate::model::visibility_property(index_of(node)?);
        Some((name, PropertyValue::Bool(node.visible), Keys::Stepped(keys)))
    }

    /// The keys within the take, timed from its start. `None` if there are none.
    fn keys<const N: usize>(
        &mut self,
        keys: impl Iterator<Item = (f64, [f64; N])>,
    ) -> Option<Keys> {
        let mut keys: Vec<_> = keys.map(|(time, value)| (time - self.start, value)).collect();
        let value_at = |time: f64| {
            let next = keys.partition_point(|key| key.0 <= time);
            let (before, after) = (keys.get(next.saturating_sub(1))?, keys.get(next));
            let Some(after) = after.filter(|_| next > 0) else { return Some(before.1) };
            let share = (time - before.0) / (after.0 - before.0);
            Some(std::array::from_fn(|at| before.1[at] + (after.1[at] - before.1[at]) * share))
        };
        let (first, last) = ((0.0, value_at(0.0)?), (self.length, value_at(self.length)?));
        keys.retain(|key| key.0 > 1e-7 && key.0 < self.length - 1e-7);
        keys.insert(0, first);
        keys.push(last);
        let single = |key: &(f64, [f64; N])| key.1.map(|part| part as f32);
        if keys.iter().all(|key| single(key) == single(&first)) {
            keys.truncate(1);
        }
        self.keys += keys.len();
        let times = keys.iter().map(|key| key.0 as f32);
        let times = (self.axes.entry(times.clone().map(f32::to_bits).collect()))
            .or_insert_with(|| times.collect());
        Some(Keys::linear(times.clone(), keys.iter().flat_map(single).collect::<Vec<_>>()))
    }
}
