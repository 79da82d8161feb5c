//! Reads a stored summary.

use super::{RunSummary, Stretch, Summary, Sums};
use crate::{
    document::{KeyPath, Value},
    testing::snapshot::{
        Reading, Tolerance,
        read::{
            Parsed, check_keys, entries, events, expected, instant, items, reading, section, timed,
        },
    },
};

impl Summary {
    pub(in crate::testing::snapshot) fn read(root: &Value, top: &KeyPath) -> Parsed<Self> {
        let mut summary = Self::new(Tolerance::DEFAULT);
        let (runs, at) = section(root, top, "runs");
        let mut stretches = 0;
        for (name, run) in entries(runs, &at)? {
            /// Runs share stretches, so a short file could otherwise stand for any number.
            const MOST_STRETCHES: usize = 10_000_000;
            let read = summary.read_run(run, &at.key(name))?;
            stretches += read.stretches.len();
            if read.stretches.is_empty() || stretches > MOST_STRETCHES {
                return Err(expected("a run with its `stretches`", run, &at.key(name)));
            }
            summary.runs.insert(name.into(), read);
        }
        let (lines, at) = section(root, top, "totals");
        for (index, line) in items(lines, &at)?.iter().enumerate() {
            for (channel, total) in entries(line, &at.index(index))? {
                let fault = || expected("a number", total, &at.index(index).key(channel));
                summary.totals.insert(channel.into(), total.as_f64().ok_or_else(fault)?);
            }
        }
        Ok(summary)
    }

    fn read_run(&self, map: &Value, top: &KeyPath) -> Parsed<RunSummary> {
        check_keys(map, top, &["like", "start", "stretches"])?;
        let mut run = RunSummary::default();
        if let Some(like) = map.get("like") {
            let earlier = || {
                let earlier = self.runs.get(like.get("run")?.spelling()?)?;
                let stretches =
                    earlier.stretches.get(..like.get("stretches")?.as_f64()? as usize)?;
                Some(RunSummary { start: earlier.start.clone(), stretches: stretches.into() })
            };
            let what = "an earlier `run` and a count of its `stretches`";
            run = earlier().ok_or_else(|| expected(what, like, &top.key("like")))?;
        }
        let (start, at) = section(map, top, "start");
        for (channel, value) in entries(start, &at)? {
            run.start.insert(channel.into(), reading(value, || at.key(channel))?);
        }
        run.start.retain(|_, reading| *reading != Reading::Absent);
        let (stretches, at) = section(map, top, "stretches");
        for (index, item) in items(stretches, &at)?.iter().enumerate() {
            run.stretches.push(stretch(item, &at.index(index))?);
        }
        Ok(run)
    }
}

fn stretch(map: &Value, top: &KeyPath) -> Parsed<Stretch> {
    check_keys(map, top, &["lasts", "changes", "events", "sums", "level"])?;
    let (length, at) = section(map, top, "lasts");
    let mut stretch =
        Stretch { length: instant(length, None, || at.clone())?, ..Stretch::default() };
    let (changes, at) = section(map, top, "changes");
    for (time, changes, at) in timed(changes, &at)? {
        for (channel, value) in entries(changes, &at)? {
            stretch.changes.push((time, channel.into(), reading(value, || at.key(channel))?));
        }
    }
    let (list, at) = section(map, top, "events");
    stretch.events = events(list, &at)?;
    let (sums, at) = section(map, top, "sums");
    for (owner, values) in entries(sums, &at)? {
        let values = numbers(values, || at.key(owner))?;
        stretch.sums.insert(owner.into(), Sums { values, ..Sums::default() });
    }
    stretch.level = map.get("level").map(|it| numbers(it, || top.key("level"))).transpose()?;
    Ok(stretch)
}

fn numbers<const N: usize>(value: &Value, at: impl Fn() -> KeyPath) -> Parsed<[f64; N]> {
    let numbers = match reading(value, &at)? {
        Reading::Numbers(numbers) => (*numbers).try_into().ok(),
        _ => None,
    };
    numbers.ok_or_else(|| expected(&format!("{N} numbers"), value, &at()))
}
