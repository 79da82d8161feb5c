//! No output costs the user a file.

use std::fs;

use crate::project::{PROP, SIGNAL, Site, model};

fn sound() -> Vec<u8> {
    let site = Site::with(&[("s.yaml", "duration: 0.01")]);
    site.passes("render s.yaml -o a.wav");
    site.read("a.wav")
}

#[test]
fn output_never_replaces_what_any_sequence_can_read() {
    let site = Site::with(&[
        (
            "top.yaml",
            "{ locale: en, tracks: [{ type: control, clips: [{ sequence: { en: en.yaml, fr: fr.yaml } }] }] }",
        ),
        ("en.yaml", "tracks: [{ type: audio, clips: [{ file: { en: en.wav, de: de.wav } }] }]"),
        (
            "fr.yaml",
            "tracks: [{ type: audio, clips: [{ file: fr.wav }] }, { type: audio, muted: true, clips: [{ file: muted.wav }] }]",
        ),
        ("other/s.yaml", "tracks: [{ type: audio, clips: [{ file: ../other.wav }] }]"),
        ("prop.yaml", PROP),
        ("prop.gltf", &model("p.bin", "my%20skin.png")),
    ]);
    let sounds = ["en.wav", "de.wav", "fr.wav", "muted.wav", "other.wav", "free.wav"];
    let sound = sound();
    sounds.iter().for_each(|name| site.write(name, &sound));
    site.write("my skin.png", b"\x89PNG");
    for name in &sounds[..5] {
        site.refuses(
            &format!("render top.yaml -o ./{name} --rate 8000"),
            "will not be written over",
        );
        assert_eq!(site.read(name), sound);
    }
    for sequence in ["prop.yaml", "top.yaml"] {
        let ran = crate::run::run_in(site.path(""), &["render", sequence, "-o", "my skin.png"], "");
        assert!(ran.err.contains("reads `my skin.png`"), "{ran:?}");
    }
    site.passes("render top.yaml -o free.wav --rate 8000");
    assert_ne!(site.read("free.wav"), sound);
}

#[test]
fn output_replaces_only_its_own_sort() {
    let line = "tracks: [{ type: subtitle, clips: [{ text: Hi, duration: 0.1 }] }]";
    let site = Site::with(&[
        ("s.yaml", line),
        ("t.yaml", SIGNAL),
        ("edit.otio", r#"{ "OTIO_SCHEMA": "Track.1", "kind": "Video", "children": [] }"#),
    ]);
    let formats = ["wav", "glb", "gif", "png", "svg", "srt", "vtt"];
    let renders = formats.map(|it| format!("render s.yaml --size 16x16 -o out.{it}"));
    let others = ["test -u s.yaml --junit out.xml", "import edit.otio --force -o out.yaml"];
    for line in renders.iter().map(String::as_str).chain(others) {
        let name = line.rsplit(' ').next().unwrap();
        site.write(name, "my: notes");
        site.refuses(line, "will not be written over");
        assert_eq!(site.read(name), b"my: notes");
        site.write(name, "");
        site.passes(line);
        site.passes(line);
    }
    site.refuses("test -u --junit t.yaml s.yaml", "will not be written over");
    site.refuses("test t.yaml --junit t.yaml", "will not be written over");
    assert_eq!(site.read("t.yaml"), SIGNAL.as_bytes());
}

#[cfg(unix)]
#[test]
fn write_follows_no_link_out_of_the_project() {
    let site = Site::with(&[("a.yaml", SIGNAL), ("b/b.yaml", SIGNAL), ("c/c.yaml", SIGNAL)]);
    site.link("snapshots/a.snap.yaml", "../../outside/notes.txt");
    site.link("b/snapshots", "../../outside");
    site.link("c/snapshots/c.snap.yaml", "../c.yaml");
    site.link("out.svg", "../outside/new.svg");
    site.link("build", "../outside");
    let lines = [
        "test a.yaml",
        "test -u a.yaml",
        "test -u b",
        "render a.yaml -o out.svg",
        "render a.yaml -o build/a.svg",
        "test c --junit build/reports/a.xml",
        "new build/more/new.yaml",
    ];
    lines.iter().for_each(|line| site.refuses(line, "--root"));
    site.refuses("test -u c", "is not a snapshot");
    assert_eq!(fs::read_dir(site.path("../outside")).unwrap().count(), 1);
    assert_eq!(site.read("../outside/notes.txt"), crate::project::SECRET.as_bytes());
    site.passes("render a.yaml -o out.svg --root ../outside");
    assert!(site.path("../outside/new.svg").exists());
}

#[cfg(unix)]
#[test]
fn interrupt_leaves_no_draft_and_a_later_write_clears_what_a_kill_left() {
    use std::{os::unix::process::ExitStatusExt, process::Command, thread, time::Duration};
    let long = "tracks: [{ type: audio, clips: [{ file: a.wav, loop: true, duration: 7200 }] }]";
    let site = Site::with(&[("s.yaml", long), ("out/.keep", "")]);
    site.write("a.wav", sound());
    let drafts = || fs::read_dir(site.path("out")).unwrap().count() - 1;
    for (signal, left) in [(15, 0), (2, 0), (9, 1)] {
        let render = ["render", "s.yaml", "-o", "out/s.wav"];
        let mut child = crate::run::command(site.path(""), &render).spawn().unwrap();
        while drafts() == 0 {
            assert_eq!(child.try_wait().unwrap(), None);
            thread::sleep(Duration::from_millis(5));
        }
        let kill = format!("kill -{signal} {}", child.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert_eq!((child.wait().unwrap().signal(), drafts()), (Some(signal), left));
    }
    site.passes("render s.yaml -o out/s.wav --to 0.01");
    assert!(drafts() == 1 && site.path("out/s.wav").exists());
}

#[test]
fn prune_deletes_only_what_is_known_to_be_stale() {
    let tests = "{ duration: 2, tests: [{ name: one }, { name: two, until: 1 }] }";
    let site = Site::with(&[("s.yaml", tests), ("gone.yaml", SIGNAL)]);
    site.passes("test -u");
    site.write("snapshots/theirs.snap.yaml", "another: program");
    let stored = || fs::read_dir(site.path("snapshots")).unwrap().count();
    for slip in [tests.replace("tests", "test"), tests.replace(']', ""), "name: [".into()] {
        site.write("s.yaml", slip);
        site.refuses("test --prune", "s.yaml");
        site.passes("test --prune --filter gone");
        assert_eq!(stored(), 4);
    }
    site.write("s.yaml", "{ duration: 2, tests: [{ name: one }] }");
    fs::remove_file(site.path("gone.yaml")).unwrap();
    site.passes("test --prune");
    assert!(stored() == 2 && site.path("snapshots/s@one.snap.yaml").exists());
}
