//! Puts a parser's complaint into the words of the person who typed the file.

use super::{MAX_DEPTH, Span, Text};
use crate::{Diagnostic, Problem, shape};

const PASTED: &str = "text pasted from a web page often has them: retype the spaces";

pub(super) fn too_deep() -> Problem {
    format!("lists and maps are past the limit of {MAX_DEPTH} levels of nesting").into()
}

pub(super) fn slash_comment() -> Problem {
    Problem::new("neither JSON nor YAML has `//` or `/*` comments")
        .with_hint("delete it, begin it with `#`, or make it the value of a key such as `x-note`")
}

/// `innermost` is where the list or map being read began.
pub(super) fn explain(
    text: &Text,
    at: Span,
    complaint: &str,
    innermost: Option<Span>,
) -> Diagnostic {
    let says = |words: &str| complaint.contains(words);
    if says("recursion limit") {
        return text.error(at, too_deep());
    }
    if let Some((span, problem)) = likely_cause(text, at) {
        return text.error(span, problem);
    }
    let is_bracket = |span: &Span| {
        matches!(text.line(span.line).chars().nth(span.column as usize), Some('[' | '{'))
    };
    let bracket = innermost.filter(is_bracket).map(|span| Span { width: 1, ..span });
    let (message, hint) = if says("escape") || says("hexadecimal") {
        (
            "a backslash inside double quotes starts an escape, and this one is unknown",
            "write paths with `/`, or use single quotes",
        )
    } else if says("quoted scalar") && !says("trailing") {
        ("a quote is never closed", "close it, and indent any further lines of the text")
    } else if says("trailing content") {
        ("there is more after the closing quote", "put the whole value in one pair of quotes")
    } else if says("unknown anchor") {
        (
            "this alias has no anchor above it",
            "mark a value with `&name` before `*name` uses it; put text that begins with `*` in quotes",
        )
    } else if says("unexpected character") {
        ("a value cannot begin with this character", "put the value in quotes")
    } else if says("unprintable") || says("control characters") {
        ("there is a control character here", "delete it")
    } else if says("flow") || says("expected ','") || bracket.is_some() {
        let problem = Problem::new("a bracket is not closed, or a comma is missing");
        let hint = "close each `[` and `{`, separate items with commas, and quote text that has `: ` in it";
        let opened = bracket.filter(|opened| opened.line < at.line);
        return text.error(opened.unwrap_or(at), problem.with_hint(hint));
    } else if says("mapping values are not allowed") && text.line(at.line).matches(": ").count() > 1
    {
        ("this value contains `: `, which YAML takes for another key", "put the value in quotes")
    } else if says("mapping values are not allowed") {
        (
            "a key cannot begin here",
            "line it up with the keys beside it, and check that the line above has `: ` after its key",
        )
    } else if says("simple key") || says("expected ':'") {
        (
            "a key on this line or the one before has no colon",
            "write `key: value`, with a space after the colon",
        )
    } else if says("expected key")
        || says("'-' indicator")
        || says("indentation")
        || says("block sequence")
    {
        (
            "this does not line up with what is above it",
            "indent the keys of one map, and the `-` of one list, by the same number of spaces",
        )
    } else {
        return text.error(at, format!("this is not valid YAML: {complaint}"));
    };
    text.error(at, Problem::new(message).with_hint(hint))
}

/// Looks for causes that parsers report only by their effects, at or shortly before `at`.
fn likely_cause(text: &Text, at: Span) -> Option<(Span, Problem)> {
    let lines = (1..).zip(text.text.lines());
    if let Some((line, _)) = lines.clone().find(|(_, line)| line.starts_with("<<<<<<< ")) {
        let problem = Problem::new("the file has an unresolved merge conflict")
            .with_hint("keep one side, and delete the lines of `<`, `=` and `>`");
        return Some((Span { line, column: 0, width: 7 }, problem));
    }
    let is_slashed = |line: &str| ["//", "/*"].iter().any(|it| line.trim_start().starts_with(it));
    let slashes = |(line, content): (u32, &str)| {
        // After a value of JSON, and outside its quotes.
        let is_after_value = |&(at, _): &(usize, &str)| {
            let before = content[..at].trim_end();
            before.ends_with([',', '"', '{', '[', '}', ']']) && before.matches('"').count() % 2 == 0
        };
        let at = match is_slashed(content) {
            true => content.find('/')?,
            false => content.match_indices("//").take(8).find(is_after_value)?.0,
        };
        Some(Span { line, column: content[..at].chars().count() as u32, width: 2 })
    };
    if let Some(span) = lines.clone().take(at.line as usize).find_map(slashes) {
        return Some((span, slash_comment()));
    }
    let is_separator = |c| matches!(c, '\u{85}' | '\u{2028}' | '\u{2029}');
    let separator =
        |(line, content): (u32, &str)| Some((line, content.chars().position(is_separator)? as u32));
    if let Some((line, column)) = lines.clone().take(at.line as usize).find_map(separator) {
        let problem = Problem::new("there is an invisible line separator here");
        return Some((
            Span { line, column, width: 1 },
            problem.with_hint("delete it, or write it as `\\n` inside double quotes"),
        ));
    }
    let mut near = lines.skip(at.line.saturating_sub(2) as usize).take(3);
    near.find_map(|(line, content)| {
        let mark = |before: &str| Span { line, column: before.chars().count() as u32, width: 1 };
        if let Some((before, _)) = content.split_once(":\u{a0}") {
            let problem =
                Problem::new("a no-break space follows this colon, so it does not end a key");
            return Some((mark(before), problem.with_hint(PASTED)));
        }
        if let Some((before, value)) =
            content.split_once(": {").filter(|it| !it.0.contains(['{', '[']))
            && let Some((inside, after)) = value.split_once('}')
            && line == at.line
            && !inside.contains(':')
            && !after.trim().is_empty()
        {
            return Some((mark(&format!("{before}: ")), shape::unquoted_braces()));
        }
        let rest = content.trim_start_matches([' ', '-']);
        let key = rest.trim_start_matches(|c: char| c.is_ascii_lowercase() || c == '_');
        let is_tight = key
            .strip_prefix(':')
            .is_some_and(|value| value.starts_with(|c: char| !c.is_whitespace()));
        if line <= at.line && key.len() < rest.len() && (is_tight || key.starts_with('：')) {
            let problem = Problem::new("a key ends with a plain colon and a space");
            return Some((
                mark(&content[..content.len() - key.len()]),
                problem.with_hint("write `key: value`"),
            ));
        }
        let problem = match rest.chars().next()? {
            _ if rest.trim().is_empty() || rest.trim_start().starts_with('#') => return None,
            '`' if rest.starts_with("```") => {
                Problem::new("this is a Markdown code fence, not YAML")
                    .with_hint("delete the lines of backticks")
            }
            '\t' => Problem::new("this line is indented with a tab")
                .with_hint("YAML indents with spaces only"),
            '\u{a0}' | '\u{3000}' => {
                Problem::new("this line is indented with a no-break or wide space")
                    .with_hint(PASTED)
            }
            _ => return None,
        };
        Some((mark(&content[..content.len() - rest.len()]), problem))
    })
}
