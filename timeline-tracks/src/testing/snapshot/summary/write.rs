//! Writes a summary with one fact on each line, so that a diff shows what changed.

use std::fmt::{self, Display, Formatter};

use super::{RunSummary, Stretch, Summary, sums::Margin};
use crate::{
    stage::round_number,
    testing::{
        loudness::LEVEL_DECIMALS,
        snapshot::{
            Channel, Reading, Tolerance,
            yaml::{Flow, flow_key, key},
        },
    },
};

impl Summary {
    /// The same runs, with the stored numbers wherever those differ by no more than rounding.
    pub fn keeping(&self, stored: &Self) -> Self {
        let (mut kept, tolerance) = (self.clone(), self.tolerance);
        for (name, run) in &mut kept.runs {
            let Some(old) = stored.runs.get(name) else { continue };
            for (channel, reading) in &mut run.start {
                let is_close = |old: &&Reading| {
                    reading.distance(old, channel.is_rotation()) <= tolerance.0 / 10.0
                };
                if let Some(old) = old.start.get(channel).filter(is_close) {
                    *reading = old.clone();
                }
            }
            for (stretch, old) in run.stretches.iter_mut().zip(&old.stretches) {
                for (owner, sums) in &mut stretch.sums {
                    let old = old.sums.get(owner);
                    let old =
                        old.filter(|it| sums.excess(it, tolerance, Margin::Rounding).is_none());
                    *sums = old.copied().unwrap_or(*sums);
                }
            }
        }
        kept
    }
}

impl RunSummary {
    /// Its numbers as they are stored.
    fn rounded(&self, tolerance: Tolerance) -> Self {
        let decimals = tolerance.decimals();
        let round = |channel: &Channel, reading: &mut Reading| {
            *reading = reading.rounded(decimals, channel.is_rotation());
        };
        let mut run = self.clone();
        run.start.iter_mut().for_each(|(channel, reading)| round(channel, reading));
        for stretch in &mut run.stretches {
            stretch.changes.iter_mut().for_each(|(_, channel, reading)| round(channel, reading));
            stretch.sums.retain(|_, sums| {
                let values = sums.values.map(|sum| round_number(sum, decimals));
                *sums = super::Sums { values, ..Default::default() };
                values != [0.0; 3]
            });
            stretch.sums.sort_unstable_keys();
            stretch.level = stretch.level.map(|it| it.map(|it| round_number(it, LEVEL_DECIMALS)));
        }
        run
    }

    fn shared_stretches(&self, other: &Self) -> usize {
        self.stretches.iter().zip(&other.stretches).take_while(|(a, b)| a == b).count()
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        const TOTALS_IN_A_LINE: usize = 4;
        let runs: Vec<_> =
            self.runs.iter().map(|(name, run)| (name, run.rounded(self.tolerance))).collect();
        writeln!(f, "runs: # Each is cut into stretches, whose times count from their own start.")?;
        for (index, (name, run)) in runs.iter().enumerate() {
            writeln!(f, "  {}:", key(name, 2))?;
            let like = runs[..index].iter().rev().max_by_key(|(_, it)| run.shared_stretches(it));
            let shared = like.map_or(0, |(_, like)| run.shared_stretches(like));
            if let Some((name, _)) = like {
                writeln!(
                    f,
                    "    like: {{ run: {}, stretches: {shared} }}",
                    Reading::Text((***name).into())
                )?;
            }
            let before = like.iter().flat_map(|(_, like)| like.start.keys());
            let gone =
                before.filter(|it| !run.start.contains_key(*it)).map(|it| (it, &Reading::Absent));
            let is_new = |(channel, reading): &(&Channel, &Reading)| {
                like.is_none_or(|(_, like)| like.start.get(*channel) != Some(*reading))
            };
            for (index, (channel, reading)) in
                run.start.iter().filter(is_new).chain(gone).enumerate()
            {
                let head = if index == 0 { "    start:\n" } else { "" };
                writeln!(f, "{head}      {}: {reading}", key(channel.as_str(), 6))?;
            }
            if shared < run.stretches.len() {
                writeln!(f, "    stretches:")?;
            }
            run.stretches[shared..].iter().try_for_each(|stretch| stretch.fmt(f))?;
        }

        let totals = self
            .totals
            .iter()
            .map(|(it, total)| (it, round_number(*total, self.tolerance.decimals())));
        let mut totals: Vec<_> = totals.filter(|(_, total)| *total != 0.0).collect();
        totals.sort_by_key(|(channel, _)| *channel);
        if !totals.is_empty() {
            writeln!(f, "totals: # Each moving channel's share of the sums.")?;
        }
        let by_owner = totals.chunk_by(|a, b| a.0.owner() == b.0.owner());
        for line in by_owner.flat_map(|totals| totals.chunks(TOTALS_IN_A_LINE)) {
            let line = line.iter().map(|(it, total)| format!("{}: {total}", flow_key(it.as_str())));
            writeln!(f, "  - {{ {} }}", line.collect::<Vec<_>>().join(", "))?;
        }
        Ok(())
    }
}

impl Display for Stretch {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "      - lasts: {}", self.length)?;
        let mut section = |name: &str, lines: Vec<String>| match lines.is_empty() {
            true => Ok(()),
            false => writeln!(f, "        {name}:\n          {}", lines.join("\n          ")),
        };
        let changes = self.changes.iter().map(|(at, channel, reading)| {
            format!("- {at}: {{ {}: {reading} }}", flow_key(channel.as_str()))
        });
        let events = self.events.iter().map(|(at, keys)| format!("- {at}: {}", Flow(keys)));
        let sums = self.sums.iter().map(|(owner, sums)| {
            format!("{}: {}", key(owner.as_str(), 10), Reading::Numbers(sums.values.into()))
        });
        section("changes", changes.collect())?;
        section("events", events.collect())?;
        section("sums", sums.collect())?;
        let level = self.level.map(|level| Reading::Numbers(level.into()));
        level.iter().try_for_each(|level| writeln!(f, "        level: {level}"))
    }
}
