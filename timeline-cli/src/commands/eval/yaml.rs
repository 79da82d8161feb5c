//! YAML for reading: as serde_yaml writes it, but with each vector on one line.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;
use timeline_tracks::stage::Frame;

use crate::terminal;

/// Writes one document.
pub(super) fn write(out: &mut impl Write, data: &impl Serialize) -> io::Result<()> {
    writeln!(out, "---")?;
    block(out, &plain(data)?, 0)
}

/// The same for a frame, with one event in hand at a time, since there can be millions.
pub(super) fn write_frame(out: &mut impl Write, mut frame: Frame) -> io::Result<()> {
    let mut events = std::mem::take(&mut frame.events).into_iter();
    frame.events.extend(events.next());
    write(out, &frame)?;
    // The list of events is the last thing in a frame, so these go on from it.
    events.try_for_each(|event| {
        write!(out, "  - ")?;
        block(out, &plain(&event)?, 4)
    })
}

/// Through text, so that an `f32` keeps the digits that JSON output shows.
fn plain(data: &impl Serialize) -> io::Result<Value> {
    Ok(serde_json::from_str(&serde_json::to_string(data)?)?)
}

fn fits_a_line(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(Value::is_number),
        Value::Object(map) => map.is_empty(),
        _ => true,
    }
}

/// Writes a value from where the line stands; its further lines get `indent` spaces.
fn block(out: &mut impl Write, value: &Value, indent: usize) -> io::Result<()> {
    let margin = |index| " ".repeat(if index == 0 { 0 } else { indent });
    match value {
        Value::Array(items) if fits_a_line(value) => {
            let numbers: Vec<_> = items.iter().map(Value::to_string).collect();
            writeln!(out, "[{}]", numbers.join(", "))
        }
        Value::Array(items) => items.iter().enumerate().try_for_each(|(index, item)| {
            write!(out, "{}- ", margin(index))?;
            block(out, item, indent + 2)
        }),
        Value::Object(map) if !map.is_empty() => {
            map.iter().enumerate().try_for_each(|(index, (key, value))| {
                write!(out, "{}{}:", margin(index), text(key)?)?;
                if fits_a_line(value) {
                    write!(out, " ")
                } else {
                    write!(out, "\n{:1$}", "", indent + 2)
                }?;
                block(out, value, indent + 2)
            })
        }
        Value::String(string) => writeln!(out, "{}", text(string)?),
        other => writeln!(out, "{other}"),
    }
}

/// Text on one line, in quotes only if it needs them.
fn text(string: &str) -> io::Result<String> {
    let written = serde_yaml::to_string(string).map_err(io::Error::other)?;
    match written.trim_end_matches('\n') {
        line if !line.contains('\n') => Ok(line.into()),
        _ => terminal::json(&string),
    }
}
