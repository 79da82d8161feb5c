//! A track of markers and nothing else.
//!
//! ```
//! use timeline_tracks::sequence::Sequence;
//!
//! let sequence = Sequence::from_yaml("tracks: [{ type: signal, markers: [{ name: shake, time: 2 }] }]")?;
//! assert_eq!(sequence.duration().as_secs_f64(), 2.0);
//! # Ok::<(), timeline_tracks::document::Diagnostics>(())
//! ```

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::{GenericTrack, Track};

use crate::document::NoKeys;
use crate::kind::{
    ClipDraft, ClipSource, ClipSupport, KindInfo, Load, Outcome, ResolvedClip, TrackDraft,
    TrackKind,
};

/// The `signal` type of track.
pub(crate) struct SignalKind;

/// Holds markers: signals, waits and jumps.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct SignalKeys {}

impl TrackKind for SignalKind {
    type Track = SignalKeys;
    type Clip = NoKeys;
    type Source = ();

    const NAME: &'static str = "signal";
    const INFO: KindInfo = KindInfo::new().with_colour([0xe0, 0x82, 0xbc]);
    const CLIPS: ClipSupport = ClipSupport::None;

    fn clip_source(
        &self,
        load: &mut Load,
        _: &TrackDraft<SignalKeys>,
        clip: ClipDraft<NoKeys>,
    ) -> Outcome<ClipSource<()>> {
        Err(load.error(clip.path(), "a signal track holds markers, not clips"))
    }

    fn build(
        &self,
        _: &mut Load,
        track: TrackDraft<SignalKeys>,
        _: Vec<ResolvedClip<()>>,
    ) -> Outcome<Track> {
        Ok(Track::new(track.name().clone(), Arc::new(GenericTrack::forwarding())))
    }
}
