//! Finds the shots that have changed.

use std::collections::BTreeMap;

use timeline_tracks::testing::{Diff, ShotPair};

use super::report::ChangedShot;
use crate::failure::Failure;

pub(super) fn changed(diff: &Diff) -> Result<Vec<ChangedShot>, Failure> {
    let mut shots = BTreeMap::<usize, (ShotPair, bool)>::new();
    diff.line_up(|frame| {
        let shot = shots.entry(frame.shot.id).or_insert_with(|| (frame.shot.clone(), false));
        if frame.differs && !shot.1 {
            *shot = (frame.shot.clone(), true);
        }
        Ok::<_, Failure>(())
    })?;
    Ok(shots.values().filter_map(|(shot, differs)| ChangedShot::new(shot, *differs)).collect())
}
