use timeline_core::Track;

use super::{ClipDraft, ClipSource, KindInfo, Load, Outcome, ResolvedClip, TrackDraft};
use crate::document::Spec;

/// One `type` of track: the keys that it adds to the format, and how they become assets.
///
/// The keys that all tracks, clips and markers share are read for it. Each track is first
/// [prepared](Self::prepare) and asked for its [clips' sources](Self::clip_source); then all
/// times are resolved together; then each track is [built](Self::build), in file order. Muted
/// tracks go through the same steps. A load goes on after an error in order to find the rest, so
/// `build` may be given fewer clips than were written.
pub trait TrackKind: Send + Sync + 'static {
    /// The track's own keys. Its doc comment describes the kind in editors.
    type Track: Spec;
    /// A clip's own keys.
    type Clip: Spec;
    /// What [`clip_source`](Self::clip_source) hands on to [`build`](Self::build).
    type Source: 'static;

    /// The value of `type`.
    const NAME: &'static str;
    /// What clips it takes.
    const CLIPS: ClipSupport = ClipSupport::Plain;
    /// What tracks it holds.
    const CHILDREN: Children = Children::None;
    /// Whether a clip does the same at every local time, so that a trim need not write `clip_in`.
    const TIMELESS: bool = false;
    /// Whether its tracks are built after those of other kinds, because they use what those have made.
    const IS_BUILT_LAST: bool = false;
    /// How editors and charts show it, and what they offer for a new track or clip.
    const INFO: KindInfo = KindInfo::new();

    /// Checks the track's own keys, and passes its keyframes to [`Load::count_keys`].
    ///
    /// # Errors
    /// An error was reported; the track goes no further.
    fn prepare(&self, _load: &mut Load, _track: &TrackDraft<Self::Track>) -> Outcome {
        Ok(())
    }

    /// Finds what a clip plays, and so its default name and length.
    ///
    /// # Errors
    /// An error was reported; the clip is left out.
    fn clip_source(
        &self,
        load: &mut Load,
        track: &TrackDraft<Self::Track>,
        clip: ClipDraft<Self::Clip>,
    ) -> Outcome<ClipSource<Self::Source>>;

    /// Makes the track and its clips. Its name, flags and written markers are added afterwards.
    ///
    /// # Errors
    /// An error was reported.
    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<Self::Track>,
        clips: Vec<ResolvedClip<Self::Source>>,
    ) -> Outcome<Track>;

    /// Called once all tracks are built, for checks that need the whole sequence.
    ///
    /// # Errors
    /// An error was reported.
    fn finish(&self, _load: &mut Load) -> Outcome {
        Ok(())
    }
}

/// What clips a kind's tracks take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClipSupport {
    /// None: `clips` is not a key.
    None,
    /// Clips with the usual keys.
    Plain,
    /// Clips whose `speed` may also be `{ keys }`.
    KeyedSpeed,
}

/// What tracks a kind's tracks hold. They follow their parent in one flat list, and inherit its
/// `through_waits`, `through_jumps`, `locale`, `on_finish` and `events`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Children {
    /// None.
    None,
    /// Tracks of any type under this key, which are muted with it. The parent itself is left out
    /// of the sequence unless it has markers.
    Tracks(&'static str),
    /// Tracks of the same kind under `key`, which have no `type` and take the parent's values
    /// for the keys in `inherit`.
    Layers {
        /// The key that lists them.
        key: &'static str,
        /// The keys that they may not have themselves.
        inherit: &'static [&'static str],
    },
}

impl Children {
    pub(crate) fn key(self) -> Option<&'static str> {
        match self {
            Self::None => None,
            Self::Tracks(key) | Self::Layers { key, .. } => Some(key),
        }
    }
}
