//! Reads a stored summary.

use super::{RunSummary, Stretch, Summary, Sums};
use crate::testing::snapshot::{
    Reading, Tolerance,
    read::{Parsed, Stored},
};

impl Summary {
    pub(in crate::testing::snapshot) fn read(root: &Stored) -> Parsed<Self> {
        root.check_keys(&["version", "runs", "totals", "assets", "sources"])?;
        let (mut summary, mut stretches) = (Self::new(Tolerance::DEFAULT), 0);
        for (name, stored) in root.get("runs").entries()? {
            /// Runs share stretches, so a short file could otherwise stand for any number.
            const MOST_STRETCHES: usize = 10_000_000;
            let run = summary.read_run(&stored)?;
            stretches += run.stretches.len();
            if run.stretches.is_empty() || stretches > MOST_STRETCHES {
                return Err(stored.expected("a run with its `stretches`"));
            }
            summary.runs.insert(name.into(), run);
        }
        for line in root.get("totals").items()? {
            for (channel, total) in line.entries()? {
                let total = total.value.as_f64().ok_or_else(|| total.expected("a number"))?;
                summary.totals.insert(channel.into(), total);
            }
        }
        Ok(summary)
    }

    fn read_run(&self, stored: &Stored) -> Parsed<RunSummary> {
        stored.check_keys(&["like", "start", "stretches"])?;
        let mut run = RunSummary::default();
        if let Some(like) = stored.value.get("like") {
            let earlier = || {
                let earlier = self.runs.get(like.get("run")?.spelling()?)?;
                let stretches =
                    earlier.stretches.get(..like.get("stretches")?.as_f64()? as usize)?;
                Some(RunSummary { start: earlier.start.clone(), stretches: stretches.into() })
            };
            let what = "an earlier `run` and a count of its `stretches`";
            run = earlier().ok_or_else(|| stored.get("like").expected(what))?;
        }
        for (channel, value) in stored.get("start").entries()? {
            run.start.insert(channel.into(), value.reading()?);
        }
        run.start.retain(|_, reading| *reading != Reading::Absent);
        for item in stored.get("stretches").items()? {
            run.stretches.push(stretch(&item)?);
        }
        Ok(run)
    }
}

fn stretch(stored: &Stored) -> Parsed<Stretch> {
    stored.check_keys(&["lasts", "changes", "events", "sums", "level"])?;
    let mut stretch = Stretch { length: stored.get("lasts").instant(None)?, ..Stretch::default() };
    for (time, changes) in stored.get("changes").timed()? {
        for (channel, value) in changes.entries()? {
            stretch.changes.push((time, channel.into(), value.reading()?));
        }
    }
    stretch.events = stored.get("events").events()?;
    for (owner, values) in stored.get("sums").entries()? {
        let values = values.numbers("3 numbers")?;
        stretch.sums.insert(owner.into(), Sums { values, ..Sums::default() });
    }
    let level = stored.get("level");
    stretch.level = (!level.value.is_null()).then(|| level.numbers("two levels")).transpose()?;
    Ok(stretch)
}
