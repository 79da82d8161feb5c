use clap::{Arg, CommandFactory};

use crate::Arguments;

/// All of an argument that a caller can rely on.
fn describe(argument: &Arg) -> String {
    let mut words = Vec::from_iter(argument.get_short().map(|short| format!("-{short}")));
    words.extend(argument.get_long().map(|long| format!("--{long}")));
    if argument.get_action().takes_values() {
        let choices: Vec<_> =
            argument.get_possible_values().iter().map(|it| it.get_name().to_owned()).collect();
        let name = argument.get_value_names().map_or(String::new(), |names| names.join(" "));
        words.push(format!("<{}>", if choices.is_empty() { name } else { choices.join("|") }));
        words.extend(argument.get_default_values().iter().map(|it| format!("= {}", it.display())));
    }
    if matches!(argument.get_action(), clap::ArgAction::Append) {
        words.push("(repeats)".into());
    }
    if argument.is_required_set() {
        words.push("(required)".into());
    }
    words.join(" ")
}

#[test]
fn commands_and_flags_are_as_listed() {
    let mut program = Arguments::command();
    program.build();
    let mut lines = Vec::new();
    for command in program.get_subcommands().filter(|command| command.get_name() != "help") {
        let name = command.get_name();
        lines.extend(command.get_arguments().map(|it| format!("{name} {}", describe(it))));
    }
    insta::assert_snapshot!("flags", lines.join("\n"));
}

#[test]
fn a_choice_may_be_typed_in_any_case() {
    let program = Arguments::command();
    let arguments = program.get_subcommands().flat_map(clap::Command::get_arguments);
    let choices = arguments
        .filter(|it| it.get_action().takes_values() && !it.get_possible_values().is_empty());
    let strict = Vec::from_iter(choices.filter(|it| !it.is_ignore_case_set()).map(describe));
    assert!(strict.is_empty(), "{strict:?}");
}
