//! `timeline-host`'s calls, for the TypeScript in `../src`. Handles and seconds cross as numbers,
//! poses and samples as addresses in the module's memory, and all else as JSON.

mod actors;
mod crossing;
mod info;
mod library;
mod plays;
mod stage;

use timeline_tracks::{files::starter, kind::Registry};
use wasm_bindgen::prelude::*;

/// What `timeline schema` prints.
#[wasm_bindgen]
pub fn schema() -> String {
    Registry::builtin().schema()
}

/// What `timeline new` writes.
#[wasm_bindgen]
pub fn starter(name: &str) -> String {
    starter::plain(name)
}
