//! Writes a snapshot as YAML with one fact on each line, so that a diff shows what changed.
//!
//! No YAML crate lets a list of numbers stay on one line inside a block.

use std::fmt::{self, Display, Formatter, Write};

use serde_json::Value;

use super::{Reading, Snapshot};

impl Display for Snapshot {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self { frames, events, channels, sound, .. } = &self.rounded();
        writeln!(
            f,
            "# Written by `timeline test --update`. Times are seconds on the run's clock."
        )?;
        writeln!(f, "version: {}", Self::VERSION)?;
        writeln!(f, "frames:")?;
        frames.iter().try_for_each(|at| writeln!(f, "  - {at}"))?;
        if !events.is_empty() {
            writeln!(f, "events:")?;
        }
        for (at, event) in events {
            writeln!(f, "  - {at}: {}", Flow(event))?;
        }
        writeln!(f, "channels: # A value holds until the next. A scale that is left out is 1.")?;
        for (channel, series) in channels {
            let key = Text(channel.as_str()).to_string();
            // YAML allows a longer key than this only after a question mark.
            let key = if key.len() > 1000 { format!("? {key}\n  ") } else { key };
            match series.as_slice() {
                [(at, only)] if frames.first() == Some(at) => {
                    if channel.implied().as_ref() != Some(only) {
                        writeln!(f, "  {key}: {only}")?;
                    }
                }
                _ => {
                    writeln!(f, "  {key}:")?;
                    series.iter().try_for_each(|(at, value)| writeln!(f, "    {at}: {value}"))?;
                }
            }
        }
        if !sound.is_empty() {
            writeln!(
                f,
                "sound: # The RMS level from each time to the next, in dB, left and right."
            )?;
        }
        for (at, levels) in sound {
            writeln!(f, "  {at}: {}", Reading::Numbers((*levels).into()))?;
        }
        Ok(())
    }
}

/// Any value on one line.
pub(super) struct Flow<'a>(pub &'a Value);

impl Display for Flow<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.0 {
            Value::String(text) => Text(text).fmt(f),
            Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().fmt(f),
            Value::Array(items) => {
                let items: Vec<_> = items.iter().map(|item| Flow(item).to_string()).collect();
                write!(f, "[{}]", items.join(", "))
            }
            Value::Object(map) => {
                let entry = |(key, value): (&String, _)| {
                    let mark = if key.len() > 100 { "? " } else { "" };
                    format!("{mark}{}: {}", Text(key), Flow(value))
                };
                write!(f, "{{ {} }}", map.iter().map(entry).collect::<Vec<_>>().join(", "))
            }
            other => other.fmt(f),
        }
    }
}

/// A text, in quotes unless every YAML reader would take it as that text without them.
pub(super) struct Text<'a>(pub &'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        const WORDS: [&str; 12] =
            ["true", "false", "null", "yes", "no", "on", "off", "y", "n", "inf", "infinity", "nan"];
        let text = self.0;
        let is_plain = text.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && text.chars().all(|c| c.is_alphanumeric() || " _-./\\#()".contains(c))
            && !text.ends_with(' ')
            && !text.contains(" #")
            && !WORDS.iter().any(|word| text.eq_ignore_ascii_case(word));
        if is_plain {
            return f.write_str(text);
        }
        f.write_char('"')?;
        for c in text.chars() {
            match c {
                '"' | '\\' => write!(f, "\\{c}"),
                '\n' => f.write_str("\\n"),
                '\0'..='\x1f'
                | '\x7f'..='\u{9f}'
                | '\u{2028}'..='\u{202e}'
                | '\u{2066}'..='\u{2069}'
                | '\u{feff}'
                | '\u{fffe}'
                | '\u{ffff}' => write!(f, "\\u{:04x}", u32::from(c)),
                _ => f.write_char(c),
            }?;
        }
        f.write_char('"')
    }
}
