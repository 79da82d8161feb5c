//! The latest reading of every channel, and which of them have changed.

use std::{collections::HashSet, mem};

use indexmap::IndexMap;
use serde_json::Value;

use crate::testing::snapshot::{Channel, Reading, each_channel};

/// A channel's id is its place here.
#[derive(Default)]
pub(super) struct ChannelTable {
    pub slots: IndexMap<Channel, Slot>,
    pub changed: Vec<usize>,
}

pub(super) struct Slot {
    pub reading: Reading,
    pub is_selected: bool,
}

impl ChannelTable {
    pub fn id(&mut self, channel: &str) -> usize {
        self.slots.get_index_of(channel).unwrap_or_else(|| {
            let slot = Slot { reading: Reading::Absent, is_selected: true };
            self.slots.insert_full(channel.into(), slot).0
        })
    }

    pub fn set(&mut self, channel: &str, reading: Reading) -> usize {
        let id = self.id(channel);
        self.set_by_id(id, reading);
        id
    }

    pub fn set_by_id(&mut self, id: usize, reading: Reading) {
        if self.slots[id].reading != reading {
            self.slots[id].reading = reading;
            self.changed.push(id);
        }
    }

    #[inline(always)]
    pub fn set_numbers(&mut self, id: usize, numbers: &[f32]) {
        match &mut self.slots[id].reading {
            Reading::Numbers(old) if old.len() == numbers.len() => {
                let mut has_changed = false;
                for index in 0..numbers.len() {
                    let new = f64::from(numbers[index]);
                    has_changed |= mem::replace(&mut old[index], new) != new;
                }
                if has_changed {
                    self.changed.push(id);
                }
            }
            _ => self
                .set_by_id(id, Reading::Numbers(numbers.iter().map(|it| f64::from(*it)).collect())),
        }
    }

    /// Sets the channels of a part of a frame, in place of those that it had before.
    pub fn set_all(&mut self, ids: &mut Vec<usize>, part: &Value) {
        let before = mem::take(ids);
        each_channel(part, &mut |channel, reading| ids.push(self.set(channel, reading)));
        self.clear_others(before, ids);
    }

    pub fn clear_others(&mut self, before: Vec<usize>, now: &[usize]) {
        if before != now {
            let now: HashSet<_> = now.iter().collect();
            let gone = before.into_iter().filter(|id| !now.contains(id));
            gone.for_each(|id| self.set_by_id(id, Reading::Absent));
        }
    }
}
