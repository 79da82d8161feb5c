//! `timeline diff`.

use std::{fs, process::Command};

use super::{Project, assert_says};
use crate::run::{Ran, run_in};

const SCENE: &str = "
fps: 10
include: cast.yaml
tracks:
  - { type: audio, clips: [{ id: l1, file: ../sounds/line.wav, start: 0.2 }] }
  - { type: subtitle, clips: [{ during: l1, text: Hello }], markers: [{ name: done, time: l1.end }] }
  - { type: control, clips: [{ sequence: parts/shot.yaml }] }
";
const SHOT: &str =
    "{ actors: { cam: }, tracks: [{ type: camera, clips: [{ actor: cam, duration: 0.3 }] }] }";

fn asset(name: &str) -> Vec<u8> {
    fs::read(timeline_fixtures::path("assets").join(name)).unwrap()
}

impl Project {
    fn scene() -> Self {
        let cast = "actors: { cam: { position: [0, 1, 5], camera: { fov: 40 } } }";
        let project = Self::new(&[
            ("cut/a.yaml", SCENE),
            ("cut/cast.yaml", cast),
            ("cut/parts/shot.yaml", SHOT),
        ]);
        project.write("sounds/line.wav", asset("latch.wav"));
        project
    }

    #[track_caller]
    fn diff(&self, arguments: &[&str], status: i32) -> Ran {
        let ran = run_in(self.0.path(), &[&["diff"], arguments].concat(), "");
        assert_eq!(ran.status, status, "{}{}", ran.out, ran.err);
        ran
    }

    /// Commits all its files, or returns false where there is no git.
    fn commit(&self) -> bool {
        self.commit_in(".")
    }

    /// The same for a repository in one of its folders.
    fn commit_in(&self, folder: &str) -> bool {
        let commit = [
            "-c",
            "user.name=a",
            "-c",
            "user.email=a@example.com",
            "-c",
            "commit.gpgsign=false",
            "commit",
            "-qm",
            "a",
        ];
        [&["init", "-q"][..], &["add", "-A"], &commit].iter().all(|arguments| {
            let status = Command::new("git")
                .current_dir(self.0.path().join(folder))
                .args(*arguments)
                .status();
            status.inspect(|status| assert!(status.success())).is_ok()
        })
    }
}

#[test]
fn exit_status_says_whether_anyone_could_tell_only_when_asked() {
    let project = Project::scene();
    project.write("cut/b.yaml", SCENE.replace("0.2", "200ms"));
    assert_eq!(project.diff(&["cut/a.yaml", "cut/b.yaml", "--exit-code"], 0).out, "no changes\n");
    project.write("cut/b.yaml", SCENE.replace("0.2", "0.6"));
    let cause =
        "line `l1` starts 0.4 s later; 1 clip and 1 marker follow it; the scene is 0.4 s longer";
    assert_says(
        &project.diff(&["cut/a.yaml", "cut/b.yaml"], 0).out,
        &[&format!("cut/b.yaml\n  {cause}\n")],
    );
    project.diff(&["cut/a.yaml", "cut/b.yaml", "--exit-code"], 1);

    let json = &project.diff(&["cut/a.yaml", "cut/b.yaml", "--format", "json"], 0).json()[0];
    let change = &json["sequences"][0]["changes"][0];
    assert_eq!(
        (&json["differs"], &change["kind"], &change["text"]),
        (&true.into(), &"retime".into(), &cause.into())
    );
    let markdown = project.diff(&["cut/a.yaml", "cut/b.yaml", "--format", "markdown"], 0).out;
    assert_says(&markdown, &[&format!("### `cut/b.yaml`\n\n- {cause}\n")]);

    project.diff(&["cut/a.yaml"], 2);
    project.write("cut/b.yaml", "duraton: 1");
    assert_says(&project.diff(&["cut/a.yaml", "cut/b.yaml"], 1).err, &["cut/b.yaml:1:1"]);
}

#[test]
fn revision_supplies_its_own_assets_includes_and_nested_sequences() {
    let project = Project::scene();
    project.write("cut/gone.yaml", "{ duration: 1, tracks: [] }");
    if !project.commit() {
        return;
    }
    assert_eq!(
        project.diff(&["--rev", "HEAD", "--exit-code"], 0).out,
        "no changes in 3 sequences\n"
    );

    project.write("sounds/line.wav", asset("footstep.wav"));
    project.write("cut/cast.yaml", project.read("cut/cast.yaml").replace("40", "30"));
    project.write("cut/parts/shot.yaml", SHOT.replace("0.3", "0.2"));
    project.write("cut/new.yaml", "{ duration: 1, tracks: [] }");
    fs::remove_file(project.0.path().join("cut/gone.yaml")).unwrap();
    let out = project.diff(&["--rev", "HEAD", "cut", "--exit-code"], 1).out;
    let lines: Vec<_> = out.lines().collect();
    assert_eq!(
        lines[..4],
        [
            "cut/a.yaml",
            "  sound `../sounds/line.wav` has changed",
            "  in `parts/shot.yaml`: shot `cam` at 0 s is trimmed by 0.1 s at its end; the scene is 0.1 s shorter",
            "  camera `cam` has `30` in place of `40` for `camera.fov`",
        ]
    );
    let rest = [
        "line `l1` is 0.07 s shorter, as its source is",
        "gone.yaml\n  the sequence is gone",
        "new.yaml\n  the sequence is new",
    ];
    assert_says(&out, &rest);
    assert_says(&project.diff(&["--rev", "nowhere"], 1).err, &["no revision `nowhere`"]);
    assert_says(&project.diff(&["--rev=--output=x", "cut/a.yaml"], 1).err, &["no revision"]);
    assert_says(
        &project.diff(&["--rev", "HEAD", "cut/typo.yaml"], 1).err,
        &["now or at that revision"],
    );
}

#[test]
fn revision_has_its_own_commit_of_a_submodule() {
    let project = Project::scene();
    if !project.commit_in("sounds") || !project.commit() {
        return;
    }
    project.diff(&["--rev", "HEAD", "--exit-code"], 0);
    project.write("sounds/line.wav", asset("footstep.wav"));
    project.commit_in("sounds");
    assert_says(
        &project.diff(&["--rev", "HEAD", "--exit-code"], 1).out,
        &["line.wav` has changed"],
    );
}

#[test]
#[cfg(unix)]
fn revision_follows_a_folders_link_as_it_was_then() {
    let project = Project::scene();
    let link = project.0.path().join("sounds");
    fs::rename(&link, project.0.path().join("v1")).unwrap();
    project.write("v2/line.wav", asset("footstep.wav"));
    std::os::unix::fs::symlink("v1", &link).unwrap();
    if !project.commit() {
        return;
    }
    fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink("v2", &link).unwrap();
    assert_says(
        &project.diff(&["--rev", "HEAD", "--exit-code"], 1).out,
        &["line.wav` has changed"],
    );
}

#[test]
fn line_ends_that_a_checkout_would_convert_are_no_change() {
    let text = "{ actors: { a: { model: a.gltf } }, duration: 1 }";
    let model = "{ \"asset\": { \"version\": \"2.0\" },\n\"nodes\": [{}] }\n";
    let project = Project::new(&[
        ("a.yaml", text),
        ("a.gltf", model),
        (".gitattributes", "*.gltf text eol=crlf"),
    ]);
    if project.commit() {
        assert_eq!(project.diff(&["--rev", "HEAD"], 0).out, "no changes\n");
    }
}

#[test]
fn revision_reads_nothing_outside_the_project() {
    let (project, outside) =
        (Project::scene(), Project::new(&[("cast.yaml", "actors: { secret: }")]));
    let path = outside.0.path().join("cast.yaml");
    project.write("cut/a.yaml", format!("{{ include: {path:?}, tracks: [] }}"));
    if !project.commit() {
        return;
    }
    project.write("cut/a.yaml", "tracks: []");
    let ran = project.diff(&["--rev", "HEAD", "cut/a.yaml"], 0);
    assert!(!ran.out.contains("secret") && !ran.err.contains("secret"), "{ran:?}");
    assert_says(&ran.err, &["outside the project"]);
    let root = outside.0.path().to_str().unwrap();
    assert_says(
        &project.diff(&["--rev", "HEAD", "cut/a.yaml", "--root", root], 0).out,
        &["actor `secret` is removed"],
    );
}

const SHOTS: &str = "
fps: 5
actors:
  hero: { model: hero.glb, animator: idle }
  unseen: { position: [0, 0, 90] }
  wide: { position: [0, 1, 6], camera: { fov: 40 } }
  close: { position: [0, 1.5, 2], camera: { fov: 40 } }
tracks: [{ type: camera, clips: [{ actor: wide, duration: 0.4 }, { actor: close, duration: 0.6 }] }]
";

fn shots() -> Project {
    let project = Project::new(&[("a.yaml", SHOTS)]);
    project.write("hero.glb", asset("character.glb"));
    project
}

#[test]
fn picture_has_a_row_for_each_shot_that_changed_and_none_for_a_delay_or_what_is_out_of_view() {
    let project = shots();
    let drawn = |from: &str, to: &str| {
        project.write("b.yaml", SHOTS.replace(from, to));
        let arguments =
            ["a.yaml", "b.yaml", "-o", "shots.png", "--size", "64x36", "--format", "markdown"];
        let out = project.diff(&arguments, 0).out;
        let png = fs::read(project.0.path().join("shots.png")).unwrap();
        let height = u32::from_be_bytes(png[20..24].try_into().unwrap());
        let shots: Vec<_> =
            out.lines().filter(|it| it.starts_with("- shot")).map(String::from).collect();
        (
            height / (36 + 32),
            out.contains("](<shots.png>)"),
            shots.last().cloned().unwrap_or_default(),
        )
    };
    assert_eq!(drawn("0.4", "0.8"), (1, true, "- shot `wide` at 0 s is 0.4 s longer".into()));
    assert_eq!(drawn("idle", "wave"), (2, true, "- shot `close` at 0.4 s looks different".into()));
    assert_eq!(drawn("90", "91"), (0, false, String::new()));
    project.diff(&["a.yaml", "b.yaml", "-o", "a.yaml"], 2);
}

#[test]
fn model_counts_as_changed_if_it_looks_different_though_no_frame_does() {
    let model = r#"{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "buffers": [{ "uri": "sail.bin", "byteLength": 40 }], "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] }] }"#;
    let project = Project::new(&[]);
    let write = |folder: &str, tip: f32, unused: f32| {
        project.write(&format!("{folder}/a.yaml"), "actors: { sail: { model: sail.gltf } }");
        project.write(&format!("{folder}/sail.gltf"), model);
        let numbers = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, tip, 1.0, 0.0, unused];
        project.write(&format!("{folder}/sail.bin"), numbers.map(f32::to_le_bytes).concat());
    };
    let arguments = ["old/a.yaml", "new/a.yaml", "--exit-code"];
    write("old", 0.0, 0.0);
    write("new", 1.0, 0.0);
    assert_says(
        &project.diff(&arguments, 1).out,
        &["file `sail.bin` has changed", "looks different"],
    );
    write("new", 0.0, 1.0);
    assert_says(&project.diff(&arguments, 0).out, &["no viewer or host could tell"]);
}
