//! Reads stored samples.

use super::{Samples, Series};
use crate::{
    document::{Diagnostic, KeyPath, Value},
    testing::snapshot::{
        Reading, Tolerance,
        read::{self, Parsed, entries, expected, instant, items, reading},
    },
};

impl Samples {
    pub(in crate::testing::snapshot) const KEYS: &[&str] =
        &["version", "frames", "events", "channels", "sound"];

    pub(in crate::testing::snapshot) fn read(root: &Value, top: &KeyPath) -> Parsed<Self> {
        let section = |key| read::section(root, top, key);
        let mut samples = Samples::new(Tolerance::DEFAULT.0);
        let (frames, at) = section("frames");
        for (index, frame) in items(frames, &at)?.iter().enumerate() {
            let last = samples.frames.last().copied();
            samples.frames.push(instant(frame, last, || at.index(index))?);
        }
        let first = *samples.frames.first().ok_or_else(|| expected("times", frames, &at))?;

        let (events, at) = section("events");
        samples.events = read::events(events, &at)?;

        let (channels, at) = section("channels");
        for (key, value) in entries(channels, &at)? {
            let series = match value {
                Value::Map(_) => series(value, &at.key(key))?,
                _ => vec![(first, reading(value, || at.key(key))?)],
            };
            samples.channels.insert(key.into(), series);
        }

        let (sound, at) = section("sound");
        for (start, level) in series(sound, &at)? {
            let levels = if let Reading::Numbers(levels) = &level { &levels[..] } else { &[] };
            let fault = |_| Diagnostic::error(&at.key(&start.to_string()), "expected two levels");
            samples.sound.push((start, levels.try_into().map_err(fault)?));
        }
        Ok(samples)
    }
}

fn series(value: &Value, at: &KeyPath) -> Parsed<Series> {
    let mut series = Series::new();
    for (key, value) in entries(value, at)? {
        let start = instant(&key.into(), series.last().map(|(last, _)| *last), || at.key(key))?;
        series.push((start, reading(value, || at.key(key))?));
    }
    Ok(series)
}
