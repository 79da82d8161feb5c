//! Loading without a file that is missing, for a loader that
//! [tolerates](crate::sequence::Loader::tolerating_missing_files) that.

use std::{io, path::Path, sync::Arc};

use timeline_core::{Clip, GenericTrack, Time, Track};

use super::{Load, Outcome, Reported, Session};
use crate::{
    document::{KeyPath, Problem},
    kind::{ClipSource, ClipSupport, Rule, clip::ClipHead},
};

/// How long a clip is taken to be whose length would come from a missing file.
const STAND_IN_LENGTH: Time = Time::SECOND;

/// Published for each use of a missing file, with the file's identity.
#[cfg_attr(not(feature = "edit"), expect(dead_code, reason = "only editing reads it"))]
pub(crate) struct MissingFile(pub Arc<Path>);

/// Published for a track that has clips which cannot play. Each has its place among those written.
#[cfg_attr(not(feature = "edit"), expect(dead_code, reason = "only editing reads it"))]
pub(crate) struct LeftOut {
    pub track: KeyPath,
    pub clips: Vec<(usize, Clip)>,
}

/// Gives a clip that plays nothing, once times are resolved.
pub(crate) type StandIn = Box<dyn FnOnce(&mut Load) -> Outcome<Clip>>;

impl Session {
    /// Whether a file is missing, and the loader goes on without such files.
    pub fn is_missing_and_tolerated(&self, path: &Path) -> bool {
        let is_absent = |error: io::Error| error.kind() == io::ErrorKind::NotFound;
        self.tolerates_missing && self.source.open(path).is_err_and(is_absent)
    }
}

impl Load<'_> {
    /// Warns that the file named at `at` is missing. What needs it then fails without an error.
    pub(super) fn warn_of_missing(
        &mut self,
        identity: Arc<Path>,
        at: &KeyPath,
        problem: Problem,
    ) -> Reported {
        self.warn(at, problem);
        self.publish(Arc::new(MissingFile(identity)));
        self.lacks_files = true;
        Reported(())
    }

    /// Keeps the times of a clip whose source could not be had.
    pub(crate) fn stand_in(&mut self, head: ClipHead, support: ClipSupport) -> StandIn {
        if self.times.is_pending(head.end) {
            self.times.define(head.end, Rule::After(head.start, STAND_IN_LENGTH));
        }
        let defaults = ClipSource::new("missing", ()).defaults;
        let clip = head.with_defaults(self, support, Ok(defaults));
        Box::new(|load| Ok(clip?.resolve(load)?.playing_nothing()))
    }

    /// Notes the clips of a track that do not play, and gives the track, which is an empty one if it
    /// was not `built`. `sourced` are the clips that were given to its kind.
    pub(crate) fn without_missing(
        &mut self,
        (name, at): (Arc<str>, KeyPath),
        built: Outcome<Track>,
        sourced: Vec<Clip>,
        stand_ins: Vec<(usize, StandIn)>,
    ) -> Outcome<Track> {
        let mut clips = Vec::new();
        for (place, stand_in) in stand_ins {
            clips.push((place, stand_in(self)?));
        }
        if built.is_err() {
            let free = (0..).filter(|place| clips.iter().all(|(taken, _)| taken != place));
            clips.extend(Vec::from_iter(free.zip(sourced)));
            clips.sort_by_key(|(place, _)| *place);
        }
        if !clips.is_empty() {
            self.publish(Arc::new(LeftOut { track: at, clips }));
        }
        Ok(built.unwrap_or_else(|_| Track::new(name, Arc::new(GenericTrack::forwarding()))))
    }
}
