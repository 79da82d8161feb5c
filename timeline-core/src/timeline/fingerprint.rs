//! A number that tells whether a timeline's timing has changed.

use super::Timeline;
use crate::time::Time;

/// FNV-1a, which unlike the standard hasher is the same in every release and on every machine.
struct Digest(u64);

impl Digest {
    fn bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }

    fn numbers(&mut self, numbers: impl IntoIterator<Item = i64>) {
        numbers.into_iter().for_each(|number| self.bytes(&number.to_le_bytes()));
    }

    fn text(&mut self, text: &str) {
        self.numbers([text.len() as i64]);
        self.bytes(text.as_bytes());
    }
}

impl Timeline {
    /// A digest of what a director's saved state depends on: the length, where each clip of a played
    /// track lies, and every marker. Keys, weights and payloads may change without changing it.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut digest = Digest(0xcbf2_9ce4_8422_2325);
        digest.numbers([self.length().flicks()]);
        for track in self.tracks().iter().filter(|track| !track.is_muted()) {
            digest.text(track.kind());
            for clip in track.clips().iter() {
                digest.numbers([clip.start(), clip.end(), clip.clip_in()].map(Time::flicks));
            }
        }
        for cue in self.cues().in_order(true) {
            let marker = self.cues().marker(*cue);
            digest.text(marker.name());
            digest.numbers([cue.time.flicks(), cue.source.into(), marker.kind() as i64]);
            digest.numbers(marker.destinations().map(Time::flicks));
        }
        for window in self.cues().windows() {
            digest.text(window.source.marker.name());
            digest.numbers([window.span.start, window.span.end].map(Time::flicks));
        }
        digest.0
    }
}
