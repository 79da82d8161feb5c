//! Frames as YAML documents.

use std::io::{self, Write};

use serde::Serialize;
use timeline_tracks::files::yaml::{self, Layout};
use timeline_tracks::stage::Frame;

/// Writes one document.
pub(super) fn write(out: &mut impl Write, data: &impl Serialize) -> io::Result<()> {
    write!(out, "---\n{}", text(data)?)
}

/// The same for a frame, with one event in hand at a time, since there can be millions.
pub(super) fn write_frame(out: &mut impl Write, mut frame: Frame) -> io::Result<()> {
    let mut events = std::mem::take(&mut frame.events).into_iter();
    frame.events.extend(events.next());
    write(out, &frame)?;
    // The list of events is the last thing in a frame, so these go on from it.
    events.try_for_each(|event| {
        text(&[event])?.lines().try_for_each(|line| writeln!(out, "  {line}"))
    })
}

/// By way of JSON, so that an `f32` keeps the digits that JSON output shows.
fn text(data: &impl Serialize) -> io::Result<String> {
    Ok(yaml::write(&serde_json::from_str(&serde_json::to_string(data)?)?, Layout::Expanded))
}
