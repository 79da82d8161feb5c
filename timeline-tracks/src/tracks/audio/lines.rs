//! The audio clips that have ids, for the tracks that follow what they say.

use std::collections::HashMap;

use timeline_core::Clip;

use crate::document::KeyPath;
use crate::kind::{AssetFile, Load, TrackDraft};

/// An audio clip as it was built.
#[derive(Clone)]
pub(crate) struct VoiceLine {
    pub clip: Clip,
    /// `None` for a placeholder.
    pub file: Option<AssetFile>,
    /// The conditions of its track and of the groups around that, with where each is written.
    pub conditions: Vec<(String, KeyPath)>,
    /// Whether its track runs through waits, and through jumps.
    pub runs_through: [bool; 2],
    /// Whether its track is for a locale that is not playing.
    pub is_other_locale: bool,
}

#[derive(Default)]
struct VoiceLines(HashMap<String, VoiceLine>);

impl VoiceLine {
    /// Of the clips that share an id, the one that is not muted counts.
    pub(super) fn note<S>(
        load: &mut Load,
        id: &str,
        track: &TrackDraft<S>,
        clip: &Clip,
        file: Option<&AssetFile>,
    ) {
        let (lines, head) = (&mut load.state::<VoiceLines>().0, track.head());
        if !track.is_muted() || lines.get(id).is_none_or(|known| known.is_other_locale) {
            let line = Self {
                clip: clip.clone(),
                file: file.cloned(),
                conditions: head.conditions.clone(),
                runs_through: [head.through_waits, head.through_jumps],
                is_other_locale: head.is_other_locale,
            };
            lines.insert(id.into(), line);
        }
    }

    pub fn find(load: &mut Load, id: &str) -> Option<Self> {
        load.state::<VoiceLines>().0.get(id).cloned()
    }
}
