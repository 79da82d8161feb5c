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
