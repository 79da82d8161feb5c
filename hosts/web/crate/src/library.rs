//! Loading, in rounds between which JavaScript fetches the files that are wanted.

use std::{hint::black_box, io};

use timeline_host::{Error, ErrorKind, Loaded};
use timeline_tracks::tracks::animation::Model;
use wasm_bindgen::prelude::*;

use crate::crossing::{Result, bad_value, from_json, to_json};
use crate::{extras::deferred, info};

#[wasm_bindgen]
#[derive(Default)]
pub struct Library(timeline_host::Library);

#[wasm_bindgen]
impl Library {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn supply(&self, path: &str, contents: Vec<u8>) -> Result {
        Ok(self.0.supply(path, Ok(contents))?)
    }

    /// Says that a file cannot be had: for this cause, or because there is none.
    pub fn deny(&self, path: &str, cause: Option<String>) -> Result {
        let error = cause.map_or_else(|| io::ErrorKind::NotFound.into(), io::Error::other);
        Ok(self.0.supply(path, Err(error))?)
    }

    pub fn forget(&self, path: Option<String>) {
        self.0.forget(path.as_deref());
    }

    pub fn load(&self, path: &str, options: &str) -> Result<Round> {
        Ok(Round(self.0.load(path, &from_json(options)?)))
    }
}

#[wasm_bindgen]
pub struct Round(Loaded);

#[wasm_bindgen]
impl Round {
    pub fn wanted(&self) -> String {
        to_json(&self.0.wanted)
    }

    pub fn diagnostics(&self) -> String {
        to_json(&self.0.findings())
    }

    pub fn report(&self) -> String {
        self.0.diagnostics().to_string()
    }

    pub fn sequence(&self) -> Option<Sequence> {
        self.0.sequence.as_ref().ok().cloned().map(Sequence)
    }
}

#[wasm_bindgen]
pub struct Sequence(pub(crate) timeline_host::Sequence);

#[wasm_bindgen]
impl Sequence {
    pub fn head(&self) -> String {
        to_json(&info::head(&self.0))
    }

    pub fn actors(&self) -> String {
        let actors = self.0.actors().filter(|actor| !actor.is_own());
        to_json(&actors.map(info::actor).collect::<serde_json::Value>())
    }

    pub fn tracks(&self) -> String {
        let tracks = self.0.timeline().tracks().iter();
        to_json(&tracks.map(|it| info::track(it, self.0.registry())).collect::<serde_json::Value>())
    }

    pub fn time(&self, spelling: &str) -> Result<f64> {
        Ok(self.0.time(spelling).map_err(bad_value)?.as_secs_f64())
    }

    /// What `timeline new` writes around the model of `actor`, which it is to name as `file`.
    pub fn starter(&self, actor: &str, name: &str, file: &str) -> Result<String> {
        let model = self.0.actor(actor).and_then(|actor| actor.attachment::<Model>());
        let model =
            model.ok_or_else(|| Error::new(ErrorKind::NotFound, "the actor has no model"))?;
        Ok(black_box(deferred::starter_around as fn(&str, &str, &Model) -> _)(name, file, &model))
    }
}
