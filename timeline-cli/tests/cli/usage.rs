use crate::run::{command, run};

#[test]
fn every_commands_help_has_an_example() {
    let help = run(&["--help"], "").out;
    let commands = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = commands.filter(|&name| name != "help").collect();
    assert!(commands.contains(&"check"));
    for name in commands {
        let help = run(&[name, "--help"], "").out;
        assert!(
            help.split_once("Example")
                .is_some_and(|(_, rest)| rest.contains(&format!("timeline {name}"))),
            "{help}"
        );
    }
}

#[test]
fn wrong_call_exits_with_2_and_bad_input_with_1() {
    for arguments in [
        &[][..],
        &["chek"],
        &["check"],
        &["info", "-", "--format", "xml"],
        &["info", "-", "--bind", "hero"],
    ] {
        let ran = run(arguments, "");
        assert_eq!((ran.status, ran.out.as_str()), (2, ""), "{arguments:?}");
    }
    for arguments in [["info", "absent.yaml"], ["info", "assets"], ["check", "assets/chime.wav"]] {
        let ran = run(&arguments, "");
        assert_eq!((ran.status, ran.out.as_str()), (1, ""), "{arguments:?}");
    }
}

#[test]
fn closed_pipe_ends_a_command_quietly() {
    let mut child = command(".", &["info", "-"]).spawn().unwrap();
    drop(child.stdout.take());
    std::io::Write::write_all(&mut child.stdin.take().unwrap(), b"name: a").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[cfg(unix)]
#[test]
fn edit_starts_the_editor_that_is_named_after_the_command_or_says_that_there_is_none() {
    use std::{fs, os::unix::fs::symlink, process::Command};

    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let command = folder.path().join("acme");
    fs::hard_link(env!("CARGO_BIN_EXE_timeline"), &command).unwrap();
    let edit = || {
        let arguments = ["edit", "--mute", "--root", ".", "new scene.yaml"];
        Command::new(&command).args(arguments).env("PATH", folder.path()).output().unwrap()
    };
    let refused = edit();
    assert_eq!(refused.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("`acme-editor` is neither beside"));

    symlink("/bin/echo", folder.path().join("acme-editor")).unwrap();
    assert_eq!(String::from_utf8_lossy(&edit().stdout), "--mute --root . -- new scene.yaml\n");
}
