//! Results go to standard output and messages to standard error. Neither panics on a closed pipe.

use std::{
    env,
    fmt::Display,
    io::{self, BufWriter, IsTerminal, Write},
};

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use timeline_tracks::document::{Diagnostics, Problem, escape_controls};
pub(crate) use timeline_tracks::testing::{capped, count};

/// Whether a result is printed for a person or for a program.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
}

/// Writes a whole result to standard output.
pub(crate) fn print(result: impl AsRef<[u8]>) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(result.as_ref())?;
    out.flush()
}

/// Writes a whole result that is one line of JSON.
pub(crate) fn print_json(value: &impl Serialize) -> io::Result<()> {
    let mut out = output();
    write_json(&mut out, value).and_then(|()| out.flush())
}

/// Writes a whole result for a person, with the control characters in its lines spelled out.
pub(crate) fn print_lines(lines: &[String]) -> io::Result<()> {
    print(lines.iter().map(|line| format!("{}\n", escape_controls(line))).collect::<String>())
}

/// Buffered standard output. Flush it, or a failed write goes unnoticed.
pub(crate) fn output() -> impl Write {
    BufWriter::new(io::stdout().lock())
}

/// Writes one line of JSON.
pub(crate) fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    let json = serde_json::to_string(value)?;
    if json.is_ascii() && !json.contains('\x7f') {
        return writeln!(out, "{json}");
    }
    // JSON must escape only the first 32 control characters, but terminals obey the others too.
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if c.is_control() {
            escaped += &format!("\\u{:04x}", u32::from(c))
        } else {
            escaped.push(c)
        }
    }
    writeln!(out, "{escaped}")
}

/// Whether messages may be coloured.
pub(crate) fn has_colour() -> bool {
    io::stderr().is_terminal()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Writes a line to standard error, as it is.
pub(crate) fn say(line: impl Display) {
    // With standard error gone there is nobody left to tell.
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Shows errors and warnings with their places.
pub(crate) fn report(diagnostics: &Diagnostics) {
    if !diagnostics.is_empty() {
        say(diagnostics.report().with_colour(has_colour()));
    }
}

pub(crate) fn error(problem: &Problem) {
    say_as("error", "1;31", problem);
}

pub(crate) fn warn(problem: impl Into<Problem>) {
    say_as("warning", "1;33", &problem.into());
}

fn say_as(word: &str, style: &str, problem: &Problem) {
    let word = if has_colour() { format!("\x1b[{style}m{word}\x1b[0m") } else { word.into() };
    say(format_args!("{word}: {}", escape_controls(problem.message())));
    if let Some(hint) = problem.hint() {
        say(format_args!("  hint: {}", escape_controls(hint)));
    }
}

/// A bar on standard error, if that is a terminal. It is cleared when it is dropped.
pub(crate) fn progress(doing: &str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!(
        "{doing} {{wide_bar}} {{percent:>3}}%, {{eta}} left"
    ));
    ProgressBar::new(length)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}
