//! What few pages need, and `bindgen` moves to a second module: decoders of rare sounds, and the
//! functions in [`deferred`]. All are called through the function table, which that module fills in.

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering};

use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::codecs::registry::AudioDecoderFactoryFn;
use symphonia::core::errors::{Result, unsupported_error};
use symphonia::core::formats::{FormatOptions, FormatReader, probe::FormatFactoryFn};
use symphonia::core::io::MediaSourceStream;
use wasm_bindgen::prelude::*;

static IS_WANTED: AtomicBool = AtomicBool::new(false);

/// Whether a sound has failed to open for want of the second module, since this was last asked.
#[wasm_bindgen]
pub fn take_wants_extras() -> bool {
    // Taking their addresses puts them in the table, where `bindgen` finds them.
    black_box((absent_reader as FormatFactoryFn, absent_decoder as AudioDecoderFactoryFn));
    IS_WANTED.swap(false, Ordering::Relaxed)
}

/// Stands in for the constructor of a rare container's reader.
fn absent_reader<'s>(
    _: MediaSourceStream<'s>,
    _: FormatOptions,
) -> Result<Box<dyn FormatReader + 's>> {
    IS_WANTED.store(true, Ordering::Relaxed);
    unsupported_error("its reader has not been downloaded")
}

/// Stands in for the constructor of a rare codec's decoder.
fn absent_decoder(
    _: &AudioCodecParameters,
    _: &AudioDecoderOptions,
) -> Result<Box<dyn AudioDecoder>> {
    IS_WANTED.store(true, Ordering::Relaxed);
    unsupported_error("its decoder has not been downloaded")
}

/// Call these through a pointer that the compiler cannot see into, once JavaScript has awaited `extras()`.
pub mod deferred {
    use timeline_host::Host;
    use timeline_tracks::{files::starter, tracks::animation::Model};

    pub fn restore(host: &mut Host, save: &str) -> timeline_host::Result {
        host.restore(save).map(drop)
    }

    pub fn starter_around(name: &str, file: &str, model: &Model) -> String {
        starter::around(name, name, file, model)
    }
}
