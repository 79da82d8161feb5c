//! Tells a sequence, even one with mistakes in it, from other programs' YAML and JSON.

use std::{fs, path::Path};

use super::{FileSort, yaml};
use crate::document::{Value, nearest};

/// Sequences, as a sort of file that an output may replace.
pub const SEQUENCE: FileSort = FileSort::new("a sequence", |path, _| {
    let is_small = path.metadata().is_ok_and(|it| it.len() <= crate::kind::limits::FILE_BYTES);
    is_small && fs::read(path).is_ok_and(|contents| is_sequence(path, &contents))
});

/// Top-level keys that few other programs have.
const TELLING: [&str; 8] =
    ["tracks", "actors", "animations", "buses", "duration", "fps", "wrap", "output_weight"];

/// Those that many have.
const COMMON: [&str; 9] =
    ["$schema", "version", "name", "locale", "origin", "include", "labels", "properties", "tests"];

/// Whether a file is meant as a sequence, or as a part of one to include. It need not load.
///
/// ```
/// use timeline_tracks::files::is_sequence;
///
/// assert!(is_sequence("door.json".as_ref(), br#"{ "name": "door", "duraton": 2 }"#));
/// assert!(!is_sequence("package.json".as_ref(), br#"{ "name": "door", "version": "1.0.0" }"#));
/// ```
pub fn is_sequence(file: &Path, contents: &[u8]) -> bool {
    let is_json = file.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
    let document = yaml::parse(file, contents);
    let keys = match document.as_ref().map(|document| document.root()) {
        Ok(Value::Map(keys)) => keys,
        Ok(Value::Null) => return !is_json,
        Ok(list @ Value::List(_)) => return has_tracks(list),
        _ => return mentions_telling_key(&String::from_utf8_lossy(contents)),
    };
    let (mut telling, mut foreign) = (0, 0);
    for (key, value) in keys.iter().filter(|(key, _)| !key.starts_with("x-")) {
        match nearest(key, TELLING.into_iter().chain(COMMON)) {
            Some("tracks") if has_tracks(value) => return true,
            // Other formats use these keys too: a playlist, the cast of a film, a sprite sheet, a package.
            Some("tracks" | "actors" | "animations")
                if value.as_list().is_some_and(|it| !it.is_empty()) =>
            {
                foreign += 1
            }
            Some("version") if value.as_f64().is_none() => foreign += 1,
            Some(known) => telling += usize::from(TELLING.contains(&known)),
            None => foreign += 1,
        }
    }
    // A project has much JSON that is no sequence, and little such YAML.
    if is_json { telling > 0 && foreign == 0 } else { foreign <= telling }
}

fn has_tracks(list: &Value) -> bool {
    let has = |item: &Value, key| item.get(key).is_some();
    list.as_list().into_iter().flatten().any(|item| {
        let contents = ["clips", "markers", "keys", "tracks", "actor"];
        has(item, "type") && contents.iter().any(|key| has(item, key))
            || has(item, "clips")
            || item.as_map().is_some_and(|it| it.len() == 1 && has(item, "type"))
    })
}

/// For a text that is not one YAML document.
fn mentions_telling_key(text: &str) -> bool {
    let at_margin = |key: &&str| {
        let mut lines = text.trim_start_matches('\u{feff}').lines();
        lines.any(|line| {
            line.strip_prefix(key).is_some_and(|rest| rest.starts_with([':', '：', ' ']))
        })
    };
    let anywhere =
        |key: &&str| text.contains(&format!("{key}:")) || text.contains(&format!("{key}\":"));
    TELLING.iter().any(at_margin)
        || anywhere(&"tracks") && ["clips", "markers", "keys"].iter().any(anywhere)
        || text.starts_with("version https://git-lfs")
}

#[cfg(test)]
mod test {
    use super::*;

    #[test]
    fn sequence_is_known_despite_its_mistakes() {
        let sequences = [
            ("a.json", r#"{"tracks":[{"type":"signal","markers":[]}],"author":"me","notes":1}"#),
            ("a.json", "// note\n{\"tracks\": [{\"clips\": []}]}"),
            ("a.json", r#"{"duration":1}"#),
            ("cast.json", r#"{"actors":{"door":null},"x-by":"me"}"#),
            ("a.yaml", "trakcs: [{ type: audio, clips: [] }]"),
            ("a.yaml", "duration: 1\ncolour: red"),
            ("a.yaml", "include: cast.yaml"),
            ("a.yaml", "tracks:\n\t- type: audio"),
            ("a.yaml", "fps:30"),
            ("a.yaml", "- { type: audio, clips: [] }"),
            ("a.yaml", ""),
        ];
        for (name, text) in sequences {
            assert!(is_sequence(name.as_ref(), text.as_bytes()), "{text}");
        }
    }

    #[test]
    fn other_programs_files_are_not() {
        let others = [
            ("package.json", r#"{"name":"a","version":"1.0.0","scripts":{"test":"x"}}"#),
            ("tsconfig.json", "{ // note\n \"include\": [\"src\"] }"),
            ("album.json", r#"{"name":"a","tracks":[{"title":"b","duration":200}]}"#),
            ("sprite.json", r#"{"fps":12,"frames":[1,2]}"#),
            ("model.json", r#"{"asset":{"version":"2.0"},"animations":[{}]}"#),
            ("empty.json", "{}"),
            ("ci.yml", "name: CI\non: push\njobs: { test: { steps: [] } }"),
            ("ci.yml", "include: [a.yml]\nstages: [test]"),
            ("pods.yaml", "kind: Pod\n---\nkind: Service"),
            ("stack.yaml", "Resources: { a: !Ref b }"),
            ("play.yml", "- hosts: all\n  tasks: []"),
            ("Chart.yaml", "name: a\nversion: 1.2.3"),
        ];
        for (name, text) in others {
            assert!(!is_sequence(name.as_ref(), text.as_bytes()), "{text}");
        }
    }
}
