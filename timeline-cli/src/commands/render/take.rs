//! The part of a run that is rendered.

use std::ops::Range;

use timeline_core::Time;
use timeline_tracks::{
    sequence::Sequence,
    stage::{Run, Script},
};

use crate::failure::Failure;

pub(super) struct Take {
    pub sequence: Sequence,
    pub script: Option<Script>,
    pub locale: Option<String>,
    pub from: Time,
    pub to: Option<Time>,
}

impl Take {
    /// A fresh run, at clock 0.
    pub fn run(&self) -> Result<Run, Failure> {
        Ok(Run::new(&self.sequence, self.script.clone())?)
    }

    /// Its span on the run's clock.
    pub fn span(&self) -> Result<Range<Time>, Failure> {
        self.span_to(|| Ok(self.run()?.length()?))
    }

    /// Its span, where `end` gives the default for `--to`.
    pub fn span_to(
        &self,
        end: impl FnOnce() -> Result<Time, Failure>,
    ) -> Result<Range<Time>, Failure> {
        let (from, to) = (self.from, self.to.map_or_else(end, Ok)?);
        if from.min(to) < Time::ZERO {
            return Err(Failure::usage("--from and --to cannot be negative"));
        } else if from > to {
            let [from, to] = timeline_tracks::document::seconds_apart([from, to]);
            return Err(Failure::usage(format_args!("--from is at {from}, after the end at {to}")));
        }
        Ok(from..to)
    }
}

/// Brings a run to a time of its clock, and forgets the events on the way.
pub(super) fn advance(run: &mut Run, clock: Time) -> Result<(), Failure> {
    run.advance(clock - run.clock())?;
    run.stage_mut().drain_events();
    Ok(())
}
