//! Reads stored samples.

use super::Samples;
use crate::testing::snapshot::{
    Tolerance,
    read::{Parsed, Stored},
};

impl Samples {
    pub(in crate::testing::snapshot) fn read(root: &Stored) -> Parsed<Self> {
        root.check_keys(&["version", "frames", "events", "channels", "sound"])?;
        let (mut samples, frames) = (Samples::new(Tolerance::DEFAULT.0), root.get("frames"));
        for frame in frames.items()? {
            samples.frames.push(frame.instant(samples.frames.last().copied())?);
        }
        let first = *samples.frames.first().ok_or_else(|| frames.expected("times"))?;
        samples.events = root.get("events").events()?;
        for (channel, stored) in root.get("channels").entries()? {
            let is_constant = stored.value.as_map().is_none();
            let series = if is_constant { vec![(first, stored)] } else { stored.series()? };
            let series = series.iter().map(|(at, it)| Ok((*at, it.reading()?)));
            samples.channels.insert(channel.into(), series.collect::<Parsed<_>>()?);
        }
        for (start, levels) in root.get("sound").series()? {
            samples.sound.push((start, levels.numbers("two levels")?));
        }
        Ok(samples)
    }
}
