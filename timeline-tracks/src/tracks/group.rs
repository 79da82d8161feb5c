//! A folder of tracks, which are muted together and share their settings.
//!
//! ```
//! use timeline_tracks::sequence::Sequence;
//!
//! let text = "
//! tracks:
//!   - type: group
//!     muted: true
//!     tracks: [{ type: signal, markers: [{ name: shake, time: 2 }] }]";
//! assert_eq!(Sequence::from_yaml(text)?.duration().as_secs_f64(), 0.0);
//! # Ok::<(), timeline_tracks::document::Diagnostics>(())
//! ```

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::{GenericTrack, Track};

use crate::document::NoKeys;
use crate::kind::{
    Children, ClipDraft, ClipSource, ClipSupport, KindInfo, Load, Outcome, ResolvedClip,
    TrackDraft, TrackKind,
};

/// The `group` type of track.
pub(crate) struct GroupKind;

/// Holds `tracks`, which are muted with it and inherit its settings.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct GroupKeys {}

impl TrackKind for GroupKind {
    type Track = GroupKeys;
    type Clip = NoKeys;
    type Source = ();

    const NAME: &'static str = "group";
    const INFO: KindInfo = KindInfo::new().with_colour([0x8c, 0x94, 0xa4]);
    const CLIPS: ClipSupport = ClipSupport::None;
    const CHILDREN: Children = Children::Tracks("tracks");

    fn clip_source(
        &self,
        load: &mut Load,
        _: &TrackDraft<GroupKeys>,
        clip: ClipDraft<NoKeys>,
    ) -> Outcome<ClipSource<()>> {
        Err(load.error(clip.path(), "a group holds tracks, not clips"))
    }

    fn build(
        &self,
        _: &mut Load,
        track: TrackDraft<GroupKeys>,
        _: Vec<ResolvedClip<()>>,
    ) -> Outcome<Track> {
        Ok(Track::new(track.name().clone(), Arc::new(GenericTrack::forwarding())))
    }
}
