//! Writes samples with one fact on each line, so that a diff shows what changed.

use std::fmt::{self, Display, Formatter};

use super::Samples;
use crate::testing::snapshot::{
    Reading,
    yaml::{Flow, key},
};

impl Display for Samples {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self { frames, events, channels, sound, .. } = &self.rounded();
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
            let key = key(channel.as_str(), 2);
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
