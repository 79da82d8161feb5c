//! Lays samples out as they are stored.

use super::{Samples, Series};
use crate::{
    document::Value,
    testing::snapshot::{Channel, data},
};

impl Samples {
    pub(in crate::testing::snapshot) fn to_sections(&self) -> Vec<(&'static str, Value)> {
        let Self { frames, events, channels, sound, .. } = &self.rounded();
        let channel = |(channel, series): (&Channel, &Series)| {
            let value = match series.as_slice() {
                [(at, only)] if frames.first() == Some(at) => {
                    (channel.implied().as_ref() != Some(only)).then(|| only.into())?
                }
                _ => series.iter().map(|(at, it)| (at.to_string(), Value::from(it))).collect(),
            };
            Some((channel.as_str().to_owned(), value))
        };
        let sound =
            sound.iter().map(|(at, it)| (at.to_string(), Value::from_iter(it.map(data::number))));
        vec![
            ("frames", frames.iter().map(|at| data::number(at.as_secs())).collect()),
            ("events", data::events(events)),
            ("channels", channels.iter().filter_map(channel).collect()),
            ("sound", sound.collect()),
        ]
    }
}
