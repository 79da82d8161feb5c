//! The schema, against every fixture. `manual` holds the examples in the docs against it too.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;
use timeline_tracks::files::yaml;

use crate::run::run;

pub fn schema() -> Value {
    serde_json::from_str(&run(&["schema"], "").out).unwrap()
}

pub fn validator() -> impl Fn(&str) -> Result<(), String> {
    // Compiling also checks the schema against that of its draft.
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:timeline", schema()).unwrap();
    let root = compiler.compile("urn:timeline", &mut schemas).unwrap();
    move |text| {
        let data =
            serde_json::to_value(yaml::parse("example", text.as_bytes()).unwrap().root()).unwrap();
        schemas.validate(&data, root).map_err(|error| format!("{error:#}"))
    }
}

pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let inside = |path: PathBuf| match path.is_dir() && !path.ends_with("snapshots") {
        true => files(&path, extension),
        false => {
            Vec::from_iter(path.extension().is_some_and(|found| found == extension).then_some(path))
        }
    };
    entries.flat_map(inside).collect()
}

#[test]
fn every_fixture_is_valid() {
    let validate = validator();
    let mut sequences = files(&timeline_fixtures::path(""), "yaml");
    sequences.retain(|path| !path.to_string_lossy().ends_with(".script.yaml"));
    sequences.push(timeline_fixtures::path("../fuzz/seeds/every_kind.yaml"));
    for path in sequences {
        validate(&fs::read_to_string(&path).unwrap())
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    }
}

#[test]
fn schema_refuses_what_the_loader_would() {
    let validate = validator();
    validate(
        "x-mine: 1\nlabels:\nactors: { a: }\ntracks: [{ type: activation, actor: a, x-mine: 1 }]",
    )
    .unwrap();
    let bad = [
        "nmae: a",
        "wrap: lop",
        "actors: { a: { position: [1, 2] } }",
        "tracks: [{ type: nothing }]",
        "tracks: [{ type: activation }]",
        "tracks: [{ type: signal, clips: [] }]",
        "tracks: [{ type: group, tracks: [{ type: audio, clips: [{ file: a.wav, text: b }] }] }]",
        "tracks: [{ type: animation, actor: a, layers: [{ actor: b }] }]",
    ];
    for text in bad {
        assert!(validate(text).is_err(), "{text}");
    }
}

#[test]
fn every_key_has_a_description() {
    fn undescribed(schema: &Value, found: &mut Vec<String>) {
        let properties = schema
            .get("properties")
            .and_then(Value::as_object)
            .filter(|_| schema.get("type").is_some());
        found.extend(
            properties
                .into_iter()
                .flatten()
                .filter(|(_, key)| key.get("description").is_none())
                .map(|(name, _)| name.clone()),
        );
        match schema {
            Value::Object(map) => map.values().for_each(|inner| undescribed(inner, found)),
            Value::Array(items) => items.iter().for_each(|inner| undescribed(inner, found)),
            _ => {}
        }
    }
    let mut found = Vec::new();
    undescribed(&schema(), &mut found);
    assert_eq!(found, [""; 0]);
}

#[test]
fn schema_has_nothing_that_a_strict_validator_objects_to() {
    fn check(value: &serde_json::Value) {
        let kinds = value["type"].as_array().into_iter().flatten();
        assert!(
            !value["format"].is_string() && kinds.filter(|it| *it != "null").count() < 2,
            "{value}"
        );
        value.as_array().into_iter().flatten().for_each(check);
        value.as_object().into_iter().flat_map(|it| it.values()).for_each(check);
    }
    check(&serde_json::from_str(&crate::run::run(&["schema"], "").out).unwrap());
}
