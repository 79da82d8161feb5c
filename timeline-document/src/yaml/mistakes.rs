//! Valid YAML that is probably not what its author meant.

use super::{Span, Text, outline::Nodes, plain_value};
use crate::{Diagnostic, Diagnostics, Problem, Value, decimal_comma, quote};

/// Whether only a comma stands between two plain scalars.
fn touch(nodes: &Nodes, before: usize, after: usize) -> bool {
    let (first, second) = (nodes.list[before].span, nodes.list[after].span);
    first.line == second.line && first.column + first.width + 1 == second.column
}

/// For `0,5`, which the comma split into two plain scalars: its place, the number meant, and the fault.
pub(super) fn split_number(
    nodes: &Nodes,
    before: usize,
    after: usize,
) -> Option<(Span, String, Problem)> {
    let (whole, fraction) = (nodes.plain(before)?, nodes.plain(after)?);
    let last_word = whole.rsplit([' ', '+', '-']).next()?;
    if !touch(nodes, before, after) || !last_word.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let (first, second) = (nodes.list[before].span, nodes.list[after].span);
    let span = Span { width: first.width + 1 + second.width, ..first };
    Some((span, format!("{whole}.{fraction}"), decimal_comma(&format!("{whole},{fraction}"))?))
}

/// `[0, 22,5, 0]` is four numbers to YAML, so three angles would pass for a quaternion. It shows by
/// the one comma that lacks a space; in minified JSON they all do.
pub(super) fn split_angle(nodes: &Nodes, list: usize) -> Option<(Span, Problem)> {
    if nodes.list.len() != list + 5 || nodes.children(list).count() != 4 {
        return None;
    }
    let mut tight = (list + 1..list + 4).filter(|&item| touch(nodes, item, item + 1));
    let item = tight.next().filter(|_| tight.next().is_none())?;
    let (span, _, problem) = split_number(nodes, item, item + 1)?;
    let hint = "write a decimal point, or a space after the comma if these are two numbers";
    nodes.plain(item + 1).filter(|it| *it != "0" && !it.contains('.'))?;
    Some((span, problem.with_hint(hint)))
}

/// In `{ line: Halt, friend }` the comma ends the text, and leaves a `key` with no colon.
pub(super) fn cut_at_comma(
    text: &Text,
    nodes: &Nodes,
    before: usize,
    key: usize,
) -> Option<Problem> {
    /// Only a program writes a longer line, and a column of one is slow to find.
    const FURTHEST: u32 = 4096;
    let kept = nodes.plain(before).filter(|kept| !kept.is_empty())?;
    let lost = nodes.plain(key).filter(|_| nodes.plain(key + 1) == Some(""))?;
    let sign_after = |node: usize| {
        let Span { line, column, width } =
            Some(nodes.list[node].span).filter(|it| it.column <= FURTHEST)?;
        Some(text.line(line).chars().skip((column + width) as usize).find(|c| !c.is_whitespace()))
    };
    (sign_after(before)? == Some(',') && sign_after(key)? != Some(':')).then(|| {
        let cause =
            format!("the comma ends the text at {}, and makes {} a key", quote(kept), quote(lost));
        Problem::new(cause).with_hint("put the whole text in quotes, or a colon after the key")
    })
}

/// In `text: Go to room #3` and `colour: #ff0000` the `#` begins a comment. A comment that is meant
/// as one has a space after the `#`, or is set further off.
pub(super) fn cut_at_hashes(text: &Text, nodes: &Nodes) -> Vec<Diagnostic> {
    let lines = (1..).zip(text.text.lines());
    let cut = |(line, content): (u32, &str)| {
        // The last scalar of a line is the only one that a comment can follow.
        let node = nodes.list.partition_point(|node| node.span.line <= line).checked_sub(1)?;
        let (span, kept) = (nodes.list[node].span, nodes.plain(node)?);
        let key = nodes.list.get(node.checked_sub(1)?).filter(|_| span.line == line)?;
        let end = if kept.is_empty() {
            key.span.column + key.span.width + 1
        } else {
            span.column + span.width
        };
        let lost = content[content.char_indices().nth(end as usize)?.0..].strip_prefix(" #")?;
        let is_prose = nodes.plain(node - 1) == Some("text");
        let is_cut = match plain_value(kept) {
            _ if lost.trim_start() != lost || lost.is_empty() => false,
            Value::Null => lost.trim_end().bytes().all(|byte| byte.is_ascii_hexdigit()),
            _ if is_prose => true,
            Value::Text(_)
                if kept.starts_with(|c: char| c.is_ascii_digit()) && !kept.contains(' ') =>
            {
                false
            }
            Value::Text(_) => {
                lost.starts_with(|c: char| c.is_ascii_digit())
                    || (kept.contains(' ') && !kept.contains(['+', '-']))
            }
            _ => false,
        };
        is_cut.then(|| {
            let cause = format!(
                "{} is a comment, so it is no part of this value",
                quote(&format!("#{lost}"))
            );
            let problem = Problem::new(cause)
                .with_hint("put the whole text in quotes, or a space after the `#`");
            let span = Span { line, column: end + 1, width: 1 + lost.chars().count() as u32 };
            Diagnostic::warning(&text.top, problem).with_location(text.location(span))
        })
    };
    if !text.text.contains(" #") {
        return Vec::new();
    }
    lines
        .filter(|(_, content)| content.contains(" #"))
        .filter_map(cut)
        .take(Diagnostics::KEPT)
        .collect()
}
