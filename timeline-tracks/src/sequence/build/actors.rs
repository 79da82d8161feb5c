//! Actors: their rigs, placements and properties.

use std::iter::successors;
use std::{collections::HashMap, sync::Arc};

use indexmap::IndexMap;

use super::{
    super::spec::{ActorSpec, NodeSpec, PropertySpec},
    files::File,
};
use crate::{
    document::{
        KeyPath, MapOr, Problem, Rotation, Scale, Value, keys_of, normalize, property_value, quote,
    },
    kind::{ActorAsset, Load, Origin, Outcome, Registry},
    scene::{PropertyValue, Rig, RigError, Transform},
    tracks::{animation::Model, camera::BoundModel},
};

/// Each actor's name, and where and how it is written.
pub(super) type ActorEntries = IndexMap<String, (KeyPath, Value)>;

/// Declares the actors of all `files`. A later file's actor replaces an earlier one's.
pub(super) fn declare(load: &mut Load, registry: &Registry, files: &[File]) -> ActorEntries {
    let others: Vec<_> =
        registry.sections().flat_map(|section| section.actor_keys()).copied().collect();
    let keys = [keys_of::<ActorSpec>(), &others].concat();
    let mut written = ActorEntries::new();
    for file in files {
        let at = file.document.top().key("actors");
        let Some(actors) = file.document.root().get("actors") else { continue };
        let Some(actors) = actors.as_map() else {
            let problem =
                Problem::new(format!("expected a map of actors, found {}", actors.describe()));
            let hint = "write each as `name: { model: … }`, with no `-` before it";
            load.error(&at, problem.with_hint(hint));
            load.cast.is_incomplete = true;
            continue;
        };
        for (name, value) in actors {
            if name.is_empty() {
                load.error_in_key(&at.key(name), "an actor needs a name");
            } else if !load.reader.is_note(name, value, &keys) {
                written.insert(normalize(name).into_owned(), (at.key(name), value.clone()));
            }
        }
    }
    let bindings = std::mem::take(&mut load.session.bindings);
    for (name, (at, value)) in &written {
        let spec = load.reading(at, |reader| reader.read_among(value, at, &others));
        let bound = bindings.iter().rev().find(|(bound, _)| bound == name);
        let bound = bound.map(|(_, path)| load.registered::<Model>(&load.session.file(path), at));
        let actor = spec.and_then(|spec| actor(load, name, at, &spec, bound.transpose()?));
        let is_broken = actor.is_err();
        let actor = actor.unwrap_or_else(|_| ActorAsset::new(name, at, Rig::empty()));
        load.cast.add(actor).is_broken = is_broken;
    }
    for (name, _) in bindings.iter().filter(|(name, _)| !written.contains_key(name)) {
        let top = load.cast.members[0].actor.path().key("actors");
        load.error(&top, Problem::unknown("actor to bind", name, written.keys()));
    }
    written
}

fn actor(
    load: &mut Load,
    name: &str,
    at: &KeyPath,
    spec: &ActorSpec,
    bound: Option<Arc<Model>>,
) -> Outcome<ActorAsset> {
    if spec.model.is_some() && !spec.nodes.is_empty() {
        let problem = Problem::new("an actor has a `model` or `nodes`, not both");
        load.error_in_key(&at.key("nodes"), problem.with_hint("a model brings its own nodes"));
    }
    if spec.external == Some(true) && spec.private == Some(true) {
        let problem = Problem::new("an actor is `external` or `private`, not both");
        let hint = "the host brings an external actor, and each play makes a private one";
        load.error_in_key(&at.key("private"), problem.with_hint(hint));
    }
    let properties = properties(load, &spec.properties, &at.key("properties"));
    let model =
        spec.model.as_ref().map(|file| load.asset::<Model>(file, &at.key("model"))).transpose()?;
    let mut rig = match bound.as_ref().or(model.as_ref()) {
        Some(model) => model.rig().clone(),
        None => hierarchy(load, &spec.nodes, &at.key("nodes"))?,
    };
    if !properties.is_empty() {
        let mut builder = rig.to_builder();
        for (name, default) in properties {
            builder.property(name, default);
        }
        rig = load.check(&at.key("properties"), builder.build())?;
        rig = load.session.cache.share_rig(rig);
    }
    let place = spec.position.clone().map(|it| load.place(&MapOr::Short(it), &at.key("position")));
    let place = place.transpose()?.unwrap_or_default();
    let mut actor = ActorAsset::new(name, at, rig);
    let data = actor.edit();
    data.placement =
        transform(place.position, spec.rotation.or(place.rotation), spec.scale.as_ref());
    data.active = spec.active.unwrap_or(true);
    data.external = spec.external.unwrap_or(false);
    data.per_play = spec.private.unwrap_or(false);
    bound.iter().for_each(|model| data.attachments.add(Arc::new(BoundModel(model.clone()))));
    // A stand-in still supplies the animations that the sequence was made with.
    if let Some(model) = model.or(bound) {
        data.attachments.add(model);
    }
    Ok(actor)
}

/// Moves the actors that stand on marks into the frame of the origin, other than the origin itself.
pub(super) fn put_marks_in_frame(load: &mut Load, written: &ActorEntries, origin: Option<&Origin>) {
    let own_origin = |name: &str| {
        let own = load.cast.members.get(name)?.actor.attachment::<Origin>();
        own.filter(|it| **it != Origin::Actor(name.into()))
    };
    let anchor = |name: &Arc<str>| match &*own_origin(name)? {
        Origin::Actor(name) => Some(name.clone()),
        Origin::Fixed(_) => None,
    };
    let is_on_mark =
        |value: &Value| value.get("position").is_some_and(|it| it.spelling().is_some());
    let names = written.iter().filter(|(_, (_, value))| is_on_mark(value)).map(|it| it.0.as_str());
    let names = names.filter(|name| origin != Some(&Origin::Actor((*name).into())));
    let mut moved: Vec<_> = names.map(|name| (name, own_origin(name))).collect();
    // An actor is placed after the one that its own origin names. A chain this long is a circle.
    moved.sort_by_cached_key(|it| successors(Some(it.0.into()), anchor).take(64).count());
    for (name, own) in moved {
        if let Some(member) = load.cast.members.get(name) {
            load.stand_on_mark(name, member.actor.placement(), own.as_deref());
        }
    }
}

pub(super) fn properties<'a>(
    load: &mut Load,
    specs: &'a IndexMap<String, PropertySpec>,
    at: &KeyPath,
) -> Vec<(&'a str, PropertyValue)> {
    let read = |(name, PropertySpec(value)): (&'a String, &PropertySpec)| {
        let value = load.check(&at.key(name), property_value(value, None)).ok()?;
        Some((name.as_str(), value))
    };
    specs.iter().filter_map(read).collect()
}

fn transform(
    position: Option<[f32; 3]>,
    rotation: Option<Rotation>,
    scale: Option<&Scale>,
) -> Transform {
    let scale = scale.cloned().unwrap_or_default().vec3();
    Transform::new(position.unwrap_or_default().into(), rotation.unwrap_or_default().quat(), scale)
}

fn hierarchy(load: &mut Load, nodes: &[NodeSpec], at: &KeyPath) -> Outcome<Arc<Rig>> {
    let mut outcome = Ok(());
    let mut indices = HashMap::new();
    for (index, node) in nodes.iter().enumerate() {
        if *indices.entry(node.name.as_str()).or_insert(index) != index {
            let problem = Problem::new(format!("two nodes are named {}", quote(&node.name)));
            let at = at.index(index).key("name");
            outcome = Err(load.error(&at, problem.with_hint("rename one of them")));
        }
    }
    let mut rig = Rig::builder();
    for (index, node) in nodes.iter().enumerate() {
        let parent = node.parent.as_deref().map(|name| indices.get(name).copied().ok_or(name));
        if let Some(Err(name)) = parent.filter(|_| !load.reader.diagnostics().is_full()) {
            let problem = Problem::unknown("node", name, nodes.iter().map(|node| &node.name));
            outcome = Err(load.error(&at.index(index).key("parent"), problem));
        }
        let rest = transform(node.position, node.rotation, node.scale.as_ref());
        rig.node(&node.name, parent.and_then(Result::ok), rest);
        match &node.morph {
            Some(MapOr::Short(weights)) => drop(rig.morph(index, weights.clone())),
            Some(MapOr::Map(named)) => drop(
                rig.morph(index, Vec::from_iter(named.values().copied()))
                    .morph_names(index, named.keys()),
            ),
            None => {}
        }
    }
    outcome?;
    rig.build().map_err(|error| match error {
        RigError::Cycle { node, name } => {
            let problem = format!("these nodes form a cycle: {} is its own ancestor", quote(&name));
            load.error(&at.index(node).key("parent"), problem)
        }
        other => load.error(at, other.to_string()),
    })
}
