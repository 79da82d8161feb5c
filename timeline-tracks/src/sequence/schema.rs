//! The JSON Schema of a sequence, put together from the types that read it.

use schemars::{
    JsonSchema, Schema, SchemaGenerator, generate::SchemaSettings, transform::RecursiveTransform,
    transform::Transform,
};
use serde_json::{Value, json};

use super::spec::{ActorSpec, SequenceSpec, TrackSpec};
use crate::{
    document::{Keyed, SpeedSpec},
    kind::{AnyKind, Children, ClipSpec, ClipSupport, MarkerSpec, Registry},
};

impl Registry {
    /// The JSON Schema (draft 7) of a sequence made of these kinds and sections, as JSON text.
    pub fn schema(&self) -> String {
        let generator = &mut SchemaSettings::draft07().into_generator();
        let mut root = SequenceSpec::json_schema(generator).to_value();
        let mut actor = ActorSpec::json_schema(generator).to_value();
        for section in self.sections() {
            let (file_keys, actor_keys) = section.schemas(generator);
            join(&mut root, file_keys);
            join(&mut actor, actor_keys);
        }
        actor["type"] = json!(["object", "null"]);
        root["properties"]["actors"] = json!({
            "description": "What the tracks drive, by name.",
            "type": "object",
            "additionalProperties": reference("Actor"),
        });
        root["properties"]["tracks"] =
            list("Later tracks lie over earlier ones.", reference("Track"));

        let names: Vec<_> = self.kinds().map(|kind| describe(kind, generator)).collect();
        // `if` and `then` let an editor report the faults of one kind rather than of all.
        let choice = |name| {
            json!({
                "if": { "properties": { "type": { "const": name } }, "required": ["type"] },
                "then": reference(&format!("{name}_track")),
            })
        };
        let track = json!({
            "type": "object",
            "required": ["type"],
            "properties": { "type": { "description": "The kind of track.", "oneOf": names } },
            "additionalProperties": true,
            "allOf": self.kind_names().map(choice).collect::<Vec<_>>(),
        });
        generator.definitions_mut().extend([("Actor".into(), actor), ("Track".into(), track)]);

        let mut schema = Schema::default();
        schema.insert("$schema".into(), "http://json-schema.org/draft-07/schema#".into());
        schema.insert("title".into(), "timeline sequence".into());
        schema.ensure_object().extend(root.as_object().cloned().unwrap_or_default());
        schema.insert("definitions".into(), generator.take_definitions(false).into());
        RecursiveTransform(close).transform(&mut schema);
        RecursiveTransform(allow_lone_name).transform(&mut schema);
        RecursiveTransform(make_strict).transform(&mut schema);
        generator.transforms_mut().for_each(|transform| transform.transform(&mut schema));
        format!("{:#}", schema.as_value())
    }
}

/// Defines `NAME_track`, and returns the schema of its `type`.
fn describe(kind: &AnyKind, generator: &mut SchemaGenerator) -> Value {
    let name = kind.name;
    let (own_track, own_clip) = (kind.schemas)(generator);
    let mut choice = json!({ "const": name });
    if let Some(description) = own_track.get("description") {
        choice["description"] = description.clone();
    }
    let mut track = TrackSpec::json_schema(generator).to_value();
    join(&mut track, own_track);
    let marker = generator.subschema_for::<MarkerSpec>().to_value();
    track["properties"]["markers"] = list("Signals, waits and jumps.", marker);
    if kind.clips != ClipSupport::None {
        let mut clip = ClipSpec::json_schema(generator).to_value();
        if kind.clips == ClipSupport::KeyedSpeed {
            let speed = generator.subschema_for::<Option<Keyed<SpeedSpec>>>();
            clip["properties"]["speed"] = json!({ "description": "From 0.001 to 1000, or `{ keys }`. Default: 1.", "allOf": [speed] });
        }
        join(&mut clip, own_clip);
        track["properties"]["clips"] = list("What plays, and when.", clip);
    }
    match kind.children {
        Children::None => {}
        Children::Tracks(key) => {
            track["properties"][key] = list("The tracks inside it.", reference("Track"))
        }
        Children::Layers { key, inherit } => {
            let layer_name = format!("{name}_layer");
            track["properties"][key] =
                list("Tracks that lie over this one, in order.", reference(&layer_name));
            let mut layer = track.clone();
            if let Some(properties) = layer["properties"].as_object_mut() {
                properties.retain(|key, _| !inherit.contains(&key.as_str()));
            }
            if let Some(required) = layer.get_mut("required").and_then(Value::as_array_mut) {
                required.retain(|key| !inherit.iter().any(|inherited| key == inherited));
            }
            generator.definitions_mut().insert(layer_name, layer);
        }
    }
    track["properties"]["type"] = choice.clone();
    generator.definitions_mut().insert(format!("{name}_track"), track);
    choice
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn list(description: &str, items: Value) -> Value {
    json!({ "description": description, "type": "array", "items": items })
}

/// Adds the keys of the struct `part` to those of `whole`.
fn join(whole: &mut Value, part: Schema) {
    for (key, schema) in part.get("properties").and_then(Value::as_object).into_iter().flatten() {
        whole["properties"][key] = schema.clone();
    }
    if let Some(required) = part.get("required").and_then(Value::as_array) {
        let earlier = whole.get("required").and_then(Value::as_array).into_iter().flatten();
        whole["required"] = earlier.chain(required).cloned().collect();
    }
}

/// Applies the rules that hold for every map: unknown keys are errors, `x-` keys are the user's,
/// and a key that is not required may be left empty.
fn close(schema: &mut Schema) {
    let is_map = |kind: &Value| {
        kind == "object" || kind.as_array().is_some_and(|all| all.contains(&"object".into()))
    };
    if !schema.get("type").is_some_and(is_map) {
        return;
    }
    let map = schema.ensure_object();
    if map.contains_key("properties") {
        map.entry("additionalProperties").or_insert(false.into());
    }
    map.insert("patternProperties".into(), json!({ "^x-": true, "^<<$": true }));
    let required = map.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    for (key, property) in
        map.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten()
    {
        if let Some(kind) = property.get_mut("type").filter(|kind| kind.is_string())
            && !required.contains(&key.as_str().into())
        {
            *kind = json!([kind.take(), "null"]);
        }
    }
}

/// One name or time may stand for a list of one.
fn allow_lone_name(schema: &mut Schema) {
    let lone = match schema.get("items") {
        Some(items) if items["type"] == "string" => vec![json!("string")],
        Some(items) if *items == reference("Time") => vec![json!("string"), json!("number")],
        _ => return,
    };
    if let Some(kind) = schema.get_mut("type") {
        let kinds = kind.as_array().cloned().unwrap_or_else(|| vec![kind.clone()]);
        *kind = kinds.into_iter().chain(lone).collect();
    }
}

/// Leaves out what validators such as Ajv object to by default: formats that name Rust's types, and
/// a `type` that lists several besides `null`.
fn make_strict(schema: &mut Schema) {
    schema.remove("format");
    let kinds = schema.get("type").and_then(Value::as_array).cloned().unwrap_or_default();
    if kinds.iter().filter(|kind| *kind != "null").count() < 2 || schema.get("anyOf").is_some() {
        return;
    }
    schema.remove("type");
    let form = |kind: Value| {
        let keys = ["items", "minItems", "maxItems"].into_iter().filter(|_| kind == "array");
        let own: Vec<_> = keys.filter_map(|key| Some((key, schema.remove(key)?))).collect();
        Value::from_iter([("type", kind)].into_iter().chain(own))
    };
    let forms = kinds.into_iter().map(form).collect();
    schema.insert("anyOf".into(), forms);
}
