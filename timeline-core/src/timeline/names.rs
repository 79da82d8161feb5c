//! The names that a nested timeline's targets have outside it.

use std::sync::Arc;

use super::Timeline;

impl Timeline {
    /// What its parent calls one of its targets, as [`with_targets`](Self::with_targets) set it.
    pub fn outer_name(&self, own: &Arc<str>) -> Arc<str> {
        Arc::clone(self.renames.apply(own))
    }
}
