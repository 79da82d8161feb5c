//! Writes data as YAML for people to read.

use std::sync::Arc;

use super::can_be_plain;
use crate::{Value, diagnostic::is_control, escape_controls};

const WIDTH: usize = 120;

/// Which maps and lists go on one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// All that are short, as in a sequence written by hand. A list of maps has a line for each.
    Compact,
    /// Lists of numbers only.
    Expanded,
}

/// Text that [parses](super::parse) to `value`, with every control character escaped.
pub fn write(value: &Value, layout: Layout) -> String {
    let mut writer = Writer { text: String::new(), layout };
    writer.value(value, 0);
    writer.text
}

/// Any value on one line, as a person would type it between brackets.
pub fn write_line(value: &Value) -> String {
    let text =
        |text: &str| if can_be_plain(text, true) { text.into() } else { double_quoted(text) };
    let list = |parts: &mut dyn Iterator<Item = String>| parts.collect::<Vec<_>>().join(", ");
    match value {
        Value::Null => "null".into(),
        Value::Bool(spelling) | Value::Number(spelling) => spelling.to_string(),
        Value::Text(it) => text(it),
        Value::List(items) => format!("[{}]", list(&mut items.iter().map(write_line))),
        Value::Map(map) if map.is_empty() => "{}".into(),
        Value::Map(map) => {
            let mut entries =
                map.iter().map(|(key, it)| format!("{}: {}", text(key), write_line(it)));
            format!("{{ {} }}", list(&mut entries))
        }
    }
}

/// A sequence under a comment, with its sections set apart. `top` is a map.
#[doc(hidden)]
pub fn write_sequence(comment: &str, top: &Value) -> String {
    let text = format!("# {}\n", escape_controls(comment));
    let mut writer = Writer { text, layout: Layout::Compact };
    for (key, value) in top.as_map().into_iter().flatten() {
        let is_section = value.as_map().is_some() || value.as_list().is_some();
        writer.text += if is_section { "\n" } else { "" };
        writer.entry(key, value, 0, is_section);
    }
    writer.text
}

/// Each method writes from where the line stands, which is `indent` columns in.
struct Writer {
    text: String,
    layout: Layout,
}

impl Writer {
    fn value(&mut self, value: &Value, indent: usize) {
        match self.line(value, WIDTH.saturating_sub(indent)) {
            Some(line) => self.text += &format!("{line}\n"),
            None => self.block(value, indent),
        }
    }

    fn entry(&mut self, key: &str, value: &Value, indent: usize, as_block: bool) {
        let key = spell_key(key, &format!("\n{:indent$}", ""));
        if let Some(lines) = literal_lines(value) {
            self.text += &format!("{key}: |\n");
            return lines.for_each(|line| self.text += &format!("{:1$}{line}\n", "", indent + 2));
        }
        match self.line(value, WIDTH.saturating_sub(indent + key.len() + 2)).filter(|_| !as_block) {
            Some(line) => self.text += &format!("{key}: {line}\n"),
            None => {
                self.text += &format!("{key}:\n{:1$}", "", indent + 2);
                self.block(value, indent + 2);
            }
        }
    }

    fn block(&mut self, value: &Value, indent: usize) {
        let margin = |place: usize| " ".repeat(if place == 0 { 0 } else { indent });
        for (place, (key, value)) in value.as_map().into_iter().flatten().enumerate() {
            self.text += &margin(place);
            self.entry(key, value, indent, false);
        }
        for (place, item) in value.as_list().into_iter().flatten().enumerate() {
            self.text += &(margin(place) + "- ");
            self.value(item, indent + 2);
        }
    }

    /// The value on one line, if the layout has it so.
    fn line(&self, value: &Value, room: usize) -> Option<String> {
        let is_compact = self.layout == Layout::Compact;
        let (ends, parts): ([&str; 2], Option<Vec<String>>) = match value {
            Value::Null => return Some("null".to_owned()),
            Value::Bool(spelling) | Value::Number(spelling) => return Some(spelling.to_string()),
            Value::Text(text) => return Some(scalar(text)),
            Value::List(items) if items.is_empty() => return Some("[]".to_owned()),
            Value::Map(map) if map.is_empty() => return Some("{}".to_owned()),
            Value::List(items) => {
                let item = |item: &Value| match item {
                    Value::Map(_) => None,
                    _ if is_compact || matches!(item, Value::Number(_)) => self.line(item, room),
                    _ => None,
                };
                (["[", "]"], items.iter().map(item).collect())
            }
            Value::Map(_) if !is_compact => return None,
            Value::Map(map) => {
                let entry = |(key, value): (&Arc<str>, &Value)| {
                    Some(format!("{}: {}", spell_key(key, ""), self.line(value, room)?))
                };
                (["{ ", " }"], map.iter().map(entry).collect())
            }
        };
        let line = format!("{}{}{}", ends[0], parts?.join(", "), ends[1]);
        (!is_compact || line.len() <= room).then_some(line)
    }
}

/// A map's key. YAML allows a very long one only after a question mark, and `gap` then leads to its colon.
fn spell_key(key: &str, gap: &str) -> String {
    const LONGEST: usize = 1000;
    // A reader that takes such a key for a number spells it the same way again.
    let is_number = key.parse::<f64>().is_ok_and(|it| it.abs() < 1e15 && it.to_string() == key);
    let key = if is_number { key.to_owned() } else { scalar(key) };
    if key.len() > LONGEST { format!("? {key}{gap}") } else { key }
}

/// The lines of a text that reads back the same from a `|` block.
fn literal_lines(value: &Value) -> Option<impl Iterator<Item = &str>> {
    let Value::Text(text) = value else { return None };
    let lines = text.strip_suffix('\n')?.split('\n');
    let is_clean = |line: &str| !line.trim().is_empty() && !line.chars().any(needs_escape);
    (!text.starts_with(' ') && lines.clone().all(is_clean)).then_some(lines)
}

/// Text that stays the same text, in a block and between brackets alike.
pub fn scalar(text: &str) -> String {
    // Readers of YAML 1.1, which are still common, take these for booleans, numbers and dates.
    let is_old_word = ["yes", "no", "on", "off"].iter().any(|word| text.eq_ignore_ascii_case(word));
    let is_old_number = text.bytes().all(|byte| b"0123456789+-.:_".contains(&byte));
    let is_plain =
        can_be_plain(text, true) && !is_old_word && !is_old_number && !text.contains(':');
    if is_plain { text.to_owned() } else { double_quoted(text) }
}

/// Whether a character is one that YAML forbids, or that would break or reorder a line on screen.
pub fn needs_escape(c: char) -> bool {
    is_control(c) || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Quoted so that YAML and JSON read it alike.
#[doc(hidden)]
pub fn double_quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            _ if needs_escape(c) => quoted.push_str(&format!("\\u{:04x}", u32::from(c))),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod test {
    use super::*;

    #[test]
    fn each_layout_reads_back_as_what_was_written() {
        let parse = |text: &str| crate::yaml::parse("a", text.as_bytes()).unwrap().root().clone();
        let value = parse(
            r#"{ a: [1, 0.50], "1": ["true", "", "x: y", "\e\n\u0085", null], b: [{ c: {} }, [[], [2]]] }"#,
        );
        for (layout, lines) in [(Layout::Compact, 5), (Layout::Expanded, 11)] {
            let text = write(&value, layout);
            assert_eq!((parse(&text), text.lines().count()), (value.clone(), lines), "{text}");
        }
    }

    #[test]
    fn lines_of_text_and_long_or_numeric_keys_read_back() {
        let texts = ["a:\n  - b # c\n", " a\n", "a\n\n", "\n", "a\n\tb\n", "a \n---\n"];
        let keys = ["0.5", "0.50", "-0", "1e3", "inf", &"long ".repeat(300)];
        let inner: Value = keys.into_iter().zip(texts.map(Value::from)).collect();
        let value: Value = [("in", Value::from_iter([inner]))].into_iter().collect();
        let text = write(&value, Layout::Compact);
        assert!(
            text.starts_with("in:\n  - 0.5: |\n      a:\n        - b # c\n    \"0.50\""),
            "{text}"
        );
        assert_eq!(crate::yaml::parse("a", text.as_bytes()).unwrap().root(), &value);
    }
}
