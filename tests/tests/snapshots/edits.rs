//! Makes single random edits to sequences, sounds and models.

use std::{fs, path::PathBuf};

use fastrand::Rng;
use timeline_tracks::{
    document::{Map, Value},
    files::yaml::{self, Layout},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    /// It means the same.
    Respelling,
    Value,
    Asset,
}

pub struct Edit {
    pub sort: Sort,
    pub file: PathBuf,
    pub contents: Vec<u8>,
    pub what: String,
}

/// Sizes on both sides of the tolerance.
const NUDGES: [f64; 8] = [2e-6, 4e-5, 3e-4, 0.002, 0.02, 0.1, 0.4, 1.0];
const TIMES: [&str; 7] = ["time", "start", "end", "duration", "ease_in", "ease_out", "timeout"];

/// `None` if the edit that it chose does not apply.
pub fn random(rng: &mut Rng, files: &[PathBuf]) -> Option<Edit> {
    let sort = match rng.u8(..20) {
        0 | 1 => Sort::Asset,
        2..=4 => Sort::Respelling,
        _ => Sort::Value,
    };
    let is_yaml = |file: &&PathBuf| file.extension().is_some_and(|it| it == "yaml");
    let mut fitting: Vec<_> =
        files.iter().filter(|it| is_yaml(it) != (sort == Sort::Asset)).collect();
    // A long file gets more of the edits.
    fitting = fitting
        .into_iter()
        .flat_map(|it| vec![it; it.metadata().unwrap().len().ilog2().max(9) as usize - 8])
        .collect();
    let file = rng.choice(fitting)?.clone();
    let mut contents = fs::read(&file).unwrap();
    let what = match file.extension()?.to_str()? {
        "wav" => edit_sound(rng, &mut contents)?,
        "glb" => edit_model(rng, &mut contents)?,
        "yaml" => {
            let mut root = yaml::parse(&file, &contents).unwrap().root().clone();
            let what = edit_document(rng, &mut root, sort)?;
            let layout = if rng.bool() { Layout::Compact } else { Layout::Expanded };
            contents = format!("# A comment.\n{}", yaml::write(&root, layout)).into();
            what
        }
        _ => return None,
    };
    Some(Edit { sort, file, contents, what })
}

fn nudge(rng: &mut Rng) -> f64 {
    rng.choice(NUDGES).unwrap() * if rng.bool() { 1.0 } else { -1.0 }
}

/// Every value, with the keys and indices that lead to it.
fn walk(value: &Value, path: Vec<String>, found: &mut Vec<(Vec<String>, Value)>) {
    let keyed = value.as_map().into_iter().flatten().map(|(key, it)| (key.to_string(), it));
    let listed =
        value.as_list().into_iter().flatten().enumerate().map(|(at, it)| (at.to_string(), it));
    for (step, inner) in keyed.chain(listed) {
        walk(inner, [&path[..], &[step]].concat(), found);
    }
    found.push((path, value.clone()));
}

/// Puts any number of values in the place of the one at `path`.
fn replaced(value: &Value, path: &[String], with: &[Value]) -> Vec<Value> {
    let [step, rest @ ..] = path else { return with.into() };
    let inner = |key: &str, it: &Value| {
        if key == step { replaced(it, rest, with) } else { vec![it.clone()] }
    };
    vec![match value {
        Value::List(items) => {
            items.iter().enumerate().flat_map(|(at, it)| inner(&at.to_string(), it)).collect()
        }
        _ => (value.as_map().unwrap().iter())
            .flat_map(|(key, it)| inner(key, it).into_iter().map(|it| (key.clone(), it)))
            .collect(),
    }]
}

fn edit_document(rng: &mut Rng, root: &mut Value, sort: Sort) -> Option<String> {
    let mut all = Vec::new();
    walk(root, Vec::new(), &mut all);
    let (path, old) = rng.choice(&all).filter(|(path, _)| !path.is_empty())?;
    let key = path.last()?.as_str();
    let list = path.iter().rev().nth(1).map_or("", String::as_str);
    let is_data = path.iter().any(|step| step == "data" || step == "payload");
    let with_key = |map: &Map, key: &str, value: &str| {
        let value = yaml::parse("", value.as_bytes()).unwrap().root().clone();
        vec![map.clone().into_iter().chain([(key.into(), value)]).collect()]
    };
    let new: Vec<Value> = match (sort, old, rng.u8(..10)) {
        (Sort::Respelling, ..) if is_data => return None,
        (Sort::Respelling, Value::Number(number), _) if TIMES.contains(&key) => {
            vec![format!("{}ms", (number.parse::<f64>().ok()? * 1e9).round() / 1e6).as_str().into()]
        }
        (Sort::Respelling, Value::Text(time), _) if TIMES.contains(&key) => {
            vec![format!("{time} + 1 - 1000ms").as_str().into()]
        }
        (Sort::Respelling, Value::Map(map), 0..5) if list == "clips" => {
            vec![(**map).clone().into_iter().rev().collect()]
        }
        (Sort::Respelling, Value::Map(map), _) if list == "clips" || list == "tracks" => {
            with_key(map, "x-note", "later")
        }
        (Sort::Respelling, ..) => return None,

        (_, _, 0) => Vec::new(),
        (_, Value::Map(_), 1 | 2) if key.parse::<usize>().is_ok() => vec![old.clone(); 2],
        (_, Value::Map(map), _) => {
            let options: &[(&str, &str)] = match list {
                "clips" => &[
                    ("ease_in", "0.3"),
                    ("ease_out", "{ duration: 0.4, curve: in_expo }"),
                    ("speed", "1.01"),
                    ("clip_in", "2f"),
                    ("reverse", "true"),
                    ("loop", "true"),
                    ("post", "hold"),
                    ("volume", "-0.1dB"),
                ],
                "keys" => {
                    &[("ease", "in_expo"), ("ease", "step"), ("ease", "smooth"), ("ease", "linear")]
                }
                "markers" => &[("once", "true"), ("payload", "{ a: 1 }"), ("timeout", "9")],
                "tracks" => &[
                    ("muted", "true"),
                    ("through_waits", "true"),
                    ("weight", "0.99"),
                    ("pan", "0.01"),
                ],
                _ => return None,
            };
            let (key, value) = rng.choice(options)?;
            with_key(map, key, value)
        }
        (_, Value::Number(_), _) => {
            vec![((((old.as_f64()? + nudge(rng)) * 1e9).round()) / 1e9).into()]
        }
        (_, Value::Bool(_), _) => vec![(!old.as_bool()?).into()],
        (_, Value::Text(time), _)
            if TIMES.contains(&key) || list == "labels" || list == "choices" =>
        {
            vec![format!("{time} + {:.6}", nudge(rng)).as_str().into()]
        }
        (_, Value::Text(text), 1..4) => vec![format!("{text}!").as_str().into()],
        (_, Value::Text(_), _) => {
            let others = all
                .iter()
                .filter(|(path, it)| path.last().is_some_and(|it| it == key) && it != old);
            vec![rng.choice(others.collect::<Vec<_>>())?.1.clone()]
        }
        _ => return None,
    };
    let shown =
        |value: &Value| yaml::write(value, Layout::Compact).chars().take(200).collect::<String>();
    let what = format!(
        "{} was {}is {:?}",
        path.join("."),
        shown(old),
        new.iter().map(shown).collect::<Vec<_>>()
    );
    *root = replaced(root, path, &new).pop()?;
    Some(what)
}

/// Changes one sample of a 16-bit WAV, or turns a part of it round, which keeps its level.
fn edit_sound(rng: &mut Rng, wav: &mut [u8]) -> Option<String> {
    let data = wav.windows(4).position(|it| it == b"data")? + 8;
    let (samples, _) = wav[data..].as_chunks_mut::<2>();
    let at = rng.usize(..samples.len().checked_sub(200)?);
    if rng.bool() {
        samples[at..at + 200].reverse();
        return Some(format!("200 samples from {at} are reversed"));
    }
    let change = (nudge(rng) * 32_000.0) as i16;
    samples[at] = i16::from_le_bytes(samples[at]).saturating_add(change).to_le_bytes();
    Some(format!("sample {at} changes by {change}"))
}

/// Changes one number of one key of one animation.
fn edit_model(rng: &mut Rng, glb: &mut [u8]) -> Option<String> {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let top: serde_json::Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
    let number = |value: &serde_json::Value| value.as_u64().unwrap_or(0) as usize;
    let animation = rng.choice(top["animations"].as_array()?)?;
    let accessor =
        &top["accessors"][number(&rng.choice(animation["samplers"].as_array()?)?["output"])];
    let view = &top["bufferViews"][number(&accessor["bufferView"])];
    let index =
        rng.usize(..number(&accessor["count"]) * if accessor["type"] == "SCALAR" { 1 } else { 3 });
    let at =
        28 + length + number(&view["byteOffset"]) + number(&accessor["byteOffset"]) + 4 * index;
    let (bytes, change) = (glb[at..].first_chunk_mut::<4>()?, nudge(rng) as f32);
    *bytes = (f32::from_le_bytes(*bytes) + change).to_le_bytes();
    (accessor["componentType"] == 5126)
        .then(|| format!("{} changes by {change}", animation["name"]))
}
