//! A timeline as it plays while some of its conditions hold and the others do not.
//!
//! A variant has the same tracks, clips and ports as its timeline, so it plays on the same nodes.
//! A track whose condition fails is muted in it. A clip whose condition fails is never active, and
//! its neighbours cross-fade and fill gaps as if it were not there. Whatever reads a timeline
//! therefore needs to know nothing of conditions.

use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexMap;

use super::edges::Edges;
use super::{Condition, Shared, Timeline, Track};

/// How many variants of one timeline are kept for whoever needs them again.
const MOST_KEPT: usize = 64;

/// The conditions of a timeline's tracks and clips, nested ones too, and the variants made so far.
#[derive(Default)]
pub(super) struct Variants {
    conditions: Vec<Arc<Condition>>,
    /// Each with which of the conditions hold in it.
    made: Mutex<Vec<(Vec<bool>, Arc<Shared>)>>,
}

impl Variants {
    pub(super) fn new(tracks: &[Track]) -> Self {
        let mut found = IndexMap::new();
        for track in tracks.iter().filter(|track| !track.is_muted()) {
            let of_clips = track.clips().iter().flat_map(|clip| {
                let child =
                    Some(clip).filter(|it| it.is_nested()).and_then(|it| it.asset.as_timeline());
                clip.guard().into_iter().chain(child.into_iter().flat_map(Timeline::guards))
            });
            found.extend(of_clips.chain(track.guard()).map(|it| (Arc::as_ptr(it), it)));
        }
        Self { conditions: found.into_values().cloned().collect(), made: Mutex::default() }
    }
}

impl Timeline {
    /// The conditions of its tracks and clips, and of those that it nests. Markers' are not among them.
    pub fn guards(&self) -> &[Arc<Condition>] {
        &self.shared.variants.conditions
    }

    /// A number that a timeline shares with its variants and with no other.
    #[doc(hidden)]
    pub fn family(&self) -> u64 {
        self.shared.family
    }

    /// Whether both are copies of one variant.
    #[doc(hidden)]
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    /// A key for tables of timelines. It is the same for copies under other names, and holds while one lives.
    #[doc(hidden)]
    pub fn address(&self) -> usize {
        self.tracks().as_ptr().addr()
    }

    /// The variant in which the conditions that `holds` picks are met. It has no conditions itself.
    pub(crate) fn variant(&self, holds: &dyn Fn(&Condition) -> bool) -> Self {
        let Variants { conditions, made } = &self.shared.variants;
        if conditions.is_empty() {
            return self.clone();
        }
        let truths = || conditions.iter().map(|condition| holds(condition));
        let mut made = made.lock().unwrap_or_else(PoisonError::into_inner);
        let known = made.iter().find(|(theirs, _)| truths().eq(theirs.iter().copied()));
        let shared = known.map(|(_, shared)| shared.clone()).unwrap_or_else(|| {
            if made.len() == MOST_KEPT {
                made.remove(0);
            }
            let shared = Arc::new(self.shared.variant(holds));
            made.push((truths().collect(), shared.clone()));
            shared
        });
        Self { shared, renames: self.renames.clone() }
    }
}

impl Shared {
    fn variant(&self, holds: &dyn Fn(&Condition) -> bool) -> Self {
        let tracks: Vec<Track> = self.tracks.iter().map(|track| track.variant(holds)).collect();
        Self {
            name: self.name.clone(),
            fades: self.fades.clone(),
            ports: self.ports.clone(),
            lanes: self.lanes.clone(),
            lanes_by_port: self.lanes_by_port.clone(),
            edges: Edges::new(&tracks, &self.lanes),
            cues: self.cues.clone(),
            variants: Variants::default(),
            saved: std::sync::OnceLock::new(),
            tracks,
            ..*self
        }
    }
}
