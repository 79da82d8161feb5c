//! Each fixture, saved again as people and their editors would, gives the same frames.

use std::fs;

use serde_json::Value;
use timeline_tracks::files::yaml;

use crate::run::run;

const KEYWORD_KEYS: [&str; 9] =
    ["type", "wrap", "ease", "curve", "pre", "post", "solver", "on_finish", "placement"];

/// Rewrites each scalar, given the key that it is under, except in the user's own data.
fn rewritten(data: &Value, key: &str, rewrite: &impl Fn(&str, &Value) -> Option<Value>) -> Value {
    match data {
        _ if ["payload", "data"].contains(&key) => data.clone(),
        Value::Array(items) => items.iter().map(|item| rewritten(item, key, rewrite)).collect(),
        Value::Object(map) => {
            map.iter().map(|(key, value)| (key.clone(), rewritten(value, key, rewrite))).collect()
        }
        scalar => rewrite(key, scalar).unwrap_or_else(|| scalar.clone()),
    }
}

fn forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let data =
        serde_json::to_value(yaml::parse("fixture", text.as_bytes()).unwrap().root()).unwrap();
    let with = |rewrite: &dyn Fn(&str, &Value) -> Option<Value>| {
        serde_yaml::to_string(&rewritten(&data, "", &rewrite)).unwrap()
    };
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
    };
    let mut left_empty = data.clone();
    for key in ["version", "wrap", "include", "origin", "labels", "buses", "animations", "tests"] {
        left_empty.as_object_mut().unwrap().entry(key).or_insert(Value::Null);
    }
    let mut merged = String::from("x-all: &all\n");
    merged.extend(text.lines().map(|line| format!("  {line}\n")));
    let texts = [
        ("crlf", text.replace('\n', "\r\n")),
        ("byte-order mark", format!("\u{feff}{text}")),
        ("markers and comments", format!("%YAML 1.2\n# top\n---\n{text}\n...\n# bottom")),
        ("anchors", merged + "<<: *all"),
        ("json", data.to_string()),
        ("json with tabs", format!("{data:#}").replace("\n  ", "\n\t")),
        ("empty keys", serde_yaml::to_string(&left_empty).unwrap()),
        ("quoted numbers", with(&|_, value| value.is_number().then(|| value.to_string().into()))),
        ("exponents", with(&|_, value| Some(format!("{:e}", value.as_f64()?).into()))),
        (
            "units",
            with(&|key, value| {
                (["start", "duration", "time"].contains(&key) && value.is_number())
                    .then(|| format!("{value} s").into())
            }),
        ),
        (
            "upper case",
            with(&|key, value| {
                Some(value.as_str().filter(|_| KEYWORD_KEYS.contains(&key))?.to_uppercase().into())
            }),
        ),
        (
            "backslashes",
            with(&|key, value| {
                Some(
                    value
                        .as_str()
                        .filter(|_| ["file", "model", "sequence"].contains(&key))?
                        .replace('/', "\\")
                        .into(),
                )
            }),
        ),
    ];
    let encodings =
        [("utf-16 le", utf16(u16::to_le_bytes)), ("utf-16 be", utf16(u16::to_be_bytes))];
    texts.into_iter().map(|(form, text)| (form, text.into_bytes())).chain(encodings).collect()
}

const EVAL: [&str; 4] = ["eval", "-", "--step", "1.3"];

#[test]
fn every_form_of_a_fixture_gives_the_same_frames() {
    let names = fs::read_dir(timeline_fixtures::path(""))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> =
        names.filter(|name| name.ends_with(".yaml") && !name.ends_with(".script.yaml")).collect();
    // The longest have the most kinds of keys, and a few are enough.
    names.sort_by_key(|name| {
        std::cmp::Reverse(fs::metadata(timeline_fixtures::path(name)).unwrap().len())
    });
    assert!(!names.is_empty());
    for name in names.iter().take(3) {
        let text = fs::read_to_string(timeline_fixtures::path(name)).unwrap();
        let frames = run(&EVAL, &text).json();
        assert!(frames.len() > 1);
        for (form, bytes) in forms(&text) {
            let ran = run(&EVAL, bytes);
            assert!(ran.status == 0 && ran.json() == frames, "{name} with {form}: {}", ran.err);
        }
    }
}

#[test]
fn names_match_whether_their_accents_are_composed_or_not() {
    let text = "
labels: { début: 1 }
actors: { héros: { properties: { éclat: 0 } } }
tracks: [{ type: property, actor: he\u{301}ros, property: e\u{301}clat, keys: [{ time: 0, value: 0 }, { time: de\u{301}but, value: 4 }] }]";
    let frame = &run(&["eval", "-", "--at", "de\u{301}but - 0.5"], text).json()[0];
    assert_eq!(frame["actors"]["héros"]["properties"]["éclat"], 2.0);
}
