//! What a test keeps of its runs, and the file that holds it.

mod data;
mod difference;
mod events;
mod flatten;
mod inputs;
mod levels;
mod read;
mod reading;
mod samples;
mod summary;
mod tolerance;

use std::fmt;

pub use difference::Difference;
pub(super) use {
    difference::{Drift, Mismatch},
    events::Event,
    flatten::{Channel, each_channel, item_steps, push_name},
    inputs::{Inputs, checksum},
    levels::{ActiveSounds, SoundSpan},
    reading::Reading,
    samples::Samples,
    summary::{Margin, Recorder, Summary},
    tolerance::{Instant, Tolerance},
};

use super::Plan;
use crate::{document::Value, files::yaml, sequence::Sequence};

/// What a [`Plan`] keeps of a sequence's runs. It displays as the YAML that is stored.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// The version of the format that it was read from, or else the newest.
    version: u32,
    content: Content,
    pub(super) inputs: Inputs,
    /// What a summary was recorded from, so that it can be sampled for a snapshot of version 1.
    origin: Option<Box<(Plan, Sequence)>>,
}

#[derive(Clone, Debug, PartialEq)]
enum Content {
    Samples(Samples),
    Summary(Summary),
}

impl Snapshot {
    /// The version of the format that is written, and the newest that is read.
    const VERSION: u32 = 2;

    pub(super) fn of_summary(summary: Summary, plan: &Plan, sequence: &Sequence) -> Self {
        let origin = Some(Box::new((plan.clone(), sequence.clone())));
        let (content, inputs) = (Content::Summary(summary), Inputs::default());
        Self { version: Self::VERSION, content, inputs, origin }
    }

    /// Checks that this gave what `stored` holds, within this one's tolerance.
    ///
    /// # Errors
    /// Where it first did not, and how often.
    pub fn compare(&self, stored: &Self) -> Result<(), Difference> {
        self.compare_within(stored, Margin::OneNumber)
    }

    pub(super) fn compare_within(&self, stored: &Self, margin: Margin) -> Result<(), Difference> {
        match (&self.content, &stored.content, self.origin.as_deref()) {
            (Content::Samples(new), Content::Samples(old), _) => new.compare(old),
            (Content::Summary(new), Content::Summary(old), _) => new.compare(old, margin),
            (_, Content::Samples(old), Some((plan, sequence))) if stored.is_outdated() => {
                let new = plan.sample(sequence);
                new.map_err(|error| Difference::stated(error.to_string()))?.compare(old)
            }
            _ => Err(Difference::stated("the test has gained or lost its `step` or `at`")),
        }
    }

    /// The same, with the stored numbers wherever they still agree, so that writing it over
    /// `stored` changes only the lines that matter.
    pub(super) fn keeping(mut self, stored: &Self) -> Self {
        match (&mut self.content, &stored.content) {
            (Content::Samples(new), Content::Samples(old)) => new.keep(old),
            (Content::Summary(new), Content::Summary(old)) => new.keep(old),
            _ => {}
        }
        self
    }

    /// Whether it was read from an older version of the format.
    pub(super) fn is_outdated(&self) -> bool {
        self.version < Self::VERSION
    }

    /// Whether it has sums over every frame, and not every value of some frames.
    pub(super) fn is_summary(&self) -> bool {
        matches!(self.content, Content::Summary(_))
    }
}

impl From<Samples> for Snapshot {
    fn from(samples: Samples) -> Self {
        let (content, inputs) = (Content::Samples(samples), Inputs::default());
        Self { version: Self::VERSION, content, inputs, origin: None }
    }
}

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        self.content == other.content
    }
}

impl fmt::Display for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let content = match &self.content {
            Content::Samples(samples) => samples.to_sections(),
            Content::Summary(summary) => summary.to_sections(),
        };
        let version = ("version", Value::from(i64::from(self.version)));
        let all = [version].into_iter().chain(content).chain(self.inputs.to_sections());
        let comment = "Written by `timeline test --update`. Times are seconds on the run's clock, from the start of their stretch if any.";
        f.write_str(&yaml::write_sequence(comment, &data::sections(all)))
    }
}
