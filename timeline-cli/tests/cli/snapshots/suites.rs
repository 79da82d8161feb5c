//! Finding, choosing and reporting tests.

use super::{Project, assert_says};

const PLAIN: &str = "duration: 1";

#[test]
fn missing_snapshot_fails_and_is_written_only_by_an_update() {
    let project = Project::new(&[("shots/a.yaml", PLAIN), ("shots/a.script.yaml", "[]")]);
    assert_says(
        &project.test(&[], 1).out,
        &["there is no snapshot `shots/snapshots/a.snap.yaml`", "--update"],
    );
    assert_eq!(project.list("shots"), ["a.script.yaml", "a.yaml"]);
    assert_eq!(project.test(&["--update"], 0).out, "created shots/a.yaml\n1 test: 1 created\n");
    assert_eq!(
        project.test(&["shots", "./shots/a.yaml"], 0).out,
        "ok      shots/a.yaml\n1 test: 1 passed\n"
    );
}

#[test]
fn snapshots_of_former_tests_and_sequences_are_reported_and_deleted_only_on_request() {
    let two = "tests: [{ name: one }, { name: two }]";
    let project =
        Project::new(&[("a.yaml", two), ("old/b.yaml", PLAIN), ("snapshots/notes.txt", "mine")]);
    project.test(&["--update"], 0);
    for arguments in [&["--filter", "one"][..], &["--shard", "2/3"], &["a.yaml"]] {
        assert_eq!(project.test(arguments, 0).err, "");
    }
    project.write("a.yaml", "tests: [{ name: one }]");
    std::fs::remove_file(project.0.path().join("old/b.yaml")).unwrap();
    let stale = ["`snapshots/a@two.snap.yaml` is stale", "`old/snapshots/b.snap.yaml` is stale"];
    assert_says(&project.test(&["--update"], 0).err, &stale);
    project.test(&["--deny-warnings"], 1);
    project.test(&["--prune"], 0);
    assert_eq!(project.list("snapshots"), ["a@one.snap.yaml", "notes.txt"]);

    project.write("a.yaml", "tests: [{ name: one }");
    project.test(&["--prune"], 1);
    assert_eq!(project.list("snapshots"), ["a@one.snap.yaml", "notes.txt"]);
}

#[test]
fn shards_share_out_every_test_once() {
    let three = "tests: [{ name: x }, { name: y }, { name: z }]";
    let project = Project::new(&[("a.yaml", three), ("b.yaml", PLAIN), ("c.yaml", three)]);
    project.test(&["--update"], 0);
    let passed = |shard: &str| {
        let out = project.test(&["--promises", "--shard", shard], 0).out;
        out.lines().filter(|line| line.starts_with("ok")).map(String::from).collect::<Vec<_>>()
    };
    let (mut all, mut parts) = (passed("1/1"), ["1/3", "2/3", "3/3"].map(passed).concat());
    all.sort();
    parts.sort();
    assert_eq!((all.len(), &all), (10, &parts));
    assert_eq!(passed("99/99").len(), 0);
    for wrong in ["0/3", "4/3", "1/0", "2", "a/b"] {
        project.test(&["--shard", wrong], 2);
    }
    assert_says(&project.test(&["--filter", "C.yaml::y"], 0).out, &["c.yaml::y\n1 test"]);
    assert_says(&project.test(&["--filter", "nothing"], 1).err, &["no test matches"]);
}

#[test]
fn hostile_names_stay_inside_the_snapshots_folder_and_stay_text() {
    let names = r#"tests: [{ name: "../../out" }, { name: "sub/dir" }, { name: "<b>&\"\e[31m" }]"#;
    let project = Project::new(&[("in/a.yaml", names)]);
    let ran = project.test(&["--update", "--junit", "reports/r.xml"], 0);
    assert_eq!(project.list(""), ["in", "reports"]);
    assert_eq!((project.list("in").len(), project.list("in/snapshots").len()), (2, 3));
    assert!(!ran.out.contains('\x1b'));
    assert_says(&project.read("reports/r.xml"), &[r#"name="&lt;b&gt;&amp;&quot;\u{1b}[31m""#]);
    assert_eq!(project.test(&[], 0).err, "");
}

#[test]
fn one_broken_sequence_stops_no_other_and_junit_tells_errors_from_failures() {
    let project = Project::new(&[("a.yaml", PLAIN), ("b.yaml", PLAIN), ("c.yaml", PLAIN)]);
    project.test(&["--update"], 0);
    project.write("a.yaml", "duraton: 1");
    project.write("b.yaml", "duration: 2");
    assert_says(
        &project.test(&["--junit", "r.xml"], 1).out,
        &["a.yaml:1:1", "ok      c.yaml", "1 passed, 2 failed"],
    );
    assert_says(
        &project.read("r.xml"),
        &[
            r#"<testsuites name="timeline" tests="3" failures="1" errors="1""#,
            "<error message=",
            "<failure message=",
        ],
    );
}

#[test]
fn update_replaces_a_damaged_snapshot_but_not_a_newer_one() {
    let project =
        Project::new(&[("a.yaml", PLAIN), ("snapshots/a.snap.yaml", "<<<<<<< HEAD\nversion: 1\n")]);
    assert_says(&project.test(&[], 1).out, &["snapshots/a.snap.yaml:"]);
    project.test(&["--update"], 0);
    project.write(
        "snapshots/a.snap.yaml",
        project.read("snapshots/a.snap.yaml").replace('\n', "\r\n"),
    );
    project.test(&[], 0);
    project.write("snapshots/a.snap.yaml", "version: 3");
    assert_says(&project.test(&["--update"], 1).out, &["has version 3"]);
    assert_eq!(project.read("snapshots/a.snap.yaml"), "version: 3");
}

#[test]
fn test_that_cannot_be_carried_out_says_why_and_writes_nothing() {
    for (text, words) in [
        ("tests: [{ name: a, select: [camra] }]", "did you mean `camera`?"),
        (
            "tracks: [{ type: signal, markers: [{ type: jump, time: 1, to: 0 }] }]",
            "could never finish",
        ),
        ("{ duration: 10000, tests: [{ name: a, step: 1ms }] }", "limit of a million"),
        ("tests: [{ name: a, script: absent.script.yaml }]", "absent.script.yaml"),
    ] {
        let project = Project::new(&[("a.yaml", text)]);
        assert_says(&project.test(&["--update"], 1).out, &[words]);
        assert_eq!(project.list(""), ["a.yaml"]);
    }
}

#[test]
fn teleport_is_a_warning_with_its_time() {
    let text = "
animations: { far: { duration: 1, channels: [{ property: position, keys: [{ time: 0, value: [2, 0, 0] }] }] } }
actors: { crate: {} }
tracks: [{ type: animation, actor: crate, clips: [{ animation: far, start: 1.5 }] }]";
    let project = Project::new(&[("a.yaml", text)]);
    assert_eq!(
        project.test(&["--update", "--promises"], 0).err,
        "warning: a.yaml: teleport at 1.5 s: actor `crate` moves 2.00 m\n"
    );
    project.test(&["--promises", "--deny-warnings"], 1);
}

#[test]
fn fixtures_match_their_stored_snapshots_and_keep_the_promises() {
    let ran = crate::run::run(&["test", "--promises", "--deny-warnings"], "");
    assert_eq!(ran.status, 0, "{}{}", ran.out, ran.err);
    assert_says(&ran.out, &["ok      demo.yaml\n"]);
}
