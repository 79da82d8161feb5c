//! Nothing from outside the project is read, and a search finds the sequences inside it.

use std::{fs, path::PathBuf};

use crate::run::{Ran, command, run_in};

pub const SIGNAL: &str = "tracks: [{ type: signal, markers: [{ name: a, time: 1 }] }]";
pub const SECRET: &str = "CANARY-0123456789-0123456789-0123456789";
pub const PROP: &str = "{ duration: 1, actors: { p: { model: prop.gltf, animator: null } } }";

/// A folder `project`, and beside it `outside/notes.txt`.
pub struct Site(tempfile::TempDir);

impl Site {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let site = Self(tempfile::tempdir().unwrap());
        fs::create_dir(site.path("")).unwrap();
        for (name, text) in [("../outside/notes.txt", SECRET)].iter().chain(files) {
            site.write(name, text);
        }
        site
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("project").join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    #[cfg(unix)]
    pub fn link(&self, name: &str, target: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }

    pub fn run(&self, line: &str) -> Ran {
        run_in(self.path(""), &line.split(' ').collect::<Vec<_>>(), "")
    }

    #[track_caller]
    pub fn passes(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.status, 0, "{line}: {ran:?}");
        ran.out + &ran.err
    }

    #[track_caller]
    pub fn refuses(&self, line: &str, words: &str) {
        let ran = self.run(line);
        let said = format!("{}{}", ran.out, ran.err);
        assert!(
            ran.status != 0 && said.contains(words) && !said.contains("CANARY"),
            "{line}: {said}"
        );
    }
}

/// A triangle with these files for its buffer and its texture.
pub fn model(buffer: &str, image: &str) -> String {
    serde_json::json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "name": "n", "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": buffer, "byteLength": 36 }],
        "images": [{ "uri": image }],
    })
    .to_string()
}

#[test]
fn path_that_leaves_is_refused_wherever_it_is_written() {
    let site = Site::with(&[(".git/config", SECRET)]);
    let absolute = site.path("../outside/notes.txt").to_str().unwrap().replace('\\', "/");
    let mut paths = vec!["../outside/notes.txt", &absolute, ".git/config"];
    #[cfg(unix)]
    {
        site.link("link.txt", "../outside/notes.txt");
        paths.push("link.txt");
    }
    for path in paths {
        let sequences = [
            format!("include: '{path}'"),
            format!("tracks: [{{ type: control, clips: [{{ sequence: '{path}' }}] }}]"),
            format!("tracks: [{{ type: audio, clips: [{{ file: '{path}' }}] }}]"),
            format!("actors: {{ a: {{ model: '{path}' }} }}"),
        ];
        for sequence in sequences {
            site.write("s.yaml", sequence);
            for line in ["check s.yaml", "eval s.yaml", "test"] {
                site.refuses(line, "--root");
            }
        }
        site.write(
            "s.yaml",
            format!("{{ duration: 1, tests: [{{ name: a, script: '{path}' }}] }}"),
        );
        site.refuses("test -u", "--root");
        site.write("s.yaml", PROP);
        for model in [model(path, "a.png"), model("a.bin", path)] {
            site.write("prop.gltf", model);
            for line in ["check .", "render s.yaml -o out.glb", "info prop.gltf"] {
                site.refuses(line, "--root");
            }
        }
    }
    assert!(!site.path("out.glb").exists());
}

#[test]
fn repository_is_the_project_and_roots_add_to_it() {
    let site = Site::with(&[("scenes/s.yaml", "{ include: ../assets/cast.yaml, duration: 1 }")]);
    site.write("assets/cast.yaml", "labels: { a: 1 }");
    let check = |arguments: &[&str]| {
        command(site.path("scenes"), &[&["check", "s.yaml"], arguments].concat())
    };
    let passes = |check: &mut std::process::Command| check.output().unwrap().status.success();
    site.passes("check scenes/s.yaml");
    assert!(!passes(&mut check(&[])));
    assert!(passes(&mut check(&["--root", "../../outside", "--root", "../assets"])));
    let list = std::env::join_paths([site.path("absent"), site.path("assets")]).unwrap();
    assert!(passes(check(&[]).env("TIMELINE_ROOT", list)));
    site.refuses("check scenes --root absent", "no such folder");
    site.passes("schema --root assets");
    site.passes("--root assets eval scenes/s.yaml");
    site.write(".git", "gitdir: elsewhere");
    assert!(passes(&mut check(&[])));
}

#[test]
fn file_on_the_command_line_is_read_wherever_it_lies() {
    let site = Site::with(&[
        ("s.yaml", "{ duration: 1, actors: { p: } }"),
        ("../outside/s.script.yaml", "[]"),
    ]);
    site.write("../outside/prop.gltf", model("notes.txt", "a.png"));
    site.passes("eval s.yaml --bind p=../outside/prop.gltf --script ../outside/s.script.yaml");
    site.passes("render s.yaml -o ../outside/s.svg");
    site.write("../outside/lib/prop.gltf", model("../notes.txt", "a.png"));
    site.refuses("render s.yaml -o out.glb --bind p=../outside/lib/prop.gltf", "--root");
}

#[cfg(unix)]
#[test]
fn link_that_a_search_or_a_pattern_finds_leaks_nothing() {
    let site = Site::with(&[("../outside/real.yaml", SIGNAL)]);
    site.link("evil.yaml", "../outside/notes.txt");
    site.link("named.yaml", "../outside/real.yaml");
    for line in ["check .", "check evil.yaml", "test", "test evil.yaml"] {
        site.refuses(line, "--root");
    }
    site.passes("check named.yaml");
}

#[test]
fn search_finds_json_sequences_and_passes_over_other_programs_files() {
    let site = Site::with(&[
        ("a.json", r#"{"tracks":[{"type":"signal","markers":[{"name":"a","time":1}]}]}"#),
        ("b.yml", SIGNAL),
        ("a.script.json", "[]"),
        ("package.json", r#"{"name":"game","version":"1.0.0"}"#),
        ("ci/workflow.yml", "name: CI\non: push\njobs: {}"),
        ("node_modules/x/a.yaml", "tracks: nonsense"),
    ]);
    assert!(site.passes("check . --deny-warnings").contains("checked 2 files"));
    assert!(site.passes("test -u").contains("2 tests"));
    // Its snapshot shows what it was.
    site.write("a.json", "{");
    site.refuses("test", "a.json");
}
