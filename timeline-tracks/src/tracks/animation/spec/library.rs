//! The animations that a file declares, and finding one by name.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::Time;

use super::needs::lacks_stand_in;
use super::{morph_name, read_keys};
use crate::document::{
    KeyPath, KeySpec, MapOr, Offset, Problem, TimeExpr, Value, quote, seconds_apart,
};
use crate::kind::{ActorAsset, Load, Outcome, Section};
use crate::tracks::animation::{
    AnimationClip, AnimationMarker, Channel, ChannelProperty, ChannelTarget, ClipError, Model,
    Unmatched,
};

/// Reads `animations` at the top of a file, and `origin` on an actor.
#[derive(Clone, Copy, Debug, Default)]
pub struct AnimationsSection;

/// Animations by name.
#[derive(Deserialize, JsonSchema)]
pub struct AnimationsKeys {
    /// Animations from other files, or keyed here. A model's own need no entry.
    animations: Option<IndexMap<String, AnimationSpec>>,
}

/// The frame of one actor's keyed placements.
#[derive(Deserialize, JsonSchema)]
pub struct OriginKeys {
    /// The frame that this actor's keyed placements are in: an actor, or `{ position, rotation }`.
    origin: Option<MapOr<String, Offset>>,
}

/// An animation from a model file, or one keyed here.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Animation")]
struct AnimationSpec {
    /// The glTF, FBX, VRMA or BVH file that holds it.
    file: Option<String>,
    /// Its name in that file. Default: the entry's own name, or the file's only animation.
    name: Option<String>,
    /// Its place in that file, from 0, for one without a name.
    index: Option<usize>,
    /// Keys, instead of a file.
    channels: Option<Vec<ChannelSpec>>,
    /// Only this part of the source, as `[start, end]`, which is also what loops. Markers and `clip_in` count from its start.
    range: Option<[TimeExpr; 2]>,
    /// Default: the time of the last key, or the length of `range`.
    duration: Option<TimeExpr>,
    /// Whether clips loop it unless they say otherwise. Default: false.
    #[serde(rename = "loop")]
    looping: Option<bool>,
    /// Signals in source time, such as footsteps. They fire on each loop, from the heaviest clip.
    markers: Option<Vec<FootstepSpec>>,
}

/// Keys for one property of one node.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Channel")]
struct ChannelSpec {
    /// Default: the actor itself.
    node: Option<String>,
    /// `position`, `rotation`, `scale`, `morph`, `morph.NAME`, or one of the actor's properties.
    property: String,
    /// Keyframes in source time. Outside them the value holds.
    keys: Vec<KeySpec<Value>>,
}

/// A signal that an animation fires.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "AnimationMarker")]
struct FootstepSpec {
    /// When it fires, in source time.
    time: TimeExpr,
    /// What its events are called. Default: `signal`.
    name: Option<String>,
    /// Only `signal`.
    #[serde(rename = "type")]
    _kind: Option<FootstepType>,
    /// Any data, handed to the host with the event.
    payload: Option<Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum FootstepType {
    Signal,
}

#[derive(Default)]
struct Library {
    /// An entry that failed stays, so that its uses are not reported too.
    entries: IndexMap<String, Outcome<Arc<AnimationClip>>>,
    /// Pairs of an actor and an animation whose unmatched channels have been warned of.
    warned: HashSet<(String, String)>,
}

impl Section for AnimationsSection {
    type File = AnimationsKeys;
    type Actor = OriginKeys;

    fn read_file(&self, load: &mut Load, spec: AnimationsKeys, top: &KeyPath) -> Outcome {
        for (name, entry) in spec.animations.into_iter().flatten() {
            let clip = read_entry(load, &name, &entry, &top.key("animations").key(&name));
            load.state::<Library>().entries.insert(name, clip.map(Arc::new));
        }
        Ok(())
    }

    fn read_actor(&self, load: &mut Load, actor: &ActorAsset, spec: OriginKeys) -> Outcome {
        if let Some(origin) = &spec.origin {
            let origin = load.origin(origin, &actor.path().key("origin"))?;
            load.attach(actor, Arc::new(origin));
        }
        Ok(())
    }
}

/// The animation that an actor plays under the name written at `at`: an entry of `animations`, or
/// else one of its model's own. Channels that the actor lacks are warned of, once.
///
/// # Errors
/// There is no such animation, or it matches none of the actor's nodes.
pub fn find_animation(
    load: &mut Load,
    actor: &ActorAsset,
    name: &str,
    at: &KeyPath,
) -> Outcome<Arc<AnimationClip>> {
    let model = actor.attachment::<Model>();
    let own = model.as_ref().and_then(|model| model.animation(name));
    let Some(clip) = load.state::<Library>().entries.get(name).cloned().or(own.cloned().map(Ok))
    else {
        let own = model.iter().flat_map(|model| model.animations()).map(|clip| clip.name());
        let declared = load.state::<Library>().entries.keys().map(String::as_str);
        let problem = Problem::unknown(
            "animation",
            name,
            declared.chain(own).filter(|name| !name.is_empty()),
        );
        let has_unnamed =
            model.is_some_and(|model| model.animations().iter().any(|clip| clip.name().is_empty()));
        let extension = name.rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase();
        #[cfg(feature = "gltf")]
        let readable = timeline_model::MODEL_EXTENSIONS;
        #[cfg(not(feature = "gltf"))]
        let readable: [&str; 0] = [];
        let problem = if readable.contains(&&*extension) {
            let entry = quote(&format!("walk: {{ file: {name} }}"));
            problem.with_hint(format!(
                "give the file a name under `animations`, as in {entry}, and play that name"
            ))
        } else if has_unnamed {
            problem.with_hint("the model has animations without names: give one an entry in `animations`, with `file` and `index`")
        } else {
            problem
        };
        return Err(load.error(at, problem));
    };
    let clip = clip?;
    let has_face = || clip.channels().any(|(_, it)| matches!(it, ChannelProperty::MorphNamed(_)));
    if lacks_stand_in(actor) && (clip.bind(actor.rig()).is_err() || has_face()) {
        return Ok(clip);
    }
    // A nested sequence may yet give the actor another rig, and the binding goes with this one.
    load.session.hold(actor.rig().clone());
    let bound = clip.bind(actor.rig()).map_err(|error| {
        let other = if actor.rig().adaptation().retarget { "`roles`" } else { "`retarget: true`" };
        let hint = format!("give {} a `node_map`, or {other}", quote(actor.name()));
        load.error(at, Problem::new(error.to_string()).with_hint(hint))
    })?;
    if !bound.unmatched().is_empty()
        && load.state::<Library>().warned.insert((actor.name().into(), name.into()))
    {
        load.warn(at, idle_channels(name, actor, bound.unmatched()));
    }
    Ok(clip)
}

/// The warning for an animation's channels that an actor lacks.
pub(super) fn idle_channels(name: &str, actor: &ActorAsset, unmatched: &[Unmatched]) -> String {
    const LISTED: usize = 8;
    let mut causes: Vec<String> = unmatched.iter().take(LISTED).map(ToString::to_string).collect();
    if unmatched.len() > LISTED {
        causes.push(format!("and {} more", unmatched.len() - LISTED));
    }
    let (name, actor) = (quote(name), quote(actor.name()));
    format!("some channels of {name} do nothing on {actor}: {}", causes.join("; "))
}

fn read_entry(
    load: &mut Load,
    name: &str,
    spec: &AnimationSpec,
    at: &KeyPath,
) -> Outcome<AnimationClip> {
    let mut clip = match (&spec.file, &spec.channels) {
        (Some(_), Some(_)) => {
            return Err(load.error_in_key(
                &at.key("channels"),
                "an animation has `file` or `channels`, not both",
            ));
        }
        (Some(file), None) => from_file(load, name, file, spec, at)?,
        (None, _) if spec.name.is_some() || spec.index.is_some() => {
            return Err(load.error(
                at,
                Problem::new("`name` and `index` pick from a file").with_hint("add `file`"),
            ));
        }
        (None, None) if spec.duration.is_none() => {
            return Err(load.error(at, "an animation needs `file` or `channels`"));
        }
        (None, channels) => {
            from_channels(load, name, channels.as_deref().unwrap_or_default(), &at.key("channels"))?
        }
    };
    if let Some(range) = &spec.range {
        clip = cut_to_range(load, clip.with_name(name), range, &at.key("range"))?;
    }
    if let Some(duration) = &spec.duration {
        let duration = load.length(duration, &at.key("duration"))?;
        clip = load.check(&at.key("duration"), clip.with_duration(duration))?;
    }
    let (mut markers, at) = (Vec::new(), at.key("markers"));
    for (index, marker) in spec.markers.iter().flatten().enumerate() {
        let time = load.time(&marker.time, &at.index(index).key("time"))?;
        let payload = marker.payload.clone().unwrap_or_default();
        let signal = marker.name.as_deref().unwrap_or("signal");
        markers.push(AnimationMarker::new(time, signal).with_payload(payload));
    }
    let (duration, clip) =
        (clip.duration(), clip.with_name(name).with_looping(spec.looping.unwrap_or(false)));
    clip.with_markers(markers.clone()).map_err(|error| {
        let ClipError::MarkerOutside { index, .. } = error else {
            return load.error(&at, error.to_string());
        };
        let [_, end] = seconds_apart([markers[index].time, duration]);
        let problem = Problem::new(error.to_string()).with_hint(format!("it runs from 0 to {end}"));
        load.error(&at.index(index).key("time"), problem)
    })
}

fn cut_to_range(
    load: &mut Load,
    clip: AnimationClip,
    [start, end]: &[TimeExpr; 2],
    at: &KeyPath,
) -> Outcome<AnimationClip> {
    let (start, end) = (load.time(start, &at.index(0)), load.time(end, &at.index(1)));
    let (start, end, last) = (start?, end?, clip.duration());
    // A length such as 17 frames at 30 a second has no exact decimal, and is written rounded.
    let end = if end - last < Time::from_millis(1) { end.min(last) } else { end };
    load.check(at, clip.with_range(start, end))
}

fn from_file(
    load: &mut Load,
    entry: &str,
    file: &str,
    spec: &AnimationSpec,
    at: &KeyPath,
) -> Outcome<AnimationClip> {
    let model = load.asset::<Model>(file, &at.key("file"))?;
    let (all, names) = (model.animations(), || {
        model.animations().iter().map(|clip| clip.name()).filter(|name| !name.is_empty())
    });
    let found = match (&spec.name, spec.index) {
        (Some(_), Some(_)) => {
            Err((at.key("index"), "an animation has `name` or `index`, not both".into()))
        }
        _ if all.is_empty() => {
            Err((at.key("file"), format!("{} has no animations", quote(file)).into()))
        }
        (Some(name), None) => model
            .animation(name)
            .ok_or_else(|| (at.key("name"), Problem::unknown("animation", name, names()))),
        (None, Some(index)) => all.get(index).ok_or_else(|| {
            let problem = Problem::new(format!("{} has no animation {index}", quote(file)));
            (
                at.key("index"),
                problem.with_hint(format!("its animations count from 0 to {}", all.len() - 1)),
            )
        }),
        (None, None) => {
            // A download from Mixamo has a second take beside the one that was asked for.
            let named = model.animation(entry).or_else(|| model.animation("mixamo.com"));
            named.or(all.first().filter(|_| all.len() == 1)).ok_or_else(|| {
                let problem = Problem::new(format!("{} has {} animations", quote(file), all.len()));
                (at.clone(), problem.with_hint("pick one with `name` or `index`"))
            })
        }
    };
    found
        .map(|clip| AnimationClip::clone(clip))
        .map_err(|(at, problem): (KeyPath, Problem)| load.error(&at, problem))
}

fn from_channels(
    load: &mut Load,
    name: &str,
    channels: &[ChannelSpec],
    at: &KeyPath,
) -> Outcome<AnimationClip> {
    let read: Vec<_> = channels
        .iter()
        .enumerate()
        .map(|(index, channel)| read_channel(load, channel, &at.index(index)))
        .collect();
    let mut builder = AnimationClip::builder(name);
    for channel in read {
        builder.channel(channel?);
    }
    builder.build().map(Arc::unwrap_or_clone).map_err(|error| match error {
        ClipError::BadChannel { index, cause, .. } => load.error(&at.index(index), cause),
        other => load.error(at, other.to_string()),
    })
}

fn read_channel(load: &mut Load, spec: &ChannelSpec, at: &KeyPath) -> Outcome<Channel> {
    let target = morph_name(&spec.property);
    let property = match spec.property.to_ascii_lowercase().as_str() {
        _ if target.is_some() => ChannelProperty::MorphNamed(target.unwrap_or_default().into()),
        "position" => ChannelProperty::Position,
        "rotation" => ChannelProperty::Rotation,
        "scale" => ChannelProperty::Scale,
        "morph" if spec.node.is_some() => ChannelProperty::Morph,
        "morph" => {
            return Err(load.error(
                at,
                Problem::new("morph weights belong to a node")
                    .with_hint("add `node`, or key one target as `morph.NAME`"),
            ));
        }
        _ if spec.node.is_none() => ChannelProperty::Named(spec.property.clone()),
        _ => {
            let known = ["position", "rotation", "scale", "morph"];
            return Err(load.error(
                &at.key("property"),
                Problem::unknown("property of a node", &spec.property, known),
            ));
        }
    };
    let (property, keys) = read_keys(load, property, None, &spec.keys, &at.key("keys"))?;
    Ok(Channel::new(
        spec.node.clone().map_or(ChannelTarget::Actor, ChannelTarget::Node),
        property,
        keys,
    ))
}
