//! Imports point one way.

use std::path::Path;

/// Each crate's modules, lowest first. A timeline is an asset and holds assets, so those two are one layer.
const LAYERS: [(&str, &[&str]); 2] = [
    ("timeline-core", &["prefetch", "time", "curve", "graph", "asset+timeline", "director"]),
    (
        "timeline-tracks",
        &[
            "threads", "scene", "document", "kind", "tracks", "animator", "sequence", "stage",
            "files", "builder", "edit", "explain", "testing",
        ],
    ),
];

/// The code of a module and all below it, without comments and unit tests.
fn code_of(path: &Path, found: &mut Vec<(String, String)>) {
    if path.file_stem().is_some_and(|stem| stem == "test") {
        return;
    }
    if let Ok(entries) = std::fs::read_dir(path) {
        entries.for_each(|entry| code_of(&entry.unwrap().path(), found));
    } else if let Ok(text) = std::fs::read_to_string(path) {
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        found.push((path.display().to_string(), code.collect::<Vec<_>>().join("\n")));
    }
}

/// The first step of each path that begins with `crate::`, also inside `crate::{…}`.
fn imports(code: &str) -> Vec<String> {
    let word = |text: &str| {
        text.trim_start()
            .chars()
            .take_while(|c| c.is_alphanumeric() || *c == '_')
            .collect::<String>()
    };
    let mut names = Vec::new();
    for rest in code.split("crate::").skip(1) {
        names.push(word(rest));
        let mut depth = 0;
        for (at, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match depth {
                0 => break,
                1 if c == '{' || c == ',' => names.push(word(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    names
}

#[test]
fn grouped_imports_are_seen() {
    let mut names = imports("use crate::{a::{b, c}, d};\nfn f() { crate::e::g() }");
    names.retain(|name| !name.is_empty());
    assert_eq!(names, ["a", "d", "e"]);
}

#[test]
fn no_layer_imports_from_one_above_it() {
    let mut faults = Vec::new();
    for (package, layers) in LAYERS {
        let level_of =
            |name: &str| layers.iter().position(|layer| layer.split('+').any(|it| it == name));
        let source = timeline_fixtures::path("..").join(package).join("src");
        for entry in std::fs::read_dir(&source).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_str().unwrap();
            let Some(level) = level_of(name) else {
                assert_eq!(name, "lib", "{package} has a module that is in no layer");
                continue;
            };
            let mut files = Vec::new();
            code_of(&path, &mut files);
            for (file, code) in files {
                let above =
                    imports(&code).into_iter().filter(|import| level_of(import) > Some(level));
                faults.extend(above.map(|import| format!("{file} imports {import}")));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn no_crate_depends_on_one_above_it() {
    let crates = ["core", "document", "pose", "model", "tracks", "render", "cli"];
    for (level, name) in crates.into_iter().enumerate() {
        let manifest = timeline_fixtures::path("..").join(format!("timeline-{name}/Cargo.toml"));
        let text = std::fs::read_to_string(manifest).unwrap();
        let uses =
            |other: &str| text.lines().any(|it| it.starts_with(&format!("timeline-{other}")));
        assert!(level == 0 || crates[..level].iter().any(|below| uses(below)), "{name}");
        assert_eq!(crates[level..].iter().find(|above| uses(above)), None, "{name}");
    }
}
