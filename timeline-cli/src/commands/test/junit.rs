//! Results as JUnit XML: a suite for each sequence, and a case for each of its tests.

use std::{
    io::{self, Write},
    time::Duration,
};

use timeline_tracks::{document::escape_controls, testing::TestError};

use super::report::{TestResult, details};
use crate::text::escape_markup;

pub(super) fn write(out: &mut dyn Write, results: &[TestResult]) -> io::Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<testsuites name="timeline" {}>"#, totals(results))?;
    for suite in results.chunk_by(|a, b| a.file == b.file) {
        writeln!(out, r#"  <testsuite name="{}" {}>"#, escape(&suite[0].file), totals(suite))?;
        suite.iter().try_for_each(|result| case(out, result))?;
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}

/// A test that ran and did not give what it should is a `failure`. One that could not run is an `error`.
fn tag(error: &TestError) -> &'static str {
    match error {
        TestError::Differs { .. } | TestError::Missing(_) | TestError::Broken { .. } => "failure",
        _ => "error",
    }
}

fn totals(results: &[TestResult]) -> String {
    let tags = || results.iter().filter_map(|it| it.result.as_ref().err()).map(tag);
    let [failures, errors] = ["failure", "error"].map(|tag| tags().filter(|it| *it == tag).count());
    let time = results.iter().map(|result| result.elapsed).sum::<Duration>().as_secs_f64();
    format!(r#"tests="{}" failures="{failures}" errors="{errors}" time="{time:.3}""#, results.len())
}

fn case(out: &mut dyn Write, result: &TestResult) -> io::Result<()> {
    let (file, name, time) =
        (escape(&result.file), escape(&result.name), result.elapsed.as_secs_f64());
    writeln!(
        out,
        r#"    <testcase classname="{file}" name="{name}" file="{file}" time="{time:.3}">"#
    )?;
    if let Err(error) = &result.result {
        let (tag, details) = (tag(error), &details(error));
        let message = details.lines().take(2).map(str::trim).collect::<Vec<_>>().join("; ");
        writeln!(
            out,
            r#"      <{tag} message="{}">{}</{tag}>"#,
            escape(&message),
            escape(details)
        )?;
    }
    if !result.warnings.is_empty() {
        writeln!(out, "      <system-err>{}</system-err>", escape(&result.warnings.join("\n")))?;
    }
    writeln!(out, "    </testcase>")
}

/// Text or an attribute's value. XML has no way to hold most control characters, so they are spelled out.
fn escape(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').map(escape_controls).collect();
    let text = escape_markup(&lines.join("\n")).replace('"', "&quot;");
    text.replace('\u{fffe}', r"\u{fffe}").replace('\u{ffff}', r"\u{ffff}")
}
