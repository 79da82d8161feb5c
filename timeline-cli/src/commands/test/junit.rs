//! Results as JUnit XML: a suite for each sequence, and a case for each of its tests.

use std::{
    fmt::{self, Display, Formatter, Write},
    time::Duration,
};

use timeline_tracks::document::escape_controls;

use super::report::{TestResult, Verdict};
use crate::{failure::Failure, output::Output};

pub(super) fn write(output: &Output, results: &[TestResult]) -> Result<(), Failure> {
    // CI jobs name a folder for reports that nothing has made yet.
    output.create_folders()?;
    output.write(|out| Ok(write!(out, "{}", Xml(results))?))
}

struct Xml<'a>(&'a [TestResult]);

impl Display for Xml<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(f, r#"<testsuites name="timeline" {}>"#, totals(self.0))?;
        for suite in self.0.chunk_by(|a, b| a.file == b.file) {
            writeln!(f, r#"  <testsuite name="{}" {}>"#, Text(&suite[0].file), totals(suite))?;
            suite.iter().try_for_each(|result| case(f, result))?;
            writeln!(f, "  </testsuite>")?;
        }
        writeln!(f, "</testsuites>")
    }
}

fn totals(results: &[TestResult]) -> String {
    let failures = results.iter().filter(|it| matches!(it.verdict, Verdict::Failed(_))).count();
    let errors = results.iter().filter(|it| matches!(it.verdict, Verdict::Error(_))).count();
    let time = results.iter().map(|result| result.elapsed).sum::<Duration>().as_secs_f64();
    format!(r#"tests="{}" failures="{failures}" errors="{errors}" time="{time:.3}""#, results.len())
}

fn case(f: &mut Formatter, result: &TestResult) -> fmt::Result {
    let (file, name, time) = (Text(&result.file), Text(&result.name), result.elapsed.as_secs_f64());
    writeln!(
        f,
        r#"    <testcase classname="{file}" name="{name}" file="{file}" time="{time:.3}">"#
    )?;
    let fault = match &result.verdict {
        Verdict::Passed(_) => None,
        Verdict::Failed(details) => Some(("failure", details)),
        Verdict::Error(details) => Some(("error", details)),
    };
    if let Some((tag, details)) = fault {
        let message = details.lines().take(2).map(str::trim).collect::<Vec<_>>().join("; ");
        writeln!(f, r#"      <{tag} message="{}">{}</{tag}>"#, Text(&message), Text(details))?;
    }
    if !result.warnings.is_empty() {
        writeln!(f, "      <system-err>{}</system-err>", Text(&result.warnings.join("\n")))?;
    }
    writeln!(f, "    </testcase>")
}

/// Text or an attribute's value. XML has no way to hold most control characters, so they are spelled out.
struct Text<'a>(&'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let lines: Vec<_> = self.0.split('\n').map(escape_controls).collect();
        lines.join("\n").chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\u{fffe}' | '\u{ffff}' => c.escape_unicode().fmt(f),
            _ => f.write_char(c),
        })
    }
}
