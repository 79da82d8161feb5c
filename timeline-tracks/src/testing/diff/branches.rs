//! Which choice or flag leads to a part of a sequence.

use std::ops::RangeInclusive;

use timeline_core::Time;

use crate::{
    sequence::Sequence,
    testing::routes::{Route, Routes},
};

pub(super) struct Branches(Vec<Route>);

impl Branches {
    pub fn of(sequence: &Sequence) -> Self {
        Self(Routes::of(sequence, Time::ZERO).map(|found| found.routes).unwrap_or_default())
    }

    /// The last choice, or else a flag, that all the routes through `span` have and no other has.
    pub fn leading_to(&self, span: RangeInclusive<Time>) -> Option<String> {
        let (start, end) = span.into_inner();
        let overlaps = |played: &RangeInclusive<Time>| match start == end {
            true => played.contains(&start),
            false => start < *played.end() && *played.start() < end,
        };
        let (through, past): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|it| it.spans.iter().any(overlaps));
        let first = through.first().filter(|_| !past.is_empty())?;
        let sets_apart = |has: &dyn Fn(&Route) -> bool| {
            through.iter().all(|it| has(it)) && !past.iter().any(|it| has(it))
        };
        // Routes that part at one wait also part at later ones, which do not lead here.
        let decisions = first.decisions.iter().rev().filter(|decision| decision.time <= end);
        let decision = decisions
            .into_iter()
            .find(|decision| sets_apart(&|route| route.decisions.contains(decision)));
        let flags = self.0.iter().flat_map(|route| &route.flags);
        let flag = flags
            .flat_map(|flag| [(flag, true), (flag, false)])
            .find(|(flag, is_set)| sets_apart(&|route| route.flags.contains(*flag) == *is_set));
        let flag =
            flag.map(|(flag, is_set)| if is_set { flag.clone() } else { format!("not {flag}") });
        decision.and_then(|decision| Some(decision.choice.as_deref()?.to_owned())).or(flag)
    }
}
