//! Writes data as YAML in the style of a hand-written sequence: short maps and lists on one line.

use crate::document::Value;

const WIDTH: usize = 120;

/// A whole file. `top` is a map.
pub(super) fn file(comment: &str, top: &Value) -> String {
    let mut text = format!("# {}\n", crate::document::escape_controls(comment));
    for (key, value) in top.as_map().into_iter().flatten() {
        let is_section = value.as_map().is_some() || value.as_list().is_some();
        text += if is_section { "\n" } else { "" };
        entry(&mut text, key, value, 0, is_section);
    }
    text
}

/// Writes `key: value` from where the line stands, which is `indent` columns in.
fn entry(text: &mut String, key: &str, value: &Value, indent: usize, as_block: bool) {
    let key = scalar(key);
    match line(value, WIDTH.saturating_sub(indent + key.len() + 2)).filter(|_| !as_block) {
        Some(line) => *text += &format!("{key}: {line}\n"),
        None => {
            *text += &format!("{key}:\n{:1$}", "", indent + 2);
            block(text, value, indent + 2);
        }
    }
}

fn block(text: &mut String, value: &Value, indent: usize) {
    let margin =
        |text: &mut String, place: usize| *text += &" ".repeat(if place == 0 { 0 } else { indent });
    if let Some(map) = value.as_map() {
        for (place, (key, value)) in map.iter().enumerate() {
            margin(text, place);
            entry(text, key, value, indent, false);
        }
    }
    for (place, item) in value.as_list().into_iter().flatten().enumerate() {
        margin(text, place);
        *text += "- ";
        match line(item, WIDTH.saturating_sub(indent + 2)) {
            Some(line) => *text += &format!("{line}\n"),
            None => block(text, item, indent + 2),
        }
    }
}

/// The value on one line, if it is a scalar or is short. A list of maps has a line for each.
fn line(value: &Value, room: usize) -> Option<String> {
    let (ends, parts): ([&str; 2], Option<Vec<String>>) = match value {
        Value::Null => return Some("null".to_owned()),
        Value::Bool(spelling) | Value::Number(spelling) => return Some(spelling.to_string()),
        Value::Text(text) => return Some(scalar(text)),
        Value::List(items) if items.is_empty() => return Some("[]".to_owned()),
        Value::Map(map) if map.is_empty() => return Some("{}".to_owned()),
        Value::List(items) => (
            ["[", "]"],
            items.iter().map(|item| line(item, room).filter(|_| item.as_map().is_none())).collect(),
        ),
        Value::Map(map) => (
            ["{ ", " }"],
            map.iter()
                .map(|(key, value)| Some(format!("{}: {}", scalar(key), line(value, room)?)))
                .collect(),
        ),
    };
    Some(format!("{}{}{}", ends[0], parts?.join(", "), ends[1])).filter(|line| line.len() <= room)
}

/// Text that stays the same text, in a block and between brackets alike.
fn scalar(text: &str) -> String {
    let is_plain = text
        .starts_with(|c: char| c.is_alphanumeric() || c == '_' || c == '.' || c == '/')
        && text.chars().all(|c| c.is_alphanumeric() || " _-./()+".contains(c))
        && serde_yaml::to_string(text).is_ok_and(|written| written.trim_end_matches('\n') == text);
    if is_plain {
        return text.to_owned();
    }
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control()
            || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') =>
        {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
