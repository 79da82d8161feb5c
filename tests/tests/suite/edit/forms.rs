//! A file saved again as people and their tools would.

use serde_json::Value;
use timeline_tracks::files::yaml;

fn with_quoted_numbers(data: &Value) -> Value {
    match data {
        Value::Number(number) => number.to_string().into(),
        Value::Array(items) => items.iter().map(with_quoted_numbers).collect(),
        Value::Object(map) => {
            map.iter().map(|(key, it)| (key.clone(), with_quoted_numbers(it))).collect()
        }
        other => other.clone(),
    }
}

/// A comment above and beside each line that can take one.
fn commented(text: &str) -> String {
    let line =
        |(number, line): (usize, &str)| format!("  # über {number}\n{line}  # 横 {number}\n");
    text.lines().enumerate().map(line).collect()
}

/// Each track, and each list of clips, behind an alias.
fn aliased(data: &Value) -> String {
    let (mut rest, mut shared, mut uses) = (data.clone(), String::new(), Vec::new());
    let tracks = rest.as_object_mut().unwrap().shift_remove("tracks").unwrap();
    for (index, track) in tracks.as_array().unwrap().iter().enumerate() {
        let mut track = track.clone();
        match track.as_object_mut().unwrap().shift_remove("clips") {
            Some(clips) if index % 2 == 0 => {
                shared += &format!("  - &c{index} {clips}\n");
                uses.push(format!("  - <<: *t{index}\n    clips: *c{index}\n"));
            }
            clips => {
                track.as_object_mut().unwrap().extend(clips.map(|clips| ("clips".into(), clips)));
                uses.push(format!("  - *t{index}\n"));
            }
        }
        shared += &format!("  - &t{index} {track}\n");
    }
    format!(
        "{}x-shared:\n{shared}tracks:\n{}",
        serde_yaml::to_string(&rest).unwrap(),
        uses.concat()
    )
}

pub fn forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let data = serde_json::to_value(yaml::parse("form", text.as_bytes()).unwrap().root()).unwrap();
    let (block, json) = (serde_yaml::to_string(&data).unwrap(), format!("{data:#}"));
    let merged: String = text.lines().map(|line| format!("  {line}\n")).collect();
    let texts = [
        ("as written", text.to_owned()),
        ("crlf, mark, no last break", format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"))),
        ("markers", format!("%YAML 1.2\n# top\n---\n{text}\n...\n# bottom")),
        ("block", block.clone()),
        ("commented block", commented(&block)),
        ("commented brackets", commented(&json)),
        ("quoted numbers", serde_yaml::to_string(&with_quoted_numbers(&data)).unwrap()),
        ("json", data.to_string()),
        ("json with tabs", json.replace("  ", "\t")),
        ("all merged", format!("x-all: &all\n{merged}<<: *all")),
        ("aliases", aliased(&data)),
    ];
    let utf16 = format!("\u{feff}{}", commented(&block).replace('\n', "\r\n"));
    let utf16 = ("utf-16", utf16.encode_utf16().flat_map(u16::to_be_bytes).collect());
    texts.into_iter().map(|(name, text)| (name, text.into_bytes())).chain([utf16]).collect()
}
