//! `timeline-host`'s calls, for the TypeScript in `../src`. Handles and seconds cross as numbers,
//! poses and samples as addresses in the module's memory, and all else as JSON.

mod actors;
mod crossing;
mod extras;
mod info;
mod library;
mod plays;
mod stage;

use timeline_tracks::files::starter;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../imports.js")]
extern "C" {
    fn composed(text: &str) -> String;
}

#[wasm_bindgen(start)]
fn start() {
    unicode_normalization::COMPOSE.get_or_init(|| composed);
}

/// What the running module exports: its memory, and all that the second module imports.
#[wasm_bindgen]
pub fn module_exports() -> JsValue {
    wasm_bindgen::exports()
}

/// What `timeline new` writes.
#[wasm_bindgen]
pub fn starter(name: &str) -> String {
    starter::plain(name)
}
