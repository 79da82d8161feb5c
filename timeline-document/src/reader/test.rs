use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::json;

use crate::*;

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    Hold,
    PingPong,
    Echo {
        delay: f64,
    },
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Lamp {
    name: String,
    gain: f64,
    count: u8,
    lit: bool,
    mode: Mode,
    tags: Vec<String>,
    dimmer: Dimmer,
    weight: Option<Keyed>,
    parts: IndexMap<String, f64>,
    data: Value,
}

fn read_value<T: serde::de::DeserializeOwned>(value: &Value) -> (Option<T>, Vec<String>) {
    let mut reader = Reader::default();
    reader.consult(&Document::new("f", value.clone()));
    let spec = reader.read(value, &KeyPath::root("f"));
    let lines = reader.diagnostics().iter().map(|d| format!("{}: {}", d.path(), d.message()));
    (spec, lines.collect())
}

fn read<T: serde::de::DeserializeOwned>(json: serde_json::Value) -> (Option<T>, Vec<String>) {
    read_value(&serde_json::from_value(json).unwrap())
}

#[test]
fn values_are_read_as_people_type_them() {
    let (lamp, errors) = read(json!({
        "name": "e\u{301}", "gain": " .5", "count": "3.0", "lit": "Yes", "mode": "Ping-Pong",
        "tags": "one", "dimmer": null, "weight": "", "x-note": [1],
    }));
    let (name, tags) = ("é".into(), vec!["one".into()]);
    let (gain, count, lit, mode) = (0.5, 3, true, Mode::PingPong);
    assert_eq!(lamp, Some(Lamp { name, gain, count, lit, mode, tags, ..Lamp::default() }));
    assert_eq!(errors, [""; 0]);
}

#[test]
fn names_and_user_data_keep_their_spelling() {
    let data: Value = [("x-a", Value::Number("0.70".into())), ("b", Value::Bool("True".into()))]
        .into_iter()
        .collect();
    let value = [("name", Value::Number("1.50".into())), ("data", data.clone())];
    let lamp: Lamp = read_value(&value.into_iter().collect()).0.unwrap();
    assert_eq!((lamp.name.as_str(), &lamp.data), ("1.50", &data));
    assert_eq!(serde_json::to_value(&data).unwrap(), json!({ "x-a": 0.7, "b": true }));
}

#[test]
fn one_read_reports_every_error_and_keeps_the_rest() {
    let (lamp, errors) = read::<Lamp>(json!({
        "nmae": "a", "gain": "0,5", "count": 300, "lit": true, "mode": "hlod",
        "dimmer": [0, 0], "parts": { "a": "nan", "b": 2 },
        "weight": { "keys": [{ "time": 0 }, { "time": 1, "vlaue": 1 }, { "time": [], "value": 1 }] },
    }));
    let expected = [
        "nmae: unknown key `nmae`",
        "gain: `0,5` has a decimal comma",
        "count: expected a whole number of at most 255, found `300`",
        "mode: unknown value `hlod`",
        "dimmer: a dimmer has one level",
        "parts.a: `nan` is not a finite number",
        "weight.keys[0]: the key `value` is missing",
        "weight.keys[1].vlaue: unknown key `vlaue`",
        "weight.keys[2].time: expected a time, found a list",
    ];
    assert_eq!(errors, expected);
    let lamp = lamp.unwrap();
    assert!(lamp.lit);
    assert_eq!(lamp.parts, IndexMap::from([("b".to_owned(), 2.0)]));
}

#[test]
fn failed_read_always_reports_something() {
    let cases = [json!({ "time": "", "value": 1 }), json!({ "value": 1 }), json!([1]), json!(null)];
    for case in cases {
        let (key, errors) = read::<KeySpec>(case);
        assert_eq!((key, errors.len()), (None, 1));
    }
}

#[test]
fn variant_with_contents_is_a_map_of_one_key() {
    assert_eq!(read(json!({ "Echo": { "delay": "2" } })).0, Some(Mode::Echo { delay: 2.0 }));
    let (mode, errors) = read::<Mode>(json!({ "echo": { "delay": "x" } }));
    assert_eq!((mode, errors), (None, vec!["echo.delay: expected a number, found `x`".into()]));
}

#[test]
fn x_key_among_names_is_a_note_unless_its_value_fits() {
    let (lamp, errors) =
        read::<Lamp>(json!({ "name": "a", "parts": { "x-wing": 1, "x-note": "mine" } }));
    assert_eq!(lamp.unwrap().parts.keys().collect::<Vec<_>>(), ["x-wing"]);
    assert_eq!(errors, [""; 0]);
}

#[test]
fn locale_falls_back_on_its_language_and_then_on_the_next_wanted() {
    let text: Localized<String> = read(json!({ "en": "hello", "fr": "salut" })).0.unwrap();
    let pick = |wanted: &[&str]| text.pick(wanted).map(|(text, _)| text.as_str()).ok();
    assert_eq!(pick(&["FR_ca", "en"]), Some("salut"));
    assert_eq!(pick(&["de", "en"]), Some("hello"));
    assert_eq!(pick(&[]), Some("hello"));
    assert_eq!(pick(&["de"]), None);
    let text: Localized<String> = read(json!({ "zh": "简", "zh-Hant": "繁" })).0.unwrap();
    assert_eq!(text.pick(&["zh-Hant-TW"]).unwrap().0, "繁");
}

#[test]
fn report_escapes_control_characters_and_aligns_the_mark_under_wide_ones() {
    let diagnostic = Diagnostic::error(&KeyPath::root("a\x1b.yaml"), "bad \x07")
        .with_location(Location::new(3, 5, 2, "名前: \x1bx"));
    let expected =
        "a\\u{1b}.yaml:3:5: error: bad \\u{7}\n  3 | 名前: \\u{1b}x\n    |       ^^^^^^^";
    assert_eq!(diagnostic.to_string(), expected);
}

/// A type that checks itself as it is read.
#[derive(Debug, Default, PartialEq, serde::Deserialize)]
#[serde(try_from = "Vec<f64>")]
struct Dimmer(f64);

impl TryFrom<Vec<f64>> for Dimmer {
    type Error = Problem;

    fn try_from(levels: Vec<f64>) -> Result<Self, Problem> {
        match *levels {
            [level] => Ok(Self(level)),
            _ => Err("a dimmer has one level".into()),
        }
    }
}
