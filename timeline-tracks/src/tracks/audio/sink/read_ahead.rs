//! Decodes the next chunk of a long sound on a thread of its own.

use std::ops::Range;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;

use crate::tracks::audio::source::AudioSource;
use crate::tracks::audio::span::Reading;

const AHEAD_FRAMES: i64 = 1 << 15;

/// Only an optimisation: a chunk that is not ready in time is decoded by the step that needs it.
#[derive(Default)]
pub struct ReadAhead {
    /// The thread starts with the first request, and ends when this is dropped.
    requests: Option<SyncSender<(AudioSource, i64)>>,
}

impl ReadAhead {
    /// Asks for what `reading` comes to after `frames`.
    pub fn request(&mut self, reading: &Reading, frames: Range<i64>) {
        let length = reading.source.frames() as i64;
        let frame = if reading.is_reverse() {
            frames.start - AHEAD_FRAMES
        } else {
            frames.end + AHEAD_FRAMES
        };
        let frame = if reading.looping { reading.source.looped(frame).0 } else { frame };
        if (0..length).contains(&frame) && !reading.source.is_decoded_at(frame) {
            let _ =
                self.requests.get_or_insert_with(start).try_send((reading.source.clone(), frame));
        }
    }
}

fn start() -> SyncSender<(AudioSource, i64)> {
    let (requests, queue) = sync_channel::<(AudioSource, i64)>(64);
    let _ = thread::Builder::new().name("timeline read-ahead".into()).spawn(move || {
        for (source, frame) in queue {
            // The step that needs a bad chunk meets the same error, and reports it.
            let _ = source.chunk_at(frame);
        }
    });
    requests
}
