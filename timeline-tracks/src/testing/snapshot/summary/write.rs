//! Lays a summary out as it is stored, so that a diff shows what changed.

use super::{RunSummary, Stretch, Summary, sums::Margin};
use crate::{
    document::Value,
    stage::round_number,
    testing::{
        loudness::round_levels,
        snapshot::{Channel, Reading, Tolerance, data},
    },
};

impl Summary {
    /// Takes the stored numbers wherever those differ by no more than rounding.
    pub fn keep(&mut self, stored: &Self) {
        let tolerance = self.tolerance;
        for (name, run) in &mut self.runs {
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
    }

    pub(in crate::testing::snapshot) fn to_sections(&self) -> Vec<(&'static str, Value)> {
        let runs: Vec<_> =
            self.runs.iter().map(|(name, run)| (&**name, run.rounded(self.tolerance))).collect();
        let stored = runs
            .iter()
            .enumerate()
            .map(|(index, (name, run))| (*name, run.to_data(&runs[..index])));
        vec![("runs", stored.collect()), ("totals", self.totals_in_lines())]
    }

    /// A list of maps that each fit on a line. Only names decide the breaks, so other numbers move none.
    fn totals_in_lines(&self) -> Value {
        const ROOM: usize = 110;
        const NUMBER_WIDTH: usize = 14;
        let decimals = self.tolerance.decimals();
        let totals = self.totals.iter().map(|(it, total)| (it, round_number(*total, decimals)));
        let mut totals: Vec<_> = totals.filter(|(_, total)| *total != 0.0).collect();
        totals.sort_by_key(|(channel, _)| *channel);
        let width = |channel: &Channel| channel.as_str().len() + NUMBER_WIDTH;
        let mut used = 0;
        let lines = totals.chunk_by(|(last, _), (next, _)| {
            used += width(last);
            let fits = last.owner() == next.owner() && used + width(next) <= ROOM;
            used *= usize::from(fits);
            fits
        });
        let entry = |(channel, total): &(&Channel, f64)| {
            (channel.as_str().to_owned(), data::number(*total))
        };
        lines.map(|line| line.iter().map(entry).collect::<Value>()).collect()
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
            stretch.level = stretch.level.map(round_levels);
        }
        run
    }

    fn shared_stretches(&self, other: &Self) -> usize {
        self.stretches.iter().zip(&other.stretches).take_while(|(a, b)| a == b).count()
    }

    /// It leaves out what it shares with the one of the `earlier` runs that is most like it.
    fn to_data(&self, earlier: &[(&str, Self)]) -> Value {
        let like = earlier.iter().rev().max_by_key(|(_, it)| self.shared_stretches(it));
        let shared = like.map_or(0, |(_, like)| self.shared_stretches(like));
        let before = like.iter().flat_map(|(_, like)| like.start.keys());
        let gone =
            before.filter(|it| !self.start.contains_key(*it)).map(|it| (it, &Reading::Absent));
        let is_new = |(channel, reading): &(&Channel, &Reading)| {
            like.is_none_or(|(_, like)| like.start.get(*channel) != Some(*reading))
        };
        let start = self.start.iter().filter(is_new).chain(gone);
        let like = like.map(|(name, _)| {
            data::sections([("run", (*name).into()), ("stretches", (shared as i64).into())])
        });
        data::sections([
            ("like", like.unwrap_or_default()),
            ("start", start.map(|(it, reading)| (it.as_str(), Value::from(reading))).collect()),
            ("stretches", self.stretches[shared..].iter().map(Stretch::to_data).collect()),
        ])
    }
}

impl Stretch {
    fn to_data(&self) -> Value {
        let changes = self.changes.iter().map(|(at, channel, reading)| {
            data::timed(*at, Value::from_iter([(channel.as_str(), Value::from(reading))]))
        });
        let sums = self.sums.iter().map(|(owner, it)| (owner.as_str(), data::numbers(&it.values)));
        data::sections([
            ("lasts", data::number(self.length.as_secs())),
            ("changes", changes.collect()),
            ("events", data::events(&self.events)),
            ("sums", sums.collect()),
            ("level", self.level.map(|level| data::numbers(&level)).unwrap_or_default()),
        ])
    }
}
