//! The audio clips that have ids, for the tracks that follow what they say.

use std::collections::HashMap;

use timeline_core::Clip;

use super::{AudioSource, SourceError};
use crate::document::KeyPath;
use crate::kind::{AssetFile, Load, TrackDraft};

/// An audio clip as it was built.
#[derive(Clone)]
pub(crate) struct Line {
    pub clip: Clip,
    /// `None` for a placeholder.
    pub file: Option<AssetFile>,
    /// The conditions of its track and of the groups around that, with where each is written.
    pub conditions: Vec<(String, KeyPath)>,
    /// Whether its track runs through waits, and through jumps.
    pub runs_through: [bool; 2],
}

#[derive(Default)]
struct Lines(HashMap<String, Line>);

impl Line {
    /// Of the clips that share an id, the one that is not muted counts.
    pub(super) fn note<S>(
        load: &mut Load,
        id: &str,
        track: &TrackDraft<S>,
        clip: &Clip,
        file: Option<&AssetFile>,
    ) {
        let (lines, head) = (&mut load.state::<Lines>().0, track.head());
        if !track.is_muted() || !lines.contains_key(id) {
            let (conditions, runs_through) =
                (head.conditions.clone(), [head.through_waits, head.through_jumps]);
            lines.insert(
                id.into(),
                Self { clip: clip.clone(), file: file.cloned(), conditions, runs_through },
            );
        }
    }

    pub fn find(load: &mut Load, id: &str) -> Option<Self> {
        load.state::<Lines>().0.get(id).cloned()
    }
}

impl AudioSource {
    /// Visits every frame in order, with its channels averaged.
    pub(crate) fn listen(&self, mut hear: impl FnMut(f32)) -> Result<(), SourceError> {
        let mut next = 0;
        while next < self.frames() as i64 {
            let chunk = self.chunk_at(next)?;
            let (left, right) = (&chunk.planes[0], &chunk.planes[chunk.planes.len() - 1]);
            left.iter()
                .zip(right)
                .skip((next - chunk.start) as usize)
                .for_each(|(left, right)| hear((left + right) / 2.0));
            next = chunk.end();
        }
        Ok(())
    }
}
