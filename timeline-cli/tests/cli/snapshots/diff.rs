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

fn sound(name: &str) -> Vec<u8> {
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
        project.write("sounds/line.wav", sound("latch.wav"));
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
            let status = Command::new("git").current_dir(self.0.path()).args(*arguments).status();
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

    project.write("sounds/line.wav", sound("footstep.wav"));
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
