//! Turns the table of animations into clips.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;
use timeline_core::Time;

use super::accessor::Accessors;
use super::error::{GltfError, JsonPath, Result, bail, entry};
use super::pointer::{self, Driven};
use super::tables::{self, Animation, Keyword, Sampler, Tables};
use super::vrm::Vrm;
use crate::Model;
use crate::assemble::{self, Take};
use timeline_pose::{Channel, ChannelProperty, ChannelTarget, Interpolation, Keys};
use timeline_pose::{PropertyValue, Rig};

/// Reads every animation, and adds to `skeleton` a property for each pointer that is not to a node.
pub fn model(
    tables: &Tables,
    json: &[u8],
    skeleton: &Rig,
    vrm: Option<&Vrm>,
    accessors: &mut Accessors,
) -> Result<Model> {
    let (times, properties) = Default::default();
    let mut reader =
        AnimationReader { json, skeleton, vrm, accessors, times, properties, document: None };
    let mut takes = Vec::with_capacity(tables.animations.len());
    for (index, animation) in tables.animations.iter().enumerate() {
        let name = animation.name.clone().unwrap_or_default();
        takes.push(Take { name, duration: None, channels: reader.channels(index, animation)? });
    }
    let hidden = (0..tables.nodes.len()).filter(|&node| tables.nodes[node].is_hidden());
    assemble::model(skeleton, reader.properties, hidden, takes).map_err(
        |(index, cause)| match index {
            Some(index) => GltfError::invalid(format_args!("animations[{index}]"), cause),
            None => GltfError::invalid("animations", cause),
        },
    )
}

struct AnimationReader<'a, 'b> {
    json: &'a [u8],
    skeleton: &'a Rig,
    vrm: Option<&'a Vrm>,
    accessors: &'a mut Accessors<'b>,
    /// By accessor, since most channels share theirs.
    times: HashMap<usize, Arc<[f32]>>,
    properties: IndexMap<String, PropertyValue>,
    /// The whole JSON, once a pointer has needed it.
    document: Option<Value>,
}

/// One sampler's arrays, holding `width` numbers for each value.
struct SamplerKeys {
    interpolation: Interpolation,
    times: Arc<[f32]>,
    values: Vec<f32>,
    width: usize,
}

impl SamplerKeys {
    /// Each key's value, without its tangents.
    fn values(&self) -> impl Iterator<Item = &[f32]> {
        let (first, step) =
            if self.interpolation == Interpolation::Cubic { (1, 3) } else { (0, 1) };
        self.values.chunks(self.width).skip(first).step_by(step)
    }

    fn into_keys(self) -> Keys {
        Keys::sampled(self.interpolation, self.times, self.values)
    }
}

impl AnimationReader<'_, '_> {
    fn channels(&mut self, index: usize, animation: &Animation) -> Result<Vec<Channel>> {
        // Some exporters key a target twice, and then the later channel counts.
        let targets: IndexMap<Driven, usize> = (animation.channels.iter().enumerate())
            .filter_map(|(number, channel)| Some((pointer::driven(&channel.target)?, number)))
            .collect();
        let mut channels = Vec::with_capacity(targets.len());
        for (driven, number) in targets {
            let channel = &animation.channels[number];
            let place = &format_args!("animations[{index}].channels[{number}]");
            let sampler = entry(&animation.samplers, "samplers", channel.sampler, place)?;
            let samples = self.samples(
                sampler,
                &format_args!("animations[{index}].samplers[{}]", channel.sampler),
            )?;
            channels.extend(match driven {
                Driven::Node(node, property) => {
                    self.node_channel(node, property, samples, place)?
                }
                Driven::Other(pointer) => Some(self.property_channel(pointer, samples, place)?),
            });
        }
        Ok(channels)
    }

    fn samples(&mut self, sampler: &Sampler, place: JsonPath) -> Result<SamplerKeys> {
        let (interpolation, per_key) = match sampler.interpolation.as_ref().map(Keyword::as_str) {
            None | Some("LINEAR") => (Interpolation::Linear, 1),
            Some("STEP") => (Interpolation::Step, 1),
            Some("CUBICSPLINE") => (Interpolation::Cubic, 3),
            Some(other) => bail!(place, "{other:?} is not LINEAR, STEP or CUBICSPLINE"),
        };
        let times = self.times(sampler.input, place)?;
        let (values, element) = self.accessors.read(sampler.output, place)?;
        let (found, needed) = (values.len() / element, times.len() * per_key);
        // Only lists of morph weights take several elements for one value.
        if found == 0 || found % needed != 0 || (element > 1 && found != needed) {
            bail!(place, "has {found} values for {} keys, which need {needed}", times.len());
        }
        Ok(SamplerKeys { interpolation, times, width: values.len() / needed, values })
    }

    fn times(&mut self, accessor: usize, place: JsonPath) -> Result<Arc<[f32]>> {
        if let Some(times) = self.times.get(&accessor) {
            return Ok(times.clone());
        }
        let (times, width) = self.accessors.read(accessor, place)?;
        if width != 1 || times.is_empty() {
            bail!(place, "its `input` must be one or more scalars");
        }
        Ok(self.times.entry(accessor).or_insert(times.into()).clone())
    }

    fn node_channel(
        &self,
        mut node: usize,
        mut property: ChannelProperty,
        mut samples: SamplerKeys,
        place: JsonPath,
    ) -> Result<Option<Channel>> {
        if let Some(vrm) = self.vrm {
            let keys = (&mut samples.values, &mut samples.width);
            vrm.adapt(self.skeleton, (&mut node, &mut property), keys);
        }
        let targets = entry(self.skeleton.nodes(), "nodes", node, place)?.morph().len();
        let width = samples.width;
        let cause = match property {
            // Left behind by tools that strip meshes from a file of animations.
            ChannelProperty::Morph | ChannelProperty::MorphWeight(_) if targets == 0 => {
                return Ok(None);
            }
            ChannelProperty::Morph if width != targets => format!("keys {width} weights"),
            ChannelProperty::MorphWeight(weight) if weight >= targets => {
                format!("keys weight {weight}")
            }
            _ => return Ok(Some(Channel::new(node, property, samples.into_keys()))),
        };
        bail!(place, "{cause}, and nodes[{node}] has {targets} morph targets")
    }

    fn property_channel(
        &mut self,
        pointer: &str,
        samples: SamplerKeys,
        place: JsonPath,
    ) -> Result<Channel> {
        let Some(name) = pointer.strip_prefix('/') else {
            bail!(place, "the pointer {pointer:?} must begin with `/`");
        };
        if !self.properties.contains_key(name) {
            let document = match &mut self.document {
                Some(document) => document,
                none => none.insert(tables::parse(self.json)?),
            };
            let rest =
                pointer::rest_value(document, pointer, samples.values().next().unwrap_or_default());
            self.properties.insert(name.to_owned(), rest);
        }
        let kind = self.properties[name].kind();
        if samples.width != kind.width().max(1) {
            bail!(place, "keys {} numbers, and {pointer:?} is {kind}", samples.width);
        }
        let keys = if kind.is_stepped() {
            let key = |(&time, value): (&f32, &[f32])| {
                (Time::from_secs_f64(time.into()), PropertyValue::Bool(value[0] != 0.0))
            };
            Keys::Stepped(samples.times.iter().zip(samples.values()).map(key).collect())
        } else {
            samples.into_keys()
        };
        Ok(Channel::new(ChannelTarget::Actor, ChannelProperty::Named(name.to_owned()), keys))
    }
}
