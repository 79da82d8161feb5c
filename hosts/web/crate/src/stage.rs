//! Stepping, and what a step comes to besides poses.

use std::hint::black_box;

use timeline_host::{FlatTransform, Host};
use wasm_bindgen::prelude::*;

use crate::crossing::{Result, from_json, time, to_json};
use crate::extras::deferred;

#[wasm_bindgen]
#[derive(Default)]
pub struct Stage {
    pub(crate) host: Host,
    /// The last pose or samples asked for, which JavaScript reads in place.
    pub(crate) floats: Vec<f32>,
}

#[wasm_bindgen]
impl Stage {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn advance(&mut self, real: f64, game: f64) -> Result<f64> {
        Ok(self.host.advance_scaled(time(real)?, time(game)?)?.as_secs_f64())
    }

    pub fn refresh(&mut self) {
        self.host.refresh();
    }

    pub fn clock(&self) -> f64 {
        self.host.stage().clock().as_secs_f64()
    }

    pub fn camera(&mut self) -> String {
        to_json(&self.host.camera())
    }

    pub fn subtitles(&mut self) -> String {
        to_json(&self.host.subtitles().collect::<Vec<_>>())
    }

    pub fn custom_clips(&mut self) -> String {
        to_json(&self.host.custom_clips().collect::<Vec<_>>())
    }

    pub fn take_events(&mut self) -> String {
        to_json(&self.host.take_events())
    }

    pub fn save(&self) -> Result<String> {
        Ok(self.host.save()?)
    }

    pub fn restore(&mut self, save: &str) -> Result {
        Ok(black_box(deferred::restore as fn(_, _) -> _)(&mut self.host, save)?)
    }

    pub fn mix_at(&mut self, rate: Option<u32>) -> Result {
        Ok(match rate {
            Some(rate) => self.host.render_sound(rate),
            None => self.host.silence(),
        }?)
    }

    /// Moves the mixed samples to [`floats`](Self::floats), and returns how many there are.
    pub fn take_samples(&mut self) -> Result<usize> {
        self.floats.resize(2 * self.host.frames_waiting()?, 0.0);
        Ok(2 * self.host.take_samples(&mut self.floats)?)
    }

    pub fn floats(&self) -> *const f32 {
        self.floats.as_ptr()
    }

    pub fn take_sound_fault(&mut self) -> Option<String> {
        self.host.take_sound_fault()
    }

    pub fn set_listener(&mut self, transform: &str) -> Result {
        Ok(self.host.set_listener(from_json::<Option<FlatTransform>>(transform)?.as_ref())?)
    }
}
