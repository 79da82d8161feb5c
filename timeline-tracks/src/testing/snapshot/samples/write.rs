//! Lays samples out as they are stored.

use indexmap::IndexSet;

use super::{Samples, Series, extend};
use crate::{
    document::Value,
    testing::{
        loudness::round_levels,
        snapshot::{Channel, data},
    },
};

impl Samples {
    pub(in crate::testing::snapshot) fn to_sections(&self) -> Vec<(&'static str, Value)> {
        let channel = |(channel, series): (&Channel, &Series)| {
            let (mut rounded, decimals) = (Series::new(), self.tolerance.decimals());
            for (at, reading) in series {
                extend(&mut rounded, *at, reading.rounded(decimals, channel.is_rotation()));
            }
            let value = match rounded.as_slice() {
                [(at, only)] if self.frames.first() == Some(at) => {
                    (channel.implied().as_ref() != Some(only)).then(|| only.into())?
                }
                _ => rounded.iter().map(|(at, it)| (at.to_string(), Value::from(it))).collect(),
            };
            Some((channel.as_str().to_owned(), value))
        };
        let sound =
            self.sound.iter().map(|(at, it)| (at.to_string(), data::numbers(&round_levels(*it))));
        vec![
            ("frames", self.frames.iter().map(|at| data::number(at.as_secs())).collect()),
            ("events", data::events(&self.events)),
            ("channels", self.grouped_channels().into_iter().filter_map(channel).collect()),
            ("sound", sound.collect()),
        ]
    }

    /// The channels in the order that they first appear, but with those of one section, and of one
    /// actor or track, together.
    fn grouped_channels(&self) -> Vec<(&Channel, &Series)> {
        let (mut groups, mut ranked) = (IndexSet::new(), Vec::new());
        for (channel, series) in &self.channels {
            let steps = channel.steps();
            let rank = |depth: usize| groups.insert_full(steps[..depth].to_vec()).0;
            ranked.push(([1, steps.len().min(2)].map(rank), (channel, series)));
        }
        ranked.sort_by_key(|(ranks, _)| *ranks);
        ranked.into_iter().map(|(_, entry)| entry).collect()
    }
}
